/* farwood-server: its command line and its loop. */
#include "common/clock.h"
#include "common/program.h"
#include "common/remote.h"
#include "common/terminal.h"
#include "server/clock_options.h"
#include "server/control_socket.h"
#include "server/log.h"
#include "server/roster_commands.h"
#include "server/startup.h"
#include "server/tick_times.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REPORT_MS 10000
#define MAX_SLEEP_MS 8 /* so that a burst of packets does not overflow the socket */

enum { SPARE_PEERS = 64 }; /* for clients that are still joining, or being refused */

static void help(const void *user)
{
    (void)user;
    printf(
        "usage: farwood-server SAVE [OPTIONS]\n\n"
        "Shares a save's world, and keeps what its players do. It stops on SIGINT or SIGTERM.\n"
        "  --from WORLD             creates SAVE from a preset, world file or heightmap if need "
        "be\n"
        "  --set SECTION.KEY=VALUE  overrides a key of that world; repeatable\n"
        "  --listen ADDR:PORT       127.0.0.1:%d; port 0 takes any that is free\n"
        "  --password-file F        its first line is the password\n"
        "  --open                   lets anyone in on an address that others can reach\n"
        "  --max-players N          256\n"
        "  --reach METRES           from a player's head to what it edits (12)\n"
        "  --edit-rate N            edits a second for each player (20)\n"
        "  --no-flow                no liquid flows, and no block falls\n"
        "  --day-seconds N          the length of a day that all players share; 0 stands still\n"
        "  --hour H                 where that clock starts (8), unless the save's is running\n"
        "  --key-file F             holds its secret key (~/.local/share/farwood/keys/server.key)\n"
        "  --threads 0              writes the save between ticks, and not beside them\n"
        "  --json                   prints one JSON object when it stops\n"
        "\nEach of these acts on SAVE and exits, whether or not a server runs on it:\n"
        "  --list                   shows the key that owns each name, the bans, and who plays\n"
        "  --free-name NAME         lets the next player who uses NAME have it\n"
        "  --clear-values NAME      deletes the values that a game has saved for NAME\n"
        "  --ban NAME|KEY           bans that key, or the one that owns NAME\n"
        "  --unban NAME|KEY         lifts that ban\n"
        "\nExample: farwood-server home.farwood --from blocks\n",
        FW_DEFAULT_PORT);
}

static status read_options(const arguments *args, fw_server_desc *desc, fw_error *error)
{
    static const fw_sim_desc sim = {0};
    uint32_t reach = 12, rate = 20;
    *desc = (fw_server_desc){.max_players = 256,
                             .mover = PLAYER_BODY,
                             .sim = args->values[OPTION_NO_FLOW] ? NULL : &sim};
    status result = option_whole(args, OPTION_MAX_PLAYERS, 1, FW_MAX_PEERS - SPARE_PEERS,
                                 &desc->max_players, error);
    if (!result)
        result = option_whole(args, OPTION_REACH, 1, 256, &reach, error);
    if (!result)
        result = option_whole(args, OPTION_EDIT_RATE, 1, 100, &rate, error);
    desc->reach = reach;
    desc->edit_rate = rate;
    if (!result && args->word_count == 0)
        return MISUSED(error, "it needs a save");
    if (!result && args->values[OPTION_OPEN] && args->values[OPTION_PASSWORD_FILE])
        return MISUSED(error, "give --open or --password-file, not both");
    return result;
}

static bool open_socket(const arguments *args, const fw_server_desc *desc, fw_enet **out,
                        fw_error *error)
{
    const fw_enet_desc wanted = {.address = args->values[OPTION_LISTEN],
                                 .listen = true,
                                 .beyond_loopback = desc->password || args->values[OPTION_OPEN],
                                 .max_peers = desc->max_players + SPARE_PEERS};
    fw_error cause;
    const fw_result result = fw_enet_create(&wanted, out, &cause);
    return result == FW_OK ||
           REFUSE(error, "%s%s", cause.message,
                  result == FW_ERROR_REFUSED ? "; give --password-file, or --open to let anyone in"
                                             : "");
}

static void log_ticks(const tick_times *times, const fw_server_stats *stats)
{
    log_line("%u players, %llu edits; tick p50 %.2f ms, p99 %.2f ms, worst %.2f ms", stats->players,
             (unsigned long long)stats->edits, tick_times_at(times, 0.5),
             tick_times_at(times, 0.99), times->worst);
}

