/* A server that commits by itself: what survives a stop, and what survives a crash. */
#include "net/fake_network.h"

#include "io/fixture.h"

#include <stdio.h>

static fw_save *save;
static const fw_save_desc unthreaded = {.no_threads = true};

static network *serve_new_save(fw_server_desc desc)
{
    (void)remove("s.farwood");
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    fill_with(world, box_from(-4, FLOOR - 3, -4, 4, FLOOR, 4), "stone");
    assert_ok(fw_save_create("s.farwood", world, &unthreaded, &save, NULL));
    desc.storage = fw_save_storage(save);
    return network_open(world, desc);
}

static void stop(network *w)
{
    fw_server_destroy(w->server);
    fw_save_close(save);
    w->server = NULL;
    w->world = NULL;
    network_run(w, 2);
}

static void start_again(network *w, fw_server_desc desc)
{
    assert_ok(fw_save_open("s.farwood", &unthreaded, &save, NULL));
    desc.storage = fw_save_storage(save);
    network_restart(w, fw_save_world(save), desc);
}

static bool leave_in_place(void *user, fw_player *player)
{
    (void)user, (void)player;
    return true;
}

static uint32_t stones_of(const network *w, uint32_t id)
{
    uint32_t stones = 0;
    (void)fw_server_value(w->server, id, "stones", &stones, sizeof stones);
    return stones;
}

static void set_stones(const network *w, uint32_t id, uint32_t stones)
{
    assert_ok(
        fw_server_set_value(w->server, id, "stones", &stones, sizeof stones, FW_FOR_OWNER, NULL));
}

static fw_block_place quarry_place(int n)
{
    return (fw_block_place){n % 9 - 4, FLOOR - 1 - n / 81, n / 9 % 9 - 4};
}

/* Reads the file as a restart after a crash would. Returns how many blocks it has as dug. */
static uint32_t assert_file_balances(void)
{
    fw_save *file;
    assert_ok(fw_save_open("s.farwood", &(fw_save_desc){.read_only = true}, &file, NULL));
    uint32_t dug = 0, stones = 0;
    for (int n = 0; n < 3 * 81; n++)
        dug += fw_world_block(fw_save_world(file), quarry_place(n)) == FW_AIR;
    uint8_t bytes[64];
    size_t size;
    if (fw_save_get(file, "farwood.values.guest.p0", bytes, sizeof bytes, &size, NULL) == FW_OK)
        memcpy(&stones, bytes + size - sizeof stones, sizeof stones);
    fw_save_close(file);
    assert_int_equal(stones, dug);
    return dug;
}

TEST(every_commit_has_a_dug_block_and_its_item_or_neither)
{
    for (int ticks_per_poll = 1; ticks_per_poll <= 4; ticks_per_poll += 3) {
        network *w = serve_new_save((fw_server_desc){.edit_rate = 100});
        const endpoint *s = network_join(w, (fw_client_desc){0});
        (void)next_on_server(w, FW_EVENT_JOINED);
        assert_ok(fw_server_commit(w->server, NULL));
        for (int n = 0; n < 60; n++) {
            const fw_edit dig = {FW_EDIT_SET, .set = {quarry_place(n), FW_AIR}};
            assert_ok(fw_client_edit(s->client, &dig, NULL, NULL));
            network_run(w, 1);
            assert_true(stats_of(s).saved <= assert_file_balances());
            for (fw_event event; n % ticks_per_poll == 0 && fw_server_poll(w->server, &event);)
                set_stones(w, event.player.id,
                           stones_of(w, event.player.id) + (event.replaced != FW_AIR));
        }
        assert_true(stats_of(s).saved >= 40);
        stop(w);
        network_close(w);
    }
}

TEST(values_places_names_and_the_clock_survive_a_restart)
{
    const fw_server_desc desc = {.hooks.admit = leave_in_place, .clock = &(fw_clock){6, 0, 240}};
    network *w = serve_new_save(desc);
    w->rejoins = true;
    const endpoint *ann = network_join(w, (fw_client_desc){.name = "Ann", .key_folder = "ann"});
    const fw_mover on_floor = {.position = {2.25, FLOOR + 1, -1.125}};
    assert_ok(fw_server_move(w->server, id_of(ann), &on_floor, NULL));
    assert_ok(fw_client_edit(ann->client, &(fw_edit){FW_EDIT_SET, .set.place = quarry_place(0)},
                             NULL, NULL));
    network_run(w, 2);
    set_stones(w, id_of(ann), 7);
    const double hour = fw_server_clock(w->server).hour;
    stop(w);

    start_again(w, desc);
    assert_true(hour > 6 && fw_server_clock(w->server).hour == hour);
    assert_int_equal(fw_world_block(w->world, quarry_place(0)), FW_AIR);
    network_run(w, FW_TICK_RATE);
    assert_true(stats_of(ann).rejoins == 1 && stats_of(ann).lost == 0);
    assert_int_equal(stones_of(w, id_of(ann)), 7);
    assert_int_equal(fw_client_value(ann->client, id_of(ann), "stones", NULL, 0), 4);
    assert_memory_equal(&self_of(ann)->mover.position, &on_floor.position, sizeof(fw_vec3));
    assert_int_equal(network_join(w, (fw_client_desc){.name = "Ann"})->result, FW_ERROR_BUSY);
    stop(w);
    network_close(w);
}

