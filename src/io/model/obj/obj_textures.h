/* Makes a texture of an MTL material's colour map and alpha map. */
#ifndef FWI_OBJ_TEXTURES_H
#define FWI_OBJ_TEXTURES_H

#include "io/model/obj/obj_materials.h"

/* Shares a texture of another of the materials, or adds one. False when memory runs out. */
bool fwi_mtl_give_texture(fwi_soup *soup, fwi_mtl_material *materials, uint32_t index);

#endif
