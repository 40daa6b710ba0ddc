/*
 * A world's insides. Only the edits change after fw_world_create(). The struct is a small handle to
 * the large parts, so that a snapshot can hold a copy of it.
 */
#ifndef FWI_WORLD_H
#define FWI_WORLD_H

#include <farwood/world.h>

#include "gen/heightmap/heightmap.h"
#include "gen/v1/diamond_square.h"
#include "gen/v1/mountains.h"
#include "world/blocks/registry.h"
#include "world/edits/edits.h"
#include "world/flora/flora.h"

/* Each use of the seed has its own salt, or the results would correlate. */
enum {
    FWI_SALT_GROUND = 1,
    FWI_SALT_WOODS,
    FWI_SALT_SPECIES,
    FWI_SALT_TREE,
    FWI_SALT_PAINT,
    FWI_SALT_BLOCKS,
    FWI_SALT_CLIFFS,
    FWI_SALT_SITE
};

enum {
    FWI_NOISE_PATCHES,
    FWI_NOISE_HEAT,
    FWI_NOISE_MOUTHS,
    FWI_NOISE_LEDGES,
    FWI_NOISE_TUNNEL_A,
    FWI_NOISE_TUNNEL_B,
    FWI_NOISE_CAVERNS,
    FWI_NOISE_WALLS,
    FWI_BLOCK_NOISES
};

/* Zero for smooth ground. */
typedef struct fwi_block_world {
    int32_t base; /* the height at which cell 0 starts */
    fw_noise noises[FWI_BLOCK_NOISES];
    fwi_registry registry;
} fwi_block_world;

struct fw_world {
    fw_world_desc *desc;
    bool simd;
    bool bounded;
    fw_region bounds;

    fw_height_source source; /* the host's, or a built-in one */
    double cell_x, cell_z;   /* of the finest mesh, whose corners are their multiples */
    fwi_mountains mountains;
    fwi_diamond_square diamond_square;
    fwi_heightmap heightmap;
    fwi_block_world *blocks;

    fwi_flora *flora;
    uint32_t placeholder_blocks, placeholder_species; /* the last so many of `desc` */
    fwi_edits *edits;
    struct fwi_lifetime *lifetime;
    struct fwi_areas *areas; /* of its views, if its edits come from a server; else NULL */
};

/*
 * fw_world_create(), if `stored` is NULL. Otherwise `desc` once came out of a world, so its models
 * are fitted already, and `stored` has its list, which may be empty: see fwi_listed_adopt().
 */
fw_result fwi_world_create(const fw_world_desc *desc, fwi_listed_trees *stored,
                           fw_world **out_world, fw_error *error);

/* Fails unless the corners are in range and in order. */
fw_result fwi_check_region(fw_region region, fw_error *error);

#endif
