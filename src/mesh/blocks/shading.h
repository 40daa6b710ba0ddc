/* Gives a chunk's quads their light, and far ones their mean occlusion and slope. */
#ifndef FWI_SHADING_H
#define FWI_SHADING_H

#include "mesh/blocks/quad_light.h"
#include "world/blocks/footprint.h"

typedef struct fwi_chunk_shading {
    fwi_chunk_light light;
    const fw_registry *registry;
    const fwi_column *columns; /* may be NULL */
    const fw_block_look *near_looks, *far_looks;
    uint32_t level;
    int64_t bottom; /* the height of the chunk's lowest cell */
    bool occlusion, is_wet;
    bool needs_lights; /* some corner has a light that its dimness cannot stand for */

    /* At each corner of the map: the generated ground's and water's surface in the chunk's cells.
     */
    int32_t ground[FWI_PADDED_ROWS], water[FWI_PADDED_ROWS];
    uint8_t sea_dimness[FWI_PADDED_ROWS];
} fwi_chunk_shading;

/* `light` and `occlusion` must be set. `footprint` may be NULL. */
void fwi_shading_begin(fwi_chunk_shading *shading, const fw_world *world,
                       const fwi_footprint *footprint, const fwi_cells *padded);

typedef enum fwi_quad_role { FWI_CAP_QUAD, FWI_OPAQUE_QUAD, FWI_OTHER_QUAD } fwi_quad_role;

/*
 * Sets a quad's private fields, and finishes its `lights`. Those are NULL if the chunk was not lit.
 * A cube's side or a cross comes with what fwi_quads_light() gave it.
 */
void fwi_shade_quad(fwi_chunk_shading *shading, fwi_quad_role role, fw_quad *quad,
                    uint16_t lights[4]);

#endif
