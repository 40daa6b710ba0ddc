#include "gen/v1/mountains.h"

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
    fwi_noise_layers_init(mountains->layers, frequencies, FWI_LAYER_COUNT, seed, wavelength);
}
