#include "light/region.h"

void fwi_region_begin(fwi_region *region, const fwi_cells *target)
{
    region->cells = fwi_cells_wider(*target, FWI_LIGHT_STEPS);
    region->height = fwi_cells_size(&region->cells, 1);
    region->depth = fwi_cells_size(&region->cells, 2);
    region->width_mask = (UINT64_C(1) << fwi_cells_size(&region->cells, 0)) - 1;
    region->has_walls = false;
    region->feature_count = region->skipped = 0;
    const size_t bytes = (size_t)region->depth * FWI_REGION_SIDE * sizeof(uint64_t);
    memset(region->clear, 0, bytes);
    memset(region->murky, 0, bytes);
    memset(region->sky, 0, sizeof region->sky);
}

static void add_walls(fwi_region *region, uint32_t y, uint32_t z, uint64_t cells, unsigned covers)
{
    if (!region->has_walls)
        memset(region->walls, 0, sizeof region->walls);
    region->has_walls = true;
    const uint32_t row = z * FWI_REGION_SIDE + y;
    for (unsigned axis = 0; axis < 3; axis++)
        region->walls[axis][row] |= covers >> (2 * axis + 1) & 1 ? cells : 0;
    if (covers & 1 << FW_FACE_WEST)
        region->walls[0][row] |= cells >> 1;
    if (covers & 1 << FW_FACE_BOTTOM && y > 0)
        region->walls[1][row - 1] |= cells;
    if (covers & 1 << FW_FACE_NORTH && z > 0)
        region->walls[2][row - FWI_REGION_SIDE] |= cells;
}

bool fwi_region_add_chunk(fwi_region *region, const fw_world *world, fwi_chunk_key key,
                          const fwi_optics *optics)
{
    void (*const overlay)(const fwi_region *, fwi_chunk_key, const uint32_t *, uint32_t,
                          uint64_t *) = FWI_PICK_KERNEL(world->simd, fwi_region_overlay);
    overlay(region, key, optics->clear, optics->all_clear, region->clear);
    overlay(region, key, optics->murky, optics->all_murky, region->murky);
    if (!fwi_reserve(&world->desc->allocator, &region->features,
                     (region->feature_count + optics->feature_count) * sizeof(fwi_region_feature)))
        return false;
    for (uint32_t i = 0; i < optics->feature_count; i++) {
        const fwi_optic_feature *from = &optics->features[i];
        const int64_t y = key.y * FWI_CHUNK + from->row % FWI_CHUNK - region->cells.low[1];
        const int64_t z = key.z * FWI_CHUNK + from->row / FWI_CHUNK - region->cells.low[2];
        const uint64_t cells = fwi_region_shift(region, key, from->cells);
        if (!cells || y < 0 || y >= region->height || z < 0 || z >= region->depth)
            continue;
        if (from->covers)
            add_walls(region, (uint32_t)y, (uint32_t)z, cells, from->covers);
        if (from->light || from->absorption)
            fwi_region_features(region)[region->feature_count++] =
                (fwi_region_feature){cells, (uint16_t)(z * FWI_REGION_SIDE + y), from->light,
                                     from->absorption, from->is_above_ground};
    }
    return true;
}

void fwi_region_add_sky(fwi_region *region, fwi_chunk_key stack, const uint32_t columns[FWI_CHUNK])
{
    for (int64_t i = 0, z = stack.z * FWI_CHUNK - region->cells.low[2]; i < FWI_CHUNK; i++, z++)
        if (z >= 0 && z < region->depth)
            region->sky[z] |= fwi_region_shift(region, stack, columns[i]);
}

static fw_result gather_stack(fwi_region *region, const fw_world *snapshot, fwi_chunk_key key,
                              const fwi_cells *chunks, uint32_t needed, fwi_optics_scratch *scratch)
{
    static const fwi_optics air = {.all_clear = UINT32_MAX};
    fwi_sky_opening opening;
    fw_result result =
        fwi_sky_find_opening(snapshot, key, region->cells.high[1] - 1, scratch, &opening);
    if (result == FW_OK)
        fwi_region_add_sky(region, key, opening.columns);
    for (key.y = chunks->low[1]; result == FW_OK && key.y < chunks->high[1]; key.y++) {
        const fwi_shared_optics *shared = NULL;
        const uint32_t bit = 1u << (((key.z - chunks->low[2]) * 3 + key.x - chunks->low[0]) * 3 +
                                    key.y - chunks->low[1]);
        const fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 0);
        if (key.y < opening.dark_below && !(needed & bit) &&
            !fwi_edits_touch(snapshot->edits, &cells) &&
            !fwi_generator_emits(snapshot->generator, &cells))
            region->skipped |= bit;
        else if (key.y < opening.ceiling)
            result = fwi_optics_take(snapshot, key, true, scratch, &shared);
        if (result == FW_OK &&
            !fwi_region_add_chunk(region, snapshot, key, shared ? &shared->optics : &air))
            result = FW_ERROR_OUT_OF_MEMORY;
        fwi_derived_release(snapshot->derived, shared);
    }
    return result;
}

fw_result fwi_region_gather(fwi_region *region, const fw_world *snapshot, const fwi_cells *target,
                            uint32_t needed, fwi_optics_scratch *scratch)
{
    fwi_region_begin(region, target);
    const fwi_cells chunks = fwi_cells_coarser(region->cells, FWI_CHUNK_SHIFT);
    fw_result result = FW_OK;
    for (int64_t z = chunks.low[2]; z < chunks.high[2]; z++)
        for (int64_t x = chunks.low[0]; result == FW_OK && x < chunks.high[0]; x++)
            result = gather_stack(region, snapshot, (fwi_chunk_key){x, 0, z, target->level},
                                  &chunks, needed, scratch);
    return result;
}
