/* Roads in saves, and the canopy's records, which follow from those of trees. */
#include "store/support.h"

#include "support/woodcutter.h"
#include "world/edits/canopy_cells.h"

#include <stdio.h>

/* Of the cells within 512 m of the origin at level 0, and as many at each level above. */
static uint64_t hash_canopy(const fw_world *world)
{
    static uint32_t values[128 * 128];
    uint64_t hash = 0;
    for (fwi_cells cells = {{-64, 0, -64}, {64, 1, 64}, 0}; cells.level < 6; cells.level++)
        if (fwi_canopy_cells_read(world->edits, &cells, values))
            for (size_t n = 0; n < COUNT(values); n++)
                hash = fwi_hash(hash, values[n]);
    return hash;
}

/* Makes PATH with a clearing, a plantation and a road. Returns the hash of its canopy. */
static uint64_t save_shaped(fw_world_desc desc, uint64_t *out_survey)
{
    (void)remove(PATH);
    fw_save *save = create_save(PATH, desc);
    fw_world *world = fw_save_world(save);
    clear_cut(world, (fw_region){-150, -90, -20, 60});
    plant_rows(world, (fw_region){20, 20, 70, 70}, NULL, 9);
    const fw_map_point line[] = {{-90, -40}, {0, 0}, {90, -30}};
    if (desc.ground == FW_GROUND_SMOOTH)
        assert_ok(fw_world_edit(
            world, &(fw_edit){FW_EDIT_ROAD, .road = {NULL, line, 3, 6, .max_grade = 0}}, 1, NULL));
    commit(save);
    const uint64_t canopy = hash_canopy(world);
    *out_survey = survey_queries(world, 40);
    assert_true(canopy != 0);
    fw_save_close(save);
    return canopy;
}

static void assert_opens_with(const char *path, uint64_t canopy, uint64_t survey)
{
    fw_save *save = open_save(path, (fw_save_desc){.read_only = true});
    assert_true(hash_canopy(fw_save_world(save)) == canopy &&
                survey_queries(fw_save_world(save), 40) == survey);
    fw_save_close(save);
}

TEST(a_road_and_the_canopy_are_kept_and_a_repair_makes_a_damaged_canopy_again)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        uint64_t survey;
        const uint64_t canopy = save_shaped(lowland(ground), &survey);
        assert_string_equal(problems_of(PATH), "");
        assert_opens_with(PATH, canopy, survey);

        char sql[100];
        (void)snprintf(sql, sizeof sql,
                       "UPDATE records SET data = x'00' WHERE kind = %d AND level = 0",
                       FWI_CANOPY_RECORD);
        assert_true(tamper(PATH, sql) > 0);
        assert_contains(problems_of(PATH), "canopy");
        fw_save_report report;
        (void)remove("mended.farwood");
        assert_ok(fw_save_repair(PATH, "mended.farwood", NULL, &report, NULL));
        assert_int_equal(report.problems, 0);
        assert_opens_with("mended.farwood", canopy, survey);

        /* The damage costs only the distant view. */
        fw_save *save = open_save(PATH, (fw_save_desc){0});
        assert_true(hash_canopy(fw_save_world(save)) != canopy &&
                    survey_queries(fw_save_world(save), 40) == survey);
        clear_cut(fw_save_world(save), (fw_region){0, -90, 60, -50});
        commit(save);
        fw_save_close(save);
    }
}

static uint64_t hash_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint64_t hash = 0;
    for (int byte; (byte = fgetc(file)) != EOF;)
        hash = fwi_hash(hash, (uint64_t)byte);
    (void)fclose(file);
    return hash;
}

TEST(the_fellings_of_release_1_show_from_afar_and_are_stored_with_the_next_commit)
{
    copy_file(FIXTURES "/v1-blocks.farwood", "old.farwood");
    fw_save *save = open_save("old.farwood", (fw_save_desc){.read_only = true});
    const uint64_t canopy = hash_canopy(fw_save_world(save)),
                   survey = survey_queries(fw_save_world(save), 40);
    assert_true(canopy != 0);
    fw_save_close(save);
    assert_true(hash_file("old.farwood") == hash_file(FIXTURES "/v1-blocks.farwood"));

    fw_save_close(open_save("old.farwood", (fw_save_desc){.logger = listener()}));
    assert_null(strstr(heard(), "not saved"));
    save = open_save("old.farwood", (fw_save_desc){0});
    commit(save);
    fw_save_close(save);
    assert_string_equal(problems_of("old.farwood"), "");
    assert_opens_with("old.farwood", canopy, survey);
    save = open_save("old.farwood", (fw_save_desc){.read_only = true});
    assert_int_equal(fw_world_edit_statistics(fw_save_world(save)).loads, 0);
    fw_save_close(save);
}

/* Plants a tree in a fresh copy of the old save. Returns the canopy that the next run sees. */
static uint64_t plant_in_old_save(heap *h, long *out_calls_to_open)
{
    copy_file(FIXTURES "/v1-blocks.farwood", "old.farwood");
    fw_save *save;
    const fw_save_desc desc = {
        .allocator = heap_allocator(h), .logger = listener(), .no_threads = true};
    if (fw_save_open("old.farwood", &desc, &save, NULL) != FW_OK)
        return 0;
    *out_calls_to_open = h->calls;
    h->failing_call = 0;
    assert_ok(plant(fw_save_world(save), (fw_plant_edit){.x = 300, .z = 300}, NULL));
    commit(save);
    fw_save_close(save);
    save = open_save("old.farwood", (fw_save_desc){.read_only = true});
    const uint64_t canopy = hash_canopy(fw_save_world(save));
    fw_save_close(save);
    return canopy;
}

TEST(a_canopy_that_finds_no_memory_fails_no_open_and_is_derived_by_the_next)
{
    long calls = 0, warnings = 0;
    const uint64_t whole = plant_in_old_save(&(heap){0}, &calls);

    /* The canopy comes last, so this goes back until it meets the work before. */
    for (long failing = calls;; failing -= 1 + (calls - failing) / 12) {
        heap h = {.failing_call = failing};
        const uint64_t canopy = plant_in_old_save(&h, &(long){0});
        assert_int_equal(h.blocks, 0);
        if (canopy == 0)
            break;
        assert_true(canopy == whole);
        warnings += strstr(heard(), "may not show from afar") != NULL;
    }
    assert_true(warnings > 20);
}

TEST(fellings_of_trees_that_a_new_description_lacks_leave_no_clearing)
{
    fw_world_desc desc = lowland(FW_GROUND_SMOOTH);
    (void)remove(PATH);
    fw_save *save = create_save(PATH, desc);
    clear_cut(fw_save_world(save), (fw_region){-50, -50, 50, 50});
    commit(save);
    fw_save_close(save);
    desc.trees.density = 0;
    fw_save_close(open_save(PATH, (fw_save_desc){.world = &desc, .replace = true}));
    save = open_save(PATH, (fw_save_desc){.read_only = true});
    assert_true(hash_canopy(fw_save_world(save)) == 0);
    fw_save_close(save);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_and_the_canopy_are_kept_and_a_repair_makes_a_damaged_canopy_again),
        cmocka_unit_test(
            the_fellings_of_release_1_show_from_afar_and_are_stored_with_the_next_commit),
        cmocka_unit_test(a_canopy_that_finds_no_memory_fails_no_open_and_is_derived_by_the_next),
        cmocka_unit_test(fellings_of_trees_that_a_new_description_lacks_leave_no_clearing),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
