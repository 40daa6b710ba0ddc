/* One end has the session keys but sends malformed messages. The other end must check them all. */
#include "net/fake_network.h"

#include "codec/differences.h"
#include "net/client/client.h"
#include "net/wire/fields.h"
#include "net/wire/record_keys.h"
#include "world/world.h"

static void corrupt(fwi_writer *message, uint64_t *dice)
{
    uint8_t *bytes = message->buffer.data;
    const double roll = random_between(dice, 0, 1);
    if (roll < 0.1)
        message->size = (size_t)random_between(dice, 0, (double)message->size);
    for (int n = 0; roll >= 0.1 && n < 1 + (roll > 0.7); n++)
        bytes[(size_t)random_between(dice, 0, (double)message->size)] =
            roll < 0.3 ? 255 : (uint8_t)random_between(dice, 0, 256);
}

static void reconnect_all(network *w)
{
    for (endpoint *s = w->endpoints + 1; s < w->endpoints + w->endpoint_count; s++) {
        fw_client_destroy(s->client);
        s->client = NULL;
    }
    network_run(w, 3);
    for (endpoint *s = w->endpoints + 1; s < w->endpoints + w->endpoint_count; s++)
        while (endpoint_transport(s).receive(s, &(fw_peer_event){0}))
            continue;
    w->endpoint_count = 1;
}

TEST(no_message_of_a_client_harms_the_server_or_edits_beyond_its_reach)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        network *w = network_open(make_world(meadow(ground)),
                                  (fw_server_desc){.edit_rate = 100, .reach = 8});
        const endpoint *bystander = network_join(w, (fw_client_desc){0});
        endpoint *s = network_join(w, (fw_client_desc){0});
        uint64_t dice = 1;
        int dropped = 0;
        for (int n = 0; n < 300; n++) {
            fwi_connection *c = &s->client->connection;
            fwi_game_state *game = &s->client->game;
            fwi_writer *out = n % 4 ? fwi_connection_begin_message(c, FWI_MESSAGE_EDIT)
                                    : fwi_connection_begin_datagram(c);
            const fw_edit edit = random_edit(w->world, &dice, 5);
            if (n % 4)
                fwi_put_count(out, game->prediction.input_count);
            if (n % 4 && edit.kind != FW_EDIT_STAMP) {
                fwi_edit_write(&edit, out);
                fwi_put_fixed(out, 0, 3); /* it is alone, saw nothing, and has no number */
            } else {
                fwi_put_count(out, game->prediction.inputs_done);
                fwi_put_count(out, 1);
                fwi_put_bytes(out, &(fwi_input){.edits = (uint8_t)game->pending.edits},
                              sizeof(fwi_input));
            }
            corrupt(out, &dice);
            if (n % 4) {
                fwi_connection_queue_message(c);
                game->pending.ring[++game->pending.edits % FW_MAX_PENDING_EDITS].edit =
                    (fw_edit){0};
            } else {
                fwi_connection_send_datagram(c);
            }
            network_run(w, 3);
            if (s->result == FW_OK)
                continue;
            dropped++;
            reconnect_all(w);
            s = network_join(w, (fw_client_desc){0});
        }
        const fw_server_stats stats = fw_server_statistics(w->server);
        assert_true(dropped > 30 && stats.edits > 10 && stats.refused_edits > 10);
        assert_contains(w->log, "makes no sense");
        assert_ok(bystander->result);
        assert_true(survey_hash(world_of(bystander), 24) == survey_hash(w->world, 24));
        const fwi_cells edited = fwi_edits_bounds(w->world->edits);
        assert_true(edited.low[0] > -30 && edited.high[0] < 30 && edited.high[1] < 60);
        network_close(w);
    }
}

