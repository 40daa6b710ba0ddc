/*
 * Occlusion culling divides a chunk into 8³ cubes, called rooms. Sight may pass through a room that
 * is not all opaque. Like a ray it never turns back along an axis, so it has one of eight
 * directions. In a direction, the bit of an axis (see fwi_octant_bit()) is set if it goes up that
 * axis.
 */
#ifndef FWI_ROOMS_H
#define FWI_ROOMS_H

#include "mesh/blocks/block_mesh.h"
#include "view/stream/layer.h"

enum { FWI_ROOMS = 8, FWI_ROOM_SHIFT = 2, FWI_ROOM = 1 << FWI_ROOM_SHIFT };
enum { FWI_DIRECTIONS = 8, FWI_ALL_DIRECTIONS = (1 << FWI_DIRECTIONS) - 1 };

/* A set of a chunk's rooms. */
typedef struct fwi_rooms {
    uint64_t floors[FWI_ROOMS]; /* by y, with bit 8z + x */
} fwi_rooms;

/* The 8 by 8 rooms along one side of a chunk, as bits. */
typedef uint64_t fwi_doors;

static inline bool fwi_rooms_are_empty(const fwi_rooms *rooms)
{
    uint64_t any = 0;
    for (int y = 0; y < FWI_ROOMS; y++)
        any |= rooms->floors[y];
    return any == 0;
}

/* The side through which sight in that direction leaves a chunk along an axis. */
static inline unsigned fwi_exit_side(unsigned direction, unsigned axis)
{
    return 2 * axis + ((direction & fwi_octant_bit(axis)) != 0);
}

/* A bit for each direction in which sight leaves a chunk through that side. */
static inline unsigned fwi_directions_through(unsigned side)
{
    static const uint8_t directions[FWI_SIDES] = {0x55, 0xaa, 0x0f, 0xf0, 0x33, 0xcc};
    return directions[side];
}

/* The rooms that are not all opaque, and those of them that have an opaque cell. */
void fwi_rooms_find(const fwi_block_mesher *mesher, fwi_rooms *out_open, fwi_rooms *out_mixed);

uint32_t fwi_rooms_count(const fwi_rooms *rooms);

/* Writes a word of opaque cells for each mixed room, which is far less than for all rooms. */
void fwi_rooms_pack_cells(const fwi_block_mesher *mesher, const fwi_rooms *mixed, uint64_t *out);

/* Whether a cell of a mixed room is opaque. False for a cell of any other room. */
bool fwi_rooms_read_cell(const fwi_rooms *mixed, const uint64_t *packed, const uint32_t cell[3]);

/*
 * The open rooms in which sight from the sky starts. Any choice gives the right picture, and the
 * closer it is to the open air, the more is culled. `footprint` may be NULL.
 */
fwi_rooms fwi_rooms_outdoors(const fwi_rooms *open, const fwi_footprint *footprint,
                             const fwi_cells *padded);

/* The rooms of a chunk's top floor that have translucent blocks at their top. */
uint64_t fwi_rooms_awash(const fwi_block_mesher *mesher, const fw_registry *registry);

typedef struct fwi_spread {
    fwi_rooms seen;    /* that sight passes through */
    fwi_rooms touched; /* those, and the closed rooms that stop it */
} fwi_spread;

/* Spreads sight through `open`, from `starts` and from the side that it enters on each axis. */
fwi_spread fwi_rooms_spread(unsigned direction, const fwi_rooms *open, const fwi_rooms *starts,
                            const fwi_doors entries[3]);

fwi_doors fwi_rooms_doors(const fwi_rooms *rooms, unsigned side);

/* A bit for each octant whose quads reach into the rooms. */
uint8_t fwi_rooms_octants(const fwi_rooms *rooms, const fwi_block_groups *groups);

/* Whether two chunks, whose sides lie in one plane across `axis`, touch there. */
bool fwi_chunks_touch(fwi_node_key a, fwi_node_key b, unsigned axis);

/* The doors of `to` that lie against those of `from`, which it touches. Their levels may differ. */
fwi_doors fwi_doors_carry(fwi_doors doors, fwi_node_key from, fwi_node_key to, unsigned axis);

#endif
