/* A server's tick: 1,000 characters, far apart, who walk, turn and jump into ground not yet seen.
 */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "base/maths.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/farwood.h>

#include <stdlib.h>

/* Without a cache a tick is so slow that each round takes only some of the movers, in turn. */
enum { MOVERS = 1000, UNCACHED = 20, TURN_TICKS = 120, JUMP_TICKS = 45 };

enum { PROPS_FOR_EACH = 20, MESHES_FOR_EACH = 4 };

#define PROP_RANGE 40.0 /* from where a mover starts */
#define SPREAD 10000.0

typedef struct scene {
    fw_world *world;
    fw_collider *collider;
    fw_world *village; /* the same world with props */
    fw_collider *village_collider;
    fw_mover villagers[MOVERS];
    fw_mover movers[MOVERS], before[MOVERS];
    fw_mover_input inputs[MOVERS];
    timings cached, uncached, among_props;
    double first_ms, metres;

} scene;

static bool place_movers(scene *s, fw_error *error)
{
    fw_region bounds;
    fw_world_bounds(s->world, &bounds);
    const double half_x = fwi_min(bounds.x1, SPREAD), half_z = fwi_min(bounds.z1, SPREAD);
    fw_collider *scout;
    bool ok = fw_collider_create(s->world, NULL, &scout, error) == FW_OK;
    for (uint32_t placed = 0, tries = 0; ok && placed < MOVERS; tries++) {
        const uint64_t dice = fwi_hash(1, tries);
        fw_vec3 at = {(2.0 * fwi_die(dice, 0) - 1) * half_x, 0,
                      (2.0 * fwi_die(dice, 1) - 1) * half_z};
        at.y = fw_world_height(s->world, at.x, at.z);
        bool walkable;
        ok = fw_mover_walkable(scout, NULL, at, &walkable, error) == FW_OK &&
             (tries < 100 * MOVERS || REFUSE(error, "bench movers: too little ground is walkable"));
        if (walkable)
            s->movers[placed++] = (fw_mover){.position = at};
    }
    fw_collider_destroy(scout);
    return ok;
}

/* Crates and boulders lie around each mover. A small world gets fewer, or they would fill it. */
static bool add_props(scene *s, fw_error *error)
{
    const fw_world_desc quarry = {
        .trees = {.species = &(fw_species_desc){.name = "rock"}, .species_count = 1}};
    fw_world *rocks;
    fw_prop_mesh *rock = NULL;
    bool ok = !fw_world_create(&quarry, &rocks, error) &&
              !fw_prop_mesh_create(fw_world_model(rocks, "rock"), NULL, &rock, error);
    fw_region bounds;
    fw_world_bounds(s->world, &bounds);
    const double room = fwi_min(bounds.x1 * bounds.z1 / (PROP_RANGE * PROP_RANGE), MOVERS);
    for (uint32_t n = 0; ok && n < (uint32_t)room * PROPS_FOR_EACH; n++) {
        const uint64_t place = fwi_hash(3, n), form = fwi_mix(place);
        fw_vec3 at = s->movers[n / PROPS_FOR_EACH].position;
        at.x += (2.0 * fwi_die(place, 0) - 1) * PROP_RANGE;
        at.z += (2.0 * fwi_die(place, 1) - 1) * PROP_RANGE;
        at.y = fw_world_height(s->world, at.x, at.z) - 0.2;
        const fw_prop prop = {
            at,
            360.0 * fwi_die(place, 2),
            {1 + 4.0 * fwi_die(form, 0), 0.4 + 2.0 * fwi_die(form, 1), 1 + 4.0 * fwi_die(form, 2)},
            n % PROPS_FOR_EACH < MESHES_FOR_EACH ? rock : NULL,
            .scale = 3};
        ok = fw_props_add(fw_world_props(s->village), &prop, NULL, error) == FW_OK;
    }
    fw_prop_mesh_release(rock);
    fw_world_destroy(rocks);
    for (uint32_t i = 0; i < MOVERS; i++)
        s->villagers[i] = s->movers[i];
    return ok && fw_collider_create(s->village, NULL, &s->village_collider, error) == FW_OK;
}

/* Each mover keeps within a half circle of its own heading, so that none stays on cached ground. */
static void steer(scene *s, uint32_t tick)
{
    for (uint32_t i = 0; i < MOVERS; i++) {
        const uint64_t own = fwi_hash(2, i);
        const uint64_t dice = fwi_hash(own, (tick + i) / TURN_TICKS);
        const double heading = 360.0 * fwi_die(own, 0) + 180.0 * fwi_die(dice, 0);
        s->inputs[i] = (fw_mover_input){.move = {fwi_sin(heading), 0, fwi_cos(heading)},
                                        .jump = fwi_hash(dice, tick) % JUMP_TICKS == 0};
        s->before[i] = s->movers[i];
    }
}

