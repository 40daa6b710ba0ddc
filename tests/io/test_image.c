#include "fixture.h"

#include <unistd.h>

static void assert_refused(const char *path, fw_result expected, const char *words)
{
    fw_image *image;
    fw_error error;
    assert_int_equal(fw_image_load(path, NULL, &image, &error), expected);
    assert_null(image);
    assert_contains(error.message, path);
    assert_contains(error.message, words);
}

enum { WIDTH = 9, HEIGHT = 5, PALETTE = 16 };

typedef struct png_type {
    uint8_t colour_type, depth, channels;
} png_type;

static uint32_t sample_at(png_type type, uint32_t pixel, uint32_t channel)
{
    const uint32_t sample = (pixel * 7919 + channel * 20011 + 1) & ((1u << type.depth) - 1);
    return type.colour_type == PNG_PALETTE ? sample % PALETTE : sample;
}

/* Appends the rows of one pass: its first column and row, and then its steps. */
static size_t put_pass(uint8_t *rows, size_t size, png_type type, const uint8_t pass[4])
{
    for (uint32_t y = pass[1]; y < HEIGHT; y += pass[3]) {
        size_t bit = 8 * (size + 1);
        for (uint32_t x = pass[0]; x < WIDTH; x += pass[2])
            for (uint32_t c = 0; c < type.channels; c++)
                for (int b = type.depth - 1; b >= 0; b--, bit++)
                    rows[bit / 8] |=
                        (uint8_t)((sample_at(type, y * WIDTH + x, c) >> b & 1) << (7 - bit % 8));
        size = (bit + 7) / 8;
    }
    return size;
}

/* With `keyed`, the colour of the first pixel is transparent. */
static void write_type(png_type type, bool interlaced, bool keyed)
{
    static const uint8_t passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    uint8_t rows[512] = {0}, palette[3 * PALETTE], key[6] = {255, 0};
    size_t size = 0;
    for (size_t pass = interlaced; pass < (interlaced ? COUNT(passes) : 1); pass++)
        size = put_pass(rows, size, type, passes[pass]);
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = (uint8_t)i;
    const bool indexed = type.colour_type == PNG_PALETTE;
    for (uint32_t i = 0; !indexed && keyed && i < 2u * type.channels; i++)
        key[i] = (uint8_t)(sample_at(type, 0, i / 2) >> (i % 2 ? 0 : 8));
    write_png_with("a.png",
                   &(png_image){WIDTH, HEIGHT, type.depth, type.colour_type, rows, size,
                                indexed ? palette : NULL,
                                type.depth < 4 ? 3u << type.depth : sizeof palette},
                   (png_extras){interlaced, keyed ? key : NULL, 2u * type.channels});
}

static uint32_t byte_at(png_type type, bool keyed, uint32_t pixel, uint32_t c)
{
    const bool has_alpha = type.channels % 2 == 0;
    if (c == 3 && !has_alpha)
        return keyed && sample_at(type, pixel, 0) == sample_at(type, 0, 0) ? 0 : 255;
    if (type.colour_type == PNG_PALETTE)
        return 3 * sample_at(type, pixel, 0) + c;
    const uint32_t sample = sample_at(type, pixel, type.channels > 2 ? c : c == 3);
    return type.depth == 16 ? sample >> 8 : sample * 255 / ((1u << type.depth) - 1);
}

/* A 16-bit file keeps the low bytes that byte_at() drops. */
static void assert_heights_match(png_type type, bool keyed)
{
    const char *range =
        type.depth == 16 ? "heightmap.height_range=0,255.99609375" : "heightmap.height_range=0,255";
    const fw_heightmap_file *file = load_heightmap("a.png", SET(range));
    uint64_t voids = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const bool wide_alpha = type.depth == 16 && type.channels % 2 == 0;
        const bool clear =
            !(wide_alpha ? sample_at(type, i, type.channels - 1u) : byte_at(type, keyed, i, 3));
        const double luma = 0.2126 * byte_at(type, keyed, i, 0) +
                            0.7152 * byte_at(type, keyed, i, 1) +
                            0.0722 * byte_at(type, keyed, i, 2);
        voids += clear;
        if (!clear)
            assert_near(file->map.heights[i], luma, type.depth == 16 ? 1 : 1e-3);
    }
    assert_int_equal(file->voids, voids);
}

TEST(every_type_of_png_becomes_rgba_and_heights)
{
    const png_type types[] = {{PNG_GREY, 1, 1},        {PNG_GREY, 2, 1},    {PNG_GREY, 4, 1},
                              {PNG_GREY, 8, 1},        {PNG_GREY, 16, 1},   {PNG_RGB, 8, 3},
                              {PNG_RGB, 16, 3},        {PNG_PALETTE, 1, 1}, {PNG_PALETTE, 2, 1},
                              {PNG_PALETTE, 4, 1},     {PNG_PALETTE, 8, 1}, {PNG_GREY_ALPHA, 8, 2},
                              {PNG_GREY_ALPHA, 16, 2}, {PNG_RGBA, 8, 4},    {PNG_RGBA, 16, 4}};
    for (size_t n = 0; n < 4 * COUNT(types); n++) {
        const png_type type = types[n / 4];
        const bool keyed = n & 2 && type.channels % 2;
        write_type(type, n & 1, keyed);
        fw_image *image;
        assert_ok(fw_image_load("a.png", NULL, &image, NULL));
        assert_true(image->width == WIDTH && image->height == HEIGHT);
        for (uint32_t i = 0; i < 4 * WIDTH * HEIGHT; i++)
            if (image->rgba[i] != byte_at(type, keyed, i / 4, i % 4))
                FAIL("form %zu: byte %u is %u", n, i, image->rgba[i]);
        fw_image_destroy(image);
        assert_heights_match(type, keyed);
    }
}

TEST(a_jpeg_loads_whatever_its_name_and_only_if_it_is_whole)
{
    uint8_t rgb[10 * 9 * 3], bytes[2048];
    for (size_t i = 0; i < sizeof rgb; i++)
        rgb[i] = (uint8_t)(200 - i % 3 * 80);
    write_jpeg("photo.png", rgb, 10, 9);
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
    for (size_t at = 1; at < size; at++) {
        write_bytes("cut.png", bytes, at);
        assert_refused("cut.png", FW_ERROR_FORMAT, "truncated");
        bytes[at] ^= 1;
        write_bytes("bit.png", bytes, size);
        assert_refused("bit.png", FW_ERROR_FORMAT, at == size - 1 ? "CRC error" : "");
        bytes[at] ^= 1;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_png_becomes_rgba_and_heights),
        cmocka_unit_test(a_jpeg_loads_whatever_its_name_and_only_if_it_is_whole),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
