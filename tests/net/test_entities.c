/* Entities on a server: how they move, meet things, sleep and end. */
#include "net/entity_support.h"

static network *open_with_player(fw_ground ground)
{
    network *w = network_open(open_field(ground), (fw_server_desc){0});
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    network_run(w, 10);
    return w;
}

static void assert_refused(const network *w, fw_entity_desc desc, fw_result result,
                           const char *cause)
{
    fw_error error;
    fw_entity_id id = 7;
    assert_int_equal(fw_server_add_entity(w->server, &desc, &id, &error), result);
    assert_contains(error.message, cause);
    assert_int_equal(id, 0);
}

TEST(bad_input_is_refused_with_its_cause_and_changes_nothing)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    static const char bytes[FW_MAX_ENTITY_DATA + 1];
    const fw_result invalid = FW_ERROR_INVALID_ARGUMENT;
    assert_refused(w, (fw_entity_desc){.entity.position.x = NAN}, invalid, "position");
    assert_refused(w, (fw_entity_desc){.entity.velocity.y = 1e6}, invalid, "velocity");
    assert_refused(w, (fw_entity_desc){.entity.yaw = INFINITY}, invalid, "yaw");
    assert_refused(w, (fw_entity_desc){.entity.size = 1}, invalid, "NULL");
    assert_refused(
        w, (fw_entity_desc){.entity = {.private_data = bytes, .private_size = sizeof bytes}},
        FW_ERROR_LIMIT, "private data");
    assert_refused(w, (fw_entity_desc){.lifetime = -1}, invalid, "lifetime");
    assert_refused(w, (fw_entity_desc){.solid = true}, invalid, "size");
    assert_refused(w, (fw_entity_desc){.size.y = 65}, invalid, "size");
    assert_refused(w, (fw_entity_desc){.motion = FW_ENTITY_MOVER, .solid = true}, invalid,
                   "by hand");
    assert_refused(w, (fw_entity_desc){.motion = FW_ENTITY_MOVER, .mover.radius = 9}, invalid,
                   "radius");
    assert_refused(w, (fw_entity_desc){.motion = FW_ENTITY_BODY, .body.bounce = 2}, invalid,
                   "bounce");
    assert_refused(w, (fw_entity_desc){.mover.speed = 5}, invalid, "motion is not FW_ENTITY_MOVER");
    assert_refused(w, (fw_entity_desc){.body.gravity = 9}, invalid, "motion is not FW_ENTITY_BODY");
    assert_refused(w, (fw_entity_desc){.shooter.player = 1}, invalid, "shooter is filled in");
    assert_refused(w, (fw_entity_desc){.motion = FW_ENTITY_BODY, .mover.flies = true}, invalid,
                   "mover is filled in");
    assert_refused(w, (fw_entity_desc){.motion = FW_ENTITY_MOVER, .body.radius = 1}, invalid,
                   "body is filled in");
    assert_int_equal(fw_server_statistics(w->server).entities, 0);

    const fw_entity_id id = add_entity(w, (fw_entity_desc){.entity = {.data = "ab", .size = 3}});
    fw_entity entity = {.id = id, .position.x = 5, .data = bytes, .size = sizeof bytes};
    assert_int_equal(fw_server_set_entity(w->server, &entity, NULL), FW_ERROR_LIMIT);
    assert_string_equal(on_server(w, id).data, "ab");
    assert_near(on_server(w, id).position.x, 0, 0);
    assert_int_equal(fw_server_steer_entity(w->server, id, NULL, NULL), invalid);
    assert_true(fw_server_remove_entity(w->server, id));
    assert_false(fw_server_remove_entity(w->server, id));
    assert_int_equal(fw_server_send_entity(w->server, id, (fw_vec3){0}, NULL), FW_ERROR_NOT_FOUND);
    assert_int_equal(fw_server_add_entity(NULL, &(fw_entity_desc){0}, NULL, NULL), invalid);
    assert_false(fw_server_entity(NULL, id, &entity));
    fw_hit hit;
    assert_int_equal(fw_client_ray(NULL, &(fw_ray){0}, &hit, NULL), invalid);
    network_close(w);
}

