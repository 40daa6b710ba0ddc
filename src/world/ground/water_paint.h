/*
 * Rivers and lakes in the ground's paint. As under the sea, the bed takes the colour of the water's
 * depth. A river that is too narrow for the samples is a line instead.
 */
#ifndef FWI_WATER_PAINT_H
#define FWI_WATER_PAINT_H

#include "gen/patch.h"
#include "world/world.h"

/*
 * Before the ground is painted: adds the lakes of edits, and clears the canopy over water. The axes
 * span the patch's border.
 */
void fwi_patch_find_water(const fw_world *world, const fw_axis *x, const fw_axis *z,
                          fwi_patch *patch);

/* The next two take the axes of fwi_ground_patch(), and return false if the terrain failed. */

/* After the ground is painted. */
FWI_MUST_CHECK bool fwi_patch_paint_water(const fw_world *world, fw_axis x, fw_axis z,
                                          fwi_patch *patch);

/* For a map: draws the rivers that matter at its scale wider than they are, as an atlas does. */
FWI_MUST_CHECK bool fwi_patch_chart_rivers(const fw_world *world, fw_axis x, fw_axis z,
                                           fwi_patch *patch);

/* The share of each sample that those lines cover. The world's generator must have rivers. */
FWI_MUST_CHECK bool fwi_chart_rivers(const fw_world *world, fw_axis x, fw_axis z, float *out_cover);

/* Its bytes are red, green and blue. */
uint32_t fwi_river_line_color(const fw_world *world, bool is_chart);

/* Whether the water at a sample is a river's. */
static inline bool fwi_patch_flows(const fwi_patch *patch, size_t n)
{
    return patch->flow_x[n] != 0 || patch->flow_z[n] != 0;
}

#endif
