/* All that queries say of a part of a world, to compare worlds and moments by. */
#ifndef SURVEY_H
#define SURVEY_H

#include <farwood/farwood.h>

/* Of heights, trees, and blocks by name, within `reach` of the origin. */
uint64_t survey_queries(const fw_world *world, int reach);

/* The same, and how it is seen from afar. */
uint64_t survey_hash(const fw_world *world, int reach);

/* Fails the test unless there is one in the region. */
fw_tree first_tree(const fw_world *world, fw_region region);

/* Any kind that suits the ground, within `reach` of the origin. It is valid until the next call. */
fw_edit random_edit(const fw_world *world, uint64_t *dice, int reach);

#endif
