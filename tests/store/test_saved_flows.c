/* Liquids and falling blocks that are saved while they move. */
#include "store/support.h"

#include "support/shore.h"

#include <stdio.h>

#define SCENE box_from(SHORE_X - 2, -9, -12, 70, 12, 12)

static void start_scene(fw_world *world)
{
    fill_with(world, box_from(SHORE_X, -4, -1, 66, 0, 0), "air");
    fill_with(world, box_from(-1, 9, -1, 0, 11, 0), "ash");
    put_block(world, 3, -4, 0, "fence");
    put_block(world, 6, 1, 3, "lava");
    put_block(world, 40, 1, -10, "tar");
}

static fw_save *reopen(const char *path)
{
    const fw_world_desc desc = shore();
    return open_save(path, (fw_save_desc){.world = &desc});
}

/* The steps after the commit are lost, as they would be in a crash. */
static void commit_and_crash(fw_save *save, fw_sim *sim)
{
    commit(save);
    take_steps(sim, 2);
    fw_sim_destroy(sim);
    fw_save_close(save);
}

static void save_scene_after(uint32_t steps)
{
    fw_save *save = create_save(PATH, shore());
    fw_sim *sim = make_sim(fw_save_world(save), (fw_sim_desc){0});
    start_scene(fw_save_world(save));
    take_steps(sim, steps);
    commit_and_crash(save, sim);
}

static uint64_t hash_after_resuming(const char *path, uint32_t steps)
{
    fw_save *save = reopen(path);
    fw_sim *sim = make_sim(fw_save_world(save), (fw_sim_desc){0});
    take_steps(sim, steps);
    const uint64_t hash = hash_box(fw_save_world(save), SCENE);
    commit_and_crash(save, sim);
    return hash;
}

TEST(after_each_crash_the_flow_goes_on_exactly_as_it_would_have)
{
    save_scene_after(0);
    for (uint32_t steps = 13; steps < 200; steps += 13)
        assert_int_equal(hash_after_resuming(PATH, 13),
                         hash_after_steps(start_scene, SCENE, steps));
    assert_string_equal(problems_of(PATH), "");
    assert_int_equal(tamper(PATH, "DELETE FROM records WHERE kind = 5"), 0);
}

TEST(a_channel_that_filled_before_a_restart_is_still_the_sea)
{
    save_scene_after(200);
    fw_save *save = reopen(PATH);
    fw_sim *sim = make_sim(fw_save_world(save), (fw_sim_desc){0});
    fill_with(fw_save_world(save), box_from(66, -2, 1, 66, 0, 40), "air");
    run_to_rest(sim);
    assert_string_equal(name_at(fw_save_world(save), 66, -1, 40), "water");
    commit_and_crash(save, sim);
}

TEST(edits_with_no_simulation_or_before_its_first_step_can_be_saved_undisturbed)
{
    for (int has_sim = 0; has_sim < 2; has_sim++) {
        fw_save *save = create_save(PATH, shore());
        fw_world *world = fw_save_world(save);
        fw_sim *sim =
            has_sim ? make_sim(world, (fw_sim_desc){.save_after_first_step = true}) : NULL;
        start_scene(world);
        fw_sim_destroy(sim);
        commit(save);
        fw_save_close(save);
        assert_int_equal(hash_after_resuming(PATH, 30), hash_after_steps(start_scene, SCENE, 0));
    }
}

TEST(a_repair_keeps_the_flow)
{
    save_scene_after(20);
    fw_save_report report;
    (void)remove("b.farwood");
    assert_ok(fw_save_repair(PATH, "b.farwood", NULL, &report, NULL));
    assert_int_equal(report.problems, 0);
    assert_int_equal(hash_after_resuming("b.farwood", 30),
                     hash_after_steps(start_scene, SCENE, 50));
}

