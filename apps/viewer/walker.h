/* Walking, and the camera that goes with it. */
#ifndef WALKER_H
#define WALKER_H

#include "viewer/controls.h"

#include <farwood/mover.h>

#define BODY_RADIUS 0.3 /* these two are those of the default fw_mover_desc */
#define EYE_HEIGHT 1.62
#define SHORTEST_BOOM 0.8 /* with less room than this, the camera is at the body's eye */

/* The player's body in a local world, where no server moves it. Start from {0}. */
typedef struct walker {
    fw_collider *collider;
    fw_mover now, before; /* after the last two steps */
    double time;          /* seconds since the last step */
} walker;

void walker_place(walker *w, fw_vec3 feet);
void walker_close(walker *w);

/* Takes the steps that are due, and gives the body interpolated between the last two. */
bool walker_step(walker *w, const fw_world *world, controls *c, intent wanted, double seconds,
                 fw_mover *out, fw_error *error);

/* Whether `edit` would bury the walker, or for NULL whether the walker is buried now. */
bool walker_is_buried(const walker *w, const fw_edit *edit);

fw_mover_input walking_input(const controls *c, intent wanted, fw_stance stance);

/* Start from {0}. */
typedef struct camera_rig {
    fw_vec3 eye;       /* of the body, eased over steps up and down */
    double eye_height; /* above its feet, eased as it crouches and stands up */
    double boom;       /* the camera's distance behind the body, as far as there is room */
    double facing;     /* of the body, in degrees */
} camera_rig;

/* Puts the camera at the body's eye, or behind that and clear of the ground. */
void camera_rig_follow(camera_rig *r, controls *c, const fw_world *world, const fw_mover_desc *gait,
                       const fw_mover *body, double seconds);

#endif
