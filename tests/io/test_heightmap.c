#include "fixture.h"

#include <unistd.h>

enum { HGT_SIDE = 1201 };

static const uint8_t grey_rows[] = {0, 0, 51, 0, 102, 255};
static const png_image grey_png = {
    .width = 2, .height = 2, .depth = 8, .rows = grey_rows, .rows_size = sizeof grey_rows};

static void write_small_png(uint8_t colour_type, const uint8_t *rows, size_t size)
{
    png_image image = grey_png;
    image.colour_type = colour_type;
    image.rows = rows;
    image.rows_size = size;
    write_png("m.png", &image);
}

static void assert_grey_levels(const char *path)
{
    const fw_heightmap_file *file = load_heightmap(path, SET("heightmap.height_range=0,255"));
    assert_memory_equal(file->map.heights, ((const float[]){0, 51, 102, 255}), 4 * sizeof(float));
    assert_null(strstr(warnings(), "colour"));
}

/* A plane that rises to the south-east from -50 m, with a square void in its middle. */
static float slope_at(size_t i)
{
    const size_t row = i / HGT_SIDE;
    return (float)(i % HGT_SIDE + row) - 50;
}

static void write_hgt(const char *path, int void_radius)
{
    static uint16_t words[HGT_SIDE * HGT_SIDE];
    for (int i = 0; i < HGT_SIDE * HGT_SIDE; i++) {
        const bool missing =
            abs(i % HGT_SIDE - 600) < void_radius && abs(i / HGT_SIDE - 600) < void_radius;
        words[i] = missing ? 0x8000 : (uint16_t)(int)slope_at((size_t)i);
    }
    write_words(path, words, COUNT(words), true);
}

TEST(a_16_bit_png_holding_0_1_255_256_65535_gives_five_distinct_heights)
{
    const uint8_t row[] = {0, 0, 0, 0, 1, 0, 255, 1, 0, 255, 255};
    uint8_t rows[2 * sizeof row];
    memcpy(rows, row, sizeof row);
    memcpy(rows + sizeof row, row, sizeof row);
    write_png(
        "m.png",
        &(png_image){.width = 5, .height = 2, .depth = 16, .rows = rows, .rows_size = sizeof rows});

    const float *heights = load_heightmap("m.png", NULL)->map.heights;
    for (int i = 1; i < 5; i++)
        assert_true(heights[i] > heights[i - 1]);
    heights = load_heightmap("m.png", SET("heightmap.height_range=0,65535"))->map.heights;
    assert_memory_equal(heights, ((const float[]){0, 1, 255, 256, 65535}), 5 * sizeof(float));
}

TEST(grey_rgb_and_palette_pngs_give_the_same_heights)
{
    write_png("M.PNG", &grey_png);
    assert_grey_levels("M.PNG");

    const uint8_t rgb[] = {0, 0, 0, 0, 51, 51, 51, 0, 102, 102, 102, 255, 255, 255};
    write_small_png(PNG_RGB, rgb, sizeof rgb);
    assert_grey_levels("m.png");

    const uint8_t palette[] = {255, 255, 255, 102, 102, 102, 51, 51, 51, 0, 0, 0};
    const uint8_t indices[] = {0, 0xe0, 0, 0x40};
    write_png("m.png", &(png_image){2, 2, 2, PNG_PALETTE, indices, 4, palette, sizeof palette});
    assert_grey_levels("m.png");
}

TEST(a_coloured_png_gives_its_luminance_with_a_warning)
{
    const uint8_t rgb[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0};
    write_small_png(PNG_RGB, rgb, sizeof rgb);
    assert_near(load_heightmap("m.png", NULL)->stored_max, 71.52, 1e-4);
    assert_contains(warnings(), "luminance");
}

