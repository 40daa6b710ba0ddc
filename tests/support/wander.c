#include "support/wander.h"

#include "base/hash.h"

static double between(uint64_t dice, unsigned which, double low, double high)
{
    return low + (high - low) * fwi_die(dice, which);
}

static uint64_t hash_vector(uint64_t hash, fw_vec3 a)
{
    return fwi_hash_double(fwi_hash_double(fwi_hash_double(hash, a.x), a.y), a.z);
}

fw_mover_input wander_input(uint64_t seed, uint32_t tick)
{
    const uint64_t dice = fwi_hash(seed, tick / 100);
    const double pace = tick % 100 < 92 ? 2 : 0;
    return (fw_mover_input){{between(dice, 0, -pace, pace), dice % 4 ? 0 : between(dice, 1, -1, 1),
                             between(dice, 2, -pace, pace)},
                            .jump = fwi_hash(dice, tick) % 40 == 0};
}

fw_mover_input gait_input(uint64_t seed, uint32_t tick)
{
    fw_mover_input input = wander_input(seed, tick);
    const uint64_t dice = fwi_hash(~seed, tick / 37);
    input.sprint = dice % 2 == 0;
    input.crouch = dice % 5 == 0;
    return input;
}

static fw_vec3 somewhere(const fw_world *world, uint64_t dice, double range, double above)
{
    const double x = between(dice, 0, -range, range), z = between(dice, 1, -range, range);
    return (fw_vec3){x, fw_world_height(world, x, z) + between(dice, 2, 0, above), z};
}

uint64_t hash_wandering(const fw_world *world, fw_collider *collider, uint32_t ticks,
                        wander_watcher watch, void *user)
{
    static const fw_mover_desc kinds[2] = {{.swims = false},
                                           {.speed = 7, .max_slope = 25, .swims = true}};
    fw_mover movers[2];
    uint64_t hash = 1;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (uint32_t i = 0; i < 2; i++) {
            if (tick % 1000 == 0)
                movers[i] = (fw_mover){.position = somewhere(world, fwi_hash(i, tick), 160, 3)};
            const fw_mover_input input = wander_input(i, tick);
            if (fw_mover_step(collider, &kinds[i], &input, TICK, &movers[i], NULL) != FW_OK)
                return 0;
            hash = hash_vector(hash_vector(hash, movers[i].position), movers[i].velocity);
            hash = fwi_hash(hash, movers[i].stance);
        }
        if (watch)
            watch(user, tick, &movers[0]);
    }
    return hash;
}

uint64_t hash_tumbling(const fw_world *world, fw_collider *collider)
{
    enum { BODIES = 24, TICKS = 120 };
    fw_bodies *bodies;
    fw_body_id ids[BODIES];
    fw_result result = fw_bodies_create(collider, NULL, &bodies, NULL);
    for (uint32_t i = 0; !result && i < BODIES; i++) {
        const uint64_t dice = fwi_hash(9, i);
        const fw_body body = {somewhere(world, fwi_mix(dice), 3, 6),
                              {between(dice, 0, -6, 6), 0, between(dice, 1, -6, 6)},
                              between(dice, 2, 0.1, 0.8),
                              .gravity = 10,
                              .bounce = between(dice, 3, 0, 0.9),
                              .friction = 0.3};
        result = fw_bodies_add(bodies, &body, &ids[i], NULL);
    }
    uint64_t hash = 1;
    for (uint32_t tick = 0; !result && tick < TICKS; tick++) {
        const fw_contact *contacts;
        size_t count;
        result = fw_bodies_step(bodies, TICK, &contacts, &count, NULL);
        for (size_t n = 0; n < count; n++)
            hash = hash_vector(fwi_hash(hash, contacts[n].other), contacts[n].position);
    }
    fw_body body;
    for (uint32_t i = 0; !result && i < BODIES && fw_bodies_get(bodies, ids[i], &body); i++)
        hash = hash_vector(hash_vector(hash, body.position), body.velocity);
    fw_bodies_destroy(bodies);
    return result ? 0 : hash;
}
