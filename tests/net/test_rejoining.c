/* Clients whose server stops, restarts or cannot save, and what they say of their edits. */
#include "net/fake_network.h"

#include "io/fixture.h"

#include <stdio.h>

enum { SECOND = FW_TICK_RATE };

static fw_error last_warning;

static void keep_warning(void *user, const char *message)
{
    (void)user;
    (void)snprintf(last_warning.message, sizeof last_warning.message, "%s", message);
}

static network *open_blocks(fw_server_desc desc)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), desc);
    w->rejoins = true;
    w->lag = 0.05;
    *last_warning.message = '\0';
    return w;
}

static fw_block_place place_of(int number)
{
    return (fw_block_place){number - 3, 9, 2};
}

static void put(const endpoint *s, int first, int count)
{
    for (int n = first; n < first + count; n++)
        assert_ok(fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {place_of(n), 1}}, NULL,
                                 NULL));
}

static void assert_in_step(network *w, const endpoint *s)
{
    network_run(w, 2 * SECOND);
    assert_ok(s->result);
    assert_true(stats_of(s).playing && !stats_of(s).interruption && !stats_of(s).streaming);
    assert_int_equal(stats_of(s).answered, stats_of(s).edits);
    assert_true(survey_hash(world_of(s), 20) == survey_hash(w->world, 20));
    assert_near(self_of(s)->mover.position.z, player_on_server(w, s).mover.position.z, 1e-3);
}

TEST(after_a_crash_a_client_rejoins_in_the_same_world_and_counts_what_was_lost)
{
    const fw_server_desc desc = {.password = "secret", .key_file = "a.key"};
    network *w = open_blocks(desc);
    endpoint *s =
        network_join(w, (fw_client_desc){.password = "secret", .logger.warn = keep_warning});
    const fw_world *world = world_of(s);
    put(s, 0, 2);
    network_run(w, SECOND);
    fw_server_saved(w->server, fw_server_mark(w->server));
    put(s, 2, 3);  /* accepted, and not saved */
    put(s, 40, 1); /* refused, so not lost */
    network_run(w, SECOND);
    put(s, 5, 2); /* not answered */
    network_kill_server(w);
    network_run(w, 3);
    assert_true(s->result == FW_OK && !stats_of(s).playing);
    assert_contains(stats_of(s).interruption, "was lost");
    assert_int_equal(fw_client_edit(s->client, &(fw_edit){.kind = FW_EDIT_SET}, NULL, NULL),
                     FW_ERROR_NETWORK);
    network_run(w, 5 * SECOND);

    fw_world *saved = make_world(meadow(FW_GROUND_BLOCKS));
    assert_ok(set_block(saved, place_of(0), 1));
    assert_ok(set_block(saved, place_of(1), 1));
    network_restart(w, saved, desc);
    network_run(w, SECOND);
    assert_in_step(w, s);
    assert_true(world_of(s) == world && stats_of(s).rejoins == 1);
    assert_int_equal(stats_of(s).lost, 5);
    assert_contains(last_warning.message, "5 edits may be lost");

    put(s, 2, 1);
    s->input.mover.move.z = 1;
    network_run(w, SECOND);
    s->input.mover.move.z = 0;
    assert_in_step(w, s);
    fw_server_saved(w->server, fw_server_mark(w->server));
    fw_server_destroy(w->server);
    w->server = NULL;
    network_run(w, 5);
    assert_contains(stats_of(s).interruption, "the server has stopped");
    assert_int_equal(stats_of(s).saved, 9);
    network_restart(w, w->world, desc);
    network_run(w, 2 * SECOND);
    assert_in_step(w, s);
    assert_true(stats_of(s).rejoins == 2 && stats_of(s).lost == 5);
    network_close(w);
}

