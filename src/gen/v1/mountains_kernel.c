/*
 * Mountain heights. Lengths are in wavelengths and heights in amplitudes until the last step.
 *
 * Broad, smooth ridges come first, with their slope. Each gully layer then lays waves across
 * that slope, so its troughs run downhill, and adds their own slope for the next layer to follow.
 * That branches like erosion, yet every sample stands alone.
 */
#include "gen/v1/mountain_batch.h"

/* A value with its slope. */
typedef struct field {
    vf value, dx, dz;
} field;

/* The same for each sample of a batch. */
typedef struct fields {
    LANE_ALIGNED float value[BATCH], dx[BATCH], dz[BATCH];
} fields;

typedef struct ground {
    fields height;
    LANE_ALIGNED float relief[BATCH]; /* 0 on valley floors and sea beds, 1 in the mountains */
} ground;

LANE_INLINE field load_field(const fields *from, size_t i)
{
    return (field){load(&from->value[i]), load(&from->dx[i]), load(&from->dz[i])};
}

LANE_INLINE void store_field(fields *to, size_t i, field f)
{
    store(&to->value[i], f.value);
    store(&to->dx[i], f.dx);
    store(&to->dz[i], f.dz);
}

LANE_INLINE vf blend(const vf corners[4], vf u, vf v)
{
    return lerp(lerp(corners[0], corners[1], u), lerp(corners[2], corners[3], u), v);
}

LANE_INLINE field perlin(const fwi_mountain_layer *l, const cells *in, size_t i)
{
    const vf u = load(&in->at.fraction[0][i]), v = load(&in->at.fraction[1][i]);
    vf gu[4], gv[4], dot[4];
    for (int c = 0; c < 4; c++) {
        gu[c] = random_at(in, c, 0, i);
        gv[c] = random_at(in, c, 1, i);
        dot[c] = gu[c] * (u - (float)(c & 1)) + gv[c] * (v - (float)(c >> 1));
    }
    const vf fu = FADE(u), fv = FADE(v);
    const vf bu = u * (u - 1.0f), bv = v * (v - 1.0f);
    const vf du = blend(gu, fu, fv) + 30.0f * bu * bu * lerp(dot[1] - dot[0], dot[3] - dot[2], fv);
    const vf dv = blend(gv, fu, fv) + 30.0f * bv * bv * lerp(dot[2] - dot[0], dot[3] - dot[1], fu);
    return (field){blend(dot, fu, fv), du * l->along - dv * l->across,
                   du * l->across + dv * l->along};
}

OUT_OF_LINE void perlin_values(const batch *b, int layer, const warp *pushed, float *restrict out)
{
    cells around;
    locate(b, layer, pushed, &around);
    EACH_VECTOR(b->count)
    {
        store(&out[i], perlin(&b->layers[layer], &around, i).value);
    }
}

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

/* Close to sin(2 pi t): two parabolas. */
LANE_INLINE vf wave(vf t)
{
    t = t - vfloor(t + 0.5f);
    return t * (8.0f - 16.0f * vabs(t));
}

/* One layer of gullies. */
typedef struct gullies {
    LANE_ALIGNED float x[BATCH], z[BATCH]; /* along the contour */
    LANE_ALIGNED float phases[4][BATCH]; /* of the wave that each corner sends along the contour */
    LANE_ALIGNED float sine[BATCH], cosine[BATCH];
} gullies;

/* The contour shortens on level ground, which has no downhill to follow. */
LANE_INLINE void find_contours(const fields *height, size_t count, gullies *restrict out)
{
    EACH_VECTOR(count)
    {
        const field f = load_field(height, i);
        const vf shorten = 1.0f / vsqrt(f.dx * f.dx + f.dz * f.dz + 0.12f);
        store(&out->x[i], -f.dz * shorten);
        store(&out->z[i], f.dx * shorten);
    }
}

LANE_INLINE void find_phases(const fwi_mountain_layer *l, const cells *in, size_t count,
                             gullies *restrict w)
{
    const float along = l->along / l->frequency, across = l->across / l->frequency;
    EACH_VECTOR(count)
    {
        const vf u = load(&in->at.fraction[0][i]), v = load(&in->at.fraction[1][i]);
        const vf cx = load(&w->x[i]), cz = load(&w->z[i]);
        const vf cu = cx * along + cz * across, cv = cz * along - cx * across;
        for (int c = 0; c < 4; c++)
            store(&w->phases[c][i], (u - (float)(c & 1) + random_at(in, c, 0, i) * 0.5f) * cu +
                                        (v - (float)(c >> 1) + random_at(in, c, 1, i) * 0.5f) * cv);
    }
}

