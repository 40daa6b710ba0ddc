/* The loop and the report of the scenes that time whole frames. */
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "timings.h"

#include "render/pipeline.h"

enum { MOST_CANDIDATES = 4, LONGEST_LEG = 10 };

/*
 * Draws a frame with standard depth, and reports the draws and triangles. `backdrop` has Farwood's
 * camera and sea but no meshes. The pipeline supplies the sun, and the renderer for the sky.
 */
typedef bool (*baseline_drawer)(void *baseline, const pipeline *s, const fw_frame *backdrop,
                                fw_gl_stats *out_stats, fw_error *error);

typedef struct candidate {
    const char *name;
    pipeline *pipeline;   /* Farwood's own; a baseline uses the first candidate's */
    baseline_drawer draw; /* NULL for Farwood */
    void *baseline;
    uint32_t every; /* above 1, it draws only the poses that are multiples of this */
    /* The most that its picture may differ from the first candidate's; 0 for no limit. */
    double tolerance;

    timings times, first_times; /* its own, and the first candidate's at the same poses */
    uint64_t draws, triangles, most_triangles, bytes;
    uint32_t late_frames;
    double difference; /* the largest that was seen */
} candidate;

typedef struct comparison {
    const char *name;
    /* The poses of the warm-up are negative. */
    fw_camera (*camera_at)(const void *path, int64_t pose, uint32_t frames);
    const void *path;
    uint32_t leg; /* poses in a turn. Above 1, a turn ends only when its workers are idle. */
    uint32_t compare_every; /* a multiple of `leg` and of each candidate's `every` */
    bool load_each_pose;    /* outside the timed part */
    /* An incomplete view loads the rest, and that counts towards the frame's time. */
    bool full_detail;
    candidate candidates[MOST_CANDIDATES]; /* Farwood first; ended by a NULL name */
} comparison;

/* Adds `results` and `speedup` to `report`. Fails if a picture differs too much. */
bool comparison_run(comparison *c, uint32_t frames, cJSON *report, fw_error *error);

#endif