TEST(floods_forgeries_and_silence_end_only_that_connection)
{
    network *w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    const endpoint *bystander = network_join(w, (fw_client_desc){0});
    static const uint8_t junk[2 * FW_MAX_MESSAGE] = {FWI_PACKET_STREAM};
    const char *const reasons[] = {"too many messages", "damaged", "damaged", "makes no sense",
                                   "makes no sense"};
    for (size_t i = 0; i < COUNT(reasons); i++) {
        endpoint *s = network_join(w, (fw_client_desc){0});
        fwi_link *link = &s->client->connection.link;
        for (int n = 0; i == 0 && n < 1500; n++)
            fwi_link_send(link, FWI_PACKET_DATAGRAM, junk + 1, 3);
        if (i == 1 || i == 2)
            link->transport->send(s, 0, junk, i == 1 ? 40 : sizeof junk, true);
        if (i == 3) /* a message that would be a gigabyte long */
            fwi_put_count(&link->outbox, 2000000000);
        for (int n = 0; i == 4 && n < 100; n++) { /* edits whose turn never comes */
            fwi_put_count(fwi_message_begin(&s->client->connection.message, FWI_MESSAGE_EDIT), 60);
            fwi_edit_write(&(fw_edit){FW_EDIT_FELL, .fell.id = 1}, &s->client->connection.message);
            fwi_put_fixed(&s->client->connection.message, 0, 3);
            fwi_connection_queue_message(&s->client->connection);
        }
        network_run(w, 3);
        assert_int_equal(s->result, FW_ERROR_REFUSED);
        assert_contains(s->error.message, reasons[i]);
    }
    const endpoint *mute = network_connect(w);
    network_run(w, 11 * FW_TICK_RATE);
    assert_true(!mute->connected && bystander->result == FW_OK);
    network_close(w);
}

