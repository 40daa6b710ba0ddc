#include "viewer/controls.h"

#include <math.h>

void controls_press(controls *c, press p)
{
    if (p.repeated)
        return;
    if (p.action == ACTION_WALK) {
        c->walking = !c->walking;
    } else if (p.action == ACTION_FOLLOW) {
        c->following = !c->following || !c->walking;
        c->walking = true;
    } else if (p.action == ACTION_RISE) {
        c->jumped = c->walking;
    } else if (p.action == ACTION_LANTERN) {
        c->lantern_switched[c->walking] ^= true;
    }
}

bool controls_have_lantern(const controls *c)
{
    return c->lantern_switched[c->walking] == c->walking;
}

void controls_scroll(controls *c, int notches)
{
    if (c->walking)
        c->boom = fmin(fmax(c->boom * pow(0.85, notches), 2), 40);
    else
        c->throttle = fmin(fmax(c->throttle * pow(1.25, notches), 0.05), 50);
}

void controls_turn(controls *c, intent wanted)
{
    c->pose.yaw = fmod(c->pose.yaw + wanted.yaw + 360, 360);
    c->pose.pitch = fmin(fmax(c->pose.pitch + wanted.pitch, -90), 90);
    fw_camera_look(&c->pose.camera, c->pose.yaw, c->pose.pitch);
}