TEST(a_server_that_stops_during_the_handshake_does_not_end_the_rejoining)
{
    network *w = open_blocks((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    for (int ticks = 1; ticks < SECOND; ticks++) {
        for (int stop = 0; stop < 2; stop++) {
            fw_server_destroy(w->server);
            w->server = NULL;
            network_run(w, 3);
            network_restart(w, w->world, (fw_server_desc){0});
            network_run(w, stop ? 15 * SECOND : ticks);
        }
        assert_ok(s->result);
        assert_true(stats_of(s).playing);
    }
    network_close(w);
}

TEST(a_guest_whose_connection_breaks_replaces_it_and_loses_only_what_was_unanswered)
{
    network *w = open_blocks((fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    const endpoint *other = network_join(w, (fw_client_desc){0});
    put(s, 0, 3);
    network_run(w, SECOND);
    network_cut(s);
    put(s, 3, 1);
    assert_in_step(w, s);
    assert_contains(w->log, "replaced by a new connection");
    assert_true(stats_of(s).lost == 1 && stats_of(s).refused == 1 && stats_of(s).saved == 0);
    fw_server_saved(w->server, fw_server_mark(w->server));
    network_run(w, SECOND);
    assert_int_equal(stats_of(s).saved, 4);
    size_t seen, seen_by_other;
    (void)fw_client_players(s->client, &seen);
    (void)fw_client_players(other->client, &seen_by_other);
    assert_true(seen == 2 && seen_by_other == 2);
    network_close(w);
}

TEST(a_client_that_wakes_does_not_replace_the_one_that_its_player_started_since)
{
    network *w = open_blocks((fw_server_desc){0});
    const fw_client_desc ann = {.name = "Ann", .key_folder = "ann"};
    endpoint *asleep = network_join(w, ann);
    asleep->frozen = true;
    network_run(w, 12 * SECOND);
    const endpoint *since = network_join(w, ann);
    asleep->frozen = false;
    network_run(w, 2 * SECOND);
    assert_int_equal(asleep->result, FW_ERROR_BUSY);
    assert_true(stats_of(since).playing && stats_of(since).rejoins == 0);
    network_close(w);
}

TEST(a_client_gives_up_on_a_server_that_stays_away_or_comes_back_as_another)
{
    enum { AWAY, OTHER_WORLD, OTHER_KEY, CASES };
    const char *const reasons[] = {"was lost", "another world", "key has changed"};
    for (int kind = 0; kind < CASES; kind++) {
        network *w = open_blocks((fw_server_desc){.key_file = "a.key"});
        const endpoint *s = network_join(w, (fw_client_desc){.logger.warn = keep_warning});
        put(s, 0, 1);
        network_run(w, SECOND);
        network_kill_server(w);
        fw_world_desc world = meadow(FW_GROUND_BLOCKS);
        world.seed += kind == OTHER_WORLD;
        if (kind != AWAY)
            network_restart(w, make_world(world),
                            (fw_server_desc){.key_file = kind == OTHER_KEY ? "b.key" : "a.key"});
        network_run(w, 25 * SECOND);
        assert_int_equal(s->result, kind == AWAY ? FW_OK : FW_ERROR_MISMATCH);
        network_run(w, 10 * SECOND);
        assert_true(s->result != FW_OK && !stats_of(s).interruption && stats_of(s).lost == 1);
        assert_contains(s->error.message, reasons[kind]);
        assert_contains(last_warning.message, "1 edit may be lost");
        network_close(w);
    }
}

TEST(players_and_newcomers_see_that_saving_fails_and_when_it_works_again)
{
    network *w = open_blocks((fw_server_desc){0});
    const endpoint *early = network_join(w, (fw_client_desc){0});
    assert_false(stats_of(early).save_failing);
    fw_server_set_save_failing(w->server, true);
    const endpoint *late = network_join(w, (fw_client_desc){0});
    assert_true(stats_of(early).save_failing && stats_of(late).save_failing);
    fw_server_set_save_failing(w->server, false);
    network_run(w, 10);
    assert_false(stats_of(early).save_failing || stats_of(late).save_failing);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_that_stops_during_the_handshake_does_not_end_the_rejoining),
        cmocka_unit_test(after_a_crash_a_client_rejoins_in_the_same_world_and_counts_what_was_lost),
        cmocka_unit_test(
            a_guest_whose_connection_breaks_replaces_it_and_loses_only_what_was_unanswered),
        cmocka_unit_test(
            a_client_that_wakes_does_not_replace_the_one_that_its_player_started_since),
        cmocka_unit_test(a_client_gives_up_on_a_server_that_stays_away_or_comes_back_as_another),
        cmocka_unit_test(players_and_newcomers_see_that_saving_fails_and_when_it_works_again),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
