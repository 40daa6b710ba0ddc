/* Roads, ramps and smoothing. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/worlds.h"
#include "world/edits/roads/graded_fit.h"
#include "world/edits/roads/way.h"

#include <farwood/geography.h>

#define WIDTH 6.0
#define GRADE 0.12

static fw_result build(fw_world *world, const fw_map_point *points, uint32_t count, double grade,
                       fw_error *error)
{
    return fw_world_edit(
        world,
        &(fw_edit){FW_EDIT_ROAD, .road = {NULL, points, count, WIDTH, grade, .bank_reach = 0}}, 1,
        error);
}

/* Ground that rises by `user[0]` to the east, with waves of `user[1]` metres along both axes. */
static void hillside_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const double *shape = user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)(shape[0] * fw_axis_at(x, i) +
                             shape[1] * (sin(fw_axis_at(z, j) / 9) + sin(fw_axis_at(x, i) / 3)));
}

static fw_world *hillside(double *shape)
{
    return make_world((fw_world_desc){.source = {hillside_heights, shape, .min_height = 0}});
}

static bool is_wet(const fw_world *world, double x, double z)
{
    fw_water water;
    assert_ok(fw_world_water(world, x, z, &water, NULL));
    return water.kind != FW_WATER_NONE;
}

static double height_beside(const fw_world *world, const fwi_station *s, double metres)
{
    return fw_world_height(world, s->x - s->south * metres, s->z + s->east * metres);
}

/* Measures the ground along the rounded line, and to both edges of the road. */
static void assert_level_and_graded(const fw_world *world, const fw_map_point *points,
                                    uint32_t count, double grade)
{
    fwi_way way = {.world = world, .width = WIDTH};
    assert_ok(fwi_way_lay_out(&way, points, count, NULL));
    const fwi_station *before = way.stations;
    for (const fwi_station *s = way.stations; s < way.stations + way.count; s++) {
        const double middle = height_beside(world, s, 0);
        /* Legs that overlap may differ by the rise of half a step, and a ford keeps its water. */
        const bool is_ford = is_wet(world, s->x, s->z);
        const double slack = 0.04 + 0.5 * grade * way.step + (is_ford ? 0.15 : 0);
        assert_near(height_beside(world, s, -WIDTH / 2), middle, slack);
        assert_near(height_beside(world, s, WIDTH / 2), middle, slack);
        if (s->along - before->along < 2 * way.step)
            continue;
        assert_near(middle, height_beside(world, before, 0),
                    1.03 * grade * (s->along - before->along));
        before = s;
    }
    fwi_way_release(&way);
}

TEST(the_graded_fit_agrees_with_a_search_of_all_heights)
{
    enum { POINTS = 30, HEIGHTS = 801 };
    const double unit = 0.025;
    uint64_t dice = 1;
    for (int round = 0; round < 10; round++) {
        fwi_fit_point points[POINTS];
        double costs[HEIGHTS] = {0}, least = INFINITY, cost = 0, balance = 0;
        for (fwi_fit_point *p = points; p < points + POINTS; p++) {
            const int most = 8 * (int)random_below(&dice, 6);
            *p = (fwi_fit_point){random_between(&dice, 0, 20), 1 + (double)random_below(&dice, 9),
                                 most * unit, 0};
            double next[HEIGHTS];
            least = INFINITY;
            for (int h = 0; h < HEIGHTS; h++) {
                next[h] = INFINITY;
                for (int from = h > most ? h - most : 0; from <= h + most && from < HEIGHTS; from++)
                    next[h] = fmin(next[h], costs[from]);
                next[h] += p->weight * pow(h * unit - p->target, 2);
                least = fmin(least, next[h]);
            }
            memcpy(costs, next, sizeof costs);
        }
        assert_true(fwi_graded_fit(&(fw_allocator){0}, points, POINTS));
        for (const fwi_fit_point *p = points; p < points + POINTS; p++) {
            assert_true(p == points || fabs(p->height - p[-1].height) <= p->most_rise + 1e-9);
            cost += p->weight * pow(p->height - p->target, 2);
            balance += p->weight * (p->height - p->target);
        }
        assert_near(cost, least, 0.05);
        assert_near(balance, 0, 1e-6);
    }
}

static bool count_tree(void *user, const fw_tree *tree)
{
    (void)tree;
    ++*(int *)user;
    return true;
}

