/* The queues of events, and the hook that has the last word on an edit. */
#include "net/fake_network.h"

static fw_edit set_above_floor(int32_t x, int32_t up, uint16_t block)
{
    return (fw_edit){FW_EDIT_SET, .set = {{x, FLOOR + up, 3}, block}};
}

static void send_edit(const endpoint *s, fw_edit edit)
{
    assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
}

TEST(both_ends_hear_of_each_join_and_each_leave)
{
    network *w = open_floor((fw_server_desc){0});
    w->rejoins = true;
    endpoint *ann = network_join(w, (fw_client_desc){.name = "Ann"});
    const endpoint *bob = network_join(w, (fw_client_desc){.name = "Bob"});
    network_run(w, 5);
    assert_int_equal(next_on_server(w, FW_EVENT_JOINED).player.id, id_of(ann));
    assert_string_equal(next_on_server(w, FW_EVENT_JOINED).player.name, "Bob");
    assert_string_equal(next_on_client(ann, FW_EVENT_JOINED).player.name, "Ann");
    assert_int_equal(next_on_client(ann, FW_EVENT_JOINED).player.id, id_of(bob));

    assert_ok(fw_server_send(w->server, id_of(bob), &(fw_message){.kind = 9}, NULL));
    assert_ok(fw_server_kick(w->server, id_of(bob), "go home", NULL));
    assert_false(fw_server_player(w->server, id_of(bob), &(fw_player){0}));
    network_run(w, 5);
    assert_string_equal(next_on_server(w, FW_EVENT_LEFT).why, "go home");
    assert_string_equal(next_on_client(ann, FW_EVENT_LEFT).player.name, "Bob");
    assert_int_equal(next_on_client(bob, FW_EVENT_MESSAGE).message.kind, 9);
    assert_string_equal(next_on_client(bob, FW_EVENT_LEFT).player.name, "Ann");
    assert_contains(next_on_client(bob, FW_EVENT_LEFT).why, "go home");

    const uint32_t old_id = id_of(ann);
    network_cut(ann);
    network_run(w, 30);
    assert_int_equal(next_on_client(ann, FW_EVENT_LEFT).player.id, old_id);
    assert_int_equal(next_on_client(ann, FW_EVENT_JOINED).player.id, id_of(ann));
    assert_int_equal(next_on_server(w, FW_EVENT_LEFT).player.id, old_id);
    assert_int_equal(next_on_server(w, FW_EVENT_JOINED).player.id, id_of(ann));
    assert_int_not_equal(id_of(ann), old_id);
    assert_false(fw_server_poll(w->server, &(fw_event){0}));
    network_close(w);
}

TEST(an_edit_is_reported_with_its_number_and_what_it_replaced)
{
    network *w = open_floor((fw_server_desc){.clients_write_data = true});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const uint16_t stone = block_named(w->world, "stone"), chest = block_named(w->world, "chest");
    const fw_edit group[] = {set_above_floor(1, 0, FW_AIR),
                             set_above_floor(1, 0, chest),
                             {FW_EDIT_DATA, .data = {{1, FLOOR, 3}, "key", 3, false}}};
    assert_ok(fw_client_edit_group(s->client, group, COUNT(group), NULL, NULL));
    send_edit(s, set_above_floor(90, 0, stone));
    network_run(w, 5);

    fw_event event = next_on_server(w, FW_EVENT_EDIT_MADE);
    assert_true(event.replaced == stone && event.edit_number == 1 && !event.why);
    event = next_on_server(w, FW_EVENT_EDIT_MADE);
    assert_true(event.replaced == FW_AIR && event.edit.set.block == chest);
    event = next_on_server(w, FW_EVENT_EDIT_MADE);
    assert_memory_equal(event.edit.data.bytes, "key", 3);
    event = next_on_server(w, FW_EVENT_EDIT_REFUSED);
    assert_true(event.edit_number == 4 && event.player.id == id_of(s));
    assert_contains(event.why, "reach");

    for (uint64_t number = 1; number <= 3; number++)
        assert_int_equal(next_on_client(s, FW_EVENT_EDIT_MADE).edit_number, number);
    event = next_on_client(s, FW_EVENT_EDIT_REFUSED);
    assert_true(event.edit_number == 4 && event.edit.set.place.x == 90);
    assert_contains(event.why, "reach");
    network_close(w);
}

