/*
 * Mountain heights. Lengths are in wavelengths and heights in amplitudes until the last step.
 *
 * Broad, smooth ridges come first, with their slope. Each gully layer then lays waves across
 * that slope, so its troughs run downhill, and adds their own slope for the next layer to follow.
 * That branches like erosion, yet every sample stands alone.
 */
#include "gen/v1/mountains.h"

#include "gen/noise/lattice.h"

enum { STRIP = 72 };

/* A turned coordinate is a part from x plus a part from z, each split on its own. */
typedef struct column_parts {
    uint32_t cell[2][STRIP];
    float fraction[2][STRIP];
} column_parts;

typedef struct row {
    const fwi_mountain_layer *layers;
    const column_parts *columns;
    split parts[FWI_LAYER_COUNT][2];
    float height[STRIP], dx[STRIP], dz[STRIP];
    float relief[STRIP]; /* 0 on valley floors and sea beds, 1 in the mountains */
} row;

typedef struct place {
    vu corners[4]; /* hashes */
    vf u, v;       /* within the cell */
} place;

/* A value with its slope. */
typedef struct field {
    vf value, dx, dz;
} field;

LANE_INLINE place locate(const row *r, int layer, uint32_t i, vf warp_x, vf warp_z)
{
    const fwi_mountain_layer *l = &r->layers[layer];
    const column_parts *column = &r->columns[layer];
    const split *part = r->parts[layer];
    const vf u =
        load(&column->fraction[0][i]) + part[0].fraction + (warp_x * l->along + warp_z * l->across);
    const vf v =
        load(&column->fraction[1][i]) + part[1].fraction + (warp_z * l->along - warp_x * l->across);
    const vf cell_u = vfloor(u), cell_v = vfloor(v);
    const vu u0 = (load_u(&column->cell[0][i]) + part[0].cell + to_int(cell_u)) * STRIDE_X;
    const vu v0 = (load_u(&column->cell[1][i]) + part[1].cell + to_int(cell_v)) * STRIDE_Z;
    const vu u1 = u0 + STRIDE_X, near = v0 ^ l->seed, far = (v0 + STRIDE_Z) ^ l->seed;
    return (place){
        {hash_point(u0 ^ near), hash_point(u1 ^ near), hash_point(u0 ^ far), hash_point(u1 ^ far)},
        u - cell_u,
        v - cell_v};
}

LANE_INLINE vf blend(const vf corners[4], vf u, vf v)
{
    return lerp(lerp(corners[0], corners[1], u), lerp(corners[2], corners[3], u), v);
}

LANE_INLINE field perlin(const row *r, int layer, uint32_t i, vf warp_x, vf warp_z)
{
    const place p = locate(r, layer, i, warp_x, warp_z);
    vf gu[4], gv[4], dot[4];
    for (int c = 0; c < 4; c++) {
        gu[c] = component(p.corners[c], 0);
        gv[c] = component(p.corners[c], 1);
        dot[c] = gu[c] * (p.u - (float)(c & 1)) + gv[c] * (p.v - (float)(c >> 1));
    }
    const vf fu = FADE(p.u), fv = FADE(p.v);
    const vf bu = p.u * (p.u - 1.0f), bv = p.v * (p.v - 1.0f);
    const vf du = blend(gu, fu, fv) + 30.0f * bu * bu * lerp(dot[1] - dot[0], dot[3] - dot[2], fv);
    const vf dv = blend(gv, fu, fv) + 30.0f * bv * bv * lerp(dot[2] - dot[0], dot[3] - dot[1], fu);
    const fwi_mountain_layer *l = &r->layers[layer];
    return (field){blend(dot, fu, fv), du * l->along - dv * l->across,
                   du * l->across + dv * l->along};
}

LANE_INLINE vf plain(const row *r, int layer, uint32_t i)
{
    return perlin(r, layer, i, splat(0), splat(0)).value;
}

