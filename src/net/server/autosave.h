/* Decides when a server commits, and finds out which edits are durable or that saving fails. */
#ifndef FWI_NET_SERVER_AUTOSAVE_H
#define FWI_NET_SERVER_AUTOSAVE_H

#include <farwood/roster.h>

/* Start from the first four members. Marks are those of fw_server_mark(). */
typedef struct fwi_autosave {
    const fw_storage *storage;
    const fw_logger *logger;
    /* Puts into the storage what belongs in the commit. If it fails, no commit starts. */
    fw_result (*prepare)(void *user, fw_error *error);
    void *user;

    uint64_t commit; /* the one under way, or 0 */
    uint64_t mark;   /* as the last commit started */
    uint64_t durable_mark;
    double committed_at;
    bool is_failing;
} fwi_autosave;

/* What an autosave needs to know of its server. */
typedef struct fwi_save_needs {
    double now;
    uint64_t mark;
    bool has_changes;  /* that `prepare` would put */
    bool is_unsettled; /* the host has yet to handle events, and so to pay for their edits */
} fwi_save_needs;

/* Call it before each tick. It starts a commit if one is due, and never waits for it. */
void fwi_autosave_update(fwi_autosave *autosave, fwi_save_needs needs);

/* Returns once all is durable. After a failure fwi_autosave_update() keeps trying. */
fw_result fwi_autosave_now(fwi_autosave *autosave, fwi_save_needs needs, fw_error *error);

#endif
