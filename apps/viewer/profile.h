/* What frames cost, for the panel and the corner. Start from {0}. */
#ifndef PROFILE_H
#define PROFILE_H

#include "viewer/scene.h"

enum { GRAPHED_FRAMES = 120 };

typedef struct costs {
    double ms, draws, triangles;
} costs;

typedef struct profile {
    float frame_ms[GRAPHED_FRAMES];
    uint64_t frames, frames_before; /* in all, and before this interval */
    double frame_at, interval_at;
    costs costs;               /* of the last interval of 0.4 s */
    zone_sums sums;            /* that interval's mean for one frame */
    uint32_t steady_intervals; /* in a row, with the same method and nothing loading */
    cube_method method;
    costs methods[CUBE_METHODS]; /* each method's last steady interval, without levels of detail */
} profile;

/* Call it after each frame. True if an interval has ended. */
bool profile_frame(profile *p, scene *s);

/* Such as 950, 12.3k or 1.20M. */
typedef struct count_text {
    char text[24];
} count_text;

count_text short_count(double count);

/* Draws the graphs into the panel. */
void profile_draw(const profile *p, const scene *s);

#endif