static fw_server *shop; /* the hooks' `user` is the world */

static bool charge_a_coin_each(void *user, const fw_player *player, const fw_edit *edits,
                               uint32_t count)
{
    (void)user, (void)edits;
    uint32_t coins = 0;
    (void)fw_server_value(shop, player->id, "coins", &coins, sizeof coins);
    if (coins < count)
        return false;
    coins -= count;
    assert_ok(
        fw_server_set_value(shop, player->id, "coins", &coins, sizeof coins, FW_FOR_OWNER, NULL));
    return true;
}

static void set_coins(const endpoint *s, uint32_t coins)
{
    assert_ok(
        fw_server_set_value(shop, id_of(s), "coins", &coins, sizeof coins, FW_FOR_OWNER, NULL));
}

static uint32_t coins_of(const endpoint *s)
{
    uint32_t coins = UINT32_MAX;
    (void)fw_client_value(s->client, id_of(s), "coins", &coins, sizeof coins);
    return coins;
}

TEST(a_player_pays_for_exactly_the_edits_that_are_made)
{
    network *w = open_floor(
        (fw_server_desc){.hooks.allow_group = charge_a_coin_each, .clients_write_data = true});
    shop = w->server;
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const uint16_t stone = block_named(w->world, "stone");
    set_coins(s, 3);

    /* The client still sees a block under this data. The server has none, so it cannot be made. */
    const fw_edit dig = set_above_floor(2, 0, FW_AIR);
    const fw_edit stale[] = {set_above_floor(-4, 1, stone),
                             {FW_EDIT_DATA, .data = {dig.set.place, "x", 1, false}}};
    assert_ok(fw_world_edit(w->world, &dig, 1, NULL));
    const uint64_t revision = fw_world_edit_statistics(w->world).revision;
    assert_ok(fw_client_edit_group(s->client, stale, 2, NULL, NULL));
    network_run(w, 5);
    assert_true(stats_of(s).refusals == 2 && coins_of(s) == 3);
    assert_int_equal(fw_world_edit_statistics(w->world).revision, revision);

    for (int32_t x = 0; x < 5; x++) /* all in one tick */
        send_edit(s, set_above_floor(x, 1, stone));
    network_run(w, 5);
    for (int32_t x = 0; x < 5; x++)
        assert_int_equal(fw_world_block(w->world, set_above_floor(x, 1, 0).set.place),
                         x < 3 ? stone : FW_AIR);
    assert_int_equal(coins_of(s), 0);
    network_close(w);
}

TEST(the_host_handles_a_message_before_the_hook_sees_the_next_edit)
{
    network *w = open_floor((fw_server_desc){.hooks.allow_group = charge_a_coin_each});
    shop = w->server;
    const endpoint *s = network_join(w, (fw_client_desc){0});
    (void)next_on_server(w, FW_EVENT_JOINED);
    for (int32_t x = 0; x < 4; x++) {
        assert_ok(fw_client_send(s->client, &(fw_message){0}, NULL));
        send_edit(s, set_above_floor(x, 1, block_named(w->world, "stone")));
    }
    char order[16] = "";
    for (int tick = 0; tick < 10; tick++) {
        network_run(w, 1);
        for (fw_event event; fw_server_poll(w->server, &event);) {
            order[strlen(order)] = "?jlmer"[event.kind];
            if (event.kind == FW_EVENT_MESSAGE)
                set_coins(s, 1);
        }
    }
    assert_string_equal(order, "memememe");
    assert_int_equal(stats_of(s).corrections, 0);
    network_close(w);
}

