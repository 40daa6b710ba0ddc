/* Rasters that GDAL writes for the tests, with the drivers that Farwood has registered. */
#include "tiff_writer.h"

#include <arpa/inet.h>
#include <gdal.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif

static void convert(const char *from, const char *driver, const char *to,
                    const char *const *options)
{
    GDALDatasetH source = GDALOpen(from, GA_ReadOnly);
    assert_non_null(source);
    GDALDatasetH copy =
        GDALCreateCopy(GDALGetDriverByName(driver), to, source, 0, (char **)options, NULL, NULL);
    assert_non_null(copy);
    GDALClose(copy);
    GDALClose(source);
}

/* Loading it makes Farwood register its drivers. */
static void write_original(double easting)
{
    tiff_image image = utm;
    image.format = SAMPLEFORMAT_INT;
    image.bits = 16;
    image.scale[1] = 30;
    image.easting = easting;
    write_tiff_as("original.tif", &image);
    load_heightmap("original.tif", NULL);
}

static void assert_is_original(const char *path)
{
    const fw_heightmap *map = &load_heightmap(path, NULL)->map;
    assert_true(map->width == WIDTH && map->height == HEIGHT);
    assert_true(map->cell_x == 30 && map->cell_z == 30);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_near(map->heights[i], i, 0);
}

static int open_listener(int *out_port)
{
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_true(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                listen(listener, 64) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ==
                    0);
    *out_port = ntohs(address.sin_port);
    return listener;
}

static void write_vrt(const char *path, const char *source)
{
    char text[2048];
    (void)snprintf(text, sizeof text,
                   "<VRTDataset rasterXSize='19' rasterYSize='18'><GeoTransform>0,30,0,0,0,-30"
                   "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                   "<SourceFilename><![CDATA[%s]]></SourceFilename></SimpleSource>"
                   "</VRTRasterBand></VRTDataset>",
                   source);
    write_text(path, text);
}

/* Each is a name or a description file, split where the listener's address goes. */
static const char *const remote_sources[][2] = {
/* With no cookie file, libnetcdf gives fopen() a null name: glibc refuses it, but ASan faults. */
#ifndef ADDRESS_SANITIZER
    {"NETCDF:\"http://", "/a.nc\":z"},
    {"vrt://NETCDF:\"http://", "/a.nc\":z"},
#endif
    {"NETCDF:\"http://", "/a.nc#mode=bytes\":z"},
    {"http://", "/a.nc"},
    {"/vsicurl/http://", "/a/b.nc"},
    {"ZARR:\"/vsicurl/http://", "/a.zarr\""},
    {"HDF5:\"/vsicurl/http://", "/a.h5\"://z"},
    {"WMS:http://", "/wms"},
    {"WMTS:http://", "/wmts"},
    {"WCS:http://", "/wcs"},
    {"<GDAL_WMS><Service name=\"TMS\"><ServerUrl>http://",
     "/${z}/${x}/${y}.png</ServerUrl></Service><DataWindow><UpperLeftX>0</UpperLeftX><UpperLeftY>"
     "256</UpperLeftY><LowerRightX>256</LowerRightX><LowerRightY>0</LowerRightY><TileLevel>0"
     "</TileLevel></DataWindow><BandsCount>1</BandsCount></GDAL_WMS>"},
    {"<GDAL_WMTS><GetCapabilitiesUrl>http://", "/a.xml</GetCapabilitiesUrl></GDAL_WMTS>"},
    {"<WCS_GDAL><ServiceURL>http://", "/a?</ServiceURL><CoverageName>z</CoverageName></WCS_GDAL>"},
};

static bool is_refused_unheard(const char *path, int listener)
{
    fw_heightmap_file *file;
    fw_error error;
    return fw_heightmap_file_load(path, NULL, &file, &error) == FW_ERROR_FORMAT &&
           strstr(error.message, path) && accept(listener, NULL, NULL) < 0;
}

