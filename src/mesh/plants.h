/* The built-in trees, one unit tall, with the foot of the trunk at the origin. */
#ifndef FWI_PLANTS_H
#define FWI_PLANTS_H

#include "mesh/mesh.h"
#include "world/trees.h"

/* Tier 0 has about 160 triangles, and each next one about a third as many. */
enum { FWI_PLANT_TIERS = 3 };

/* No vertex is farther from the axis of the trunk, or above or below its foot. */
#define FWI_PLANT_RADIUS 0.42f
#define FWI_PLANT_TOP 1.02f
#define FWI_PLANT_ROOT 0.06f

/* The caller frees the mesh. NULL when out of memory. */
fw_mesh *fwi_plant_mesh(const fw_allocator *allocator, fwi_species species, uint32_t tier);

#endif
