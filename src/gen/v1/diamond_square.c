/*
 * Each point's displacement is a hash of its place, and patches read across their borders, so there
 * are no seams. A window at one level needs only a slightly wider one at the level above.
 */
#include "gen/v1/diamond_square.h"

#include "base/hash.h"
#include "base/maths.h"

enum { WIDEST = 48, PITCH = WIDEST + 8 };

/* Lattice points of one level, from `low` to `high` inclusive, along x and z. */
typedef struct window {
    int64_t low[2], high[2];
} window;

void fwi_diamond_square_init(fwi_diamond_square *fractal, uint64_t seed, double cell,
                             double wavelength, double gain)
{
    *fractal = (fwi_diamond_square){.seed = seed, .cell = cell};
    while (cell * (1 << fractal->top) * 1.414 < wavelength && fractal->top < FWI_MOST_HALVINGS)
        fractal->top++;

    /* Below the top each level displaces twice: in its square step and in its diamond step. */
    double total = 1, weight = 1;
    for (uint32_t level = fractal->top; level > 0; level--)
        total += 2 * (weight *= gain);
    weight = 1 / total;
    for (uint32_t level = fractal->top + 1; level-- > 0;) {
        fractal->weights[level] = (float)weight;
        weight *= gain;
    }
}

static float displacement(const fwi_diamond_square *fractal, uint32_t level, int64_t x, int64_t z)
{
    return (2 * fwi_die(fwi_hash_cell(fractal->seed + level, x, z), 0) - 1) *
           fractal->weights[level];
}

static window above(window w)
{
    return (window){{(w.low[0] - 2) >> 1, (w.low[1] - 2) >> 1},
                    {(w.high[0] + 3) >> 1, (w.high[1] + 3) >> 1}};
}

/* `coarse` and `fine` start at the same place: the corner of above(w). */
static void halve(const fwi_diamond_square *fractal, uint32_t level, window w, const float *coarse,
                  float *fine)
{
    const window from = above(w);
    const int64_t x0 = 2 * from.low[0], z0 = 2 * from.low[1];
    for (int64_t j = 0; j <= from.high[1] - from.low[1]; j++) {
        for (int64_t i = 0; i <= from.high[0] - from.low[0]; i++) {
            const float *c = &coarse[j * PITCH + i];
            fine[2 * (j * PITCH + i)] = *c;
            if (i > 0 && j > 0)
                fine[2 * (j * PITCH + i) - PITCH - 1] =
                    (c[-PITCH - 1] + c[-PITCH] + (c[-1] + c[0])) * 0.25f +
                    displacement(fractal, level, x0 + 2 * i - 1, z0 + 2 * j - 1);
        }
    }
    for (int64_t z = w.low[1]; z <= w.high[1]; z++) {
        for (int64_t x = w.low[0] + (~(w.low[0] + z) & 1); x <= w.high[0]; x += 2) {
            float *f = &fine[(z - z0) * PITCH + x - x0];
            *f = (f[-PITCH] + f[PITCH] + (f[-1] + f[1])) * 0.25f +
                 displacement(fractal, level, x, z);
        }
    }
}

/* Returns where in the buffers the window's first point is. */
static const float *compute(const fwi_diamond_square *fractal, uint32_t level, window w,
                            float buffers[2][PITCH * PITCH])
{
    float *out = buffers[level & 1];
    if (level == fractal->top) {
        for (int64_t z = w.low[1]; z <= w.high[1]; z++)
            for (int64_t x = w.low[0]; x <= w.high[0]; x++)
                out[(z - w.low[1]) * PITCH + x - w.low[0]] = displacement(fractal, level, x, z);
        return out;
    }
    const window from = above(w);
    halve(fractal, level, w, compute(fractal, level + 1, from, buffers), out);
    return &out[(w.low[1] - 2 * from.low[1]) * PITCH + w.low[0] - 2 * from.low[0]];
}

static double in_cells(const fwi_diamond_square *fractal, const fw_axis *axis, uint32_t i)
{
    return fwi_clamp(fwi_axis_at(axis, i) / fractal->cell, -0x1p50, 0x1p50);
}

/* The coarsest level, up to `level`, that has a point for every coordinate. */
static uint32_t level_of(const fwi_diamond_square *fractal, const fw_axis *axis, uint32_t level)
{
    for (uint32_t i = 0; i < axis->count && level > 0; i++) {
        const double at = in_cells(fractal, axis, i);
        const int64_t whole = fwi_floor(at);
        while (level > 0 && ((double)whole != at || (whole & ((1 << level) - 1))))
            level--;
    }
    return level;
}

static void interpolate(const fwi_diamond_square *fractal, const fw_axis axes[2], uint32_t level,
                        window w, float *out, size_t pitch)
{
    float buffers[2][PITCH * PITCH];
    const float *points = compute(fractal, level, w, buffers);
    const double shrink = 1.0 / (1 << level);
    for (uint32_t j = 0; j < axes[1].count; j++) {
        const double z = in_cells(fractal, &axes[1], j) * shrink;
        const float v = (float)(z - (double)fwi_floor(z));
        for (uint32_t i = 0; i < axes[0].count; i++) {
            const double x = in_cells(fractal, &axes[0], i) * shrink;
            const float u = (float)(x - (double)fwi_floor(x));
            const float *p = &points[(fwi_floor(z) - w.low[1]) * PITCH + fwi_floor(x) - w.low[0]];
            const float north = p[0] + (p[1] - p[0]) * u;
            const float south = p[PITCH] + (p[PITCH + 1] - p[PITCH]) * u;
            out[j * pitch + i] = north + (south - north) * v;
        }
    }
}

/* Halves the grid until its window fits. */
static void sample(const fwi_diamond_square *fractal, fw_axis x, fw_axis z, float *out,
                   size_t pitch)
{
    const uint32_t level = level_of(fractal, &x, level_of(fractal, &z, fractal->top));
    fw_axis axes[2] = {x, z};
    window w;
    for (int k = 0; k < 2; k++) {
        const double a = in_cells(fractal, &axes[k], 0);
        const double b = in_cells(fractal, &axes[k], axes[k].count - 1);
        w.low[k] = fwi_floor(fwi_min(a, b)) >> level;
        w.high[k] = (fwi_floor(fwi_max(a, b)) >> level) + 1;
    }
    const int k = w.high[1] - w.low[1] > w.high[0] - w.low[0];
    if (w.high[k] - w.low[k] < WIDEST) {
        interpolate(fractal, axes, level, w, out, pitch);
        return;
    }
    const uint32_t count = axes[k].count, half = count / 2;
    axes[k].count = half;
    sample(fractal, axes[0], axes[1], out, pitch);
    axes[k].first += half;
    axes[k].count = count - half;
    sample(fractal, axes[0], axes[1], out + half * (k ? pitch : 1), pitch);
}

void fwi_diamond_square_grid(const fwi_diamond_square *fractal, const fw_axis *x, const fw_axis *z,
                             float *out)
{
    if (x->count && z->count)
        sample(fractal, *x, *z, out, x->count);
}
