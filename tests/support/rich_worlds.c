#include "support/worlds.h"

#include "base/hash.h"
#include "support/test.h"

/* Leaning and far from the origin, with faces both smooth and flat, so that a refit would drift. */
static const fw_model_vertex corners[] = {
    {{10.1f, 3.3f, 7}, {0, 0, 0}, {0, 0}, {200, 9, 9, 255}},
    {{12.7f, 3.4f, 7.3f}, {3, 1, 0.7f}, {1, 0}, {9, 99, 9, 255}},
    {{11, 3.35f, 9.9f}, {0, 0, 0}, {0, 1}, {9, 9, 200, 255}},
    {{11.9f, 10.3f, 8}, {0.3f, 7, 1}, {2, 3}, {70, 70, 9, 255}}};
static const uint32_t faces[] = {0, 3, 1, 1, 3, 2, 2, 3, 0, 0, 1, 2};
static const uint8_t pixels[] = {9,  250, 3, 255, 70, 160, 5, 255, 1, 90,  2, 0,
                                 40, 200, 8, 255, 6,  255, 6, 200, 0, 130, 0, 255};
static const fw_model spire = {corners, 4, {faces, NULL, faces}, {12, 0, 6}, {pixels, 3, 2}};
static const fw_model shard = {corners, 4, {faces, faces + 3}, {9, 3}, {0}};

static const fw_voxel cubes[] = {{1, 0, 1, 3}, {1, 1, 1, 3}, {0, 2, 1, 200}, {2, 2, 0, 7}};
static const fw_voxels totem = {
    cubes, 4, {3, 3, 2}, {[3] = {90, 60, 30, 255}, [7] = {1, 2, 3, 255}, [200] = {0, 99, 0, 255}}};

static bool listed_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    uint64_t state = fwi_mix(index);
    out->x = random_between(&state, -300, 300);
    out->z = random_between(&state, -300, 300);
    out->yaw = random_between(&state, -400, 400);
    out->scale = random_between(&state, 0.1, 3);
    out->species = (uint32_t)(index % 2);
    if (index < 2)
        *out = (fw_listed_tree){index ? 1e9 : -1e9, 1e9, .scale = index ? 10 : 0.1};
    return true;
}

fw_world_desc rich_smooth(void)
{
    static const fw_species_desc species[] = {
        {"elm", .model = &spire, .clumping = 0.3, .altitude = -0.2, .lowest = {true, 0}},
        {"ash", .model = &shard, .height = 9, .rigid = true, .min_slope = 1, .max_slope = 70},
        {"fern", "bush", &spire, .spacing = 3, .density = 0.4, .passable = true},
        {"hut", "tent", &shard, .unscattered = true, .highest = {true, 900}}};
    static const fw_site_desc sites[] = {{"camp", 200, 0.9, 12, 60, "hut", "fern", 7},
                                         {.name = "glade"}};
    fw_world_desc desc = surveyed_land();
    desc.seed = UINT64_MAX - 5;
    desc.sea_level = (fw_level){true, 0};
    desc.trees.species = species;
    desc.trees.species_count = COUNT(species);
    desc.trees.sites = sites;
    desc.trees.site_count = COUNT(sites);
    desc.trees.mask = (fw_image){pixels, 2, 3};
    desc.trees.list = (fw_tree_list){listed_tree, .count = 40};
    return desc;
}

fw_world_desc rich_blocks(void)
{
    static const fw_species_desc species[] = {
        {"totem", .voxels = &totem}, {.name = "pine"}, {"idol", .voxels = &totem}};
    static const fw_block_desc types[] = {
        {"ice", FW_LOOK_TRANSLUCENT, .color = {1, 2, 250, 77}},
        {"stone", .textures = {[FW_FACE_TOP] = "moss"}},
        {"mod:reed", FW_LOOK_CROSS, true, .textures = {"moss", "", "a", "b", "c", "d"}}};
    static const uint8_t sheet[4 * 4 * 4] = {1, 2, 3, 4, [40] = 9}, half[2 * 2 * 4] = {5, 6};
    static const fw_tile tiles[] = {{"missing", 0, 1, {1, 2, 3, 4}},
                                    {"moss", 1, 2, {0, 80, 0, 255}}};
    static const fw_atlas atlas = {4, 2, 3, 2, {sheet, half}, tiles, 2};
    fw_world_desc desc = rugged_blocks();
    desc.trees.species = species;
    desc.trees.species_count = COUNT(species);
    desc.trees.list = (fw_tree_list){listed_tree, .count = 20};
    desc.blocks.types = types;
    desc.blocks.type_count = COUNT(types);
    desc.blocks.atlas = &atlas;
    return desc;
}

fw_world_desc rich_land(void)
{
    static const fw_material_desc materials[] = {
        {"road", .color = {90, 80, 70, 255}},
        {"moss", .texture = {pixels, 3, 2}, .texture_size = 2, .cover = 0.25, .max_slope = 30}};
    static const fw_biome_desc biomes[] = {{"heath", .temperature = {true, 0}, .rain = {true, 900},
                                            .surface = "gravel", .species = "birch 2, pine"}};
    static const fw_ore_desc ores[] = {
        {"flint", .block = "gravel", .highest = {true, 40}, .share = {true, 0.01}, .size = 6}};
    static const fw_structure_desc structures[] = {
        {"totem", .voxels = &totem, .spacing = 300, .biomes = "heath"}};
    static const fw_species_desc species[] = {{"birch", .model = &shard},
                                              {"pine", .model = &shard}};
    return (fw_world_desc){.generator = 2,
                           .trees = {.species = species, .species_count = COUNT(species)},
                           .land = {materials, COUNT(materials), biomes, COUNT(biomes), ores,
                                    COUNT(ores), structures, COUNT(structures)}};
}

fw_world_desc shaped_blocks(void)
{
    static const fw_shape_box boxes[] = {{{0, 0, 0}, {1, 0.1f, 1}},
                                         {{0.3f, 0, 0.2f}, {0.6f, 1, 1}}};
    static const fw_block_desc types[] = {
        {"stand", .textures = {"snow"}, .tint = {9, 200, 7, 255}, .boxes = boxes, .box_count = 2},
        {"crystal", .light = {1, 15, 7}, .absorption = FW_NO_ABSORPTION, .model = &shard},
        {"tar", .passable = true, .liquid = true, .flow_reach = 2, .flow_delay = 9, .renews = true},
        {"rope", .falls = true, .climbable = true, .shape = FW_BLOCK_PANE},
        {"door", .restyles = true, .tint = {1, 2, 3, 255}, .tint_faces = FW_TINT_TOP}};
    return (fw_world_desc){.ground = FW_GROUND_BLOCKS,
                           .blocks = {types, .type_count = COUNT(types)}};
}
