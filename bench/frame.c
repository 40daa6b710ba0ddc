/* The processor time that a frame at high quality takes, for each stage of the frame. */
#include "bench.h"
#include "frame_cases.h"
#include "frame_crowd.h"
#include "timings.h"

#include "common/clock.h"
#include "common/terminal.h"
#include "render/pipeline.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_WIDTH = 1920, DEFAULT_HEIGHT = 1080 };
enum { SLEEP_MS = 8 }; /* stands for the wait for the display, in which the workers catch up */

typedef enum metric {
    UPDATE,
    APPLY,
    PREPARE,
    CULL,
    DRAW,
    WHOLE,
    PROCESS,
    DRAWN,
    TRIANGLES,
    DRAWS,
    INSTANCES,
    METRICS
} metric;

/* The keys of each metric's median and 99th percentile. */
static const char *const keys[METRICS][2] = {
    [UPDATE] = {"update_p50_ms", "update_p99_ms"},    [APPLY] = {"apply_p50_ms", "apply_p99_ms"},
    [PREPARE] = {"prepare_p50_ms", "prepare_p99_ms"}, [CULL] = {"cull_p50_ms", "cull_p99_ms"},
    [DRAW] = {"draw_p50_ms", "draw_p99_ms"},          [WHOLE] = {"p50_ms", "p99_ms"},
    [PROCESS] = {"process_p50_ms", "process_p99_ms"}, [DRAWN] = {"drawn_p50_ms", "drawn_p99_ms"},
    [TRIANGLES] = {"triangles_p50", "triangles_p99"}, [DRAWS] = {"draws_p50", "draws_p99"},
    [INSTANCES] = {"figures_p50", "figures_p99"}};

typedef struct scene {
    frame_course course;
    pipeline pipeline;
    frame_crowd *crowd;
    bool driver_draws;
} scene;

