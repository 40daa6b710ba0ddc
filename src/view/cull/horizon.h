/*
 * Occlusion by ridges: records what solid ground hides from one eye.
 *
 * The map around the eye is divided into sectors, and those into bands of distance. Each band of
 * each sector has a bit for each elevation that is blocked within that distance. Solids are rounded
 * inwards and tested boxes outwards, so nothing visible is ever hidden. Solids may be added in any
 * order.
 *
 * Solids wait in a list until the camera is known, so that only the picture's sectors are stored.
 */
#ifndef FWI_HORIZON_H
#define FWI_HORIZON_H

#include "base/memory.h"
#include "view/cull/boxes.h"

enum { FWI_SOLIDS_IN_BATCH = 64 };

/* Start from zero, and set `simd`. */
typedef struct fwi_horizon {
    bool simd;
    bool ready;
    fwi_buffer sectors; /* a row of the stored sectors for each band, then the spans */
    uint32_t band_count;
    uint32_t first_sector, sector_count; /* those that are stored; none until the rows are filled */

    /* Solids are measured a batch at a time, and each becomes a span of sectors and elevations. */
    float low[3][FWI_SOLIDS_IN_BATCH], high[3][FWI_SOLIDS_IN_BATCH];
    uint32_t solid_count, span_count;
} fwi_horizon;

/* Starts afresh, hiding nothing. False when out of memory. */
bool fwi_horizon_begin(fwi_horizon *horizon, const fw_allocator *allocator, double distance);

void fwi_horizon_end_batch(fwi_horizon *horizon);

/* Boxes are relative to the eye. */
static inline void fwi_horizon_add(fwi_horizon *horizon, const fwi_box *solid)
{
    const uint32_t n = horizon->solid_count++;
    for (int k = 0; k < 3; k++) {
        horizon->low[k][n] = solid->low[k];
        horizon->high[k][n] = solid->high[k];
    }
    if (n + 1 == FWI_SOLIDS_IN_BATCH)
        fwi_horizon_end_batch(horizon);
}

/*
 * Call it after the last solid; until then nothing is hidden. Sectors outside the picture count as
 * blocked.
 */
void fwi_horizon_finish(fwi_horizon *horizon, const fw_camera *camera);

bool fwi_horizon_hides(const fwi_horizon *horizon, const fwi_box *box);

/*
 * Removes the hidden boxes from a list of their indices, and returns how many are left. It is
 * several times as fast as testing each box.
 */
uint32_t fwi_horizon_filter(const fwi_horizon *horizon, const fwi_boxes *boxes, uint32_t *list,
                            uint32_t count);

/* The rest is for horizon.c and its kernels. */

/* The solids that wait to be stored. */
enum { FWI_MOST_SPANS = 8192 };
typedef struct fwi_horizon_spans {
    uint32_t sectors[FWI_MOST_SPANS]; /* the first in the low half, and the end in the high half */
    uint32_t elevations[FWI_MOST_SPANS]; /* a byte each for the first, the end, and the band */
} fwi_horizon_spans;

/* Turns the batch of solids into spans. The list has room for a whole batch. */
FWI_DECLARE_KERNEL(void, fwi_horizon_measure, (fwi_horizon * horizon, fwi_horizon_spans *spans));
FWI_DECLARE_KERNEL(void, fwi_horizon_store,
                   (fwi_horizon * horizon, const fwi_horizon_spans *spans));
FWI_DECLARE_KERNEL(uint32_t, fwi_horizon_filter,
                   (const fwi_horizon *horizon, const fwi_boxes *boxes, uint32_t *list,
                    uint32_t count));

#endif
