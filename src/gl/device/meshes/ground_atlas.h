/*
 * The maps of every tile, in two textures of the same layout that grow as needed. One has the
 * colour, with the share of canopy as its alpha. The other has the normal, in two bytes.
 */
#ifndef FWI_GL_GROUND_ATLAS_H
#define FWI_GL_GROUND_ATLAS_H

#include "base/memory.h"
#include "gl/device/device.h"

/* The texel where a tile's maps start. */
typedef struct fwi_gl_atlas_slot {
    uint16_t x, y;
} fwi_gl_atlas_slot;

/* Start from zero. Only ground_atlas.c changes these fields. */
typedef struct fwi_gl_atlas {
    GLuint colors, normals;
    uint32_t width, height, map_size; /* in texels */
    fwi_buffer free_slots;
    uint32_t free_count;
} fwi_gl_atlas;

size_t fwi_gl_atlas_staging_bytes(uint32_t map_size);

/* Uploads a mesh's maps. `pending` is how many more will follow, so that it grows only once. */
fw_result fwi_gl_atlas_add(fwi_gl_atlas *atlas, const fwi_gl_device *device,
                           const fw_mesh_info *mesh, void *staging, uint32_t pending,
                           fwi_gl_atlas_slot *out, fw_error *error);

/* Never allocates. */
void fwi_gl_atlas_remove(fwi_gl_atlas *atlas, fwi_gl_atlas_slot slot);

/* Returns false if it has no textures yet. */
bool fwi_gl_atlas_bind(const fwi_gl_atlas *atlas);

bool fwi_gl_atlas_is_empty(const fwi_gl_atlas *atlas);
uint64_t fwi_gl_atlas_bytes(const fwi_gl_atlas *atlas);
void fwi_gl_atlas_destroy(fwi_gl_atlas *atlas, const fwi_gl_device *device);

#endif
