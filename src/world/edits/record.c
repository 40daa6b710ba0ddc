#include "world/edits/record.h"

#include "base/maths.h"
#include "world/edits/plots.h"

void fwi_summary_take_in(fwi_summary *summary, fwi_record_key key, const uint64_t *words,
                         uint32_t count)
{
    if (key.kind == FWI_TREE_RECORD) { /* planted trees have the highest ids */
        summary->planted |= count > 0 && fwi_is_planted(words[count - FWI_PLANTING_WORDS]);
        return;
    }
    for (const uint64_t *run = words; run < words + count; run++) {
        fwi_cells box = fwi_run_box(key, *run);
        if (key.kind == FWI_GROUND_RECORD) {
            summary->lowest = fwi_minf(summary->lowest, fwi_run_height(*run));
            summary->highest = fwi_maxf(summary->highest, fwi_run_height(*run));
            box.high[1] = 1;
        }
        summary->bounds[key.kind] = fwi_cells_around(summary->bounds[key.kind], &box);
    }
}

void fwi_record_box(const fw_world *world, fwi_record_key key, fw_vec3 *out_low, fw_vec3 *out_high)
{
    const double most = 2 * FW_MAX_COORDINATE;
    *out_low = (fw_vec3){-most, -FW_MAX_HEIGHT, -most};
    *out_high = (fw_vec3){most, FW_MAX_HEIGHT, most};
    if (key.level == FWI_TOP_LEVEL)
        return;
    const bool ground = key.kind == FWI_GROUND_RECORD;
    const double side =
        (key.kind == FWI_TREE_RECORD ? FWI_PLOT : FWI_CHUNK) * (double)(UINT64_C(1) << key.level);
    const double x = ground ? side * world->cell_x : side, z = ground ? side * world->cell_z : side;
    out_low->x = key.x * x;
    out_low->z = key.z * z;
    out_high->x = out_low->x + x;
    out_high->z = out_low->z + z;
    if (key.kind == FWI_BLOCK_RECORD) {
        out_low->y = key.y * side + fwi_blocks_base(world);
        out_high->y = out_low->y + side;
    }
}
