/* A straight flight near the spawn, chosen from the ground itself so that it suits any seed. */
#ifndef FLIGHT_H
#define FLIGHT_H

#include <farwood/view.h>

#include <cJSON.h>

/* Metres: one for each frame of the warm-up and of a run of the usual length. */
enum { FLIGHT_LENGTH = 300 };

typedef struct flight {
    const fw_world *world;
    double length, clearance, distance; /* of the path, above the ground, and of the view */
    double pitch;
    bool wooded;      /* the plan also prefers dense woods */
    double x, z, yaw; /* flight_plan() sets these */
} flight;

/* Picks the path over dry, rolling ground from which the most land shows, near and far. */
void flight_plan(flight *f);

/* The level of the sea, a lake or a river that covers a place on the ground; else -INFINITY. */
double water_over(const fw_world *world, fw_vec3 ground);

/* The place `along` the path and `right` of it, at the height of the ground or the water. */
fw_vec3 flight_ground(const flight *f, double along, double right);

/*
 * The camera for a comparison. Poses are a metre apart, or closer if the run would outlast the
 * path.
 */
fw_camera flight_camera(const void *path, int64_t pose, uint32_t frames);

/* Adds `path`, with the first and last measured poses as `farwood shot` takes them. */
void flight_report(const flight *f, uint32_t frames, cJSON *report);

#endif
