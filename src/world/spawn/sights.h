/* Finds the sights of the continent at the origin, such as its lakes or its waterfalls. */
#ifndef FWI_SIGHTS_H
#define FWI_SIGHTS_H

#include "world/world.h"

typedef enum fwi_sight_kind {
    FWI_SIGHT_CANYON,
    FWI_SIGHT_LAKE,
    FWI_SIGHT_COAST,
    FWI_SIGHT_PLAIN,
    FWI_SIGHT_SUMMIT,
    FWI_SIGHT_RIVER,
    FWI_SIGHT_FALL,
    FWI_SIGHT_ANY_LAND,
    FWI_SIGHT_KINDS
} fwi_sight_kind;

enum { FWI_MOST_SIGHTS = 24 };

typedef struct fwi_sight {
    fw_vec3 at;
    double downstream[2]; /* east and south, for a river or a fall; else 0 */
    float merit;          /* from 0 to about 1 */
} fwi_sight;

typedef struct fwi_sights {
    fwi_sight best[FWI_MOST_SIGHTS]; /* in no order */
    uint32_t count;
} fwi_sights;

/* The seed favours a climate, so that two seeds differ even in one kind. False if terrain failed.
 */
FWI_MUST_CHECK bool fwi_sights_find(const fw_world *world, fwi_sight_kind kind, fwi_sights *out);

#endif