TEST(a_steered_mover_goes_where_a_plain_mover_goes)
{
    for (fw_ground ground = FW_GROUND_SMOOTH; ground <= FW_GROUND_BLOCKS; ground++) {
        network *w = open_with_player(ground);
        const fw_entity_id id = add_mover(w, 10.5, 10.5);
        fw_mover plain = {.position = on_server(w, id).position};
        fw_collider *collider;
        assert_ok(fw_collider_create(w->world, NULL, &collider, NULL));
        steer(w, id, 1, 0);
        network_run(w, 90);
        for (int tick = 0; tick < 90; tick++)
            assert_ok(fw_mover_step(collider, NULL, &(fw_mover_input){.move.x = 1},
                                    1.0 / FW_TICK_RATE, &plain, NULL));
        assert_true(plain.position.x > 20);
        assert_near(fwi_distance(on_server(w, id).position, plain.position), 0, 1e-9);
        assert_near(on_server(w, id).yaw, 90, 1e-9);
        fw_collider_destroy(collider);
        network_close(w);
    }
}

TEST(movers_part_and_a_player_pushes_them_without_being_corrected)
{
    network *w = open_with_player(FW_GROUND_SMOOTH);
    endpoint *s = w->endpoints;
    const fw_vec3 start = self_of(s)->mover.position;
    const fw_entity_id a = add_mover(w, 20, 20), b = add_mover(w, 20, 20);
    const fw_entity_id sheep = add_mover(w, start.x + 2, start.z + 0.1);
    const fw_vec3 grazing = on_server(w, sheep).position;
    const uint64_t corrections = stats_of(s).corrections;
    s->input.mover.move.x = 1;
    network_run(w, 45);
    assert_true(fwi_distance(on_server(w, a).position, on_server(w, b).position) > 0.59);
    assert_true(fwi_distance(on_server(w, sheep).position, grazing) > 0.4);
    assert_int_equal(stats_of(s).corrections, corrections);
    network_close(w);
}

static fw_entity_desc arrow(fw_vec3 from, fw_vec3 velocity, fw_shooter shooter)
{
    return (fw_entity_desc){.entity = {.position = from, .velocity = velocity},
                            .motion = FW_ENTITY_BODY,
                            .body.radius = 0.05,
                            .shooter = shooter,
                            .lifetime = 1};
}

static fw_vec3 above(fw_vec3 place, double metres)
{
    return (fw_vec3){place.x, place.y + metres, place.z};
}

/* Flies an arrow to its first contact, and removes it as a game would. */
static fw_event first_contact(network *w, fw_entity_desc desc)
{
    const fw_entity_id id = add_entity(w, desc);
    for (int tick = 0; tick < 40; tick++) {
        network_run(w, 1);
        for (fw_event event; fw_server_poll(w->server, &event);) {
            if (event.entity.id == id) {
                (void)fw_server_remove_entity(w->server, id);
                return event;
            }
        }
    }
    FAIL("the arrow met nothing, and did not expire");
}

TEST(a_body_strikes_the_first_thing_in_its_way_but_never_its_shooter)
{
    network *w = open_with_player(FW_GROUND_SMOOTH);
    const fw_player player = player_on_server(w, w->endpoints);
    const fw_vec3 chest = above(player.mover.position, 1.2);
    const fw_entity_id near = add_mover(w, chest.x + 3, chest.z);
    const fw_entity_id far = add_mover(w, chest.x + 4, chest.z);
    const fw_entity_id turret = add_entity(
        w, (fw_entity_desc){.entity.position = above(on_ground(w, chest.x, chest.z + 4), -1),
                            .size = {1, 4, 1},
                            .solid = true});
    const fw_shooter me = {.player = player.id};
    for (int n = 0; n < 3; n++) {
        const double speed = 10 * pow(12, n);
        fw_event event = first_contact(w, arrow(chest, (fw_vec3){speed, 0, 0}, me));
        assert_int_equal(event.kind, FW_EVENT_CONTACT);
        assert_true(event.hit.kind == FW_HIT_ENTITY && event.hit.entity == near);
        assert_near(event.hit.position.x, chest.x + 2.7, 1e-3);
        assert_near(event.speed, speed, 1e-3 * speed);

        const fw_vec3 from = {chest.x + 3, chest.y, chest.z};
        event =
            first_contact(w, arrow(from, (fw_vec3){-speed, 0, 0}, (fw_shooter){.entity = near}));
        assert_true(event.hit.kind == FW_HIT_PLAYER && event.hit.player == player.id);
        event = first_contact(w, arrow(from, (fw_vec3){speed, 0, 0}, (fw_shooter){.entity = near}));
        assert_int_equal(event.hit.entity, far);

        event = first_contact(w, arrow(chest, (fw_vec3){0, 0, speed}, me));
        assert_true(event.hit.kind == FW_HIT_ENTITY && event.hit.entity == turret);
        const fw_vec3 muzzle = {chest.x, chest.y, chest.z + 4};
        event = first_contact(
            w, arrow(muzzle, (fw_vec3){0, 0, -speed}, (fw_shooter){.entity = turret}));
        assert_int_equal(event.hit.player, player.id);

        assert_int_equal(first_contact(w, arrow(chest, (fw_vec3){0, -speed, 0}, me)).hit.kind,
                         FW_HIT_GROUND);
        assert_int_equal(first_contact(w, arrow(chest, (fw_vec3){0, speed, 0}, me)).kind,
                         FW_EVENT_ENTITY_EXPIRED);
    }
    network_close(w);
}

