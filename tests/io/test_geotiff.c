#include "tiff_writer.h"

#include <float.h>

static void write_tiff(const tiff_image *image)
{
    write_tiff_as("m.TIF", image);
}

static const fw_heightmap_file *load_tiff(const tiff_image *image)
{
    write_tiff(image);
    return load_heightmap("m.TIF", NULL);
}

TEST(every_layout_and_sample_type_gives_the_same_ground)
{
    const char *const modes[] = {"wl", "wb", "wl8", "wb8"};
    const uint16_t types[][2] = {{SAMPLEFORMAT_UINT, 16},   {SAMPLEFORMAT_INT, 16},
                                 {SAMPLEFORMAT_UINT, 32},   {SAMPLEFORMAT_INT, 32},
                                 {SAMPLEFORMAT_IEEEFP, 32}, {SAMPLEFORMAT_IEEEFP, 64}};
    for (size_t form = 0; form < 16 * COUNT(types); form++) {
        tiff_image image = utm;
        image.mode = modes[form % 4];
        image.tiled = form & 4;
        image.compression = form & 8 ? COMPRESSION_LZW : COMPRESSION_NONE;
        image.format = types[form / 16][0];
        image.bits = types[form / 16][1];
        image.first = image.format == SAMPLEFORMAT_UINT ? 40000 : -400;

        const fw_heightmap *map = &load_tiff(&image)->map;
        assert_true(map->width == WIDTH && map->height == HEIGHT);
        assert_true(map->cell_x == 30 && map->cell_z == 20);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_near(map->heights[i], i ? i : image.first, 0);
        assert_string_equal(warnings(), "");
    }
}

TEST(nodata_is_a_void_however_it_is_spelled)
{
    const struct {
        const char *text;
        double value;
    } cases[] = {{"-9999", -9999}, {" -99.9 ", -99.9},  {"nan", NAN},
                 {NULL, NAN},      {"-inf", -INFINITY}, {"-3.4028229999999999e+038", -FLT_MAX}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tiff_image image = utm;
        image.nodata = cases[i].text;
        image.first = cases[i].value;
        const fw_heightmap_file *file = load_tiff(&image);
        assert_true(file->voids == 1 && file->stored_min == 1);
        assert_near(file->map.heights[0], 10, 9);
    }
    assert_survives_lack_of_memory("m.TIF");
}

TEST(degrees_become_ground_metres_at_the_centre_latitude)
{
    tiff_image image = utm;
    image.keys[0][1] = 2;
    image.keys[1][0] = 0;
    image.scale[0] = image.scale[1] = 0.1;
    image.northing = 60 + 0.1 * HEIGHT / 2;
    const fw_heightmap *map = &load_tiff(&image)->map;
    assert_near(map->cell_x, 5580.0, 0.1);
    assert_near(map->cell_z, 11141.2, 0.1);

    image.northing = 500;
    write_tiff(&image);
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_FORMAT), "latitude");
    assert_true(load_heightmap("m.TIF", SET("heightmap.cell_size=4"))->map.cell_z == 4);
}

TEST(web_mercator_cells_shrink_with_latitude)
{
    tiff_image image = utm;
    image.keys[1][1] = 3857;
    image.northing = -8399737.89 + 20.0 * HEIGHT / 2; /* 60 degrees south */
    const fw_heightmap *map = &load_tiff(&image)->map;
    assert_near(map->cell_x, 30 * 55800 / 111319.49, 0.001);
    assert_near(map->cell_z, 20 * 0.5 * 111412 / 111319.49, 0.001);
}

TEST(feet_become_metres)
{
    tiff_image image = utm;
    image.first = 1000;
    memcpy(image.keys, (uint16_t[3][2]){{1024, 1}, {3072, 2222}}, sizeof image.keys);
    const fw_heightmap_file *file = load_tiff(&image);
    assert_near(file->map.cell_x, 9.144, 1e-9);
    assert_near(file->map.heights[0], 304.8, 1e-4);
    assert_true(file->stored_max == 1000);
    assert_contains(warnings(), "feet are assumed");

    memcpy(image.keys[2], (uint16_t[]){4099, 9001}, sizeof image.keys[2]);
    assert_true(load_tiff(&image)->max_height == 1000);
    assert_string_equal(warnings(), "");
}

