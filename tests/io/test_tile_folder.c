/* A folder of tiles is the same ground as one file. */
#include "tiff_writer.h"

#include "support/hooks.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HGT_CELLS = 1200, HGT_SIDE = HGT_CELLS + 1, NODATA = -32768 };

/* With a void across the seams of small tiles. */
static double hills(uint32_t x, uint32_t z)
{
    return x > 16 && x < 22 && z > 15 && z < 20 ? NODATA : (x * 7 + z * z) % 301 - 40.0;
}

static double hills_without_a_corner(uint32_t x, uint32_t z)
{
    return x >= WIDTH && z < HEIGHT ? NODATA : hills(x, z);
}

static void make_folder(const char *path)
{
    assert_int_equal(mkdir(path, 0700), 0);
}

static void write_hgt(const char *path, uint32_t left, uint32_t top)
{
    static uint16_t words[HGT_SIDE * HGT_SIDE];
    for (uint32_t i = 0; i < COUNT(words); i++)
        words[i] = (uint16_t)(int)hills(left + i % HGT_SIDE, top + i / HGT_SIDE);
    write_words(path, words, COUNT(words), true);
}

static void write_flat_hgt(const char *path, off_t side)
{
    write_text(path, "");
    assert_int_equal(truncate(path, 2 * side * side), 0);
}

/* Writes a part of `whole`, whose steps have the signs of north up. */
static void write_part(const char *path, tiff_image whole, uint32_t left, uint32_t top,
                       uint32_t width, uint32_t height)
{
    whole.easting += left * whole.scale[0];
    whole.northing -= top * whole.scale[1];
    whole.left = left;
    whole.top = top;
    whole.width = width;
    whole.height = height;
    write_tiff_as(path, &whole);
}

static tiff_image whole_map(void)
{
    tiff_image image = utm;
    image.width = 2 * WIDTH;
    image.height = 2 * HEIGHT;
    image.ground = hills;
    image.nodata = "-32768";
    image.easting = 171.3;
    return image;
}

