/* Gives meshes their ids, and records which came and went during an update. */
#ifndef FWI_LEDGER_H
#define FWI_LEDGER_H

#include "base/memory.h"
#include "mesh/mesh.h"

typedef struct fwi_ledger {
    fw_allocator allocator;
    fwi_buffer unsent;  /* fw_mesh *, by id: added during this update */
    fwi_buffer added;   /* fw_mesh * */
    fwi_buffer removed; /* ids */
    fwi_buffer free_ids;
    uint32_t id_count, free_count;
    fw_changes changes;
} fwi_ledger;

/* Frees the meshes that the last update handed over. */
void fwi_ledger_open(fwi_ledger *ledger);

/* Takes the mesh and sets its id. False when out of memory, and the mesh is still the caller's. */
bool fwi_ledger_add(fwi_ledger *ledger, fw_mesh *mesh);

/* Never allocates. */
void fwi_ledger_remove(fwi_ledger *ledger, uint32_t id);

const fw_changes *fwi_ledger_close(fwi_ledger *ledger);

size_t fwi_ledger_bytes(const fwi_ledger *ledger);
void fwi_ledger_destroy(fwi_ledger *ledger);

#endif
