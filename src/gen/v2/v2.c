#include "gen/v2/v2.h"

#include "base/hash.h"
#include "base/memory.h"
#include "gen/heightmap/heightmap.h"
#include "gen/patch.h"
#include "gen/salts.h"
#include "gen/v2/blocks/blocks.h"

static bool v2_land(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                    const fwi_land *out)
{
    return fwi_geography_land(fwi_v2_of(generator)->geography, x, z, out);
}

static bool v2_land_at(const fwi_generator *generator, const fwi_points *points,
                       const fwi_land *out)
{
    return fwi_geography_land_at(fwi_v2_of(generator)->geography, points, out);
}

static bool v2_heights(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                       float *out)
{
    return v2_land(generator, x, z, &(fwi_land){.heights = out});
}

static bool v2_small_grids(const fwi_generator *generator, fwi_small_grid *grids, uint32_t count)
{
    for (uint32_t done = 0; done < count;) {
        fwi_points points;
        float heights[FWI_MOST_POINTS], *targets[FWI_MOST_POINTS];
        done += fwi_small_grids_gather(&grids[done], count - done, &points, targets);
        if (!v2_land_at(generator, &points, &(fwi_land){.heights = heights}))
            return false;
        for (uint32_t i = 0; i < points.x.count; i++)
            *targets[i] = heights[i];
    }
    return true;
}

static bool v2_river_pieces(const fwi_generator *generator, fw_region region, float min_width,
                            fwi_river_piece_visitor visit, void *user)
{
    return fwi_geography_river_pieces(fwi_v2_of(generator)->geography, region, min_width, visit,
                                      user);
}

static bool v2_rivers(const fwi_generator *generator, fw_region region, fw_river_visitor visit,
                      void *user)
{
    return fwi_geography_rivers(fwi_v2_of(generator)->geography, region, visit, user);
}

static bool v2_is_ready(const fwi_generator *generator, fw_region region)
{
    return fwi_geography_is_ready(fwi_v2_of(generator)->geography, region);
}

static void v2_hold(const fwi_generator *generator, fwi_land_hold *hold, const fw_region *region)
{
    fwi_geography_hold(fwi_v2_of(generator)->geography, hold, region);
}

static bool v2_prepare(const fwi_generator *generator, fw_region region)
{
    return fwi_geography_prepare(fwi_v2_of(generator)->geography, region);
}

static void v2_cover(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                     const fwi_land *land, const fwi_cover *out)
{
    fwi_biomes_cover(&fwi_v2_of(generator)->biomes, x, z, land, out);
}

static void v2_paint(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                     struct fwi_patch *patch)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    FWI_PICK_KERNEL(v2->simd, fwi_v2_paint)(v2, x, z, patch);
}

static uint64_t v2_hash(const fwi_generator *generator, uint64_t hash)
{
    (void)generator;
    return hash;
}

static void v2_destroy(fwi_generator *generator)
{
    fwi_v2 *v2 = (fwi_v2 *)generator;
    fwi_v2_blocks_destroy(v2->blocks);
    fwi_geography_destroy(v2->geography);
    fwi_free(v2->desc->allocator, v2);
}

fw_result fwi_v2_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                        fw_error *error)
{
    static const fwi_generator_ops ops = {.heights = v2_heights,
                                          .small_grids = v2_small_grids,
                                          .paint = v2_paint,
                                          .columns = fwi_v2_columns,
                                          .footings = fwi_v2_footings,
                                          .blocks = fwi_v2_fill_blocks,
                                          .find_blocks = fwi_v2_find_blocks,
                                          .emits_light = fwi_v2_emits_light,
                                          .sites = fwi_v2_sites,
                                          .land = v2_land,
                                          .land_at = v2_land_at,
                                          .cover = v2_cover,
                                          .river_pieces = v2_river_pieces,
                                          .rivers = v2_rivers,
                                          .is_ready = v2_is_ready,
                                          .prepare = v2_prepare,
                                          .hold = v2_hold,
                                          .hash = v2_hash,
                                          .destroy = v2_destroy};
    if (fwi_heightmap_is_given(&desc->heightmap) || fwi_height_source_is_given(&desc->source) ||
        fwi_block_source_is_given(&desc->blocks.source))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "generator 2 makes its own land; a heightmap or a source needs "
                        "world.generator = 1");
    if (desc->sea_level.enabled && desc->sea_level.height != 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the rivers of generator 2 end at a sea level of 0, and world.sea_level "
                        "is %g",
                        desc->sea_level.height);
    desc->sea_level = (fw_level){true, 0};

    fwi_v2 *v2 = fwi_alloc_zeroed(&desc->allocator, sizeof *v2);
    if (!v2)
        return FWI_NO_MEMORY(error, "the world");
    fwi_generator *generator = &v2->generator;
    *generator = (fwi_generator){.ops = &ops,
                                 .min_height = FWI_DEEPEST_SEA,
                                 .max_height = FWI_HIGHEST_PEAK,
                                 .min_block = -FW_MAX_HEIGHT,
                                 .max_block = FWI_HIGHEST_PEAK};
    v2->desc = desc;
    v2->simd = simd;
    const fw_result result = fwi_biomes_init(&v2->biomes, desc, simd, error);
    if (result != FW_OK) {
        v2_destroy(generator);
        return result;
    }
    generator->biomes = v2->biomes.rows;
    generator->biome_count = v2->biomes.count;
    v2->geography = fwi_geography_create(desc, simd);
    if (!v2->geography) {
        v2_destroy(generator);
        return FWI_NO_MEMORY(error, "the world");
    }
    *out_generator = generator;
    return FW_OK;
}
