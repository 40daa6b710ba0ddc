#include "assets/blocks/builtin_blocks.h"

#include <farwood/blocks.h>

#define ALL(texture) .textures = {texture, texture, texture, texture, texture, texture}
#define CAPPED(side, bottom, top) .textures = {side, side, bottom, top, side, side}
#define PLAIN(name) name, ALL(name)
#define PLANT(name) name, FW_LOOK_CROSS, .passable = true, ALL(name), .fragile = true
#define WATER_PLANT(name)                                                                          \
    name, FW_LOOK_CUT_OUT, .passable = true, ALL(name), .shape = FW_BLOCK_PLANT
#define TURF(name) name, CAPPED(name "_side", "dirt", name)
#define LEAVES(name) name, FW_LOOK_CUT_OUT, ALL(name)
#define TRUNK(name) name, CAPPED(name, name "_top", name "_top")
#define SLAB(material) material "_slab", ALL(material), .shape = FW_BLOCK_SLAB
#define STAIRS(material) material "_stairs", ALL(material), .shape = FW_BLOCK_STAIRS

static const fw_shape_box chest_box = {{0.0625f, 0, 0.0625f}, {0.9375f, 0.875f, 0.9375f}};

static const fw_block_desc blocks[FWI_BUILTIN_COUNT] = {
    [FW_AIR] = {"air", FW_LOOK_INVISIBLE, .passable = true},
    [FWI_STONE] = {PLAIN("stone")},
    [FWI_SLATE] = {PLAIN("slate")},
    [FWI_DIRT] = {PLAIN("dirt")},
    [FWI_GRASS] = {TURF("grass")},
    [FWI_DRY_GRASS] = {TURF("dry_grass")},
    [FWI_SAND] = {PLAIN("sand"), .falls = true},
    [FWI_SANDSTONE] = {PLAIN("sandstone")},
    [FWI_GRAVEL] = {PLAIN("gravel"), .falls = true},
    [FWI_SNOW] = {PLAIN("snow")},
    [FWI_WATER] = {"water", FW_LOOK_TRANSLUCENT, .passable = true, ALL("water"), .liquid = true,
                   .renews = true},
    [FWI_TALL_GRASS] = {PLANT("tall_grass")},
    [FWI_POPPY] = {PLANT("poppy")},
    [FWI_BUTTERCUP] = {PLANT("buttercup")},
    [FWI_SHRUB] = {PLANT("shrub")},
    [FWI_OAK_LEAVES] = {LEAVES("oak_leaves")},
    [FWI_BIRCH_LEAVES] = {LEAVES("birch_leaves")},
    [FWI_PINE_LEAVES] = {LEAVES("pine_leaves")},
    [FWI_CACTUS] = {TRUNK("cactus")},
    [FWI_OAK_LOG] = {TRUNK("oak_log"), .shape = FW_BLOCK_LOG},
    [FWI_BIRCH_LOG] = {TRUNK("birch_log"), .shape = FW_BLOCK_LOG},
    [FWI_PINE_LOG] = {TRUNK("pine_log"), .shape = FW_BLOCK_LOG},
    [FWI_PLANKS] = {PLAIN("planks")},
    [FWI_COBBLESTONE] = {PLAIN("cobblestone")},
    [FWI_BRICK] = {PLAIN("brick")},
    [FWI_GLASS] = {"glass", FW_LOOK_TRANSLUCENT, ALL("glass")},
    [FWI_TORCH] = {PLAIN("torch"), .passable = true, .light = {14, 11, 7}, .shape = FW_BLOCK_TORCH,
                   .fragile = true},
    [FWI_LAVA] = {PLAIN("lava"), .passable = true, .liquid = true, .light = {15, 9, 3},
                  .flow_reach = 3, .flow_delay = 4, .hardens_into = "cobblestone"},
    [FWI_PLANKS_SLAB] = {SLAB("planks")},
    [FWI_PLANKS_STAIRS] = {STAIRS("planks")},
    [FWI_COBBLESTONE_SLAB] = {SLAB("cobblestone")},
    [FWI_COBBLESTONE_STAIRS] = {STAIRS("cobblestone")},
    [FWI_BRICK_SLAB] = {SLAB("brick")},
    [FWI_BRICK_STAIRS] = {STAIRS("brick")},
    [FWI_FENCE] = {"fence", ALL("planks"), .shape = FW_BLOCK_FENCE},
    [FWI_GLASS_PANE] = {"glass_pane", FW_LOOK_TRANSLUCENT, ALL("glass"), .shape = FW_BLOCK_PANE},
    [FWI_DOOR] = {"door", FW_LOOK_CUT_OUT, CAPPED("door_bottom", "door_bottom", "door_top"),
                  .shape = FW_BLOCK_DOOR},
    [FWI_LADDER] = {"ladder", FW_LOOK_CUT_OUT, ALL("ladder"), .climbable = true,
                    .shape = FW_BLOCK_LADDER},
    [FWI_CHEST] = {"chest",
                   .textures = {"chest_side", "chest_side", "chest_top", "chest_top", "chest_front",
                                "chest_side"},
                   .shape = FW_BLOCK_CUSTOM, .boxes = &chest_box, .box_count = 1},
    [FWI_LAMP] = {PLAIN("lamp"), .light = {15, 15, 15}},
    [FWI_RED_LAMP] = {PLAIN("red_lamp"), .light = {15, 2, 2}},
    [FWI_GREEN_LAMP] = {PLAIN("green_lamp"), .light = {2, 15, 3}},
    [FWI_BLUE_LAMP] = {PLAIN("blue_lamp"), .light = {3, 5, 15}},
    [FWI_COAL_ORE] = {PLAIN("coal_ore")},
    [FWI_IRON_ORE] = {PLAIN("iron_ore")},
    [FWI_GOLD_ORE] = {PLAIN("gold_ore")},
    [FWI_DIAMOND_ORE] = {PLAIN("diamond_ore")},
    [FWI_GRANITE] = {PLAIN("granite")},
    [FWI_LIMESTONE] = {PLAIN("limestone")},
    [FWI_BASALT] = {PLAIN("basalt")},
    [FWI_CLAY] = {PLAIN("clay")},
    [FWI_MUD] = {PLAIN("mud")},
    [FWI_ICE] = {PLAIN("ice")},
    [FWI_RED_SAND] = {PLAIN("red_sand"), .falls = true},
    [FWI_RED_CLAYSTONE] = {PLAIN("red_claystone")},
    [FWI_ORANGE_CLAYSTONE] = {PLAIN("orange_claystone")},
    [FWI_YELLOW_CLAYSTONE] = {PLAIN("yellow_claystone")},
    [FWI_WHITE_CLAYSTONE] = {PLAIN("white_claystone")},
    [FWI_BROWN_CLAYSTONE] = {PLAIN("brown_claystone")},
    [FWI_PODZOL] = {TURF("podzol")},
    [FWI_MOSS] = {PLAIN("moss")},
    [FWI_TUNDRA_GRASS] = {TURF("tundra_grass")},
    [FWI_LUSH_GRASS] = {TURF("lush_grass")},
    [FWI_MOSSY_COBBLESTONE] = {PLAIN("mossy_cobblestone")},
    [FWI_COPPER_ORE] = {PLAIN("copper_ore")},
    [FWI_PINK_CORAL] = {PLAIN("pink_coral")},
    [FWI_YELLOW_CORAL] = {PLAIN("yellow_coral")},
    [FWI_PURPLE_CORAL] = {PLAIN("purple_coral")},
    [FWI_KELP] = {WATER_PLANT("kelp")},
    [FWI_SEAGRASS] = {WATER_PLANT("seagrass")},
    [FWI_SEA_FAN] = {WATER_PLANT("sea_fan")},
    [FWI_REEDS] = {PLANT("reeds")},
    [FWI_FERN] = {PLANT("fern")},
    [FWI_DRY_TALL_GRASS] = {PLANT("dry_tall_grass")},
    [FWI_HEATHER] = {PLANT("heather")},
    [FWI_CORNFLOWER] = {PLANT("cornflower")},
    [FWI_SPRUCE_LEAVES] = {LEAVES("spruce_leaves")},
    [FWI_ACACIA_LEAVES] = {LEAVES("acacia_leaves")},
    [FWI_JUNGLE_LEAVES] = {LEAVES("jungle_leaves")},
    [FWI_PALM_LEAVES] = {LEAVES("palm_leaves")},
    [FWI_WILLOW_LEAVES] = {LEAVES("willow_leaves")},
    [FWI_SPRUCE_LOG] = {TRUNK("spruce_log"), .shape = FW_BLOCK_LOG},
    [FWI_ACACIA_LOG] = {TRUNK("acacia_log"), .shape = FW_BLOCK_LOG},
    [FWI_JUNGLE_LOG] = {TRUNK("jungle_log"), .shape = FW_BLOCK_LOG},
    [FWI_PALM_LOG] = {TRUNK("palm_log"), .shape = FW_BLOCK_LOG},
    [FWI_WILLOW_LOG] = {TRUNK("willow_log"), .shape = FW_BLOCK_LOG},
};

const fw_block_desc *fw_builtin_block(uint32_t id)
{
    return id < FWI_BUILTIN_COUNT ? &blocks[id] : NULL;
}