TEST(a_unit_of_feet_needs_no_coordinate_system)
{
    tiff_image image = utm;
    image.first = 1000;
    memcpy(image.keys, (uint16_t[3][2]){{1024, 1}, {3076, 9002}}, sizeof image.keys);
    const fw_heightmap_file *file = load_tiff(&image);
    assert_true(file->map.cell_x == 30 * 0.3048);
    assert_near(file->max_height, 304.8, 1e-4);

    memcpy(image.keys[1], (uint16_t[2][2]){{3076, 9003}, {4099, 9001}}, 2 * sizeof *image.keys);
    file = load_tiff(&image);
    assert_true(file->map.cell_x == 30 * (1200.0 / 3937.0) && file->max_height == 1000);
}

TEST(tall_compressed_strips_give_the_same_ground)
{
    const uint16_t codecs[] = {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS};
    for (size_t form = 0; form < 8 * COUNT(codecs); form++) {
        tiff_image image = utm;
        image.height = 700;
        image.strip = form & 1 ? 300 : image.height;
        image.mode = form & 2 ? "wb" : "wl";
        image.format = form & 4 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP;
        image.bits = form & 4 ? 16 : 64;
        image.compression = codecs[form / 8];
        const fw_heightmap *map = &load_tiff(&image)->map;
        for (uint32_t i = 0; i < WIDTH * image.height; i++)
            assert_near(map->heights[i], i, 0);
    }
}

TEST(gdal_scale_and_offset_apply)
{
    tiff_image image = utm;
    image.metadata = "<GDALMetadata><Item name=\"OFFSET\" sample=\"0\" role=\"offset\">-5</Item>"
                     "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item></GDALMetadata>";
    assert_true(load_tiff(&image)->map.heights[100] == 45);
}

TEST(a_south_up_file_is_turned_north_up)
{
    tiff_image image = utm;
    image.scale[0] = 0;
    image.matrix = (const double[16]){[0] = 5, [5] = 7, [15] = 1};
    const fw_heightmap *map = &load_tiff(&image)->map;
    assert_true(map->cell_x == 5 && map->cell_z == 7);
    assert_true(map->heights[1] == (HEIGHT - 1) * WIDTH + 1);
}

TEST(a_plain_tiff_gets_the_default_scale)
{
    tiff_image image = utm;
    image.scale[0] = 0;
    const fw_heightmap_file *file = load_tiff(&image);
    assert_true(file->assumed_cell_size && file->assumed_height_range);
    assert_near(file->max_height, (WIDTH - 1) * 10 / 8.0, 0);
}

TEST(cells_and_heights_beyond_the_limits_are_refused)
{
    tiff_image image = utm;
    image.scale[0] = 0.001;
    write_tiff(&image);
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_LIMIT), "0.01 to 100000 m");
    image = utm;
    image.first = -1e9;
    write_tiff(&image);
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_LIMIT), "limit of 1048576 m");
}

TEST(one_large_strip_is_read_whichever_way_up_it_is)
{
    tiff_image image = utm;
    image.width = image.height = image.strip = 300;
    image.compression = COMPRESSION_LZW;
    const float *heights = load_tiff(&image)->map.heights;
    for (int i = 0; i < 300 * 300; i++)
        assert_near(heights[i], i, 0);

    image.scale[0] = 0;
    image.matrix = (const double[16]){[0] = -5, [5] = 7, [15] = 1};
    heights = load_tiff(&image)->map.heights;
    for (int i = 0; i < 300 * 300; i++)
        assert_near(heights[i], 300 * 300 - 1 - i, 0);
}

TEST(an_absent_tile_is_nodata_or_else_0)
{
    tiff_image image = utm;
    image.tiled = image.sparse = true;
    const fw_heightmap_file *file = load_tiff(&image);
    assert_true(file->voids == 0 && file->map.heights[1] == 0);
    image.nodata = "-1";
    assert_int_equal(load_tiff(&image)->voids, 16 * 16);
}