static int trees_near(const fw_world *world, double x, double z, double reach)
{
    int count = 0;
    assert_ok(fw_world_trees(world, (fw_region){x - reach, z - reach, x + reach, z + reach},
                             count_tree, &count, NULL));
    return count;
}

static bool is_paved(const fw_world *world, double x, double z)
{
    return strcmp(fw_world_material(world, x, z), "road") == 0;
}

static fw_world_desc continent(void)
{
    return (fw_world_desc){.seed = 1, .generator = 2, .sea_level = {true, 0}, .trees.density = 1};
}

TEST(random_roads_are_level_graded_paved_and_clear_on_every_kind_of_land)
{
    const fw_world_desc lands[] = {wooded_mountains(), surveyed_land(), continent(),
                                   wooded_mountains()};
    for (size_t land = 0; land < COUNT(lands); land++) {
        fw_world *world = make_world(lands[land]);
        const double far = land == 3 ? 1e9 - 2e4 : 0, spread = land == 1 ? 600 : 6000;
        uint64_t dice = land;
        int built = 0, felled = 0;
        for (int tries = 0; built < 6 && tries < 400; tries++) {
            fw_map_point points[5] = {{far + random_between(&dice, -spread, spread),
                                       random_between(&dice, -spread, spread) - far}};
            for (size_t i = 1; i < COUNT(points); i++)
                points[i] = (fw_map_point){points[i - 1].x + random_between(&dice, -150, 150),
                                           points[i - 1].z + random_between(&dice, -150, 150)};
            const fw_map_point start = points[0], end = points[4], corner = points[2];
            const double heights[] = {fw_world_height(world, start.x, start.z),
                                      fw_world_height(world, end.x, end.z),
                                      fw_world_height(world, corner.x, corner.z)};
            const int trees = trees_near(world, corner.x, corner.z, 300);
            fw_error error;
            if (is_wet(world, start.x, start.z) || is_wet(world, end.x, end.z))
                continue;
            if (build(world, points, COUNT(points), 0, &error) != FW_OK) {
                assert_contains(error.message, "allow a steeper grade");
                continue;
            }
            built++;
            assert_level_and_graded(world, points, COUNT(points), GRADE);
            assert_near(fw_world_height(world, start.x, start.z), heights[0],
                        GRADE * world->cell_x / 2);
            assert_near(fw_world_height(world, end.x, end.z), heights[1],
                        GRADE * world->cell_x / 2);
            for (size_t i = 0; i < COUNT(points); i++)
                assert_true(is_paved(world, points[i].x, points[i].z));
            for (int n = 0; n < 20; n++)
                assert_int_equal(trees_near(world, start.x + (points[1].x - start.x) * n / 64,
                                            start.z + (points[1].z - start.z) * n / 64, WIDTH / 2),
                                 0);
            felled += trees - trees_near(world, corner.x, corner.z, 300);

            assert_ok(fw_world_undo(world, NULL));
            assert_near(fw_world_height(world, corner.x, corner.z), heights[2], 0);
            assert_false(is_paved(world, corner.x, corner.z));
            assert_int_equal(trees_near(world, corner.x, corner.z, 300), trees);
        }
        assert_int_equal(built, 6);
        assert_true(felled > 0);
        fw_world_destroy(world);
    }
}

TEST(hairpins_loops_and_lines_that_double_back_stay_level_across)
{
    static const fw_map_point lines[][5] = {{{0, 0}, {25, 200}, {50, 0}, {75, 200}, {100, 0}},
                                            {{0, 0}, {10, 150}, {40, 150}, {40, 100}, {-10, 80}},
                                            {{0, 0}, {20, 200}, {10, 100}, {8, 60}, {8, 60}}};
    fw_world *world = hillside((double[]){0.35, 1});
    for (size_t i = 0; i < COUNT(lines); i++) {
        fw_error error;
        if (build(world, lines[i], 5, 0, &error) != FW_OK)
            FAIL("line %zu: %s", i, error.message);
        assert_level_and_graded(world, lines[i], 5, GRADE);
        assert_ok(fw_world_undo(world, NULL));
    }
    fw_world_destroy(world);
}

