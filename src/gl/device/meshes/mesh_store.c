#include "gl/device/meshes/mesh_store.h"

#include "base/error.h"
#include "base/far_shading.h"
#include "gl/device/draw_stream.h"
#include "gl/device/meshes/billboard_store.h"
#include "gl/device/meshes/block_store.h"
#include "gl/device/meshes/cutout_texture.h"
#include "gl/device/meshes/leaf_cards.h"
#include "gl/device/meshes/material_textures.h"

/* The vertices of one layout. */
typedef struct vertex_pool {
    fwi_gl_pool pool;
    void (*bind)(GLuint buffer, uint32_t first);
    GLuint vertex_array;
    bool has_instance_attributes;
} vertex_pool;

struct fwi_gl_mesh_store {
    const fwi_gl_device *device;
    fwi_buffer meshes;       /* fwi_gl_mesh, by id */
    fwi_buffer block_meshes; /* fwi_gl_block_mesh, by id */
    uint32_t last_serial;
    fwi_buffer staging;

    /*
     * A frame in flight may still read a removed mesh, so its room is reused only after a fence.
     * `retired` has room for every stored mesh, so that a removal needs no memory.
     */
    fwi_buffer retired;                   /* fwi_gl_mesh, oldest first */
    uint32_t stored_count, retired_count; /* retired meshes are still stored */
    GLsync fence; /* follows every draw of the first `fenced_count` retired meshes */
    uint32_t fenced_count;
    uint32_t drawn_serial; /* no mesh with a later serial can have been drawn */

    /* For the meshes that are made of triangles. */
    vertex_pool solid, ground; /* of fwi_gl_vertex, and of fwi_gl_ground_vertex */
    fwi_gl_pool indices;
    GLuint leaf_texture;
    bool has_textured_trees, has_water;
    fwi_gl_atlas atlas;
    fwi_gl_material_atlas material_maps;
    fwi_gl_material_textures material_textures;

    fwi_gl_blocks blocks;
    fwi_gl_billboards billboards;
};

fwi_gl_mesh_store *fwi_gl_mesh_store_create(const fwi_gl_device *device)
{
    fwi_gl_mesh_store *store = fwi_alloc_zeroed(&device->allocator, sizeof *store);
    if (!store)
        return NULL;
    store->device = device;
    store->solid.bind = fwi_gl_vertices_bind;
    store->ground.bind = fwi_gl_ground_vertices_bind;
    fwi_gl_pool_init(&store->solid.pool, GL_ARRAY_BUFFER, sizeof(fwi_gl_vertex));
    fwi_gl_pool_init(&store->ground.pool, GL_ARRAY_BUFFER, sizeof(fwi_gl_ground_vertex));
    fwi_gl_pool_init(&store->indices, GL_ELEMENT_ARRAY_BUFFER, sizeof(uint16_t));
    glGenVertexArrays(1, &store->solid.vertex_array);
    glGenVertexArrays(1, &store->ground.vertex_array);
    return store;
}

static size_t id_count(const fwi_gl_mesh_store *store)
{
    const size_t meshes = store->meshes.size / sizeof(fwi_gl_mesh);
    const size_t block_meshes = store->block_meshes.size / sizeof(fwi_gl_block_mesh);
    return meshes < block_meshes ? meshes : block_meshes;
}

static fwi_gl_mesh *mesh_at(const fwi_gl_mesh_store *store, size_t id)
{
    return (fwi_gl_mesh *)store->meshes.data + id;
}

static fwi_gl_block_mesh *block_mesh_at(const fwi_gl_mesh_store *store, size_t id)
{
    return (fwi_gl_block_mesh *)store->block_meshes.data + id;
}

void fwi_gl_mesh_store_destroy(fwi_gl_mesh_store *store)
{
    if (!store)
        return;
    const fwi_gl_device *device = store->device;
    if (!device->lost) {
        for (size_t id = 0; id < id_count(store); id++)
            glDeleteTextures(1, &mesh_at(store, id)->texture);
        glDeleteTextures(1, &store->leaf_texture);
        glDeleteSync(store->fence);
        glDeleteVertexArrays(1, &store->solid.vertex_array);
        glDeleteVertexArrays(1, &store->ground.vertex_array);
    }
    fwi_gl_pool_destroy(&store->solid.pool, device);
    fwi_gl_pool_destroy(&store->ground.pool, device);
    fwi_gl_pool_destroy(&store->indices, device);
    fwi_gl_atlas_destroy(&store->atlas, device);
    fwi_gl_material_atlas_destroy(&store->material_maps, device);
    fwi_gl_material_textures_drop(&store->material_textures, device);
    fwi_gl_blocks_destroy(&store->blocks, device);
    fwi_gl_billboards_destroy(&store->billboards, device);
    fwi_free(device->allocator, store->meshes.data);
    fwi_free(device->allocator, store->block_meshes.data);
    fwi_free(device->allocator, store->staging.data);
    fwi_free(device->allocator, store->retired.data);
    fwi_free(device->allocator, store);
}

