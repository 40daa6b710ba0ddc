/* The steps from a model's file to a fw_model or a fw_figure. */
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
    fw_vertex_joints *joints; /* only a figure's model can have these */
    uint32_t *indices;
    uint8_t *texels;
} loaded_model;

typedef struct loaded_figure {
    fw_figure_file file; /* first, for the same reason */
    loaded_model model;
    fwi_figure_parts parts;
} loaded_figure;

/* Copies one kind of value from the corners to their vertices. NULL when out of memory. */
static void *merge(const loaded_model *loaded, const struct meshopt_Stream *stream,
                   size_t corner_count, size_t vertex_count)
{
    void *values = fwi_alloc(&loaded->allocator, vertex_count * stream->size);
    if (values)
        meshopt_remapVertexBuffer(values, stream->data, corner_count, stream->size,
                                  loaded->indices);
    return values;
}

/* Merges equal corners. The tiers' counts are already set. */
static bool index_corners(loaded_model *loaded, const fwi_corners *corners)
{
    const size_t size = sizeof *loaded->vertices;
    loaded->indices = fwi_alloc(&loaded->allocator, corners->count * sizeof *loaded->indices);
    if (!loaded->indices)
        return false;
    const struct meshopt_Stream streams[] = {
        {corners->buffer.data, size, size},
        {corners->joints.data, sizeof *loaded->joints, sizeof *loaded->joints}};
    const size_t count = meshopt_generateVertexRemapMulti(
        loaded->indices, NULL, corners->count, corners->count, streams, streams[1].data ? 2 : 1);
    loaded->vertices = merge(loaded, &streams[0], corners->count, count);
    if (!loaded->vertices)
        return false;
    if (streams[1].data) {
        loaded->joints = merge(loaded, &streams[1], corners->count, count);
        if (!loaded->joints)
            return false;
    }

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
    fwi_free(loaded->allocator, corners.joints.data);
    return done ? FW_OK : FWI_NO_MEMORY(error, builder->path);
}

static fw_result read_triangles(fwi_model_builder *builder, fw_error *error)
{
    const fwi_span extension = fwi_path_extension(builder->path);
    if (fwi_span_is(extension, "gltf") || fwi_span_is(extension, "glb"))
        return fwi_gltf_read(builder, error);
    if (builder->bytes)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: a figure in memory must be named .glb or .gltf", builder->path);
    if (fwi_span_is(extension, "obj"))
        return fwi_obj_read(builder, error);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: a model must be a .glb, .gltf or .obj file",
                    builder->path);
}

static fw_result build(fwi_model_builder builder, loaded_model *loaded, fw_error *error)
{
    loaded->allocator = builder.load->allocator;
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
    result = build((fwi_model_builder){.path = path, .load = &load}, loaded, error);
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

static void release(const loaded_model *loaded)
{
    fwi_free(loaded->allocator, loaded->texels);
    fwi_free(loaded->allocator, loaded->indices);
    fwi_free(loaded->allocator, loaded->joints);
    fwi_free(loaded->allocator, loaded->vertices);
}

void fw_model_file_destroy(fw_model_file *file)
{
    loaded_model *loaded = (loaded_model *)file;
    if (!loaded)
        return;
    release(loaded);
    fwi_free(loaded->allocator, loaded);
}

static fw_result build_figure(fwi_model_builder builder, loaded_figure *loaded, fw_error *error)
{
    const fwi_figure_parts *parts = builder.figure = &loaded->parts;
    loaded->parts.arena.allocator = builder.load->allocator;
    const fw_result result = build(builder, &loaded->model, error);
    if (result != FW_OK)
        return result;
    const fw_model_file *model = &loaded->model.file;
    loaded->file = (fw_figure_file){{model->model, loaded->model.joints, parts->joints,
                                     parts->joint_count, parts->animations, parts->animation_count},
                                    model->box_min,
                                    model->box_max};
    fw_error cause;
    if (fw_figure_check(&loaded->file.figure, &cause) != FW_OK)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s", builder.path, cause.message);
    return FW_OK;
}

fw_result fw_figure_file_read(const char *name, const void *bytes, size_t size,
                              const fw_load_desc *desc, fw_figure_file **out_file, fw_error *error)
{
    if (!out_file)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_file is NULL");
    *out_file = NULL;
    fw_load_desc load;
    fw_result result = fwi_load_begin(name, desc, &load, error);
    if (result != FW_OK)
        return result;
    if (size > FW_MAX_MODEL_FILE_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "%s: is over the limit of %d bytes", name,
                        FW_MAX_MODEL_FILE_BYTES);
    loaded_figure *loaded = fwi_alloc_zeroed(&load.allocator, sizeof *loaded);
    if (!loaded)
        return FWI_NO_MEMORY(error, name);
    result =
        build_figure((fwi_model_builder){.path = name, .bytes = bytes, .size = size, .load = &load},
                     loaded, error);
    if (result == FW_OK)
        *out_file = &loaded->file;
    else
        fw_figure_file_destroy(&loaded->file);
    return result;
}

fw_result fw_figure_file_load(const char *path, const fw_load_desc *desc, fw_figure_file **out_file,
                              fw_error *error)
{
    return fw_figure_file_read(path, NULL, 0, desc, out_file, error);
}

void fw_figure_file_destroy(fw_figure_file *file)
{
    loaded_figure *loaded = (loaded_figure *)file;
    if (!loaded)
        return;
    release(&loaded->model);
    fwi_arena_destroy(&loaded->parts.arena);
    fwi_free(loaded->model.allocator, loaded);
}
