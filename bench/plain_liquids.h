/*
 * The rules of docs/reference/liquids.md, written plainly over an array of one box. It is the
 * baseline of `bench liquids`, and the reference of the tests.
 */
#ifndef BENCH_PLAIN_LIQUIDS_H
#define BENCH_PLAIN_LIQUIDS_H

#include <farwood/farwood.h>

typedef struct plain_liquids plain_liquids;

/* The world has no edits yet, and nothing may ever move in the box's two outer layers. */
plain_liquids *plain_liquids_create(const fw_world *world, fw_block_box box);
void plain_liquids_destroy(plain_liquids *p);

/* Takes in the world's blocks. With `disturbs`, it queues the cells around those that differ. */
void plain_liquids_read(plain_liquids *p, const fw_world *world, bool disturbs);

/*
 * Steps the queued cells, or with `everywhere` all cells. Returns false if it is at rest. The
 * edits that it gives are valid until the next step.
 */
bool plain_liquids_step(plain_liquids *p, bool everywhere, const fw_edit **out_edits,
                        uint32_t *out_count);

/* Returns the number of blocks in which the world differs, and the place of the first. */
size_t plain_liquids_compare(const plain_liquids *p, const fw_world *world,
                             fw_block_place *out_first);

#endif
