/* Movers that the server sends along paths. */
#include "net/entity_support.h"

/* The players start on a floor high above the meadow, so that no hill matters. */
static network *open_yard(fw_server_desc desc)
{
    fw_world *world = open_field(FW_GROUND_BLOCKS);
    fill_with(world, box_from(-30, 19, -30, 30, 19, 30), "stone");
    network *w = network_open(world, desc);
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    put_player(w, w->endpoints, (fw_vec3){-28.5, 20, -28.5});
    return w;
}

static fw_vec3 in_yard(double x, double z)
{
    return (fw_vec3){x, 20, z};
}

static fw_entity_id send_from(const network *w, fw_vec3 start, fw_vec3 goal)
{
    const fw_entity_id id =
        add_entity(w, (fw_entity_desc){.entity.position = start, .motion = FW_ENTITY_MOVER});
    assert_ok(fw_server_send_entity(w->server, id, goal, NULL));
    return id;
}

/* Returns the ticks that it took. */
static int run_until(network *w, fw_entity_id id, fw_journey journey, int most_ticks)
{
    int ticks = 0;
    for (; on_server(w, id).journey != journey; ticks++) {
        if (ticks == most_ticks)
            FAIL("its journey is %d at %g, %g", on_server(w, id).journey,
                 on_server(w, id).position.x, on_server(w, id).position.z);
        network_run(w, 1);
    }
    return ticks;
}

TEST(a_mover_finds_another_way_when_its_path_is_blocked)
{
    network *w = open_yard((fw_server_desc){0});
    fill_with(w->world, box_from(0, 20, -20, 0, 23, 5), "stone");
    const fw_vec3 goal = in_yard(10.5, 0.5);
    const fw_entity_id id = send_from(w, in_yard(-10.5, 0.5), goal);
    assert_int_equal(on_server(w, id).journey, FW_JOURNEY_SEARCHING);
    run_until(w, id, FW_JOURNEY_MOVING, 30);
    network_run(w, 20);
    fill_with(w->world, box_from(0, 20, 5, 0, 23, 15), "stone");
    run_until(w, id, FW_JOURNEY_ARRIVED, 450);
    assert_near(fwi_distance(on_server(w, id).position, goal), 0, 0.5);

    assert_ok(fw_server_send_entity(w->server, id, goal, NULL));
    assert_int_equal(on_server(w, id).journey, FW_JOURNEY_ARRIVED);
    put_entity(w, id, in_yard(10.5, 9.5));
    run_until(w, id, FW_JOURNEY_MOVING, 30);
    run_until(w, id, FW_JOURNEY_ARRIVED, 90);
    assert_ok(fw_server_send_entity(w->server, id, in_yard(20, 0), NULL));
    assert_int_equal(on_server(w, id).journey, FW_JOURNEY_SEARCHING);
    network_run(w, 10);
    assert_ok(fw_server_steer_entity(w->server, id, NULL, NULL));
    network_run(w, 30);
    assert_true(on_server(w, id).journey == FW_JOURNEY_NONE && on_server(w, id).position.x < 14);
    network_close(w);
}

TEST(with_no_way_it_comes_as_near_as_it_can_and_goes_on_once_there_is_one)
{
    network *w = open_yard((fw_server_desc){0});
    fill_with(w->world, box_from(5, 20, -3, 11, 23, 3), "stone");
    fill_with(w->world, box_from(6, 20, -2, 10, 23, 2), "air");
    const fw_vec3 goal = in_yard(7.5, 0.5);
    const fw_entity_id id = send_from(w, in_yard(-10.5, 0.5), goal);
    run_until(w, id, FW_JOURNEY_NO_WAY, 300);
    assert_near(fwi_distance(on_server(w, id).position, goal), 3, 0.6);
    fill_with(w->world, box_from(11, 20, 0, 11, 23, 0), "air");
    run_until(w, id, FW_JOURNEY_ARRIVED, 600);
    network_close(w);
}

TEST(a_hunter_keeps_up_with_a_goal_that_moves_in_every_tick)
{
    network *w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    const fw_entity_id id = send_from(w, on_ground(w, -30, 0), on_ground(w, 20, 0));
    double farthest = 0;
    for (int tick = 0; tick < 1200; tick++) {
        const double angle = tick * 3.0 / FW_TICK_RATE / 20;
        const fw_vec3 prey = on_ground(w, 20 * cos(angle), 20 * sin(angle));
        assert_ok(fw_server_send_entity(w->server, id, prey, NULL));
        network_run(w, 1);
        farthest = tick > 600 ? fmax(farthest, fwi_distance(on_server(w, id).position, prey)) : 0;
    }
    assert_near(farthest, 0, 3);
    network_close(w);
}

