#include <farwood/io.h>

#include "base/error.h"
#include "io/output.h"

#include <png.h>
#include <stdlib.h>

fw_result fw_image_save(const char *path, const fw_image *image, fw_error *error)
{
    if (!image)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "image is NULL");
    const uint32_t width = image->width, height = image->height;
    if (!path || !*path)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the picture's path is empty");
    if (!image->rgba || width == 0 || height == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s: the picture has no pixels", path);
    if (width > FW_MAX_IMAGE_SIDE || height > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: %u x %u exceeds the image limit of %d pixels a side", path, width,
                        height, FW_MAX_IMAGE_SIDE);

    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = malloc(size);
    const fw_result result =
        bytes && png_image_write_to_memory(&png, bytes, &size, 0, image->rgba, 0, NULL)
            ? fwi_output_write(path, bytes, size, error)
            : FWI_NO_MEMORY(error, path);
    free(bytes);
    return result;
}
