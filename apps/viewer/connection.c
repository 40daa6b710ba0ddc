#include "viewer/connection.h"

#include "common/clock.h"
#include "common/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAME_NUMBER = 99 };

static void open_name_locks(connection *v, const char *keys)
{
    char path[PATH_MAX + 16];
    (void)snprintf(path, sizeof path, "%s/viewers.lock", keys);
    const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    v->name_locks = descriptor > 0 ? descriptor : 0;
}

/*
 * All viewers of one user have one key, so the server cannot tell a second viewer from one that
 * rejoins after a crash. Each therefore locks a byte that stands for its server and its name, until
 * its process ends. False if another viewer has that byte.
 */
static bool lock_name(const connection *v, const char *name)
{
    char text[128];
    (void)snprintf(text, sizeof text, "%s %s", fw_enet_statistics(v->remote.enet).address, name);
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (const char *c = text; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 16777619u;
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = hash / 2, .l_len = 1};
    return !v->name_locks || fcntl(v->name_locks, F_SETLK, &byte) == 0 ||
           (errno != EACCES && errno != EAGAIN);
}

static bool has_no_key(const char *keys)
{
    char path[PATH_MAX + 16];
    struct stat file;
    (void)snprintf(path, sizeof path, "%s/player.key", keys);
    return lstat(path, &file) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/*
 * A user who cannot store a key plays as a guest. A user with a key never does, because guests do
 * not check the server's pinned key.
 */
static fw_result open_client(connection *v, const arguments *args, fw_client_desc *desc,
                             fw_error *error)
{
    desc->attachment_size = sizeof(fw_pose);
    fw_result result = remote_open(&v->remote, args, v->address, *desc, error);
    if (result == FW_ERROR_FILE && desc->key_folder && has_no_key(desc->key_folder)) {
        (void)fprintf(stderr, "farwood: note: %s; you play as a guest\n", error->message);
        desc->key_folder = NULL;
        remote_close(&v->remote);
        result = remote_open(&v->remote, args, v->address, *desc, error);
    }
    if (result == FW_OK && desc->key_folder && !v->name_locks)
        open_name_locks(v, desc->key_folder);
    return result;
}

static fw_result await_world(fw_client *client, fw_error *error)
{
    fw_result result = FW_OK;
    for (double last = clock_ms(); !result && !fw_client_world(client) && !stop_was_asked();) {
        sleep_ms(2);
        const double now = clock_ms();
        result = fw_client_update(client, NULL, (now - last) / 1000, error);
        show_progress("joining", fmin(fw_client_statistics(client).progress, 0.99));
        last = now;
    }
    show_progress("joining", 1);
    return result;
}

static void number_name(const char *name, int number, char out[FW_MAX_PLAYER_NAME + 1])
{
    int kept = (int)strnlen(name, FW_MAX_PLAYER_NAME - (number < 10 ? 2 : 3));
    while (kept > 0 && (name[kept] & 0xc0) == 0x80) /* only whole characters */
        kept--;
    (void)snprintf(out, FW_MAX_PLAYER_NAME + 1, "%.*s %d", kept, name, number);
}

bool connection_open(connection *v, const arguments *args, fw_view_desc *out_view, fw_error *error)
{
    const char *given = args->values[OPTION_NAME], *user = getenv("USER");
    const char *name = given ? given : user && *user ? user : "player";
    char keys[PATH_MAX], numbered[FW_MAX_PLAYER_NAME + 1];
    fw_client_desc desc = {.key_folder = key_folder(keys, sizeof keys) ? keys : NULL,
                           .rejoin_seconds = INFINITY};
    password room;
    v->address = args->values[OPTION_CONNECT];
    if (!read_password(args, &room, &desc.password, error))
        return false;

    /* Without --name, a number is appended if another viewer or player has the name. */
    fw_error cause = {"stopped"};
    fw_result result = FW_ERROR_BUSY;
    for (int n = 1; result == FW_ERROR_BUSY && n <= (given ? 1 : MOST_NAME_NUMBER); n++) {
        number_name(name, n, numbered);
        desc.name = n > 1 ? numbered : name;
        remote_close(&v->remote);
        if (open_client(v, args, &desc, error) != FW_OK)
            return false;
        if (lock_name(v, desc.name) || given)
            result = await_world(v->remote.client, &cause);
    }
    if (!fw_client_world(v->remote.client))
        return REFUSE(error, "%s: %s", v->address, cause.message);
    *out_view = *fw_client_view_description(v->remote.client);
    out_view->workers = args->settings.workers;
    return fw_view_desc_override(out_view, &args->settings.load, error) == FW_OK;
}

void connection_close(connection *v)
{
    remote_close(&v->remote);
    if (v->name_locks)
        (void)close(v->name_locks);
    v->name_locks = 0;
}

const fw_player *connection_self(const connection *v)
{
    return fw_client_players(v->remote.client, &(size_t){0});
}

bool connection_step(connection *v, const fw_client_input *input, double seconds, fw_error *error)
{
    v->lost = fw_client_update(v->remote.client, input, seconds, &v->error) != FW_OK;
    const fw_client_stats stats = fw_client_statistics(v->remote.client);
    if (stats.interruption) {
        v->lost = true;
        explain(&v->error, "%s", stats.interruption);
    }
    size_t count;
    (void)fw_client_players(v->remote.client, &count);
    v->most_others = count - 1 > v->most_others ? (uint32_t)count - 1 : v->most_others;
    const bool refused = stats.refusals > v->refusals;
    v->refusals = stats.refusals;
    return !refused || REFUSE(error, "The edit was taken back: %s.", stats.refusal);
}

bool connection_is_healthy(const connection *v, fw_error *warning)
{
    if (!v->remote.client)
        return true;
    const fw_client_stats stats = fw_client_statistics(v->remote.client);
    if (v->lost)
        return REFUSE(warning, "%s: %s", stats.interruption ? "RECONNECTING" : "DISCONNECTED",
                      v->error.message);
    return !stats.save_failing ||
           REFUSE(warning, "NOT SAVED: the server cannot write its save, so edits may be lost.");
}

void connection_describe(const connection *v, char *out, size_t capacity)
{
    const uint64_t lost = fw_client_statistics(v->remote.client).lost;
    char loss[80] = "";
    if (lost > 0)
        (void)snprintf(loss, sizeof loss, "; %llu of your edits may have been lost on reconnecting",
                       (unsigned long long)lost);
    (void)snprintf(out, capacity, "On %s as %s%s", v->address, connection_self(v)->name, loss);
}

size_t connection_avatars(const connection *v, avatar *out, size_t capacity)
{
    size_t count;
    const fw_player *players = fw_client_players(v->remote.client, &count);
    size_t made = 0;
    for (const fw_player *p = players + 1; !v->lost && p < players + count && made < capacity; p++)
        out[made++] = (avatar){p->mover, p->yaw, p->attachment, p->id, p->name, false};
    return made;
}
