/* The figures that a renderer holds, with their buffers and textures. */
#ifndef FWI_GL_FIGURE_STORE_H
#define FWI_GL_FIGURE_STORE_H

#include "gl/figures/figure_mesh.h"
#include "gl/shaders/programs.h"

#include "base/memory.h"

/* A figure's vertex array has the attributes of its vertices, and then those of an instance. */
enum { FWI_GL_FIGURE_VERTEX_ATTRIBUTES = 6, FWI_GL_FIGURE_INSTANCE_ATTRIBUTES = 8 };

typedef struct fwi_gl_animation {
    double rate;              /* repeats in a second, or 0 if it takes no time */
    uint32_t first_transform; /* in the figure's texture of transforms */
    uint32_t last_frame;
} fwi_gl_animation;

typedef struct fwi_gl_stored_figure {
    fw_gl_figure id; /* the last one that this slot had, even while it is free */
    bool is_held;
    fwi_gl_shader shader;
    fwi_gl_figure_bounds bounds;
    uint32_t joint_count, animation_count;
    fwi_gl_animation *animations;
    fwi_gl_index_range tiers[FW_MODEL_TIERS];
    GLuint vertex_array, vertices, indices, texture, transforms;
    uint64_t bytes;
} fwi_gl_stored_figure;

/* Start from zero. Only figure_store.c changes these fields. */
typedef struct fwi_gl_figure_store {
    fwi_buffer slots; /* of fwi_gl_stored_figure */
    uint32_t slot_count;
    bool uses[FWI_GL_SHADER_COUNT]; /* a figure has been added that needs this shader */
    uint64_t bytes;
} fwi_gl_figure_store;

void fwi_gl_figure_store_destroy(fwi_gl_figure_store *store, const fwi_gl_device *device);

/* `figure` must have passed fw_figure_check(). */
fw_result fwi_gl_figure_store_add(fwi_gl_figure_store *store, const fwi_gl_device *device,
                                  const fw_figure *figure, fw_gl_figure *out_id, fw_error *error);

bool fwi_gl_figure_store_remove(fwi_gl_figure_store *store, const fwi_gl_device *device,
                                fw_gl_figure id);

/* The rest of an id counts the slot's uses, so that the id of a removed figure is refused. */
static inline uint32_t fwi_gl_figure_slot(fw_gl_figure id)
{
    return id % FW_GL_MAX_FIGURES;
}

/* NULL if there is none. The pointer is valid until the next addition. */
static inline const fwi_gl_stored_figure *fwi_gl_figure_store_find(const fwi_gl_figure_store *store,
                                                                   fw_gl_figure id)
{
    const fwi_gl_stored_figure *slots = store->slots.data;
    const uint32_t slot = fwi_gl_figure_slot(id);
    return slot < store->slot_count && slots[slot].id == id && slots[slot].is_held ? &slots[slot]
                                                                                   : NULL;
}

#endif
