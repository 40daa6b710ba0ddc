/* Playing on a server. */
#ifndef VIEWER_CONNECTION_H
#define VIEWER_CONNECTION_H

#include "common/remote.h"
#include "viewer/avatars.h"

typedef struct connection {
    remote remote; /* it has no client if the world is this machine's own */
    const char *address;
    int name_locks; /* a descriptor, or 0 for none */
    bool lost;      /* it is not connected now, for the reason in `error` */
    fw_error error;
    uint64_t refusals;    /* that were shown */
    uint32_t most_others; /* that were ever in sight */
    double seconds;
} connection;

/* Returns once it plays. Close it even if this fails. */
bool connection_open(connection *v, const arguments *args, fw_view_desc *out_view, fw_error *error);
void connection_close(connection *v);

const fw_player *connection_self(const connection *v);

/* False, with the reason, if the server has just refused an edit. */
bool connection_step(connection *v, const fw_client_input *input, double seconds, fw_error *error);

/* False, with a line for the player, while edits are not reaching the server's disk. */
bool connection_is_healthy(const connection *v, fw_error *warning);

/* A line on where the player is, and as whom. */
void connection_describe(const connection *v, char *out, size_t capacity);

/* Fills in up to `capacity`, and returns how many. */
size_t connection_avatars(const connection *v, avatar *out, size_t capacity);

#endif
