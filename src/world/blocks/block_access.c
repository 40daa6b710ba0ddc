/* The public calls that read blocks. */
#include "world/blocks/blocks.h"
#include "world/blocks/footprint_cache.h"

#include <farwood/building.h>

#include "base/error.h"
#include "base/maths.h"
#include "world/edits/snapshot.h"

#include <string.h>

fw_result fw_world_parse_block(const fw_world *world, const char *name, uint16_t *out_id,
                               fw_error *error)
{
    *out_id = FW_AIR;
    if (!world || !name)
        return FWI_NULL_HANDLE(error, world ? "the block's name" : "the world");
    if (!fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND,
                        "there is no block \"%.80s\": world.ground is smooth", name);
    const fw_result result = fwi_registry_parse(world->registry, name, out_id, error);
    *out_id = result == FW_OK ? *out_id : FW_AIR;
    return result;
}

bool fw_world_find_block(const fw_world *world, const char *name, uint16_t *out_id)
{
    return fw_world_parse_block(world, name, out_id, NULL) == FW_OK;
}

const fw_registry *fw_world_registry(const fw_world *world)
{
    return world ? &world->registry->shown : NULL;
}

static fw_result check_place(fw_block_place at, fw_error *error)
{
    if (!fwi_in_range((fw_vec3){at.x, 0, at.z}) || fabs((double)at.y) > FW_MAX_HEIGHT)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "block %d,%d,%d is beyond the limits: %.0f for x and z, and %.0f for y",
                        at.x, at.y, at.z, FW_MAX_COORDINATE, FW_MAX_HEIGHT);
    return FW_OK;
}

static fw_result check_ground(const fw_world *world, fw_error *error)
{
    return fwi_is_blocks(world) ? FW_OK
                                : FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                                           "the world has no blocks: its world.ground is smooth");
}

static fw_result find_cells(const fw_world *world, fw_block_box box, fwi_cells *out,
                            fw_error *error)
{
    const fw_block_place a = box.low, b = box.high;
    if (check_place(a, error) != FW_OK || check_place(b, error) != FW_OK)
        return FW_ERROR_LIMIT;
    if (a.x > b.x || a.y > b.y || a.z > b.z)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the box %d,%d,%d to %d,%d,%d must have its lowest corner first", a.x, a.y,
                        a.z, b.x, b.y, b.z);
    const int32_t base = fwi_blocks_base(world);
    *out = (fwi_cells){{a.x, a.y - base, a.z}, {b.x + 1, b.y - base + 1, b.z + 1}, 0};
    return FW_OK;
}

fw_result fwi_blocks_cells_of_any_size(const fw_world *world, fw_block_box box, fwi_cells *out,
                                       fw_error *error)
{
    const fw_result result = check_ground(world, error);
    return result == FW_OK ? find_cells(world, box, out, error) : result;
}

fw_result fwi_blocks_cells(const fw_world *world, fw_block_box box, fwi_cells *out, fw_error *error)
{
    const fw_result result = check_ground(world, error);
    return result == FW_OK ? fwi_box_cells(world, box, out, error) : result;
}

fw_result fwi_box_cells(const fw_world *world, fw_block_box box, fwi_cells *out, fw_error *error)
{
    const fw_result result = find_cells(world, box, out, error);
    if (result != FW_OK)
        return result;
    const double count =
        (double)fwi_cells_size(out, 0) * fwi_cells_size(out, 1) * fwi_cells_size(out, 2);
    if (count > FW_MAX_BOX_BLOCKS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the box holds %.0f blocks; the limit is 2^30",
                        count);
    return FW_OK;
}

uint16_t fw_world_block(const fw_world *world, fw_block_place place)
{
    fwi_cells cells;
    uint16_t block = FW_AIR;
    if (!world)
        return FW_NO_BLOCK;
    if (fwi_blocks_cells(world, (fw_block_box){place, place}, &cells, NULL) != FW_OK)
        return FW_AIR;
    fwi_snapshot snapshot;
    const fw_world *now = fwi_snapshot_take(world, &snapshot);
    const fw_region column = {place.x, place.z, place.x, place.z};
    if (!fwi_blocks_sample(now, &cells, true, &block) || fwi_edits_fault(now->edits, column, NULL))
        block = FW_NO_BLOCK;
    fwi_snapshot_release(&snapshot);
    return block;
}

