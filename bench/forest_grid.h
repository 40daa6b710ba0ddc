/* The plain way to cull a forest: every tree in memory, sorted into the cells of one grid. */
#ifndef FOREST_GRID_H
#define FOREST_GRID_H

#include "view/cull/camera.h"

#include <farwood/trees.h>

typedef struct grid_tree {
    float x, y, z; /* of its foot */
    float height, yaw;
    uint32_t species;
} grid_tree;

/* What grids are made from. */
typedef struct grid_source {
    grid_tree *trees;
    uint32_t count;
    float size;                    /* of the square around the origin that holds them */
    float reaches[FW_MAX_SPECIES]; /* of a crown from the tree's middle, in tree heights */
} grid_source;

typedef struct grid_cell {
    uint32_t first, count;
    float low, high;
} grid_cell;

typedef struct near_tree {
    const grid_tree *tree;
    float lod;
} near_tree;

typedef struct grid_sight {
    float range;     /* of billboards */
    float near, far; /* where the LOD value is 1 and 0 */
    float margin;    /* widens the frustum */
} grid_sight;

typedef struct forest_grid {
    const grid_source *source;
    grid_tree *trees;
    grid_cell *cells;
    int side; /* in cells */
    float cell_size;
    float rim; /* how far a crown may overhang its cell */

    /* What the last update found. A renderer would hold each cell's billboards. */
    uint32_t *visible;
    near_tree *near;
    uint32_t visible_count, near_count, near_capacity;
} forest_grid;

void grid_build(forest_grid *g, const grid_source *source, float cell_size);
void grid_free(forest_grid *g);

/* `camera` must be resolved. */
void grid_update(forest_grid *g, const fw_camera *camera, const grid_sight *sight);

size_t grid_bytes(const forest_grid *g);

#endif
