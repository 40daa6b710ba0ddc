/*
 * Occlusion by ridges: records what solid ground hides from one eye.
 *
 * The map around the eye is divided into sectors, and those into bands of distance. Each band of
 * each sector has a bit for each elevation that is blocked within that distance. Solids are rounded
 * inwards and tested boxes outwards, so nothing visible is ever hidden. Solids may be added in any
 * order.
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

/*
 * Call it after the last solid; until then nothing is hidden. Sectors outside the picture count as
 * blocked.
 */
void fwi_horizon_finish(fwi_horizon *horizon, const fw_camera *camera);

bool fwi_horizon_hides(const fwi_horizon *horizon, const fwi_box *box);

#endif
