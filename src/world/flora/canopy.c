#include "world/flora/canopy.h"

#include "base/maths.h"
#include "world/flora/trees.h"

#include <string.h>

#define CROWN_REACH 1.5 /* in tree heights */
#define CROWN_PEAK                                                                                 \
    0.4244f /* 3 / (pi * CROWN_REACH^2), so that a hump holds its tree's squared height */
#define TALLEST_SPREAD 60 /* metres; it bounds the search for trees around a grid */

typedef struct grid {
    const fw_world *world;
    const fw_axis *x, *z;
    float *values;
} grid;

static fw_region region_of(const grid *g, double margin)
{
    return (fw_region){fwi_axis_at(g->x, 0) - margin, fwi_axis_at(g->z, 0) - margin,
                       fwi_axis_at(g->x, g->x->count - 1) + margin,
                       fwi_axis_at(g->z, g->z->count - 1) + margin};
}

/* The first sample at or after a coordinate, or the count. */
static uint32_t sample_from(const fw_axis *axis, double at)
{
    return (uint32_t)ceil(fwi_clamp((at - fwi_axis_at(axis, 0)) / axis->step, 0, axis->count));
}

static bool clear_circle(void *user, const fw_site *site)
{
    const grid *g = user;
    const fw_vec3 at = site->position;
    for (uint32_t j = sample_from(g->z, at.z - site->radius);
         j < sample_from(g->z, at.z + site->radius); j++) {
        const double down = fwi_axis_at(g->z, j) - at.z;
        const double half = sqrt(fwi_max(site->radius * site->radius - down * down, 0));
        for (uint32_t i = sample_from(g->x, at.x - half); i < sample_from(g->x, at.x + half); i++)
            g->values[j * g->x->count + i] = 0;
    }
    return true;
}

bool fwi_canopy_room(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    const fw_trees_desc *trees = &world->desc->trees;
    const uint32_t west = sample_from(x, world->bounds.x0), east = sample_from(x, world->bounds.x1);
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
    for (uint32_t j = sample_from(z, world->bounds.z0); j < sample_from(z, world->bounds.z1); j++) {
        for (uint32_t i = west; i < east; i++)
            out[j * x->count + i] = 1;
        for (uint32_t i = west; trees->mask.rgba && i < east; i++)
            out[j * x->count + i] = fwi_flora_mask(world, fwi_axis_at(x, i), fwi_axis_at(z, j));
    }

    grid g = {world, x, z, out};
    double widest = 0;
    clear_circle(&g, &(fw_site){.radius = trees->clearing});
    for (uint32_t kind = 0; kind < trees->site_count; kind++)
        widest = fwi_max(widest, trees->sites[kind].radius);
    /* At wider steps no sample would show a site, and there would be many to find. */
    if (widest <= x->step / 2 || widest <= z->step / 16)
        return true;
    const fw_result result = fw_world_sites(world, region_of(&g, widest), clear_circle, &g, NULL);
    return result != FW_ERROR_TERRAIN && result != FW_ERROR_OUT_OF_MEMORY;
}

/* Spreads `amount` evenly over the samples within `reach`, which is at least half a step. */
static void spread(const grid *g, double x, double z, double reach, double amount)
{
    const float share = (float)(amount / (4 * reach * reach));
    for (uint32_t j = sample_from(g->z, z - reach); j < sample_from(g->z, z + reach); j++)
        for (uint32_t i = sample_from(g->x, x - reach); i < sample_from(g->x, x + reach); i++)
            g->values[j * g->x->count + i] += share;
}

/* Spreads a tree's squared height over a round hump, whose peak is the same for every height. */
static void spread_crown(const grid *g, double x, double z, double height)
{
    const double radius = CROWN_REACH * fwi_min(height, TALLEST_SPREAD);
    const float per_square = (float)(1 / (radius * radius));
    const uint32_t west = sample_from(g->x, x - radius), east = sample_from(g->x, x + radius);
    const float first = (float)(fwi_axis_at(g->x, west) - x), step = (float)g->x->step;
    for (uint32_t j = sample_from(g->z, z - radius); j < sample_from(g->z, z + radius); j++) {
        const float down = (float)(fwi_axis_at(g->z, j) - z);
        for (uint32_t i = west; i < east; i++) {
            const float across = first + (float)(i - west) * step;
            const float inside = fwi_maxf(1 - (across * across + down * down) * per_square, 0);
            g->values[j * g->x->count + i] += CROWN_PEAK * inside * inside;
        }
    }
}

static double step_of(const grid *g)
{
    return fwi_max(g->x->step, g->z->step);
}

static bool spread_plot(void *user, const fwi_plot *plot)
{
    const grid *g = user;
    const double step = step_of(g);
    if (step >= FWI_PLOT / 2) {
        const fw_region r = fwi_plot_region(plot);
        spread(g, (r.x0 + r.x1) / 2, (r.z0 + r.z1) / 2, step, plot->crowns);
        return true;
    }
    for (uint32_t i = plot->first; i < plot[1].first; i++) {
        const fw_listed_tree tree = fwi_listed_tree(&g->world->flora->listed, plot, i);
        const double height = g->world->flora->species[tree.species].height * tree.scale;
        if (height > step)
            spread_crown(g, tree.x, tree.z, height);
        else
            spread(g, tree.x, tree.z, step, height * height);
    }
    return true;
}

void fwi_canopy_listed(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    grid g = {world, x, z, out};
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
    const double tallest = fwi_min(world->flora->reaches[0].height, TALLEST_SPREAD);
    const double reach = fwi_max(step_of(&g), CROWN_REACH * tallest);
    fwi_listed_plots(&world->flora->listed, region_of(&g, reach), spread_plot, &g);
}
