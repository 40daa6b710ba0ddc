#include "world/ground/water_paint.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

#define MURKY_DEPTH 2.2f /* where the bed is half hidden */
#define DAMP_HEIGHT 0.3f /* of the dark band on a bank */

/* Between samples that are farther apart lie whole catchments, so no river is drawn as a line. */
#define COARSEST_LINES 16000.0f

enum { PATCH_SAMPLES = FWI_PATCH_PITCH * FWI_PATCH_PITCH };

void fwi_patch_find_water(const fw_world *world, const fw_axis *x, const fw_axis *z,
                          fwi_patch *patch)
{
    patch->has_water = false;
    if (!fwi_may_have_inland_water(world))
        return;
    for (size_t n = 0; !patch->has_land && n < PATCH_SAMPLES; n++) {
        patch->water[n] = -INFINITY;
        patch->flow_x[n] = patch->flow_z[n] = patch->widths[n] = 0;
    }
    fwi_lakes_apply(world, x, z, patch->water, patch->flow_x, patch->flow_z);
    int has_water = 0;
    for (size_t n = 0; n < PATCH_SAMPLES; n++) {
        const int is_wet = patch->water[n] > patch->heights[n];
        patch->cover[n] = is_wet ? 0 : patch->cover[n];
        has_water |= is_wet | (patch->widths[n] > 0);
    }
    patch->has_water = has_water;
}

/* Moves the first `count` bytes of a colour or a normal that share of the way to `to`. */
static void blend_texel(uint32_t *texel, const uint8_t *to, int count, float share)
{
    uint8_t *bytes = (uint8_t *)texel;
    for (int k = 0; k < count; k++)
        bytes[k] = (uint8_t)((float)bytes[k] + (float)(to[k] - bytes[k]) * share + 0.5f);
}

/* Water hides the relief of its bed, and has no canopy. */
static void level_out(fwi_patch *patch, size_t n, float share)
{
    blend_texel(&patch->normals[n], (const uint8_t[]){128, 255, 128, 0}, 4, share);
}

/* Wet ground is darker. On facets the band along a shore would be a row of teeth. */
static void dampen(const fw_world *world, uint32_t *color, float share)
{
    if (world->desc->terrain.shading != FW_SHADING_FLAT)
        blend_texel(color, (const uint8_t[]){0, 0, 0}, 3, 0.22f * share);
}

static float murk_at(float depth)
{
    return depth > 0 ? depth / (depth + MURKY_DEPTH) : 0;
}

/* What lies under the sea already has the sea's share of the colour. */
static void tint_bed(const fw_world *world, fwi_patch *patch, size_t n, float weight)
{
    const fw_materials *m = &world->desc->materials;
    const float depth = patch->water[n] - patch->heights[n];
    const float murk = murk_at(depth), before = murk_at(fwi_sea_height(world) - patch->heights[n]);
    const float added = weight * (murk - before) / fwi_maxf(1 - before, 1e-3f);
    uint32_t *color = &patch->colors[n];
    if (!patch->has_land && before == 0) /* the generator knew of no water, and painted a meadow */
        blend_texel(color, m->sand, 3, fwi_minf(0.2f + depth, 0.6f));
    if (before == 0)
        dampen(world, color, weight);
    blend_texel(color, m->shallows, 3, fwi_minf(1.35f * added, 1));
    blend_texel(color, m->deeps, 3, added * murk * murk);
    level_out(patch, n, added);
}

/* From afar a river shows as much of the sky as of its bed. */
uint32_t fwi_river_line_color(const fw_world *world, bool is_chart)
{
    const fw_materials *m = &world->desc->materials;
    uint32_t color;
    memcpy(&color, m->shallows, sizeof color);
    blend_texel(&color, (const uint8_t[]){76, 124, 196}, 3, 0.65f);
    if (is_chart) /* darker than lit land, as ink is */
        blend_texel(&color, (const uint8_t[]){22, 74, 150}, 3, 0.7f);
    return color;
}

static void tint_line(const fw_world *world, fwi_patch *patch, size_t n, float cover, bool is_chart)
{
    const uint32_t color = fwi_river_line_color(world, is_chart);
    blend_texel(&patch->colors[n], (const uint8_t *)&color, 3, cover);
    level_out(patch, n, cover);
}

static bool takes_lines(const fwi_patch *patch, size_t n, float sea)
{
    return patch->heights[n] > sea &&
           (patch->water[n] <= patch->heights[n] || fwi_patch_flows(patch, n));
}

/* The integral of a tent from -1 to 1. */
static float under_tent(float t)
{
    const float rest = fwi_maxf(1 - fabsf(t), 0);
    return t < 0 ? rest * rest / 2 : 1 - rest * rest / 2;
}

/* The share of a sample that a band covers, whose middle is that far away. All are in steps. */
static float band_cover(float distance, float width)
{
    return under_tent(distance + width / 2) - under_tent(distance - width / 2);
}

/* A brook is brighter than the land around it, so it stays in sight at less than a sample's width.
 */
static float apparent_width(float steps)
{
    return fwi_maxf(steps, fwi_minf(3 * steps, 0.6f));
}

/* From 0 for a river that the samples would miss, to 1 for one whose bed they show. */
static float resolved_share(float width, float step)
{
    return (float)fwi_ease((width / step - 1.5) / 1.5);
}

typedef struct river_lines {
    fw_axis x, z;
    float step, least_width;
    bool is_chart;
    float *cover;
    size_t pitch;
} river_lines;

static void span_of_line(const fw_axis *axis, double a, double b, double reach, uint32_t out[2])
{
    const double first = fwi_axis_at(axis, 0);
    out[0] =
        (uint32_t)fwi_clamp(ceil((fwi_min(a, b) - reach - first) / axis->step), 0, axis->count);
    out[1] = (uint32_t)fwi_clamp(floor((fwi_max(a, b) + reach - first) / axis->step) + 1, 0,
                                 axis->count);
}

