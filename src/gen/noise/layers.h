/* Layers of noise whose lattices are each turned by their own angle, so that no grid shows. */
#ifndef FWI_NOISE_LAYERS_H
#define FWI_NOISE_LAYERS_H

#include <stdint.h>

typedef struct fwi_noise_layer {
    double cos, sin; /* times lattice cells per metre */
    double shift[2];
    float along, across; /* the same pair, times lattice cells per wavelength */
    float frequency;     /* lattice cells per wavelength */
    uint32_t seed;
} fwi_noise_layer;

void fwi_noise_layers_init(fwi_noise_layer *layers, const double *frequencies, unsigned count,
                           uint64_t seed, double wavelength);

#endif
