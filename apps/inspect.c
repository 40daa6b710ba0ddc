/* `inspect`: how a heightmap or an image is read. */
#include "commands.h"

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

typedef struct survey {
    double transparent, partial; /* pixels */
    double mean[4];
    bool has_colour;
} survey;

static survey survey_image(const fw_image *image)
{
    survey s = {0};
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
static bool is_like_a_texture(const fw_image *image, const survey *s)
{
    return s->has_colour || s->partial > 0 || LARGEST_GREY_TEXTURE % image->width == 0;
}

static void report_image(cJSON *report, const fw_image *image, const survey *s)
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

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool sets_heightmap_key(const fw_load_desc *load)
{
    for (uint32_t i = 0; i < load->override_count; i++)
        if (strncasecmp(load->overrides[i], "heightmap.", strlen("heightmap.")) == 0)
            return true;
    return false;
}

typedef enum kind { KIND_HEIGHTMAP, KIND_IMAGE, KIND_EITHER } kind;

static kind kind_asked_for(const arguments *args)
{
    const char *path = args->words[0], *as = args->values[OPTION_AS];
    if (as)
        return strcmp(as, "image") == 0 ? KIND_IMAGE : KIND_HEIGHTMAP;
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
    if (as && strcmp(as, "image") != 0 && strcmp(as, "heightmap") != 0)
        return MISUSED(error, "--as needs image or heightmap, not \"%s\"", as);
    const kind asked = kind_asked_for(args);
    if (asked == KIND_HEIGHTMAP)
        return inspect_heightmap(args, report, error);

    /* A heightmap may be larger than an image. */
    fw_image *image;
    if (fw_image_load(args->words[0], &args->settings.load, &image, error) != FW_OK)
        return asked == KIND_IMAGE ? STATUS_FAILED : inspect_heightmap(args, report, error);
    const survey s = survey_image(image);
    const bool is_image = asked == KIND_IMAGE || is_like_a_texture(image, &s);
    if (is_image)
        report_image(report, image, &s);
    fw_image_destroy(image);
    return is_image ? STATUS_DONE : inspect_heightmap(args, report, error);
}