TEST(hopeless_searches_do_not_hold_up_the_others)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    fill_with(w->world, box_from(-3, 40, -3, 3, 40, 3), "stone");
    fw_entity_id last = 0;
    for (int n = 0; n < 12; n++)
        last = send_from(w, on_ground(w, n * 2 + 0.5, 0.5), (fw_vec3){0.5, 41, 0.5});
    run_until(w, last, FW_JOURNEY_NO_WAY, 900);
    const fw_entity_id id = send_from(w, on_ground(w, 1.5, -2.5), on_ground(w, -12.5, -9.5));
    run_until(w, id, FW_JOURNEY_MOVING, 30);
    network_close(w);
}

TEST(a_mover_finds_a_way_round_that_takes_a_long_search)
{
    network *w = network_open(open_field(FW_GROUND_BLOCKS), (fw_server_desc){0});
    fill_with(w->world, box_from(0, -5, -150, 0, 9, 150), "stone");
    const fw_entity_id id =
        add_entity(w, (fw_entity_desc){.entity.position = on_ground(w, -5.5, 0.5),
                                       .motion = FW_ENTITY_MOVER,
                                       .never_sleeps = true});
    assert_ok(fw_server_send_entity(w->server, id, on_ground(w, 5.5, 0.5), NULL));
    run_until(w, id, FW_JOURNEY_ARRIVED, 120 * FW_TICK_RATE);
    assert_true(on_server(w, id).position.x > 5);
    network_close(w);
}

TEST(a_pack_that_is_sent_to_one_place_comes_to_rest_there)
{
    network *w = open_yard((fw_server_desc){0});
    fw_entity_id ids[12];
    const fw_vec3 goal = in_yard(10.5, 0.5);
    for (size_t i = 0; i < COUNT(ids); i++)
        ids[i] = send_from(w, in_yard(-10.5, (double)i), goal);
    network_run(w, 450);
    for (size_t i = 0; i < COUNT(ids); i++) {
        assert_int_equal(on_server(w, ids[i]).journey, FW_JOURNEY_ARRIVED);
        assert_near(fwi_distance(on_server(w, ids[i]).position, goal), 0, 3);
    }
    network_close(w);
}

/* A place in a house at the middle of the yard that is turned by `yaw`. */
static fw_vec3 in_house(double yaw, double x, double y, double z)
{
    const double c = fwi_cos(yaw), s = fwi_sin(yaw);
    return (fw_vec3){x * c - z * s, 20 + y, x * s + z * c};
}

/* It has thin walls, a door on the south side, and a loft along the north side with stairs. */
static void build_house(const network *w, double yaw)
{
    static const fw_vec3 parts[][2] = {
        {{0, 0, -3.9}, {8, 5, 0.2}},    {{-3.9, 0, 0}, {0.2, 5, 8}},
        {{3.9, 0, 0}, {0.2, 5, 8}},     {{-2.3, 0, 3.9}, {3.4, 5, 0.2}},
        {{2.3, 0, 3.9}, {3.4, 5, 0.2}}, {{0, 2.2, -2.5}, {8, 0.2, 3}}};
    const int walls = COUNT(parts), steps = 12;
    for (int i = 0; i < walls + steps; i++) {
        const int step = i - walls;
        const fw_vec3 at = step < 0 ? parts[i][0] : (fw_vec3){3.05, 0, 2.45 - 0.3 * step};
        const fw_prop prop = {.position = in_house(yaw, at.x, at.y, at.z),
                              .yaw = yaw,
                              .size =
                                  step < 0 ? parts[i][1] : (fw_vec3){1.5, 0.2 + 0.2 * step, 0.3}};
        assert_ok(fw_props_add(fw_world_props(w->world), &prop, NULL, NULL));
    }
}

TEST(a_mover_that_is_sent_into_a_house_goes_round_to_the_door)
{
    for (int yaw = 0; yaw < 27; yaw += 9) {
        network *w = open_yard((fw_server_desc){0});
        build_house(w, yaw);
        for (int storey = 0; storey < 2; storey++) {
            const fw_vec3 goal = in_house(yaw, 0, 2.4 * storey, -2.5);
            const fw_entity_id id = send_from(w, in_yard(0, -12), goal);
            run_until(w, id, FW_JOURNEY_ARRIVED, 30 * FW_TICK_RATE);
            assert_near(fwi_distance(on_server(w, id).position, goal), 0, 0.5);
            assert_true(fw_server_remove_entity(w->server, id));
        }
        network_close(w);
    }
}

/* A wall along x = 0 to 1, with a door from z = 0 to 1. */
static void build_wall(const network *w, bool of_props)
{
    for (int side = -1; side <= 1; side += 2) {
        const fw_prop prop = {.position = in_yard(0.5, 0.5 + 3.5 * side), .size = {1, 4, 6}};
        if (of_props)
            assert_ok(fw_props_add(fw_world_props(w->world), &prop, NULL, NULL));
        else
            fill_with(w->world, box_from(0, 20, side < 0 ? -6 : 1, 0, 23, side < 0 ? -1 : 6),
                      "stone");
    }
}

