#include "viewer/profile.h"

#include "viewer/ui.h"

#include <math.h>

#define SPELL_MS 400

bool profile_frame(profile *p, scene *s)
{
    const double now = clock_ms();
    if (p->frames == 0)
        p->frame_at = p->spell_at = now;
    p->frame_ms[p->frames++ % GRAPHED_FRAMES] = (float)(now - p->frame_at);
    p->frame_at = now;
    if (p->frames > 1 && now - p->spell_at < SPELL_MS)
        return false;
    const double frames = (double)(p->frames - p->frames_before);
    const fw_gl_stats *gl = fw_gl_statistics(s->stage.gl);
    p->costs = (costs){(now - p->spell_at) / frames, gl->draws, (double)gl->triangles};
    p->sums = tracer_take_sums(&s->tracer);
    for (int i = 0; i < MOST_ZONES; i++)
        p->sums.zone_ms[i] /= frames;
    for (int i = 0; i < MOST_TRACED_THREADS; i++)
        p->sums.thread_ms[i] /= frames;
    p->spell_at = now;
    p->frames_before = p->frames;
    return true;
}

void profile_draw(const profile *p, const scene *s)
{
    const double frame = fmax(p->costs.ms, 0.001);
    char text[96];
    float worst = 1;
    for (int i = 0; i < GRAPHED_FRAMES; i++)
        worst = fmaxf(worst, p->frame_ms[i]);
    (void)snprintf(text, sizeof text, "%.1f ms a frame, %.0f at worst", p->costs.ms, (double)worst);
    ui_graph(text, p->frame_ms, GRAPHED_FRAMES, (int)(p->frames % GRAPHED_FRAMES), 1.5f * worst);
    for (int i = 0; i < MOST_ZONES && p->sums.names[i]; i++) {
        (void)snprintf(text, sizeof text, "%6.2f ms %s", p->sums.zone_ms[i], p->sums.names[i]);
        ui_bar(text, p->sums.zone_ms[i] / frame);
    }
    for (uint32_t i = 1; i < p->sums.thread_count; i++) {
        (void)snprintf(text, sizeof text, "%6.0f %%  worker %u", 100 * p->sums.thread_ms[i] / frame,
                       i);
        ui_bar(text, p->sums.thread_ms[i] / frame);
    }
    if (!s->stage.view)
        return;
    const fw_view_stats *view = fw_view_statistics(s->stage.view);
    const double budget = s->view.memory_mb ? s->view.memory_mb : 1024,
                 used = (double)view->resident_bytes / 1e6;
    (void)snprintf(text, sizeof text, "%6.0f MB of %.0f", used, budget);
    ui_bar(text, used / budget);
    (void)snprintf(text, sizeof text, "%u pieces, %u wanted; detail %.0f%%", view->pieces,
                   view->jobs, 100 * view->detail);
    ui_text(text);
}
