#include <farwood/io.h>

#include "base/error.h"
#include "io/output.h"
#include "io/png_codec.h"

typedef struct saving {
    const char *path;
    fw_error *error;
    fw_result result;
} saving;

static void write_png(void *user, void *png, int size)
{
    saving *s = user;
    s->result = fwi_output_write(s->path, png, (size_t)size, s->error);
}

fw_result fw_image_save(const char *path, const fw_image *image, fw_error *error)
{
    const uint32_t width = image->width, height = image->height;
    if (!path || !*path)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the picture's path is empty");
    if (!image->rgba || width == 0 || height == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s: the picture has no pixels", path);
    if (width > FW_MAX_IMAGE_SIDE || height > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: %u x %u exceeds the image limit of %d pixels a side", path, width,
                        height, FW_MAX_IMAGE_SIDE);

    saving s = {path, error, FW_OK};
    if (!fwi_png_encode(image->rgba, (int)width, (int)height, write_png, &s))
        return FWI_NO_MEMORY(error, path);
    return s.result;
}
