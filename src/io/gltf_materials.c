#include "io/gltf_materials.h"

#include "io/gltf_buffers.h"
#include "io/image.h"
#include "io/model_source.h"

enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static bool load_image(fwi_gltf *gltf, const fwi_gltf_object *image, fw_image **out_image)
{
    const fw_allocator *allocator = &gltf->load->allocator;
    const char *uri = fwi_json_string(image->json, "uri");
    fw_error cause;
    fw_result result;
    if (*uri) {
        fwi_contents file = {0};
        result = fwi_gltf_read_uri(gltf, uri, &file, &cause);
        if (result == FW_OK)
            result = fwi_image_decode(&file, allocator, out_image, &cause);
        fwi_free(*allocator, file.bytes);
    } else {
        fwi_gltf_object *view =
            fwi_gltf_find(gltf, FWI_GLTF_BUFFER_VIEW, fwi_json_member(image->json, "bufferView"));
        fwi_gltf_bytes bytes;
        if (!view || !fwi_gltf_read_view(gltf, view, &bytes))
            return false;
        const fwi_contents file = {"an embedded image", (uint8_t *)bytes.data, bytes.size};
        result = fwi_image_decode(&file, allocator, out_image, &cause);
    }
    return fwi_model_excuse_image(gltf->path, gltf->load, result, &cause) ||
           FWI_GLTF_FAIL(gltf, result, "%s", cause.message);
}

static bool read_sampler(fwi_gltf *gltf, const cJSON *reference, fwi_wrap out_wrap[2])
{
    const fwi_gltf_object *sampler =
        reference ? fwi_gltf_find(gltf, FWI_GLTF_SAMPLER, reference) : NULL;
    for (int i = 0; i < 2; i++) {
        const uint32_t mode = sampler ? fwi_json_size(sampler->json, i ? "wrapT" : "wrapS") : 0;
        out_wrap[i] = mode == CLAMP_TO_EDGE     ? FWI_CLAMP
                      : mode == MIRRORED_REPEAT ? FWI_MIRROR
                                                : FWI_REPEAT;
    }
    return sampler || !reference;
}

/* Nothing is blended: BLEND is cut at half of the texture's own alpha, so that glass stays. */
static uint32_t alpha_cutoff(const cJSON *material, double alpha_factor)
{
    const char *mode = fwi_json_string(material, "alphaMode");
    if (strcmp(mode, "MASK") != 0)
        return strcmp(mode, "BLEND") == 0 ? FWI_HALF_ALPHA : 0;
    const double cutoff = fwi_json_number(material, "alphaCutoff", 0.5) / alpha_factor;
    return (uint32_t)fmin(fmax(ceil(cutoff * 255), 0), 256);
}

/* KHR_texture_transform scales, then turns, then moves, and may choose other coordinates. */
static void read_placement(const cJSON *texture_info, fwi_gltf_material *material)
{
    const cJSON *transform = fwi_json_extension(texture_info, "KHR_texture_transform");
    material->uv_set = fwi_json_size(
        fwi_json_member(transform, "texCoord") ? transform : texture_info, "texCoord");
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    fwi_json_numbers(transform, "offset", offset, 2);
    fwi_json_numbers(transform, "scale", scale, 2);
    const double angle = fwi_json_number(transform, "rotation", 0), c = cos(angle), s = sin(angle);
    const double rows[2][3] = {{c * scale[0], s * scale[1], offset[0]},
                               {-s * scale[0], c * scale[1], offset[1]}};
    memcpy(material->uv_matrix, rows, sizeof rows);
}

static bool is_shared(const fwi_gltf *gltf, const fwi_texture *known, const fwi_texture *wanted,
                      const fwi_gltf_object *image)
{
    const fwi_gltf_material *owner = gltf->objects[FWI_GLTF_MATERIAL][known->material].decoded;
    return owner->image == image && known->cutoff == wanted->cutoff &&
           known->wrap[0] == wanted->wrap[0] && known->wrap[1] == wanted->wrap[1];
}

static bool give_texture(fwi_gltf *gltf, const fwi_gltf_object *object, const cJSON *texture_info,
                         fwi_soup *soup)
{
    fwi_gltf_material *material = object->decoded;
    const fwi_gltf_object *texture =
        fwi_gltf_find(gltf, FWI_GLTF_TEXTURE, fwi_json_member(texture_info, "index"));
    if (!texture)
        return false;
    const cJSON *source = fwi_json_member(texture->json, "source");
    if (!source) {
        FWI_WARN(gltf->load, "%s: texture %u is left out: it has no PNG or JPEG", gltf->path,
                 texture->index);
        return true;
    }
    fwi_texture wanted = {.cutoff = alpha_cutoff(object->json, material->colour[3]),
                          .material = object->index};
    material->image = fwi_gltf_find(gltf, FWI_GLTF_IMAGE, source);
    if (!material->image ||
        !read_sampler(gltf, fwi_json_member(texture->json, "sampler"), wanted.wrap))
        return false;
    read_placement(texture_info, material);

    uint32_t at = 0;
    while (at < soup->texture_count &&
           !is_shared(gltf, &soup->textures[at], &wanted, material->image))
        at++;
    if (at == soup->texture_count) {
        soup->textures[soup->texture_count++] = wanted;
        if (!load_image(gltf, material->image, &soup->textures[at].image))
            return false;
    }
    material->texture = soup->textures[at].image ? at : FWI_NO_TEXTURE;
    return true;
}

/* A specular-glossiness material has its colour in other members. */
static bool decode_material(fwi_gltf *gltf, const fwi_gltf_object *object, fwi_soup *soup)
{
    fwi_gltf_material *material = object->decoded;
    const cJSON *glossy = fwi_json_extension(object->json, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *shading = glossy ? glossy : fwi_json_member(object->json, "pbrMetallicRoughness");
    fwi_json_numbers(shading, glossy ? "diffuseFactor" : "baseColorFactor", material->colour, 4);
    material->two_sided = cJSON_IsTrue(fwi_json_member(object->json, "doubleSided"));
    const cJSON *texture_info =
        fwi_json_member(shading, glossy ? "diffuseTexture" : "baseColorTexture");
    return !texture_info || give_texture(gltf, object, texture_info, soup);
}

bool fwi_gltf_read_material(fwi_gltf *gltf, const cJSON *reference, fwi_soup *soup,
                            fwi_gltf_material *out_material)
{
    *out_material = (fwi_gltf_material){.colour = {1, 1, 1, 1}, .texture = FWI_NO_TEXTURE};
    if (!reference)
        return true;
    fwi_gltf_object *object = fwi_gltf_find(gltf, FWI_GLTF_MATERIAL, reference);
    if (!object)
        return false;
    if (!object->decoded) {
        object->decoded = fwi_gltf_allocate(gltf, sizeof *out_material);
        if (!object->decoded)
            return false;
        memcpy(object->decoded, out_material, sizeof *out_material);
        if (!decode_material(gltf, object, soup))
            return false;
    }
    memcpy(out_material, object->decoded, sizeof *out_material);
    return true;
}
