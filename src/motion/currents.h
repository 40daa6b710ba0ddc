/* The velocity of flowing liquids, which follows from their levels alone. */
#ifndef FWI_CURRENTS_H
#define FWI_CURRENTS_H

#include "motion/collider.h"

/* As fw_world_current(), from the collider's cache. */
fw_vec3 fwi_current_at(fw_collider *c, fw_vec3 place);

#endif