/* A tick's time is all the work since the one before. Those with no players are not counted. */
static void serve(hosted_world *host, const control_socket *control, cJSON *report)
{
    static tick_times all, recent;
    fw_server_stats stats = fw_server_statistics(host->server);
    uint32_t most_players = 0;
    double busy = 0, last = clock_ms(), reported_at = last;
    while (!stop_was_asked()) {
        const double start = clock_ms();
        const uint64_t ticks = stats.ticks;
        const double wait_ms = 1000 * fw_server_update(host->server, (start - last) / 1000);
        stats = fw_server_statistics(host->server);
        last = start;
        if (stats.ticks > ticks) {
            control_poll(control, answer_roster_command, host);
            hosted_world_update(host);
        }
        busy += clock_ms() - start;
        if (stats.ticks > ticks && stats.players > 0) {
            tick_times_add(&all, busy);
            tick_times_add(&recent, busy);
        }
        busy = stats.ticks > ticks ? 0 : busy;
        most_players = stats.players > most_players ? stats.players : most_players;
        if (start - reported_at > REPORT_MS) {
            if (recent.count > 0)
                log_ticks(&recent, &stats);
            recent = (tick_times){0};
            reported_at = start;
        }
        const bool idle = stats.players == 0 && stats.queued_bytes == 0;
        sleep_ms(fmin(wait_ms - (clock_ms() - start), idle ? wait_ms : MAX_SLEEP_MS));
    }
    log_ticks(&all, &stats);
    const struct {
        const char *key;
        double value;
    } figures[] = {{"ticks", (double)stats.ticks},
                   {"joins", (double)host->joins},
                   {"most_players", most_players},
                   {"edits", (double)stats.edits},
                   {"refused_edits", (double)stats.refused_edits},
                   {"held_inputs", (double)stats.held_inputs},
                   {"moved_blocks", (double)stats.moved_blocks},
                   {"tick_p50_ms", tick_times_at(&all, 0.5)},
                   {"tick_p99_ms", tick_times_at(&all, 0.99)},
                   {"tick_max_ms", round(all.worst * 100) / 100}};
    for (size_t i = 0; report && i < COUNT(figures); i++)
        cJSON_AddNumberToObject(report, figures[i].key, figures[i].value);
}

static status run(const arguments *args, cJSON *report, fw_error *error)
{
    fw_server_desc desc;
    clock_options clock;
    status parsed = read_options(args, &desc, error);
    if (!parsed)
        parsed = clock_options_read(args, &clock, error);
    if (parsed)
        return parsed;
    if (has_roster_command(args))
        return run_roster_command(args, report, error);
    hosted_world host = {0};
    control_socket control = {0};
    fw_enet *enet = NULL;
    password room;
    catch_stop_signals();
    bool ok = read_password(args, &room, &desc.password, error) &&
              open_socket(args, &desc, &enet, error) && open_or_create(args, &host.loaded, error);
    if (ok) {
        desc.transport = fw_enet_transport(enet);
        ok = start_server(args, &host, desc, error) &&
             clock_options_apply(&clock, host.server, error);
    }
    fw_error cause;
    if (ok && !control_listen(&control, args->words[0], &cause))
        log_line("note: %s; stop the server to free names or ban keys", cause.message);
    if (ok) {
        log_line("listening on %s, %s a password", fw_enet_statistics(enet).address,
                 desc.password ? "with" : "without");
        serve(&host, &control, args->values[OPTION_JSON] ? report : NULL);
    }
    control_close(&control);
    ok &= hosted_world_close(&host, args->words[0], error);
    fw_enet_destroy(enet);
    if (ok)
        log_line("saved %s, and stopped", args->words[0]);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("farwood-server " FW_VERSION) < 0;
    const command server = {.run = run,
                            .help = help,
                            .program = "farwood-server",
                            .name = "",
                            .options = TAKES(FROM) | TAKES(LISTEN) | TAKES(PASSWORD_FILE) |
                                       TAKES(OPEN) | TAKES(MAX_PLAYERS) | TAKES(REACH) |
                                       TAKES(EDIT_RATE) | TAKES(NO_FLOW) | TAKES(KEY_FILE) |
                                       TAKES(HOUR) | TAKES(DAY_SECONDS) | ROSTER_OPTIONS,
                            .most_words = 1};
    return (int)command_run(&server, argc - 1, argv + 1);
}
