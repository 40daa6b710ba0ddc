#include "world/blocks/footprint.h"

#include "base/maths.h"
#include "world/blocks/decoration.h"
#include "world/flora/canopy.h"
#include "world/flora/trees.h"

/* How far rock, trees and structures may reach above the height of a column, in metres. */
static double tallest_growth(const fw_world *world)
{
    const fwi_generator *generator = world->generator;
    return fwi_blocks_have_columns(world)
               ? generator->overhang +
                     fwi_max(fwi_flora_top(world->flora), generator->tallest_structure) + 4
               : 0;
}

void fwi_blocks_span(const fw_world *world, uint32_t level, int64_t *out_low, int64_t *out_high)
{
    const fwi_generator *generator = world->generator;
    const double high = fwi_min(generator->max_block + tallest_growth(world), FW_MAX_HEIGHT);
    *out_low = (fwi_floor(generator->min_block) - generator->base) >> level;
    *out_high = ((-fwi_floor(-high) - generator->base - 1) >> level) + 1;
}

/* False if the generator failed. */
static bool visit_trees_over(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                             fwi_tree_visitor visit, void *user)
{
    const double step = 1 << cells->level;
    for (uint32_t stand = 0; stand < world->flora->stand_count; stand++) {
        const fwi_reach *most = &world->flora->reaches[stand];
        const double reach = fwi_block_tree_reach(world, stand);
        const fw_region region = {
            (double)cells->low[0] * step - reach, (double)cells->low[2] * step - reach,
            (double)cells->high[0] * step + reach, (double)cells->high[2] * step + reach};
        if (most->height + 0.5 < step && cells->level > 0)
            continue;
        if ((growth == FWI_ALL_TREES ? fwi_trees_visit : fwi_trees_scatter)(
                world, stand, region, visit, user) == FWI_VISIT_FAILED)
            return false;
    }
    return true;
}

typedef struct listing {
    const fw_world *world;
    uint32_t level;
    fwi_footprint *footprint;
} listing;

static bool list_tree(void *user, const fwi_tree *found)
{
    const listing *list = user;
    fwi_footprint *footprint = list->footprint;
    const fwi_block_tree tree = fwi_block_tree_of(list->world, found);
    const int64_t top = ((tree.y + tree.height) >> list->level) + 1;
    if (top > footprint->bounds.ceiling)
        footprint->bounds.ceiling = top;
    if (footprint->tree_count < FWI_FOOTPRINT_TREES)
        footprint->trees[footprint->tree_count] = tree;
    footprint->tree_count++;
    return true;
}

bool fwi_footprint_sample(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                          fwi_footprint *out)
{
    out->has_columns = fwi_blocks_have_columns(world);
    out->growth = growth;
    out->tree_count = 0;
    if (!out->has_columns) {
        out->bounds = (fwi_column_bounds){0, 0, -INFINITY, -INFINITY};
        fwi_blocks_span(world, cells->level, &out->bounds.floor, &out->bounds.ceiling);
        return true;
    }
    if (!world->generator->ops->columns(world->generator, cells, out->columns))
        return false;
    const bool distant = cells->level >= FWI_CANOPY_LEVEL;
    if (distant && !fwi_stand_is_empty(world, 0) && !fwi_canopy_raise(world, cells, out->columns))
        return false;
    out->bounds = fwi_columns_bounds(out->columns,
                                     (size_t)fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2));
    if (fwi_is_decorated(world->desc))
        fwi_decoration_widen(world, cells->level, &out->bounds);
    return distant || growth == FWI_NO_TREES ||
           visit_trees_over(world, cells, growth, list_tree, &(listing){world, cells->level, out});
}

typedef struct growing {
    const fw_world *world;
    const fwi_cells *cells;
    uint16_t *blocks;
} growing;

static bool grow_found(void *user, const fwi_tree *found)
{
    const growing *g = user;
    const fwi_block_tree tree = fwi_block_tree_of(g->world, found);
    fwi_block_tree_grow(&g->world->flora->species[tree.species], &tree, g->cells, g->blocks);
    return true;
}

