/* Benchmarks. Each runs Farwood and its baselines by turns, and checks that they agree. */
#ifndef BENCH_H
#define BENCH_H

#include "common/settings.h"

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

/* `scenes` has a report for each, by name. */
void bench_print_table(const cJSON *scenes);

/* As make_world_from(), at low quality unless the settings ask for another. */
bool bench_open_world(const settings *s, const char *preset, fw_world **world, fw_view_desc *view,
                      fw_error *error);

/* The same for `blocks`, whose ground the settings must leave as blocks. */
bool bench_open_blocks(const settings *s, fw_world **world, fw_view_desc *view, fw_error *error);

/* Writes the volumes of `bench mesh` into a folder, which it makes if need be. */
bool bench_mesh_dump(const char *folder, fw_error *error);

bool bench_island(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_cubes(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_horizon(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_reach(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_forest(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_woods(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_stream(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_chunks(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_edits(const settings *s, uint32_t thousands, cJSON *report, fw_error *error);
bool bench_movers(const settings *s, uint32_t ticks, cJSON *report, fw_error *error);
bool bench_bodies(const settings *s, uint32_t ticks, cJSON *report, fw_error *error);
bool bench_mesh(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_noise(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_cull(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);

#endif
