/* Worlds with a place on Earth, and tree lists in its coordinates. */
#include "fixture.h"

#include <gdal.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>
#include <stdio.h>
#include <sys/stat.h>

#define LIST(path) SET("trees.density=0", "trees.list=" path)

/*
 * UTM zone 32 has its false origin, (500000, 0), at 9 degrees east on the equator. There a degree
 * is 111,319.49 m of longitude or 110,574.28 m of latitude, and the projection's scale is 0.9996.
 */
#define EAST_PER_DEGREE (111319.49 * 0.9996)
#define NORTH_PER_DEGREE (110574.28 * 0.9996)

/* Four by three cells, all of one height. */
static void write_grid(const char *name, int epsg, double west, double south, double cell,
                       double height)
{
    char path[64], text[512];
    int length = snprintf(text, sizeof text,
                          "ncols 4\nnrows 3\nxllcorner %.9f\nyllcorner %.9f\ncellsize %.9f\n", west,
                          south, cell);
    for (int i = 0; i < 12; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%g ", height + i % 4);
    (void)snprintf(path, sizeof path, "%s.asc", name);
    write_text(path, text);
    if (epsg == 0)
        return;
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char *wkt = NULL;
    assert_true(OSRImportFromEPSG(system, epsg) == 0 && OSRExportToWkt(system, &wkt) == 0);
    (void)snprintf(path, sizeof path, "%s.prj", name);
    write_text(path, wkt);
    VSIFree(wkt);
    OSRRelease(system);
}

/* Its middle is the false origin, and it reaches 400 m east and 300 m south. */
static void write_survey(void)
{
    write_grid("utm", 32632, 499600, -300, 200, 50);
}

static fw_listed_tree tree_at(const fw_world_file *file, uint64_t index)
{
    const fw_tree_list *list = &file->world.trees.list;
    fw_listed_tree tree = {0};
    assert_true(index < list->count && list->read(list->user, index, &tree));
    return tree;
}

static const char *look_of(const fw_world_file *file, uint64_t index)
{
    return file->world.trees.species[tree_at(file, index).species].name;
}

static const char *alias_of(const fw_world_file *file, uint64_t index)
{
    const uint32_t alias = tree_at(file, index).alias;
    return alias ? file->world.trees.list.aliases[alias - 1].name : "";
}

static void assert_has_the_two_trees(const fw_world_file *file)
{
    assert_int_equal(file->world.trees.list.count, 2);
    assert_near(tree_at(file, 0).x, 0.002 * EAST_PER_DEGREE, 0.02);
    assert_near(tree_at(file, 0).z, -0.001 * NORTH_PER_DEGREE, 0.02);
    assert_near(tree_at(file, 1).x, -0.003 * EAST_PER_DEGREE, 0.02);
    assert_near(tree_at(file, 1).z, 0.0025 * NORTH_PER_DEGREE, 0.02);
    assert_string_equal(alias_of(file, 0), "Götterbaum");
    assert_string_equal(alias_of(file, 1), "Picea abies");
    assert_string_equal(look_of(file, 0), "oak");
    assert_string_equal(look_of(file, 1), "pine");
}

TEST(a_heightmap_gives_the_world_its_place)
{
    write_survey();
    const fw_georeference *g = &load_world("utm.asc", NULL)->world.georeference;
    assert_true(g->placed && g->located && !g->in_degrees);
    assert_true(g->origin[0] == 500000 && g->origin[1] == 0 && g->east[0] == 1 &&
                g->south[1] == -1);
    assert_near(g->longitude, 9, 1e-9);
    assert_near(g->latitude, 0, 1e-9);

    static const uint16_t words[1201 * 1201] = {1};
    assert_int_equal(mkdir("tiles", 0777), 0);
    write_bytes("tiles/S34W071.hgt", words, sizeof words);
    write_bytes("tiles/S35W072.hgt", words, sizeof words);
    g = &load_heightmap("tiles", NULL)->georeference;
    assert_string_equal(g->system, "EPSG:4326");
    assert_near(g->longitude, -71, 1e-9);
    assert_near(g->latitude, -34, 1e-9);
    assert_false(load_world("highlands", NULL)->world.georeference.placed);
}

TEST(a_csv_list_may_be_in_degrees_or_in_map_coordinates)
{
    const char *const texts[] = {
        "Latitude,Longitude,Species\n0.001,9.002,Götterbaum\n-0.0025,8.997,Picea abies\n",
        "id;LON;LAT;Scientific Name\n1;9,002;0,001;G\xf6tterbaum\n2;8,997;-0,0025;Picea  abies\n",
        "X,Y,species\n9.002,0.001,Götterbaum\n8.997,-0.0025,Picea abies\n",
        "X,Y,species\n500222.55,110.53,Götterbaum\n499666.17,-276.33,Picea abies\n",
        "X,Y,Z,species\n500222.55,110.53,51,Götterbaum\n499666.17,-276.33,52,Picea abies\n",
        "genus,easting,northing,taxon\nA,500222.55,110.53,Götterbaum\n"
        "genus,easting,northing,taxon\nB,499666.17,-276.33,Picea abies\n",
        "X,Y,Z,species\n9.002,0.001,51,Götterbaum\n8.997,-0.0025,52,Picea abies\n",
        "WKT,species\nPOINT (9.002 0.001),Götterbaum\nPOINT EMPTY,a\n,b\n"
        "\"MULTIPOINT ((8.997 -0.0025))\",Picea abies\n",
        "species;SHAPE\nGötterbaum;POINT Z (500222.55 110.53 51)\nspecies;SHAPE\n"
        "Picea abies;POINT(499666.17 -276.33)\n",
        "species;geo_point_2d\nGötterbaum;0.001, 9.002\nPicea abies;-0.0025,8.997\n",
        "x,y,lat,lon,species\n1,2,0.001,9.002,Götterbaum\n3,4,-0.0025,8.997,Picea abies\n"};
    write_survey();
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text("t.csv", texts[i]);
        assert_has_the_two_trees(load_world("utm.asc", LIST("t.csv")));
    }

    /* The southern zone adds 10,000 km to each northing. */
    write_text("t.csv",
               "x,y,Art\n500222.55,10000110.53,Götterbaum\n499666.17,9999723.67,Picea abies");
    assert_contains(refusal("utm.asc", LIST("t.csv"), FW_ERROR_FORMAT), "set trees.list_system");
    assert_has_the_two_trees(
        load_world("utm.asc", SET("trees.list=t.csv", "trees.list_system=EPSG:32732",
                                  "trees.list_species=art")));
}

