/* The natural materials, which generators paint. */
#ifndef FWI_NATURALS_H
#define FWI_NATURALS_H

#include <stdint.h>

/* These are also the first numbers of every world's materials. */
typedef enum fwi_natural {
    FWI_NATURAL_GRASS,
    FWI_NATURAL_DRY_GRASS,
    FWI_NATURAL_FOREST_FLOOR,
    FWI_NATURAL_ROCK,
    FWI_NATURAL_SAND,
    FWI_NATURAL_SNOW,
    FWI_NATURALS
} fwi_natural;

enum { FWI_SHARE_BITS = 5, FWI_WHOLE_SHARE = (1 << FWI_SHARE_BITS) - 1 };

/* `packed` is from shares_pack() in shares.h. */
static inline float fwi_share_of(uint32_t packed, uint32_t natural)
{
    return (float)(packed >> (FWI_SHARE_BITS * natural) & FWI_WHOLE_SHARE) *
           (1.0f / FWI_WHOLE_SHARE);
}

#endif
