/* The animated people of `bench frame`, who walk on the ground and always stay in view. */
#ifndef BENCH_FRAME_CROWD_H
#define BENCH_FRAME_CROWD_H

#include <farwood/gl.h>

enum { CROWD_SIZE = 1000 };

typedef struct frame_crowd {
    fw_gl_instance instances[CROWD_SIZE];
    uint64_t seed;
    uint32_t steps;
} frame_crowd;

/* Adds the built-in person to the renderer, which keeps it. */
bool frame_crowd_open(frame_crowd *crowd, fw_gl *gl, fw_error *error);

/* Whoever leaves the view of `camera` appears at a random place in it. */
void frame_crowd_step(frame_crowd *crowd, const fw_world *world, const fw_camera *camera,
                      double seconds);

#endif
