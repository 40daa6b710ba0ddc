/* One function for each built-in shape. Each draws the sketch's current tier, about 1 tall. */
#ifndef FWI_SHAPES_H
#define FWI_SHAPES_H

#include "assets/model/sketch.h"

typedef void fwi_shaper(fwi_sketch *s);

/* shape_broadleaves.c */
fwi_shaper fwi_shape_oak, fwi_shape_birch, fwi_shape_poplar, fwi_shape_bush;

/* shape_plants.c */
fwi_shaper fwi_shape_pine, fwi_shape_spruce, fwi_shape_palm, fwi_shape_cactus, fwi_shape_grass;

/* shape_wilds.c */
fwi_shaper fwi_shape_acacia, fwi_shape_kapok, fwi_shape_willow, fwi_shape_dead_tree;
fwi_shaper fwi_shape_sagebrush, fwi_shape_fern, fwi_shape_reeds;

/* shape_props.c */
fwi_shaper fwi_shape_rock, fwi_shape_tent, fwi_shape_campfire;

#endif
