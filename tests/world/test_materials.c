/* The table of materials, its rules and its textures. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/painting.h"
#include "support/worlds.h"
#include "world/ground/ground.h"

static fw_world *with_materials(fw_world_desc desc, const fw_material_desc *rows, uint32_t count)
{
    desc.land.materials = rows;
    desc.land.material_count = count;
    return make_world(desc);
}

static const fw_material *material_named(const fw_world *world, const char *name, uint32_t *out_id)
{
    uint32_t count;
    const fw_material *all = fw_world_materials(world, &count);
    for (*out_id = 0; *out_id < count; ++*out_id)
        if (strcmp(all[*out_id].name, name) == 0)
            return &all[*out_id];
    FAIL("there is no material %s", name);
}

TEST(a_row_changes_only_what_it_sets)
{
    static const uint8_t pixels[] = {200, 0, 40, 255, 100, 0, 20, 255, 0, 255, 0, 0, 0, 255, 0, 0};
    const fw_material_desc rows[] = {{"road", .color = {1, 2, 3, 255}},
                                     {"dirt", .bare = FW_SWITCH_OFF},
                                     {"tiles", .texture = {pixels, 4, 1}, .texture_size = 8}};
    fw_world_desc desc = lawn();
    memcpy(desc.materials.sand, (uint8_t[]){9, 8, 7, 255}, 4);
    fw_world *world = with_materials(desc, rows, COUNT(rows));
    uint32_t id;
    const fw_material *road = material_named(world, "road", &id);
    assert_true(road->bare && road->texture_side > 0 && road->color[2] == 3);
    assert_false(material_named(world, "dirt", &id)->bare);
    assert_int_equal(material_named(world, "sand", &id)->color[0], 9);
    const fw_material *tiles = material_named(world, "tiles", &id);
    assert_memory_equal(tiles->color, ((uint8_t[]){150, 0, 30, 255}), 4);
    assert_true(tiles->texture_width == 8 && tiles->texture_height == 2 && !tiles->bare);

    /* Its own colours come through, and clear pixels show the mean. */
    uint8_t out[4 * 4 * 4];
    assert_ok(fw_world_material_texture(world, id, 4, out, NULL));
    for (int x = 0; x < 4; x++)
        assert_memory_equal(&out[16 + 4 * x], x < 2 ? &pixels[4 * x] : tiles->color, 3);
    assert_int_equal(fw_world_material_texture(world, 0, 4, out, NULL), FW_ERROR_NOT_FOUND);
    assert_int_equal(fw_world_material_texture(world, id, 0, out, NULL), FW_ERROR_INVALID_ARGUMENT);
    fw_world_destroy(world);
}

TEST(every_texture_has_its_materials_colour_at_any_size_and_no_seam)
{
    enum { WIDTH = 301, HEIGHT = 7, SIDE = 128 };
    static uint8_t pixels[WIDTH * HEIGHT * 4], out[SIDE * SIDE * 4];
    uint64_t dice = 3;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_between(&dice, 60, 190);
    const fw_material_desc row = {"rock", {150, 90, 40, 255}, .texture = {pixels, WIDTH, HEIGHT}};
    fw_world *world = with_materials(lawn(), &row, 1);
    uint32_t count, textured = 0;
    const fw_material *all = fw_world_materials(world, &count);
    for (uint32_t id = 0; id < count; id++) {
        if (!all[id].texture_side)
            continue;
        textured++;
        assert_ok(fw_world_material_texture(world, id, SIDE, out, NULL));
        double sums[3] = {0}, across_seam = 0, within = 0;
        for (int n = 0; n < SIDE * SIDE; n++) {
            for (int k = 0; k < 3; k++)
                sums[k] += out[4 * n + k];
            const int next = n / SIDE * SIDE + (n + 1) % SIDE;
            *(next < n ? &across_seam : &within) += abs(out[4 * n] - out[4 * next]);
        }
        for (int k = 0; k < 3; k++)
            assert_near(sums[k] / (SIDE * SIDE), all[id].color[k], 1);
        assert_true(within > SIDE * SIDE && across_seam < 2 * within / SIDE);
    }
    assert_int_equal(textured, 6);
    fw_world_destroy(world);
}

