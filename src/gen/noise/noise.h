#ifndef FWI_NOISE_H
#define FWI_NOISE_H

#include <farwood/noise.h>

#include "base/cpu.h"

/* `y` is NULL for 2D noise. */
FWI_DECLARE_KERNEL(void, fwi_noise_grid,
                   (const fw_noise *noise, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                    float *out));

#endif