TEST(a_damaged_record_stops_only_the_flow_around_it)
{
    static const int kinds[] = {0, 5, 6};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        char sql[128];
        save_scene_after(25);
        (void)snprintf(sql, sizeof sql,
                       "UPDATE records SET checksum = 1 WHERE kind = %d AND level = 0", kinds[i]);
        assert_true(tamper(PATH, sql) > 0);
        fw_save *save = reopen(PATH);
        fw_world *world = fw_save_world(save);
        fw_sim *sim = make_sim(world, (fw_sim_desc){0});
        put_block(world, 500, 1, 500, "water");
        take_steps(sim, 30);
        assert_true(fw_sim_statistics(sim).at_rest);
        assert_string_equal(name_at(world, 507, 1, 500), "water[level=1]");
        assert_int_equal(fw_world_block(world, (fw_block_place){5, -4, 0}) == FW_NO_BLOCK, i == 0);
        commit_and_crash(save, sim);
    }
}

TEST(a_block_whose_data_is_damaged_stays_while_all_else_moves)
{
    const char *const blocks[] = {"torch", "ash", "oil[level=1]"};
    fw_save *save = create_save(PATH, shore());
    for (int32_t x = 0; x < (int32_t)COUNT(blocks); x++) {
        put_block(fw_save_world(save), x, 1, 0, blocks[x]);
        const fw_edit label = {FW_EDIT_DATA, .data = {{x, 1, 0}, .bytes = "a", .size = 1}};
        assert_ok(fw_world_edit(fw_save_world(save), &label, 1, NULL));
    }
    commit(save);
    fw_save_close(save);
    assert_int_equal(tamper(PATH, "UPDATE records SET checksum = 1 WHERE kind = 3 AND level = 0"),
                     COUNT(blocks));

    save = reopen(PATH);
    fw_world *world = fw_save_world(save);
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    put_block(world, 1, 0, 0, "air");
    put_block(world, 0, 5, 0, "sand");
    put_block(world, 1, 1, 1, "water");
    run_to_rest(sim);
    for (int32_t x = 0; x < (int32_t)COUNT(blocks); x++)
        assert_string_equal(name_at(world, x, 1, 0), blocks[x]);
    assert_string_equal(name_at(world, 0, 2, 0), "sand");
    assert_string_equal(name_at(world, 8, 1, 1), "water[level=1]");
    commit_and_crash(save, sim);
}

/* The flood meets damage of every kind, at each level of its index in turn. */
TEST(no_damaged_record_fails_a_step)
{
    for (int level = 0; level < 9; level = 2 * level + 1) {
        for (int kind = 0; kind < 7; kind++) {
            save_scene_after(0);
            fw_save *save = reopen(PATH);
            const fw_edit label = {FW_EDIT_DATA, .data = {{0, 9, 0}, .bytes = "a", .size = 1}};
            assert_ok(fw_world_edit(fw_save_world(save), &label, 1, NULL));
            fw_sim *sim = make_sim(fw_save_world(save), (fw_sim_desc){0});
            take_steps(sim, 5);
            commit_and_crash(save, sim);
            char sql[128];
            (void)snprintf(
                sql, sizeof sql,
                "UPDATE records SET checksum = 1 WHERE kind = %d AND level = %d AND x >= 0", kind,
                level);
            if (tamper(PATH, sql) == 0)
                continue;
            save = reopen(PATH);
            sim = make_sim(fw_save_world(save), (fw_sim_desc){0});
            put_block(fw_save_world(save), -500, 1, -500, "sand");
            run_to_rest(sim);
            assert_string_equal(name_at(fw_save_world(save), -500, -SHORE_DEPTH, -500), "sand");
            commit_and_crash(save, sim);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_each_crash_the_flow_goes_on_exactly_as_it_would_have),
        cmocka_unit_test(a_channel_that_filled_before_a_restart_is_still_the_sea),
        cmocka_unit_test(
            edits_with_no_simulation_or_before_its_first_step_can_be_saved_undisturbed),
        cmocka_unit_test(a_repair_keeps_the_flow),
        cmocka_unit_test(a_damaged_record_stops_only_the_flow_around_it),
        cmocka_unit_test(a_block_whose_data_is_damaged_stays_while_all_else_moves),
        cmocka_unit_test(no_damaged_record_fails_a_step),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
