/*
 * Block types, and how a world of blocks is described. world.h has its queries.
 *
 * A block fills all or part of a cube of one metre, and block x, y, z has its lowest corner at that
 * place. Each state of a type, such as `planks_stairs[facing=east,half=top]`, has its own id.
 */
#ifndef FARWOOD_BLOCKS_H
#define FARWOOD_BLOCKS_H

#include <farwood/atlas.h>
#include <farwood/mesher.h>
#include <farwood/model.h>

/**
 * Ids are 16 bits. Those of built-in blocks lie below the host's, and never change. That holds for
 * a type's default state. The ids of its other states depend on the world, so store their names.
 */
#define FW_AIR 0
#define FW_FIRST_OWN_BLOCK 256
#define FW_MAX_OWN_BLOCKS 60000
/** The states of all the host's types together, where a plain cube has one. */
#define FW_MAX_OWN_STATES 61000
/** An id that no block has. A query that fails returns it. */
#define FW_NO_BLOCK 65535
/** Bytes in a block's name. */
#define FW_MAX_BLOCK_NAME 63
/** Bytes in a name with its state. */
#define FW_MAX_FULL_BLOCK_NAME 159
/** Keys in one block's state. */
#define FW_MAX_STATE_KEYS 6
/** Boxes in a shape of the host's, and faces or triangles that it may have. */
#define FW_MAX_SHAPE_BOXES 32
#define FW_MAX_SHAPE_FACES 1024
/** The brightest light, and the absorption that stops all light. */
#define FW_MAX_LIGHT 15
/** For fw_block_desc.absorption, where 0 selects the default. */
#define FW_NO_ABSORPTION 16
/** The level of a liquid's source. It thins down to 1. */
#define FW_SOURCE_LEVEL 8
/** For fw_shape_face.side. */
#define FW_NO_SIDE 6

typedef struct fw_block_place {
    int32_t x, y, z;
} fw_block_place;

/** A box of blocks, with both `low` and `high` included. */
typedef struct fw_block_box {
    fw_block_place low, high;
} fw_block_box;

/** Each shape has the state keys that are listed. The first value of each is its default. */
typedef enum fw_block_shape {
    /** No keys, except for a liquid: `level` (8 to 1) and `falling` (false, true). */
    FW_BLOCK_CUBE = 0,
    /** `half` (bottom, top, double) and `waterlogged` (false, true). */
    FW_BLOCK_SLAB = 1,
    /** `facing` (north, east, south, west: the way up), `half` (bottom, top) and `waterlogged`. */
    FW_BLOCK_STAIRS = 2,
    FW_BLOCK_FENCE = 3, /**< `waterlogged`. */
    FW_BLOCK_PANE = 4,  /**< `waterlogged`. */
    /**
     * `facing`, `half` (bottom, top), `open` (false, true), `hinge` (left, right) and
     * `waterlogged`. Its halves show the bottom and the top texture.
     */
    FW_BLOCK_DOOR = 5,
    FW_BLOCK_LADDER = 6, /**< `facing` (away from its wall) and `waterlogged`. */
    FW_BLOCK_TORCH = 7,  /**< `facing` (up, or north, east, south, west: away from its wall). */
    FW_BLOCK_LOG = 8,    /**< A cube with an `axis` (y, x, z). */
    /** The host's boxes or model, as given facing north. `facing` and `waterlogged`. */
    FW_BLOCK_CUSTOM = 9,
    /** Two crossed sheets, like the look FW_LOOK_CROSS, that can stand in water. `waterlogged`. */
    FW_BLOCK_PLANT = 10
} fw_block_shape;

/** A box in metres from a block's lowest corner. */
typedef struct fw_shape_box {
    float low[3], high[3];
} fw_shape_box;

typedef enum fw_tint_faces { FW_TINT_ALL = 0, FW_TINT_TOP = 1, FW_TINT_SIDES = 2 } fw_tint_faces;