static void free_room(fwi_gl_mesh_store *store, const fwi_gl_mesh *mesh)
{
    fwi_gl_pool_remove(mesh->has_maps ? &store->ground.pool : &store->solid.pool, mesh->vertices);
    fwi_gl_pool_remove(&store->indices, mesh->indices);
    fwi_gl_pool_remove(&store->solid.pool, mesh->card_vertices);
    fwi_gl_pool_remove(&store->indices, mesh->card_indices);
    fwi_gl_blocks_remove(&store->blocks, mesh->quads);
    fwi_gl_billboards_remove(&store->billboards, mesh->billboards);
    if (mesh->has_maps)
        fwi_gl_atlas_remove(&store->atlas, mesh->slot);
    fwi_gl_material_atlas_remove(&store->material_maps, mesh->materials);
    store->stored_count -= mesh->serial != 0;
}

static void remove_mesh(fwi_gl_mesh_store *store, size_t id)
{
    if (id >= id_count(store))
        return;
    fwi_gl_mesh *mesh = mesh_at(store, id);
    if (mesh->texture)
        glDeleteTextures(1, &mesh->texture);
    *block_mesh_at(store, id) = (fwi_gl_block_mesh){0};
    if (mesh->serial && mesh->serial <= store->drawn_serial)
        ((fwi_gl_mesh *)store->retired.data)[store->retired_count++] = *mesh;
    else
        free_room(store, mesh);
    *mesh = (fwi_gl_mesh){0};
}

/* Frees the oldest `count` retired meshes, which include all that the fence guards. */
static void free_retired(fwi_gl_mesh_store *store, uint32_t count)
{
    fwi_gl_mesh *retired = store->retired.data;
    for (uint32_t i = 0; i < count; i++)
        free_room(store, &retired[i]);
    store->retired_count -= count;
    memmove(retired, retired + count, store->retired_count * sizeof *retired);
    glDeleteSync(store->fence);
    store->fence = NULL;
}

