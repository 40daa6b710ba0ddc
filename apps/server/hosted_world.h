/* A save, and the server that shares its world. */
#ifndef HOSTED_WORLD_H
#define HOSTED_WORLD_H

#include "common/settings.h"

#include <farwood/server.h>

/* Start from {0}, and open `loaded`. The server's hooks point to this, so it must not move. */
typedef struct hosted_world {
    loaded_world loaded;
    fw_server *server;
    uint64_t joins;
    bool damage_logged;
} hosted_world;

/* Creates the server. It sets the hooks, logger, view and storage of `desc`. */
bool hosted_world_start(hosted_world *host, fw_server_desc desc, fw_error *error);

/* Call it after each tick. */
void hosted_world_update(hosted_world *host);

/* Stops the server, and returns once all is durable. If the save at `path` fails, it is rescued. */
bool hosted_world_close(hosted_world *host, const char *path, fw_error *error);

#endif