typedef struct fw_block_desc {
    /**
     * Made of a-z, 0-9, `_`, `-` and `:`. The name of a built-in block up to `glass` only restyles
     * that block: it takes the colour, the textures and the tint, and ignores the other fields. A
     * face that is given none of them stays as it was. The name of a later built-in block replaces
     * that block with the host's, unless `restyles` is set.
     *
     * A name that ends in a state which no type has, such as `oven[lit=true]`, keeps that state in
     * a save. It behaves as the nearest state of the type, if the world has the type.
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
    bool liquid; /**< Movers wade and swim in it. A liquid must be a passable cube. */

    bool restyles;    /**< The name is that of a built-in block, which is only restyled. */
    bool falls;       /**< It falls when nothing holds it up, as sand does. */
    bool climbable;   /**< Movers climb while they are in its cell. */
    uint8_t light[3]; /**< The red, green and blue that it gives off, up to FW_MAX_LIGHT. */
    /**
     * What light loses on entering it, beyond the usual 1: up to FW_MAX_LIGHT, or FW_NO_ABSORPTION.
     * 0 selects 1 for liquids and cut-out cubes, FW_MAX_LIGHT for opaque cubes, and else none.
     */
    int absorption;
    /** sRGB that multiplies the textures and the colour. All 0 is no tint. Alpha is ignored. */
    uint8_t tint[4];
    fw_tint_faces tint_faces;

    fw_block_shape shape;      /**< Boxes or a model select FW_BLOCK_CUSTOM. */
    const fw_shape_box *boxes; /**< Within the block's cube. */
    uint32_t box_count;
    /**
     * Drawn in place of the boxes, with its own colours. A model that does not lie within the cube
     * from 0 to 1 is scaled to fit it, and stands in its middle. Without boxes, rays and movers
     * meet its bounds.
     */
    const fw_model *model;

    uint32_t flow_reach; /**< Blocks that a liquid spreads on level ground, up to 7. 0 selects 7. */
    uint32_t flow_delay; /**< Ticks that a liquid takes for each block, up to 255. 0 selects 1. */
    bool renews;         /**< Two sources of a liquid make a third between them. */
    /** The block that a liquid turns into where it touches another liquid. May be NULL. */
    const char *hardens_into;
    bool fragile; /**< Liquids wash it away, and falling blocks crush it. */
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

/** Generated cells, for a decorator to change. The axes are as in fw_block_source. */
typedef struct fw_decoration {
    fw_axis x, y, z;
    uint16_t *blocks; /**< By `(k * y.count + j) * x.count + i`. Unknown ids become air. */
    /** By `k * x.count + i`: the y of the first block above the ground, without caves and ledges.
     */
    const int32_t *ground;
} fw_decoration;

/** The most that fw_block_decorator.height can be. */
#define FW_MAX_DECORATION_HEIGHT 1024

/** The host's changes to a generator's blocks. They count as generated, and are never saved. */
typedef struct fw_block_decorator {
    /**
     * Changes the box, which has ground, water and structures, and no trees yet. A box may be as
     * small as one cell, and a cell must get the same block in every box. Any thread that uses the
     * world calls this, several at once. It must not call into the world, but for the two functions
     * below. Returning false is as for fw_block_source.try_blocks.
     */
    bool (*decorate)(void *user, fw_decoration *box);
    void *user;
    /** Blocks that it may build above a column's ground or water. The rest is cut. 0 selects 32. */
    uint32_t height;
    /** Part of the fingerprint. Change it when the decorator's output changes. */
    uint32_t version;
} fw_block_decorator;

/** For a decorator: a block by name, or FW_NO_BLOCK. */
FW_API uint16_t fw_decoration_block(const fw_decoration *box, const char *name);

typedef struct fw_ground_column {
    int32_t ground;       /**< As in fw_decoration. */
    uint32_t water_depth; /**< Blocks of water on it. */
    uint16_t surface;     /**< Its top block. */
    const char *biome;    /**< Lives as long as the world. "none" under generator 1. */
} fw_ground_column;

/**
 * For a decorator: the generated column at any place, in full detail, whatever the box. If the
 * terrain cannot be sampled, the decorator's call counts as failed.
 */
FW_API fw_ground_column fw_decoration_column(fw_decoration *box, int32_t x, int32_t z);

typedef struct fw_blocks_desc {
    const fw_block_desc *types; /**< A new type at `i` gets the id `FW_FIRST_OWN_BLOCK + i`. */
    uint32_t type_count;
    const fw_atlas *atlas; /**< NULL selects the built-in textures. */

    double caves;      /**< Scales the width of caves. 0 gives none, and 1 is usual. */
    double overhangs;  /**< How far steep rock juts out and recedes. */
    double biome_size; /**< Wavelength of the climate. With 0 all is temperate. */
    double plants;     /**< The share of open grass that has a plant on it. */
    fw_block_source source;
    fw_block_decorator decorator; /**< Not together with a source. */
} fw_blocks_desc;

/** A flat quad of a shape. A triangle repeats its last corner. */
typedef struct fw_shape_face {
    float corners[4][3]; /**< From the block's lowest corner, anticlockwise from outside. */
    float uv[4][2];      /**< From 0 to 1 across the tile, with v running down. */
    float normal[3];
    uint8_t texture; /**< An index into the type's `tiles` and `colors`. */
    uint8_t side;    /**< The fw_face of the cell that it lies on, or FW_NO_SIDE. */
} fw_shape_face;

/** One variant of a shape. Drawing, rays, movers and export all read it. */
typedef struct fw_block_geometry {
    const fw_shape_box *boxes; /**< What rays and bodies hit. They lie within the cell. */
    /** What stops movers, if the block is solid. Those of a fence are 1.5 m tall. */
    const fw_shape_box *barriers;
    const fw_shape_face *faces; /**< None for a cube, which the mesher draws. */
    uint32_t box_count, barrier_count, face_count;
    uint8_t full_sides; /**< A bit for each fw_face that it closes wholly, whatever its look. */
} fw_block_geometry;

typedef struct fw_state_key {
    const char *name;
    const char *const *values; /**< The default comes first. */
    uint32_t value_count;
} fw_state_key;

/** A row of a world's table of block properties. Each state has one. */
typedef struct fw_block_type {
    /** Without the state. NULL for an id that is not in use, which is invisible. */
    const char *name;
    fw_block_look look;
    bool solid;
    const fw_tile *tiles[6]; /**< By fw_face. NULL for a face in plain colour. */
    uint8_t colors[6][4];    /**< That colour, or the tile's mean. */
    bool liquid;             /**< Movers wade and swim in it. */
    /**
     * It is drawn as water is: its top reflects, and a camera inside it is under water. This is
     * so for every cube that is described as translucent and passable, liquid or not.
     */
    bool water_shading;

    bool falls, climbable;
    uint8_t light[3];
    uint8_t absorption; /**< What light loses on entering, beyond the usual 1. */
    /** A bit for each fw_face that it closes wholly and opaquely, whatever its neighbours. */
    uint8_t covers;
    /** A bit for each solid side that it closes wholly, whatever its neighbours and its look. */
    uint8_t full_sides;
    uint8_t tint[4]; /**< As described. `tiles` and `colors` are already tinted. */

    /** FW_BLOCK_CUBE for each state that is a plain cube: an upright log, and a double slab. */
    fw_block_shape shape;
    /** Its variants. fw_block_variant() chooses among them. Air has one without boxes. */
    const fw_block_geometry *variants;
    uint8_t variant_count; /**< More than 1 if it joins its neighbours. */

    /** The source block of the liquid in its cell, which is water if it is waterlogged, or air. */
    uint16_t fluid;
    uint8_t fluid_level; /**< From FW_SOURCE_LEVEL down to 1, or 0 without a liquid. */
    bool fluid_falling;  /**< The liquid pours down, and fills the cell. It is not a source. */
    uint8_t flow_reach, flow_delay; /**< Of a liquid, with the defaults filled in. */
    bool renews, fragile;
    uint16_t hardens_into; /**< FW_AIR if it never hardens. */
    uint16_t dry;          /**< The same state without water in it. Itself if it holds none. */
    uint16_t waterlogged;  /**< The same state in water, or FW_NO_BLOCK if it cannot be. */

    const char *full_name; /**< The name, and in brackets the keys that are not at their default. */
    uint16_t base;         /**< The id of its type's default state. */
    /** A type's other states have `state_count - 1` ids in a row, from `first_state`. */
    uint16_t first_state, state_count;
    uint8_t state_key_count;
    uint8_t state_values[FW_MAX_STATE_KEYS]; /**< For each key, an index into its values. */
    const fw_state_key *state_keys;
} fw_block_type;

/**
 * A world's table of block types. It lives as long as the world.
 *
 * After the host's types come plain ones named like `color:ff8800`: one for each colour of a
 * species' voxels, and the 4096 colours whose digits come in equal pairs. The other states of the
 * host's types come last.
 */
typedef struct fw_registry {
    const fw_block_type *types; /**< By id. */
    uint32_t type_count;
    const fw_atlas *atlas;
} fw_registry;

/* Any thread may call the functions below. They accept a NULL registry, and any id. */

/** Gives the value of one key of a block's state, or NULL if the block has no such key. */
FW_API const char *fw_block_state(const fw_registry *registry, uint16_t block, const char *key);

/** Gives the block with one key changed. On failure `*out_block` is `block`. */
FW_API fw_result fw_block_with_state(const fw_registry *registry, uint16_t block, const char *key,
                                     const char *value, uint16_t *out_block, fw_error *error);

/**
 * Gives the state of a liquid at a level from 1 to FW_SOURCE_LEVEL. `liquid` may be any of its
 * states. FW_NO_BLOCK if it is no liquid, or there is no such level.
 */
FW_API uint16_t fw_liquid_block(const fw_registry *registry, uint16_t liquid, uint32_t level,
                                bool falling);

/**
 * Gives the geometry of a block between its `neighbours` to the west, east, north and south. They
 * decide the arms of fences and panes, and the corners of stairs. NULL neighbours are air. The
 * result is one of the type's `variants`, or NULL for an id that is not in use.
 */
FW_API const fw_block_geometry *fw_block_variant(const fw_registry *registry, uint16_t block,
                                                 const uint16_t neighbours[4]);

#endif
