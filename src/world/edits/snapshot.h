/*
 * Snapshots: a world whose edits stay as they were at one moment.
 *
 * A reader of a snapshot never waits for a writer, or for another reader's disk. Code that reads a
 * world more than once takes a snapshot first, so that it never sees half of an edit.
 */
#ifndef FWI_SNAPSHOT_H
#define FWI_SNAPSHOT_H

#include "world/edits/table.h"
#include "world/world.h"

typedef enum fwi_edits_kind {
    FWI_LIVE_EDITS,   /* each call reads what was published last */
    FWI_PINNED_EDITS, /* a snapshot's */
    FWI_DRAFT_EDITS   /* the writer's, with what it has not yet published */
} fwi_edits_kind;

/* One way to read the edits of a world. */
struct fwi_edits {
    struct fwi_editor *editor;
    fwi_edits_kind kind;
    fwi_table_reader reader; /* zero if the edits are live */
};

/* A snapshot's storage, which must not move between fwi_snapshot_take() and its release. */
typedef struct fwi_snapshot {
    fw_world world;
    fwi_edits edits;
} fwi_snapshot;

/* Returns a world that any query accepts. A snapshot or a draft is returned unchanged. */
const fw_world *fwi_snapshot_take(const fw_world *world, fwi_snapshot *storage);
void fwi_snapshot_release(fwi_snapshot *storage);

/* Takes and releases a snapshot of the edits alone, without copying the world. */
fwi_edits *fwi_edits_pin(fwi_edits *edits, fwi_edits *storage);
void fwi_edits_unpin(fwi_edits *storage);

/* The caller releases the words. A record that is absent, or cannot be loaded, is blank. */
fwi_record fwi_edits_read(fwi_edits *edits, fwi_record_key key);

fwi_summary fwi_edits_summary(fwi_edits *edits);

#endif
