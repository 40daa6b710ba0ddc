/* The values that a server keeps for each player, and the clock that it shares. */
#include "net/fake_network.h"

#include <stdio.h>

enum { PLAYERS = 3, KEYS = 8, MOST_BYTES = 100 };

typedef struct model_value {
    uint8_t bytes[MOST_BYTES];
    size_t size;
    fw_audience audience;
} model_value;

static void assert_sees(const model_value *expected, bool is_visible, const uint8_t *bytes,
                        size_t size)
{
    assert_int_equal(size, is_visible ? expected->size : 0);
    assert_int_equal(memcmp(bytes, expected->bytes, size), 0);
}

static void assert_all_agree(const network *w, const model_value *values, const endpoint *owner)
{
    for (int k = 0; k < KEYS; k++) {
        const char key[] = {(char)('a' + k), 0};
        uint8_t bytes[MOST_BYTES];
        assert_sees(&values[k], true, bytes,
                    fw_server_value(w->server, id_of(owner), key, bytes, sizeof bytes));
        for (const endpoint *s = w->endpoints; s < w->endpoints + PLAYERS; s++)
            assert_sees(&values[k], values[k].audience >= (s == owner ? FW_FOR_OWNER : FW_FOR_ALL),
                        bytes, fw_client_value(s->client, id_of(owner), key, bytes, sizeof bytes));
    }
}

TEST(each_client_has_just_the_values_that_it_may_read_through_changes_and_rejoins)
{
    network *w = open_floor((fw_server_desc){0});
    w->rejoins = true;
    for (int i = 0; i < PLAYERS; i++)
        (void)network_join(w, (fw_client_desc){0});
    static model_value model[PLAYERS][KEYS];
    uint64_t dice = 8;
    for (int round = 0; round < 60; round++) {
        for (int n = 0; n < 12; n++) {
            const size_t p = random_below(&dice, PLAYERS), k = random_below(&dice, KEYS);
            model_value *value = &model[p][k];
            value->size = random_below(&dice, 3) * MOST_BYTES / 2;
            value->audience = (fw_audience)random_below(&dice, 3);
            memset(value->bytes, (int)random_below(&dice, 2), MOST_BYTES);
            assert_ok(fw_server_set_value(w->server, id_of(&w->endpoints[p]),
                                          (char[]){(char)('a' + k), 0}, value->bytes, value->size,
                                          value->audience, NULL));
            network_run(w, n % 5 == 0);
        }
        if (round % 4 == 0)
            network_cut(&w->endpoints[round % PLAYERS]);
        network_run(w, FW_TICK_RATE);
        for (int p = 0; p < PLAYERS; p++)
            assert_all_agree(w, model[p], &w->endpoints[p]);
    }
    network_close(w);
}

