/* A copy of an atlas with more tiles. The cells that it had keep their numbers. */
#ifndef FWI_ATLAS_ADDITIONS_H
#define FWI_ATLAS_ADDITIONS_H

#include <farwood/atlas.h>

/* Either an image, or a tile of the atlas in a tint. */
typedef struct fwi_new_tile {
    fw_texture texture;
    uint32_t frame_count; /* of the image, read downwards */
    const fw_tile *tinted;
    uint8_t tint[3];
} fwi_new_tile;

static inline void fwi_tint_color(uint8_t color[3], const uint8_t tint[3])
{
    for (int k = 0; k < 3; k++)
        color[k] = (uint8_t)((color[k] * tint[k] + 127) / 255);
}

/*
 * Sorts `tiles`, and skips each whose name is taken. `*out` is NULL if that leaves none, and else
 * for fw_atlas_destroy(). Cells grow to `least_cell_size`, as far as the sheet allows.
 */
fw_result fwi_atlas_add_tiles(const fw_atlas *from, fwi_new_tile *tiles, uint32_t count,
                              uint32_t least_cell_size, const fw_allocator *allocator,
                              fw_atlas **out, fw_error *error);

#endif
