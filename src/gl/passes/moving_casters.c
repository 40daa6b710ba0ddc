#include "gl/passes/moving_casters.h"

#include "gl/device/host_state.h"

/* The host gets no vertex array or program of ours to change, and may leave any state behind. */
static void call_host(const fwi_gl_moving_casters *casters, uint32_t index, const fwi_gl_pass *pass)
{
    const fwi_gl_cascade *cascade = &casters->passes->cascades[index];
    fw_gl_shadow_map map = {.origin = casters->passes->frame->camera.position,
                            .radius = cascade->radius,
                            .texel = cascade->texel};
    memcpy(map.matrix, cascade->matrix, sizeof map.matrix);
    glBindVertexArray(0);
    glUseProgram(0);
    fwi_gl_pass_set_culling(pass, true);
    casters->draw->cast_shadows(casters->draw->user, &map);
    fwi_gl_host_state_reset(casters->device);
}

fw_result fwi_gl_draw_moving_casters(const fwi_gl_moving_casters *casters, fw_error *error)
{
    static const float whole[4] = {-1, -1, 1, 1};
    const bool host_casts = casters->draw->cast_shadows != NULL;
    fwi_gl_pass pass = fwi_gl_bare_pass(casters->encoder, error);
    for (uint32_t index = 0; index < FWI_GL_OVERLAYS && pass.result == FW_OK; index++) {
        const fwi_gl_cascade *cascade = &casters->passes->cascades[index];
        const float *covered = host_casts ? whole : fwi_gl_crowd_covered(casters->crowd, index);
        if (cascade->radius == 0 || !covered)
            continue;
        if (!fwi_gl_shadow_maps_bind_overlay(casters->shadows, index, covered)) {
            fwi_gl_pass_fail(&pass, "the shadows of figures");
            break;
        }
        memcpy(pass.uniforms.view_projection, cascade->matrix, sizeof cascade->matrix);
        fwi_gl_pass_set_depth_state(&pass);
        fwi_gl_crowd_draw(casters->crowd, FWI_GL_FIGURES_CASTING + index, &pass);
        if (host_casts)
            call_host(casters, index, &pass);
    }
    return pass.result;
}
