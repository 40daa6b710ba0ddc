/* Who owns a name, and how a client knows its server. */
#include "net/fake_network.h"

#include "base/error.h"
#include "io/fixture.h"
#include "net/client/client.h"

#include <stdio.h>
#include <sys/stat.h>

static network *open_meadow(fw_server_desc desc)
{
    return network_open(make_world(meadow(FW_GROUND_SMOOTH)), desc);
}

/* A NULL folder is a guest. */
static endpoint *join_as(network *w, const char *name, const char *key_folder)
{
    return network_join(w, (fw_client_desc){.name = name, .key_folder = key_folder});
}

static void leave(network *w, endpoint *s)
{
    fw_client_destroy(s->client);
    s->client = NULL;
    network_run(w, 2);
}

static void assert_failed(const endpoint *s, fw_result result, const char *why)
{
    assert_int_equal(s->result, result);
    assert_contains(s->error.message, why);
}

TEST(a_name_belongs_to_the_first_key_that_used_it_and_a_guest_reserves_none)
{
    network *w = open_meadow((fw_server_desc){0});
    endpoint *guest = join_as(w, "Ann", NULL);
    assert_string_equal(player_on_server(w, guest).key, "");
    assert_failed(join_as(w, "Ann", "a/ann"), FW_ERROR_BUSY, "is in use");
    assert_failed(join_as(w, "Ann", NULL), FW_ERROR_BUSY, "is in use");
    leave(w, guest);

    endpoint *ann = join_as(w, "Ann", "a/ann");
    assert_ok(ann->result);
    assert_int_equal(strlen(self_of(ann)->key), FW_KEY_DIGITS);
    assert_string_equal(player_on_server(w, ann).key, self_of(ann)->key);
    assert_failed(join_as(w, "Ann", "a/eve"), FW_ERROR_BUSY, "belongs to another player");
    assert_ok(ann->result);
    leave(w, ann);
    assert_failed(join_as(w, "Ann", "a/eve"), FW_ERROR_BUSY, "belongs to another player");
    assert_failed(join_as(w, "Ann", NULL), FW_ERROR_BUSY, "belongs to another player");
    assert_ok(join_as(w, "Ann", "a/ann")->result);
    assert_ok(join_as(w, "Ann 2", "a/ann")->result);
    assert_int_equal(fw_server_statistics(w->server).players, 2);

    struct stat status;
    assert_true(stat("a/ann/player.key", &status) == 0 && (status.st_mode & 077) == 0);
    network_close(w);
}

TEST(a_public_key_without_its_secret_proves_nothing)
{
    network *w = open_meadow((fw_server_desc){0});
    const endpoint *ann = join_as(w, "Ann", "b/ann");
    endpoint *eve = network_add(w, (fw_client_desc){.name = "Ann", .key_folder = "b/eve"});
    memcpy(eve->client->joining.handshake.identity.public,
           ann->client->joining.handshake.identity.public, FWI_KEY_BYTES);
    network_run(w, 10);
    assert_failed(eve, FW_ERROR_REFUSED, "makes no sense");
    assert_ok(ann->result);
    network_close(w);
}

static bool admit_nobody(void *user, fw_player *player)
{
    (void)user, (void)player;
    return false;
}

TEST(a_player_who_is_not_admitted_reserves_nothing)
{
    network *w = open_meadow((fw_server_desc){.hooks.admit = admit_nobody});
    assert_failed(join_as(w, "Ann", "c"), FW_ERROR_REFUSED, "does not admit");
    char key[FW_KEY_DIGITS + 1];
    assert_int_equal(fw_roster_owner(fw_server_roster(w->server), "Ann", key, NULL),
                     FW_ERROR_NOT_FOUND);
    network_close(w);
}

TEST(joining_again_replaces_ones_own_connection_at_once_even_on_a_full_server)
{
    network *w = open_meadow((fw_server_desc){.max_players = 1});
    w->rejoins = true;
    endpoint *crashed = join_as(w, "Ann", "d");
    crashed->frozen = true;
    const double before = w->now;
    const endpoint *again = join_as(w, "Ann", "d");
    assert_true(again->result == FW_OK && w->now - before < 0.5);
    crashed->frozen = false;
    network_run(w, FW_TICK_RATE);
    assert_failed(crashed, FW_ERROR_REFUSED, "replaced by a new connection");
    assert_true(stats_of(again).playing);
    network_close(w);
}

static bool count_one(void *count, const char *text)
{
    (void)text;
    ++*(int *)count;
    return true;
}

