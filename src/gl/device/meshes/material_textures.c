#include "gl/device/meshes/material_textures.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

/* The shader's pattern of shifts repeats after this many textures, so the eye's place can wrap. */
#define REPEATS_IN_PERIOD 256.0

enum { LOW_QUALITY_SIDE = 512 };

static bool create_array(fwi_gl_material_textures *textures, const fwi_gl_device *device,
                         const fw_frame *frame)
{
    uint32_t count, side = 1, layers = 0;
    const fw_material *materials = fw_world_materials(frame->world, &count);
    for (uint32_t id = 0; id < count; id++) {
        side = fwi_maxu(side, materials[id].texture_side);
        layers += materials[id].texture_side > 0;
    }
    side = frame->quality == FW_QUALITY_LOW ? fwi_minu(side, LOW_QUALITY_SIDE) : side;

    GLuint array;
    glGenTextures(1, &array);
    glBindTexture(GL_TEXTURE_2D_ARRAY, array);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    frame->quality == FW_QUALITY_LOW ? GL_LINEAR_MIPMAP_NEAREST
                                                     : GL_LINEAR_MIPMAP_LINEAR);
    if (!device->software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    for (GLint level = 0; side >> level; level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, (GLsizei)(side >> level),
                     (GLsizei)(side >> level), (GLsizei)layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (!fwi_gl_texture_is_stored(device, GL_TEXTURE_2D_ARRAY, array)) {
        glDeleteTextures(1, &array);
        return false;
    }
    textures->array = array;
    textures->side = side;
    textures->layer_count = layers;
    return true;
}

/* Rounding goes up and down in turn, or the last levels would be brighter than the mean. */
static void halve_in_place(uint8_t *pixels, size_t side, int rounding)
{
    for (size_t y = 0; y < side / 2; y++) {
        const uint8_t *upper = &pixels[8 * y * side], *lower = upper + 4 * side;
        for (size_t n = 0; n < 2 * side; n++) {
            const size_t from = n + (n & ~(size_t)3);
            pixels[2 * y * side + n] = (uint8_t)((upper[from] + upper[from + 4] + lower[from] +
                                                  lower[from + 4] + rounding) /
                                                 4);
        }
    }
}

static fw_result load_layer(fwi_gl_material_textures *textures, const fwi_gl_device *device,
                            const fw_frame *frame, uint32_t id, uint32_t layer, fw_error *error)
{
    if (!textures->array && !create_array(textures, device, frame))
        return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the textures of materials");
    uint8_t *pixels = fwi_alloc(&device->allocator, (size_t)textures->side * textures->side * 4);
    if (!pixels)
        return FWI_NO_MEMORY(error, "a material's texture");
    const fw_result result =
        fw_world_material_texture(frame->world, id, textures->side, pixels, error);
    glBindTexture(GL_TEXTURE_2D_ARRAY, textures->array);
    for (uint32_t level = 0, side = textures->side; result == FW_OK && side; level++, side /= 2) {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, (GLint)level, 0, 0, (GLint)layer, (GLsizei)side,
                        (GLsizei)side, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        halve_in_place(pixels, side, 1 + (int)level % 2);
    }
    fwi_free(device->allocator, pixels);
    textures->loaded |= (uint64_t)(result == FW_OK) << id;
    return result;
}

static float in_repeats(double metres, double size)
{
    const double repeats = metres / size;
    return (float)(repeats - REPEATS_IN_PERIOD * floor(repeats / REPEATS_IN_PERIOD));
}

static fwi_gl_material_row make_row(const fw_material *m, uint32_t layer, fw_vec3 eye)
{
    const float color = (float)(m->color[0] | m->color[1] << 8 | m->color[2] << 16);
    const double wide = m->texture_width, tall = m->texture_height;
    if (!m->texture_side)
        return (fwi_gl_material_row){color, .traits = m->bare};
    return (fwi_gl_material_row){color,
                                 {(float)(1 / wide), (float)(1 / tall)},
                                 (float)(m->bare + 2u * m->regular + 4 * (layer + 1)),
                                 {in_repeats(eye.x, wide), in_repeats(eye.z, wide),
                                  in_repeats(eye.z, tall), in_repeats(-eye.y, tall)}};
}

fw_result fwi_gl_material_textures_update(fwi_gl_material_textures *textures,
                                          const fwi_gl_device *device, const fw_frame *frame,
                                          fw_error *error)
{
    uint32_t count;
    const fw_material *materials = fw_world_materials(frame->world, &count);
    fw_result result = FW_OK;
    for (uint32_t id = 0, layer = 0; id < count && result == FW_OK; id++) {
        textures->rows[id] = make_row(&materials[id], layer, frame->camera.position);
        if (!materials[id].texture_side)
            continue;
        if ((textures->wanted & ~textures->loaded) >> id & 1)
            result = load_layer(textures, device, frame, id, layer, error);
        layer++;
    }
    return result;
}

void fwi_gl_material_textures_drop(fwi_gl_material_textures *textures, const fwi_gl_device *device)
{
    if (textures->array && !device->lost)
        glDeleteTextures(1, &textures->array);
    *textures = (fwi_gl_material_textures){0};
}

uint64_t fwi_gl_material_textures_bytes(const fwi_gl_material_textures *textures)
{
    return (uint64_t)textures->side * textures->side * textures->layer_count * 4 * 4 / 3;
}
