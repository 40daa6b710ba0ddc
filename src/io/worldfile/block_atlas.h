/* The atlas of the images that a world file's blocks name. */
#ifndef FWI_BLOCK_ATLAS_H
#define FWI_BLOCK_ATLAS_H

#include <farwood/io.h>

#include "io/worldfile/block_types.h"

/* At most one of the two atlases is set. Neither is if no block names an image. */
typedef struct fwi_block_atlas {
    fw_atlas *built, *cached;
} fwi_block_atlas;

/* An image that cannot be read gives a warning and a checkerboard tile. `out` starts zeroed. */
fw_result fwi_block_atlas_load(const fwi_block_types *types, const fw_load_desc *desc,
                               fwi_block_atlas *out, fw_error *error);

void fwi_block_atlas_free(fwi_block_atlas *atlas, const fw_allocator *allocator);

#endif
