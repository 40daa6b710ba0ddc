/*
 * Generator 2 against generator 1: cold views, warm samples, the cache, and the way to new land.
 * The two make different land, so unlike other scenes this one cannot check that they agree.
 */
#include "bench.h"
#include "counting_allocator.h"
#include "land_stalls.h"
#include "timings.h"

#include "base/hash.h"
#include "base/regions.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/geography.h>

#define SAMPLED_REACH 20000.0 /* from the origin, where both generators have land */

enum { NEW, OLD, SIDES };
enum { GRID_SIDE = 65, GRIDS = 64, POINTS = 20000 };
enum { CONTINENTS_PER_ROUND = 8, STEPS_PER_ROUND = 48 };

static const char *const side_names[SIDES] = {"farwood", "generator_1"};

/* A preset of each generator, with the same kind of ground. */
typedef struct preset_pair {
    fw_world *worlds[SIDES];
    fw_view_desc views[SIDES];
} preset_pair;

static bool open_pair(const settings *s, const char *newer, const char *older, preset_pair *out,
                      fw_error *error)
{
    for (int side = 0; side < SIDES; side++)
        if (!make_world_from(s, side == NEW ? newer : older, &out->worlds[side], &out->views[side],
                             error))
            return false;
    return (fw_world_description(out->worlds[NEW])->generator == 2 &&
            fw_world_description(out->worlds[OLD])->generator == 1) ||
           REFUSE(error, "this benchmark needs each preset's own world.generator");
}

/* The same world with nothing cached, and with a later seed in each round. */
static bool make_fresh(const fw_world *model, uint32_t round, fw_world **out, fw_error *error)
{
    fw_world_desc desc = *fw_world_description(model);
    desc.seed += round;
    return fw_world_create(&desc, out, error) == FW_OK;
}

typedef struct cold_starts {
    timings whole, spawn, pieces;
} cold_starts;

static bool start_cold(const preset_pair *pair, int side, uint32_t round, cold_starts *out,
                       fw_error *error)
{
    const double start = clock_ms();
    fw_world *world;
    if (!make_fresh(pair->worlds[side], round, &world, error))
        return false;
    const fw_spawn spawn = fw_world_spawn(world);
    timings_add(&out->spawn, clock_ms() - start);
    fw_camera camera = {.position = spawn.position, .width = FRAME_WIDTH, .height = FRAME_HEIGHT};
    fw_camera_look(&camera, spawn.yaw, spawn.pitch);
    fw_view *view;
    const fw_changes *changes;
    const bool ok = fw_view_create(world, &pair->views[side], &view, error) == FW_OK &&
                    fw_view_load(view, &camera, &changes, error) == FW_OK;
    timings_add(&out->whole, clock_ms() - start);
    timings_add(&out->pieces, fw_view_statistics(view).pieces);
    fw_view_destroy(view);
    fw_world_destroy(world);
    return ok;
}

static bool run_cold_views(const preset_pair *pair, uint32_t rounds, cJSON *to, fw_error *error)
{
    cold_starts starts[SIDES] = {0};
    bool ok = true;
    for (uint32_t n = 0; ok && n < SIDES * rounds; n++) {
        show_progress("cold views", (double)n / (SIDES * rounds));
        ok = start_cold(pair, (int)(n % SIDES), n / SIDES, &starts[n % SIDES], error);
    }
    show_progress("cold views", 1);
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    for (int side = 0; side < SIDES; side++) {
        cJSON *result = cJSON_AddObjectToObject(results, side_names[side]);
        report_figure(result, "p50_ms", timings_at(&starts[side].whole, 0.5));
        report_figure(result, "max_ms", timings_at(&starts[side].whole, 1));
        report_figure(result, "spawn_p50_ms", timings_at(&starts[side].spawn, 0.5));
        report_figure(result, "pieces_p50", timings_at(&starts[side].pieces, 0.5));
        cJSON_AddNumberToObject(result, "distance", pair->views[side].distance);
    }
    report_figure(cJSON_AddObjectToObject(to, "speedup"), side_names[OLD],
                  timings_at(&starts[OLD].whole, 0.5) / timings_at(&starts[NEW].whole, 0.5));
    for (cold_starts *s = starts; s < starts + SIDES; s++) {
        timings_free(&s->whole);
        timings_free(&s->spawn);
        timings_free(&s->pieces);
    }
    return ok;
}

typedef struct sampling {
    const preset_pair *pair;
    double step; /* of the grids; 0 for scattered points */
    bool failed;
} sampling;

static void sample(sampling *s, const fw_world *world)
{
    const double room = SAMPLED_REACH - s->step * GRID_SIDE / 2;
    for (uint32_t n = 0; n < (s->step > 0 ? GRIDS : POINTS); n++) {
        const double x = (2 * fwi_die(fwi_mix(n + 1), 0) - 1) * room;
        const double z = (2 * fwi_die(fwi_mix(n + 1), 1) - 1) * room;
        float heights[GRID_SIDE * GRID_SIDE];
        const fw_axis east = {x, s->step, -GRID_SIDE / 2, GRID_SIDE};
        const fw_axis south = {z, s->step, -GRID_SIDE / 2, GRID_SIDE};
        s->failed |= s->step > 0
                         ? fw_world_ground(world, &east, &south, heights, NULL, NULL) != FW_OK
                         : isnan(fw_world_height(world, x, z));
    }
}

static void sample_new(void *data)
{
    sample(data, ((sampling *)data)->pair->worlds[NEW]);
}

static void sample_old(void *data)
{
    sample(data, ((sampling *)data)->pair->worlds[OLD]);
}

