#include "io/image/image.h"

#include "base/memory.h"
#include "io/image/image_jpeg.h"
#include "io/image/png_input.h"
#include "io/load.h"

enum {
    MAX_FILE_BYTES = 1 << 30,     /* stb counts in ints */
    BEST_JPEG_PIXELS_A_BYTE = 512 /* a bit for each block of 8 x 8 */
};

typedef struct loaded_image {
    fw_image image; /* first, so that the public pointer converts back */
    fw_allocator allocator;
    uint8_t rgba[];
} loaded_image;

static fw_result check_size(const char *path, uint32_t width, uint32_t height, fw_error *error)
{
    if (width && height && width <= FW_MAX_IMAGE_SIDE && height <= FW_MAX_IMAGE_SIDE)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: %u x %u is outside the image limit of 1 to %d pixels a side", path, width,
                    height, FW_MAX_IMAGE_SIDE);
}

/* NULL when memory runs out. */
static loaded_image *allocate_image(uint32_t width, uint32_t height, const fw_allocator *allocator)
{
    loaded_image *loaded = fwi_alloc(allocator, sizeof *loaded + (size_t)width * height * 4);
    if (loaded) {
        loaded->image = (fw_image){loaded->rgba, width, height};
        loaded->allocator = *allocator;
    }
    return loaded;
}

/* Sets `*out_loaded` before it reads the pixels, since libpng may jump past the return. */
static fw_result read_png(png_structp png, png_infop info, const fwi_png_input *input,
                          loaded_image **out_loaded)
{
    fwi_png_read_header(png, info);
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const fw_result result = check_size(input->file->path, width, height, input->error);
    if (result != FW_OK)
        return result;
    fwi_png_check_length(png, info);

    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    loaded_image *loaded = *out_loaded = allocate_image(width, height, input->allocator);
    if (!loaded)
        return FWI_NO_MEMORY(input->error, input->file->path);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, loaded->rgba + 4 * y * width, NULL);
    png_read_end(png, NULL);
    return FW_OK;
}

static fw_result read_png_guarded(png_structp png, png_infop info, const fwi_png_input *input,
                                  loaded_image **out_loaded)
{
    if (setjmp(png_jmpbuf(png)))
        return input->result;
    return read_png(png, info, input, out_loaded);
}

static fw_result decode_png(const fwi_contents *file, const fw_allocator *allocator,
                            loaded_image **out_loaded, fw_error *error)
{
    const fwi_file in_memory = {.path = file->path, .size = file->size};
    fwi_png_input input = {
        .file = &in_memory, .bytes = file->bytes, .allocator = allocator, .error = error};
    png_structp png = fwi_png_create(&input);
    png_infop info = png_create_info_struct(png);
    const fw_result result =
        info ? read_png_guarded(png, info, &input, out_loaded) : FWI_NO_MEMORY(error, file->path);
    png_destroy_read_struct(&png, &info, NULL);
    return result;
}

static fw_result jpeg_failure(const char *path, fw_result result, fw_error *error)
{
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_NO_MEMORY(error, path);
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s: the JPEG is truncated or damaged, or is not 8-bit baseline or progressive",
                    path);
}

static fw_result decode_jpeg(const fwi_contents *file, const fw_allocator *allocator,
                             loaded_image **out_loaded, fw_error *error)
{
    uint32_t width, height;
    fw_result result = fwi_jpeg_measure(file->bytes, (int)file->size, &width, &height);
    if (result != FW_OK)
        return jpeg_failure(file->path, result, error);
    result = check_size(file->path, width, height, error);
    if (result != FW_OK)
        return result;
    if (width * height / BEST_JPEG_PIXELS_A_BYTE > file->size)
        return jpeg_failure(file->path, FW_ERROR_FORMAT, error);

    void *rgba;
    result = fwi_jpeg_decode(file->bytes, (int)file->size, &rgba);
    if (result != FW_OK)
        return jpeg_failure(file->path, result, error);
    loaded_image *loaded = *out_loaded = allocate_image(width, height, allocator);
    if (loaded)
        memcpy(loaded->rgba, rgba, (size_t)width * height * 4);
    free(rgba);
    return loaded ? FW_OK : FWI_NO_MEMORY(error, file->path);
}

static bool starts_with(const fwi_contents *file, const char *signature)
{
    const size_t length = strlen(signature);
    return memcmp(file->bytes, signature, length < file->size ? length : file->size) == 0;
}

fw_result fwi_image_decode(const fwi_contents *file, const fw_allocator *allocator,
                           fw_image **out_image, fw_error *error)
{
    loaded_image *loaded = NULL;
    fw_result result;
    if (starts_with(file, "\x89PNG"))
        result = decode_png(file, allocator, &loaded, error);
    else if (starts_with(file, "\xff\xd8"))
        result = decode_jpeg(file, allocator, &loaded, error);
    else
        result = FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is neither a PNG nor a JPEG", file->path);
    if (result == FW_OK)
        *out_image = &loaded->image;
    else
        fwi_free(*allocator, loaded);
    return result;
}

fw_result fwi_image_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(path, &file, error);
    if (result != FW_OK)
        return result;
    if (file.size > MAX_FILE_BYTES)
        result =
            FWI_FAIL(error, FW_ERROR_LIMIT, "%s: exceeds the limit of 1 GiB for an image", path);
    else
        result = fwi_file_read_all(&file, allocator, out_contents, error);
    fwi_file_close(&file);
    return result;
}

fw_result fw_image_load(const char *path, const fw_load_desc *desc, fw_image **out_image,
                        fw_error *error)
{
    if (!out_image)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_image is NULL");
    *out_image = NULL;
    fw_load_desc load;
    fwi_contents file;
    fw_result result = fwi_load_begin(path, desc, &load, error);
    if (result == FW_OK)
        result = fwi_image_read(path, &load.allocator, &file, error);
    if (result != FW_OK)
        return result;
    result = fwi_image_decode(&file, &load.allocator, out_image, error);
    fwi_free(load.allocator, file.bytes);
    return result;
}

void fw_image_destroy(fw_image *image)
{
    loaded_image *loaded = (loaded_image *)image;
    if (loaded)
        fwi_free(loaded->allocator, loaded);
}