TEST(cut_balances_fill_and_the_banks_reach_the_ground_at_a_natural_slope)
{
    double shape[] = {0, 12};
    fw_world *world = hillside(shape), *before = hillside(shape);
    const double end = 9 * 6 * 2 * M_PI;
    assert_ok(build(world, (fw_map_point[]){{0, 0}, {0, end}}, 2, 0, NULL));
    double cut = 0, fill = 0;
    for (int z = 0; z < end; z++) {
        const double change = fw_world_height(world, 0, z) - fw_world_height(before, 0, z);
        *(change > 0 ? &fill : &cut) += fabs(change);
    }
    assert_true(cut > 1000);
    assert_near(fill / cut, 1, 0.05);
    fw_world_destroy(world);
    fw_world_destroy(before);

    /* An embankment of 60 m needs banks that span several records. */
    world = hillside((double[]){0, 0});
    assert_ok(fw_world_edit(
        world, &(fw_edit){FW_EDIT_RAMP, .ramp = {{0, 55, 0}, {0, 60, 200}, WIDTH, .bank_reach = 0}},
        1, NULL));
    for (int x = -200; x < 200; x++)
        assert_near(fw_world_height(world, x + 1, 200), fw_world_height(world, x, 200), 0.55);
    assert_true(fw_world_height(world, 120, 200) > 1 && fw_world_height(world, 140, 200) == 0);
    fw_world_destroy(world);
}

TEST(a_road_that_starts_on_another_leaves_it_as_it_was)
{
    fw_world *world = hillside((double[]){0.1, 0.5});
    const fw_map_point main[] = {{0, 0}, {150, 0}}, side[] = {{80, 0}, {100, 90}},
                       onward[] = {{150, 0}, {260, 0}};
    assert_ok(build(world, main, 2, 0, NULL));
    double heights[150];
    for (int x = 0; x < 150; x++)
        heights[x] = fw_world_height(world, x, 2);
    assert_ok(build(world, side, 2, 0, NULL));
    assert_ok(build(world, onward, 2, 0, NULL));
    for (int x = 0; x < 150; x++)
        assert_near(fw_world_height(world, x, 2), heights[x], 0.05);
    assert_level_and_graded(world, (fw_map_point[]){{100, 0}, {260, 0}}, 2, GRADE);
    for (int z = 0; z < 90; z++)
        assert_near(fw_world_height(world, 80 + (z + 1) * 2 / 9.0, z + 1),
                    fw_world_height(world, 80 + z * 2 / 9.0, z), 1.3 * GRADE);
    fw_world_destroy(world);
}

typedef struct crossings {
    fw_world *world;
    int forded, tried;
} crossings;

/* The corners along the middle of the river, before and after one of its points. */
static int count_wet(const fw_world *world, const fw_river *river, uint32_t point)
{
    int count = 0;
    for (uint32_t i = point > 2 ? point - 2 : 0; i <= point + 2 && i + 1 < river->point_count;
         i++) {
        const fw_vec3 a = river->points[i], b = river->points[i + 1];
        for (int k = 0; k < 32; k++)
            count += is_wet(world, 2 * round((a.x + (b.x - a.x) * k / 32) / 2),
                            2 * round((a.z + (b.z - a.z) * k / 32) / 2));
    }
    return count;
}

static bool ford_river(void *user, const fw_river *river)
{
    crossings *c = user;
    const uint32_t middle = (river->point_count - 1) / 2;
    const fw_vec3 a = river->points[middle], b = river->points[middle + 1];
    const double length = hypot(b.x - a.x, b.z - a.z), reach = river->width + 80;
    const double east = (b.z - a.z) / length, south = (a.x - b.x) / length;
    const fw_map_point line[] = {{a.x - east * reach, a.z - south * reach},
                                 {a.x + east * reach, a.z + south * reach}};
    fw_water before, after;
    assert_ok(fw_world_water(c->world, a.x, a.z, &before, NULL));
    fw_error error;
    if (before.kind != FW_WATER_RIVER)
        return true;
    const int wet = count_wet(c->world, river, middle);
    if (build(c->world, line, 2, 0.3, &error) != FW_OK) {
        assert_contains(error.message, "allow a steeper grade");
        return ++c->tried < 100;
    }
    assert_ok(fw_world_water(c->world, a.x, a.z, &after, NULL));
    assert_int_equal(after.kind, FW_WATER_RIVER);
    assert_near(after.level, before.level, 0.05);
    assert_true(after.depth < 1.1);
    assert_true(wet > 0 && count_wet(c->world, river, middle) >= wet);
    assert_ok(fw_world_undo(c->world, NULL));
    return ++c->forded < 8;
}

