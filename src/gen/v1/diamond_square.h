/* The diamond-square fractal (Fournier, Fussell and Carpenter, 1982), as a function of place. */
#ifndef FWI_DIAMOND_SQUARE_H
#define FWI_DIAMOND_SQUARE_H

#include <farwood/base.h>

enum { FWI_MOST_HALVINGS = 24 };

typedef struct fwi_diamond_square {
    uint64_t seed;
    double cell;  /* of the finest lattice, level 0 */
    uint32_t top; /* the level whose points are independent */
    float weights[FWI_MOST_HALVINGS + 1];
} fwi_diamond_square;

/* Patches are the power of two of cells that is nearest to `wavelength`. */
void fwi_diamond_square_init(fwi_diamond_square *fractal, uint64_t seed, double cell,
                             double wavelength, double gain);

/* Values in -1..1. Fastest when the samples lie on a lattice: a power of two of cells apart. */
void fwi_diamond_square_grid(const fwi_diamond_square *fractal, const fw_axis *x, const fw_axis *z,
                             float *out);

#endif
