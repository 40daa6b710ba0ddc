/*
 * A billboard is three floats for its foot, and a word that has, from the lowest bit, 14 for the
 * logarithm of its size, 8 for its yaw, 6 for its impostor and 4 for its brightness.
 */
#include "gl/billboards.h"

#include "base/error.h"
#include "base/maths.h"

fw_result fwi_gl_billboards_set_impostors(fwi_gl_billboards *billboards,
                                          const fw_allocator *allocator, const fw_changes *changes,
                                          fw_error *error)
{
    const fw_result result =
        fwi_gl_quads_open(&billboards->quads, allocator, FWI_GL_BILLBOARD_BYTES, error);
    if (result != FW_OK)
        return result;
    if (!billboards->impostors)
        glGenTextures(1, &billboards->impostors);
    glBindTexture(GL_TEXTURE_2D_ARRAY, billboards->impostors);

    const fw_impostor *all = changes->impostors;
    const GLint levels = (GLint)all->level_count;
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, levels - 1);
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
    billboards->bytes = (uint64_t)width * (uint64_t)(height * count) * 8 * 4 / 3;
    GLint layers = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D_ARRAY, 0, GL_TEXTURE_DEPTH, &layers);
    return layers ? FW_OK
                  : FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the trees' impostors");
}

fw_result fwi_gl_billboards_add(fwi_gl_billboards *billboards, const fw_allocator *allocator,
                                const fw_mesh_info *mesh, void *staging, uint64_t coming,
                                fwi_range *out, fw_error *error)
{
    if (!billboards->bytes)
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
    return fwi_pool_add(&billboards->quads.pool, allocator, packed, mesh->billboard_count, coming,
                        out, error);
}

void fwi_gl_billboards_bind(fwi_gl_billboards *billboards, fw_quality quality)
{
    const bool low = quality == FW_QUALITY_LOW;
    const GLint filter = low ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    fwi_gl_quads_bind(&billboards->quads);
    glBindTexture(GL_TEXTURE_2D_ARRAY, billboards->impostors);
    if (billboards->filter != filter) {
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, low ? GL_NEAREST : GL_LINEAR);
        /* A narrow tree fills a square picture, and would take its level from its width alone. */
        glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_LOD_BIAS, -0.5f);
    }
    billboards->filter = filter;
}

void fwi_gl_billboards_destroy(fwi_gl_billboards *billboards, const fw_allocator *allocator)
{
    glDeleteTextures(1, &billboards->impostors);
    fwi_gl_quads_destroy(&billboards->quads, allocator);
}
