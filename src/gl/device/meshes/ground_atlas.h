/* One texture that holds the colour map and the normal map of every tile. It grows as needed. */
#ifndef FWI_GL_GROUND_ATLAS_H
#define FWI_GL_GROUND_ATLAS_H

#include "base/memory.h"
#include "gl/device/device.h"

/* The texel where a tile's colour map starts. The normal map lies to the right of that map. */
typedef struct fwi_gl_atlas_slot {
    uint16_t x, y;
} fwi_gl_atlas_slot;

/* Start from zero. Only ground_atlas.c changes these fields. */
typedef struct fwi_gl_atlas {
    GLuint texture;
    uint32_t width, height, map_size; /* in texels */
    fwi_buffer free_slots;
    uint32_t free_count;
} fwi_gl_atlas;

/* Uploads a mesh's maps. `pending` is how many more will follow, so that it grows only once. */
fw_result fwi_gl_atlas_add(fwi_gl_atlas *atlas, const fwi_gl_device *device,
                           const fw_mesh_info *mesh, uint32_t pending, fwi_gl_atlas_slot *out,
                           fw_error *error);

/* Never allocates. */
void fwi_gl_atlas_remove(fwi_gl_atlas *atlas, fwi_gl_atlas_slot slot);

bool fwi_gl_atlas_is_empty(const fwi_gl_atlas *atlas);
uint64_t fwi_gl_atlas_bytes(const fwi_gl_atlas *atlas);
void fwi_gl_atlas_destroy(fwi_gl_atlas *atlas, const fwi_gl_device *device);

#endif
