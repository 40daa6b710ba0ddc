/* Times in milliseconds, and how they are reported. */
#ifndef TIMINGS_H
#define TIMINGS_H

#include "common/errors.h"

#include <cJSON.h>

enum { WARM_UP_FRAMES = 60, FRAME_WIDTH = 1280, FRAME_HEIGHT = 720 };

/* A run of a few frames is a check, not a measurement, so it warms up for no longer than it lasts.
 */
static inline int64_t warm_up_for(uint32_t frames)
{
    return frames < WARM_UP_FRAMES ? frames : WARM_UP_FRAMES;
}
enum { FRAME_PIXELS = FRAME_WIDTH * FRAME_HEIGHT };
#define FRAME_SECONDS (1.0 / 30)

/* Start from {0}. */
typedef struct timings {
    double *ms;
    size_t count, capacity;
} timings;

void timings_add(timings *t, double ms);
void timings_free(timings *t);

/* The percentile `share`: 0.5 gives the median time, and 1 the worst. */
double timings_at(timings *t, double share);
double timings_mean(const timings *t);

/* Adds the value to four significant digits; the rest is noise. */
void report_figure(cJSON *to, const char *key, double value);

/* One of the two implementations that time_by_turns() compares. */
typedef struct timed_case {
    const char *name;
    void (*run)(void *data);
} timed_case;

/* Runs Farwood and a baseline by turns, and adds `results` and `speedup` to `to`. */
void time_by_turns(const timed_case sides[2], void *data, uint32_t rounds, double items, cJSON *to);

/* Ends the program if memory runs out, so that a benchmark never reports on half a run. */
void *must_allocate(size_t size);

#endif