/* Frees what the driver has finished with, and fences the rest. It never waits. */
static void collect_retired(fwi_gl_mesh_store *store)
{
    if (store->fence) {
        if (glClientWaitSync(store->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
            return;
        free_retired(store, store->fenced_count);
    }
    store->fenced_count = store->retired_count;
    if (store->retired_count)
        store->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

/* Waits for the driver, and frees every retired mesh. Returns false if there was none. */
static bool drain_retired(fwi_gl_mesh_store *store)
{
    if (!store->retired_count)
        return false;
    glFinish();
    free_retired(store, store->retired_count);
    return true;
}

void fwi_gl_mesh_store_remove(fwi_gl_mesh_store *store, const fw_changes *changes)
{
    for (size_t id = 0; changes->first && id < id_count(store); id++)
        remove_mesh(store, id);
    for (uint32_t i = 0; i < changes->removed_count; i++)
        remove_mesh(store, changes->removed[i]);

    /* An added id is still in use if the host skipped the update that removed it. */
    for (uint32_t i = 0; i < changes->added_count; i++)
        remove_mesh(store, fw_mesh_describe(changes->added[i])->id);

    if (changes->first)
        fwi_gl_material_textures_drop(&store->material_textures, store->device);

    /* A new view can afford one wait, which saves holding the meshes of two views at once. */
    if (changes->first)
        drain_retired(store);
    else if (changes->added_count || changes->removed_count)
        collect_retired(store);
}

/* The elements of an update that are still to be uploaded. */
typedef struct pending_counts {
    int64_t vertices, ground_vertices, indices, quads, billboards, maps;
} pending_counts;

static void count_mesh(pending_counts *sum, const fw_mesh_info *info, int64_t sign)
{
    sum->billboards += sign * info->billboard_count;
    sum->quads += sign * fwi_gl_block_texels(info);
    sum->vertices += info->quads || info->map_size ? 0 : sign * info->vertex_count;
    sum->ground_vertices += info->map_size ? sign * info->vertex_count : 0;
    sum->indices += info->quads ? 0 : sign * info->index_count;
    sum->maps += sign * (info->map_size > 0);
}

static fw_result add_leaf_cards(fwi_gl_mesh_store *store, const fw_mesh_info *info,
                                const fwi_gl_vertex *vertices, const uint16_t *indices,
                                fwi_gl_mesh *to, fw_error *error)
{
    const fwi_gl_device *device = store->device;
    struct {
        fwi_gl_vertex vertices[4 * FWI_GL_LEAF_CARDS];
        uint16_t indices[6 * FWI_GL_LEAF_CARDS];
        uint8_t pixels[FWI_GL_LEAF_TEXTURE_BYTES], scratch[2 * FWI_GL_LEAF_TEXTURE_BYTES];
    } *cards = fwi_alloc(&device->allocator, sizeof *cards);
    if (!cards)
        return FWI_NO_MEMORY(error, "a tree's foliage");
    if (!store->leaf_texture) {
        const fw_image image = fwi_gl_leaf_cards_paint(cards->pixels);
        store->leaf_texture = fwi_gl_cutout_texture_create(device, &image, cards->scratch);
    }
    fw_result result = FW_OK;
    if (!store->leaf_texture) {
        result = FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the texture of leaves");
    } else if (fwi_gl_leaf_cards_scatter(vertices, indices, info->index_count, info->foliage,
                                         cards->vertices, cards->indices)) {
        result = fwi_gl_pool_add(&store->solid.pool, device, cards->vertices, 4 * FWI_GL_LEAF_CARDS,
                                 0, &to->card_vertices, error);
        if (result == FW_OK)
            result = fwi_gl_pool_add(&store->indices, device, cards->indices, 6 * FWI_GL_LEAF_CARDS,
                                     0, &to->card_indices, error);
    }
    fwi_free(device->allocator, cards);
    return result;
}

static fw_result add_indices(fwi_gl_mesh_store *store, const uint16_t *indices, uint32_t count,
                             const pending_counts *pending, fwi_gl_mesh *to, fw_error *error)
{
    glBindVertexArray(store->solid.vertex_array); /* so that the pool changes none of the host's */
    return fwi_gl_pool_add(&store->indices, store->device, indices, count,
                           (uint64_t)pending->indices, &to->indices, error);
}

static fw_result add_ground(fwi_gl_mesh_store *store, const fw_mesh *mesh,
                            const pending_counts *pending, fwi_gl_mesh *to, fw_error *error)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    fw_result result = fwi_gl_atlas_add(&store->atlas, store->device, info, store->staging.data,
                                        (uint32_t)pending->maps, &to->slot, error);
    if (result != FW_OK)
        return result;
    to->has_maps = true;
    if (info->material_size)
        result = fwi_gl_material_atlas_add(&store->material_maps, store->device, info,
                                           &to->materials, error);
    if (result != FW_OK)
        return result;
    store->material_textures.wanted |= info->materials;

    fwi_gl_ground_vertex *vertices = store->staging.data;
    to->units =
        fwi_gl_ground_vertices_read(mesh, vertices, (float *)(vertices + info->vertex_count));
    result = fwi_gl_pool_add(&store->ground.pool, store->device, vertices, info->vertex_count,
                             (uint64_t)pending->ground_vertices, &to->vertices, error);
    if (result != FW_OK)
        return result;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.indices16 = store->staging.data});
    return add_indices(store, store->staging.data, info->index_count, pending, to, error);
}

static fw_result add_triangles(fwi_gl_mesh_store *store, const fw_mesh *mesh,
                               const pending_counts *pending, fwi_gl_mesh *to, fw_error *error)
{
    const fwi_gl_device *device = store->device;
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    fwi_gl_vertex *vertices = store->staging.data;
    float *scratch = (float *)(vertices + info->vertex_count);
    uint16_t *indices = (uint16_t *)(scratch + 3 * info->vertex_count);
    fwi_gl_vertices_read(mesh, vertices, scratch);
    if (info->water)
        fwi_gl_vertices_add_water(mesh, vertices, (fw_water_vertex *)scratch);
    store->has_water |= info->water;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.indices16 = indices});

    fw_result result = fwi_gl_pool_add(&store->solid.pool, device, vertices, info->vertex_count,
                                       (uint64_t)pending->vertices, &to->vertices, error);
    if (result == FW_OK)
        result = add_indices(store, indices, info->index_count, pending, to, error);
    if (result == FW_OK && info->foliage)
        result = add_leaf_cards(store, info, vertices, indices, to, error);
    if (result == FW_OK && info->texture.rgba) {
        to->texture = fwi_gl_cutout_texture_create(device, &info->texture, store->staging.data);
        store->has_textured_trees = true;
        if (!to->texture)
            result = FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for a tree's texture");
    }
    return result;
}

