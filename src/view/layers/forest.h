/*
 * Trees and undergrowth. Each stand (the trees, or one species of undergrowth) has its own layer,
 * which is a grid of cells.
 */
#ifndef FWI_FOREST_H
#define FWI_FOREST_H

#include "view/layers/cell_index.h"
#include "view/layers/forest_models.h"
#include "view/layers/near_trees.h"
#include "view/layers/terrain.h"
#include "view/stream/streamer.h"

/*
 * The radius of a model's bounding sphere, in tree heights. It holds a swaying mesh or a billboard.
 */
static inline float fwi_model_reach(const fwi_model *model)
{
    return sqrtf(model->radius * model->radius + 0.3f) + 0.02f;
}

typedef struct fwi_stand_layer {
    fwi_layer layer; /* first, so that a pointer to it can be cast to this struct */
    const fw_world *world;
    uint32_t stand;
    uint64_t revision;  /* of the edits that its cells know of */
    double tallest;     /* the greatest height that any of its trees could have */
    float usual;        /* the same for the scattered species alone */
    double fixed_range; /* set by the user, or 0 if the range follows the focal length */
    double most_range;
    fwi_cell_index index;
} fwi_stand_layer;

typedef struct fwi_forest {
    const fw_world *world;
    fwi_quality quality;
    double distance;     /* of the view */
    double focal_length; /* of the focus, so that all cameras agree on how to draw a tree */
    bool wind;
    fwi_stand_layer stand_layers[1 + FW_MAX_UNDERGROWTH];
    uint32_t stand_layer_count; /* 0 until the world has trees */

    fwi_forest_models models;

    fwi_buffer visible_cells, visible_clumps, found, places, keys;
} fwi_forest;

/* Adds the layers, unless the world has no trees yet. False when out of memory. */
bool fwi_forest_start(fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                      fwi_streamer *streamer);

/* Sets each layer's range to suit the focal length of the focus. */
void fwi_forest_focus(fwi_forest *forest, double focal_length);

/* The distance within which trees are loaded, or would be if the world had any. */
double fwi_forest_reach(const fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                        double focal_length);

/* Frees the impostors' pixels, once the changes that carried them have expired. */
void fwi_forest_forget_impostors(fwi_forest *forest, const fw_allocator *allocator);

size_t fwi_forest_bytes(const fwi_forest *forest);
void fwi_forest_destroy(fwi_forest *forest, const fw_allocator *allocator);

/* In forest_draws.c. `terrain` may be NULL, for the true ground. False when out of memory. */
bool fwi_forest_cull(fwi_forest *forest, const fwi_terrain *terrain, const fwi_streamer *streamer,
                     fwi_culler *culler, const fwi_sight *sight, fwi_frame_arrays *arrays,
                     fw_frame *frame);

/* In tree_counts.c. `frame` is the last frame that was culled. */
fw_tree_counts fwi_forest_count_trees(const fwi_forest *forest, const fwi_terrain *terrain,
                                      const fw_frame *frame);

#endif
