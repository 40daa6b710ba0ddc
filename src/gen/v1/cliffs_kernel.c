/* Cliffs gather the rise of each band of height into its middle. The compiler vectorises it. */
#include "gen/v1/v1.h"

#include "base/lanes.h"
#include "base/maths.h"

void FWI_KERNEL(fwi_v1_steepen)(const fw_terrain_desc *terrain, const float *restrict wanted,
                                size_t count, float *restrict heights)
{
    const double base = terrain->base, band = fwi_max(terrain->cliffs, 0.01), per_band = 1 / band;
    for (size_t i = 0; i < count; i++) {
        const double bands = (heights[i] - base) * per_band;
        const double strength = fwi_ease(wanted[i] * 5.0 + 0.3) * fwi_ease(bands * 2 - 0.3);
        const double phase = bands + wanted[i] * 1.5, t = phase - floor(phase);
        heights[i] = (float)(heights[i] + (fwi_ease(t * 5 - 2) - t) * strength * 0.7 * band);
    }
}
