/* Voids that a survey marks with a customary number, without saying so. */
#ifndef FWI_SENTINELS_H
#define FWI_SENTINELS_H

#include <stdint.h>

/* Turns them to NaN in a row of stored samples. Returns the last such number, or 0 for none. */
float fwi_sentinels_clear(float *row, uint32_t width);

#endif
