/* Gives meshes their ids, and records which came and went during an update. */
#ifndef FWI_LEDGER_H
#define FWI_LEDGER_H

#include "base/memory.h"
#include "mesh/mesh.h"

#define FWI_NO_MESH UINT32_MAX

typedef struct fwi_ledger {
    fw_allocator allocator;
    fwi_buffer unsent;  /* fw_mesh *, by id: added during this update */
    fwi_buffer added;   /* fw_mesh * */
    fwi_buffer removed; /* ids */
    fwi_buffer free_ids;
    fwi_buffer next_ids; /* by id: of the next mesh of the same piece */
    uint32_t id_count, free_count;
    fw_changes changes;
    bool any_unsent; /* most updates add nothing, and need not look */
} fwi_ledger;

/* Frees the meshes that the last update handed over. */
void fwi_ledger_open(fwi_ledger *ledger);

/* Takes a piece's meshes and sets their ids. When out of memory, false, and it takes none. */
bool fwi_ledger_add(fwi_ledger *ledger, fw_mesh *mesh);

/* With the rest of its piece. Never allocates. */
void fwi_ledger_remove(fwi_ledger *ledger, uint32_t id);

/* Frees every id, and reports no removals. No mesh may be waiting to be sent. */
void fwi_ledger_reset(fwi_ledger *ledger);

static inline uint32_t fwi_ledger_next(const fwi_ledger *ledger, uint32_t id)
{
    return ((const uint32_t *)ledger->next_ids.data)[id];
}

const fw_changes *fwi_ledger_close(fwi_ledger *ledger);

size_t fwi_ledger_bytes(const fwi_ledger *ledger);
void fwi_ledger_destroy(fwi_ledger *ledger);

#endif
