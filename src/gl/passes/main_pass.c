#include "gl/passes/main_pass.h"

#include "base/mirror.h"
#include "gl/device/indexed_state.h"

static void draw_sky(fwi_gl_pass *pass)
{
    glDepthFunc(pass->reversed_depth ? GL_GEQUAL : GL_LEQUAL);
    glDepthMask(GL_FALSE);
    fwi_gl_pass_draw_strip(pass, FWI_GL_SHADER_SKY, 3);
}

static void draw_water(const fwi_gl_device *device, fwi_gl_pass *pass, const fw_frame *frame)
{
    static const fwi_gl_blend over = {
        true,
        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        {GL_FUNC_ADD, GL_FUNC_ADD}};
    glDepthFunc(pass->reversed_depth ? GL_GREATER : GL_LESS);
    glDepthMask(GL_TRUE);
    fwi_gl_set_blend(device, &over);
    fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_TRANSLUCENT_BLOCKS, FWI_GL_SHADER_SUBMERGED_BLOCKS);

    /* Inland water knows its own shores, so it may win wherever it would z-fight with its bed. */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, pass->reversed_depth ? 4.0f : -4.0f);
    fwi_gl_pass_draw_meshes(pass, FWI_GL_SHADER_INLAND_WATER, FWI_GL_SHADER_INLAND_WATER);
    if (fwi_is_under_inland_water(frame))
        return;

    /* Where the sea and the land would z-fight, the land wins. Shallows are sea-coloured anyway. */
    glPolygonOffset(0, pass->reversed_depth ? -2.0f : 2.0f);
    if (frame->sea.visible || (frame->sea.exists && frame->ground_count))
        fwi_gl_pass_draw_strip(pass, FWI_GL_SHADER_SEA, frame->sea.visible ? 4 : 0);
}

fw_result fwi_gl_draw_main_pass(const fwi_gl_device *device, fwi_gl_encoder *encoder,
                                fwi_gl_crowd *crowd, const fw_frame *frame,
                                const fw_gl_draw_desc *draw, const fwi_gl_pass_inputs *inputs,
                                fw_error *error)
{
    const fwi_gl_pass_desc desc = {.frame = frame,
                                   .draw = draw,
                                   .variant = frame->quality == FW_QUALITY_LOW ? FWI_GL_VERTEX_LIT
                                                                               : FWI_GL_PIXEL_LIT,
                                   .inputs = inputs};
    fwi_gl_pass pass;
    if (fwi_gl_pass_open(&pass, encoder, &desc, error) != FW_OK)
        return pass.result;
    fwi_gl_pass_begin(&pass);
    fwi_gl_crowd_draw(crowd, FWI_GL_FIGURES_SEEN, &pass);
    fwi_gl_crowd_warm_up(crowd, &pass, desc.variant == FWI_GL_PIXEL_LIT);
    fwi_gl_pass_draw_meshes(&pass, FWI_GL_SHADER_SOLID, FWI_GL_SHADER_FAR_BLOCKS);
    if (!draw->no_sky)
        draw_sky(&pass);
    if (!draw->no_sea)
        draw_water(device, &pass, frame);
    return pass.result;
}
