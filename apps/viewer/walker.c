#include "viewer/walker.h"

#include <math.h>

#define STEP_SECONDS (1.0 / 60)
#define CAMERA_RADIUS 0.35
#define RADIANS (M_PI / 180)

void walker_place(walker *w, fw_vec3 feet)
{
    w->now = w->before = (fw_mover){.position = feet};
    w->time = 0;
}

void walker_close(walker *w)
{
    fw_collider_destroy(w->collider);
}

fw_mover_input walking_input(const controls *c, intent wanted, fw_stance stance)
{
    const double east = sin(c->pose.yaw * RADIANS), south = -cos(c->pose.yaw * RADIANS);
    const bool weightless =
        stance == FW_STANCE_SWIMMING || stance == FW_STANCE_CLIMBING || stance == FW_STANCE_FLYING;
    const double share = 1 / fmax(hypot(wanted.ahead, wanted.aside), 1);
    return (fw_mover_input){.move = {(east * wanted.ahead - south * wanted.aside) * share,
                                     weightless ? wanted.rise : 0,
                                     (south * wanted.ahead + east * wanted.aside) * share},
                            .jump = wanted.rise > 0 || c->jumped,
                            .sprint = wanted.hurry,
                            .crouch = wanted.sink && !weightless};
}

bool walker_step(walker *w, const fw_world *world, controls *c, intent wanted, double seconds,
                 fw_mover *out, fw_error *error)
{
    static const fw_mover_desc body = PLAYER_BODY;
    bool ok = w->collider || fw_collider_create(world, NULL, &w->collider, error) == FW_OK;
    w->time += land_is_ready(world, w->now.position) ? seconds : 0;
    while (ok && w->time >= STEP_SECONDS) {
        w->time -= STEP_SECONDS;
        const fw_mover_input push = walking_input(c, wanted, w->now.stance);
        c->jumped = false;
        w->before = w->now;
        ok = fw_mover_step(w->collider, &body, &push, STEP_SECONDS, &w->now, error) == FW_OK;
    }
    w->time = ok ? w->time : 0;
    const fw_vec3 a = w->before.position, b = w->now.position;
    const double t = w->time / STEP_SECONDS;
    *out = w->now;
    out->position = (fw_vec3){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
    return ok;
}

bool walker_is_buried(const walker *w, const fw_edit *edit)
{
    return w->collider && fw_mover_check_edit(w->collider, &(fw_mover_desc)PLAYER_BODY, &w->now,
                                              edit, NULL) == FW_ERROR_REFUSED;
}

/* The camera passes through trunks, or it would jump at each one. Houses and blocks stop it. */
static double room_behind(const fw_world *world, fw_vec3 from, fw_vec3 way, double most)
{
    const fw_ray ray = {from, way, most, .radius = CAMERA_RADIUS, .no_trunks = true};
    fw_hit hit;
    return land_is_ready(world, from) && fw_world_ray(world, &ray, &hit, NULL) == FW_OK && hit.kind
               ? hit.distance
               : most;
}

void camera_rig_follow(camera_rig *r, controls *c, const fw_world *world, const fw_mover_desc *gait,
                       const fw_mover *body, double seconds)
{
    const fw_vec3 at = body->position, v = body->velocity;
    const double eased = 1 - exp(-14 * seconds), feet = r->eye.y - r->eye_height;
    const bool in_air = body->stance == FW_STANCE_AIRBORNE || body->stance == FW_STANCE_FLYING;
    const double lag = feet + (in_air ? v.y * seconds : 0) - at.y;
    r->eye_height += (fw_mover_eye_height(gait, body) - r->eye_height) * eased;
    r->eye = (fw_vec3){at.x, at.y + r->eye_height + fmin(fmax(lag * (1 - eased), -1), 0.1), at.z};
    if (hypot(v.x, v.z) > 0.3)
        r->facing += remainder(atan2(v.x, -v.z) / RADIANS - r->facing, 360) * eased;

    /* The camera moves closer at once, and moves back out gently. */
    fw_camera *camera = &c->pose.camera;
    const fw_vec3 back = {-camera->forward.x, -camera->forward.y, -camera->forward.z};
    const double room = c->following ? room_behind(world, r->eye, back, c->boom) : 0;
    r->boom = fmin(room, r->boom + (room - r->boom) * (1 - exp(-5 * seconds)));
    camera->position = (fw_vec3){r->eye.x + back.x * r->boom, r->eye.y + back.y * r->boom,
                                 r->eye.z + back.z * r->boom};
}