TEST(a_stray_first_row_does_not_decide_what_the_places_are)
{
    const char *const texts[] = {
        "X,Y,species\n-9999,-9999,a\n9.002,0.001,Götterbaum\n8.997,-0.0025,Picea abies\n",
        "X,Y,species\n1,1,a\n500222.55,110.53,Götterbaum\n499666.17,-276.33,Picea abies\n",
        "X,Y,Z,species\n0,0,0,a\n9.002,0.001,51,Götterbaum\n8.997,-0.0025,52,Picea abies\n",
        ("X,Y,Z,species\n\n505000,900,5,a\n506000,900,5,a\n507000,900,5,a\n"
         "500222.55,110.53,51,Götterbaum\n499666.17,-276.33,52,Picea abies\n")};
    write_survey();
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text("t.csv", texts[i]);
        assert_has_the_two_trees(load_world("utm.asc", LIST("t.csv")));
    }

    /* The first tree's x and y happen to be the map's longitude and latitude. */
    write_text("t.csv", "x,y,z\n9.5,0.5,7\n100,50,20\n-100,50,20\n");
    assert_true(tree_at(load_world("utm.asc", LIST("t.csv")), 0).z == 7);
    write_text("t.csv", "x,y,z\n9,1,7\n");
    assert_true(tree_at(load_world("utm.asc", LIST("t.csv")), 0).z == 7);
}

