/*
 * Times the profiler's zones on every thread. It sums them for the viewer's panel, and can write
 * each one to a trace file.
 */
#ifndef TRACER_H
#define TRACER_H

#include "common/errors.h"
#include "common/files.h"

#include <farwood/view.h>

#include <pthread.h>
#include <string.h>

enum { MOST_ZONES = 16, MOST_TRACED_THREADS = 32 };

typedef struct zone_sums {
    const char *names[MOST_ZONES]; /* ended by NULL, unless it is full */
    double zone_ms[MOST_ZONES];
    /* Time in jobs; thread 0 is the one that opened the tracer. */
    double thread_ms[MOST_TRACED_THREADS];
    uint32_t thread_count;
} zone_sums;

/* It must not move in memory. */
typedef struct tracer {
    pthread_mutex_t mutex;
    bool open;
    double start;
    atomic_file trace; /* it has no file if none is wanted */
    pthread_t threads[MOST_TRACED_THREADS];
    zone_sums sums;
} tracer;

/* `path` may be NULL. The trace is in Chrome's JSON format, which Perfetto opens. */
bool tracer_open(tracer *t, const char *path, fw_error *error);
bool tracer_close(tracer *t, fw_error *error);

static inline bool is_job(const char *zone)
{
    return strncmp(zone, "build", 5) == 0;
}

/* A zone's name must be a string constant. */
uint64_t tracer_begin(void *user, const char *zone);
void tracer_end(void *user, const char *zone, uint64_t begun);

static inline fw_profiler tracer_profiler(tracer *t)
{
    return (fw_profiler){tracer_begin, tracer_end, t};
}

/* Forgets the zones and the workers of a view that has ended. */
void tracer_restart(tracer *t);

/* Returns the sums since the last call. */
zone_sums tracer_take_sums(tracer *t);

#endif