static bool lies_at(const fw_world *world, const char *name, double x, double z)
{
    return strcmp(fw_world_material(world, x, z), name) == 0;
}

TEST(rules_take_ground_by_height_and_slope_and_later_ones_win)
{
    const fw_material_desc rows[] = {{"moor", .lowest = {true, 300}, .highest = {true, 700}},
                                     {"scree", .min_slope = 35}};
    fw_world *world = with_materials(wooded_mountains(), rows, COUNT(rows));
    int counts[3] = {0};
    uint64_t dice = 4;
    for (int n = 0; n < 600; n++) {
        const double x = random_between(&dice, -2e4, 2e4), z = random_between(&dice, -2e4, 2e4);
        const fwi_surface ground = fwi_ground_at(world, x, z);
        const double slope = atan(hypot(ground.dx, ground.dz)) * 180 / M_PI;
        const double within = 200 - fabs(ground.height - 500);
        if (fabs(slope - 35) < 6 || fabs(within) < 12)
            continue;
        const int kind = slope > 35 ? 0 : within > 0 ? 1 : 2;
        counts[kind]++;
        assert_int_equal(lies_at(world, "scree", x, z), kind == 0);
        assert_int_equal(lies_at(world, "moor", x, z), kind == 1);
    }
    assert_true(counts[0] > 20 && counts[1] > 20 && counts[2] > 20);
    fw_world_destroy(world);
}

/* The mean of one channel over a square of ground, from 0 to 1. */
static double mean_channel(const fw_world *world, double step, int channel)
{
    enum { SIDE = 195 };
    static uint8_t rgba[SIDE * SIDE * 4];
    const fw_axis axis = {0, step, 0, SIDE};
    assert_ok(fw_world_ground(world, &axis, &axis, NULL, rgba, NULL));
    double sum = 0;
    for (int n = 0; n < SIDE * SIDE; n++)
        sum += rgba[4 * n + channel];
    return sum / (255.0 * SIDE * SIDE);
}

TEST(cover_is_the_share_that_patches_take_near_and_far)
{
    static const double covers[] = {0.05, 0.3, 0.5, 0.9};
    for (size_t i = 0; i < COUNT(covers); i++) {
        const fw_material_desc rows[] = {
            {"under", {0, 0, 0, 255}, .cover = 1},
            {"over", {255, 0, 0, 255}, .cover = covers[i], .patch_size = 20}};
        fw_world *world = with_materials(lawn(), rows, COUNT(rows));
        assert_near(mean_channel(world, 3, 0), covers[i], 0.025);
        assert_near(mean_channel(world, 100, 0), covers[i], 0.01);
        fw_world_destroy(world);
    }
}

static bool check_not_on_slabs(void *world, const fw_tree *plant)
{
    assert_false(lies_at(world, "slabs", plant->position.x, plant->position.z));
    return true;
}

static bool count_plant(void *count, const fw_tree *plant)
{
    (void)plant;
    ++*(int *)count;
    return true;
}

TEST(a_bare_rule_clears_undergrowth_and_paint_can_bring_it_back)
{
    const fw_species_desc species[] = {{.name = "oak"},
                                       {.name = "bush", .spacing = 5, .density = 1}};
    const fw_material_desc row = {"slabs", .bare = FW_SWITCH_ON, .cover = 0.5, .patch_size = 10};
    fw_world_desc desc = lawn();
    desc.trees = (fw_trees_desc){.density = 1, .species = species, .species_count = 2};
    fw_world *plain = make_world(desc), *world = with_materials(desc, &row, 1);
    const fw_region region = {-50, -50, 50, 50};
    int all = 0, left = 0, back = 0;
    assert_ok(fw_world_undergrowth(plain, region, count_plant, &all, NULL));
    assert_ok(fw_world_undergrowth(world, region, count_plant, &left, NULL));
    assert_ok(fw_world_undergrowth(world, region, check_not_on_slabs, world, NULL));
    assert_in_range(left, all / 4, all * 2 / 3);
    assert_ok(paint_disc(world, "grass", 200, 0, 0, 1));
    assert_ok(fw_world_undergrowth(world, region, count_plant, &back, NULL));
    assert_int_equal(back, all);
    fw_world_destroy(plain);
    fw_world_destroy(world);
}

