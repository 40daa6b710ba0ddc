/* The textures that every atlas has. */
#ifndef FWI_BUILTIN_TEXTURES_H
#define FWI_BUILTIN_TEXTURES_H

#include "assets/texture/brush.h"

#include <farwood/atlas.h>

enum { FWI_TEXTURE_MISSING = 0, FWI_FIRST_RELEASE_TEXTURES = 33, FWI_BUILTIN_TEXTURES = 96 };

typedef struct fwi_builtin_textures {
    fw_texture textures[FWI_BUILTIN_TEXTURES];
    fwi_canvas
        frames[FWI_BUILTIN_TEXTURES + FWI_WATER_FRAMES + FWI_LAVA_FRAMES - 2]; /* their pixels */
} fwi_builtin_textures;

void fwi_builtin_textures_paint(fwi_builtin_textures *out);

#endif
