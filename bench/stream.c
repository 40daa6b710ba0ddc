/*
 * A cold start, a flight at 100 m/s and teleports. Every frame is drawn and searched for holes.
 *
 * The candidates take turns after each leg of the flight, and not after each frame. Otherwise
 * Farwood's workers would catch up during the baseline's frames.
 */
#include "baseline_gl.h"
#include "bench.h"
#include "flight.h"
#include "holes.h"
#include "timings.h"

#include "common/clock.h"
#include "common/terminal.h"
#include "render/pipeline.h"

#include <math.h>
#include <stdlib.h>

enum { LEG_FRAMES = 60, MOST_SETTLING_FRAMES = 3000 };

typedef struct candidate {
    const char *name;
    bool blocking, blocks;
    pipeline pipeline;
    timings updates, uploads, frames; /* while flying */
    double worst_update, first_picture, full_detail, after_teleport;
    uint32_t frames_drawn, frames_with_holes;
    uint64_t bytes, buffer_bytes;
    uint8_t *picture;
    fwi_buffer suspects; /* of each frame of blocks */
    fw_camera first_hole;
} candidate;

static fw_camera camera_at(const fw_world *world, fw_spawn from, double metres)
{
    fw_camera camera = {.width = FRAME_WIDTH, .height = FRAME_HEIGHT};
    fw_camera_look(&camera, from.yaw, 0);
    const double x = from.position.x + camera.forward.x * metres;
    const double z = from.position.z + camera.forward.z * metres;
    camera.position = (fw_vec3){x, fmax(fw_world_height(world, x, z), 0) + 60, z};
    return camera;
}

static void count_hole(candidate *c, const fw_camera *camera)
{
    if (c->frames_with_holes++ == 0)
        c->first_hole = *camera;
}

static void search_picture(candidate *c)
{
    canvas_read(&c->pipeline.canvas, c->picture);
    if (c->blocks)
        find_suspects(
            &c->pipeline, c->picture,
            must_grow(&c->suspects, c->frames_drawn * sizeof(suspects), sizeof(suspects)));
    else if (count_holes(c->picture, FRAME_WIDTH, FRAME_HEIGHT) > 0)
        count_hole(c, &c->pipeline.frame->camera);
}

static void judge_suspects(candidate *c, const fw_world *world)
{
    const suspects *list = c->suspects.data;
    for (uint32_t n = 0; list && n < c->frames_drawn; n++)
        if (shows_hole(&list[n], world))
            count_hole(c, &list[n].camera);
}

static bool run_frame(candidate *c, const fw_camera *camera, bool flying, fw_error *error)
{
    pipeline *s = &c->pipeline;
    const fw_changes *changes;
    const double start = clock_ms();
    if ((c->blocking ? fw_view_load(s->view, camera, &changes, error)
                     : fw_view_update(s->view, camera, FRAME_SECONDS, &changes, error)) != FW_OK)
        return false;
    const double updated = clock_ms();
    if (fw_gl_apply(s->gl, changes, error) != FW_OK)
        return false;
    const double uploaded = clock_ms();
    if (!pipeline_draw_ground(s, camera, error))
        return false;
    glFinish();
    const double paused = clock_ms();
    search_picture(c);
    const double searching = clock_ms() - paused;
    if (!pipeline_draw_rest(s, error))
        return false;
    glFinish();
    if (flying) {
        timings_add(&c->updates, updated - start);
        timings_add(&c->uploads, uploaded - updated);
        timings_add(&c->frames, clock_ms() - start - searching);
    }
    c->worst_update = fmax(c->worst_update, updated - start);

    const uint64_t bytes = fw_view_statistics(s->view).resident_bytes;
    c->bytes = bytes > c->bytes ? bytes : c->bytes;
    c->buffer_bytes = fw_gl_statistics(s->gl).buffer_bytes;
    c->frames_drawn++;
    sleep_ms(start + 1000 * FRAME_SECONDS - clock_ms()); /* or a fast card would fly faster */
    return true;
}

/* Stands still until the view is complete. Gives the times of the first and the last picture. */
static bool settle(candidate *c, const fw_camera *camera, double *first, double *last,
                   fw_error *error)
{
    const double start = clock_ms();
    for (int n = 0; n < MOST_SETTLING_FRAMES; n++) {
        if (!run_frame(c, camera, false, error))
            return false;
        *last = clock_ms() - start;
        *first = n == 0 ? *last : *first;
        if (fw_view_statistics(c->pipeline.view).complete)
            return true;
    }
    return REFUSE(error, "bench stream: %s never finished loading", c->name);
}

static bool fly(candidate *c, const fw_world *world, fw_spawn spawn, uint32_t warm_up,
                uint32_t first, uint32_t end, fw_error *error)
{
    for (uint32_t n = first; n < end; n++) {
        const fw_camera camera = camera_at(world, spawn, 100 * FRAME_SECONDS * n);
        if (!run_frame(c, &camera, n >= warm_up, error))
            return false;
    }
    return true;
}

/* The spawn of blocks may look out to sea, where there is little to stream. */
static fw_spawn find_start(const fw_world *world, bool blocks)
{
    if (!blocks)
        return fw_world_spawn(world);
    flight f = {world, .length = 1000, .clearance = 60, .distance = 32000};
    flight_plan(&f);
    return (fw_spawn){{f.x, 0, f.z}, f.yaw, 0};
}

