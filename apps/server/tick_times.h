/* A histogram of how long ticks took. Start from {0}. */
#ifndef TICK_TIMES_H
#define TICK_TIMES_H

#include <stdint.h>

enum { TICK_BINS = 4000, TICK_BINS_PER_MS = 20 };

typedef struct tick_times {
    uint64_t count, bins[TICK_BINS];
    double worst;
} tick_times;

static inline void tick_times_add(tick_times *t, double ms)
{
    t->bins[ms * TICK_BINS_PER_MS < TICK_BINS ? (int)(ms * TICK_BINS_PER_MS) : TICK_BINS - 1]++;
    t->count++;
    t->worst = ms > t->worst ? ms : t->worst;
}

/* The quantile, in milliseconds: `share` of the ticks took at most this long. */
static inline double tick_times_at(const tick_times *t, double share)
{
    uint64_t seen = 0;
    for (int bin = 0; bin < TICK_BINS - 1; bin++) {
        seen += t->bins[bin];
        if (t->count && (double)seen >= share * (double)t->count)
            return (bin + 1.0) / TICK_BINS_PER_MS;
    }
    return t->worst;
}

#endif
