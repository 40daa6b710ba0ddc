#include "world/edits/record.h"

#include "base/maths.h"
#include "world/edits/canopy_cells.h"
#include "world/edits/plots.h"

void fwi_summary_take_in(fwi_summary *summary, fwi_record_key key, const uint64_t *words,
                         uint32_t count)
{
    if (key.kind == FWI_TREE_RECORD) { /* planted trees have the highest ids */
        summary->planted |= count > 0 && fwi_is_planted(words[count - FWI_PLANTING_WORDS]);
        return;
    }
    /* A client may have the canopy of a far plantation, and none of its trees. */
    for (uint32_t n = 0; key.kind == FWI_CANOPY_RECORD && n < count; n++)
        summary->planted |= fwi_canopy_unpack((uint32_t)words[n]).planted > 0;
    if (key.kind >= FWI_COUNT(summary->bounds))
        return;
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

fwi_words *fwi_data_create(const fw_allocator *allocator, const void *bytes, uint32_t size)
{
    const uint32_t count = 1 + (size + 7) / 8;
    fwi_words *words = fwi_words_create(allocator, count);
    if (!words)
        return NULL;
    words->count = count;
    words->at[0] = size;
    words->at[count - 1] = 0;
    memcpy(&words->at[1], bytes, size);
    return words;
}

bool fwi_words_are_equal(const fwi_words *a, const fwi_words *b)
{
    const uint32_t count = fwi_words_count(a);
    return count == fwi_words_count(b) &&
           (count == 0 || memcmp(a->at, b->at, count * sizeof *a->at) == 0);
}

fw_vec3 fwi_lattice_cell(const fw_world *world, fwi_record_kind kind)
{
    if (kind == FWI_CANOPY_RECORD)
        return (fw_vec3){FWI_CANOPY_STEP, 0, FWI_CANOPY_STEP};
    return kind == FWI_PAINT_RECORD ? (fw_vec3){FWI_PAINT_STEP, 0, FWI_PAINT_STEP}
                                    : (fw_vec3){world->cell_x, 0, world->cell_z};
}

void fwi_record_box(const fw_world *world, fwi_record_key key, fw_vec3 *out_low, fw_vec3 *out_high)
{
    const double most = 2 * FW_MAX_COORDINATE;
    *out_low = (fw_vec3){-most, -FW_MAX_HEIGHT, -most};
    *out_high = (fw_vec3){most, FW_MAX_HEIGHT, most};
    if (key.level == FWI_TOP_LEVEL)
        return;
    const bool ground = fwi_kind_is_on_lattice(key.kind);
    const double finest = key.kind == FWI_TREE_RECORD  ? FWI_PLOT
                          : fwi_kind_is_data(key.kind) ? 1
                                                       : FWI_CHUNK;
    const double side = finest * (double)(UINT64_C(1) << key.level);
    const fw_vec3 cell = ground ? fwi_lattice_cell(world, key.kind) : (fw_vec3){1, 0, 1};
    const double x = side * cell.x, z = side * cell.z;
    out_low->x = key.x * x;
    out_low->z = key.z * z;
    out_high->x = out_low->x + x;
    out_high->z = out_low->z + z;
    if (fwi_kind_has_height(key.kind)) {
        out_low->y = key.y * side + fwi_blocks_base(world);
        out_high->y = out_low->y + side;
    }
}
