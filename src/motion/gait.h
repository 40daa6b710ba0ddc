/* A gait is a mover's descriptor: its defaults, its ranges, and what follows from it. */
#ifndef FWI_MOTION_GAIT_H
#define FWI_MOTION_GAIT_H

#include <farwood/mover.h>

#include "base/maths.h"

#define FWI_DEFAULT_MOVER_RADIUS 0.3

/* Checks a gait, and fills in its defaults. That of `step_height` depends on the ground. */
fw_result fwi_gait_resolve(fw_mover_desc *gait, double step_height, fw_error *error);

/* These two take a resolved gait. */
static inline bool fwi_gait_crouches(const fw_mover_desc *gait)
{
    return gait->crouch_height > FW_NONE;
}

/* As rise over run. */
static inline double fwi_gait_steepest(const fw_mover_desc *gait)
{
    return fwi_sin(gait->max_slope) / fwi_cos(gait->max_slope);
}

#endif
