/* stb is compiled in privately. Its settings are global, and GL hosts often tell it to flip
 * pictures: a copy shared with the host would then turn our textures upside down. */
#include "io/image/image_jpeg.h"

#include <errno.h>

/* Both warnings arise because only a part of stb is used. */
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)

/* stb's code is not ours to lint. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

/* stbi_failure_reason() is not used, since it misses some failed allocations. */
static fw_result failure(void)
{
    return errno == ENOMEM ? FW_ERROR_OUT_OF_MEMORY : FW_ERROR_FORMAT;
}

fw_result fwi_jpeg_measure(const uint8_t *bytes, int size, uint32_t *out_width,
                           uint32_t *out_height)
{
    int width, height;
    errno = 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, NULL))
        return failure();
    *out_width = (uint32_t)width;
    *out_height = (uint32_t)height;
    return FW_OK;
}

fw_result fwi_jpeg_decode(const uint8_t *bytes, int size, void **out_pixels)
{
    int width, height;
    errno = 0;
    *out_pixels = stbi_load_from_memory(bytes, size, &width, &height, NULL, 4);
    return *out_pixels ? FW_OK : failure();
}