enum { TRACK_TICKS = 200 };

/* The runner's x on the server at each tick says where the shooter must have seen it. */
static double error_of_seen_at(double lag, double *out_rewind)
{
    network *w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    const endpoint *shooter = network_join(w, (fw_client_desc){0});
    const endpoint *runner = network_join(w, (fw_client_desc){0});
    w->lag = lag;
    double drawn_x = NAN, error = NAN;
    for (int n = 0; n < TRACK_TICKS; n++) {
        const double next_tick = (double)fw_server_statistics(w->server).ticks + 1;
        const fw_mover flying = {.position = {next_tick / 10, 50, 0}};
        assert_ok(
            fw_server_set_gait(w->server, id_of(runner), &(fw_mover_desc){.flies = true}, NULL));
        assert_ok(fw_server_move(w->server, id_of(runner), &flying, NULL));
        network_run(w, 1);
        if (n == TRACK_TICKS - 50) {
            drawn_x = self_of(shooter)[1].mover.position.x;
            assert_ok(fw_client_send(shooter->client, &(fw_message){0}, NULL));
        }
        for (fw_event event; fw_server_poll(w->server, &event);) {
            if (event.kind != FW_EVENT_MESSAGE)
                continue;
            error = fabs((event.seen_at - w->now) * FW_TICK_RATE + next_tick - 1 - drawn_x * 10);
            *out_rewind = w->now + 1.0 / FW_TICK_RATE - event.seen_at;
        }
    }
    network_close(w);
    return error;
}

TEST(seen_at_is_when_the_others_were_where_the_sender_drew_them)
{
    double rewind = 0;
    assert_near(error_of_seen_at(0, &rewind), 0, 0.2); /* in ticks */
    assert_near(rewind, 0.2, 0.1);
    assert_near(error_of_seen_at(0.15, &rewind), 0, 0.2);
    assert_near(rewind, 0.55, 0.1);
    assert_true(error_of_seen_at(0.7, &rewind) > 5);
    assert_near(rewind, FW_MAX_REWIND, 1e-6);
}

TEST(events_that_nobody_polls_do_not_pile_up)
{
    heap on_server = {0}, on_client = {0};
    fw_world_desc desc = meadow(FW_GROUND_SMOOTH);
    desc.allocator = heap_allocator(&on_server);
    network *w = network_open(make_world(desc), (fw_server_desc){.message_byte_rate = 1e6});
    const endpoint *s = network_join(w, (fw_client_desc){.allocator = heap_allocator(&on_client)});
    static const uint8_t bytes[20000];
    const fw_message message = {.bytes = bytes, .size = sizeof bytes};
    network_run(w, 10);
    const long before = on_server.bytes + on_client.bytes;
    for (int n = 0; n < 400; n++) {
        assert_ok(fw_client_send(s->client, &message, NULL));
        assert_ok(fw_server_send_all(w->server, &message, NULL));
        network_run(w, 1);
    }
    network_run(w, 10);
    assert_in_range(on_server.bytes + on_client.bytes - before, 0,
                    1000000); /* of 16 MB that were sent */

    assert_false(fw_server_poll(w->server, &(fw_event){0}));
    assert_ok(fw_client_send(s->client, &message, NULL));
    network_run(w, 10);
    assert_int_equal(next_on_server(w, FW_EVENT_MESSAGE).message.size, sizeof bytes);
    network_close(w);
    assert_int_equal(on_server.blocks + on_client.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_hear_of_each_join_and_each_leave),
        cmocka_unit_test(an_edit_is_reported_with_its_number_and_what_it_replaced),
        cmocka_unit_test(a_player_pays_for_exactly_the_edits_that_are_made),
        cmocka_unit_test(the_host_handles_a_message_before_the_hook_sees_the_next_edit),
        cmocka_unit_test(seen_at_is_when_the_others_were_where_the_sender_drew_them),
        cmocka_unit_test(events_that_nobody_polls_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
