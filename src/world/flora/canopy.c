#include "world/flora/canopy.h"

#include "base/maths.h"
#include "world/flora/trees.h"

#include <string.h>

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
    return widest <= x->step / 2 || widest <= z->step / 16 ||
           fw_world_sites(world, region_of(&g, widest), clear_circle, &g, NULL) != FW_ERROR_TERRAIN;
}

/* Spreads `amount` evenly over the samples within `reach`, which is at least half a step. */
static void spread(const grid *g, double x, double z, double reach, double amount)
{
    const float share = (float)(amount / (4 * reach * reach));
    for (uint32_t j = sample_from(g->z, z - reach); j < sample_from(g->z, z + reach); j++)
        for (uint32_t i = sample_from(g->x, x - reach); i < sample_from(g->x, x + reach); i++)
            g->values[j * g->x->count + i] += share;
}

static double reach_of(const grid *g)
{
    return fwi_max(fwi_max(g->x->step, g->z->step), 0.6 * g->world->desc->trees.height);
}

static bool spread_plot(void *user, const fwi_plot *plot)
{
    const grid *g = user;
    const double reach = reach_of(g);
    if (reach >= FWI_PLOT / 2) {
        const fw_region r = fwi_plot_region(plot);
        spread(g, (r.x0 + r.x1) / 2, (r.z0 + r.z1) / 2, reach, plot->crowns);
        return true;
    }
    for (uint32_t i = plot->first; i < plot[1].first; i++) {
        const fw_listed_tree tree = fwi_listed_tree(&g->world->flora->listed, plot, i);
        const double height = g->world->flora->species[tree.species].height * tree.scale;
        spread(g, tree.x, tree.z, reach, height * height);
    }
    return true;
}

void fwi_canopy_listed(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    grid g = {world, x, z, out};
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
    fwi_listed_plots(&world->flora->listed, region_of(&g, reach_of(&g)), spread_plot, &g);
}