/* A line fades in from the least width, so that it has no abrupt start. */
static void draw_river_piece(void *user, const fwi_river_piece *piece)
{
    const river_lines *l = user;
    const float size = piece->width / l->least_width, steps = piece->width / l->step;
    const float width =
        l->is_chart ? fwi_maxf(steps, fwi_minf(0.8f * sqrtf(size), 2.2f)) : apparent_width(steps);
    const float strength =
        (float)fwi_clamp(2 * size - 1.6, 0, 1) * (1 - resolved_share(piece->width, l->step));
    const float boost = l->is_chart ? 1.3f : 1;
    const fw_vec3 along = {piece->to.x - piece->from.x, 0, piece->to.z - piece->from.z};
    const double reach = (width / 2 + 1) * l->step, squared = fwi_max(fwi_dot(along, along), 1e-9);
    uint32_t across[2], down[2];
    span_of_line(&l->x, piece->from.x, piece->to.x, reach, across);
    span_of_line(&l->z, piece->from.z, piece->to.z, reach, down);
    for (uint32_t j = down[0]; j < down[1]; j++) {
        for (uint32_t i = across[0]; i < across[1]; i++) {
            fw_vec3 away = {fwi_axis_at(&l->x, i) - piece->from.x, 0,
                            fwi_axis_at(&l->z, j) - piece->from.z};
            away = fwi_along(away, along, -fwi_clamp(fwi_dot(away, along) / squared, 0, 1));
            const float distance = (float)sqrt(fwi_dot(away, away)) / l->step;
            float *cover = &l->cover[j * l->pitch + i];
            *cover =
                fwi_maxf(*cover, fwi_minf(boost * (strength * band_cover(distance, width)), 1));
        }
    }
}

/* `l.cover` starts at 0. */
static bool cover_with_lines(const fw_world *world, river_lines l)
{
    const fwi_generator *generator = world->generator;
    const double rim = 3.0 * l.step;
    const fw_region region = {fwi_axis_at(&l.x, 0) - rim, fwi_axis_at(&l.z, 0) - rim,
                              fwi_axis_at(&l.x, l.x.count - 1) + rim,
                              fwi_axis_at(&l.z, l.z.count - 1) + rim};
    return l.step > COARSEST_LINES ||
           generator->ops->river_pieces(generator, region, l.least_width, draw_river_piece, &l);
}

static bool draw_river_lines(const fw_world *world, river_lines l, fwi_patch *patch)
{
    if (!patch->has_land)
        return true;
    l.x = fwi_patch_needed_axis(l.x);
    l.z = fwi_patch_needed_axis(l.z);
    l.cover = memset(patch->weights, 0, sizeof patch->weights);
    l.pitch = FWI_PATCH_PITCH;
    if (!cover_with_lines(world, l))
        return false;
    const float sea = fwi_sea_height(world);
    for (size_t n = 0; n < PATCH_SAMPLES; n++)
        if (l.cover[n] > 0 && takes_lines(patch, n, sea))
            tint_line(world, patch, n, l.cover[n], l.is_chart);
    return true;
}

static void paint_water_sample(const fw_world *world, fwi_patch *patch, size_t n, float step)
{
    const float sea = fwi_sea_height(world), width = patch->widths[n];
    const float above = patch->heights[n] - patch->water[n];
    const bool is_river = width > 0 && takes_lines(patch, n, -INFINITY);
    const float resolved = is_river ? resolved_share(width, step) : 1;
    if (fwi_is_wet(patch->water[n], patch->heights[n], sea))
        tint_bed(world, patch, n, resolved);
    else if (above >= 0 && above < DAMP_HEIGHT && patch->water[n] > sea)
        dampen(world, &patch->colors[n], resolved * (1 - above / DAMP_HEIGHT));
    if (resolved < 1 && step <= FWI_FAR_FROM_BANKS / 2 && takes_lines(patch, n, sea))
        tint_line(world, patch, n,
                  (1 - resolved) * band_cover((patch->banks[n] + width / 2) / step,
                                              apparent_width(width / step)),
                  false);
}

/* Far apart, samples may all be too far from a river to know of it, so its line is looked up. */
bool fwi_patch_paint_water(const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch)
{
    const float step = (float)fwi_max(x.step, z.step);
    for (uint32_t j = 0; patch->has_water && j < FWI_PATCH_SIDE; j++)
        for (size_t n = fwi_patch_index(0, j); n <= fwi_patch_index(FWI_PATCH_STEPS, j); n++)
            if (patch->water[n] > -INFINITY ||
                (patch->widths[n] > 0 && patch->banks[n] < 1.5f * step))
                paint_water_sample(world, patch, n, step);
    return step <= FWI_FAR_FROM_BANKS / 2 ||
           draw_river_lines(world, (river_lines){x, z, step, .least_width = step / 24}, patch);
}

static river_lines chart_lines(fw_axis x, fw_axis z)
{
    const float step = (float)fwi_max(x.step, z.step);
    return (river_lines){x, z, step, fwi_minf(0.65f * sqrtf(step), 30), .is_chart = true};
}

bool fwi_patch_chart_rivers(const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch)
{
    return draw_river_lines(world, chart_lines(x, z), patch);
}

bool fwi_chart_rivers(const fw_world *world, fw_axis x, fw_axis z, float *out_cover)
{
    river_lines l = chart_lines(x, z);
    l.cover = memset(out_cover, 0, (size_t)x.count * z.count * sizeof *out_cover);
    l.pitch = x.count;
    return cover_with_lines(world, l);
}
