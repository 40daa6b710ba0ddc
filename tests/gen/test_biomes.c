/* Generator 2's biomes: the choice among them, their table, and their paint. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/worlds.h"

#include "gen/v2/v2.h"
#include "gen/weighted_names.h"
#include "world/ground/ground.h"

enum { SIDE = 11, PLACES = SIDE * SIDE, ROOM = FWI_MOST_POINTS };

typedef struct covered {
    float heights[ROOM], banks[ROOM], widths[ROOM], temperature[ROOM], rain[ROOM], mesas[ROOM];
    float woods[ROOM], broad[ROOM], fine[ROOM], paints[FWI_COVER_PAINTS][ROOM];
    uint8_t biomes[ROOM];
} covered;

static fw_world *usual;

static fwi_land land_of(covered *c)
{
    return (fwi_land){.heights = c->heights,
                      .banks = c->banks,
                      .widths = c->widths,
                      .temperature = c->temperature,
                      .rain = c->rain,
                      .mesas = c->mesas};
}

static fwi_cover cover_of(covered *c)
{
    fwi_cover cover = {c->biomes, c->woods, c->broad, c->fine, {NULL}};
    for (int k = 0; k < FWI_COVER_PAINTS; k++)
        cover.paints[k] = c->paints[k];
    return cover;
}

static void cover_grid(const fw_world *world, fw_axis x, fw_axis z, covered *out)
{
    const fwi_land land = land_of(out);
    const fwi_cover cover = cover_of(out);
    assert_true(world->generator->ops->land(world->generator, &x, &z, &land));
    world->generator->ops->cover(world->generator, &x, &z, &land, &cover);
}

static void assert_same_cover(const covered *a, size_t i, const covered *b, size_t j)
{
    assert_int_equal(a->biomes[i], b->biomes[j]);
    assert_near(a->woods[i], b->woods[j], 0);
    for (int k = 0; k < FWI_COVER_PAINTS; k++)
        assert_near(a->paints[k][i], b->paints[k][j], 0);
}

TEST(a_place_has_one_cover_in_any_grid_alone_and_in_portable_code)
{
    fw_world *portable = make_world((fw_world_desc){.generator = 2, .seed = 1, .no_simd = true});
    uint64_t dice = 1;
    for (int trial = 0; trial < 120; trial++) {
        const double step = 1 << random_below(&dice, 13);
        const fw_axis x = {floor(random_between(&dice, -6e4, 6e4)), step, -5, SIDE};
        const fw_axis z = {floor(random_between(&dice, -6e4, 6e4)), step, -5, SIDE};
        covered grid, other;
        cover_grid(usual, x, z, &grid);
        cover_grid(portable, x, z, &other);
        fwi_points points;
        for (uint32_t n = 0; n < PLACES; n++) {
            assert_same_cover(&grid, n, &other, n);
            points.x.at[n] = fw_axis_at(&x, n % SIDE);
            points.z.at[n] = fw_axis_at(&z, n / SIDE);
        }
        fwi_points_finish(&points, PLACES);
        const fwi_land land = land_of(&grid);
        const fwi_cover cover = cover_of(&other);
        fwi_biomes_cover_at(&fwi_v2_of(usual->generator)->biomes, &points, &land, &cover);
        for (uint32_t n = 0; n < PLACES; n++)
            assert_same_cover(&grid, n, &other, n);
        for (uint32_t n = 0; n < PLACES; n += 7) {
            const double at_x = points.x.at[n], at_z = points.z.at[n];
            cover_grid(usual, (fw_axis){at_x, 1, 0, 1}, (fw_axis){at_z, 1, 0, 1}, &other);
            assert_same_cover(&grid, n, &other, 0);
            assert_string_equal(fw_world_biome(usual, at_x, at_z),
                                usual->generator->biomes[grid.biomes[n]].name);
        }
    }
    fw_world_destroy(portable);
}

typedef struct climate {
    float temperature, rain, height, banks, mesas;
} climate;

/* The share of places that get a biome, if all have one climate and only the noise differs. */
static double share_in(const fw_world *world, climate in, const char *biome)
{
    covered c;
    for (uint32_t n = 0; n < PLACES; n++) {
        c.heights[n] = in.height;
        c.banks[n] = in.banks > 0 ? in.banks : FWI_FAR_FROM_BANKS;
        c.widths[n] = in.banks > 0 ? 30 : 0;
        c.temperature[n] = in.temperature;
        c.rain[n] = in.rain;
        c.mesas[n] = in.mesas;
    }
    const fw_axis axis = {0, 1777, 0, SIDE};
    const fwi_land land = land_of(&c);
    const fwi_cover cover = cover_of(&c);
    world->generator->ops->cover(world->generator, &axis, &axis, &land, &cover);
    double count = 0;
    for (uint32_t n = 0; n < PLACES; n++)
        count += strcmp(world->generator->biomes[c.biomes[n]].name, biome) == 0;
    return count / PLACES;
}

