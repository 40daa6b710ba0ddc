/* How a kernel reports the shares of the natural materials in what it paints. */
#ifndef FWI_SHARES_H
#define FWI_SHARES_H

#include "base/lanes.h"
#include "gen/naturals.h"

/* Of the ground itself, whatever crowns or water may hide it. They add up to 1. */
typedef struct natural_shares {
    vf of[FWI_NATURALS];
} natural_shares;

LANE_INLINE natural_shares shares_of_grass(void)
{
    return (natural_shares){{splat(1)}};
}

/* Goes with a mix of colours by the same `amount`. */
LANE_INLINE void shares_mix(natural_shares *shares, fwi_natural natural, vf amount)
{
    for (int i = 0; i < FWI_NATURALS; i++)
        shares->of[i] = lerp(shares->of[i], splat(i == (int)natural ? 1 : 0), amount);
}

LANE_INLINE vu shares_pack(const natural_shares *shares)
{
    vu packed = splat_u(0);
    for (int i = 0; i < FWI_NATURALS; i++)
        packed |= to_int(saturate(shares->of[i]) * (float)FWI_WHOLE_SHARE + 0.5f)
                  << (FWI_SHARE_BITS * i);
    return packed;
}

#endif
