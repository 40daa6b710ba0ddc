/* One octave on a grid. stb_perlin has only 3D Perlin noise, so that is the baseline for all. */
#include "bench.h"
#include "timings.h"

#include <math.h>
#include <stdlib.h>

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

enum { SAMPLES = 1 << 18 };
#define FREQUENCY 0.02

typedef struct field {
    fw_noise noise;
    fw_axis x, y, z; /* y has one sample in 2D */
    float *ours, *theirs;
} field;

static void run_farwood(void *data)
{
    const field *f = data;
    if (f->y.count > 1)
        fw_noise_grid3(&f->noise, &f->x, &f->y, &f->z, f->ours);
    else
        fw_noise_grid2(&f->noise, &f->x, &f->z, f->ours);
}

static void run_stb(void *data)
{
    const field *f = data;
    const float step = (float)FREQUENCY;
    float *out = f->theirs;
    for (uint32_t z = 0; z < f->z.count; z++)
        for (uint32_t y = 0; y < f->y.count; y++)
            for (uint32_t x = 0; x < f->x.count; x++)
                *out++ =
                    stb_perlin_noise3((float)x * step, (float)y * step, (float)z * step, 0, 0, 0);
}

/* The two noises hash differently, so only their range and how fast they vary can be compared. */
static double roughness(const float *values, uint32_t row)
{
    double sum = 0;
    for (uint32_t i = 1; i < SAMPLES; i++) {
        if (!(fabsf(values[i]) <= 1.1f))
            return NAN;
        sum += i % row ? fabsf(values[i] - values[i - 1]) : 0;
    }
    return sum / SAMPLES;
}

static bool matches_points(const field *f)
{
    for (uint32_t i = 0; i < SAMPLES; i += 97) {
        const uint32_t x = i % f->x.count, row = i / f->x.count;
        const uint32_t y = row % f->y.count, z = row / f->y.count;
        if (f->ours[i] !=
            (f->y.count > 1 ? fw_noise3(&f->noise, x, y, z) : fw_noise2(&f->noise, x, z)))
            return false;
    }
    return true;
}

bool bench_noise(const settings *s, uint32_t rounds, cJSON *report, fw_error *error)
{
    static const char *const names[] = {"value2", "value3", "perlin2", "perlin3"};
    static const timed_case sides[2] = {{"farwood", run_farwood}, {"stb", run_stb}};
    field f = {.ours = must_allocate(SAMPLES * sizeof(float)),
               .theirs = must_allocate(SAMPLES * sizeof(float))};
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(names); i++) {
        const bool solid = i & 1;
        f.noise = (fw_noise){.kind = i < 2 ? FW_NOISE_VALUE : FW_NOISE_PERLIN,
                             .frequency = FREQUENCY,
                             .no_simd = s->no_simd};
        f.x = f.z = (fw_axis){.step = 1, .count = solid ? 64 : 512};
        f.y = (fw_axis){.step = 1, .count = solid ? 64 : 1};
        time_by_turns(sides, &f, rounds, SAMPLES, cJSON_AddObjectToObject(cases, names[i]));

        const double ratio = roughness(f.ours, f.x.count) / roughness(f.theirs, f.x.count);
        ok = (ratio > 0.25 && ratio < 4 && matches_points(&f)) ||
             REFUSE(error, "bench noise: %s does not give the noise that it should", names[i]);
    }
    free(f.ours);
    free(f.theirs);
    return ok;
}
