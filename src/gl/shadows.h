/* Maps along parallel rays: the sun's cascades, and from above two reliefs and the turf. */
#ifndef FWI_GL_SHADOWS_H
#define FWI_GL_SHADOWS_H

#include <farwood/gl.h>

#include <epoxy/gl.h>

/* As in `u_maps` of fragment.glsl. Those after the cascades are layers of `reliefs`. */
enum { FWI_CASCADES = 7, FWI_VALLEYS = FWI_CASCADES, FWI_COVER, FWI_TURF, FWI_MAPS };

typedef struct fwi_depth_map {
    double radius;  /* 0 if this quality has no such map */
    double coarsen; /* as in fw_cull_desc */
    bool drawn;
    fw_camera camera;
    fw_vec3 pivot;    /* of its texels: were it far off, a moving sun would shake them */
    uint64_t casters; /* a hash of them */
    uint64_t checked; /* the epoch in which that last held */
} fwi_depth_map;

/* Zeroed until it is needed. */
typedef struct fwi_gl_shadows {
    GLuint depths, reliefs, framebuffer;
    fw_quality quality; /* that those were made for */
    double distance;
    uint32_t side, cascade_count;
    fwi_depth_map maps[FWI_MAPS];
    uint32_t turn;
    uint64_t epoch; /* grows whenever the casters may have changed */
    fw_vec3 eye;
    double seconds;
    bool ready;
    uint64_t bytes;
} fwi_gl_shadows;

/* What shaders need of them. Zeroed, there are none. */
typedef struct fwi_shadow_uniforms {
    float cascades[4], maps[FWI_MAPS][16], has_reliefs[3];
} fwi_shadow_uniforms;

/* `frame` is a copy of any of the view's, for its camera. */
fw_result fwi_gl_shadows_update(fw_gl *gl, fw_view *view, const fw_frame *frame,
                                const fw_gl_draw_desc *desc, fw_error *error);

void fwi_gl_shadows_uniforms(const fwi_gl_shadows *shadows, fw_vec3 eye,
                             const fw_gl_draw_desc *desc, fwi_shadow_uniforms *out);

void fwi_gl_shadows_destroy(fwi_gl_shadows *shadows);

#endif
