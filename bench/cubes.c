/* A low flight over blocks at 200 m and full detail, against three ways to draw them by hand. */
#include "baseline_gl.h"
#include "bench.h"
#include "comparison.h"
#include "cube_baselines.h"
#include "flight.h"

enum { DISTANCE = 200 };

/*
 * Pictures differ by about 0.05% in the rounding of texels, and by 1% without ambient occlusion.
 * These leave room for water, which only Farwood animates and darkens with depth.
 */
#define SHADED_TOLERANCE 0.005
#define UNSHADED_TOLERANCE 0.02

static bool run_flight(const fw_world *world, pipeline *s, uint32_t frames, cJSON *report,
                       fw_error *error)
{
    flight f = {world, FLIGHT_LENGTH, .clearance = 25, .distance = DISTANCE, .pitch = -20};
    flight_plan(&f);
    flight_report(&f, frames, report);

    const cubes_reach reach = {flight_ground(&f, 0, 0), flight_ground(&f, f.length, 0), DISTANCE,
                               INFINITY};
    const cubes_plot plot = {world, fmin(reach.from.x, reach.to.x) - DISTANCE,
                             fmin(reach.from.z, reach.to.z) - DISTANCE, f.length + 2 * DISTANCE};
    cubes *made[CUBES_KINDS] = {0};
    bool ok = true;
    for (cubes_kind kind = 0; ok && kind < CUBES_KINDS; kind++) {
        made[kind] = cubes_create(kind, &plot, s->quality, error);
        ok = made[kind] && cubes_build(made[kind], &reach, &(bool){false}, error);
    }
    comparison c = {
        .name = "cubes",
        .camera_at = flight_camera,
        .path = &f,
        .leg = LONGEST_LEG,
        .compare_every = 20,
        .full_detail = true,
        .candidates = {
            {"farwood", .pipeline = s},
            {"naive", s, cubes_draw, made[CUBES_NAIVE], 20, .tolerance = UNSHADED_TOLERANCE},
            {"instanced", s, cubes_draw, made[CUBES_INSTANCED], 10,
             .tolerance = UNSHADED_TOLERANCE},
            {"static", s, cubes_draw, made[CUBES_STATIC], 1, .tolerance = SHADED_TOLERANCE}}};
    s->draw.sun = BASELINE_SUN;
    ok = ok && comparison_run(&c, frames, report, error);
    for (cubes_kind kind = 0; kind < CUBES_KINDS; kind++)
        cubes_destroy(made[kind]);
    return ok;
}

bool bench_cubes(const settings *s, uint32_t frames, cJSON *report, fw_error *error)
{
    fw_world *world;
    fw_view_desc view;
    pipeline farwood = {0};
    bool ok = bench_open_blocks(s, &world, &view, error);
    view.distance = view.detail_distance = DISTANCE;
    ok = ok && pipeline_open(&farwood, world, view, s->baseline_gl, error) &&
         run_flight(world, &farwood, frames, report, error);
    pipeline_close(&farwood);
    fw_world_destroy(world);
    return ok;
}