TEST(only_a_change_is_sent_and_it_is_there_before_the_next_message)
{
    network *w = open_floor((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    uint8_t bag[4000];
    uint64_t dice = 1;
    for (size_t i = 0; i < sizeof bag; i++)
        bag[i] = (uint8_t)random_below(&dice, 256);
    network_run(w, 10);
    const uint64_t before = s->received;
    for (uint8_t n = 0; n < 12; n++) {
        assert_ok(
            fw_server_set_value(w->server, id_of(s), "bag", bag, sizeof bag, FW_FOR_OWNER, NULL));
        assert_ok(fw_server_set_value(w->server, id_of(s), "n", &n, 1, FW_FOR_OWNER, NULL));
        assert_ok(fw_server_send_all(w->server, &(fw_message){.kind = n}, NULL));
        network_run(w, 2);
        uint8_t got = 99;
        assert_int_equal(fw_client_value(s->client, id_of(s), "n", &got, 1), 1);
        assert_int_equal(next_on_client(s, FW_EVENT_MESSAGE).message.kind, got);
    }
    assert_in_range(s->received - before, sizeof bag, 2 * sizeof bag);
    network_close(w);
}

TEST(a_value_past_a_limit_is_refused_and_the_old_one_stays)
{
    network *w = open_floor((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    static const uint8_t bytes[FW_MAX_VALUE + 1];
    char key[FW_MAX_VALUE_KEY + 2] = "";
    const struct {
        const char *key;
        size_t size;
        fw_audience audience;
        fw_result result;
    } steps[] = {{"a", FW_MAX_VALUE + 1, FW_FOR_OWNER, FW_ERROR_LIMIT},
                 {memset(key, 'k', sizeof key - 1), 1, FW_FOR_OWNER, FW_ERROR_LIMIT},
                 {"", 1, FW_FOR_OWNER, FW_ERROR_INVALID_ARGUMENT},
                 {"a", 1, (fw_audience)3, FW_ERROR_INVALID_ARGUMENT},
                 {key + 1, FW_MAX_PUBLIC_VALUE_TOTAL, FW_FOR_ALL, FW_OK},
                 {"a", 1, FW_FOR_ALL, FW_ERROR_LIMIT},
                 {"a", FW_MAX_VALUE, FW_FOR_OWNER, FW_OK},
                 {"b", FW_MAX_VALUE, FW_FOR_OWNER, FW_OK},
                 {"c", FW_MAX_VALUE, FW_FOR_OWNER, FW_OK},
                 {"d", FW_MAX_VALUE - FW_MAX_PUBLIC_VALUE_TOTAL, FW_FOR_OWNER, FW_OK},
                 {"d", FW_MAX_VALUE, FW_FOR_OWNER, FW_ERROR_LIMIT},
                 {"a", 0, FW_FOR_OWNER, FW_OK}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        assert_int_equal(fw_server_set_value(w->server, id_of(s), steps[i].key, bytes,
                                             steps[i].size, steps[i].audience, NULL),
                         steps[i].result);
        network_run(w, 4);
    }
    assert_int_equal(fw_client_value(s->client, id_of(s), "d", key, 1),
                     FW_MAX_VALUE - FW_MAX_PUBLIC_VALUE_TOTAL);
    assert_int_equal(key[1], 'k');
    for (int n = 4; n <= FW_MAX_VALUES; n++) {
        (void)snprintf(key, sizeof key, "%d", n);
        assert_int_equal(
            fw_server_set_value(w->server, id_of(s), key, bytes, 1, FW_FOR_OWNER, NULL),
            n < FW_MAX_VALUES ? FW_OK : FW_ERROR_LIMIT);
    }
    network_close(w);
}

TEST(the_values_of_a_player_who_has_left_last_until_its_events_are_handled)
{
    network *w = open_floor((fw_server_desc){0});
    w->rejoins = true;
    endpoint *s = network_join(w, (fw_client_desc){0});
    const uint32_t old_id = id_of(s);
    assert_ok(fw_server_set_value(w->server, old_id, "bag", "rope", 5, FW_FOR_OWNER, NULL));
    network_cut(s);
    network_run(w, FW_TICK_RATE);
    assert_int_not_equal(id_of(s), old_id);

    char bag[8];
    assert_int_equal(next_on_server(w, FW_EVENT_LEFT).player.id, old_id);
    assert_int_equal(fw_server_value(w->server, old_id, "bag", bag, sizeof bag), 5);
    assert_ok(fw_server_set_value(w->server, old_id, "bag", "axe", 4, FW_FOR_OWNER, NULL));
    network_run(w, 5);
    assert_int_equal(fw_client_value(s->client, id_of(s), "bag", bag, sizeof bag), 4);
    assert_string_equal(bag, "axe");
    assert_int_equal(fw_server_set_value(w->server, old_id, "bag", "", 1, FW_FOR_OWNER, NULL),
                     FW_ERROR_NOT_FOUND);
    network_close(w);
}

static double hours_of(fw_clock clock)
{
    assert_true(clock.hour >= 0 && clock.hour < 24);
    return 24.0 * clock.day + clock.hour;
}

static double hours_on_client(const endpoint *s)
{
    fw_clock clock;
    assert_true(fw_client_clock(s->client, &clock));
    return hours_of(clock);
}

TEST(a_client_follows_the_clock_past_midnight_and_never_goes_back)
{
    network *w = open_floor((fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    assert_false(fw_client_clock(s->client, &(fw_clock){0}));
    assert_int_equal(fw_server_set_clock(w->server, &(fw_clock){.hour = NAN}, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_ok(fw_server_set_clock(w->server, &(fw_clock){23, 4, 24}, NULL)); /* an hour a second */
    network_run(w, 2);
    w->lag = 0.1, w->loss = 0.05, s->pace = 1.02;
    for (int tick = 2; tick < 60 * FW_TICK_RATE; tick++) {
        const double before = hours_on_client(s);
        network_run(w, 1);
        assert_true(hours_on_client(s) > before);
        assert_near(hours_on_client(s), hours_of(fw_server_clock(w->server)), 0.7);
    }
    assert_near(hours_of(fw_server_clock(w->server)), 4 * 24 + 23 + 60, 1e-6);

    assert_ok(fw_server_set_clock(w->server, &(fw_clock){.hour = 6}, NULL));
    const endpoint *late = network_join(w, (fw_client_desc){0});
    network_run(w, FW_TICK_RATE);
    assert_true(hours_on_client(s) == 6 && hours_on_client(late) == 6);
    network_close(w);
}

static bool admit_only_ann(void *user, fw_player *player)
{
    (void)user;
    return strcmp(player->name, "Ann") == 0;
}

TEST(refused_players_leave_nothing_behind_on_a_server_that_never_polls)
{
    heap memory = {0};
    fw_world_desc desc = meadow(FW_GROUND_SMOOTH);
    desc.allocator = heap_allocator(&memory);
    network *w = network_open(make_world(desc), (fw_server_desc){.hooks.admit = admit_only_ann});
    (void)network_join(w, (fw_client_desc){.name = "Ann"});
    long before = 0;
    for (int n = 0; n < 50; n++) {
        before = n == 10 ? memory.blocks : before;
        assert_int_equal(network_join(w, (fw_client_desc){0})->result, FW_ERROR_REFUSED);
    }
    assert_true(memory.blocks - before < 10);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            each_client_has_just_the_values_that_it_may_read_through_changes_and_rejoins),
        cmocka_unit_test(only_a_change_is_sent_and_it_is_there_before_the_next_message),
        cmocka_unit_test(a_value_past_a_limit_is_refused_and_the_old_one_stays),
        cmocka_unit_test(the_values_of_a_player_who_has_left_last_until_its_events_are_handled),
        cmocka_unit_test(a_client_follows_the_clock_past_midnight_and_never_goes_back),
        cmocka_unit_test(refused_players_leave_nothing_behind_on_a_server_that_never_polls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
