#include "gen/v1/v1.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/salts.h"

static void woods(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out)
{
    const size_t count = (size_t)x->count * z->count;
    fw_noise_grid2(&fwi_v1_of(generator)->woods, x, z, out);
    for (size_t i = 0; i < count; i++)
        out[i] = out[i] * 6.0f + 0.5f;
}

static void paint(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                  struct fwi_patch *patch)
{
    const fwi_v1 *v1 = fwi_v1_of(generator);
    FWI_PICK_KERNEL(v1->simd, fwi_v1_paint)(v1, x, z, patch);
}

static bool blocks(const fwi_generator *generator, const fwi_column *columns,
                   const fwi_cells *cells, uint16_t *out)
{
    const fwi_v1 *v1 = fwi_v1_of(generator);
    FWI_PICK_KERNEL(v1->simd, fwi_v1_fill)(v1, columns, cells, out);
    return true;
}

static uint64_t hash_heightmap(const fwi_generator *generator, uint64_t hash)
{
    const fwi_heightmap *map = &fwi_v1_of(generator)->heightmap;
    return map->heights ? fwi_heightmap_hash(map, hash) : hash;
}

static void destroy(fwi_generator *generator)
{
    fwi_v1 *v1 = (fwi_v1 *)generator;
    fwi_packed_release(v1->heightmap.heights);
    fwi_free(v1->desc->allocator, v1);
}

fw_result fwi_v1_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                        fw_error *error)
{
    static const fwi_generator_ops ops = {.heights = fwi_v1_heights,
                                          .small_grids = fwi_v1_small_grids,
                                          .woods = woods,
                                          .paint = paint,
                                          .columns = fwi_v1_columns,
                                          .footings = fwi_v1_footings,
                                          .blocks = blocks,
                                          .hash = hash_heightmap,
                                          .destroy = destroy};
    fwi_v1 *v1 = fwi_alloc_zeroed(&desc->allocator, sizeof *v1);
    if (!v1)
        return FWI_NO_MEMORY(error, "the world");
    fwi_generator *generator = &v1->generator;
    generator->ops = &ops;
    v1->desc = desc;
    v1->simd = simd;
    const fw_result result = fwi_v1_init_heights(v1, desc, error);
    if (result != FW_OK) {
        destroy(generator);
        return result;
    }
    if (desc->ground == FW_GROUND_BLOCKS && desc->sea_level.enabled)
        generator->base = (int32_t)fwi_floor(desc->sea_level.height + 0.5);
    generator->min_block = -FW_MAX_HEIGHT;
    generator->max_block = fwi_max(generator->max_height, generator->base);
    generator->overhang = FWI_STEEPEST_OVERHANG * desc->blocks.overhangs;
    v1->woods = (fw_noise){.seed = fwi_hash(desc->seed, FWI_SALT_WOODS),
                           .frequency = 1 / desc->trees.patch_size,
                           .octaves = desc->trees.octaves,
                           .gain = 0.6,
                           .no_simd = !simd};
    fwi_v1_init_columns(v1);
    *out_generator = generator;
    return FW_OK;
}
