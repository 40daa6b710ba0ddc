#include "world/flora/block_trees.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/flora/trees.h"

/* What a form has besides a trunk and a solid crown. Only level 0 shows it. */
typedef enum form_detail { FORM_PLAIN, FORM_BOUGHS, FORM_FRONDS, FORM_CURTAIN } form_detail;

typedef struct fwi_block_form {
    uint8_t trunk, leaves;
    bool pointed;
    float crown_from, trunk_to, radius; /* in tree heights */
    form_detail detail;
} fwi_block_form;

static const fwi_block_form block_forms[FWI_SHAPE_COUNT] = {
    [FWI_SHAPE_PINE] = {FWI_PINE_LOG, FWI_PINE_LEAVES, true, 0.22f, 0.8f, 0.29f, FORM_PLAIN},
    [FWI_SHAPE_OAK] = {FWI_OAK_LOG, FWI_OAK_LEAVES, false, 0.36f, 0.7f, 0.36f, FORM_PLAIN},
    [FWI_SHAPE_BIRCH] = {FWI_BIRCH_LOG, FWI_BIRCH_LEAVES, false, 0.4f, 0.75f, 0.24f, FORM_PLAIN},
    [FWI_SHAPE_CACTUS] = {FWI_CACTUS, FW_AIR, false, 1, 1, 0, FORM_PLAIN},
    [FWI_SHAPE_POPLAR] = {FWI_OAK_LOG, FWI_BIRCH_LEAVES, false, 0.15f, 0.75f, 0.17f, FORM_PLAIN},
    [FWI_SHAPE_PALM] = {FWI_PINE_LOG, FWI_OAK_LEAVES, false, 0.8f, 0.9f, 0.33f, FORM_PLAIN},
    [FWI_SHAPE_BUSH] = {FWI_OAK_LEAVES, FWI_OAK_LEAVES, false, 0, 0.5f, 0.75f, FORM_PLAIN},
    [FWI_SHAPE_ROCK] = {FWI_COBBLESTONE, FWI_COBBLESTONE, true, 0, 0.5f, 1.1f, FORM_PLAIN},
    [FWI_SHAPE_GRASS] = {FWI_TALL_GRASS, FW_AIR, false, 1, 1, 0, FORM_PLAIN},
    [FWI_SHAPE_TENT] = {FWI_PLANKS, FWI_PLANKS, true, 0, 1, 1.1f, FORM_PLAIN},
    [FWI_SHAPE_CAMPFIRE] = {FWI_BRICK, FW_AIR, false, 1, 1, 0, FORM_PLAIN},
    [FWI_SHAPE_SPRUCE] = {FWI_SPRUCE_LOG, FWI_SPRUCE_LEAVES, true, 0.16f, 0.68f, 0.25f, FORM_PLAIN},
    [FWI_SHAPE_ACACIA] = {FWI_ACACIA_LOG, FWI_ACACIA_LEAVES, false, 0.76f, 0.8f, 0.6f, FORM_BOUGHS},
    [FWI_SHAPE_KAPOK] = {FWI_JUNGLE_LOG, FWI_JUNGLE_LEAVES, false, 0.7f, 0.85f, 0.34f, FORM_BOUGHS},
    [FWI_SHAPE_WILLOW] = {FWI_WILLOW_LOG, FWI_WILLOW_LEAVES, false, 0.55f, 0.75f, 0.46f,
                          FORM_CURTAIN},
    [FWI_SHAPE_DEAD_TREE] = {FWI_ACACIA_LOG, FW_AIR, false, 0.85f, 1, 0.4f, FORM_BOUGHS},
    [FWI_SHAPE_SAGEBRUSH] = {FWI_SHRUB, FW_AIR, false, 1, 1, 0, FORM_PLAIN},
    [FWI_SHAPE_FERN] = {FWI_FERN, FW_AIR, false, 1, 1, 0, FORM_PLAIN},
    [FWI_SHAPE_REEDS] = {FWI_REEDS, FW_AIR, false, 1, 1, 0, FORM_PLAIN}};

/* Generator 1's palm, above, is older than the blocks of palms, and must not change. */
static const fwi_block_form fronded_palm = {FWI_PALM_LOG, FWI_PALM_LEAVES, false,      0.8f,
                                            0.92f,        0.33f,           FORM_FRONDS};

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

void fwi_block_tree_measure(fwi_species *species, uint32_t generator)
{
    species->form = species->shape == FWI_SHAPE_PALM && generator >= 2
                        ? &fronded_palm
                        : &block_forms[species->shape];
    const fw_voxels *voxels = species->desc->voxels;
    species->height = voxels ? voxels->size[1] : species->desc->height;
    species->radius = voxels ? fwi_maxu(voxels->size[0], voxels->size[2]) / 2.0
                             : species->height * species->form->radius;
}

