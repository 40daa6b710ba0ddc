/* What clients see of entities, and what that costs, over a network that loses and reorders. */
#include "net/entity_support.h"

static network *open_lagging(fw_entities_desc entities, double loss)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){.entities = entities});
    w->rejoins = true;
    w->lag = 0.05;
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    w->loss = loss;
    network_run(w, 30);
    return w;
}

static double apart_on_map(fw_vec3 a, fw_vec3 b)
{
    return hypot(a.x - b.x, a.z - b.z);
}

static bool assert_client_agrees(void *user, const fw_entity *truth)
{
    const endpoint *s = user;
    const fw_entity *seen = on_client(s, truth->id);
    const double metres = apart_on_map(truth->position, self_of(s)->mover.position);
    assert_true(seen ? metres < 140 : metres > 127);
    if (!seen)
        return true;
    assert_near(fwi_distance(seen->position, truth->position), 0, 0.015);
    assert_near(remainder(seen->yaw - truth->yaw, 360), 0, 0.1);
    assert_true(seen->kind == truth->kind && seen->stance == truth->stance);
    assert_int_equal(seen->size, truth->size);
    assert_true(truth->size == 0 || memcmp(seen->data, truth->data, truth->size) == 0);
    assert_true(!seen->private_data && !seen->private_size);
    return true;
}

static void change_at_random(const network *w, fw_entity_id *id, uint64_t *dice)
{
    const fw_vec3 at =
        on_ground(w, random_between(dice, -200, 200), random_between(dice, -200, 200));
    static uint8_t bytes[200];
    bytes[random_below(dice, 8)]++;
    fw_entity entity;
    const size_t choice = random_below(dice, 8);
    if (!fw_server_entity(w->server, *id, &entity)) {
        *id = add_entity(w, (fw_entity_desc){.entity = {.kind = (uint16_t)choice,
                                                        .position = at,
                                                        .private_data = bytes,
                                                        .private_size = 9},
                                             .motion = (fw_entity_motion)(choice % 2)});
    } else if (choice == 0) {
        assert_true(fw_server_remove_entity(w->server, *id));
    } else if (choice < 4) {
        const fw_mover_input input = {.move = {at.x / 200, 0, at.z / 200}};
        (void)fw_server_steer_entity(w->server, *id, choice == 1 ? NULL : &input, NULL);
    } else {
        entity.position = choice == 4 ? at : entity.position;
        entity.yaw = choice == 5 ? at.x : entity.yaw;
        entity.data = bytes;
        entity.size = choice == 6 ? 0 : random_below(dice, sizeof bytes);
        assert_ok(fw_server_set_entity(w->server, &entity, NULL));
    }
}

TEST(clients_end_up_right_after_loss_reordering_rejoining_and_travel)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        network *w =
            open_lagging((fw_entities_desc){.bytes_per_second = seed % 2 ? 0 : 3000}, 0.25);
        w->doubling = 0.1;
        w->lag = 0.15;
        endpoint *s = w->endpoints;
        uint64_t dice = w->dice = seed;
        fw_entity_id ids[150] = {0};
        for (int tick = 0; tick < 500; tick++) {
            for (int n = 0; n < 4; n++)
                change_at_random(w, &ids[random_below(&dice, COUNT(ids))], &dice);
            if (tick % 170 == 20 && stats_of(s).playing)
                put_player(w, s, on_ground(w, random_between(&dice, -99, 99), 0));
            if (tick == 200)
                network_cut(s);
            network_run(w, 1);
        }
        for (size_t i = 0; i < COUNT(ids); i++)
            (void)fw_server_steer_entity(w->server, ids[i], NULL, NULL);
        network_run(w, 240);
        assert_ok(s->result);
        assert_int_equal(stats_of(s).rejoins, 1);
        fw_server_entities(w->server, assert_client_agrees, s);
        size_t count;
        const fw_entity *seen = fw_client_entities(s->client, &count);
        assert_true(count > 20);
        for (size_t i = 0; i < count; i++)
            assert_false(on_server(w, seen[i].id).asleep);
        network_close(w);
    }
}

static double bytes_a_second(network *w, int ticks)
{
    const uint64_t before = w->endpoints->received;
    network_run(w, ticks);
    return (double)(w->endpoints->received - before) * FW_TICK_RATE / ticks;
}

