#include "light/flood.h"

uint32_t fwi_flood_find_direct(const fwi_region *region, fwi_flood *flood)
{
    uint32_t lowest = region->height;
    memset(flood->direct, 0, (size_t)region->depth * FWI_REGION_SIDE * sizeof *flood->direct);
    for (size_t z = 0; z < region->depth; z++) {
        uint64_t columns = region->sky[z];
        uint32_t y = region->height;
        for (size_t row = z * FWI_REGION_SIDE + y - 1; y > 0; y--, row--) {
            columns &=
                region->clear[row] & (region->has_walls ? ~region->walls[1][row] : UINT64_MAX);
            if (!columns)
                break;
            flood->direct[row] = columns;
        }
        lowest = y < lowest ? y : lowest;
    }
    return lowest;
}
