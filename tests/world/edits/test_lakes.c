/* Lakes that edits make, the water that queries find, and banks that edits change. */
#include "support/quarry.h"
#include "support/waters.h"

enum { SIDE = 161, CORNERS = SIDE * SIDE };

typedef struct survey {
    float heights[CORNERS], levels[CORNERS];
} survey;

static void survey_around(const fw_world *world, double x, double z, survey *out)
{
    const fw_axis across = {0, 2, (int64_t)(x / 2) - SIDE / 2, SIDE};
    const fw_axis down = {0, 2, (int64_t)(z / 2) - SIDE / 2, SIDE};
    assert_ok(fw_world_ground(world, &across, &down, out->heights, NULL, NULL));
    assert_ok(fw_world_water_levels(world, &across, &down, out->levels, NULL));
}

static int count_wet(const survey *s)
{
    int count = 0;
    for (int n = 0; n < CORNERS; n++)
        count += isfinite(s->levels[n]) != 0;
    return count;
}

/* The most by which any water stands above the ground or the water beside it. */
static double tallest_wall(const survey *s)
{
    double tallest = 0;
    for (int n = SIDE + 1; n < CORNERS - SIDE - 1; n++) {
        for (int k = 0; k < 9 && n % SIDE > 0 && n % SIDE < SIDE - 1; k++) {
            const int other = n + (k / 3 - 1) * SIDE + k % 3 - 1;
            const double top =
                isfinite(s->levels[other]) ? s->levels[other] + 0.5 : s->heights[other];
            tallest = fmax(tallest, s->levels[n] - top);
        }
    }
    return tallest;
}

/* Spreads from the middle until nothing changes. False if the water gets to the edge. */
static bool plain_flood(const float *heights, float level, bool *wet)
{
    memset(wet, 0, CORNERS);
    wet[CORNERS / 2] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int n = 0; n < CORNERS; n++) {
            if (wet[n] &&
                (n < SIDE || n >= CORNERS - SIDE || n % SIDE == 0 || n % SIDE == SIDE - 1))
                return false;
            for (int k = 0; k < 9 && wet[n]; k++) {
                const int other = n + (k / 3 - 1) * SIDE + k % 3 - 1;
                grew |= !wet[other] && heights[other] < level;
                wet[other] |= heights[other] < level;
            }
        }
    }
    return true;
}

static survey before, after;

TEST(a_refusal_names_the_highest_level_and_that_fills_what_a_plain_flood_does)
{
    fw_world_desc desc = wooded_mountains();
    desc.sea_level.enabled = false;
    fw_world *world = make_world(desc);
    const double places[] = {0, -3000, 1e9 - 3000};
    for (size_t i = 0; i < COUNT(places); i++) {
        const double x = places[i], z = -x;
        assert_ok(raise_ground(world, x, z, 110, -90));
        assert_ok(flatten_ground(world, x, z, 4, fw_world_height(world, x, z) - 3));
        survey_around(world, x, z, &before);
        fw_edit lake = {FW_EDIT_LAKE, .lake = {x, z, 9000, .max_radius = SIDE - 3}};
        fw_error error;
        assert_int_equal(fw_world_edit(world, &lake, 1, &error), FW_ERROR_LIMIT);
        assert_contains(error.message, "holds is ");
        const double highest = strtod(strstr(error.message, "holds is ") + 9, NULL);

        static bool wet[CORNERS];
        lake.lake.level = highest + 0.011;
        assert_false(plain_flood(before.heights, (float)lake.lake.level, wet));
        assert_int_equal(fw_world_edit(world, &lake, 1, NULL), FW_ERROR_LIMIT);
        lake.lake.level = highest;
        assert_true(plain_flood(before.heights, (float)highest, wet));
        assert_ok(fw_world_edit(world, &lake, 1, NULL));
        survey_around(world, x, z, &after);
        for (int n = 0; n < CORNERS; n++)
            assert_true(after.levels[n] == (wet[n] ? (float)highest : -INFINITY));
        assert_true(count_wet(&after) > 500);
    }
    fw_world_destroy(world);
}

