/* Seeded routes through random courses, against references, and each followed by a real mover. */
#include "support/scatter_blocks.h"

#include "../bench/plain_paths.h"
#include "support/journey.h"
#include "support/worlds.h"

enum { SIDE = 24, HALF = SIDE / 2, ENOUGH = 1000000 };

static journey open_course(fw_ground ground)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = ground;
    desc.size = SIDE;
    return journey_open(desc);
}

static fw_vec3 random_place(uint64_t *dice, double height)
{
    const double x = random_between(dice, -HALF, HALF), z = random_between(dice, -HALF, HALF);
    return (fw_vec3){x, height, z};
}

/* Returns whether there is a way. */
static bool check_route(journey *j, fw_path_desc desc)
{
    plain_path plain;
    assert_ok(plain_path_find(j->collider, desc, ENOUGH, &plain, NULL));
    assert_int_equal(journey_search(j, desc), plain.status);
    size_t count;
    if (fw_path_points(j->path, &count))
        assert_arrives(j);
    if (plain.status == FW_PATH_FOUND)
        assert_true(fw_path_length(j->path) <= 1.15 * plain.length + 2);
    return plain.status == FW_PATH_FOUND;
}

static void check_routes(journey *j, uint64_t *dice, int routes, int *found)
{
    for (int n = 0; n < routes; n++) {
        const fw_vec3 start = random_place(dice, n % 2 * 6), goal = random_place(dice, n % 3 * 3);
        *found +=
            check_route(j, (fw_path_desc){journey_gaits[n % (GAITS - 1)], start, .goal = goal});
    }
}

/* Knows nothing of Farwood's graph: a person steps up 1 block or drops 3, to one of four sides. */
static void spread_distances(int heights[SIDE][SIDE], double distances[SIDE][SIDE])
{
    static const int sides[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = 0; n < SIDE * SIDE * 4; n++) {
            const int x = n / 4 % SIDE, z = n / 4 / SIDE;
            const int i = x + sides[n % 4][0], k = z + sides[n % 4][1];
            if (i < 0 || k < 0 || i >= SIDE || k >= SIDE)
                continue;
            const int rise = heights[k][i] - heights[z][x];
            if (rise <= 1 && rise >= -3 && distances[z][x] + hypot(1, rise) < distances[k][i]) {
                distances[k][i] = distances[z][x] + hypot(1, rise);
                changed = true;
            }
        }
    }
}

TEST(among_pillars_it_finds_just_the_ways_that_there_are)
{
    uint64_t dice = 1;
    int found = 0, routes = 0;
    for (int course = 0; course < 8; course++) {
        journey j = open_course(FW_GROUND_BLOCKS);
        int heights[SIDE][SIDE];
        double distances[SIDE][SIDE];
        for (int n = 0; n < SIDE * SIDE; n++) {
            const int x = n % SIDE, z = n / SIDE,
                      top = (int)random_below(&dice, 3 + (size_t)course / 2);
            fill_with(j.world, box_from(x - HALF, -1, z - HALF, x - HALF, top - 1, z - HALF),
                      "stone");
            heights[z][x] = top;
            distances[z][x] = x == HALF && z == HALF ? 0 : INFINITY;
        }
        spread_distances(heights, distances);
        for (int n = 0; n < 25; n++, routes++) {
            const size_t x = random_below(&dice, SIDE), z = random_below(&dice, SIDE);
            const bool has_way = check_route(
                &j, (fw_path_desc){{.jump_height = FW_NONE},
                                   {0.5, 9, 0.5},
                                   .goal = {(double)x - HALF + 0.5, 9, (double)z - HALF + 0.5}});
            assert_int_equal(has_way, distances[z][x] < INFINITY);
            assert_true(fw_path_length(j.path) <= 1.15 * distances[z][x] + 0.01);
            found += has_way;
        }
        journey_close(&j);
    }
    assert_in_range(found, routes / 4, routes * 9 / 10);
}

TEST(movers_arrive_through_heaps_of_every_shape)
{
    uint64_t dice = 2;
    int found = 0;
    for (int course = 0; course < 8; course++) {
        journey j = open_course(FW_GROUND_BLOCKS);
        scatter_blocks(j.world, box_from(-HALF, 0, -HALF, HALF, course % 4, HALF),
                       0.08 + 0.02 * course, &dice);
        check_routes(&j, &dice, 12, &found);
        journey_close(&j);
    }
    assert_in_range(found, 30, 90);
}

/* Each has a ladder in the way, a dip before a step, or a corner that the mover grazes. */
TEST(movers_arrive_where_a_probe_and_a_mover_differ)
{
    static const struct {
        int course, route, rate;
    } cases[] = {{52, 1, 30},  {82, 10, 60}, {137, 9, 20}, {169, 3, 30}, {178, 1, 30},
                 {198, 3, 20}, {205, 5, 30}, {222, 0, 20}, {228, 6, 20}};
    int failures = 0;
    for (size_t n = 0; n < COUNT(cases); n++) {
        const int course = cases[n].course;
        uint64_t dice = 1000 + (uint64_t)course;
        journey j = open_course(FW_GROUND_BLOCKS);
        scatter_blocks(j.world, box_from(-HALF, 0, -HALF, HALF, course % 4, HALF),
                       0.08 + 0.02 * (course % 9), &dice);
        fw_path_desc desc = {.mover = journey_gaits[cases[n].route % GAITS]};
        for (int route = 0; route <= cases[n].route; route++) {
            desc.start = random_place(&dice, route % 2 * 6);
            desc.goal = random_place(&dice, route % 3 * 3);
        }
        (void)journey_search(&j, desc);
        journey_cast_doubt(&j);
        failures += journey_follow(&j, cases[n].rate, 60) != FW_PROGRESS_ARRIVED;
        journey_close(&j);
    }
    assert_int_equal(failures, 0);
}

static void scatter_boxes(const journey *j, uint64_t *dice)
{
    for (int n = 0; n < 25; n++) {
        fw_prop box = {.position = random_place(dice, n % 5 ? 0 : 1.5)};
        box.yaw = random_between(dice, 0, 360);
        box.size.x = random_between(dice, 0.1, 6);
        box.size.y = random_between(dice, 0.2, 3);
        box.size.z = random_between(dice, 0.1, 2);
        assert_ok(fw_props_add(fw_world_props(j->world), &box, NULL, NULL));
    }
}

TEST(a_goal_that_takes_a_long_jump_from_other_props_is_found)
{
    uint64_t dice = 1087;
    journey j = open_course(FW_GROUND_SMOOTH);
    scatter_boxes(&j, &dice);
    fw_path_desc desc = {.mover = journey_gaits[3]};
    for (int route = 0; route <= 10; route++) {
        desc.start = random_place(&dice, 0);
        desc.goal = random_place(&dice, 3);
    }
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    journey_close(&j);
}

TEST(movers_arrive_among_props)
{
    uint64_t dice = 3;
    int found = 0;
    for (int course = 0; course < 6; course++) {
        journey j = open_course(course % 2 ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH);
        scatter_boxes(&j, &dice);
        check_routes(&j, &dice, 6, &found);
        journey_close(&j);
    }
    assert_in_range(found, 12, 35);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(among_pillars_it_finds_just_the_ways_that_there_are),
        cmocka_unit_test(movers_arrive_through_heaps_of_every_shape),
        cmocka_unit_test(movers_arrive_where_a_probe_and_a_mover_differ),
        cmocka_unit_test(a_goal_that_takes_a_long_jump_from_other_props_is_found),
        cmocka_unit_test(movers_arrive_among_props),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
