#include "viewer/flight.h"

#include <math.h>

#define DEGREES_PER_PIXEL 0.12
#define DEGREES_PER_SECOND 80
#define CLEARANCE 1.7
#define ELBOW_ROOM 0.45 /* holds the near plane, and fits in a shaft */

static void turn(flight *f, double yaw, double pitch)
{
    f->pose.yaw = fmod(f->pose.yaw + yaw + 360, 360);
    f->pose.pitch = fmin(fmax(f->pose.pitch + pitch, -90), 90);
}

void flight_handle(flight *f, const SDL_Event *event)
{
    const bool captured = SDL_GetRelativeMouseMode();
    switch (event->type) {
    case SDL_QUIT:
        f->quit = true;
        break;
    case SDL_KEYDOWN:
        if (event->key.keysym.sym == SDLK_ESCAPE && !event->key.repeat) {
            f->quit |= !captured;
            SDL_SetRelativeMouseMode(SDL_FALSE);
        }
        break;
    case SDL_MOUSEBUTTONDOWN:
        SDL_SetRelativeMouseMode(SDL_TRUE);
        break;
    case SDL_MOUSEMOTION:
        /* Dragging works too, for displays that cannot capture the pointer. */
        if (captured || event->motion.state)
            turn(f, event->motion.xrel * DEGREES_PER_PIXEL,
                 -event->motion.yrel * DEGREES_PER_PIXEL);
        break;
    case SDL_MOUSEWHEEL:
        f->throttle = fmin(fmax(f->throttle * pow(1.25, event->wheel.y), 0.05), 50);
        break;
    default:
        break;
    }
}

static double held(SDL_Scancode more, SDL_Scancode less)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[more] - keys[less];
}

static double floor_at(const fw_world *world, fw_vec3 at)
{
    return surface_height(world, at.x, at.z) + CLEARANCE;
}

static double within_range(double coordinate)
{
    return fmin(fmax(coordinate, -FW_MAX_COORDINATE), FW_MAX_COORDINATE);
}

/* How far the eye may go that way, up to `most`; negative if a block is too close already. */
static double room_along(const fw_world *world, fw_vec3 eye, fw_vec3 way, double most)
{
    fw_hit hit;
    const fw_ray ray = {eye, way, .max_distance = most + ELBOW_ROOM};
    return fw_world_ray(world, &ray, &hit, NULL) == FW_OK && hit.kind ? hit.distance - ELBOW_ROOM
                                                                      : most;
}

/* The move along one axis that keeps clear of solid blocks. From inside one, any way is open. */
static double slide(const fw_world *world, fw_vec3 eye, fw_vec3 axis, double wanted)
{
    const double ahead = room_along(world, eye, axis, fabs(wanted) + ELBOW_ROOM);
    const double behind =
        room_along(world, eye, (fw_vec3){-axis.x, -axis.y, -axis.z}, fabs(wanted) + ELBOW_ROOM);
    return ahead + behind < 0 ? wanted : fmin(fmax(wanted, -behind), ahead);
}

void flight_step(flight *f, const fw_world *world, double seconds)
{
    turn(f, held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT) * DEGREES_PER_SECOND * seconds,
         held(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * DEGREES_PER_SECOND * seconds);
    fw_camera *camera = &f->pose.camera;
    fw_camera_look(camera, f->pose.yaw, f->pose.pitch);

    /* Faster with height, so that the ground seems to pass at about the same rate. */
    fw_vec3 *at = &camera->position;
    const double height = fmin(fmax(at->y - floor_at(world, *at), 0), 1500);
    f->speed = (12 + 0.5 * height) * f->throttle * (SDL_GetModState() & KMOD_SHIFT ? 4 : 1);

    const double step = f->speed * seconds, yaw = f->pose.yaw * M_PI / 180;
    const double ahead = held(SDL_SCANCODE_W, SDL_SCANCODE_S) * step;
    const double aside = held(SDL_SCANCODE_D, SDL_SCANCODE_A) * step;
    const double rise = held(SDL_SCANCODE_SPACE, SDL_SCANCODE_C) * step;
    const fw_vec3 to = {within_range(at->x + camera->forward.x * ahead + cos(yaw) * aside),
                        within_range(at->y + camera->forward.y * ahead + rise),
                        within_range(at->z + camera->forward.z * ahead + sin(yaw) * aside)};
    if (fw_world_description(world)->ground == FW_GROUND_BLOCKS) {
        at->y += slide(world, *at, (fw_vec3){0, 1, 0}, to.y - at->y);
        at->x += slide(world, *at, (fw_vec3){1, 0, 0}, to.x - at->x);
        at->z += slide(world, *at, (fw_vec3){0, 0, 1}, to.z - at->z);
    } else {
        *at = (fw_vec3){to.x, fmax(to.y, floor_at(world, to)), to.z};
    }
}
