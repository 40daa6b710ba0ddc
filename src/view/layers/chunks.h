/* The layer of blocks: an octree with a chunk in each node. */
#ifndef FWI_CHUNKS_H
#define FWI_CHUNKS_H

#include "mesh/blocks/block_mesh.h"
#include "view/cull/culler.h"
#include "view/layers/still_draws.h"
#include "view/stream/streamer.h"

/*
 * Occlusion culling divides a chunk into 8³ cubes, called rooms, which sight may pass through. The
 * horizon divides it into 4² upright stacks, which may hide what lies behind them.
 */
enum { FWI_ROOMS = 8, FWI_ROOM = FWI_CHUNK / FWI_ROOMS, FWI_STACKS = 4 };
enum { FWI_STACK = FWI_CHUNK / FWI_STACKS };

/* The bits of a piece's `contents`. The lowest six say which sides have a cap. */
enum {
    FWI_HAS_CAPS = (1 << FWI_SIDES) - 1,
    FWI_HAS_OPAQUE = 1 << FWI_SIDES, /* other than caps */
    FWI_HAS_CUT_OUT = FWI_HAS_OPAQUE << 1,
    FWI_HAS_CROSSES = FWI_HAS_OPAQUE << 2,
    FWI_HAS_TRANSLUCENT = FWI_HAS_OPAQUE << 3
};

/* The data that only a chunk with quads has. */
typedef struct fwi_chunk_shape {
    fwi_block_groups groups;
    struct {
        uint8_t low, high; /* the stack's longest run of fully opaque layers */
    } stacks[FWI_STACKS * FWI_STACKS];
    uint64_t exposed[FWI_ROOMS]; /* set by sightlines.c: the rooms whose faces may be visible */
    /* As in fwi_block_mesher, or NULL if the chunk is all opaque or not at all. */
    const uint32_t *opaque;
    const uint32_t *order; /* the sort keys of the translucent quads */
} fwi_chunk_shape;

typedef struct fwi_chunk_piece {
    fwi_chunk_shape *shape;   /* NULL without quads; else it lies in the piece's own allocation */
    uint64_t open[FWI_ROOMS]; /* by y, bit 8z + x: rooms that are not all opaque */

    /* sightlines.c writes these during a cull. `cull` says which cull they belong to. */
    uint64_t exits[FWI_SIDES];
    uint64_t cull;
    uint8_t caps, octants; /* a bit for each cap and each octant that is to be drawn */
} fwi_chunk_piece;

enum { FWI_CACHED_COLUMNS = 128, FWI_SPARE_MESHERS = 32 };

typedef struct fwi_chunks {
    fwi_layer layer;
    const fw_world *world;
    float widest_cell; /* pixels */
    bool ambient_occlusion;
    uint64_t revision; /* of the edits that the nodes know of */
    uint64_t culls;
    fwi_still_draws still[2]; /* of the picture, and of its reflection */

    /*
     * Caches that jobs share without a lock: a job takes an entry out of its slot, and puts it
     * back.
     */
    struct fwi_chunk_stores {
        _Atomic(struct fwi_cached_columns *) columns[FWI_CACHED_COLUMNS];
        _Atomic(fwi_block_mesher *) meshers[FWI_SPARE_MESHERS];
    } * stores, own_stores;
} fwi_chunks;

void fwi_chunks_init(fwi_chunks *chunks, const fw_world *world, const fw_view_desc *desc);

/* Call it after the streamer is destroyed. Accepts zeroed chunks. */
void fwi_chunks_destroy(fwi_chunks *chunks, const fw_allocator *allocator);

/* In sightlines.c. */

/* The eye's height, raised if the eye is above the true ground but inside a coarse cell. */
double fwi_chunks_clear_eye(const fwi_chunks *chunks, fw_vec3 eye);

/* Lists the chunks with quads that the eye may see, front to back. False when out of memory. */
bool fwi_chunks_in_sight(fwi_chunks *chunks, fwi_culler *culler, const fwi_sight *sight,
                         fwi_visible *out);

/* Whether a cull with parallel rays may list other quads than at that revision of the layer. */
bool fwi_chunks_have_changed(const fwi_chunks *chunks, const fwi_sight *sight, uint32_t revision);

/* In chunk_draws.c. Fills in the frame's blocks. False when out of memory. */
bool fwi_chunks_cull(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_culler *culler,
                     const fwi_sight *sight, fwi_frame_arrays *arrays, fw_frame *frame);

#endif