TEST(x_and_y_near_a_worlds_location_are_degrees_and_not_metres)
{
    const char *const *keys = SET("trees.list=t.csv", "world.location=0,9", "world.size=0");
    const char *const texts[] = {"X,Y\n0,0\n9.002,0.001\n", "X,Y,Z\n9.002,0.001,5\n",
                                 "lon,lat\n0,0\n9.002,0.001\n", "X,Y\n222.64,110.57\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text("t.csv", texts[i]);
        const fw_world_file *file = load_world("highlands", keys);
        assert_int_equal(file->world.trees.list.count, 1);
        assert_near(tree_at(file, 0).x, 222.64, 0.02);
        assert_near(tree_at(file, 0).z, -110.57, 0.02);
        assert_null(strstr(warnings(), "km from"));
    }
    write_text("t.csv", "lat,lon\n9.002,0.001\n");
    load_world("highlands", keys);
    assert_contains(warnings(), "km from world.location; its longitudes and latitudes seem");
}

TEST(a_list_that_cannot_be_read_is_refused_for_the_true_cause)
{
    write_survey();
    write_text("t.csv", "geometry\n\"LINESTRING (9 0, 9.001 0)\"\n");
    assert_contains(refusal("utm.asc", LIST("t.csv"), FW_ERROR_FORMAT), "is not a point");
    write_text("t.csv", "x,z\n1,2\n");
    assert_contains(
        refusal("utm.asc", SET("trees.list=t.csv", "trees.list_system=map"), FW_ERROR_FORMAT),
        "trees.list_system cannot apply");
    write_bytes("t.xlsx", "PK\3\4\0\0", 6);
    assert_contains(refusal("utm.asc", LIST("t.xlsx"), FW_ERROR_FORMAT), "must be CSV, GeoJSON");
}

static void add_to_archive(const char *archive, const char *folder, const char *path)
{
    char name[128], bytes[4096];
    (void)snprintf(name, sizeof name, "/vsizip/%s/%s%s", archive, folder, path);
    VSILFILE *member = VSIFOpenL(name, "wb");
    assert_non_null(member);
    assert_int_equal(VSIFWriteL(bytes, read_bytes(path, bytes, sizeof bytes), 1, member), 1);
    assert_int_equal(VSIFCloseL(member), 0);
}

static void convert(const char *from, const char *to, const char *const *arguments)
{
    GDALAllRegister();
    GDALDatasetH source = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALVectorTranslateOptions *options = GDALVectorTranslateOptionsNew((char **)arguments, NULL);
    GDALDatasetH target = GDALVectorTranslate(to, NULL, 1, &source, options, NULL);
    assert_non_null(target);
    GDALClose(target);
    GDALClose(source);
    GDALVectorTranslateOptionsFree(options);
}

TEST(geojson_shapefiles_and_geopackages_are_lists_too)
{
    write_survey();
    write_text("t.geojson",
               "{\"type\":\"FeatureCollection\",\"features\":["
               "{\"type\":\"Feature\",\"properties\":{\"species\":\"Götterbaum\"},"
               "\"geometry\":{\"type\":\"Point\",\"coordinates\":[9.002,0.001]}},"
               "{\"type\":\"Feature\",\"properties\":{\"species\":\"lost\"},\"geometry\":null},"
               "{\"type\":\"Feature\",\"properties\":{\"species\":\"Picea abies\"},"
               "\"geometry\":{\"type\":\"Point\",\"coordinates\":[8.997,-0.0025]}}]}");
    assert_has_the_two_trees(load_world("utm.asc", LIST("t.geojson")));
    assert_contains(warnings(), "left out 0 off the map and 1 with no place");
    convert("t.geojson", "t.shp", SET("-t_srs", "EPSG:3857"));
    assert_has_the_two_trees(load_world("utm.asc", LIST("t.shp")));

    /* A Shapefile cuts the column's name to "common_nam", and people zip its whole folder. */
    convert("t.geojson", "c.shp", SET("-sql", "SELECT species AS common_name FROM t"));
    const char *const members[] = {"c.shp", "c.shx", "c.dbf", "c.prj"};
    for (size_t i = 0; i < COUNT(members); i++) {
        add_to_archive("c.zip", "trees/", members[i]);
        add_to_archive("c.zip", "__MACOSX/trees/._", members[i]);
    }
    assert_has_the_two_trees(load_world("utm.asc", LIST("c.zip")));
    add_to_archive("two.zip", "2023/", "c.shp");
    add_to_archive("two.zip", "2024/", "c.shp");
    assert_contains(refusal("utm.asc", LIST("two.zip"), FW_ERROR_FORMAT), "holds several lists");
    add_to_archive("none.zip", "", "c.prj");
    assert_contains(refusal("utm.asc", LIST("none.zip"), FW_ERROR_FORMAT), "holds no Shapefile");

    convert("t.geojson", "t.gpkg", SET("-t_srs", "EPSG:32732", "-nln", "north"));
    assert_has_the_two_trees(load_world("utm.asc", LIST("t.gpkg")));

    convert("t.geojson", "t.gpkg", SET("-update", "-nln", "benches", "-limit", "1"));
    assert_contains(refusal("utm.asc", LIST("t.gpkg"), FW_ERROR_FORMAT), "it has north, benches");
    assert_has_the_two_trees(
        load_world("utm.asc", SET("trees.list=t.gpkg", "trees.list_layer=north")));
    write_text("t.geojson", "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Fea");
    assert_contains(refusal("utm.asc", LIST("t.geojson"), FW_ERROR_FORMAT), "is truncated");
}

