/* Elevation files as surveys and web maps publish them, and what must not come with them. */
#include "tiff_writer.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static void write_grid(const char *path, const char *rows)
{
    char text[512];
    (void)snprintf(text, sizeof text, "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 5\n%s",
                   rows);
    write_text(path, text);
}

static void write_vrt(const char *band, const char *source)
{
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "<VRTDataset rasterXSize='4' rasterYSize='3'><GeoTransform>0,2,0,0,0,-2"
        "</GeoTransform><VRTRasterBand dataType='Float32' band='1'>%s<SimpleSource>"
        "<SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
        band, source);
    write_text("m.vrt", text);
}

static bool is_gdal_loaded(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    bool found = false;
    for (char line[512]; fgets(line, sizeof line, maps);)
        found |= strstr(line, "libgdal") != NULL;
    (void)fclose(maps);
    return found;
}

/* It must be the first test. */
TEST(plain_files_do_not_load_gdal)
{
    write_plain_png("plain.png", 4, 4, 0x808080ff);
    write_words("plain.r16", (const uint16_t[]){1, 2, 3, 4}, 4, false);
    assert_int_equal(mkdir("srtm", 0700), 0);
    write_text("srtm/N01E001.hgt", "");
    assert_int_equal(truncate("srtm/N01E001.hgt", 2L * 1201 * 1201), 0);
    write_text("plain.ini", "[heightmap]\nfile = plain.png\n");
    const char *const paths[] = {"plain.png", "plain.r16", "srtm/N01E001.hgt", "srtm", "plain.ini"};
    for (size_t i = 0; i < COUNT(paths); i++)
        load_world(paths[i], NULL);
    write_text("plain.farwood", "SQLite format 3");
    assert_contains(refusal("plain.farwood", NULL, FW_ERROR_FORMAT), "unknown kind");
    assert_false(is_gdal_loaded());
}

TEST(a_png_takes_its_cells_from_a_sidecar_and_keeps_its_levels)
{
    const char *const *range = SET("heightmap.height_range=0,255");
    write_plain_png("p.png", 4, 4, 0x808080ff);
    write_text("p.png.aux.xml", "<PAMDataset/>");
    assert_true(load_heightmap("p.png", range)->assumed_cell_size);

    write_text("p.pgw", "2\n0\n0\n-3\n500\n900\n");
    const fw_heightmap *map = &load_heightmap("p.png", range)->map;
    assert_true(map->cell_x == 2 && map->cell_z == 3 && map->heights[0] == 128);
    assert_true(load_heightmap("p.png", SET("heightmap.cell_size=7"))->map.cell_x == 7);

    write_text("p.pgw", "0.001\n0\n0\n-0.001\n7\n0.0015\n");
    assert_true(load_heightmap("p.png", range)->assumed_cell_size);
    assert_contains(warnings(), "its sidecar is ignored");
    write_text("p.png.aux.xml", "<PAMDataset><SRS>EPSG:4326</SRS></PAMDataset>");
    const fw_heightmap_file *file = load_heightmap("p.png", range);
    assert_near(file->map.cell_x, 111.319, 1e-3);
    assert_near(file->georeference.longitude, 7.0015, 1e-9);
    assert_string_equal(warnings(), "");
}

TEST(a_grid_of_text_has_its_cells_and_a_band_has_its_unit)
{
    write_grid("g.asc", "1 2 3 4\n5 6 7 8\n9 10 11 12.5\n");
    const fw_heightmap *map = &load_heightmap("g.asc", NULL)->map;
    assert_true(map->cell_x == 5 && map->heights[4] == 5 && map->heights[11] == 12.5);
    write_vrt("<UnitType>cm</UnitType><Scale>2</Scale>", "g.asc");
    map = &load_heightmap("m.vrt", NULL)->map;
    assert_true(map->cell_x == 2);
    assert_near(map->heights[11], 0.25, 1e-6);
}

TEST(a_mask_beside_a_file_or_an_alpha_band_makes_voids)
{
    write_grid("masked.asc", "1 2 3 4\n5 0 7 8\n9 10 11 12\n");
    write_grid("masked.asc.msk", "255 255 255 255\n255 0 255 255\n255 255 255 255\n");
    write_text("masked.asc.msk.aux.xml", "<PAMDataset><Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2"
                                         "</MDI></Metadata></PAMDataset>");
    const fw_heightmap_file *file = load_heightmap("masked.asc", NULL);
    assert_true(file->voids == 1 && file->min_height == 1);
    write_vrt(
        "<SimpleSource><SourceFilename>masked.asc</SourceFilename></SimpleSource></VRTRasterBand>"
        "<VRTRasterBand dataType='Float32' band='2'><ColorInterp>Alpha</ColorInterp>",
        "masked.asc.msk");
    assert_int_equal(load_heightmap("m.vrt", NULL)->voids, 1);
}

TEST(a_gzipped_srtm_tile_gives_the_same_world)
{
    static uint16_t words[1201 * 1201];
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = (uint16_t)((1 + i % 200) << 8); /* big-endian */
    write_bytes("S34W071.hgt", words, sizeof words);
    gzFile packed = gzopen("S34W071.hgt.gz", "wb1");
    assert_true(gzwrite(packed, words, sizeof words) > 0 && gzclose(packed) == Z_OK);
    const fw_heightmap plain = load_heightmap("S34W071.hgt", NULL)->map;
    const fw_heightmap *map = &load_heightmap("S34W071.hgt.gz", NULL)->map;
    assert_true(map->cell_x == plain.cell_x && map->cell_z == plain.cell_z);
    assert_true(map->heights[1300] == 101);
}

