/* Steps of edits: all or nothing, undone and redone. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/worlds.h"

enum { REACH = 24 };

static fw_world_desc wooded(bool blocks)
{
    fw_world_desc desc = blocks ? flat_blocks() : surveyed_land();
    desc.trees = (fw_trees_desc){.density = 1, .min_chance = 0.5, .height = 7};
    return desc;
}

TEST(undo_and_redo_retrace_every_kind_of_edit)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        fw_world *world = make_world(wooded(blocks));
        uint64_t dice = 3, states[200] = {survey_hash(world, REACH)};
        uint32_t now = 0, last = 0, changes = 0;
        for (size_t n = 1; n < COUNT(states); n++) {
            const double roll = random_between(&dice, 0, 1);
            if (roll < 0.25) {
                assert_int_equal(fw_world_undo(world, NULL), now ? FW_OK : FW_ERROR_NOT_FOUND);
                now -= now > 0;
            } else if (roll < 0.45) {
                assert_int_equal(fw_world_redo(world, NULL),
                                 now < last ? FW_OK : FW_ERROR_NOT_FOUND);
                now += now < last;
            } else {
                const fw_edit edit = random_edit(world, &dice, REACH);
                assert_ok(fw_world_edit(world, &edit, 1, NULL));
                last = ++now;
                states[now] = survey_hash(world, REACH);
                changes += states[now] != states[now - 1];
            }
            assert_true(survey_hash(world, REACH) == states[now]);
            const fw_edit_stats stats = fw_world_edit_statistics(world);
            assert_true(stats.undo_steps == now && stats.redo_steps == last - now);
        }
        assert_true(changes > 70);
        for (; now > 0; now--)
            assert_ok(fw_world_undo(world, NULL));
        assert_true(survey_hash(world, REACH) == states[0]);
        fw_world_destroy(world);
    }
}

TEST(a_call_or_a_stroke_is_one_step_and_a_bad_edit_spoils_its_call)
{
    fw_world *world = make_world(wooded(false));
    const uint64_t before = survey_hash(world, REACH);
    const double height = fw_world_height(world, 0, 0);
    fw_edit edits[] = {{FW_EDIT_RAISE, .raise = {0, 0, 20, 2}, .joined = true},
                       {FW_EDIT_PLANT, .plant = {.x = 1}},
                       {FW_EDIT_PLANT, .plant = {.species = "baobab"}}};
    fw_error error;
    assert_int_equal(fw_world_edit(world, edits, 3, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "baobab");
    assert_true(survey_hash(world, REACH) == before);
    assert_int_equal(fw_world_edit_statistics(world).revision, 0);

    for (int n = 0; n < 3; n++)
        assert_ok(fw_world_edit(world, edits, 2, NULL));
    assert_near(fw_world_height(world, 0, 0), height + 6, 1e-3);
    const uint64_t after = survey_hash(world, REACH);
    assert_int_equal(fw_world_edit_statistics(world).undo_steps, 1);
    assert_ok(fw_world_undo(world, NULL));
    assert_true(survey_hash(world, REACH) == before);
    assert_ok(fw_world_redo(world, NULL));
    assert_true(survey_hash(world, REACH) == after);

    assert_ok(fw_world_edit(world, edits, 1, NULL)); /* an undo ended that stroke */
    assert_int_equal(fw_world_edit_statistics(world).undo_steps, 2);
    fw_world_destroy(world);
}

TEST(the_oldest_steps_go_beyond_the_budget)
{
    fw_world_desc desc = flat_blocks();
    desc.undo_mb = 1;
    fw_world *world = make_world(desc);
    for (int x = 0; x < 20000; x++)
        assert_ok(set_block(world, (fw_block_place){x, 5, 0}, 1));
    const fw_edit_stats stats = fw_world_edit_statistics(world);
    assert_true(stats.history_bytes <= 1000000 && stats.undo_steps > 2000);
    for (uint32_t n = 0; n < stats.undo_steps; n++)
        assert_ok(fw_world_undo(world, NULL));
    assert_int_equal(fw_world_undo(world, NULL), FW_ERROR_NOT_FOUND);
    const int32_t kept = 20000 - (int32_t)stats.undo_steps;
    assert_int_equal(fw_world_block(world, (fw_block_place){kept - 1, 5, 0}), 1);
    assert_int_equal(fw_world_block(world, (fw_block_place){kept, 5, 0}), FW_AIR);
    fw_world_destroy(world);
}

TEST(a_step_that_runs_out_of_memory_changes_nothing)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        heap h = {0};
        fw_world_desc desc = wooded(blocks);
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc), *twin = make_world(wooded(blocks));
        uint64_t dice = 4;
        int failures = 0;
        for (int n = 0; n < 30; n++) {
            const fw_edit edit = random_edit(world, &dice, REACH);
            const uint64_t before = survey_hash(twin, REACH);
            fw_result (*act)(fw_world *, fw_error *) = n % 6 == 4 ? fw_world_redo : fw_world_undo;
            for (long failing = 1;; failing += 1 + failing / 4, failures++) {
                h.failing_call = h.calls + failing;
                const fw_result result =
                    n % 6 < 3 ? fw_world_edit(world, &edit, 1, NULL) : act(world, NULL);
                h.failing_call = 0;
                if (result == FW_OK)
                    break;
                assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
                assert_true(survey_hash(world, REACH) == before);
            }
            assert_ok(n % 6 < 3 ? fw_world_edit(twin, &edit, 1, NULL) : act(twin, NULL));
        }
        assert_true(failures > 50 && survey_hash(world, REACH) == survey_hash(twin, REACH));
        fw_world_destroy(world);
        fw_world_destroy(twin);
        assert_int_equal(h.blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_retrace_every_kind_of_edit),
        cmocka_unit_test(a_call_or_a_stroke_is_one_step_and_a_bad_edit_spoils_its_call),
        cmocka_unit_test(the_oldest_steps_go_beyond_the_budget),
        cmocka_unit_test(a_step_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
