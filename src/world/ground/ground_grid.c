/* The ground's heights, paint and water, for a host's own grid. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"

static void copy_colors(const fwi_patch *patch, uint32_t width, uint32_t height, size_t pitch,
                        uint8_t *out_rgba)
{
    for (uint32_t j = 0; j < height; j++) {
        uint8_t *to = &out_rgba[j * pitch * 4];
        for (uint32_t i = 0; i < width; i++, to += 4) {
            memcpy(to, &patch->colors[fwi_patch_index(i, j)], 3);
            to[3] = 255;
        }
    }
}

static fw_result paint(const fw_world *world, const fw_axis *x, const fw_axis *z, uint8_t *out_rgba,
                       fw_error *error)
{
    fwi_patch *patch = fwi_alloc(&world->desc->allocator, sizeof *patch);
    if (!patch)
        return FWI_NO_MEMORY(error, "the ground's paint");
    bool sampled = true;
    for (uint32_t top = 0; sampled && top < z->count; top += FWI_PATCH_SIDE) {
        for (uint32_t left = 0; sampled && left < x->count; left += FWI_PATCH_SIDE) {
            const fw_axis across = {x->origin, x->step, x->first + left,
                                    fwi_minu(FWI_PATCH_SIDE, x->count - left)};
            const fw_axis down = {z->origin, z->step, z->first + top,
                                  fwi_minu(FWI_PATCH_SIDE, z->count - top)};
            sampled = fwi_ground_patch(world, across, down, patch);
            if (sampled)
                copy_colors(patch, across.count, down.count, x->count,
                            &out_rgba[((size_t)top * x->count + left) * 4]);
        }
    }
    fwi_free(world->desc->allocator, patch);
    return sampled ? FW_OK : FWI_GENERATOR_FAILED(world, error);
}

static bool block_heights(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    for (uint32_t j = 0; j < z->count; j++) {
        for (uint32_t i = 0; i < x->count; i++, out++) {
            *out = (float)fwi_blocks_height(world, fwi_axis_at(x, i), fwi_axis_at(z, j));
            if (isnan(*out))
                return false;
        }
    }
    return true;
}

static bool is_usable(const fw_axis *axis)
{
    return axis->step >= 1e-3 && axis->step <= FW_MAX_DISTANCE && axis->count > 0 &&
           axis->count <= FW_MAX_HEIGHTMAP_SIDE && fabs((double)axis->first) < 1e15;
}

static fw_result check_grid(const fw_world *world, const fw_axis *x, const fw_axis *z,
                            fw_region *out_region, fw_error *error)
{
    if (!is_usable(x) || !is_usable(z))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a grid needs 1 to %d places a side, from 0.001 to %.0f m apart",
                        FW_MAX_HEIGHTMAP_SIDE, FW_MAX_DISTANCE);
    *out_region = (fw_region){fwi_axis_at(x, 0), fwi_axis_at(z, 0), fwi_axis_at(x, x->count - 1),
                              fwi_axis_at(z, z->count - 1)};
    return fwi_check_mapped_region(world, *out_region, error);
}

static fw_result sample_grid(const fw_world *world, const fw_axis *x, const fw_axis *z,
                             float *out_heights, uint8_t *out_rgba, fw_error *error)
{
    fw_region region;
    fw_result result = check_grid(world, x, z, &region, error);
    if (result != FW_OK)
        return result;
    const bool blocks = fwi_is_blocks(world);
    if (out_rgba && blocks)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "only smooth ground has paint");

    if (out_heights && !(blocks ? block_heights : fwi_ground_grid)(world, x, z, out_heights))
        return FWI_GENERATOR_FAILED(world, error);
    if (out_rgba)
        result = paint(world, x, z, out_rgba, error);
    return result == FW_OK ? fwi_edits_fault(world->edits, region, error) : result;
}

fw_result fw_world_ground(const fw_world *world, const fw_axis *x, const fw_axis *z,
                          float *out_heights, uint8_t *out_rgba, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result =
        sample_grid(fwi_snapshot_take(world, &snapshot), x, z, out_heights, out_rgba, error);
    fwi_snapshot_release(&snapshot);
    return result;
}

static fw_result sample_water_levels(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                     float *out, fw_error *error)
{
    fw_region region;
    const fw_result result = check_grid(world, x, z, &region, error);
    if (result != FW_OK)
        return result;
    if (fwi_is_blocks(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only smooth ground has levels of water; among blocks it is blocks");
    for (uint32_t top = 0; top < z->count; top += FWI_CHUNK) {
        for (uint32_t left = 0; left < x->count; left += FWI_CHUNK) {
            const fw_axis across = {x->origin, x->step, x->first + left,
                                    fwi_minu(FWI_CHUNK, x->count - left)};
            const fw_axis down = {z->origin, z->step, z->first + top,
                                  fwi_minu(FWI_CHUNK, z->count - top)};
            float heights[FWI_CHUNK * FWI_CHUNK], levels[FWI_CHUNK * FWI_CHUNK];
            if (!fwi_water_sample(world, &across, &down,
                                  &(fwi_water_grid){.heights = heights, levels}))
                return FWI_GENERATOR_FAILED(world, error);
            for (size_t j = 0; j < down.count; j++)
                memcpy(&out[(top + j) * x->count + left], &levels[j * across.count],
                       across.count * sizeof *levels);
        }
    }
    return fwi_edits_fault(world->edits, region, error);
}

fw_result fw_world_water_levels(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                float *out_levels, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    if (!x || !z || !out_levels)
        return FWI_NULL_HANDLE(error, out_levels ? "an axis" : "out_levels");
    fwi_snapshot snapshot;
    const fw_result result =
        sample_water_levels(fwi_snapshot_take(world, &snapshot), x, z, out_levels, error);
    fwi_snapshot_release(&snapshot);
    return result;
}
