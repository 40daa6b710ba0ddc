#include "gen/v2/blocks/ruins.h"

#include "base/hash.h"

#include <assert.h>
#include <stdlib.h>

/* Indices into the palette. Each row's `blocks` gives them their blocks. */
enum { RUIN_MASONRY = 1, RUIN_MOSS, RUIN_TIMBER, RUIN_LADDER, RUIN_HOLLOW };

static void add_ruin_voxel(fwi_ruin_model *model, int x, int y, int z, int color)
{
    assert(model->voxels.count < FWI_MOST_RUIN_VOXELS);
    model->room[model->voxels.count++] =
        (fw_voxel){(int16_t)x, (int16_t)y, (int16_t)z, (uint8_t)color};
}

static int ruin_roll(int x, int y, int z, int sides)
{
    return (int)(fwi_hash(fwi_hash_cell(7, x, z), (uint64_t)y) % (uint64_t)sides);
}

/* `x` and `z` count from its middle. Gives 0 for no voxel. */
static int tower_voxel(int x, int y, int z)
{
    const int squared = x * x + z * z;
    const int stone = ruin_roll(x, y, z, 16) > y + 5 ? RUIN_MOSS : RUIN_MASONRY;
    if (squared > 20)
        return squared < 40 && y == 0 && z < 3 && ruin_roll(x, y, z, 6) == 0 ? RUIN_MOSS : 0;
    if (y == 0)
        return stone;
    if (squared > 11) {
        /* The wall has fallen towards the south-east. */
        const int top = 16 - (x + z > -2 ? x + z + 2 + ruin_roll(x, 0, z, 2) : (x + z) & 1);
        const bool is_door = x == 0 && z > 0 && y <= 3;
        const bool is_window = z == 0 && (y % 6 == 2 || y % 6 == 3) && y > 3;
        return y > top || is_door || is_window ? 0 : stone;
    }
    if (x == 0 && z == -3 && y <= 12)
        return RUIN_LADDER;
    const bool has_floor = y == 6 ? x + z < 3 : y == 12 && x + z + ruin_roll(x, y, z, 2) < 1;
    return has_floor ? RUIN_TIMBER : y <= 3 ? RUIN_HOLLOW : 0;
}

static void build_tower(fwi_ruin_model *model)
{
    enum { REACH = 6, HEIGHT = 17 };
    for (int y = 0; y < HEIGHT; y++)
        for (int z = -REACH; z <= REACH; z++)
            for (int x = -REACH; x <= REACH; x++)
                if (tower_voxel(x, y, z))
                    add_ruin_voxel(model, x + REACH, y, z + REACH, tower_voxel(x, y, z));
}

static void add_ruin_box(fwi_ruin_model *model, const uint8_t box[6])
{
    for (int y = box[1]; y < box[1] + box[4]; y++)
        for (int z = box[2]; z < box[2] + box[5]; z++)
            for (int x = box[0]; x < box[0] + box[3]; x++)
                add_ruin_voxel(model, x, y, z,
                               ruin_roll(x, y, z, 4) > y + 1 ? RUIN_MOSS : RUIN_MASONRY);
}

static void build_stone_circle(fwi_ruin_model *model)
{
    /* The lowest corner and the size of each stone: three gates, five lone stones and an altar. */
    static const uint8_t stones[][6] = {
        {6, 0, 0, 1, 4, 1},   {10, 0, 0, 1, 4, 1}, {6, 4, 0, 5, 1, 1},  {0, 0, 6, 1, 4, 1},
        {0, 0, 10, 1, 4, 1},  {0, 4, 6, 1, 1, 5},  {16, 0, 6, 1, 4, 1}, {16, 0, 10, 1, 4, 1},
        {16, 4, 6, 1, 1, 5},  {2, 0, 2, 2, 3, 1},  {14, 0, 2, 1, 4, 2}, {2, 0, 13, 1, 2, 2},
        {13, 0, 14, 2, 3, 1}, {7, 0, 16, 3, 1, 1}, {7, 0, 8, 3, 1, 1}};
    for (size_t i = 0; i < sizeof stones / sizeof *stones; i++)
        add_ruin_box(model, stones[i]);
}

/* docs/reference/structures.md shows the same table. */
fw_structure_desc fwi_builtin_structure(uint32_t index, fwi_ruin_model *model)
{
    model->voxels = (fw_voxels){.voxels = model->room, .size = {17, 17, 17}};
    if (index == 0) {
        build_tower(model);
        return (fw_structure_desc){
            "ruined_tower",
            &model->voxels,
            .spacing = 1400,
            .chance = 0.5,
            .max_slope = 16,
            .blocks =
                "1 cobblestone, 2 mossy_cobblestone, 3 planks, 4 ladder[facing=south], 5 air"};
    }
    build_stone_circle(model);
    return (fw_structure_desc){"stone_circle",  &model->voxels,
                               .spacing = 1900, .chance = 0.5,
                               .max_slope = 7,  .blocks = "1 granite, 2 mossy_cobblestone"};
}
