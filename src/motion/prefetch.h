/* Hides the wait for memory when many movers in different places are stepped in turn. */
#ifndef FWI_MOTION_PREFETCH_H
#define FWI_MOTION_PREFETCH_H

#include <farwood/collider.h>

#include "base/export.h"

/*
 * Starts to read what the collider has cached around a mover's feet, in two stages. Give each place
 * as `later` some steps before its own, and as `soon` halfway from then. It changes no result.
 */
FWI_EXPORT void fwi_collider_prefetch(const fw_collider *collider, fw_vec3 later, fw_vec3 soon);

#endif
