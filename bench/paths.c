/* Paths between places that are 1 km apart. Each search has a new collider, with nothing cached. */
#include "bench.h"
#include "plain_paths.h"
#include "timings.h"

#include "base/hash.h"
#include "base/maths.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/farwood.h>

enum { MOST_EXPANSIONS = 1500000, TRIES_PER_ROUTE = 200 };

#define DISTANCE 1000.0
#define SPREAD 10000.0

typedef struct scene {
    fw_world *world;
    uint32_t routes, missed, only_farwood, unsolved; /* the last three were not found by both */
    double farwood_ms, plain_ms; /* of all routes, with the time that a side took to give up */

    /* Of the routes that both found. */
    timings farwood, plain, speedups;
    double length, plain_length, most_length_ratio;
} scene;

/* False if either end is no place to stand. */
static bool choose_route(const scene *s, fw_collider *scout, uint32_t seed, fw_path_desc *out)
{
    const uint64_t dice = fwi_hash(4, seed);
    const double heading = 360.0 * fwi_die(dice, 2);
    fw_vec3 ends[2] = {
        {(2.0 * fwi_die(dice, 0) - 1) * SPREAD, 0, (2.0 * fwi_die(dice, 1) - 1) * SPREAD}};
    ends[1] = fwi_along(ends[0], (fw_vec3){fwi_sin(heading), 0, fwi_cos(heading)}, DISTANCE);
    for (int n = 0; n < 2; n++) {
        bool walkable;
        ends[n].y = fw_world_height(s->world, ends[n].x, ends[n].z);
        if (fw_mover_walkable(scout, NULL, ends[n], &walkable, NULL) != FW_OK || !walkable)
            return false;
    }
    *out = (fw_path_desc){.start = ends[0], .goal = ends[1]};
    return true;
}

static bool search_farwood(const scene *s, const fw_path_desc *desc, plain_path *out,
                           fw_error *error)
{
    fw_collider *collider;
    fw_path *path = NULL;
    const bool ok = !fw_collider_create(s->world, NULL, &collider, error) &&
                    !fw_path_create(collider, &path, error) && !fw_path_start(path, desc, error) &&
                    !fw_path_search(path, NULL, error);
    *out = (plain_path){.status = fw_path_state(path), .length = fw_path_length(path)};
    fw_path_destroy(path);
    fw_collider_destroy(collider);
    return ok;
}

static bool search_plain(const scene *s, const fw_path_desc *desc, plain_path *out, fw_error *error)
{
    fw_collider *collider;
    const bool ok = !fw_collider_create(s->world, NULL, &collider, error) &&
                    !plain_path_find(collider, *desc, MOST_EXPANSIONS, out, error);
    fw_collider_destroy(collider);
    return ok;
}

static bool run_route(scene *s, const fw_path_desc *desc, fw_error *error)
{
    plain_path ours, plain;
    const double start = clock_ms();
    if (!search_farwood(s, desc, &ours, error))
        return false;
    const double middle = clock_ms();
    if (!search_plain(s, desc, &plain, error))
        return false;
    const double end = clock_ms();
    const bool found = ours.status == FW_PATH_FOUND, plain_found = plain.status == FW_PATH_FOUND;
    s->routes++;
    s->missed += !found && plain_found;
    s->only_farwood += found && !plain_found;
    s->unsolved += !found && !plain_found;
    s->farwood_ms += middle - start;
    s->plain_ms += end - middle;
    if (!found || !plain_found)
        return true;
    timings_add(&s->farwood, middle - start);
    timings_add(&s->plain, end - middle);
    timings_add(&s->speedups, (end - middle) / (middle - start));
    s->length += ours.length;
    s->plain_length += plain.length;
    s->most_length_ratio = fwi_max(s->most_length_ratio, ours.length / plain.length);
    return true;
}

static void report_side(cJSON *to, timings *times, double length)
{
    report_figure(to, "total_ms", timings_mean(times) * (double)times->count);
    report_figure(to, "median_ms", timings_at(times, 0.5));
    report_figure(to, "worst_ms", timings_at(times, 1));
    report_figure(to, "mean_length", length / (double)times->count);
}

static void report_scene(scene *s, cJSON *to)
{
    cJSON_AddNumberToObject(to, "routes", s->routes);
    cJSON_AddNumberToObject(to, "missed", s->missed);
    cJSON_AddNumberToObject(to, "only_farwood", s->only_farwood);
    cJSON_AddNumberToObject(to, "unsolved", s->unsolved);
    report_figure(to, "all_routes_speedup", s->plain_ms / s->farwood_ms);
    if (s->farwood.count == 0)
        return;
    report_figure(to, "length_ratio", s->length / s->plain_length);
    report_figure(to, "most_length_ratio", s->most_length_ratio);
    report_figure(to, "median_speedup", timings_at(&s->speedups, 0.5));
    report_figure(to, "least_speedup", timings_at(&s->speedups, 1e-9));
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    report_side(cJSON_AddObjectToObject(results, "farwood"), &s->farwood, s->length);
    report_side(cJSON_AddObjectToObject(results, "plain_astar"), &s->plain, s->plain_length);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), "plain_astar",
                  timings_mean(&s->plain) / timings_mean(&s->farwood));
}

static bool run_preset(scene *s, const char *preset, uint32_t routes, fw_error *error)
{
    fw_collider *scout;
    bool ok = fw_collider_create(s->world, NULL, &scout, error) == FW_OK;
    for (uint32_t seed = 0; ok && s->routes < routes; seed++) {
        show_progress(preset, (double)s->routes / routes);
        fw_path_desc desc;
        if (seed / TRIES_PER_ROUTE > s->routes)
            ok = REFUSE(error, "bench paths: too little of %s is walkable", preset);
        else if (choose_route(s, scout, seed, &desc))
            ok = run_route(s, &desc, error);
    }
    show_progress(preset, 1);
    fw_collider_destroy(scout);
    return ok;
}

static void add_scene(scene *all, const scene *s)
{
    for (size_t n = 0; n < s->farwood.count; n++) {
        timings_add(&all->farwood, s->farwood.ms[n]);
        timings_add(&all->plain, s->plain.ms[n]);
        timings_add(&all->speedups, s->speedups.ms[n]);
    }
    all->length += s->length;
    all->plain_length += s->plain_length;
    all->most_length_ratio = fwi_max(all->most_length_ratio, s->most_length_ratio);
    all->routes += s->routes;
    all->missed += s->missed;
    all->only_farwood += s->only_farwood;
    all->unsolved += s->unsolved;
    all->farwood_ms += s->farwood_ms;
    all->plain_ms += s->plain_ms;
}

static void free_scene(scene *s)
{
    timings_free(&s->farwood);
    timings_free(&s->plain);
    timings_free(&s->speedups);
    fw_world_destroy(s->world);
}

bool bench_paths(const settings *options, uint32_t routes, cJSON *report, fw_error *error)
{
    static const char *const presets[] = {"blocks", "highlands", "forest"};
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    scene all = {0};
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT(presets); n++) {
        scene s = {0};
        fw_view_desc view;
        ok = bench_open_world(options, presets[n], &s.world, &view, error) &&
             run_preset(&s, presets[n], routes, error);
        if (ok) {
            add_scene(&all, &s);
            report_scene(&s, cJSON_AddObjectToObject(cases, presets[n]));
        }
        free_scene(&s);
    }
    if (ok)
        report_scene(&all, report);
    free_scene(&all);
    return ok;
}