TEST(each_climate_gets_its_biome)
{
    static const struct {
        const char *name;
        climate in;
    } cases[] = {{"ice", {-12, 2000, 300, 0, 0}},
                 {"tundra", {-0.5f, 300, 200, 0, 0}},
                 {"alpine_meadow", {5, 1100, 1600, 0, 0}},
                 {"taiga", {5, 1000, 200, 0, 0}},
                 {"forest", {13, 1200, 200, 0, 0}},
                 {"rainforest", {11, 2600, 200, 0, 0}},
                 {"grassland", {14, 720, 200, 0, 0}},
                 {"steppe", {9, 250, 200, 0, 0}},
                 {"scrub", {19, 520, 200, 0, 0}},
                 {"savanna", {26, 900, 200, 0, 0}},
                 {"desert", {25, 100, 200, 0, 0}},
                 {"badlands", {19, 200, 500, 0, 1}},
                 {"jungle", {26, 2600, 200, 0, 0}},
                 {"wetland", {14, 1500, 5, 0, 0}},
                 {"riverside", {11, 400, 200, 8, 0}},
                 {"oasis", {26, 100, 200, 8, 0}},
                 {"beach", {10, 900, 1, 0, 0}},
                 {"palm_beach", {27, 900, 1, 0, 0}},
                 {"ocean", {-5, 900, -0.1f, 0, 0}}};
    assert_int_equal(usual->generator->biome_count, COUNT(cases));
    for (size_t i = 0; i < COUNT(cases); i++)
        if (share_in(usual, cases[i].in, cases[i].name) < 0.9)
            FAIL("the climate of %s gives other biomes", cases[i].name);
    assert_near(share_in(usual, (climate){-5, 900, 0.1f, 0, 0}, "ocean"), 0, 0);

    /* Were a border a contour, one climate would always get one biome. */
    assert_near(share_in(usual, (climate){13.5f, 935, 200, 0, 0}, "forest"), 0.5, 0.25);
}

TEST(the_first_continent_has_more_than_ten_biomes)
{
    uint64_t seen = 0;
    for (int tile = 0; tile < 64; tile++) {
        covered c;
        cover_grid(usual, (fw_axis){0, 1800, (tile % 8 - 4) * SIDE, SIDE},
                   (fw_axis){0, 1800, (tile / 8 - 4) * SIDE, SIDE}, &c);
        for (uint32_t n = 0; n < PLACES; n++)
            seen |= UINT64_C(1) << c.biomes[n];
    }
    int count = 0;
    for (; seen; seen &= seen - 1)
        count++;
    assert_true(count > 10);
}

static fw_world_desc with_biomes(const fw_biome_desc *rows, size_t count)
{
    return (fw_world_desc){
        .generator = 2, .seed = 1, .land = {.biomes = rows, .biome_count = (uint32_t)count}};
}

