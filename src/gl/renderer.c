/* The renderer's life, and the meshes that it holds. */
#include "gl/renderer.h"

#include "gl/foliage.h"
#include "gl/grain.h"
#include "gl/room.h"

#include "base/coverage.h"
#include "base/error.h"
#include "base/maths.h"

static bool is_software(const char *name)
{
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; name && i < FWI_COUNT(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    return false;
}

fw_result fw_gl_create(const fw_gl_desc *desc, fw_gl **out_gl, fw_error *error)
{
    *out_gl = NULL;
    const fw_gl_desc d = desc ? *desc : (fw_gl_desc){0};
    if (!fwi_allocator_is_valid(&d.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    const char *name = (const char *)glGetString(GL_VERSION);
    if (!name)
        return FWI_FAIL(error, FW_ERROR_GL, "no OpenGL context is current on this thread");
    const int version = epoxy_gl_version();
    if (version < 33 || !epoxy_is_desktop_gl())
        return FWI_FAIL(error, FW_ERROR_GL, "OpenGL 3.3 is needed, but the context is %s", name);

    fw_gl *gl = fwi_alloc_zeroed(&d.allocator, sizeof *gl);
    if (!gl)
        return FWI_NO_MEMORY(error, "the renderer");
    gl->allocator = d.allocator;
    gl->software = is_software((const char *)glGetString(GL_RENDERER));
    gl->features.clip_control =
        !d.baseline && (version >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control"));
    gl->features.multi_draw =
        !d.baseline && (version >= 43 || (epoxy_has_gl_extension("GL_ARB_multi_draw_indirect") &&
                                          epoxy_has_gl_extension("GL_ARB_base_instance")));
    gl->vertices.element_size = sizeof(fwi_gl_vertex);
    gl->indices.element_size = sizeof(uint16_t);
    glGenVertexArrays(1, &gl->vertex_array);
    glGenVertexArrays(1, &gl->empty_vertex_array);
    glGenBuffers(1, &gl->instance_buffer);
    glGenBuffers(1, &gl->command_buffer);

    *out_gl = gl;
    return FW_OK;
}

void fw_gl_destroy(fw_gl *gl)
{
    if (!gl)
        return;
    for (int style = 0; style < FWI_STYLES; style++)
        for (int pass = 0; pass < FWI_PASS_COUNT; pass++)
            glDeleteProgram(gl->programs[style][pass].id);
    glDeleteTextures(1, &gl->grain);
    glDeleteTextures(1, &gl->spray_picture);
    fwi_gl_quads_destroy(&gl->blades, &gl->allocator);
    fwi_gl_shadows_destroy(&gl->shadows);
    fwi_gl_mirror_destroy(&gl->mirror);
    glDeleteVertexArrays(1, &gl->vertex_array);
    glDeleteVertexArrays(1, &gl->empty_vertex_array);
    glDeleteBuffers(1, &gl->instance_buffer);
    glDeleteBuffers(1, &gl->command_buffer);
    fwi_pool_destroy(&gl->vertices, &gl->allocator);
    fwi_pool_destroy(&gl->indices, &gl->allocator);
    fwi_atlas_destroy(&gl->atlas, &gl->allocator);
    fwi_gl_blocks_destroy(&gl->blocks, &gl->allocator);
    fwi_gl_billboards_destroy(&gl->billboards, &gl->allocator);
    for (uint32_t id = 0; id < gl->meshes.size / sizeof(fwi_gl_mesh); id++)
        glDeleteTextures(1, &((fwi_gl_mesh *)gl->meshes.data)[id].texture);
    fwi_free(gl->allocator, gl->textures.data);
    fwi_free(gl->allocator, gl->meshes.data);
    fwi_free(gl->allocator, gl->staging.data);
    fwi_free(gl->allocator, gl->instances.data);
    fwi_free(gl->allocator, gl->commands.data);
    fwi_free(gl->allocator, gl);
}

fw_quality fw_gl_quality(const fw_gl *gl)
{
    return gl->software ? FW_QUALITY_LOW : FW_QUALITY_HIGH;
}

fw_gl_stats fw_gl_statistics(const fw_gl *gl)
{
    return gl->stats;
}

static void release(fw_gl *gl, fwi_gl_mesh mesh)
{
    fwi_pool_remove(&gl->vertices, mesh.vertices);
    fwi_pool_remove(&gl->indices, mesh.indices);
    fwi_pool_remove(&gl->vertices, mesh.spray_vertices);
    fwi_pool_remove(&gl->indices, mesh.spray_indices);
    fwi_pool_remove(&gl->blocks.quads.pool, mesh.quads);
    fwi_pool_remove(&gl->billboards.quads.pool, mesh.billboards);
    if (mesh.texture)
        glDeleteTextures(1, &mesh.texture);
    if (mesh.mapped)
        fwi_atlas_remove(&gl->atlas, mesh.slot);
}

static void forget(fw_gl *gl, uint32_t id)
{
    const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, id);
    release(gl, mesh);
    if (mesh.indices.count || mesh.quads.count || mesh.billboards.count)
        ((fwi_gl_mesh *)gl->meshes.data)[id] = (fwi_gl_mesh){0};
}

static void read_vertices(const fw_mesh *mesh, fwi_gl_vertex *vertices, float *normals)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = vertices->position,
                                         .morphs = &vertices->morph,
                                         .uvs = info->map_size ? vertices->uv : NULL,
                                         .colors = info->map_size ? NULL : vertices->color,
                                         .stride = sizeof *vertices});
    if (info->map_size)
        return;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.normals = normals});
    for (uint32_t i = 0; i < info->vertex_count; i++) {
        for (uint32_t k = 0; k < 3; k++)
            vertices[i].normal[k] = (uint8_t)(normals[3 * i + k] * 127.5f + 128);
        vertices[i].normal[3] = info->foliage ? 255 : info->model ? 128 : 0;
    }
    if (!info->texture.rgba)
        return;
    float *uvs = normals;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.uvs = uvs});
    for (uint32_t i = 0; i < 2 * info->vertex_count; i++)
        vertices[i / 2].texture_uv[i % 2] =
            (int16_t)fwi_floor(fwi_clamp(uvs[i] * 2048.0 + 0.5, INT16_MIN, INT16_MAX));
}

