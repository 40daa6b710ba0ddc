/* Finds the landmarks of the continent at the origin, such as its lakes or its waterfalls. */
#ifndef FWI_LANDMARKS_H
#define FWI_LANDMARKS_H

#include "world/world.h"

typedef enum fwi_landmark_kind {
    FWI_LANDMARK_CANYON,
    FWI_LANDMARK_LAKE,
    FWI_LANDMARK_COAST,
    FWI_LANDMARK_PLAIN,
    FWI_LANDMARK_SUMMIT,
    FWI_LANDMARK_RIVER,
    FWI_LANDMARK_FALL,
    FWI_LANDMARK_ANY_LAND,
    FWI_LANDMARK_KINDS
} fwi_landmark_kind;

enum { FWI_MOST_LANDMARKS = 24 };

typedef struct fwi_landmark {
    fw_vec3 at;
    double downstream[2]; /* east and south, for a river or a fall; else 0 */
    float merit;          /* from 0 to about 1 */
} fwi_landmark;

typedef struct fwi_landmarks {
    fwi_landmark best[FWI_MOST_LANDMARKS]; /* in no order */
    uint32_t count;
} fwi_landmarks;

/* The seed favours a climate, so that two seeds differ even in one kind. False if memory or the
 * terrain failed.
 */
FWI_MUST_CHECK bool fwi_landmarks_find(const fw_world *world, fwi_landmark_kind kind,
                                       fwi_landmarks *out);

#endif
