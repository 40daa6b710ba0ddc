/* One function for each kind of built-in texture. Light falls from the top left. */
#ifndef FWI_PAINTERS_H
#define FWI_PAINTERS_H

#include "assets/texture/brush.h"

#define FWI_DIRT_INK                                                                               \
    {                                                                                              \
        122, 90, 62, 255                                                                           \
    }

#define FWI_STONE_INK                                                                              \
    {                                                                                              \
        126, 125, 122, 255                                                                         \
    }

/* The canvas starts transparent. `ink` is the main colour. */
typedef void fwi_painter(fwi_canvas *c, fwi_ink ink);

/* paint_ground.c. Water fills FWI_WATER_FRAMES canvases. */
fwi_painter fwi_paint_stone, fwi_paint_slate, fwi_paint_dirt, fwi_paint_turf, fwi_paint_turf_side,
    fwi_paint_sand, fwi_paint_sandstone, fwi_paint_gravel, fwi_paint_snow, fwi_paint_water,
    fwi_paint_granite, fwi_paint_limestone, fwi_paint_basalt, fwi_paint_clay, fwi_paint_mud,
    fwi_paint_ice, fwi_paint_claystone, fwi_paint_litter, fwi_paint_moss, fwi_paint_coral;

/* paint_plants.c */
fwi_painter fwi_paint_tall_grass, fwi_paint_poppy, fwi_paint_buttercup, fwi_paint_shrub,
    fwi_paint_cactus, fwi_paint_cactus_top, fwi_paint_kelp, fwi_paint_sea_fan, fwi_paint_reeds,
    fwi_paint_fern, fwi_paint_heather, fwi_paint_cornflower;

/* paint_trees.c. Rings take the colour of their bark. */
fwi_painter fwi_paint_broad_leaves, fwi_paint_small_leaves, fwi_paint_needles,
    fwi_paint_furrowed_bark, fwi_paint_birch_bark, fwi_paint_scaly_bark, fwi_paint_rings,
    fwi_paint_fronds, fwi_paint_hanging_leaves, fwi_paint_ringed_bark;

/* paint_building.c */
fwi_painter fwi_paint_planks, fwi_paint_cobblestone, fwi_paint_brick, fwi_paint_glass,
    fwi_paint_mossy_cobblestone;

/* paint_furnishings.c. Lava fills FWI_LAVA_FRAMES canvases. */
fwi_painter fwi_paint_torch, fwi_paint_lava, fwi_paint_door_top, fwi_paint_door_bottom,
    fwi_paint_ladder, fwi_paint_chest_top, fwi_paint_chest_side, fwi_paint_chest_front,
    fwi_paint_lamp, fwi_paint_ore;

#endif
