/*
 * The collision cache. Each entry holds a small part of the world, sampled when it is first needed.
 *
 * An entry that cannot be sampled reads as empty, and the failure stays in `result` until the next
 * fwi_collider_begin(). So geometry needs no error paths: a call works on a copy of its state, and
 * keeps that copy only if `result` is still FW_OK at the end.
 */
#ifndef FWI_COLLIDER_H
#define FWI_COLLIDER_H

#include <farwood/mover.h>

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/world.h"

/* Cells or blocks along an entry's side, and the heights along it. */
enum {
    FWI_ENTRY_SHIFT = 4,
    FWI_ENTRY_SIDE = 1 << FWI_ENTRY_SHIFT,
    FWI_ENTRY_PITCH = FWI_ENTRY_SIDE + 1,
    FWI_ENTRY_CORNERS = FWI_ENTRY_PITCH * FWI_ENTRY_PITCH
};

typedef enum fwi_entry_kind {
    FWI_ENTRY_GROUND,
    FWI_ENTRY_TRUNKS,
    FWI_ENTRY_BLOCKS,
    FWI_ENTRY_PROPS, /* this and the next are in prop_solids.h, and FWI_ENTRY_SIDE metres wide */
    FWI_ENTRY_SOLID_TREES,
    FWI_ENTRY_KINDS
} fwi_entry_kind;

typedef struct fwi_entry_key {
    int64_t x, z;
    int32_t y; /* for blocks, from the world's base */
    fwi_entry_kind kind;
} fwi_entry_key;

typedef struct fwi_cached_ground {
    float lowest, highest;
    float heights[FWI_ENTRY_CORNERS];
    bool has_water; /* a corner is under a river or a lake, and an fwi_cached_water follows */
} fwi_cached_ground;

/* As in fwi_water_grid. */
typedef struct fwi_cached_water {
    float levels[FWI_ENTRY_CORNERS], flow_x[FWI_ENTRY_CORNERS], flow_z[FWI_ENTRY_CORNERS];
} fwi_cached_water;

/* One column of an entry of blocks, with a bit for each block from the bottom up. */
typedef struct fwi_block_bits {
    uint16_t solid;  /* whole cubes */
    uint16_t liquid; /* at any level, and in waterlogged blocks too */
    uint16_t shaped; /* those two do not tell all: look up this block, and the one below */
} fwi_block_bits;

/* The generator's river in one column of blocks. */
typedef struct fwi_river_column {
    int32_t bed, level; /* its water lies between these heights; both are 0 if there is none */
    float flow_x, flow_z;
} fwi_river_column;

typedef struct fwi_cached_blocks {
    uint32_t rivers_at; /* bytes from here to a fwi_river_column for each column; 0 without any */
    bool any_solid, any_shaped;
    fwi_block_bits columns[FWI_ENTRY_SIDE * FWI_ENTRY_SIDE];
    /* With `any_shaped` the ids of its blocks follow, as fwi_cached_block() reads them. */
} fwi_cached_blocks;

typedef struct fwi_trunk {
    fw_trunk shape;
    bool lifted; /* it was listed above the ground, so there may be room beneath it */
} fwi_trunk;

/* The trunks whose foot is in the entry's square. */
typedef struct fwi_cached_trunks {
    size_t count;
    fwi_trunk trunks[];
} fwi_cached_trunks;

/* The header of an entry. Its contents follow it in memory. */
typedef struct fwi_cache_entry {
    fwi_entry_key key;
    struct fwi_cache_entry *next; /* in its bucket */
    struct fwi_cache_entry *older, *newer;
    size_t bytes;
    bool used;    /* it was read since it last came up to be dropped */
    bool damaged; /* it lacks a damaged record's edits, so only `stops_at_damage` calls use it */
} fwi_cache_entry;

struct fw_collider {
    const fw_world *world;

