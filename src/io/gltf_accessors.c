#include "io/gltf_accessors.h"

#include <farwood/model_files.h>

#include "io/gltf_buffers.h"
#include "io/gltf_draco.h"

#include <math.h>

enum { MOST_ELEMENTS = 3 * FW_MAX_MODEL_TRIANGLES };
_Static_assert(MOST_ELEMENTS <= 1 << 24, "a float must hold any index");

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* How the elements of an accessor, or its sparse indices or values, lie in a buffer view. */
typedef struct layout {
    uint32_t component_type, width, count;
    bool normalized;
} layout;

/* 0 for an unknown type. */
static uint32_t component_size(uint32_t type)
{
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

/* 0 for a type that meshes, skins and animations never have. */
static uint32_t element_width(const cJSON *accessor)
{
    static const struct {
        const char *name;
        uint32_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (size_t i = 0; i < FWI_COUNT(types); i++)
        if (strcmp(fwi_json_string(accessor, "type"), types[i].name) == 0)
            return types[i].width;
    return 0;
}

static float read_component(const uint8_t *bytes, const layout *form)
{
    const uint32_t type = form->component_type, size = component_size(type);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < size; i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    if (type == FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const bool is_signed = type == BYTE || type == SHORT;
    const double levels = (double)(UINT64_C(1) << 8 * size);
    const double largest = (is_signed ? levels / 2 : levels) - 1;
    const double value = bits > largest ? bits - levels : bits;
    return (float)(form->normalized ? fmax(value / largest, -1) : value);
}

/* `source` is the JSON that names a buffer view and an offset into it. */
static bool read_elements(fwi_gltf *gltf, uint32_t accessor, const cJSON *source,
                          const layout *form, float *out)
{
    fwi_gltf_object *view =
        fwi_gltf_find(gltf, FWI_GLTF_BUFFER_VIEW, fwi_json_member(source, "bufferView"));
    fwi_gltf_bytes bytes;
    if (!view || !fwi_gltf_read_view(gltf, view, &bytes))
        return false;
    const size_t size = component_size(form->component_type);
    if (size == 0)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "accessor %u has the unknown componentType %u",
                             accessor, form->component_type);
    const uint64_t offset = fwi_json_size(source, "byteOffset"), element = size * form->width;
    const uint64_t declared = fwi_json_size(view->json, "byteStride");
    const uint64_t stride = declared ? declared : element;
    if (form->count > 0 && offset + stride * (form->count - 1) + element > bytes.size)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                             "accessor %u runs past the end of buffer view %u", accessor,
                             view->index);
    for (size_t i = 0; i < form->count; i++)
        for (size_t c = 0; c < form->width; c++)
            *out++ = read_component(bytes.data + offset + i * stride + c * size, form);
    return true;
}

/* Overwrites the elements that a sparse accessor lists. */
static bool read_sparse(fwi_gltf *gltf, const fwi_gltf_object *accessor, const cJSON *sparse,
                        const layout *whole)
{
    const uint32_t count = fwi_json_size(sparse, "count"), width = whole->width;
    if (count > whole->count)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                             "accessor %u has more sparse values than elements", accessor->index);
    float *places = fwi_gltf_allocate(gltf, (size_t)count * (1 + width) * sizeof *places);
    if (!places)
        return false;
    float *values = places + count;
    const cJSON *indices = fwi_json_member(sparse, "indices");
    const layout of_places = {fwi_json_size(indices, "componentType"), 1, count, false};
    const layout of_values = {whole->component_type, width, count, whole->normalized};
    bool done =
        read_elements(gltf, accessor->index, indices, &of_places, places) &&
        read_elements(gltf, accessor->index, fwi_json_member(sparse, "values"), &of_values, values);
    for (size_t i = 0; i < count && done; i++) {
        if (places[i] >= 0 && places[i] < (float)whole->count)
            memcpy((float *)accessor->decoded + (size_t)places[i] * width, values + i * width,
                   width * sizeof *values);
        else
            done = FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                                 "accessor %u has a sparse index out of range", accessor->index);
    }
    fwi_free(gltf->load->allocator, places);
    return done;
}

static bool allocate_elements(fwi_gltf *gltf, fwi_gltf_object *accessor, uint64_t count)
{
    if (count > MOST_ELEMENTS)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_LIMIT,
                             "declares %llu corners; the limit is %d triangles",
                             (unsigned long long)count, FW_MAX_MODEL_TRIANGLES);
    accessor->decoded_size = (size_t)count * element_width(accessor->json) * sizeof(float);
    accessor->decoded = fwi_gltf_allocate(gltf, accessor->decoded_size);
    return accessor->decoded != NULL;
}

