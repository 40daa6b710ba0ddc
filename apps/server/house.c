#include "server/house.h"

#include "common/clock.h"
#include "common/errors.h"
#include "common/rescue.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define COMMIT_MS 200
#define RETRY_MS 2000
#define IDLE_COMMIT_MS 4900 /* only a commit notices that the save was deleted or replaced */
#define KEEP_PLAYERS_MS 5000

enum { KEY_BYTES = 64, NUMBERS = 5 };

void log_line(const char *format, ...)
{
    char stamp[32] = "", text[1100];
    struct tm now;
    if (gmtime_r(&(time_t){time(NULL)}, &now))
        (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &now);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s %s\n", stamp, text);
}

/* Guests have places of their own, so that none gets or overwrites that of a name's owner. */
static const char *key_of(const fw_player *player, char room[KEY_BYTES])
{
    (void)snprintf(room, KEY_BYTES, "farwood.%s.%s", *player->key ? "player" : "guest",
                   player->name);
    return room;
}

static bool admit(void *user, fw_player *player)
{
    house *h = user;
    char key[KEY_BYTES];
    double n[NUMBERS];
    if (recall_numbers(h->w.save, key_of(player, key), n, NUMBERS)) {
        player->mover.position = (fw_vec3){n[0], n[1], n[2]};
        player->yaw = n[3];
        player->pitch = n[4];
    }
    const fw_vec3 at = player->mover.position;
    log_line("\"%s\" joined at %.0f,%.0f,%.0f %s%s", player->name, at.x, at.y, at.z,
             *player->key ? "with the key " : "as a guest", player->key);
    h->joins++;
    return true;
}

static bool keep_player(void *user, const fw_player *player)
{
    const house *h = user;
    const fw_vec3 at = player->mover.position;
    char key[KEY_BYTES];
    fw_error error;
    if (!keep_numbers(h->w.save, key_of(player, key),
                      (double[]){at.x, at.y, at.z, player->yaw, player->pitch}, NUMBERS, &error))
        log_line("%s", error.message);
    return true;
}

static void left(void *user, const fw_player *player, const char *why)
{
    log_line("\"%s\" left: %s", player->name, why);
    keep_player(user, player);
}

static void warn(void *user, const char *message)
{
    (void)user;
    log_line("%s", message);
}

void house_furnish(house *h, fw_server_desc *desc)
{
    desc->hooks = (fw_server_hooks){.admit = admit, .left = left, .user = h};
    desc->logger = (fw_logger){warn, NULL};
    desc->view = &h->w.view;
    desc->roster = h->roster;
}

static void note_failure(house *h, bool failing, const fw_error *error)
{
    if (failing != h->failing)
        log_line(failing ? "NOT SAVED, and trying again: %s" : "saved again%s",
                 failing ? error->message : "");
    h->failing = failing;
    fw_server_set_save_failing(h->server, failing);
}

bool house_save_now(house *h, fw_error *error)
{
    const bool saved =
        fw_save_commit(h->w.save, NULL, error) == FW_OK && fw_save_wait(h->w.save, error) == FW_OK;
    note_failure(h, !saved, error);
    return saved;
}

void house_tend(house *h)
{
    const double now = clock_ms();
    fw_save_status saving;
    fw_error error;
    const bool failed = fw_save_poll(h->w.save, &saving, &error) != FW_OK;
    if (h->commit && (failed || saving.durable >= h->commit))
        note_failure(h, failed, &error);
    if (h->commit && saving.durable >= h->commit) {
        fw_server_saved(h->server, h->mark);
        h->commit = 0;
    }
    if (now - h->players_kept_at > KEEP_PLAYERS_MS) {
        fw_server_players(h->server, keep_player, h);
        h->players_kept_at = now;
    }
    const bool wanted =
        h->failing || (!h->commit && (saving.changed || h->mark != fw_server_mark(h->server)));
    if (!h->commit && !wanted)
        fw_server_saved(h->server, h->mark); /* edits that were refused need no commit */
    const double pause = h->failing ? RETRY_MS : wanted ? COMMIT_MS : IDLE_COMMIT_MS;
    if ((wanted || !h->commit) && now - h->committed_at > pause) {
        const uint64_t mark = fw_server_mark(h->server);
        if (fw_save_commit(h->w.save, &h->commit, &error) == FW_OK)
            h->mark = mark;
        else
            note_failure(h, true, &error);
        h->committed_at = now;
    }
    if (!h->told_of_damage && atomic_load(&h->w.damaged)) {
        log_line("%s", h->w.damage.message);
        h->told_of_damage = true;
    }
}

static bool commit_and_wait(house *h, fw_error *error)
{
    return fw_save_commit(h->w.save, NULL, error) == FW_OK &&
           fw_save_wait(h->w.save, error) == FW_OK;
}

bool house_close(house *h, const char *path, fw_error *error)
{
    const bool served = h->server != NULL;
    if (served && commit_and_wait(h, NULL)) /* so that no client reports its last edits as lost */
        fw_server_saved(h->server, fw_server_mark(h->server));
    fw_server_destroy(h->server); /* which keeps each player's place */
    h->server = NULL;
    fw_roster_destroy(h->roster);
    const bool ok = !served || commit_and_wait(h, error);
    if (!ok) {
        rescue_world(&h->w, path, error);
        log_line("NOT SAVED, and stopped: %s", error->message);
    }
    close_world(&h->w, false);
    return ok;
}
