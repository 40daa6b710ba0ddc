/*
 * A batch of samples, and where they fall on the lattice of each layer of noise. For kernels only.
 *
 * The work on one sample is a long chain in which each step waits for the last. So it is cut into
 * short loops over a batch, whose rounds the processor can overlap.
 */
#ifndef FWI_LAYER_BATCH_H
#define FWI_LAYER_BATCH_H

#include "gen/noise/lattice.h"
#include "gen/noise/layers.h"

enum { BATCH = FWI_MOST_POINTS };

/*
 * A grid is sampled in strips, since a batch that is nearly square lies in one cell most often.
 * Each layer keeps a strip's coordinates on the stack, so a strip is only as long as a tile.
 */
enum { BATCH_STRIP_WIDTH = 16, BATCH_STRIP_LENGTH = 72 };

/* Runs the next statement with `i` at the first sample of each vector. */
#define EACH_VECTOR(count) for (size_t i = 0, end = (count); i < end; i += LANES)

/* Coordinates along the two axes of a layer's lattice. A vector may overrun them. */
typedef struct coordinates {
    LANE_ALIGNED uint32_t cell[2][BATCH + LANES];
    LANE_ALIGNED float fraction[2][BATCH + LANES];
} coordinates;

/* The same for the columns and the rows of one strip. */
typedef struct strip_coordinates {
    LANE_ALIGNED uint32_t column_cell[2][BATCH_STRIP_WIDTH], row_cell[2][BATCH_STRIP_LENGTH];
    LANE_ALIGNED float column_fraction[2][BATCH_STRIP_WIDTH], row_fraction[2][BATCH_STRIP_LENGTH];
} strip_coordinates;

_Static_assert(BATCH_STRIP_WIDTH % LANES == 0 && BATCH_STRIP_LENGTH % LANES == 0,
               "no vector overruns a strip");

/* A turned coordinate is a part from x plus a part from z, each split on its own. */
OUT_OF_LINE void split_x(const fwi_noise_layer *l, const fwi_places *x, uint32_t *cell_0,
                         float *fraction_0, uint32_t *cell_1, float *fraction_1)
{
    split_places(x, l->cos, l->shift[0], cell_0, fraction_0);
    split_places(x, -l->sin, l->shift[1], cell_1, fraction_1);
}

OUT_OF_LINE void split_z(const fwi_noise_layer *l, const fwi_places *z, uint32_t *cell_0,
                         float *fraction_0, uint32_t *cell_1, float *fraction_1)
{
    split_places(z, l->sin, 0, cell_0, fraction_0);
    split_places(z, l->cos, 0, cell_1, fraction_1);
}

/* Either some rows of a grid, with no gaps between them, or separate points. */
typedef struct batch {
    const fwi_noise_layer *layers;
    size_t count;

    const strip_coordinates *strips; /* of the grid, for each layer; NULL for points */
    size_t width, first_row;

    const fwi_points *points;
} batch;

/* The end of each row is overwritten by the next row. */
LANE_INLINE void place_rows(const batch *b, int layer, coordinates *restrict out)
{
    const strip_coordinates *strip = &b->strips[layer];
    for (size_t j = b->first_row, n = 0; n < b->count; j++, n += b->width) {
        EACH_VECTOR(b->width)
        {
            for (int k = 0; k < 2; k++) {
                store_u(&out->cell[k][n + i],
                        load_u(&strip->column_cell[k][i]) + strip->row_cell[k][j]);
                store(&out->fraction[k][n + i],
                      load(&strip->column_fraction[k][i]) + strip->row_fraction[k][j]);
            }
        }
    }

    /* The last vector's spare lanes must hold numbers too. */
    for (int k = 0; k < 2; k++) {
        store_u(&out->cell[k][b->count],
                splat_u(strip->column_cell[k][0] + strip->row_cell[k][b->first_row]));
        store(&out->fraction[k][b->count],
              splat(strip->column_fraction[k][0] + strip->row_fraction[k][b->first_row]));
    }
}

LANE_INLINE void place_points(const batch *b, int layer, coordinates *restrict out)
{
    coordinates from_z;
    split_x(&b->layers[layer], &b->points->x, out->cell[0], out->fraction[0], out->cell[1],
            out->fraction[1]);
    split_z(&b->layers[layer], &b->points->z, from_z.cell[0], from_z.fraction[0], from_z.cell[1],
            from_z.fraction[1]);
    EACH_VECTOR(b->count)
    {
        for (int k = 0; k < 2; k++) {
            store_u(&out->cell[k][i], load_u(&out->cell[k][i]) + load_u(&from_z.cell[k][i]));
            store(&out->fraction[k][i], load(&out->fraction[k][i]) + load(&from_z.fraction[k][i]));
        }
    }
}

/* How far each sample is pushed aside, in wavelengths. */
typedef struct warp {
    LANE_ALIGNED float x[BATCH], z[BATCH];
} warp;

/* The lattice cell around each sample. */
typedef struct cells {
    coordinates at;
    LANE_ALIGNED float random[4][2][BATCH]; /* two numbers in -1..1 for each corner */
    size_t mask; /* on indices of `random`: 0 if all samples share one cell */
} cells;