TEST(entities_at_rest_and_private_data_cost_no_traffic)
{
    network *w = open_lagging((fw_entities_desc){0}, 0);
    network_run(w, 150);
    const double idle = bytes_a_second(w, 60);
    uint64_t secret[FW_MAX_ENTITY_DATA / 8], dice = 1;
    fw_entity_id ids[100];
    for (size_t i = 0; i < COUNT(ids); i++)
        ids[i] = add_mover(w, 5 + (double)i, 20);
    network_run(w, 60);
    assert_int_equal(drawn_by(w->endpoints), COUNT(ids));
    for (size_t i = 0; i < COUNT(ids); i++) {
        for (size_t k = 0; k < COUNT(secret); k++)
            secret[k] = random_below(&dice, SIZE_MAX / 2);
        fw_entity entity = on_server(w, ids[i]);
        entity.private_data = secret;
        entity.private_size = sizeof secret;
        assert_ok(fw_server_set_entity(w->server, &entity, NULL));
    }
    assert_near(bytes_a_second(w, 60), idle, 30);
    network_cut(w->endpoints); /* entering again sends all that is ever sent */
    assert_true(bytes_a_second(w, 150) * 5 < 0.25 * sizeof secret * 100);
    assert_int_equal(drawn_by(w->endpoints), COUNT(ids));
    network_close(w);
}

TEST(a_walker_is_drawn_smoothly_even_when_poses_are_lost)
{
    network *w = open_lagging((fw_entities_desc){0}, 0.2);
    const fw_entity_id id = add_mover(w, -40, 9);
    steer(w, id, 1, 0);
    network_run(w, 60);
    const double stride = 4.5 / FW_TICK_RATE;
    for (int tick = 0; tick < 400; tick++) {
        const double before = on_client(w->endpoints, id)->position.x;
        network_run(w, 1);
        const fw_entity *seen = on_client(w->endpoints, id);
        assert_near(seen->position.x - before, stride, 0.5 * stride);
        assert_near(seen->velocity.x, 4.5, 0.5);
        assert_near(on_server(w, id).position.x - seen->position.x, 8 * stride, 4 * stride);
    }
    network_close(w);
}

TEST(a_teleport_is_not_drawn_as_a_flight)
{
    network *w = open_lagging((fw_entities_desc){0}, 0);
    const fw_entity_id id = add_entity(w, (fw_entity_desc){.entity.position = {0.1, 2, 3}});
    network_run(w, 30);
    put_entity(w, id, (fw_vec3){60.1, 2, 3});
    for (int tick = 0; tick < 30; tick++) {
        network_run(w, 1);
        assert_near(fabs(on_client(w->endpoints, id)->position.x - 30.1), 30, 0.01);
    }
    assert_near(on_client(w->endpoints, id)->position.x, 60.1, 0);
    network_close(w);
}

TEST(an_arrow_is_seen_from_its_bow_to_its_end_however_short_its_flight)
{
    network *w = open_lagging((fw_entities_desc){0}, 0);
    for (int ticks = 1; ticks < 12; ticks++) {
        const fw_entity_id id =
            add_entity(w, (fw_entity_desc){.entity = {.position.y = 20, .velocity.x = 150},
                                           .motion = FW_ENTITY_BODY,
                                           .lifetime = (double)ticks / FW_TICK_RATE});
        double first = INFINITY, last = -INFINITY;
        for (int tick = 0; tick < 31; tick++) {
            network_run(w, 1);
            const fw_entity *seen = on_client(w->endpoints, id);
            assert_true(!seen || seen->position.x >= last);
            first = seen ? fmin(first, seen->position.x) : first;
            last = seen ? seen->position.x : last;
        }
        assert_near(first, 2.6, 2.7);
        assert_near(last, 5 * ticks, 0.01);
        assert_int_equal(drawn_by(w->endpoints), 0);
    }
    network_close(w);
}

/* The client's picture is some ticks old, so its error is the least distance to a recent place. */
static double error_of(const fw_entity *seen, const fw_vec3 *trail, int count)
{
    double least = INFINITY;
    for (int i = 0; i < count; i++)
        least = fmin(least, fwi_distance(seen->position, trail[i]));
    return least;
}