LANE_INLINE void blend_waves(const cells *in, size_t count, gullies *restrict w)
{
    EACH_VECTOR(count)
    {
        vf sines[4], cosines[4];
        for (int c = 0; c < 4; c++) {
            sines[c] = wave(load(&w->phases[c][i]));
            cosines[c] = wave(load(&w->phases[c][i]) + 0.25f);
        }
        const vf u = load(&in->at.fraction[0][i]), v = load(&in->at.fraction[1][i]);
        const vf fu = u * u * (3.0f - 2.0f * u), fv = v * v * (3.0f - 2.0f * v);
        store(&w->sine[i], blend(sines, fu, fv));
        store(&w->cosine[i], blend(cosines, fu, fv));
    }
}

OUT_OF_LINE void cut_gullies(const batch *b, int layer, float depth, ground *restrict g)
{
    const fwi_mountain_layer *l = &b->layers[layer];
    const float size_of_layer = 2 / l->frequency;
    cells around;
    gullies w;
    find_contours(&g->height, b->count, &w);
    locate(b, layer, NULL, &around);
    find_phases(l, &around, b->count, &w);
    blend_waves(&around, b->count, &w);
    EACH_VECTOR(b->count)
    {
        const vf cx = load(&w.x[i]), cz = load(&w.z[i]);
        const vf sine = load(&w.sine[i]), cosine = load(&w.cosine[i]);

        /* Half the angle's sine has a crease where the wave has its crest: a sharp spur. */
        const vf size = vsqrt(sine * sine + cosine * cosine + 1e-6f);
        const vf crest = 0.24f + 0.44f * (cx * cx + cz * cz); /* or summits grow needles */
        const vf spur = crest - vsqrt(vmax(0.5f - 0.5f * cosine / size, splat(0)));
        const vf strength = load(&g->relief[i]) * depth, steepen = sine * strength * -5.5f;
        const field f = load_field(&g->height, i);
        store_field(&g->height, i,
                    (field){f.value + spur * size * strength * size_of_layer, f.dx + cx * steepen,
                            f.dz + cz * steepen});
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

static void sample_strip(const fwi_mountains *mountains, batch *b, size_t row_count, float *out,
                         size_t pitch)
{
    const size_t most_rows = BATCH / b->width;
    for (b->first_row = 0; b->first_row < row_count; b->first_row += most_rows) {
        const size_t left = row_count - b->first_row, rows = left < most_rows ? left : most_rows;
        LANE_ALIGNED float heights[BATCH];
        b->count = rows * b->width;
        sample_batch(mountains, b, heights);
        for (size_t j = 0; j < rows; j++)
            memcpy(&out[(b->first_row + j) * pitch], &heights[j * b->width],
                   b->width * sizeof *out);
    }
}

void FWI_KERNEL(fwi_mountains_grid)(const fwi_mountains *mountains, const fw_axis *x,
                                    const fw_axis *z, float *out)
{
    enum { STRIP = 16 }; /* a batch that is nearly square lies in one cell most often */
    coordinates columns[FWI_LAYER_COUNT], rows[FWI_LAYER_COUNT];
    batch b = {.layers = mountains->layers, .columns = columns, .rows = rows};
    fwi_places places;
    for (uint32_t top = 0, row_count; top < z->count; top += row_count) {
        row_count = fwi_minu(BATCH, z->count - top);
        fwi_places_of_axis(&places, z, top, row_count);
        for (int layer = 0; layer < FWI_LAYER_COUNT; layer++)
            split_z(&b.layers[layer], &places, &rows[layer]);

        for (uint32_t left = 0, width; left < x->count; left += width) {
            b.width = width = fwi_minu(STRIP, x->count - left);
            fwi_places_of_axis(&places, x, left, width);
            for (int layer = 0; layer < FWI_LAYER_COUNT; layer++)
                split_x(&b.layers[layer], &places, &columns[layer]);
            sample_strip(mountains, &b, row_count, &out[(size_t)top * x->count + left], x->count);
        }
    }
}

void FWI_KERNEL(fwi_mountains_points)(const fwi_mountains *mountains, const fwi_points *points,
                                      float out[FWI_MOST_POINTS])
{
    const batch b = {.layers = mountains->layers, .count = points->x.count, .points = points};
    sample_batch(mountains, &b, out);
}
