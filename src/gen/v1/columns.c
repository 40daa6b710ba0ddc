/* Samples a footprint, and finds the trees that reach over it. */
#include "gen/v1/columns.h"

#include "base/maths.h"
#include "world/flora/trees.h"

fwi_block_tree fwi_columns_tree(const fw_world *world, const fwi_tree *found)
{
    const fw_tree *tree = &found->tree;
    return (fwi_block_tree){(int32_t)fwi_floor(tree->position.x),
                            (int32_t)tree->position.y - world->blocks->base,
                            (int32_t)fwi_floor(tree->position.z),
                            (uint16_t)fwi_max(tree->height + 0.5, 1),
                            (uint8_t)found->species,
                            (uint8_t)(fwi_floor(tree->yaw / 90 + 0.5) & 3)};
}

static void scatter_around(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                           fwi_tree_visitor visit, void *user)
{
    const double step = 1 << cells->level;
    for (uint32_t stand = 0; stand < world->flora->stand_count; stand++) {
        const fwi_reach *most = &world->flora->reaches[stand];
        const double reach = most->radius + most->height / 28 + 2.5;
        const fw_region region = {
            (double)cells->low[0] * step - reach, (double)cells->low[2] * step - reach,
            (double)cells->high[0] * step + reach, (double)cells->high[2] * step + reach};
        if (most->height + 0.5 >= step || cells->level == 0)
            (growth == FWI_ALL_TREES ? fwi_trees_visit : fwi_trees_scatter)(world, stand, region,
                                                                            visit, user);
    }
}

typedef struct listing {
    const fw_world *world;
    uint32_t level;
    fwi_columns *columns;
} listing;

static bool list_tree(void *user, const fwi_tree *found)
{
    const listing *list = user;
    fwi_columns *columns = list->columns;
    const fwi_block_tree tree = fwi_columns_tree(list->world, found);
    const int64_t top = ((tree.y + tree.height) >> list->level) + 1;
    columns->ceiling = top > columns->ceiling ? top : columns->ceiling;
    if (columns->tree_count < FWI_LISTED_TREES)
        columns->trees[columns->tree_count] = tree;
    columns->tree_count++;
    return true;
}

void fwi_columns_sample(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                        fwi_columns *out)
{
    fwi_sites_sample(world, cells, out->sites);
    if (cells->level >= FWI_CANOPY_LEVEL && !fwi_stand_is_empty(world, 0))
        fwi_sites_raise_canopy(world, cells, out->sites);
    float low = INFINITY, high = -INFINITY;
    for (uint32_t n = 0; n < fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2); n++) {
        const fwi_site *site = &out->sites[n];
        low = fwi_minf(low, site->height - site->jut - (float)site->soil_depth);
        high = fwi_maxf(high, site->height + site->jut);
    }
    out->floor = fwi_floor(low) - 1;
    out->ceiling = fwi_floor(high) + 1;
    out->tree_count = 0;
    out->growth = growth;
    if (growth && cells->level < FWI_CANOPY_LEVEL)
        scatter_around(world, cells, growth, list_tree, &(listing){world, cells->level, out});
}

typedef struct growing {
    const fw_world *world;
    const fwi_cells *cells;
    uint16_t *blocks;
} growing;

static bool grow_found(void *user, const fwi_tree *found)
{
    const growing *g = user;
    const fwi_block_tree tree = fwi_columns_tree(g->world, found);
    fwi_block_tree_grow(&g->world->flora->species[tree.species], &tree, g->cells, g->blocks);
    return true;
}

void fwi_columns_grow_trees(const fw_world *world, const fwi_columns *columns,
                            const fwi_cells *cells, uint16_t *blocks)
{
    if (cells->low[1] >= columns->ceiling)
        return;
    if (columns->tree_count > FWI_LISTED_TREES) {
        scatter_around(world, cells, columns->growth, grow_found, &(growing){world, cells, blocks});
        return;
    }
    for (uint32_t i = 0; i < columns->tree_count; i++)
        fwi_block_tree_grow(&world->flora->species[columns->trees[i].species], &columns->trees[i],
                            cells, blocks);
}
