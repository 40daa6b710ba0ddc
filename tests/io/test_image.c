#include "fixture.h"

#include <unistd.h>

/* stb's code is not ours to lint. */
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

static void assert_pixels(const png_image *png, const uint8_t *expected)
{
    write_png("a.png", png);
    fw_image *image;
    assert_ok(fw_image_load("a.png", NULL, &image, NULL));
    assert_true(image->width == png->width && image->height == png->height);
    assert_memory_equal(image->rgba, expected, (size_t)png->width * png->height * 4);
    fw_image_destroy(image);
}

static void assert_refused(const char *path, fw_result expected, const char *words)
{
    fw_image *image;
    fw_error error;
    assert_int_equal(fw_image_load(path, NULL, &image, &error), expected);
    assert_null(image);
    assert_contains(error.message, path);
    assert_contains(error.message, words);
}

TEST(every_type_of_png_becomes_rgba)
{
    assert_pixels(&(png_image){2, 1, 2, PNG_GREY, (const uint8_t[]){0, 0x90}, 2, NULL, 0},
                  (const uint8_t[]){170, 170, 170, 255, 85, 85, 85, 255});
    assert_pixels(
        &(png_image){1, 1, 16, PNG_GREY_ALPHA, (const uint8_t[]){0, 7, 99, 200, 1}, 5, NULL, 0},
        (const uint8_t[]){7, 7, 7, 200});
    assert_pixels(
        &(png_image){1, 2, 8, PNG_RGB, (const uint8_t[]){0, 1, 2, 3, 0, 4, 5, 6}, 8, NULL, 0},
        (const uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255});
    assert_pixels(&(png_image){2, 1, 1, PNG_PALETTE, (const uint8_t[]){0, 0x80}, 2,
                               (const uint8_t[]){1, 2, 3, 4, 5, 6}, 6},
                  (const uint8_t[]){4, 5, 6, 255, 1, 2, 3, 255});
}

TEST(a_jpeg_loads_whatever_its_name_and_only_if_it_is_whole)
{
    uint8_t rgb[10 * 9 * 3], bytes[2048];
    for (size_t i = 0; i < sizeof rgb; i++)
        rgb[i] = (uint8_t)(200 - i % 3 * 80);
    assert_true(stbi_write_jpg("photo.png", 10, 9, 3, rgb, 95));
    fw_image *image;
    assert_ok(fw_image_load("photo.png", NULL, &image, NULL));
    assert_true(image->width == 10 && image->height == 9 && image->rgba[3] == 255);
    for (size_t c = 0; c < 3; c++)
        assert_near(image->rgba[c], rgb[c], 3);
    fw_image_destroy(image);

    for (size_t size = read_bytes("photo.png", bytes, sizeof bytes) - 2; size > 0; size--) {
        assert_int_equal(truncate("photo.png", (off_t)size), 0);
        assert_refused("photo.png", FW_ERROR_FORMAT, "truncated");
    }
}

TEST(bad_files_are_refused_with_their_cause)
{
    assert_refused("nowhere.png", FW_ERROR_FILE, "No such file");
    write_text("words.png", "GIF89a");
    assert_refused("words.png", FW_ERROR_FORMAT, "neither a PNG nor a JPEG");
    write_png("wide.png", &(png_image){16385, 1, 8, PNG_GREY, (const uint8_t[]){0}, 1, NULL, 0});
    assert_refused("wide.png", FW_ERROR_LIMIT, "16384");
    write_png("bare.png", &(png_image){9000, 9000, 8, PNG_GREY, (const uint8_t[]){0}, 1, NULL, 0});
    assert_refused("bare.png", FW_ERROR_FORMAT, "too short");

    uint8_t bytes[1024];
    write_plain_png("bit.png", 4, 4, 0x102030ff);
    const size_t size = read_bytes("bit.png", bytes, sizeof bytes);
    bytes[size - 20] ^= 1;
    write_bytes("bit.png", bytes, size);
    assert_refused("bit.png", FW_ERROR_FORMAT, "checksum");
    write_bytes("cut.png", bytes, size / 2);
    assert_refused("cut.png", FW_ERROR_FORMAT, "truncated");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_png_becomes_rgba),
        cmocka_unit_test(a_jpeg_loads_whatever_its_name_and_only_if_it_is_whole),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