/* `scratch` is twice the image's size. Averaging alone would thin leaves out, or close their gaps.
 */
static GLuint make_texture(const fw_image *image, uint8_t *scratch)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    uint32_t width = image->width, height = image->height;
    const double share = fwi_coverage(image->rgba, (size_t)width * height);
    uint8_t *cut = scratch + (size_t)width * height * 4;
    for (GLint level = 0;; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, level ? cut : image->rgba);
        if (width == 1 && height == 1)
            return fwi_gl_keep_texture(GL_TEXTURE_2D, texture);
        fwi_halve_image(level ? scratch : image->rgba, width, height, scratch);
        width = fwi_maxu(width / 2, 1);
        height = fwi_maxu(height / 2, 1);
        memcpy(cut, scratch, (size_t)width * height * 4);
        fwi_keep_coverage(cut, width * height, share);
    }
}

static fw_result add_sprays(fw_gl *gl, const fw_mesh_info *info, const fwi_gl_vertex *vertices,
                            const uint16_t *indices, fwi_gl_mesh *to, fw_error *error)
{
    struct {
        fwi_gl_vertex vertices[4 * FWI_SPRAYS];
        uint16_t indices[6 * FWI_SPRAYS];
        uint8_t picture[3][FWI_SPRAY_PICTURE_BYTES];
    } *made = fwi_alloc(&gl->allocator, sizeof *made);
    if (!made)
        return FWI_NO_MEMORY(error, "a tree's foliage");
    if (!gl->spray_picture) {
        const fw_image picture = fwi_foliage_paint(made->picture[0]);
        gl->spray_picture =
            make_texture(&picture, (uint8_t *)made->picture + FWI_SPRAY_PICTURE_BYTES);
    }
    fw_result result = FW_OK;
    if (!gl->spray_picture)
        result = FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for the picture of leaves");
    else if (fwi_foliage_strew(vertices, indices, info->index_count, info->foliage, made->vertices,
                               made->indices)) {
        result = fwi_pool_add(&gl->vertices, &gl->allocator, made->vertices, 4 * FWI_SPRAYS, 0,
                              &to->spray_vertices, error);
        if (result == FW_OK)
            result = fwi_pool_add(&gl->indices, &gl->allocator, made->indices, 6 * FWI_SPRAYS, 0,
                                  &to->spray_indices, error);
    }
    fwi_free(gl->allocator, made);
    return result;
}

/* Of the meshes that are still to be stored. */
typedef struct totals {
    int64_t vertices, indices, quads, billboards, maps;
} totals;

static void tally(totals *sum, const fw_mesh_info *info, int64_t sign)
{
    sum->billboards += sign * info->billboard_count;
    sum->quads += sign * info->quad_count;
    sum->vertices += info->quads ? 0 : sign * info->vertex_count;
    sum->indices += info->quads ? 0 : sign * info->index_count;
    sum->maps += sign * (info->map_size > 0);
}