static double processor_ms(clockid_t whose)
{
    struct timespec now;
    clock_gettime(whose, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* Ends a stage that began at `*since`, and begins the next. */
static bool end_stage(fw_result result, double *since, double *out_ms)
{
    const double now = processor_ms(CLOCK_THREAD_CPUTIME_ID);
    *out_ms = now - *since;
    *since = now;
    return result == FW_OK;
}

static bool run_stages(pipeline *p, const fw_camera *camera, double *ms, fw_error *error)
{
    const fw_changes *changes;
    double t = processor_ms(CLOCK_THREAD_CPUTIME_ID);
    const double start = t;
    const bool ok =
        end_stage(fw_view_update(p->view, camera, CASE_SECONDS, &changes, error), &t,
                  &ms[UPDATE]) &&
        end_stage(fw_gl_apply(p->gl, changes, error), &t, &ms[APPLY]) &&
        end_stage(fw_gl_prepare(p->gl, p->view, camera, &p->draw, error), &t, &ms[PREPARE]) &&
        end_stage(fw_view_cull(p->view, camera, &p->cull, &p->frame, error), &t, &ms[CULL]) &&
        end_stage(fw_gl_draw(p->gl, p->frame, &p->draw, error), &t, &ms[DRAW]);
    ms[WHOLE] = t - start;
    return ok;
}

static bool run_frame(scene *s, const frame_case *c, int64_t n, double *metrics, fw_error *error)
{
    pipeline *p = &s->pipeline;
    const fw_camera camera = frame_case_camera(c, &s->course, n);
    p->draw.sun = frame_case_sun(c, n);
    if (!frame_case_edit(c, &s->course, n, error))
        return false;
    p->draw.instance_count = c->figures && (s->course.length - n) % 2 ? CROWD_SIZE : 0;
    if (p->draw.instance_count)
        frame_crowd_step(s->crowd, s->course.world, &camera, 2 * CASE_SECONDS);

    const double process_start = processor_ms(CLOCK_PROCESS_CPUTIME_ID), start = clock_ms();
    canvas_begin(&p->canvas, p->draw.reversed_depth, false);
    if (!run_stages(p, &camera, metrics, error))
        return false;
    if (s->driver_draws)
        glFinish();
    metrics[DRAWN] = clock_ms() - start;
    sleep_ms(SLEEP_MS);
    metrics[PROCESS] = processor_ms(CLOCK_PROCESS_CPUTIME_ID) - process_start;

    const fw_gl_stats stats = fw_gl_statistics(p->gl);
    metrics[TRIANGLES] = (double)stats.triangles;
    metrics[DRAWS] = stats.draws;
    metrics[INSTANCES] = stats.figures;
    return true;
}

static void report_metrics(const scene *s, timings *all, cJSON *to)
{
    cJSON_AddNumberToObject(to, "frames", (double)all[WHOLE].count);
    for (metric f = 0; f < METRICS; f++) {
        if (f == DRAWN && !s->driver_draws)
            continue;
        report_figure(to, keys[f][0], timings_at(&all[f], 0.5));
        report_figure(to, keys[f][1], timings_at(&all[f], 0.99));
    }
    /* Jobs come in bursts, so the median alone would hide most of the workers' time. */
    report_figure(to, "process_mean_ms", timings_mean(&all[PROCESS]));
    const fw_view_stats view = fw_view_statistics(s->pipeline.view);
    report_figure(to, "resident_mb", (double)view.resident_bytes / 1e6);
    report_figure(to, "buffer_mb", (double)fw_gl_statistics(s->pipeline.gl).buffer_bytes / 1e6);
    report_figure(to, "detail", view.detail);
}

/* A load leaves out the margin that updates fetch ahead. A tight memory budget may never allow it.
 */
static bool prefetch(pipeline *p, const fw_camera *camera, fw_error *error)
{
    enum { MOST_UPDATES = 2000 };
    bool ok = pipeline_update(p, camera, CASE_SECONDS, error);
    for (int n = 0; ok && n < MOST_UPDATES && fw_view_statistics(p->view).jobs > 0; n++) {
        sleep_ms(SLEEP_MS);
        ok = pipeline_update(p, camera, CASE_SECONDS, error);
    }
    return ok;
}

/* The ratio of the means counts the frames that read light, which the median may leave out. */
static void report_without_crowd(const scene *s, timings *with, timings *without, cJSON *to)
{
    report_figure(to, "p50_ratio",
                  timings_at(&with[WHOLE], 0.5) / timings_at(&without[WHOLE], 0.5));
    report_figure(to, "mean_ratio", timings_mean(&with[WHOLE]) / timings_mean(&without[WHOLE]));
    report_metrics(s, without, cJSON_AddObjectToObject(to, "without"));
}

static bool run_case(scene *s, const frame_case *c, cJSON *to, fw_error *error)
{
    pipeline *p = &s->pipeline;
    const int64_t length = s->course.length;
    if (!frame_case_begin(c, &s->course, error))
        return false;
    const fw_camera first = frame_case_camera(c, &s->course, 0);
    bool ok = pipeline_load(p, &first, error) && prefetch(p, &first, error) &&
              canvas_open(&p->canvas, first.width, first.height,
                          s->driver_draws && p->quality == FW_QUALITY_HIGH, error);

    timings all[METRICS] = {{0}}, without_crowd[METRICS] = {{0}};
    for (int64_t n = 0; ok && n < length; n++) {
        show_progress(c->name, (double)n / (double)length);
        double metrics[METRICS];
        ok = run_frame(s, c, n, metrics, error);
        timings *kept = c->figures && !p->draw.instance_count ? without_crowd : all;
        for (metric f = 0; ok && n >= s->course.warm_up && f < METRICS; f++)
            timings_add(&kept[f], metrics[f]);
    }
    show_progress(c->name, 1);
    if (ok)
        report_metrics(s, all, to);
    if (ok && without_crowd[WHOLE].count)
        report_without_crowd(s, all, without_crowd, to);
    for (metric f = 0; f < METRICS; f++) {
        timings_free(&all[f]);
        timings_free(&without_crowd[f]);
    }
    return ok && frame_case_end(c, &s->course, error);
}

static double median_of(const cJSON *result)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(result, keys[WHOLE][0]));
}

