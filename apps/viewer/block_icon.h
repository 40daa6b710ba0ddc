/* Paints a small picture of a block, from its faces and textures. It needs no GL. */
#ifndef VIEWER_BLOCK_ICON_H
#define VIEWER_BLOCK_ICON_H

#include <farwood/blocks.h>

enum { ICON_SIDE = 64 };

/* Rows of sRGB with straight alpha, top row first. */
typedef struct block_icon {
    uint8_t pixels[ICON_SIDE][ICON_SIDE][4];
} block_icon;

/* It is seen from above and from the south-east, except that a plant is seen flat. */
void block_icon_paint(const fw_registry *registry, uint16_t block, block_icon *out);

#endif
