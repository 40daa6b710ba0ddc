#include "gl/figures/figure_store.h"

#include "base/error.h"
#include "gl/device/meshes/cutout_texture.h"

static void release(fwi_gl_stored_figure *stored, const fwi_gl_device *device)
{
    if (!device->lost) {
        glDeleteVertexArrays(1, &stored->vertex_array);
        glDeleteBuffers(2, (GLuint[]){stored->vertices, stored->indices});
        glDeleteTextures(2, (GLuint[]){stored->texture, stored->transforms});
    }
    fwi_free(device->allocator, stored->animations);
    *stored = (fwi_gl_stored_figure){.id = stored->id};
}

void fwi_gl_figure_store_destroy(fwi_gl_figure_store *store, const fwi_gl_device *device)
{
    fwi_gl_stored_figure *slots = store->slots.data;
    for (uint32_t i = 0; i < store->slot_count; i++)
        release(&slots[i], device);
    fwi_free(device->allocator, slots);
}

static fw_result no_room(fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the figure");
}

/* The locations are those of figure.vert.glsl. */
static void point_at_vertices(void)
{
    static const struct {
        GLint size;
        GLenum type;
        GLboolean normalized;
        size_t offset;
    } attributes[] = {{3, GL_FLOAT, GL_FALSE, offsetof(fwi_gl_figure_vertex, position)},
                      {3, GL_BYTE, GL_TRUE, offsetof(fwi_gl_figure_vertex, normal)},
                      {4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(fwi_gl_figure_vertex, color)},
                      {2, GL_FLOAT, GL_FALSE, offsetof(fwi_gl_figure_vertex, uv)},
                      {4, GL_UNSIGNED_BYTE, GL_FALSE, offsetof(fwi_gl_figure_vertex, skin.joints)},
                      {4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(fwi_gl_figure_vertex, skin.weights)}};
    for (GLuint i = 0; i < FWI_COUNT(attributes); i++) {
        glVertexAttribPointer(i, attributes[i].size, attributes[i].type, attributes[i].normalized,
                              sizeof(fwi_gl_figure_vertex),
                              fwi_gl_buffer_offset(attributes[i].offset));
        glEnableVertexAttribArray(i);
    }
    for (GLuint i = 0; i < FWI_GL_FIGURE_INSTANCE_ATTRIBUTES; i++) {
        glEnableVertexAttribArray(FWI_GL_FIGURE_VERTEX_ATTRIBUTES + i);
        glVertexAttribDivisor(FWI_GL_FIGURE_VERTEX_ATTRIBUTES + i, 1);
    }
}

static fw_result store_mesh(fwi_gl_stored_figure *stored, const fwi_gl_device *device,
                            const fw_figure *figure, fw_error *error)
{
    fwi_gl_figure_mesh mesh;
    if (!fwi_gl_figure_mesh_build(&device->allocator, figure, &mesh))
        return FWI_NO_MEMORY(error, "the figure's vertices");
    const size_t vertex_bytes = mesh.vertex_count * sizeof *mesh.vertices,
                 index_bytes = mesh.index_count * sizeof *mesh.indices;
    memcpy(stored->tiers, mesh.tiers, sizeof stored->tiers);
    stored->bytes += vertex_bytes + index_bytes;

    glGenVertexArrays(1, &stored->vertex_array);
    glGenBuffers(1, &stored->vertices);
    glGenBuffers(1, &stored->indices);
    glBindVertexArray(stored->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, stored->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, stored->indices);
    const bool fits =
        fwi_gl_fill_buffer(GL_ARRAY_BUFFER, vertex_bytes, mesh.vertices, GL_STATIC_DRAW) &&
        fwi_gl_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, index_bytes, mesh.indices, GL_STATIC_DRAW);
    point_at_vertices();
    fwi_free(device->allocator, mesh.vertices);
    return fits ? FW_OK : no_room(error);
}

/* A shader that can discard loses early depth tests, so only a texture with holes gets one. */
static fw_result store_texture(fwi_gl_stored_figure *stored, const fwi_gl_device *device,
                               const fw_image *image, fw_error *error)
{
    const size_t bytes = (size_t)image->width * image->height * 4;
    stored->shader = FWI_GL_SHADER_TEXTURED_FIGURES;
    for (size_t i = 3; i < bytes; i += 4)
        if (image->rgba[i] < 128)
            stored->shader = FWI_GL_SHADER_CUT_OUT_FIGURES;
    uint8_t *scratch = fwi_alloc(&device->allocator, 2 * bytes);
    if (!scratch)
        return FWI_NO_MEMORY(error, "the figure's texture");
    stored->texture = fwi_gl_cutout_texture_create(device, image, scratch);
    stored->bytes += bytes * 4 / 3;
    fwi_free(device->allocator, scratch);
    return stored->texture ? FW_OK : no_room(error);
}

