/*
 * A tile of smooth ground: one node of the quadtree.
 *
 * At level L it spans 16 << L cells, and always has 65 by 65 samples. All of them go into its
 * maps, but only those that the shape needs become vertices.
 */
#ifndef FWI_TILE_H
#define FWI_TILE_H

#include <farwood/world.h>

#include "gen/patch.h"
#include "mesh/mesh.h"

enum { FWI_TILE_CELLS = 16, FWI_TILE_SAMPLES = FWI_PATCH_SIDE * FWI_PATCH_SIDE };

/* Skirts hang from a tile's edges to close the gaps to its neighbours. Each ring hangs deeper. */
enum { FWI_SKIRT_RINGS = 3 };

enum { FWI_TILE_FLOORS = 4 };

/* Opposite edges differ in the lowest bit. */
enum { FWI_WEST, FWI_EAST, FWI_NORTH, FWI_SOUTH, FWI_EDGES };

typedef struct fwi_tile_key {
    int64_t x, z;
    uint32_t level;
} fwi_tile_key;

typedef struct fwi_tile {
    float min_y, max_y; /* of its own surface and its parent's, without skirts */
    float error;        /* the farthest that its surface is from the finest mesh */

    float trees;                                    /* about how many stand on it */
    float floors[FWI_TILE_FLOORS][FWI_TILE_FLOORS]; /* like min_y, for parts of it, by z and x */

    float edge_error[FWI_EDGES]; /* the farthest that an edge is from the tile's own samples */
    float edge_shift[FWI_EDGES]; /* and from the parent's surface */

    /* By the number of rings that are drawn. */
    float skirt_depth[FWI_SKIRT_RINGS + 1];
    uint32_t index_count[FWI_SKIRT_RINGS + 1];

    float surface[FWI_TILE_SAMPLES]; /* the mesh's height at every sample */
    bool kept[FWI_TILE_SAMPLES];     /* whether the sample is a vertex */
} fwi_tile;

/* Metres between samples. */
static inline double fwi_tile_step(double cell, uint32_t level)
{
    return cell * (double)(UINT64_C(1) << level) * FWI_TILE_CELLS / FWI_PATCH_STEPS;
}

/* Where sample `i`, `j` is in `surface` and `kept`. */
static inline uint32_t fwi_tile_index(uint32_t i, uint32_t j)
{
    return j * FWI_PATCH_SIDE + i;
}

/* The height of the mesh at `u`, `v`, each from 0 to 1. */
float fwi_tile_height(const fwi_tile *tile, double u, double v);

/*
 * Builds a tile and its mesh, which the caller frees. Vertices are dropped while that moves the
 * surface by less than about `tolerance` steps. `parent` may be NULL. Fails with
 * FW_ERROR_OUT_OF_MEMORY or FW_ERROR_TERRAIN, and `*out_mesh` is then NULL.
 */
fw_result fwi_tile_build(const fw_world *world, fwi_tile_key key, float tolerance,
                         const fwi_tile *parent, fwi_tile *tile, fw_mesh **out_mesh);

/* What the two halves of a build share: tile.c finds the shape, and tile_mesh.c the triangles. */
typedef struct fwi_tile_work {
    fwi_patch patch;
    float coarse[FWI_TILE_SAMPLES]; /* the parent's surface */
    uint16_t vertex_of[FWI_TILE_SAMPLES];
    fwi_tile_key key;
    float step_x, step_z;
    bool flat;
} fwi_tile_work;

fw_mesh *fwi_tile_mesh(const fw_allocator *allocator, fwi_tile_work *work, fwi_tile *tile);

#endif
