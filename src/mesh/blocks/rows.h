/* A chunk's blocks as rows of bits, which is all that merging needs to know of them. */
#ifndef FWI_ROWS_H
#define FWI_ROWS_H

#include <farwood/mesher.h>

#include "base/cells.h"
#include "base/cpu.h"

enum {
    FWI_BAND = 8,                  /* layers of y that are skipped or meshed together */
    FWI_CUBE_LOOKS = FW_LOOK_CROSS /* the looks before it have sides */
};

typedef struct fwi_mesh_job {
    const uint16_t *blocks; /* FWI_PADDED a side, with x fastest and z slowest */
    const fw_block_look *looks;
    uint32_t look_count;
    bool occlusion;
    struct fwi_shapes *shapes; /* NULL if every block is a cube or a cross */
    uint32_t first_late_look;  /* blocks from FW_FIRST_OWN_BLOCK up to it are opaque. May be 0 */
} fwi_mesh_job;

/* A bit for each block of a row along x, without the padding; row y, z is at z * FWI_PADDED + y. */
typedef uint32_t fwi_row_masks[FWI_PADDED_ROWS + FWI_BAND];

/* A bit for each padded block in turn, and room for a vector to overrun. */
typedef uint32_t fwi_bit_stream[FWI_PADDED_BLOCKS / 32 + 16];

typedef struct fwi_rows {
    unsigned present;        /* a bit for each look, in the chunk or around it */
    uint32_t first_y, end_y; /* whole bands, outside which no cube shows a face */

    /* Of the block to the west, the block itself, and the one to the east. */
    fwi_row_masks opaque[3];
    fwi_row_masks leafy[3]; /* the same with cut-out blocks, if any are present and darken */

    /* Only within the bands: equal to the next block along each axis. */
    fwi_row_masks same[3];

    /* Only if any look but opaque is present. */
    fwi_row_masks looks[FW_LOOK_INVISIBLE], cubes, same_west;

    fwi_bit_stream streams[FW_LOOK_INVISIBLE];

    bool has_shaped; /* blocks of FWI_LOOK_SHAPED, which all the masks above treat as air */
    fwi_bit_stream shaped;
} fwi_rows;

static inline bool fwi_rows_see_through(const fwi_rows *rows)
{
    return rows->present & (1 << FW_LOOK_CUT_OUT | 1 << FW_LOOK_TRANSLUCENT);
}

FWI_DECLARE_KERNEL(void, fwi_rows_read, (const fwi_mesh_job *job, fwi_rows *rows));

#endif
