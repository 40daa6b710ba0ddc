#include "gen/v1/mountains.h"

#include "base/hash.h"
#include "base/maths.h"

void fwi_mountains_init(fwi_mountains *mountains, uint64_t seed, double wavelength,
                        double amplitude, double base)
{
    static const double frequencies[FWI_LAYER_COUNT] = {
        0.9,  0.9,                     /* warp */
        0.13, 0.37,                    /* land */
        0.29,                          /* range */
        0.85, 1.5,  3.1,               /* ridge */
        4.6,  9.5,  19.7, 41, 85, 177, /* gully */
        13,   130,  610,               /* bump */
    };
    mountains->amplitude = (float)amplitude;
    mountains->base = (float)base;
    for (unsigned i = 0; i < FWI_LAYER_COUNT; i++) {
        const uint64_t dice = fwi_hash(seed, i);
        const double angle = 360 * (double)fwi_die(dice, 0);
        const double along = fwi_cos(angle) * frequencies[i];
        const double across = fwi_sin(angle) * frequencies[i];
        mountains->layers[i] = (fwi_mountain_layer){.cos = along / wavelength,
                                                    .sin = across / wavelength,
                                                    .shift = {fwi_die(dice, 1), fwi_die(dice, 2)},
                                                    .along = (float)along,
                                                    .across = (float)across,
                                                    .frequency = (float)frequencies[i],
                                                    .seed = (uint32_t)fwi_mix(dice)};
    }
}
