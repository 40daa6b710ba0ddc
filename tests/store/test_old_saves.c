/*
 * Saves of each format that was ever released. Every later release must open them, whole.
 *
 * Never remake a fixture or change a number here; add new ones beside them.
 */
#include "store/support.h"

#include <stdio.h>

static void assert_whole(fw_save *save, uint64_t fingerprint, uint64_t survey)
{
    char text[64] = "";
    assert_int_equal(fw_world_fingerprint(fw_save_world(save)), fingerprint);
    assert_int_equal(survey_queries(fw_save_world(save), 48), survey);
    assert_ok(fw_save_get(save, "farwood.viewer", text, sizeof text - 1, &(size_t){0}, NULL));
    assert_string_equal(text, "1 99 2 30 -20 0 0");
}

/* A copy of it, after a check and a commit of this release's own. */
static fw_save *open_fixture(const char *name, uint64_t fingerprint, uint64_t survey)
{
    static char bytes[1 << 17], path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    write_bytes(name, bytes, read_bytes(path, bytes, sizeof bytes));
    assert_string_equal(problems_of(name), "");
    fw_save *save = open_save(name, (fw_save_desc){0});
    assert_whole(save, fingerprint, survey);
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = 90}, NULL));
    commit(save);
    fw_save_close(save);
    save = open_save(name, (fw_save_desc){.read_only = true});
    assert_whole(save, fingerprint, survey);
    return save;
}

TEST(version_1_with_a_heightmap_a_model_a_mask_and_listed_trees)
{
    fw_save *save = open_fixture("v1-smooth.farwood", 0xb191e27a73e07008, 0x2b3fd89779f5bc87);
    const fw_world *world = fw_save_world(save);
    fw_tree tree;
    assert_near(fw_world_height(world, 22, 18), 55.5, 0);
    assert_ok(fw_world_tree(world, 0xe000002000002f52, &tree, NULL));
    assert_true(strcmp(tree.species, "cone") == 0 && tree.yaw == 45 && tree.scale == 1.1);
    assert_near(fw_save_view_description(save)->distance, 900, 0);
    fw_save_close(save);
}

static const fw_block_type *type_at(const fw_world *world, int32_t x, int32_t y, int32_t z)
{
    return &fw_world_registry(world)->types[fw_world_block(world, (fw_block_place){x, y, z})];
}

TEST(version_1_with_own_blocks_a_texture_and_a_species_of_voxels)
{
    fw_save *save = open_fixture("v1-blocks.farwood", 0xa04c0650f2594fcb, 0x47e59cfc59d72b77);
    const fw_world *world = fw_save_world(save);
    assert_string_equal(type_at(world, -33, 40, -1)->name, "crate");
    assert_contains(type_at(world, -33, 40, -1)->tiles[0]->name, "crate.png");
    assert_string_equal(type_at(world, 999999999, -1000000, -5)->name, "amber");
    assert_string_equal(type_at(world, -19, 50, 11)->name, "color:714213");
    assert_string_equal(type_at(world, 5, 66, 5)->name, "color:259637");
    assert_int_equal(fw_world_tree(world, 0x200000013fffffff, &(fw_tree){0}, NULL),
                     FW_ERROR_NOT_FOUND);
    fw_save_close(save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_with_a_heightmap_a_model_a_mask_and_listed_trees),
        cmocka_unit_test(version_1_with_own_blocks_a_texture_and_a_species_of_voxels),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
