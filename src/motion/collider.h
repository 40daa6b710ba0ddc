/*
 * The cache behind all motion: small parcels of the world, sampled when they are first needed.
 *
 * A parcel that cannot be had reads as empty, and the failure stays in `result` until the next
 * fwi_collider_begin(). So geometry needs no error paths: a call works on a copy of its state, and
 * keeps that only if `result` is still FW_OK at the end.
 */
#ifndef FWI_COLLIDER_H
#define FWI_COLLIDER_H

#include <farwood/collider.h>

#include "base/maths.h"
#include "base/memory.h"
#include "world/world.h"

/* Cells or blocks along a parcel's side, and the heights along it. */
enum {
    FWI_PARCEL_SHIFT = 4,
    FWI_PARCEL = 1 << FWI_PARCEL_SHIFT,
    FWI_PARCEL_PITCH = FWI_PARCEL + 1
};

typedef enum fwi_parcel_kind {
    FWI_PARCEL_GROUND,
    FWI_PARCEL_TRUNKS,
    FWI_PARCEL_BLOCKS,
    FWI_PARCEL_KINDS
} fwi_parcel_kind;

typedef struct fwi_parcel_key {
    int64_t x, z;
    int32_t y; /* for blocks, from the world's base */
    fwi_parcel_kind kind;
} fwi_parcel_key;

typedef struct fwi_ground_parcel {
    float lowest, highest;
    float heights[FWI_PARCEL_PITCH * FWI_PARCEL_PITCH];
} fwi_ground_parcel;

/* A bit for each block, from the bottom up. */
typedef struct fwi_pillar {
    uint16_t solid, water;
} fwi_pillar;

typedef struct fwi_block_parcel {
    bool any_solid;
    fwi_pillar pillars[FWI_PARCEL * FWI_PARCEL];
} fwi_block_parcel;

typedef struct fwi_trunk {
    fw_trunk shape;
    bool lifted; /* it was listed above the ground, so there may be room beneath it */
} fwi_trunk;

/* Those whose foot is in the parcel. */
typedef struct fwi_trunk_parcel {
    size_t count;
    fwi_trunk trunks[];
} fwi_trunk_parcel;

/* Its contents follow it in memory. */
typedef struct fwi_parcel {
    fwi_parcel_key key;
    struct fwi_parcel *next; /* in its bucket */
    struct fwi_parcel *older, *newer;
    size_t bytes;
    bool used;    /* since its last turn to be dropped */
    bool damaged; /* it lacks the edits of a damaged record, so it serves only `walled` calls */
} fwi_parcel;

struct fw_collider {
    const fw_world *world;
    bool no_trees;
    double trunk_reach, trunk_side; /* of the thickest trunk, and of a parcel of trunks */
    uint64_t revision;

    fwi_parcel **buckets;
    size_t bucket_mask, count;
    uint64_t bytes, budget;
    fwi_parcel queue; /* closes a ring: its `newer` is the oldest */
    fwi_parcel *latest[FWI_PARCEL_KINDS];
    fwi_buffer sampled, nearby; /* trunks: of the parcel being sampled, and around a mover */

    bool walled; /* the call under way stops at damaged records, and does not fail for them */
    fw_result result;
    fw_error *error;
};

/* Starts a public call: forgets the last failure, and what has been edited since. */
void fwi_collider_begin(fw_collider *c, fw_error *error);

/*
 * Ends a step of a `walled` call: takes back its move along each axis on which that entered a
 * damaged record. What is within one already moves on generated ground, so it can leave.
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

const void *fwi_collider_fetch(fw_collider *c, fwi_parcel_key key);

/* In parcels.c. Fills in only `bytes`, `damaged` and the contents.
NULL, with `result` set, on failure. */
fwi_parcel *fwi_parcel_sample(fw_collider *c, fwi_parcel_key key);

static inline bool fwi_same_parcel(fwi_parcel_key a, fwi_parcel_key b)
{
    return a.x == b.x && a.z == b.z && a.y == b.y && a.kind == b.kind;
}

/* The contents, which the next look-up may free. */
static inline const void *fwi_parcel_at(fw_collider *c, fwi_parcel_key key)
{
    const fwi_parcel *latest = c->latest[key.kind];
    return latest && fwi_same_parcel(latest->key, key) ? latest + 1 : fwi_collider_fetch(c, key);
}

/* These two take the number of any cell or block in the parcel. */
static inline const fwi_ground_parcel *fwi_ground_parcel_of(fw_collider *c, int64_t x, int64_t z)
{
    return fwi_parcel_at(
        c, (fwi_parcel_key){x >> FWI_PARCEL_SHIFT, z >> FWI_PARCEL_SHIFT, 0, FWI_PARCEL_GROUND});
}

static inline const fwi_block_parcel *fwi_block_parcel_of(fw_collider *c, int64_t x, int64_t level,
                                                          int64_t z)
{
    return fwi_parcel_at(c,
                         (fwi_parcel_key){x >> FWI_PARCEL_SHIFT, z >> FWI_PARCEL_SHIFT,
                                          (int32_t)(level >> FWI_PARCEL_SHIFT), FWI_PARCEL_BLOCKS});
}

static inline int64_t fwi_in_parcel(int64_t cell)
{
    return cell & (FWI_PARCEL - 1);
}

/* The north-west height of a cell, in rows that are FWI_PARCEL_PITCH apart. */
static inline const float *fwi_cell_corner(fw_collider *c, int64_t x, int64_t z)
{
    return &fwi_ground_parcel_of(c, x, z)
                ->heights[fwi_in_parcel(z) * FWI_PARCEL_PITCH + fwi_in_parcel(x)];
}

/* `level` is a block's y less the world's base. */
static inline fwi_pillar fwi_pillar_of(fw_collider *c, int64_t x, int64_t level, int64_t z)
{
    return fwi_block_parcel_of(c, x, level, z)
        ->pillars[fwi_in_parcel(z) * FWI_PARCEL + fwi_in_parcel(x)];
}

typedef enum fwi_matter { FWI_MATTER_AIR, FWI_MATTER_SOLID, FWI_MATTER_WATER } fwi_matter;

static inline fwi_matter fwi_matter_at(fw_collider *c, int64_t x, int64_t y, int64_t z)
{
    const int64_t level = y - fwi_blocks_base(c->world);
    const fwi_pillar pillar = fwi_pillar_of(c, x, level, z);
    const unsigned bit = 1u << fwi_in_parcel(level);
    return pillar.solid & bit   ? FWI_MATTER_SOLID
           : pillar.water & bit ? FWI_MATTER_WATER
                                : FWI_MATTER_AIR;
}

#endif
