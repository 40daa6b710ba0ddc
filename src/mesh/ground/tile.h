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

/* Samples this far apart are always vertices, since fog is worked out at vertices. */
enum { FWI_TILE_SQUARE = 16 };

enum { FWI_TILE_FLOORS = 4 };

/* Opposite edges differ in the lowest bit. */
enum { FWI_WEST, FWI_EAST, FWI_NORTH, FWI_SOUTH, FWI_EDGES };

typedef struct fwi_tile_key {
    int64_t x, z;
    uint32_t level;
} fwi_tile_key;

/* The lowest height of each part of a tile, by z and x. */
typedef struct fwi_floors {
    float heights[FWI_TILE_FLOORS][FWI_TILE_FLOORS];
} fwi_floors;

enum { FWI_TILE_WORDS = (FWI_TILE_SAMPLES + 63) / 64 };

/* The rivers and lakes that a tile has a surface for. All is 0 if there are none. */
typedef struct fwi_tile_water {
    float share; /* of the tile that they cover */
    float mean_level, top;
} fwi_tile_water;

typedef struct fwi_tile {
    float min_y, max_y; /* of its own surface, its water and its parent's, without skirts */
    float error;        /* the farthest that its surface is from the finest mesh */

    float trees;       /* about how many stand on it */
    fwi_floors floors; /* of its own surface and its parent's */

    fwi_tile_water water;

    float edge_error[FWI_EDGES]; /* the farthest that an edge is from the tile's own samples */
    float edge_shift[FWI_EDGES]; /* and from the parent's surface */

    /* By the number of rings that are drawn. */
    float skirt_depth[FWI_SKIRT_RINGS + 1];
    uint32_t index_count[FWI_SKIRT_RINGS + 1];

    /* The shape. Only the heights of the vertices are stored, in the order of their samples. */
    uint32_t vertex_count;
    uint16_t vertices_before[FWI_TILE_WORDS];
    uint64_t is_vertex[FWI_TILE_WORDS]; /* a bit for each sample */
    float heights[];
} fwi_tile;

static inline size_t fwi_tile_bytes(uint32_t vertex_count)
{
    return sizeof(fwi_tile) + vertex_count * sizeof(float);
}

/* Metres between samples. */
static inline double fwi_tile_step(double cell, uint32_t level)
{
    return cell * (double)(UINT64_C(1) << level) * FWI_TILE_CELLS / FWI_PATCH_STEPS;
}

/* Where sample `i`, `j` is among a tile's samples. */
static inline uint32_t fwi_tile_index(uint32_t i, uint32_t j)
{
    return j * FWI_PATCH_SIDE + i;
}

/* In tile_shape.c. The height of the mesh at `u`, `v`, each from 0 to 1. */
float fwi_tile_height(const fwi_tile *tile, double u, double v);

/*
 * Builds a tile and its mesh, both of which the caller frees. Any water is the mesh's `next`.
 * Vertices are dropped while that moves the surface by less than about `tolerance` steps. `parent`
 * may be NULL. Fails with FW_ERROR_OUT_OF_MEMORY or FW_ERROR_TERRAIN, and both results are then
 * NULL.
 */
fw_result fwi_tile_build(const fw_world *world, fwi_tile_key key, float tolerance,
                         const fwi_tile *parent, fwi_tile **out_tile, fw_mesh **out_mesh);

/*
 * What the stages of a build share: tile.c finds the shape, tile_shape.c stores it, and tile_mesh.c
 * makes the triangles.
 */
typedef struct fwi_tile_work {
    fwi_patch patch;
    float surface[FWI_TILE_SAMPLES]; /* the mesh's height at every sample */
    float coarse[FWI_TILE_SAMPLES];  /* the parent's */
    bool kept[64 * FWI_TILE_WORDS];  /* whether the sample is a vertex */
    bool wet[FWI_TILE_SAMPLES];      /* whether it is under a surface; set if `wet_count` is */
    uint32_t wet_count, wet_stride;  /* only the samples that can be vertices count */
    uint16_t vertex_of[FWI_TILE_SAMPLES];
    fwi_tile_key key;
    float step_x, step_z;
    bool flat;

    uint32_t *blends;       /* the map of materials, which the builder frees; may be NULL */
    uint32_t material_size; /* 0 if the tile needs none */
    uint64_t materials;
} fwi_tile_work;

/* Allocates a tile that holds the work's shape, and is otherwise zero. NULL when out of memory. */
fwi_tile *fwi_tile_pack(const fw_allocator *allocator, const fwi_tile_work *work);

/* Sets `kept` and `coarse` at the parent's vertices that lie in the work's tile. */
void fwi_tile_unpack_parent(const fwi_tile *parent, fwi_tile_work *work);

/* In tile_materials.c. It sets the last three fields of the work. False when out of memory. */
bool fwi_tile_find_materials(const fw_world *world, fwi_tile_work *work);
void fwi_tile_copy_materials(const fwi_tile_work *work, fw_mesh *mesh);

static inline size_t fwi_tile_material_bytes(const fwi_tile_work *work)
{
    const size_t size = work->material_size;
    return size ? 4 * (size * size + FWI_TILE_SAMPLES) : 0;
}

fw_mesh *fwi_tile_mesh(const fw_allocator *allocator, fwi_tile_work *work, fwi_tile *tile);

/* In tile_water.c. Finds the wet samples among those `stride` apart, and keeps their shores. */
void fwi_tile_find_water(const fw_world *world, fwi_tile_work *work, uint32_t stride);

/* The surface over the wet triangles of `ground`. NULL when out of memory. */
fw_mesh *fwi_tile_water_mesh(const fw_world *world, fwi_tile_work *work, const fw_mesh *ground,
                             fwi_tile *tile);

#endif
