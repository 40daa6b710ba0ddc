/* Clients in the server's own process, and the attachments that clients keep for their host. */
#include "net/fake_network.h"

#include "base/thread.h"
#include "io/fixture.h"

#define TICK (1.0 / FW_TICK_RATE)

static fw_client *join_locally(fw_server *server, fw_client_desc desc)
{
    fw_client *client;
    desc.local_server = server;
    assert_ok(fw_client_create(&desc, &client, NULL));
    return client;
}

static void run_with(network *w, fw_client *local, int ticks)
{
    while (ticks-- > 0) {
        network_run(w, 1);
        assert_ok(fw_client_update(local, NULL, TICK, NULL));
    }
}

static size_t players_seen(const fw_client *client)
{
    size_t count;
    fw_client_players(client, &count);
    return count;
}

TEST(local_and_distant_players_meet_and_keep_their_own_peer_numbers)
{
    network *w = open_floor((fw_server_desc){0});
    fw_client *local = join_locally(w->server, (fw_client_desc){.name = "Host"});
    run_with(w, local, 20);
    endpoint *distant[2] = {network_join(w, (fw_client_desc){.name = NULL}),
                            network_join(w, (fw_client_desc){.name = NULL})};
    const fw_edit dig = {.kind = FW_EDIT_SET, .set.place = {3, FLOOR, 3}};
    assert_int_not_equal(fw_world_block(w->world, dig.set.place), FW_AIR);
    assert_ok(fw_client_edit(local, &dig, NULL, NULL));
    run_with(w, local, 20);

    fw_player host;
    assert_true(fw_server_player(w->server, fw_client_players(local, &(size_t){0})->id, &host));
    assert_int_equal(host.peer, FW_LOCAL_PEER);
    assert_int_equal(players_seen(local), 3);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(player_on_server(w, distant[i]).peer, distant[i]->peer);
        assert_int_equal(players_seen(distant[i]->client), 3);
        assert_int_equal(fw_world_block(world_of(distant[i]), dig.set.place), FW_AIR);
    }
    assert_ok(fw_server_kick(w->server, id_of(distant[0]), NULL, NULL));
    run_with(w, local, 10);
    assert_int_equal(distant[0]->result, FW_ERROR_REFUSED);
    fw_client_destroy(local);
    network_run(w, 10);
    assert_contains(w->log, "it quit");
    assert_int_equal(players_seen(distant[1]->client), 1);
    network_close(w);
}

TEST(a_local_client_that_stalls_rejoins_and_may_outlive_its_server)
{
    network *w = open_floor((fw_server_desc){0});
    fw_client *local = join_locally(w->server, (fw_client_desc){.rejoin_seconds = 3});
    run_with(w, local, 20);
    network_run(w, 12 * FW_TICK_RATE);
    assert_int_equal(fw_server_statistics(w->server).players, 0);
    run_with(w, local, 2 * FW_TICK_RATE);
    assert_true(fw_client_statistics(local).playing);
    assert_int_equal(fw_client_statistics(local).rejoins, 1);

    network_close(w);
    fw_error error;
    for (int tick = 0; fw_client_update(local, NULL, TICK, &error) == FW_OK; tick++)
        assert_true(tick < 5 * FW_TICK_RATE);
    assert_contains(error.message, "the server has stopped");
    fw_client_destroy(local);
}

TEST(a_local_player_may_use_an_owned_name_and_is_never_replaced_from_outside)
{
    network *w = open_floor((fw_server_desc){0});
    const fw_client_desc owner = {.name = "Ann", .key_folder = "old"};
    const endpoint *first = network_join(w, owner);
    char key[FW_KEY_DIGITS + 1], key_after[FW_KEY_DIGITS + 1];
    assert_ok(fw_roster_owner(fw_server_roster(w->server), "Ann", key, NULL));
    assert_ok(fw_server_kick(w->server, id_of(first), NULL, NULL));
    network_run(w, 5);
    const char *const folders[] = {"new", "old"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        fw_client *local =
            join_locally(w->server, (fw_client_desc){.name = "Ann", .key_folder = folders[i]});
        run_with(w, local, 20);
        assert_int_equal(network_join(w, owner)->result, FW_ERROR_BUSY);
        run_with(w, local, 5);
        assert_true(fw_client_statistics(local).playing);
        fw_client_destroy(local);
        network_run(w, 5);
    }
    assert_ok(fw_roster_owner(fw_server_roster(w->server), "Ann", key_after, NULL));
    assert_string_equal(key, key_after);
    network_close(w);
}

