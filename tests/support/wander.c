#include "support/wander.h"

#include "base/hash.h"
#include "support/house.h"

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

static bool add_village(const fw_world *world, bool backwards)
{
    enum { PROPS = 60 };
    fw_prop_mesh *mesh;
    fw_result result = fw_prop_mesh_create(house_model(), NULL, &mesh, NULL);
    for (uint32_t n = 0; !result && n < PROPS; n++) {
        const uint32_t i = backwards ? PROPS - 1 - n : n;
        const uint64_t dice = fwi_hash(4, i);
        const fw_prop prop = {
            somewhere(world, fwi_mix(dice), 16, 0.2),
            between(dice, 0, 0, 360),
            {between(dice, 1, 0.1, 3), between(dice, 2, 0.1, 2), between(dice, 3, 0.1, 3)},
            .mesh = i % 10 ? NULL : mesh};
        result = fw_props_add(fw_world_props(world), &prop, NULL, NULL);
    }
    fw_prop_mesh_release(mesh);
    return result == FW_OK;
}

uint64_t hash_among_props(const fw_world *world, fw_collider *collider, bool backwards)
{
    enum { CROWD = 12, TICKS = 900 };
    static const fw_mover_desc kinds[3] = {{.swims = true}, {.radius = 0.6}, {.flies = true}};
    fw_mover movers[CROWD];
    fw_pusher pushers[CROWD];
    uint64_t hash = 1;
    bool ok = add_village(world, backwards);
    for (uint32_t tick = 0; ok && tick < TICKS; tick++) {
        for (uint32_t i = 0; ok && i < CROWD; i++) {
            if (tick % 150 == 0)
                movers[i] = (fw_mover){.position = somewhere(world, fwi_hash(i, tick), 10, 3)};
            pushers[i] = (fw_pusher){&movers[i], &kinds[i % 3], .mass = 1 + i};
            const fw_mover_input input = gait_input(i, tick);
            ok = !fw_mover_step(collider, pushers[i].desc, &input, TICK, &movers[i], NULL);
            hash = hash_vector(hash_vector(hash, movers[i].position), movers[i].velocity);
            hash = fwi_hash(fwi_hash(hash, movers[i].stance), movers[i].crouching);
        }
        fw_hit hit;
        const fw_ray ray = {
            somewhere(world, tick, 16, 4), {1, -0.1, 0.4}, 20, .radius = tick % 30 ? 0 : 0.2};
        ok = ok && !fw_movers_push(collider, pushers, CROWD, NULL) &&
             !fw_world_ray(world, &ray, &hit, NULL);
        hash = ok ? hash_vector(hash_vector(hash, hit.position), hit.normal) : 0;
    }
    const uint64_t bodies = ok ? hash_tumbling(world, collider) : 0;
    return bodies ? fwi_hash(hash, bodies) : 0;
}
