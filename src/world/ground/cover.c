#include "world/ground/cover.h"

#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"

bool fwi_cover_sample(const fw_world *world, const fw_axis *x, const fw_axis *z,
                      fwi_cover_grid *out)
{
    const fwi_generator *generator = world->generator;
    float widths[FWI_COVER_PLACES], temperature[FWI_COVER_PLACES], rain[FWI_COVER_PLACES];
    float mesas[FWI_COVER_PLACES], broad[FWI_COVER_PLACES], fine[FWI_COVER_PLACES];
    const fwi_land land = {.heights = out->heights,
                           .banks = out->banks,
                           .widths = widths,
                           .temperature = temperature,
                           .rain = rain,
                           .mesas = mesas};
    if (!generator->ops->land(generator, x, z, &land))
        return false;
    generator->ops->cover(generator, x, z, &land,
                          &(fwi_cover){out->biomes, out->woods, broad, fine, {NULL}});
    return true;
}

static bool is_above(fw_level level, float height)
{
    return level.enabled && height > level.height;
}

/* Generator 1 has belts of height, and among blocks a few climates. */
static const char *describe_belt(const fw_world *world, double x, double z)
{
    const fw_world_desc *desc = world->desc;
    fwi_footing ground;
    if (!fwi_footing_at(world, x, z, &ground))
        return NULL;
    if (desc->sea_level.enabled && ground.height < desc->sea_level.height + 1.8)
        return ground.height < desc->sea_level.height ? "ocean" : "beach";
    if (ground.biome == FWI_BIOME_DESERT || ground.biome == FWI_BIOME_SAVANNA)
        return ground.biome == FWI_BIOME_DESERT ? "desert" : "savanna";
    if (ground.biome == FWI_BIOME_SNOW)
        return ground.fertility > 0 ? "taiga" : "ice";
    if (!ground.on_block && is_above(desc->terrain.snow_line, ground.height))
        return "ice";
    if (is_above(desc->terrain.rock_line, ground.height))
        return "tundra";
    if (is_above(desc->trees.highest, ground.height))
        return "alpine_meadow";
    float woods;
    world->generator->ops->woods(world->generator, &(fw_axis){.origin = x, .count = 1},
                                 &(fw_axis){.origin = z, .count = 1}, &woods);
    return desc->trees.density > 0 && woods > 0.5f ? "forest" : "grassland";
}

const char *fw_world_biome(const fw_world *world, double x, double z)
{
    if (!world || !fwi_in_range((fw_vec3){x, 0, z}))
        return NULL;
    if (fwi_is_blocks(world)) {
        x = floor(x) + 0.5;
        z = floor(z) + 0.5;
    }
    if (!world->generator->biomes)
        return fwi_block_source_is_given(&world->desc->blocks.source) ? "none"
                                                                      : describe_belt(world, x, z);
    fwi_cover_grid cover;
    return fwi_cover_sample(world, &(fw_axis){x, 1, 0, 1}, &(fw_axis){z, 1, 0, 1}, &cover)
               ? world->generator->biomes[cover.biomes[0]].name
               : NULL;
}
