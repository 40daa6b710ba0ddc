#include "view/stream/mesh_table.h"

void fwi_mesh_table_open(fwi_mesh_table *mesh_table)
{
    fw_mesh **added = mesh_table->added.data;
    for (uint32_t i = 0; i < mesh_table->changes.added_count; i++)
        fwi_free(mesh_table->allocator, added[i]);
    mesh_table->changes = (fw_changes){0};
}

bool fwi_mesh_table_add(fwi_mesh_table *mesh_table, fw_mesh *mesh)
{
    mesh_table->any_unsent = true;
    size_t count = mesh_table->id_count;
    for (const fw_mesh *part = mesh; part; part = part->next)
        count++;
    if (count - mesh_table->id_count > mesh_table->free_count &&
        (!fwi_reserve(&mesh_table->allocator, &mesh_table->unsent, count * sizeof(fw_mesh *)) ||
         !fwi_reserve(&mesh_table->allocator, &mesh_table->added, count * sizeof(fw_mesh *)) ||
         !fwi_reserve(&mesh_table->allocator, &mesh_table->removed, count * sizeof(uint32_t)) ||
         !fwi_reserve(&mesh_table->allocator, &mesh_table->free_ids, count * sizeof(uint32_t)) ||
         !fwi_reserve(&mesh_table->allocator, &mesh_table->links, count * sizeof(fwi_mesh_link))))
        return false;

    for (fw_mesh *part = mesh; part; part = part->next) {
        part->info.id = mesh_table->free_count
                            ? ((uint32_t *)mesh_table->free_ids.data)[--mesh_table->free_count]
                            : mesh_table->id_count++;
        ((fw_mesh **)mesh_table->unsent.data)[part->info.id] = part;
    }
    for (; mesh; mesh = mesh->next)
        ((fwi_mesh_link *)mesh_table->links.data)[mesh->info.id] =
            (fwi_mesh_link){mesh->next ? mesh->next->info.id : FWI_NO_MESH, mesh->info.index_count};
    return true;
}

void fwi_mesh_table_remove(fwi_mesh_table *mesh_table, uint32_t id)
{
    for (; id != FWI_NO_MESH; id = fwi_mesh_table_next(mesh_table, id)) {
        /* A mesh that comes and goes within one update is never mentioned. */
        fw_mesh **unsent = (fw_mesh **)mesh_table->unsent.data + id;
        if (!*unsent)
            ((uint32_t *)mesh_table->removed.data)[mesh_table->changes.removed_count++] = id;
        fwi_free(mesh_table->allocator, *unsent);
        *unsent = NULL;
        ((uint32_t *)mesh_table->free_ids.data)[mesh_table->free_count++] = id;
    }
}

void fwi_mesh_table_reset(fwi_mesh_table *mesh_table)
{
    mesh_table->id_count = mesh_table->free_count = mesh_table->changes.removed_count = 0;
}

const fw_changes *fwi_mesh_table_close(fwi_mesh_table *mesh_table)
{
    fw_mesh **unsent = mesh_table->unsent.data, **added = mesh_table->added.data;
    for (uint32_t id = 0; mesh_table->any_unsent && id < mesh_table->id_count; id++) {
        if (unsent[id])
            added[mesh_table->changes.added_count++] = unsent[id];
        unsent[id] = NULL;
    }
    mesh_table->any_unsent = false;
    mesh_table->changes.added = (const fw_mesh *const *)added;
    mesh_table->changes.removed = mesh_table->removed.data;
    return &mesh_table->changes;
}

size_t fwi_mesh_table_bytes(const fwi_mesh_table *mesh_table)
{
    return mesh_table->unsent.size + mesh_table->added.size + mesh_table->removed.size +
           mesh_table->free_ids.size + mesh_table->links.size;
}

void fwi_mesh_table_destroy(fwi_mesh_table *mesh_table)
{
    fwi_mesh_table_close(mesh_table);
    fwi_mesh_table_open(mesh_table);
    fwi_free(mesh_table->allocator, mesh_table->unsent.data);
    fwi_free(mesh_table->allocator, mesh_table->added.data);
    fwi_free(mesh_table->allocator, mesh_table->removed.data);
    fwi_free(mesh_table->allocator, mesh_table->free_ids.data);
    fwi_free(mesh_table->allocator, mesh_table->links.data);
}