TEST(no_file_reaches_the_network)
{
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_true(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                listen(listener, 64) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ==
                    0);
    assert_true(setenv("no_proxy", "*", 1) == 0 && setenv("GDAL_HTTP_TIMEOUT", "1", 1) == 0);
    const char *const ways[] = {"http://",
                                "/vsicurl/http://",
                                "/vsicurl_streaming/http://",
                                "/vsigzip//vsicurl/http://",
                                "/vsicurl?url=http://",
                                "WMS:http://"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        char source[96], sidecar[256];
        (void)snprintf(source, sizeof source, "%s127.0.0.1:%d/a.tif", ways[i],
                       ntohs(address.sin_port));
        write_vrt("", source);
        assert_contains(refusal("m.vrt", NULL, FW_ERROR_FORMAT), "m.vrt");
        (void)snprintf(sidecar, sizeof sidecar,
                       "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>%s</MDI>"
                       "</Metadata></PAMDataset>",
                       source);
        write_tiff_as("n.tif", &utm);
        write_text("n.tif.aux.xml", sidecar);
        assert_int_equal(load_heightmap("n.tif", NULL)->map.width, WIDTH);
        if (accept(listener, NULL, NULL) >= 0)
            fail_msg("%s was reached", source);
    }
    close(listener);
}

TEST(a_rotated_grid_stands_north_up)
{
    /* Its columns run south, and its rows west. */
    tiff_image image = utm;
    image.scale[0] = 0;
    image.matrix = (const double[16]){[1] = -5, [4] = -5, [15] = 1};
    write_tiff_as("r.tif", &image);
    const fw_heightmap *map = &load_heightmap("r.tif", NULL)->map;
    assert_true(map->width == HEIGHT && map->height == WIDTH && map->cell_x == 5);
    for (int z = 0; z < WIDTH; z++)
        for (int x = 0; x < HEIGHT; x++)
            assert_near(map->heights[z * HEIGHT + x], (HEIGHT - 1 - x) * WIDTH + z, 1e-3);
}

TEST(a_sentinel_is_a_void_unless_the_ground_leads_to_it)
{
    write_grid("s.asc", "-9999 -9999 -9999 -9999\n5 -9999 7 8\n9 10 11 -32768\n");
    const fw_heightmap_file *file = load_heightmap("s.asc", NULL);
    assert_true(file->voids == 6 && file->min_height == 5);
    assert_contains(warnings(), "are taken as voids");
    write_grid("s.asc", "-990 -999 -999 -1010\n-999 -950 -900 -800\n-900 -800 -700 -600\n");
    assert_int_equal(load_heightmap("s.asc", NULL)->voids, 0);
}

TEST(only_a_level_plain_or_a_deep_bed_at_the_edge_is_a_sea)
{
    const struct {
        const char *rows;
        bool sea;
    } maps[] = {{"0 0 3 4\n0 0 7 8\n0 -1 11 12\n", true},
                {"-90 -9 3 4\n-70 -5 7 8\n-60 -1 11 12\n", true},
                {"-5 -4 0 4\n-5 -3 1 4\n-4 -2 2 4\n", false},
                {"9 9 9 9\n9 0 -80 9\n9 9 9 9\n", false}};
    for (size_t i = 0; i < COUNT(maps); i++) {
        write_grid("sea.asc", maps[i].rows);
        assert_int_equal(load_world("sea.asc", NULL)->world.sea_level.enabled, maps[i].sea);
        assert_int_equal(strstr(warnings(), "show a sea") != NULL, maps[i].sea);
    }
}

static void write_colours(uint32_t first, uint32_t step)
{
    uint8_t rows[2][1 + 3 * 40] = {0};
    for (uint32_t i = 0; i < 2 * 40; i++)
        for (uint32_t c = 0; c < 3; c++)
            rows[i / 40][1 + i % 40 * 3 + c] = (uint8_t)((first + i * step) >> (16 - 8 * c));
    write_png("c.png", &(png_image){40, 2, 8, PNG_RGB, *rows, sizeof rows, NULL, 0});
}

TEST(heights_in_colours_are_recognised_and_the_key_decides_instead)
{
    write_colours((32768 + 1000) * 256 + 128, 20 * 256);
    const fw_heightmap_file *file = load_heightmap("c.png", NULL);
    assert_true(file->min_height == 1000.5 && file->max_height == 2580.5);
    assert_contains(warnings(), "terrarium");
    assert_true(load_heightmap("c.png", SET("heightmap.encoding=grey"))->assumed_height_range);

    write_colours((10000 + 1000) * 10, 75);
    assert_near(load_heightmap("c.png", NULL)->map.heights[3], 1022.5, 1e-3);
    assert_contains(warnings(), "terrain_rgb");

    write_colours(0x5a4020, 0x010101); /* a brown that grows lighter */
    assert_string_equal(load_heightmap("c.png", NULL)->encoding, "grey");
    file = load_heightmap("c.png", SET("heightmap.encoding=terrarium"));
    assert_true(file->min_height == 0x5a40 + 0.125 - 32768);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_files_do_not_load_gdal),
        cmocka_unit_test(a_png_takes_its_cells_from_a_sidecar_and_keeps_its_levels),
        cmocka_unit_test(a_grid_of_text_has_its_cells_and_a_band_has_its_unit),
        cmocka_unit_test(a_mask_beside_a_file_or_an_alpha_band_makes_voids),
        cmocka_unit_test(a_gzipped_srtm_tile_gives_the_same_world),
        cmocka_unit_test(no_file_reaches_the_network),
        cmocka_unit_test(a_rotated_grid_stands_north_up),
        cmocka_unit_test(a_sentinel_is_a_void_unless_the_ground_leads_to_it),
        cmocka_unit_test(only_a_level_plain_or_a_deep_bed_at_the_edge_is_a_sea),
        cmocka_unit_test(heights_in_colours_are_recognised_and_the_key_decides_instead),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
