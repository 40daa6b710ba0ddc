/*
 * Value and Perlin noise, a grid at a time.
 *
 * Both are separable. Once x (and in 3D, z) is interpolated away, what is left of a lattice line
 * is `value + slope * t` for each column. Two such lines serve every row of samples between them,
 * so a sample costs one interpolation, and hashing is paid once per lattice line.
 */
#include "gen/noise/noise.h"

#include "gen/noise/octave.h"

enum { STRIP = 256, ROWS = 128 };

typedef struct columns {
    LANE_ALIGNED uint32_t key[STRIP];
    float fraction[STRIP];
    uint32_t count;
} columns;

typedef struct line {
    LANE_ALIGNED float value[STRIP], slope[STRIP];
} line;

LANE_INLINE crossing cross_columns(const columns *x, uint32_t i, uint32_t key, bool perlin)
{
    return cross(load_u(&x->key[i]), load(&x->fraction[i]), splat_u(key), perlin);
}

LANE_INLINE void line_2d(const octave *o, const columns *x, uint32_t cell, bool perlin, line *out)
{
    for (uint32_t i = 0; i < x->count; i += LANES) {
        const crossing c = cross_columns(x, i, o->seed ^ (cell * STRIDE_Z), perlin);
        store(&out->value[i], c.value);
        if (perlin)
            store(&out->slope[i], c.slope[0]);
    }
}

LANE_INLINE void line_3d(const octave *o, const columns *x, uint32_t cell, split z, bool perlin,
                         line *out)
{
    const uint32_t key = o->seed ^ (cell * STRIDE_Y);
    const vf fade = splat(FADE(z.fraction));
    for (uint32_t i = 0; i < x->count; i += LANES) {
        const crossing north = cross_columns(x, i, key ^ (z.cell * STRIDE_Z), perlin);
        const crossing south = cross_columns(x, i, key ^ ((z.cell + 1) * STRIDE_Z), perlin);
        if (!perlin) {
            store(&out->value[i], lerp(north.value, south.value, fade));
            continue;
        }
        const ray through = ray_3d(north, south, z.fraction, fade);
        store(&out->value[i], through.value);
        store(&out->slope[i], through.slope);
    }
}

LANE_INLINE vf between(const line *a, const line *b, uint32_t i, float t, vf fade, bool perlin)
{
    if (!perlin)
        return lerp(load(&a->value[i]), load(&b->value[i]), fade);
    return between_rays((ray){load(&a->value[i]), load(&a->slope[i])},
                        (ray){load(&b->value[i]), load(&b->slope[i])}, splat(t), fade);
}

LANE_INLINE vf weigh(const octave *o, vf value)
{
    return (o->ridges ? 1.0f - 2.0f * vabs(value) : value) * o->weight;
}

LANE_INLINE void write_row(const octave *o, const line *a, const line *b, float t, uint32_t count,
                           bool perlin, float *restrict out)
{
    const vf fade = splat(FADE(t));
    const uint32_t whole = count / LANES * LANES;
    if (o->alone) {
        for (uint32_t i = 0; i < whole; i += LANES)
            store(&out[i], between(a, b, i, t, fade, perlin));
    } else {
        for (uint32_t i = 0; i < whole; i += LANES) {
            const vf value = weigh(o, between(a, b, i, t, fade, perlin));
            store(&out[i], o->first ? value : load(&out[i]) + value);
        }
    }
    if (whole < count) {
        float rest[LANES];
        store(rest, weigh(o, between(a, b, whole, t, fade, perlin)));
        for (uint32_t i = whole; i < count; i++)
            out[i] = o->first ? rest[i - whole] : out[i] + rest[i - whole];
    }
}

