/* Keeps the GL copy of every mesh that a view has sent, by the mesh's id. */
#ifndef FWI_GL_MESH_STORE_H
#define FWI_GL_MESH_STORE_H

#include "gl/device/buffer_pool.h"
#include "gl/device/meshes/ground_atlas.h"
#include "gl/device/meshes/ground_vertex.h"
#include "gl/device/meshes/material_atlas.h"

typedef struct fwi_gl_mesh_store fwi_gl_mesh_store;

/* Where a mesh is stored. Every range is empty if it could not be stored. */
typedef struct fwi_gl_mesh {
    fwi_gl_range vertices, indices, quads, billboards;
    fwi_gl_range card_vertices, card_indices; /* of its leaf cards */
    fwi_gl_atlas_slot slot;                   /* if `has_maps` */
    fwi_gl_ground_units units;                /* if `has_maps` */
    GLuint texture;
    uint32_t serial; /* unique to this upload, unlike its id and its ranges, which are reused */
    fwi_gl_material_entry materials;
    bool has_maps;
} fwi_gl_mesh;

/* A frame looks up thousands of meshes of blocks, so what it needs of them has a small table. */
typedef struct fwi_gl_block_mesh {
    uint32_t first_quad, serial;
    uint16_t quad_count;
    uint8_t far_shading; /* see block.vert.glsl */
    bool has_lights;
} fwi_gl_block_mesh;

/* What the passes read of a store. It is valid until the store next changes. */
typedef struct fwi_gl_mesh_lookup {
    const fwi_gl_mesh *meshes; /* by id */
    const fwi_gl_block_mesh *block_meshes;
    size_t mesh_count;
    const fwi_gl_atlas *atlas;
    bool has_materials;          /* some tile has had a map of them */
    bool packed_tiles;           /* see block_store.h */
    const float *impostor_radii; /* FW_MAX_SPECIES of them */
    float row_heights[3];        /* see vertex.glsl */
} fwi_gl_mesh_lookup;

/* Each kind is drawn with its own vertex array and textures. */
typedef enum fwi_gl_mesh_kind {
    FWI_GL_MESH_SOLID,
    FWI_GL_MESH_FADING_TREE,
    FWI_GL_MESH_TEXTURED_TREE, /* the caller binds each mesh's own texture */
    FWI_GL_MESH_LEAF_CARDS,
    FWI_GL_MESH_BILLBOARDS,
    FWI_GL_MESH_GROUND,
    FWI_GL_MESH_MATERIAL_GROUND,
    FWI_GL_MESH_WATER,
    FWI_GL_MESH_BLOCKS
} fwi_gl_mesh_kind;

/* Returns NULL when out of memory. `device` must outlive the store. */
fwi_gl_mesh_store *fwi_gl_mesh_store_create(const fwi_gl_device *device);

/* Accepts NULL. */
void fwi_gl_mesh_store_destroy(fwi_gl_mesh_store *store);

/*
 * Drops the meshes that an update removes or replaces. Their room is reused once no frame in flight
 * reads it. It changes no GL bindings.
 */
void fwi_gl_mesh_store_remove(fwi_gl_mesh_store *store, const fw_changes *changes);

/* Uploads what an update adds. It goes on after a failure, and returns the first one. */
fw_result fwi_gl_mesh_store_add(fwi_gl_mesh_store *store, const fw_changes *changes,
                                fw_error *error);

/*
 * Binds the vertex array and the textures. Returns false if the store has none of that kind. It
 * sets `*out_vertices` only for the kinds that are made of triangles.
 */
bool fwi_gl_mesh_store_bind(fwi_gl_mesh_store *store, fwi_gl_mesh_kind kind, fw_quality quality,
                            fwi_gl_vertex_source *out_vertices);

/*
 * Loads the textures that the tiles' materials lack. `*out_rows` gets what their shader needs for
 * this frame, or NULL if there are no materials.
 */
fw_result fwi_gl_mesh_store_prepare_materials(fwi_gl_mesh_store *store, const fw_frame *frame,
                                              const float **out_rows, fw_error *error);

fwi_gl_mesh_lookup fwi_gl_mesh_store_lookup(const fwi_gl_mesh_store *store);
uint64_t fwi_gl_mesh_store_bytes(const fwi_gl_mesh_store *store);

/* Returns an empty mesh if there is none with that id. */
static inline fwi_gl_mesh fwi_gl_find_mesh(const fwi_gl_mesh_lookup *lookup, uint32_t id)
{
    return id < lookup->mesh_count ? lookup->meshes[id] : (fwi_gl_mesh){0};
}

#endif