TEST(an_orientation_tag_yields_to_the_place)
{
    tiff_image image = utm;
    image.orientation = ORIENTATION_BOTLEFT;
    assert_true(load_tiff(&image)->map.heights[1] == 1);
}

/* A square of floats in one block, for which it has `size` bytes. */
static const char *refuse_declared(uint32_t side, uint16_t compression, bool tiled, uint16_t size,
                                   fw_result expected)
{
    const uint32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, side},
        {TIFFTAG_IMAGELENGTH, side},
        {TIFFTAG_BITSPERSAMPLE, 32},
        {TIFFTAG_COMPRESSION, compression},
        {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
        {tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_STRIPOFFSETS, tiled ? side : 8},
        {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, side},
        {tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPBYTECOUNTS, size},
        {tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_PLANARCONFIG, tiled ? size : PLANARCONFIG_CONTIG},
        {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}};
    uint16_t words[7 + 6 * COUNT(tags)] = {0x4949, 42, 8, 0, COUNT(tags)};
    for (size_t i = 0; i < COUNT(tags); i++) {
        const uint16_t entry[] = {
            (uint16_t)tags[i][0],        TIFF_LONG, 1, 0, (uint16_t)tags[i][1],
            (uint16_t)(tags[i][1] >> 16)};
        memcpy(&words[5 + 6 * i], entry, sizeof entry);
    }
    write_words("m.TIF", words, COUNT(words), false);
    return refusal_at_once("m.TIF", expected);
}

TEST(a_small_tiff_that_declares_a_huge_size_is_refused_at_once)
{
    assert_contains(refuse_declared(100000, COMPRESSION_LZW, false, 8, FW_ERROR_LIMIT),
                    "limit of 2 to 32768 samples");
    for (int tiled = 0; tiled < 2; tiled++)
        assert_contains(refuse_declared(32768, COMPRESSION_LZW, tiled, 8, FW_ERROR_LIMIT),
                        "limit of 1 GiB");
    assert_contains(refuse_declared(32768, COMPRESSION_NONE, false, 8, FW_ERROR_FORMAT),
                    "truncated");
}

TEST(a_damaged_tiff_is_refused)
{
    tiff_image image = utm;
    image.compression = COMPRESSION_ADOBE_DEFLATE;
    write_tiff(&image);
    uint8_t bytes[4096];
    const size_t size = read_bytes("m.TIF", bytes, sizeof bytes);
#if TIFFLIB_VERSION >= 20221213 /* Older versions cannot tell us of a tag that is cut off. */
    assert_every_truncation_is_refused("m.TIF");
#endif
    memset(bytes + 20, 0xff, 20);
    write_bytes("m.TIF", bytes, size);
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_FORMAT), "damaged");
    write_text("m.TIF", "<html>");
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_FORMAT), "of another kind");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_and_sample_type_gives_the_same_ground),
        cmocka_unit_test(nodata_is_a_void_however_it_is_spelled),
        cmocka_unit_test(degrees_become_ground_metres_at_the_centre_latitude),
        cmocka_unit_test(web_mercator_cells_shrink_with_latitude),
        cmocka_unit_test(feet_become_metres),
        cmocka_unit_test(a_unit_of_feet_needs_no_coordinate_system),
        cmocka_unit_test(tall_compressed_strips_give_the_same_ground),
        cmocka_unit_test(gdal_scale_and_offset_apply),
        cmocka_unit_test(a_south_up_file_is_turned_north_up),
        cmocka_unit_test(a_plain_tiff_gets_the_default_scale),
        cmocka_unit_test(cells_and_heights_beyond_the_limits_are_refused),
        cmocka_unit_test(one_large_strip_is_read_whichever_way_up_it_is),
        cmocka_unit_test(an_absent_tile_is_nodata_or_else_0),
        cmocka_unit_test(an_orientation_tag_yields_to_the_place),
        cmocka_unit_test(a_small_tiff_that_declares_a_huge_size_is_refused_at_once),
        cmocka_unit_test(a_damaged_tiff_is_refused),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
