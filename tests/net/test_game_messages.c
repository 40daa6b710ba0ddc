/* The game's own messages: what arrives, the rates, and what a slow or large one costs others. */
#include "net/fake_network.h"

#include <unistd.h>

static uint8_t noise[FW_MAX_GAME_MESSAGE + UINT16_MAX];

static network *open_meadow(fw_server_desc desc, heap *memory)
{
    uint64_t dice = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_below(&dice, 256);
    fw_world_desc world = meadow(FW_GROUND_BLOCKS);
    world.allocator = memory ? heap_allocator(memory) : (fw_allocator){0};
    return network_open(make_world(world), desc);
}

/* Its kind says where in the noise its bytes start. */
static fw_message numbered(uint16_t kind, size_t size, bool unreliable)
{
    return (fw_message){kind, noise + kind, size, unreliable};
}

enum { MESSAGES = 400 };

/* What one end has sent, and the other has got. */
typedef struct ledger {
    fw_message sent[MESSAGES];
    bool arrived[MESSAGES];
    uint16_t count;
    int last_reliable;
} ledger;

static void check_off(ledger *l, const fw_event *event)
{
    const fw_message *got = &event->message;
    if (event->kind != FW_EVENT_MESSAGE)
        return;
    assert_true(got->kind < l->count && !l->arrived[got->kind]);
    l->arrived[got->kind] = true;
    const fw_message *sent = &l->sent[got->kind];
    assert_true(got->size == sent->size && got->unreliable == sent->unreliable);
    assert_int_equal(memcmp(got->bytes, sent->bytes, got->size), 0);
    assert_int_equal((uintptr_t)got->bytes % _Alignof(max_align_t), 0);
    assert_true(got->unreliable || got->kind > l->last_reliable);
    l->last_reliable = got->unreliable ? l->last_reliable : got->kind;
}

static const fw_message *draw_message(ledger *l, uint64_t *dice)
{
    static const size_t sizes[] = {0, 1, 40, 960, 961, 1023, 1024, 1025, 2048, 17000};
    const size_t size =
        l->count % 199 == 100 ? FW_MAX_GAME_MESSAGE : sizes[random_below(dice, COUNT(sizes))];
    l->sent[l->count] = numbered(l->count, size, l->count % 2);
    return &l->sent[l->count];
}

static void assert_settled(const ledger *l)
{
    int lost = 0;
    assert_int_equal(l->count, MESSAGES);
    for (int i = 0; i < MESSAGES; i++) {
        assert_true(l->arrived[i] || (l->sent[i].unreliable && l->sent[i].size <= 960));
        lost += !l->arrived[i];
    }
    assert_in_range(lost, 1, MESSAGES / 16);
}

TEST(messages_of_any_size_arrive_whole_once_and_in_order_over_a_bad_link)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    const endpoint *s = network_join(w, (fw_client_desc){0});
    w->lag = 0.15, w->loss = 0.1, w->doubling = 0.5;
    static ledger up = {.last_reliable = -1}, down = {.last_reliable = -1};
    uint64_t dice = 5;
    for (int tick = 0; tick < 120 * FW_TICK_RATE; tick++) {
        for (int n = 0; n < 3 && up.count < MESSAGES; n++)
            up.count += fw_client_send(s->client, draw_message(&up, &dice), NULL) == FW_OK;
        for (int n = 0; n < 3 && down.count < MESSAGES; n++)
            down.count +=
                fw_server_send(w->server, id_of(s), draw_message(&down, &dice), NULL) == FW_OK;
        network_run(w, 1);
        for (fw_event event; fw_server_poll(w->server, &event);)
            check_off(&up, &event);
        for (fw_event event; fw_client_poll(s->client, &event);)
            check_off(&down, &event);
    }
    assert_ok(s->result);
    assert_settled(&up);
    assert_settled(&down);
    network_close(w);
}

static unsigned kinds_received(const endpoint *s)
{
    unsigned kinds = 0;
    for (fw_event event; fw_client_poll(s->client, &event);)
        kinds |= event.kind == FW_EVENT_MESSAGE && event.player.id == 0 ? event.message.kind : 0;
    return kinds;
}

