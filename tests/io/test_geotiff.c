#include "fixture.h"

#include <float.h>
#include <tiffio.h>

enum { WIDTH = 19, HEIGHT = 18, TILE = 16, STRIP = 5 };

/* Its sample number i holds i, but for the first. */
typedef struct tiff_image {
    const char *mode;
    uint16_t format, bits, compression;
    bool tiled;
    double first;
    const char *nodata, *metadata;
    double scale[3], northing; /* of the first row */
    const double *matrix;
    uint16_t keys[3][2];
} tiff_image;

static const tiff_image utm = {.mode = "w",
                               .format = SAMPLEFORMAT_IEEEFP,
                               .bits = 32,
                               .compression = COMPRESSION_NONE,
                               .scale = {30, 20},
                               .northing = 5e6,
                               .keys = {{1024, 1}, {3072, 32619}}};

static void write_tags(TIFF *tiff, const tiff_image *image)
{
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "PixelScale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "TiePoints"},
        {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "Transformation"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "Keys"},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "Metadata"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "NoData"},
    };
    TIFFMergeFieldInfo(tiff, fields, COUNT(fields));
    if (image->scale[0] != 0) {
        TIFFSetField(tiff, 33550, 3, image->scale);
        TIFFSetField(tiff, 33922, 6, (const double[6]){[4] = image->northing});
    }
    if (image->matrix)
        TIFFSetField(tiff, 34264, 16, image->matrix);
    if (image->metadata)
        TIFFSetField(tiff, 42112, image->metadata);
    if (image->nodata)
        TIFFSetField(tiff, 42113, image->nodata);

    uint16_t keys[4][4] = {{1, 1, 0, 0}};
    for (size_t i = 0; i < COUNT(image->keys) && image->keys[i][0]; i++)
        memcpy(keys[++keys[0][3]], (uint16_t[]){image->keys[i][0], 0, 1, image->keys[i][1]}, 8);
    TIFFSetField(tiff, 34735, 4 + 4 * keys[0][3], keys);
}

static void put_sample(const tiff_image *image, void *block, size_t at, double value)
{
    if (image->format == SAMPLEFORMAT_IEEEFP && image->bits == 32)
        ((float *)block)[at] = (float)value;
    else if (image->format == SAMPLEFORMAT_IEEEFP)
        ((double *)block)[at] = value;
    else if (image->bits == 16)
        ((uint16_t *)block)[at] = (uint16_t)(int64_t)value;
    else
        ((uint32_t *)block)[at] = (uint32_t)(int64_t)value;
}

static void write_blocks(TIFF *tiff, const tiff_image *image)
{
    const uint32_t across = image->tiled ? TILE : WIDTH, down = image->tiled ? TILE : STRIP;
    void *block = test_malloc(sizeof(double) * across * down);
    uint32_t number = 0;
    for (uint32_t top = 0; top < HEIGHT; top += down) {
        const uint32_t rows = image->tiled || top + down <= HEIGHT ? down : HEIGHT - top;
        const tmsize_t size = rows * across * image->bits / 8;
        for (uint32_t left = 0; left < WIDTH; left += across) {
            for (uint32_t i = 0; i < rows * across; i++) {
                const uint32_t sample = (top + i / across) * WIDTH + left + i % across;
                put_sample(image, block, i, sample ? sample : image->first);
            }
            assert_int_equal(size, image->tiled ? TIFFWriteEncodedTile(tiff, number, block, size)
                                                : TIFFWriteEncodedStrip(tiff, number, block, size));
            number++;
        }
    }
    test_free(block);
}

static void write_tiff(const tiff_image *image)
{
    TIFF *tiff = TIFFOpen("m.TIF", image->mode);
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, image->format);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, image->bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, image->compression);
    if (image->tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, STRIP);
    }
    write_tags(tiff, image);
    write_blocks(tiff, image);
    TIFFClose(tiff);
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
    memcpy(image.keys, (uint16_t[3][2]){{1024, 1}, {3076, 9002}}, sizeof image.keys);
    const fw_heightmap_file *file = load_tiff(&image);
    assert_near(file->map.cell_x, 9.144, 1e-9);
    assert_near(file->map.heights[0], 304.8, 1e-4);
    assert_true(file->stored_max == 1000);
    assert_contains(warnings(), "feet are assumed");

    memcpy(image.keys[2], (uint16_t[]){4099, 9001}, sizeof image.keys[2]);
    assert_true(load_tiff(&image)->max_height == 1000);
    assert_string_equal(warnings(), "");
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
    assert_contains(refusal("m.TIF", NULL, FW_ERROR_FORMAT), "not a TIFF");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_and_sample_type_gives_the_same_ground),
        cmocka_unit_test(nodata_is_a_void_however_it_is_spelled),
        cmocka_unit_test(degrees_become_ground_metres_at_the_centre_latitude),
        cmocka_unit_test(web_mercator_cells_shrink_with_latitude),
        cmocka_unit_test(feet_become_metres),
        cmocka_unit_test(gdal_scale_and_offset_apply),
        cmocka_unit_test(a_south_up_file_is_turned_north_up),
        cmocka_unit_test(a_plain_tiff_gets_the_default_scale),
        cmocka_unit_test(cells_and_heights_beyond_the_limits_are_refused),
        cmocka_unit_test(a_damaged_tiff_is_refused),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