TEST(rows_change_add_and_remove_biomes)
{
    const fw_biome_desc rows[] = {
        {"desert", .removed = true},
        {"taiga", .color = {1, 2, 3, 255}},
        {"moor", .advantage = {true, 30}, .lowest = {true, 400}, .highest = {true, 900}}};
    fw_world *world = make_world(with_biomes(rows, COUNT(rows)));
    assert_near(share_in(world, (climate){25, 100, 200, 0, 0}, "desert"), 0, 0);
    assert_near(share_in(world, (climate){25, 100, 600, 0, 0}, "moor"), 1, 0.05);
    assert_near(share_in(world, (climate){25, 100, 200, 0, 0}, "moor"), 0, 0);
    assert_near(share_in(world, (climate){5, 1000, 200, 0, 0}, "taiga"), 1, 0.1);

    const fwi_biomes *biomes = &fwi_v2_of(world->generator)->biomes;
    const fw_biome_desc *taiga = &biomes->rows[fwi_biomes_find(biomes, "taiga")];
    assert_int_equal(taiga->color[2], 3);
    assert_string_equal(taiga->surface, "podzol");
    fw_world_destroy(world);
}

static void assert_refused(fw_world_desc desc, const char *cause)
{
    fw_world *world;
    fw_error error;
    assert_int_not_equal(fw_world_create(&desc, &world, &error), FW_OK);
    assert_contains(error.message, cause);
}

