/* One lap of the island, 80 m from its middle, looking inward from just above the treetops. */
#include "bench.h"
#include "island_baselines.h"
#include "timings.h"

#include "stage/stage.h"

#include <math.h>
#include <stdlib.h>

enum { CONTENDERS = 3, COMPARED_FRAMES = 8 };

static const char *const names[CONTENDERS] = {"farwood", "naive", "chunked"};

typedef struct contender {
    baseline *baseline; /* NULL for Farwood */
    timings times;
    uint64_t draws, triangles, bytes;
    uint8_t *picture;
    double difference; /* the largest, from Farwood's picture */
} contender;

typedef struct lap {
    fw_world *world;
    stage stage;
    contender contenders[CONTENDERS];
} lap;

static fw_camera camera_at(const fw_world *world, double share)
{
    const double angle = 2 * M_PI * share, x = -80 * sin(angle), z = 80 * cos(angle);
    fw_camera camera = {.position = {x, fmax(fw_world_height(world, x, z), 0) + 8, z},
                        .width = FRAME_WIDTH,
                        .height = FRAME_HEIGHT};
    fw_camera_look(&camera, 360 * share, -8);
    return camera;
}

/* Farwood goes first. The baselines borrow its camera, and its sky and sea for after their own. */
static bool draw(lap *l, const contender *c, const fw_camera *camera, fw_gl_stats *stats,
                 fw_error *error)
{
    stage *s = &l->stage;
    if (!c->baseline) {
        const bool ok = stage_update(s, camera, 1.0 / 30, error) && stage_draw(s, camera, error);
        *stats = *fw_gl_statistics(s->gl);
        stats->buffer_bytes = fw_view_statistics(s->view)->resident_bytes;
        return ok;
    }
    const fw_frame backdrop = {
        .camera = s->frame->camera, .distance = s->frame->distance, .sea = s->frame->sea};
    canvas_begin(&s->canvas, false, false);
    *stats = baseline_draw(c->baseline, &backdrop, s->draw.sun);
    const fw_result result =
        fw_gl_draw(s->gl, &backdrop, &(fw_gl_draw_desc){.sun = s->draw.sun}, error);
    stats->draws += fw_gl_statistics(s->gl)->draws;
    stats->triangles += fw_gl_statistics(s->gl)->triangles;
    return result == FW_OK;
}

static bool run_frame(lap *l, const fw_camera *camera, bool measured, bool compared,
                      fw_error *error)
{
    for (contender *c = l->contenders; c < l->contenders + CONTENDERS; c++) {
        fw_gl_stats stats;
        const double start = clock_ms();
        if (!draw(l, c, camera, &stats, error))
            return false;
        glFinish();
        if (!measured)
            continue;
        timings_add(&c->times, clock_ms() - start);
        c->draws = stats.draws > c->draws ? stats.draws : c->draws;
        c->triangles += stats.triangles;
        c->bytes = stats.buffer_bytes > c->bytes ? stats.buffer_bytes : c->bytes;
        if (compared) {
            canvas_read(&l->stage.canvas, c->picture);
            c->difference =
                fmax(c->difference,
                     picture_difference(c->picture, l->contenders->picture, FRAME_PIXELS));
        }
    }
    return true;
}

static bool report_lap(lap *l, cJSON *report, fw_error *error)
{
    cJSON *results = cJSON_AddObjectToObject(report, "results");
    cJSON *speedup = cJSON_AddObjectToObject(report, "speedup");
    for (int i = 0; i < CONTENDERS; i++) {
        contender *c = &l->contenders[i];
        cJSON *result = cJSON_AddObjectToObject(results, names[i]);
        cJSON_AddNumberToObject(result, "frames", (double)c->times.count);
        report_figure(result, "fps", 1000 / timings_mean(&c->times));
        report_figure(result, "p50_ms", timings_at(&c->times, 0.5));
        report_figure(result, "p99_ms", timings_at(&c->times, 0.99));
        cJSON_AddNumberToObject(result, "draws", (double)c->draws);
        cJSON_AddNumberToObject(result, "triangles",
                                round((double)c->triangles / (double)c->times.count));
        cJSON_AddNumberToObject(result, "resident_bytes", (double)c->bytes);
        if (!c->baseline)
            continue;
        report_figure(result, "picture_difference", c->difference);
        report_figure(speedup, names[i],
                      timings_at(&c->times, 0.5) / timings_at(&l->contenders->times, 0.5));
        if (c->difference > 0.02)
            return REFUSE(error, "bench island: the picture differs from %s's by %.1f%%", names[i],
                          c->difference * 100);
    }
    return true;
}

static bool open_lap(lap *l, const settings *s, fw_error *error)
{
    fw_view_desc view;
    fw_region bounds;
    if (!open_world(s, "island", &l->world, &view, error))
        return false;
    const double cells =
        fw_world_description(l->world)->size / fw_world_description(l->world)->terrain.cell_size;
    if (!fw_world_bounds(l->world, &bounds) || cells == 0 || cells > 2048)
        return REFUSE(error,
                      "bench island: the baselines need a world of 2048 cells a side or less");
    view.quality = view.quality ? view.quality : FW_QUALITY_LOW;
    if (!stage_open(&l->stage, l->world, view, s->baseline_gl, error))
        return false;
    l->stage.draw.sun = (fw_vec3){-0.64, 0.6, 0.48}; /* of length 1, as the baselines need it */

    for (int i = 0; i < CONTENDERS; i++) {
        contender *c = &l->contenders[i];
        c->picture = must_allocate((size_t)FRAME_PIXELS * 4);
        if (i > 0)
            c->baseline =
                baseline_create(i == 1 ? BASELINE_NAIVE : BASELINE_CHUNKED, l->world, error);
        if (i > 0 && !c->baseline)
            return false;
    }
    return true;
}

bool bench_island(const settings *s, uint32_t frames, cJSON *report, fw_error *error)
{
    lap l = {0};
    bool ok = open_lap(&l, s, error);
    const uint32_t total = WARM_UP_FRAMES + frames, every = frames / COMPARED_FRAMES + 1;
    for (uint32_t n = 0; ok && n < total; n++) {
        const bool measured = n >= WARM_UP_FRAMES;
        const uint32_t step = measured ? n - WARM_UP_FRAMES : 0;
        const fw_camera camera = camera_at(l.world, (double)step / frames);
        show_progress("island", (double)n / total);
        /* A short lap jumps too far for any streamer, and would be timed on a coarser picture. */
        if (n == 0 || frames < 120)
            ok = stage_load(&l.stage, &camera, error);
        ok = ok && run_frame(&l, &camera, measured, step % every == 0, error);
    }
    show_progress("island", 1);
    ok = ok && report_lap(&l, report, error);

    for (int i = 0; i < CONTENDERS; i++) {
        baseline_destroy(l.contenders[i].baseline);
        timings_free(&l.contenders[i].times);
        free(l.contenders[i].picture);
    }
    stage_close(&l.stage);
    fw_world_destroy(l.world);
    return ok;
}
