#include "io/model_materials.h"

#include "io/image.h"
#include "io/load.h"
#include "io/model_source.h"

#include <assimp/material.h>
#include <assimp/scene.h>

/* Their header has moved between releases of assimp. */
#define ALPHA_MODE "$mat.gltf.alphaMode", 0, 0
#define ALPHA_CUTOFF "$mat.gltf.alphaCutoff", 0, 0

/* Empty if there is no such texture. */
static struct aiString image_name(const struct aiMaterial *material, enum aiTextureType type)
{
    struct aiString name = {0};
    (void)aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &name);
    return name;
}

static int integer(const struct aiMaterial *material, const char *key, unsigned type,
                   unsigned index)
{
    int value = 0;
    (void)aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

static fwi_wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? FWI_REPEAT
           : mode == aiTextureMapMode_Mirror ? FWI_MIRROR
                                             : FWI_CLAMP;
}

/* NULL when out of memory. */
static char *locate(const char *beside, const char *name, const fw_allocator *allocator)
{
    char *path = fwi_path_beside(beside, fwi_span_of(name), allocator);
    if (path)
        fwi_model_unescape(path);
    if (!path || fwi_path_exists(path))
        return path;

    /* Exporters often write the folders of the artist's machine. */
    char *bare = fwi_path_beside(beside, fwi_span_of(fwi_path_name(path)), allocator);
    const bool moved = !bare || fwi_path_exists(bare);
    fwi_free(*allocator, moved ? path : bare);
    return moved ? bare : path;
}

/* Some programs start an MTL file's paths from its own folder, and some from the model's. */
static fw_result load_beside(const fwi_soup *soup, const char *name, fw_image **out_image,
                             fw_error *error)
{
    const fw_allocator *allocator = &soup->load->allocator;
    char *path = locate(*soup->library ? soup->library : soup->path, name, allocator);
    if (path && *soup->library && !fwi_path_exists(path)) {
        fwi_free(*allocator, path);
        path = locate(soup->path, name, allocator);
    }
    if (!path)
        return FWI_NO_MEMORY(error, soup->path);
    const fw_result result = fw_image_load(path, soup->load, out_image, error);
    fwi_free(*allocator, path);
    return result;
}

/* False only when memory runs out. */
static bool load_image(const fwi_soup *soup, const struct aiScene *scene, const char *name,
                       fw_image **out_image)
{
    fw_error why;
    fw_result result;
    const unsigned long index = name[0] == '*' ? strtoul(name + 1, NULL, 10) : scene->mNumTextures;
    const struct aiTexture *inside = index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    if (inside && inside->mHeight == 0 && inside->mWidth > 0 && inside->pcData) {
        const fwi_contents file = {"an embedded image", (uint8_t *)inside->pcData, inside->mWidth};
        result = fwi_image_decode(&file, &soup->load->allocator, out_image, &why);
    } else {
        result = load_beside(soup, name, out_image, &why);
    }
    if (result != FW_OK && result != FW_ERROR_OUT_OF_MEMORY)
        FWI_WARN(soup->load, "%s: a texture is left out: %s", soup->path, why.message);
    return result != FW_ERROR_OUT_OF_MEMORY;
}

/* An OBJ's map_d says where the holes are by its alpha or, if that is full, by its grey. */
static void apply_mask(fw_image *image, const fw_image *mask)
{
    size_t channel = 1;
    for (size_t i = 0; i < (size_t)mask->width * mask->height; i++)
        channel = mask->rgba[4 * i + 3] < 255 ? 3 : channel;
    uint8_t *pixel = (uint8_t *)image->rgba;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = mask->rgba + 4 * (y * mask->height / image->height) * mask->width;
        for (size_t x = 0; x < image->width; x++, pixel += 4)
            pixel[3] = row[4 * (x * mask->width / image->width) + channel];
    }
}