TEST(a_message_goes_to_one_player_to_those_near_or_to_all)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    const endpoint *near = network_join(w, (fw_client_desc){0});
    const endpoint *far = network_join(w, (fw_client_desc){0});
    assert_ok(fw_server_move(w->server, id_of(far), &(fw_mover){.position = {100, 9, 0}}, NULL));
    for (int unreliable = 0; unreliable < 2; unreliable++) {
        const fw_message one = numbered(1, 9, unreliable), nearby = numbered(2, 9, unreliable),
                         all = numbered(4, 9, unreliable);
        assert_ok(fw_server_send(w->server, id_of(far), &one, NULL));
        assert_ok(fw_server_send_near(w->server, (fw_vec3){0}, 90, &nearby, NULL));
        assert_ok(fw_server_send_near(w->server, (fw_vec3){0, 500, 0}, 90, &one, NULL));
        assert_ok(fw_server_send_all(w->server, &all, NULL));
        network_run(w, 3);
        assert_true(kinds_received(near) == 6 && kinds_received(far) == 5);
    }
    network_close(w);
}

TEST(a_bad_message_is_refused_and_the_connection_stays)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    const endpoint *s = network_add(w, (fw_client_desc){0});
    const fw_message huge = numbered(0, FW_MAX_GAME_MESSAGE + 1, false), empty = {0};
    assert_int_equal(fw_client_send(s->client, &empty, NULL), FW_ERROR_NETWORK);
    network_run(w, 30);
    fw_error error;
    assert_int_equal(fw_client_send(s->client, &huge, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "1048577");
    assert_int_equal(fw_server_send_all(w->server, &huge, NULL), FW_ERROR_LIMIT);
    assert_int_equal(fw_client_send(s->client, NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_server_send_all(w->server, &(fw_message){.size = 1}, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_server_send(w->server, 99, &empty, NULL), FW_ERROR_NOT_FOUND);
    assert_int_equal(fw_server_send_near(w->server, (fw_vec3){0}, NAN, &empty, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    network_run(w, 3);
    assert_true(s->result == FW_OK && kinds_received(s) == 0);
    network_close(w);
}

/* The link stalls for 9 s at a time, and then delivers all at once. */
static void send_flat_out(fw_server_desc rates, size_t size, bool unreliable, double least_rate)
{
    enum { SECONDS = 40 };
    network *w = open_meadow(rates, NULL);
    endpoint *s = network_join(w, (fw_client_desc){0});
    s->pace = 1.02;
    const fw_message message = numbered(0, size, unreliable);
    double sent = 0, got = 0;
    for (int tick = 0; tick < (SECONDS + 20) * FW_TICK_RATE; tick++) {
        fw_result result = FW_ERROR_BUSY;
        while (tick < SECONDS * FW_TICK_RATE &&
               !(result = fw_client_send(s->client, &message, NULL)))
            sent++;
        assert_int_equal(result, FW_ERROR_BUSY);
        const int stalled = tick % (20 * FW_TICK_RATE) - 10 * FW_TICK_RATE;
        w->lag = stalled > 0 ? fmax(9 - (double)stalled / FW_TICK_RATE, 0) : 0;
        w->lag = fmin(w->lag, 7.5); /* a datagram can take a quarter longer */
        network_run(w, 1);
        for (fw_event event; fw_server_poll(w->server, &event);)
            got += event.kind == FW_EVENT_MESSAGE;
    }
    if (s->result != FW_OK)
        FAIL("%s", s->error.message);
    assert_true(unreliable ? got > sent / 2 : got == sent);
    assert_true(sent >= least_rate * SECONDS);
    assert_true(sent <= (SECONDS * 1.02 + 2) * rates.message_rate);
    assert_true(sent * (double)size <=
                (SECONDS * 1.02 + 2) * rates.message_byte_rate + FW_MAX_GAME_MESSAGE);
    network_close(w);
}

TEST(a_client_that_sends_all_it_may_is_told_busy_and_never_dropped)
{
    const fw_server_desc usual = {.message_rate = 100, .message_byte_rate = 128000};
    send_flat_out(usual, 8, false, 50);
    send_flat_out(usual, 900, true, 99);
    send_flat_out(usual, 100000, false, 1);
    send_flat_out((fw_server_desc){.message_rate = 1, .message_byte_rate = 1e3}, 8, false, 1);
    send_flat_out((fw_server_desc){.message_rate = 1000, .message_byte_rate = 1e7}, 20000, false,
                  9);
}

TEST(a_slow_reader_costs_bounded_memory_and_holds_nobody_up)
{
    heap memory = {0};
    network *w = open_meadow((fw_server_desc){0}, &memory);
    const endpoint *quick = network_join(w, (fw_client_desc){0});
    endpoint *slow = network_join(w, (fw_client_desc){0});
    slow->deaf = true;
    const fw_message large = numbered(0, FW_MAX_GAME_MESSAGE, false),
                     small = numbered(0, 900, true);
    const long before = memory.bytes;
    int count = 0;
    while (fw_server_send(w->server, id_of(slow), &large, NULL) == FW_OK)
        assert_true(++count <= 4);
    for (count = 0; fw_server_send(w->server, id_of(slow), &small, NULL) == FW_OK;)
        assert_true(++count < 100);

    int sent = 0, got = 0;
    for (int tick = 0; tick < 8 * FW_TICK_RATE; tick++) {
        while (sent < 20 && fw_server_send_all(w->server, &large, NULL) == FW_OK)
            sent++;
        network_run(w, 1);
        assert_true(memory.bytes - before < 36 << 20);
        for (fw_event event; fw_client_poll(quick->client, &event);)
            got += event.kind == FW_EVENT_MESSAGE;
    }
    assert_true(got == 20 && quick->result == FW_OK);
    assert_contains(w->log, "p1\nit is too slow");
    network_close(w);
    assert_int_equal(memory.blocks, 0);
}

TEST(a_large_message_each_way_stops_neither_walking_nor_editing)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    endpoint *s = network_join(w, (fw_client_desc){0});
    w->lag = 0.05, w->bandwidth = 60000;
    const fw_message large = numbered(0, FW_MAX_GAME_MESSAGE, false);
    assert_ok(fw_client_send(s->client, &large, NULL));
    assert_ok(fw_server_send_all(w->server, &large, NULL));
    for (int second = 0; second < 24; second += 2) {
        s->input.mover.move.x = second % 4 ? -0.2 : 0.2;
        const fw_edit edit = {FW_EDIT_SET, .set = {{0, 8, 3}, (uint16_t)(second % 4 / 2)}};
        assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
        for (int tick = 0; tick < 2 * FW_TICK_RATE; tick++) {
            const double x = self_of(s)->mover.position.x;
            network_run(w, 1);
            assert_true(tick < 5 || self_of(s)->mover.position.x != x);
        }
        assert_int_equal(stats_of(s).answered, stats_of(s).edits);
    }
    assert_int_equal(stats_of(s).corrections, 0);
    assert_int_equal(next_on_server(w, FW_EVENT_MESSAGE).message.size, FW_MAX_GAME_MESSAGE);
    assert_int_equal(next_on_client(s, FW_EVENT_MESSAGE).message.size, FW_MAX_GAME_MESSAGE);
    network_close(w);
}

TEST(a_message_sent_just_before_leaving_arrives)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    endpoint *s = network_join(w, (fw_client_desc){0});
    assert_ok(fw_client_send(s->client, &(fw_message){7, "bye", 4, false}, NULL));
    fw_client_destroy(s->client);
    s->client = NULL;
    network_run(w, 2);
    assert_string_equal(next_on_server(w, FW_EVENT_MESSAGE).message.bytes, "bye");
    assert_string_equal(next_on_server(w, FW_EVENT_LEFT).why, "it quit");
    network_close(w);
}

TEST(the_largest_message_comes_back_whole_over_udp)
{
    network *w = open_meadow((fw_server_desc){0}, NULL);
    fw_server_destroy(w->server);
    fw_enet *listener, *caller;
    fw_client *client;
    assert_ok(fw_enet_create(&(fw_enet_desc){"127.0.0.1:0", .listen = true}, &listener, NULL));
    const fw_enet_stats where = fw_enet_statistics(listener);
    assert_ok(fw_enet_create(&(fw_enet_desc){.address = where.address}, &caller, NULL));
    assert_ok(fw_server_create(
        w->world, &(fw_server_desc){.transport = fw_enet_transport(listener)}, &w->server, NULL));
    assert_ok(
        fw_client_create(&(fw_client_desc){.transport = fw_enet_transport(caller)}, &client, NULL));
    static ledger echoes = {.count = 2, .last_reliable = -1};
    echoes.sent[0] = numbered(0, FW_MAX_GAME_MESSAGE, false);
    echoes.sent[1] = numbered(1, 960, true);
    for (int turn = 0; !echoes.arrived[0] || !echoes.arrived[1]; turn++, usleep(2000)) {
        assert_true(turn < 10000);
        assert_ok(fw_client_update(client, NULL, 0.01, NULL));
        (void)fw_server_update(w->server, 0.01);
        for (fw_event event; fw_server_poll(w->server, &event);)
            if (event.kind == FW_EVENT_MESSAGE)
                assert_ok(fw_server_send(w->server, event.player.id, &event.message, NULL));
        for (fw_event event; fw_client_poll(client, &event);) {
            for (int i = 0; event.kind == FW_EVENT_JOINED && i < echoes.count; i++)
                assert_ok(fw_client_send(client, &echoes.sent[i], NULL));
            check_off(&echoes, &event);
        }
    }
    fw_client_destroy(client);
    network_close(w);
    fw_enet_destroy(caller);
    fw_enet_destroy(listener);
}

/* Returns whether the allocation that fails was reached. */
static bool chat_while_one_allocation_fails(network *w, heap *memory, long failing)
{
    endpoint *s = &w->endpoints[0];
    const fw_message message = numbered(3, 3000, false);
    memory->failing_call = memory->calls + failing;
    const bool up = fw_client_send(s->client, &message, NULL) == FW_OK;
    const bool down = fw_server_send_all(w->server, &message, NULL) == FW_OK;
    const bool is_set =
        fw_server_set_value(w->server, id_of(s), "a", noise, 9, FW_FOR_ALL, NULL) == FW_OK;
    network_run(w, 6);
    const bool was_reached = memory->calls >= memory->failing_call;
    memory->failing_call = 0;
    if (s->result == FW_OK) {
        assert_true(!up || next_on_server(w, FW_EVENT_MESSAGE).message.size == 3000);
        assert_true(!down || next_on_client(s, FW_EVENT_MESSAGE).message.size == 3000);
        assert_int_equal(fw_client_value(s->client, id_of(s), "a", NULL, 0), is_set ? 9 : 0);
    }
    return was_reached;
}

TEST(lack_of_memory_fails_the_call_or_the_connection_and_leaks_nothing)
{
    long failing = 0;
    for (bool was_reached = true; was_reached;) {
        heap memory = {0};
        network *w = open_meadow((fw_server_desc){0}, &memory);
        (void)network_join(w, (fw_client_desc){.allocator = heap_allocator(&memory)});
        network_run(w, 10);
        was_reached = chat_while_one_allocation_fails(w, &memory, ++failing);
        network_close(w);
        assert_int_equal(memory.blocks, 0);
    }
    assert_true(failing > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_of_any_size_arrive_whole_once_and_in_order_over_a_bad_link),
        cmocka_unit_test(a_message_goes_to_one_player_to_those_near_or_to_all),
        cmocka_unit_test(a_bad_message_is_refused_and_the_connection_stays),
        cmocka_unit_test(a_client_that_sends_all_it_may_is_told_busy_and_never_dropped),
        cmocka_unit_test(a_slow_reader_costs_bounded_memory_and_holds_nobody_up),
        cmocka_unit_test(a_large_message_each_way_stops_neither_walking_nor_editing),
        cmocka_unit_test(a_message_sent_just_before_leaving_arrives),
        cmocka_unit_test(the_largest_message_comes_back_whole_over_udp),
        cmocka_unit_test(lack_of_memory_fails_the_call_or_the_connection_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
