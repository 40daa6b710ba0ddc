/* The blocks that every world of blocks has. Their ids are part of the API: add only at the end. */
#ifndef FWI_BUILTIN_BLOCKS_H
#define FWI_BUILTIN_BLOCKS_H

#include <stdint.h>

typedef enum fwi_builtin {
    FWI_STONE = 1,
    FWI_SLATE,
    FWI_DIRT,
    FWI_GRASS,
    FWI_DRY_GRASS,
    FWI_SAND,
    FWI_SANDSTONE,
    FWI_GRAVEL,
    FWI_SNOW,
    FWI_WATER,

    /* What grows. Where two meet the later wins: see fwi_registry.growth_ranks. */
    FWI_TALL_GRASS,
    FWI_POPPY,
    FWI_BUTTERCUP,
    FWI_SHRUB,
    FWI_OAK_LEAVES,
    FWI_BIRCH_LEAVES,
    FWI_PINE_LEAVES,
    FWI_CACTUS,
    FWI_OAK_LOG,
    FWI_BIRCH_LOG,
    FWI_PINE_LOG,

    FWI_PLANKS,
    FWI_COBBLESTONE,
    FWI_BRICK,
    FWI_GLASS,

    /* Release 1 left these names to the host, so a type of the host's may replace any of them. */
    FWI_TORCH,
    FWI_FIRST_REPLACEABLE = FWI_TORCH,
    FWI_LAVA,
    FWI_PLANKS_SLAB,
    FWI_PLANKS_STAIRS,
    FWI_COBBLESTONE_SLAB,
    FWI_COBBLESTONE_STAIRS,
    FWI_BRICK_SLAB,
    FWI_BRICK_STAIRS,
    FWI_FENCE,
    FWI_GLASS_PANE,
    FWI_DOOR,
    FWI_LADDER,
    FWI_CHEST,
    FWI_LAMP,
    FWI_RED_LAMP,
    FWI_GREEN_LAMP,
    FWI_BLUE_LAMP,
    FWI_COAL_ORE,
    FWI_IRON_ORE,
    FWI_GOLD_ORE,
    FWI_DIAMOND_ORE,

    FWI_GRANITE,
    FWI_LIMESTONE,
    FWI_BASALT,
    FWI_CLAY,
    FWI_MUD,
    FWI_ICE,
    FWI_RED_SAND,
    FWI_RED_CLAYSTONE,
    FWI_ORANGE_CLAYSTONE,
    FWI_YELLOW_CLAYSTONE,
    FWI_WHITE_CLAYSTONE,
    FWI_BROWN_CLAYSTONE,
    FWI_PODZOL,
    FWI_MOSS,
    FWI_TUNDRA_GRASS,
    FWI_LUSH_GRASS,
    FWI_MOSSY_COBBLESTONE,
    FWI_COPPER_ORE,
    FWI_PINK_CORAL,
    FWI_YELLOW_CORAL,
    FWI_PURPLE_CORAL,
    FWI_KELP,
    FWI_SEAGRASS,
    FWI_SEA_FAN,
    FWI_REEDS,
    FWI_FERN,
    FWI_DRY_TALL_GRASS,
    FWI_HEATHER,
    FWI_CORNFLOWER,
    FWI_SPRUCE_LEAVES,
    FWI_ACACIA_LEAVES,
    FWI_JUNGLE_LEAVES,
    FWI_PALM_LEAVES,
    FWI_WILLOW_LEAVES,
    FWI_SPRUCE_LOG,
    FWI_ACACIA_LOG,
    FWI_JUNGLE_LOG,
    FWI_PALM_LOG,
    FWI_WILLOW_LOG,
    FWI_BUILTIN_COUNT,

    FWI_SEA_BLOCK = FWI_WATER /* what `sea_level` fills the world with */
} fwi_builtin;

/* What can place a block under generator 1, in a world that has no edits and no decorator. */
typedef enum fwi_block_origin {
    FWI_ORIGIN_TERRAIN,
    FWI_ORIGIN_GROWTH, /* plants and trees */
    FWI_ORIGIN_BUILT   /* nothing but a prop */
} fwi_block_origin;

static inline fwi_block_origin fwi_builtin_origin(uint32_t id)
{
    return id < FWI_TALL_GRASS ? FWI_ORIGIN_TERRAIN
           : id < FWI_PLANKS   ? FWI_ORIGIN_GROWTH
                               : FWI_ORIGIN_BUILT;
}

#endif
