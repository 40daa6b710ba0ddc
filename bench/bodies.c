/*
 * Times spheres that bounce on the highlands, and the search for their touching pairs after each
 * step. Both counts of spheres are equally crowded.
 */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "base/maths.h"
#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/farwood.h>

#include <stdlib.h>

enum { SETTLING_TICKS = 20, BULLET_EVERY = 50 };

#define AREA_EACH 16.0 /* square metres */
#define GAP 1.0

typedef struct sphere {
    fw_vec3 centre;
    double radius;
} sphere;

/* `sum` adds up a hash of each pair, so the order of the pairs does not matter. */
typedef struct pairing {
    uint64_t count, sum;
} pairing;

typedef struct scene {
    fw_bodies *bodies;
    uint32_t count;
    fw_body_id *ids;
    sphere *spheres;
    timings steps, grid, all_pairs;
    uint64_t contacts, pairs;
} scene;

static bool add_bodies(scene *s, const fw_world *world, fw_vec3 middle, fw_error *error)
{
    const double side = sqrt(s->count * AREA_EACH);
    for (uint32_t i = 0; i < s->count; i++) {
        const uint64_t dice = fwi_hash(3, i), more = fwi_mix(dice);
        const double x = middle.x + side * (fwi_die(dice, 0) - 0.5);
        const double z = middle.z + side * (fwi_die(dice, 1) - 0.5);
        const double heading = 360.0 * fwi_die(more, 0), speed = i % BULLET_EVERY ? 5 : 100;
        const fw_body body = {{x, fw_world_height(world, x, z) + 1 + 2 * fwi_die(dice, 2), z},
                              {speed * fwi_sin(heading), 0, speed * fwi_cos(heading)},
                              0.25 + 0.5 * fwi_die(more, 1),
                              .gravity = 9.81,
                              .bounce = 0.8 * fwi_die(more, 2),
                              .friction = 0.1};
        if (fw_bodies_add(s->bodies, &body, &s->ids[i], error) != FW_OK)
            return false;
    }
    return true;
}

static void add_pair(pairing *p, fw_body_id a, fw_body_id b)
{
    p->count++;
    p->sum += fwi_mix(fwi_mix(a) + fwi_mix(b));
}

static pairing test_all_pairs(const scene *s)
{
    pairing found = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        const sphere a = s->spheres[i];
        for (uint32_t j = 0; j < i; j++) {
            const fw_vec3 away = fwi_along(s->spheres[j].centre, a.centre, -1);
            const double reach = s->spheres[j].radius + (a.radius + GAP);
            if (fwi_dot(away, away) <= reach * reach)
                add_pair(&found, s->ids[i], s->ids[j]);
        }
    }
    return found;
}

static bool find_pairs(scene *s, fw_error *error)
{
    for (uint32_t i = 0; i < s->count; i++) {
        fw_body body;
        fw_bodies_get(s->bodies, s->ids[i], &body);
        s->spheres[i] = (sphere){body.position, body.radius};
    }
    const fw_body_pair *pairs;
    size_t count;
    pairing found = {0};
    const double start = clock_ms();
    if (fw_bodies_pairs(s->bodies, GAP, &pairs, &count, error) != FW_OK)
        return false;
    for (size_t n = 0; n < count; n++)
        add_pair(&found, pairs[n].a, pairs[n].b);
    const double middle = clock_ms();
    const pairing expected = test_all_pairs(s);
    timings_add(&s->all_pairs, clock_ms() - middle);
    timings_add(&s->grid, middle - start);
    s->pairs += count;
    return (found.count == expected.count && found.sum == expected.sum) ||
           REFUSE(error, "bench bodies: the grid and all_pairs find different pairs");
}

static bool run_ticks(scene *s, uint32_t ticks, fw_error *error)
{
    for (uint32_t tick = 0; tick < SETTLING_TICKS + ticks; tick++) {
        show_progress("bodies", (double)tick / (SETTLING_TICKS + ticks));
        const fw_contact *contacts;
        size_t count;
        const double start = clock_ms();
        if (fw_bodies_step(s->bodies, FRAME_SECONDS, &contacts, &count, error) != FW_OK)
            return false;
        if (tick < SETTLING_TICKS)
            continue;
        timings_add(&s->steps, clock_ms() - start);
        s->contacts += count;
        if (!find_pairs(s, error))
            return false;
    }
    return true;
}

static void report_case(scene *s, uint32_t ticks, cJSON *to)
{
    cJSON_AddNumberToObject(to, "bodies", s->count);
    report_figure(to, "pairs", (double)s->pairs / ticks);
    report_figure(to, "contacts", (double)s->contacts / ticks);
    const double grid = timings_at(&s->grid, 0.5), all_pairs = timings_at(&s->all_pairs, 0.5);
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    cJSON *farwood = cJSON_AddObjectToObject(results, "farwood");
    report_figure(farwood, "p50_ms", grid);
    report_figure(farwood, "ns_each", grid * 1e6 / s->count);
    report_figure(farwood, "step_p50_ms", timings_at(&s->steps, 0.5));
    report_figure(farwood, "step_p99_ms", timings_at(&s->steps, 0.99));
    report_figure(farwood, "step_ns_each", timings_at(&s->steps, 0.5) * 1e6 / s->count);
    cJSON *baseline = cJSON_AddObjectToObject(results, "all_pairs");
    report_figure(baseline, "p50_ms", all_pairs);
    report_figure(baseline, "ns_each", all_pairs * 1e6 / s->count);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), "all_pairs", all_pairs / grid);
}

bool bench_bodies(const settings *options, uint32_t ticks, cJSON *report, fw_error *error)
{
    static const struct {
        const char *name;
        uint32_t count;
    } sizes[] = {{"thousand", 1000}, {"ten_thousand", 10000}};
    fw_world *world = NULL;
    fw_collider *collider = NULL;
    fw_view_desc view;
    bool ok = bench_open_world(options, "highlands", &world, &view, error) &&
              !fw_collider_create(world, NULL, &collider, error);
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    for (size_t n = 0; ok && n < COUNT(sizes); n++) {
        scene s = {.count = sizes[n].count,
                   .ids = must_allocate(sizes[n].count * sizeof *s.ids),
                   .spheres = must_allocate(sizes[n].count * sizeof *s.spheres)};
        ok = !fw_bodies_create(collider, NULL, &s.bodies, error) &&
             add_bodies(&s, world, fw_world_spawn(world).position, error) &&
             run_ticks(&s, ticks, error);
        show_progress("bodies", 1);
        if (ok)
            report_case(&s, ticks, cJSON_AddObjectToObject(cases, sizes[n].name));
        fw_bodies_destroy(s.bodies);
        timings_free(&s.steps);
        timings_free(&s.grid);
        timings_free(&s.all_pairs);
        free(s.ids);
        free(s.spheres);
    }
    fw_collider_destroy(collider);
    fw_world_destroy(world);
    return ok;
}
