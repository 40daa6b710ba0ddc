/* What a view keeps of one chunk, and how it finds the chunks around it. */
#ifndef FWI_CHUNK_H
#define FWI_CHUNK_H

#include "base/memory.h"
#include "view/layers/blocks/rooms.h"

/* The horizon divides a chunk into 4² upright stacks, which may hide what lies behind them. */
enum { FWI_STACKS = 4, FWI_STACK = FWI_CHUNK / FWI_STACKS };

/* By z and x, a bit for each layer of a stack that is all opaque. */
typedef struct fwi_stacks {
    uint32_t layers[FWI_STACKS][FWI_STACKS];
} fwi_stacks;

/* The bits of a piece's `contents`. The lowest six say which sides have a cap. */
enum {
    FWI_HAS_CAPS = (1 << FWI_SIDES) - 1,
    FWI_HAS_OPAQUE = 1 << FWI_SIDES, /* other than caps */
    FWI_HAS_CUT_OUT = FWI_HAS_OPAQUE << 1,
    FWI_HAS_CROSSES = FWI_HAS_OPAQUE << 2,
    FWI_HAS_TRANSLUCENT = FWI_HAS_OPAQUE << 3,
    FWI_NEEDS_SORTING = FWI_HAS_OPAQUE << 4, /* its translucent quads lie in several planes */
    FWI_HAS_SHAPES = FWI_HAS_OPAQUE << 5     /* other than translucent ones */
};

static const fwi_quad_bounds fwi_whole_chunk = {{0, 0, 0}, {FWI_CHUNK, FWI_CHUNK, FWI_CHUNK}};

/* The data that only a chunk with quads has. */
typedef struct fwi_chunk_shape {
    fwi_block_groups groups;
    fwi_stacks stacks;
    fwi_rooms mixed;       /* the open rooms that have opaque cells */
    const uint64_t *cells; /* as in fwi_rooms_pack_cells() */
    const uint32_t *order; /* the sort keys of the translucent quads */
} fwi_chunk_shape;

/* Where sight starts: anywhere outdoors, or at an eye. */
typedef enum fwi_sight_source { FWI_FROM_SKY, FWI_FROM_EYE, FWI_SIGHT_SOURCES } fwi_sight_source;

/* How sight from one source passes through a chunk, by direction. */
typedef struct fwi_sight_flood {
    fwi_doors entries[FWI_DIRECTIONS][3];
    uint8_t octants[FWI_DIRECTIONS]; /* whose quads it may meet */
    uint8_t touched;                 /* a bit for each direction that is in the chunk at all */
} fwi_sight_flood;

/* The data that only a chunk with open rooms indoors has. */
typedef struct fwi_caves {
    fwi_rooms outdoors;
    fwi_sight_flood floods[FWI_SIGHT_SOURCES];
} fwi_caves;

/* Where the list of a district's chunks is kept. See districts.h. */
typedef struct fwi_district_list {
    uint32_t generation, revision, viewpoint;
    uint32_t first_part, part_count;
} fwi_district_list;

enum { FWI_DISTRICT_CACHES = 2 }; /* for the picture, and for its reflection */

/* A run of opaque layers, in cells. */
typedef struct fwi_pillar {
    uint8_t low, high;
} fwi_pillar;

/*
 * Where a chunk's quads start, for each cap, each side, each side of the cut-outs and so on. That
 * is all that is needed to list whole sides, which is how most chunks are listed.
 */
enum {
    FWI_CAP_STARTS = 0,
    FWI_OPAQUE_STARTS = FWI_SIDES,
    FWI_CUT_OUT_STARTS = 2 * FWI_SIDES,
    FWI_CROSS_START = 3 * FWI_SIDES,
    FWI_SHAPE_STARTS, /* by look */
    FWI_TRANSLUCENT_START = FWI_SHAPE_STARTS + 2,
    FWI_STARTS = FWI_TRANSLUCENT_START + 2 /* the last is the end */
};

/* The group at which one of those starts. */
static inline unsigned fwi_group_at(unsigned start)
{
    if (start < FWI_CUT_OUT_STARTS)
        return start < FWI_OPAQUE_STARTS
                   ? start
                   : FWI_OPAQUE_GROUPS + (start - FWI_OPAQUE_STARTS) * FWI_GROUPS_OF_SIDE;
    return fwi_minu(FWI_CUT_OUT_GROUPS + (start - FWI_CUT_OUT_STARTS) * FWI_OCTANTS, FWI_GROUPS);
}

