/* What the camera, the sun and the world do in each case of `bench frame`. */
#ifndef BENCH_FRAME_CASES_H
#define BENCH_FRAME_CASES_H

#include <farwood/view.h>

#define CASE_SECONDS (1.0 / 60) /* from one frame to the next */

typedef struct frame_case {
    const char *name;
    double speed;     /* metres a second, along the spawn's heading */
    double clearance; /* the least height above the ground */
    double turning;   /* degrees a second */
    double sun_speed; /* hours a second */
    bool edits, in_tunnel, double_size;
    bool figures; /* in every second frame, so that the others are its baseline */
} frame_case;

/* What all cases share. Frames count from 0, and include those of the warm-up. */
typedef struct frame_course {
    fw_world *world;
    fw_spawn spawn;
    uint32_t width, height;
    int64_t warm_up, length;
    double start;    /* metres from the spawn to where the case begins */
    double tunnel_y; /* frame_case_begin() sets it */
} frame_course;

/* Ended by a NULL name. */
extern const frame_case frame_cases[];

/* Returns NULL for an unknown name. */
const frame_case *frame_case_named(const char *name);
bool frame_case_suits(const frame_case *c, const fw_world *world);

/* The first digs the case's tunnel, and the second undoes all of the case's edits. */
bool frame_case_begin(const frame_case *c, frame_course *course, fw_error *error);
bool frame_case_end(const frame_case *c, const frame_course *course, fw_error *error);

/* Moves the start to where the case ended, since a path that was flown before is already loaded. */
void frame_case_move_on(const frame_case *c, frame_course *course);

fw_camera frame_case_camera(const frame_case *c, const frame_course *course, int64_t frame);
fw_vec3 frame_case_sun(const frame_case *c, int64_t frame);
bool frame_case_edit(const frame_case *c, const frame_course *course, int64_t frame,
                     fw_error *error);

#endif
