/* The generated ground under trunks. */
#include "world/flora/trees.h"

#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/ground/ground.h"

#define DRY_FOOT 0.1f /* metres by which fertile ground lies above a river or a lake */

static bool stand_on_ground(const fw_world *world, const fw_vec3 *places, uint32_t count,
                            fwi_footing *out)
{
    fwi_surface surfaces[FWI_MOST_FOOTINGS];
    float water[FWI_MOST_FOOTINGS];
    if (!fwi_ground_generated_under(world, places, count, surfaces, water))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const fwi_surface *at = &surfaces[i];
        out[i] = (fwi_footing){.foot = {places[i].x, at->height - FWI_TREE_SINK, places[i].z},
                               .height = (float)at->height,
                               .gradient = (float)sqrt(at->dx * at->dx + at->dz * at->dz),
                               .fertility = at->height > water[i] + DRY_FOOT ? 1.0f : 0.0f};
    }
    return true;
}

static bool stand_on_blocks(const fw_world *world, const fw_vec3 *places, uint32_t count,
                            fwi_footing *out)
{
    fwi_column_place blocks[FWI_MOST_FOOTINGS] = {0};
    fwi_column columns[FWI_MOST_FOOTINGS];
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = (fwi_column_place){fwi_floor(places[i].x), fwi_floor(places[i].z)};
    if (!world->generator->ops->footings(world->generator, blocks, count, columns))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const fwi_column *column = &columns[i];
        const double top = (double)(fwi_floor(column->height) + fwi_blocks_base(world));
        out[i] = (fwi_footing){.foot = {(double)blocks[i].x + 0.5, top, (double)blocks[i].z + 0.5},
                               .height = column->metres,
                               .gradient = column->gradient,
                               .fertility = column->fertility,
                               .biome = column->biome,
                               .on_block = true};
    }
    return true;
}

bool fwi_footings_at(const fw_world *world, const fw_vec3 *places, uint32_t count, fwi_footing *out)
{
    for (uint32_t done = 0; done < count; done += FWI_MOST_FOOTINGS)
        if (!(fwi_is_blocks(world) ? stand_on_blocks : stand_on_ground)(
                world, &places[done], fwi_minu(count - done, FWI_MOST_FOOTINGS), &out[done]))
            return false;
    return true;
}

bool fwi_footing_at(const fw_world *world, double x, double z, fwi_footing *out)
{
    return fwi_footings_at(world, &(fw_vec3){x, 0, z}, 1, out);
}