/* It holds the bits of floats as integers, which ES 3.0 can attach to see that it is stored. */
static GLuint create_transform_texture(const fwi_gl_device *device, uint32_t rows,
                                       const fwi_gl_transform_texels *texels)
{
    const GLuint texture = fwi_gl_bind_new_texture(GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, FWI_GL_TRANSFORM_ROW_TEXELS, (GLsizei)rows, 0,
                 GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels);
    return fwi_gl_texture_if_stored(device, texture);
}

static fw_result store_skeleton(fwi_gl_stored_figure *stored, const fwi_gl_device *device,
                                const fw_figure *figure, fw_error *error)
{
    const uint32_t rows = fwi_gl_transform_rows(fwi_gl_figure_transform_count(figure));
    const size_t bytes = (size_t)rows * FWI_GL_TRANSFORMS_IN_ROW * sizeof(fwi_gl_transform_texels);
    if (rows > device->max_texture_side)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the figure's animations need a texture of %u rows; the driver allows %u",
                        rows, device->max_texture_side);
    stored->animations =
        fwi_alloc(&device->allocator, figure->animation_count * sizeof *stored->animations);
    fwi_gl_transform_texels *texels =
        stored->animations ? fwi_alloc_zeroed(&device->allocator, bytes) : NULL;
    if (!texels)
        return FWI_NO_MEMORY(error, "the figure's animations");
    fwi_gl_figure_write_transforms(figure, texels);
    stored->transforms = create_transform_texture(device, rows, texels);
    stored->bytes += bytes;
    fwi_free(device->allocator, texels);

    uint32_t first = 2 * figure->joint_count;
    for (uint32_t n = 0; n < figure->animation_count; n++) {
        const fw_animation *animation = &figure->animations[n];
        stored->animations[n] = (fwi_gl_animation){
            animation->seconds > 0 ? 1 / animation->seconds : 0, first, animation->frame_count - 1};
        first += animation->frame_count * figure->joint_count;
    }
    return stored->transforms ? FW_OK : no_room(error);
}

static fw_result find_free_slot(fwi_gl_figure_store *store, const fw_allocator *allocator,
                                uint32_t *out_slot, fw_error *error)
{
    const fwi_gl_stored_figure *slots = store->slots.data;
    for (*out_slot = 0; *out_slot < store->slot_count; ++*out_slot)
        if (!slots[*out_slot].is_held)
            return FW_OK;
    if (store->slot_count == FW_GL_MAX_FIGURES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a renderer holds at most %d figures",
                        FW_GL_MAX_FIGURES);
    if (!fwi_reserve(allocator, &store->slots, (store->slot_count + 1) * sizeof *slots))
        return FWI_NO_MEMORY(error, "the figure");
    store->slot_count++;
    return FW_OK;
}

fw_result fwi_gl_figure_store_add(fwi_gl_figure_store *store, const fwi_gl_device *device,
                                  const fw_figure *figure, fw_gl_figure *out_id, fw_error *error)
{
    uint32_t slot;
    fw_result result = find_free_slot(store, &device->allocator, &slot, error);
    if (result != FW_OK)
        return result;
    fwi_gl_stored_figure *stored = (fwi_gl_stored_figure *)store->slots.data + slot;
    const uint32_t uses = stored->id / FW_GL_MAX_FIGURES % (UINT32_MAX / FW_GL_MAX_FIGURES) + 1;
    *stored = (fwi_gl_stored_figure){.id = uses * FW_GL_MAX_FIGURES + slot,
                                     .is_held = true,
                                     .shader = FWI_GL_SHADER_FIGURES,
                                     .bounds = fwi_gl_figure_bounds_of(figure),
                                     .joint_count = figure->joint_count,
                                     .animation_count = figure->animation_count};
    result = store_mesh(stored, device, figure, error);
    if (result == FW_OK && figure->model.texture.rgba)
        result = store_texture(stored, device, &figure->model.texture, error);
    if (result == FW_OK && figure->joint_count)
        result = store_skeleton(stored, device, figure, error);
    if (result != FW_OK) {
        release(stored, device);
        return result;
    }
    store->bytes += stored->bytes;
    store->uses[stored->shader] = true;
    store->uses[FWI_GL_SHADER_POSES] |= figure->joint_count > 0;
    *out_id = stored->id;
    return FW_OK;
}

bool fwi_gl_figure_store_remove(fwi_gl_figure_store *store, const fwi_gl_device *device,
                                fw_gl_figure id)
{
    if (!fwi_gl_figure_store_find(store, id))
        return false;
    fwi_gl_stored_figure *stored =
        (fwi_gl_stored_figure *)store->slots.data + fwi_gl_figure_slot(id);
    store->bytes -= stored->bytes;
    release(stored, device);
    return true;
}
