/* What the tests of props share. */
#ifndef PROP_SCENES_H
#define PROP_SCENES_H

#include "support/house.h"
#include "support/land.h"

static inline fw_prop_id add_prop(land l, fw_prop prop)
{
    fw_prop_id id;
    assert_ok(fw_props_add(fw_world_props(l.world), &prop, &id, NULL));
    return id;
}

static inline fw_prop_id add_box(land l, fw_vec3 position, fw_vec3 size)
{
    return add_prop(l, (fw_prop){position, .size = size});
}

static inline fw_prop_id add_model(land l, const fw_model *model, fw_prop prop)
{
    assert_ok(fw_prop_mesh_create(model, NULL, &prop.mesh, NULL));
    const fw_prop_id id = add_prop(l, prop);
    fw_prop_mesh_release(prop.mesh);
    return id;
}

static inline fw_vec3 turned(fw_vec3 a, double yaw)
{
    const double c = cos(yaw * M_PI / 180), s = sin(yaw * M_PI / 180);
    return (fw_vec3){a.x * c - a.z * s, a.y, a.x * s + a.z * c};
}

static inline fw_vec3 from_prop(const fw_prop *prop, fw_vec3 own)
{
    const fw_vec3 a = turned(own, prop->yaw), p = prop->position;
    const double scale = prop->scale ? prop->scale : 1;
    return (fw_vec3){p.x + a.x * scale, p.y + a.y * scale, p.z + a.z * scale};
}

static inline fw_vec3 random_vector(uint64_t *seed, double across, double low, double high)
{
    fw_vec3 a;
    a.x = random_between(seed, -across, across);
    a.y = random_between(seed, low, high);
    a.z = random_between(seed, -across, across);
    return a;
}

static inline fw_prop random_box(uint64_t *seed, double range)
{
    fw_prop box = {.position = random_vector(seed, range, -0.5, 1.5)};
    box.yaw = random_between(seed, -360, 360);
    box.size = random_vector(seed, 3, 0.01, 2.5);
    box.size = (fw_vec3){fabs(box.size.x) + 0.001, box.size.y, fabs(box.size.z) + 0.001};
    return box;
}

static inline fw_hit cast(land l, fw_ray ray)
{
    fw_hit hit;
    assert_ok(fw_world_ray(l.world, &ray, &hit, NULL));
    return hit;
}

/* Steers to a place on the map. False if it has not arrived after 10 s. */
static inline bool walk_to(land l, const fw_mover_desc *desc, fw_vec3 goal, fw_mover *m)
{
    for (int tick = 0; tick < 300; tick++) {
        const double x = goal.x - m->position.x, z = goal.z - m->position.z;
        if (hypot(x, z) < 0.05)
            return true;
        go(l, desc, 1.5 * x, 1.5 * z, 1, m);
    }
    return false;
}

#endif