static bool keeps_off(const char *source, int listener)
{
    write_text("service.xml", source);
    write_vrt("direct.vrt", source);
    write_vrt("nested.vrt", "direct.vrt");
    write_vrt("service.vrt", "service.xml");
    const char *const paths[] = {"service.xml", "direct.vrt", "nested.vrt", "service.vrt"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        if (!is_refused_unheard(paths[i], listener)) {
            print_error("%s, with %s\n", paths[i], source);
            return false;
        }
    }
    return true;
}

static bool keeps_off_the_network(void)
{
    int port;
    const int listener = open_listener(&port);
    bool kept = setenv("no_proxy", "*", 1) == 0;
    alarm(60); /* a client that got through would wait for an answer */
    char source[1024];
    for (size_t i = 0; i < COUNT(remote_sources); i++) {
        (void)snprintf(source, sizeof source, "%s127.0.0.1:%d%s", remote_sources[i][0], port,
                       remote_sources[i][1]);
        kept &= keeps_off(source, listener);
    }
    (void)snprintf(source, sizeof source, "PG:host=127.0.0.1 port=%d dbname=a table=t", port);
    kept &= keeps_off(source, listener);
    (void)snprintf(source, sizeof source, "MySQL:a,host=127.0.0.1,port=%d", port);
    kept &= keeps_off(source, listener);
    alarm(0);
    close(listener);
    return kept;
}

/* Farwood registers drivers once in a process, so these tests come first and fork. */
static void assert_in_new_process(bool (*check)(void))
{
    const pid_t child = fork();
    if (child == 0)
        _exit(!check());
    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
}

static bool keeps_off_with_every_driver(void)
{
    GDALAllRegister();
    return setenv("HOME", ".", 1) == 0 && keeps_off_the_network() && GDALGetDriverByName("WMS");
}

TEST(the_drivers_of_a_host_stay_and_do_not_reach_the_network_for_farwood)
{
    assert_in_new_process(keeps_off_with_every_driver);
}

static bool has_vector_drivers(void)
{
    return GDALGetDriverByName("GeoJSON") && GDALGetDriverByName("GeoJSONSeq") &&
           GDALGetDriverByName("ESRI Shapefile") && GDALGetDriverByName("GPKG");
}

static bool adds_few_drivers(void)
{
    GDALDriverH own = GDALCreateDriver();
    GDALSetDescription(own, "own");
    GDALRegisterDriver(own);
    write_original(0);
    return has_vector_drivers() && !GDALGetDriverByName("netCDF");
}

TEST(a_host_that_chose_its_drivers_gains_only_a_few)
{
    assert_in_new_process(adds_few_drivers);
}

TEST(no_description_or_connection_string_reaches_the_network)
{
    assert_true(keeps_off_the_network());
    assert_true(has_vector_drivers());
}

TEST(a_file_cannot_read_memory_or_write_files)
{
    static const uint8_t secret[WIDTH * HEIGHT];
    char source[128];
    (void)snprintf(source, sizeof source, "MEM:::DATAPOINTER=%p,PIXELS=19,LINES=18",
                   (const void *)secret);
    write_vrt("memory.vrt", source);
    assert_contains(refusal("memory.vrt", NULL, FW_ERROR_FORMAT), "memory.vrt");

    write_original(0);
    write_text("cache.mrf",
               "<MRF_META><CachedSource><Source>original.tif</Source></CachedSource><Raster>"
               "<Size x='19' y='18' c='1'/><Compression>NONE</Compression><DataType>Int16"
               "</DataType><DataFile>written</DataFile></Raster></MRF_META>");
    fw_heightmap_file *file;
    (void)fw_heightmap_file_load("cache.mrf", NULL, &file, NULL);
    fw_heightmap_file_destroy(file);
    assert_true(access("written", F_OK) != 0 && access("cache.idx", F_OK) != 0);
}

static void note_thread(void *user, const char *message)
{
    (void)message;
    *(pthread_t *)user = pthread_self();
}