static bool run_samples(const preset_pair *pair, uint32_t rounds, cJSON *cases, fw_error *error)
{
    static const struct {
        const char *name;
        double step;
    } kinds[] = {{"fine_grids", 1}, {"coarse_grids", 64}, {"points", 0}};
    const timed_case sides[SIDES] = {{side_names[NEW], sample_new}, {side_names[OLD], sample_old}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        sampling s = {.pair = pair, .step = kinds[i].step};
        time_by_turns(sides, &s, 3 * rounds, s.step > 0 ? GRIDS * GRID_SIDE * GRID_SIDE : POINTS,
                      cJSON_AddObjectToObject(cases, kinds[i].name));
        if (s.failed)
            return REFUSE(error, "bench land: a sample failed");
    }
    return true;
}

/* Solves one continent after another, far apart, and watches the world's memory. */
static bool run_tour(const fw_world *model, uint32_t continents, cJSON *to, fw_error *error)
{
    byte_counter counter = {0};
    fw_world_desc desc = *fw_world_description(model);
    desc.allocator = counting_allocator(&counter);
    fw_world *world;
    if (fw_world_create(&desc, &world, error) != FW_OK)
        return false;
    const size_t bare = counter.bytes;
    size_t most_kept = 0;
    timings solves = {0};
    bool ok = true;
    for (uint32_t n = 0; ok && solves.count < continents; n++) {
        show_progress("continents", (double)solves.count / continents);
        const uint32_t row = n / 1000;
        const double x = 1e6 * (n % 1000), z = 1e6 * (row % 1000);
        const fw_region place = {x, z, x, z};
        if (fw_world_is_ready(world, place))
            continue;
        const double start = clock_ms();
        ok = fw_world_prepare(world, place, error) == FW_OK;
        timings_add(&solves, clock_ms() - start);
        most_kept = counter.bytes - bare > most_kept ? counter.bytes - bare : most_kept;
    }
    show_progress("continents", 1);
    cJSON_AddNumberToObject(to, "continents", (double)solves.count);
    report_figure(to, "home_solve_ms", solves.count ? solves.ms[0] : 0);
    report_figure(to, "solve_p50_ms", timings_at(&solves, 0.5));
    report_figure(to, "solve_max_ms", timings_at(&solves, 1));
    cJSON_AddNumberToObject(to, "cache_bytes", (double)(counter.bytes - bare));
    cJSON_AddNumberToObject(to, "most_cache_bytes", (double)most_kept);
    cJSON_AddNumberToObject(to, "peak_bytes", (double)(counter.peak - bare));
    timings_free(&solves);
    fw_world_destroy(world);
    return ok;
}

static void report_stalls(const stalls found[SIDES], bool of_server, cJSON *to)
{
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    double worst[SIDES];
    for (int side = 0; side < SIDES; side++) {
        cJSON *result = cJSON_AddObjectToObject(results, side_names[side]);
        worst[side] = fmax(found[side].flight, found[side].teleport);
        report_figure(result, "max_ms", worst[side]);
        report_figure(result, "flight_max_ms", found[side].flight);
        report_figure(result, "teleport_max_ms", found[side].teleport);
        report_figure(result, "land_ready_ms", found[side].wait);
        if (of_server)
            report_figure(result, "client_max_ms", found[side].client);
    }
    report_figure(cJSON_AddObjectToObject(to, "speedup"), side_names[OLD], worst[OLD] / worst[NEW]);
}

static bool run_stalls(const preset_pair *pair, uint32_t steps, bool of_server, cJSON *to,
                       fw_error *error)
{
    fw_world *world;
    stall_course course;
    bool ok = make_fresh(pair->worlds[NEW], 0, &world, error);
    if (ok && of_server)
        course = plan_server_course(world, steps);
    else
        ok = ok && plan_view_course(world, steps, &course, error);
    fw_world_destroy(world);

    stalls found[SIDES];
    for (int side = 0; ok && side < SIDES; side++) {
        show_progress(of_server ? "ticks" : "updates", (double)side / SIDES);
        ok = make_fresh(pair->worlds[side], 0, &world, error) &&
             (of_server
                  ? measure_server_stalls(world, &course, &found[side], error)
                  : measure_view_stalls(world, &pair->views[side], &course, &found[side], error));
        fw_world_destroy(world);
    }
    show_progress(of_server ? "ticks" : "updates", 1);
    if (ok)
        report_stalls(found, of_server, to);
    return ok;
}

bool bench_land(const settings *s, uint32_t rounds, cJSON *report, fw_error *error)
{
    preset_pair smooth = {0}, blocks = {0};
    bool ok = open_pair(s, "continent", "highlands", &smooth, error) &&
              open_pair(s, "realm", "blocks", &blocks, error) &&
              run_cold_views(&smooth, rounds, report, error);
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    const uint32_t steps = STEPS_PER_ROUND * rounds;
    ok =
        ok &&
        run_cold_views(&blocks, rounds, cJSON_AddObjectToObject(cases, "cold_blocks"), error) &&
        run_samples(&smooth, rounds, cases, error) &&
        run_stalls(&smooth, steps, false, cJSON_AddObjectToObject(cases, "update"), error) &&
        run_stalls(&blocks, steps, false, cJSON_AddObjectToObject(cases, "update_blocks"), error) &&
        run_stalls(&smooth, steps, true, cJSON_AddObjectToObject(cases, "tick"), error) &&
        run_stalls(&blocks, steps, true, cJSON_AddObjectToObject(cases, "tick_blocks"), error) &&
        run_tour(smooth.worlds[NEW], CONTINENTS_PER_ROUND * rounds,
                 cJSON_AddObjectToObject(report, "cache"), error);
    for (int side = 0; side < SIDES; side++) {
        fw_world_destroy(smooth.worlds[side]);
        fw_world_destroy(blocks.worlds[side]);
    }
    return ok;
}
