#include "gl/device/meshes/ground_atlas.h"

#include "base/error.h"
#include "base/ground_layout.h"
#include "base/maths.h"

enum { COLOR_BYTES = 4, NORMAL_BYTES = 2 };
_Static_assert(COLOR_BYTES + NORMAL_BYTES == FWI_GROUND_TEXEL_BYTES, "a view counts these");

static uint32_t capacity(const fwi_gl_atlas *atlas, uint32_t width, uint32_t height)
{
    return width / atlas->map_size * (height / atlas->map_size);
}

/* Returns a larger copy of `old`, which may be 0. Returns 0 if the driver is out of memory. */
static GLuint enlarge(const fwi_gl_atlas *atlas, const fwi_gl_device *device, GLuint old,
                      GLenum layout, uint32_t width, uint32_t height)
{
    const GLuint texture = fwi_gl_bind_new_texture(GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, layout == GL_RG ? GL_RG8 : GL_RGBA8, (GLsizei)width,
                 (GLsizei)height, 0, layout, GL_UNSIGNED_BYTE, NULL);
    if (!fwi_gl_texture_if_stored(device, texture))
        return 0;
    if (old)
        fwi_gl_copy_into_bound_texture(old, atlas->width, atlas->height);
    return texture;
}

/* Doubling a large atlas would waste hundreds of megabytes. */
static uint32_t next_side(const fwi_gl_device *device, uint32_t side)
{
    return fwi_minu(side + (side < 4096 ? side : side / 4096 * 1024), device->max_texture_side);
}

static fw_result grow(fwi_gl_atlas *atlas, const fwi_gl_device *device, uint32_t more,
                      fw_error *error)
{
    const uint32_t before = capacity(atlas, atlas->width, atlas->height);
    uint32_t width = atlas->width ? atlas->width : 512,
             height = atlas->height ? atlas->height : 512;
    while (capacity(atlas, width, height) < before + more + more / 8 &&
           height < device->max_texture_side) {
        uint32_t *side = width > height ? &height : &width;
        *side = next_side(device, *side);
    }

    if (!fwi_reserve(&device->allocator, &atlas->free_slots,
                     capacity(atlas, width, height) * sizeof(fwi_gl_atlas_slot)))
        return FWI_NO_MEMORY(error, "the renderer's atlas");
    const GLuint colors = capacity(atlas, width, height) > before
                              ? enlarge(atlas, device, atlas->colors, GL_RGBA, width, height)
                              : 0;
    const GLuint normals =
        colors ? enlarge(atlas, device, atlas->normals, GL_RG, width, height) : 0;
    if (!normals) {
        glDeleteTextures(1, &colors);
        return FWI_FAIL(error, FW_ERROR_GL,
                        "OpenGL has no room for the maps of more than %u tiles; lower "
                        "view.memory_mb",
                        before);
    }
    glDeleteTextures(2, (GLuint[]){atlas->colors, atlas->normals});

    /* Every slot that the old textures did not have is free. */
    const uint32_t side = atlas->map_size;
    for (uint32_t y = height / side * side; y > 0; y -= side)
        for (uint32_t x = width / side * side; x > 0; x -= side)
            if (x > atlas->width || y > atlas->height)
                fwi_gl_atlas_remove(
                    atlas, (fwi_gl_atlas_slot){(uint16_t)(x - side), (uint16_t)(y - side)});
    atlas->colors = colors;
    atlas->normals = normals;
    atlas->width = width;
    atlas->height = height;
    return FW_OK;
}

size_t fwi_gl_atlas_staging_bytes(uint32_t map_size)
{
    return (size_t)map_size * map_size * COLOR_BYTES;
}

/* Every supported processor is little-endian. */
static uint32_t texel_at(const uint8_t *map, size_t index)
{
    uint32_t texel;
    memcpy(&texel, map + 4 * index, sizeof texel);
    return texel;
}

static void pack_colors(const fw_mesh_info *mesh, uint32_t *restrict out)
{
    const size_t count = (size_t)mesh->map_size * mesh->map_size;
    for (size_t i = 0; i < count; i++)
        out[i] = (texel_at(mesh->color_map, i) & 0xffffffu) |
                 (texel_at(mesh->normal_map, i) & 0xff000000u);
}

/*
 * The ground never faces down, so its normals are projected onto the upper half of an octahedron,
 * which is turned to fill a square. Two bytes are then about as precise as three, even on a
 * cliff. ground.frag.glsl reverses this.
 */
static void pack_normals(const fw_mesh_info *mesh, uint16_t *restrict out)
{
    const size_t count = (size_t)mesh->map_size * mesh->map_size;
    for (size_t i = 0; i < count; i++) {
        const int32_t texel = (int32_t)(texel_at(mesh->normal_map, i) & 0xffffffu);
        const float x = (float)(texel & 255) - 127.5f, y = (float)(texel >> 8 & 255) - 127.5f,
                    z = (float)(texel >> 16) - 127.5f;
        const float scale = 127 / (fabsf(x) + fabsf(y) + fabsf(z));
        out[i] = (uint16_t)((int32_t)((x + z) * scale + 128.5f) |
                            (int32_t)((x - z) * scale + 128.5f) << 8);
    }
}

static void upload(GLuint texture, GLenum layout, fwi_gl_atlas_slot slot, uint32_t side,
                   const void *texels)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, slot.x, slot.y, (GLsizei)side, (GLsizei)side, layout,
                    GL_UNSIGNED_BYTE, texels);
}

fw_result fwi_gl_atlas_add(fwi_gl_atlas *atlas, const fwi_gl_device *device,
                           const fw_mesh_info *mesh, void *staging, uint32_t pending,
                           fwi_gl_atlas_slot *out, fw_error *error)
{
    atlas->map_size = mesh->map_size; /* a view's maps are all of one size */
    if (atlas->free_count == 0) {
        const fw_result result = grow(atlas, device, 1 + pending, error);
        if (result != FW_OK)
            return result;
    }
    *out = ((fwi_gl_atlas_slot *)atlas->free_slots.data)[--atlas->free_count];
    pack_colors(mesh, staging);
    upload(atlas->colors, GL_RGBA, *out, mesh->map_size, staging);
    pack_normals(mesh, staging);
    glPixelStorei(GL_UNPACK_ALIGNMENT, NORMAL_BYTES);
    upload(atlas->normals, GL_RG, *out, mesh->map_size, staging);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    return FW_OK;
}

bool fwi_gl_atlas_bind(const fwi_gl_atlas *atlas)
{
    if (!atlas->colors)
        return false;
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_GROUND_NORMALS);
    glBindTexture(GL_TEXTURE_2D, atlas->normals);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, atlas->colors);
    return true;
}

bool fwi_gl_atlas_is_empty(const fwi_gl_atlas *atlas)
{
    return !atlas->colors || atlas->free_count == capacity(atlas, atlas->width, atlas->height);
}

void fwi_gl_atlas_remove(fwi_gl_atlas *atlas, fwi_gl_atlas_slot slot)
{
    ((fwi_gl_atlas_slot *)atlas->free_slots.data)[atlas->free_count++] = slot;
}

uint64_t fwi_gl_atlas_bytes(const fwi_gl_atlas *atlas)
{
    return (uint64_t)atlas->width * atlas->height * FWI_GROUND_TEXEL_BYTES;
}

void fwi_gl_atlas_destroy(fwi_gl_atlas *atlas, const fwi_gl_device *device)
{
    if (!device->lost)
        glDeleteTextures(2, (GLuint[]){atlas->colors, atlas->normals});
    fwi_free(device->allocator, atlas->free_slots.data);
}
