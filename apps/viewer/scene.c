#include "viewer/scene.h"

#include <math.h>

#define FARTHEST_WITHOUT_LOD 300 /* metres; all its blocks fit the usual budget */

bool scene_open(scene *s, const fw_world *world, fw_view_desc view, bool baseline, fw_error *error)
{
    s->switches = (switches){.frustum = true,
                             .occlusion = true,
                             .billboards = true,
                             .hour = 15.5,
                             .lod = true,
                             .ambient_occlusion = !view.no_ambient_occlusion,
                             .threads = !view.workers.no_threads};
    view.profiler = tracer_profiler(&s->tracer);
    s->view = view;
    return stage_open(&s->stage, world, view, baseline, error) && figures_open(&s->figures, error);
}

void scene_close(scene *s)
{
    figures_close(&s->figures);
    stage_close(&s->stage);
}

void scene_leave(scene *s)
{
    fw_view_destroy(s->stage.view);
    s->stage.view = NULL;
    s->stage.frame = NULL;
}

bool scene_restart(scene *s, const fw_world *world, fw_error *error)
{
    fw_view_desc view = s->view;
    view.profiler = tracer_profiler(&s->tracer);
    view.workers.no_threads = !s->switches.threads;
    view.no_ambient_occlusion = !s->switches.ambient_occlusion;
    if (!s->switches.lod && fw_world_description(world)->ground == FW_GROUND_BLOCKS) {
        view.distance =
            view.distance > 0 ? fmin(view.distance, FARTHEST_WITHOUT_LOD) : FARTHEST_WITHOUT_LOD;
        view.detail_distance = view.distance;
    }
    scene_leave(s);
    canvas_close(&s->stage.canvas); /* the quality decides on multisampling */
    return stage_start_view(&s->stage, world, view, error);
}

/* At 42 degrees north, on an equinox. */
static fw_vec3 sun_at(double hour)
{
    const double angle = (hour - 12) * M_PI / 12;
    return (fw_vec3){-sin(angle), 0.74 * cos(angle), 0.67 * cos(angle)};
}

static bool draw_frame(scene *s, const figure *all, size_t count, fw_error *error)
{
    const switches *on = &s->switches;
    stage *set = &s->stage;
    fw_frame frame = *set->frame;
    frame.billboard_count = on->billboards ? frame.billboard_count : 0;
    set->draw.sun = sun_at(on->hour);
    set->draw.no_sky = on->wireframe;
    set->draw.observer = on->frozen ? &s->eye : NULL;
    if (on->wireframe) {
        glClearBufferfv(GL_COLOR, 0, (float[]){0.05f, 0.06f, 0.08f, 1});
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
    /* Figures come before the water, which is translucent. */
    const fw_gl_light light = fw_gl_lighting(&frame, &set->draw);
    figures_draw(&s->figures, &s->eye, set->draw.reversed_depth, &light, all, count);
    const bool drawn = fw_gl_draw(set->gl, &frame, &set->draw, error) == FW_OK;
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return drawn;
}

bool scene_draw(scene *s, const fw_camera *camera, double seconds, const figure *all, size_t count,
                fw_error *error)
{
    stage *set = &s->stage;
    s->focus = s->switches.frozen && s->focus.width ? s->focus : *camera;
    s->focus.width = camera->width;
    s->focus.height = camera->height;
    set->cull =
        (fw_cull_desc){.no_culling = !s->switches.frustum, .no_occlusion = !s->switches.occlusion};
    if (!stage_update(set, &s->focus, seconds, error) || !stage_begin(set, &s->focus, false, error))
        return false;
    s->eye = set->frame->camera;
    if (s->switches.frozen) {
        s->eye.position = camera->position;
        s->eye.forward = camera->forward;
        s->eye.up = camera->up;
        s->eye.far_plane *= 4;
    }
    const uint64_t zone = tracer_begin(&s->tracer, "draw");
    const bool drawn = draw_frame(s, all, count, error);
    tracer_end(&s->tracer, "draw", zone);
    return drawn;
}
