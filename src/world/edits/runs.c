#include "world/edits/runs.h"

#include "base/maths.h"

fwi_cells fwi_runs_compare(fwi_record_key key, const uint64_t *a, uint32_t a_count,
                           const uint64_t *b, uint32_t b_count)
{
    enum { X = FWI_CHUNK - 1, Z = X << FWI_CHUNK_SHIFT, Y = Z << FWI_CHUNK_SHIFT };
    uint32_t lowest = FWI_CHUNK_BLOCKS, highest = 0, west = X, east = 0, north = Z, south = 0;
    uint32_t next_a = 0, next_b = 0;
    for (uint32_t place = 0, last; place < FWI_CHUNK_BLOCKS; place = last + 1) {
        for (; next_a < a_count && next_b < b_count && a[next_a] == b[next_b]; next_b++)
            next_a++;
        last = FWI_CHUNK_BLOCKS - 1;
        const uint32_t value = fwi_runs_value(a, &next_a, a_count, place, &last);
        if (value == fwi_runs_value(b, &next_b, b_count, place, &last))
            continue;
        const bool wraps_x = (place ^ last) & (Z | Y), wraps_z = (place ^ last) & Y;
        west = fwi_minu(west, wraps_x ? 0 : place & X);
        east = fwi_maxu(east, wraps_x ? X : last & X);
        north = fwi_minu(north, wraps_z ? 0 : place & Z);
        south = fwi_maxu(south, wraps_z ? Z : last & Z);
        lowest = fwi_minu(lowest, place);
        highest = last;
    }
    if (lowest > highest)
        return (fwi_cells){0};
    const uint32_t first = (lowest & Y) | north | west, last = (highest & Y) | south | east;
    const fwi_cells end = fwi_run_box(key, fwi_run(last, last, 0));
    return fwi_cells_around(fwi_run_box(key, fwi_run(first, first, 0)), &end);
}