static uint64_t fingerprint_of(const char *source, const char *const *overrides)
{
    fw_world *world = make_world(load_world(source, overrides)->world);
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(hgt_tiles_are_placed_by_their_names_and_a_missing_one_is_sea)
{
    make_folder("srtm");
    write_hgt("srtm/N00W001.HGT", 32, 32);
    write_hgt("srtm/n00e000.hgt", 32 + HGT_CELLS, 32);
    write_hgt("srtm/S01E000.SRTMGL3.hgt", 32 + HGT_CELLS, 32 + HGT_CELLS);
    const char *const strays[] = {"srtm/.DS_Store", "srtm/._N00W001.HGT", "srtm/README",
                                  "srtm/preview.png", "srtm/N05E005.hgt.zip"};
    for (size_t i = 0; i < COUNT(strays); i++)
        write_text(strays[i], "stray");
    make_folder("srtm/old.tif");

    const fw_heightmap_file *file = load_heightmap("srtm/", NULL);
    assert_string_equal(warnings(), "srtm/: 1 missing tile is taken as sea, from S01W001.hgt on\n");
    assert_string_equal(file->format, "hgt");
    assert_true(file->map.width == 2401 && file->map.height == 2401 && file->voids == 0);
    assert_near(file->map.cell_x, 111319.49 / HGT_CELLS, 1e-4);
    assert_near(file->map.cell_z, 110574.28 / HGT_CELLS, 1e-4);
    const float *height = file->map.heights;
    for (uint32_t z = 0; z < 2401; z++)
        for (uint32_t x = 0; x < 2401; x++)
            assert_near(*height++, x < HGT_CELLS && z > HGT_CELLS ? 0 : hills(32 + x, 32 + z), 0);
}

TEST(a_folder_of_one_hgt_tile_is_that_tile)
{
    make_folder("one");
    write_hgt("one/N44W072.hgt", 0, 0);
    assert_int_equal(fingerprint_of("one", NULL), fingerprint_of("one/N44W072.hgt", NULL));
}

TEST(hgt_tiles_join_across_the_180th_meridian)
{
    make_folder("fiji");
    write_flat_hgt("fiji/S17E179.hgt", HGT_SIDE);
    write_hgt("fiji/S17W180.hgt", 32, 32);
    const fw_heightmap *map = &load_heightmap("fiji", NULL)->map;
    assert_true(map->width == 2401 && map->heights[1] == 0);
    assert_near(map->heights[HGT_CELLS + 1], hills(33, 32), 0);
}

TEST(hgt_tiles_that_cannot_be_joined_are_named)
{
    make_folder("bad");
    write_flat_hgt("bad/N10E010.hgt", HGT_SIDE);
    write_flat_hgt("bad/N10E011.hgt", 1000);
    assert_contains(refusal_at_once("bad", FW_ERROR_FORMAT), "bad/N10E011.hgt: is truncated");
    write_flat_hgt("bad/N10E011.hgt", HGT_SIDE);
    assert_int_equal(rename("bad/N10E011.hgt", "bad/tile.hgt"), 0);
    assert_contains(refusal_at_once("bad", FW_ERROR_FORMAT), "tile.hgt: the name gives no place");
    assert_int_equal(rename("bad/tile.hgt", "bad/N50E100.hgt"), 0);
    assert_contains(refusal_at_once("bad", FW_ERROR_LIMIT), "bad: 109201 x 49201 is outside");
}

TEST(hgt_tiles_of_both_resolutions_join)
{
    make_folder("both");
    write_hgt("both/N11E010.hgt", 32, 32);
    write_flat_hgt("both/N10E011.hgt", 3601);
    const fw_heightmap_file *file = load_heightmap("both", NULL);
    assert_contains(warnings(), "resampled 1 tile to the grid of N10E011.hgt");
    assert_contains(warnings(), "2 missing tiles are taken as sea, from N11E011.hgt on");
    assert_true(file->map.width == 7201 && file->map.height == 7201 && file->voids == 0);
    assert_near(file->georeference.longitude, 11, 1e-9);
    assert_near(file->georeference.latitude, 11, 1e-9);
    assert_near(file->map.cell_x, 109287.5 / 3600, 1e-3);
    for (uint32_t z = 0; z < HGT_SIDE; z += 24) {
        const float *row = file->map.heights + (size_t)3 * z * 7201;
        for (uint32_t x = 0; x < HGT_CELLS; x++)
            assert_near(row[3 * x + 1], (2 * hills(32 + x, 32 + z) + hills(33 + x, 32 + z)) / 3,
                        1e-3);
        assert_near(row[3600], z < HGT_CELLS ? hills(32 + HGT_CELLS, 32 + z) : 0, 1e-3);
        assert_near(row[3601], 0, 0);
    }
}

static double plateau(uint32_t x, uint32_t z)
{
    (void)x, (void)z;
    return 500;
}

TEST(hgt_tiles_join_geotiffs_that_are_coarser_alike_or_finer)
{
    make_folder("kinds");
    write_hgt("kinds/N10E010.hgt", 32, 32);
    for (uint32_t cells = HGT_CELLS / 2; cells <= 2 * HGT_CELLS; cells *= 2) {
        tiff_image east = utm;
        memcpy(east.keys, (uint16_t[3][2]){{1024, 2}, {1025, 2}, {2048, 4326}}, sizeof east.keys);
        east.scale[0] = east.scale[1] = 1.0 / cells;
        east.easting = 11;
        east.northing = 10.5;
        east.ground = plateau;
        write_tiff_as("kinds/east.tif", &east);
        const fw_heightmap_file *file = load_heightmap("kinds", NULL);
        const size_t finest = cells > HGT_CELLS ? cells : HGT_CELLS;
        assert_int_equal(strstr(warnings(), "resampled") != NULL, cells != HGT_CELLS);
        assert_int_equal(file->map.height, finest + 1);
        assert_near(file->map.cell_x, 109473 / (double)finest, 0.01);
        assert_near(file->map.heights[finest / 2], hills(32 + HGT_CELLS / 2, 32), 1e-3);
        assert_near(file->map.heights[(finest / 2 + 5) * file->map.width + finest + 5], 500, 1e-3);
        assert_true(file->voids > 0);
        assert_near(file->georeference.latitude, 10.5, 1e-9);
    }
}

TEST(geotiff_tiles_equal_one_file_with_or_without_overlap)
{
    make_folder("dem");
    tiff_image maps[] = {whole_map(), whole_map(), whole_map()};
    maps[1].keys[1][1] = 3857;
    memcpy(maps[2].keys, (uint16_t[3][2]){{1024, 2}, {1025, 2}, {2048, 4326}}, sizeof maps[2].keys);
    maps[2].scale[0] = maps[2].scale[1] = 1.0 / 3600;
    maps[2].northing = 47.1;
    const char *const names[] = {"dem/z.tif", "dem/B.TIFF", "dem/c.tif", "dem/A.tif"};
    for (uint32_t n = 0; n < 3 * COUNT(maps); n++) {
        tiff_image map = maps[n / 3];
        write_tiff_as("whole.tif", &map);
        const uint32_t overlap = n % 3 * 2;
        for (uint32_t i = 0; i < COUNT(names); i++) {
            map.tiled = i == 1;
            map.format = i == 2 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP;
            write_part(names[i], map, i % 2 * (WIDTH - overlap), i / 2 * (HEIGHT - overlap),
                       WIDTH + overlap, HEIGHT + overlap);
        }
        const char *const *keys = n % 2 ? SET("heightmap.height_range=0,9") : NULL;
        assert_int_equal(fingerprint_of("dem", keys), fingerprint_of("whole.tif", keys));
    }
    write_text("w.ini", "[heightmap]\nfile = dem\n");
    assert_int_equal(fingerprint_of("w.ini", SET("world.preset=highlands")),
                     fingerprint_of("whole.tif", NULL));
}

TEST(a_gap_between_geotiff_tiles_is_void_and_a_void_yields_to_a_height)
{
    make_folder("gap");
    tiff_image map = whole_map();
    write_part("gap/b.tif", map, 0, 0, WIDTH, HEIGHT);
    write_part("gap/c.tif", map, 0, HEIGHT, 2 * WIDTH, HEIGHT);
    map.tiled = map.sparse = true;
    map.nodata = "nan";
    write_part("gap/a.tif", map, 1, 1, 17, 17);
    map = whole_map();
    map.ground = hills_without_a_corner;
    write_tiff_as("whole.tif", &map);
    assert_int_equal(fingerprint_of("gap", NULL), fingerprint_of("whole.tif", NULL));
    assert_survives_lack_of_memory("gap");
}

TEST(south_up_tiles_are_placed_too)
{
    make_folder("up");
    tiff_image map = whole_map();
    map.keys[1][1] = 3857;
    map.scale[1] = -20;
    write_tiff_as("whole.tif", &map);
    write_part("up/a.tif", map, 0, HEIGHT, 2 * WIDTH, HEIGHT);
    write_part("up/b.tif", map, 0, 0, 2 * WIDTH, HEIGHT);
    assert_int_equal(fingerprint_of("up", NULL), fingerprint_of("whole.tif", NULL));
}

static const char *refuse_beside_utm(const tiff_image *other, fw_result expected)
{
    write_tiff_as("odd/a.tif", &utm);
    write_tiff_as("odd/b.tif", other);
    return refusal_at_once("odd", expected);
}

TEST(geotiff_tiles_that_cannot_be_joined_are_named)
{
    make_folder("odd");
    assert_contains(refusal_at_once("odd", FW_ERROR_FILE), "no .hgt, .tif or other tiles");
    tiff_image other = utm;
    other.easting = 3e300;
    assert_contains(refuse_beside_utm(&other, FW_ERROR_LIMIT), "32768 samples a side");
    other.scale[0] = 0;
    assert_contains(refuse_beside_utm(&other, FW_ERROR_FORMAT),
                    "odd/b.tif: does not give its place");
}

static double slope(uint32_t x, uint32_t z)
{
    return 100 + (x + 0.5) + 2 * (z + 0.5);
}

/* The same ground from 20 columns on, in cells twice as wide, and in units of half a metre. */
static double coarse_slope(uint32_t x, uint32_t z)
{
    return 2 * (100 + (20 + 2 * x + 1) + 2 * (z + 0.5));
}

TEST(tiles_of_other_resolutions_units_and_systems_are_resampled_to_the_finest)
{
    make_folder("mixed");
    tiff_image fine = utm, coarse = utm;
    fine.width = 20;
    fine.easting = 500000;
    fine.ground = slope;
    coarse.width = 10;
    coarse.scale[0] = 60;
    coarse.easting = fine.easting + 20 * 30;
    coarse.ground = coarse_slope;
    coarse.metadata =
        "<GDALMetadata><Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item></GDALMetadata>";
    write_tiff_as("mixed/b.tif", &fine);
    for (int southern = 0; southern < 2; southern++) {
        /* UTM's southern zones count from 10,000 km south of the equator. */
        coarse.keys[1][1] = (uint16_t)(fine.keys[1][1] + 100 * southern);
        coarse.northing = fine.northing + 1e7 * southern;
        write_tiff_as("mixed/a.tif", &coarse);
        const fw_heightmap_file *file = load_heightmap("mixed", NULL);
        assert_int_equal(file->map.width, 40);
        assert_int_equal(file->map.height, HEIGHT);
        assert_int_equal(file->voids, 0);
        for (uint32_t i = 0; i < 40 * HEIGHT; i++)
            assert_near(file->map.heights[i], slope(i % 40, i / 40), 0.51);
        assert_contains(warnings(), "resampled 1 tile to the grid of b.tif");
        assert_string_equal(file->georeference.system, "EPSG:32619");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hgt_tiles_are_placed_by_their_names_and_a_missing_one_is_sea),
        cmocka_unit_test(a_folder_of_one_hgt_tile_is_that_tile),
        cmocka_unit_test(hgt_tiles_join_across_the_180th_meridian),
        cmocka_unit_test(hgt_tiles_that_cannot_be_joined_are_named),
        cmocka_unit_test(hgt_tiles_of_both_resolutions_join),
        cmocka_unit_test(hgt_tiles_join_geotiffs_that_are_coarser_alike_or_finer),
        cmocka_unit_test(geotiff_tiles_equal_one_file_with_or_without_overlap),
        cmocka_unit_test(a_gap_between_geotiff_tiles_is_void_and_a_void_yields_to_a_height),
        cmocka_unit_test(south_up_tiles_are_placed_too),
        cmocka_unit_test(tiles_of_other_resolutions_units_and_systems_are_resampled_to_the_finest),
        cmocka_unit_test(geotiff_tiles_that_cannot_be_joined_are_named),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
