#include "io/model/gltf/gltf_accessors.h"

namespace fwi_gltf
{

constexpr size_t MAX_ELEMENTS = 3 * FW_MAX_MODEL_TRIANGLES;
static_assert(MAX_ELEMENTS <= 1 << 24, "a float must hold any index");

/* How the elements of an accessor, or its sparse indices or values, lie in a buffer view. */
struct layout {
    int view;
    size_t offset;
    int component_type;
    size_t width, count;
    bool normalized;
};

static float read_component(const uint8_t *bytes, size_t size, const layout &form)
{
    const int type = form.component_type;
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= uint32_t(bytes[i]) << 8 * i;
    if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const bool is_signed =
        type == TINYGLTF_COMPONENT_TYPE_BYTE || type == TINYGLTF_COMPONENT_TYPE_SHORT;
    const double levels = double(UINT64_C(1) << 8 * size);
    const double largest = (is_signed ? levels / 2 : levels) - 1;
    const double value = bits > largest ? bits - levels : bits;
    return float(form.normalized ? fmax(value / largest, -1) : value);
}

static std::vector<float> read_elements(const tinygltf::Model &model, int accessor,
                                        const layout &form)
{
    const byte_range bytes = read_view(model, form.view);
    const size_t size = component_size(form.component_type, accessor);
    const uint64_t element = size * form.width;
    const uint64_t declared = model.bufferViews[size_t(form.view)].byteStride;
    const uint64_t stride = declared ? declared : element;
    if (form.offset > bytes.size ||
        (form.count > 0 && stride * (form.count - 1) + element > bytes.size - form.offset))
        fail(FW_ERROR_FORMAT, "accessor %d runs past the end of buffer view %d", accessor,
             form.view);
    std::vector<float> values(form.count * form.width);
    for (size_t i = 0; i < form.count; i++)
        for (size_t c = 0; c < form.width; c++)
            values[i * form.width + c] =
                read_component(bytes.data + form.offset + i * stride + c * size, size, form);
    return values;
}

/* Without a buffer view, the elements start as zeros. A sparse accessor then overwrites some. */
static std::vector<float> decode(const tinygltf::Model &model, int index, size_t width)
{
    const tinygltf::Accessor &a = model.accessors[size_t(index)];
    if (a.count > MAX_ELEMENTS)
        fail(FW_ERROR_LIMIT, "declares %zu corners; the limit is %d triangles", a.count,
             FW_MAX_MODEL_TRIANGLES);
    const layout form = {a.bufferView, a.byteOffset, a.componentType, width, a.count, a.normalized};
    std::vector<float> whole =
        form.view < 0 ? std::vector<float>(a.count * width) : read_elements(model, index, form);
    if (!a.sparse.isSparse)
        return whole;

    const auto count = size_t(a.sparse.count);
    if (count > a.count)
        fail(FW_ERROR_FORMAT, "accessor %d has more sparse values than elements", index);
    const auto &i = a.sparse.indices;
    const auto &v = a.sparse.values;
    const std::vector<float> places = read_elements(
        model, index, {i.bufferView, size_t(i.byteOffset), i.componentType, 1, count, false});
    const std::vector<float> values = read_elements(
        model, index,
        {v.bufferView, size_t(v.byteOffset), a.componentType, width, count, a.normalized});
    for (size_t n = 0; n < count; n++) {
        if (!(places[n] >= 0 && places[n] < float(a.count)))
            fail(FW_ERROR_FORMAT, "accessor %d has a sparse index out of range", index);
        memcpy(&whole[size_t(places[n]) * width], &values[n * width], width * sizeof(float));
    }
    return whole;
}

array accessors::read(int index, uint32_t least_width)
{
    if (index == -1)
        return {};
    const tinygltf::Accessor &accessor = find(model.accessors, index, "accessor");
    const auto width = uint32_t(tinygltf::GetNumComponentsInType(uint32_t(accessor.type)));
    if (width < least_width)
        fail(FW_ERROR_FORMAT, "accessor %d has the wrong type: its use needs %u numbers, not %u",
             index, least_width, width);
    std::vector<float> &values = decoded[index];
    if (values.empty())
        values = decode(model, index, width);
    return {values.data(), uint32_t(accessor.count), width};
}

array accessors::read(const std::map<std::string, int> &attributes, const std::string &name,
                      uint32_t least_width)
{
    const auto found = attributes.find(name);
    return read(found == attributes.end() ? -1 : found->second, least_width);
}

} // namespace fwi_gltf