static bool look_east(void *user, fw_player *player)
{
    (void)user;
    player->yaw = 90;
    return true;
}

TEST(the_host_sees_the_starting_yaw_however_slow_its_frames_are)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    fw_server *server;
    assert_ok(fw_server_create(world, &(fw_server_desc){.hooks.admit = look_east}, &server, NULL));
    fw_client *client = join_locally(server, (fw_client_desc){0});
    for (int frame = 0; players_seen(client) == 0; frame++) {
        assert_true(frame < 100);
        fw_server_update(server, 0.2);
        assert_ok(fw_client_update(client, &(fw_client_input){.yaw = 0}, 0.2, NULL));
    }
    assert_near(fw_client_players(client, &(size_t){0})->yaw, 90, 0);
    fw_client_destroy(client);
    fw_server_destroy(server);
    fw_world_destroy(world);
}

TEST(clients_that_come_and_go_leave_nothing_behind)
{
    heap memory = {0};
    fw_world_desc desc = meadow(FW_GROUND_BLOCKS);
    desc.allocator = heap_allocator(&memory);
    fw_world *world = make_world(desc);
    fw_server *server;
    assert_ok(fw_server_create(world, NULL, &server, NULL));
    for (int i = 0; i < FW_MAX_PEERS + 20; i++) {
        fw_client *client = join_locally(server, (fw_client_desc){.allocator = desc.allocator});
        for (int ticks = 0; ticks < (i < 12 ? i : 0); ticks++) {
            fw_server_update(server, TICK);
            assert_ok(fw_client_update(client, NULL, TICK, NULL));
        }
        fw_client_destroy(client);
        fw_server_update(server, TICK);
    }
    assert_int_equal(fw_server_statistics(server).players, 0);
    fw_server_destroy(server);
    fw_world_destroy(world);
    assert_int_equal(memory.blocks, 0);
}

typedef struct echo {
    fw_server *server;
    atomic_int turns; /* the client's less the server's, so that neither runs far ahead */
    atomic_bool done;
} echo;

static void *run_echo(void *user)
{
    echo *e = user;
    while (!e->done) {
        const bool is_due = e->turns > 0;
        fw_server_update(e->server, is_due ? TICK : 0);
        for (fw_event event; fw_server_poll(e->server, &event);)
            if (event.kind == FW_EVENT_MESSAGE)
                fw_server_send(e->server, event.player.id, &event.message, NULL);
        e->turns -= is_due;
    }
    return NULL;
}

THREADED_TEST(a_server_on_another_thread_returns_every_message_in_order)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    echo e = {0};
    assert_ok(fw_server_create(world, NULL, &e.server, NULL));
    fw_client *client = join_locally(e.server, (fw_client_desc){0});
    fwi_thread thread;
    assert_true(fwi_thread_start(&thread, run_echo, &e));
    for (uint16_t sent = 0, returned = 0; returned < 100;) {
        const bool is_due = e.turns < 4;
        assert_ok(fw_client_update(client, NULL, is_due ? TICK : 0, NULL));
        e.turns += is_due;
        sent += is_due && fw_client_send(client, &(fw_message){.kind = sent}, NULL) == FW_OK;
        for (fw_event event; fw_client_poll(client, &event);)
            if (event.kind == FW_EVENT_MESSAGE)
                assert_int_equal(event.message.kind, returned++);
    }
    fw_client_destroy(client);
    e.done = true;
    fwi_thread_join(thread);
    fw_server_destroy(e.server);
    fw_world_destroy(world);
}

/* Each attachment must be new, or hold the id that was written into it. Returns 1 if it is new. */
static int sign(void *attachment, uint64_t id)
{
    uint64_t *owner = attachment;
    const bool is_new = *owner == 0;
    assert_true(is_new || *owner == id);
    *owner = id;
    return is_new;
}

