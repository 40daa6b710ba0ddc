/*
 * A chunk and its border as plain arrays, as they were when the step began.
 *
 * Only what lies around the marked cells is filled in, anew for each visit. That costs less than
 * keeping copies in step with their neighbours and with other threads' edits would.
 */
#ifndef FWI_WINDOW_H
#define FWI_WINDOW_H

#include "sim/materials.h"
#include "sim/terrain_cache.h"
#include "world/edits/editor.h"

/* From one cell to the next along y and z. */
enum { FWI_Y_STRIDE = FWI_PADDED, FWI_Z_STRIDE = FWI_PADDED_ROWS };

typedef struct fwi_window {
    fwi_record_key chunk;
    const uint16_t *generated;
    const fwi_column_water *waters; /* by z and x; NULL if all generated water is the sea's */
    uint16_t blocks[FWI_PADDED_BLOCKS];
    uint16_t notes[FWI_PADDED_BLOCKS]; /* from the records of flow */
    bool has_notes;                    /* if not, all of them are 0 */
    uint64_t needed[FWI_PADDED_ROWS];  /* by y and then z, with a bit for each x */
    fwi_generated_chunk uncached;
} fwi_window;

/* Of a cell, whose coordinates count from the chunk's corner and run from -1 to 32. */
static inline int32_t fwi_window_index(int32_t x, int32_t y, int32_t z)
{
    return (z + 1) * FWI_Z_STRIDE + (y + 1) * FWI_Y_STRIDE + x + 1;
}

/* The index into `waters` of a cell's column. */
static inline uint32_t fwi_window_column(int32_t at)
{
    return (uint32_t)at / FWI_Z_STRIDE * FWI_PADDED + (uint32_t)at % FWI_PADDED;
}

/* The box within a chunk that spans the bits of `used`, which has at least one for each axis. */
fwi_cells fwi_chunk_part(fwi_record_key chunk, const uint32_t used[3]);

/*
 * Fills in the cells that are marked in `rows`, and the 26 around each. `part` is the box around
 * the marks. Cells that must not change get the block `materials->wall`. Adds what it cost to
 * `*work`.
 */
fw_result fwi_window_fill(fwi_window *window, fwi_editor *editor, fwi_terrain_cache *cache,
                          const uint32_t rows[FWI_PENDING_ROWS], fwi_cells part,
                          const fwi_materials *materials, uint64_t *work, fw_error *error);

#endif
