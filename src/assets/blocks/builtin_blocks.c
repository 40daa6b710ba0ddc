#include "assets/blocks/builtin_blocks.h"

#include <farwood/blocks.h>

#define ALL(texture) .textures = {texture, texture, texture, texture, texture, texture}
#define CAPPED(side, bottom, top) .textures = {side, side, bottom, top, side, side}
#define PLAIN(name) name, ALL(name)
#define PLANT(name) name, FW_LOOK_CROSS, .passable = true, ALL(name)
#define LEAVES(name) name, FW_LOOK_CUT_OUT, ALL(name)
#define TRUNK(name) name, CAPPED(name, name "_top", name "_top")

static const fw_block_desc blocks[FWI_BUILTIN_COUNT] = {
    [FW_AIR] = {"air", FW_LOOK_INVISIBLE, .passable = true},
    [FWI_STONE] = {PLAIN("stone")},
    [FWI_SLATE] = {PLAIN("slate")},
    [FWI_DIRT] = {PLAIN("dirt")},
    [FWI_GRASS] = {"grass", CAPPED("grass_side", "dirt", "grass")},
    [FWI_DRY_GRASS] = {"dry_grass", CAPPED("dry_grass_side", "dirt", "dry_grass")},
    [FWI_SAND] = {PLAIN("sand")},
    [FWI_SANDSTONE] = {PLAIN("sandstone")},
    [FWI_GRAVEL] = {PLAIN("gravel")},
    [FWI_SNOW] = {PLAIN("snow")},
    [FWI_WATER] = {"water", FW_LOOK_TRANSLUCENT, .passable = true, ALL("water"), .liquid = true},
    [FWI_TALL_GRASS] = {PLANT("tall_grass")},
    [FWI_POPPY] = {PLANT("poppy")},
    [FWI_BUTTERCUP] = {PLANT("buttercup")},
    [FWI_SHRUB] = {PLANT("shrub")},
    [FWI_OAK_LEAVES] = {LEAVES("oak_leaves")},
    [FWI_BIRCH_LEAVES] = {LEAVES("birch_leaves")},
    [FWI_PINE_LEAVES] = {LEAVES("pine_leaves")},
    [FWI_CACTUS] = {TRUNK("cactus")},
    [FWI_OAK_LOG] = {TRUNK("oak_log")},
    [FWI_BIRCH_LOG] = {TRUNK("birch_log")},
    [FWI_PINE_LOG] = {TRUNK("pine_log")},
    [FWI_PLANKS] = {PLAIN("planks")},
    [FWI_COBBLESTONE] = {PLAIN("cobblestone")},
    [FWI_BRICK] = {PLAIN("brick")},
    [FWI_GLASS] = {"glass", FW_LOOK_TRANSLUCENT, ALL("glass")},
};

const fw_block_desc *fw_builtin_block(uint32_t id)
{
    return id < FWI_BUILTIN_COUNT ? &blocks[id] : NULL;
}
