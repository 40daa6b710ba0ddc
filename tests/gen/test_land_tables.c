/* What a world does with any row of fw_land_desc: it checks, copies and hashes it. */
#include "support/hooks.h"
#include "support/test.h"
#include "support/worlds.h"

#include "gen/tables/tables.h"

static void assert_refused(fw_world_desc desc, fw_result result, const char *words)
{
    fw_world *world;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &world, &error), result);
    assert_contains(error.message, words);
}

static fw_world_desc with_materials(const fw_material_desc *rows, uint32_t count)
{
    return (fw_world_desc){.land = {.materials = rows, .material_count = count}};
}

TEST(a_world_has_its_own_copy)
{
    char name[] = "moss", species[] = "birch";
    uint8_t pixel[4] = {1, 2, 3, 255};
    fw_voxel voxel = {.color = 9};
    fw_voxels voxels = {&voxel, 1, {1, 1, 1}, {[9] = {90, 90, 90, 255}}};
    fw_world_desc desc = rich_land();
    fw_material_desc material = {name, .texture = {pixel, 1, 1}};
    fw_biome_desc biome = *desc.land.biomes;
    fw_structure_desc structure = {"hut", .voxels = &voxels};
    biome.species = species;
    desc.land = (fw_land_desc){&material, 1, &biome, 1, NULL, 0, &structure, 1};
    fw_world *world = make_world(desc);

    name[0] = species[0] = 'x';
    pixel[0] = voxel.color = 77;
    voxels.count = 0;
    material.cover = 1;
    const fw_land_desc *land = &fw_world_description(world)->land;
    assert_string_equal(land->materials->name, "moss");
    assert_string_equal(land->biomes->species, "birch");
    assert_true(land->materials->texture.rgba[0] == 1 && land->materials->cover == 0);
    assert_true(land->structures->voxels->count == 1 && land->structures->spacing == 0);
    assert_int_equal(land->structures->voxels->voxels->color, 9);
    fw_world_destroy(world);
}

TEST(bad_rows_are_refused_by_name)
{
    const fw_result invalid = FW_ERROR_INVALID_ARGUMENT;
    const fw_material_desc twins[] = {{.name = "a"}, {.name = "a"}};
    assert_refused(with_materials(twins, 2), invalid, "two materials are named a");
    assert_refused(with_materials(twins, 1000), FW_ERROR_LIMIT, "there are 1000 materials");
    assert_refused(with_materials(NULL, 1), invalid, "land.materials is NULL");
    assert_refused(with_materials(&(fw_material_desc){0}, 1), invalid, "is named \"\"");
    assert_refused(with_materials(&(fw_material_desc){.name = "A b"}, 1), invalid, "\"A b\"");
    assert_refused(with_materials(&(fw_material_desc){"a", .cover = NAN}, 1), invalid,
                   "material.a.cover is nan");
    assert_refused(with_materials(&(fw_material_desc){"a", .texture = {(uint8_t[4]){0}, 0, 1}}, 1),
                   FW_ERROR_LIMIT, "material.a.texture is 0 by 1");

    fw_world_desc desc = rich_land();
    desc.generator = 1;
    assert_refused(desc, invalid, "biome.heath: generator 1 has no table of biomes");
    desc.generator = 2;
    const fw_voxels stray = {&(fw_voxel){.y = -1}, 1, {1, 1, 1}, {{0}}};
    desc.land.structures = &(fw_structure_desc){"hut", .voxels = &stray};
    assert_refused(desc, invalid, "structure.hut.model has a voxel at 0,-1,0");
}

static void keep_warning(void *user, const char *message)
{
    strncat(user, message, 200);
}

TEST(what_the_ground_or_the_generator_has_no_use_for_is_reported)
{
    const struct {
        fw_world_desc desc;
        const char *warning;
    } cases[] = {
        {{.land = {.materials = &(fw_material_desc){.name = "tar"}, 1}}, ""},
        {{.ground = FW_GROUND_BLOCKS, .land = {.materials = &(fw_material_desc){.name = "tar"}, 1}},
         "material.tar has no effect, since materials need world.ground = smooth"},
        {{.generator = 2, .land = {.ores = rich_land().land.ores, 1}},
         "ore.flint has no effect, since ores need world.ground = blocks"},
        {{.generator = 2, .terrain.snow_line = {true, 300}},
         "terrain.snow_line has no effect, since generator 2 shapes its own land"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char warnings[1024] = "";
        fw_world_desc desc = cases[i].desc;
        desc.logger = (fw_logger){keep_warning, warnings};
        fw_world_destroy(make_world(desc));
        assert_string_equal(warnings, cases[i].warning);
    }
}

static uint64_t fingerprint_with(const fw_material_desc *material)
{
    fw_world *world = make_world(with_materials(material, material != NULL));
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(looks_stay_out_of_the_fingerprint)
{
    fw_material_desc road = {"road", {1, 2, 3, 255}, {(uint8_t[4]){9}, 1, 1}, .texture_size = 3};
    assert_int_equal(fingerprint_with(&road), fingerprint_with(NULL));
    road.cover = 0.5;
    assert_int_not_equal(fingerprint_with(&road), fingerprint_with(NULL));
}

TEST(each_change_to_a_biome_an_ore_or_a_structure_changes_the_hash)
{
    fw_land_desc land = rich_land().land;
    fw_biome_desc biome = *land.biomes;
    fw_ore_desc ore = *land.ores;
    fw_structure_desc structure = *land.structures;
    fw_voxels voxels = *structure.voxels;
    structure.voxels = &voxels;
    land.biomes = &biome, land.ores = &ore, land.structures = &structure;

    uint64_t hashes[7] = {fwi_land_tables_hash(&land, 0)};
    biome.color[3] = 255;
    assert_int_equal(fwi_land_tables_hash(&land, 0), hashes[0]);
    biome.species = "birch 3, pine";
    hashes[1] = fwi_land_tables_hash(&land, 0);
    biome.woods.enabled = true;
    hashes[2] = fwi_land_tables_hash(&land, 0);
    ore.name = "chert";
    hashes[3] = fwi_land_tables_hash(&land, 0);
    ore.size++;
    hashes[4] = fwi_land_tables_hash(&land, 0);
    voxels.palette[200][1]++;
    hashes[5] = fwi_land_tables_hash(&land, 0);
    voxels.count--;
    hashes[6] = fwi_land_tables_hash(&land, 0);
    for (size_t i = 1; i < COUNT(hashes); i++)
        assert_int_not_equal(hashes[i], hashes[i - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_has_its_own_copy),
        cmocka_unit_test(bad_rows_are_refused_by_name),
        cmocka_unit_test(what_the_ground_or_the_generator_has_no_use_for_is_reported),
        cmocka_unit_test(looks_stay_out_of_the_fingerprint),
        cmocka_unit_test(each_change_to_a_biome_an_ore_or_a_structure_changes_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