TEST(transparent_pixels_are_voids)
{
    const uint8_t rows[] = {0, 9, 255, 200, 0, 0, 9, 1, 9, 255};
    write_small_png(PNG_GREY_ALPHA, rows, sizeof rows);
    const fw_heightmap_file *file = load_heightmap("m.png", NULL);
    assert_int_equal(file->voids, 1);
    assert_true(file->stored_max == 9 && file->map.heights[1] == file->map.heights[0]);
    assert_survives_lack_of_memory("m.png");

    write_small_png(PNG_GREY_ALPHA, (const uint8_t[10]){0}, 10);
    assert_contains(refusal("m.png", NULL, FW_ERROR_FORMAT), "every sample is a void");
}

TEST(a_file_with_no_scale_gets_a_stated_default)
{
    write_png("m.png", &grey_png);
    const fw_heightmap_file *file = load_heightmap("m.png", NULL);
    assert_true(file->assumed_cell_size && file->assumed_height_range);
    assert_true(file->map.cell_x == 10 && file->map.cell_z == 10 && file->max_height == 1.25);
    assert_string_equal(warnings(),
                        "m.png: has no scale, so 10 m cells and a height range of 0 to 1.25 m are "
                        "assumed; set heightmap.cell_size and heightmap.height_range\n");

    assert_true(load_heightmap("m.png", SET("heightmap.cell_size=1e5"))->max_height == 4000);
    file = load_heightmap("m.png", SET("heightmap.cell_size=2, 3", "heightmap.height_range=-5,5"));
    assert_true(file->map.cell_x == 2 && file->map.cell_z == 3);
    assert_true(file->min_height == -5 && file->max_height == 5 && file->stored_max == 255);
    assert_string_equal(warnings(), "");
}

TEST(a_damaged_png_is_refused)
{
    write_png("m.png", &grey_png);
    uint8_t png[256];
    const size_t size = read_bytes("m.png", png, sizeof png);
    assert_every_truncation_is_refused("m.png");
    for (size_t i = 0; i < size; i++) {
        png[i] ^= 4;
        write_bytes("m.png", png, size);
        fw_heightmap_file *file;
        assert_int_not_equal(fw_heightmap_file_load("m.png", NULL, &file, NULL), FW_OK);
        png[i] ^= 4;
    }
    write_small_png(PNG_GREY, grey_rows, 3);
    assert_contains(refusal("m.png", NULL, FW_ERROR_FORMAT), "damaged");
}

TEST(a_declared_size_is_checked_before_it_is_allocated)
{
    png_image image = grey_png;
    image.width = FW_MAX_HEIGHTMAP_SIDE + 1;
    write_png("m.png", &image);
    assert_contains(refusal_at_once("m.png", FW_ERROR_LIMIT), "limit of 2 to 32768 samples");
    image.width = 1;
    write_png("m.png", &image);
    assert_contains(refusal("m.png", NULL, FW_ERROR_LIMIT), "1 x 2");
    image.width = image.height = 30000;
    write_png("m.png", &image);
    assert_contains(refusal_at_once("m.png", FW_ERROR_FORMAT), "too short");

    write_text("m.r16", "");
    assert_int_equal(truncate("m.r16", (off_t)2 * 40000 * 40000), 0);
    assert_contains(refusal_at_once("m.r16", FW_ERROR_LIMIT), "40000 x 40000");
    assert_int_equal(unlink("m.r16"), 0);
}

TEST(raw_files_are_square_and_little_endian_unless_keys_say_otherwise)
{
    uint16_t words[64 * 64];
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = (uint16_t)(i % 64 * 1001 + i / 64);
    write_words("m.R16", words, COUNT(words), false);
    const fw_heightmap_file *file = load_heightmap("m.R16", SET("heightmap.height_range=0,65535"));
    assert_true(file->map.width == 64 && file->map.height == 64);
    assert_true(file->map.heights[64 + 63] == 63064);
    assert_null(strstr(warnings(), "endian"));

    write_words("m.raw", words, 64 * 3, true);
    assert_contains(refusal("m.raw", NULL, FW_ERROR_FORMAT), "heightmap.width");
    assert_contains(refusal("m.raw", SET("heightmap.width=7"), FW_ERROR_FORMAT), "truncated");
    file = load_heightmap("m.raw", SET("heightmap.width=64", "heightmap.byte_order=big"));
    assert_true(file->map.height == 3 && file->stored_max == 63065);
    assert_survives_lack_of_memory("m.R16");
    load_heightmap("m.raw", SET("heightmap.width=64"));
    assert_contains(warnings(), "looks big-endian");

    write_png("m.png", &grey_png);
    assert_contains(refusal("m.png", SET("heightmap.width=2"), FW_ERROR_INVALID_ARGUMENT), ".raw");
}

