/* The real server in a process of its own, and real clients, over UDP on this machine's loopback.
 */
#include "support/program.h"

#include "net/fake_network.h"
#include "net/relay.h"

#include <farwood/save.h>

#include <signal.h>
#include <sys/resource.h>

enum { MAX_WAIT = 3000 /* rounds of 10 ms, far more than any wait should take */ };

typedef struct visitor {
    fw_enet *enet;
    fw_client *client;
    fw_client_input input;
    double pace;
    fw_result result;
    fw_error error;
} visitor;

static pid_t server;
static char address[32];
static visitor visitors[8];

static void start_server(const char *options)
{
    char line[512];
    (void)remove("log.txt");
    (void)snprintf(line, sizeof line,
                   "XDG_DATA_HOME=$PWD exec '%s/farwood-server' s.farwood --listen :0 --json %s "
                   ">server.json 2>log.txt",
                   PROGRAMS, options);
    server = fork();
    if (server == 0)
        _exit(execl("/bin/sh", "sh", "-c", line, (char *)NULL));
    for (int n = 0; shell("grep -s 'listening on' log.txt") != 0; n++) {
        assert_true(n < MAX_WAIT);
        usleep(10000);
    }
    assert_int_equal(sscanf(strstr(output, " on "), " on %31[0-9.:]", address), 1);
    assert_contains(address, "127.0.0.1:");
}

static int stop_server(int signal)
{
    int status = 0;
    if (server > 0 && kill(server, signal) == 0)
        waitpid(server, &status, 0);
    server = 0;
    return status;
}

static void leave(visitor *g)
{
    fw_client_destroy(g->client);
    fw_enet_destroy(g->enet);
    *g = (visitor){0};
}

static int clear_up(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(visitors); i++)
        leave(&visitors[i]);
    stop_server(SIGKILL);
    return shell("rm -rf s.farwood* farwood");
}

static void run_round(void)
{
    const double start = seconds_now();
    usleep(10000);
    const double seconds = seconds_now() - start;
    for (visitor *g = visitors; g < visitors + COUNT(visitors); g++)
        if (g->client)
            g->result = fw_client_update(g->client, &g->input, seconds * g->pace, &g->error);
}

