/* Sprinting, crouching and flying, and characters that push one another apart. */
#include "support/land.h"
#include "support/quarry.h"

static double speed_after(land l, const fw_mover_desc *desc, fw_mover_input input)
{
    fw_mover m = mover_at(0, 0, 0);
    for (int tick = 0; tick < 30; tick++)
        step(l, desc, input, &m);
    return hypot(m.velocity.x, m.velocity.z);
}

TEST(it_sprints_and_crouches_at_the_speeds_of_its_gait)
{
    const fw_mover_input sprint = {{3, 0, 4}, .sprint = true};
    const fw_mover_input both = {{3, 0, 4}, .sprint = true, .crouch = true};
    const fw_mover_desc own = {.sprint_speed = 9, .crouch_speed = 2};
    const fw_mover_desc plain = {.sprint_speed = FW_NONE, .crouch_height = FW_NONE};
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(level_world(blocks));
        assert_near(speed_after(l, NULL, sprint), 7.2, 1e-9);
        assert_near(speed_after(l, NULL, both), 1.5, 1e-9);
        assert_near(speed_after(l, &own, sprint), 9, 1e-9);
        assert_near(speed_after(l, &own, both), 2, 1e-9);
        assert_near(speed_after(l, &plain, both), 4.5, 1e-9);
        close_land(l);
    }
}

TEST(it_stays_crouched_until_it_has_room_to_stand)
{
    const land l = open_land(flat_blocks());
    fill_with(l.world, box_from(2, 1, -2, 5, 1, 2), "planks_slab[half=top]");
    fw_mover m = mover_at(0.5, 0, 0.5);
    go(l, NULL, 1, 0, 30, &m);
    assert_near(m.position.x, 1.7, 1e-9);
    for (int tick = 0; tick < 30; tick++)
        step(l, NULL, (fw_mover_input){{1, 0, 0}, .crouch = true}, &m);
    go(l, NULL, 0, 0, 10, &m);
    assert_true(m.position.x > 2.5 && m.crouching);
    assert_near(fw_mover_height(NULL, &m), 1.44, 1e-9);
    assert_true(fw_mover_eye_height(NULL, &m) < 1.44 && fw_mover_eye_height(NULL, NULL) > 1.44);
    go(l, NULL, 1, 0, 90, &m);
    assert_true(m.position.x > 6.3 && !m.crouching && m.position.y == 0);
    close_land(l);
}

TEST(a_crouching_mover_keeps_off_ledges_but_goes_down_slopes_and_slabs)
{
    static ramp cliff = {2, 2, -20}, hill = {2, 20, -14};
    land l = open_land(flat_blocks());
    fill_with(l.world, box_from(-2, 0, -2, 2, 0, 2), "stone");
    fw_mover m = mover_at(0.5, 1, 0.5);
    for (uint32_t tick = 0; tick < 3000; tick++) {
        step(l, NULL, (fw_mover_input){wander_input(5, tick).move, .crouch = true}, &m);
        assert_true(m.position.y == 1);
    }
    fill_with(l.world, box_from(3, 0, -3, 4, 0, 3), "planks_slab");
    const land lands[] = {l, open_land(ramp_world(&cliff)), open_land(ramp_world(&hill))};
    const double lowest[] = {0, 0, -9};
    for (size_t i = 0; i < COUNT(lands); i++) {
        m = mover_at(0.5, i == 0, 0.5);
        for (int tick = 0; tick < 300; tick++)
            step(lands[i], NULL, (fw_mover_input){{1, 0, 0}, .crouch = true}, &m);
        assert_near(m.position.y, lowest[i], 0.6);
        assert_int_equal(m.stance, FW_STANCE_GROUNDED);
        close_land(lands[i]);
    }
}

TEST(a_flier_hovers_rises_and_stops_at_the_ground)
{
    const fw_mover_desc bird = {.flies = true};
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(level_world(blocks));
        fw_mover m = mover_at(0, 5, 0);
        go(l, &bird, 1, 0, 30, &m);
        assert_true(m.position.y == 5 && m.stance == FW_STANCE_FLYING);
        for (int tick = 0; tick < 30; tick++)
            step(l, &bird, (fw_mover_input){.jump = true, .sprint = true}, &m);
        assert_near(m.velocity.y, 7.2, 1e-9);
        for (int tick = 0; tick < 200; tick++)
            step(l, &bird, (fw_mover_input){.move = {0, -1, 0}}, &m);
        assert_true(m.position.y == 0);
        close_land(l);
    }
}

