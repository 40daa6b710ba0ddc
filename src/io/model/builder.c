/* Collects the triangles that a file's reader finds. */
#include "io/model/builder.h"

#include "base/error.h"

/* Differences of positions, and products of two, must fit a float. */
#define LARGEST_NUMBER 1e15

fw_result fwi_builder_check_count(const fwi_model_builder *builder, uint64_t triangles,
                                  fw_error *error)
{
    if (triangles <= FW_MAX_MODEL_TRIANGLES)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT, "%s: is over the model limit of %d triangles",
                    builder->path, FW_MAX_MODEL_TRIANGLES);
}

fw_result fwi_builder_reserve(fwi_model_builder *builder, uint32_t triangles, uint32_t textures,
                              fw_error *error)
{
    if (triangles == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: has no triangles", builder->path);
    const fw_allocator *allocator = &builder->load->allocator;
    builder->corners = fwi_alloc(allocator, 3 * (size_t)triangles * sizeof *builder->corners);
    builder->corner_joints = fwi_alloc(
        allocator, (builder->has_joints ? 3 * (size_t)triangles : 0) * sizeof(fw_vertex_joints));
    builder->faces = fwi_alloc(allocator, triangles * sizeof *builder->faces);
    builder->textures = fwi_alloc(allocator, textures * sizeof *builder->textures);
    for (int i = 0; i < 3; i++) {
        builder->low[i] = INFINITY;
        builder->high[i] = -INFINITY;
    }
    return builder->corners && builder->corner_joints && builder->faces && builder->textures
               ? FW_OK
               : FWI_NO_MEMORY(error, builder->path);
}

/* Adding zero turns -0 into 0, since corners are later welded by their bytes. */
static float narrow(double value)
{
    return (float)value + 0.0f;
}

static bool make_corner(const fwi_input_vertex *from, bool textured, fw_model_vertex *out)
{
    *out = (fw_model_vertex){.color[3] = 255};
    const double *n = from->normal;
    const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int i = 0; i < 3; i++) {
        if (!(fabs(from->position[i]) < LARGEST_NUMBER))
            return false;
        out->position[i] = narrow(from->position[i]);
        out->normal[i] = isnormal(length) ? narrow(n[i] / length) : 0;
        out->color[i] = fwi_colour_byte(from->colour[i]);
    }
    for (int i = 0; i < 2 && textured; i++)
        out->uv[i] = fabs(from->uv[i]) < LARGEST_NUMBER ? narrow(from->uv[i]) : 0;
    return true;
}

bool fwi_builder_add(fwi_model_builder *builder, const fwi_input_vertex vertices[3],
                     fwi_model_face face)
{
    fw_model_vertex *corners = fwi_face_corners(builder, builder->count);
    for (int k = 0; k < 3; k++) {
        if (!make_corner(&vertices[k], face.texture != FWI_NO_TEXTURE, &corners[k]))
            return false;
        if (builder->has_joints)
            builder->corner_joints[3 * (size_t)builder->count + (size_t)k] = vertices[k].joints;
        for (int i = 0; i < 3; i++) {
            builder->low[i] = fminf(builder->low[i], corners[k].position[i]);
            builder->high[i] = fmaxf(builder->high[i], corners[k].position[i]);
        }
    }
    builder->faces[builder->count++] = face;
    return true;
}

void fwi_builder_release(fwi_model_builder *builder)
{
    for (uint32_t i = 0; i < builder->texture_count; i++)
        fw_image_destroy(builder->textures[i].image);
    fwi_free(builder->load->allocator, builder->textures);
    fwi_free(builder->load->allocator, builder->faces);
    fwi_free(builder->load->allocator, builder->corner_joints);
    fwi_free(builder->load->allocator, builder->corners);
}
