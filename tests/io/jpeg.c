#include "fixture.h"

/* stb's code is not ours to lint. */
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

void write_jpeg(const char *path, const uint8_t *rgb, int width, int height)
{
    assert_true(stbi_write_jpg(path, width, height, 3, rgb, 95));
}
