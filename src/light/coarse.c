/*
 * Light among merged blocks, which is only for the picture.
 *
 * Merging closes windows and fills small rooms, so a glow passes through walls. Otherwise a town
 * that is lit from within would go dark. A glow under the ground lights only cells with no sky.
 */
#include "light/solver.h"

#include "base/maths.h"
#include "world/blocks/footprint.h"
#include "world/edits/runs.h"
#include "world/edits/snapshot.h"

static bool record_meets(const fw_world *snapshot, fwi_record_key key, const fwi_cells *cells)
{
    fwi_words *runs = fwi_edits_read(snapshot->edits, key).words;
    bool meets = false;
    for (uint32_t n = 0; n < fwi_words_count(runs) && !meets; n++) {
        const fwi_cells common =
            fwi_cells_common(fwi_cells_coarser(fwi_run_box(key, runs->at[n]), key.level), cells);
        meets = !fwi_cells_are_empty(&common);
    }
    fwi_words_release(&snapshot->desc->allocator, runs);
    return meets;
}

static bool stack_meets(const fw_world *snapshot, int64_t x, int64_t z, const fwi_cells *cells)
{
    for (int64_t y = cells->high[1];; y = (y & -FWI_CHUNK) - 1) {
        y = fwi_edits_below(snapshot->edits, x * FWI_CHUNK, y, z * FWI_CHUNK, cells->level);
        if (y < cells->low[1])
            return false;
        if (record_meets(snapshot,
                         fwi_key_at(FWI_BLOCK_RECORD, x, y >> FWI_CHUNK_SHIFT, z, cells->level),
                         cells))
            return true;
    }
}

bool fwi_coarse_light_is_needed(const fw_world *snapshot, const fwi_cells *cells)
{
    if (!fwi_blocks_have_columns(snapshot))
        return true;
    fwi_cells near = fwi_cells_wider(*cells, fwi_light_reach_at(cells->level));
    near.high[1] = INT32_MAX;
    const fwi_cells chunks = fwi_cells_coarser(near, FWI_CHUNK_SHIFT);
    for (int64_t z = chunks.low[2]; z < chunks.high[2]; z++)
        for (int64_t x = chunks.low[0]; x < chunks.high[0]; x++)
            if (stack_meets(snapshot, x, z, &near))
                return true;
    return false;
}

static uint16_t dimmed_by(uint16_t light, uint32_t loss)
{
    unsigned left = 0;
    for (unsigned channel = 0; channel < FWI_LIGHT_CHANNELS; channel++) {
        const unsigned level = fwi_light_level(light, channel);
        left |= (level > loss ? level - loss : 0) << FWI_LIGHT_BITS * channel;
    }
    return (uint16_t)left;
}

static void widen_steps(fwi_light_volume *volume)
{
    uint16_t skies[FW_MAX_LIGHT + 1];
    for (uint32_t sky = 0; sky <= FW_MAX_LIGHT; sky++)
        skies[sky] = dimmed_by(FWI_DAYLIGHT, (FW_MAX_LIGHT - sky) << volume->cells.level);
    for (size_t z = 0; z < fwi_cells_size(&volume->cells, 2); z++) {
        for (size_t y = 0, row = z * FWI_PADDED; y < fwi_cells_size(&volume->cells, 1); y++, row++)
            for (size_t x = 0; volume->lit[row] != volume->daylit[row] && x < FWI_PADDED; x++)
                volume->levels[row][x] = skies[volume->levels[row][x]];
    }
}

static int32_t steps_beyond(int32_t steps, int32_t free)
{
    return steps > free ? steps - free : 0;
}

/* `at` counts from the volume's corner. A large cell also lights its neighbours in full. */
static void add_glow(fwi_light_volume *volume, const int32_t at[3], uint16_t light, bool is_buried)
{
    const uint32_t level = volume->cells.level;
    const int32_t free = level > 1, reach = (int32_t)fwi_light_reach_at(level);
    uint16_t by_steps[FW_MAX_LIGHT + 1];
    for (int32_t steps = 0; steps <= reach; steps++)
        by_steps[steps] = dimmed_by(light, (uint32_t)steps << level);
    fwi_cells near = {.high = {fwi_cells_size(&volume->cells, 0), fwi_cells_size(&volume->cells, 1),
                               fwi_cells_size(&volume->cells, 2)}};
    near = fwi_cells_common(
        fwi_cells_wider((fwi_cells){{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}, 0},
                        reach),
        &near);
    FWI_EACH_CELL(near)
    {
        const int32_t steps =
            steps_beyond(abs((int32_t)x - at[0]) + abs((int32_t)z - at[2]), free) +
            steps_beyond(abs((int32_t)y - at[1]), free);
        const int64_t row = z * FWI_PADDED + y;
        uint16_t *cell = &volume->levels[row][x];
        if (steps > reach || !by_steps[steps] || (is_buried && fwi_light_level(*cell, 0)))
            continue;
        *cell = fwi_light_max(*cell, by_steps[steps]);
        volume->lit[row] |= UINT64_C(1) << x;
        volume->shaded[row] |= UINT64_C(1) << x;
        volume->daylit[row] &= ~(UINT64_C(1) << x);
        volume->has_block_light = true;
    }
}

void fwi_coarse_light_finish(fwi_light_solver *solver, bool knows_ground)
{
    const fwi_region *region = &solver->region;
    fwi_light_volume *volume = &solver->volume;
    widen_steps(volume);
    for (uint32_t i = 0; i < region->feature_count; i++) {
        const fwi_region_feature *f = &fwi_region_features(region)[i];
        const uint32_t y = f->row % FWI_REGION_SIDE, z = f->row / FWI_REGION_SIDE;
        const uint64_t under_sky =
            solver->flood.direct[f->row + (!knows_ground && y + 1 < region->height)];
        for (int32_t x = 0; f->cells >> x; x++)
            if (f->cells >> x & 1)
                add_glow(volume,
                         (int32_t[]){x - FWI_LIGHT_STEPS, (int32_t)y - FWI_LIGHT_STEPS,
                                     (int32_t)z - FWI_LIGHT_STEPS},
                         f->light, !f->is_above_ground && !(under_sky >> x & 1));
    }
    volume->is_dark &= !volume->has_block_light;
}
