/* Gives meshes their ids, and records which came and went during an update. */
#ifndef FWI_STREAM_MESH_TABLE_H
#define FWI_STREAM_MESH_TABLE_H

#include "base/memory.h"
#include "mesh/mesh.h"

#define FWI_NO_MESH UINT32_MAX

/* What is kept of a mesh once it has been handed over. */
typedef struct fwi_mesh_link {
    uint32_t next; /* the id of its piece's next mesh */
    uint32_t index_count;
} fwi_mesh_link;

typedef struct fwi_mesh_table {
    fw_allocator allocator;
    fwi_buffer unsent;  /* fw_mesh *, by id: added during this update */
    fwi_buffer added;   /* fw_mesh * */
    fwi_buffer removed; /* ids */
    fwi_buffer free_ids;
    fwi_buffer links; /* fwi_mesh_link, by id */
    uint32_t id_count, free_count;
    fw_changes changes;
    bool any_unsent; /* lets the many updates that add nothing skip the search */
} fwi_mesh_table;

/* Frees the meshes that the last update handed over. */
void fwi_mesh_table_open(fwi_mesh_table *mesh_table);

/*
 * Takes a piece's meshes and sets their ids. When out of memory it takes none, and returns false.
 */
bool fwi_mesh_table_add(fwi_mesh_table *mesh_table, fw_mesh *mesh);

/* Removes a mesh, and the meshes that follow it in its piece. It never allocates. */
void fwi_mesh_table_remove(fwi_mesh_table *mesh_table, uint32_t id);

/* Frees every id, and reports no removals. No mesh may be waiting to be sent. */
void fwi_mesh_table_reset(fwi_mesh_table *mesh_table);

static inline uint32_t fwi_mesh_table_next(const fwi_mesh_table *mesh_table, uint32_t id)
{
    return ((const fwi_mesh_link *)mesh_table->links.data)[id].next;
}

static inline uint32_t fwi_mesh_table_index_count(const fwi_mesh_table *mesh_table, uint32_t id)
{
    return ((const fwi_mesh_link *)mesh_table->links.data)[id].index_count;
}

const fw_changes *fwi_mesh_table_close(fwi_mesh_table *mesh_table);

size_t fwi_mesh_table_bytes(const fwi_mesh_table *mesh_table);
void fwi_mesh_table_destroy(fwi_mesh_table *mesh_table);

#endif