TEST(no_area_that_a_client_asks_for_harms_the_server)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    uint64_t dice = 3;
    for (int n = 0; n < 30; n++) {
        const fw_edit edit = random_edit(w->world, &dice, 3000);
        assert_ok(fw_world_edit(w->world, &edit, 1, NULL));
    }
    const endpoint *bystander = network_join(w, (fw_client_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    int dropped = 0;
    for (int n = 0; n < 54; n++) {
        fwi_writer *out = fwi_message_begin(&s->client->connection.message, FWI_MESSAGE_AREAS);
        fwi_put_count(out, 0);
        for (int i = 0; i < n % (FWI_MAX_AREAS + 2); i++)
            fwi_area_write(
                &(fwi_area){
                    {n * 1170000, -n, 0}, {(uint8_t)(4 * n)}, {255}, 7, (uint8_t)(4 * n), 99},
                out);
        corrupt(out, &dice);
        fwi_connection_queue_message(&s->client->connection);
        network_run(w, 3);
        if (s->result == FW_OK)
            continue;
        dropped++;
        reconnect_all(w);
        s = network_join(w, (fw_client_desc){0});
    }
    assert_in_range(dropped, 5, 45);
    assert_ok(bystander->result);
    network_close(w);
}

static void queue_fragment(const endpoint *s, uint64_t message_size, uint64_t after_input,
                           size_t size)
{
    static const uint8_t zeros[FWI_FRAGMENT_BYTES + 1];
    fwi_connection *c = &s->client->connection;
    fwi_writer *out = fwi_connection_begin_message(c, FWI_MESSAGE_FRAGMENT);
    if (message_size > 0) { /* it is the first */
        fwi_put_count(out, message_size);
        fwi_put_count(out, 0);
        fwi_put_count(out, after_input);
        fwi_put_count(out, UINT64_MAX); /* it claims to have seen the far future */
    }
    fwi_put_bytes(out, zeros, size);
    fwi_connection_queue_message(c);
}

static void send_too_large_a_message(const endpoint *s)
{
    queue_fragment(s, FW_MAX_GAME_MESSAGE + 1, 0, FWI_FRAGMENT_BYTES);
}

static void send_more_than_announced(const endpoint *s)
{
    queue_fragment(s, 5, 0, 6);
}

static void send_too_short_a_fragment(const endpoint *s)
{
    queue_fragment(s, 5000, 0, FWI_FRAGMENT_BYTES);
    queue_fragment(s, 0, 0, 10);
}

static void send_too_large_a_datagram(const endpoint *s)
{
    static const uint8_t zeros[FWI_MAX_DATAGRAM_MESSAGE + 3];
    fwi_link_send(&s->client->connection.link, FWI_PACKET_GAME_DATAGRAM, zeros, sizeof zeros);
}

static void flood_with_messages_whose_turn_never_comes(const endpoint *s)
{
    for (int n = 0; n < 600; n++)
        queue_fragment(s, 1, UINT64_MAX, 1);
}

static void flood_with_bytes(const endpoint *s)
{
    enum { FRAGMENTS = FW_MAX_GAME_MESSAGE / FWI_FRAGMENT_BYTES };
    for (int n = 0; n < 4 * FRAGMENTS; n++)
        queue_fragment(s, n % FRAGMENTS ? 0 : FW_MAX_GAME_MESSAGE, 0, FWI_FRAGMENT_BYTES);
}

static void flood_with_datagrams(const endpoint *s)
{
    for (int n = 0; n < 1500; n++)
        fwi_link_send(&s->client->connection.link, FWI_PACKET_GAME_DATAGRAM, "\0", 2);
}

TEST(a_malformed_oversized_or_flooding_message_drops_only_its_sender)
{
    const struct {
        void (*misbehave)(const endpoint *s);
        const char *reason;
        bool has_whole_messages;
    } cases[] = {{send_too_large_a_message, "makes no sense", false},
                 {send_more_than_announced, "makes no sense", false},
                 {send_too_short_a_fragment, "makes no sense", false},
                 {send_too_large_a_datagram, "makes no sense", false},
                 {flood_with_messages_whose_turn_never_comes, "too many messages", true},
                 {flood_with_bytes, "too many messages", true},
                 {flood_with_datagrams, "too many messages", true}};
    network *w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    const endpoint *bystander = network_join(w, (fw_client_desc){0});
    for (size_t i = 0; i < COUNT(cases); i++) {
        const endpoint *s = network_join(w, (fw_client_desc){0});
        (void)next_on_server(w, FW_EVENT_JOINED);
        cases[i].misbehave(s);
        assert_ok(fw_client_send(bystander->client, &(fw_message){.kind = 1}, NULL));
        network_run(w, 3);
        assert_int_equal(s->result, FW_ERROR_REFUSED);
        assert_contains(s->error.message, cases[i].reason);
        int counts[2] = {0};
        for (fw_event event; fw_server_poll(w->server, &event);) {
            counts[event.player.id == id_of(bystander)] += event.kind == FW_EVENT_MESSAGE;
            assert_true(event.seen_at < w->now + 0.1);
        }
        assert_true((counts[0] > 0) == cases[i].has_whole_messages && counts[1] == 1);
    }
    network_close(w);
}

/* One valid item of each kind that carries the game's own state. */
static void write_game_items(fwi_writer *out)
{
    fwi_put_fixed(out, FWI_ITEM_MESSAGE_RATES, 1);
    fwi_put_double(out, 10);
    fwi_put_double(out, 1e4);
    fwi_put_bytes(out, (uint8_t[]){FWI_ITEM_RECEIVED, 0, 0, FWI_ITEM_VALUE, 1, 5}, 6);
    fwi_value_write(&(fwi_player_value){"hp", (char[]){9, 9}, 2, FW_FOR_ALL}, out);
    fwi_put_fixed(out, FWI_ITEM_CLOCK, 1);
    fwi_clock_write(&(fw_clock){12, 3, 600}, out);
    fwi_put_bytes(out, (uint8_t[]){FWI_ITEM_GAIT, 0}, 2);
    fwi_mover_desc_write(&(fw_mover_desc){.speed = 3, .height = 1}, out);
    fwi_put_bytes(out, (uint8_t[]){FWI_ITEM_FRAGMENT, 2, 7, 0, 0, 'h', 'i'}, 7);
}

TEST(no_message_value_clock_or_gait_of_a_server_harms_a_client)
{
    network *w = network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){0});
    fw_client *c = network_join(w, (fw_client_desc){0})->client;
    uint64_t dice = 4;
    int refused = 0;
    for (int n = 0; n < 5000; n++) {
        fwi_writer *out = fwi_packet_begin(&c->connection.message);
        write_game_items(out);
        if (n > 0)
            corrupt(out, &dice);
        fwi_reader in = {out->buffer.data, out->size, false};
        refused += fwi_game_read_update(&c->game, &in, &(bool){0}, NULL) != FW_OK || in.failed;
        assert_true(n > 0 || refused == 0);
        fwi_game_pass_time(&c->game, 1);
        fwi_exchange_clear(&c->game.messages);
        fw_clock clock;
        assert_true(fw_client_clock(c, &clock) && clock.hour >= 0 && clock.hour < 24);
        for (fw_event event; fw_client_poll(c, &event);)
            assert_true(event.message.size < out->size);
    }
    assert_in_range(refused, 1000, 4500);
    network_close(w);
}

TEST(guessing_passwords_is_slow)
{
    network *w =
        network_open(make_world(meadow(FW_GROUND_SMOOTH)), (fw_server_desc){.password = "secret"});
    fwi_key_pair keys;
    fwi_key_pair_make(&keys);
    uint8_t hello[13 + FWI_KEY_BYTES] = "\1farwood\0\3\0\0", guess[40] = {FWI_PACKET_STREAM, 1};
    memcpy(hello + 13, keys.public, FWI_KEY_BYTES);
    int guesses = 0;
    while (w->now < 10) {
        endpoint *s = network_connect(w);
        const fw_transport transport = endpoint_transport(s);
        transport.send(s, 0, hello, sizeof hello, true);
        while (s->received == 0)
            network_run(w, 1);
        transport.send(s, 0, guess, sizeof guess, true);
        network_run(w, 1);
        guesses += !s->connected;
    }
    assert_in_range(guesses, 30, 42);
    network_close(w);
}