TEST(a_body_at_rest_reports_nothing_until_it_is_walked_over)
{
    network *w = open_with_player(FW_GROUND_BLOCKS);
    const fw_vec3 start = self_of(w->endpoints)->mover.position;
    add_entity(w, (fw_entity_desc){.entity.position = above(on_ground(w, start.x + 3, start.z), 2),
                                   .motion = FW_ENTITY_BODY,
                                   .body = {.radius = 0.2, .gravity = 20, .friction = 1}});
    network_run(w, 90);
    fw_event event = {0};
    assert_int_equal(count_events(w, FW_EVENT_CONTACT, &event), 1);
    assert_int_equal(event.hit.kind, FW_HIT_BLOCK);
    w->endpoints->input.mover.move.x = 1;
    network_run(w, 60);
    assert_int_equal(count_events(w, FW_EVENT_CONTACT, &event), 1);
    assert_int_equal(event.hit.kind, FW_HIT_PLAYER);
    network_close(w);
}

TEST(two_bodies_each_report_the_other)
{
    network *w = open_with_player(FW_GROUND_SMOOTH);
    const fw_entity_id a =
        add_entity(w, arrow((fw_vec3){0, 20, 0}, (fw_vec3){9, 0, 0}, (fw_shooter){0}));
    const fw_entity_id b =
        add_entity(w, arrow((fw_vec3){5, 20, 0}, (fw_vec3){-9, 0, 0}, (fw_shooter){0}));
    (void)count_events(w, FW_EVENT_CONTACT, NULL);
    network_run(w, 15);
    for (int n = 0; n < 2; n++) {
        const fw_event event = next_on_server(w, FW_EVENT_CONTACT);
        assert_int_equal(event.hit.entity, event.entity.id == a ? b : a);
        assert_near(event.speed, 18, 1e-6);
    }
    assert_int_equal(count_events(w, FW_EVENT_CONTACT, NULL), 0);
    network_close(w);
}

TEST(an_entity_sleeps_far_from_players_and_can_still_be_reached_by_its_id)
{
    network *w = open_with_player(FW_GROUND_SMOOTH);
    fw_entity_desc desc = {
        .entity.position = on_ground(w, 1000, 0), .motion = FW_ENTITY_MOVER, .lifetime = 4};
    const fw_entity_id sleeper = add_entity(w, desc), removed = add_mover(w, 1000, 9);
    desc = (fw_entity_desc){
        .entity.position = on_ground(w, 2000, 0), .motion = FW_ENTITY_MOVER, .never_sleeps = true};
    const fw_entity_id roamer = add_entity(w, desc);
    steer(w, sleeper, 0, -1);
    steer(w, roamer, 1, 0);
    network_run(w, 35);
    assert_int_equal(count_events(w, FW_EVENT_ENTITY_SLEPT, NULL), 2);
    const fw_entity asleep = on_server(w, sleeper);
    assert_true(asleep.asleep && fw_server_remove_entity(w->server, removed));
    network_run(w, 200);
    assert_near(on_server(w, sleeper).position.z, asleep.position.z, 0);
    assert_true(on_server(w, roamer).position.x > 2030);
    assert_int_equal(fw_server_statistics(w->server).awake_entities, 1);

    put_player(w, w->endpoints, on_ground(w, 1000 - 128, 0));
    network_run(w, 30);
    fw_event event = {0};
    assert_int_equal(count_events(w, FW_EVENT_ENTITY_WOKE, &event), 1);
    assert_int_equal(event.entity.id, sleeper);
    assert_true(on_server(w, sleeper).position.z < asleep.position.z - 4);
    network_run(w, 55); /* only its time awake counts */
    assert_int_equal(count_events(w, FW_EVENT_ENTITY_EXPIRED, NULL), 0);
    network_run(w, 5);
    assert_int_equal(count_events(w, FW_EVENT_ENTITY_EXPIRED, NULL), 1);
    assert_false(fw_server_entity(w->server, sleeper, NULL));
    network_close(w);
}

