/* The states of blocks: their names and ids, and what the host may replace. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

#include <stdio.h>

static fw_result create(const fw_block_desc *types, uint32_t count, fw_world **out, fw_error *error)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks.types = types;
    desc.blocks.type_count = count;
    return fw_world_create(&desc, out, error);
}

static fw_world *world_with(const fw_block_desc *types, uint32_t count)
{
    fw_world *world;
    fw_error error;
    if (create(types, count, &world, &error) != FW_OK)
        FAIL("%s", error.message);
    return world;
}

static const fw_block_type *row_named(const fw_world *world, const char *name)
{
    return &fw_world_registry(world)->types[block_named(world, name)];
}

static void assert_refused(fw_block_desc type, fw_result expected, const char *words)
{
    fw_world *world;
    fw_error error;
    assert_int_equal(create(&type, 1, &world, &error), expected);
    assert_contains(error.message, words);
}

TEST(every_state_is_found_by_its_name_and_by_changing_one_key_at_a_time)
{
    const fw_block_desc own[] = {{"hatch", .shape = FW_BLOCK_DOOR},
                                 {"tar", .passable = true, .liquid = true},
                                 {"beam", .shape = FW_BLOCK_LOG}};
    fw_world *world = world_with(own, COUNT(own));
    const fw_registry *registry = fw_world_registry(world);
    uint32_t states = 0;
    for (uint16_t id = 0; id < registry->type_count; id++) {
        const fw_block_type *type = &registry->types[id];
        if (!type->name)
            continue;
        states += type->base != id;
        assert_int_equal(block_named(world, type->full_name), id);
        assert_int_equal(block_named(world, type->name), type->base);
        assert_true(type->base >= FW_FIRST_OWN_BLOCK || id < FW_FIRST_OWN_BLOCK ||
                    id > block_named(world, "color:ffffff"));

        /* All keys are spelled out here, and backwards. */
        char name[200];
        int used = snprintf(name, sizeof name, "%s[", type->name);
        uint16_t changed = type->base;
        for (uint32_t k = type->state_key_count; k-- > 0;) {
            const char *key = type->state_keys[k].name, *value = fw_block_state(registry, id, key);
            used += snprintf(name + used, sizeof name - (size_t)used, "%s=%s%s", key, value,
                             k ? ", " : "");
            assert_ok(fw_block_with_state(registry, changed, key, value, &changed, NULL));
        }
        (void)snprintf(name + used, sizeof name - (size_t)used, "]");
        assert_int_equal(block_named(world, name), id);
        assert_int_equal(changed, id);
    }
    assert_true(states > 250);
    assert_int_equal(block_named(world, "beam"), FW_FIRST_OWN_BLOCK + 2);
    assert_string_equal(fw_block_state(registry, block_named(world, "planks_slab"), "half"),
                        "bottom");
    assert_null(fw_block_state(registry, block_named(world, "stone"), "half"));
    fw_world_destroy(world);
}

/* Add a new block at the end. Hosts keep these ids, and fingerprints hash them. */
TEST(built_in_blocks_keep_their_ids_and_leave_the_hosts_alone)
{
    const char *names =
        "air stone slate dirt grass dry_grass sand sandstone gravel snow water tall_grass poppy "
        "buttercup shrub oak_leaves birch_leaves pine_leaves cactus oak_log birch_log pine_log "
        "planks cobblestone brick glass torch lava planks_slab planks_stairs cobblestone_slab "
        "cobblestone_stairs brick_slab brick_stairs fence glass_pane door ladder chest lamp "
        "red_lamp green_lamp blue_lamp coal_ore iron_ore gold_ore diamond_ore granite limestone "
        "basalt clay mud ice red_sand red_claystone orange_claystone yellow_claystone "
        "white_claystone brown_claystone podzol moss tundra_grass lush_grass mossy_cobblestone "
        "copper_ore pink_coral yellow_coral purple_coral kelp seagrass sea_fan reeds fern "
        "dry_tall_grass heather cornflower spruce_leaves acacia_leaves jungle_leaves "
        "palm_leaves willow_leaves spruce_log acacia_log jungle_log palm_log willow_log ";
    const fw_voxels voxels = {.voxels = &(fw_voxel){.color = 1},
                              .count = 1,
                              .size = {1, 1, 1},
                              .palette[1] = {1, 2, 3, 255}};
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS,
        .blocks = {.types = &(fw_block_desc){"own", .shape = FW_BLOCK_SLAB}, .type_count = 1},
        .trees = {.species = &(fw_species_desc){"model", .voxels = &voxels}, .species_count = 1}});
    uint32_t id = 0;
    for (char name[FW_MAX_BLOCK_NAME + 1]; sscanf(names, "%31s", name) == 1; id++) {
        assert_int_equal(block_named(world, name), id);
        names += strlen(name) + 1;
    }
    assert_null(fw_builtin_block(id));
    assert_int_equal(block_named(world, "own"), FW_FIRST_OWN_BLOCK);
    assert_int_equal(block_named(world, "color:010203"), FW_FIRST_OWN_BLOCK + 1);
    assert_int_equal(block_named(world, "color:000000"), FW_FIRST_OWN_BLOCK + 2);
    assert_int_equal(fw_world_registry(world)->types[FW_FIRST_OWN_BLOCK].first_state,
                     FW_FIRST_OWN_BLOCK + 2 + 4096);
    fw_world_destroy(world);
}

