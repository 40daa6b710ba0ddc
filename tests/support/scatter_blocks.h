/* For tests of shapes: a heap of random blocks, in every state that is built in. */
#ifndef SCATTER_BLOCKS_H
#define SCATTER_BLOCKS_H

#include "support/quarry.h"
#include "support/test.h"

/* Every type is as likely as any other, so that the 64 states of a door do not crowd the rest. */
static inline uint16_t random_state(const fw_world *world, uint64_t *dice)
{
    static const char *const names[] = {"stone", "water",       "lava",          "poppy",
                                        "torch", "planks_slab", "planks_stairs", "brick_stairs",
                                        "fence", "glass_pane",  "door",          "ladder",
                                        "chest", "oak_log",     "fence"};
    const size_t count = COUNT(names), which = (size_t)random_between(dice, 0, (double)count);
    const fw_block_type *type = &fw_world_registry(world)->types[block_named(world, names[which])];
    const int number = (int)random_between(dice, 0, type->state_count);
    return number ? (uint16_t)(type->first_state + number - 1) : type->base;
}

static inline void scatter_blocks(fw_world *world, fw_block_box box, double share, uint64_t *dice)
{
    uint16_t *blocks = read_blocks(world, box);
    EACH_BLOCK(box)
    blocks[place_in(box, x, y, z)] =
        random_between(dice, 0, 1) < share ? random_state(world, dice) : FW_AIR;
    assert_ok(fw_world_edit(world, &(fw_edit){FW_EDIT_WRITE, .write = {box, blocks}}, 1, NULL));
    free(blocks);
}

static inline void put_block(fw_world *world, int x, int y, int z, const char *name)
{
    fill_with(world, box_from(x, y, z, x, y, z), name);
}

static inline const char *full_name_at(const fw_world *world, int x, int y, int z)
{
    return fw_world_registry(world)
        ->types[fw_world_block(world, (fw_block_place){x, y, z})]
        .full_name;
}

#endif
