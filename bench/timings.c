#include "timings.h"

#include "common/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must_allocate(size_t size)
{
    void *block = calloc(1, size ? size : 1);
    if (!block) {
        (void)fputs("farwood: out of memory for the benchmark\n", stderr);
        exit(1);
    }
    return block;
}

void timings_add(timings *t, double ms)
{
    if (t->count == t->capacity) {
        t->capacity = 2 * t->capacity + 256;
        double *grown = must_allocate(t->capacity * sizeof *grown);
        if (t->count)
            memcpy(grown, t->ms, t->count * sizeof *grown);
        free(t->ms);
        t->ms = grown;
    }
    t->ms[t->count++] = ms;
}

void timings_free(timings *t)
{
    free(t->ms);
    *t = (timings){0};
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double timings_at(timings *t, double share)
{
    if (!t->count)
        return 0;
    qsort(t->ms, t->count, sizeof *t->ms, ascending);
    return t->ms[(size_t)ceil(share * (double)t->count) - 1];
}

double timings_mean(const timings *t)
{
    double sum = 0;
    for (size_t i = 0; i < t->count; i++)
        sum += t->ms[i];
    return sum / (double)t->count;
}

void report_figure(cJSON *to, const char *key, double value)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.4g", value);
    cJSON_AddNumberToObject(to, key, strtod(text, NULL));
}

void time_by_turns(const timed_case sides[2], void *data, uint32_t rounds, double items, cJSON *to)
{
    timings times[2] = {{0}};
    for (uint32_t round = 0; round <= rounds; round++) {
        for (int side = 0; side < 2; side++) {
            const double start = clock_ms();
            sides[side].run(data);
            if (round > 0) /* the first faults its pages in */
                timings_add(&times[side], clock_ms() - start);
        }
    }
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    double medians[2];
    for (int side = 0; side < 2; side++) {
        medians[side] = timings_at(&times[side], 0.5);
        cJSON *result = cJSON_AddObjectToObject(results, sides[side].name);
        report_figure(result, "p50_ms", medians[side]);
        report_figure(result, "ns_each", medians[side] * 1e6 / items);
        report_figure(result, "millions_per_s", items / medians[side] / 1e3);
        timings_free(&times[side]);
    }
    report_figure(cJSON_AddObjectToObject(to, "speedup"), sides[1].name, medians[1] / medians[0]);
}
