/* Finds the trees around a footprint, and grows them. Each is a pure function of its square. */
#include "world/columns.h"

#include "base/maths.h"
#include "world/builtin_blocks.h"
#include "world/trees.h"

#define WIDEST_CROWN 0.36 /* its radius, in tree heights */

static const struct shape {
    uint8_t trunk, leaves;
    float crown_from, trunk_to, radius; /* in tree heights */
} shapes[FWI_BLOCK_SPECIES_COUNT] = {
    [FWI_PINE] = {FWI_PINE_LOG, FWI_PINE_LEAVES, 0.22f, 0.8f, 0.29f},
    [FWI_OAK] = {FWI_OAK_LOG, FWI_OAK_LEAVES, 0.36f, 0.7f, 0.36f},
    [FWI_BIRCH] = {FWI_BIRCH_LOG, FWI_BIRCH_LEAVES, 0.4f, 0.75f, 0.24f},
    [FWI_SAGUARO] = {FWI_CACTUS, FW_AIR, 1, 1, 0}};

static fwi_block_tree in_blocks(const fw_world *world, const fwi_tree *found)
{
    const fw_tree *tree = &found->tree;
    const double height = world->desc.trees.height * tree->scale;
    return (fwi_block_tree){
        (int32_t)fwi_floor(tree->position.x), (int32_t)tree->position.y - world->blocks.base,
        (int32_t)fwi_floor(tree->position.z),
        (uint16_t)fwi_max(height * (found->species == FWI_SAGUARO ? 0.35 : 1) + 0.5, 2),
        (uint16_t)found->species};
}

static void scatter_around(const fw_world *world, const fwi_cells *cells, fwi_tree_visitor visit,
                           void *user)
{
    const fw_trees_desc *trees = &world->desc.trees;
    const double step = 1 << cells->level;
    const double reach = WIDEST_CROWN * (trees->height * trees->max_scale + 2) + 1;
    const fw_region region = {
        (double)cells->low[0] * step - reach, (double)cells->low[2] * step - reach,
        (double)cells->high[0] * step + reach, (double)cells->high[2] * step + reach};
    fwi_trees_scatter(world, fwi_trees_squares(world, region), visit, user);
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
    const fwi_block_tree tree = in_blocks(list->world, found);
    const int64_t top = ((tree.y + tree.height) >> list->level) + 1;
    columns->ceiling = top > columns->ceiling ? top : columns->ceiling;
    if (columns->tree_count < FWI_LISTED_TREES)
        columns->trees[columns->tree_count] = tree;
    columns->tree_count++;
    return true;
}

void fwi_columns_sample(const fw_world *world, const fwi_cells *cells, bool with_trees,
                        fwi_columns *out)
{
    fwi_sites_sample(world, cells, out->sites);
    float low = INFINITY, high = -INFINITY;
    for (uint32_t n = 0; n < fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2); n++) {
        const fwi_site *site = &out->sites[n];
        low = fwi_minf(low, site->height - site->jut - (float)site->soil_depth);
        high = fwi_maxf(high, site->height + site->jut);
    }
    out->floor = fwi_floor(low) - 1;
    out->ceiling = fwi_floor(high) + 1;
    out->tree_count = 0;
    if (with_trees && cells->level < FWI_CANOPY_LEVEL)
        scatter_around(world, cells, list_tree, &(listing){world, cells->level, out});
}

/* Its square, `up` metres above the foot; negative where there is no crown. */
static float crown_radius_squared(const fwi_block_tree *tree, float up)
{
    const struct shape *shape = &shapes[tree->species];
    const float height = tree->height, widest = shape->radius * height;
    const float from = floorf(shape->crown_from * height + 0.5f), t = (up - from) / (height - from);
    if (!(t >= 0 && t < 1))
        return -1;
    if (tree->species != FWI_PINE)
        return widest * widest * (1 - (t - 0.42f) * (t - 0.42f) * 2.7f);
    const float radius = widest * (1 - t) + 0.45f;
    return radius * radius;
}

static void grow(const fwi_block_tree *tree, const fwi_cells *cells, uint16_t *blocks)
{
    const struct shape *shape = &shapes[tree->species];
    const uint32_t level = cells->level;
    const int32_t girth = tree->height / 28, root = level ? 1 << level : 2 * girth;
    const int32_t reach = (int32_t)(shape->radius * (float)tree->height + 0.45f) + girth;
    const int32_t bole = (int32_t)(shape->trunk_to * (float)tree->height + 0.5f);
    const fwi_cells trunk =
        fwi_cells_coarser((fwi_cells){{tree->x - girth, tree->y - root, tree->z - girth},
                                      {tree->x + girth + 1, tree->y + bole, tree->z + girth + 1},
                                      0},
                          level);
    const fwi_cells whole = fwi_cells_coarser(
        (fwi_cells){{tree->x - reach, tree->y - root, tree->z - reach},
                    {tree->x + reach + 1, tree->y + tree->height, tree->z + reach + 1},
                    0},
        level);
    const fwi_cells part = fwi_cells_common(whole, cells);

    /* A trunk four metres wide would look wrong, so from afar the crown reaches the ground. */
    const uint16_t wood = level < 2 ? shape->trunk : shape->leaves;
    const int64_t step = 1 << level;
    const float middle = 0.5f * (float)(step - 1);
    for (int64_t y = part.low[1]; y < part.high[1]; y++) {
        const float limit = crown_radius_squared(tree, (float)(y * step - tree->y) + middle + 0.5f);
        for (int64_t z = part.low[2]; z < part.high[2]; z++) {
            const float dz = (float)(z * step - tree->z) + middle;
            const bool beside = y < trunk.high[1] && z >= trunk.low[2] && z < trunk.high[2];
            for (int64_t x = part.low[0]; x < part.high[0]; x++) {
                const float dx = (float)(x * step - tree->x) + middle;
                const bool leafy = dx * dx + dz * dz <= limit;
                const bool woody = beside && x >= trunk.low[0] && x < trunk.high[0];
                const uint16_t block = woody && !(leafy && level) ? wood
                                       : leafy                    ? shape->leaves
                                                                  : FW_AIR;
                uint16_t *at = &blocks[fwi_cells_index(cells, x, y, z)];
                if (*at == FW_AIR || (*at >= FWI_TALL_GRASS && *at < block))
                    *at = block;
            }
        }
    }
}

typedef struct growing {
    const fw_world *world;
    const fwi_cells *cells;
    uint16_t *blocks;
} growing;

static bool grow_found(void *user, const fwi_tree *found)
{
    const growing *g = user;
    const fwi_block_tree tree = in_blocks(g->world, found);
    grow(&tree, g->cells, g->blocks);
    return true;
}

void fwi_columns_grow_trees(const fw_world *world, const fwi_columns *columns,
                            const fwi_cells *cells, uint16_t *blocks)
{
    if (cells->low[1] >= columns->ceiling)
        return;
    if (columns->tree_count > FWI_LISTED_TREES) {
        scatter_around(world, cells, grow_found, &(growing){world, cells, blocks});
        return;
    }
    for (uint32_t i = 0; i < columns->tree_count; i++)
        grow(&columns->trees[i], cells, blocks);
}