static bool run_course(candidate both[2], const fw_world *world, uint32_t frames, fw_error *error)
{
    const fw_spawn spawn = find_start(world, both->blocks);
    fw_camera camera = camera_at(world, spawn, 0);
    for (candidate *c = both; c < both + 2; c++)
        if (!settle(c, &camera, &c->first_picture, &c->full_detail, error))
            return false;

    const uint32_t warm_up = (uint32_t)warm_up_for(frames), total = warm_up + frames;
    for (uint32_t first = 0; first < total; first += LEG_FRAMES) {
        const uint32_t end = first + LEG_FRAMES < total ? first + LEG_FRAMES : total;
        show_progress("stream", 0.8 * first / total);
        if (!fly(&both[0], world, spawn, warm_up, first, end, error) ||
            !fly(&both[1], world, spawn, warm_up, first, end, error))
            return false;
    }

    static const double teleports[] = {12e3, -25e3, 3e6};
    for (size_t i = 0; i < COUNT(teleports); i++) {
        camera = camera_at(world, spawn, teleports[i]);
        for (candidate *c = both; c < both + 2; c++) {
            double first = 0, last = 0;
            if (!settle(c, &camera, &first, &last, error))
                return false;
            c->after_teleport = fmax(c->after_teleport, last);
        }
    }
    return true;
}

static void report_candidate(candidate *c, cJSON *results)
{
    cJSON *to = cJSON_AddObjectToObject(results, c->name);
    report_figure(to, "first_picture_ms", c->first_picture);
    report_figure(to, "full_detail_ms", c->full_detail);
    report_figure(to, "teleport_full_detail_ms", c->after_teleport);
    report_figure(to, "update_p50_ms", timings_at(&c->updates, 0.5));
    report_figure(to, "update_p99_ms", timings_at(&c->updates, 0.99));
    report_figure(to, "update_max_ms", c->worst_update);
    report_figure(to, "upload_p99_ms", timings_at(&c->uploads, 0.99));
    report_figure(to, "p50_ms", timings_at(&c->frames, 0.5));
    report_figure(to, "p99_ms", timings_at(&c->frames, 0.99));
    cJSON_AddNumberToObject(to, "frames", c->frames_drawn);
    cJSON_AddNumberToObject(to, "frames_with_holes", c->frames_with_holes);
    cJSON_AddNumberToObject(to, "resident_bytes", (double)c->bytes);
    cJSON_AddNumberToObject(to, "gl_buffer_bytes", (double)c->buffer_bytes);
    if (c->frames_with_holes) {
        const fw_vec3 at = c->first_hole.position, ahead = c->first_hole.forward;
        const double pose[] = {at.x, at.y, at.z, atan2(ahead.x, -ahead.z) * 180 / M_PI};
        cJSON_AddItemToObject(to, "first_hole_xyz_yaw", cJSON_CreateDoubleArray(pose, COUNT(pose)));
    }
}

static bool report_case(candidate both[2], cJSON *to, fw_error *error)
{
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    report_candidate(&both[0], results);
    report_candidate(&both[1], results);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), both[1].name,
                  timings_at(&both[1].updates, 0.5) / timings_at(&both[0].updates, 0.5));
    report_figure(to, "worst_update_speedup", both[1].worst_update / both[0].worst_update);

    const double difference = picture_difference(both[0].picture, both[1].picture, FRAME_PIXELS);
    report_figure(to, "picture_difference", difference);
    return difference < 0.02 ||
           REFUSE(error, "bench stream: the last pictures differ by %.1f%%", difference * 100);
}

static bool run_case(const settings *s, const char *name, uint32_t frames, cJSON *cases,
                     fw_error *error)
{
    fw_world *world;
    fw_view_desc view;
    if (!bench_open_world(s, name, &world, &view, error))
        return false;

    candidate both[2] = {{.name = "farwood"}, {.name = "blocking", .blocking = true}};
    bool ok = true;
    for (candidate *c = both; ok && c < both + 2; c++) {
        view.workers.no_threads |= c->blocking;
        c->blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
        c->picture = must_allocate((size_t)FRAME_PIXELS * 4);
        ok = pipeline_open(&c->pipeline, world, view, s->baseline_gl, error);
    }
    ok = ok && run_course(both, world, frames, error);
    for (candidate *c = both; ok && c < both + 2; c++)
        judge_suspects(c, world);
    show_progress("stream", 1);
    ok = ok && report_case(both, cJSON_AddObjectToObject(cases, name), error);

    for (candidate *c = both; c < both + 2; c++) {
        pipeline_close(&c->pipeline);
        timings_free(&c->updates);
        timings_free(&c->uploads);
        timings_free(&c->frames);
        free(c->picture);
        free(c->suspects.data);
    }
    fw_world_destroy(world);
    return ok;
}

bool bench_stream(const settings *s, uint32_t frames, cJSON *report, fw_error *error)
{
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    return run_case(s, "highlands", frames, cases, error) &&
           run_case(s, "blocks", frames, cases, error);
}
