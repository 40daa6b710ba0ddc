#include "viewer/profile.h"

#include "common/clock.h"
#include "viewer/ui.h"

#include <math.h>

#define INTERVAL_MS 400
#define ZONE_COLOR 0x4c9a70d0
#define JOB_COLOR 0xc08838d0
#define MEMORY_COLOR 0x5080c8d0

static void note_method(profile *p, const scene *s)
{
    const bool steady = p->method == s->switches.method && !scene_is_loading(s);
    p->method = s->switches.method;
    p->steady_intervals = steady ? p->steady_intervals + 1 : 0;
    if (s->switches.lod)
        memset(p->methods, 0, sizeof p->methods);
    else if (p->steady_intervals > 1) /* the first interval began during loading */
        p->methods[p->method] = p->costs;
}

bool profile_frame(profile *p, scene *s)
{
    const double now = clock_ms();
    if (p->frames == 0)
        p->frame_at = p->interval_at = now;
    p->frame_ms[p->frames++ % GRAPHED_FRAMES] = (float)(now - p->frame_at);
    p->frame_at = now;
    if (p->frames > 1 && now - p->interval_at < INTERVAL_MS)
        return false;
    const double frames = (double)(p->frames - p->frames_before);
    p->costs = (costs){(now - p->interval_at) / frames, s->drawn.draws, (double)s->drawn.triangles};
    note_method(p, s);
    p->sums = tracer_take_sums(&s->tracer);
    for (int i = 0; i < MOST_ZONES; i++)
        p->sums.zone_ms[i] /= frames;
    for (int i = 0; i < MOST_TRACED_THREADS; i++)
        p->sums.thread_ms[i] /= frames;
    p->interval_at = now;
    p->frames_before = p->frames;
    return true;
}

count_text short_count(double count)
{
    count_text out;
    if (count < 1e4)
        (void)snprintf(out.text, sizeof out.text, "%.0f", count);
    else if (count < 1e6)
        (void)snprintf(out.text, sizeof out.text, "%.0fk", count / 1e3);
    else
        (void)snprintf(out.text, sizeof out.text, "%.2fM", count / 1e6);
    return out;
}

static void draw_times(const profile *p)
{
    const double frame = fmax(p->costs.ms, 0.001);
    char text[96];
    float worst = 1;
    for (int i = 0; i < GRAPHED_FRAMES; i++)
        worst = fmaxf(worst, p->frame_ms[i]);
    (void)snprintf(text, sizeof text, "%.1f ms a frame, %.0f at worst", p->costs.ms, (double)worst);
    ui_graph(text, p->frame_ms, GRAPHED_FRAMES, (int)(p->frames % GRAPHED_FRAMES), 1.6f * worst);
    for (int jobs = 0; jobs < 2; jobs++) {
        for (int i = 0; i < MOST_ZONES && p->sums.names[i]; i++) {
            (void)snprintf(text, sizeof text, "%.2f ms", p->sums.zone_ms[i]);
            if (is_job(p->sums.names[i]) == jobs)
                ui_bar(p->sums.names[i], text, p->sums.zone_ms[i] / frame,
                       jobs ? JOB_COLOR : ZONE_COLOR);
        }
    }
    for (uint32_t i = 1; i < p->sums.thread_count; i++) {
        const double share = fmin(p->sums.thread_ms[i] / frame, 1);
        char name[32];
        (void)snprintf(name, sizeof name, "worker %u", i);
        (void)snprintf(text, sizeof text, "%.0f%% busy", 100 * share);
        ui_bar(name, text, share, JOB_COLOR);
    }
}

static bool count_piece(void *user, const fw_piece *piece)
{
    uint32_t *counts = user;
    counts[piece->state]++;
    return true;
}

void profile_draw(const profile *p, const scene *s)
{
    draw_times(p);
    const fw_view_stats view = fw_view_statistics(s->pipeline.view);
    const double budget = fw_view_description(s->pipeline.view)->memory_mb;
    const double used = (double)view.resident_bytes / 1e6;
    char text[96];
    (void)snprintf(text, sizeof text, "%.0f of %.0f MB", used, budget);
    ui_bar("memory", text, used / budget, MEMORY_COLOR);
    if (view.detail < s->savings.detail)
        ui_text(UI_WARNING, "The budget lowers detail to %.0f%%.", 100 * view.detail);
    uint32_t counts[FW_PIECE_REPLACED + 1] = {0};
    fw_view_pieces(s->pipeline.view, count_piece, counts);
    ui_text(UI_QUIET, "Pieces: %u wanted, %u queued", view.jobs, counts[FW_PIECE_QUEUED]);
}
