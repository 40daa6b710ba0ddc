#include "viewer/scene.h"

#include "render/pose.h"
#include "viewer/level_colors.h"

#include <math.h>

#define PLAIN_GROUND_DISTANCE 1000

/* A software rasteriser would need a far worse picture to run faster than this. */
#define SOFTWARE_FRAME_RATE 20

enum { FEW_JOBS = 32 };

bool scene_open(scene *s, const fw_world *world, fw_view_desc view, bool baseline_gl,
                fw_error *error)
{
    s->switches = (switches){.frustum = true,
                             .occlusion = true,
                             .billboards = true,
                             .shadows = true,
                             .reflection = true,
                             .foliage = true,
                             .lod = true,
                             .ambient_occlusion = !view.no_ambient_occlusion,
                             .threads = !view.workers.no_threads};
    s->savings = NO_SAVINGS;
    s->world = world;
    s->haze = 1;
    s->clouds = 0.35;
    s->view = view;
    view.profiler = tracer_profiler(&s->tracer);
    return pipeline_open(&s->pipeline, world, view, baseline_gl, error) &&
           avatars_open(&s->avatars, s->pipeline.gl, error) &&
           outline_renderer_open(&s->outline_renderer, error);
}

void scene_close(scene *s)
{
    baseline_close(&s->baseline);
    auto_quality_close(&s->auto_quality);
    outline_renderer_close(&s->outline_renderer);
    avatars_close(&s->avatars);
    pipeline_close(&s->pipeline);
}

void scene_leave(scene *s)
{
    baseline_close(&s->baseline);
    fw_view_destroy(s->pipeline.view);
    s->pipeline.view = NULL;
    s->pipeline.frame = NULL;
    tracer_restart(&s->tracer);
}

bool scene_has_blocks(const scene *s)
{
    return fw_world_description(s->world)->ground == FW_GROUND_BLOCKS;
}

bool scene_has_baselines(const scene *s)
{
    return s->baseline.renderers && scene_has_blocks(s);
}

bool scene_is_loading(const scene *s)
{
    return s->switches.method != METHOD_FARWOOD
               ? !s->baseline.ready
               : fw_view_statistics(s->pipeline.view).jobs > FEW_JOBS;
}

double scene_plain_distance(const scene *s)
{
    const double most = scene_has_blocks(s) ? BASELINE_DISTANCE : PLAIN_GROUND_DISTANCE;
    return s->view.distance > 0 ? fmin(s->view.distance, most) : most;
}

bool scene_restart(scene *s, const fw_world *world, fw_error *error)
{
    switches *on = &s->switches;
    s->world = world;
    on->method = scene_has_baselines(s) && !on->lod ? on->method : METHOD_FARWOOD;
    fw_view_desc view = s->view;
    view.profiler = tracer_profiler(&s->tracer);
    view.workers.no_threads = !on->threads;
    view.no_ambient_occlusion = !on->ambient_occlusion;
    if (!on->lod)
        view.distance = view.detail_distance = scene_plain_distance(s);
    scene_leave(s);
    auto_quality_close(&s->auto_quality); /* what it learnt was about another view */
    return pipeline_start_view(&s->pipeline, world, view, error);
}

bool scene_hold_frame_rate(scene *s, double frame_rate, double frame_ms, fw_error *error)
{
    const switches *on = &s->switches;
    if (fw_gl_quality(s->pipeline.gl) == FW_QUALITY_LOW)
        frame_rate = fmin(frame_rate, SOFTWARE_FRAME_RATE);
    const bool automatic = s->view.quality == FW_QUALITY_AUTO && on->lod;
    if (!auto_quality_aim(&s->auto_quality, s->pipeline.quality, automatic ? frame_rate : 0, error))
        return false;

    /* These switches are there to show a cost, which new savings would hide. */
    const bool inspecting = !on->frustum || !on->occlusion || !on->threads || on->wireframe ||
                            on->frozen || on->by_level;
    s->savings =
        auto_quality_update(&s->auto_quality, inspecting ? 0 : frame_ms, scene_is_loading(s));
    return true;
}

/* Detail is chosen in pixels, so the largest viewport gets the finest ground. */
static fw_camera streamed_for(const scene *s)
{
    fw_camera camera = s->focus;
    const uint32_t longer = camera.width > camera.height ? camera.width : camera.height;
    const uint32_t factor = s->switches.lod || scene_has_blocks(s) || longer > FW_MAX_IMAGE_SIDE
                                ? 1
                                : FW_MAX_IMAGE_SIDE / longer;
    camera.width *= factor;
    camera.height *= factor;
    return camera;
}

static void update_baseline(scene *s, double seconds)
{
    static const cubes_kind kinds[CUBE_METHODS] = {[METHOD_STATIC] = CUBES_STATIC,
                                                   [METHOD_INSTANCED] = CUBES_INSTANCED,
                                                   [METHOD_NAIVE] = CUBES_NAIVE};
    switches *on = &s->switches;
    if (on->method != METHOD_FARWOOD) {
        const uint64_t zone = tracer_begin(&s->tracer, "baseline");
        if (!baseline_update(&s->baseline, kinds[on->method], s->world, s->pipeline.quality,
                             s->focus.position, seconds, &s->failure))
            on->method = METHOD_FARWOOD;
        tracer_end(&s->tracer, "baseline", zone);
    }
    if (on->method == METHOD_FARWOOD)
        baseline_close(&s->baseline);
}

