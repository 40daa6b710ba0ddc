/* Flights with a view to the horizon, against Farwood itself with a shorter one. */
#include "bench.h"
#include "common/clock.h"
#include "comparison.h"
#include "flight.h"

enum { NEAR_DISTANCE = 400, LOADS = 3 };
#define LONGEST_START_MS 300e3

typedef struct side {
    const char *name;
    fw_view_desc view;
    pipeline pipeline;
    double first_picture, full_detail;
    timings loads;
} side;

typedef struct scene {
    const char *name;
    const settings *settings;
    fw_world *world;
    bool warmed_up; /* a start that is not timed comes first, so that both sides start alike */
    side sides[2];  /* the far view first */
} scene;

static bool time_cold_start(const scene *s, side *who, const fw_camera *camera, fw_error *error)
{
    const double start = clock_ms();
    if (!pipeline_open(&who->pipeline, s->world, who->view, s->settings->baseline_gl, error))
        return false;
    while (who->full_detail < LONGEST_START_MS) {
        if (!pipeline_update(&who->pipeline, camera, FRAME_SECONDS, error) ||
            !pipeline_draw(&who->pipeline, camera, error))
            return false;
        glFinish();
        who->full_detail = clock_ms() - start;
        who->first_picture = who->first_picture > 0 ? who->first_picture : who->full_detail;
        if (fw_view_statistics(who->pipeline.view).complete)
            return pipeline_load(&who->pipeline, camera, error);
    }
    return REFUSE(error, "bench %s: the view never finished loading", s->name);
}

static bool time_load(const scene *s, side *who, const fw_camera *camera, fw_error *error)
{
    fw_view *view;
    const fw_changes *changes;
    const double start = clock_ms();
    const bool ok = fw_view_create(s->world, &who->view, &view, error) == FW_OK &&
                    fw_view_load(view, camera, &changes, error) == FW_OK;
    timings_add(&who->loads, clock_ms() - start);
    fw_view_destroy(view);
    return ok;
}

static double ratio_of(const cJSON *results, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(results->child, key)) /
           cJSON_GetNumberValue(cJSON_GetObjectItem(results->child->next, key));
}

static void report_sides(scene *s, cJSON *report)
{
    const cJSON *results = cJSON_GetObjectItem(report, "results");
    for (side *who = s->sides; who < s->sides + 2; who++) {
        cJSON *to = cJSON_GetObjectItem(results, who->name);
        report_figure(to, "first_picture_ms", who->first_picture);
        report_figure(to, "full_detail_ms", who->full_detail);
        report_figure(to, "load_ms", timings_at(&who->loads, 0.5));
    }
    report_figure(report, "cost_ratio", ratio_of(results, "p50_ms"));
    report_figure(report, "memory_ratio", ratio_of(results, "resident_bytes"));
    report_figure(report, "full_detail_ratio", ratio_of(results, "full_detail_ms"));
    report_figure(report, "load_ratio", ratio_of(results, "load_ms"));
}

static bool run_flight(scene *s, uint32_t frames, cJSON *report, fw_error *error)
{
    side *far = &s->sides[0], *near = &s->sides[1];
    flight path = {s->world, FLIGHT_LENGTH, .clearance = 60, .pitch = -8,
                   .distance = far->view.distance};
    flight_plan(&path);
    flight_report(&path, frames, report);
    const fw_camera first = flight_camera(&path, -warm_up_for(frames), frames);
    comparison c = {.name = s->name,
                    .camera_at = flight_camera,
                    .path = &path,
                    .leg = LONGEST_LEG,
                    .full_detail = true,
                    .candidates = {{far->name, .pipeline = &far->pipeline},
                                   {near->name, .pipeline = &near->pipeline}}};

    /* Whatever comes first pays for shaders and fresh memory, as a program would. */
    side warm_up = *far;
    bool ok = !s->warmed_up || time_cold_start(s, &warm_up, &first, error);
    pipeline_close(&warm_up.pipeline);
    ok = ok && time_cold_start(s, far, &first, error) && time_cold_start(s, near, &first, error);
    for (int n = 0; ok && n < 2 * LOADS; n++)
        ok = time_load(s, &s->sides[n % 2], &first, error);
    ok = ok && comparison_run(&c, frames, report, error);
    if (ok)
        report_sides(s, report);
    for (side *who = s->sides; who < s->sides + 2; who++) {
        pipeline_close(&who->pipeline);
        timings_free(&who->loads);
    }
    fw_world_destroy(s->world);
    return ok;
}

/* Returns the second side's view, which starts as a copy of the first's. */
static fw_view_desc *set_sides(scene *s, fw_view_desc view, const char *other_name)
{
    view.distance = view.distance > 0 ? view.distance : 32000;
    s->sides[0] = (side){"farwood", .view = view};
    s->sides[1] = (side){other_name, .view = view};
    return &s->sides[1].view;
}

bool bench_horizon(const settings *options, uint32_t frames, cJSON *report, fw_error *error)
{
    scene s = {"horizon", .settings = options};
    fw_view_desc view;
    if (!bench_open_blocks(options, &s.world, &view, error)) {
        fw_world_destroy(s.world);
        return false;
    }
    fw_view_desc *near = set_sides(&s, view, "near");
    near->distance = near->detail_distance = NEAR_DISTANCE;
    return run_flight(&s, frames, report, error);
}

static bool run_reach(const settings *options, const char *preset, uint32_t frames, cJSON *cases,
                      fw_error *error)
{
    scene s = {"reach", .settings = options, .warmed_up = true};
    fw_view_desc view;
    if (!bench_open_world(options, preset, &s.world, &view, error))
        return false;
    set_sides(&s, view, "tenth")->distance /= 10;
    return run_flight(&s, frames, cJSON_AddObjectToObject(cases, preset), error);
}

bool bench_reach(const settings *options, uint32_t frames, cJSON *report, fw_error *error)
{
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    return run_reach(options, "highlands", frames, cases, error) &&
           run_reach(options, "blocks", frames, cases, error);
}
