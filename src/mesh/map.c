/* A shaded map from above, in the same paint as the ground. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "mesh/blocks/block_map.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/ground/water_paint.h"

/* Lit from the north-west, as readers of maps expect; from the south, hills look like pits. */
double fwi_map_light(fw_vec3 normal)
{
    /* Slopes are doubled: from straight above, true ones look flat. */
    const fw_vec3 facing = fwi_unit((fw_vec3){2 * normal.x, normal.y, 2 * normal.z});
    return 0.4 + 1.15 * fwi_max(fwi_dot(facing, (fw_vec3){-0.55, 0.63, -0.55}), 0);
}

static void shade_pixel(const fwi_patch *patch, size_t n, uint8_t *out)
{
    const uint8_t *color = (const uint8_t *)&patch->colors[n];
    const uint8_t *normal = (const uint8_t *)&patch->normals[n];
    const double light =
        fwi_map_light((fw_vec3){normal[0] - 127.5, normal[1] - 127.5, normal[2] - 127.5});
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)fwi_min(color[k] * light, 255);
    out[3] = 255;
}

static fw_result paint_smooth(const fw_world *world, fw_region region, uint32_t width,
                              uint32_t height, uint8_t *out_rgba, fw_error *error)
{
    fwi_patch *patch = fwi_alloc(&world->desc->allocator, sizeof *patch);
    if (!patch)
        return FWI_NO_MEMORY(error, "the map");

    const double step_x = (region.x1 - region.x0) / width,
                 step_z = (region.z1 - region.z0) / height;
    for (uint32_t top = 0; top < height; top += FWI_PATCH_SIDE) {
        for (uint32_t left = 0; left < width; left += FWI_PATCH_SIDE) {
            const fw_axis x = {region.x0 + step_x / 2, step_x, left,
                               fwi_minu(FWI_PATCH_SIDE, width - left)};
            const fw_axis z = {region.z0 + step_z / 2, step_z, top,
                               fwi_minu(FWI_PATCH_SIDE, height - top)};
            if (!fwi_ground_patch(world, x, z, patch) ||
                !fwi_patch_chart_rivers(world, x, z, patch)) {
                fwi_free(world->desc->allocator, patch);
                return FWI_GENERATOR_FAILED(world, error);
            }
            for (uint32_t j = 0; j < z.count; j++)
                for (uint32_t i = 0; i < x.count; i++)
                    shade_pixel(patch, fwi_patch_index(i, j),
                                &out_rgba[((size_t)(top + j) * width + left + i) * 4]);
        }
    }
    fwi_free(world->desc->allocator, patch);
    return FW_OK;
}

static fw_result paint_map(const fw_world *world, fw_region region, uint32_t width, uint32_t height,
                           uint8_t *out_rgba, fw_error *error)
{
    fw_result result = fwi_check_mapped_region(world, region, error);
    if (result != FW_OK)
        return result;
    if (width > FW_MAX_IMAGE_SIDE || height > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the map is %u by %u; the limit is %d a side", width,
                        height, FW_MAX_IMAGE_SIDE);
    if (!width || !height || region.x1 - region.x0 < 1e-3 || region.z1 - region.z0 < 1e-3)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a map and its region must not be empty");
    result = (fwi_is_blocks(world) ? fwi_block_map : paint_smooth)(world, region, width, height,
                                                                   out_rgba, error);
    return result == FW_OK ? fwi_edits_fault(world->edits, region, error) : result;
}

fw_result fw_world_map(const fw_world *world, fw_region region, uint32_t width, uint32_t height,
                       uint8_t *out_rgba, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result =
        paint_map(fwi_snapshot_take(world, &snapshot), region, width, height, out_rgba, error);
    fwi_snapshot_release(&snapshot);
    return result;
}
