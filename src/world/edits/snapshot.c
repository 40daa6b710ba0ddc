#include "world/edits/snapshot.h"

#include "world/edits/editor.h"

fwi_edits *fwi_edits_pin(fwi_edits *edits, fwi_edits *storage)
{
    storage->editor = NULL;
    if (edits->kind != FWI_LIVE_EDITS)
        return edits;
    storage->editor = edits->editor;
    storage->kind = FWI_PINNED_EDITS;
    fwi_table_pin(&edits->editor->table, &storage->reader);
    return storage;
}

void fwi_edits_unpin(fwi_edits *storage)
{
    if (storage->editor)
        fwi_table_unpin(&storage->editor->table, &storage->reader);
}

const fw_world *fwi_snapshot_take(const fw_world *world, fwi_snapshot *storage)
{
    if (fwi_edits_pin(world->edits, &storage->edits) == world->edits)
        return world;
    storage->world = *world;
    storage->world.edits = &storage->edits;
    return &storage->world;
}

void fwi_snapshot_release(fwi_snapshot *storage)
{
    fwi_edits_unpin(&storage->edits);
}

fwi_record fwi_edits_read(fwi_edits *edits, fwi_record_key key)
{
    fwi_edits storage;
    fwi_record record;
    (void)fwi_table_read(&edits->editor->table, &fwi_edits_pin(edits, &storage)->reader, key, true,
                         &record, NULL);
    fwi_edits_unpin(&storage);
    return record;
}

fwi_summary fwi_edits_summary(fwi_edits *edits)
{
    return edits->kind == FWI_LIVE_EDITS ? fwi_table_summary(&edits->editor->table)
                                         : edits->reader.summary;
}
