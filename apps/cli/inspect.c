/* `inspect`: how a heightmap, an image, a model or a .vox file is read. */
#include "commands.h"
#include "common/files.h"

#include <farwood/model_files.h>

#include <math.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_GREY_TEXTURE = 32 };

static status inspect_heightmap(const arguments *args, cJSON *report, fw_error *error)
{
    fw_heightmap_file *file;
    if (fw_heightmap_file_load(args->words[0], &args->settings.load, &file, error) != FW_OK)
        return STATUS_FAILED;
    cJSON_AddStringToObject(report, "kind", "heightmap");
    cJSON_AddStringToObject(report, "format", file->format);
    if (file->encoding)
        cJSON_AddStringToObject(report, "encoding", file->encoding);
    cJSON_AddNumberToObject(report, "width", file->map.width);
    cJSON_AddNumberToObject(report, "height", file->map.height);
    cJSON_AddNumberToObject(report, "min", file->stored_min);
    cJSON_AddNumberToObject(report, "max", file->stored_max);
    cJSON_AddNumberToObject(report, "voids", (double)file->voids);
    report_numbers(report, "cell_size", (double[]){file->map.cell_x, file->map.cell_z}, 2);
    cJSON_AddNumberToObject(report, "min_height", file->min_height);
    cJSON_AddNumberToObject(report, "max_height", file->max_height);
    cJSON_AddBoolToObject(report, "assumed_cell_size", file->assumed_cell_size);
    cJSON_AddBoolToObject(report, "assumed_height_range", file->assumed_height_range);
    fw_heightmap_file_destroy(file);
    return STATUS_DONE;
}

static status inspect_model(const arguments *args, cJSON *report, fw_error *error)
{
    fw_model_file *file;
    if (fw_model_file_load(args->words[0], &args->settings.load, &file, error) != FW_OK)
        return STATUS_FAILED;
    const fw_model *model = &file->model;
    double tiers[FW_MODEL_TIERS];
    for (int i = 0; i < FW_MODEL_TIERS; i++)
        tiers[i] = i == 0 || model->index_counts[i] ? model->index_counts[i] / 3.0 : tiers[i - 1];
    cJSON_AddStringToObject(report, "kind", "model");
    cJSON_AddNumberToObject(report, "triangles", (double)file->triangles);
    report_vector(report, "box_min", file->box_min);
    report_vector(report, "box_max", file->box_max);
    report_numbers(report, "tiers", tiers, FW_MODEL_TIERS);
    report_numbers(report, "texture", (double[]){model->texture.width, model->texture.height}, 2);
    fw_model_file_destroy(file);
    return STATUS_DONE;
}

static status inspect_vox(const arguments *args, cJSON *report, fw_error *error)
{
    fw_vox_file *file;
    if (fw_vox_file_load(args->words[0], &args->settings.load, &file, error) != FW_OK)
        return STATUS_FAILED;
    cJSON_AddStringToObject(report, "kind", "vox");
    cJSON_AddNumberToObject(report, "voxels", file->voxels.count);
    report_numbers(report, "size", (double[]){file->size[0], file->size[1], file->size[2]}, 3);
    fw_vox_file_destroy(file);
    return STATUS_DONE;
}

typedef struct pixel_counts {
    double transparent, partial; /* pixels */
    double mean[4];
    bool has_colour;
} pixel_counts;

static pixel_counts count_pixels(const fw_image *image)
{
    pixel_counts s = {0};
    const size_t count = (size_t)image->width * image->height;
    uint64_t sums[3] = {0}, alpha = 0;
    for (const uint8_t *p = image->rgba; p < image->rgba + count * 4; p += 4) {
        s.transparent += p[3] == 0;
        s.partial += p[3] > 0 && p[3] < 255;
        s.has_colour |= p[3] && (p[0] != p[1] || p[1] != p[2]);
        for (size_t c = 0; c < 3; c++)
            sums[c] += (uint64_t)p[c] * p[3];
        alpha += p[3];
    }
    for (size_t c = 0; c < 3; c++)
        s.mean[c] = alpha ? round((double)sums[c] / (double)alpha) : 0;
    s.mean[3] = round((double)alpha / (double)count);
    return s;
}

