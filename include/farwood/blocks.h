/*
 * Block types, and how a world of blocks is described. world.h has its queries.
 *
 * A block is a cube of one metre, and block x, y, z has its lowest corner at that place.
 */
#ifndef FARWOOD_BLOCKS_H
#define FARWOOD_BLOCKS_H

#include <farwood/atlas.h>
#include <farwood/mesher.h>

/** Ids are 16 bits. Those of built-in blocks lie below the host's, and never change. */
#define FW_AIR 0
#define FW_FIRST_OWN_BLOCK 256
#define FW_MAX_OWN_BLOCKS 60000
/** An id that no block has. A query that fails returns it. */
#define FW_NO_BLOCK 65535
/** Bytes in a block's name. */
#define FW_MAX_BLOCK_NAME 63

typedef struct fw_block_place {
    int32_t x, y, z;
} fw_block_place;

/** A box of blocks, with both `low` and `high` included. */
typedef struct fw_block_box {
    fw_block_place low, high;
} fw_block_box;

typedef struct fw_block_desc {
    /**
     * Made of a-z, 0-9, `_`, `-` and `:`. A built-in block's name only restyles that block: it
     * takes the colour and the textures, and ignores the other fields. A face that is given neither
     * stays as it was.
     */
    const char *name;
    fw_block_look look;
    bool passable; /**< Not solid: rays and movers pass through it. */
    /**
     * sRGB, for faces with no texture. All 0 selects grey. An alpha of 0 selects 255, or 128 for a
     * translucent block.
     */
    uint8_t color[4];
    /** By fw_face: names in the atlas, or NULL. A cross uses only the first. */
    const char *textures[6];
    bool liquid; /**< Movers wade and swim in it. A liquid must be passable. */
} fw_block_desc;

/** Describes built-in block `id`, or returns NULL past the last. Threads: any. */
FW_API const fw_block_desc *fw_builtin_block(uint32_t id);

/** The host's own blocks, in place of generated ground, water and trees. */
typedef struct fw_block_source {
    /**
     * Fills `out[(k * y->count + j) * x->count + i]`, which starts as air, with the block that
     * holds coordinate `i` of `x`, `j` of `y` and `k` of `z`.
     *
     * The coordinates are the centres of cubes of side `step`. That is 1, or a larger power of two
     * for distant ground, where any block that is typical of the cube will do. A cube must always
     * get the same block. Any thread that uses the world or a view of it calls this, several at
     * once. Unknown ids become air.
     */
    void (*blocks)(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z, uint16_t *out);
    void *user;
    /** All is air below `min_height` and from `max_height` up. Both 0 select ±1024. */
    double min_height, max_height;
    /**
     * Give this in place of `blocks` if it can fail, as a read from a disk or a network can. After
     * it returns false, `out` is ignored and nothing is cached. The call that needed the blocks
     * fails with FW_ERROR_TERRAIN, and a view asks again at its next update.
     */
    bool (*try_blocks)(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                       uint16_t *out);
    /**
     * Optional. Return true only if the box holds nothing but air. Its blocks are then not asked
     * for, and a view does not refine it. False is always safe. Threads: as for `blocks`.
     */
    bool (*is_empty)(void *user, fw_block_box box);
} fw_block_source;

typedef struct fw_blocks_desc {
    const fw_block_desc *types; /**< A new type at `i` gets the id `FW_FIRST_OWN_BLOCK + i`. */
    uint32_t type_count;
    const fw_atlas *atlas; /**< NULL selects the built-in textures. */

    double caves;      /**< Scales the width of caves. 0 gives none, and 1 is usual. */
    double overhangs;  /**< How far steep rock juts out and recedes. */
    double biome_size; /**< Wavelength of the climate. With 0 all is temperate. */
    double plants;     /**< The share of open grass that has a plant on it. */
    fw_block_source source;
} fw_blocks_desc;

/** A row of a world's table of block properties. */
typedef struct fw_block_type {
    const char *name; /**< NULL for an id that is not in use, which is invisible. */
    fw_block_look look;
    bool solid;
    const fw_tile *tiles[6]; /**< By fw_face. NULL for a face in plain colour. */
    uint8_t colors[6][4];    /**< That colour, or the tile's mean. */
    bool liquid;             /**< Movers wade and swim in it. */
    /**
     * It is drawn as water is: its top reflects, and a camera inside it is under water. This is
     * so for every block that is described as translucent and passable, liquid or not.
     */
    bool water_shading;
} fw_block_type;

/**
 * A world's table of block types. It lives as long as the world.
 *
 * After the host's types come plain ones named like `color:ff8800`: one for each colour of a
 * species' voxels, and the 4096 colours whose digits come in equal pairs.
 */
typedef struct fw_registry {
    const fw_block_type *types; /**< By id. */
    uint32_t type_count;
    const fw_atlas *atlas;
} fw_registry;

#endif
