/* The viewer's connection to a server. */
#ifndef VIEWER_CONNECTION_H
#define VIEWER_CONNECTION_H

#include "common/remote.h"
#include "viewer/avatars.h"

typedef struct connection {
    remote remote; /* has no client if the world is local */
    const char *address;
    int name_locks; /* a file descriptor, or 0 for none */
    bool lost;      /* disconnected, for the reason in `error` */
    fw_error error;
    uint64_t refusals;    /* how many refused edits the player has been told of */
    uint32_t most_others; /* the most other players that were ever in sight */
} connection;

/* Returns once the player has joined. Close the connection even if this fails. */
bool connection_open(connection *v, const arguments *args, fw_view_desc *out_view, fw_error *error);
void connection_close(connection *v);

const fw_player *connection_self(const connection *v);

/* False, with the reason, if the server has just refused an edit. */
bool connection_step(connection *v, const fw_client_input *input, double seconds, fw_error *error);

/* False, with a line for the player, while edits are not reaching the server's disk. */
bool connection_is_healthy(const connection *v, fw_error *warning);

/* Writes a line that says which server the player is on, and under what name. */
void connection_describe(const connection *v, char *out, size_t capacity);

/* Writes up to `capacity` avatars, and returns how many. */
size_t connection_avatars(const connection *v, avatar *out, size_t capacity);

#endif