static bool load_skin(const fwi_soup *soup, const struct aiScene *scene, fwi_skin *skin)
{
    const struct aiMaterial *material = scene->mMaterials[skin->material];
    const struct aiString name = image_name(material, aiTextureType_DIFFUSE);
    const struct aiString mask_name = image_name(material, aiTextureType_OPACITY);
    if (!load_image(soup, scene, name.data, &skin->image))
        return false;
    if (!skin->image || !mask_name.length || strcmp(name.data, mask_name.data) == 0)
        return true;
    fw_image *mask = NULL;
    const bool done = load_image(soup, scene, mask_name.data, &mask);
    if (mask)
        apply_mask(skin->image, mask);
    fw_image_destroy(mask);
    return done;
}

/* Nothing is blended: BLEND is cut at half, as is an OBJ's image, which has no mode. */
static uint32_t cutoff_of(const struct aiMaterial *material)
{
    struct aiString mode = {0};
    (void)aiGetMaterialString(material, ALPHA_MODE, &mode);
    if (strcmp(mode.data, "OPAQUE") == 0)
        return 0;
    ai_real cutoff = 0.5f;
    if (strcmp(mode.data, "MASK") == 0)
        (void)aiGetMaterialFloatArray(material, ALPHA_CUTOFF, &cutoff, NULL);
    return (uint32_t)ceil(fmin(fmax(cutoff, 0), 1) * 255);
}

static bool same_image(const struct aiMaterial *a, const struct aiMaterial *b,
                       enum aiTextureType type)
{
    const struct aiString first = image_name(a, type), second = image_name(b, type);
    return strcmp(first.data, second.data) == 0;
}

static bool same_skin(const struct aiScene *scene, const fwi_skin *a, const fwi_skin *b)
{
    const struct aiMaterial *x = scene->mMaterials[a->material],
                            *y = scene->mMaterials[b->material];
    return a->cutoff == b->cutoff && a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1] &&
           same_image(x, y, aiTextureType_DIFFUSE) && same_image(x, y, aiTextureType_OPACITY);
}

/* Assimp restates KHR_texture_transform about the image's middle, and wrongly where the scales
 * differ. So recover the file's own offset, and apply the extension as it is written. */
static void read_uv_matrix(const struct aiMaterial *material, float matrix[2][3])
{
    ai_real t[5] = {0, 0, 1, 1, 0}; /* translation, scale, rotation */
    unsigned count = 5;
    (void)aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), t,
                                  &count);
    const float c = cosf(-t[4]), s = sinf(-t[4]);
    const float offset_u = t[0] - t[2] / 2 * (s - c + 1);
    const float offset_v = t[3] / 2 * (s + c - 1) + 1 - t[3] - t[1];
    const float rows[2][3] = {{c * t[2], -s * t[3], s * t[3] + offset_u},
                              {-s * t[2], -c * t[3], c * t[3] + offset_v}};
    memcpy(matrix, rows, sizeof rows);
}

fw_result fwi_material_read(fwi_soup *soup, const struct aiScene *scene, uint32_t index,
                            fwi_material *out_material, fw_error *error)
{
    const struct aiMaterial *material = scene->mMaterials[index];
    struct aiColor4D colour = {1, 1, 1, 1};
    (void)aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &colour);
    *out_material = (fwi_material){
        .known = true,
        .colour = {colour.r, colour.g, colour.b},
        .skin = FWI_NO_SKIN,
        .uv_set = (uint32_t)integer(material, AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0)),
        .two_sided = integer(material, AI_MATKEY_TWOSIDED) != 0};
    if (!image_name(material, aiTextureType_DIFFUSE).length)
        return FW_OK;
    read_uv_matrix(material, out_material->uv_matrix);

    const fwi_skin skin = {
        .wrap = {wrap_of(integer(material, AI_MATKEY_MAPPINGMODE_U(aiTextureType_DIFFUSE, 0))),
                 wrap_of(integer(material, AI_MATKEY_MAPPINGMODE_V(aiTextureType_DIFFUSE, 0)))},
        .cutoff = cutoff_of(material),
        .material = index};
    uint32_t at = 0;
    while (at < soup->skin_count && !same_skin(scene, &skin, &soup->skins[at]))
        at++;
    if (at == soup->skin_count) {
        soup->skins[soup->skin_count++] = skin;
        if (!load_skin(soup, scene, &soup->skins[at]))
            return FWI_NO_MEMORY(error, soup->path);
    }
    out_material->skin = soup->skins[at].image ? at : FWI_NO_SKIN;
    return FW_OK;
}
