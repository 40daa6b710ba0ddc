/*
 * The tables that dress the land: materials, biomes, ores and structures. geography.h has the
 * queries. docs/reference/world-files.md gives the range of each field.
 *
 * A row with the name of a built-in one changes the fields that it sets, and keeps the others.
 */
#ifndef FARWOOD_LAND_H
#define FARWOOD_LAND_H

#include <farwood/blocks.h>
#include <farwood/trees.h>

#define FW_MAX_MATERIALS 32
#define FW_MAX_BIOMES 64
#define FW_MAX_ORES 32
#define FW_MAX_STRUCTURES 32

/** A flag that can also leave a built-in row's value as it is. */
typedef enum fw_switch { FW_SWITCH_AUTO = 0, FW_SWITCH_ON = 1, FW_SWITCH_OFF = 2 } fw_switch;

/**
 * A surface for smooth ground, under any generator. A rule or a paint edit lays it.
 * docs/reference/materials.md lists the built-in ones.
 */
typedef struct fw_material_desc {
    const char *name;
    uint8_t color[4];    /**< sRGB. It tints the texture. An alpha of 0 keeps the texture's own. */
    fw_image texture;    /**< It repeats over the ground. May be empty. */
    double texture_size; /**< Metres that the texture's width spans. 0 selects 4. */
    fw_switch regular;   /**< The texture is a pattern, such as tiles, and is never shuffled. */
    fw_switch bare;      /**< No grass or undergrowth stands where a rule or paint lays it. */

    /* The rule. A material that sets none of these is only painted. */
    double cover; /**< The share of suitable ground that it takes. 0 selects 1, FW_NONE none. */
    fw_level lowest, highest;
    double min_slope, max_slope; /**< A `max_slope` of 0 selects 90. */
    const char *biomes; /**< Those of generator 2 that suit it: "desert, savanna". NULL is all. */
    double patch_size;  /**< Metres across a usual patch, if `cover` is below 1. 0 selects 40. */
} fw_material_desc;

/**
 * A kind of country in generator 2. Each place gets the biome whose climate is nearest its own,
 * among those whose limits it meets. docs/reference/biomes.md lists the built-in ones.
 */
typedef struct fw_biome_desc {
    const char *name;
    bool removed; /**< Takes the built-in biome of that name out of the world. */

    fw_level temperature; /**< The year's mean, in degrees Celsius. If absent, any will do. */
    fw_level rain;        /**< Millimetres a year. If absent, any will do. */
    fw_level advantage; /**< It beats every other biome within this many degrees of its climate. */
    fw_level lowest, highest; /**< Limits on the ground's height. They wander by about a third. */
    fw_level river;           /**< It lies within this many metres of a wide river, at most 60. */
    fw_level mesas; /**< It needs ground that is this much cut into benches, from 0 to 1. */

    uint8_t color[4];     /**< Of its open ground, if that is smooth. */
    const char *surface;  /**< The top block. NULL selects grass. */
    const char *soil;     /**< The blocks under it. NULL selects dirt. */
    fw_level woods;       /**< The share of it that is wooded, from 0 to 1. */
    fw_level lone_trees;  /**< How thickly trees stand in the rest, from 0 to 1. */
    const char *species;  /**< What grows there, with weights: "oak 3, birch, bush 0.5". */
    const char *plants;   /**< The same for blocks that stand on its surface. */
    fw_level plant_cover; /**< A factor on `blocks.plants`. If absent, it is 1. */
} fw_biome_desc;

/** Veins in the rock of generator 2. Coal, iron, copper, gold and diamond are built in. */
typedef struct fw_ore_desc {
    const char *name;
    const char *block; /**< NULL selects the block called `NAME_ore`, or else `NAME`. */
    fw_level lowest, highest;
    fw_level share; /**< Of the rock within its limits. 0 removes the ore; absent selects 0.002. */
    double size;    /**< Blocks in a usual vein. 0 selects 8. */
    fw_level min_depth, max_depth; /**< Blocks under the top one of the ground. */
} fw_ore_desc;

typedef enum fw_structure_place {
    FW_STRUCTURE_ON_LAND = 0, /**< On dry ground. */
    FW_STRUCTURE_UNDERGROUND = 1,
    FW_STRUCTURE_ON_SEA_BED = 2 /**< Wholly under the sea. */
} fw_structure_place;

/** A model that generator 2 builds of blocks. At most one stands in each square of a grid. */
typedef struct fw_structure_desc {
    const char *name;
    const fw_voxels *voxels;
    double spacing;           /**< 0 selects 600. */
    double chance;            /**< 0 selects 0.5, and FW_NONE removes the structure. */
    double max_slope;         /**< 0 selects 12, or 90 under ground. */
    const char *biomes;       /**< Those that it stands in: "desert, savanna". NULL selects all. */
    fw_level lowest, highest; /**< Of its floor. */
    fw_structure_place place;
    double depth;  /**< Of the rock over one that is under ground. 0 selects 20. */
    uint32_t sink; /**< Its lowest layers that lie in the ground, as a cellar does. */
    /**
     * Blocks for its colours, each of which is in hexadecimal or an index into the palette:
     * "ff0000 brick, 12 air". Other colours become plain coloured blocks.
     */
    const char *blocks;
    /** Fills the gap down to the ground. NULL repeats its lowest voxels, and "none" leaves it. */
    const char *foundation;
} fw_structure_desc;

typedef struct fw_land_desc {
    const fw_material_desc *materials;
    uint32_t material_count;
    const fw_biome_desc *biomes;
    uint32_t biome_count;
    const fw_ore_desc *ores;
    uint32_t ore_count;
    const fw_structure_desc *structures;
    uint32_t structure_count;
} fw_land_desc;

#endif
