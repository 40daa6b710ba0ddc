/* Where trees stand. Each square of a grid decides for itself, so any area can be listed alone. */
#ifndef FWI_TREES_H
#define FWI_TREES_H

#include "world/world.h"

typedef enum fwi_species {
    FWI_PINE,
    FWI_OAK,
    FWI_SPECIES_COUNT, /* on smooth ground; the rest grow only as blocks */
    FWI_BIRCH = FWI_SPECIES_COUNT,
    FWI_SAGUARO,
    FWI_BLOCK_SPECIES_COUNT
} fwi_species;

/* Sunk, so that no side of a trunk floats on a slope. */
#define FWI_TREE_SINK 0.15

/* Of a tree one unit tall. */
#define FWI_TRUNK_RADIUS 0.035
#define FWI_TRUNK_HEIGHT 0.6

/*
 * The rules that scatter and the ground's colours share, so that far woods are painted where the
 * trees are. Macros, because one side has doubles and the other vectors; clamp the results to 0..1.
 */
#define FWI_WOODEDNESS(woods_noise) ((woods_noise)*6.0f + 0.5f)
#define FWI_PINE_SHARE(species_noise, altitude) ((species_noise)*2.2f + (altitude)*1.1f + 0.15f)

/* `altitude` is `(height - from) * scale`: 0 at the lowest trees and 1 at the highest. */
typedef struct fwi_tree_belt {
    float from, scale;
    float lowest, highest, thinning;
} fwi_tree_belt;

fwi_tree_belt fwi_trees_belt(const fw_world *world);

typedef struct fwi_tree {
    fw_tree tree;
    fwi_species species;
    float brightness; /* a factor on its colours, for variety */
} fwi_tree;

typedef bool (*fwi_tree_visitor)(void *user, const fwi_tree *tree);

/* Squares x0..x1 by z0..z1, without the ends. */
typedef struct fwi_squares {
    int64_t x0, z0, x1, z1;
} fwi_squares;

fw_result fwi_trees_init(fw_world *world, fw_error *error);

/* The squares that may hold a trunk in `region`, which is clipped to the world's bounds. */
fwi_squares fwi_trees_squares(const fw_world *world, fw_region region);

void fwi_trees_scatter(const fw_world *world, fwi_squares squares, fwi_tree_visitor visit,
                       void *user);

#endif
