#include "viewer/controls.h"

#include <math.h>

#define DEGREES_PER_PIXEL 0.12
#define DEGREES_PER_SECOND 80

static void turn(controls *c, double yaw, double pitch)
{
    c->pose.yaw = fmod(c->pose.yaw + yaw + 360, 360);
    c->pose.pitch = fmin(fmax(c->pose.pitch + pitch, -90), 90);
}

static void press(controls *c, SDL_Keysym key)
{
    if (key.sym == SDLK_ESCAPE) {
        c->quit |= !SDL_GetRelativeMouseMode();
        SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (key.scancode == SDL_SCANCODE_F) {
        c->walking = !c->walking;
    } else if (key.scancode == SDL_SCANCODE_V) {
        c->following = !c->following || !c->walking;
        c->walking = true;
    } else if (key.scancode == SDL_SCANCODE_SPACE) {
        c->jumped = c->walking;
    }
}

void controls_handle(controls *c, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        c->quit = true;
        break;
    case SDL_KEYDOWN:
        if (!event->key.repeat)
            press(c, event->key.keysym);
        break;
    case SDL_MOUSEBUTTONDOWN:
        SDL_SetRelativeMouseMode(SDL_TRUE);
        break;
    case SDL_MOUSEMOTION:
        /* Dragging works too, for displays that cannot capture the pointer. */
        if (SDL_GetRelativeMouseMode() || event->motion.state)
            turn(c, event->motion.xrel * DEGREES_PER_PIXEL,
                 -event->motion.yrel * DEGREES_PER_PIXEL);
        break;
    case SDL_MOUSEWHEEL:
        if (c->walking)
            c->boom = fmin(fmax(c->boom * pow(0.85, event->wheel.y), 2), 40);
        else
            c->throttle = fmin(fmax(c->throttle * pow(1.25, event->wheel.y), 0.05), 50);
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

intent controls_read(controls *c, double seconds)
{
    turn(c, held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT) * DEGREES_PER_SECOND * seconds,
         held(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * DEGREES_PER_SECOND * seconds);
    fw_camera_look(&c->pose.camera, c->pose.yaw, c->pose.pitch);
    return (intent){held(SDL_SCANCODE_W, SDL_SCANCODE_S), held(SDL_SCANCODE_D, SDL_SCANCODE_A),
                    held(SDL_SCANCODE_SPACE, SDL_SCANCODE_C), SDL_GetModState() & KMOD_SHIFT};
}