TEST(a_road_fords_rivers_and_dams_none)
{
    crossings c = {.world = make_world(continent())};
    assert_ok(
        fw_world_rivers(c.world, (fw_region){-6000, -6000, 6000, 6000}, ford_river, &c, NULL));
    assert_true(c.forded > 0);
    fw_world_destroy(c.world);
}

TEST(a_road_crosses_the_sea_on_a_causeway)
{
    fw_world *world = make_world((fw_world_desc){
        .source = {hillside_heights, (double[]){0, 0}, .min_height = 0}, .sea_level = {true, -1}});
    assert_ok(raise_ground(world, 0, 0, 100, -12));
    assert_ok(build(world, (fw_map_point[]){{-150, 0}, {150, 0}}, 2, 0, NULL));
    for (int x = -150; x < 150; x++)
        assert_true(fw_world_height(world, x, 0) > -1);
    assert_true(fw_world_height(world, 0, 40) < -1);
    fw_world_destroy(world);
}

TEST(a_ramp_is_an_even_slope_between_its_ends)
{
    fw_world *world = make_world(wooded_mountains());
    uint64_t dice = 3;
    for (int n = 0; n < 8; n++) {
        const double x = random_between(&dice, -900, 900), ground = fw_world_height(world, x, -x);
        const fw_vec3 from = {x, ground, -x},
                      run = {random_between(&dice, 20, 60), random_between(&dice, -40, 40),
                             random_between(&dice, -60, 60)};
        const double length = hypot(run.x, run.z), outside = fw_world_height(world, x - 40, -x);
        assert_ok(fw_world_edit(
            world, &(fw_edit){FW_EDIT_RAMP, .ramp = {from, fwi_along(from, run, 1), 8, 10}}, 1,
            NULL));
        for (int k = 0; k < 50; k++) {
            const fw_vec3 at =
                fwi_along(from, run, random_between(&dice, 3 / length, 1 - 3 / length));
            const double aside = random_between(&dice, -4, 4) / length;
            assert_near(fw_world_height(world, at.x + run.z * aside, at.z - run.x * aside), at.y,
                        1e-3);
        }
        assert_near(fw_world_height(world, x - 40, -x), outside, 0);
    }
    fw_world_destroy(world);
}

TEST(smoothing_takes_out_bumps_and_keeps_the_slope_under_them)
{
    double shape[] = {0.5, 1};
    fw_world *world = hillside(shape), *before = hillside(shape);
    const double start = fw_world_height(world, 4, 14);
    assert_ok(fw_world_edit(world, &(fw_edit){FW_EDIT_SMOOTH, .smooth = {0, 0, 120, .strength = 0}},
                            1, NULL));
    for (int x = -40; x <= 40; x += 2)
        assert_near(fw_world_height(world, x, -x), 0.5 * x, 0.03);
    for (int x = 123; x < 200; x++)
        assert_near(fw_world_height(world, x, 0), fw_world_height(before, x, 0), 0);
    const double whole = fw_world_height(world, 4, 14) - start;
    assert_ok(fw_world_undo(world, NULL));
    assert_ok(
        fw_world_edit(world, &(fw_edit){FW_EDIT_SMOOTH, .smooth = {0, 0, 120, 0.25}}, 1, NULL));
    assert_true(whole < -1.5);
    assert_near(fw_world_height(world, 4, 14) - start, whole / 4, 1e-4);
    fw_world_destroy(world);
    fw_world_destroy(before);
}

