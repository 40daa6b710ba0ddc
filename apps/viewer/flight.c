#include "viewer/flight.h"

#include <math.h>

#define CLEARANCE 1.7

/* Until the land is ready, the view shows the sea in its place. */
static double floor_at(const fw_world *world, fw_vec3 at)
{
    return (land_is_ready(world, at) ? surface_height(world, at.x, at.z) : 0) + CLEARANCE;
}

static double within_range(double coordinate)
{
    return fmin(fmax(coordinate, -FW_MAX_COORDINATE), FW_MAX_COORDINATE);
}

/* How far the eye may move along `way`, up to `most`. Negative if a block is already too close. */
static double room_along(const fw_world *world, fw_vec3 eye, fw_vec3 way, double most)
{
    fw_hit hit;
    const fw_ray ray = {eye, way, .max_distance = most + EYE_RADIUS};
    return fw_world_ray(world, &ray, &hit, NULL) == FW_OK && hit.kind ? hit.distance - EYE_RADIUS
                                                                      : most;
}

/*
 * Limits a move along one axis to stay clear of solid blocks. An eye inside a block moves freely.
 */
static double slide(const fw_world *world, fw_vec3 eye, fw_vec3 axis, double wanted)
{
    const double ahead = room_along(world, eye, axis, fabs(wanted) + EYE_RADIUS);
    const double behind =
        room_along(world, eye, (fw_vec3){-axis.x, -axis.y, -axis.z}, fabs(wanted) + EYE_RADIUS);
    return ahead + behind < 0 ? wanted : fmin(fmax(wanted, -behind), ahead);
}

double flight_step(controls *c, intent wanted, const fw_world *world, double seconds)
{
    /* Speed grows with height, so that the ground seems to pass at about the same rate. */
    fw_camera *camera = &c->pose.camera;
    fw_vec3 *at = &camera->position;
    const double height = fmin(fmax(at->y - floor_at(world, *at), 0), 1500);
    const double speed = (12 + 0.5 * height) * c->throttle * (wanted.hurry ? 4 : 1);

    const double step = speed * seconds, yaw = c->pose.yaw * M_PI / 180;
    const double ahead = wanted.ahead * step, aside = wanted.aside * step,
                 rise = wanted.rise * step;
    const fw_vec3 to = {within_range(at->x + camera->forward.x * ahead + cos(yaw) * aside),
                        within_range(at->y + camera->forward.y * ahead + rise),
                        within_range(at->z + camera->forward.z * ahead + sin(yaw) * aside)};
    if (!land_is_ready(world, *at) || !land_is_ready(world, to)) {
        *at = to;
    } else if (fw_world_description(world)->ground == FW_GROUND_BLOCKS) {
        at->y += slide(world, *at, (fw_vec3){0, 1, 0}, to.y - at->y);
        at->x += slide(world, *at, (fw_vec3){1, 0, 0}, to.x - at->x);
        at->z += slide(world, *at, (fw_vec3){0, 0, 1}, to.z - at->z);
    } else {
        *at = (fw_vec3){to.x, fmax(to.y, floor_at(world, to)), to.z};
    }
    return speed;
}