/* What may be seen of a chunk. */
typedef struct fwi_exposure {
    uint8_t octants, caps; /* a bit for each */
    bool is_in_sight;      /* if not, its translucent quads are hidden too */
} fwi_exposure;

/* What a cull needs to know of everything that is drawn for a node. It lies in the node itself. */
typedef struct fwi_chunk_summary {
    fwi_quad_bounds bounds; /* in the node's own cells */
    /* A bit for each child that has quads, and for each with quads that sight from the sky meets.
     */
    uint8_t filled_children, exposed_children;
    bool is_filled, is_exposed;
    uint8_t depth;   /* levels from the node to the finest that is drawn */
    uint32_t search; /* the last search from an eye that came here or below */
    fwi_district_list lists[FWI_DISTRICT_CACHES];
    fwi_pillar pillars[FWI_STACKS][FWI_STACKS]; /* each stack's longest */

    /* These are copies of the node's own chunk, whose memory a cull then seldom waits for. */
    uint16_t starts[FWI_STARTS];
    bool has_starts; /* false if they do not fit in 16 bits */
    bool has_caves;
    fwi_exposure exposure; /* to sight from the sky, in all directions */
} fwi_chunk_summary;

_Static_assert(sizeof(fwi_chunk_summary) <= sizeof((fwi_node){0}.notes), "it must fit in a node");

/* A chunk of nothing but rock, or of nothing but air or water, is refined once these reach it. */
enum { FWI_SIGHT = 1, FWI_GROUND = 2 };

/* A piece's data. `shape` and `caves` lie in the same allocation, or are NULL. */
typedef struct fwi_chunk {
    fwi_chunk_shape *shape;
    fwi_caves *caves;
    uint8_t awaits; /* FWI_SIGHT, FWI_GROUND or 0 */
    bool has_block_light, is_dark;

    /* sightlines.c writes these. */
    uint8_t reached;                    /* which of those two have come to it, or to one below it */
    uint8_t seams;                      /* the sides whose caps are needed */
    uint8_t entered[FWI_SIGHT_SOURCES]; /* the sides that sight comes to */
    uint8_t due;                        /* the directions for which it waits in the queue */
    uint8_t due_sides;                  /* and the sides through which sight is then to leave */
    fwi_node *next_due;

    fwi_rooms open;
    fwi_stacks drawn_stacks; /* of everything that is drawn for its node */
} fwi_chunk;

static inline fwi_chunk_summary *fwi_summary_of(const fwi_node *node)
{
    return (fwi_chunk_summary *)node->notes;
}

static inline fwi_chunk *fwi_chunk_of(const fwi_node *node)
{
    return node->piece.data;
}

static inline bool fwi_chunk_has_quads(const fwi_node *node)
{
    return node->piece.contents > FWI_HAS_CAPS;
}

/* While a node fades, both it and its children are drawn. */
static inline bool fwi_chunk_is_fading(const fwi_node *node)
{
    return node->split > 0 && node->split < 1;
}

/* A walk mostly waits for memory, so it asks for what it will need from all children at once. */
static inline void fwi_chunk_prefetch_children(const fwi_node *node, unsigned children)
{
    for (unsigned i = 0; i < FWI_OCTANTS; i++)
        for (const char *line = (const char *)&node->children[i].subtree_revision;
             children >> i & 1 && line < (const char *)&node->children[i + 1]; line += 64)
            FWI_PREFETCH_LINE(line);
}

/* Makes a piece of the mesher's last run. False when out of memory. `footprint` may be NULL. */
bool fwi_chunk_make(const fw_world *world, fwi_block_mesher *mesher, const fwi_footprint *footprint,
                    const fwi_cells *padded, fwi_piece *out);

/* Makes a piece of open air. False when out of memory. */
bool fwi_chunk_make_sky(const fw_world *world, fwi_piece *out);

/* The finest drawn node that holds a cell of level 0; NULL if there is none. */
fwi_node *fwi_chunk_at(const fwi_layer *layer, const int64_t cell[3]);

/* Whether the node is opaque at a cell of level 0 that it holds. */
bool fwi_chunk_is_opaque(const fwi_node *node, const int64_t cell[3]);

/* The node of the same level across a side, or a larger one that is drawn. NULL if there is none.
 */
fwi_node *fwi_chunk_across(const fwi_node *node, unsigned side);

typedef void (*fwi_neighbour_visitor)(void *user, fwi_node *neighbour);

/* Visits the drawn nodes that touch a side of a drawn node. */
void fwi_chunk_neighbours(const fwi_node *node, unsigned side, fwi_neighbour_visitor visit,
                          void *user);

#endif
