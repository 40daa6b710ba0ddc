/* The host runs the server and all of the game's rules. It has no window. */
#ifndef NIGHTFALL_HOST_H
#define NIGHTFALL_HOST_H

#include "common.h"

#include <farwood/save.h>
#include <farwood/server.h>

/* The rules that take time run this often in a second. */
#define BEAT_RATE 5

/* A player who is in the game. All that must outlast a restart is in the server's values. */
typedef struct seat {
    uint32_t id;         /* 0 if this seat is free */
    uint64_t ready_at;   /* the beat of its next attack */
    uint64_t safe_until; /* the beat before which enemies leave it alone */
    const char *refusal; /* why the game has just refused its edit */
} seat;

typedef struct host {
    char level_text[MOST_LEVEL_BYTES + 1];
    size_t level_size;
    level level;
    fw_save *save;
    fw_world *world;
    fw_collider *collider;
    fw_server *server;
    seat seats[MOST_PLAYERS];
    uint64_t beats;
} host;

/*
 * Continues the save, or makes it. `network` gives the transport, the password and the key, and is
 * zeroed for a game alone. Call host_close() even if this fails.
 */
bool host_open(host *h, const char *level_path, const char *save_path, fw_server_desc network,
               fw_error *error);

/* Returns the seconds until it has more to do. */
double host_update(host *h, double seconds);

/* Fails if the game could not be saved. */
bool host_close(host *h, fw_error *error);

/* With an id of 0, a free seat. */
seat *host_find_seat(host *h, uint32_t id);

/* Shows a line to one player, or with an id of 0 to all. */
void host_say(host *h, uint32_t id, const char *format, ...);

#endif
