/*
 * Noise with its slope, and gullies that follow a slope. For kernels only.
 *
 * Each layer of gullies lays waves across the slope, so its troughs run downhill, and adds their
 * own slope for the next layer to follow. That branches like erosion, yet every sample stands
 * alone.
 */
#ifndef FWI_GULLIES_H
#define FWI_GULLIES_H

#include "gen/noise/layer_batch.h"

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

LANE_INLINE field perlin(const fwi_noise_layer *l, const cells *in, size_t i)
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

LANE_INLINE void find_phases(const fwi_noise_layer *l, const cells *in, size_t count,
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
    const fwi_noise_layer *l = &b->layers[layer];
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

#endif
