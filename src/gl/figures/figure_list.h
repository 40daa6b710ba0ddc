/*
 * Culls the host's instances for all passes of a frame at once, and groups them into
 * draws. It makes no GL call.
 */
#ifndef FWI_GL_FIGURE_LIST_H
#define FWI_GL_FIGURE_LIST_H

#include "gl/figures/figure_store.h"
#include "gl/figures/light_cache.h"

/* The passes that draw figures. The shadow cascades follow, from the nearest. */
enum {
    FWI_GL_FIGURES_SEEN,
    FWI_GL_FIGURES_REFLECTED,
    FWI_GL_FIGURES_CASTING,
    FWI_GL_FIGURE_PASSES = FWI_GL_FIGURES_CASTING + FWI_GL_OVERLAYS
};

/* Which passes a list is for. The camera's own is always among them. */
typedef struct fwi_gl_figure_passes {
    const fw_frame *frame;
    bool reflection;
    fwi_gl_cascade cascades[FWI_GL_OVERLAYS];
} fwi_gl_figure_passes;

/* The instance attributes of figure.vert.glsl. */
typedef struct fwi_gl_figure_instance {
    fw_matrix placement; /* into positions relative to the pass's camera */
    fwi_gl_model_light light;
    float glow;
    uint8_t tint[4];
    float first_joint; /* in the texture of poses, or -1 for a static figure */
} fwi_gl_figure_instance;

/* The attributes of poses.vert.glsl: the frames before and after the moment of each blend. */
typedef struct fwi_gl_blended_frames {
    float first_transforms[2][FW_MAX_BLEND];
    float weights[2][FW_MAX_BLEND]; /* they add up to 1 */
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
    float covered[FWI_GL_OVERLAYS][4]; /* in clip space: the least x and y, and the greatest */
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