static bool are_equal(fw_vec3 a, fw_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool repeat_uncached(scene *s, uint32_t tick, fw_error *error)
{
    const double start = clock_ms();
    for (uint32_t n = 0; n < UNCACHED; n++) {
        const uint32_t i = (tick * UNCACHED + n) % MOVERS;
        fw_mover mover = s->before[i];
        fw_collider *fresh;
        const bool ok =
            !fw_collider_create(s->world, &(fw_collider_desc){.memory_mb = 1}, &fresh, error) &&
            !fw_mover_step(fresh, NULL, &s->inputs[i], FRAME_SECONDS, &mover, error);
        fw_collider_destroy(fresh);
        if (!ok)
            return false;
        if (!are_equal(mover.position, s->movers[i].position) ||
            !are_equal(mover.velocity, s->movers[i].velocity))
            return REFUSE(error, "bench movers: a step differs with and without the cache");
    }
    timings_add(&s->uncached, (clock_ms() - start) * MOVERS / UNCACHED);
    return true;
}

static bool step_all(const scene *s, fw_collider *collider, fw_mover *movers, double *out_ms,
                     fw_error *error)
{
    const double start = clock_ms();
    for (uint32_t i = 0; i < MOVERS; i++)
        if (fw_mover_step(collider, NULL, &s->inputs[i], FRAME_SECONDS, &movers[i], error))
            return false;
    *out_ms = clock_ms() - start;
    return true;
}

static bool run_tick(scene *s, uint32_t tick, fw_error *error)
{
    steer(s, tick);
    double ms, props_ms;
    if (!step_all(s, s->collider, s->movers, &ms, error) ||
        !step_all(s, s->village_collider, s->villagers, &props_ms, error))
        return false;
    if (tick == 0) { /* all join at once, with nothing cached */
        s->first_ms = ms;
        return true;
    }
    timings_add(&s->cached, ms);
    timings_add(&s->among_props, props_ms);
    for (uint32_t i = 0; i < MOVERS; i++) {
        const fw_vec3 moved = fwi_along(s->movers[i].position, s->before[i].position, -1);
        s->metres += sqrt(moved.x * moved.x + moved.z * moved.z);
    }
    return repeat_uncached(s, tick, error);
}

static cJSON *report_side(cJSON *results, const char *name, timings *times)
{
    cJSON *result = cJSON_AddObjectToObject(results, name);
    report_figure(result, "p50_ms", timings_at(times, 0.5));
    report_figure(result, "steps_per_s", MOVERS * 1e3 / timings_mean(times));
    return result;
}

static void report_case(scene *s, uint32_t ticks, cJSON *to)
{
    report_figure(to, "mean_speed", s->metres / MOVERS / (ticks * FRAME_SECONDS));
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    cJSON *farwood = report_side(results, "farwood", &s->cached);
    report_figure(farwood, "p99_ms", timings_at(&s->cached, 0.99));
    report_figure(farwood, "first_tick_ms", s->first_ms);
    report_side(results, "uncached", &s->uncached);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), "uncached",
                  timings_at(&s->uncached, 0.5) / timings_at(&s->cached, 0.5));

    uint32_t hindered = 0;
    for (uint32_t i = 0; i < MOVERS; i++)
        hindered += !are_equal(s->movers[i].position, s->villagers[i].position);
    cJSON *props = report_side(to, "props", &s->among_props);
    cJSON_AddNumberToObject(props, "hindered", hindered);
    report_figure(props, "slowdown",
                  timings_at(&s->among_props, 0.5) / timings_at(&s->cached, 0.5));
}

bool bench_movers(const settings *options, uint32_t ticks, cJSON *report, fw_error *error)
{
    static const char *const presets[] = {"island", "highlands", "forest", "blocks"};
    cJSON_AddNumberToObject(report, "movers", MOVERS);
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT(presets); n++) {
        scene *s = must_allocate(sizeof *s);
        fw_view_desc view;
        ok = bench_open_world(options, presets[n], &s->world, &view, error) &&
             place_movers(s, error) && !fw_collider_create(s->world, NULL, &s->collider, error) &&
             bench_open_world(options, presets[n], &s->village, &view, error) &&
             add_props(s, error);
        for (uint32_t tick = 0; ok && tick <= ticks; tick++) {
            show_progress(presets[n], tick / (ticks + 1.0));
            ok = run_tick(s, tick, error);
        }
        show_progress(presets[n], 1);
        if (ok)
            report_case(s, ticks, cJSON_AddObjectToObject(cases, presets[n]));
        timings_free(&s->cached);
        timings_free(&s->uncached);
        timings_free(&s->among_props);
        fw_collider_destroy(s->village_collider);
        fw_world_destroy(s->village);
        fw_collider_destroy(s->collider);
        fw_world_destroy(s->world);
        free(s);
    }
    return ok;
}
