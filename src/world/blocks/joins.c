/* How fences, panes and stairs follow their neighbours. Joins are never stored. */
#include "world/blocks/shapes/block_shapes.h"

static uint32_t find_arms(const fw_block_type *type, const fw_block_type *const around[4])
{
    uint32_t arms = 0;
    for (unsigned facing = FWI_FACING_NORTH; facing <= FWI_FACING_WEST; facing++) {
        const fw_block_type *other = around[facing];
        const fw_face near_side = fwi_face_towards(fwi_facing_turned((fwi_facing)facing, 2));
        if (other && (other->shape == type->shape || other->full_sides >> near_side & 1))
            arms |= 1u << facing;
    }
    return arms;
}

enum { ALIGNED, TURNED_RIGHT, TURNED_BACK, TURNED_LEFT, NO_STAIRS };

/* How a neighbour is turned against stairs in `state`, if it is stairs of the same half. */
static unsigned turn_of(const fw_block_type *other, fwi_block_state state)
{
    if (!other || other->shape != FW_BLOCK_STAIRS)
        return NO_STAIRS;
    const fwi_block_state theirs = fwi_state_of(other);
    return theirs.half == state.half ? ((unsigned)theirs.facing + 4 - state.facing) % 4 : NO_STAIRS;
}

/* Stairs make no corner that would break the straight flight which they continue. */
static uint32_t find_corner(const fw_block_type *type, const fw_block_type *const around[4])
{
    const fwi_block_state state = fwi_state_of(type);
    unsigned turns[4];
    for (unsigned k = 0; k < 4; k++)
        turns[k] = turn_of(around[fwi_facing_turned(state.facing, k)], state);
    const unsigned ahead = turns[0], right = turns[1], behind = turns[2], left = turns[3];
    if (ahead == TURNED_LEFT && right != ALIGNED)
        return FWI_OUTER_LEFT_STAIRS;
    if (ahead == TURNED_RIGHT && left != ALIGNED)
        return FWI_OUTER_RIGHT_STAIRS;
    if (behind == TURNED_LEFT && left != ALIGNED)
        return FWI_INNER_LEFT_STAIRS;
    if (behind == TURNED_RIGHT && right != ALIGNED)
        return FWI_INNER_RIGHT_STAIRS;
    return FWI_STRAIGHT_STAIRS;
}

const fw_block_geometry *fw_block_variant(const fw_registry *registry, uint16_t block,
                                          const uint16_t neighbours[4])
{
    const fw_block_type *type = fwi_block_type(registry, block);
    if (!type || type->variant_count == 1 || !neighbours)
        return type ? type->variants : NULL;
    const fw_block_type *const around[4] = {
        [FWI_FACING_WEST] = fwi_block_type(registry, neighbours[0]),
        [FWI_FACING_EAST] = fwi_block_type(registry, neighbours[1]),
        [FWI_FACING_NORTH] = fwi_block_type(registry, neighbours[2]),
        [FWI_FACING_SOUTH] = fwi_block_type(registry, neighbours[3])};
    return &type->variants[type->shape == FW_BLOCK_STAIRS ? find_corner(type, around)
                                                          : find_arms(type, around)];
}
