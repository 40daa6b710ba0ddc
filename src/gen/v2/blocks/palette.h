/* The ids of the blocks that generator 2 places. A host's type may have replaced a built-in one. */
#ifndef FWI_PALETTE_H
#define FWI_PALETTE_H

#include "assets/blocks/builtin_blocks.h"
#include "gen/generator.h"

typedef struct fwi_palette {
    const fw_block_type *types;
    uint16_t ids[FWI_BUILTIN_COUNT];      /* by fwi_builtin */
    uint16_t in_water[FWI_BUILTIN_COUNT]; /* the same, but waterlogged if they can be */
    uint16_t lip, fall;                   /* the top of a river's step, and the water under that */
} fwi_palette;

void fwi_palette_init(fwi_palette *palette, const fwi_block_context *context);

/* Finds a block that a table names. An error starts with "`table`.`row`.`key`". */
fw_result fwi_find_named_block(const fwi_block_context *context, const char *name,
                               const char *table, const char *row, const char *key,
                               uint16_t *out_block, fw_error *error);

static inline bool fwi_block_emits(const fw_block_type *type)
{
    return type->light[0] || type->light[1] || type->light[2];
}

#endif
