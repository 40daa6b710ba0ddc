/* The height of a liquid's surface, which slopes from one level to the next. */
#ifndef FWI_LIQUID_SURFACE_H
#define FWI_LIQUID_SURFACE_H

#include <farwood/world.h>

/*
 * The heights at the corners of a cell that holds a liquid, packed as in shaped_quads.h. It reads
 * the eight cells around that one, and the nine above them. `up` and `south` are the array's
 * strides.
 *
 * Neighbours agree on the corners that they share. A corner that touches a source or a falling
 * column is at the top of its cell, so still water is made of whole cubes.
 */
uint16_t fwi_liquid_heights(const fw_block_type *types, const uint16_t *cell, ptrdiff_t up,
                            ptrdiff_t south);

/* The liquid whose surface, as it is drawn, lies above a point in its cell. NULL if there is none.
 */
const fw_block_type *fwi_liquid_around(const fw_world *world, fw_vec3 point);

#endif
