#include "io/image.h"

#include "base/memory.h"
#include "io/load.h"
#include "io/png_codec.h"
#include "io/png_file.h"

enum { BEST_JPEG_PIXELS_A_BYTE = 512 }; /* a bit for each block of 8 x 8 */

typedef struct loaded_image {
    fw_image image; /* first, so that the caller's pointer is ours */
    fw_allocator allocator;
    uint8_t rgba[];
} loaded_image;

/* On the C heap, as stb leaves it. */
typedef struct decoded {
    void *rgba;
    uint32_t width, height;
} decoded;

static fw_result check_size(const char *path, const decoded *d, fw_error *error)
{
    if (d->width && d->height && d->width <= FW_MAX_IMAGE_SIDE && d->height <= FW_MAX_IMAGE_SIDE)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: %u x %u is outside the image limit of 1 to %d pixels a side", path,
                    d->width, d->height, FW_MAX_IMAGE_SIDE);
}

static fw_result decode_png(const fwi_contents *file, decoded *d, fw_error *error)
{
    fwi_png png;
    fw_result result = fwi_png_open(file, &png, error);
    if (result != FW_OK)
        return result;
    *d = (decoded){NULL, png.width, png.height};
    result = check_size(file->path, d, error);
    if (result == FW_OK)
        result = fwi_png_check(&png, error);
    return result == FW_OK ? fwi_png_unpack(&png, &d->rgba, error) : result;
}

static fw_result jpeg_failure(const char *path, fw_result result, fw_error *error)
{
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_NO_MEMORY(error, path);
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s: the JPEG is truncated or damaged, or is not 8-bit baseline or progressive",
                    path);
}

static fw_result decode_jpeg(const fwi_contents *file, decoded *d, fw_error *error)
{
    fw_result result = fwi_picture_measure(file->bytes, (int)file->size, &d->width, &d->height);
    if (result != FW_OK)
        return jpeg_failure(file->path, result, error);
    result = check_size(file->path, d, error);
    if (result != FW_OK)
        return result;
    if (d->width * d->height / BEST_JPEG_PIXELS_A_BYTE > file->size)
        return jpeg_failure(file->path, FW_ERROR_FORMAT, error);
    result = fwi_picture_decode(file->bytes, (int)file->size, &d->rgba);
    return result == FW_OK ? FW_OK : jpeg_failure(file->path, result, error);
}

static bool starts_with(const fwi_contents *file, const char *signature)
{
    const size_t length = strlen(signature);
    return memcmp(file->bytes, signature, length < file->size ? length : file->size) == 0;
}

static fw_result decode(const fwi_contents *file, decoded *d, fw_error *error)
{
    if (starts_with(file, "\x89PNG"))
        return decode_png(file, d, error);
    if (starts_with(file, "\xff\xd8"))
        return decode_jpeg(file, d, error);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is neither a PNG nor a JPEG", file->path);
}

fw_result fwi_image_decode(const fwi_contents *file, const fw_allocator *allocator,
                           fw_image **out_image, fw_error *error)
{
    decoded d = {0};
    const fw_result result = decode(file, &d, error);
    if (result != FW_OK)
        return result;
    const size_t size = (size_t)d.width * d.height * 4;
    loaded_image *loaded = fwi_alloc(allocator, sizeof *loaded + size);
    if (loaded) {
        loaded->image = (fw_image){memcpy(loaded->rgba, d.rgba, size), d.width, d.height};
        loaded->allocator = *allocator;
        *out_image = &loaded->image;
    }
    free(d.rgba);
    return loaded ? FW_OK : FWI_NO_MEMORY(error, file->path);
}

fw_result fwi_image_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(path, &file, error);
    if (result != FW_OK)
        return result;
    result = fwi_picture_read(&file, allocator, out_contents, error);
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
