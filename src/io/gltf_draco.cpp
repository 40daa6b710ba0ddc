#include "io/gltf_draco.h"

#include <cstdio>
#include <draco/compression/decode.h>

struct fwi_draco_mesh : draco::Mesh {
};

static fw_result fail(fw_error *error, fw_result result, const char *cause)
{
    (void)std::snprintf(error->message, sizeof error->message, "%s", cause);
    return result;
}

fw_result fwi_draco_decode(const uint8_t *bytes, size_t size, fwi_draco_mesh **out_mesh,
                           fw_error *error)
{
    /* Draco's containers throw when they cannot grow, and no exception may reach C. */
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        std::unique_ptr<fwi_draco_mesh> mesh(new fwi_draco_mesh);
        const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());
        if (!status.ok())
            return fail(error, FW_ERROR_FORMAT, status.error_msg());
        *out_mesh = mesh.release();
        return FW_OK;
    } catch (const std::exception &) {
        return fail(error, FW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
}

void fwi_draco_destroy(fwi_draco_mesh *mesh)
{
    delete mesh;
}

uint32_t fwi_draco_triangle_count(const fwi_draco_mesh *mesh)
{
    return mesh->num_faces();
}

uint32_t fwi_draco_point_count(const fwi_draco_mesh *mesh)
{
    return mesh->num_points();
}

void fwi_draco_read_indices(const fwi_draco_mesh *mesh, float *out)
{
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (const draco::PointIndex &point : mesh->face(face))
            *out++ = static_cast<float>(point.value());
}

bool fwi_draco_read_attribute(fwi_draco_mesh *mesh, uint32_t id, uint32_t width, bool normalized,
                              float *out)
{
    const int32_t number = mesh->GetAttributeIdByUniqueId(id);
    if (number < 0)
        return false;
    draco::PointAttribute *attribute = mesh->attribute(number);
    attribute->set_normalized(normalized);
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, out += width) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() ||
            !attribute->ConvertValue(value, static_cast<int8_t>(width), out))
            return false;
    }
    return true;
}
