/*
 * A compact copy of the part of the ground's quadtree that is drawn, with all that a cull reads.
 *
 * A frame starts with cold caches, and the streamer's nodes and the tiles lie far apart in memory.
 * Walking them would take several cache misses for each tile; here two tiles share a cache line.
 */
#ifndef FWI_TILE_TREE_H
#define FWI_TILE_TREE_H

#include "base/memory.h"
#include "mesh/ground/tile.h"
#include "view/stream/layer.h"

typedef struct fwi_tile_entry {
    float min_y, max_y; /* of everything that is drawn for it, with skirts; empty if nothing is */
    float error;        /* as in fwi_piece */
    float split;        /* as in fwi_node */
    uint32_t children;  /* the first of four entries, in the nodes' order; 0 if it is drawn */
    uint32_t mesh, index_count;
    uint32_t revision; /* the tree's, when anything here or below last changed */
} fwi_tile_entry;

/* Start from zero. The first entries are the roots, by their slots in the layer. */
typedef struct fwi_tile_tree {
    fwi_buffer entries; /* fwi_tile_entry */
    fwi_buffer floors;  /* fwi_floors, by entry, of everything that is drawn for it */
    uint32_t count;
    uint32_t revision;       /* grows with each update, from 1 */
    uint32_t layer_revision; /* at the last update */
    uint32_t first_free; /* of four free entries, whose first has the next four as its children */
} fwi_tile_tree;

/*
 * Copies the nodes that have changed, and clears their `changed`. When out of memory it returns
 * false, and the tree must not be read until a later call succeeds.
 */
bool fwi_tile_tree_update(fwi_tile_tree *tree, const fwi_layer *layer,
                          const fw_allocator *allocator);

static inline const fwi_tile_entry *fwi_tile_tree_entry(const fwi_tile_tree *tree, uint32_t index)
{
    return (const fwi_tile_entry *)tree->entries.data + index;
}

static inline const fwi_floors *fwi_tile_tree_floors(const fwi_tile_tree *tree, uint32_t index)
{
    return (const fwi_floors *)tree->floors.data + index;
}

/* Finds the entry of the root with that key. False if that root is not ready. */
static inline bool fwi_tile_tree_find_root(const fwi_layer *layer, int64_t x, int64_t z,
                                           uint32_t *out_index)
{
    *out_index = (uint32_t)(fwi_layer_slot(layer, x, 0, z) - layer->roots);
    return fwi_layer_root(layer, x, 0, z) != NULL;
}

/* Whether the drawn surface may have changed within the region since that revision of the tree. */
bool fwi_tile_tree_has_changed(const fwi_tile_tree *tree, const fwi_layer *layer, fw_region region,
                               uint32_t revision);

size_t fwi_tile_tree_bytes(const fwi_tile_tree *tree);

/* Frees the tree's memory, and leaves it empty. Its revision goes on counting. */
void fwi_tile_tree_clear(fwi_tile_tree *tree, const fw_allocator *allocator);

#endif
