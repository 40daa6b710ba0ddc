/* One texture that holds the maps of every piece of ground. It grows as needed. */
#ifndef FWI_GL_ATLAS_H
#define FWI_GL_ATLAS_H

#include <farwood/frame.h>

#include "base/memory.h"

#include <epoxy/gl.h>

/* The texel where a colour map starts. Its normal map lies to the right. */
typedef struct fwi_slot {
    uint16_t x, y;
} fwi_slot;

typedef struct fwi_atlas {
    GLuint texture;
    uint32_t width, height, map_size;
    fwi_buffer free_slots;
    uint32_t free_count;
} fwi_atlas;

/* `coming` is how many more are about to be added, so that it grows only once. */
fw_result fwi_atlas_add(fwi_atlas *atlas, const fw_allocator *allocator, const fw_mesh_info *mesh,
                        uint32_t coming, fwi_slot *out, fw_error *error);

bool fwi_atlas_is_empty(const fwi_atlas *atlas);

/* Never allocates. */
void fwi_atlas_remove(fwi_atlas *atlas, fwi_slot slot);

void fwi_atlas_destroy(fwi_atlas *atlas, const fw_allocator *allocator);

#endif
