#include "assets/texture/builtin_textures.h"

#include "assets/texture/painters.h"
#include "base/memory.h"

typedef struct recipe {
    const char *name;
    fwi_painter *paint;
    fwi_ink ink;
    bool cut_out;
} recipe;

static void paint_checker(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y, (x / 8 + y / 8) % 2 ? (fwi_ink){0, 0, 0, 255} : ink);
}

/* The renderer brightens these by up to 1.2 in sunlight. */
static const recipe recipes[] = {
    [FWI_TEXTURE_MISSING] = {"missing", paint_checker, {255, 0, 255, 255}, false},
    {"white", fwi_fill_canvas, {255, 255, 255, 255}, false},
    {"stone", fwi_paint_stone, FWI_STONE_INK, false},
    {"slate", fwi_paint_slate, {88, 92, 100, 255}, false},
    {"dirt", fwi_paint_dirt, FWI_DIRT_INK, false},
    {"grass", fwi_paint_turf, {98, 146, 60, 255}, false},
    {"grass_side", fwi_paint_turf_side, {98, 146, 60, 255}, false},
    {"dry_grass", fwi_paint_turf, {156, 154, 78, 255}, false},
    {"dry_grass_side", fwi_paint_turf_side, {156, 154, 78, 255}, false},
    {"sand", fwi_paint_sand, {212, 196, 146, 255}, false},
    {"sandstone", fwi_paint_sandstone, {194, 150, 102, 255}, false},
    {"gravel", fwi_paint_gravel, {112, 110, 104, 255}, false},
    {"snow", fwi_paint_snow, {222, 227, 236, 255}, false},
    {"water", fwi_paint_water, {44, 116, 164, 150}, false},
    {"tall_grass", fwi_paint_tall_grass, {98, 148, 58, 255}, true},
    {"poppy", fwi_paint_poppy, {200, 44, 38, 255}, true},
    {"buttercup", fwi_paint_buttercup, {232, 196, 48, 255}, true},
    {"shrub", fwi_paint_shrub, {122, 90, 54, 255}, true},
    {"oak_leaves", fwi_paint_broad_leaves, {62, 112, 44, 255}, true},
    {"birch_leaves", fwi_paint_small_leaves, {112, 146, 56, 255}, true},
    {"pine_leaves", fwi_paint_needles, {40, 84, 54, 255}, true},
    {"cactus", fwi_paint_cactus, {74, 126, 66, 255}, false},
    {"cactus_top", fwi_paint_cactus_top, {80, 134, 70, 255}, false},
    {"oak_log", fwi_paint_furrowed_bark, {102, 78, 52, 255}, false},
    {"oak_log_top", fwi_paint_rings, {102, 78, 52, 255}, false},
    {"birch_log", fwi_paint_birch_bark, {204, 202, 190, 255}, false},
    {"birch_log_top", fwi_paint_rings, {204, 202, 190, 255}, false},
    {"pine_log", fwi_paint_scaly_bark, {88, 60, 44, 255}, false},
    {"pine_log_top", fwi_paint_rings, {88, 60, 44, 255}, false},
    {"planks", fwi_paint_planks, {166, 128, 80, 255}, false},
    {"cobblestone", fwi_paint_cobblestone, {118, 117, 114, 255}, false},
    {"brick", fwi_paint_brick, {152, 78, 60, 255}, false},
    {"glass", fwi_paint_glass, {190, 218, 228, 50}, false},
    [FWI_FIRST_RELEASE_TEXTURES] = {"torch", fwi_paint_torch, {128, 94, 56, 255}, true},
    {"lava", fwi_paint_lava, {234, 100, 20, 255}, false},
    {"door_top", fwi_paint_door_top, {146, 104, 62, 255}, true},
    {"door_bottom", fwi_paint_door_bottom, {146, 104, 62, 255}, true},
    {"ladder", fwi_paint_ladder, {140, 104, 62, 255}, true},
    {"chest_top", fwi_paint_chest_top, {162, 112, 56, 255}, false},
    {"chest_side", fwi_paint_chest_side, {162, 112, 56, 255}, false},
    {"chest_front", fwi_paint_chest_front, {162, 112, 56, 255}, false},
    {"lamp", fwi_paint_lamp, {238, 226, 190, 255}, false},
    {"red_lamp", fwi_paint_lamp, {226, 52, 44, 255}, false},
    {"green_lamp", fwi_paint_lamp, {60, 200, 76, 255}, false},
    {"blue_lamp", fwi_paint_lamp, {60, 108, 236, 255}, false},
    {"coal_ore", fwi_paint_ore, {44, 44, 48, 255}, false},
    {"iron_ore", fwi_paint_ore, {196, 146, 112, 255}, false},
    {"gold_ore", fwi_paint_ore, {232, 190, 56, 255}, false},
    {"diamond_ore", fwi_paint_ore, {98, 214, 218, 255}, false},
    {"granite", fwi_paint_granite, {142, 126, 120, 255}, false},
    {"limestone", fwi_paint_limestone, {168, 164, 150, 255}, false},
    {"basalt", fwi_paint_basalt, {66, 66, 72, 255}, false},
    {"clay", fwi_paint_clay, {146, 148, 156, 255}, false},
    {"mud", fwi_paint_mud, {82, 68, 54, 255}, false},
    {"ice", fwi_paint_ice, {166, 200, 230, 255}, false},
    {"red_sand", fwi_paint_sand, {196, 124, 72, 255}, false},
    {"red_claystone", fwi_paint_claystone, {156, 80, 56, 255}, false},
    {"orange_claystone", fwi_paint_claystone, {186, 112, 64, 255}, false},
    {"yellow_claystone", fwi_paint_claystone, {200, 156, 92, 255}, false},
    {"white_claystone", fwi_paint_claystone, {208, 186, 160, 255}, false},
    {"brown_claystone", fwi_paint_claystone, {116, 76, 56, 255}, false},
    {"podzol", fwi_paint_litter, {78, 96, 50, 255}, false},
    {"podzol_side", fwi_paint_turf_side, {78, 96, 50, 255}, false},
    {"moss", fwi_paint_moss, {78, 110, 52, 255}, false},
    {"tundra_grass", fwi_paint_turf, {128, 130, 92, 255}, false},
    {"tundra_grass_side", fwi_paint_turf_side, {128, 130, 92, 255}, false},
    {"lush_grass", fwi_paint_turf, {66, 134, 50, 255}, false},
    {"lush_grass_side", fwi_paint_turf_side, {66, 134, 50, 255}, false},
    {"mossy_cobblestone", fwi_paint_mossy_cobblestone, {84, 116, 56, 255}, false},
    {"copper_ore", fwi_paint_ore, {72, 164, 136, 255}, false},
    {"pink_coral", fwi_paint_coral, {218, 108, 136, 255}, false},
    {"yellow_coral", fwi_paint_coral, {216, 186, 76, 255}, false},
    {"purple_coral", fwi_paint_coral, {146, 90, 186, 255}, false},
    {"kelp", fwi_paint_kelp, {92, 118, 44, 255}, true},
    {"seagrass", fwi_paint_tall_grass, {52, 134, 84, 255}, true},
    {"sea_fan", fwi_paint_sea_fan, {222, 88, 70, 255}, true},
    {"reeds", fwi_paint_reeds, {122, 146, 72, 255}, true},
    {"fern", fwi_paint_fern, {66, 124, 56, 255}, true},
    {"dry_tall_grass", fwi_paint_tall_grass, {178, 164, 90, 255}, true},
    {"heather", fwi_paint_heather, {160, 96, 164, 255}, true},
    {"cornflower", fwi_paint_cornflower, {76, 108, 214, 255}, true},
    {"spruce_leaves", fwi_paint_needles, {36, 70, 58, 255}, true},
    {"acacia_leaves", fwi_paint_small_leaves, {104, 126, 50, 255}, true},
    {"jungle_leaves", fwi_paint_broad_leaves, {42, 108, 42, 255}, true},
    {"palm_leaves", fwi_paint_fronds, {76, 134, 50, 255}, true},
    {"willow_leaves", fwi_paint_hanging_leaves, {114, 146, 84, 255}, true},
    {"spruce_log", fwi_paint_scaly_bark, {68, 52, 42, 255}, false},
    {"spruce_log_top", fwi_paint_rings, {68, 52, 42, 255}, false},
    {"acacia_log", fwi_paint_furrowed_bark, {112, 100, 88, 255}, false},
    {"acacia_log_top", fwi_paint_rings, {112, 100, 88, 255}, false},
    {"jungle_log", fwi_paint_scaly_bark, {104, 90, 58, 255}, false},
    {"jungle_log_top", fwi_paint_rings, {104, 90, 58, 255}, false},
    {"palm_log", fwi_paint_ringed_bark, {142, 116, 80, 255}, false},
    {"palm_log_top", fwi_paint_rings, {142, 116, 80, 255}, false},
    {"willow_log", fwi_paint_furrowed_bark, {96, 88, 68, 255}, false},
    {"willow_log_top", fwi_paint_rings, {96, 88, 68, 255}, false},
};

_Static_assert(FWI_COUNT(recipes) == FWI_BUILTIN_TEXTURES, "count the recipes");

void fwi_builtin_textures_paint(fwi_builtin_textures *out)
{
    memset(out->frames, 0, sizeof out->frames);
    fwi_canvas *canvas = out->frames;
    for (size_t i = 0; i < FWI_BUILTIN_TEXTURES; i++) {
        const recipe *r = &recipes[i];
        const uint32_t frames = r->paint == fwi_paint_water  ? FWI_WATER_FRAMES
                                : r->paint == fwi_paint_lava ? FWI_LAVA_FRAMES
                                                             : 1;
        r->paint(canvas, r->ink);
        const fw_image image = {(const uint8_t *)canvas, FWI_CANVAS, FWI_CANVAS * frames};
        out->textures[i] = (fw_texture){r->name, image, r->cut_out};
        canvas += frames;
    }
}
