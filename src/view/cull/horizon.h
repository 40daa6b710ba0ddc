/*
 * What solid ground hides from one eye.
 *
 * Around the eye lie sectors, and outwards from it bands of distance. Each pair has a bit for each
 * elevation that is blocked within that distance. Solids are rounded inwards and what is tested
 * outwards, so nothing that could be seen is ever hidden, and solids may come in any order.
 */
#ifndef FWI_HORIZON_H
#define FWI_HORIZON_H

#include "base/memory.h"
#include "view/cull/camera.h"

typedef struct fwi_horizon {
    fwi_buffer sectors;
    uint32_t band_count;
    bool ready;
} fwi_horizon;

/* Starts afresh, hiding nothing. False when out of memory. */
bool fwi_horizon_begin(fwi_horizon *horizon, const fw_allocator *allocator, double distance);

/* Boxes are relative to the eye. */
void fwi_horizon_add(fwi_horizon *horizon, const fwi_box *solid);

/* From here on it hides things, and so do the sectors that `camera` does not look into. */
void fwi_horizon_finish(fwi_horizon *horizon, const fw_camera *camera);

bool fwi_horizon_hides(const fwi_horizon *horizon, const fwi_box *box);

#endif
