/* Groups a frame's instances into draws for all of its passes at once. It makes no GL call. */
#ifndef FWI_GL_FIGURE_LIST_H
#define FWI_GL_FIGURE_LIST_H

#include "gl/figures/figure_culling.h"
#include "gl/figures/light_cache.h"

/* The instance attributes of figure.vert.glsl. */
typedef struct fwi_gl_figure_instance {
    fw_matrix placement; /* into positions relative to the pass's camera */
    uint8_t levels[4];   /* as in fwi_gl_model_light */
    int8_t gradient[3], glow;
    uint8_t tint[4], dye[4];
    float first_joint; /* in the texture of poses, or -1 for a static figure */
} fwi_gl_figure_instance;

/* The attributes of poses.vert.glsl: the frames before and after the moment of each blend. */
typedef struct fwi_gl_blended_frames {
    float first_transforms[2][FW_MAX_BLEND];
    float weights[2][FW_MAX_BLEND]; /* they add up to 1 */
    float first_joint;              /* where its matrices go */
} fwi_gl_blended_frames;

/* A run of instances, or of poses, that share a figure. */
typedef struct fwi_gl_figure_batch {
    const fwi_gl_stored_figure *figure;
    uint32_t tier, first, count;
} fwi_gl_figure_batch;

typedef struct fwi_gl_figure_batches {
    fwi_gl_figure_batch *each;
    uint32_t count;
} fwi_gl_figure_batches;

/* Start from zero. Only figure_list.c changes these fields. */
typedef struct fwi_gl_figure_list {
    fwi_gl_figure_instance *instances;
    fwi_gl_blended_frames *poses;
    uint32_t instance_count, pose_count, joint_count;
    fwi_gl_figure_batches passes[FWI_GL_FIGURE_PASSES], posed;
    fwi_gl_culling_totals totals;
    fwi_buffer verdict_memory, order_memory, instance_memory, pose_memory, batch_memory;
} fwi_gl_figure_list;

/*
 * Replaces the list's contents, which point into `store`. `desc` must have passed
 * fwi_gl_instances_check(). Returns false, with an empty list, when out of memory.
 */
bool fwi_gl_figure_list_build(fwi_gl_figure_list *list, const fw_allocator *allocator,
                              const fwi_gl_figure_store *store, fwi_gl_light_cache *lights,
                              const fw_gl_draw_desc *desc, const fwi_gl_figure_passes *passes);

void fwi_gl_figure_list_clear(fwi_gl_figure_list *list);
void fwi_gl_figure_list_destroy(fwi_gl_figure_list *list, const fw_allocator *allocator);

#endif
