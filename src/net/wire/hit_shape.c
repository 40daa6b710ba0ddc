#include "net/wire/hit_shape.h"

#define TOUCHING 1e-7 /* metres */
#define CLEARANCE 2e-3

enum { MOST_ADVANCES = 48, MOST_PASSED_PROPS = 16 };

fwi_hit_shape fwi_mover_shape(const fw_mover_desc *gait, const fw_mover *mover)
{
    const fw_vec3 size = {2 * gait->radius, fw_mover_height(gait, mover), 2 * gait->radius};
    return (fwi_hit_shape){FW_ENTITY_MOVER, size, mover->position, 0};
}

fw_ray fwi_ray_up_to(const fw_ray *ray, const fw_hit *hit)
{
    fw_ray cut = *ray;
    cut.direction = fwi_unit(ray->direction);
    if (hit->kind != FW_HIT_NONE)
        cut.max_distance = hit->distance;
    else if (ray->max_distance == 0)
        cut.max_distance = FW_MAX_DISTANCE;
    return cut;
}

/* The way from the nearest point of a shape to `at`, both in the shape's own axes. */
static fw_vec3 way_from_shape(fw_entity_motion motion, fw_vec3 half, fw_vec3 at)
{
    if (motion == FW_ENTITY_BODY) {
        const double length = sqrt(fwi_dot(at, at));
        return fwi_along((fw_vec3){0}, at, length > half.x ? 1 - half.x / length : 0);
    }
    const double y = at.y - fwi_clamp(at.y, -half.y, half.y);
    if (motion == FW_ENTITY_BY_HAND)
        return (fw_vec3){at.x - fwi_clamp(at.x, -half.x, half.x), y,
                         at.z - fwi_clamp(at.z, -half.z, half.z)};
    const double length = sqrt(at.x * at.x + at.z * at.z);
    const double outside = length > half.x ? 1 - half.x / length : 0;
    return (fw_vec3){at.x * outside, y, at.z * outside};
}

static fw_vec3 turned_by(fw_vec3 a, double sine, double cosine)
{
    return (fw_vec3){a.x * cosine - a.z * sine, a.y, a.x * sine + a.z * cosine};
}

static fw_vec3 centre_of(const fwi_hit_shape *shape)
{
    const double up = shape->motion == FW_ENTITY_BODY ? 0 : shape->size.y / 2;
    return (fw_vec3){shape->position.x, shape->position.y + up, shape->position.z};
}

/*
 * The distance from a line to a convex shape is a convex function. So Newton's method never passes
 * the first touch, and one method serves every shape and every radius.
 */
bool fwi_shape_sweep(const fwi_hit_shape *shape, const fw_ray *ray, fw_hit *out_hit)
{
    const fw_vec3 half = fwi_along((fw_vec3){0}, shape->size, 0.5);
    if (!fwi_ray_passes_near(ray, centre_of(shape), half.x + half.y + half.z) || fwi_is_zero(half))
        return false;

    const double yaw = shape->motion == FW_ENTITY_BY_HAND ? shape->yaw : 0;
    const double sine = yaw == 0 ? 0 : fwi_sin(yaw), cosine = yaw == 0 ? 1 : fwi_cos(yaw);
    const fw_vec3 from = turned_by(fwi_along(ray->origin, centre_of(shape), -1), -sine, cosine);
    const fw_vec3 direction = turned_by(ray->direction, -sine, cosine);
    fw_vec3 normal = fwi_along((fw_vec3){0}, direction, -1);
    double distance = 0;
    for (int n = 0; n < MOST_ADVANCES && distance <= ray->max_distance; n++) {
        const fw_vec3 way =
            way_from_shape(shape->motion, half, fwi_along(from, direction, distance));
        const double length = sqrt(fwi_dot(way, way)), gap = length - ray->radius;
        if (length > TOUCHING)
            normal = fwi_along((fw_vec3){0}, way, 1 / length);
        if (gap <= TOUCHING) {
            normal = turned_by(normal, sine, cosine);
            const fw_vec3 centre = fwi_along(ray->origin, ray->direction, distance);
            *out_hit = (fw_hit){.position = fwi_along(centre, normal, -length),
                                .normal = normal,
                                .distance = distance};
            return true;
        }
        const double closing = -fwi_dot(normal, direction);
        if (closing <= 0)
            return false;
        distance += gap / closing;
    }
    return false;
}

void fwi_try_target(const fwi_hit_shape *shape, uint32_t player, fw_entity_id entity, fw_ray *ray,
                    fw_hit *hit)
{
    if (!fwi_shape_sweep(shape, ray, hit))
        return;
    ray->max_distance = hit->distance;
    hit->kind = player ? FW_HIT_PLAYER : FW_HIT_ENTITY;
    hit->player = player;
    hit->entity = entity;
}

double fwi_shape_exit(const fwi_hit_shape *shape, const fw_ray *ray)
{
    const double beyond = fwi_distance(ray->origin, shape->position) + shape->size.x +
                          shape->size.y + shape->size.z + ray->radius;
    const fw_ray back = {fwi_along(ray->origin, ray->direction, beyond),
                         fwi_along((fw_vec3){0}, ray->direction, -1), beyond,
                         .radius = ray->radius + CLEARANCE};
    fw_hit hit;
    return fwi_shape_sweep(shape, &back, &hit) ? beyond - hit.distance : 0;
}

fw_result fwi_ray_through_props(const fw_world *world, const fw_ray *ray, fwi_prop_filter passes,
                                const void *user, fw_hit *out_hit, fw_error *error)
{
    fw_result result = fw_world_ray(world, ray, out_hit, error);
    double passed = 0;
    fw_prop prop;
    for (int n = 0;
         n < MOST_PASSED_PROPS && out_hit->kind == FW_HIT_PROP && passes(user, out_hit->prop) &&
         fw_props_get(fw_world_props(world), out_hit->prop, &prop);
         n++) {
        fw_ray rest = *ray;
        rest.direction = fwi_unit(ray->direction);
        const fwi_hit_shape box = {FW_ENTITY_BY_HAND, prop.size, prop.position, prop.yaw};
        passed = fwi_max(fwi_shape_exit(&box, &rest), passed + CLEARANCE);
        *out_hit = (fw_hit){0};
        if (ray->max_distance > 0 && passed >= ray->max_distance)
            break;
        rest.origin = fwi_along(rest.origin, rest.direction, passed);
        rest.max_distance -= ray->max_distance > 0 ? passed : 0;
        result = fw_world_ray(world, &rest, out_hit, error);
        out_hit->distance += out_hit->kind != FW_HIT_NONE ? passed : 0;
    }
    return result;
}
