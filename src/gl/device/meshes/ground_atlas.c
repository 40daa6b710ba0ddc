#include "gl/device/meshes/ground_atlas.h"

#include "base/error.h"

static uint32_t capacity(const fwi_gl_atlas *atlas, uint32_t width, uint32_t height)
{
    return width / (2 * atlas->map_size) * (height / atlas->map_size);
}

static GLuint make_texture(const fwi_gl_device *device, uint32_t width, uint32_t height)
{
    const GLuint texture = fwi_gl_bind_new_texture(GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    return fwi_gl_texture_if_stored(device, texture);
}

/* Sides stay powers of two, which keeps texture coordinates exact. */
static fw_result grow(fwi_gl_atlas *atlas, const fwi_gl_device *device, uint32_t more,
                      fw_error *error)
{
    const uint32_t before = capacity(atlas, atlas->width, atlas->height);
    uint32_t width = atlas->width ? atlas->width : 1024,
             height = atlas->height ? atlas->height : 512;
    while (capacity(atlas, width, height) < before + more && height < device->max_texture_side)
        *(width > height ? &height : &width) *= 2;

    if (!fwi_reserve(&device->allocator, &atlas->free_slots,
                     capacity(atlas, width, height) * sizeof(fwi_gl_atlas_slot)))
        return FWI_NO_MEMORY(error, "the renderer's atlas");
    const GLuint texture =
        capacity(atlas, width, height) > before ? make_texture(device, width, height) : 0;
    if (!texture)
        return FWI_FAIL(error, FW_ERROR_GL,
                        "OpenGL has no room for the maps of more than %u tiles; lower "
                        "view.memory_mb",
                        before);
    if (atlas->texture)
        fwi_gl_copy_into_bound_texture(atlas->texture, atlas->width, atlas->height);
    glDeleteTextures(1, &atlas->texture);

    /* Every slot that the old texture did not have is free. */
    const uint32_t side = atlas->map_size;
    for (uint32_t y = height / side * side; y > 0; y -= side)
        for (uint32_t x = width / (2 * side) * 2 * side; x > 0; x -= 2 * side)
            if (x > atlas->width || y > atlas->height)
                fwi_gl_atlas_remove(
                    atlas, (fwi_gl_atlas_slot){(uint16_t)(x - 2 * side), (uint16_t)(y - side)});
    atlas->texture = texture;
    atlas->width = width;
    atlas->height = height;
    return FW_OK;
}

fw_result fwi_gl_atlas_add(fwi_gl_atlas *atlas, const fwi_gl_device *device,
                           const fw_mesh_info *mesh, uint32_t pending, fwi_gl_atlas_slot *out,
                           fw_error *error)
{
    atlas->map_size = mesh->map_size; /* a view's maps are all of one size */
    if (atlas->free_count == 0) {
        const fw_result result = grow(atlas, device, 1 + pending, error);
        if (result != FW_OK)
            return result;
    }
    *out = ((fwi_gl_atlas_slot *)atlas->free_slots.data)[--atlas->free_count];
    const GLsizei side = (GLsizei)mesh->map_size;
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, out->x, out->y, side, side, GL_RGBA, GL_UNSIGNED_BYTE,
                    mesh->color_map);
    glTexSubImage2D(GL_TEXTURE_2D, 0, out->x + side, out->y, side, side, GL_RGBA, GL_UNSIGNED_BYTE,
                    mesh->normal_map);
    return FW_OK;
}

bool fwi_gl_atlas_is_empty(const fwi_gl_atlas *atlas)
{
    return !atlas->texture || atlas->free_count == capacity(atlas, atlas->width, atlas->height);
}

void fwi_gl_atlas_remove(fwi_gl_atlas *atlas, fwi_gl_atlas_slot slot)
{
    ((fwi_gl_atlas_slot *)atlas->free_slots.data)[atlas->free_count++] = slot;
}

uint64_t fwi_gl_atlas_bytes(const fwi_gl_atlas *atlas)
{
    return (uint64_t)atlas->width * atlas->height * 4;
}

void fwi_gl_atlas_destroy(fwi_gl_atlas *atlas, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteTextures(1, &atlas->texture);
    fwi_free(device->allocator, atlas->free_slots.data);
}
