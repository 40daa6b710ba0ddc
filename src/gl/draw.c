/* The order of a frame's passes. */
#include "gl/passes.h"

#include "base/error.h"

static fw_result check(const fw_gl *gl, const fw_gl_draw_desc *desc, fw_error *error)
{
    if (desc->reversed_depth && !gl->features.clip_control)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "reversed depth needs OpenGL 4.5 or ARB_clip_control, and no baseline");
    return fwi_air_check(desc, error);
}

fw_result fw_gl_prepare(fw_gl *gl, fw_view *view, const fw_camera *camera,
                        const fw_gl_draw_desc *desc, fw_error *error)
{
    fw_gl_draw_desc d = desc ? *desc : (fw_gl_draw_desc){0};
    d.observer = NULL;
    gl->stats.draws = gl->stats.shadow_maps = 0;
    gl->stats.triangles = 0;
    gl->prepared = true;
    gl->mirror.ready = false;
    fw_result result = check(gl, &d, error);
    if (result != FW_OK || fw_view_description(view)->quality == FW_QUALITY_LOW)
        return result;

    const fw_frame *seen;
    result = fw_view_cull(view, camera, &(fw_cull_desc){.nothing = true, .secondary = true}, &seen,
                          error);
    if (result != FW_OK)
        return result;
    const fw_frame frame = *seen;
    fwi_gl_state state;
    fwi_gl_target target;
    fwi_gl_state_save(&state, gl->features);
    fwi_gl_target_save(&target);
    result = fwi_gl_shadows_update(gl, view, &frame, &d, error);
    if (result == FW_OK && frame.quality == FW_QUALITY_HIGH && !d.no_sea && !d.no_reflection)
        result = fwi_gl_mirror_update(gl, view, &frame.camera, &d, error);
    fwi_gl_target_restore(&target);
    fwi_gl_state_restore(&state);
    fwi_gl_count_bytes(gl);
    return result;
}

static void draw_water(fwi_painter *p, const fw_frame *frame)
{
    glDepthFunc(p->reversed ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    fwi_paint_meshes(p, FWI_PASS_TRANSLUCENT, FWI_PASS_TRANSLUCENT);

    /* Where depth is too coarse to tell, the land wins: the shallows are sea-coloured anyway. */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, p->reversed ? -2.0f : 2.0f);

    /* Blocks of water have no faces to show from within, so the plane serves them too. */
    const bool overhead = frame->sea.underwater && frame->sea.exists && frame->sea.y > 0;
    if (frame->sea.exists || frame->sea.visible)
        fwi_paint_corners(p, FWI_PASS_SEA, frame->sea.visible || overhead ? 4 : 0);
}

static void draw_passes(fwi_painter *p, const fw_frame *frame, const fw_gl_draw_desc *desc)
{
    if (!desc->observer && fwi_gl_mirror_serves(&p->gl->mirror, &frame->camera))
        memcpy(p->into_mirror, p->gl->mirror.into, sizeof p->into_mirror);
    fwi_painter_begin(p);
    fwi_paint_meshes(p, FWI_PASS_SOLID, FWI_PASS_FAR_BLOCKS);
    if (!desc->no_sky) {
        glDepthFunc(p->reversed ? GL_GEQUAL : GL_LEQUAL);
        glDepthMask(GL_FALSE);
        fwi_paint_corners(p, FWI_PASS_SKY, 3);
    }
    if (!desc->no_sea)
        draw_water(p, frame);
}

fw_result fw_gl_draw(fw_gl *gl, const fw_frame *frame, const fw_gl_draw_desc *desc, fw_error *error)
{
    const fw_gl_draw_desc d = desc ? *desc : (fw_gl_draw_desc){0};
    if (!gl->prepared)
        gl->stats = (fw_gl_stats){.buffer_bytes = gl->stats.buffer_bytes};
    gl->prepared = false;
    fw_result result = check(gl, &d, error);
    if (result != FW_OK)
        return result;

    fwi_gl_state state;
    fwi_painter painter;
    fwi_gl_state_save(&state, gl->features);
    result = fwi_painter_open(&painter, gl, frame,
                              frame->quality == FW_QUALITY_LOW ? FWI_PLAIN : FWI_RICH, &d, error);
    if (result == FW_OK) {
        draw_passes(&painter, frame, &d);
        result = painter.result;
    }
    fwi_gl_state_restore(&state);
    return result;
}
