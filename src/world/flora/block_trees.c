#include "world/flora/block_trees.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/maths.h"
#include "world/flora/trees.h"

static const struct shape {
    uint8_t trunk, leaves;
    bool pointed;
    float crown_from, trunk_to, radius; /* in tree heights */
} shapes[FWI_SHAPE_COUNT] = {
    [FWI_SHAPE_PINE] = {FWI_PINE_LOG, FWI_PINE_LEAVES, true, 0.22f, 0.8f, 0.29f},
    [FWI_SHAPE_OAK] = {FWI_OAK_LOG, FWI_OAK_LEAVES, false, 0.36f, 0.7f, 0.36f},
    [FWI_SHAPE_BIRCH] = {FWI_BIRCH_LOG, FWI_BIRCH_LEAVES, false, 0.4f, 0.75f, 0.24f},
    [FWI_SHAPE_CACTUS] = {FWI_CACTUS, FW_AIR, false, 1, 1, 0},
    [FWI_SHAPE_POPLAR] = {FWI_OAK_LOG, FWI_BIRCH_LEAVES, false, 0.15f, 0.75f, 0.17f},
    [FWI_SHAPE_PALM] = {FWI_PINE_LOG, FWI_OAK_LEAVES, false, 0.8f, 0.9f, 0.33f},
    [FWI_SHAPE_BUSH] = {FWI_OAK_LEAVES, FWI_OAK_LEAVES, false, 0, 0.5f, 0.75f},
    [FWI_SHAPE_ROCK] = {FWI_COBBLESTONE, FWI_COBBLESTONE, true, 0, 0.5f, 1.1f},
    [FWI_SHAPE_GRASS] = {FWI_TALL_GRASS, FW_AIR, false, 1, 1, 0},
    [FWI_SHAPE_TENT] = {FWI_PLANKS, FWI_PLANKS, true, 0, 1, 1.1f},
    [FWI_SHAPE_CAMPFIRE] = {FWI_BRICK, FW_AIR, false, 1, 1, 0}};

fwi_block_tree fwi_block_tree_of(const fw_world *world, const fwi_tree *found)
{
    const fw_tree *tree = &found->tree;
    return (fwi_block_tree){(int32_t)fwi_floor(tree->position.x),
                            (int32_t)tree->position.y - fwi_blocks_base(world),
                            (int32_t)fwi_floor(tree->position.z),
                            (uint16_t)fwi_max(tree->height + 0.5, 1),
                            (uint8_t)found->species,
                            (uint8_t)(fwi_floor(tree->yaw / 90 + 0.5) & 3)};
}

void fwi_block_tree_measure(fwi_species *species)
{
    const fw_voxels *voxels = species->desc->voxels;
    species->height = voxels ? voxels->size[1] : species->desc->height;
    species->radius = voxels ? fwi_maxu(voxels->size[0], voxels->size[2]) / 2.0
                             : species->height * shapes[species->shape].radius;
}

void fwi_block_tree_find_blocks(fwi_species *species, const fwi_registry *registry)
{
    const fw_voxels *voxels = species->desc->voxels;
    species->growth_ranks = registry->growth_ranks;
    species->far_block = shapes[species->shape].leaves;
    uint32_t counts[256] = {0}, most = 0;
    for (uint32_t i = 0; voxels && i < voxels->count; i++) {
        const uint8_t color = voxels->voxels[i].color;
        char name[FWI_COLOR_NAME_BYTES];
        if (counts[color]++ == 0) {
            fwi_color_name(voxels->palette[color], name);
            species->blocks[color] = fwi_registry_find(registry, name);
        }
        species->far_block = counts[color] > most ? species->blocks[color] : species->far_block;
        most = fwi_maxu(most, counts[color]);
    }
}

static void grow_into(const fwi_species *species, uint16_t *at, uint16_t block)
{
    const uint32_t *ranks = species->growth_ranks;
    if (*at == FW_AIR || (ranks[*at] && ranks[*at] < ranks[block]))
        *at = block;
}

/*
 * The square of the crown's radius, `up` metres above the foot; negative where there is no crown.
 */
static float crown_radius_squared(fwi_shape kind, const fwi_block_tree *tree, float up)
{
    const struct shape *shape = &shapes[kind];
    const float height = tree->height, widest = shape->radius * height;
    const float from = floorf(shape->crown_from * height + 0.5f), t = (up - from) / (height - from);
    if (!(t >= 0 && t < 1))
        return -1;
    if (!shape->pointed)
        return widest * widest * (1 - (t - 0.42f) * (t - 0.42f) * 2.7f);
    const float radius = widest * (1 - t) + 0.45f;
    return radius * radius;
}

static void grow_shape(const fwi_species *species, const fwi_block_tree *tree,
                       const fwi_cells *cells, uint16_t *blocks)
{
    const fwi_shape kind = species->shape;
    const struct shape *shape = &shapes[kind];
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
        const float limit =
            crown_radius_squared(kind, tree, (float)(y * step - tree->y) + middle + 0.5f);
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
                grow_into(species, &blocks[fwi_cells_index(cells, x, y, z)], block);
            }
        }
    }
}

static void grow_voxels(const fwi_species *species, const fwi_block_tree *tree,
                        const fwi_cells *cells, uint16_t *blocks)
{
    const fw_voxels *voxels = species->desc->voxels;
    const int64_t reach = (int64_t)species->radius + 1;
    const fwi_cells whole = {{tree->x - reach, tree->y, tree->z - reach},
                             {tree->x + reach + 1, tree->y + tree->height, tree->z + reach + 1},
                             0};
    const fwi_cells part = fwi_cells_common(fwi_cells_coarser(whole, cells->level), cells);
    const int64_t cos = tree->turns & 1 ? 0 : 1 - (tree->turns & 2),
                  sin = tree->turns & 1 ? 1 - (tree->turns & 2) : 0;
    for (uint32_t i = 0; !fwi_cells_are_empty(&part) && i < voxels->count; i++) {
        const fw_voxel *v = &voxels->voxels[i];
        const int64_t u = v->x - (int64_t)voxels->size[0] / 2,
                      w = v->z - (int64_t)voxels->size[2] / 2;
        const int64_t x = (tree->x + u * cos - w * sin) >> cells->level,
                      y = (tree->y + v->y) >> cells->level;
        const int64_t z = (tree->z + u * sin + w * cos) >> cells->level;
        if (x >= part.low[0] && x < part.high[0] && y >= part.low[1] && y < part.high[1] &&
            z >= part.low[2] && z < part.high[2])
            grow_into(species, &blocks[fwi_cells_index(cells, x, y, z)], species->blocks[v->color]);
    }
}

void fwi_block_tree_grow(const fwi_species *species, const fwi_block_tree *tree,
                         const fwi_cells *cells, uint16_t *blocks)
{
    if (species->desc->voxels)
        grow_voxels(species, tree, cells, blocks);
    else if (tree->height >= 1 << cells->level)
        grow_shape(species, tree, cells, blocks);
}