/* |f|, rounded off near 0 so that its slope has no jump for the gullies to tear along. */
LANE_INLINE field fold(field f, float rounding)
{
    const vf size = vsqrt(f.value * f.value + rounding * rounding), sign = f.value / size;
    return (field){size - rounding, f.dx * sign, f.dz * sign};
}

LANE_INLINE field add_scaled(field a, field b, vf scale)
{
    return (field){a.value + b.value * scale, a.dx + b.dx * scale, a.dz + b.dz * scale};
}

static void raise_land(row *r, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf wx = plain(r, FWI_LAYER_WARP, i) * 0.42f;
        const vf wz = plain(r, FWI_LAYER_WARP + 1, i) * 0.42f;
        const vf land = perlin(r, FWI_LAYER_LAND, i, wx, wz).value +
                        perlin(r, FWI_LAYER_LAND + 1, i, wx, wz).value * 0.35f + 0.22f;
        const vf range =
            ramp(-0.3f, 0.15f, perlin(r, FWI_LAYER_RANGE, i, wx, wz).value) * 0.55f + 0.45f;
        const vf lift = ramp(-0.12f, 0.16f, land) * range;

        /* Valleys follow the zero line of one noise, so they wind on and join up. */
        const field valley = fold(perlin(r, FWI_LAYER_RIDGE, i, wx, wz), 0.05f);
        const vf reach = 1.0f / (valley.value + 0.27f), flank = valley.value * reach;
        field f = {flank * 0.72f, valley.dx, valley.dz};
        const field spur = fold(perlin(r, FWI_LAYER_RIDGE + 1, i, wx, wz), 0.04f);
        const field crest = {0.36f - spur.value, -spur.dx, -spur.dz};
        const vf steepness = (0.72f + 1.35f * crest.value) * 0.27f * reach * reach;
        f.dx = f.dx * steepness;
        f.dz = f.dz * steepness;
        f = add_scaled(f, crest, flank * 1.35f);
        f = add_scaled(f, perlin(r, FWI_LAYER_RIDGE + 2, i, wx, wz), flank * 0.3f + 0.04f);

        const vf shelf = vmin(land, splat(0)) * 0.22f + vmax(land, splat(0)) * 0.04f - 0.026f;
        const vf scale = lift * 0.93f + 0.07f;
        store(&r->height[i], f.value * scale + shelf);
        store(&r->dx[i], f.dx * scale);
        store(&r->dz[i], f.dz * scale);
        store(&r->relief[i], ramp(-0.2f, 0.36f, f.value * scale) * ramp(0, 0.16f, flank));
    }
}

/* Close to sin(2 pi t): two parabolas. */
LANE_INLINE vf wave(vf t)
{
    t = t - vfloor(t + 0.5f);
    return t * (8.0f - 16.0f * vabs(t));
}

static void cut_gullies(row *r, int layer, float depth, uint32_t count)
{
    const fwi_mountain_layer *l = &r->layers[layer];
    const float along = l->along / l->frequency, across = l->across / l->frequency;
    for (uint32_t i = 0; i < count; i += LANES) {
        const place p = locate(r, layer, i, splat(0), splat(0));
        const vf dx = load(&r->dx[i]), dz = load(&r->dz[i]);

        /* Along the contour. It shortens on level ground, which has no downhill to follow. */
        const vf shorten = 1.0f / vsqrt(dx * dx + dz * dz + 0.12f);
        const vf cx = -dz * shorten, cz = dx * shorten;
        const vf cu = cx * along + cz * across, cv = cz * along - cx * across;

        vf sines[4], cosines[4];
        for (int c = 0; c < 4; c++) {
            const vf phase = (p.u - (float)(c & 1) + component(p.corners[c], 0) * 0.5f) * cu +
                             (p.v - (float)(c >> 1) + component(p.corners[c], 1) * 0.5f) * cv;
            sines[c] = wave(phase);
            cosines[c] = wave(phase + 0.25f);
        }
        const vf fu = p.u * p.u * (3.0f - 2.0f * p.u), fv = p.v * p.v * (3.0f - 2.0f * p.v);
        const vf sine = blend(sines, fu, fv), cosine = blend(cosines, fu, fv);

        /* Half the angle's sine has a crease where the wave has its crest: a sharp spur. */
        const vf size = vsqrt(sine * sine + cosine * cosine + 1e-6f);
        const vf crest = 0.24f + 0.44f * (cx * cx + cz * cz); /* or summits grow needles */
        const vf spur = crest - vsqrt(vmax(0.5f - 0.5f * cosine / size, splat(0)));
        const vf strength = load(&r->relief[i]) * depth;
        store(&r->height[i], load(&r->height[i]) + spur * size * strength * (2 / l->frequency));
        const vf steepen = sine * strength * -5.5f;
        store(&r->dx[i], dx + cx * steepen);
        store(&r->dz[i], dz + cz * steepen);
    }
}

