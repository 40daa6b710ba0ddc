#include "gen/noise/layers.h"

#include "base/hash.h"
#include "base/maths.h"

void fwi_noise_layers_init(fwi_noise_layer *layers, const double *frequencies, unsigned count,
                           uint64_t seed, double wavelength)
{
    for (unsigned i = 0; i < count; i++) {
        const uint64_t dice = fwi_hash(seed, i);
        const double angle = 360 * (double)fwi_die(dice, 0);
        const double along = fwi_cos(angle) * frequencies[i];
        const double across = fwi_sin(angle) * frequencies[i];
        layers[i] = (fwi_noise_layer){.cos = along / wavelength,
                                      .sin = across / wavelength,
                                      .shift = {fwi_die(dice, 1), fwi_die(dice, 2)},
                                      .along = (float)along,
                                      .across = (float)across,
                                      .frequency = (float)frequencies[i],
                                      .seed = (uint32_t)fwi_mix(dice)};
    }
}
