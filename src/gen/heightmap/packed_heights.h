/*
 * A heightmap's samples, packed without loss so that any one can be read at once.
 *
 * A sample is a 32-bit key. If all the heights of its square lie on a ladder of evenly spaced
 * values, the key is its index on that ladder; otherwise it is the bits of its float. A square
 * stores a plane, and each key's excess over that plane.
 */
#ifndef FWI_PACKED_HEIGHTS_H
#define FWI_PACKED_HEIGHTS_H

#include <farwood/world.h>

#include "base/export.h"

#include <stdatomic.h>
#include <string.h>

enum { FWI_SQUARE_SIDE = 16, FWI_WORDS_PER_BIT = FWI_SQUARE_SIDE * FWI_SQUARE_SIDE / 32 };

/* Where most heights are likely to lie. A wrong guess costs only memory. */
typedef struct fwi_ladder {
    double base, step;
} fwi_ladder;

typedef struct fwi_height_square {
    uint32_t corner, per_column, per_row; /* the plane, modulo 2^32 */
    uint16_t start;                       /* the sum of `bits` of the squares to its west */
    uint8_t bits;                         /* of each excess */
    bool on_ladder;
} fwi_height_square;

/* A row of squares. One allocation holds them and then their words. */
typedef struct fwi_height_band {
    fwi_height_square *squares;
    const uint32_t *words;
    size_t bytes;
    float lowest, highest;
} fwi_height_band;

struct fw_packed_heights {
    atomic_uint owners;
    fw_allocator allocator;
    uint32_t width, height;
    fwi_ladder ladder;
    float *draft; /* the rows of the band that is being written */
    size_t written;
    fwi_height_band bands[];
};

/* With one owner, and no heights yet. Sides are from 1 to the limit. NULL if memory ran out. */
FWI_EXPORT fw_packed_heights *fwi_packed_create(uint32_t width, uint32_t height, fwi_ladder ladder,
                                                const fw_allocator *allocator);

/*
 * Takes the next samples, row by row, and refuses any beyond FW_MAX_HEIGHT. After the last it
 * starts again, to replace them: those not yet replaced can still be read.
 */
FWI_EXPORT fw_result fwi_packed_write(fw_packed_heights *packed, const float *heights, size_t count,
                                      fw_error *error);

/* `first` counts row by row. */
FWI_EXPORT void fwi_packed_read(const fw_packed_heights *packed, size_t first, size_t count,
                                float *out);

/* Adds an owner. Nothing is written from then on. */
fw_packed_heights *fwi_packed_share(const fw_packed_heights *packed);

/* The last owner frees it. Accepts NULL. */
FWI_EXPORT void fwi_packed_release(fw_packed_heights *packed);

static inline uint32_t fwi_squares_along(uint32_t samples)
{
    return (samples + FWI_SQUARE_SIDE - 1) / FWI_SQUARE_SIDE;
}

static inline float fwi_ladder_height(fwi_ladder ladder, int32_t rung)
{
    return (float)(ladder.base + rung * ladder.step);
}

/* At most FWI_SQUARE_SIDE samples from column `x` on, which must all be in one square. */
static inline void fwi_packed_run(const fw_packed_heights *packed, uint32_t x, uint32_t z,
                                  uint32_t count, float *restrict out)
{
    const fwi_height_band *band = &packed->bands[z / FWI_SQUARE_SIDE];
    const fwi_height_square square = band->squares[x / FWI_SQUARE_SIDE];
    const uint32_t *words = band->words + (size_t)square.start * FWI_WORDS_PER_BIT;
    const uint32_t column = x % FWI_SQUARE_SIDE, row = z % FWI_SQUARE_SIDE;
    const uint32_t mask = (uint32_t)((UINT64_C(1) << square.bits) - 1);
    uint32_t plane = square.corner + column * square.per_column + row * square.per_row;
    uint32_t bit = (row * FWI_SQUARE_SIDE + column) * square.bits;
    for (uint32_t i = 0; i < count; i++, bit += square.bits, plane += square.per_column) {
        const uint32_t *pair = words + bit / 32;
        const uint64_t both = pair[0] | (uint64_t)pair[1] << 32;
        const uint32_t key = plane + ((uint32_t)(both >> bit % 32) & mask);
        if (square.on_ladder)
            out[i] = fwi_ladder_height(packed->ladder, (int32_t)key);
        else
            memcpy(&out[i], &key, sizeof key);
    }
}

#endif