static bool grow_trees(const fw_world *world, const fwi_footprint *footprint,
                       const fwi_cells *cells, uint16_t *blocks)
{
    if (cells->low[1] >= footprint->bounds.ceiling)
        return true;
    if (footprint->tree_count > FWI_FOOTPRINT_TREES)
        return visit_trees_over(world, cells, footprint->growth, grow_found,
                                &(growing){world, cells, blocks});
    for (uint32_t i = 0; i < footprint->tree_count; i++) {
        const fwi_block_tree *tree = &footprint->trees[i];
        fwi_block_tree_grow(&world->flora->species[tree->species], tree, cells, blocks);
    }
    return true;
}

static uint16_t tidy_id(const fwi_registry *registry, uint16_t block, uint32_t level)
{
    if (!fwi_registry_has(registry, block))
        return FW_AIR;
    return level > 0 ? fwi_far_block(registry, block) : block;
}

/* A host may give any id. Most stretches of blocks have only one, which a few vectors can tell. */
static void tidy_ids(const fwi_registry *registry, const fwi_cells *cells, uint16_t *blocks)
{
    enum { STRETCH = 64 };
    const size_t count = fwi_cells_count(cells);
    for (size_t first = 0; first < count; first += STRETCH) {
        const size_t end = first + STRETCH < count ? first + STRETCH : count;
        uint16_t differs = blocks[first] ^ tidy_id(registry, blocks[first], cells->level);
        for (size_t n = first; n < end; n++)
            differs |= blocks[n] ^ blocks[first];
        for (size_t n = first; differs && n < end; n++)
            blocks[n] = tidy_id(registry, blocks[n], cells->level);
    }
}

bool fwi_footprint_fill(const fw_world *world, const fwi_footprint *footprint,
                        const fwi_cells *cells, uint16_t *out)
{
    const fwi_generator *generator = world->generator;
    int64_t low, high;
    fwi_blocks_span(world, cells->level, &low, &high);
    if (cells->low[1] < high && cells->high[1] > low) {
        const fwi_column *columns = footprint && footprint->has_columns ? footprint->columns : NULL;
        if (!generator->ops->blocks(generator, columns, cells, out))
            return false;
        const bool decorates =
            columns && fwi_is_decorated(world->desc) && cells->low[1] < footprint->bounds.ceiling;
        if (decorates && !fwi_decorate(world, columns, cells, out))
            return false;
        if (decorates || !columns)
            tidy_ids(world->registry, cells, out);
        if (columns && !grow_trees(world, footprint, cells, out))
            return false;
    }
    for (int64_t y = cells->low[1]; y < cells->high[1]; y++)
        for (int64_t z = cells->low[2]; (y < low || y >= high) && z < cells->high[2]; z++)
            memset(&out[fwi_cells_index(cells, cells->low[0], y, z)], 0,
                   fwi_cells_size(cells, 0) * sizeof *out);
    return true;
}

static bool is_in_span(const fw_world *world, const fwi_cells *cells)
{
    int64_t low, high;
    fwi_blocks_span(world, cells->level, &low, &high);
    return cells->low[1] < high && cells->high[1] > low;
}

bool fwi_chunk_needs_footprint(const fw_world *world, const fwi_cells *cells)
{
    return fwi_blocks_have_columns(world) && is_in_span(world, cells);
}

fwi_chunk_contents fwi_chunk_classify(const fw_world *world, const fwi_column_bounds *bounds,
                                      const fwi_cells *padded)
{
    const fwi_generator *generator = world->generator;
    fwi_cells chunk = *padded;
    for (int k = 0; k < 3; k++) {
        chunk.low[k]++;
        chunk.high[k]--;
    }
    if (!is_in_span(world, padded) ||
        (generator->ops->is_empty && generator->ops->is_empty(generator, &chunk)))
        return (fwi_chunk_contents){.air = true, .uniform = true};
    if (!bounds)
        return (fwi_chunk_contents){0};

    const int64_t margin = 3 + ((int64_t)tallest_growth(world) >> chunk.level);
    const bool dry = (double)chunk.low[1] >= bounds->highest_water;
    const bool has_water_surface = !dry && (double)chunk.high[1] >= bounds->lowest_water;
    return (fwi_chunk_contents){
        .air = dry && chunk.low[1] >= bounds->ceiling,
        .uniform = (padded->low[1] > bounds->ceiling + margin && !has_water_surface) ||
                   padded->high[1] < bounds->floor - margin};
}