TEST(trees_off_the_map_are_told_of)
{
    write_survey();
    write_text("t.csv", "lon,lat,species\n0,0,oak\n9,0.001,oak\n10,0,oak\n,,oak\n");
    assert_int_equal(load_world("utm.asc", LIST("t.csv"))->world.trees.list.count, 1);
    assert_contains(warnings(),
                    "took 1 of its trees, and left out 1 off the map and 2 with no place");
    write_text("t.csv", "x,z\n5000,6000\n");
    assert_int_equal(load_world("utm.asc", LIST("t.csv"))->world.trees.list.count, 1);
    assert_contains(warnings(), "all its trees lie off the map");

    write_text("t.csv", "lon,lat\n0.001,9\n");
    assert_contains(refusal("utm.asc", LIST("t.csv"), FW_ERROR_FORMAT), "the first is at 0.001, 9");
    write_text("t.csv", "lon,lat\n0.001,9.002\n");
    assert_contains(refusal("utm.asc", LIST("t.csv"), FW_ERROR_FORMAT), "seem to be swapped");
    assert_contains(refusal("highlands", LIST("t.csv"), FW_ERROR_FORMAT), "set world.location");
    write_grid("bare", 0, 1000, 2000, 200, 50);
    assert_contains(refusal("bare.asc", LIST("t.csv"), FW_ERROR_FORMAT),
                    "names no coordinate system");
    assert_contains(
        refusal("utm.asc", SET("trees.list=t.csv", "trees.list_system=Mars"), FW_ERROR_FORMAT),
        "\"Mars\" is no coordinate system");
}

TEST(any_world_can_be_given_a_location_even_across_the_date_line)
{
    write_text("t.csv", "lon,lat\n-179.999,0\n");
    const fw_world_file *file =
        load_world("highlands", SET("trees.list=t.csv", "world.location=0, 179.999"));
    assert_near(tree_at(file, 0).x, 0.002 * 111319.49, 0.01);
    write_grid("fiji", 4326, 179.997, -0.0015, 0.001, 50);
    write_text("t.csv", "lon,lat\n-179.9995,0\n");
    assert_near(tree_at(load_world("fiji.asc", LIST("t.csv")), 0).x, 0.0015 * 111319.49, 0.01);
}

