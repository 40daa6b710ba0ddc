/* The natural materials, which generators paint, and how a kernel reports their shares. */
#ifndef FWI_NATURALS_H
#define FWI_NATURALS_H

#include "base/lanes.h"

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

/* Of the ground itself, whatever crowns or water may hide it. They add up to 1. */
typedef struct fwi_shares {
    vf of[FWI_NATURALS];
} fwi_shares;

LANE_INLINE fwi_shares shares_of_grass(void)
{
    return (fwi_shares){{splat(1)}};
}

/* Goes with a mix of colours by the same `amount`. */
LANE_INLINE void shares_mix(fwi_shares *shares, fwi_natural natural, vf amount)
{
    for (int i = 0; i < FWI_NATURALS; i++)
        shares->of[i] = lerp(shares->of[i], splat(i == (int)natural ? 1 : 0), amount);
}

LANE_INLINE vu shares_pack(const fwi_shares *shares)
{
    vu packed = splat_u(0);
    for (int i = 0; i < FWI_NATURALS; i++)
        packed |= to_int(saturate(shares->of[i]) * (float)FWI_WHOLE_SHARE + 0.5f)
                  << (FWI_SHARE_BITS * i);
    return packed;
}

static inline float fwi_share_of(uint32_t packed, uint32_t natural)
{
    return (float)(packed >> (FWI_SHARE_BITS * natural) & FWI_WHOLE_SHARE) *
           (1.0f / FWI_WHOLE_SHARE);
}

#endif