TEST(a_crowd_stays_within_the_budget_and_the_nearest_are_the_most_exact)
{
    enum { CROWD = 1500, TRAIL = 12, BUDGET = 8000 };
    network *w = open_lagging((fw_entities_desc){.bytes_per_second = BUDGET}, 0);
    const endpoint *s = w->endpoints;
    const double idle = bytes_a_second(w, 30);
    uint64_t dice = 5;
    static fw_vec3 trails[CROWD + 1][TRAIL];
    for (int n = 0; n < CROWD; n++)
        add_mover(w, random_between(&dice, -80, 80), random_between(&dice, -80, 80));
    for (int tick = 0; tick < 360; tick += TRAIL) {
        for (fw_entity_id id = 1; id <= CROWD; id++)
            if (random_below(&dice, 4) == 0)
                steer(w, id, random_between(&dice, -0.5, 0.5), random_between(&dice, -0.5, 0.5));
        assert_true(bytes_a_second(w, TRAIL) < idle + 1.1 * BUDGET);
    }
    for (int tick = 0; tick < TRAIL; tick++) {
        network_run(w, 1);
        for (fw_entity_id id = 1; id <= CROWD; id++)
            trails[id][tick] = on_server(w, id).position;
    }
    double errors[2] = {0}, counts[2] = {0};
    for (fw_entity_id id = 1; id <= CROWD; id++) {
        const double metres = apart_on_map(trails[id][0], self_of(s)->mover.position);
        const fw_entity *seen = on_client(s, id);
        assert_true(seen || metres > 60);
        if (seen && (metres < 15 || metres > 50)) {
            errors[metres > 50] += error_of(seen, trails[id], TRAIL);
            counts[metres > 50]++;
        }
    }
    assert_in_range(drawn_by(s), 950, 1300);
    assert_true(errors[0] / counts[0] < 0.1);
    assert_true(errors[0] / counts[0] < errors[1] / counts[1] / 2 && errors[1] / counts[1] < 1.5);
    network_close(w);
}

TEST(a_solid_stops_a_player_just_where_the_client_predicts)
{
    network *w = open_lagging((fw_entities_desc){0}, 0);
    endpoint *s = w->endpoints;
    const fw_vec3 start = self_of(s)->mover.position;
    const fw_entity_id wall = add_entity(
        w, (fw_entity_desc){
               .entity = {.position = {start.x + 3.3333, start.y - 2, start.z}, .yaw = 3.21},
               .size = {0.7, 6, 30.1},
               .solid = true});
    network_run(w, 15);
    const uint64_t corrections = stats_of(s).corrections;
    s->input.mover.move.x = 1;
    network_run(w, 60);
    assert_near(self_of(s)->mover.position.x, start.x + 2.7, 0.3);
    assert_int_equal(stats_of(s).corrections, corrections);

    s->input.mover.move.x = 0;
    network_run(w, 15);
    assert_true(fw_server_remove_entity(w->server, wall));
    network_run(w, 15);
    s->input.mover.move.x = 1;
    network_run(w, 30);
    assert_true(self_of(s)->mover.position.x > start.x + 5);
    assert_int_equal(stats_of(s).corrections, corrections);
    network_close(w);
}

TEST(a_client_that_runs_out_of_memory_for_entities_says_so_and_leaks_nothing)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    const fw_entity_desc desc = {
        .entity = {.position.x = 9, .data = "ab", .size = 3}, .size = {1, 1, 1}, .solid = true};
    bool failed = true;
    for (long n = 1; failed; n++) {
        heap memory = {0};
        endpoint *s = network_join(w, (fw_client_desc){.allocator = heap_allocator(&memory)});
        network_run(w, 10);
        memory.failing_call = memory.calls + n;
        const fw_entity_id id = add_entity(w, desc);
        network_run(w, 15);
        failed = memory.calls >= memory.failing_call;
        assert_true(s->result == FW_OK ? on_client(s, id) != NULL
                                       : s->result == FW_ERROR_OUT_OF_MEMORY);
        assert_true(fw_server_remove_entity(w->server, id));
        fw_client_destroy(s->client);
        s->client = NULL;
        assert_int_equal(memory.blocks, 0);
    }
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_end_up_right_after_loss_reordering_rejoining_and_travel),
        cmocka_unit_test(entities_at_rest_and_private_data_cost_no_traffic),
        cmocka_unit_test(a_walker_is_drawn_smoothly_even_when_poses_are_lost),
        cmocka_unit_test(a_teleport_is_not_drawn_as_a_flight),
        cmocka_unit_test(an_arrow_is_seen_from_its_bow_to_its_end_however_short_its_flight),
        cmocka_unit_test(a_crowd_stays_within_the_budget_and_the_nearest_are_the_most_exact),
        cmocka_unit_test(a_solid_stops_a_player_just_where_the_client_predicts),
        cmocka_unit_test(a_client_that_runs_out_of_memory_for_entities_says_so_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
