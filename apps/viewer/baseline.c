#include "viewer/baseline.h"

#include "common/clock.h"
#include "common/errors.h"

#include <farwood/edit.h>

#include <math.h>

/* The baselines never drop what they built, so the plot's size limits their memory. */
#define PLOT_SIDE 990
#define LEAST_MS 6

static bool holds(const cubes_plot *plot, fw_vec3 eye)
{
    const double half = plot->side / 2;
    return fmax(fabs(eye.x - plot->west - half), fabs(eye.z - plot->north - half)) <
           half - BASELINE_DISTANCE;
}

bool baseline_update(baseline *r, cubes_kind kind, const fw_world *world, fw_quality quality,
                     fw_vec3 eye, double seconds, fw_error *error)
{
    const uint64_t revision = fw_world_edit_statistics(world).revision;
    if (!r->cubes || r->kind != kind || r->revision != revision || !holds(&r->plot, eye)) {
        baseline_close(r);
        const cubes_plot plot = {world, eye.x - PLOT_SIDE / 2.0, eye.z - PLOT_SIDE / 2.0,
                                 PLOT_SIDE};
        r->cubes = r->renderers->create(kind, &plot, quality, error);
        r->kind = kind;
        r->plot = plot;
        r->revision = revision;
    }
    const cubes_reach reach = {eye, eye, BASELINE_DISTANCE,
                               clock_ms() + fmax(seconds * 1000 / 3, LEAST_MS)};
    bool done = false;
    const bool built = r->cubes && r->renderers->build(r->cubes, &reach, &done, error);
    r->ready = built && (r->ready || done);
    return built;
}

bool baseline_draw(const baseline *r, const pipeline *s, fw_gl_stats *out_stats, fw_error *error)
{
    fw_frame backdrop = *s->frame;
    backdrop.block_count = backdrop.fading_block_count = 0;
    const bool drawn = r->renderers->draw(r->cubes, s, &backdrop, out_stats, error);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(0); /* or the renderer would restore this program after it is deleted */
    return drawn;
}

void baseline_close(baseline *r)
{
    if (r->cubes)
        r->renderers->destroy(r->cubes);
    *r = (baseline){.renderers = r->renderers};
}