TEST(an_hgt_tile_is_in_ground_metres_at_the_latitude_in_its_name)
{
    write_hgt("N44W072.hgt", 0);
    const fw_heightmap_file *file = load_heightmap("N44W072.hgt", NULL);
    assert_true(file->min_height == -50 && file->max_height == 2350);
    assert_string_equal(warnings(), "");
    /* Pinned to the bit, since they enter fingerprints. */
    assert_true(file->map.cell_x == 0x1.091939e360dabp+6 &&
                file->map.cell_z == 0x1.72681cf3858dfp+6);

    assert_int_equal(link("N44W072.hgt", "s61e010.SRTMGL3.HGT"), 0);
    assert_near(load_heightmap("s61e010.SRTMGL3.HGT", NULL)->map.cell_x, 45.80, 0.01);
    assert_int_equal(link("N44W072.hgt", "tile.hgt"), 0);
    assert_near(load_heightmap("tile.hgt", NULL)->map.cell_x, 78847.0 / 1200, 0.01);
    assert_contains(warnings(), "latitude of 45 degrees is assumed");

    file = load_heightmap("N44W072.hgt", SET("heightmap.height_range=0,24"));
    assert_true(file->min_height == 0 && file->max_height == 24 && file->stored_min == -50);
}

TEST(an_hgt_tile_has_one_of_two_sizes)
{
    write_words("N00E000.hgt", (const uint16_t[]){0xfffd, 0x8000, 0xfffb}, 3, true);
    assert_int_equal(truncate("N00E000.hgt", 2 * 3601 * 3601), 0);
    const fw_heightmap_file *file = load_heightmap("N00E000.hgt", NULL);
    assert_near(file->map.cell_z, 110574.0 / 3600, 0.01);
    assert_true(file->map.heights[0] == -3 && file->map.heights[2] == -5 && file->voids == 1);
    assert_int_equal(truncate("N00E000.hgt", 2 * 1200 * 1200), 0);
    assert_contains(refusal("N00E000.hgt", NULL, FW_ERROR_FORMAT), "truncated");
}

TEST(a_void_in_a_slope_is_filled_with_the_slope_and_reported)
{
    write_hgt("N10E010.hgt", 50);
    const fw_heightmap_file *file = load_heightmap("N10E010.hgt", NULL);
    assert_int_equal(file->voids, 99 * 99);
    assert_contains(warnings(), "filled 9801 voids");

    const float *heights = file->map.heights;
    for (size_t i = 1; i < HGT_SIDE * HGT_SIDE; i++) {
        assert_near(heights[i], slope_at(i), 10);
        if (i % HGT_SIDE > 0)
            assert_near(heights[i] - heights[i - 1], 1, 1);
    }
    assert_true(heights[600 * HGT_SIDE + 550] == 1100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_16_bit_png_holding_0_1_255_256_65535_gives_five_distinct_heights),
        cmocka_unit_test(grey_rgb_and_palette_pngs_give_the_same_heights),
        cmocka_unit_test(a_coloured_png_gives_its_luminance_with_a_warning),
        cmocka_unit_test(transparent_pixels_are_voids),
        cmocka_unit_test(a_file_with_no_scale_gets_a_stated_default),
        cmocka_unit_test(a_damaged_png_is_refused),
        cmocka_unit_test(a_declared_size_is_checked_before_it_is_allocated),
        cmocka_unit_test(raw_files_are_square_and_little_endian_unless_keys_say_otherwise),
        cmocka_unit_test(an_hgt_tile_is_in_ground_metres_at_the_latitude_in_its_name),
        cmocka_unit_test(an_hgt_tile_has_one_of_two_sizes),
        cmocka_unit_test(a_void_in_a_slope_is_filled_with_the_slope_and_reported),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
