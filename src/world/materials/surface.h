/* Which materials lie where: those of the rules over the generator's, and paint over both. */
#ifndef FWI_MATERIAL_SURFACE_H
#define FWI_MATERIAL_SURFACE_H

#include "gen/patch.h"
#include "world/edits/paint.h"
#include "world/flora/trees.h"

/* The level of paint for a grid. */
uint32_t fwi_paint_level_of(const fw_axis *x, const fw_axis *z);

/*
 * Puts the materials into the colours of a patch that the generator has painted. The axes span its
 * border.
 */
void fwi_materials_lay(const fw_world *world, const fw_axis *x, const fw_axis *z, fwi_patch *patch);

/* Whether materials leave a plant of the undergrowth standing. Start with fwi_bareness_begin(). */
typedef struct fwi_bareness {
    const fw_world *world;
    fwi_paint_reader paint;
    bool is_reshaped; /* the ground may not be as it was generated */
    bool failed;      /* the host's terrain callback did */
} fwi_bareness;

/* End it with fwi_paint_end() of its `paint`. */
static inline fwi_bareness fwi_bareness_begin(const fw_world *world, bool is_reshaped)
{
    return (fwi_bareness){world, fwi_paint_begin(world, 0), is_reshaped, false};
}

/* At a border the plants thin out, each by its id. */
bool fwi_bareness_clears(fwi_bareness *bareness, const fwi_tree *plant);

#endif
