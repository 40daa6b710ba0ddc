/* Where a camera starts: at the spawn, unless --at, --look, --fov or --size say otherwise. */
#ifndef POSE_H
#define POSE_H

#include "common/arguments.h"

#define USUAL_LATITUDE 42

typedef struct pose {
    fw_camera camera;
    double yaw, pitch;
    double hour; /* of the day, at USUAL_LATITUDE */
    bool placed, aimed;
    bool above_ground; /* the position's y counts from the ground */
} pose;

/* This is separate from pose_settle(), so that a typing mistake shows before a slow load. */
status pose_parse(const arguments *args, pose *out, fw_error *error);

void pose_settle(pose *p, const fw_world *world, const fw_view_desc *view);

/* Whether queries within 1 km of a place would answer at once. A view there sees to it. */
bool land_is_ready(const fw_world *world, fw_vec3 place);

/* The square within 1 km of a place. */
fw_region land_around(fw_vec3 place);

/* The ground, or the sea where that is higher. */
double surface_height(const fw_world *world, double x, double z);

#endif
