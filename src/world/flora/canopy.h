/* Woods from afar, on a grid of samples: no single trees, only how thickly they stand. */
#ifndef FWI_CANOPY_H
#define FWI_CANOPY_H

#include "base/cpu.h"
#include "gen/patch.h"
#include "world/world.h"

/* Squared heights of placed trees over the area around them. One tree alone reaches half the first.
 */
#define FWI_LONE_TREES 0.85f
#define FWI_CLOSED_WOOD 1.7f

/* For a height of 1. Far ground is seen from about 14 degrees above, where a tree hides four of its
 * sides. */
static inline float fwi_hidden_area(const fwi_model *model)
{
    return model->top_area + 4.0f * model->side_area;
}

/*
 * From 0 to 1: what the bounds, the mask and the sites leave of the chance of a tree. This and the
 * two canopies below return false if the host's terrain callback failed.
 */
FWI_MUST_CHECK bool fwi_canopy_room(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                    float *out);

/* The squared heights of the listed trees around each sample, summed for a square metre. */
void fwi_canopy_listed(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out);

/* In canopy_kernel.c. From a patch's heights, sets its gradients and its canopy. */
FWI_DECLARE_KERNEL(bool, fwi_canopy_of_patch,
                   (const fw_world *world, const fw_axis *x, const fw_axis *z, fwi_patch *patch));

/* In edited_canopy.c. Changes the canopy of a patch by the trees that were felled and planted. */
void fwi_canopy_edit_patch(const fw_world *world, const fw_axis *x, const fw_axis *z,
                           fwi_patch *patch);

/* The same for the columns of a footprint. */
void fwi_canopy_edit_columns(const fw_world *world, const fw_axis *x, const fw_axis *z,
                             fwi_canopy_edit *out);

/* In block_canopy.c. Raises wooded columns into a layer of leaves, from FWI_CANOPY_LEVEL up. */
FWI_MUST_CHECK bool fwi_canopy_raise(const fw_world *world, const fwi_cells *cells,
                                     fwi_column *columns);

#endif
