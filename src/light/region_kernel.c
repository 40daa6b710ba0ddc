#include "light/region.h"

#include "base/bits.h"

void FWI_KERNEL(fwi_region_overlay)(const fwi_region *region, fwi_chunk_key key,
                                    const uint32_t *rows, uint32_t all, uint64_t *out)
{
    const fwi_cells chunk = fwi_chunk_cells(key.x, key.y, key.z, key.level, 0);
    const fwi_cells part = fwi_cells_common(chunk, &region->cells);
    const size_t height = fwi_cells_size(&part, 1), depth = fwi_cells_size(&part, 2);
    const int64_t *low = region->cells.low, shift = chunk.low[0] - low[0];
    const uint64_t left = shift > 0 ? (uint64_t)shift : 0, right = shift < 0 ? (uint64_t)-shift : 0;
    const uint64_t mask = region->width_mask, uniform = fwi_region_shift(region, key, all);
    uint64_t *restrict to = &out[(part.low[2] - low[2]) * FWI_REGION_SIDE + part.low[1] - low[1]];
    if (!rows) {
        for (size_t z = 0; uniform && z < depth; z++, to += FWI_REGION_SIDE)
            for (size_t y = 0; y < height; y++)
                to[y] |= uniform;
        return;
    }
    const uint32_t *restrict from =
        &rows[(part.low[2] - chunk.low[2]) * FWI_CHUNK + part.low[1] - chunk.low[1]];
    for (size_t z = 0; z < depth; z++, to += FWI_REGION_SIDE, from += FWI_CHUNK)
        for (size_t y = 0; y < height; y++)
            to[y] |= (uint64_t)from[y] << left >> right & mask;
}

uint32_t FWI_KERNEL(fwi_region_find_skipped)(const fwi_region *region, const uint64_t *set)
{
    const int64_t *low = region->cells.low;
    uint32_t found = 0;
    for (uint32_t left = region->skipped; left; left &= left - 1) {
        const fwi_chunk_key key = fwi_region_chunk(region, lowest_bit(left));
        const fwi_cells part =
            fwi_cells_common(fwi_chunk_cells(key.x, key.y, key.z, key.level, 0), &region->cells);
        uint64_t cells = 0;
        for (int64_t z = part.low[2] - low[2]; z < part.high[2] - low[2]; z++)
            for (int64_t y = part.low[1] - low[1]; y < part.high[1] - low[1]; y++)
                cells |= set[z * FWI_REGION_SIDE + y];
        found |= cells & fwi_region_shift(region, key, UINT32_MAX) ? 1u << lowest_bit(left) : 0;
    }
    return found;
}
