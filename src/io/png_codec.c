/* stb is compiled in privately. Its settings are global, and GL hosts often tell it to flip
 * pictures: a copy shared with the host would then turn our maps upside down. */
#include "io/png_codec.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

/* Both come of using only a part of stb. */
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* stb's own compressor aborts when memory runs out. */
static unsigned char *deflate_rows(const unsigned char *rows, int size, int *out_size, int effort)
{
    (void)effort;
    uLongf packed_size = compressBound((uLong)size);
    unsigned char *packed = malloc(packed_size);
    if (packed && compress(packed, &packed_size, rows, (uLong)size) == Z_OK) {
        *out_size = (int)packed_size;
        return packed;
    }
    free(packed);
    return NULL;
}

#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_rows

/* stb's code is not ours to lint. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image.h>
#include <stb_image_write.h>

/* Not from stbi_failure_reason(), which misses some failed allocations. */
static fw_result failure(void)
{
    return errno == ENOMEM ? FW_ERROR_OUT_OF_MEMORY : FW_ERROR_FORMAT;
}

fw_result fwi_picture_measure(const uint8_t *bytes, int size, uint32_t *out_width,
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

fw_result fwi_picture_decode(const uint8_t *bytes, int size, void **out_pixels)
{
    int width, height;
    errno = 0;
    *out_pixels = stbi_load_from_memory(bytes, size, &width, &height, NULL, 4);
    return *out_pixels ? FW_OK : failure();
}

bool fwi_png_encode(const uint8_t *rgba, int width, int height, fwi_png_sink sink, void *user)
{
    return stbi_write_png_to_func(sink, user, width, height, 4, rgba, 4 * width) != 0;
}