#define RUN_UNTIL(condition)                                                                       \
    for (int round = 0; !(condition); round++)                                                     \
    (round < MAX_WAIT ? run_round() : FAIL("never: %s", #condition))

static visitor *join(fw_client_desc desc)
{
    visitor *g = visitors;
    while (g->client)
        g++;
    g->pace = 1;
    assert_ok(fw_enet_create(&(fw_enet_desc){.address = address}, &g->enet, NULL));
    desc.transport = fw_enet_transport(g->enet);
    assert_ok(fw_client_create(&desc, &g->client, NULL));
    RUN_UNTIL(g->result != FW_OK || fw_client_world(g->client));
    return g;
}

static fw_client_stats stats(const visitor *g)
{
    return fw_client_statistics(g->client);
}

static fw_vec3 place_of(const visitor *g, uint32_t player)
{
    size_t count;
    const fw_player *players = fw_client_players(g->client, &count);
    return player < count ? players[player].mover.position : (fw_vec3){NAN, NAN, NAN};
}

static fw_block_box box_above(const visitor *g)
{
    const fw_vec3 at = place_of(g, 0);
    return box_from((int)at.x - 2, (int)at.y + 5, (int)at.z - 2, (int)at.x + 1, (int)at.y + 8,
                    (int)at.z + 1);
}

static fw_block_place place_number(fw_block_box box, int n)
{
    return (fw_block_place){box.low.x + n % 4, box.low.y + n / 4 % 4, box.low.z + n / 16 % 4};
}

static void put(const visitor *g, fw_block_place place, int block)
{
    assert_ok(fw_client_edit(g->client, &(fw_edit){FW_EDIT_SET, .set = {place, (uint16_t)block}},
                             NULL, NULL));
}

static bool agree(const visitor *a, const visitor *b, fw_block_box box)
{
    uint16_t *one = read_blocks(fw_client_world(a->client), box);
    uint16_t *other = read_blocks(fw_client_world(b->client), box);
    const bool same = memcmp(one, other, 64 * sizeof *one) == 0;
    free(one);
    free(other);
    return same;
}

TEST(two_clients_converge_a_late_one_matches_and_players_are_remembered)
{
    start_server("--from blocks --edit-rate 100 --reach 30");
    visitor *ann = join((fw_client_desc){.name = "Ann"}),
            *bob = join((fw_client_desc){.name = "Bob"});
    const fw_block_box box = box_above(ann);
    for (int n = 0; n < 48; n++) {
        put(ann, place_number(box, n), FW_FIRST_OWN_BLOCK + n);
        put(bob, place_number(box, n % 2 ? n : 47 - n), 2 * FW_FIRST_OWN_BLOCK + n);
        if (n % 8 == 0)
            run_round();
    }
    RUN_UNTIL(stats(ann).saved == 48 && stats(bob).saved == 48 && agree(ann, bob, box));
    assert_true(stats(ann).refusals + stats(bob).refusals == 0);
    assert_true(fw_world_block(fw_client_world(ann->client), box.low) >= FW_FIRST_OWN_BLOCK);
    assert_true(agree(ann, join((fw_client_desc){.name = "Late"}), box));

    const fw_vec3 spawn = place_of(bob, 0);
    bob->input.mover = (fw_mover_input){{1, 0, 0.3}, .jump = true};
    RUN_UNTIL(hypot(place_of(bob, 0).x - spawn.x, place_of(bob, 0).z - spawn.z) > 1);
    bob->input.mover = (fw_mover_input){0};
    for (int n = 0; n < 120; n++)
        run_round();
    const fw_vec3 rest = place_of(bob, 0);
    assert_int_equal(stop_server(SIGTERM), 0);
    RUN_UNTIL(stats(bob).interruption);
    assert_contains(stats(bob).interruption, "the server has stopped");
    assert_int_equal(shell("ls s.farwood*; cat log.txt"), 0);
    assert_true(strncmp(output, "s.farwood\n2", 11) == 0 && strstr(output, "\"Bob\" joined") &&
                strstr(output, "\"Ann\" left") && strstr(output, "tick p50"));
    run("cat server.json #");
    assert_true(number("edits") == 96 && number("joins") == 3);

    start_server("--from blocks");
    const visitor *again = join((fw_client_desc){.name = "Bob"});
    assert_near(hypot(place_of(again, 0).x - rest.x, place_of(again, 0).z - rest.z), 0, 0.01);
    assert_true(agree(ann, again, box));
}

TEST(a_wrong_password_or_world_a_speed_cheat_and_a_long_arm_are_refused)
{
    assert_int_equal(shell("printf '\\357\\273\\277pass word\\r\\n' >p.txt"), 0);
    start_server(
        "--from island --set trees.density=0 --set terrain.amplitude=0.01 --password-file p.txt");
    assert_contains(join((fw_client_desc){.password = "password"})->error.message,
                    "password is wrong");
    const fw_world_desc other = faceted_island();
    assert_contains(join((fw_client_desc){.password = "pass word", .world = &other})->error.message,
                    "fingerprint");
    visitor *watcher = join((fw_client_desc){.name = "W", .password = "pass word"});
    const double start = seconds_now();
    visitor *cheat = join((fw_client_desc){.name = "C", .password = "pass word"});
    const fw_vec3 from = place_of(cheat, 0);

    const fw_world *world = fw_client_world(cheat->client);
    const double height = fw_world_height(world, from.x + 50, from.z);
    assert_ok(fw_client_edit(cheat->client,
                             &(fw_edit){FW_EDIT_RAISE, .raise = {from.x + 50, from.z, 5, 1}}, NULL,
                             NULL));
    RUN_UNTIL(stats(cheat).refusals == 1);
    assert_near(fw_world_height(world, from.x + 50, from.z), height, 0);

    cheat->pace = 10;
    cheat->input.mover.move.x = from.x > 0 ? -10 : 10;
    RUN_UNTIL(fabs(place_of(watcher, 1).x - from.x) > 10);
    assert_true(fabs(place_of(watcher, 1).x - from.x) < 4.5 * 1.03 * (seconds_now() - start));
    assert_int_equal(stop_server(SIGINT), 0);
    run("cat server.json #");
    assert_true(number("held_inputs") > 0 && number("refused_edits") == 1 && number("joins") == 2);
}

TEST(sand_falls_unless_the_server_is_told_not_to_move_it)
{
    for (int flows = 0; flows < 2; flows++) {
        start_server(flows ? "--reach 30" : "--from blocks --reach 30 --no-flow");
        visitor *g = join((fw_client_desc){.name = "ada"});
        const fw_world *world = fw_client_world(g->client);
        const fw_block_place place = place_number(box_above(g), 60 + 3 * flows);
        const uint16_t sand = block_named(world, "sand");
        put(g, (fw_block_place){place.x, place.y - 1, place.z}, FW_AIR);
        put(g, place, sand);
        RUN_UNTIL(stats(g).answered == 2);
        assert_int_equal(stats(g).refusals, 0);
        RUN_UNTIL((fw_world_block(world, place) != sand) == flows);
        for (int round = 0; round < 30; round++)
            run_round();
        leave(g);
        assert_int_equal(stop_server(SIGTERM), 0);
        assert_int_equal(shell("grep -q '\"moved_blocks\":[[:space:]]*0,' server.json"), flows);
    }
}

TEST(killing_the_server_loses_no_acknowledged_edit)
{
    uint64_t dice = 1;
    for (int life = 0; life < 4; life++) {
        start_server("--from blocks --edit-rate 100");
        visitor *g = join((fw_client_desc){0});
        const fw_block_box box = box_above(g);
        const int first = (life + 1) * FW_FIRST_OWN_BLOCK,
                  wanted = (int)random_between(&dice, 1, 30);
        int made = 0;
        for (int n = 0; stats(g).saved < (uint64_t)wanted; n++) {
            assert_true(n < MAX_WAIT);
            if (made < 64 && n % 2)
                put(g, place_number(box, made), first + made), made++;
            run_round();
        }
        stop_server(SIGKILL);
        fw_save *save;
        assert_ok(fw_save_open("s.farwood", NULL, &save, NULL));
        for (int n = 0; n < (int)stats(g).saved; n++)
            assert_int_equal(fw_world_block(fw_save_world(save), place_number(box, n)), first + n);
        fw_save_close(save);
        leave(g);
    }
}

TEST(a_client_rejoins_a_server_that_was_killed_or_stopped)
{
    start_server("--from blocks");
    char again[64];
    (void)snprintf(again, sizeof again, "--listen %s", address);
    const visitor *ann = join((fw_client_desc){.name = "Ann", .key_folder = "farwood/ann"});
    const fw_block_box box = box_above(ann);
    const fw_world *world = fw_client_world(ann->client);
    stop_server(SIGKILL);
    put(ann, box.low, FW_FIRST_OWN_BLOCK);
    start_server(again);
    RUN_UNTIL(stats(ann).rejoins == 1);
    assert_true(stats(ann).lost == 1 && fw_world_block(world, box.low) != FW_FIRST_OWN_BLOCK);

    put(ann, box.low, FW_FIRST_OWN_BLOCK);
    RUN_UNTIL(stats(ann).answered == 2);
    assert_int_equal(stop_server(SIGTERM), 0);
    start_server(again);
    RUN_UNTIL(stats(ann).rejoins == 2);
    assert_true(stats(ann).lost == 1 && fw_world_block(world, box.low) == FW_FIRST_OWN_BLOCK);
}

static fw_result try_to_join(const char *name, const char *key_folder, double *out_x)
{
    visitor *v = join((fw_client_desc){.name = name, .key_folder = key_folder});
    const fw_result result = v->result;
    *out_x = place_of(v, 0).x;
    leave(v);
    return result;
}

TEST(names_and_bans_are_kept_in_the_save_and_an_old_place_goes_to_the_first_key)
{
    static const char old_place[] = "100 500 0 0 0";
    fw_save *save;
    run("farwood new s.farwood --from island");
    assert_ok(fw_save_open("s.farwood", NULL, &save, NULL));
    assert_ok(fw_save_put(save, "farwood.player.Ann", old_place, strlen(old_place), NULL));
    assert_ok(fw_save_commit(save, NULL, NULL));
    fw_save_close(save);

    start_server("");
    double x;
    assert_true(try_to_join("Ann", NULL, &x) == FW_OK && x != 100);
    assert_true(try_to_join("Ann", "farwood/ann", &x) == FW_OK && x == 100);
    const visitor *eve = join((fw_client_desc){.name = "Eve", .key_folder = "farwood/eve"});
    run("farwood-server s.farwood --list");
    const char *key = fw_client_players(eve->client, &(size_t){0})->key;
    assert_string_equal(at("names.Eve")->valuestring, key);
    assert_string_equal(at("playing.0")->valuestring, "Eve");
    run("farwood-server s.farwood --ban Eve");
    RUN_UNTIL(eve->result == FW_ERROR_REFUSED);
    assert_int_equal(shell("farwood-server s.farwood --free-name Bob 2>&1"), 1);
    assert_contains(output, "nobody owns");
    assert_int_equal(stop_server(SIGTERM), 0);

    run("farwood-server s.farwood --list");
    assert_string_equal(at("banned.0")->valuestring, key);
    run("farwood-server s.farwood --unban Eve");
    start_server("");
    assert_int_equal(try_to_join("Ann", "farwood/eve", &x), FW_ERROR_BUSY);
    run("farwood-server s.farwood --free-name Ann");
    assert_ok(try_to_join("Ann", "farwood/eve", &x));
}

TEST(the_operator_clears_damaged_values_whether_or_not_the_server_runs)
{
    start_server("--from island");
    assert_int_equal(stop_server(SIGTERM), 0);
    fw_save *save;
    assert_ok(fw_save_open("s.farwood", NULL, &save, NULL));
    assert_ok(fw_save_put(save, "farwood.values.player.Ann", "\5a", 2, NULL));
    assert_ok(fw_save_put(save, "farwood.values.guest.Bob", "\5a", 2, NULL));
    assert_ok(fw_save_commit(save, NULL, NULL));
    fw_save_close(save);
    assert_int_equal(shell("farwood-server s.farwood --clear-values Cy 2>&1"), 1);
    assert_contains(output, "has no values");
    run("farwood-server s.farwood --clear-values Ann");

    start_server("");
    double x;
    assert_ok(try_to_join("Ann", "farwood/ann", &x));
    assert_int_equal(try_to_join("Bob", NULL, &x), FW_ERROR_REFUSED);
    run("farwood-server s.farwood --clear-values Bob");
    assert_ok(try_to_join("Bob", NULL, &x));
}

TEST(another_save_at_the_same_address_has_the_same_key_unless_it_is_given_another)
{
    double x;
    char options[128];
    start_server("--from island");
    assert_ok(try_to_join("Ann", "farwood/ann", &x));
    for (int other = 0; other < 2; other++) {
        (void)snprintf(options, sizeof options, "--from island --set world.seed=9 --listen %s %s",
                       address, other ? "--key-file farwood/other.key" : "");
        assert_int_equal(stop_server(SIGTERM), 0);
        assert_int_equal(remove("s.farwood"), 0);
        start_server(options);
        assert_int_equal(try_to_join("Ann", "farwood/ann", &x), other ? FW_ERROR_MISMATCH : FW_OK);
    }
}

TEST(a_ban_is_reported_as_done_only_once_it_is_saved)
{
    start_server("--from island");
    join((fw_client_desc){.name = "Eve", .key_folder = "farwood/eve"});
    run("farwood-server s.farwood --ban Eve");
    stop_server(SIGKILL);
    start_server("");
    run("farwood-server s.farwood --list");
    assert_int_equal(cJSON_GetArraySize(at("banned")), 1);
    assert_int_equal(prlimit(server, RLIMIT_FSIZE, &(struct rlimit){1, 1}, NULL), 0);
    assert_int_equal(shell("farwood-server s.farwood --unban Eve 2>&1"), 1);
    assert_contains(output, "in force, but NOT SAVED: ");
}

TEST(a_key_beside_the_save_comes_first_and_the_key_folder_is_private)
{
    start_server("--from island");
    assert_int_equal(stop_server(SIGTERM), 0);
    assert_int_equal(shell("ls -ld farwood/keys && mv farwood/keys/server.key s.farwood.key"), 0);
    assert_contains(output, "drwx------");
    start_server("");
    assert_int_equal(shell("grep 'from s.farwood.key' log.txt"), 0);
}

TEST(a_viewer_that_cannot_read_its_key_does_not_play_as_a_guest)
{
    start_server("--from island");
    char line[256];
    (void)snprintf(line, sizeof line,
                   "ln -s player.key farwood/keys/player.key && SDL_VIDEODRIVER=offscreen timeout "
                   "20 farwood view --connect %s --size 64x64 2>&1",
                   address);
    assert_int_equal(shell(line), 1);
    assert_true(strstr(output, "player.key") && !strstr(output, "guest"));
}

TEST(a_server_leaves_the_socket_of_its_successor)
{
    start_server("--from island");
    const pid_t old = server;
    assert_int_equal(shell("rm s.farwood*"), 0);
    start_server("--from island");
    assert_true(kill(old, SIGTERM) == 0 && waitpid(old, NULL, 0) == old);
    assert_int_equal(access(".s.farwood.socket", F_OK), 0);
}

TEST(saves_whose_long_names_start_alike_have_their_own_sockets)
{
    assert_int_equal(
        shell("for n in 1 2; do farwood-server s.farwood$(printf %0100d $n) --from island --listen "
              ":0 2>long$n.txt & p=\"$p $!\"; "
              "until grep -qs listening long$n.txt || ! kill -0 $!; do sleep 0.05; done; done; "
              "ls -a | grep -c '^.s.farwood0.*socket$'; kill $p; wait"),
        0);
    assert_string_equal(output, "2\n");
}

TEST(a_source_that_differs_from_the_save_gets_a_note)
{
    const char *const cases[] = {"island",
                                 "island",
                                 "blocks",
                                 "island --set world.seed=99",
                                 "island --set view.distance=321",
                                 "missing.ini"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char options[128];
        (void)snprintf(options, sizeof options, "--from %s", cases[i]);
        start_server(options);
        assert_int_equal(stop_server(SIGTERM), 0);
        assert_int_equal(shell("grep 'note: s.farwood exists' log.txt"), i < 2);
    }
}

TEST(players_see_that_the_save_cannot_be_written_until_it_can)
{
    start_server("--from blocks");
    const visitor *ann = join((fw_client_desc){0});
    struct rlimit usual;
    assert_int_equal(prlimit(server, RLIMIT_FSIZE, NULL, &usual), 0);
    assert_int_equal(prlimit(server, RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max}, NULL), 0);
    put(ann, box_above(ann).low, FW_FIRST_OWN_BLOCK);
    RUN_UNTIL(stats(ann).save_failing);
    assert_int_equal(stats(ann).saved, 0);
    assert_int_equal(prlimit(server, RLIMIT_FSIZE, &usual, NULL), 0);
    RUN_UNTIL(!stats(ann).save_failing && stats(ann).saved == 1);
}

static fw_clock clock_after_start(const char *options)
{
    start_server(options);
    visitor *ann = join((fw_client_desc){0});
    fw_clock clock;
    assert_true(fw_client_clock(ann->client, &clock));
    leave(ann);
    assert_int_equal(stop_server(SIGTERM), 0);
    return clock;
}

TEST(a_running_clock_keeps_its_hour_over_a_restart)
{
    const char *const options = "--from island --hour 20 --day-seconds 86400";
    const fw_clock first = clock_after_start(options), second = clock_after_start("--hour 3");
    assert_true(first.hour >= 20 && first.hour < 20.1 && second.day_seconds == 86400);
    assert_true(second.hour > 20 && second.hour < 20.1);
    assert_true(clock_after_start("--hour 3 --day-seconds 0").hour == 3);
}

TEST(an_idle_server_notices_that_its_save_was_deleted)
{
    start_server("--from island");
    assert_int_equal(remove("s.farwood"), 0);
    RUN_UNTIL(round % 20 == 0 && shell("grep 'NOT SAVED' log.txt") == 0);
}

TEST(edits_that_cannot_be_saved_are_rescued_on_stopping)
{
    start_server("--from blocks");
    const visitor *ann = join((fw_client_desc){0});
    const fw_block_place before = box_above(ann).low, after = box_above(ann).high;
    put(ann, before, FW_FIRST_OWN_BLOCK);
    RUN_UNTIL(stats(ann).saved == 1);
    assert_int_equal(remove("s.farwood"), 0);
    put(ann, after, FW_FIRST_OWN_BLOCK + 1);
    const visitor *bob = join((fw_client_desc){.name = "Bob"});
    RUN_UNTIL(fw_world_block(fw_client_world(bob->client), after) == FW_FIRST_OWN_BLOCK + 1);
    const int status = stop_server(SIGTERM);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);

    assert_int_equal(shell("sed -n 's/.*Z NOT SAVED, and stopped: .* rescued in //p' log.txt"), 0);
    output[strcspn(output, "\n")] = '\0';
    assert_contains(output, "/farwood/s-rescued-");
    fw_save *save;
    assert_ok(fw_save_open(output, NULL, &save, NULL));
    assert_int_equal(fw_world_block(fw_save_world(save), before), FW_FIRST_OWN_BLOCK);
    assert_int_equal(fw_world_block(fw_save_world(save), after), FW_FIRST_OWN_BLOCK + 1);
    assert_ok(fw_save_get(save, "farwood.guest.Bob", NULL, 0, &(size_t){0}, NULL));
    fw_save_close(save);
}

