/* Closes a chunk's side. A cap is one plane of long runs, so a plain greedy merge will do. */
#include "mesh/blocks/block_mesh.h"

#include "base/bits.h"

/* For each row of a side, a bit for each cell that is opaque and has an opaque neighbour outside.
 */
static void find_hidden(const fwi_rows *r, unsigned face, uint32_t depth, uint32_t *restrict out)
{
    const uint32_t *inside = &r->opaque[1][FWI_PADDED + 1];
    if (face > FW_FACE_EAST) {
        const ptrdiff_t across = face <= FW_FACE_TOP ? 1 : FWI_PADDED;
        const ptrdiff_t along = face <= FW_FACE_TOP ? FWI_PADDED : 1;
        const uint32_t *row = inside + depth * across;
        for (size_t v = 0; v < FWI_CHUNK; v++, row += along)
            out[v] = *row & row[face & 1 ? across : -across];
        return;
    }
    const uint32_t *outside = &r->opaque[face & 1 ? 2 : 0][FWI_PADDED + 1];
    for (size_t y = 0; y < FWI_CHUNK; y += LANES) {
        vu hidden = {0};
        for (uint32_t z = 0; z < FWI_CHUNK; z++) {
            const size_t n = z * FWI_PADDED + y;
            hidden |= ((load_u(&inside[n]) & load_u(&outside[n])) >> depth & 1) << z;
        }
        store_u(&out[y], hidden);
    }
}

uint32_t FWI_KERNEL(fwi_block_cap)(const fwi_block_mesher *mesher, unsigned face, fwi_quad *out)
{
    static const size_t steps[3] = {1, FWI_PADDED, FWI_PADDED_ROWS};
    const unsigned axis = face / 2, depth = face & 1 ? FWI_CHUNK - 1 : 0;
    const int axis_u = fwi_face_u(face), axis_v = fwi_face_v(face);
    const uint16_t *corner = mesher->blocks + steps[0] + steps[1] + steps[2] + depth * steps[axis];

    uint32_t hidden_rows[FWI_CHUNK];
    find_hidden(&mesher->scratch.rows, face, depth, hidden_rows);
    for (size_t v = 0; mesher->shapes.any && v < FWI_CHUNK; v++)
        hidden_rows[v] |= mesher->shapes.hidden[face][v];

    uint32_t count = 0, open_starts = 0;
    fwi_quad *open[FWI_CHUNK]; /* the quads that reach the row before, by where they start */
    for (uint32_t v = 0; v < FWI_CHUNK; v++) {
        const uint32_t hidden = hidden_rows[v];
        const uint16_t *row = corner + v * steps[axis_v];
        uint16_t gathered[FWI_CHUNK + 1];
        if (hidden && axis_u != 0) {
            for (size_t u = 0; u <= FWI_CHUNK; u++)
                gathered[u] = row[u * steps[axis_u]];
            row = gathered;
        }
        const uint32_t joins = hidden ? hidden & hidden >> 1 & equal_bits(row, row + 1) : 0;
        const uint32_t starts = hidden & ~(joins << 1);
        for (uint32_t left = starts; left; left &= left - 1) {
            const uint32_t u = lowest_bit(left), more = lowest_bit(~joins >> u);
            if (open_starts >> u & 1 && open[u]->block == row[u] &&
                (open[u]->shape >> 15 & 31) == more) {
                open[u]->shape += 1 << 20;
                continue;
            }
            open[u] = &out[count++];
            *open[u] =
                (fwi_quad){depth << 5 * axis | u << 5 * axis_u | v << 5 * axis_v | more << 15,
                           row[u], 0, (uint8_t)face};
        }
        open_starts = starts;
    }
    return count;
}
