#include "view/stream/ledger.h"

void fwi_ledger_open(fwi_ledger *ledger)
{
    fw_mesh **added = ledger->added.data;
    for (uint32_t i = 0; i < ledger->changes.added_count; i++)
        fwi_free(ledger->allocator, added[i]);
    ledger->changes = (fw_changes){0};
}

bool fwi_ledger_add(fwi_ledger *ledger, fw_mesh *mesh)
{
    ledger->any_unsent = true;
    size_t count = ledger->id_count;
    for (const fw_mesh *part = mesh; part; part = part->next)
        count++;
    if (count - ledger->id_count > ledger->free_count &&
        (!fwi_reserve(&ledger->allocator, &ledger->unsent, count * sizeof(fw_mesh *)) ||
         !fwi_reserve(&ledger->allocator, &ledger->added, count * sizeof(fw_mesh *)) ||
         !fwi_reserve(&ledger->allocator, &ledger->removed, count * sizeof(uint32_t)) ||
         !fwi_reserve(&ledger->allocator, &ledger->free_ids, count * sizeof(uint32_t)) ||
         !fwi_reserve(&ledger->allocator, &ledger->next_ids, count * sizeof(uint32_t))))
        return false;

    for (fw_mesh *part = mesh; part; part = part->next) {
        part->info.id = ledger->free_count
                            ? ((uint32_t *)ledger->free_ids.data)[--ledger->free_count]
                            : ledger->id_count++;
        ((fw_mesh **)ledger->unsent.data)[part->info.id] = part;
    }
    for (; mesh; mesh = mesh->next)
        ((uint32_t *)ledger->next_ids.data)[mesh->info.id] =
            mesh->next ? mesh->next->info.id : FWI_NO_MESH;
    return true;
}

void fwi_ledger_remove(fwi_ledger *ledger, uint32_t id)
{
    for (; id != FWI_NO_MESH; id = fwi_ledger_next(ledger, id)) {
        /* A mesh that comes and goes within one update is never mentioned. */
        fw_mesh **unsent = (fw_mesh **)ledger->unsent.data + id;
        if (!*unsent)
            ((uint32_t *)ledger->removed.data)[ledger->changes.removed_count++] = id;
        fwi_free(ledger->allocator, *unsent);
        *unsent = NULL;
        ((uint32_t *)ledger->free_ids.data)[ledger->free_count++] = id;
    }
}

void fwi_ledger_reset(fwi_ledger *ledger)
{
    ledger->id_count = ledger->free_count = ledger->changes.removed_count = 0;
}

const fw_changes *fwi_ledger_close(fwi_ledger *ledger)
{
    fw_mesh **unsent = ledger->unsent.data, **added = ledger->added.data;
    for (uint32_t id = 0; ledger->any_unsent && id < ledger->id_count; id++) {
        if (unsent[id])
            added[ledger->changes.added_count++] = unsent[id];
        unsent[id] = NULL;
    }
    ledger->any_unsent = false;
    ledger->changes.added = (const fw_mesh *const *)added;
    ledger->changes.removed = ledger->removed.data;
    return &ledger->changes;
}

size_t fwi_ledger_bytes(const fwi_ledger *ledger)
{
    return ledger->unsent.size + ledger->added.size + ledger->removed.size + ledger->free_ids.size +
           ledger->next_ids.size;
}

void fwi_ledger_destroy(fwi_ledger *ledger)
{
    fwi_ledger_close(ledger);
    fwi_ledger_open(ledger);
    fwi_free(ledger->allocator, ledger->unsent.data);
    fwi_free(ledger->allocator, ledger->added.data);
    fwi_free(ledger->allocator, ledger->removed.data);
    fwi_free(ledger->allocator, ledger->free_ids.data);
    fwi_free(ledger->allocator, ledger->next_ids.data);
}
