/* Benchmarks. Each runs Farwood and its baselines by turns, and checks that they agree. */
#ifndef BENCH_H
#define BENCH_H

#include "common/settings.h"

#include <cJSON.h>

typedef struct bench_scene {
    const char *name, *summary;
    /* NULL for `frame`, which takes all of bench_options and turns drawing off. */
    bool (*run)(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
    uint32_t default_frames;
    bool draws;
} bench_scene;

/* Ended by a NULL name. */
extern const bench_scene bench_scenes[];

/* Every zero selects the scene's default. All but `frames` are for the scene `frame` alone. */
typedef struct bench_options {
    uint32_t frames, width, height;
    const char *world, *only_case;
    bool draw;
} bench_options;

bool bench_run(const bench_scene *scene, const settings *s, const bench_options *options,
               cJSON *report, fw_error *error);

/*
 * Runs the scene in a child process, and adds its report to `scenes`. Mesa decides once in a
 * process whether it draws, so call this before anything has opened OpenGL.
 */
bool bench_run_apart(const bench_scene *scene, const settings *s, const bench_options *options,
                     cJSON *scenes, fw_error *error);

/* `scenes` has a report for each, by name. */
void bench_print_table(const cJSON *scenes);

/* As make_world_from(), at low quality unless the settings ask for another. */
bool bench_open_world(const settings *s, const char *preset, fw_world **world, fw_view_desc *view,
                      fw_error *error);

/* The same for `blocks`, whose ground the settings must leave as blocks. */
bool bench_open_blocks(const settings *s, fw_world **world, fw_view_desc *view, fw_error *error);

/* Makes a temporary folder, which the caller removes. */
bool bench_make_folder(char *out_path, size_t capacity, fw_error *error);

/* Writes the volumes of `bench mesh` into a folder, which it makes if need be. */
bool bench_mesh_dump(const char *folder, fw_error *error);

bool bench_frame(const settings *s, const bench_options *options, cJSON *report, fw_error *error);
bool bench_island(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_cubes(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_horizon(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_reach(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_forest(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_woods(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_stream(const settings *s, uint32_t frames, cJSON *report, fw_error *error);
bool bench_land(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_chunks(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_edits(const settings *s, uint32_t thousands, cJSON *report, fw_error *error);
bool bench_movers(const settings *s, uint32_t ticks, cJSON *report, fw_error *error);
bool bench_crowd(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_bodies(const settings *s, uint32_t ticks, cJSON *report, fw_error *error);
bool bench_paths(const settings *s, uint32_t routes, cJSON *report, fw_error *error);
bool bench_entities(const settings *s, uint32_t ticks, cJSON *report, fw_error *error);
bool bench_liquids(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_mesh(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_light(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_noise(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);
bool bench_cull(const settings *s, uint32_t rounds, cJSON *report, fw_error *error);

#endif