typedef struct meddling {
    const network *w;
    uint64_t dice;
    int visits[600];
} meddling;

static bool meddle(void *user, const fw_entity *entity)
{
    meddling *m = user;
    m->visits[entity->id]++;
    const fw_vec3 elsewhere = {random_between(&m->dice, -50, 50), 0,
                               random_between(&m->dice, -50, 50)};
    if (entity->id % 3 == 0)
        assert_true(fw_server_remove_entity(m->w->server, entity->id));
    else if (entity->id % 3 == 1)
        put_entity(m->w, entity->id, elsewhere);
    else
        add_entity(m->w, (fw_entity_desc){.entity.position = elsewhere});
    return true;
}

TEST(a_visit_shows_each_entity_in_range_once_whatever_the_visitor_does)
{
    for (int everywhere = 0; everywhere < 2; everywhere++) {
        network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
        meddling m = {w, .dice = 3};
        const fw_vec3 centre = {-5, 0, 7};
        bool inside[600] = {false};
        for (int n = 0; n < 300; n++) {
            const fw_vec3 at = {random_between(&m.dice, -90, 90), 0,
                                random_between(&m.dice, -90, 90)};
            inside[add_entity(w, (fw_entity_desc){.entity.position = at})] =
                everywhere || fwi_distance(at, centre) <= 60;
        }
        if (everywhere)
            fw_server_entities(w->server, meddle, &m);
        else
            fw_server_entities_near(w->server, centre, 60, meddle, &m);
        for (size_t id = 0; id < COUNT(inside); id++)
            assert_int_equal(m.visits[id], inside[id]);
        network_close(w);
    }
}

static void play_with_entities(network *w)
{
    for (uint16_t n = 0; n < 6; n++) {
        const fw_entity_desc desc = {.entity = {.position = {n * 9, 5, 3}, .data = "a", .size = 2},
                                     .motion = (fw_entity_motion)(n % 3),
                                     .size = {1, 1, 1},
                                     .solid = n == 0,
                                     .lifetime = n * 0.05};
        fw_entity_id id;
        (void)fw_server_add_entity(w->server, &desc, &id, NULL);
        (void)fw_server_send_entity(w->server, id, (fw_vec3){n * 9, 0, 6}, NULL);
        network_run(w, 2);
        (void)fw_server_set_entity(
            w->server, &(fw_entity){id, .position = {n * 9, 2, -4}, .data = "bc", .size = 3}, NULL);
    }
    network_run(w, 6);
}

TEST(any_allocation_may_fail_and_nothing_leaks)
{
    heap memory = {0};
    fw_world_desc desc = meadow(FW_GROUND_SMOOTH);
    desc.trees = (fw_trees_desc){0};
    desc.allocator = heap_allocator(&memory);
    network *w = network_open(make_world(desc), (fw_server_desc){0});
    bool failed = true;
    for (long n = 1; failed; n++) {
        fw_server_destroy(w->server);
        network_restart(w, w->world, (fw_server_desc){0});
        memory.failing_call = memory.calls + n;
        play_with_entities(w);
        failed = memory.calls >= memory.failing_call;
        memory.failing_call = 0;
    }
    network_close(w);
    assert_int_equal(memory.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_is_refused_with_its_cause_and_changes_nothing),
        cmocka_unit_test(a_steered_mover_goes_where_a_plain_mover_goes),
        cmocka_unit_test(movers_part_and_a_player_pushes_them_without_being_corrected),
        cmocka_unit_test(a_body_strikes_the_first_thing_in_its_way_but_never_its_shooter),
        cmocka_unit_test(a_body_at_rest_reports_nothing_until_it_is_walked_over),
        cmocka_unit_test(two_bodies_each_report_the_other),
        cmocka_unit_test(an_entity_sleeps_far_from_players_and_can_still_be_reached_by_its_id),
        cmocka_unit_test(a_visit_shows_each_entity_in_range_once_whatever_the_visitor_does),
        cmocka_unit_test(any_allocation_may_fail_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
