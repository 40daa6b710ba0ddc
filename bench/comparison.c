#include "comparison.h"

#include "common/clock.h"
#include "common/terminal.h"

#include <math.h>
#include <stdlib.h>

/* One turn's poses, and what the first candidate records in that turn for the others. */
typedef struct leg {
    int64_t warm_up, first, end;
    fw_camera cameras[LONGEST_LEG];
    fw_frame backdrops[LONGEST_LEG];
    double times[LONGEST_LEG];
    uint8_t *pictures[2]; /* the first candidate's at the leg's first pose, and room for another */
} leg;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static bool draw_farwood(pipeline *s, const fw_camera *camera, bool full_detail, bool *out_late,
                         fw_gl_stats *out_stats, fw_error *error)
{
    if (!pipeline_update(s, camera, FRAME_SECONDS, error))
        return false;
    *out_late = full_detail && !fw_view_statistics(s->view).complete;
    if ((*out_late && !pipeline_load(s, camera, error)) || !pipeline_draw(s, camera, error))
        return false;
    *out_stats = fw_gl_statistics(s->gl);
    out_stats->buffer_bytes = fw_view_statistics(s->view).resident_bytes;
    return true;
}

static bool run_frame(const comparison *c, candidate *who, leg *l, int64_t pose, fw_error *error)
{
    const bool is_first = who == c->candidates;
    const int64_t n = pose - l->first;
    pipeline *s = who->pipeline;
    if (!who->draw && (c->load_each_pose || pose == -l->warm_up) &&
        !pipeline_load(s, &l->cameras[n], error))
        return false;

    fw_gl_stats stats;
    bool late = false;
    const double start = clock_ms();
    if (who->draw)
        canvas_begin(&s->canvas, false, false);
    if (!(who->draw ? who->draw(who->baseline, s, &l->backdrops[n], &stats, error)
                    : draw_farwood(s, &l->cameras[n], c->full_detail, &late, &stats, error)))
        return false;
    glFinish();
    const double ms = clock_ms() - start;
    if (is_first) {
        l->times[n] = ms;
        l->backdrops[n] = (fw_frame){.camera = s->frame->camera,
                                     .distance = s->frame->distance,
                                     .sea = s->frame->sea,
                                     .quality = s->frame->quality,
                                     .materials = s->frame->materials};
    }
    if (pose < 0)
        return true;

    timings_add(&who->times, ms);
    timings_add(&who->first_times, l->times[n]);
    who->late_frames += late;
    who->draws = larger(who->draws, stats.draws);
    who->triangles += stats.triangles;
    who->most_triangles = larger(who->most_triangles, stats.triangles);
    who->bytes = larger(who->bytes, stats.buffer_bytes);
    if (c->compare_every && pose % c->compare_every == 0) {
        canvas_read(&s->canvas, l->pictures[!is_first]);
        who->difference =
            fmax(who->difference,
                 picture_difference(l->pictures[0], l->pictures[!is_first], FRAME_PIXELS));
    }
    return true;
}

/* Without this wait, one candidate's prefetching would run during the next candidate's time. */
static bool wait_for_workers(pipeline *s, const fw_camera *camera, fw_error *error)
{
    enum { MOST_WAITS = 5000 }; /* under a tight memory budget, some jobs never run */
    for (int n = 0; n < MOST_WAITS && fw_view_statistics(s->view).jobs; n++) {
        sleep_ms(2);
        /* So short a time step leaves the view's estimate of the camera's velocity as it is. */
        if (!pipeline_update(s, camera, 1e-6, error))
            return false;
    }
    glFinish();
    return true;
}

static bool run_leg(const comparison *c, candidate *who, leg *l, fw_error *error)
{
    for (int64_t pose = l->first; pose < l->end; pose++)
        if ((who->every < 2 || pose % who->every == 0) && !run_frame(c, who, l, pose, error))
            return false;
    return who->draw || c->leg == 1 ||
           wait_for_workers(who->pipeline, &l->cameras[l->end - l->first - 1], error);
}

static bool report_candidate(const comparison *c, candidate *who, cJSON *results, cJSON *speedup,
                             fw_error *error)
{
    cJSON *to = cJSON_AddObjectToObject(results, who->name);
    cJSON_AddNumberToObject(to, "frames", (double)who->times.count);
    report_figure(to, "fps", 1000 / timings_mean(&who->times));
    report_figure(to, "p50_ms", timings_at(&who->times, 0.5));
    report_figure(to, "p99_ms", timings_at(&who->times, 0.99));
    cJSON_AddNumberToObject(to, "draws", (double)who->draws);
    cJSON_AddNumberToObject(to, "triangles",
                            round((double)who->triangles / (double)who->times.count));
    cJSON_AddNumberToObject(to, "max_triangles", (double)who->most_triangles);
    cJSON_AddNumberToObject(to, "resident_bytes", (double)who->bytes);
    if (c->full_detail && !who->draw)
        cJSON_AddNumberToObject(to, "late_frames", who->late_frames);
    if (who == c->candidates)
        return true;

    report_figure(speedup, who->name,
                  timings_at(&who->times, 0.5) / timings_at(&who->first_times, 0.5));
    if (who->tolerance == 0)
        return true;
    report_figure(to, "picture_difference", who->difference);
    return who->difference <= who->tolerance ||
           REFUSE(error, "bench %s: the picture differs from %s's by %.1f%%", c->name, who->name,
                  who->difference * 100);
}

bool comparison_run(comparison *c, uint32_t frames, cJSON *report, fw_error *error)
{
    candidate *end = c->candidates;
    while (end < c->candidates + MOST_CANDIDATES && end->name)
        end++;
    leg l = {.warm_up = warm_up_for(frames),
             .pictures = {must_allocate(4 * FRAME_PIXELS), must_allocate(4 * FRAME_PIXELS)}};
    bool ok = true;
    for (l.first = -l.warm_up; ok && l.first < frames; l.first = l.end) {
        show_progress(c->name, (double)(l.first + l.warm_up) / (double)(frames + l.warm_up));
        l.end = l.first + c->leg < frames ? l.first + c->leg : frames;
        for (int64_t pose = l.first; pose < l.end; pose++)
            l.cameras[pose - l.first] = c->camera_at(c->path, pose, frames);
        for (candidate *who = c->candidates; ok && who < end; who++)
            ok = run_leg(c, who, &l, error);
    }
    show_progress(c->name, 1);

    cJSON *results = cJSON_AddObjectToObject(report, "results");
    cJSON *speedup = cJSON_AddObjectToObject(report, "speedup");
    for (candidate *who = c->candidates; who < end; who++) {
        ok = ok && report_candidate(c, who, results, speedup, error);
        timings_free(&who->times);
        timings_free(&who->first_times);
    }
    free(l.pictures[0]);
    free(l.pictures[1]);
    return ok;
}
