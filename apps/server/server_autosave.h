/* Commits a server's edits, and tells its players which are saved or that saving fails. */
#ifndef SERVER_AUTOSAVE_H
#define SERVER_AUTOSAVE_H

#include <farwood/server.h>

/* Start from the save and the server. */
typedef struct server_autosave {
    fw_save *save;
    fw_server *server;
    uint64_t commit; /* the one under way, or 0 */
    uint64_t mark;   /* the server's, when the last commit started */
    double committed_at;
    bool failing;
} server_autosave;

/* Call it after each tick. It commits what has changed, and acknowledges what is durable. */
void server_autosave_update(server_autosave *autosave);

/* Returns once all is durable. After a failure server_autosave_update() keeps trying. */
bool server_autosave_now(server_autosave *autosave, fw_error *error);

bool commit_and_wait(fw_save *save, fw_error *error);

#endif