TEST(a_pack_that_is_held_up_at_a_door_has_not_arrived_behind_the_wall)
{
    for (int of_props = 0; of_props < 2; of_props++) {
        network *w = open_yard((fw_server_desc){0});
        build_wall(w, of_props);
        put_player(w, w->endpoints, in_yard(0.5, 0.5));
        fw_entity_id ids[6];
        for (size_t i = 0; i < COUNT(ids); i++)
            ids[i] = send_from(w, in_yard(-4.5, (double)i - 2), in_yard(1.5, 2.0));
        for (int tick = 0; tick < 300; tick++) {
            network_run(w, 1);
            for (size_t i = 0; i < COUNT(ids); i++) {
                const fw_entity now = on_server(w, ids[i]);
                assert_false(now.journey == FW_JOURNEY_ARRIVED && now.position.x < 0.5);
            }
        }
        put_player(w, w->endpoints, in_yard(-20, 0));
        run_until(w, ids[0], FW_JOURNEY_ARRIVED, 20 * FW_TICK_RATE);
        network_close(w);
    }
}

TEST(an_arrival_ends_when_a_wall_comes_between)
{
    network *w = open_yard((fw_server_desc){0});
    const fw_vec3 goal = in_yard(1.5, 3.5), outside = in_yard(-0.5, 3.5);
    const fw_entity_id id = send_from(w, in_yard(5.5, 3.5), goal);
    run_until(w, id, FW_JOURNEY_ARRIVED, 90);
    put_entity(w, id, outside);
    network_run(w, 60);
    assert_near(fwi_distance(on_server(w, id).position, outside), 0, 0.01);
    build_wall(w, false);
    run_until(w, id, FW_JOURNEY_MOVING, 45);
    run_until(w, id, FW_JOURNEY_ARRIVED, 300);
    assert_near(fwi_distance(on_server(w, id).position, goal), 0, 0.5);

    put_entity(w, id, outside);
    network_run(w, 1);
    assert_int_not_equal(on_server(w, id).journey, FW_JOURNEY_ARRIVED);
    network_close(w);
}

TEST(a_sluggish_mover_that_nobody_holds_up_goes_all_the_way)
{
    network *w = open_yard((fw_server_desc){0});
    const fw_entity_id id = add_entity(w, (fw_entity_desc){.entity.position = in_yard(0.5, 0.5),
                                                           .motion = FW_ENTITY_MOVER,
                                                           .mover.acceleration = 1});
    assert_ok(fw_server_send_entity(w->server, id, in_yard(3, 0.5), NULL));
    run_until(w, id, FW_JOURNEY_ARRIVED, 300);
    assert_near(on_server(w, id).position.x, 3, 0.5);
    network_close(w);
}

TEST(hunters_that_reach_a_player_do_not_hop)
{
    network *w = open_yard((fw_server_desc){0});
    const fw_vec3 prey = in_yard(0.5, 0.5);
    put_player(w, w->endpoints, prey);
    for (size_t count = 1; count <= 12; count++) {
        fw_entity_id ids[12];
        for (size_t i = 0; i < count; i++)
            ids[i] = send_from(w, in_yard(-5 - 0.4 * (double)count, 0.5 + (double)i), prey);
        for (int tick = 0; tick < 240; tick++) {
            network_run(w, 1);
            for (size_t i = 0; i < count; i++)
                assert_near(on_server(w, ids[i]).position.y, 20, 0.05);
        }
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(on_server(w, ids[i]).journey, FW_JOURNEY_ARRIVED);
            assert_true(fw_server_remove_entity(w->server, ids[i]));
        }
    }
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mover_finds_another_way_when_its_path_is_blocked),
        cmocka_unit_test(with_no_way_it_comes_as_near_as_it_can_and_goes_on_once_there_is_one),
        cmocka_unit_test(a_hunter_keeps_up_with_a_goal_that_moves_in_every_tick),
        cmocka_unit_test(hopeless_searches_do_not_hold_up_the_others),
        cmocka_unit_test(a_mover_finds_a_way_round_that_takes_a_long_search),
        cmocka_unit_test(a_pack_that_is_sent_to_one_place_comes_to_rest_there),
        cmocka_unit_test(a_mover_that_is_sent_into_a_house_goes_round_to_the_door),
        cmocka_unit_test(a_pack_that_is_held_up_at_a_door_has_not_arrived_behind_the_wall),
        cmocka_unit_test(an_arrival_ends_when_a_wall_comes_between),
        cmocka_unit_test(a_sluggish_mover_that_nobody_holds_up_goes_all_the_way),
        cmocka_unit_test(hunters_that_reach_a_player_do_not_hop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
