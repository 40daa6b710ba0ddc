/* A flat list of a stand's drawn cells that have trees, so that a cull tests them in one batch. */
#ifndef FWI_CELL_INDEX_H
#define FWI_CELL_INDEX_H

#include "base/memory.h"
#include "view/layers/near_trees.h"
#include "view/stream/layer.h"

typedef struct fwi_drawn_cell {
    fwi_tree_cell *cell;
    double x, z; /* the cell's north-west corner */
    uint32_t mesh, count;
    float tallest;
} fwi_drawn_cell;

typedef struct fwi_cell_list {
    fwi_buffer memory;
    fwi_drawn_cell *cells; /* from front to back */
    fwi_boxes boxes;       /* of the cells, relative to `anchor` */
    uint32_t *root_firsts; /* by slot: where a root's cells start */
    fw_vec3 anchor;
    int64_t eye_x, eye_z; /* the key of the cell from which the order runs outwards */
} fwi_cell_list;

/* Start from zero. An update writes the spare list, mostly by copying, and then swaps the two. */
typedef struct fwi_cell_index {
    fwi_cell_list list, spare;
} fwi_cell_index;

/*
 * Brings the list up to date, if what is drawn has changed. It clears the layer's `redrawn` and its
 * nodes' `changed`, and uses their `marks`. False when out of memory.
 */
bool fwi_cell_index_update(fwi_cell_index *index, fwi_layer *layer, fw_vec3 eye,
                           const fw_allocator *allocator);

size_t fwi_cell_index_bytes(const fwi_cell_index *index);
void fwi_cell_index_destroy(fwi_cell_index *index, const fw_allocator *allocator);

#endif
