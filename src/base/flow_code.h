/* A river's velocity in one byte, for its picture: four bits for x, and above them four for z. */
#ifndef FWI_FLOW_CODE_H
#define FWI_FLOW_CODE_H

#include "base/maths.h"

/* Each part is 8 plus the speed in quarters of a metre a second, so no code is 0. */
static inline uint8_t fwi_flow_code(float x, float z)
{
    const float scale = 4 / fwi_maxf(fwi_maxf(fabsf(x), fabsf(z)) / 1.75f, 1);
    return (uint8_t)((unsigned)(x * scale + 8.5f) | (unsigned)(z * scale + 8.5f) << 4);
}

#endif
