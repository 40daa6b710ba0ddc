#ifndef FWI_NOISE_H
#define FWI_NOISE_H

#include <farwood/noise.h>

#include "base/cpu.h"
#include "gen/noise/points.h"

/* `y` is NULL for 2D noise. */
FWI_DECLARE_KERNEL(void, fwi_noise_grid,
                   (const fw_noise *noise, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                    float *out));

/* Gives the same values as a 2D grid does. The noise's kind must be Perlin. */
FWI_DECLARE_KERNEL(void, fwi_perlin_points,
                   (const fw_noise *noise, const fwi_points *points, float out[FWI_MOST_POINTS]));

#endif