static bool is_normalized(const fwi_gltf_object *accessor)
{
    return cJSON_IsTrue(fwi_json_member(accessor->json, "normalized"));
}

/* Without a buffer view, the elements start as zeros. */
static bool decode_accessor(fwi_gltf *gltf, fwi_gltf_object *accessor)
{
    const cJSON *json = accessor->json, *sparse = fwi_json_member(json, "sparse");
    const layout form = {fwi_json_size(json, "componentType"), element_width(json),
                         fwi_json_size(json, "count"), is_normalized(accessor)};
    if (!allocate_elements(gltf, accessor, form.count))
        return false;
    if (fwi_json_member(json, "bufferView") &&
        !read_elements(gltf, accessor->index, json, &form, accessor->decoded))
        return false;
    return !sparse || read_sparse(gltf, accessor, sparse, &form);
}

bool fwi_gltf_read_accessor(fwi_gltf *gltf, const cJSON *reference, uint32_t least_width,
                            fwi_gltf_array *out_array)
{
    *out_array = (fwi_gltf_array){0};
    if (!reference)
        return true;
    fwi_gltf_object *accessor = fwi_gltf_find(gltf, FWI_GLTF_ACCESSOR, reference);
    if (!accessor)
        return false;
    const uint32_t width = element_width(accessor->json);
    if (width == 0 || width < least_width)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                             "accessor %u has the wrong type, \"%.20s\", for its use",
                             accessor->index, fwi_json_string(accessor->json, "type"));
    if (!accessor->decoded && !decode_accessor(gltf, accessor))
        return false;
    *out_array = (fwi_gltf_array){
        accessor->decoded, (uint32_t)(accessor->decoded_size / sizeof(float) / width), width};
    return true;
}

static bool take_draco_indices(fwi_gltf *gltf, const fwi_draco_mesh *mesh,
                               fwi_gltf_object *accessor)
{
    if (element_width(accessor->json) != 1)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "accessor %u holds indices, but is not SCALAR",
                             accessor->index);
    if (!allocate_elements(gltf, accessor, 3 * (uint64_t)fwi_draco_triangle_count(mesh)))
        return false;
    fwi_draco_read_indices(mesh, accessor->decoded);
    return true;
}

/* `id` is a member of the extension's attributes, and has the name of one of the primitive's. */
static bool take_draco_attribute(fwi_gltf *gltf, fwi_draco_mesh *mesh, const cJSON *primitive,
                                 const cJSON *id)
{
    const cJSON *reference = fwi_json_member(fwi_json_member(primitive, "attributes"), id->string);
    if (!reference)
        return true;
    fwi_gltf_object *accessor = fwi_gltf_find(gltf, FWI_GLTF_ACCESSOR, reference);
    if (!accessor || accessor->decoded)
        return accessor != NULL;
    if (!allocate_elements(gltf, accessor, fwi_draco_point_count(mesh)))
        return false;
    return fwi_draco_read_attribute(mesh, (uint32_t)id->valueint, element_width(accessor->json),
                                    is_normalized(accessor), accessor->decoded) ||
           FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                         "its " FWI_GLTF_DRACO " lacks the numbers of accessor %u",
                         accessor->index);
}

bool fwi_gltf_decompress_primitive(fwi_gltf *gltf, const cJSON *primitive)
{
    const cJSON *draco = fwi_json_extension(primitive, FWI_GLTF_DRACO);
    if (!draco)
        return true;
    fwi_gltf_object *indices =
        fwi_gltf_find(gltf, FWI_GLTF_ACCESSOR, fwi_json_member(primitive, "indices"));
    if (!indices || indices->decoded)
        return indices != NULL;
    fwi_gltf_object *view =
        fwi_gltf_find(gltf, FWI_GLTF_BUFFER_VIEW, fwi_json_member(draco, "bufferView"));
    fwi_gltf_bytes bytes;
    if (!view || !fwi_gltf_read_view(gltf, view, &bytes))
        return false;

    fwi_draco_mesh *mesh;
    fw_error cause;
    const fw_result result = fwi_draco_decode(bytes.data, bytes.size, &mesh, &cause);
    if (result != FW_OK)
        return FWI_GLTF_FAIL(gltf, result, "cannot decode its " FWI_GLTF_DRACO ": %s",
                             cause.message);
    bool done = take_draco_indices(gltf, mesh, indices);
    const cJSON *ids = fwi_json_member(draco, "attributes"), *id;
    cJSON_ArrayForEach (id, ids)
        done = done && take_draco_attribute(gltf, mesh, primitive, id);
    fwi_draco_destroy(mesh);
    return done;
}
