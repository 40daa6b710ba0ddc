/* Turns a chain of points into a mover's input. It looks at nothing but the mover. */
#ifndef FWI_PATHS_STEERING_H
#define FWI_PATHS_STEERING_H

#include "sim/paths/agent.h"

typedef struct fwi_steering {
    size_t next; /* the point that it heads for, which is never the first */
    bool jumped; /* since it left the point before */
} fwi_steering;

/* `rules` have their defaults. False once the mover is at the last point. */
bool fwi_steer(fwi_steering *s, const fw_mover_desc *rules, const fw_path_point *points,
               size_t count, const fw_mover *mover, double seconds, fw_mover_input *out);

#endif
