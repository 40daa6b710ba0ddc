/* The `mountains` shape: continents, ranges on them, and gullies cut down every slope. */
#ifndef FWI_MOUNTAINS_H
#define FWI_MOUNTAINS_H

#include <farwood/base.h>

#include "base/cpu.h"
#include "gen/noise/layers.h"
#include "gen/noise/points.h"

/* Where each group of noise layers starts. */
enum {
    FWI_LAYER_WARP = 0,
    FWI_LAYER_LAND = 2,
    FWI_LAYER_RANGE = 4,
    FWI_LAYER_RIDGE = 5,
    FWI_LAYER_GULLY = 8,
    FWI_LAYER_BUMP = 14,
    FWI_LAYER_COUNT = 17
};

/* Heights lie within these, in units of the amplitude. */
#define FWI_MOUNTAINS_LOWEST (-0.25f)
#define FWI_MOUNTAINS_HIGHEST 1.6f

typedef struct fwi_mountains {
    fwi_noise_layer layers[FWI_LAYER_COUNT];
    float amplitude, base;
} fwi_mountains;

void fwi_mountains_init(fwi_mountains *mountains, uint64_t seed, double wavelength,
                        double amplitude, double base);

FWI_DECLARE_KERNEL(void, fwi_mountains_grid,
                   (const fwi_mountains *mountains, const fw_axis *x, const fw_axis *z,
                    float *out));
FWI_DECLARE_KERNEL(void, fwi_mountains_points,
                   (const fwi_mountains *mountains, const fwi_points *points,
                    float out[FWI_MOST_POINTS]));

#endif
