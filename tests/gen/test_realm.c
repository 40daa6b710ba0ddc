/* Generator 2 among blocks: its water, rock, ores and plants. */
#include "support/hooks.h"
#include "support/realm.h"
#include "support/shore.h"
#include "support/test.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"

static fw_world *world;
static river_places rivers;

static int set_up(void **state)
{
    (void)state;
    world = make_world(realm());
    rivers = find_rivers(world);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    free(rivers.at);
    fw_world_destroy(world);
    return 0;
}

static fwi_cells cells_around(fw_block_place at, uint32_t level)
{
    const int64_t x = at.x >> level, y = at.y >> level, z = at.z >> level;
    return fwi_cells_wider((fwi_cells){{x, y, z}, {x, y, z}, level}, FWI_PADDED / 2);
}

/*
 * Fails if a liquid has an open cell under it, or one beside it that is not over more of that
 * liquid. Returns the number of cells that have one beside them, and adds those of liquid to
 * `*wet`.
 */
static size_t check_held(const fwi_cells *cells, size_t *wet)
{
    static uint16_t blocks[FWI_PADDED_BLOCKS];
    assert_true(fwi_blocks_sample(world, cells, false, blocks));
    const fw_block_type *types = fw_world_registry(world)->types;
    const ptrdiff_t sides[] = {-1, 1, -FWI_PADDED_ROWS, FWI_PADDED_ROWS};
    const fwi_cells inner = fwi_cells_wider(*cells, -1);
    size_t exposed = 0;
    FWI_EACH_CELL(inner)
    {
        const uint16_t *at = &blocks[fwi_cells_index(cells, x, y, z)];
        const fw_block_type *own = &types[*at];
        if (!own->fluid)
            continue;
        ++*wet;
        bool is_held = types[at[-FWI_PADDED]].solid || types[at[-FWI_PADDED]].fluid == own->fluid;
        for (size_t k = 0; k < COUNT(sides); k++) {
            const uint16_t *beside = at + sides[k];
            if (types[*beside].solid || types[*beside].fluid == own->fluid)
                continue;
            int64_t down = y;
            for (; down > cells->low[1] && *beside == FW_AIR; down--)
                beside -= FWI_PADDED;
            is_held &= own->fluid == FWI_WATER &&
                       (down == cells->low[1] || types[*beside].fluid == own->fluid);
            is_held &= cells->level > 0 || own->fluid_falling || own->fluid_level < FW_SOURCE_LEVEL;
            exposed++;
        }
        if (!is_held)
            FAIL("%s at %d,%d,%d of level %u is not held", own->full_name, (int)x, (int)y, (int)z,
                 cells->level);
    }
    return exposed;
}

TEST(rivers_are_held_by_their_banks_and_show_at_every_level)
{
    size_t steps = 0, steep = 0, mouths = 0;
    for (size_t i = 0; i < rivers.count; i++) {
        const river_place *river = &rivers.at[i];
        const bool is_steep = river->drop > 0.5 && steep++ < 60;
        if (!is_steep && i % (rivers.count / 120) && !(river->is_mouth && mouths++ < 20))
            continue;
        for (uint32_t level = 0; level < 9 && (1 << level) <= 6 * river->width;
             level += 1 + i % 2) {
            size_t wet = 0;
            const fwi_cells cells = cells_around(river->top, level);
            steps += check_held(&cells, &wet);
            if (wet < 8)
                FAIL("the river at %d,%d has %zu cells at level %u", river->top.x, river->top.z,
                     wet, level);
        }
    }
    assert_true(steps > 1000 && steep > 0 && mouths > 0);
}

TEST(a_map_shows_rivers_in_blue)
{
    enum { SIDE = 200, METRES = 20 };
    static uint8_t rgba[SIDE][SIDE][4];
    const fw_block_place middle = rivers.at[rivers.count / 2].top;
    const double west = middle.x - SIDE / 2.0 * METRES, north = middle.z - SIDE / 2.0 * METRES;
    const fw_region region = {west, north, west + SIDE * METRES, north + SIDE * METRES};
    assert_ok(fw_world_map(world, region, SIDE, SIDE, &rgba[0][0][0], NULL));
    size_t points = 0, blue = 0;
    for (const river_place *p = rivers.at; p < rivers.at + rivers.count; p++) {
        if (p->width < 5 || !fwi_region_has(region, p->top.x, p->top.z))
            continue;
        const uint8_t *pixel =
            rgba[(int)((p->top.z - north) / METRES)][(int)((p->top.x - west) / METRES)];
        points++;
        blue += pixel[2] > pixel[0] + 20;
    }
    assert_true(points > 20);
    assert_in_range(blue, points * 9 / 10, points);
}

