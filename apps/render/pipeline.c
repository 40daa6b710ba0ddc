#include "render/pipeline.h"

#include <stdlib.h>

bool pipeline_open(pipeline *s, const fw_world *world, fw_view_desc view, bool baseline,
                   fw_error *error)
{
    *s = (pipeline){0};
    if (fw_gl_create(&(fw_gl_desc){.baseline = baseline}, &s->gl, error) != FW_OK)
        return false;
    s->draw.reversed_depth =
        !baseline && (epoxy_gl_version() >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control"));
    return pipeline_start_view(s, world, view, error);
}

bool pipeline_start_view(pipeline *s, const fw_world *world, fw_view_desc view, fw_error *error)
{
    s->quality = view.quality = view.quality ? view.quality : fw_gl_quality(s->gl);
    s->profiler = view.profiler;
    return fw_view_create(world, &view, &s->view, error) == FW_OK;
}

void pipeline_close(pipeline *s)
{
    fw_view_destroy(s->view);
    fw_gl_destroy(s->gl);
    canvas_close(&s->canvas);
    *s = (pipeline){0};
}

void pipeline_show_holes(pipeline *s)
{
    s->draw.no_fog = s->draw.no_sea = s->draw.no_sky = true;
}

static bool upload(const pipeline *s, const fw_changes *changes, fw_error *error)
{
    const fw_profiler *p = &s->profiler;
    const uint64_t zone = p->begin ? p->begin(p->user, "upload") : 0;
    const bool stored = fw_gl_apply(s->gl, changes, error) == FW_OK;
    if (p->end)
        p->end(p->user, "upload", zone);
    return stored;
}

bool pipeline_update(pipeline *s, const fw_camera *camera, double seconds, fw_error *error)
{
    const fw_changes *changes;
    const fw_result result = fw_view_update(s->view, camera, seconds, &changes, error);
    return upload(s, changes, error) && result == FW_OK;
}

bool pipeline_load(pipeline *s, const fw_camera *camera, fw_error *error)
{
    const fw_changes *changes;
    const fw_result result = fw_view_load(s->view, camera, &changes, error);
    return upload(s, changes, error) && result == FW_OK;
}

bool pipeline_begin(pipeline *s, const fw_camera *camera, bool magenta, fw_error *error)
{
    if (fw_gl_prepare(s->gl, s->view, camera, &s->draw, error) != FW_OK ||
        fw_view_cull(s->view, camera, &s->cull, &s->frame, error) != FW_OK)
        return false;
    const uint32_t width = s->frame->camera.width, height = s->frame->camera.height;
    const bool multisampled = s->quality == FW_QUALITY_HIGH && !s->no_multisampling;
    if ((s->canvas.width != width || s->canvas.height != height ||
         s->canvas.multisampled != multisampled) &&
        !canvas_open(&s->canvas, width, height, multisampled, error))
        return false;
    canvas_begin(&s->canvas, s->draw.reversed_depth, magenta);
    return true;
}

bool pipeline_draw(pipeline *s, const fw_camera *camera, fw_error *error)
{
    return pipeline_begin(s, camera, s->draw.no_sky, error) &&
           fw_gl_draw(s->gl, s->frame, &s->draw, error) == FW_OK;
}

bool pipeline_draw_ground(pipeline *s, const fw_camera *camera, fw_error *error)
{
    if (!pipeline_begin(s, camera, true, error))
        return false;
    fw_frame ground = *s->frame;
    fw_gl_draw_desc draw = s->draw;
    ground.batch_count = ground.instance_count = ground.billboard_count = 0;
    draw.no_sky = draw.no_sea = true;
    draw.instance_count = 0;
    return fw_gl_draw(s->gl, &ground, &draw, error) == FW_OK;
}

bool pipeline_draw_rest(pipeline *s, fw_error *error)
{
    fw_frame rest = *s->frame;
    rest.ground_count = rest.fading_block_count = 0;
    for (; rest.block_count && rest.blocks->look != FW_LOOK_TRANSLUCENT; rest.block_count--)
        rest.blocks++;
    return fw_gl_draw(s->gl, &rest, &s->draw, error) == FW_OK;
}

static bool is_sky(const uint8_t *pixel)
{
    return pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255;
}

size_t count_holes(const uint8_t *rgba, uint32_t width, uint32_t height)
{
    const size_t pitch = (size_t)width * 4, size = pitch * height;
    size_t holes = 0;
    for (size_t i = pitch; i < size; i += 4)
        holes += is_sky(&rgba[i]) && (i + pitch >= size || !is_sky(&rgba[i - pitch]));
    return holes;
}

double picture_difference(const uint8_t *a, const uint8_t *b, size_t pixels)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < pixels * 4; i++)
        sum += i % 4 < 3 ? (uint64_t)abs(a[i] - b[i]) : 0;
    return (double)sum / (255.0 * 3 * (double)pixels);
}
