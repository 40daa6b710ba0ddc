/* The memory that a frame's arrays lie in. A cull overwrites it, and grows it as needed. */
#ifndef FWI_FRAME_ARRAYS_H
#define FWI_FRAME_ARRAYS_H

#include "base/memory.h"

/* The draws of blocks. A cull that is repeated finds its own still there. */
typedef struct fwi_block_draws {
    fwi_buffer memory;
    uint32_t count, fading_count; /* the fading ones follow the others */
    uint64_t key;                 /* of the cull that listed them */
} fwi_block_draws;

/* Each is named after the field of fw_frame that points into it. Start from zero. */
typedef struct fwi_frame_arrays {
    fwi_buffer ground, water, batches, instances, billboards;
    fwi_block_draws blocks;
} fwi_frame_arrays;

static inline size_t fwi_frame_arrays_bytes(const fwi_frame_arrays *arrays)
{
    return arrays->ground.size + arrays->water.size + arrays->blocks.memory.size +
           arrays->batches.size + arrays->instances.size + arrays->billboards.size;
}

static inline void fwi_frame_arrays_destroy(fwi_frame_arrays *arrays, const fw_allocator *allocator)
{
    fwi_free(*allocator, arrays->ground.data);
    fwi_free(*allocator, arrays->water.data);
    fwi_free(*allocator, arrays->blocks.memory.data);
    fwi_free(*allocator, arrays->batches.data);
    fwi_free(*allocator, arrays->instances.data);
    fwi_free(*allocator, arrays->billboards.data);
}

#endif
