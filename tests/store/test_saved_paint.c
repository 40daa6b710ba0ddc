/* Paint in a save, whatever becomes of the world's materials. */
#include "store/support.h"

#include "support/painting.h"

static const fw_material_desc rows[] = {{"tar", .color = {9, 9, 9, 255}},
                                        {"moss", .color = {0, 99, 0, 255}},
                                        {"chalk", .color = {250, 250, 250, 255}}};

static fw_world_desc land_with(const fw_material_desc *materials, uint32_t count)
{
    fw_world_desc desc = lowland(FW_GROUND_SMOOTH);
    desc.land = (fw_land_desc){materials, .material_count = count};
    return desc;
}

static uint64_t hash_maps(const fw_world *world)
{
    uint64_t hash = 0;
    for (int reach = 16; reach < 5000; reach *= 4) {
        uint8_t rgba[64 * 64 * 4];
        assert_ok(
            fw_world_map(world, (fw_region){-reach, -reach, reach, reach}, 64, 64, rgba, NULL));
        for (size_t i = 0; i < sizeof rgba; i++)
            hash = 31 * hash + rgba[i];
    }
    return hash;
}

/* Returns the hash of its maps. */
static uint64_t save_crossroads(void)
{
    fw_save *save = create_save(PATH, land_with(rows, 2));
    fw_world *world = fw_save_world(save);
    assert_ok(paint_line(world, "tar", 4, -300, 8, 300, 8));
    assert_ok(paint_line(world, "moss", 3, 8, -300, 8, 300));
    assert_ok(paint_disc(world, "road", 30, 0, 0, 0.3));
    const uint64_t hash = hash_maps(world);
    commit(save);
    fw_save_close(save);
    return hash;
}

TEST(paint_outlasts_materials_that_are_added_removed_and_reordered)
{
    const uint64_t hash = save_crossroads();
    const fw_material_desc reordered[] = {rows[2], rows[1], rows[0]};
    const fw_world_desc descs[] = {land_with(rows + 1, 2), land_with(NULL, 0),
                                   land_with(reordered, 3)};
    for (size_t i = 0; i < COUNT(descs); i++) {
        if (i == 1) /* the records themselves then have to tell their names */
            assert_int_equal(tamper(PATH, "UPDATE parts SET checksum = 1 WHERE name = 'names'"), 1);
        fw_save *save = open_save(PATH, (fw_save_desc){.world = &descs[i], .replace = true});
        fw_world *world = fw_save_world(save);
        assert_string_equal(fw_world_material(world, 100, 8), "tar");
        assert_string_equal(fw_world_material(world, 8, 8), "moss");
        if (i == 2)
            assert_int_equal(hash_maps(world), hash);
        assert_ok(paint_disc(world, "mud", 9, 8, 8, 1)); /* so that its records are written again */
        commit(save);
        assert_ok(fw_world_undo(world, NULL));
        commit(save);
        fw_save_close(save);
        if (i == 0)
            assert_string_equal(problems_of(PATH), "");
    }
}

static void keep_loss(void *out, const fw_save_loss *loss)
{
    *(fw_save_loss *)out = *loss;
}

TEST(a_damaged_record_of_paint_fails_only_its_own_place_and_a_repair_names_it)
{
    save_crossroads();
    assert_int_equal(tamper(PATH,
                            "UPDATE records SET checksum = 1 WHERE kind = 8 AND level = 0 AND "
                            "x = 6 AND z = 0"),
                     1);
    fw_save *save = open_save(PATH, (fw_save_desc){0});
    assert_null(fw_world_material(fw_save_world(save), 100, 8));
    assert_int_equal(paint_disc(fw_save_world(save), NULL, 2, 100, 8, 1), FW_ERROR_FORMAT);
    assert_string_equal(fw_world_material(fw_save_world(save), 200, 8), "tar");
    fw_save_close(save);

    fw_save_loss loss = {0};
    assert_ok(fw_save_repair(PATH, "mended.farwood",
                             &(fw_repair_desc){.lost = keep_loss, .user = &loss},
                             &(fw_save_report){0}, NULL));
    assert_true(loss.kind == FW_LOSS_PAINT && loss.low.x == 96 && loss.high.x == 112);
    assert_string_equal(problems_of("mended.farwood"), "");
    save = open_save("mended.farwood", (fw_save_desc){0});
    assert_string_not_equal(fw_world_material(fw_save_world(save), 100, 8), "tar");
    assert_string_equal(fw_world_material(fw_save_world(save), 120, 8), "tar");
    fw_save_close(save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_outlasts_materials_that_are_added_removed_and_reordered),
        cmocka_unit_test(a_damaged_record_of_paint_fails_only_its_own_place_and_a_repair_names_it),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
