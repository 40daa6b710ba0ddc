/*
 * Translucent quads are sorted by y, then z, then x. Each counts half cells, so it is even for a
 * plane and odd for the layer between two. They are cut so that these planes never cross a quad.
 * The faces of a shape within one cell follow by their middles, along x, then z, then y. That is
 * exact for panes, none of whose faces crosses the plane of one that faces along x.
 */
#ifndef FWI_SORT_KEYS_H
#define FWI_SORT_KEYS_H

#include <farwood/blocks.h>

enum { FWI_CELL_PARTS = 3, FWI_KEY_PARTS = 6 };

/* From the highest bits of a key. After the half cells, each part divides a cell into 2^bits. */
static const struct fwi_key_part {
    uint8_t axis, shift, bits;
} fwi_key_parts[FWI_KEY_PARTS] = {{1, 25, 7}, {2, 18, 7}, {0, 11, 7},
                                  {0, 7, 4},  {2, 3, 4},  {1, 0, 3}};

static inline uint32_t fwi_read_key(uint32_t key, unsigned part)
{
    return key >> fwi_key_parts[part].shift & ((1u << fwi_key_parts[part].bits) - 1);
}

uint32_t fwi_sort_key(const fw_quad *quad, const fw_registry *registry);

#endif