void fwi_block_tree_find_blocks(fwi_species *species, const fwi_registry *registry)
{
    const fw_voxels *voxels = species->desc->voxels;
    species->growth_ranks = registry->growth_ranks;
    species->trunk_block = fwi_registry_builtin(registry, species->form->trunk);
    species->far_block = species->leaf_block =
        fwi_registry_builtin(registry, species->form->leaves);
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
static float crown_radius_squared(const fwi_block_form *shape, const fwi_block_tree *tree, float up)
{
    const float height = tree->height, widest = shape->radius * height;
    const float from = floorf(shape->crown_from * height + 0.5f), t = (up - from) / (height - from);
    if (!(t >= 0 && t < 1))
        return -1;
    if (!shape->pointed)
        return widest * widest * (1 - (t - 0.42f) * (t - 0.42f) * 2.7f);
    const float radius = widest * (1 - t) + 0.45f;
    return radius * radius;
}

typedef struct tree_builder {
    const fwi_species *species;
    const fwi_block_tree *tree;
    const fwi_cells *cells;
    fwi_cells part; /* those of the cells that are within the tree's box */
    uint16_t *blocks;
} tree_builder;

/* The place counts from the tree's foot. */
static void grow_at(const tree_builder *b, int32_t east, int32_t up, int32_t south, uint16_t block)
{
    const int64_t x = (int64_t)b->tree->x + east, y = (int64_t)b->tree->y + up,
                  z = (int64_t)b->tree->z + south;
    const fwi_cells *part = &b->part;
    if (x >= part->low[0] && x < part->high[0] && y >= part->low[1] && y < part->high[1] &&
        z >= part->low[2] && z < part->high[2])
        grow_into(b->species, &b->blocks[fwi_cells_index(b->cells, x, y, z)], block);
}

static const int8_t compass_steps[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                           {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* Three boughs climb from the trunk into the foot of the crown. */
static void grow_boughs(const tree_builder *b, int32_t reach, int32_t crown)
{
    for (int32_t n = 0; n < 3; n++) {
        const int8_t *step = compass_steps[(2 * b->tree->turns + 3 * n) % 8];
        const int32_t length = (reach + (n != 1)) / 2;
        const int32_t foot = crown - length - (b->species->leaf_block ? 0 : n);
        for (int32_t d = 1; d <= length && foot > 0; d++)
            grow_at(b, step[0] * d, foot + d, step[1] * d, b->species->trunk_block);
    }
}

static void grow_fronds(const tree_builder *b, int32_t reach)
{
    const int32_t top = b->tree->height - 1;
    grow_at(b, 0, top, 0, b->species->leaf_block);
    for (int32_t n = 0; n < 8; n++) {
        const int8_t *step = compass_steps[n];
        const int32_t length = n & 1 ? (3 * reach + 1) / 4 : reach;
        for (int32_t d = 1, above = top; d <= length; d++) {
            const int32_t y = top - (n & 1) - 2 * d * d * d / (length * length * length);
            for (int32_t up = y; up <= above && up <= y + 1; up++)
                grow_at(b, step[0] * d, up, step[1] * d, b->species->leaf_block);
            above = y;
        }
    }
}

/* Strands of leaves hang from the rim of the crown's lowest layer. */
static void grow_curtain(const tree_builder *b, int32_t reach, int32_t crown)
{
    const float rim = crown_radius_squared(b->species->form, b->tree, (float)crown + 0.5f);
    for (int32_t south = -reach; south <= reach; south++) {
        for (int32_t east = -reach; east <= reach; east++) {
            const float out = (float)(east * east + south * south);
            if (out > rim || out < 0.4f * rim)
                continue;
            const uint64_t dice = fwi_hash_cell(b->tree->turns, east, south);
            const int32_t length = (int32_t)((1.3f * fwi_die(dice, 0) - 0.4f) * (float)crown);
            for (int32_t up = crown - length; up < crown; up++)
                grow_at(b, east, up, south, b->species->leaf_block);
        }
    }
}

static void grow_details(const tree_builder *b, int32_t reach)
{
    const fwi_block_form *form = b->species->form;
    const int32_t crown = (int32_t)(form->crown_from * (float)b->tree->height + 0.5f);
    if (form->detail == FORM_BOUGHS)
        grow_boughs(b, reach, crown);
    else if (form->detail == FORM_FRONDS)
        grow_fronds(b, reach);
    else
        grow_curtain(b, reach, crown);
}

static void grow_shape(const fwi_species *species, const fwi_block_tree *tree,
                       const fwi_cells *cells, uint16_t *blocks)
{
    const fwi_block_form *shape = species->form;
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
    const uint16_t wood = level < 2 ? species->trunk_block : species->leaf_block;
    const bool has_crown = level > 0 || shape->detail != FORM_FRONDS;
    const int64_t step = 1 << level;
    const float middle = 0.5f * (float)(step - 1);
    for (int64_t y = part.low[1]; y < part.high[1]; y++) {
        const float limit =
            has_crown
                ? crown_radius_squared(shape, tree, (float)(y * step - tree->y) + middle + 0.5f)
                : -1;
        for (int64_t z = part.low[2]; z < part.high[2]; z++) {
            const float dz = (float)(z * step - tree->z) + middle;
            const bool beside = y < trunk.high[1] && z >= trunk.low[2] && z < trunk.high[2];
            for (int64_t x = part.low[0]; x < part.high[0]; x++) {
                const float dx = (float)(x * step - tree->x) + middle;
                const bool leafy = dx * dx + dz * dz <= limit;
                const bool woody = beside && x >= trunk.low[0] && x < trunk.high[0];
                const uint16_t block = woody && !(leafy && level) ? wood
                                       : leafy                    ? species->leaf_block
                                                                  : FW_AIR;
                grow_into(species, &blocks[fwi_cells_index(cells, x, y, z)], block);
            }
        }
    }
    if (level == 0 && shape->detail != FORM_PLAIN && !fwi_cells_are_empty(&part))
        grow_details(&(tree_builder){species, tree, cells, part, blocks}, reach);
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