    /* Copied from the world, so that only sampling needs to look at it. */
    fw_allocator allocator;
    const fw_registry *registry;
    fw_region bounds;
    fw_level sea_level;
    bool has_blocks;
    bool has_inland_water; /* the ground is smooth, and may have rivers or lakes */
    int32_t base;          /* as fwi_blocks_base() gives it */
    double cell_x, cell_z; /* of the ground's lattice; 1 among blocks */
    double tree_top;       /* how far above the ground a tree may reach */
    const struct fwi_mover_ops *mover_ops;

    fw_mover_desc default_gait; /* resolved */
    struct {
        double degrees, gradient;
    } last_slope; /* the `max_slope` of the last mover, which the next most likely shares */

    bool no_trees, no_trunks;
    double trunk_reach, trunk_side; /* of the thickest trunk, and of an entry of trunks */
    uint64_t revision;

    bool has_props;          /* of the host's, or trees that are solid as a box or a mesh */
    double solid_tree_reach; /* 0 if no species is */
    fwi_bounds props_bounds; /* of all the host's */
    uint64_t props_revision;

    fwi_cache_entry **buckets;
    size_t bucket_mask, count;
    uint64_t bytes, budget;
    uint64_t sampling_work; /* all so far, in the units of fw_path_search() */
    fwi_cache_entry queue;  /* the head of a circular list, whose `newer` is the oldest entry */
    fwi_cache_entry *latest[FWI_ENTRY_KINDS];
    fwi_buffer sampled, nearby;   /* of the entry being sampled; the trunks around a mover */
    fwi_buffer crowd, crowd_grid; /* of fw_movers_push() */

    bool stops_at_damage; /* the call under way stops at damaged records, and does not fail for them
                           */
    bool met_shapes;      /* the mover has been in or near a `shaped` cell during this call */
    fw_result result;
    fw_error *error;
};

/* Starts a public call: forgets the last failure, and what has been edited since. */
void fwi_collider_begin(fw_collider *c, fw_error *error);

/*
 * Ends a step of a call that has `stops_at_damage`: takes back the move along each axis on which it
 * entered a damaged record. A body that is already inside one moves on generated ground, so that it
 * can leave.
 */
void fwi_collider_stop_at_damage(const fw_collider *c, double radius, fw_vec3 from,
                                 fw_vec3 *position, fw_vec3 *velocity);

void fwi_collider_lacks_memory(fw_collider *c);

/* Fails unless a step may last that long. */
fw_result fwi_check_seconds(double seconds, fw_error *error);

/* Fails unless `what` may be at that place with that velocity. */
fw_result fwi_check_motion(const char *what, fw_vec3 position, fw_vec3 velocity, fw_error *error);

static inline fw_vec3 fwi_within(fw_vec3 a, double most)
{
    return (fw_vec3){fwi_clamp(a.x, -most, most), fwi_clamp(a.y, -most, most),
                     fwi_clamp(a.z, -most, most)};
}

/* The key comes in parts, because a copy of it through memory took a tenth of a mover's step. */
const void *fwi_collider_fetch(fw_collider *c, int64_t x, int32_t y, int64_t z,
                               fwi_entry_kind kind);

/*
 * In collision_cache.c. Allocates an entry, and fills in its `key`, `bytes`, `damaged` and
 * contents. On failure it returns NULL and sets the collider's `result`.
 */
fwi_cache_entry *fwi_entry_sample(fw_collider *c, fwi_entry_key key);

/* In collision_cache.c. Accepts NULL. */
void fwi_entry_free(fw_collider *c, fwi_cache_entry *entry);

static inline fwi_cache_entry **fwi_bucket_of(const fw_collider *c, fwi_entry_key key)
{
    const uint64_t hash = fwi_hash((uint64_t)key.x * 0x9e3779b97f4a7c15u + (uint64_t)key.z,
                                   (uint64_t)key.y * FWI_ENTRY_KINDS + key.kind);
    return &c->buckets[hash & c->bucket_mask];
}

static inline bool fwi_same_entry(fwi_entry_key a, fwi_entry_key b)
{
    return a.x == b.x && a.z == b.z && a.y == b.y && a.kind == b.kind;
}

