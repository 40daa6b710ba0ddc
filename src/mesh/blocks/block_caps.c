/* Closes a chunk's side. A cap is one plane of long runs, so a plain greedy merge will do. */
#include "mesh/blocks/block_mesh.h"

#include <string.h>

uint32_t fwi_block_cap(const fwi_block_mesher *mesher, const fw_block_look *looks, unsigned face,
                       fwi_quad *out)
{
    static const ptrdiff_t steps[3] = {1, FWI_PADDED, FWI_PADDED_ROWS};
    const unsigned axis = face / 2, depth = face & 1 ? FWI_CHUNK - 1 : 0;
    const int axis_u = fwi_face_u(face), axis_v = fwi_face_v(face);
    const ptrdiff_t outwards = face & 1 ? steps[axis] : -steps[axis];
    const uint16_t *corner = mesher->blocks + steps[0] + steps[1] + steps[2] + depth * steps[axis];

    uint32_t count = 0;
    fwi_quad *open[FWI_CHUNK] = {0}; /* those that reach the row before, by where they start */
    for (uint32_t v = 0; v < FWI_CHUNK; v++) {
        uint16_t row[FWI_CHUNK + 1] = {0};
        const uint16_t *at = corner + v * steps[axis_v];
        for (uint32_t u = 0; u < FWI_CHUNK; u++, at += steps[axis_u])
            row[u] = (looks[*at] | looks[at[outwards]]) == FW_LOOK_OPAQUE ? *at : FW_AIR;

        for (uint32_t u = 0, more = 0; u < FWI_CHUNK; u += more + 1) {
            for (more = 0; u + more + 1 < FWI_CHUNK && row[u + more + 1] == row[u]; more++)
                open[u + more + 1] = NULL;
            if (row[u] == FW_AIR) {
                open[u] = NULL;
            } else if (open[u] && open[u]->block == row[u] && (open[u]->shape >> 15 & 31) == more) {
                open[u]->shape += 1 << 20;
            } else {
                open[u] = &out[count++];
                *open[u] =
                    (fwi_quad){depth << 5 * axis | u << 5 * axis_u | v << 5 * axis_v | more << 15,
                               row[u], 0, (uint8_t)face};
            }
        }
    }
    return count;
}
