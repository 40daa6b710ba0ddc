/* A flight over blocks that reach the horizon, against Farwood itself at 400 m and full detail. */
#include "bench.h"
#include "contest.h"
#include "flight.h"

enum { NEAR_DISTANCE = 400 };
#define LONGEST_START_MS 300e3

typedef struct scene {
    const settings *settings;
    fw_world *world;
    fw_view_desc view;
    flight flight;
    stage far, near;
    double first_picture, full_detail, load;
} scene;

/* It comes first, so that it pays for the shaders and for fresh memory as a program would. */
static bool time_cold_start(scene *s, const fw_camera *camera, fw_error *error)
{
    const double start = clock_ms();
    if (!stage_open(&s->far, s->world, s->view, s->settings->baseline_gl, error))
        return false;
    while (s->full_detail < LONGEST_START_MS) {
        if (!stage_update(&s->far, camera, FRAME_SECONDS, error) ||
            !stage_draw(&s->far, camera, error))
            return false;
        glFinish();
        s->full_detail = clock_ms() - start;
        s->first_picture = s->first_picture > 0 ? s->first_picture : s->full_detail;
        if (fw_view_statistics(s->far.view)->complete)
            return true;
    }
    return REFUSE(error, "bench horizon: the view never finished loading");
}

static bool time_load(scene *s, const fw_camera *camera, fw_error *error)
{
    fw_view *view;
    const fw_changes *changes;
    const double start = clock_ms();
    const bool ok = fw_view_create(s->world, &s->view, &view, error) == FW_OK &&
                    fw_view_load(view, camera, &changes, error) == FW_OK;
    s->load = clock_ms() - start;
    fw_view_destroy(view);
    return ok;
}

static bool run_flight(scene *s, uint32_t frames, cJSON *report, fw_error *error)
{
    s->flight = (flight){s->world, FLIGHT_LENGTH, .clearance = 60, .pitch = -8,
                         .distance = s->view.distance > 0 ? s->view.distance : 32000};
    flight_plan(&s->flight);
    flight_report(&s->flight, frames, report);
    const fw_camera first = flight_camera(&s->flight, -WARM_UP_FRAMES, frames);

    fw_view_desc near = s->view;
    near.distance = near.detail_distance = NEAR_DISTANCE;
    contest c = {.name = "horizon",
                 .camera_at = flight_camera,
                 .path = &s->flight,
                 .leg = LONGEST_LEG,
                 .full_detail = true,
                 .contenders = {{"farwood", .stage = &s->far}, {"near", .stage = &s->near}}};
    if (!time_cold_start(s, &first, error) || !stage_load(&s->far, &first, error) ||
        !time_load(s, &first, error) ||
        !stage_open(&s->near, s->world, near, s->settings->baseline_gl, error) ||
        !contest_run(&c, frames, report, error))
        return false;

    const cJSON *speedup = cJSON_GetObjectItem(cJSON_GetObjectItem(report, "speedup"), "near");
    report_figure(report, "cost_ratio", 1 / cJSON_GetNumberValue(speedup));
    cJSON *farwood = cJSON_GetObjectItem(cJSON_GetObjectItem(report, "results"), "farwood");
    report_figure(farwood, "first_picture_ms", s->first_picture);
    report_figure(farwood, "full_detail_ms", s->full_detail);
    report_figure(farwood, "load_ms", s->load);
    return true;
}

bool bench_horizon(const settings *options, uint32_t frames, cJSON *report, fw_error *error)
{
    scene s = {.settings = options};
    const bool ok = bench_open_blocks(options, &s.world, &s.view, error) &&
                    run_flight(&s, frames, report, error);
    stage_close(&s.far);
    stage_close(&s.near);
    fw_world_destroy(s.world);
    return ok;
}