TEST(words_in_a_name_choose_its_look)
{
    write_text("t.csv",
               "x,z,species\n0,0,Pinus nigra\n0,0,Pin oak\n0,0,Hänge-Birke\n0,0,Rock elm\n"
               "0,0,\"Acer \"\"A\"\", 'B'\"\n0,0,GO\xcc\x88TTERBAUM\n0,0,イチョウ\n0,0,pine\n"
               "0,0,Tilia sp.\n0,0,Stieleiche\n0,0,Pinus pinea\n");
    write_text("w.ini", "[trees]\nlist = t.csv\n[species.Götterbaum]\nshape = poplar\n"
                        "[species.tilia]\nmatches = *チョウ, acer, *eiche, Pinus pinea\n");
    const fw_world_file *file = load_world("w.ini", NULL);
    const char *const looks[] = {"pine",  "oak",  "birch", "oak",   "tilia", "götterbaum",
                                 "tilia", "pine", "tilia", "tilia", "tilia"};
    for (size_t i = 0; i < COUNT(looks); i++)
        assert_string_equal(look_of(file, i), looks[i]);
    assert_string_equal(alias_of(file, 4), "Acer \"A\", 'B'");
    assert_string_equal(alias_of(file, 7), "");
    assert_contains(warnings(), "1 of its 11 species, such as \"Rock elm\"");
    assert_survives_lack_of_memory("w.ini");

    file = load_world("w.ini", SET("species.Tilia sp..shape=birch"));
    assert_string_equal(look_of(file, 8), "tilia_sp");
    assert_string_equal(file->world.trees.species[tree_at(file, 8).species].shape, "birch");
}

typedef struct tally {
    const fw_world *world;
    uint32_t count;
} tally;

static bool check_tree(void *user, const fw_tree *tree)
{
    tally *c = user;
    char name[64];
    const int number = (int)tree->position.x;
    (void)snprintf(name, sizeof name, "%s 木 %d", number % 2 ? "Betula" : "Abies", number);
    assert_string_equal(tree->species, name);
    assert_string_equal(tree->look, number % 2 ? "birch" : "pine");
    assert_ptr_equal(fw_world_model(c->world, name), fw_world_model(c->world, tree->look));
    c->count++;
    return true;
}

TEST(thousands_of_species_keep_their_names_in_the_world)
{
    enum { SPECIES = 3000 };
    FILE *list = fopen("t.csv", "w");
    (void)fputs("x,z,species\n", list);
    for (int i = SPECIES; i-- > 0;)
        (void)fprintf(list, "%d,%d,%s 木 %d\n", i, i % 300, i % 2 ? "Betula" : "Abies", i);
    assert_int_equal(fclose(list), 0);
    write_text("w.ini", "[world]\npreset = none\n[trees]\nlist = t.csv\n");
    fw_world *world;
    assert_int_equal(fw_world_create(&load_world("w.ini", NULL)->world, &world, NULL), FW_OK);
    tally c = {world, 0};
    assert_int_equal(fw_world_trees(world, (fw_region){0, 0, SPECIES, 300}, check_tree, &c, NULL),
                     FW_OK);
    assert_int_equal(c.count, SPECIES);
    fw_world_destroy(world);
}

TEST(a_deep_basin_on_land_stays_dry_and_the_same_heights_at_sea_do_not)
{
    write_grid("badwater", 4326, -116.8, 36.2, 0.001, -85);
    assert_false(load_world("badwater.asc", NULL)->world.sea_level.enabled);
    write_grid("pacific", 4326, -126.8, 36.2, 0.001, -85);
    assert_true(load_world("pacific.asc", NULL)->world.sea_level.enabled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heightmap_gives_the_world_its_place),
        cmocka_unit_test(a_csv_list_may_be_in_degrees_or_in_map_coordinates),
        cmocka_unit_test(a_stray_first_row_does_not_decide_what_the_places_are),
        cmocka_unit_test(x_and_y_near_a_worlds_location_are_degrees_and_not_metres),
        cmocka_unit_test(a_list_that_cannot_be_read_is_refused_for_the_true_cause),
        cmocka_unit_test(geojson_shapefiles_and_geopackages_are_lists_too),
        cmocka_unit_test(trees_off_the_map_are_told_of),
        cmocka_unit_test(any_world_can_be_given_a_location_even_across_the_date_line),
        cmocka_unit_test(words_in_a_name_choose_its_look),
        cmocka_unit_test(thousands_of_species_keep_their_names_in_the_world),
        cmocka_unit_test(a_deep_basin_on_land_stays_dry_and_the_same_heights_at_sea_do_not),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