static void finish(row *r, const fwi_mountains *mountains, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf rough = load(&r->relief[i]) + 0.3f;
        const vf bumps =
            plain(r, FWI_LAYER_BUMP, i) * 0.012f + (plain(r, FWI_LAYER_BUMP + 1, i) * 0.0016f +
                                                    plain(r, FWI_LAYER_BUMP + 2, i) * 0.0004f) *
                                                       rough;
        const vf height = vmin(vmax(load(&r->height[i]) + bumps, splat(FWI_MOUNTAINS_LOWEST)),
                               splat(FWI_MOUNTAINS_HIGHEST));
        store(&r->height[i], height * mountains->amplitude + mountains->base);
    }
}

static void split_columns(const fwi_mountain_layer *l, const fw_axis *x, uint32_t first,
                          uint32_t count, column_parts *out)
{
    for (uint32_t i = 0; i < whole_lanes(count); i++) {
        split u = {0}, v = {0};
        if (i < count) {
            const double at = fwi_axis_at(x, first + i);
            u = split_coordinate(at * l->cos + l->shift[0]);
            v = split_coordinate(l->shift[1] - at * l->sin);
        }
        out->cell[0][i] = u.cell;
        out->cell[1][i] = v.cell;
        out->fraction[0][i] = u.fraction;
        out->fraction[1][i] = v.fraction;
    }
}

void FWI_KERNEL(fwi_mountains_grid)(const fwi_mountains *mountains, const fw_axis *x,
                                    const fw_axis *z, float *out)
{
    static const float depths[FWI_LAYER_BUMP - FWI_LAYER_GULLY] = {0.19f,  0.16f, 0.125f,
                                                                   0.095f, 0.07f, 0.055f};
    column_parts columns[FWI_LAYER_COUNT];
    row r;
    r.layers = mountains->layers;
    r.columns = columns;

    for (uint32_t first = 0, count; first < x->count; first += count) {
        count = fwi_minu(STRIP, x->count - first);
        for (int layer = 0; layer < FWI_LAYER_COUNT; layer++)
            split_columns(&r.layers[layer], x, first, count, &columns[layer]);

        for (uint32_t j = 0; j < z->count; j++) {
            const double at = fwi_axis_at(z, j);
            for (int layer = 0; layer < FWI_LAYER_COUNT; layer++) {
                r.parts[layer][0] = split_coordinate(at * r.layers[layer].sin);
                r.parts[layer][1] = split_coordinate(at * r.layers[layer].cos);
            }
            /* A layer at a time, so that its columns overlap in the processor's pipeline. */
            raise_land(&r, count);
            for (int layer = FWI_LAYER_GULLY; layer < FWI_LAYER_BUMP; layer++)
                cut_gullies(&r, layer, depths[layer - FWI_LAYER_GULLY], count);
            finish(&r, mountains, count);
            memcpy(&out[(size_t)j * x->count + first], r.height, count * sizeof *out);
        }
    }
}
