/*
 * Light goes at most 14 steps. So the light of some target cells follows from the blocks within 14
 * of them, and from where the sky enters that region. For a chunk and its border the region is 62
 * cells wide, and a row of it fits in one word.
 */
#ifndef FWI_REGION_H
#define FWI_REGION_H

#include "base/light_levels.h"
#include "light/sky.h"

enum {
    FWI_LIGHT_STEPS = FW_MAX_LIGHT - 1,
    FWI_REGION_SIDE = FWI_PADDED + 2 * FWI_LIGHT_STEPS,
    FWI_REGION_ROWS = FWI_REGION_SIDE * FWI_REGION_SIDE
};

/* A bit for each x. Row y, z is at z * FWI_REGION_SIDE + y. */
typedef uint64_t fwi_region_rows[FWI_REGION_ROWS];

/* As fwi_optic_feature, in a region's rows. */
typedef struct fwi_region_feature {
    uint64_t cells;
    uint16_t row;
    uint16_t light;
    uint8_t absorption;
    bool is_above_ground;
} fwi_region_feature;

typedef struct fwi_region {
    fwi_cells cells;
    uint32_t height, depth; /* of `cells` */
    uint64_t width_mask;
    uint64_t sky[FWI_REGION_SIDE]; /* by z, the columns whose top cell the whole sky comes to */
    fwi_region_rows clear, murky;

    /* Between a cell and the next along each axis. They are set only if `has_walls` is. */
    bool has_walls;
    fwi_region_rows walls[3];

    /*
     * Chunks under the ground cost the most to generate, and light seldom enters them. So they are
     * first taken to be clear, which is right if they stay dark. This has a bit for each chunk.
     */
    uint32_t skipped;

    fwi_buffer features; /* those that emit or absorb */
    uint32_t feature_count;
} fwi_region;

/* Starts an empty region around `target`, which is at most FWI_PADDED a side. */
void fwi_region_begin(fwi_region *region, const fwi_cells *target);

/* Adds the part of a chunk that lies in the region. False when out of memory. */
bool fwi_region_add_chunk(fwi_region *region, const fw_world *world, fwi_chunk_key key,
                          const fwi_optics *optics);

/* Adds the columns of an opening at the region's top layer. */
void fwi_region_add_sky(fwi_region *region, fwi_chunk_key stack, const uint32_t columns[FWI_CHUNK]);

/* The chunk with that bit in `skipped`. */
static inline fwi_chunk_key fwi_region_chunk(const fwi_region *region, uint32_t number)
{
    const int64_t *low = region->cells.low;
    return (fwi_chunk_key){(low[0] >> FWI_CHUNK_SHIFT) + number / 3 % 3,
                           (low[1] >> FWI_CHUNK_SHIFT) + number % 3,
                           (low[2] >> FWI_CHUNK_SHIFT) + number / 9, region->cells.level};
}

/*
 * All three steps, from a snapshot. It skips no chunk that is `needed`. Fails as fwi_optics_take()
 * does.
 */
fw_result fwi_region_gather(fwi_region *region, const fw_world *snapshot, const fwi_cells *target,
                            uint32_t needed, fwi_optics_scratch *scratch);

static inline fwi_region_feature *fwi_region_features(const fwi_region *region)
{
    return region->features.data;
}

/* Lays the rows of a chunk, or `all` if they are NULL, over those of a region. */
FWI_DECLARE_KERNEL(void, fwi_region_overlay,
                   (const fwi_region *region, fwi_chunk_key key, const uint32_t *rows, uint32_t all,
                    uint64_t *out));

/* The chunks among `skipped` that have any cell in the set. */
FWI_DECLARE_KERNEL(uint32_t, fwi_region_find_skipped,
                   (const fwi_region *region, const uint64_t *set));

/* Moves a row of a chunk to where it lies in the region's. */
static inline uint64_t fwi_region_shift(const fwi_region *region, fwi_chunk_key key, uint32_t row)
{
    const int64_t shift = key.x * FWI_CHUNK - region->cells.low[0];
    return (shift >= 0 ? (uint64_t)row << shift : row >> -shift) & region->width_mask;
}

#endif
