/* Turns what [block.NAME] sections said into descriptions of blocks. */
#ifndef FWI_BLOCK_TYPES_H
#define FWI_BLOCK_TYPES_H

#include "io/worldfile/block_keys.h"
#include "io/worldfile/block_shape_values.h"

typedef struct fwi_block_types {
    fw_block_desc *types;         /* owned, with their strings and boxes */
    fwi_block_model_file *models; /* one for each type */
    uint32_t count;
} fwi_block_types;

/* Whether a texture's name is the path of an image, and not that of a built-in texture. */
static inline bool fwi_names_image(fwi_span texture)
{
    return fwi_span_find(texture, "./\\") < texture.length;
}

/* `out` starts zeroed. Free it even after a failure. */
fw_result fwi_block_types_make(const fwi_block_drafts *blocks, const fw_load_desc *desc,
                               fwi_block_types *out, fw_error *error);

void fwi_block_types_free(fwi_block_types *types, const fw_allocator *allocator);

#endif
