/* Replicates the world's records to all clients: first what changed, then what each still lacks. */
#ifndef FWI_NET_SERVER_REPLICATOR_H
#define FWI_NET_SERVER_REPLICATOR_H

#include "net/server/sessions.h"

typedef struct fwi_replicator {
    fw_world *world;       /* NULL until it has started */
    uint32_t last_swept;   /* a peer number; clients take turns at the budget of a tick */
    fwi_writer difference; /* of one record, encoded once for all clients */
} fwi_replicator;

/* `replicator` must be zeroed. FW_ERROR_BUSY if the world has one already. */
fw_result fwi_replicator_start(fwi_replicator *replicator, fw_world *world, fw_error *error);

/* Accepts one that has not started. */
void fwi_replicator_destroy(fwi_replicator *replicator);

void fwi_replicator_tick(fwi_replicator *replicator, const fwi_sessions *sessions);

#endif
