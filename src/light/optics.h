/* A chunk's optics are all that light needs to know of its blocks, as rows of bits along x. */
#ifndef FWI_OPTICS_H
#define FWI_OPTICS_H

#include "base/cpu.h"
#include "base/memory.h"
#include "world/derived.h"
#include "world/world.h"

enum {
    FWI_CHUNK_ROWS = FWI_CHUNK * FWI_CHUNK, /* row y, z is at z * FWI_CHUNK + y */
    /* Light that loses this much beyond the usual 1 enters with nothing left. */
    FWI_OPAQUE_ABSORPTION = FW_MAX_LIGHT - 1
};

/* Cells of one row that emit, close some of their sides, or absorb more than water does. */
typedef struct fwi_optic_feature {
    uint32_t cells;
    uint16_t row;
    uint16_t light;     /* as in light_levels.h */
    uint8_t absorption; /* 0 unless it lies between 1 and opaque */
    uint8_t covers;
    bool is_above_ground; /* known only for the glows of coarse cells */
} fwi_optic_feature;

typedef struct fwi_optics {
    const uint32_t *clear; /* the cells that absorb nothing; NULL if all rows are `all_clear` */
    const uint32_t *murky; /* those that absorb 1; NULL if all rows are `all_murky` */
    uint32_t all_clear, all_murky;
    const fwi_optic_feature *features;
    uint32_t feature_count;
} fwi_optics;

/* Where a row of a chunk starts in the array of the chunk and its border. */
static inline size_t fwi_optics_row_start(uint32_t row)
{
    return (size_t)((row / FWI_CHUNK + 1) * FWI_PADDED + row % FWI_CHUNK + 1) * FWI_PADDED + 1;
}

/* Working memory. It need not be zeroed. */
typedef struct fwi_optics_scratch {
    uint32_t clear[FWI_CHUNK_ROWS], murky[FWI_CHUNK_ROWS];
    uint16_t blocks[FWI_PADDED_BLOCKS];
    uint32_t feature_count;
    fwi_optic_feature features[2 * FWI_CHUNK_BLOCKS]; /* last, since most of it is never touched */
} fwi_optics_scratch;

typedef struct fwi_chunk_key {
    int64_t x, y, z;
    uint32_t level;
} fwi_chunk_key;

/* An item of the world's derived cache. */
typedef struct fwi_shared_optics {
    fwi_derived header;
    fwi_optics optics;
} fwi_shared_optics;

/*
 * The optics of a chunk in a snapshot, with or without its edited blocks. The caller releases them
 * with fwi_derived_release(). Fails with FW_ERROR_TERRAIN or FW_ERROR_OUT_OF_MEMORY.
 */
fw_result fwi_optics_take(const fw_world *snapshot, fwi_chunk_key key, bool with_edits,
                          fwi_optics_scratch *scratch, const fwi_shared_optics **out);

/* Shares what fwi_optics_read() left in the scratch. NULL when out of memory. */
const fwi_shared_optics *fwi_optics_pack(const fw_world *world, fwi_derived_key key,
                                         const fwi_optics_scratch *scratch);

/* Reads the rows and the features from `blocks`, which has a border of one cell. */
FWI_DECLARE_KERNEL(void, fwi_optics_read,
                   (const fw_world *world, uint32_t level, const uint16_t *blocks,
                    fwi_optics_scratch *scratch));

#endif
