/* One chunk of blocks, at any level, into meshes and what a view must know to draw them. */
#ifndef FWI_BLOCK_MESH_H
#define FWI_BLOCK_MESH_H

#include "mesh/mesh.h"
#include "mesh/quads.h"
#include "world/columns.h"

/* With four vertices each, 16-bit indices reach them all. A chunk with more has several meshes. */
enum { FWI_MESH_QUADS = 16384 };

/*
 * Where each group of a chunk's quads starts; it ends where the next does.
 *
 * Each side has a cap: the faces on the chunk's border that a neighbour of the same level hides.
 * With its caps a chunk is a closed solid, so nothing shows through beside one of another level.
 */
typedef struct fwi_block_groups {
    struct {
        uint32_t cap;
        uint32_t planes[FWI_CHUNK + 1]; /* of opaque faces, from that side inwards */
    } sides[FWI_SIDES];
    uint32_t cut_out[FWI_SIDES], crosses, translucent, end;
    uint8_t low[3], high[3]; /* a box around all but the caps */
} fwi_block_groups;

/*
 * Translucent quads are sorted by y, then z, then x. Each counts half cells, so it is even for a
 * plane and odd for the layer between two. They are cut so that these planes never cross a quad.
 */
enum { FWI_HALF_CELL_BITS = 7 };

typedef struct fwi_block_mesher {
    fwi_mesh_scratch scratch; /* zeroed once */
    uint16_t blocks[FWI_PADDED_BLOCKS];
    uint32_t opaque[FWI_CHUNK * FWI_CHUNK]; /* by z and y, a bit for each x */
    fwi_block_groups groups;

    fwi_quad caps[FWI_SIDES][FWI_CHUNK * FWI_CHUNK];
    uint32_t cap_counts[FWI_SIDES];
    fwi_quad_groups found;
    int32_t ground[FWI_PADDED_ROWS]; /* at each corner of the map */
    uint8_t wetness[FWI_PADDED_ROWS];
    fwi_quad quads[FWI_MOST_QUADS]; /* last, since most of it is never touched */
} fwi_block_mesher;

/* Meshes `blocks`, which holds the padded chunk `cells`, and sets `opaque` and `groups`. */
void fwi_block_mesher_run(fwi_block_mesher *mesher, const fw_world *world, uint32_t level);

/*
 * The meshes of the last run, which must have found quads; NULL when out of memory. `columns` may
 * be NULL. `out_order` gets the place of each translucent quad.
 */
fw_mesh *fwi_block_mesher_finish(fwi_block_mesher *mesher, const fw_world *world,
                                 const fwi_columns *columns, const fwi_cells *cells,
                                 uint32_t *out_order);

/* In block_caps.c. */
uint32_t fwi_block_cap(const fwi_block_mesher *mesher, const fw_block_look *looks, unsigned face,
                       fwi_quad *out);

#endif