TEST(a_resolved_gait_moves_as_the_given_one_and_a_bad_one_is_named)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(blocks ? rugged_blocks() : wooded_mountains());
        const fw_mover_desc given = {.speed = 6, .sprint_speed = blocks ? FW_NONE : 0};
        fw_mover_desc resolved;
        assert_ok(fw_mover_resolve(l.world, &given, &resolved, NULL));
        assert_true(resolved.step_height == (blocks ? 1 : 0.5) && resolved.crouch_speed == 2);
        fw_mover a = mover_at(0, fw_world_height(l.world, 0, 0), 0), b = a;
        for (uint32_t tick = 0; tick < 600; tick++) {
            step(l, &given, gait_input(3, tick), &a);
            step(l, &resolved, gait_input(3, tick), &b);
            assert_same(&a, &b);
        }
        fw_error error;
        assert_int_equal(
            fw_mover_resolve(l.world, &(fw_mover_desc){.crouch_speed = -1}, &resolved, &error),
            FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, "crouch_speed");
        close_land(l);
    }
}

TEST(two_movers_part_by_their_masses)
{
    const land l = open_land(level_world(false));
    fw_mover m[3] = {mover_at(0, 0, 0), mover_at(0.4, 0, 0), mover_at(0.2, 1.8, 0)};
    fw_pusher pushers[3] = {{&m[0], .mass = 3}, {&m[1], .mass = 1}, {.mover = &m[2]}};
    assert_ok(fw_movers_push(l.collider, pushers, 3, NULL));
    assert_near(m[0].position.x, -0.05, 1e-9);
    assert_near(m[1].position.x, 0.55, 1e-9);
    assert_true(m[2].position.x == 0.2); /* it is above their heads */

    m[0].position.x = 0.3;
    pushers[0].mass = INFINITY;
    pushers[2].mass = -1;
    assert_int_equal(fw_movers_push(l.collider, pushers, 3, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_near(m[1].position.x, 0.55, 1e-9);
    assert_ok(fw_movers_push(l.collider, pushers, 2, NULL));
    assert_true(m[0].position.x == 0.3);
    assert_near(m[1].position.x, 0.9, 0.01);
    close_land(l);
}

static double closest_pair(const fw_mover *m, size_t count)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            least = fmin(
                least, hypot(m[i].position.x - m[j].position.x, m[i].position.z - m[j].position.z));
    return least;
}

TEST(a_crowd_at_one_place_spreads_out_and_stays_within_its_walls)
{
    enum { CROWD = 100 };
    fw_mover m[CROWD];
    fw_pusher pushers[CROWD];
    for (int side = 3; side <= 15; side += 12) {
        const land l = open_land(flat_blocks());
        fill_with(l.world, box_from(-1, 0, -1, side, 0, side), "stone");
        fill_with(l.world, box_from(0, 0, 0, side - 1, 0, side - 1), "air");
        for (size_t i = 0; i < CROWD; i++) {
            m[i] = mover_at(1, 0, 1);
            pushers[i] = (fw_pusher){.mover = &m[i]};
        }
        for (int tick = 0; tick < 900; tick++)
            assert_ok(fw_movers_push(l.collider, pushers, CROWD, NULL));
        for (size_t i = 0; i < CROWD; i++)
            assert_true(fmin(m[i].position.x, m[i].position.z) > 0.299 && m[i].position.y == 0 &&
                        fmax(m[i].position.x, m[i].position.z) < side - 0.299);
        assert_true(side == 3 || closest_pair(m, CROWD) > 0.58);
        close_land(l);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_sprints_and_crouches_at_the_speeds_of_its_gait),
        cmocka_unit_test(it_stays_crouched_until_it_has_room_to_stand),
        cmocka_unit_test(a_crouching_mover_keeps_off_ledges_but_goes_down_slopes_and_slabs),
        cmocka_unit_test(a_flier_hovers_rises_and_stops_at_the_ground),
        cmocka_unit_test(a_resolved_gait_moves_as_the_given_one_and_a_bad_one_is_named),
        cmocka_unit_test(two_movers_part_by_their_masses),
        cmocka_unit_test(a_crowd_at_one_place_spreads_out_and_stays_within_its_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
