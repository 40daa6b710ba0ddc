/*
 * Smooth light on quads. A face's corner has the mean light of the cells around it that lie in
 * front of the face, and that light can pass between.
 */
#ifndef FWI_QUAD_LIGHT_H
#define FWI_QUAD_LIGHT_H

#include "light/flood.h"
#include "mesh/blocks/quads.h"

typedef struct fwi_chunk_light {
    const fwi_light_volume *volume; /* NULL if the chunk was not lit */
    int32_t bottom;                 /* the volume's lowest layer, among the padded chunk's */
    const uint16_t *blocks;         /* of the padded chunk */
    const fw_block_type *types;
    const fw_block_look *looks;
} fwi_chunk_light;

/*
 * Lights the quads of cubes and crosses. It cuts sides where their light changes, so that it can be
 * interpolated between their corners. Both arrays have room for FWI_MOST_QUADS. A quad's corner at
 * u, v has the 16 bits from 16 * (u + 2 * v).
 */
void fwi_quads_light(const fwi_chunk_light *light, fwi_quad *quads, fwi_quad_groups *groups,
                     uint64_t *out_lights);

/*
 * Of a corner of a shape. `cell` is in the chunk, `within` runs from 0 to 1 in the cell, and `face`
 * is the side that the corner's own face looks most nearly towards.
 */
uint16_t fwi_point_light(const fwi_chunk_light *light, const uint16_t cell[3],
                         const float within[3], unsigned face);

#endif
