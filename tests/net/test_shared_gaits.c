/* Each player's gait, which the server sets and the client predicts. */
#include "net/fake_network.h"

static network *open_plain(void)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    fill_with(world, box_from(-100, FLOOR, -4, 100, FLOOR, 4), "stone");
    return network_open(world, (fw_server_desc){0});
}

static double speed_with(network *w, endpoint *s, fw_mover_input input)
{
    s->input.mover = input;
    network_run(w, FW_TICK_RATE);
    return fabs(player_on_server(w, s).mover.velocity.x);
}

TEST(sprinting_and_crouching_are_predicted_exactly_and_seen_by_others)
{
    network *w = open_plain();
    endpoint *s = network_join(w, (fw_client_desc){0});
    const endpoint *watcher = network_join(w, (fw_client_desc){0});
    w->lag = 0.1, w->loss = 0.05;
    assert_near(speed_with(w, s, (fw_mover_input){.move.x = 1}), 4.5, 1e-6);
    assert_near(speed_with(w, s, (fw_mover_input){.move.x = 1, .sprint = true}), 7.2, 1e-6);
    assert_false(self_of(watcher)[1].mover.crouching);
    assert_near(speed_with(w, s, (fw_mover_input){.move.x = 1, .crouch = true}), 1.5, 1e-6);
    assert_true(self_of(s)->mover.crouching && self_of(watcher)[1].mover.crouching);
    assert_int_equal(stats_of(s).corrections, 0);
    network_close(w);
}

TEST(a_new_gait_costs_at_most_one_correction_even_if_states_overtake_it)
{
    network *w = open_plain();
    endpoint *s = network_join(w, (fw_client_desc){0});
    const endpoint *other = network_join(w, (fw_client_desc){0});
    w->lag = 0.08, w->loss = 0.15;
    for (int n = 0; n < 40; n++) {
        const fw_mover_desc gait = {.speed = 2 + n % 7, .flies = n % 3 == 0};
        const uint64_t before = stats_of(s).corrections;
        assert_ok(fw_server_set_gait(w->server, id_of(s), &gait, NULL));
        network_run(w, FW_TICK_RATE + n % 3);
        assert_near(speed_with(w, s, (fw_mover_input){.move.x = n % 2 ? 1 : -1}), gait.speed, 0.01);
        assert_in_range(stats_of(s).corrections - before, 0, 1);
        assert_true(fw_client_gait(s->client)->speed == gait.speed);
        assert_int_equal(self_of(other)[1].mover.stance == FW_STANCE_FLYING, gait.flies);
    }
    assert_true(stats_of(s).corrections > 20 && stats_of(other).corrections == 0);
    assert_true(fw_server_gait(w->server, id_of(other))->speed == 0);
    network_close(w);
}

TEST(a_bad_gait_is_refused_and_a_rejoin_restores_the_servers)
{
    network *w = open_floor((fw_server_desc){.mover.speed = 3});
    w->rejoins = true;
    endpoint *s = network_join(w, (fw_client_desc){0});
    assert_int_equal(fw_server_set_gait(w->server, id_of(s), &(fw_mover_desc){.speed = NAN}, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_server_set_gait(w->server, 99, NULL, NULL), FW_ERROR_NOT_FOUND);
    assert_ok(fw_server_set_gait(w->server, id_of(s), &(fw_mover_desc){.speed = 9}, NULL));
    network_run(w, 2);
    assert_true(fw_client_gait(s->client)->speed == 9);
    network_cut(s);
    network_run(w, FW_TICK_RATE);
    assert_near(speed_with(w, s, (fw_mover_input){.move.x = 1}), 3, 1e-6);
    assert_true(fw_client_gait(s->client)->speed == 3 && stats_of(s).corrections == 0);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sprinting_and_crouching_are_predicted_exactly_and_seen_by_others),
        cmocka_unit_test(a_new_gait_costs_at_most_one_correction_even_if_states_overtake_it),
        cmocka_unit_test(a_bad_gait_is_refused_and_a_rejoin_restores_the_servers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
