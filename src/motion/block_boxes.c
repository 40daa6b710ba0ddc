#include "motion/block_boxes.h"

static uint16_t read_cached_block(void *collider, int64_t x, int64_t y, int64_t z)
{
    return fwi_cached_block(collider, x, y, z);
}

fwi_block_reader fwi_collider_reader(fw_collider *c)
{
    return (fwi_block_reader){c->registry, read_cached_block, c};
}

const fw_block_geometry *fwi_partial_solid_at(const fwi_block_reader *blocks, int64_t x, int64_t y,
                                              int64_t z)
{
    const uint16_t block = blocks->block_at(blocks->user, x, y, z);
    const fw_block_type *type = &blocks->registry->types[block];
    if (!type->solid || fwi_is_whole_cube(type))
        return NULL;
    if (type->variant_count == 1)
        return type->variants;
    const uint16_t around[4] = {
        blocks->block_at(blocks->user, x - 1, y, z), blocks->block_at(blocks->user, x + 1, y, z),
        blocks->block_at(blocks->user, x, y, z - 1), blocks->block_at(blocks->user, x, y, z + 1)};
    return fw_block_variant(blocks->registry, block, around);
}

bool fwi_barriers_visit(const fwi_block_reader *blocks, const fwi_aabb *box,
                        fwi_barrier_visitor visit, void *user)
{
    fwi_cells cells = fwi_aabb_cells(box);
    cells.low[1]--; /* a fence reaches into the cell above it */
    FWI_EACH_CELL(cells)
    {
        const fw_block_geometry *geometry = fwi_partial_solid_at(blocks, x, y, z);
        const double corner[3] = {(double)x, (double)y, (double)z};
        for (uint32_t n = 0; geometry && n < geometry->barrier_count; n++) {
            fwi_aabb barrier;
            for (int k = 0; k < 3; k++) {
                barrier.low[k] = corner[k] + geometry->barriers[n].low[k];
                barrier.high[k] = corner[k] + geometry->barriers[n].high[k];
            }
            if (fwi_aabbs_overlap(&barrier, box) && !visit(user, &barrier))
                return false;
        }
    }
    return true;
}

static bool stop_at_first(void *user, const fwi_aabb *barrier)
{
    (void)user, (void)barrier;
    return false;
}

bool fwi_any_barrier(const fwi_block_reader *blocks, const fwi_aabb *box)
{
    return !fwi_barriers_visit(blocks, box, stop_at_first, NULL);
}

bool fwi_any_whole_cube(const fwi_block_reader *blocks, const fwi_cells *cells)
{
    FWI_EACH_CELL(*cells)
    {
        if (fwi_is_whole_cube(&blocks->registry->types[blocks->block_at(blocks->user, x, y, z)]))
            return true;
    }
    return false;
}
