/* What a map costs for each sample, from loading it to having a world. */
#include "tiff_writer.h"

#include "support/hooks.h"

#include <sys/resource.h>

/* Narrow, so that the rows in hand are as small a share of it as of a large map. */
enum { ACROSS = 128, DOWN = 4096, SAMPLES = ACROSS * DOWN };

/* 16,384 samples a side at this rate take 805 MB, which leaves room for a view. */
#define MOST_BYTES_A_SAMPLE 3.0

static double mountains(uint32_t x, uint32_t z)
{
    return 1500 + 700 * sin(z * 0.004) + 90 * sin(x * 0.03 + z * 0.01) + sin(x * 0.9 + z * 1.3);
}

static double mountains_with_voids(uint32_t x, uint32_t z)
{
    return x + z < 600 || (x * 31 + z * 17) % 1009 == 0 ? -32768 : mountains(x, z);
}

static void assert_fits(const char *path, const char *key, double bytes_a_sample)
{
    heap h = {.most_bytes = (long)(bytes_a_sample * SAMPLES)};
    const fw_load_desc desc = {&key, key != NULL, .allocator = heap_allocator(&h)};
    fw_heightmap_file *file;
    fw_error error;
    if (fw_heightmap_file_load(path, &desc, &file, &error) != FW_OK)
        FAIL("%s", error.message);
    h.most_bytes = 0; /* a world has its trees' models too, but no copy of the map */
    fw_world *world =
        make_world((fw_world_desc){.heightmap = file->map, .allocator = desc.allocator});
    assert_ptr_equal(fw_world_description(world)->heightmap.packed, file->map.packed);
    fw_heightmap_file_destroy(file);
    assert_true(isfinite(fw_world_height(world, 3, 4)));
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

TEST(sixteen_bit_noise_takes_little_over_two_bytes_a_sample)
{
    static uint16_t words[SAMPLES];
    uint64_t dice = 1;
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = (uint16_t)random_between(&dice, 0, 65536);
    write_words("m.r16", words, COUNT(words), false);
    assert_fits("m.r16", "heightmap.width=128", 2.15);
}

TEST(a_png_is_never_held_whole)
{
    static uint8_t rgba[SAMPLES][4];
    for (uint32_t i = 0; i < SAMPLES; i++)
        memset(rgba[i], (uint8_t)(mountains(i % ACROSS, i / ACROSS) / 10), sizeof *rgba);
    assert_ok(fw_image_save("m.png", &(fw_image){*rgba, ACROSS, DOWN}, NULL));
    assert_fits("m.png", NULL, 1);
}

TEST(tiffs_of_integers_and_floats_fit_with_their_voids_filled)
{
    tiff_image image = utm;
    image.width = ACROSS;
    image.height = DOWN;
    image.ground = mountains_with_voids;
    image.nodata = "-32768";
    image.tiled = true;
    write_tiff_as("m.tif", &image);
    assert_fits("m.tif", NULL, MOST_BYTES_A_SAMPLE);
    assert_fits("m.tif", "heightmap.height_range=1000,3000", MOST_BYTES_A_SAMPLE);

    image.format = SAMPLEFORMAT_INT;
    image.bits = 16;
    image.tiled = false;
    image.strip = DOWN;
    image.compression = COMPRESSION_PACKBITS;
    write_tiff_as("m.tif", &image);
    assert_fits("m.tif", NULL, 2);
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

/* GDAL does not use the allocator hook, so this watches the whole process. */
TEST(a_tiff_of_one_compressed_strip_is_not_unpacked_whole)
{
    enum { SIDE = 4096 };
    static const double row[SIDE];
    TIFF *tiff = TIFFOpen("strip.tif", "w");
    const uint32_t tags[][2] = {{TIFFTAG_IMAGEWIDTH, SIDE},
                                {TIFFTAG_IMAGELENGTH, SIDE},
                                {TIFFTAG_ROWSPERSTRIP, SIDE},
                                {TIFFTAG_BITSPERSAMPLE, 64},
                                {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}};
    for (size_t i = 0; i < COUNT(tags); i++)
        TIFFSetField(tiff, tags[i][0], tags[i][1]);
    for (uint32_t z = 0; z < SIDE; z++)
        assert_int_equal(TIFFWriteScanline(tiff, (void *)row, z, 0), 1);
    TIFFClose(tiff);

    write_tiff_as("m.tif", &utm);
    load_heightmap("m.tif", NULL); /* so that GDAL itself does not count */
    const long before = peak_kilobytes();
    fw_heightmap_file *file;
    assert_ok(fw_heightmap_file_load("strip.tif", NULL, &file, NULL));
    fw_heightmap_file_destroy(file);
    assert_true(peak_kilobytes() - before < (long)sizeof row * SIDE / 1024 / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bit_noise_takes_little_over_two_bytes_a_sample),
        cmocka_unit_test(a_png_is_never_held_whole),
        cmocka_unit_test(tiffs_of_integers_and_floats_fit_with_their_voids_filled),
        cmocka_unit_test(a_tiff_of_one_compressed_strip_is_not_unpacked_whole),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
