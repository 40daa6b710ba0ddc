/* Ties a server to its save and its log. */
#ifndef HOUSE_H
#define HOUSE_H

#include "common/settings.h"

#include <farwood/server.h>

/* It must stay where it is. */
typedef struct house {
    loaded_world w;
    fw_roster *roster;
    fw_server *server;
    uint64_t joins;
    uint64_t commit, mark; /* that is under way; 0 for none */
    double committed_at, players_kept_at;
    bool failing, told_of_damage;
} house;

/* One line on standard error, after the time. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

/* Sets the hooks, the logger and the roster. */
void house_furnish(house *h, fw_server_desc *desc);

/* Returns once all is durable. After a failure house_tend() keeps trying. */
bool house_save_now(house *h, fw_error *error);

/* Call it after each tick. It commits what has changed, and acknowledges what is durable. */
void house_tend(house *h);

/* Stops the server, and returns once all is durable. If the save at `path` fails, it is rescued. */
bool house_close(house *h, const char *path, fw_error *error);

#endif
