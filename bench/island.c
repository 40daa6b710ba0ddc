/* One lap of the island, 80 m from its middle, looking inward from just above the treetops. */
#include "baseline_gl.h"
#include "bench.h"
#include "comparison.h"
#include "island_baselines.h"

#include <math.h>

enum { COMPARED_FRAMES = 8 };

static fw_camera camera_at(const void *world, int64_t pose, uint32_t frames)
{
    const double share = fmax((double)pose, 0) / frames;
    const double angle = 2 * M_PI * share, x = -80 * sin(angle), z = 80 * cos(angle);
    fw_camera camera = {.position = {x, fmax(fw_world_height(world, x, z), 0) + 8, z},
                        .width = FRAME_WIDTH,
                        .height = FRAME_HEIGHT};
    fw_camera_look(&camera, 360 * share, -8);
    return camera;
}

static bool run_lap(const fw_world *world, pipeline *s, uint32_t frames, cJSON *report,
                    fw_error *error)
{
    island_baseline *naive = island_baseline_create(BASELINE_NAIVE, world, error);
    island_baseline *chunked =
        naive ? island_baseline_create(BASELINE_CHUNKED, world, error) : NULL;
    comparison lap = {
        .name = "island",
        .camera_at = camera_at,
        .path = world,
        .leg = 1,
        .compare_every = frames / COMPARED_FRAMES + 1,
        /* A short lap jumps too far for any streamer, and would be timed on a coarser picture. */
        .load_each_pose = frames < 120,
        .candidates = {{"farwood", .pipeline = s},
                       {"naive", s, island_baseline_draw, naive, .tolerance = 0.02},
                       {"chunked", s, island_baseline_draw, chunked, .tolerance = 0.02}}};
    s->draw.sun = BASELINE_SUN;
    const bool ok = chunked && comparison_run(&lap, frames, report, error);
    island_baseline_destroy(naive);
    island_baseline_destroy(chunked);
    return ok;
}

static bool check_size(const fw_world *world, fw_error *error)
{
    fw_region bounds;
    const fw_world_desc *desc = fw_world_description(world);
    const double cells = desc->size / desc->terrain.cell_size;
    return (fw_world_bounds(world, &bounds) && cells > 0 && cells <= 2048) ||
           REFUSE(error, "bench island: the baselines need a world of 2048 cells a side or less");
}

bool bench_island(const settings *s, uint32_t frames, cJSON *report, fw_error *error)
{
    fw_world *world;
    fw_view_desc view;
    pipeline farwood = {0};
    const bool ok = bench_open_world(s, "island", &world, &view, error) &&
                    check_size(world, error) &&
                    pipeline_open(&farwood, world, view, s->baseline_gl, error) &&
                    run_lap(world, &farwood, frames, report, error);
    pipeline_close(&farwood);
    fw_world_destroy(world);
    return ok;
}
