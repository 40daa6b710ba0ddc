/* What a ray hits of a player or an entity. The server and the client test it in the same way. */
#ifndef FWI_NET_WIRE_HIT_SHAPE_H
#define FWI_NET_WIRE_HIT_SHAPE_H

#include <farwood/entities.h>
#include <farwood/props.h>

#include "base/maths.h"

/* A box is moved by hand, an upright cylinder is a mover, and a sphere is a body. */
typedef struct fwi_hit_shape {
    fw_entity_motion motion;
    fw_vec3 size;     /* from side to side; a box may have none, and is then never hit */
    fw_vec3 position; /* as in fw_entity */
    double yaw;
} fwi_hit_shape;

/* The shape of a mover with that gait, whose defaults are filled in. Its position is the mover's.
 */
fwi_hit_shape fwi_mover_shape(const fw_mover_desc *gait, const fw_mover *mover);

/* No part of a shape of this size is farther from its position on the map. */
static inline double fwi_shape_reach(fw_vec3 size)
{
    return (size.x + size.z) / 2;
}

/* `ray` with a direction of length 1, and a `max_distance` that ends at `hit` if that is one. */
fw_ray fwi_ray_up_to(const fw_ray *ray, const fw_hit *hit);

/* Whether a sweep like those below comes within `reach` of a place. */
static inline bool fwi_ray_passes_near(const fw_ray *ray, fw_vec3 place, double reach)
{
    const fw_vec3 start = fwi_along(ray->origin, place, -1);
    const double nearest = fwi_clamp(-fwi_dot(start, ray->direction), 0, ray->max_distance);
    const fw_vec3 miss = fwi_along(start, ray->direction, nearest);
    return fwi_dot(miss, miss) <= (reach + ray->radius) * (reach + ray->radius);
}

/* Turns a hit on the box of a solid entity, or on a body, into one on the entity. */
static inline void fwi_hit_name_entity(fw_hit *hit, fw_entity_id id)
{
    hit->kind = FW_HIT_ENTITY;
    hit->entity = id;
    hit->prop = 0;
}

/*
 * Sweeps a ray, whose direction has length 1 and whose `max_distance` is meant even if it is 0. If
 * it touches the shape, this fills in the position, the normal and the distance of `*out_hit`, and
 * zeroes the rest. A ray that starts inside hits at once.
 */
bool fwi_shape_sweep(const fwi_hit_shape *shape, const fw_ray *ray, fw_hit *out_hit);

/* If such a ray touches the shape of a player or an entity, names that in `*hit` and ends there. */
void fwi_try_target(const fwi_hit_shape *shape, uint32_t player, fw_entity_id entity, fw_ray *ray,
                    fw_hit *hit);

/* How far such a ray goes until it is clear of the shape for good. */
double fwi_shape_exit(const fwi_hit_shape *shape, const fw_ray *ray);

typedef bool (*fwi_prop_filter)(const void *user, fw_prop_id prop);

/* As fw_world_ray(), but the ray passes through the boxes for which `passes` is true. */
fw_result fwi_ray_through_props(const fw_world *world, const fw_ray *ray, fwi_prop_filter passes,
                                const void *user, fw_hit *out_hit, fw_error *error);

#endif