static fw_result store(fw_gl *gl, const fw_mesh *mesh, totals coming, fw_error *error)
{
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    const size_t bytes = info->billboards ? info->billboard_count * FWI_GL_BILLBOARD_BYTES
                         : info->quads
                             ? info->quad_count * FWI_GL_QUAD_BYTES
                             : info->vertex_count * (sizeof(fwi_gl_vertex) + 3 * sizeof(float)) +
                                   info->index_count * sizeof(uint16_t);
    const size_t for_mips =
        info->texture.rgba ? (size_t)info->texture.width * info->texture.height * 8 : 0;
    if (!fwi_reserve(&gl->allocator, &gl->staging, bytes > for_mips ? bytes : for_mips) ||
        !fwi_reserve(&gl->allocator, &gl->meshes, (info->id + 1) * sizeof(fwi_gl_mesh)))
        return FWI_NO_MEMORY(error, "a mesh on its way to OpenGL");
    if (info->billboards)
        return fwi_gl_billboards_add(&gl->billboards, &gl->allocator, info, gl->staging.data,
                                     (uint64_t)coming.billboards,
                                     &((fwi_gl_mesh *)gl->meshes.data)[info->id].billboards, error);
    if (info->quads) {
        fwi_gl_mesh *kept = (fwi_gl_mesh *)gl->meshes.data + info->id;
        kept->sloped = false;
        for (uint32_t i = 0; i < info->quad_count && !kept->sloped; i++)
            kept->sloped = info->quads[i].slope != 0;
        return fwi_gl_blocks_add(&gl->blocks, &gl->allocator, info, gl->staging.data,
                                 (uint64_t)coming.quads, &kept->quads, error);
    }

    fwi_gl_vertex *vertices = gl->staging.data;
    float *normals = (float *)(vertices + info->vertex_count);
    uint16_t *indices = (uint16_t *)(normals + 3 * info->vertex_count);
    read_vertices(mesh, vertices, normals);
    fw_mesh_read(mesh, &(fw_mesh_arrays){.indices16 = indices});

    fwi_gl_mesh stored = {0};
    fw_result result = fwi_pool_add(&gl->vertices, &gl->allocator, vertices, info->vertex_count,
                                    (uint64_t)coming.vertices, &stored.vertices, error);
    if (result == FW_OK)
        result = fwi_pool_add(&gl->indices, &gl->allocator, indices, info->index_count,
                              (uint64_t)coming.indices, &stored.indices, error);
    if (result == FW_OK && info->map_size) {
        result = fwi_atlas_add(&gl->atlas, &gl->allocator, info, (uint32_t)coming.maps,
                               &stored.slot, error);
        stored.mapped = result == FW_OK;
    }
    if (result == FW_OK && info->foliage)
        result = add_sprays(gl, info, vertices, indices, &stored, error);
    if (result == FW_OK && info->texture.rgba) {
        stored.texture = make_texture(&info->texture, gl->staging.data);
        gl->has_textures = true;
        if (!stored.texture)
            result = FWI_FAIL(error, FW_ERROR_GL, "OpenGL has no room for a tree's texture");
    }
    if (result == FW_OK)
        ((fwi_gl_mesh *)gl->meshes.data)[info->id] = stored;
    else
        release(gl, stored);
    return result;
}

fw_result fw_gl_apply(fw_gl *gl, const fw_changes *changes, fw_error *error)
{
    if (changes->first)
        fwi_gl_shadows_destroy(&gl->shadows);
    gl->shadows.epoch += changes->added_count || changes->removed_count;
    for (uint32_t id = 0; changes->first && id < gl->meshes.size / sizeof(fwi_gl_mesh); id++)
        forget(gl, id);
    for (uint32_t i = 0; i < changes->removed_count; i++)
        forget(gl, changes->removed[i]);
    if (changes->added_count == 0 && !changes->registry && !changes->impostor_count)
        return FW_OK;

    totals coming = {0};
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[i]);
        forget(gl, info->id); /* left by an earlier view */
        tally(&coming, info, 1);
    }

    fwi_gl_state state;
    fwi_gl_state_save(&state, gl->features);
    fw_result result = FW_OK;
    if (changes->registry)
        result = fwi_gl_blocks_set_types(&gl->blocks, &gl->allocator, changes->registry, error);

    if (changes->impostor_count && result == FW_OK)
        result = fwi_gl_billboards_set_impostors(&gl->billboards, &gl->allocator, changes, error);
    for (uint32_t i = 0; i < changes->added_count; i++) {
        tally(&coming, fw_mesh_describe(changes->added[i]), -1);
        const fw_result stored = store(gl, changes->added[i], coming, result ? NULL : error);
        if (stored == FW_OK)
            ((fwi_gl_mesh *)gl->meshes.data)[fw_mesh_describe(changes->added[i])->id].serial =
                ++gl->serial;
        result = result ? result : stored;
    }
    fwi_gl_state_restore(&state);
    fwi_gl_count_bytes(gl);
    return result;
}

void fwi_gl_count_bytes(fw_gl *gl)
{
    gl->stats.buffer_bytes = (uint64_t)gl->vertices.capacity * gl->vertices.element_size +
                             (uint64_t)gl->indices.capacity * gl->indices.element_size +
                             (uint64_t)gl->atlas.width * gl->atlas.height * 4 +
                             fwi_gl_quads_bytes(&gl->blocks.quads) +
                             fwi_gl_quads_bytes(&gl->billboards.quads) + gl->billboards.bytes +
                             gl->blocks.bytes + (gl->grain ? FWI_GRAIN_BYTES * 4 / 3 : 0) +
                             gl->shadows.bytes + fwi_gl_quads_bytes(&gl->blades) +
                             (gl->spray_picture ? FWI_SPRAY_PICTURE_BYTES * 4 / 3 : 0) +
                             (uint64_t)gl->mirror.width * gl->mirror.height * 8;
}
