/* Flowing liquids push movers and bodies. */
#include "support/hooks.h"
#include "support/shore.h"
#include "support/test.h"

#define TICK (1.0 / 30)

static fw_world *world;
static fw_collider *collider;

/* A ditch in which water runs east from x = -4, and a well that a spring pours into. */
static int set_up(void **state)
{
    (void)state;
    world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    fill_with(world, box_from(-4, 0, -1, 12, 0, -1), "air");
    put_block(world, -4, 0, -1, "water");
    fill_with(world, box_from(30, -40, 0, 30, 0, 0), "air");
    put_block(world, 30, 0, 0, "water");
    put_block(world, 0, 1, 30, "lava");
    run_to_rest(sim);
    fw_sim_destroy(sim);
    return fw_collider_create(world, NULL, &collider, NULL) != FW_OK;
}

static int tear_down(void **state)
{
    (void)state;
    fw_collider_destroy(collider);
    fw_world_destroy(world);
    return 0;
}

static void assert_current(fw_vec3 place, double x, double y, double z)
{
    fw_vec3 current;
    assert_ok(fw_world_current(world, place, &current, NULL));
    assert_near(current.x, x, 1e-12);
    assert_near(current.y, y, 1e-12);
    assert_near(current.z, z, 1e-12);
}

TEST(a_current_runs_down_the_levels_and_only_within_a_flow)
{
    assert_current((fw_vec3){-0.5, 0.2, -0.5}, 1.5, 0, 0);
    assert_current((fw_vec3){3.5, 0.1, -0.5}, 1.5, 0, 0);
    assert_current((fw_vec3){30.5, -9, 0.5}, 0, -1.5, 0);
    assert_current((fw_vec3){0.5, 1.1, 28.5}, 0, 0, -1.5 / 4);
    assert_current((fw_vec3){1.5, 1.1, 31.5}, 1.5 / 4 / sqrt(2), 0, 1.5 / 4 / sqrt(2));

    const fw_vec3 still[] = {{-0.5, 0.7, -0.5}, {-3.5, 0.2, -0.5}, {-30, -3, 0},
                             {9, 0.1, -0.5},    {1e9, 5, -1e9},    {0, 1e8, 0}};
    for (size_t i = 0; i < COUNT(still); i++)
        assert_current(still[i], 0, 0, 0);
    fw_vec3 current;
    assert_int_equal(fw_world_current(world, (fw_vec3){NAN, 0, 0}, &current, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_world_current(NULL, still[0], &current, NULL), FW_ERROR_INVALID_ARGUMENT);
}

static fw_mover after(double seconds, fw_vec3 start, fw_vec3 move)
{
    fw_mover mover = {.position = start};
    for (int tick = 0; tick < seconds / TICK; tick++)
        assert_ok(fw_mover_step(collider, &(fw_mover_desc){.swims = true},
                                &(fw_mover_input){move, .jump = false}, TICK, &mover, NULL));
    return mover;
}

TEST(a_wader_drifts_downstream_and_can_walk_against_it)
{
    const fw_vec3 start = {-2.5, 0, -0.5};
    assert_near(after(1, start, (fw_vec3){0}).position.x, -2.5 + 1.05, 0.1);
    assert_near(after(40, start, (fw_vec3){0}).position.x, 4, 0.1);
    assert_true(after(1, (fw_vec3){1.5, 0, -0.5}, (fw_vec3){-1, 0, 0}).position.x < -1);
    assert_true(after(1, (fw_vec3){-3.5, 0, -0.5}, (fw_vec3){0}).position.x == -3.5);
}

TEST(a_waterfall_takes_a_swimmer_down_unless_it_swims_up)
{
    const fw_vec3 start = {30.5, -20, 0.5};
    assert_near(after(2, start, (fw_vec3){0}).velocity.y, 2.25 / 2 - 1.5, 1e-6);
    assert_near(after(2, start, (fw_vec3){0, 1, 0}).velocity.y, 2.25 - 1.5, 1e-6);
}

/* Without gravity, a body's first step shows the current that the collider gave it. */
TEST(a_body_takes_up_the_very_current_that_the_query_gives)
{
    static const char *const blocks[] = {
        "water", "water[level=6]", "water[level=2]",      "lava[level=5]",
        "air",   "stone",          "water[falling=true]", "fence[waterlogged=true]"};
    uint64_t seed = 5;
    const fw_block_box box = box_from(-9, 20, -9, 9, 20, 9);
    EACH_BLOCK(box)
    {
        put_block(world, x, y, z,
                  x < 0 && z < 0 ? "water" : blocks[(int)random_between(&seed, 0, 8)]);
    }
    int moved = 0;
    EACH_BLOCK(box)
    {
        if (fw_world_registry(world)->types[fw_world_block(world, (fw_block_place){x, y, z})].solid)
            continue;
        fw_bodies *bodies;
        fw_body body = {{x + 0.5, y + 0.2, z + 0.5}, .radius = 0.01};
        fw_body_id id;
        fw_vec3 current;
        const fw_contact *contacts;
        size_t count;
        assert_ok(fw_world_current(world, body.position, &current, NULL));
        assert_ok(fw_bodies_create(collider, NULL, &bodies, NULL));
        assert_ok(fw_bodies_add(bodies, &body, &id, NULL));
        assert_ok(fw_bodies_step(bodies, 0.25, &contacts, &count, NULL));
        assert_true(fw_bodies_get(bodies, id, &body));
        assert_near(body.velocity.x, current.x / 2, 1e-12);
        assert_near(body.velocity.y, current.y / 2, 1e-12);
        assert_near(body.velocity.z, current.z / 2, 1e-12);
        moved += current.x != 0;
        fw_bodies_destroy(bodies);
    }
    assert_true(moved > 50);
}

TEST(a_ball_rolls_down_a_stream)
{
    fw_bodies *bodies;
    fw_body ball = {{-2.5, 0.4, -0.5}, .radius = 0.4, .gravity = 10, .friction = 0.1};
    fw_body_id id;
    assert_ok(fw_bodies_create(collider, NULL, &bodies, NULL));
    assert_ok(fw_bodies_add(bodies, &ball, &id, NULL));
    for (int tick = 0; tick < 300; tick++)
        assert_ok(fw_bodies_step(bodies, TICK, &(const fw_contact *){0}, &(size_t){0}, NULL));
    assert_true(fw_bodies_get(bodies, id, &ball));
    assert_near(ball.position.x, 4.6, 0.6);
    fw_bodies_destroy(bodies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_current_runs_down_the_levels_and_only_within_a_flow),
        cmocka_unit_test(a_wader_drifts_downstream_and_can_walk_against_it),
        cmocka_unit_test(a_waterfall_takes_a_swimmer_down_unless_it_swims_up),
        cmocka_unit_test(a_body_takes_up_the_very_current_that_the_query_gives),
        cmocka_unit_test(a_ball_rolls_down_a_stream),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
