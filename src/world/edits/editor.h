/* All that belongs to a world's edits, and the transaction within which a writer changes them. */
#ifndef FWI_EDITOR_H
#define FWI_EDITOR_H

#include <farwood/edit.h>

#include "world/edits/change_log.h"
#include "world/edits/disturbances.h"
#include "world/edits/history.h"
#include "world/edits/runs.h"
#include "world/edits/snapshot.h"

/* The writer's working memory, made by the first edit. */
typedef struct fwi_edit_scratch {
    fwi_run_list patch, merged, covered;
    uint16_t blocks[FWI_CHUNK_BLOCKS], other_blocks[FWI_CHUNK_BLOCKS];
    fwi_buffer
        patched; /* the records whose coarser levels have yet to follow, with a box in each */
    size_t patched_count;
    fwi_buffer unsettled; /* the fwi_cells of ground whose banks have yet to be looked at */
    size_t unsettled_count;
} fwi_edit_scratch;

typedef struct fwi_editor {
    const fw_allocator *allocator;
    const fw_world *live_world;
    fwi_edits live;
    fwi_table table;
    fwi_faults faults;
    fwi_change_log changes;

    /* The rest is for whoever is in a transaction. */
    fwi_snapshot draft;
    const fw_world *world; /* the draft's, whose queries see what the transaction has done so far */
    fwi_summary *summary;  /* the draft's */
    fwi_history history;
    fwi_disturbances disturbances;
    fwi_edit_scratch *scratch;
    fw_change_feed *feeds;
    bool lacks_canopy; /* it could not be derived; see fwi_records_derive() */
} fwi_editor;

/* Waits for other writers. Readers see nothing of a transaction until it ends, and then all. */
fwi_editor *fwi_transaction_begin(const fw_world *world);
void fwi_transaction_end(fwi_editor *editor, fw_change_cause cause, uint32_t tag);

/* False when out of memory. */
bool fwi_editor_provide_scratch(fwi_editor *editor);

#endif