TEST(the_logger_is_called_on_the_thread_that_loads)
{
    write_text("g.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2 3 4\n");
    pthread_t caller = {0};
    fw_heightmap_file *file;
    assert_ok(fw_heightmap_file_load("g.asc", &(fw_load_desc){.logger = {note_thread, &caller}},
                                     &file, NULL));
    fw_heightmap_file_destroy(file);
    assert_true(pthread_equal(caller, pthread_self()));
}

TEST(any_format_loads_whatever_its_extension)
{
    write_original(0);
    const char *const formats[][2] = {
        {"netCDF", "a.nc"}, {"netCDF", "a.data"},  {"BAG", "a.bag"},   {"GPKG", "a.gpkg"},
        {"ENVI", "envi"},   {"GSAG", "a.grd"},     {"GS7BG", "b.grd"}, {"AAIGrid", "a.txt"},
        {"Zarr", "zarr"},   {"GTiff", "a.heights"}};
    for (size_t i = 0; i < COUNT(formats); i++) {
        convert("original.tif", formats[i][0], formats[i][1], NULL);
        assert_is_original(formats[i][1]);
        assert_int_equal(load_world(formats[i][1], NULL)->world.heightmap.width, WIDTH);
    }
    convert("original.tif", "JP2OpenJPEG", "a.jp2", SET("REVERSIBLE=YES", "QUALITY=100"));
    assert_is_original("a.jp2");
    write_vrt("a.vrt", "NETCDF:\"a.nc\":Band1");
    assert_is_original("a.vrt");

    assert_int_equal(truncate("envi", 2 * WIDTH * HEIGHT - 2), 0);
    assert_contains(refusal("envi", NULL, FW_ERROR_FORMAT), "envi: is truncated");
    write_text("notes.doc", "No heights are here.");
    assert_contains(refusal("notes.doc", NULL, FW_ERROR_FORMAT), "notes.doc: unknown kind of file");
}

/* The heights are the second variable, and the first is all 0. GDAL numbers their names. */
static void write_variables(const char *first, const char *second, const char *attribute)
{
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "<VRTDataset rasterXSize='19' rasterYSize='18'><SRS>EPSG:32619</SRS><GeoTransform>0,30,0,0,"
        "0,-30</GeoTransform><VRTRasterBand dataType='Int16' band='1'><Metadata><MDI key="
        "'NETCDF_VARNAME'>%s</MDI></Metadata></VRTRasterBand><VRTRasterBand dataType='Int16' "
        "band='2'><Metadata><MDI key='NETCDF_VARNAME'>%s</MDI>%s</Metadata><SimpleSource>"
        "<SourceFilename>original.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
        first, second, attribute);
    convert(text, "netCDF", "two.nc", NULL);
}

TEST(of_several_variables_the_one_named_like_heights_is_taken)
{
    write_original(0);
    write_variables("elevation_error", "elevation", "");
    assert_is_original("two.nc");
    write_variables("tid", "z", "<MDI key='positive'>down</MDI>");
    assert_true(load_heightmap("two.nc", NULL)->map.heights[7] == -7);
    write_variables("bed", "surface", "");
    const char *message = refusal("two.nc", NULL, FW_ERROR_FORMAT);
    assert_contains(message, "two.nc: holds 2 rasters");
    assert_contains(message, "bed1, surface2");
}

TEST(axes_in_degrees_need_no_coordinate_system)
{
    write_original(0);
    write_text("axes.vrt",
               "<VRTDataset rasterXSize='19' rasterYSize='18'><GeoTransform>7,0.001,0,0.009,0,"
               "-0.001</GeoTransform><Metadata><MDI key='lon#units'>degrees_east</MDI></Metadata>"
               "<VRTRasterBand dataType='Int16' band='1'/></VRTDataset>");
    assert_near(load_heightmap("axes.vrt", NULL)->map.cell_x, 111.319, 1e-3);
    assert_string_equal(warnings(), "");
}

