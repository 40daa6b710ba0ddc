/*
 * billboard.vert.glsl reads this layout. A billboard is three floats for the position of its foot,
 * and one word. From the lowest bit, the word has 14 bits for the logarithm of the size, 8 for the
 * yaw, 6 for the impostor and 4 for the brightness.
 */
#include "gl/device/meshes/billboard_store.h"

#include "base/error.h"
#include "base/maths.h"

fw_result fwi_gl_billboards_set_impostors(fwi_gl_billboards *billboards,
                                          const fwi_gl_device *device, const fw_changes *changes,
                                          fw_error *error)
{
    const fw_result result =
        fwi_gl_quads_open(&billboards->quads, device, FWI_GL_BILLBOARD_BYTES, error);
    if (result != FW_OK)
        return result;
    if (!billboards->impostors)
        glGenTextures(1, &billboards->impostors);
    glBindTexture(GL_TEXTURE_2D_ARRAY, billboards->impostors);

    const fw_impostor *all = changes->impostors;
    const GLint levels = (GLint)all->level_count;
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, levels - 1);
    /* A narrow tree is stretched over a square image, so its mipmap would be too coarse. */
    if (!device->es) /* there billboard.frag.glsl adds the same bias */
        glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_LOD_BIAS, -0.5f);
    const GLsizei width = (GLsizei)(all->cell_size * all->columns),
                  height = (GLsizei)(all->cell_size * all->rows);
    const GLsizei count = (GLsizei)fwi_minu(changes->impostor_count, FW_MAX_SPECIES);
    for (GLint level = 0; level < levels; level++) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, width >> level, height >> level,
                     2 * count, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        for (GLint layer = 0; layer < 2 * count; layer++)
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, width >> level,
                            height >> level, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            layer & 1 ? all[layer / 2].normals[level]
                                      : all[layer / 2].colors[level]);
    }
    for (GLsizei i = 0; i < count; i++)
        billboards->radii[i] = all[i].radius;
    billboards->impostor_bytes = (uint64_t)width * (uint64_t)(height * count) * 8 * 4 / 3;
    return fwi_gl_texture_is_stored(device, GL_TEXTURE_2D_ARRAY, billboards->impostors)
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the trees' impostors");
}

fw_result fwi_gl_billboards_add(fwi_gl_billboards *billboards, const fwi_gl_device *device,
                                const fw_mesh_info *mesh, void *staging, uint64_t pending,
                                fwi_gl_range *out, fw_error *error)
{
    if (!billboards->impostor_bytes)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "the renderer lacks the impostors, which an earlier update brought");
    uint32_t(*packed)[4] = staging;
    for (uint32_t i = 0; i < mesh->billboard_count; i++) {
        const fw_billboard *b = &mesh->billboards[i];
        memcpy(packed[i], b->position, sizeof b->position);
        packed[i][3] = (uint32_t)fwi_clamp((log2f(b->size) + 5) * 1024 + 0.5, 0, 16383) |
                       ((uint32_t)fwi_floor(b->yaw / 360.0 * 256 + 0.5) & 255) << 14 |
                       b->impostor << 22 |
                       (uint32_t)fwi_clamp((b->brightness - 0.75) * 30 + 0.5, 0, 15) << 28;
    }
    return fwi_gl_quads_add(&billboards->quads, device, packed, mesh->billboard_count, pending, out,
                            error);
}

void fwi_gl_billboards_remove(fwi_gl_billboards *billboards, fwi_gl_range range)
{
    fwi_gl_quads_remove(&billboards->quads, range);
}

bool fwi_gl_billboards_bind(fwi_gl_billboards *billboards, fw_quality quality)
{
    if (!fwi_gl_quads_have_storage(&billboards->quads))
        return false;
    const bool low = quality == FW_QUALITY_LOW;
    const GLint filter = low ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    fwi_gl_quads_bind(&billboards->quads);
    glBindTexture(GL_TEXTURE_2D_ARRAY, billboards->impostors);
    if (billboards->filter != filter) {
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, low ? GL_NEAREST : GL_LINEAR);
    }
    billboards->filter = filter;
    return true;
}

uint64_t fwi_gl_billboards_bytes(const fwi_gl_billboards *billboards)
{
    return fwi_gl_quads_bytes(&billboards->quads) + billboards->impostor_bytes;
}

void fwi_gl_billboards_destroy(fwi_gl_billboards *billboards, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteTextures(1, &billboards->impostors);
    fwi_gl_quads_destroy(&billboards->quads, device);
}
