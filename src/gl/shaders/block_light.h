/* The host's moving lights, and the light of blocks on the host's own models. */
#ifndef FWI_GL_BLOCK_LIGHT_H
#define FWI_GL_BLOCK_LIGHT_H

#include <farwood/gl.h>

/* `u_lights` and `u_light_count` in block_light.glsl. */
typedef struct fwi_gl_moving_lights {
    struct {
        float position[3]; /* relative to the camera */
        float levels[3];   /* from 0 to 1 */
    } each[FW_GL_MAX_LIGHTS];
    int32_t count;
} fwi_gl_moving_lights;

fw_result fwi_gl_moving_lights_check(const fw_gl_draw_desc *desc, fw_error *error);

/* `desc` must have passed that check. */
fwi_gl_moving_lights fwi_gl_moving_lights_of(const fw_gl_draw_desc *desc, fw_vec3 eye);

/* Turns the light of the open air into that at `place`. `desc` must have passed that check. */
void fwi_gl_add_block_light(const fw_frame *frame, const fw_gl_draw_desc *desc, fw_vec3 place,
                            fw_gl_light *light);

#endif