/* Joins, swaps the player's stones for another number, and leaves. */
static uint32_t swap_stones(network *w, const char *key_folder, uint32_t stones)
{
    endpoint *s = network_join(w, (fw_client_desc){.name = "Cy", .key_folder = key_folder});
    const uint32_t had = stones_of(w, id_of(s));
    set_stones(w, id_of(s), stones);
    fw_client_destroy(s->client);
    s->client = NULL;
    for (int n = 0; n < 10; n++) {
        network_run(w, 1);
        while (fw_server_poll(w->server, &(fw_event){0}))
            continue;
    }
    return had;
}

TEST(guests_and_the_owner_of_a_name_never_share_values)
{
    network *w = serve_new_save((fw_server_desc){0});
    assert_int_equal(swap_stones(w, NULL, 1), 0);
    assert_int_equal(swap_stones(w, "cy", 2), 0);
    assert_ok(fw_roster_free_name(fw_server_roster(w->server), "Cy", NULL));
    assert_int_equal(swap_stones(w, NULL, 3), 1);
    assert_int_equal(swap_stones(w, "new_key", 4), 2);
    stop(w);
    network_close(w);
}

TEST(a_place_that_release_1_saved_is_found_exactly)
{
    network *w = serve_new_save((fw_server_desc){.hooks.admit = leave_in_place});
    const char *const place = "-3.5 41 2.5000000000000004e+00 90 -10";
    assert_ok(fw_save_put(save, "farwood.player.p0", place, strlen(place), NULL));
    (void)network_join(w, (fw_client_desc){.key_folder = "keys"});
    const fw_player joined = next_on_server(w, FW_EVENT_JOINED).player;
    assert_true(joined.mover.position.x == -3.5 && joined.mover.position.z > 2.5);
    assert_true(joined.yaw == 90 && joined.pitch == -10);
    stop(w);
    network_close(w);
}

TEST(damaged_values_keep_their_player_out_and_are_not_overwritten)
{
    network *w = serve_new_save((fw_server_desc){0});
    assert_ok(fw_save_put(save, "farwood.values.guest.p0", "\5a", 2, NULL));
    assert_contains(network_join(w, (fw_client_desc){0})->error.message, "cannot read the values");
    assert_contains(w->log, "farwood.values.guest.p0 are damaged");
    assert_ok(fw_server_commit(w->server, NULL));
    size_t size;
    assert_true(fw_save_get(save, "farwood.values.guest.p0", NULL, 0, &size, NULL) == FW_OK &&
                size == 2);
    assert_ok(network_join(w, (fw_client_desc){0})->result);
    stop(w);
    network_close(w);
}

static bool is_full;

static fw_result put_unless_full(void *user, const char *key, const void *bytes, size_t size,
                                 fw_error *error)
{
    if (!is_full)
        return fw_save_put(user, key, bytes, size, error);
    *error = (fw_error){"no room"};
    return FW_ERROR_OUT_OF_MEMORY;
}

TEST(no_edit_is_committed_while_its_values_cannot_be_and_the_players_are_told)
{
    network *w = serve_new_save((fw_server_desc){0});
    fw_server_destroy(w->server);
    fw_server_desc desc = {.storage = fw_save_storage(save)};
    desc.storage.put = put_unless_full;
    network_restart(w, w->world, desc);
    const endpoint *s = network_join(w, (fw_client_desc){0});
    is_full = true;
    set_stones(w, id_of(s), 1);
    assert_ok(fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set.place = quarry_place(0)}, NULL,
                             NULL));
    network_run(w, FW_TICK_RATE);
    assert_true(stats_of(s).save_failing && stats_of(s).saved == 0 && assert_file_balances() == 0);
    assert_contains(w->log, "NOT SAVED, and trying again: no room");
    is_full = false;
    network_run(w, 3 * FW_TICK_RATE);
    assert_true(!stats_of(s).save_failing && stats_of(s).saved == 1 && assert_file_balances() == 1);
    stop(w);
    network_close(w);
}

TEST(a_player_who_left_crouching_under_a_roof_returns_under_it)
{
    network *w =
        serve_new_save((fw_server_desc){.hooks.admit = leave_in_place, .mover.crouch_height = 0.9});
    w->rejoins = true;
    endpoint *s = network_join(w, (fw_client_desc){0});
    fill_with(w->world, box_from(-4, FLOOR + 2, -4, 4, FLOOR + 2, 4), "stone");
    const fw_mover low = {.position = {0.5, FLOOR + 1, 0.5}, .crouching = true};
    assert_ok(fw_server_move(w->server, id_of(s), &low, NULL));
    network_run(w, 10);
    network_cut(s);
    network_run(w, 2 * FW_TICK_RATE);
    assert_int_equal(stats_of(s).rejoins, 1);
    assert_near(player_on_server(w, s).mover.position.y, low.position.y, 1e-9);
    stop(w);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_commit_has_a_dug_block_and_its_item_or_neither),
        cmocka_unit_test(values_places_names_and_the_clock_survive_a_restart),
        cmocka_unit_test(guests_and_the_owner_of_a_name_never_share_values),
        cmocka_unit_test(a_place_that_release_1_saved_is_found_exactly),
        cmocka_unit_test(damaged_values_keep_their_player_out_and_are_not_overwritten),
        cmocka_unit_test(no_edit_is_committed_while_its_values_cannot_be_and_the_players_are_told),
        cmocka_unit_test(a_player_who_left_crouching_under_a_roof_returns_under_it),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