static size_t staging_bytes(const fw_mesh_info *info)
{
    if (info->billboards)
        return (size_t)info->billboard_count * FWI_GL_BILLBOARD_BYTES;
    if (info->quads)
        return (size_t)fwi_gl_block_texels(info) * FWI_GL_BLOCK_QUAD_BYTES;
    const size_t geometry = info->vertex_count * (sizeof(fwi_gl_vertex) + sizeof(fw_water_vertex)) +
                            info->index_count * sizeof(uint16_t);
    const size_t pixels = info->texture.rgba
                              ? (size_t)info->texture.width * info->texture.height * 8
                              : fwi_gl_atlas_staging_bytes(info->map_size);
    return geometry > pixels ? geometry : pixels;
}

/* 0 if the opaque quads, which come first, are near; 1 if they are far; 2 if also occluded. */
static uint8_t far_shading_of(const fw_mesh_info *info)
{
    uint8_t shading = 0;
    for (uint32_t i = 0; i < info->quad_count && fwi_quad_is_far(&info->quads[i]) && shading < 2;
         i++)
        shading = info->quads[i].occlusion ? 2 : 1;
    return shading;
}

static fw_result add_mesh(fwi_gl_mesh_store *store, const fw_mesh *mesh,
                          const pending_counts *pending, fw_error *error)
{
    const fwi_gl_device *device = store->device;
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    if (!fwi_reserve(&device->allocator, &store->staging, staging_bytes(info)) ||
        !fwi_reserve(&device->allocator, &store->retired,
                     (store->stored_count + 1) * sizeof(fwi_gl_mesh)) ||
        !fwi_reserve(&device->allocator, &store->meshes, (info->id + 1) * sizeof(fwi_gl_mesh)) ||
        !fwi_reserve(&device->allocator, &store->block_meshes,
                     (info->id + 1) * sizeof(fwi_gl_block_mesh)))
        return FWI_NO_MEMORY(error, "a mesh on its way to OpenGL");

    fwi_gl_mesh *to = mesh_at(store, info->id);
    fw_result result;
    if (info->billboards) {
        result = fwi_gl_billboards_add(&store->billboards, device, info, store->staging.data,
                                       (uint64_t)pending->billboards, &to->billboards, error);
    } else if (info->quads) {
        result = fwi_gl_blocks_add(&store->blocks, device, info, store->staging.data,
                                   (uint64_t)pending->quads, &to->quads, error);
    } else if (info->map_size) {
        result = add_ground(store, mesh, pending, to, error);
    } else {
        result = add_triangles(store, mesh, pending, to, error);
    }
    if (result != FW_OK) {
        remove_mesh(store, info->id);
        return result;
    }
    to->serial = ++store->last_serial;
    *block_mesh_at(store, info->id) =
        (fwi_gl_block_mesh){to->quads.first, to->serial, (uint16_t)info->quad_count,
                            far_shading_of(info), info->lights != NULL};
    store->stored_count++;
    return FW_OK;
}

fw_result fwi_gl_mesh_store_add(fwi_gl_mesh_store *store, const fw_changes *changes,
                                fw_error *error)
{
    fw_result result = FW_OK;
    if (changes->registry)
        result = fwi_gl_blocks_set_types(&store->blocks, store->device, changes->registry, error);
    if (changes->impostor_count && result == FW_OK)
        result = fwi_gl_billboards_set_impostors(&store->billboards, store->device, changes, error);

    pending_counts pending = {0};
    for (uint32_t i = 0; i < changes->added_count; i++)
        count_mesh(&pending, fw_mesh_describe(changes->added[i]), 1);
    for (uint32_t i = 0; i < changes->added_count; i++) {
        count_mesh(&pending, fw_mesh_describe(changes->added[i]), -1);
        fw_error reason;
        fw_result added = add_mesh(store, changes->added[i], &pending, &reason);
        if (added != FW_OK && drain_retired(store))
            added = add_mesh(store, changes->added[i], &pending, &reason);
        if (added != FW_OK && result == FW_OK && error)
            *error = reason;
        result = result ? result : added;
    }
    return result;
}

