/* Voids that a survey marks with a customary number, without saying so. */
#ifndef FWI_SENTINELS_H
#define FWI_SENTINELS_H

#include <stdint.h>

/* Turns sentinels to NaN in a row of stored samples. Returns the last one met, or 0 for none. */
float fwi_sentinels_clear(float *row, uint32_t width);

#endif
