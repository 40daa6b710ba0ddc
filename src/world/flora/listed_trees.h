/* The trees of a host's list, at eight bytes each or fewer, sorted into the plots of a grid. */
#ifndef FWI_LISTED_TREES_H
#define FWI_LISTED_TREES_H

#include <farwood/world.h>

#include "world/flora/aliases.h"
#include "world/flora/packed_trees.h"

#define FWI_PLOT 128.0 /* metres */

typedef struct fwi_plot {
    uint64_t key;   /* its z and then its x, so that a row is in one piece */
    uint32_t first; /* its trees end where the next plot's start */
    float crowns;   /* the sum of their squared heights */
} fwi_plot;

typedef struct fwi_listed_trees {
    fwi_packed_trees trees;
    fwi_aliases aliases;
    fwi_plot *plots; /* only those with trees, in order, and one more to end them */
    uint32_t count, plot_count;
    double highest_lift;
    float largest[FW_MAX_SPECIES]; /* scale */
    uint32_t counts[FW_MAX_SPECIES];
} fwi_listed_trees;

/* Needs the world's ground and species. Destroy it even on failure. */
fw_result fwi_listed_init(fwi_listed_trees *listed, const fw_world *world, fw_error *error);

/*
 * Like fwi_listed_init(), from a stored list, which it checks. It takes over the arrays of `stored`
 * and zeroes that. `stored` needs only its trees, its aliases, and each plot's key and first tree.
 */
fw_result fwi_listed_adopt(fwi_listed_trees *listed, fwi_listed_trees *stored,
                           const fw_world *world, fw_error *error);
void fwi_listed_destroy(fwi_listed_trees *listed, const fw_allocator *allocator);

/* Return false to stop. */
typedef bool (*fwi_plot_visitor)(void *user, const fwi_plot *plot);
bool fwi_listed_plots(const fwi_listed_trees *listed, fw_region region, fwi_plot_visitor visit,
                      void *user);

fw_region fwi_plot_region(const fwi_plot *plot);

/* The plot that holds tree number `index`. */
const fwi_plot *fwi_listed_plot_of(const fwi_listed_trees *listed, uint32_t index);

/* Unpacks a tree. Its `y` is its height above the ground. */
fw_listed_tree fwi_listed_tree(const fwi_listed_trees *listed, const fwi_plot *plot,
                               uint32_t index);

uint64_t fwi_listed_hash(const fwi_listed_trees *listed, uint64_t hash);

#endif
