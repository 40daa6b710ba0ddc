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

/* Whether corners may differ in light at all. */
static inline bool fwi_chunk_light_varies(const fwi_chunk_light *light)
{
    return light->volume && !light->volume->is_dark && !light->volume->is_daylit;
}

/*
 * Cuts the sides of cubes where their light changes, so that it can be interpolated between their
 * corners. `quads` has room for FWI_MOST_QUADS.
 */
void fwi_quads_cut_by_light(const fwi_chunk_light *light, fwi_quad *quads, fwi_quad_groups *groups);

/* Of a cross, or of a side that has been cut. The corner at u, v is `out[u + 2 * v]`. */
void fwi_quad_light(const fwi_chunk_light *light, const fw_quad *quad, uint16_t out[4]);

/*
 * Of a corner of a shape. `cell` is in the chunk, `within` runs from 0 to 1 in the cell, and `face`
 * is the side that the corner's own face looks most nearly towards.
 */
uint16_t fwi_point_light(const fwi_chunk_light *light, const uint16_t cell[3],
                         const float within[3], unsigned face);

#endif