TEST(no_update_of_a_server_harms_a_client)
{
    for (fw_ground ground = 0; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world *source = make_world(meadow(ground));
        network *w = network_open(make_world(meadow(ground)), (fw_server_desc){0});
        fw_client *c = network_join(w, (fw_client_desc){0})->client;
        uint64_t dice = 2;
        for (int n = 0; n < 30; n++) {
            const fw_edit edit = random_edit(source, &dice, 9);
            assert_ok(fw_world_edit(source, &edit, 1, NULL));
        }
        int refused = 0;
        for (int n = 0; n < 3000; n++) {
            const fwi_record_kind kind = n & 1    ? FWI_TREE_RECORD
                                         : ground ? FWI_BLOCK_RECORD
                                                  : FWI_GROUND_RECORD;
            fwi_record record;
            fwi_writer *out = fwi_packet_begin(&c->connection.message);
            fwi_put_fixed(out, FWI_ITEM_FORGET, 1);
            fwi_record_key last = {0};
            fwi_replication_begin(source);
            assert_true(fwi_replication_read(
                source, fwi_replication_key_at(source, kind, (fw_vec3){0}), &record));
            fwi_replication_end(source);
            fwi_key_write(record.key, &last, out);
            fwi_put_fixed(out, FWI_ITEM_RECORD, 1);
            fwi_key_write(record.key, &last, out);
            fwi_difference_write(&record, NULL, out);
            fwi_words_release(out->allocator, record.words);
            fwi_put_bytes(out, "\5\7\1Bo", 6);
            corrupt(out, &dice);
            fwi_reader in = {out->buffer.data, out->size, false};
            fw_result result = FW_OK;
            if (n % 8)
                result = fwi_game_read_update(&c->game, &in, &(bool){0}, NULL);
            else
                fwi_game_read_datagram(&c->game, &in);
            refused += in.failed || result != FW_OK;
            if (n % 100 == 0)
                (void)survey_hash(fw_client_world(c), 9);
        }
        assert_in_range(refused, 2000, 2990);
        network_close(w);
        fw_world_destroy(source);
    }
}

TEST(datagrams_count_towards_the_rate_of_bytes_even_after_a_stall)
{
    network *w = open_floor((fw_server_desc){.message_byte_rate = 1e4});
    const endpoint *honest = network_join(w, (fw_client_desc){0});
    const endpoint *greedy = network_join(w, (fw_client_desc){0});
    static const uint8_t zeros[FWI_MAX_DATAGRAM_MESSAGE];
    const fw_message message = {.bytes = zeros, .size = sizeof zeros, .unreliable = true};
    for (int tick = 0; tick < 30 * FW_TICK_RATE; tick++) {
        while (fw_client_send(honest->client, &message, NULL) == FW_OK)
            continue;
        for (int n = 0; n < 3 && greedy->result == FW_OK; n++)
            fwi_link_send(&greedy->client->connection.link, FWI_PACKET_GAME_DATAGRAM, zeros,
                          sizeof zeros);
        w->lag =
            tick / FW_TICK_RATE % 10 == 4 ? 1 - (double)(tick % FW_TICK_RATE) / FW_TICK_RATE : 0;
        network_run(w, 1);
    }
    assert_ok(honest->result);
    assert_int_equal(greedy->result, FW_ERROR_REFUSED);
    assert_contains(greedy->error.message, "too many messages");
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_message_of_a_client_harms_the_server_or_edits_beyond_its_reach),
        cmocka_unit_test(floods_forgeries_and_silence_end_only_that_connection),
        cmocka_unit_test(no_area_that_a_client_asks_for_harms_the_server),
        cmocka_unit_test(a_malformed_oversized_or_flooding_message_drops_only_its_sender),
        cmocka_unit_test(no_message_value_clock_or_gait_of_a_server_harms_a_client),
        cmocka_unit_test(guessing_passwords_is_slow),
        cmocka_unit_test(no_update_of_a_server_harms_a_client),
        cmocka_unit_test(datagrams_count_towards_the_rate_of_bytes_even_after_a_stall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
