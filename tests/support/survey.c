#include "support/survey.h"

#include "support/test.h"

#include "base/hash.h"
#include "support/quarry.h"
#include "world/blocks/blocks.h"
#include "world/ground/ground.h"

static bool hash_tree(void *user, const fw_tree *tree)
{
    uint64_t *hash = user;
    const double values[] = {tree->position.x, tree->position.y, tree->position.z, tree->yaw,
                             tree->scale};
    *hash = fwi_hash_text(fwi_hash(*hash, tree->id), tree->species);
    for (size_t i = 0; i < COUNT(values); i++)
        *hash = fwi_hash_double(*hash, values[i]);
    return true;
}

static uint64_t hash_blocks(const fw_world *world, uint64_t hash, const uint16_t *ids, size_t count)
{
    for (size_t n = 0; n < count; n++)
        if (n == 0 || ids[n] != ids[n - 1])
            hash = fwi_hash_text(fwi_hash(hash, n), fw_world_registry(world)->types[ids[n]].name);
    return hash;
}

uint64_t survey_queries(const fw_world *world, int reach)
{
    uint64_t hash = 0;
    assert_ok(
        fw_world_trees(world, (fw_region){-reach, -reach, reach, reach}, hash_tree, &hash, NULL));
    if (fwi_is_blocks(world)) {
        const fw_block_box box = box_from(-reach, -reach, -reach, reach, 2 * reach, reach);
        uint16_t *ids = read_blocks(world, box);
        hash = hash_blocks(world, hash, ids, place_in(box, reach, 2 * reach, reach) + 1);
        free(ids);
    }
    for (int n = -reach; n <= reach; n++)
        hash = fwi_hash_double(hash, fw_world_height(world, n, n));
    return hash;
}

uint64_t survey_hash(const fw_world *world, int reach)
{
    uint64_t hash = survey_queries(world, reach);
    for (uint32_t level = 0; level < 4; level++) {
        enum { SIDE = 32 };
        static _Thread_local uint16_t ids[SIDE * SIDE * SIDE];
        const fw_axis x = {0, world->cell_x * (1 << level), -SIDE / 2, SIDE};
        const fw_axis z = {0, world->cell_z * (1 << level), -SIDE / 2, SIDE};
        float heights[SIDE * SIDE];
        if (!fwi_ground_grid(world, &x, &z, heights))
            return 0;
        for (size_t n = 0; n < COUNT(heights); n++)
            hash = fwi_hash_double(hash, heights[n]);
        if (!fwi_is_blocks(world) || level == 0)
            continue;
        if (!fwi_blocks_sample(world, &(fwi_cells){{-16, -16, -16}, {16, 16, 16}, level}, true,
                               ids))
            return 0;
        hash = hash_blocks(world, hash, ids, COUNT(ids));
    }
    return hash;
}

static bool keep_tree(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return false;
}

fw_tree first_tree(const fw_world *world, fw_region region)
{
    fw_tree tree = {0};
    assert_ok(fw_world_trees(world, region, keep_tree, &tree, NULL));
    assert_non_null(tree.species);
    return tree;
}

static const fw_voxels *random_voxels(uint64_t *dice)
{
    static fw_voxel voxels[40];
    static fw_voxels model = {voxels, COUNT(voxels), {COUNT(voxels), 8, 8}, {{0}}};
    for (size_t i = 0; i < COUNT(voxels); i++) {
        voxels[i] = (fw_voxel){(int16_t)i, (int16_t)random_between(dice, 0, 8),
                               (int16_t)random_between(dice, 0, 8), (uint8_t)(i / 3)};
        model.palette[i][i % 3] = (uint8_t)random_between(dice, 0, 256);
    }
    return &model;
}

fw_edit random_edit(const fw_world *world, uint64_t *dice, int reach)
{
    const double x = random_between(dice, -reach, reach), z = random_between(dice, -reach, reach);
    const double size = pow(reach, random_between(dice, 0, 1)), roll = random_between(dice, 0, 1);
    const double y = random_between(dice, -reach, reach);
    fw_tree tree = {0};
    assert_ok(
        fw_world_trees(world, (fw_region){x - 20, z - 20, x + 20, z + 20}, keep_tree, &tree, NULL));
    if (roll < 0.15 && tree.species)
        return (fw_edit){FW_EDIT_FELL, .fell.id = tree.id};
    if (roll < 0.3)
        return (fw_edit){FW_EDIT_PLANT, .plant = {"oak", x, z, .yaw = 9 * y}};
    if (!fwi_is_blocks(world))
        return roll < 0.7 ? (fw_edit){FW_EDIT_RAISE, .raise = {x, z, size, y}}
                          : (fw_edit){FW_EDIT_FLATTEN, .flatten = {x, z, size, y}};
    const fw_block_place at = {(int32_t)x, (int32_t)y, (int32_t)z};
    const uint16_t block = (uint16_t)fmax(random_between(dice, -12, 26), 0);
    if (roll < 0.4)
        return (fw_edit){FW_EDIT_STAMP, .stamp = {random_voxels(dice), at, NULL}};
    const fw_block_place far = {at.x + (int32_t)size, at.y + (int32_t)(size * roll),
                                at.z + (int32_t)random_between(dice, 0, reach)};
    return roll < 0.7 ? (fw_edit){FW_EDIT_SET, .set = {at, block}}
                      : (fw_edit){FW_EDIT_FILL, .fill = {{at, far}, block}};
}
