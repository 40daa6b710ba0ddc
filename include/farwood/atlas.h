/* Block textures, packed into one sheet with its mip levels. It needs no world and no GL. */
#ifndef FARWOOD_ATLAS_H
#define FARWOOD_ATLAS_H

#include <farwood/base.h>

/** Cells in one atlas. Each frame of an animation takes one. */
#define FW_MAX_ATLAS_CELLS 2304
/** Cells have at most 256 pixels a side, and so this many mip levels. */
#define FW_MAX_ATLAS_LEVELS 9
/** Frames of an animation that pass in a second. */
#define FW_ANIMATION_RATE 8

/** Rows of sRGB bytes with straight alpha, top row first. */
typedef struct fw_image {
    const uint8_t *rgba;
    uint32_t width, height;
} fw_image;

typedef struct fw_texture {
    const char *name; /**< The name of a built-in texture replaces that texture. */
    /**
     * It may have any size. An image that is a whole number of squares tall, and at least two, is
     * an animation that is read downwards. An image without pixels gives a checker pattern.
     */
    fw_image image;
    bool cut_out; /**< Keeps the share of texels with an alpha of 128 or more in each mip level. */
} fw_texture;

/** Where a texture is in the sheet. */
typedef struct fw_tile {
    const char *name;
    uint32_t first_cell, frame_count;
    uint8_t color[4]; /**< Its mean colour, for drawing from afar. */
} fw_tile;

/** Square cells of one size, numbered along the rows. No texel of any level mixes two cells. */
typedef struct fw_atlas {
    uint32_t side, cell_size; /**< In pixels, and powers of two. */
    uint32_t cell_count;
    uint32_t level_count;                       /**< In the last, a cell is one pixel. */
    const uint8_t *levels[FW_MAX_ATLAS_LEVELS]; /**< RGBA; level n has `side >> n` a side. */
    const fw_tile *tiles;                       /**< In the order of strcmp() on their names. */
    uint32_t tile_count;
} fw_atlas;

typedef struct fw_atlas_desc {
    const fw_texture *textures; /**< The built-in ones are always added. */
    uint32_t texture_count;
    fw_allocator allocator;
} fw_atlas_desc;

/**
 * Builds an atlas, which the caller releases with fw_atlas_destroy().
 *
 * It keeps nothing of `desc`, which may be NULL. On failure `*out_atlas` is NULL. Threads: any.
 */
FW_API fw_result fw_atlas_create(const fw_atlas_desc *desc, fw_atlas **out_atlas, fw_error *error);

/** Accepts NULL. */
FW_API void fw_atlas_destroy(fw_atlas *atlas);

/** Finds a tile by name, or returns NULL. Threads: any. */
FW_API const fw_tile *fw_atlas_find(const fw_atlas *atlas, const char *name);

/**
 * Gives the left, top, width and height, from 0 to 1, of the frame that `tile` shows at a time.
 * Gives zeros if `atlas` or `tile` is NULL. Threads: any.
 */
FW_API void fw_atlas_uv(const fw_atlas *atlas, const fw_tile *tile, double seconds,
                        float out_rectangle[4]);

#endif
