/*
 * The client's world: its replica of the server's records, with the pending edits on top.
 *
 * An update rolls the pending edits back, applies the server's records, and makes those edits that
 * are still unanswered again. Other threads see all of that as one change.
 */
#ifndef FWI_NET_CLIENT_REPLICATED_WORLD_H
#define FWI_NET_CLIENT_REPLICATED_WORLD_H

#include "net/client/connection.h"
#include "net/client/pending_edits.h"
#include "world/areas.h"
#include "world/edits/record.h"

/* Start from {0}. */
typedef struct fwi_replicated_world {
    fw_world *world; /* NULL until it is adopted */
    fw_world *draft; /* the world to edit during an update */
    fw_view_desc view;
    uint64_t fingerprint;
    uint32_t memory_mb;
    bool desynced;

    fwi_areas *areas;        /* of the world's views; freed with the world */
    uint64_t sent_areas;     /* a revision of those; 0 for none on this connection */
    uint64_t served_areas;   /* the last revision whose records have all arrived */
    fwi_record_key last_key; /* of the update being applied */
    bool rolled_back;        /* in that update */
} fwi_replicated_world;

/* Takes over `world`, even when it fails. */
fw_result fwi_replicated_world_adopt(fwi_replicated_world *replica, fw_world *world,
                                     const fw_view_desc *view, uint32_t memory_mb, fw_error *error);
void fwi_replicated_world_destroy(fwi_replicated_world *replica);

void fwi_replicated_world_begin_update(fwi_replicated_world *replica);
void fwi_replicated_world_end_update(fwi_replicated_world *replica,
                                     const fwi_pending_edits *pending);

/* Call it in an update, before the set of pending edits changes. A second call does nothing. */
fw_result fwi_replicated_world_roll_back(fwi_replicated_world *replica, fw_error *error);

/* Applies FWI_ITEM_RECORD or FWI_ITEM_FORGET, in an update. */
fw_result fwi_replicated_world_read_record(fwi_replicated_world *replica, fwi_item_kind kind,
                                           fwi_reader *in, fw_error *error);

/* Queues the areas of the world's views, if they have changed. */
void fwi_replicated_world_send_areas(fwi_replicated_world *replica, fwi_connection *connection);

/* Applies FWI_ITEM_SERVED. */
void fwi_replicated_world_read_served(fwi_replicated_world *replica, fwi_reader *in);

/* Whether records that the views need have yet to arrive. */
bool fwi_replicated_world_is_streaming(const fwi_replicated_world *replica);

/* The connection has ended. If `for_good`, views stop waiting for records. */
void fwi_replicated_world_disconnect(fwi_replicated_world *replica, bool for_good);

#endif
