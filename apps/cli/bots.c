/* `bots`: loads a server, and checks that its clients agree. */
#include "bot.h"
#include "commands.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define TICK_MS (1000.0 / FW_TICK_RATE)
#define SETTLING_MS 1500

/* Making a world stalls all the bots, so few join at a time. */
enum { JOINING_AT_ONCE = 16, COMPARED = 16 };

typedef struct bot_group {
    const arguments *args;
    bot *bots;
    uint32_t count, started, joined, lost;
    double last; /* when the bots were last updated */
    uint64_t rounds;
    fw_error first_loss;
} bot_group;

static void run_round(bot_group *s, bool resting)
{
    sleep_ms(s->last + TICK_MS - clock_ms());
    const double now = clock_ms(), seconds = (now - s->last) / 1000;
    s->last = now;
    s->rounds++;
    s->joined = 0;
    for (bot *b = s->bots; b < s->bots + s->started; b++) {
        fw_error cause;
        if (!bot_update(b, seconds, resting, &cause) && s->lost++ == 0)
            s->first_loss = cause;
        s->joined += b->joined;
    }
}

static uint32_t count_joining(const bot_group *s)
{
    uint32_t count = 0;
    for (const bot *b = s->bots; b < s->bots + s->started; b++)
        count += !b->joined && !b->over;
    return count;
}

/* If the first bot cannot join, the rest do not try. */
static bool join_all(bot_group *s, fw_error *error)
{
    const char *address = s->args->words[0], *secret;
    password room;
    if (!read_password(s->args, &room, &secret, error))
        return false;
    while ((s->started < s->count || count_joining(s) > 0) && !stop_was_asked()) {
        if (s->lost > 0 && s->joined == 0)
            break;
        while (s->started < s->count && count_joining(s) < (s->joined ? JOINING_AT_ONCE : 1)) {
            char name[FW_MAX_PLAYER_NAME];
            bot *b = &s->bots[s->started++];
            (void)snprintf(name, sizeof name, "bot %ld-%u", (long)getpid(), s->started);
            b->dice = s->started * UINT64_C(0x9e3779b97f4a7c15);
            /* A bot is a guest, and does not rejoin, so that each loss is counted. */
            const fw_client_desc desc = {
                .name = name, .password = secret, .rejoin_seconds = FW_NONE};
            if (remote_open(&b->remote, s->args, address, desc, error) != FW_OK)
                return false;
        }
        show_progress("joining", (double)s->joined / s->count);
        run_round(s, false);
    }
    show_progress("joining", 1);
    return s->joined > 0 ||
           REFUSE(error, "%s: %s", address, s->lost ? s->first_loss.message : "stopped");
}

static fw_enet_stats traffic_of(const bot_group *s)
{
    fw_enet_stats sum = {.bytes_sent = 0};
    for (const bot *b = s->bots; b < s->bots + s->started; b++) {
        sum.bytes_sent += fw_enet_statistics(b->remote.enet).bytes_sent;
        sum.bytes_received += fw_enet_statistics(b->remote.enet).bytes_received;
    }
    return sum;
}

static void play(bot_group *s, double seconds, cJSON *report)
{
    const fw_enet_stats before = traffic_of(s);
    const double start = clock_ms();
    s->rounds = 0;
    do {
        show_progress("playing", (clock_ms() - start) / (seconds * 1000));
        run_round(s, false);
    } while (clock_ms() - start < seconds * 1000 && s->lost < s->started && !stop_was_asked());
    show_progress("playing", 1);
    const fw_enet_stats after = traffic_of(s);
    const double spent = (clock_ms() - start) / 1000;
    const double in =
        round((double)(after.bytes_received - before.bytes_received) / spent / s->joined);
    const double out = round((double)(after.bytes_sent - before.bytes_sent) / spent / s->joined);
    cJSON_AddNumberToObject(report, "joined", s->joined);
    cJSON_AddNumberToObject(report, "bytes_per_client_s", in + out);
    cJSON_AddNumberToObject(report, "received_per_client_s", in);
    cJSON_AddNumberToObject(report, "sent_per_client_s", out);
    cJSON_AddNumberToObject(report, "updates_per_s", round((double)s->rounds / spent * 10) / 10);
}

/* Once the edits have stopped, each bot's last edit must look the same to other bots. */
static void settle(bot_group *s, cJSON *report)
{
    for (int round = 0; round < SETTLING_MS / TICK_MS; round++)
        run_round(s, true);
    double desyncs = 0, edits = 0, refusals = 0, corrections = 0;
    for (uint32_t i = 0; i < s->started; i++) {
        const fw_client_stats stats = fw_client_statistics(s->bots[i].remote.client);
        bool agrees = !stats.desynced;
        for (uint32_t n = 1; n <= COMPARED; n++)
            agrees &= bots_agree(&s->bots[i], &s->bots[(i + n * n) % s->started]);
        desyncs += !agrees;
        edits += (double)stats.edits;
        refusals += (double)stats.refusals;
        corrections += (double)stats.corrections;
    }
    cJSON_AddNumberToObject(report, "desyncs", desyncs);
    cJSON_AddNumberToObject(report, "lost", s->lost);
    cJSON_AddNumberToObject(report, "edits", edits);
    cJSON_AddNumberToObject(report, "refused_edits", refusals);
    cJSON_AddNumberToObject(report, "corrections", corrections);
    if (s->lost > 0)
        (void)fprintf(stderr, "farwood: note: %u bots were lost; the first: %s\n", s->lost,
                      s->first_loss.message);
}

status command_bots(const arguments *args, cJSON *report, fw_error *error)
{
    bot_group s = {.args = args, .count = 16, .last = clock_ms()};
    double seconds = 10;
    status result = option_whole(args, OPTION_BOTS, 1, FW_MAX_PEERS, &s.count, error);
    if (!result && args->values[OPTION_SECONDS])
        result = parse_numbers(args->values[OPTION_SECONDS], "--seconds", "a number", &seconds, 1,
                               error);
    if (result)
        return result;
    if (args->word_count == 0)
        return MISUSED(error, "bots needs a server's HOST:PORT");
    if (!(seconds > 0))
        return FAILED(error, "--seconds must be above 0");

    struct rlimit files; /* each bot needs a socket */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        (void)setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    catch_stop_signals();
    s.bots = calloc(s.count, sizeof *s.bots);
    bool ok = s.bots ? join_all(&s, error) : REFUSE(error, "out of memory for the bots");
    if (ok) {
        play(&s, seconds, report);
        ok = s.lost < s.started || REFUSE(error, "%s: all bots were lost; the first: %s",
                                          args->words[0], s.first_loss.message);
    }
    if (ok)
        settle(&s, report);
    for (uint32_t i = 0; i < s.started; i++)
        remote_close(&s.bots[i].remote);
    free(s.bots);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