TEST(bad_input_names_its_cause_and_changes_nothing)
{
    static fw_map_point scribble[20000];
    uint64_t dice = 1;
    for (size_t i = 0; i < COUNT(scribble); i++)
        scribble[i] = (fw_map_point){random_between(&dice, 0, 9), random_between(&dice, 0, 9)};
    const fw_map_point level[] = {{0, 0}, {0, 50}}, steep[] = {{0, 0}, {100, 0}},
                       spot[] = {{1, 1}, {1, 1}};
    const fw_map_point endless[] = {{0, 0}, {0, 1e8}}, lost[] = {{0, 0}, {NAN, 0}};
    const struct {
        fw_edit edit;
        const char *message;
    } cases[] = {
        {{FW_EDIT_ROAD, .road = {NULL, steep, 2, 6, .max_grade = 0}},
         "differ by 30.0 m in height, but at a grade of 12% this line climbs only 12.0 m"},
        {{FW_EDIT_ROAD, .road = {NULL, level, 1, 6, .max_grade = 0}}, "two points"},
        {{FW_EDIT_ROAD, .road = {NULL, NULL, 2, 6, .max_grade = 0}}, "two points"},
        {{FW_EDIT_ROAD, .road = {NULL, level, FW_MAX_ROAD_POINTS + 1, 6, .max_grade = 0}},
         "the limit is 65536"},
        {{FW_EDIT_ROAD, .road = {NULL, spot, 2, 6, .max_grade = 0}}, "no length"},
        {{FW_EDIT_ROAD, .road = {NULL, endless, 2, 6, .max_grade = 0}}, "the limit is"},
        {{FW_EDIT_ROAD, .road = {NULL, lost, 2, 6, .max_grade = 0}}, "within"},
        {{FW_EDIT_ROAD, .road = {NULL, scribble, COUNT(scribble), 6, .max_grade = 0}},
         "over itself"},
        {{FW_EDIT_ROAD, .road = {NULL, level, 2, 0, .max_grade = 0}}, "width"},
        {{FW_EDIT_ROAD, .road = {NULL, level, 2, 6, NAN, .bank_reach = 0}}, "grade"},
        {{FW_EDIT_ROAD, .road = {NULL, level, 2, 6, 0, -1}}, "reach"},
        {{FW_EDIT_ROAD, .road = {"cheese", level, 2, 6, .max_grade = 0}}, "cheese"},
        {{FW_EDIT_RAMP, .ramp = {{0, 0, 0}, {0, 9, 0}, 4, .bank_reach = 0}}, "no length"},
        {{FW_EDIT_RAMP, .ramp = {{0, 0, 0}, {9, INFINITY, 0}, 4, .bank_reach = 0}}, "height"},
        {{FW_EDIT_SMOOTH, .smooth = {0, 0, 1e4, .strength = 0}}, "512 cells"},
        {{FW_EDIT_SMOOTH, .smooth = {0, 0, 9, 2}}, "strength"}};
    fw_world *world = hillside((double[]){0.3, 0}), *blocks = make_world(flat_blocks());
    fw_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_not_equal(fw_world_edit(world, &cases[i].edit, 1, &error), FW_OK);
        assert_contains(error.message, cases[i].message);
    }
    assert_int_equal(fw_world_edit_statistics(world).revision, 0);
    assert_ok(build(world, steep, 2, 0.3, NULL));
    assert_int_equal(build(blocks, level, 2, 0, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "only smooth ground");
    fw_world_destroy(world);
    fw_world_destroy(blocks);
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing)
{
    const fw_map_point line[] = {{-20, -20}, {20, 0}, {-20, 5}};
    const fw_edit edits[] = {{FW_EDIT_ROAD, .road = {NULL, line, 3, 4, 1, .bank_reach = 0}},
                             {FW_EDIT_RAMP, .ramp = {{0, 9, 0}, {20, 12, 9}, 4, .bank_reach = 0}},
                             {FW_EDIT_SMOOTH, .smooth = {0, 0, 20, .strength = 0}}};
    heap h = {0};
    fw_world_desc desc = faceted_island();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    for (size_t i = 0; i < COUNT(edits); i++) {
        const uint64_t before = survey_hash(world, 30);
        for (long failing = 1;; failing += 1 + failing / 16) {
            h.failing_call = h.calls + failing;
            const fw_result result = fw_world_edit(world, &edits[i], 1, NULL);
            h.failing_call = 0;
            assert_true((survey_hash(world, 30) == before) == (result != FW_OK));
            if (result == FW_OK)
                break;
            assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
        }
    }
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_graded_fit_agrees_with_a_search_of_all_heights),
        cmocka_unit_test(random_roads_are_level_graded_paved_and_clear_on_every_kind_of_land),
        cmocka_unit_test(hairpins_loops_and_lines_that_double_back_stay_level_across),
        cmocka_unit_test(cut_balances_fill_and_the_banks_reach_the_ground_at_a_natural_slope),
        cmocka_unit_test(a_road_that_starts_on_another_leaves_it_as_it_was),
        cmocka_unit_test(a_road_fords_rivers_and_dams_none),
        cmocka_unit_test(a_road_crosses_the_sea_on_a_causeway),
        cmocka_unit_test(a_ramp_is_an_even_slope_between_its_ends),
        cmocka_unit_test(smoothing_takes_out_bumps_and_keeps_the_slope_under_them),
        cmocka_unit_test(bad_input_names_its_cause_and_changes_nothing),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
