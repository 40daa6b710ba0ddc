/*
 * Mountain heights. Lengths are in wavelengths and heights in amplitudes until the last step.
 *
 * Broad, smooth ridges come first, with their slope. Gullies are then cut into them.
 */
#include "gen/v1/mountains.h"

#include "gen/noise/gullies.h"

OUT_OF_LINE void perlin_fields(const batch *b, int layer, const warp *pushed, fields *restrict out)
{
    cells around;
    locate(b, layer, pushed, &around);
    EACH_VECTOR(b->count)
    {
        store_field(out, i, perlin(&b->layers[layer], &around, i));
    }
}

/* |f|, rounded off near 0 so that its slope has no jump for the gullies to tear along. */
LANE_INLINE void fold(fields *folded, float rounding, size_t count)
{
    EACH_VECTOR(count)
    {
        const field f = load_field(folded, i);
        const vf size = vsqrt(f.value * f.value + rounding * rounding), sign = f.value / size;
        store_field(folded, i, (field){size - rounding, f.dx * sign, f.dz * sign});
    }
}

LANE_INLINE field add_scaled(field a, field b, vf scale)
{
    return (field){a.value + b.value * scale, a.dx + b.dx * scale, a.dz + b.dz * scale};
}

/* Sets the ground to the ridges alone, and its relief to how far up a valley's flank it lies. */
static void raise_ridges(const batch *b, const warp *pushed, ground *restrict g)
{
    /* Valleys follow the zero line of one noise, so they wind on and join up. */
    fields valleys, spurs, knolls;
    perlin_fields(b, FWI_LAYER_RIDGE, pushed, &valleys);
    perlin_fields(b, FWI_LAYER_RIDGE + 1, pushed, &spurs);
    perlin_fields(b, FWI_LAYER_RIDGE + 2, pushed, &knolls);
    fold(&valleys, 0.05f, b->count);
    fold(&spurs, 0.04f, b->count);
    EACH_VECTOR(b->count)
    {
        const field valley = load_field(&valleys, i), spur = load_field(&spurs, i);
        const vf reach = 1.0f / (valley.value + 0.27f), flank = valley.value * reach;
        const field crest = {0.36f - spur.value, -spur.dx, -spur.dz};
        const vf steepness = (0.72f + 1.35f * crest.value) * 0.27f * reach * reach;
        field f = {flank * 0.72f, valley.dx * steepness, valley.dz * steepness};
        f = add_scaled(f, crest, flank * 1.35f);
        f = add_scaled(f, load_field(&knolls, i), flank * 0.3f + 0.04f);
        store_field(&g->height, i, f);
        store(&g->relief[i], ramp(0, 0.16f, flank));
    }
}

static void raise_land(const batch *b, ground *restrict g)
{
    warp pushed;
    perlin_values(b, FWI_LAYER_WARP, NULL, pushed.x);
    perlin_values(b, FWI_LAYER_WARP + 1, NULL, pushed.z);
    EACH_VECTOR(b->count)
    {
        store(&pushed.x[i], load(&pushed.x[i]) * 0.42f);
        store(&pushed.z[i], load(&pushed.z[i]) * 0.42f);
    }
    raise_ridges(b, &pushed, g);

    LANE_ALIGNED float continents[BATCH], coasts[BATCH], ranges[BATCH];
    perlin_values(b, FWI_LAYER_LAND, &pushed, continents);
    perlin_values(b, FWI_LAYER_LAND + 1, &pushed, coasts);
    perlin_values(b, FWI_LAYER_RANGE, &pushed, ranges);
    EACH_VECTOR(b->count)
    {
        const vf land = load(&continents[i]) + load(&coasts[i]) * 0.35f + 0.22f;
        const vf range = ramp(-0.3f, 0.15f, load(&ranges[i])) * 0.55f + 0.45f;
        const vf lift = ramp(-0.12f, 0.16f, land) * range;
        const vf shelf = vmin(land, splat(0)) * 0.22f + vmax(land, splat(0)) * 0.04f - 0.026f;
        const vf scale = lift * 0.93f + 0.07f;
        const field f = load_field(&g->height, i);
        store_field(&g->height, i, (field){f.value * scale + shelf, f.dx * scale, f.dz * scale});
        store(&g->relief[i], ramp(-0.2f, 0.36f, f.value * scale) * load(&g->relief[i]));
    }
}

/* Writes whole vectors. */
static void sample_batch(const fwi_mountains *mountains, const batch *b, float *restrict out)
{
    static const float depths[FWI_LAYER_BUMP - FWI_LAYER_GULLY] = {0.19f,  0.16f, 0.125f,
                                                                   0.095f, 0.07f, 0.055f};
    ground g;
    raise_land(b, &g);
    for (int layer = FWI_LAYER_GULLY; layer < FWI_LAYER_BUMP; layer++)
        cut_gullies(b, layer, depths[layer - FWI_LAYER_GULLY], &g);

    LANE_ALIGNED float bumps[FWI_LAYER_COUNT - FWI_LAYER_BUMP][BATCH];
    for (int layer = FWI_LAYER_BUMP; layer < FWI_LAYER_COUNT; layer++)
        perlin_values(b, layer, NULL, bumps[layer - FWI_LAYER_BUMP]);
    EACH_VECTOR(b->count)
    {
        const vf rough = load(&g.relief[i]) + 0.3f;
        const vf bump = load(&bumps[0][i]) * 0.012f +
                        (load(&bumps[1][i]) * 0.0016f + load(&bumps[2][i]) * 0.0004f) * rough;
        const vf height = vmin(vmax(load(&g.height.value[i]) + bump, splat(FWI_MOUNTAINS_LOWEST)),
                               splat(FWI_MOUNTAINS_HIGHEST));
        store(&out[i], height * mountains->amplitude + mountains->base);
    }
}

typedef struct mountain_grid {
    const fwi_mountains *mountains;
    float *out;
    size_t pitch;
} mountain_grid;

static void sample_part(const void *context, const batch *b, size_t first)
{
    const mountain_grid *grid = context;
    LANE_ALIGNED float heights[BATCH];
    sample_batch(grid->mountains, b, heights);
    copy_batch(b, heights, &grid->out[first], grid->pitch);
}

void FWI_KERNEL(fwi_mountains_grid)(const fwi_mountains *mountains, const fw_axis *x,
                                    const fw_axis *z, float *out)
{
    strip_coordinates strips[FWI_LAYER_COUNT];
    sample_in_batches(mountains->layers, FWI_LAYER_COUNT, strips, x, z, x->count, sample_part,
                      &(mountain_grid){mountains, out, x->count});
}

void FWI_KERNEL(fwi_mountains_points)(const fwi_mountains *mountains, const fwi_points *points,
                                      float out[FWI_MOST_POINTS])
{
    const batch b = {.layers = mountains->layers, .count = points->x.count, .points = points};
    sample_batch(mountains, &b, out);
}
