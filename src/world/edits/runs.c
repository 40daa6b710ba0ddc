#include "world/edits/runs.h"

fwi_cells fwi_runs_compare(fwi_record_key key, const uint64_t *a, uint32_t a_count,
                           const uint64_t *b, uint32_t b_count)
{
    fwi_cells box = {0};
    uint32_t next_a = 0, next_b = 0;
    for (uint32_t place = 0, last; place < FWI_CHUNK_BLOCKS; place = last + 1) {
        for (; next_a < a_count && next_b < b_count && a[next_a] == b[next_b]; next_b++)
            next_a++;
        last = FWI_CHUNK_BLOCKS - 1;
        const uint32_t value = fwi_runs_value(a, &next_a, a_count, place, &last);
        if (value != fwi_runs_value(b, &next_b, b_count, place, &last)) {
            const fwi_cells one = fwi_run_box(key, fwi_run(place, last, 0));
            box = fwi_cells_around(box, &one);
        }
    }
    return box;
}
