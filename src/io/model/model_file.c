/* The steps from a model's file to a fw_model. */
#include "io/file.h"
#include "io/load.h"
#include "io/model/gltf/gltf_scene.h"
#include "io/model/obj/obj_file.h"
#include "io/model/up_axis.h"

#include <meshoptimizer.h>

typedef struct loaded_model {
    fw_model_file file; /* first, so that the public pointer converts back */
    fw_allocator allocator;
    fw_model_vertex *vertices;
    uint32_t *indices;
    uint8_t *texels;
} loaded_model;

/* Merges equal corners. The tiers' counts are already set. */
static bool index_corners(loaded_model *loaded, const fwi_corners *corners)
{
    const size_t size = sizeof *loaded->vertices;
    loaded->indices = fwi_alloc(&loaded->allocator, corners->count * sizeof *loaded->indices);
    if (!loaded->indices)
        return false;
    const size_t count = meshopt_generateVertexRemap(loaded->indices, NULL, corners->count,
                                                     corners->buffer.data, corners->count, size);
    loaded->vertices = fwi_alloc(&loaded->allocator, count * size);
    if (!loaded->vertices)
        return false;
    meshopt_remapVertexBuffer(loaded->vertices, corners->buffer.data, corners->count, size,
                              loaded->indices);

    fw_model *model = &loaded->file.model;
    model->vertices = loaded->vertices;
    model->vertex_count = (uint32_t)count;
    uint32_t *indices = loaded->indices;
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        meshopt_optimizeVertexCache(indices, indices, model->index_counts[tier], count);
        model->indices[tier] = model->index_counts[tier] ? indices : NULL;
        indices += model->index_counts[tier];
    }
    return true;
}

static fw_result finish(fwi_model_builder *builder, loaded_model *loaded, fw_error *error)
{
    if (!fwi_builder_bake_textures(builder) || !fwi_builder_pack_textures(builder) ||
        !fwi_builder_find_pieces(builder))
        return FWI_NO_MEMORY(error, builder->path);
    uint32_t drawn = builder->count;
    for (size_t i = 0; i < builder->count; i++)
        drawn += builder->faces[i].two_sided;
    if (drawn > FW_MAX_MODEL_TRIANGLES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: with its back faces, is over the model limit of %d triangles",
                        builder->path, FW_MAX_MODEL_TRIANGLES);

    loaded->file = (fw_model_file){
        .model.texture = {builder->texels, builder->sheet_width, builder->sheet_height},
        .triangles = builder->count,
        .box_min = {builder->low[0], builder->low[1], builder->low[2]},
        .box_max = {builder->high[0], builder->high[1], builder->high[2]}};
    fwi_corners corners = {0};
    const bool done = fwi_builder_make_tiers(builder, &corners, loaded->file.model.index_counts) &&
                      index_corners(loaded, &corners);
    fwi_free(loaded->allocator, corners.buffer.data);
    return done ? FW_OK : FWI_NO_MEMORY(error, builder->path);
}

static fw_result read_triangles(fwi_model_builder *builder, fw_error *error)
{
    const fwi_span extension = fwi_path_extension(builder->path);
    if (fwi_span_is(extension, "obj"))
        return fwi_obj_read(builder, error);
    if (fwi_span_is(extension, "gltf") || fwi_span_is(extension, "glb"))
        return fwi_gltf_read(builder, error);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: a model must be a .glb, .gltf or .obj file",
                    builder->path);
}

static fw_result build(const char *path, const fw_load_desc *load, loaded_model *loaded,
                       fw_error *error)
{
    fwi_model_builder builder = {.path = path, .load = load};
    fw_result result = read_triangles(&builder, error);
    if (result == FW_OK)
        result = finish(&builder, loaded, error);
    loaded->texels = builder.texels;
    fwi_builder_release(&builder);
    return result;
}

fw_result fw_model_file_load(const char *path, const fw_load_desc *desc, fw_model_file **out_file,
                             fw_error *error)
{
    if (!out_file)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_file is NULL");
    *out_file = NULL;
    fw_load_desc load;
    fw_result result = fwi_load_begin(path, desc, &load, error);
    if (result != FW_OK)
        return result;
    loaded_model *loaded = fwi_alloc_zeroed(&load.allocator, sizeof *loaded);
    if (!loaded)
        return FWI_NO_MEMORY(error, path);
    loaded->allocator = load.allocator;
    result = build(path, &load, loaded, error);
    if (result == FW_OK)
        *out_file = &loaded->file;
    else
        fw_model_file_destroy(&loaded->file);
    return result;
}

/* A quarter turn about X. Subtracting from zero makes no -0. */
static void turn_z_up(float vector[3])
{
    const float y = vector[1];
    vector[1] = vector[2];
    vector[2] = 0 - y;
}

void fwi_model_file_turn_z_up(fw_model_file *file)
{
    fw_model_vertex *vertices = ((loaded_model *)file)->vertices;
    for (uint32_t i = 0; i < file->model.vertex_count; i++) {
        turn_z_up(vertices[i].position);
        turn_z_up(vertices[i].normal);
    }
    const fw_vec3 low = file->box_min, high = file->box_max;
    file->box_min = (fw_vec3){low.x, low.z, -high.y};
    file->box_max = (fw_vec3){high.x, high.z, -low.y};
}

void fw_model_file_destroy(fw_model_file *file)
{
    loaded_model *loaded = (loaded_model *)file;
    if (!loaded)
        return;
    fwi_free(loaded->allocator, loaded->texels);
    fwi_free(loaded->allocator, loaded->indices);
    fwi_free(loaded->allocator, loaded->vertices);
    fwi_free(loaded->allocator, loaded);
}
