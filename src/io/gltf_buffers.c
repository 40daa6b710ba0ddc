#include "io/gltf_buffers.h"

#include "io/model_source.h"

#include <meshoptimizer.h>

#define MESHOPT "EXT_meshopt_compression"

static fw_result decode_base64(const char *text, const fw_allocator *allocator,
                               fwi_contents *out_contents, fw_error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = strspn(text, digits);
    if (length < 2 || (text[length] && text[length] != '='))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "a data URI is empty or is not base64");
    fwi_contents decoded = {"an embedded file", fwi_alloc(allocator, length / 4 * 3 + 2), 0};
    if (!decoded.bytes)
        return FWI_NO_MEMORY(error, decoded.path);
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            decoded.bytes[decoded.size++] = (uint8_t)(bits >> held);
        }
    }
    *out_contents = decoded;
    return FW_OK;
}

fw_result fwi_gltf_read_uri(const fwi_gltf *gltf, const char *uri, fwi_contents *out_contents,
                            fw_error *error)
{
    const fw_allocator *allocator = &gltf->load->allocator;
    if (strncmp(uri, "data:", 5) == 0) {
        const char *marker = strstr(uri, ";base64,");
        return decode_base64(marker ? marker + strlen(";base64,") : "", allocator, out_contents,
                             error);
    }
    char *path = fwi_model_locate(gltf->path, fwi_span_of(uri), allocator);
    if (!path)
        return FWI_NO_MEMORY(error, uri);
    const fw_result result = fwi_model_read(path, allocator, out_contents, error);
    out_contents->path = uri;
    fwi_free(*allocator, path);
    return result;
}

static bool read_buffer(fwi_gltf *gltf, fwi_gltf_object *buffer, fwi_gltf_bytes *out_bytes)
{
    const char *uri = fwi_json_string(buffer->json, "uri");
    if (!*uri) {
        *out_bytes = gltf->binary_chunk;
        return (buffer->index == 0 && out_bytes->data) ||
               FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "buffer %u has no data", buffer->index);
    }
    if (!buffer->decoded) {
        fwi_contents contents;
        fw_error cause;
        const fw_result result = fwi_gltf_read_uri(gltf, uri, &contents, &cause);
        if (result != FW_OK)
            return FWI_GLTF_FAIL(gltf, result, "%s", cause.message);
        buffer->decoded = contents.bytes;
        buffer->decoded_size = contents.size;
    }
    *out_bytes = (fwi_gltf_bytes){buffer->decoded, buffer->decoded_size};
    return true;
}

/* `range` is a buffer view, or its extension that says where the compressed bytes are. */
static bool read_range(fwi_gltf *gltf, const cJSON *range, uint32_t view, fwi_gltf_bytes *out_bytes)
{
    fwi_gltf_object *buffer =
        fwi_gltf_find(gltf, FWI_GLTF_BUFFER, fwi_json_member(range, "buffer"));
    fwi_gltf_bytes whole;
    if (!buffer || !read_buffer(gltf, buffer, &whole))
        return false;
    const uint64_t offset = fwi_json_size(range, "byteOffset");
    const uint32_t length = fwi_json_size(range, "byteLength");
    if (offset + length > whole.size)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "buffer view %u runs past the end of buffer %u",
                             view, buffer->index);
    *out_bytes = (fwi_gltf_bytes){whole.data + offset, length};
    return true;
}

/* meshoptimizer asserts on the strides and counts that the extension forbids. */
static bool decode_meshopt(const char *mode, fwi_gltf_bytes packed, void *out, size_t count,
                           size_t stride)
{
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride > 0 && stride <= 256 && stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(out, count, stride, packed.data, packed.size) == 0;
    if (stride != 2 && stride != 4)
        return false;
    if (strcmp(mode, "TRIANGLES") == 0)
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, packed.data, packed.size) == 0;
    return strcmp(mode, "INDICES") == 0 &&
           meshopt_decodeIndexSequence(out, count, stride, packed.data, packed.size) == 0;
}

static bool undo_meshopt_filter(const char *filter, void *data, size_t count, size_t stride)
{
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static bool decompress_view(fwi_gltf *gltf, fwi_gltf_object *view, const cJSON *meshopt)
{
    fwi_gltf_bytes packed;
    if (!read_range(gltf, meshopt, view->index, &packed))
        return false;
    const uint32_t count = fwi_json_size(meshopt, "count");
    const uint32_t stride = fwi_json_size(meshopt, "byteStride");
    if ((uint64_t)count * stride > FW_MAX_MODEL_FILE_BYTES)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_LIMIT, "buffer view %u is over the limit of %d bytes",
                             view->index, FW_MAX_MODEL_FILE_BYTES);
    view->decoded_size = (size_t)count * stride;
    view->decoded = fwi_gltf_allocate(gltf, view->decoded_size);
    if (!view->decoded)
        return false;
    if (decode_meshopt(fwi_json_string(meshopt, "mode"), packed, view->decoded, count, stride) &&
        undo_meshopt_filter(fwi_json_string(meshopt, "filter"), view->decoded, count, stride))
        return true;
    return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "the " MESHOPT " of buffer view %u is damaged",
                         view->index);
}

bool fwi_gltf_read_view(fwi_gltf *gltf, fwi_gltf_object *view, fwi_gltf_bytes *out_bytes)
{
    const cJSON *meshopt = fwi_json_extension(view->json, MESHOPT);
    if (!meshopt)
        return read_range(gltf, view->json, view->index, out_bytes);
    if (!view->decoded && !decompress_view(gltf, view, meshopt))
        return false;
    *out_bytes = (fwi_gltf_bytes){view->decoded, view->decoded_size};
    return true;
}
