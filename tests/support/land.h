/* A world with its collider, and short ways to move a character in it. */
#ifndef LAND_H
#define LAND_H

#include "support/hooks.h"
#include "support/test.h"
#include "support/wander.h"
#include "support/worlds.h"

typedef struct land {
    fw_world *world;
    fw_collider *collider;
} land;

static inline land open_land(fw_world_desc desc)
{
    land l = {make_world(desc), NULL};
    assert_ok(fw_collider_create(l.world, NULL, &l.collider, NULL));
    return l;
}

static inline void close_land(land l)
{
    fw_collider_destroy(l.collider);
    fw_world_destroy(l.world);
}

/* Level at 0 up to `start` along x, then sloping for `run`, and then level again. */
typedef struct ramp {
    double start, run, rise;
} ramp;

static inline void ramp_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const ramp *r = user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)(r->rise * fmin(fmax((fw_axis_at(x, i) - r->start) / r->run, 0), 1));
}

static inline fw_world_desc ramp_world(ramp *r)
{
    return (fw_world_desc){.source = {.heights = ramp_heights, .user = r}};
}

static inline fw_world_desc level_world(bool blocks)
{
    static ramp none = {0, 1, 0};
    return blocks ? flat_blocks() : ramp_world(&none);
}

static inline fw_mover mover_at(double x, double y, double z)
{
    return (fw_mover){.position = {x, y, z}};
}

static inline void step(land l, const fw_mover_desc *desc, fw_mover_input input, fw_mover *m)
{
    assert_ok(fw_mover_step(l.collider, desc, &input, TICK, m, NULL));
}

static inline void go(land l, const fw_mover_desc *desc, double x, double z, int ticks, fw_mover *m)
{
    while (ticks-- > 0)
        step(l, desc, (fw_mover_input){.move = {x, 0, z}}, m);
}

static inline bool walkable(land l, const fw_mover_desc *desc, double x, double y, double z)
{
    bool answer;
    assert_ok(fw_mover_walkable(l.collider, desc, (fw_vec3){x, y, z}, &answer, NULL));
    return answer;
}

static inline void assert_same(const fw_mover *a, const fw_mover *b)
{
    assert_memory_equal(&a->position, &b->position, sizeof a->position);
    assert_memory_equal(&a->velocity, &b->velocity, sizeof a->velocity);
    assert_int_equal(a->stance, b->stance);
}

#endif