TEST(each_player_and_entity_keeps_one_attachment_while_it_is_shown)
{
    network *w = open_floor((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){.attachment_size = sizeof(uint64_t)});
    assert_null(self_of(network_join(w, (fw_client_desc){.name = NULL}))->attachment);
    fw_entity_id ids[12] = {0};
    uint64_t dice = 9;
    int added = 0, fresh = 0;
    for (int tick = 0; tick < 400; tick++) {
        if (tick % 10 == 0 && tick < 380) {
            fw_entity_id *id = &ids[random_below(&dice, COUNT(ids))];
            fw_server_remove_entity(w->server, *id);
            assert_ok(fw_server_add_entity(w->server, &(fw_entity_desc){.entity.position.y = FLOOR},
                                           id, NULL));
            added++;
        }
        network_run(w, 1);
        size_t count;
        const fw_player *players = fw_client_players(s->client, &count);
        for (size_t i = 0; i < count; i++)
            fresh += sign(players[i].attachment, ~(uint64_t)players[i].id);
        const fw_entity *entities = fw_client_entities(s->client, &count);
        for (size_t i = 0; i < count; i++)
            fresh += sign(entities[i].attachment, entities[i].id);
    }
    assert_int_equal(fresh, added + 2);
    network_close(w);
}

TEST(a_stall_of_the_whole_process_does_not_drop_a_local_client)
{
    network *w = open_floor((fw_server_desc){0});
    fw_client *local = join_locally(w->server, (fw_client_desc){.rejoin_seconds = FW_NONE});
    for (int stalls = 0; stalls < 8; stalls++) { /* during the handshake, and in play */
        run_with(w, local, 1);
        network_run(w, 1);
        fw_server_update(w->server, 600);
        assert_ok(fw_client_update(local, NULL, 600, NULL));
    }
    assert_true(fw_client_statistics(local).playing);
    fw_client_destroy(local);
    network_close(w);
}

TEST(a_client_that_is_sent_away_before_play_starts_gets_only_the_last_message)
{
    network *w = open_floor((fw_server_desc){0});
    (void)network_join(w, (fw_client_desc){0});
    (void)next_on_server(w, FW_EVENT_JOINED);
    fw_client *local = join_locally(w->server, (fw_client_desc){0});
    fw_event event;
    /* Between two ticks the server admits it, but sends none of the edits that it waits for. */
    for (int tick = 0; tick < 100 && !fw_server_poll(w->server, &event); tick++) {
        run_with(w, local, 1);
        fw_server_update(w->server, 0);
    }
    assert_ok(fw_server_send(w->server, event.player.id, &(fw_message){.kind = 7}, NULL));
    assert_ok(fw_server_kick(w->server, event.player.id, NULL, NULL));
    network_run(w, 1);
    assert_int_equal(fw_client_update(local, NULL, TICK, NULL), FW_ERROR_REFUSED);
    assert_null(fw_client_world(local));
    assert_true(fw_client_poll(local, &event));
    assert_true(event.kind == FW_EVENT_MESSAGE && event.message.kind == 7);
    assert_false(fw_client_poll(local, &event));
    fw_client_destroy(local);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_and_distant_players_meet_and_keep_their_own_peer_numbers),
        cmocka_unit_test(a_local_client_that_stalls_rejoins_and_may_outlive_its_server),
        cmocka_unit_test(a_local_player_may_use_an_owned_name_and_is_never_replaced_from_outside),
        cmocka_unit_test(the_host_sees_the_starting_yaw_however_slow_its_frames_are),
        cmocka_unit_test(clients_that_come_and_go_leave_nothing_behind),
        cmocka_unit_test(a_server_on_another_thread_returns_every_message_in_order),
        cmocka_unit_test(each_player_and_entity_keeps_one_attachment_while_it_is_shown),
        cmocka_unit_test(a_stall_of_the_whole_process_does_not_drop_a_local_client),
        cmocka_unit_test(a_client_that_is_sent_away_before_play_starts_gets_only_the_last_message),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