/* Returns an entry's contents, which the next look-up may free. */
static inline const void *fwi_entry_at(fw_collider *c, fwi_entry_key key)
{
    const fwi_cache_entry *latest = c->latest[key.kind];
    return latest && fwi_same_entry(latest->key, key)
               ? latest + 1
               : fwi_collider_fetch(c, key.x, key.y, key.z, key.kind);
}

/* These two take the number of any cell or block in the entry. */
static inline const fwi_cached_ground *fwi_cached_ground_of(fw_collider *c, int64_t x, int64_t z)
{
    return fwi_entry_at(
        c, (fwi_entry_key){x >> FWI_ENTRY_SHIFT, z >> FWI_ENTRY_SHIFT, 0, FWI_ENTRY_GROUND});
}

static inline const fwi_cached_blocks *fwi_cached_blocks_of(fw_collider *c, int64_t x,
                                                            int64_t level, int64_t z)
{
    return fwi_entry_at(c, (fwi_entry_key){x >> FWI_ENTRY_SHIFT, z >> FWI_ENTRY_SHIFT,
                                           (int32_t)(level >> FWI_ENTRY_SHIFT), FWI_ENTRY_BLOCKS});
}

static inline int64_t fwi_in_entry(int64_t cell)
{
    return cell & (FWI_ENTRY_SIDE - 1);
}

/* The north-west height of a cell, in rows that are FWI_ENTRY_PITCH apart. */
static inline const float *fwi_cell_corner(fw_collider *c, int64_t x, int64_t z)
{
    return &fwi_cached_ground_of(c, x, z)
                ->heights[fwi_in_entry(z) * FWI_ENTRY_PITCH + fwi_in_entry(x)];
}

/* `level` is a block's y less the world's base. */
static inline fwi_block_bits fwi_block_bits_of(fw_collider *c, int64_t x, int64_t level, int64_t z)
{
    return fwi_cached_blocks_of(c, x, level, z)
        ->columns[fwi_in_entry(z) * FWI_ENTRY_SIDE + fwi_in_entry(x)];
}

/* The bits of fwi_block_bits, for one block. */
enum { FWI_MATTER_SOLID = 1, FWI_MATTER_LIQUID = 2, FWI_MATTER_SHAPED = 4 };

static inline unsigned fwi_matter_at(fw_collider *c, int64_t x, int64_t y, int64_t z)
{
    const int64_t level = y - c->base, shift = fwi_in_entry(level);
    const fwi_block_bits bits = fwi_block_bits_of(c, x, level, z);
    return (bits.solid >> shift & 1u) * FWI_MATTER_SOLID |
           (bits.liquid >> shift & 1u) * FWI_MATTER_LIQUID |
           (bits.shaped >> shift & 1u) * FWI_MATTER_SHAPED;
}

/*
 * The block at a place. An entry of nothing but cubes keeps no ids, and gives a stand-in that
 * movers and joins cannot tell from the real block.
 */
static inline uint16_t fwi_cached_block(fw_collider *c, int64_t x, int64_t y, int64_t z)
{
    const int64_t level = y - c->base;
    const fwi_cached_blocks *entry = fwi_cached_blocks_of(c, x, level, z);
    const int64_t column = fwi_in_entry(z) * FWI_ENTRY_SIDE + fwi_in_entry(x);
    if (entry->any_shaped)
        return ((const uint16_t *)(entry + 1))[column * FWI_ENTRY_SIDE + fwi_in_entry(level)];
    return entry->columns[column].solid >> fwi_in_entry(level) & 1 ? FWI_STONE : FW_AIR;
}

/* Whether a block holds a liquid that gives off light, as lava does. Such a block is `shaped`. */
static inline bool fwi_is_fiery(const fw_registry *registry, const fw_block_type *type)
{
    const uint8_t *light = registry->types[type->fluid].light;
    return (light[0] | light[1] | light[2]) != 0;
}

static inline bool fwi_is_whole_cube(const fw_block_type *type)
{
    return type->solid && (type->shape == FW_BLOCK_CUBE || type->shape == FW_BLOCK_LOG);
}

#endif