TEST(a_lake_is_held_and_has_one_true_level_at_all_levels_of_detail)
{
    const fw_block_place lake = find_lake(world, &rivers);
    for (uint32_t level = 0; level < 7; level++) {
        const fwi_cells cells = cells_around(lake, level);
        size_t wet = 0;
        (void)check_held(&cells, &wet);
        static fwi_column columns[FWI_PADDED_ROWS];
        static fwi_footprint footprint = {.columns = columns};
        assert_true(fwi_footprint_sample(world, &cells, FWI_NO_TREES, &footprint));
        size_t at_level = 0;
        for (size_t n = 0; n < FWI_PADDED_ROWS; n++)
            at_level += fwi_water_metres(&footprint.columns[n], level) == (float)lake.y + 1;
        assert_true(wet > 0 && at_level > 4);
    }

    /* Its shores, in eight directions. */
    for (int way = 0; way < 9; way++) {
        fw_block_place at = lake;
        for (int n = 0;
             way != 4 && n < 400 && strcmp(name_at(world, at.x, at.y, at.z), "water") == 0; n++) {
            at.x += 12 * (way % 3 - 1);
            at.z += 12 * (way / 3 - 1);
        }
        const fwi_cells cells = cells_around(at, 0);
        (void)check_held(&cells, &(size_t){0});
    }
}

TEST(pools_in_caves_are_sealed_and_lava_lights_them)
{
    size_t wet = 0;
    const int32_t ground = (int32_t)fw_world_height(world, 0, 0);
    for (int n = 0; n < 600; n++) {
        const fw_block_place at = {n % 10 * 32, n < 300 ? ground - n / 100 * 32 : -n / 100 * 32,
                                   n / 10 % 10 * 32};
        const fwi_cells cells = cells_around(at, 0);
        (void)check_held(&cells, &wet);
    }
    assert_true(wet > 5000);

    /* Some of these places lie in other chunks than the lava that lights them. */
    const fw_block_place lava = find_pool(world, "lava");
    const fw_block_box box = box_around(lava, 20, 7);
    uint16_t *blocks = read_blocks(world, box);
    fw_light *lights = calloc(41 * 41 * 15, sizeof *lights);
    assert_ok(fw_world_lights(world, box, lights, NULL));
    size_t lit = 0;
    EACH_BLOCK(box)
    {
        const size_t n = place_in(box, x, y, z);
        if (x == box.low.x || blocks[n] != FW_AIR || blocks[n - 1] != FW_AIR)
            continue;
        assert_in_range(lights[n].color[0] - lights[n - 1].color[0] + 1, 0, 2);
        lit += lights[n].color[0] > 8;
    }
    assert_true(lit > 100);
    assert_int_equal(fw_world_light(world, (fw_block_place){lava.x, lava.y + 1, lava.z}).color[0],
                     14);
    free(lights);
    free(blocks);
}

TEST(a_block_is_the_same_in_any_box_and_without_simd)
{
    fw_world_desc desc = realm();
    desc.no_simd = true;
    fw_world *portable = make_world(desc);
    uint64_t dice = 5;
    for (int n = 0; n < 24; n++) {
        fw_block_place at =
            n ? rivers.at[random_below(&dice, rivers.count)].top : find_pool(world, "water");
        at.x += n % 2 * 300;
        at.y = n % 2 ? (int32_t)fw_world_height(world, at.x, at.z) - 8 : at.y;
        const fw_block_box box = box_around(at, 19, 15);
        uint16_t *blocks = read_blocks(world, box), *others = read_blocks(portable, box);
        assert_memory_equal(blocks, others, sizeof *blocks * 39 * 39 * 31);
        for (int i = 0; i < 100; i++) {
            const fw_block_place p = {box.low.x + (int)random_below(&dice, 39),
                                      box.low.y + (int)random_below(&dice, 31),
                                      box.low.z + (int)random_below(&dice, 39)};
            assert_int_equal(fw_world_block(world, p), blocks[place_in(box, p.x, p.y, p.z)]);

            /* Trees stand on footings, which are sampled in another way. */
            fwi_column footing, column;
            const fwi_generator *generator = world->generator;
            assert_true(
                generator->ops->footings(generator, &(fwi_column_place){p.x, p.z}, 1, &footing));
            assert_true(generator->ops->columns(
                generator, &(fwi_cells){{p.x, 0, p.z}, {p.x + 1, 1, p.z + 1}, 0}, &column));
            assert_true(footing.height == column.height && footing.surface == column.surface);
        }
        free(blocks);
        free(others);
    }
    fw_world_destroy(portable);
}

