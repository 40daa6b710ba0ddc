/* The longest update of a view, a server and a client on the way to land that is not solved yet. */
#ifndef BENCH_LAND_STALLS_H
#define BENCH_LAND_STALLS_H

#include <farwood/view.h>

/* A flight eastwards, and then a teleport. Both generators are given the same one. */
typedef struct stall_course {
    fw_vec3 start, teleport;
    uint32_t steps; /* of the flight, and at least as many after the teleport */
} stall_course;

/* Milliseconds on the clock, so a wait counts as much as work does. */
typedef struct stalls {
    double flight, teleport;
    double client; /* for a server: the longest update of its client */
    double wait;   /* from the teleport until the land there was ready */
} stalls;

/* These two plan on a fresh world of generator 2, which they use up. */
bool plan_view_course(const fw_world *world, uint32_t steps, stall_course *out, fw_error *error);
stall_course plan_server_course(const fw_world *world, uint32_t steps);

bool measure_view_stalls(const fw_world *world, const fw_view_desc *desc,
                         const stall_course *course, stalls *out, fw_error *error);
bool measure_server_stalls(fw_world *world, const stall_course *course, stalls *out,
                           fw_error *error);

#endif
