/* A server moves liquids and falling blocks, and its clients see the results. */
#include "net/fake_network.h"

#include "support/shore.h"

static network *open_shore(const fw_sim_desc *sim)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    fill_with(world, box_from(-30, -9, -30, 30, 0, 30), "stone");
    fill_with(world, box_from(-30, 1, -30, 30, 30, 30), "air");
    return network_open(
        world, (fw_server_desc){.hooks = {.admit = start_at_origin, .user = world}, .sim = sim});
}

static void place(const endpoint *s, fw_block_place at, const char *block)
{
    const fw_edit edit = {FW_EDIT_SET, .set = {at, block_named(world_of(s), block)}};
    assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
}

TEST(what_a_player_pours_or_drops_moves_for_all)
{
    const fw_block_box yard = box_from(-20, 0, -20, 20, 9, 20);
    network *w = open_shore(&(fw_sim_desc){0});
    w->lag = w->loss = 0.1;
    const endpoint *ada = network_join(w, (fw_client_desc){0});
    network_run(w, 2 * FW_TICK_RATE);
    place(ada, (fw_block_place){0, 1, 9}, "water");
    place(ada, (fw_block_place){3, 7, -3}, "sand");
    network_run(w, FW_TICK_RATE / 2);
    const endpoint *late = network_join(w, (fw_client_desc){0});
    network_run(w, 4 * FW_TICK_RATE);
    assert_int_equal(count_blocks(w->world, yard, NULL), 113);
    assert_string_equal(name_at(w->world, 3, 1, -3), "sand");
    assert_int_equal(fw_server_statistics(w->server).moved_blocks, 112 + 2 * 6);
    assert_int_equal(hash_box(world_of(ada), yard), hash_box(w->world, yard));
    assert_int_equal(hash_box(world_of(late), yard), hash_box(w->world, yard));

    fw_sim *sim;
    fw_error error;
    assert_int_equal(fw_sim_create((fw_world *)world_of(ada), NULL, &sim, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "client");
    network_close(w);
}

TEST(a_client_predicts_a_current_exactly)
{
    network *w = open_shore(&(fw_sim_desc){0});
    w->lag = 0.15;
    endpoint *ada = network_join(w, (fw_client_desc){0});
    network_run(w, 2 * FW_TICK_RATE);
    const fw_vec3 start = self_of(ada)->mover.position;
    put_block(w->world, (int32_t)floor(start.x) + 9, 1, (int32_t)floor(start.z), "water");
    network_run(w, 2 * FW_TICK_RATE);
    const uint64_t corrections = stats_of(ada).corrections;
    ada->input.mover.move = (fw_vec3){1, 0, 0};
    network_run(w, 3 * FW_TICK_RATE / 2);
    ada->input.mover.move = (fw_vec3){0};
    network_run(w, FW_TICK_RATE / 2);
    const double stopped = self_of(ada)->mover.position.x;
    network_run(w, 3 * FW_TICK_RATE);
    assert_true(self_of(ada)->mover.position.x < stopped - 1);
    assert_int_equal(stats_of(ada).corrections, corrections);
    network_close(w);
}

TEST(a_server_moves_nothing_unless_it_is_asked_to)
{
    network *w = open_shore(NULL);
    put_block(w->world, 3, 7, -3, "sand");
    network_run(w, FW_TICK_RATE);
    assert_string_equal(name_at(w->world, 3, 7, -3), "sand");
    network_close(w);
}

TEST(a_long_fall_pauses_with_nobody_near_and_goes_on_when_a_player_comes)
{
    enum { TOP = 400, PAUSE = TOP - FW_SIM_UNATTENDED_STEPS };
    network *w = open_shore(&(fw_sim_desc){0});
    put_block(w->world, 5, TOP, 5, "sand");
    network_run(w, 50 * FW_TICK_RATE);
    assert_string_equal(name_at(w->world, 5, PAUSE, 5), "sand");
    network_join(w, (fw_client_desc){0});
    network_run(w, 11 * FW_TICK_RATE);
    assert_string_equal(name_at(w->world, 5, 1, 5), "sand");
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_player_pours_or_drops_moves_for_all),
        cmocka_unit_test(a_client_predicts_a_current_exactly),
        cmocka_unit_test(a_server_moves_nothing_unless_it_is_asked_to),
        cmocka_unit_test(a_long_fall_pauses_with_nobody_near_and_goes_on_when_a_player_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