/* Leaves each fraction within its cell. Returns whether all samples are in the same cell. */
LANE_INLINE bool carry_fractions(const fwi_noise_layer *l, const warp *pushed, size_t count,
                                 coordinates *restrict at)
{
    const float along = l->along, across = l->across;
    vu in_some[2] = {0}, in_all[2] = {~(vu){0}, ~(vu){0}}; /* the bits of the cells */
    EACH_VECTOR(count)
    {
        vf t[2] = {load(&at->fraction[0][i]), load(&at->fraction[1][i])};
        if (pushed) {
            t[0] += load(&pushed->x[i]) * along + load(&pushed->z[i]) * across;
            t[1] += load(&pushed->z[i]) * along - load(&pushed->x[i]) * across;
        }
        for (int k = 0; k < 2; k++) {
            const vf whole = vfloor(t[k]);
            const vu cell = load_u(&at->cell[k][i]) + to_int(whole);
            store_u(&at->cell[k][i], cell);
            store(&at->fraction[k][i], t[k] - whole);
            in_some[k] |= cell;
            in_all[k] &= cell;
        }
    }
    vu differing = {0};
    for (int k = 0; k < 2; k++) {
        uint32_t lanes[LANES];
        store_u(lanes, in_some[k]);
        differing |= (in_some[k] ^ lanes[0]) | (in_all[k] ^ lanes[0]);
    }
    return !lanes_not_zero(differing);
}

LANE_INLINE void hash_corners(uint32_t seed, size_t count, cells *restrict c)
{
    EACH_VECTOR(count)
    {
        const vu u = load_u(&c->at.cell[0][i]) * STRIDE_X, v = load_u(&c->at.cell[1][i]) * STRIDE_Z;
        const vu us[2] = {u, u + STRIDE_X}, vs[2] = {v ^ seed, (v + STRIDE_Z) ^ seed};
        for (int corner = 0; corner < 4; corner++) {
            const vu hash = hash_point(us[corner & 1] ^ vs[corner >> 1]);
            store(&c->random[corner][0][i], component(hash, 0));
            store(&c->random[corner][1][i], component(hash, 1));
        }
    }
}

LANE_INLINE void place_batch(const batch *b, int layer, coordinates *restrict out)
{
    if (b->strips)
        place_rows(b, layer, out);
    else
        place_points(b, layer, out);
}

/* `pushed` may be NULL. A broad layer often has a whole batch in one cell, and hashes it once. */
OUT_OF_LINE void locate(const batch *b, int layer, const warp *pushed, cells *restrict out)
{
    const fwi_noise_layer *l = &b->layers[layer];
    place_batch(b, layer, &out->at);
    const bool one_cell = carry_fractions(l, pushed, b->count, &out->at);
    hash_corners(l->seed, one_cell ? 1 : b->count, out);
    out->mask = one_cell ? 0 : SIZE_MAX;
}

LANE_INLINE vf random_at(const cells *c, int corner, int which, size_t i)
{
    return load(&c->random[corner][which][i & c->mask]);
}

/* `first` is the index in the grid of the batch's first sample. */
typedef void (*batch_sampler)(const void *context, const batch *b, size_t first);

/* `strips` is working space, with room for every layer. */
LANE_INLINE void sample_in_batches(const fwi_noise_layer *layers, int layer_count,
                                   strip_coordinates *strips, const fw_axis *x, const fw_axis *z,
                                   size_t pitch, batch_sampler sample, const void *context)
{
    batch b = {.layers = layers, .strips = strips};
    fwi_places places;
    for (uint32_t top = 0, row_count; top < z->count; top += row_count) {
        row_count = fwi_minu(BATCH_STRIP_LENGTH, z->count - top);
        fwi_places_of_axis(&places, z, top, row_count);
        for (strip_coordinates *s = strips; s < strips + layer_count; s++)
            split_z(&layers[s - strips], &places, s->row_cell[0], s->row_fraction[0],
                    s->row_cell[1], s->row_fraction[1]);

        for (uint32_t left = 0, width; left < x->count; left += width) {
            b.width = width = fwi_minu(BATCH_STRIP_WIDTH, x->count - left);
            fwi_places_of_axis(&places, x, left, width);
            for (strip_coordinates *s = strips; s < strips + layer_count; s++)
                split_x(&layers[s - strips], &places, s->column_cell[0], s->column_fraction[0],
                        s->column_cell[1], s->column_fraction[1]);
            for (uint32_t row = 0; row < row_count; row += BATCH / width) {
                b.first_row = row;
                b.count = fwi_minu(BATCH / width, row_count - row) * width;
                sample(context, &b, (top + row) * pitch + left);
            }
        }
    }
}

/* Copies a batch's values into the rows of a grid, from `out` on. */
LANE_INLINE void copy_batch(const batch *b, const float *values, float *out, size_t pitch)
{
    for (size_t n = 0; n < b->count; n += b->width, out += pitch)
        memcpy(out, &values[n], b->width * sizeof *out);
}

#endif
