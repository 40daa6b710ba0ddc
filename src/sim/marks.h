/* The marks that a visit to one chunk leaves for the next step, in that chunk and around it. */
#ifndef FWI_MARKS_H
#define FWI_MARKS_H

#include "sim/moves.h"

/* A block that falls out of the chunk marks the cell under the one that it lands in. */
enum { FWI_MARKS_BELOW = 2, FWI_MARK_LAYERS = FWI_CHUNK + FWI_MARKS_BELOW + 1 };

/* Starts zeroed, and is zero again after each fwi_marks_take(). Bit x + 1 of a row is cell x. */
typedef struct fwi_marks {
    uint64_t flows[FWI_MARK_LAYERS * FWI_PADDED], falls[FWI_MARK_LAYERS * FWI_PADDED];
    uint64_t columns, layers; /* all rows together, and a bit for each layer that has a mark */
    bool has_falls;
} fwi_marks;

static inline int32_t fwi_mark_row(int32_t y, int32_t z)
{
    return (y + FWI_MARKS_BELOW) * FWI_PADDED + z + 1;
}

/* Each of these takes the cells of one row of the chunk, or of the layer under it. */

static inline void fwi_marks_add(fwi_marks *marks, uint32_t cells, int32_t y, int32_t z)
{
    const uint64_t bits = (uint64_t)cells << 1;
    marks->flows[fwi_mark_row(y, z)] |= bits;
    marks->columns |= bits;
    marks->layers |= UINT64_C(1) << (y + FWI_MARKS_BELOW);
}

/* Marks the cells and the four beside each. */
static inline void fwi_marks_add_beside(fwi_marks *marks, uint32_t cells, int32_t y, int32_t z)
{
    const uint64_t bits = (uint64_t)cells << 1, wide = bits << 1 | bits | bits >> 1;
    uint64_t *row = &marks->flows[fwi_mark_row(y, z)];
    row[-1] |= bits;
    row[0] |= wide;
    row[1] |= bits;
    marks->columns |= wide;
    marks->layers |= UINT64_C(1) << (y + FWI_MARKS_BELOW);
}

static inline void fwi_marks_add_falls(fwi_marks *marks, uint32_t cells, int32_t y, int32_t z)
{
    fwi_marks_add(marks, cells, y, z);
    marks->falls[fwi_mark_row(y, z)] |= (uint64_t)cells << 1;
    marks->has_falls = true;
}

/* Adds a group like `group` for each chunk that has marks. False when out of memory. */
bool fwi_marks_take(fwi_marks *marks, fwi_move_group group, fwi_moves *moves,
                    const fw_allocator *allocator);

#endif
