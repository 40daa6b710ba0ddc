/* What a player must be able to make out in a picture, and what must not be there. */
#include "support/drawing.h"

static picture shot;

static double green_of(size_t x0, size_t y0, size_t x1, size_t y1)
{
    double sum = 0;
    for (size_t y = y0; y < y1; y++)
        for (size_t x = x0; x < x1; x++)
            sum += shot.rgba[(y * WIDTH + x) * 4 + 1];
    return sum / (double)((x1 - x0) * (y1 - y0));
}

static void photograph(const fw_world *world, fw_quality quality, const fw_camera *camera,
                       fw_gl_draw_desc draw)
{
    pipeline s = make_pipeline(world, (fw_view_desc){450, quality, .no_wind = true}, false);
    s.draw = draw;
    s.draw.no_clouds = s.draw.no_fog = s.no_multisampling = true;
    load_and_take(&s, camera, &shot);
    pipeline_close(&s);
}

static fw_world_desc lawn(fw_trees_desc trees)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = FW_GROUND_SMOOTH;
    desc.trees = trees;
    return desc;
}

static bool read_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    *out = ((const fw_listed_tree *)user)[index];
    return true;
}

static fw_tree_list list_of(const fw_listed_tree *trees, uint32_t count)
{
    return (fw_tree_list){read_tree, (void *)trees, .count = count};
}

/* Falls by a block every 4 m northwards. */
static void stairs(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)fmin(fmax(floor(fw_axis_at(z, j) / 4) + 1, -40), 0);
}

TEST(steps_that_lead_down_show_from_above)
{
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS, .source = {stairs, .min_height = -40, .max_height = 1}});
    const double eye = 4, pitch = 35 * M_PI / 180, focal = HEIGHT / 2.0 / tan(M_PI / 6);
    const fw_camera camera = camera_at(0, eye, 0, 0, -35);
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        photograph(world, quality, &camera, (fw_gl_draw_desc){.sun = {0.3, 1, -0.4}});
        for (int step = 0; step < 4; step++) {
            const double below = atan2(eye + step, 4 * (step + 1));
            const size_t edge = (size_t)(HEIGHT / 2.0 + focal * tan(below - pitch));
            const double before = green_of(0, edge + 1, WIDTH, edge + 3),
                         beyond = green_of(0, edge - 2, WIDTH, edge);
            if (fabs(before - beyond) < 7)
                FAIL("quality %d, step %d: %.0f and %.0f", quality, step, before, beyond);
        }
    }
    fw_world_destroy(world);
}

static void take_ground_under(const fw_listed_tree *trees, uint32_t count, double height)
{
    fw_world *world = make_world(lawn((fw_trees_desc){.list = list_of(trees, count)}));
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 2000}, false);
    const fw_camera camera = camera_at(0, height, 0, 0, -90);
    assert_true(pipeline_load(&s, &camera, NULL) && pipeline_draw_ground(&s, &camera, NULL));
    canvas_read(&s.canvas, shot.rgba);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(listed_trees_that_stand_apart_leave_no_mark_on_the_ground_but_a_wood_does)
{
    static picture bare;
    static fw_listed_tree wood[15 * 15];
    const fw_listed_tree few[] = {
        {.x = 0}, {9, .z = 3}, {-30, 9, .scale = 2.5}, {28, -14, .scale = 0.4}};
    for (uint32_t n = 0; n < COUNT(wood); n++)
        wood[n] = (fw_listed_tree){5.0 * (n % 15) - 35, .z = 5 * floor(n / 15.0) - 35};
    for (int height = 60; height <= 180; height *= 3) {
        take_ground_under(NULL, 0, height);
        bare = shot;
        const double open = green_of(150, 80, 170, 100);
        take_ground_under(few, COUNT(few), height);
        assert_int_equal(pixels_apart(&shot, &bare, 3), 0);
        take_ground_under(wood, COUNT(wood), height);
        assert_true(green_of(150, 80, 170, 100) < 0.9 * open);
    }
}

TEST(one_can_see_in_the_shade_of_an_afternoon_wood)
{
    const fw_species_desc oak = {.name = "oak"};
    fw_world *world = make_world(lawn((fw_trees_desc){.density = 1,
                                                      .spacing = 7,
                                                      .height = 16,
                                                      .min_chance = 1,
                                                      .max_chance = 1,
                                                      .species = &oak,
                                                      .species_count = 1}));
    const fw_camera camera = camera_at(0, 1.7, 0, 100, -10);
    for (fw_quality quality = FW_QUALITY_MEDIUM; quality <= FW_QUALITY_HIGH; quality++) {
        photograph(world, quality, &camera,
                   (fw_gl_draw_desc){.no_foliage = true, .no_shadows = true});
        const double sunlit = green_of(0, 120, WIDTH, HEIGHT);
        photograph(world, quality, &camera, (fw_gl_draw_desc){.no_foliage = true});
        const double share = green_of(0, 120, WIDTH, HEIGHT) / sunlit;
        if (share < 0.48 || share > 0.8)
            FAIL("quality %d: the shade has %.2f of the sunlit ground's brightness", quality,
                 share);
    }
    fw_world_destroy(world);
}

/* The range of green on the south face of a lone model, low down. */
static int grain_of(fw_species_desc species)
{
    const fw_listed_tree tree = {0};
    species.height = 10;
    fw_world *world = make_world(
        lawn((fw_trees_desc){.species = &species, .species_count = 1, .list = list_of(&tree, 1)}));
    fw_camera camera = camera_at(0, 1.5, 6, 0, 0);
    camera.fov = 12;
    photograph(world, FW_QUALITY_MEDIUM, &camera, (fw_gl_draw_desc){.no_shadows = true});
    fw_world_destroy(world);
    int low = 255, high = 0;
    for (size_t y = 0; y < HEIGHT; y++) {
        const int green = shot.rgba[(y * WIDTH + WIDTH / 2) * 4 + 1];
        low = green < low ? green : low;
        high = green > high ? green : high;
    }
    return high - low;
}

TEST(a_hosts_model_keeps_its_plain_colour_and_a_built_in_trunk_its_bark)
{
    static const fw_model_vertex corners[] = {{{-1, 0, 0}, .color = {200, 150, 120, 255}},
                                              {{1, 0, 0}, .color = {200, 150, 120, 255}},
                                              {{0, 2, 0}, .color = {200, 150, 120, 255}}};
    const fw_model gable = {corners, 3, {(uint32_t[]){0, 1, 2}}, .index_counts = {3}};
    assert_in_range(grain_of((fw_species_desc){.name = "house", .model = &gable}), 0, 2);
    assert_in_range(grain_of((fw_species_desc){.name = "oak"}), 12, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_that_lead_down_show_from_above),
        cmocka_unit_test(listed_trees_that_stand_apart_leave_no_mark_on_the_ground_but_a_wood_does),
        cmocka_unit_test(one_can_see_in_the_shade_of_an_afternoon_wood),
        cmocka_unit_test(a_hosts_model_keeps_its_plain_colour_and_a_built_in_trunk_its_bark),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
