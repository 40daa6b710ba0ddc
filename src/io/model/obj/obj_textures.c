#include "io/model/obj/obj_textures.h"

#include "io/model/obj/obj_lines.h"
#include "io/model/source_files.h"

/* Some programs start an MTL file's paths from its own folder, and some from the model's. */
static bool load_map(const fwi_model_builder *builder, const char *library_path,
                     const fwi_mtl_map *map, fw_image **out_image)
{
    const fw_allocator *allocator = &builder->load->allocator;
    char *path = fwi_model_locate(library_path, map->file, allocator);
    if (path && !fwi_path_exists(path)) {
        fwi_free(*allocator, path);
        path = fwi_model_locate(builder->path, map->file, allocator);
    }
    if (!path)
        return false;
    fw_error cause;
    const fw_result result = fw_image_load(path, builder->load, out_image, &cause);
    fwi_free(*allocator, path);
    return fwi_model_skip_bad_image(builder->path, builder->load, result, &cause);
}

static uint8_t adjust(const fwi_mtl_map *map, double level)
{
    return fwi_colour_byte(map->base + map->gain * level / 255);
}

/* Where the file names no channel, it is the image's alpha or, if that is full, its grey. */
static int alpha_channel(const fwi_mtl_map *map, const fw_image *image)
{
    if (map->channel)
        return map->channel;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->rgba[4 * i + 3] < 255)
            return 'm';
    return 'g';
}

static double channel_level(const uint8_t pixel[4], int channel)
{
    static const char stored[] = "rgbm";
    const char *found = strchr(stored, channel);
    return found ? pixel[found - stored]
                 : 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
}

/* The mask is stretched over the image, which may be the mask itself. */
static void apply_alpha_map(fw_image *image, const fw_image *mask, const fwi_mtl_map *map)
{
    const int channel = alpha_channel(map, mask);
    uint8_t *pixel = (uint8_t *)image->rgba;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = mask->rgba + 4 * (y * mask->height / image->height) * mask->width;
        for (size_t x = 0; x < image->width; x++, pixel += 4)
            pixel[3] =
                adjust(map, channel_level(row + 4 * (x * mask->width / image->width), channel));
    }
}

static void adjust_colours(fw_image *image, const fwi_mtl_map *map)
{
    uint8_t levels[256];
    for (int i = 0; i < 256; i++)
        levels[i] = adjust(map, i);
    uint8_t *pixel = (uint8_t *)image->rgba;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++, pixel += 4)
        for (int c = 0; c < 3; c++)
            pixel[c] = levels[pixel[c]];
}

/* One image with the colour map's colours, or else white, and the alpha map's holes. */
static bool load_maps(const fwi_model_builder *builder, const fwi_mtl_material *material,
                      fw_image **out_image)
{
    const fwi_mtl_map *colour = &material->colour_map, *alpha = &material->alpha_map;
    if (!load_map(builder, material->library, fwi_mtl_leading_map(material), out_image))
        return false;
    if (!*out_image)
        return true;
    if (!colour->file.length) {
        apply_alpha_map(*out_image, *out_image, alpha);
        adjust_colours(*out_image, &(fwi_mtl_map){.base = 1});
        return true;
    }
    adjust_colours(*out_image, colour);

    /* Exporters name the colour map again to mean its alpha, even where that is full. */
    if (!alpha->file.length || (fwi_obj_same_name(alpha->file, colour->file) && !alpha->channel))
        return true;
    fw_image *mask = NULL;
    const bool done = load_map(builder, material->library, alpha, &mask);
    if (mask)
        apply_alpha_map(*out_image, mask, alpha);
    fw_image_destroy(mask);
    return done;
}

static bool same_pixels(const fwi_mtl_map *a, const fwi_mtl_map *b)
{
    return fwi_obj_same_name(a->file, b->file) && a->base == b->base && a->gain == b->gain &&
           a->clamp == b->clamp && a->channel == b->channel;
}

static bool same_texture(const fwi_mtl_material *a, const fwi_mtl_material *b)
{
    return a->library == b->library && same_pixels(&a->colour_map, &b->colour_map) &&
           same_pixels(&a->alpha_map, &b->alpha_map);
}

bool fwi_mtl_assign_texture(fwi_model_builder *builder, fwi_mtl_material *materials, uint32_t index)
{
    fwi_mtl_material *material = &materials[index];
    const fwi_mtl_map *map = fwi_mtl_leading_map(material);
    if (!map->file.length)
        return true;
    uint32_t at = 0;
    while (at < builder->texture_count &&
           !same_texture(material, &materials[builder->textures[at].material]))
        at++;
    fwi_model_texture *texture = &builder->textures[at];
    if (at == builder->texture_count) {
        const fwi_wrap wrap = map->clamp ? FWI_CLAMP : FWI_REPEAT;
        *texture =
            (fwi_model_texture){.wrap = {wrap, wrap}, .cutoff = FWI_HALF_ALPHA, .material = index};
        builder->texture_count++;
        if (!load_maps(builder, material, &texture->image))
            return false;
    }
    material->texture = texture->image ? at : FWI_NO_TEXTURE;
    return true;
}
