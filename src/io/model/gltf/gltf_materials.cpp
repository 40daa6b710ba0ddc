#include "io/model/gltf/gltf_materials.h"

#include <algorithm>

namespace fwi_gltf
{

using tinygltf::Value;

/* Overwrites as many of `count` numbers as the array has. */
static void read_numbers(const Value &array, double *numbers, size_t count)
{
    for (size_t i = 0; i < std::min(count, array.ArrayLen()); i++)
        numbers[i] = array.Get(int(i)).GetNumberAsDouble();
}

static int read_integer(const Value &value, int absent)
{
    return value.IsInt() ? value.Get<int>() : absent;
}

static fw_result decode_image(const tinygltf::Model &model, const tinygltf::Image &image,
                              const fwi_model_builder *builder, fw_image **out_image,
                              fw_error *cause)
{
    const fw_allocator &allocator = builder->load->allocator;
    if (image.uri.rfind("data:", 0) == 0)
        return FWI_FAIL(cause, FW_ERROR_FORMAT, "a data URI is not a PNG or a JPEG in base64");
    if (!image.uri.empty()) {
        const std::string path = locate(builder->path, image.uri, allocator);
        const contents file(path.c_str(), allocator);
        return file.result == FW_OK ? fwi_image_decode(&file, &allocator, out_image, cause)
                                    : FWI_FAIL(cause, file.result, "%s", file.cause.message);
    }
    const byte_range bytes = image.image.empty()
                                 ? read_view(model, image.bufferView)
                                 : byte_range{image.image.data(), image.image.size()};
    const fwi_contents file = {"an embedded image", const_cast<uint8_t *>(bytes.data), bytes.size};
    return fwi_image_decode(&file, &allocator, out_image, cause);
}

static fwi_wrap wrap_of(int mode)
{
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? FWI_CLAMP
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? FWI_MIRROR
                                                           : FWI_REPEAT;
}

/* Nothing is blended: BLEND is cut at half of the texture's own alpha, so that glass stays. */
static uint32_t alpha_cutoff(const tinygltf::Material &source, double alpha_factor)
{
    if (source.alphaMode != "MASK")
        return source.alphaMode == "BLEND" ? FWI_HALF_ALPHA : 0;
    return uint32_t(fmin(fmax(ceil(source.alphaCutoff / alpha_factor * 255), 0), 256));
}

/* KHR_texture_transform scales, then turns, then moves, and may choose other coordinates. */
static void read_placement(const tinygltf::TextureInfo &info, material &out)
{
    const Value &transform = extension(info.extensions, "KHR_texture_transform");
    out.uv_set = read_integer(member(transform, "texCoord"), info.texCoord);
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    read_numbers(member(transform, "offset"), offset, 2);
    read_numbers(member(transform, "scale"), scale, 2);
    const double angle = member(transform, "rotation").GetNumberAsDouble();
    const double c = cos(angle), s = sin(angle);
    const double rows[2][3] = {{c * scale[0], s * scale[1], offset[0]},
                               {-s * scale[0], c * scale[1], offset[1]}};
    memcpy(out.uv_matrix, rows, sizeof rows);
}

static void assign_texture(materials &all, int index, const tinygltf::TextureInfo &info)
{
    const tinygltf::Model &model = all.model;
    fwi_model_builder *builder = all.builder;
    material &out = all.decoded[index];
    const tinygltf::Texture &texture = find(model.textures, info.index, "texture");
    if (texture.source == -1) {
        FWI_WARN(builder->load, "%s: texture %d is left out: it has no PNG or JPEG", builder->path,
                 info.index);
        return;
    }
    const tinygltf::Image &image = find(model.images, texture.source, "image");
    const tinygltf::Sampler plain;
    const tinygltf::Sampler &sampler =
        texture.sampler == -1 ? plain : find(model.samplers, texture.sampler, "sampler");
    const fwi_model_texture wanted = {nullptr,
                                      {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)},
                                      alpha_cutoff(model.materials[size_t(index)], out.colour[3]),
                                      uint32_t(index)};
    out.image = texture.source;
    read_placement(info, out);

    fwi_model_texture *end = builder->textures + builder->texture_count;
    fwi_model_texture *used =
        std::find_if(builder->textures, end, [&](const fwi_model_texture &known) {
            return all.decoded[int(known.material)].image == out.image &&
                   known.cutoff == wanted.cutoff && known.wrap[0] == wanted.wrap[0] &&
                   known.wrap[1] == wanted.wrap[1];
        });
    if (used == end) {
        builder->textures[builder->texture_count++] = wanted;
        fw_error cause;
        const fw_result result = decode_image(model, image, builder, &used->image, &cause);
        if (!fwi_model_skip_bad_image(builder->path, builder->load, result, &cause))
            throw failure{result, cause};
    }
    out.texture = used->image ? uint32_t(used - builder->textures) : FWI_NO_TEXTURE;
}

/* A specular-glossiness material has its colour in other members, which tinygltf leaves as JSON. */
static tinygltf::TextureInfo read_glossy(const Value &glossy, material &out)
{
    read_numbers(member(glossy, "diffuseFactor"), out.colour, 4);
    const Value &diffuse = member(glossy, "diffuseTexture");
    tinygltf::TextureInfo info;
    info.index = read_integer(member(diffuse, "index"), -1);
    info.texCoord = read_integer(member(diffuse, "texCoord"), 0);
    info.extensions = member(diffuse, "extensions").Get<Value::Object>();
    return info;
}

const material &materials::read(int index)
{
    const bool known = index == -1 || decoded.count(index);
    material &out = decoded[index];
    if (known)
        return out;
    const tinygltf::Material &source = find(model.materials, index, "material");
    out.two_sided = source.doubleSided;
    const Value &glossy = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
    tinygltf::TextureInfo info = source.pbrMetallicRoughness.baseColorTexture;
    if (glossy.IsObject())
        info = read_glossy(glossy, out);
    else
        std::copy_n(source.pbrMetallicRoughness.baseColorFactor.begin(), 4, out.colour);
    if (info.index != -1)
        assign_texture(*this, index, info);
    return out;
}

} // namespace fwi_gltf
