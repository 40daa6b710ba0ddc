/* Generator 2 among blocks, and ways to find its water. They fail the test if they find none. */
#ifndef REALM_H
#define REALM_H

#include "support/quarry.h"

fw_world_desc realm(void);

typedef struct river_place {
    fw_block_place top; /* about the top block of the water, in the river's middle */
    double width, drop; /* to the next point of its course, over the run */
    bool is_mouth;
} river_place;

typedef struct river_places {
    river_place *at;
    size_t count;
} river_places;

/* Points along the rivers within 12 km of the origin, and the mouths within 100 km. Free `at`. */
river_places find_rivers(const fw_world *world);

/* The top block of the water in the middle of a lake, and that of a pool of `liquid` in a cave. */
fw_block_place find_lake(const fw_world *world, const river_places *rivers);
fw_block_place find_pool(const fw_world *world, const char *liquid);

fw_block_box box_around(fw_block_place middle, int across, int up);

#endif