TEST(bots_and_two_viewers_play_together)
{
    start_server("--from island --hour 7");
    char line[512];
    (void)snprintf(
        line, sizeof line,
        "for n in 1 2; do SDL_VIDEODRIVER=offscreen farwood view --connect %s --size 64x64 "
        "--json >v$n.json & v=\"$v $!\"; done; until [ $(grep -c joined log.txt) = 2 ]; do sleep "
        "0.1; done; "
        "farwood bots %s --count 6 --seconds 1.2 --json && kill $v && wait $v #",
        address, address);
    run(line);
    assert_true(number("joined") == 6 && number("desyncs") == 0 && number("lost") == 0);
    assert_true(number("edits") > 0 && number("bytes_per_client_s") > 0);
    run("cat v2.json #");
    assert_true(number("players_seen") == 7 && number("hour") == 7);
}

TEST(bots_take_a_password_from_a_pipe_and_fail_once_all_are_lost)
{
    assert_int_equal(shell("echo secret >p.txt"), 0);
    start_server("--from island --password-file p.txt");
    char line[512];
    (void)snprintf(
        line, sizeof line,
        "echo secret | farwood bots %s --count 2 --seconds 60 --password-file /dev/stdin "
        "2>&1 & until [ $(grep -c joined log.txt) = 2 ] || ! kill -0 $!; do sleep 0.1; "
        "done; kill %ld; wait $!",
        address, (long)server);
    assert_int_equal(shell(line), 1);
    assert_contains(output, "the server has stopped");
}

