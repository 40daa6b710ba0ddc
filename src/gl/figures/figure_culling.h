/* Decides which passes draw each instance, and with which tier. It makes no GL call. */
#ifndef FWI_GL_FIGURE_CULLING_H
#define FWI_GL_FIGURE_CULLING_H

#include "gl/figures/figure_store.h"

/* The passes that draw figures. The shadow cascades come last, from the nearest. */
enum {
    FWI_GL_FIGURES_SEEN,
    FWI_GL_FIGURES_REFLECTED,
    FWI_GL_FIGURES_CASTING,
    FWI_GL_FIGURE_PASSES = FWI_GL_FIGURES_CASTING + FWI_GL_OVERLAYS
};

/* Which passes a frame has. The camera's own is always among them. */
typedef struct fwi_gl_figure_passes {
    const fw_frame *frame;
    bool reflection;
    fwi_gl_cascade cascades[FWI_GL_OVERLAYS];
} fwi_gl_figure_passes;

/* All passes share an instance's tier, or else it would shadow itself. */
typedef struct fwi_gl_verdict {
    float distance;  /* from the camera */
    uint16_t group;  /* the figure's slot times FW_MODEL_TIERS, plus the tier */
    uint16_t passes; /* a bit for each */
} fwi_gl_verdict;

typedef struct fwi_gl_culling_totals {
    uint32_t counts[FWI_GL_FIGURE_PASSES];
    float covered[FWI_GL_OVERLAYS][4]; /* in clip space: the least x and y, and the greatest */
} fwi_gl_culling_totals;

/* Gives a verdict for each instance of `desc`, which must have passed fwi_gl_instances_check(). */
fwi_gl_culling_totals fwi_gl_cull_figures(const fwi_gl_figure_store *store,
                                          const fw_gl_draw_desc *desc,
                                          const fwi_gl_figure_passes *passes,
                                          fwi_gl_verdict *out_verdicts);

static inline float fwi_gl_instance_scale(const fw_gl_instance *instance)
{
    return instance->scale > 0 ? (float)instance->scale : 1;
}

#endif
