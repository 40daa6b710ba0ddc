/* An atlas that owns its pixels, tiles and names. */
#ifndef FWI_TEXTURE_ATLAS_H
#define FWI_TEXTURE_ATLAS_H

#include <farwood/atlas.h>

enum { FWI_MAX_CELL_SIZE = 1 << (FW_MAX_ATLAS_LEVELS - 1), FWI_MAX_SHEET_SIDE = 8192 };

static inline size_t fwi_level_bytes(uint32_t side, uint32_t level)
{
    return (size_t)(side >> level) * (side >> level) * 4;
}

/* One block: the tiles, the levels and the names follow. */
typedef struct fwi_owned_atlas {
    fw_atlas atlas; /* first, so that fw_atlas_destroy() finds the rest */
    fw_allocator allocator;
    uint8_t *levels[FW_MAX_ATLAS_LEVELS];
    char *next_name;
    fw_tile tiles[];
} fwi_owned_atlas;

/*
 * A transparent sheet with the side, cell size and cell count of `shape`, and room for its number
 * of tiles. `name_bytes` counts their terminators. NULL without memory.
 */
fwi_owned_atlas *fwi_atlas_allocate(const fw_atlas *shape, size_t name_bytes,
                                    const fw_allocator *allocator);

/* Copies the name too. */
void fwi_atlas_append(fwi_owned_atlas *owned, fw_tile tile);

/* Checks an atlas that the host may have filled in, and copies it for fw_atlas_destroy(). */
fw_result fwi_atlas_copy(const fw_atlas *from, const fw_allocator *allocator, fw_atlas **out,
                         fw_error *error);

#endif