static void put_big(uint8_t *at, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static void put_doubles(uint8_t *at, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        put_big(at + 8 * i, bits, 8);
    }
}

/* GDAL cannot write this format. The grid is one block of unpacked 16-bit samples. */
static void write_arc_info_grid(void)
{
    enum { FILE_HEADER = 100, BLOCK_HEADER = 4, BLOCK = BLOCK_HEADER + 2 * WIDTH * HEIGHT };
    assert_int_equal(mkdir("grid", 0700), 0);
    uint8_t header[308] = "GRID1.2", bounds[32];
    put_big(header + 16, 1, 4);
    put_doubles(header + 256, (const double[]){30, 30}, 2);
    const uint32_t blocks[] = {1, 1, WIDTH, 1, HEIGHT};
    for (size_t i = 0; i < COUNT(blocks); i++)
        put_big(header + 288 + 4 * i, blocks[i], 4);
    write_bytes("grid/hdr.adf", header, sizeof header);
    put_doubles(bounds, (const double[]){0, 0, 30 * WIDTH, 30 * HEIGHT}, 4);
    write_bytes("grid/dblbnd.adf", bounds, sizeof bounds);
    put_doubles(bounds, (const double[]){0, WIDTH * HEIGHT - 1, 0, 0}, 4);
    write_bytes("grid/sta.adf", bounds, sizeof bounds);

    uint8_t index[FILE_HEADER + 8] = {0, 0, 0x27, 0x0a, 0xff, 0xff};
    put_big(index + 24, sizeof index / 2, 4);
    put_big(index + FILE_HEADER, FILE_HEADER / 2, 4);
    put_big(index + FILE_HEADER + 4, (BLOCK - 2) / 2, 4);
    write_bytes("grid/w001001x.adf", index, sizeof index);
    uint8_t data[FILE_HEADER + BLOCK] = {[FILE_HEADER + 2] = 16};
    put_big(data + FILE_HEADER, (BLOCK - 2) / 2, 2);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        put_big(data + FILE_HEADER + BLOCK_HEADER + 2 * i, i, 2);
    write_bytes("grid/w001001.adf", data, sizeof data);
}

TEST(a_vrt_of_a_web_address_is_refused_for_that)
{
    int port;
    const int listener = open_listener(&port);
    char source[64];
    (void)snprintf(source, sizeof source, "NETCDF:\"http://127.0.0.1:%d/a.nc\":z", port);
    write_vrt("remote.vrt", source);
    assert_contains(refusal("remote.vrt", NULL, FW_ERROR_FORMAT), "names a web address");
    close(listener);
}

static void add_to_archive(const char *archive, const char *path)
{
    char name[128], bytes[4096];
    (void)snprintf(name, sizeof name, "/vsizip/%s/%s", archive, path);
    VSILFILE *member = VSIFOpenL(name, "wb");
    assert_non_null(member);
    assert_int_equal(VSIFWriteL(bytes, read_bytes(path, bytes, sizeof bytes), 1, member), 1);
    assert_int_equal(VSIFCloseL(member), 0);
}

TEST(an_arc_info_grid_loads_as_a_folder_or_an_archive)
{
    write_arc_info_grid();
    assert_is_original("grid");
    assert_is_original("grid/hdr.adf");
    assert_true(load_heightmap("grid", SET("heightmap.height_range=0,9"))->max_height == 9);
    const char *const members[] = {"grid/hdr.adf", "grid/dblbnd.adf", "grid/sta.adf",
                                   "grid/w001001.adf", "grid/w001001x.adf"};
    for (size_t i = 0; i < COUNT(members); i++)
        add_to_archive("grid.zip", members[i]);
    assert_is_original("grid.zip");
}

