/* Keeps the draws of a cull that is repeated, so that a camera that stands still costs a copy. */
#ifndef FWI_STILL_DRAWS_H
#define FWI_STILL_DRAWS_H

#include "view/cull/culler.h"

/* Starts zeroed. The owner frees `draws`. */
typedef struct fwi_still_draws {
    uint64_t key; /* of the last cull */
    bool is_repeated, is_kept;
    fwi_buffer draws;
    uint32_t count;
} fwi_still_draws;

/* Returns whether `draws` has the result of that cull, at that revision of the layer. */
bool fwi_still_draws_match(fwi_still_draws *still, const fwi_sight *sight, uint32_t revision);

/* Call it after a cull that did not match. It keeps the draws only once the cull has repeated. */
void fwi_still_draws_offer(fwi_still_draws *still, const fw_block_draw *draws, uint32_t count,
                           const fw_allocator *allocator);

#endif
