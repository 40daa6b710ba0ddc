/* Makes a texture of an MTL material's colour map and alpha map. */
#ifndef FWI_OBJ_TEXTURES_H
#define FWI_OBJ_TEXTURES_H

#include "io/model/obj/obj_materials.h"

/* Gives material `index` a texture, shared with another if it can be. False if memory ran out. */
bool fwi_mtl_assign_texture(fwi_model_builder *builder, fwi_mtl_material *materials,
                            uint32_t index);

#endif
