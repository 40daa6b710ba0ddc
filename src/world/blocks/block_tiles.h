/* The tiles and colours of block types, and the atlas that holds the tiles. */
#ifndef FWI_BLOCK_TILES_H
#define FWI_BLOCK_TILES_H

#include <farwood/world.h>

/* Starts zeroed. */
typedef struct fwi_block_atlases {
    fw_atlas *described; /* the host's, or the built-in one; this is what a save stores */
    fw_atlas *extended;  /* that with what the types need besides; NULL if they need nothing */
} fwi_block_atlases;

static inline const fw_atlas *fwi_drawn_atlas(const fwi_block_atlases *atlases)
{
    return atlases->extended ? atlases->extended : atlases->described;
}

/* Points `desc->blocks.atlas` at its copy. Destroy the atlases even on failure. */
fw_result fwi_block_atlases_init(fwi_block_atlases *atlases, fw_world_desc *desc, fw_error *error);
void fwi_block_atlases_destroy(fwi_block_atlases *atlases);

/* Gives the row the textures and the colour of `from`. Faces that it gives nothing stay. */
void fwi_block_style(fw_block_type *type, const fw_block_desc *from, const fw_atlas *atlas,
                     const fw_logger *logger);

/* A styled row, and the description whose tint it takes. */
typedef struct fwi_tinted_row {
    fw_block_type *type;
    const fw_block_desc *from;
} fwi_tinted_row;

static inline bool fwi_has_tint(const fw_block_desc *from)
{
    return from->tint[0] | from->tint[1] | from->tint[2] | from->tint[3];
}

/* Adds tinted tiles to the atlas for some of `types`, and moves the tiles of all to the new one. */
fw_result fwi_block_tint(fwi_block_atlases *atlases, const fwi_tinted_row *rows, uint32_t row_count,
                         fw_block_type *types, uint32_t type_count, const fw_allocator *allocator,
                         fw_error *error);

#endif
