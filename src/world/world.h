/* A world's insides. Nothing here changes after fw_world_create(). */
#ifndef FWI_WORLD_H
#define FWI_WORLD_H

#include <farwood/world.h>

#include "world/heightmap.h"
#include "world/mountains.h"

/* Each use of the seed has its own salt, or the results would correlate. */
enum { FWI_SALT_GROUND = 1, FWI_SALT_WOODS, FWI_SALT_SPECIES, FWI_SALT_TREE, FWI_SALT_PAINT };

struct fw_world {
    fw_world_desc desc;
    bool simd;
    bool bounded;
    fw_region bounds;

    fw_height_source source; /* the host's, or a built-in one */
    double cell_x, cell_z;   /* of the finest mesh, whose corners are their multiples */
    fwi_mountains mountains;
    fwi_heightmap heightmap;

    fw_noise woods, species;
    uint64_t tree_seed;
    double max_tree_gradient; /* rise over run */
};

/* Fails unless the corners are in range and in order. */
fw_result fwi_check_region(fw_region region, fw_error *error);

#endif