TEST(it_is_open_to_other_machines_only_if_told_so)
{
    const char *const cases[][2] = {
        {"--from island --listen 0.0.0.0:0", "--password-file, or --open"},
        {"--from island --listen 127.0.0.1:x", "HOST:PORT"},
        {"--from island --password-file /dev/null", "first line"},
        {"--listen :0", "--from WORLD creates it"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char line[256];
        (void)snprintf(line, sizeof line, "farwood-server s.farwood %s 2>&1", cases[i][0]);
        assert_int_equal(shell(line), 1);
        assert_contains(output, cases[i][1]);
        assert_int_not_equal(access("s.farwood", F_OK), 0);
    }
    assert_int_equal(
        shell("ldd \"$(command -v farwood-server)\" | grep -c 'libGL\\|libEGL\\|epoxy\\|SDL'"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(
            two_clients_converge_a_late_one_matches_and_players_are_remembered, clear_up),
        cmocka_unit_test_teardown(
            a_wrong_password_or_world_a_speed_cheat_and_a_long_arm_are_refused, clear_up),
        cmocka_unit_test_teardown(sand_falls_unless_the_server_is_told_not_to_move_it, clear_up),
        cmocka_unit_test_teardown(killing_the_server_loses_no_acknowledged_edit, clear_up),
        cmocka_unit_test_teardown(a_client_rejoins_a_server_that_was_killed_or_stopped, clear_up),
        cmocka_unit_test_teardown(
            names_and_bans_are_kept_in_the_save_and_an_old_place_goes_to_the_first_key, clear_up),
        cmocka_unit_test_teardown(
            another_save_at_the_same_address_has_the_same_key_unless_it_is_given_another, clear_up),
        cmocka_unit_test_teardown(the_operator_clears_damaged_values_whether_or_not_the_server_runs,
                                  clear_up),
        cmocka_unit_test_teardown(a_ban_is_reported_as_done_only_once_it_is_saved, clear_up),
        cmocka_unit_test_teardown(a_key_beside_the_save_comes_first_and_the_key_folder_is_private,
                                  clear_up),
        cmocka_unit_test_teardown(a_viewer_that_cannot_read_its_key_does_not_play_as_a_guest,
                                  clear_up),
        cmocka_unit_test_teardown(a_server_leaves_the_socket_of_its_successor, clear_up),
        cmocka_unit_test_teardown(saves_whose_long_names_start_alike_have_their_own_sockets,
                                  clear_up),
        cmocka_unit_test_teardown(a_source_that_differs_from_the_save_gets_a_note, clear_up),
        cmocka_unit_test_teardown(players_see_that_the_save_cannot_be_written_until_it_can,
                                  clear_up),
        cmocka_unit_test_teardown(a_running_clock_keeps_its_hour_over_a_restart, clear_up),
        cmocka_unit_test_teardown(an_idle_server_notices_that_its_save_was_deleted, clear_up),
        cmocka_unit_test_teardown(edits_that_cannot_be_saved_are_rescued_on_stopping, clear_up),
        cmocka_unit_test_teardown(bots_and_two_viewers_play_together, clear_up),
        cmocka_unit_test_teardown(bots_take_a_password_from_a_pipe_and_fail_once_all_are_lost,
                                  clear_up),
        cmocka_unit_test_teardown(it_is_open_to_other_machines_only_if_told_so, clear_up),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
