/* Turns one chunk of blocks, at any level, into meshes and what a view needs to draw them. */
#ifndef FWI_BLOCK_MESH_H
#define FWI_BLOCK_MESH_H

#include "light/solver.h"
#include "mesh/blocks/shading.h"
#include "mesh/blocks/shapes.h"
#include "mesh/blocks/sort_keys.h"
#include "mesh/mesh.h"
#include "world/blocks/footprint.h"

/* With four vertices each, 16-bit indices reach them all. A chunk with more has several meshes. */
enum { FWI_MESH_QUADS = 16384 };

/* Of a chunk that is full of the most complex shape, in water. */
enum { FWI_MOST_MESHES = FWI_CHUNK_BLOCKS / FWI_MESH_QUADS * (FW_MAX_SHAPE_FACES + FWI_SIDES) };

/*
 * A chunk's quads are sorted into groups, so that what need not be drawn is easy to leave out.
 *
 * Each side has a cap: the faces on the chunk's border that a neighbour of the same level hides.
 * With its caps a chunk is a closed solid, so nothing shows through beside one of another level.
 * Most other quads go by the octant of their first cell, and opaque ones also by their distance
 * from the side that they face, in slices.
 */
enum {
    FWI_OCTANTS = 8, /* x grows with bit 0, z with 1 and y with 2 */
    FWI_OCTANT = FWI_CHUNK / 2,
    FWI_SLICE = 2,
    FWI_SLICES = FWI_OCTANT / FWI_SLICE,
    FWI_GROUPS_OF_SIDE = FWI_OCTANTS * FWI_SLICES,
    FWI_OPAQUE_GROUPS = FWI_SIDES, /* the caps come first */
    FWI_CUT_OUT_GROUPS = FWI_OPAQUE_GROUPS + FWI_SIDES * FWI_GROUPS_OF_SIDE,
    FWI_CROSS_GROUPS = FWI_CUT_OUT_GROUPS + FWI_SIDES * FWI_OCTANTS,
    FWI_SHAPE_GROUPS = FWI_CROSS_GROUPS + FWI_OCTANTS, /* the opaque ones, then the cut-out */
    FWI_TRANSLUCENT_GROUP = FWI_SHAPE_GROUPS + 2 * FWI_OCTANTS,
    FWI_GROUPS
};

static inline unsigned fwi_octant_bit(unsigned axis)
{
    return axis == 0 ? 1 : axis == 1 ? 4 : 2;
}

/* Turns an octant into its place among a side's groups, the nearer half first, and back. */
static inline unsigned fwi_octant_turn(unsigned face, unsigned octant)
{
    return octant ^ (face & 1 ? fwi_octant_bit(face / 2) : 0);
}

/*
 * A side's place among the groups: west, north, top, bottom, south, east. Land has few bottom
 * faces, so the sides that face an eye make one run or two, and not three.
 */
static inline unsigned fwi_side_rank(unsigned face)
{
    static const uint8_t ranks[FWI_SIDES] = {0, 5, 3, 2, 1, 4};
    return ranks[face];
}

static inline unsigned fwi_cap_group(unsigned face)
{
    return face;
}

/* The group of an octant's first slice. */
static inline unsigned fwi_opaque_group(unsigned face, unsigned octant)
{
    return FWI_OPAQUE_GROUPS + fwi_side_rank(face) * FWI_GROUPS_OF_SIDE +
           fwi_octant_turn(face, octant) * FWI_SLICES;
}

static inline unsigned fwi_cut_out_group(unsigned face, unsigned octant)
{
    return FWI_CUT_OUT_GROUPS + fwi_side_rank(face) * FWI_OCTANTS + fwi_octant_turn(face, octant);
}

/* In cells. With no quads in it, `low` is above `high`. */
typedef struct fwi_quad_bounds {
    uint8_t low[3], high[3];
} fwi_quad_bounds;

typedef struct fwi_block_groups {
    uint32_t starts[FWI_GROUPS + 1]; /* each ends where the next starts */
    fwi_quad_bounds octants[FWI_OCTANTS];
    fwi_quad_bounds all; /* translucent quads too, but not the caps */
} fwi_block_groups;

static inline uint32_t fwi_group_size(const fwi_block_groups *groups, unsigned group)
{
    return groups->starts[group + 1] - groups->starts[group];
}

typedef struct fwi_block_mesher {
    fwi_mesh_scratch scratch; /* zeroed once */
    uint16_t blocks[FWI_PADDED_BLOCKS];
    uint32_t opaque[FWI_CHUNK * FWI_CHUNK]; /* by z and y, a bit for each x */
    fwi_block_groups groups;

    fwi_quad caps[FWI_SIDES][FWI_CHUNK * FWI_CHUNK];
    uint32_t cap_counts[FWI_SIDES];
    fwi_quad_groups found;
    fwi_chunk_shading shading;
    fwi_shapes shapes;

    /* These come last, since most of each is never touched. */
    fwi_light_solver solver;
    fwi_quad quads[FWI_MOST_QUADS];
    uint64_t lights[FWI_MOST_QUADS]; /* of `quads`, if the chunk was lit */
} fwi_block_mesher;

/* NULL when out of memory. */
fwi_block_mesher *fwi_block_mesher_create(const fw_allocator *allocator);

/* Accepts NULL. */
void fwi_block_mesher_destroy(fwi_block_mesher *mesher, const fw_allocator *allocator);

/*
 * Meshes `blocks`, and sets `opaque` and `groups`. No quad is longer than `longest`, a power of
 * two. False when out of memory.
 */
bool fwi_block_mesher_run(fwi_block_mesher *mesher, const fw_world *world, uint32_t level,
                          uint32_t longest, bool occlusion);

/*
 * Lights the last run, which cuts some of its quads. Without this, all is in daylight. Fails with
 * FW_ERROR_TERRAIN or FW_ERROR_OUT_OF_MEMORY.
 */
fw_result fwi_block_mesher_light(fwi_block_mesher *mesher, const fw_world *snapshot,
                                 const fwi_cells *padded);

/*
 * The meshes of the last run, which must have found quads; NULL when out of memory. `footprint` may
 * be NULL. `out_order` gets the place of each translucent quad.
 */
fw_mesh *fwi_block_mesher_finish(fwi_block_mesher *mesher, const fw_world *world,
                                 const fwi_footprint *footprint, const fwi_cells *cells,
                                 uint32_t *out_order);

/* In caps_kernel.c. It reads the rows that meshing left in the scratch. */
FWI_DECLARE_KERNEL(uint32_t, fwi_block_cap,
                   (const fwi_block_mesher *mesher, unsigned face, fwi_quad *out));

#endif