const fw_block_geometry *fw_world_block_geometry(const fw_world *world, fw_block_place place)
{
    const fw_registry *registry = fw_world_registry(world);
    const uint16_t block = fw_world_block(world, place);
    const fw_block_geometry *alone = fw_block_variant(registry, block, NULL);
    if (!alone || registry->types[block].variant_count == 1)
        return alone;
    const int32_t x = place.x, y = place.y, z = place.z;
    const uint16_t around[4] = {fw_world_block(world, (fw_block_place){x - 1, y, z}),
                                fw_world_block(world, (fw_block_place){x + 1, y, z}),
                                fw_world_block(world, (fw_block_place){x, y, z - 1}),
                                fw_world_block(world, (fw_block_place){x, y, z + 1})};
    return fw_block_variant(registry, block, around);
}

static bool read_strip(const fw_world *world, const fwi_cells *all, fwi_cells part,
                       fwi_footprint *footprint, uint16_t *out)
{
    if (!fwi_footprint_sample(world, &part, FWI_ALL_TREES, footprint))
        return false;
    for (part.low[1] = all->low[1]; part.low[1] < all->high[1]; part.low[1] = part.high[1]) {
        enum { LAYERS = 8 }; /* more would be faster, but need more stack */
        uint16_t blocks[FWI_CHUNK * LAYERS * FWI_CHUNK];
        part.high[1] = part.low[1] + LAYERS;
        part = fwi_cells_common(part, all);
        if (!fwi_blocks_fill(world, footprint, &part, blocks))
            return false;
        for (int64_t z = part.low[2]; z < part.high[2]; z++)
            for (int64_t y = part.low[1]; y < part.high[1]; y++)
                memcpy(&out[fwi_cells_index(all, part.low[0], y, z)],
                       &blocks[fwi_cells_index(&part, part.low[0], y, z)],
                       fwi_cells_size(&part, 0) * sizeof *out);
    }
    return true;
}

static bool read_stack(const fw_world *world, const fwi_cells *all, fwi_cells part, uint16_t *out)
{
    fwi_query_footprint query;
    const uint32_t rows = fwi_query_footprint_begin(world, &part, &query);
    bool is_done = true;
    for (int64_t z = part.low[2]; is_done && z < part.high[2]; z += rows)
        is_done = read_strip(world, all, fwi_cells_strip(part, z, rows), &query.footprint, out);
    fwi_query_footprint_end(world, &query);
    return is_done;
}

static fw_result read_blocks(const fw_world *world, fw_block_box box, uint16_t *out_blocks,
                             fw_error *error)
{
    fwi_cells all;
    const fw_result result = fwi_blocks_cells(world, box, &all, error);
    if (result != FW_OK)
        return result;
    for (int64_t z = all.low[2]; z < all.high[2]; z += FWI_CHUNK) {
        for (int64_t x = all.low[0]; x < all.high[0]; x += FWI_CHUNK) {
            const fwi_cells stack = {
                {x, all.low[1], z}, {x + FWI_CHUNK, all.high[1], z + FWI_CHUNK}, 0};
            if (!read_stack(world, &all, fwi_cells_common(stack, &all), out_blocks))
                return FWI_GENERATOR_FAILED(world, error);
        }
    }
    return fwi_edits_fault(world->edits, (fw_region){box.low.x, box.low.z, box.high.x, box.high.z},
                           error);
}

fw_result fw_world_blocks(const fw_world *world, fw_block_box box, uint16_t *out_blocks,
                          fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result =
        read_blocks(fwi_snapshot_take(world, &snapshot), box, out_blocks, error);
    fwi_snapshot_release(&snapshot);
    return result;
}
