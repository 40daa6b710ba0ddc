/*
 * A mover among props, to which it is an upright cylinder on any ground. Each function does what
 * the ground's own of that name does, and heeds props as well.
 */
#ifndef FWI_PROP_MOVER_H
#define FWI_PROP_MOVER_H

#include "motion/mover.h"
#include "motion/prop_contact.h"
#include "motion/prop_solids.h"

/* A mover that reaches less far into a floor or a ceiling only touches it. */
#define FWI_PROP_TOUCH 1e-4

void fwi_escape_among_props(fwi_walker *w);
void fwi_sense_among_props(fwi_walker *w);
void fwi_stride_among_props(fwi_walker *w, fw_vec3 by);
bool fwi_can_stand_among_props(fwi_walker *w);

/* Whether the mover would be clear of all props with its feet at `at`. */
bool fwi_is_clear_of_props(const fwi_walker *w, fw_vec3 at);

/* Whether a mover that is clear of props at `from` would enter one on a short, straight way. */
bool fwi_props_bar_way(const fwi_walker *w, fw_vec3 from, fw_vec3 to);

/* With the skin that it keeps from walls, this makes its full radius. */
static inline double fwi_radius_among_props(const fwi_walker *w)
{
    return w->rules.radius - FWI_SKIN;
}

/* The mover's box, grown by `across` on the map and by `upright` at both ends. */
static inline fwi_bounds fwi_walker_bounds(const fwi_walker *w, double across, double upright)
{
    const fw_vec3 at = w->position;
    const double far = w->rules.radius + across;
    return (fwi_bounds){{at.x - far, at.y - upright, at.z - far},
                        {at.x + far, at.y + w->rules.height + upright, at.z + far}};
}

#endif