TEST(ores_have_their_shares_within_their_limits)
{
    fw_world_desc desc = realm();
    const fw_block_desc types[] = {{.name = "tin_ore"}, {"granite", .color = {1, 2, 3}}};
    const fw_ore_desc ores[] = {
        {"tin", .share = {true, 0.02}, .size = 30, .lowest = {true, -500}, .highest = {true, -451}},
        {"gold", .share = {true, 0}},
        {"seam", "lamp", .share = {true, 0.05}, .min_depth = {true, 20}, .max_depth = {true, 22}}};
    desc.blocks = (fw_blocks_desc){types, .type_count = COUNT(types)};
    desc.land = (fw_land_desc){.ores = ores, .ore_count = COUNT(ores)};
    fw_world *mine = make_world(desc);
    const fw_block_box within = box_from(0, -500, 0, 127, -451, 127),
                       above = box_from(0, -450, 0, 127, -401, 127);
    const double volume = 128 * 128 * 50;
    assert_near((double)count_blocks(mine, within, "tin_ore") / volume, 0.02, 0.003);
    assert_near((double)count_blocks(mine, above, "iron_ore") / volume, 0.004, 0.0006);
    assert_int_equal(count_blocks(mine, above, "tin_ore") + count_blocks(mine, above, "gold_ore"),
                     0);
    assert_true(count_blocks(world, above, "gold_ore") > 0 &&
                count_blocks(world, above, "diamond_ore") > 0);
    assert_int_equal(block_named(mine, "granite"), FW_FIRST_OWN_BLOCK + 1);
    assert_true(count_blocks(mine, box_from(0, -700, 0, 3, -200, 3), "granite") > 0);

    size_t lamps = 0;
    for (int x = 0; x < 200; x++) {
        const int top = (int)fw_world_height(mine, x, 0) - 1;
        const size_t seam = count_blocks(mine, box_from(x, top - 22, 0, x, top - 20, 0), "lamp");
        assert_int_equal(count_blocks(mine, box_from(x, top - 40, 0, x, top, 0), "lamp"), seam);
        lamps += seam;
    }
    assert_true(lamps > 5);
    fw_world_destroy(mine);
}

TEST(the_sea_bed_has_life_that_stays_under_water)
{
    const fw_block_type *types = fw_world_registry(world)->types;
    size_t plants = 0, mouths = 0;
    for (size_t i = 0; i < rivers.count && mouths < 30; i++) {
        if (!rivers.at[i].is_mouth)
            continue;
        mouths++;
        for (int way = 0; way < 4; way++) {
            const fw_block_place top = rivers.at[i].top;
            const fw_block_box box =
                box_around((fw_block_place){top.x + (way % 2 ? 150 : -150), -10,
                                            top.z + (way / 2 ? 150 : -150)},
                           7, 11);
            uint16_t *blocks = read_blocks(world, box);
            EACH_BLOCK(box)
            {
                const fw_block_type *type = &types[blocks[place_in(box, x, y, z)]];
                if (type->shape != FW_BLOCK_PLANT)
                    continue;
                plants++;
                assert_true(type->fluid == FWI_WATER);
                assert_true(y == box.high.y ||
                            types[blocks[place_in(box, x, y + 1, z)]].fluid == FWI_WATER);
            }
            free(blocks);
        }
    }
    assert_true(plants > 50);
}

static void assert_land_refused(fw_land_desc land, const char *message)
{
    fw_world_desc desc = realm();
    desc.land = land;
    fw_world *refused;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &refused, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, message);
}

TEST(a_table_that_names_a_wrong_block_is_refused)
{
    const struct {
        fw_biome_desc row;
        const char *message;
    } biomes[] = {
        {{"desert", .surface = "snad"}, "biome.desert.surface: there is no block \"snad\""},
        {{"desert", .soil = "water"}, "biome.desert.soil: the ground must be solid"},
        {{"taiga", .plants = "fern 2, rose"}, "biome.taiga.plants: there is no block \"rose\""}};
    for (size_t i = 0; i < COUNT(biomes); i++)
        assert_land_refused((fw_land_desc){.biomes = &biomes[i].row, .biome_count = 1},
                            biomes[i].message);
    const struct {
        fw_ore_desc row;
        const char *message;
    } ores[] = {
        {{.name = "tin"}, "ore.tin.block: there is no block \"tin\""},
        {{"hot", .block = "lava"}, "an ore must be solid"},
        {{"coal", .lowest = {true, 5}, .highest = {true, 1}}, "ore.coal.lowest (5) is above"}};
    for (size_t i = 0; i < COUNT(ores); i++)
        assert_land_refused((fw_land_desc){.ores = &ores[i].row, .ore_count = 1}, ores[i].message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivers_are_held_by_their_banks_and_show_at_every_level),
        cmocka_unit_test(a_map_shows_rivers_in_blue),
        cmocka_unit_test(a_lake_is_held_and_has_one_true_level_at_all_levels_of_detail),
        cmocka_unit_test(pools_in_caves_are_sealed_and_lava_lights_them),
        cmocka_unit_test(a_block_is_the_same_in_any_box_and_without_simd),
        cmocka_unit_test(ores_have_their_shares_within_their_limits),
        cmocka_unit_test(the_sea_bed_has_life_that_stays_under_water),
        cmocka_unit_test(a_table_that_names_a_wrong_block_is_refused)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