/* Wholly transparent pixels prove nothing: they are a heightmap's voids. */
static bool is_like_a_texture(const fw_image *image, const pixel_counts *s)
{
    return s->has_colour || s->partial > 0 || LARGEST_GREY_TEXTURE % image->width == 0;
}

static bool has_heights_as_colours(const char *path, const fw_image *image)
{
    fw_heightmap_file *file;
    if (LARGEST_GREY_TEXTURE % image->width == 0 ||
        fw_heightmap_file_load(path, NULL, &file, NULL) != FW_OK)
        return false;
    const bool encoded = strcmp(file->encoding, "grey") != 0;
    fw_heightmap_file_destroy(file);
    return encoded;
}

static void report_image(cJSON *report, const fw_image *image, const pixel_counts *s)
{
    const uint32_t frames = image->height % image->width ? 1 : image->height / image->width;
    cJSON_AddStringToObject(report, "kind", "image");
    cJSON_AddNumberToObject(report, "width", image->width);
    cJSON_AddNumberToObject(report, "height", image->height);
    cJSON_AddNumberToObject(report, "frames", frames);
    cJSON_AddNumberToObject(report, "transparent", s->transparent);
    cJSON_AddNumberToObject(report, "partly_transparent", s->partial);
    report_numbers(report, "color", s->mean, 4);
}

static bool sets_heightmap_key(const fw_load_desc *load)
{
    for (uint32_t i = 0; i < load->override_count; i++)
        if (strncasecmp(load->overrides[i], "heightmap.", strlen("heightmap.")) == 0)
            return true;
    return false;
}

typedef enum kind {
    KIND_HEIGHTMAP,
    KIND_IMAGE,
    KIND_MODEL,
    KIND_VOX,
    KIND_EITHER,
    KIND_UNKNOWN
} kind;

static kind kind_named(const char *name)
{
    const char *const names[KIND_EITHER] = {"heightmap", "image", "model", "vox"};
    for (int i = 0; i < KIND_EITHER; i++)
        if (strcmp(name, names[i]) == 0)
            return (kind)i;
    return KIND_UNKNOWN;
}

static kind kind_asked_for(const arguments *args)
{
    const char *path = args->words[0], *as = args->values[OPTION_AS];
    if (as)
        return kind_named(as);
    if (has_extension(path, ".glb") || has_extension(path, ".gltf") || has_extension(path, ".obj"))
        return KIND_MODEL;
    if (has_extension(path, ".vox"))
        return KIND_VOX;
    if (has_extension(path, ".jpg") || has_extension(path, ".jpeg"))
        return KIND_IMAGE;
    return has_extension(path, ".png") && !sets_heightmap_key(&args->settings.load)
               ? KIND_EITHER
               : KIND_HEIGHTMAP;
}

status command_inspect(const arguments *args, cJSON *report, fw_error *error)
{
    const char *as = args->values[OPTION_AS];
    if (args->word_count == 0)
        return MISUSED(error, "inspect needs a FILE");
    if (is_save(args->words[0]))
        return FAILED(error,
                      "%s: is a save; farwood info describes it, and farwood check verifies it",
                      args->words[0]);
    const kind asked = kind_asked_for(args);
    if (asked == KIND_UNKNOWN)
        return MISUSED(error, "--as needs heightmap, image, model or vox, not \"%s\"", as);
    if (asked == KIND_MODEL)
        return inspect_model(args, report, error);
    if (asked == KIND_VOX)
        return inspect_vox(args, report, error);
    if (asked == KIND_HEIGHTMAP)
        return inspect_heightmap(args, report, error);

    /* A heightmap may be larger than an image. */
    fw_image *image;
    if (fw_image_load(args->words[0], &args->settings.load, &image, error) != FW_OK)
        return asked == KIND_IMAGE ? STATUS_FAILED : inspect_heightmap(args, report, error);
    const pixel_counts s = count_pixels(image);
    const bool is_image = asked == KIND_IMAGE || (is_like_a_texture(image, &s) &&
                                                  !has_heights_as_colours(args->words[0], image));
    if (is_image)
        report_image(report, image, &s);
    fw_image_destroy(image);
    return is_image ? STATUS_DONE : inspect_heightmap(args, report, error);
}