TEST(a_natural_material_takes_its_rows_colour_wherever_either_generator_paints_it)
{
    const fw_material_desc row = {"grass", .color = {20, 20, 250, 255}};
    for (uint32_t generator = 1; generator <= 2; generator++) {
        fw_world_desc desc = {.seed = 7, .generator = generator};
        fw_world *world = with_materials(desc, &row, 1);
        uint64_t dice = 5;
        int blue_places = 0;
        for (int n = 0; n < 150; n++) {
            const double x = 2 * floor(random_between(&dice, -3e3, 3e3));
            const double z = 2 * floor(random_between(&dice, -3e3, 3e3));
            uint8_t color[4];
            assert_ok(fw_world_ground(world, &(fw_axis){0, 0.5, (int64_t)(2 * x), 1},
                                      &(fw_axis){0, 0.5, (int64_t)(2 * z), 1}, NULL, color, NULL));
            fw_water water;
            assert_ok(fw_world_water(world, x, z, &water, NULL));
            if (water.kind == FW_WATER_NONE && lies_at(world, "grass", x, z)) {
                assert_true(color[2] > color[0]);
                blue_places++;
            }
        }
        assert_true(blue_places > 5);
        fw_world_destroy(world);
    }
}

TEST(a_rule_keeps_to_its_biomes)
{
    fw_world *plain = make_world((fw_world_desc){.generator = 2});
    const char *biome = fw_world_biome(plain, 0, 0);
    const fw_material_desc row = {"ash", .biomes = biome};
    fw_world *world = with_materials((fw_world_desc){.generator = 2}, &row, 1);
    int inside = 0;
    for (int n = 0; n < 100; n++) {
        const double at = n * n * 2.0;
        const bool is_inside = strcmp(fw_world_biome(world, at, at), biome) == 0;
        assert_int_equal(lies_at(world, "ash", at, at), is_inside);
        inside += is_inside;
    }
    assert_in_range(inside, 1, 99);
    fw_world_destroy(plain);
    fw_world_destroy(world);
}

TEST(bad_rules_are_refused_by_name)
{
    const struct {
        fw_material_desc row;
        uint32_t generator;
        const char *cause;
    } cases[] = {{{"a", .lowest = {true, 5}, .highest = {true, 4}}, 1, "material.a.lowest is 5"},
                 {{"a", .min_slope = 40, .max_slope = 30}, 1, "material.a.min_slope is 40"},
                 {{"a", .biomes = "desert"}, 1, "world.generator = 2"},
                 {{"a", .biomes = "desert, moon"}, 2, "\"moon\""},
                 {{"a", .biomes = "desert 3"}, 2, "commas"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const fw_world_desc desc = {.generator = cases[i].generator,
                                    .land = {.materials = &cases[i].row, .material_count = 1}};
        fw_world *world;
        fw_error error;
        assert_int_equal(fw_world_create(&desc, &world, &error), FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_changes_only_what_it_sets),
        cmocka_unit_test(every_texture_has_its_materials_colour_at_any_size_and_no_seam),
        cmocka_unit_test(rules_take_ground_by_height_and_slope_and_later_ones_win),
        cmocka_unit_test(cover_is_the_share_that_patches_take_near_and_far),
        cmocka_unit_test(a_bare_rule_clears_undergrowth_and_paint_can_bring_it_back),
        cmocka_unit_test(
            a_natural_material_takes_its_rows_colour_wherever_either_generator_paints_it),
        cmocka_unit_test(a_rule_keeps_to_its_biomes),
        cmocka_unit_test(bad_rules_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
