#include "gen/v2/blocks/blocks.h"

#include "gen/v2/blocks/pools.h"
#include "gen/v2/blocks/tables.h"

/* Lava is left out, since fwi_v2_emits_light() knows where it is. */
static bool replaces_with_light(const fwi_palette *palette)
{
    bool emits = false;
    for (uint32_t i = FWI_GRANITE; i < FWI_BUILTIN_COUNT; i++)
        emits |= fwi_block_emits(&palette->types[palette->ids[i]]);
    return emits;
}

fw_result fwi_v2_find_blocks(fwi_generator *generator, const fwi_block_context *context,
                             fw_error *error)
{
    fwi_v2 *v2 = (fwi_v2 *)generator;
    const fw_world_desc *desc = v2->desc;
    fwi_v2_blocks *b = v2->blocks = fwi_alloc_zeroed(&desc->allocator, sizeof *b);
    if (!b)
        return FWI_NO_MEMORY(error, "the world");
    b->arena.allocator = desc->allocator;
    fwi_palette_init(&b->palette, context);
    fwi_rock_noises_init(desc->seed, v2->simd, b->rock);
    fwi_strata_init(&b->strata, &b->palette, fwi_hash(~desc->seed, FWI_SALT_ROCK));
    b->covers.palette = &b->palette;
    b->covers.strata = &b->strata;
    fw_result result = fwi_covers_init(&b->covers, &v2->biomes, desc, context, &b->arena, error);
    if (result == FW_OK)
        result = fwi_ores_init(&b->ores, desc, context, &b->strata, &b->arena, error);
    if (result == FW_OK)
        result = fwi_structures_init(&b->structures, v2, context, &b->arena, error);

    generator->overhang = FWI_STEEPEST_OVERHANG * desc->blocks.overhangs;
    generator->tallest_structure = b->structures.tallest;
    generator->places_any_block = true;
    generator->may_emit_light |=
        b->covers.emits_light || b->ores.emits_light || replaces_with_light(&b->palette);
    return result;
}

void fwi_v2_blocks_destroy(fwi_v2_blocks *blocks)
{
    if (!blocks)
        return;
    fwi_arena_destroy(&blocks->arena);
    fwi_free(blocks->arena.allocator, blocks);
}

/* `at` is the column's lowest cell in the box. */
static void fill_run(const fwi_cells *cells, int64_t low, int64_t high, uint16_t block,
                     uint16_t *at)
{
    for (int64_t y = low > cells->low[1] ? low : cells->low[1]; y < high && y < cells->high[1]; y++)
        at[(size_t)(y - cells->low[1]) * fwi_cells_size(cells, 0)] = block;
}

/* Adds plants, and the water that runs over steps. Returns the highest ground. */
static int64_t dress_columns(const fwi_palette *palette, const fwi_column *column,
                             const fwi_cells *cells, uint16_t *blocks)
{
    float highest = -INFINITY;
    for (int64_t z = cells->low[2]; z < cells->high[2]; z++) {
        uint16_t *at = &blocks[fwi_cells_index(cells, cells->low[0], cells->low[1], z)];
        for (int64_t x = cells->low[0]; x < cells->high[0]; x++, column++, at++) {
            highest = fwi_maxf(highest, column->height);
            if (!(column->plant | column->spill))
                continue;
            const int64_t top = fwi_floor(column->height);
            fill_run(cells, top, top + column->plant_height, column->plant, at);
            if (!column->spill)
                continue;
            const int64_t water = (int64_t)column->water, foot = water - column->spill;
            fill_run(cells, foot > top ? foot : top, water - 1, palette->fall, at);
            fill_run(cells, water - 1, water, palette->lip, at);
        }
    }
    return fwi_floor(highest);
}

bool fwi_v2_fill_blocks(const fwi_generator *generator, const fwi_column *columns,
                        const fwi_cells *cells, uint16_t *out)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    FWI_PICK_KERNEL(v2->simd, fwi_v2_fill)(v2, columns, cells, out);
    if (cells->level == 0) {
        const int64_t highest = dress_columns(&v2->blocks->palette, columns, cells, out);
        if (cells->low[1] < highest) {
            fwi_pools_fill(v2, columns, cells, out);
            fwi_ores_fill(&v2->blocks->ores, columns, cells, highest, out);
        }
    }
    return fwi_structures_fill(v2, columns, cells, out);
}

bool fwi_v2_emits_light(const fwi_generator *generator, const fwi_cells *cells)
{
    const fwi_v2 *v2 = fwi_v2_of(generator);
    return (cells->level == 0 && fwi_pools_touch(v2, cells, true)) ||
           fwi_structures_may_emit(v2, cells);
}