TEST(an_archive_may_hold_sidecars_and_documents_too)
{
    write_original(0);
    convert("original.tif", "AAIGrid", "survey.asc", NULL);
    write_text("README", "A survey.");
    add_to_archive("survey.zip", "README");
    add_to_archive("survey.zip", "survey.prj");
    add_to_archive("survey.zip", "survey.asc");
    assert_is_original("survey.zip");
    assert_string_equal(warnings(), "");
    add_to_archive("empty.zip", "README");
    add_to_archive("empty.zip", "survey.prj");
    assert_contains(refusal("empty.zip", NULL, FW_ERROR_FORMAT), "empty.zip: holds no raster");
}

TEST(tiles_of_any_format_join)
{
    assert_int_equal(mkdir("tiles", 0700), 0);
    write_original(0);
    convert("original.tif", "netCDF", "tiles/west.nc", NULL);
    write_original(30 * WIDTH);
    convert("original.tif", "ENVI", "tiles/east.dat", NULL);
    write_text("tiles/README", "Two tiles.");
    write_plain_png("tiles/preview.png", 4, 4, 0xff);
    const fw_heightmap_file *file = load_heightmap("tiles", NULL);
    assert_true(file->map.width == 2 * WIDTH && file->map.heights[WIDTH + 3] == 3);
    assert_string_equal(warnings(), "");
}

TEST(the_first_band_of_a_tall_strip_is_read_however_bands_are_stored)
{
    tiff_image image = utm;
    image.height = 400;
    write_tiff_as("tall.tif", &image);
    const char *const layouts[] = {"INTERLEAVE=PIXEL", "INTERLEAVE=BAND"};
    for (size_t n = 0; n < COUNT(layouts); n++) {
        convert("<VRTDataset rasterXSize='19' rasterYSize='400'><GeoTransform>0,2,0,0,0,-2"
                "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                "<SourceFilename>tall.tif</SourceFilename></SimpleSource></VRTRasterBand>"
                "<VRTRasterBand dataType='Float32' band='2'/></VRTDataset>",
                "GTiff", "bands.tif",
                SET("COMPRESS=DEFLATE", "PREDICTOR=3", "BLOCKYSIZE=400", layouts[n]));
        const fw_heightmap *map = &load_heightmap("bands.tif", NULL)->map;
        for (uint32_t i = 0; i < WIDTH * image.height; i++)
            assert_near(map->heights[i], i, 0);
    }
}

TEST(a_header_beside_a_geotiff_does_not_make_it_raw)
{
    write_original(0);
    write_text("original.hdr", "nrows 4\nncols 4\nnbits 16\nbyteorder I\n");
    assert_is_original("original.tif");
    assert_string_equal(load_heightmap("original.tif", NULL)->format, "geotiff");
    assert_int_equal(truncate("original.tif", 200), 0);
    assert_contains(refusal("original.tif", NULL, FW_ERROR_FORMAT), "is truncated");
    assert_int_equal(unlink("original.hdr"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drivers_of_a_host_stay_and_do_not_reach_the_network_for_farwood),
        cmocka_unit_test(a_host_that_chose_its_drivers_gains_only_a_few),
        cmocka_unit_test(no_description_or_connection_string_reaches_the_network),
        cmocka_unit_test(a_file_cannot_read_memory_or_write_files),
        cmocka_unit_test(the_logger_is_called_on_the_thread_that_loads),
        cmocka_unit_test(any_format_loads_whatever_its_extension),
        cmocka_unit_test(of_several_variables_the_one_named_like_heights_is_taken),
        cmocka_unit_test(axes_in_degrees_need_no_coordinate_system),
        cmocka_unit_test(a_vrt_of_a_web_address_is_refused_for_that),
        cmocka_unit_test(an_arc_info_grid_loads_as_a_folder_or_an_archive),
        cmocka_unit_test(an_archive_may_hold_sidecars_and_documents_too),
        cmocka_unit_test(tiles_of_any_format_join),
        cmocka_unit_test(the_first_band_of_a_tall_strip_is_read_however_bands_are_stored),
        cmocka_unit_test(a_header_beside_a_geotiff_does_not_make_it_raw),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