/* The lantern dims as the sky comes in, so that it shows caves and not the land at night. */
static fw_gl_moving_light lantern_at(const fw_world *world, fw_vec3 eye)
{
    enum { DUSKY = 10 };
    if (!(fmax(fabs(eye.x), fabs(eye.z)) < FW_MAX_COORDINATE && fabs(eye.y) < FW_MAX_HEIGHT) ||
        !land_is_ready(world, eye))
        return (fw_gl_moving_light){.position = {0}};
    const fw_light light =
        fw_world_light(world, (fw_block_place){(int32_t)floor(eye.x), (int32_t)floor(eye.y),
                                               (int32_t)floor(eye.z)});
    const float share = fmaxf(1 - (float)light.sky / DUSKY, 0);
    return (fw_gl_moving_light){eye, {15 * share, 14 * share, 12 * share}};
}

/* The first frame has a dark light, so that the shaders for lights are compiled while it loads. */
static void set_lights(scene *s, const fw_camera *camera)
{
    const bool has_blocks = fw_world_description(s->world)->ground == FW_GROUND_BLOCKS;
    const fw_gl_moving_light wanted[] = {
        s->carried_light, has_blocks && s->lantern ? lantern_at(s->world, camera->position)
                                                   : (fw_gl_moving_light){.position = {0}}};
    fw_gl_draw_desc *draw = &s->pipeline.draw;
    const bool warms_up = has_blocks && !draw->lights;
    draw->lights = s->lights;
    draw->light_count = 0;
    for (size_t i = 0; i < COUNT(wanted); i++)
        if (warms_up || wanted[i].light[0] + wanted[i].light[1] + wanted[i].light[2] > 0)
            s->lights[draw->light_count++] = wanted[i];
}

static void set_pipeline(scene *s, const fw_camera *camera)
{
    const switches *on = &s->switches;
    fw_gl_draw_desc *draw = &s->pipeline.draw;
    s->eye = *camera;
    s->eye.near_plane = camera->near_plane > 0 ? camera->near_plane : 0.25;
    s->eye.far_plane = 4 * fw_view_description(s->pipeline.view)->distance;
    draw->observer = on->frozen ? &s->eye : NULL;
    draw->sun = fw_sun_at(s->hour, USUAL_LATITUDE);
    set_lights(s, camera);
    draw->haze = s->haze;
    draw->clouds = s->clouds;
    draw->no_clouds = s->clouds == 0;
    draw->no_fog = !on->lod; /* fog would hide most of so short a view */
    draw->no_sky = on->wireframe;
    draw->no_shadows = !on->shadows || s->savings.no_shadows || s->baseline.ready;
    draw->no_foliage = !on->foliage || s->savings.no_foliage;
    draw->no_reflection =
        !on->reflection || s->savings.no_reflection || s->baseline.ready || on->frozen;
    s->pipeline.no_multisampling = s->savings.no_multisampling;
    s->pipeline.cull = (fw_cull_desc){
        .no_culling = !on->frustum, .no_occlusion = !on->occlusion, .nothing = s->baseline.ready};
}

static bool draw_world(scene *s, fw_error *error)
{
    if (s->baseline.ready)
        return baseline_draw(&s->baseline, &s->pipeline, &s->drawn, error);
    fw_frame frame = *s->pipeline.frame;
    frame.billboard_count = s->switches.billboards ? frame.billboard_count : 0;
    frame.quality = s->savings.vertex_light ? FW_QUALITY_LOW : frame.quality;
    if (s->switches.by_level)
        return level_colors_draw(&s->pipeline, &frame, &s->drawn, error);
    const bool drawn = fw_gl_draw(s->pipeline.gl, &frame, &s->pipeline.draw, error) == FW_OK;
    s->drawn = fw_gl_statistics(s->pipeline.gl);
    return drawn;
}

static bool draw_frame(scene *s, fw_error *error)
{
    if (!pipeline_begin(&s->pipeline, &s->focus, false, error))
        return false;
    if (!s->switches.frozen)
        s->eye = s->pipeline.frame->camera;
    if (s->switches.wireframe) {
        glClearBufferfv(GL_COLOR, 0, (float[]){0.05f, 0.06f, 0.08f, 1});
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
    /* The outline is drawn before the water, which is translucent. */
    outline_draw(&s->outline_renderer, &s->outline, &s->eye, s->pipeline.draw.reversed_depth);
    const bool drawn = draw_world(s, error);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return drawn;
}

bool scene_draw(scene *s, const fw_camera *camera, double seconds, const avatar *all, size_t count,
                fw_error *error)
{
    s->switches.frozen &= s->switches.method == METHOD_FARWOOD;
    s->focus = s->switches.frozen && s->focus.width ? s->focus : *camera;
    s->focus.width = camera->width;
    s->focus.height = camera->height;
    const fw_camera streamed = streamed_for(s);
    fw_view_set_detail(s->pipeline.view, s->savings.detail);
    if (!pipeline_update(&s->pipeline, &streamed, seconds, error))
        return false;
    update_baseline(s, seconds);

    /* The view streams for the whole window, so a change of resolution loads nothing. */
    fw_camera drawn_from = *camera;
    s->focus.width = drawn_from.width = (uint32_t)ceil(camera->width * s->savings.resolution);
    s->focus.height = drawn_from.height = (uint32_t)ceil(camera->height * s->savings.resolution);
    set_pipeline(s, &drawn_from);
    avatars_show(&s->avatars, all, count, seconds, &s->pipeline.draw);

    const bool reversed = s->pipeline.draw.reversed_depth;
    s->pipeline.draw.reversed_depth &= !s->baseline.ready;
    const uint64_t zone = tracer_begin(&s->tracer, "draw");
    const bool drawn = draw_frame(s, error);
    tracer_end(&s->tracer, "draw", zone);
    s->pipeline.draw.reversed_depth = reversed;
    return drawn;
}
