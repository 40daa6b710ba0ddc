/* A flight over ten million trees and over a billion, against the same flight over bare ground. */
#include "bench.h"
#include "comparison.h"
#include "flight.h"

enum { TEN_MILLION, BILLION, BARE, SIDES };

static const char *const names[SIDES] = {"ten_million", "billion", "bare"};

typedef struct scene {
    fw_world *worlds[SIDES];
    pipeline pipelines[SIDES];
    fw_view_desc view;
} scene;

/* Ground does not depend on the bounds, so one bare world and one path serve both cases. */
static bool vary_world(scene *s, fw_error *error)
{
    fw_world_desc large = *fw_world_description(s->worlds[TEN_MILLION]), bare = large;
    if (large.terrain.island)
        return REFUSE(error, "this benchmark needs terrain.island to be false");
    large.size *= 10;
    bare.trees.density = 0;
    bare.trees.site_count = 0;
    return fw_world_create(&large, &s->worlds[BILLION], error) == FW_OK &&
           fw_world_create(&bare, &s->worlds[BARE], error) == FW_OK;
}

static double figure_of(const cJSON *results, int side, const char *key)
{
    return cJSON_GetNumberValue(
        cJSON_GetObjectItem(cJSON_GetObjectItem(results, names[side]), key));
}

static void copy_result(const cJSON *results, int side, cJSON *to, const char *name)
{
    cJSON_AddItemToObject(to, name,
                          cJSON_Duplicate(cJSON_GetObjectItem(results, names[side]), true));
}

static void report_cases(const cJSON *results, cJSON *report)
{
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    for (int side = 0; side < BARE; side++) {
        cJSON *to = cJSON_AddObjectToObject(cases, names[side]);
        cJSON *pair = cJSON_AddObjectToObject(to, "results");
        copy_result(results, side, pair, "farwood");
        copy_result(results, BARE, pair, names[BARE]);
        const double cost = figure_of(results, side, "p50_ms") / figure_of(results, BARE, "p50_ms");
        report_figure(cJSON_AddObjectToObject(to, "speedup"), names[BARE], 1 / cost);
        report_figure(to, "cost_ratio", cost);
    }
    report_figure(report, "billion_frame_ratio",
                  figure_of(results, BILLION, "p50_ms") /
                      figure_of(results, TEN_MILLION, "p50_ms"));
    report_figure(report, "billion_memory_ratio",
                  figure_of(results, BILLION, "resident_bytes") /
                      figure_of(results, TEN_MILLION, "resident_bytes"));
}

static bool run_flight(scene *s, bool baseline_gl, uint32_t frames, cJSON *report, fw_error *error)
{
    flight path = {s->worlds[TEN_MILLION],
                   FLIGHT_LENGTH,
                   .clearance = 45,
                   .pitch = -8,
                   .distance = s->view.distance > 0 ? s->view.distance : 32000,
                   .wooded = true};
    flight_plan(&path);
    flight_report(&path, frames, report);

    comparison c = {.name = "woods",
                    .camera_at = flight_camera,
                    .path = &path,
                    .leg = LONGEST_LEG,
                    .full_detail = true};
    for (int side = 0; side < SIDES; side++) {
        c.candidates[side] = (candidate){names[side], .pipeline = &s->pipelines[side]};
        if (!pipeline_open(&s->pipelines[side], s->worlds[side], s->view, baseline_gl, error))
            return false;
    }
    cJSON *all = cJSON_CreateObject();
    const bool ok = comparison_run(&c, frames, all, error);
    if (ok)
        report_cases(cJSON_GetObjectItem(all, "results"), report);
    cJSON_Delete(all);
    return ok;
}

bool bench_woods(const settings *options, uint32_t frames, cJSON *report, fw_error *error)
{
    scene s = {0};
    const bool ok = bench_open_world(options, "forest", &s.worlds[TEN_MILLION], &s.view, error) &&
                    vary_world(&s, error) &&
                    run_flight(&s, options->baseline_gl, frames, report, error);
    for (int side = 0; side < SIDES; side++) {
        pipeline_close(&s.pipelines[side]);
        fw_world_destroy(s.worlds[side]);
    }
    return ok;
}
