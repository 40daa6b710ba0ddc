/* Gives a host's program the uniforms and the textures that fw_gl_shading_source() reads. */
#ifndef FWI_GL_HOST_SHADING_H
#define FWI_GL_HOST_SHADING_H

#include "gl/figures/light_cache.h"
#include "gl/passes/encoder.h"

typedef struct fwi_gl_host_shading {
    const fw_frame *frame;
    const fw_gl_draw_desc *draw;
    fwi_gl_pass_inputs inputs; /* zeroed at low quality */
    GLuint noise;              /* likewise */
    fwi_gl_model_light light;
} fwi_gl_host_shading;

/* Makes `program` current. Fails, and changes nothing, unless it calls fw_shade(). */
fw_result fwi_gl_host_shading_bind(const fwi_gl_device *device, const fwi_gl_host_shading *shading,
                                   GLuint program, fw_error *error);

#endif
