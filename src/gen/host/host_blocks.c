/* The generator that takes its blocks from the host's callback. */
#include "gen/host/host.h"

#include "base/maths.h"
#include "base/memory.h"
#include "gen/v1/v1.h"

typedef struct host_blocks {
    fwi_generator generator;
    const fw_world_desc *desc;
    /* Every fingerprint samples heights, and those of a world like this come from generator 1. */
    fwi_generator *v1;
} host_blocks;

static const host_blocks *host_of(const fwi_generator *generator)
{
    return (const host_blocks *)generator;
}

static int32_t block_at(int64_t cell, uint32_t level, int32_t offset)
{
    return (int32_t)fwi_clamp((double)cell * (1 << level) + offset, INT32_MIN, INT32_MAX);
}

static bool is_empty(const fwi_generator *generator, const fwi_cells *cells)
{
    const fw_block_source *source = &host_of(generator)->desc->blocks.source;
    if (!source->is_empty)
        return false;
    const uint32_t level = cells->level;
    const int32_t base = generator->base;
    const fw_block_box box = {
        {block_at(cells->low[0], level, 0), block_at(cells->low[1], level, base),
         block_at(cells->low[2], level, 0)},
        {block_at(cells->high[0], level, -1), block_at(cells->high[1], level, base - 1),
         block_at(cells->high[2], level, -1)}};
    return source->is_empty(source->user, box);
}

static bool blocks(const fwi_generator *generator, const fwi_column *columns,
                   const fwi_cells *cells, uint16_t *out)
{
    (void)columns;
    const fw_block_source *source = &host_of(generator)->desc->blocks.source;
    memset(out, 0, fwi_cells_count(cells) * sizeof *out);
    if (is_empty(generator, cells))
        return true;
    const fw_axis x = fwi_cells_axis(generator, cells, 0), y = fwi_cells_axis(generator, cells, 1),
                  z = fwi_cells_axis(generator, cells, 2);
    if (source->try_blocks)
        return source->try_blocks(source->user, &x, &y, &z, out);
    source->blocks(source->user, &x, &y, &z, out);
    return true;
}

static bool heights(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out)
{
    const fwi_generator *v1 = host_of(generator)->v1;
    return v1->ops->heights(v1, x, z, out);
}

static bool small_grids(const fwi_generator *generator, fwi_small_grid *grids, uint32_t count)
{
    const fwi_generator *v1 = host_of(generator)->v1;
    return v1->ops->small_grids(v1, grids, count);
}

static bool footings(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out)
{
    (void)generator, (void)places;
    for (uint32_t i = 0; i < count; i++)
        out[i] = (fwi_column){.water = -INFINITY, .cave_roof = -INFINITY};
    return true;
}

static uint64_t hash_nothing(const fwi_generator *generator, uint64_t hash)
{
    (void)generator;
    return hash;
}

static void destroy(fwi_generator *generator)
{
    host_blocks *host = (host_blocks *)generator;
    fwi_generator_destroy(host->v1);
    fwi_free(host->desc->allocator, host);
}

fw_result fwi_host_blocks_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                                 fw_error *error)
{
    /* Nothing asks for woods or paint: no trees are scattered, and blocks have textures. */
    static const fwi_generator_ops ops = {.heights = heights,
                                          .small_grids = small_grids,
                                          .footings = footings,
                                          .blocks = blocks,
                                          .is_empty = is_empty,
                                          .hash = hash_nothing,
                                          .destroy = destroy};
    desc->trees.density = 0;
    fwi_generator *v1;
    const fw_result result = fwi_v1_create(desc, simd, &v1, error);
    if (result != FW_OK)
        return result;
    host_blocks *host = fwi_alloc(&desc->allocator, sizeof *host);
    if (!host) {
        fwi_generator_destroy(v1);
        return FWI_NO_MEMORY(error, "the world");
    }
    *host = (host_blocks){{.ops = &ops,
                           .min_height = v1->min_height,
                           .max_height = v1->max_height,
                           .min_block = desc->blocks.source.min_height,
                           .max_block = desc->blocks.source.max_height,
                           .base = v1->base,
                           .may_emit_light = true},
                          desc,
                          v1};
    *out_generator = &host->generator;
    return FW_OK;
}