/* Fills rows along the last axis to be interpolated: z in 2D, where `z` is NULL, and y in 3D. */
LANE_INLINE void sweep(const octave *o, const columns *x, const split *rows, uint32_t row_count,
                       const split *z, bool perlin, float *out, size_t pitch)
{
    line lines[2]; /* cell c is kept in lines[c & 1], so stepping on by one keeps the other */
    uint32_t held[2] = {rows[0].cell + 2, rows[0].cell + 2};
    for (uint32_t j = 0; j < row_count; j++, out += pitch) {
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t cell = rows[j].cell + side;
            if (held[cell & 1] == cell)
                continue;
            held[cell & 1] = cell;
            if (z)
                line_3d(o, x, cell, *z, perlin, &lines[cell & 1]);
            else
                line_2d(o, x, cell, perlin, &lines[cell & 1]);
        }
        const uint32_t near = rows[j].cell & 1;
        write_row(o, &lines[near], &lines[near ^ 1], rows[j].fraction, x->count, perlin, out);
    }
}

static void add_strip(const octave *o, const columns *x, const fw_axis *y, const fw_axis *z,
                      float *out, size_t pitch)
{
    const fw_axis *along = y ? y : z;
    for (uint32_t first = 0, count; first < along->count; first += count) {
        count = fwi_minu(ROWS, along->count - first);
        split rows[ROWS];
        for (uint32_t j = 0; j < count; j++)
            rows[j] = split_axis(o, along, first + j, y ? 1 : 2);

        for (uint32_t slab = 0; slab < (y ? z->count : 1); slab++) {
            const split depth = split_axis(o, z, slab, 2);
            float *to = out + ((size_t)slab * along->count + first) * pitch;
            if (o->perlin)
                sweep(o, x, rows, count, y ? &depth : NULL, true, to, pitch);
            else
                sweep(o, x, rows, count, y ? &depth : NULL, false, to, pitch);
        }
    }
}

static void add_octave(const octave *o, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                       float *out)
{
    columns strip;
    for (uint32_t first = 0; first < x->count; first += strip.count) {
        strip.count = fwi_minu(STRIP, x->count - first);
        for (uint32_t i = 0; i < whole_lanes(strip.count); i++) {
            const split at = i < strip.count ? split_axis(o, x, first + i, 0) : (split){0};
            strip.key[i] = at.cell * STRIDE_X;
            strip.fraction[i] = at.fraction;
        }
        add_strip(o, &strip, y, z, out + first, x->count);
    }
}

void FWI_KERNEL(fwi_noise_grid)(const fw_noise *noise, const fw_axis *x, const fw_axis *y,
                                const fw_axis *z, float *out)
{
    octave octaves[FW_MAX_OCTAVES];
    const uint32_t count = list_octaves(noise, octaves);
    for (uint32_t i = 0; i < count; i++)
        add_octave(&octaves[i], x, y, z, out);
}

static void add_octave_at(const octave *o, const fwi_points *points, float *restrict out)
{
    LANE_ALIGNED uint32_t cells[2][FWI_MOST_POINTS];
    LANE_ALIGNED float fractions[2][FWI_MOST_POINTS];
    split_places(&points->x, o->frequency, o->shift[0], cells[0], fractions[0]);
    split_places(&points->z, o->frequency, o->shift[2], cells[1], fractions[1]);
    for (uint32_t i = 0; i < points->x.count; i += LANES) {
        const vu x_key = load_u(&cells[0][i]) * STRIDE_X, z_key = load_u(&cells[1][i]) * STRIDE_Z;
        const vf u = load(&fractions[0][i]), v = load(&fractions[1][i]);
        const crossing north = cross(x_key, u, z_key ^ o->seed, true);
        const crossing south = cross(x_key, u, (z_key + STRIDE_Z) ^ o->seed, true);
        const vf value = weigh(o, between_rays((ray){north.value, north.slope[0]},
                                               (ray){south.value, south.slope[0]}, v, FADE(v)));
        store(&out[i], o->first ? value : load(&out[i]) + value);
    }
}

void FWI_KERNEL(fwi_perlin_points)(const fw_noise *noise, const fwi_points *points,
                                   float out[FWI_MOST_POINTS])
{
    octave octaves[FW_MAX_OCTAVES];
    const uint32_t count = list_octaves(noise, octaves);
    for (uint32_t i = 0; i < count; i++)
        add_octave_at(&octaves[i], points, out);
}
