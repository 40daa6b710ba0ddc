/* The host's decorator. It runs after the generator and before the trees, on every fill. */
#ifndef FWI_DECORATION_H
#define FWI_DECORATION_H

#include "world/world.h"

static inline bool fwi_is_decorated(const fw_world_desc *desc)
{
    return desc->blocks.decorator.decorate != NULL;
}

/* Checks the world's decorator, fills in its defaults, and widens the generator's bounds for it. */
fw_result fwi_decoration_init(fw_world *world, fw_error *error);

/* Raises the ceiling of a footprint's bounds above all that the decorator may build. */
void fwi_decoration_widen(const fw_world *world, uint32_t level, fwi_column_bounds *bounds);

/* False if the decorator failed. The ids that it leaves are not checked. */
FWI_MUST_CHECK bool fwi_decorate(const fw_world *world, const fwi_column *columns,
                                 const fwi_cells *cells, uint16_t *blocks);

uint64_t fwi_decoration_hash(const fw_world_desc *desc, uint64_t hash);

#endif
