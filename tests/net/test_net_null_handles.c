/* A NULL server, client, roster or transport gives an error or an empty value, and no crash. */
#include "net/fake_network.h"

static void assert_refused(fw_result result, fw_error *error, const char *message)
{
    assert_int_equal(result, FW_ERROR_INVALID_ARGUMENT);
    assert_string_equal(error->message, message);
    *error = (fw_error){""};
}

static bool never_visit_player(void *user, const fw_player *player)
{
    (void)user, (void)player;
    fail();
    return false;
}

TEST(a_null_server_is_reported)
{
    fw_error error = {""};
    fw_server *server;
    assert_refused(fw_server_create(NULL, NULL, &server, &error), &error, "the world is NULL");
    assert_null(server);
    assert_refused(fw_server_move(NULL, 1, &(fw_mover){0}, &error), &error, "the server is NULL");
    assert_refused(fw_server_kick(NULL, 1, "why", &error), &error, "the server is NULL");
    const char *const null = "the server is NULL";
    const fw_message message = {0};
    assert_refused(fw_server_send(NULL, 1, &message, &error), &error, null);
    assert_refused(fw_server_send_all(NULL, &message, &error), &error, null);
    assert_refused(fw_server_send_near(NULL, (fw_vec3){0}, 1, &message, &error), &error, null);
    assert_refused(fw_server_set_gait(NULL, 1, NULL, &error), &error, null);
    assert_refused(fw_server_set_value(NULL, 1, "a", "", 1, FW_FOR_ALL, &error), &error, null);
    assert_refused(fw_server_set_clock(NULL, &(fw_clock){0}, &error), &error, null);
    assert_refused(fw_server_commit(NULL, &error), &error, null);
    assert_true(!fw_server_poll(NULL, &(fw_event){0}) && !fw_server_gait(NULL, 1));
    assert_true(!fw_server_player(NULL, 1, &(fw_player){0}) && fw_server_clock(NULL).hour == 0);
    assert_int_equal(fw_server_value(NULL, 1, "a", NULL, 0), 0);
    assert_true(isnan(fw_server_update(NULL, 1)));
    assert_true(!fw_server_key(NULL) && !fw_server_roster(NULL) && fw_server_mark(NULL) == 0);
    assert_int_equal(fw_server_statistics(NULL).ticks, 0);
    fw_server_players(NULL, never_visit_player, NULL);
    fw_server_saved(NULL, 1);
    fw_server_set_save_failing(NULL, true);
    fw_server_destroy(NULL);
}

TEST(a_null_client_is_reported)
{
    fw_error error = {""};
    const fw_edit edit = {FW_EDIT_FELL, .fell.id = 1};
    assert_refused(fw_client_update(NULL, NULL, 1, &error), &error, "the client is NULL");
    assert_refused(fw_client_edit_group(NULL, &edit, 1, NULL, &error), &error,
                   "the client is NULL");
    assert_refused(fw_client_edit(NULL, &edit, NULL, &error), &error, "the client is NULL");
    assert_true(!fw_client_world(NULL) && !fw_client_view_description(NULL));
    assert_refused(fw_client_send(NULL, &(fw_message){0}, &error), &error, "the client is NULL");
    assert_true(!fw_client_poll(NULL, &(fw_event){0}) && !fw_client_clock(NULL, &(fw_clock){0}));
    assert_true(!fw_client_gait(NULL) && fw_client_value(NULL, 1, "a", NULL, 0) == 0);
    size_t count = 1;
    assert_true(!fw_client_players(NULL, &count) && count == 0);
    assert_false(fw_client_statistics(NULL).playing);
    fw_client_destroy(NULL);
}

TEST(a_null_roster_is_reported)
{
    const char *const message = "the roster is NULL";
    fw_error error = {""};
    char key[FW_KEY_DIGITS + 1] = "";
    assert_refused(fw_roster_owner(NULL, "Ann", key, &error), &error, message);
    assert_refused(fw_roster_free_name(NULL, "Ann", &error), &error, message);
    memset(key, 'a', FW_KEY_DIGITS);
    assert_refused(fw_roster_ban(NULL, key, &error), &error, message);
    assert_refused(fw_roster_unban(NULL, key, &error), &error, message);
    assert_refused(fw_roster_names(NULL, NULL, NULL, &error), &error, message);
    assert_refused(fw_roster_bans(NULL, NULL, NULL, &error), &error, message);
    fw_roster_destroy(NULL);
}

TEST(a_null_enet_gives_a_transport_that_a_client_refuses)
{
    fw_error error = {""};
    fw_client *client;
    const fw_client_desc desc = {.transport = fw_enet_transport(NULL)};
    assert_refused(fw_client_create(&desc, &client, &error), &error,
                   "a transport needs receive, send and drop");
    assert_string_equal(fw_enet_statistics(NULL).address, "");
    fw_enet_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_server_is_reported),
        cmocka_unit_test(a_null_client_is_reported),
        cmocka_unit_test(a_null_roster_is_reported),
        cmocka_unit_test(a_null_enet_gives_a_transport_that_a_client_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
