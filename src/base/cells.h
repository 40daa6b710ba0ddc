/*
 * The lattice of block worlds. A cell at level L is a cube of 2^L blocks, and a chunk is 32³ cells.
 *
 * Heights count from the sea's surface, so that it lies between two cells at every level.
 */
#ifndef FWI_CELLS_H
#define FWI_CELLS_H

#include <stddef.h>
#include <stdint.h>

enum {
    FWI_CHUNK = 32,
    FWI_CHUNK_SHIFT = 5,
    FWI_CHUNK_BLOCKS = FWI_CHUNK * FWI_CHUNK * FWI_CHUNK,
    FWI_PADDED = FWI_CHUNK + 2, /* with a layer of its neighbours */
    FWI_PADDED_ROWS = FWI_PADDED * FWI_PADDED,
    FWI_PADDED_BLOCKS = FWI_PADDED_ROWS * FWI_PADDED,
    FWI_BLOCK_LEVELS = 15 /* a chunk of the last is as wide as the longest view */
};

/* From `low` up to, but without, `high`. Arrays of them have x fastest and z slowest. */
typedef struct fwi_cells {
    int64_t low[3], high[3];
    uint32_t level;
} fwi_cells;

static inline uint32_t fwi_cells_size(const fwi_cells *cells, int axis)
{
    return (uint32_t)(cells->high[axis] - cells->low[axis]);
}

static inline size_t fwi_cells_count(const fwi_cells *cells)
{
    return (size_t)fwi_cells_size(cells, 0) * fwi_cells_size(cells, 1) * fwi_cells_size(cells, 2);
}

static inline size_t fwi_cells_index(const fwi_cells *cells, int64_t x, int64_t y, int64_t z)
{
    const int64_t row = (z - cells->low[2]) * fwi_cells_size(cells, 1) + (y - cells->low[1]);
    return (size_t)(row * fwi_cells_size(cells, 0) + (x - cells->low[0]));
}

static inline int fwi_cells_are_empty(const fwi_cells *c)
{
    return c->low[0] >= c->high[0] || c->low[1] >= c->high[1] || c->low[2] >= c->high[2];
}

static inline fwi_cells fwi_cells_common(fwi_cells a, const fwi_cells *b)
{
    for (int k = 0; k < 3; k++) {
        a.low[k] = a.low[k] > b->low[k] ? a.low[k] : b->low[k];
        a.high[k] = a.high[k] < b->high[k] ? a.high[k] : b->high[k];
    }
    return a;
}

/* The smallest box around both. Either may be empty. */
static inline fwi_cells fwi_cells_around(fwi_cells a, const fwi_cells *b)
{
    if (fwi_cells_are_empty(&a) || fwi_cells_are_empty(b))
        return fwi_cells_are_empty(b) ? a : *b;
    for (int k = 0; k < 3; k++) {
        a.low[k] = a.low[k] < b->low[k] ? a.low[k] : b->low[k];
        a.high[k] = a.high[k] > b->high[k] ? a.high[k] : b->high[k];
    }
    return a;
}

/* With `border` more cells on every side, or fewer if it is negative. */
static inline fwi_cells fwi_cells_wider(fwi_cells cells, int64_t border)
{
    for (int k = 0; k < 3; k++) {
        cells.low[k] -= border;
        cells.high[k] += border;
    }
    return cells;
}

/* The cells, that many levels up, that hold any of these. Shifts are arithmetic everywhere. */
static inline fwi_cells fwi_cells_coarser(fwi_cells cells, uint32_t levels)
{
    for (int k = 0; k < 3; k++) {
        cells.low[k] >>= levels;
        cells.high[k] = ((cells.high[k] - 1) >> levels) + 1;
    }
    cells.level += levels;
    return cells;
}

/* The cells of chunk x, y, z, and `border` more on every side. */
static inline fwi_cells fwi_chunk_cells(int64_t x, int64_t y, int64_t z, uint32_t level, int border)
{
    return (fwi_cells){
        {x * FWI_CHUNK - border, y * FWI_CHUNK - border, z * FWI_CHUNK - border},
        {(x + 1) * FWI_CHUNK + border, (y + 1) * FWI_CHUNK + border, (z + 1) * FWI_CHUNK + border},
        level};
}

/* Declares x, y and z, and runs the next statement for each cell. */
#define FWI_EACH_CELL(cells)                                                                       \
    for (int64_t z = (cells).low[2]; z < (cells).high[2]; z++)                                     \
        for (int64_t y = (cells).low[1]; y < (cells).high[1]; y++)                                 \
            for (int64_t x = (cells).low[0]; x < (cells).high[0]; x++)

/* Up to `rows` rows of the cells, from `z` on. In their array, these lie side by side. */
static inline fwi_cells fwi_cells_strip(fwi_cells cells, int64_t z, uint32_t rows)
{
    cells.low[2] = z;
    cells.high[2] = z + rows < cells.high[2] ? z + rows : cells.high[2];
    return cells;
}

#endif
