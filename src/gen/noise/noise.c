#include "gen/noise/noise.h"

#include "base/maths.h"

double fw_axis_at(const fw_axis *axis, uint32_t i)
{
    return fwi_axis_at(axis, i);
}

void fw_noise_grid3(const fw_noise *noise, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                    float *out)
{
    FWI_PICK_KERNEL(!noise->no_simd && fwi_cpu_has_simd(), fwi_noise_grid)(noise, x, y, z, out);
}

void fw_noise_grid2(const fw_noise *noise, const fw_axis *x, const fw_axis *z, float *out)
{
    fw_noise_grid3(noise, x, NULL, z, out);
}

/* A point is a grid of one. Vectors would not help it. */

float fw_noise2(const fw_noise *noise, double x, double z)
{
    float value;
    fwi_noise_grid_portable(noise, &(fw_axis){.origin = x, .count = 1}, NULL,
                            &(fw_axis){.origin = z, .count = 1}, &value);
    return value;
}

float fw_noise3(const fw_noise *noise, double x, double y, double z)
{
    float value;
    fwi_noise_grid_portable(noise, &(fw_axis){.origin = x, .count = 1},
                            &(fw_axis){.origin = y, .count = 1},
                            &(fw_axis){.origin = z, .count = 1}, &value);
    return value;
}
