/* A player's side of the game: what it knows, and what it can ask for. It has no window. */
#ifndef NIGHTFALL_SETTLER_H
#define NIGHTFALL_SETTLER_H

#include "common.h"

#include <farwood/client.h>

enum { CHAT_LINES = 6 };

typedef struct chat_line {
    char text[FW_MAX_PLAYER_NAME + MOST_CHAT + 8];
    double age;
} chat_line;

typedef struct settler {
    fw_client *client;
    level level; /* the host's */
    fw_client_input input;
    int item;                   /* the chosen one */
    chat_line chat[CHAT_LINES]; /* the newest first */

    /* These are set once it plays. */
    const fw_world *world;
    const fw_player *self;
    pack pack;
    vitals vitals;
    fw_hit aimed_at;
} settler;

/* Fails once the connection has ended for good. */
bool settler_update(settler *s, double seconds, fw_error *error);

/* Strikes the enemy that it aims at, or gathers the block. */
void settler_strike(settler *s);

/* Opens or closes the door that it aims at, or else builds with the chosen item. */
void settler_build(settler *s);

void settler_order(settler *s, message_kind kind);
void settler_say(settler *s, const char *text);

#endif
