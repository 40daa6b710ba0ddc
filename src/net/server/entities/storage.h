/*
 * Keeps the saved entities in the server's storage, with one value for each square. Values are put
 * only just before a commit, and all together, so a commit never has half of a move.
 */
#ifndef FWI_NET_SERVER_ENTITIES_STORAGE_H
#define FWI_NET_SERVER_ENTITIES_STORAGE_H

#include <farwood/roster.h>

#include "net/server/entities/table.h"

/* Start from the first two members and the allocator of `bytes`. */
typedef struct fwi_entity_storage {
    const fw_storage *storage; /* NULL if the server has none */
    const fw_logger *logger;
    fwi_writer bytes;
    fw_entity_id stored_next_id;
} fwi_entity_storage;

/* Chooses the first id of this run, and loads the entities that never sleep. */
fw_result fwi_entity_storage_start(fwi_entity_storage *storage, fwi_entity_table *table,
                                   fw_error *error);

/*
 * Adds what is stored for a square, asleep, unless that is done. Damage is told to the logger, and
 * is no failure. After a failure the call may be tried again.
 */
fw_result fwi_square_load(fwi_entity_storage *storage, fwi_entity_table *table, fwi_square *square,
                          fw_error *error);

static inline bool fwi_entities_are_unstored(const fwi_entity_table *table)
{
    return table->store_tick && table->store_tick <= table->tick + 1;
}

/* Makes even those squares due whose entities have only moved on. */
void fwi_entities_store_all_next(fwi_entity_table *table);

/* Puts the squares that are due. If it fails, start no commit. */
fw_result fwi_entity_storage_put(fwi_entity_storage *storage, fwi_entity_table *table,
                                 fw_error *error);

#endif