static bool run_against_baseline(scene *s, const frame_case *c, cJSON *report, fw_error *error)
{
    cJSON *results = cJSON_AddObjectToObject(report, "results");
    cJSON *farwood = cJSON_AddObjectToObject(results, "farwood");
    cJSON *unculled = cJSON_AddObjectToObject(results, "unculled");
    if (!run_case(s, c, farwood, error))
        return false;
    s->pipeline.cull.no_culling = true;
    const bool ok = run_case(s, c, unculled, error);
    s->pipeline.cull.no_culling = false;
    report_figure(cJSON_AddObjectToObject(report, "speedup"), "unculled",
                  median_of(unculled) / median_of(farwood));
    return ok;
}

/* The first case is the headline, and the only one that also runs the baseline. */
static bool run_cases(scene *s, const frame_case *only, cJSON *report, fw_error *error)
{
    if (only && !frame_case_suits(only, s->course.world))
        return REFUSE(error, "the case %s needs world.ground to be blocks", only->name);
    const frame_case *headline = only ? only : frame_cases;
    const fw_camera first = frame_case_camera(frame_cases, &s->course, 0);
    const double start = processor_ms(CLOCK_PROCESS_CPUTIME_ID);
    if (!pipeline_load(&s->pipeline, &first, error))
        return false;
    report_figure(report, "load_ms", processor_ms(CLOCK_PROCESS_CPUTIME_ID) - start);

    bool ok = run_against_baseline(s, headline, report, error);
    cJSON *cases = only ? NULL : cJSON_AddObjectToObject(report, "cases");
    for (const frame_case *c = frame_cases + 1; ok && cases && c->name; c++) {
        frame_case_move_on(c - 1, &s->course);
        if (frame_case_suits(c, s->course.world))
            ok = run_case(s, c, cJSON_AddObjectToObject(cases, c->name), error);
    }
    return ok;
}

/* Only Mesa can be told to draw nothing, so this looks at whether a clear has any effect. */
static bool detect_drawing(scene *s, fw_error *error)
{
    uint8_t pixel[4] = {0};
    if (!canvas_open(&s->pipeline.canvas, 1, 1, false, error))
        return false;
    canvas_begin(&s->pipeline.canvas, false, true);
    canvas_read(&s->pipeline.canvas, pixel);
    s->driver_draws = memcmp(pixel, (const uint8_t[]){255, 0, 255}, 3) == 0;
    return true;
}

bool bench_frame(const settings *s, const bench_options *options, cJSON *report, fw_error *error)
{
    const frame_case *only = options->only_case ? frame_case_named(options->only_case) : NULL;
    if (options->only_case && !only)
        return REFUSE(error, "unknown case \"%s\"; farwood bench --help lists them",
                      options->only_case);

    const char *source = options->world ? options->world : "blocks";
    scene run = {.course = {.width = options->width ? options->width : DEFAULT_WIDTH,
                            .height = options->height ? options->height : DEFAULT_HEIGHT,
                            .warm_up = warm_up_for(options->frames),
                            .length = warm_up_for(options->frames) + options->frames}};
    fw_view_desc view;
    if (!make_world_from(s, source, &run.course.world, &view, error))
        return false;
    run.course.spawn = fw_world_spawn(run.course.world);
    view.quality = view.quality ? view.quality : FW_QUALITY_HIGH;
    run.crowd = must_allocate(sizeof *run.crowd);

    bool ok = pipeline_open(&run.pipeline, run.course.world, view, s->baseline_gl, error) &&
              detect_drawing(&run, error) && frame_crowd_open(run.crowd, run.pipeline.gl, error);
    run.pipeline.draw.instances = run.crowd->instances;
    cJSON_AddStringToObject(report, "world", source);
    cJSON_AddBoolToObject(report, "driver_draws", run.driver_draws);
    ok = ok && run_cases(&run, only, report, error);
    pipeline_close(&run.pipeline);
    free(run.crowd);
    fw_world_destroy(run.course.world);
    return ok;
}
