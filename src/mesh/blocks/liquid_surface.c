#include "mesh/blocks/liquid_surface.h"

#include "base/maths.h"
#include "base/shaped_quads.h"

/* In sixteenths. `along_x` and `along_z` lead to the other cells at the corner. */
static uint32_t corner_height(const fw_block_type *types, const uint16_t *cell, ptrdiff_t up,
                              ptrdiff_t along_x, ptrdiff_t along_z)
{
    const uint16_t fluid = types[*cell].fluid;
    const uint16_t *around[4] = {cell, cell + along_x, cell + along_z, cell + along_x + along_z};

    /* Two pools that meet only at an edge keep their own heights. */
    const bool joined = types[*around[1]].fluid == fluid || types[*around[2]].fluid == fluid;
    uint32_t levels = 0, count = 0;
    for (int i = 0; i < (joined ? 4 : 3); i++) {
        const fw_block_type *type = &types[*around[i]];
        if (type->fluid != fluid) {
            count += !type->solid && !type->fluid; /* the liquid thins out towards open space */
            continue;
        }
        if (type->fluid_level == FW_SOURCE_LEVEL || type->fluid_falling ||
            types[around[i][up]].fluid == fluid)
            return 16;
        levels += type->fluid_level;
        count++;
    }
    return fwi_maxu((4 * levels + count) / (2 * count), 1);
}

uint16_t fwi_liquid_heights(const fw_block_type *types, const uint16_t *cell, ptrdiff_t up,
                            ptrdiff_t south)
{
    uint32_t heights = 0;
    for (unsigned corner = 0; corner < 4; corner++)
        heights |=
            (corner_height(types, cell, up, corner & 1 ? 1 : -1, corner & 2 ? south : -south) - 1)
            << 4 * corner;
    return (uint16_t)heights;
}

/* `x` and `z` run from 0 to 1. */
static float height_between(uint16_t heights, float x, float z)
{
    float rows[2];
    for (unsigned k = 0; k < 2; k++)
        rows[k] =
            fwi_surface_height(heights, 0, k) * (1 - x) + fwi_surface_height(heights, 1, k) * x;
    return rows[0] * (1 - z) + rows[1] * z;
}

const fw_block_type *fwi_liquid_around(const fw_world *world, fw_vec3 point)
{
    if (fabs(point.y) > FW_MAX_HEIGHT)
        return NULL;
    const fw_block_place at = {(int32_t)fwi_floor(point.x), (int32_t)fwi_floor(point.y),
                               (int32_t)fwi_floor(point.z)};
    const uint16_t block = fw_world_block(world, at);
    if (block == FW_NO_BLOCK)
        return NULL;
    const fw_block_type *types = fw_world_registry(world)->types, *type = &types[block];
    if (!type->fluid)
        return type->water_shading ? type : NULL;

    enum { UP = 3, SOUTH = 6 };
    uint16_t around[3 * SOUTH];
    const fw_block_box box = {{at.x - 1, at.y, at.z - 1}, {at.x + 1, at.y + 1, at.z + 1}};
    if (type->fluid_level < FW_SOURCE_LEVEL && fw_world_blocks(world, box, around, NULL) == FW_OK &&
        point.y - at.y >= height_between(fwi_liquid_heights(types, &around[SOUTH + 1], UP, SOUTH),
                                         (float)(point.x - at.x), (float)(point.z - at.z)))
        return NULL;
    return &types[type->fluid];
}
