/* How far down each column the whole sky falls. Nothing is guessed, however tall the world is. */
#ifndef FWI_SKY_H
#define FWI_SKY_H

#include "light/optics.h"

/* What is known of one stack of chunks, down to some layer. */
typedef struct fwi_sky_opening {
    uint32_t columns[FWI_CHUNK]; /* by z, a bit for each x: nothing above the layer dims the sky */
    int64_t ceiling;             /* all is air from this chunk up */
    int64_t
        dark_below; /* the chunks below this one are covered, and only what emits can light them */
} fwi_sky_opening;

/*
 * Looks down the stack of chunks `stack.x`, `stack.z` to the layer of cells `layer`. A column that
 * stops the sky in that very layer may be given either way. Fails as fwi_optics_take() does.
 */
fw_result fwi_sky_find_opening(const fw_world *snapshot, fwi_chunk_key stack, int64_t layer,
                               fwi_optics_scratch *scratch, fwi_sky_opening *out);

/* Clears the columns in which a chunk stops the sky above that layer. */
void fwi_sky_fall_through(const fwi_optics *optics, int64_t chunk_y, int64_t layer,
                          uint32_t columns[FWI_CHUNK]);

/*
 * The lowest layer that the whole sky could come to through `cells`, which are at level 0 and at
 * most a chunk wide. INT64_MIN if that is far below, or on failure.
 */
int64_t fwi_sky_shaft_bottom(const fw_world *snapshot, const fwi_cells *cells,
                             fwi_optics_scratch *scratch);

#endif