TEST(a_bad_row_is_refused_by_name)
{
    static const struct {
        fw_biome_desc row;
        const char *cause;
    } cases[] = {{{"dessert", .color = {9, 9, 9, 255}}, "biome.dessert is not built in"},
                 {{"dessert", .removed = true}, "biome.dessert.removed"},
                 {{"forest", .species = "oak many"}, "biome.forest.species"},
                 {{"forest", .species = "oak, elm"}, "\"elm\""},
                 {{"forest", .plants = "poppy,,fern"}, "biome.forest.plants"},
                 {{"wetland", .lowest = {true, 100}}, "biome.wetland.lowest"},
                 {{"oasis", .river = {true, 500}}, "biome.oasis.river"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(with_biomes(&cases[i].row, 1), cases[i].cause);

    fw_biome_desc rows[FW_MAX_BIOMES];
    char names[FW_MAX_BIOMES][3] = {{0}};
    for (uint32_t i = 0; i < usual->generator->biome_count; i++)
        rows[i] = (fw_biome_desc){usual->generator->biomes[i].name, .removed = true};
    assert_refused(with_biomes(rows, usual->generator->biome_count), "every biome");
    for (int i = 0; i < FW_MAX_BIOMES; i++) {
        names[i][0] = (char)('a' + i / 8);
        names[i][1] = (char)('a' + i % 8);
        rows[i] = (fw_biome_desc){names[i], .rain = {true, i}};
    }
    assert_refused(with_biomes(rows, FW_MAX_BIOMES), "the limit is 64");
}

TEST(weighted_lists_are_read_or_refused)
{
    const char *list = " oak 3,birch , bush\t0.25,";
    fwi_weighted_name entry;
    const char *const names[] = {"oak", "birch", "bush"};
    const float weights[] = {3, 1, 0.25f};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_true(fwi_weighted_next(&list, &entry));
        assert_string_equal(entry.name, names[i]);
        assert_near(entry.weight, weights[i], 0);
    }
    assert_false(fwi_weighted_next(&list, &entry));
    assert_true(fwi_weighted_is_valid("none") && fwi_weighted_is_valid(""));
    const char *const bad[] = {",", "oak -1", "oak 1 2", "oak .", "oak 1.2.3", "oak 1001", "a b"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(fwi_weighted_is_valid(bad[i]));
}

TEST(level_open_ground_is_painted_in_its_biomes_colour_with_any_lanes)
{
    static fwi_patch patch, plain;
    const fw_biome_desc red = {"red", .advantage = {true, 100}, .lowest = {true, 0},
                               .color = {200, 40, 40, 255}};
    fw_world_desc desc = with_biomes(&red, 1);
    fw_world *world = make_world(desc);
    desc.no_simd = true;
    fw_world *portable = make_world(desc);
    size_t level = 0, reddened = 0, steep = 0, rocky = 0;
    for (int tile = 0; tile < 36; tile++) {
        const fw_axis x = {(tile % 6 - 3) * 14000.0, 8, 0, FWI_PATCH_SIDE};
        const fw_axis z = {(tile - 18) * 2300.0, 8, 0, FWI_PATCH_SIDE};
        assert_true(fwi_ground_patch(world, x, z, &patch) &&
                    fwi_ground_patch(portable, x, z, &plain));
        for (uint32_t k = 0; k < FWI_PATCH_SIDE * FWI_PATCH_SIDE; k++) {
            const size_t n = fwi_patch_index(k % FWI_PATCH_SIDE, k / FWI_PATCH_SIDE);
            assert_int_equal(patch.colors[n], plain.colors[n]);
            const bool is_red = (patch.colors[n] & 255) > 2 * (patch.colors[n] >> 8 & 255);
            const bool is_level = patch.gradients[n] < 0.2f && patch.heights[n] > 10 &&
                                  patch.banks[n] > 20 && patch.water[n] < 0 && patch.rain[n] > 650;
            level += is_level;
            reddened += is_level && is_red;
            steep += patch.gradients[n] > 1.3f;
            rocky += patch.gradients[n] > 1.3f && !is_red;
        }
    }
    assert_true(level > 1000 && steep > 20);
    assert_true(reddened > level * 95 / 100 && rocky > steep * 95 / 100);
    fw_world_destroy(world);
    fw_world_destroy(portable);
}

TEST(generator_1_names_its_belts)
{
    for (fw_ground ground = FW_GROUND_SMOOTH; ground <= FW_GROUND_BLOCKS; ground++) {
        fw_world *world = make_world((fw_world_desc){.ground = ground,
                                                     .sea_level = {true, 0},
                                                     .terrain.rock_line = {true, 500},
                                                     .terrain.snow_line = {true, 700},
                                                     .trees.density = 1});
        size_t oceans = 0, ices = 0, forests = 0;
        for (int n = 0; n < 600; n++) {
            const double x = 397.0 * n, height = fw_world_height(world, x, 0);
            const char *name = fw_world_biome(world, x, 0);
            if (fabs(height) > 15)
                assert_int_equal(strcmp(name, "ocean") == 0, height < 0);
            oceans += strcmp(name, "ocean") == 0;
            ices += strcmp(name, "ice") == 0 && height > 500;
            forests += strcmp(name, "forest") == 0;
        }
        assert_true(oceans > 5 && ices > 5 && forests > 5);
        assert_null(fw_world_biome(world, NAN, 0));
        fw_world_destroy(world);
    }
    assert_null(fw_world_biome(NULL, 0, 0));
    assert_null(fw_world_biome(usual, 0, 2e9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_has_one_cover_in_any_grid_alone_and_in_portable_code),
        cmocka_unit_test(each_climate_gets_its_biome),
        cmocka_unit_test(the_first_continent_has_more_than_ten_biomes),
        cmocka_unit_test(rows_change_add_and_remove_biomes),
        cmocka_unit_test(a_bad_row_is_refused_by_name),
        cmocka_unit_test(weighted_lists_are_read_or_refused),
        cmocka_unit_test(level_open_ground_is_painted_in_its_biomes_colour_with_any_lanes),
        cmocka_unit_test(generator_1_names_its_belts),
    };
    if (fw_world_create(&(fw_world_desc){.generator = 2, .seed = 1}, &usual, NULL) != FW_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fw_world_destroy(usual);
    return failures;
}
