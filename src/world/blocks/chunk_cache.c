#include "world/blocks/chunk_cache.h"

#include "world/blocks/blocks.h"
#include "world/derived.h"

enum { ROW_BYTES = FWI_PADDED * sizeof(uint16_t) };

/* Most rows along x repeat the one under them, so only the others are kept. */
typedef struct packed_chunk {
    fwi_derived header;
    bool repeats[FWI_PADDED_ROWS];
    uint16_t rows[][FWI_PADDED];
} packed_chunk;

static void keep(const fw_world *world, fwi_derived_key key, const uint16_t *blocks)
{
    bool repeats[FWI_PADDED_ROWS];
    size_t count = 0;
    for (size_t n = 0; n < FWI_PADDED_ROWS; n++) {
        const uint16_t *row = &blocks[n * FWI_PADDED];
        repeats[n] = n > 0 && memcmp(row, row - FWI_PADDED, ROW_BYTES) == 0;
        count += !repeats[n];
    }
    packed_chunk *packed =
        fwi_derived_create(world->derived, key, sizeof *packed + count * ROW_BYTES);
    if (!packed)
        return;
    memcpy(packed->repeats, repeats, sizeof repeats);
    for (size_t n = 0, next = 0; n < FWI_PADDED_ROWS; n++)
        if (!repeats[n])
            memcpy(packed->rows[next++], &blocks[n * FWI_PADDED], ROW_BYTES);
    fwi_derived_share(world->derived, &packed->header);
    fwi_derived_release(world->derived, packed);
}

static bool generate_once(const fw_world *snapshot, const fwi_footprint *footprint,
                          const fwi_cells *padded, uint16_t *out)
{
    const fwi_cells at = fwi_cells_coarser(*padded, FWI_CHUNK_SHIFT);
    const fwi_derived_key key = {(int32_t)at.low[0],      (int32_t)at.low[1],
                                 (int32_t)at.low[2],      FWI_DERIVED_BLOCKS,
                                 (uint16_t)padded->level, fwi_plantings_revision(snapshot->edits)};
    const packed_chunk *packed = fwi_derived_find(snapshot->derived, key);
    if (!packed) {
        const bool filled = fwi_footprint_fill(snapshot, footprint, padded, out);
        if (filled)
            keep(snapshot, key, out);
        return filled;
    }
    for (size_t n = 0, count = 0; n < FWI_PADDED_ROWS; n++) {
        count += !packed->repeats[n];
        memcpy(&out[n * FWI_PADDED], packed->rows[count - 1], ROW_BYTES);
    }
    fwi_derived_release(snapshot->derived, packed);
    return true;
}

bool fwi_chunk_generate(const fw_world *snapshot, const fwi_footprint *footprint,
                        const fwi_cells *padded, uint16_t *out)
{
    return (fwi_blocks_have_columns(snapshot) ? fwi_footprint_fill
                                              : generate_once)(snapshot, footprint, padded, out);
}

bool fwi_chunk_fill(const fw_world *snapshot, const fwi_footprint *footprint,
                    const fwi_cells *padded, uint16_t *out)
{
    if (fwi_blocks_have_columns(snapshot) &&
        (padded->level > 0 || !fwi_edits_touch(snapshot->edits, padded)))
        return fwi_blocks_fill(snapshot, footprint, padded, out);
    if (!generate_once(snapshot, footprint, padded, out))
        return false;
    fwi_edits_apply(snapshot->edits, padded, NULL, out);
    return true;
}