TEST(an_unknown_state_gets_an_error_that_lists_the_right_ones)
{
    static const char *const cases[][2] = {
        {"planks_stairs[facing=up]",
         "facing=up; the values of facing are north, east, south, west"},
        {"planks_stairs[colour=red]", "\"colour\"; its keys are facing, half, waterlogged"},
        {"stone[half=top]", "it has no states"},
        {"door[open=true,open=false]", "gives open twice"},
        {"door[open=true", "is not a state"},
        {"door[open]", "is not a state"},
        {"door[open=true]x", "is not a state"},
        {"door[open=true,]", "is not a state"},
        {"water[level=0]", "8, 7, 6"},
        {"gate[open=true]", "no block \"gate\""}};
    fw_world *world = make_world(flat_blocks());
    for (size_t n = 0; n < COUNT(cases); n++) {
        uint16_t id;
        fw_error error;
        assert_int_equal(fw_world_parse_block(world, cases[n][0], &id, &error), FW_ERROR_NOT_FOUND);
        assert_contains(error.message, cases[n][1]);
        assert_int_equal(id, FW_AIR);
    }
    fw_world_destroy(world);
}

TEST(liquids_have_levels_and_shapes_stand_in_water)
{
    fw_world *world = world_with(&(fw_block_desc){"tar", .passable = true, .liquid = true}, 1);
    const fw_registry *registry = fw_world_registry(world);
    const uint16_t tar = FW_FIRST_OWN_BLOCK, water = block_named(world, "water");
    for (uint32_t level = 1; level <= FW_SOURCE_LEVEL; level++) {
        const fw_block_type *type =
            &registry->types[fw_liquid_block(registry, tar, level, level % 2)];
        assert_true(type->fluid == tar && type->fluid_level == level && type->liquid);
        assert_true(type->fluid_falling == level % 2 && type->flow_reach == 7 && !type->renews);
    }
    assert_int_equal(fw_liquid_block(registry, tar, 0, false), FW_NO_BLOCK);
    assert_int_equal(fw_liquid_block(registry, FW_AIR, 8, false), FW_NO_BLOCK);

    const fw_block_type *dry = row_named(world, "fence"), *wet = &registry->types[dry->waterlogged];
    assert_string_equal(wet->full_name, "fence[waterlogged=true]");
    assert_true(wet->fluid == water && wet->fluid_level == FW_SOURCE_LEVEL && !wet->liquid);
    assert_true(wet->dry == dry->base && dry->fluid == FW_AIR);
    assert_int_equal(row_named(world, "planks_slab[half=double]")->waterlogged, FW_NO_BLOCK);
    assert_int_equal(row_named(world, "torch")->waterlogged, FW_NO_BLOCK);
    fw_world_destroy(world);
}

TEST(absorption_follows_the_look_unless_it_is_given)
{
    const fw_block_desc own[] = {{"hedge", .look = FW_LOOK_CUT_OUT},
                                 {"tar", .passable = true, .liquid = true},
                                 {"smoked", FW_LOOK_TRANSLUCENT, .absorption = 6},
                                 {"net", FW_LOOK_CUT_OUT, .absorption = FW_NO_ABSORPTION}};
    static const struct {
        const char *name;
        int absorption, covers;
    } cases[] = {{"air", 0, 0},
                 {"stone", 15, 63},
                 {"oak_log[axis=x]", 15, 63},
                 {"glass", 0, 0},
                 {"poppy", 0, 0},
                 {"oak_leaves", 1, 0},
                 {"water", 1, 0},
                 {"hedge", 1, 0},
                 {"tar[level=2]", 1, 0},
                 {"smoked", 6, 0},
                 {"net", 0, 0},
                 {"door", 0, 0},
                 {"brick_slab", 0, 1 << FW_FACE_BOTTOM},
                 {"brick_slab[half=double]", 15, 63},
                 {"brick_stairs[half=top,waterlogged=true]", 1, 1 << FW_FACE_TOP}};
    fw_world *world = world_with(own, COUNT(own));
    for (size_t n = 0; n < COUNT(cases); n++) {
        assert_int_equal(row_named(world, cases[n].name)->absorption, cases[n].absorption);
        assert_int_equal(row_named(world, cases[n].name)->covers, cases[n].covers);
    }
    fw_world_destroy(world);
}