TEST(a_lake_is_replaced_drained_undone_and_told_to_a_feed)
{
    fw_world *world = make_world(crater());
    fw_change_feed *feed;
    assert_ok(fw_change_feed_create(world, 0, &feed, NULL));
    assert_ok(fill_lake(world, 3, 3, 115, NULL));
    fw_change change;
    assert_true(fw_change_feed_next(feed, &change));
    assert_int_equal(change.kind, FW_CHANGE_WATER);
    const fw_water water = water_at(world, 30, 0);
    assert_int_equal(water.kind, FW_WATER_LAKE);
    assert_near(water.level, 115, 0);
    assert_near(water.depth, 5, 1e-4);
    assert_int_equal(water_at(world, 44.9, 0).kind, FW_WATER_LAKE);
    assert_int_equal(water_at(world, 45.1, 0).kind, FW_WATER_NONE);
    assert_int_equal(water_at(world, 90, 0).kind, FW_WATER_NONE); /* lower, but beyond the rim */

    const fw_edit timid = {FW_EDIT_LAKE, .lake = {.drain = true, .max_radius = 40}};
    assert_int_equal(fw_world_edit(world, &timid, 1, NULL), FW_ERROR_LIMIT);
    assert_ok(fill_lake(world, 0, 0, 105, NULL));
    assert_int_equal(water_at(world, 30, 0).kind, FW_WATER_NONE);
    assert_int_equal(fill_lake(world, 0, 0, 125, NULL), FW_ERROR_LIMIT);
    assert_near(water_at(world, 0, 0).level, 105, 0);
    assert_ok(drain_lake(world, 5, 0));
    assert_int_equal(water_at(world, 0, 0).kind, FW_WATER_NONE);
    assert_int_equal(drain_lake(world, 5, 0), FW_ERROR_NOT_FOUND);
    for (int n = 0; n < 3; n++) {
        assert_ok(fw_world_undo(world, NULL));
        assert_near(water_at(world, 0, 0).level, ((double[]){105, 115, 0})[n], 0);
    }
    assert_ok(fw_world_redo(world, NULL));
    float far; /* as a coarse tile samples it */
    assert_ok(
        fw_world_water_levels(world, &(fw_axis){0, 32, 1, 1}, &(fw_axis){0, 32, 0, 1}, &far, NULL));
    assert_near(far, 115, 0);
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(a_grid_of_any_step_finds_a_lake_just_where_it_is)
{
    fw_world *world = make_world(crater());
    assert_ok(fill_lake(world, 0, 0, 115, NULL));
    const fw_axis axes[] = {{-98, 14, 0, 15}, {-94, 32, 0, 7}, {-66, 64, 0, 3}, {0, 16, -7, 15}};
    for (const fw_axis *a = axes; a < axes + COUNT(axes); a++) {
        float levels[15 * 15];
        assert_ok(fw_world_water_levels(world, a, a, levels, NULL));
        for (uint32_t n = 0; n < a->count * a->count; n++) {
            const double out = hypot(fw_axis_at(a, n % a->count), fw_axis_at(a, n / a->count));
            assert_true(levels[n] == (out < 45 ? 115 : -INFINITY));
        }
    }
    fw_world_destroy(world);
}

TEST(bad_lakes_are_refused_with_the_cause)
{
    fw_world_desc desc = crater();
    desc.sea_level = (fw_level){true, 101};
    fw_world *world = make_world(desc), *blocks = make_world(flat_blocks());
    const struct {
        fw_lake_edit lake;
        const char *words;
    } cases[] = {{{30, 0, .level = 105}, "above the ground"},
                 {{0, 0, .level = 100.5}, "above the sea"},
                 {{80, 0, .level = 119}, "no hollow"},
                 {{0, 0, .level = NAN}, "level is"},
                 {{NAN, 0, .level = 110}, "of the origin"},
                 {{0, 0, 110, .max_radius = -1}, "max_radius"},
                 {{0, 0, 119, .max_radius = 29}, "holds is 110.00"}};
    fw_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_not_equal(
            fw_world_edit(world, &(fw_edit){FW_EDIT_LAKE, .lake = cases[i].lake}, 1, &error),
            FW_OK);
        assert_contains(error.message, cases[i].words);
    }
    assert_int_equal(fw_world_edit_statistics(world).undo_steps, 0);
    assert_int_equal(water_at(world, 0, 0).kind, FW_WATER_SEA);
    assert_int_equal(fill_lake(blocks, 0, 0, 5, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "blocks");
    fw_world_destroy(world);
    fw_world_destroy(blocks);
}

static bool count_tree(void *count, const fw_tree *tree)
{
    (void)tree;
    ++*(int *)count;
    return true;
}

static int trees_in(const fw_world *world, double half)
{
    int count = 0;
    assert_ok(
        fw_world_trees(world, (fw_region){-half, -half, half, half}, count_tree, &count, NULL));
    return count;
}

TEST(a_lake_hides_the_trees_in_it_until_it_is_drained)
{
    fw_world_desc desc = crater();
    desc.trees = (fw_trees_desc){.density = 4, .spacing = 5, .patch_size = 20};
    fw_world *world = make_world(desc);
    const int inside = trees_in(world, 30), all = trees_in(world, 100);
    assert_true(inside > 0);
    assert_ok(plant(world, (fw_plant_edit){.x = 1}, NULL));
    assert_ok(fill_lake(world, 0, 0, 115, NULL));
    assert_int_equal(trees_in(world, 30), 1);
    assert_in_range(trees_in(world, 100), all / 2, all - inside + 1);
    assert_ok(drain_lake(world, 0, 0));
    assert_int_equal(trees_in(world, 100), all + 1);
    fw_world_destroy(world);
}

TEST(water_spreads_into_a_bay_but_a_breached_rim_stays_standing)
{
    fw_world *world = make_world(crater());
    assert_ok(fill_lake(world, 0, 0, 110, NULL));
    assert_ok(flatten_ground(world, 36, 0, 10, 107));
    assert_near(water_at(world, 40, 0).level, 110, 0);
    assert_ok(fw_world_undo(world, NULL));
    assert_ok(flatten_ground(world, 42, 0, 5, 107)); /* a pit that does not touch the lake */
    assert_int_equal(water_at(world, 42, 0).kind, FW_WATER_NONE);

    assert_ok(flatten_ground(world, 60, 0, 50, 104));
    survey_around(world, 0, 0, &after);
    assert_near(tallest_wall(&after), 0, 0);
    assert_near(water_at(world, 20, 0).level, 110, 0);
    assert_int_equal(water_at(world, 60, 0).kind, FW_WATER_NONE);
    assert_near(fw_world_height(world, 60, 0), 104, 0);
    fw_world_destroy(world);
}

TEST(undoing_the_dam_of_a_lake_with_no_history_leaves_no_wall_of_water)
{
    fw_world *world = make_world(crater());
    assert_ok(flatten_ground(world, 100, 0, 30, 130));
    assert_ok(flatten_ground(world, 100, 0, 12, 120));
    assert_ok(fw_world_edit(
        world, &(fw_edit){FW_EDIT_LAKE, .lake = {100, 0, .level = 128}, .no_undo = true}, 1, NULL));
    assert_ok(fw_world_undo(world, NULL));
    assert_ok(fw_world_undo(world, NULL));
    survey_around(world, 100, 0, &after);
    assert_true(count_wet(&after) > 0);
    assert_near(tallest_wall(&after), 0, 0);
    fw_world_destroy(world);
}

static bool check_dry(void *world, const fw_tree *tree)
{
    assert_near(water_at(world, tree->position.x, tree->position.z).depth, 0, 0.01);
    return true;
}

TEST(random_brushes_leave_no_water_hanging_and_are_undone_exactly)
{
    for (int has_river = 0; has_river < 2; has_river++) {
        fw_world *world =
            make_world(has_river ? (fw_world_desc){.generator = 2, .trees.density = 4} : crater());
        const fw_vec3 at = has_river ? find_deep_reach(world).at : (fw_vec3){0};
        if (!has_river)
            assert_ok(fill_lake(world, 0, 0, 113, NULL));
        survey_around(world, at.x, at.z, &before);
        uint64_t dice = 3;
        for (int n = 0; n < 60; n++) {
            assert_ok(raise_ground(world, at.x + random_between(&dice, -60, 60),
                                   at.z + random_between(&dice, -60, 60),
                                   random_between(&dice, 1, 30), random_between(&dice, -14, 8)));
            survey_around(world, at.x, at.z, &after);
            assert_true(tallest_wall(&after) <= tallest_wall(&before) + (has_river ? 0.1 : 0));
        }
        assert_ok(fw_world_trees(world, (fw_region){at.x - 80, at.z - 80, at.x + 80, at.z + 80},
                                 check_dry, world, NULL));
        assert_int_not_equal(count_wet(&after), count_wet(&before));
        for (int n = 0; n < 60; n++)
            assert_ok(fw_world_undo(world, NULL));
        survey_around(world, at.x, at.z, &after);
        assert_memory_equal(&before, &after, sizeof before);
        fw_world_destroy(world);
    }
}

TEST(a_lake_that_runs_out_of_memory_changes_nothing)
{
    heap memory = {0};
    fw_world_desc desc = crater();
    desc.allocator = heap_allocator(&memory);
    fw_world *world = make_world(desc);
    const fw_edit edits[] = {{FW_EDIT_LAKE, .lake = {0, 0, .level = 110}},
                             {FW_EDIT_FLATTEN, .flatten = {36, 0, 10, 107}}};
    for (long failing = 1;; failing++) {
        memory.failing_call = memory.calls + failing;
        const fw_result result = fw_world_edit(world, edits, COUNT(edits), NULL);
        memory.failing_call = 0;
        assert_near(water_at(world, 40, 0).level, result == FW_OK ? 110 : 0, 0);
        if (result == FW_OK)
            break;
        assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(water_at(world, 0, 0).kind, FW_WATER_NONE);
    }
    fw_world_destroy(world);
    assert_int_equal(memory.blocks, 0);
}

TEST(among_blocks_the_water_of_a_column_is_read_from_its_blocks)
{
    fw_world *world = make_world(flat_blocks());
    assert_int_equal(water_at(world, 0.5, 0.5).kind, FW_WATER_NONE);
    fill_with(world, box_from(0, -3, 0, 0, -1, 0), "water");
    fill_with(world, box_from(0, 4, 0, 0, 4, 0), "planks");
    fill_with(world, box_from(2, -9, 0, 2, -8, 0), "water");
    fill_with(world, box_from(4, -1, 0, 4, -1, 0), "lava");
    const fw_water pond = water_at(world, 0.5, 0.5);
    assert_int_equal(pond.kind, FW_WATER_LAKE);
    assert_near(pond.level, 0, 0);
    assert_near(pond.depth, 3, 0);
    assert_int_equal(water_at(world, 2.5, 0.5).kind, FW_WATER_NONE);
    assert_int_equal(water_at(world, 4.5, 0.5).kind, FW_WATER_NONE);
    fw_world_destroy(world);
}

TEST(a_river_of_blocks_has_the_kind_and_the_flow_of_the_smooth_one)
{
    fw_world *smooth = make_world((fw_world_desc){.generator = 2});
    fw_world *blocks = make_world((fw_world_desc){.generator = 2, .ground = FW_GROUND_BLOCKS});
    const reach r = find_deep_reach(smooth);
    const fw_water water = water_at(blocks, r.at.x, r.at.z);
    assert_int_equal(water.kind, FW_WATER_RIVER);
    assert_near(water.level, r.at.y, 2);
    assert_true(water.flow.x * r.downstream.x + water.flow.z * r.downstream.z > 0);
    fw_world_destroy(smooth);
    fw_world_destroy(blocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_names_the_highest_level_and_that_fills_what_a_plain_flood_does),
        cmocka_unit_test(a_lake_is_replaced_drained_undone_and_told_to_a_feed),
        cmocka_unit_test(a_grid_of_any_step_finds_a_lake_just_where_it_is),
        cmocka_unit_test(bad_lakes_are_refused_with_the_cause),
        cmocka_unit_test(a_lake_hides_the_trees_in_it_until_it_is_drained),
        cmocka_unit_test(water_spreads_into_a_bay_but_a_breached_rim_stays_standing),
        cmocka_unit_test(undoing_the_dam_of_a_lake_with_no_history_leaves_no_wall_of_water),
        cmocka_unit_test(random_brushes_leave_no_water_hanging_and_are_undone_exactly),
        cmocka_unit_test(a_lake_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(among_blocks_the_water_of_a_column_is_read_from_its_blocks),
        cmocka_unit_test(a_river_of_blocks_has_the_kind_and_the_flow_of_the_smooth_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
