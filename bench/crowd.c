/* One call of fw_movers_push() for 10,000 characters on a square kilometre, of whom few overlap. */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"

#include <farwood/farwood.h>

#include <stdlib.h>
#include <string.h>

enum { CROWD = 10000 };

#define SIDE 1000.0
#define WIDTH 0.6 /* of a default mover */

typedef struct scene {
    fw_collider *collider;
    fw_mover starts[CROWD], movers[CROWD];
    fw_pusher pushers[CROWD];
    double x[CROWD], z[CROWD];
    bool overlaps[CROWD];
    fw_error *error;
    bool failed;
} scene;

/* The time includes putting everyone back, so that each round has the same overlaps. */
static void push_apart(void *data)
{
    scene *s = data;
    memcpy(s->movers, s->starts, sizeof s->movers);
    s->failed |= fw_movers_push(s->collider, s->pushers, CROWD, s->error) != FW_OK;
}

/* It only finds who overlaps, and moves nobody. */
static void test_all_pairs(void *data)
{
    scene *s = data;
    for (size_t i = 0; i < CROWD; i++) {
        for (size_t j = 0; j < i; j++) {
            const double x = s->x[i] - s->x[j], z = s->z[i] - s->z[j];
            if (x * x + z * z < WIDTH * WIDTH)
                s->overlaps[i] = s->overlaps[j] = true;
        }
    }
}

static bool report_pushed(const scene *s, cJSON *report, fw_error *error)
{
    uint32_t pushed = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const fw_vec3 at = s->movers[i].position;
        if ((at.x != s->x[i] || at.z != s->z[i]) != s->overlaps[i])
            return REFUSE(error, "bench crowd: the two sides differ on who overlaps");
        pushed += s->overlaps[i];
    }
    cJSON_AddNumberToObject(report, "movers", CROWD);
    cJSON_AddNumberToObject(report, "pushed", pushed);
    return true;
}

bool bench_crowd(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    (void)options;
    const fw_world_desc plain = {.terrain = {FW_SHAPE_HILLS, .amplitude = 5}};
    scene *s = must_allocate(sizeof *s);
    fw_world *world;
    bool ok = !fw_world_create(&plain, &world, error) &&
              !fw_collider_create(world, NULL, &s->collider, error);
    for (uint32_t i = 0; ok && i < CROWD; i++) {
        const uint64_t dice = fwi_hash(1, i);
        s->x[i] = SIDE * fwi_die(dice, 0);
        s->z[i] = SIDE * fwi_die(dice, 1);
        s->starts[i].position =
            (fw_vec3){s->x[i], fw_world_height(world, s->x[i], s->z[i]), s->z[i]};
        s->pushers[i].mover = &s->movers[i];
    }
    s->error = error;
    const timed_case sides[2] = {{"farwood", push_apart}, {"all_pairs", test_all_pairs}};
    if (ok)
        time_by_turns(sides, s, rounds, CROWD, report);
    ok = ok && !s->failed && report_pushed(s, report, error);
    fw_collider_destroy(s->collider);
    fw_world_destroy(world);
    free(s);
    return ok;
}
