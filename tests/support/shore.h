/* A small world of the host's own blocks with a sea, and what the tests of liquids do in it. */
#ifndef SHORE_H
#define SHORE_H

#include "support/quarry.h"

/*
 * The sea lies west of x = SHORE_X. It is SHORE_DEPTH deep, and its top block is at y = -1. East of
 * it is stone, whose top block is at y = 0. Besides the built-in blocks it has `oil`, which spreads
 * 2 blocks and does not renew, `tar`, which is slow and hardens into gravel, and `ash`, which
 * falls.
 */
enum { SHORE_X = -16, SHORE_DEPTH = 8 };
fw_world_desc shore(void);

/* These fail the test if they cannot. */
void put_block(fw_world *world, int32_t x, int32_t y, int32_t z, const char *block);
fw_sim *make_sim(fw_world *world, fw_sim_desc desc);
void take_steps(fw_sim *sim, uint32_t count);

/* Returns the number of steps that it took. */
uint32_t run_to_rest(fw_sim *sim);

/* With its state. */
const char *name_at(const fw_world *world, int32_t x, int32_t y, int32_t z);

/* Counts one state, or with a NULL name every cell that holds a liquid. */
size_t count_blocks(const fw_world *world, fw_block_box box, const char *name);

/* Of the blocks' names, so that it does not depend on their ids. */
uint64_t hash_box(const fw_world *world, fw_block_box box);

/* hash_box() of a new shore, that many steps after `start` has edited it. */
uint64_t hash_after_steps(void (*start)(fw_world *world), fw_block_box box, uint32_t steps);

#endif
