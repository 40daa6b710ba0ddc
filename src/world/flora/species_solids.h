/* Species that are solid as a box or a mesh, and not as a trunk. Only smooth ground has them. */
#ifndef FWI_SPECIES_SOLIDS_H
#define FWI_SPECIES_SOLIDS_H

#include "world/flora/trees.h"
#include "world/props/prop_shape.h"

/* Fills in the species' `collision`, `box` and `mesh`, once it has its model. */
fw_result fwi_species_make_solid(fw_world *world, fwi_species *species, fw_error *error);

static inline bool fwi_species_is_prop(const fwi_species *species)
{
    return species->collision == FW_COLLISION_BOX || species->collision == FW_COLLISION_MESH;
}

/* For a tree of such a species. The world owns the shape's mesh. */
fwi_prop_shape fwi_tree_shape(const fw_world *world, const fwi_tree *tree);

#endif