TEST(a_type_of_the_hosts_replaces_a_new_built_in_block_unless_it_restyles_it)
{
    const fw_block_desc own[] = {{"torch", .color = {1, 2, 3}},
                                 {"door", .color = {4, 5, 6}, .restyles = true},
                                 {"stone", .color = {7, 8, 9}, .shape = FW_BLOCK_SLAB}};
    fw_world *world = world_with(own, COUNT(own));
    const fw_block_type *torch = row_named(world, "torch"),
                        *door = row_named(world, "door[open=true]");
    assert_true(torch->base == FW_FIRST_OWN_BLOCK && torch->solid && torch->light[0] == 0);
    assert_false(fw_world_find_block(world, "torch[facing=east]", &(uint16_t){0}));
    assert_true(door->base < FW_FIRST_OWN_BLOCK && door->colors[0][0] == 4 && !door->tiles[0]);
    assert_int_equal(row_named(world, "stone")->shape, FW_BLOCK_CUBE);
    fw_world_destroy(world);
    assert_refused((fw_block_desc){"gate", .restyles = true}, FW_ERROR_INVALID_ARGUMENT,
                   "no built-in block gate");
}

TEST(the_most_types_load_and_too_many_states_are_refused)
{
    static char names[FW_MAX_OWN_BLOCKS][8];
    fw_block_desc *types = calloc(FW_MAX_OWN_BLOCKS, sizeof *types);
    for (int n = 0; n < FW_MAX_OWN_BLOCKS; n++) {
        (void)snprintf(names[n], sizeof *names, "b%d", n);
        types[n] = (fw_block_desc){names[n], .shape = n < 200 ? FW_BLOCK_SLAB : FW_BLOCK_CUBE};
    }
    fw_world *world = world_with(types, FW_MAX_OWN_BLOCKS);
    assert_int_equal(block_named(world, "b59999"), FW_FIRST_OWN_BLOCK + 59999);
    assert_int_equal(row_named(world, "b199[half=top]")->base, FW_FIRST_OWN_BLOCK + 199);
    assert_in_range(fw_world_registry(world)->type_count, FW_MAX_OWN_STATES, FW_NO_BLOCK - 1);
    fw_world_destroy(world);

    fw_error error;
    types[200].shape = FW_BLOCK_FENCE;
    assert_int_equal(create(types, FW_MAX_OWN_BLOCKS, &world, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "61001 states together; the limit is 61000");
    free(types);
}

TEST(bad_properties_are_refused_by_name)
{
    static const fw_shape_box boxes[FW_MAX_SHAPE_BOXES + 1] = {{{0, 0, 0}, {1, 1.5f, 1}}};
    const fw_result invalid = FW_ERROR_INVALID_ARGUMENT;
    assert_refused((fw_block_desc){"a", .light = {0, 16, 0}}, invalid, "light is 16");
    assert_refused((fw_block_desc){"a", .absorption = 17}, invalid, "absorption is 17");
    assert_refused((fw_block_desc){"a", .shape = (fw_block_shape)40}, invalid, "shape is 40");
    assert_refused((fw_block_desc){"a", .flow_reach = 8}, invalid, "flow_reach is 8");
    assert_refused((fw_block_desc){"a", .shape = FW_BLOCK_CUSTOM}, invalid, "no boxes");
    assert_refused((fw_block_desc){"a", .boxes = boxes, .box_count = 1}, invalid, "0 to 1.5 in y");
    assert_refused((fw_block_desc){"a", .boxes = boxes, .box_count = COUNT(boxes)}, FW_ERROR_LIMIT,
                   "33 boxes; the limit is 32");
    assert_refused((fw_block_desc){"a", .passable = true, .liquid = true, .shape = FW_BLOCK_SLAB},
                   invalid, "must be a cube");
    assert_refused((fw_block_desc){"a", .model = &(fw_model){0}}, invalid, "block 'a' has no");
    assert_refused((fw_block_desc){.name = "door[open=true]"}, invalid, "two blocks");
}

static const uint8_t *first_texel(const fw_atlas *atlas, const fw_tile *tile, uint32_t level)
{
    const size_t columns = atlas->side / atlas->cell_size, size = atlas->cell_size >> level;
    return atlas->levels[level] +
           4 * size * (tile->first_cell / columns * columns * size + tile->first_cell % columns);
}

TEST(a_tint_is_in_the_tiles_and_the_mean_colours)
{
    const fw_block_desc own[] = {
        {"grass", .textures[FW_FACE_TOP] = "white", .tint = {90, 180, 45}},
        {"rust", .color = {200, 200, 200}, .tint = {255, 128, 0}, .tint_faces = FW_TINT_SIDES},
        {"water", .tint = {255, 0, 0}}};
    fw_world *world = world_with(own, COUNT(own));
    const fw_atlas *atlas = fw_world_registry(world)->atlas;
    const fw_block_type *grass = row_named(world, "grass"), *rust = row_named(world, "rust");
    const uint8_t green[] = {90, 180, 45, 255};
    assert_memory_equal(grass->colors[FW_FACE_TOP], green, 4);
    for (uint32_t level = 0; level < atlas->level_count; level++)
        assert_memory_equal(first_texel(atlas, grass->tiles[FW_FACE_TOP], level), green, 4);
    assert_ptr_equal(grass->tiles[FW_FACE_BOTTOM], fw_atlas_find(atlas, "dirt"));
    assert_int_equal(first_texel(atlas, fw_atlas_find(atlas, "white"), 0)[0], 255);
    assert_true(rust->colors[FW_FACE_EAST][1] == 100 && rust->colors[FW_FACE_TOP][1] == 200);
    const fw_tile *flowing = row_named(world, "water[level=3]")->tiles[0];
    assert_true(flowing->frame_count == 8 && flowing->color[2] == 0);
    fw_world_destroy(world);
}

TEST(an_atlas_without_the_later_textures_gets_them_and_keeps_its_cells)
{
    static const uint8_t pixel[] = {9, 8, 7, 255};
    const fw_tile stone = {"stone", 0, 1, {9, 8, 7, 255}};
    fw_world_desc desc = flat_blocks();
    desc.blocks.atlas = &(fw_atlas){1, 1, 1, 1, {pixel}, &stone, 1};
    fw_world *world = make_world(desc);
    const fw_atlas *atlas = fw_world_registry(world)->atlas;
    assert_memory_equal(first_texel(atlas, row_named(world, "stone")->tiles[0], 0), pixel, 4);
    assert_int_equal(row_named(world, "stone")->tiles[0]->first_cell, 0);
    assert_string_equal(row_named(world, "lava")->tiles[0]->name, "lava");
    assert_int_equal(fw_world_description(world)->blocks.atlas->tile_count, 1);
    fw_world_destroy(world);
}

static uint64_t fingerprint_with(fw_block_desc type)
{
    fw_world *world = world_with(&type, 1);
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(the_fingerprint_has_what_changes_a_query_and_not_the_tint)
{
    const fw_shape_box boxes[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0, 0}, {1, 0.25f, 1}}};
    const fw_block_desc kinds[] = {{.name = "a"},
                                   {"a", .shape = FW_BLOCK_SLAB},
                                   {"a", .light = {1, 0, 0}},
                                   {"a", .light = {0, 1, 0}},
                                   {"a", .falls = true},
                                   {"a", .boxes = boxes, .box_count = 1},
                                   {"a", .boxes = boxes + 1, .box_count = 1}};
    uint64_t prints[COUNT(kinds)];
    for (size_t n = 0; n < COUNT(kinds); n++) {
        prints[n] = fingerprint_with(kinds[n]);
        for (size_t other = 0; other < n; other++)
            assert_int_not_equal(prints[n], prints[other]);
    }
    assert_int_equal(fingerprint_with((fw_block_desc){"a", .tint = {1, 2, 3}}), prints[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_is_found_by_its_name_and_by_changing_one_key_at_a_time),
        cmocka_unit_test(built_in_blocks_keep_their_ids_and_leave_the_hosts_alone),
        cmocka_unit_test(an_unknown_state_gets_an_error_that_lists_the_right_ones),
        cmocka_unit_test(liquids_have_levels_and_shapes_stand_in_water),
        cmocka_unit_test(absorption_follows_the_look_unless_it_is_given),
        cmocka_unit_test(a_type_of_the_hosts_replaces_a_new_built_in_block_unless_it_restyles_it),
        cmocka_unit_test(the_most_types_load_and_too_many_states_are_refused),
        cmocka_unit_test(bad_properties_are_refused_by_name),
        cmocka_unit_test(a_tint_is_in_the_tiles_and_the_mean_colours),
        cmocka_unit_test(an_atlas_without_the_later_textures_gets_them_and_keeps_its_cells),
        cmocka_unit_test(the_fingerprint_has_what_changes_a_query_and_not_the_tint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
