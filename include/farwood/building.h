/*
 * What a player expects from placing, using and breaking blocks.
 *
 * These calls change nothing. Each gives a plan: edits for fw_world_edit(), or to send one by one
 * with fw_client_edit(). Threads: any.
 */
#ifndef FARWOOD_BUILDING_H
#define FARWOOD_BUILDING_H

#include <farwood/edit.h>

#define FW_MAX_PLAN_EDITS 16

/** Edits of the kind FW_EDIT_SET. The first is at the place that the player acts on. */
typedef struct fw_build_plan {
    fw_edit edits[FW_MAX_PLAN_EDITS];
    uint32_t count; /**< 0 after a failure. */
} fw_build_plan;

/**
 * Plans to place `block` where a ray hit, for a player who looks along `look`.
 *
 * It chooses the block's state, replaces plants and liquids, and joins two slabs into one. It fails
 * with FW_ERROR_REFUSED if the place is taken, or if a torch, a ladder or a door would have nothing
 * to hold it.
 */
FW_API fw_result fw_plan_place(const fw_world *world, uint16_t block, const fw_hit *hit,
                               fw_vec3 look, fw_build_plan *out_plan, fw_error *error);

/** Plans to open or close both halves of a door. FW_ERROR_REFUSED if the block does not open. */
FW_API fw_result fw_plan_use(const fw_world *world, fw_block_place place, fw_build_plan *out_plan,
                             fw_error *error);

/**
 * Plans to remove a block, with the other half of a door and with the plant, torches, ladders and
 * door that it holds. The water of waterlogged blocks stays. FW_ERROR_REFUSED if the place is air.
 */
FW_API fw_result fw_plan_break(const fw_world *world, fw_block_place place, fw_build_plan *out_plan,
                               fw_error *error);

/**
 * Returns the geometry of the block at a place, joined to its neighbours. Add the place to its
 * boxes for an outline. It lives as long as the world. NULL if the blocks cannot be read.
 */
FW_API const fw_block_geometry *fw_world_block_geometry(const fw_world *world,
                                                        fw_block_place place);

#endif
