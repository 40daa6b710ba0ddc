/*
 * The textures of a world's materials, as the layers of one array. A layer is filled when a tile
 * first uses its material.
 */
#ifndef FWI_GL_MATERIAL_TEXTURES_H
#define FWI_GL_MATERIAL_TEXTURES_H

#include <farwood/materials.h>

#include "gl/device/device.h"

/* ground_materials.glsl reads this layout. */
typedef struct fwi_gl_material_row {
    float color;        /* 24 bits */
    float frequency[2]; /* repeats in a metre, across and down the texture */
    float traits;       /* 1 if it is bare, 2 if regular, and 4 times one more than its layer */
    float origin[4];    /* the eye in repeats, wrapped: x and z across, and z and -y down */
} fwi_gl_material_row;

/* Start from zero. Only material_textures.c changes these fields, apart from `wanted`. */
typedef struct fwi_gl_material_textures {
    GLuint array;
    uint32_t side, layer_count;
    uint64_t wanted, loaded; /* a bit for each material */
    fwi_gl_material_row rows[FW_MAX_WORLD_MATERIALS];
} fwi_gl_material_textures;

/* Loads those that are wanted, and sets the rows for the frame's eye. The frame has a world. */
fw_result fwi_gl_material_textures_update(fwi_gl_material_textures *textures,
                                          const fwi_gl_device *device, const fw_frame *frame,
                                          fw_error *error);

/* For another world, or for good. */
void fwi_gl_material_textures_drop(fwi_gl_material_textures *textures, const fwi_gl_device *device);

uint64_t fwi_gl_material_textures_bytes(const fwi_gl_material_textures *textures);

#endif