TEST(an_operator_bans_a_key_and_frees_a_name_while_their_player_plays)
{
    network *w = open_meadow((fw_server_desc){0});
    w->rejoins = true;
    fw_roster *roster = fw_server_roster(w->server);
    const endpoint *eve = join_as(w, "Eve", "e/eve"), *ann = join_as(w, "Ann", "e/ann");
    char key[FW_KEY_DIGITS + 1];
    assert_ok(fw_roster_owner(roster, "Eve", key, NULL));
    assert_ok(fw_roster_ban(roster, key, NULL));
    network_run(w, 3);
    assert_failed(eve, FW_ERROR_REFUSED, "is banned");
    assert_failed(join_as(w, "Not Eve", "e/eve"), FW_ERROR_REFUSED, "is banned");
    int names = 0, bans = 0;
    assert_ok(fw_roster_names(roster, count_one, &names, NULL));
    assert_ok(fw_roster_bans(roster, count_one, &bans, NULL));
    assert_true(names == 2 && bans == 1 && stats_of(ann).playing);

    assert_ok(fw_roster_unban(roster, key, NULL));
    assert_int_equal(fw_roster_unban(roster, key, NULL), FW_ERROR_NOT_FOUND);
    assert_int_equal(fw_roster_ban(roster, "Eve", NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_ok(fw_roster_free_name(roster, "Ann", NULL));
    assert_int_equal(fw_roster_free_name(roster, "Ann", NULL), FW_ERROR_NOT_FOUND);
    network_run(w, 3);
    assert_failed(ann, FW_ERROR_REFUSED, "was freed");
    assert_ok(join_as(w, "Ann", "e/eve")->result);
    assert_failed(join_as(w, "Ann", "e/ann"), FW_ERROR_BUSY, "belongs to another player");
    network_close(w);
}

static fw_result fail_to_get(void *user, const char *key, void *out_bytes, size_t capacity,
                             size_t *out_size, fw_error *error)
{
    (void)user, (void)key, (void)out_bytes, (void)capacity;
    *out_size = 0;
    return FWI_FAIL(error, FW_ERROR_FILE, "/secret/path: the disk is gone");
}

static fw_result put_nothing(void *user, const char *key, const void *bytes, size_t size,
                             fw_error *error)
{
    (void)user, (void)bytes, (void)size, (void)error;
    FAIL("%s was written", key);
}

static fw_result list_nothing(void *user, const char *prefix, fw_key_visitor visit,
                              void *visitor_user, fw_error *error)
{
    (void)user, (void)prefix, (void)visit, (void)visitor_user, (void)error;
    return FW_OK;
}

TEST(a_roster_that_cannot_be_read_gives_no_name_away)
{
    fw_roster *roster;
    assert_ok(fw_roster_create(
        &(fw_roster_desc){.storage = {fail_to_get, put_nothing, list_nothing, .user = NULL}},
        &roster, NULL));
    network *w = open_meadow((fw_server_desc){.roster = roster});
    const endpoint *s = join_as(w, "Ann", "f");
    assert_failed(s, FW_ERROR_REFUSED, "cannot look up");
    assert_null(strstr(s->error.message, "secret"));
    assert_contains(w->log, "the disk is gone");
    network_close(w);
    fw_roster_destroy(roster);
}

static fw_result try_server(fw_server_desc desc, const char *password, fw_error *error)
{
    network *w = open_meadow(desc);
    const endpoint *s = network_join(w, (fw_client_desc){.key_folder = "g", .password = password});
    const fw_result result = s->result;
    *error = s->error;
    network_close(w);
    return result;
}

TEST(a_servers_key_is_pinned_and_the_message_says_how_to_accept_another)
{
    const fw_server_desc first = {.key_file = "keys/first"}, second = {.key_file = "keys/second"};
    fw_error error;
    assert_ok(try_server((fw_server_desc){0}, NULL, &error)); /* it has no key to pin */
    assert_int_equal(
        try_server((fw_server_desc){.key_file = "keys/second", .password = "a"}, "b", &error),
        FW_ERROR_REFUSED);
    assert_ok(try_server(first, NULL, &error));
    assert_ok(try_server(first, NULL, &error));
    assert_int_equal(try_server((fw_server_desc){0}, NULL, &error), FW_ERROR_MISMATCH);
    assert_int_equal(try_server(second, NULL, &error), FW_ERROR_MISMATCH);

    char path[256];
    assert_contains(error.message, "delete g/");
    assert_int_equal(sscanf(strstr(error.message, "delete "), "delete %255s", path), 1);
    assert_int_equal(remove(path), 0);
    assert_ok(try_server(second, NULL, &error));
    assert_int_equal(try_server(first, NULL, &error), FW_ERROR_MISMATCH);
}

TEST(a_damaged_key_is_named_and_never_replaced)
{
    network *w = open_meadow((fw_server_desc){0});
    assert_ok(join_as(w, "Ann", "h")->result);
    write_text("h/player.key", "0123\n");
    assert_failed(join_as(w, "Ann", "h"), FW_ERROR_FORMAT, "h/player.key: the key is damaged");
    assert_int_equal(read_bytes("h/player.key", (char[80]){0}, 80), 5);
    assert_failed(join_as(w, "Ann", "h/player.key/below"), FW_ERROR_FILE, "cannot keep the key");
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_belongs_to_the_first_key_that_used_it_and_a_guest_reserves_none),
        cmocka_unit_test(a_public_key_without_its_secret_proves_nothing),
        cmocka_unit_test(a_player_who_is_not_admitted_reserves_nothing),
        cmocka_unit_test(joining_again_replaces_ones_own_connection_at_once_even_on_a_full_server),
        cmocka_unit_test(an_operator_bans_a_key_and_frees_a_name_while_their_player_plays),
        cmocka_unit_test(a_roster_that_cannot_be_read_gives_no_name_away),
        cmocka_unit_test(a_servers_key_is_pinned_and_the_message_says_how_to_accept_another),
        cmocka_unit_test(a_damaged_key_is_named_and_never_replaced),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