static bool bind_triangles(const fwi_gl_mesh_store *store, vertex_pool *vertices,
                           fwi_gl_vertex_source *out)
{
    if (!vertices->pool.buffer)
        return false;
    glBindVertexArray(vertices->vertex_array);
    if (!vertices->has_instance_attributes)
        fwi_gl_enable_instance_attributes();
    vertices->has_instance_attributes = true;

    /* The pool replaces its buffer when it grows, so that is bound every time. */
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, store->indices.buffer);
    *out = (fwi_gl_vertex_source){vertices->pool.buffer, vertices->bind};
    return true;
}

static bool bind_materials(const fwi_gl_mesh_store *store)
{
    if (!store->material_textures.wanted)
        return false;
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_MATERIAL_MAPS);
    glBindTexture(GL_TEXTURE_2D, store->material_maps.texture);
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_MATERIAL_TEXTURES);
    glBindTexture(GL_TEXTURE_2D_ARRAY, store->material_textures.array);
    glActiveTexture(GL_TEXTURE0);
    return true;
}

bool fwi_gl_mesh_store_bind(fwi_gl_mesh_store *store, fwi_gl_mesh_kind kind, fw_quality quality,
                            fwi_gl_vertex_source *out_vertices)
{
    store->drawn_serial = store->last_serial;
    switch (kind) {
    case FWI_GL_MESH_SOLID:
        return bind_triangles(store, &store->solid, out_vertices);
    case FWI_GL_MESH_FADING_TREE: /* only a view with trees sends impostors */
        return store->billboards.impostor_bytes &&
               bind_triangles(store, &store->solid, out_vertices);
    case FWI_GL_MESH_TEXTURED_TREE:
        return store->has_textured_trees && bind_triangles(store, &store->solid, out_vertices);
    case FWI_GL_MESH_WATER:
        return store->has_water && bind_triangles(store, &store->solid, out_vertices);
    case FWI_GL_MESH_LEAF_CARDS:
        glBindTexture(GL_TEXTURE_2D, store->leaf_texture);
        return store->leaf_texture && bind_triangles(store, &store->solid, out_vertices);
    case FWI_GL_MESH_MATERIAL_GROUND:
        return bind_materials(store) && fwi_gl_atlas_bind(&store->atlas) &&
               bind_triangles(store, &store->ground, out_vertices);
    case FWI_GL_MESH_GROUND:
        return fwi_gl_atlas_bind(&store->atlas) &&
               bind_triangles(store, &store->ground, out_vertices);
    case FWI_GL_MESH_BILLBOARDS:
        return fwi_gl_billboards_bind(&store->billboards, quality);
    case FWI_GL_MESH_BLOCKS:
        return fwi_gl_blocks_bind(&store->blocks, quality);
    }
    return false;
}

fw_result fwi_gl_mesh_store_prepare_materials(fwi_gl_mesh_store *store, const fw_frame *frame,
                                              const float **out_rows, fw_error *error)
{
    fwi_gl_material_textures *textures = &store->material_textures;
    *out_rows = textures->wanted && frame->world ? (const float *)textures->rows : NULL;
    return *out_rows ? fwi_gl_material_textures_update(textures, store->device, frame, error)
                     : FW_OK;
}

fwi_gl_mesh_lookup fwi_gl_mesh_store_lookup(const fwi_gl_mesh_store *store)
{
    return (fwi_gl_mesh_lookup){.meshes = store->meshes.data,
                                .block_meshes = store->block_meshes.data,
                                .mesh_count = id_count(store),
                                .atlas = &store->atlas,
                                .has_materials = store->material_textures.wanted != 0,
                                .packed_tiles = store->blocks.packed_tiles,
                                .impostor_radii = store->billboards.radii,
                                .row_heights = {store->blocks.quads.row_height,
                                                store->billboards.quads.row_height,
                                                store->blocks.material_row_height}};
}

uint64_t fwi_gl_mesh_store_bytes(const fwi_gl_mesh_store *store)
{
    return fwi_gl_pool_bytes(&store->solid.pool) + fwi_gl_pool_bytes(&store->ground.pool) +
           fwi_gl_pool_bytes(&store->indices) + fwi_gl_atlas_bytes(&store->atlas) +
           fwi_gl_material_atlas_bytes(&store->material_maps) +
           fwi_gl_material_textures_bytes(&store->material_textures) +
           fwi_gl_blocks_bytes(&store->blocks) + fwi_gl_billboards_bytes(&store->billboards) +
           (store->leaf_texture ? FWI_GL_LEAF_TEXTURE_BYTES * 4 / 3 : 0);
}
