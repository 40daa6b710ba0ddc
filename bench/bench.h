/* Benchmarks. Each runs Farwood and its baselines by turns, and checks that they agree. */
#ifndef BENCH_H
#define BENCH_H

#include "stage/settings.h"

#include <cJSON.h>

typedef struct bench_scene {
    const char *name, *summary;
    bool (*run)(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
    uint32_t default_frames;
    bool draws;
} bench_scene;

/* Ended by a NULL name. */
extern const bench_scene bench_scenes[];

/* `frames` may be 0, for the scene's own number. */
bool bench_run(const bench_scene *scene, const settings *s, uint32_t frames, cJSON *report,
               fw_error *error);

bool bench_island(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_stream(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_mesh(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_noise(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_cull(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);

#endif
