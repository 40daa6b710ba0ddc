/* Materials as fw_gl draws them. */
#include "support/drawing.h"

#include "gl/device/meshes/material_atlas.h"
#include "support/painting.h"

/* Level at 0, but for a wall that rises 12 m in each metre north of z = -100. */
static void plain_and_wall(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)fmin(fmax(-12 * (fw_axis_at(z, j) + 100), 0), 480);
}

static fw_world *make_plain(const fw_material_desc *row, double cell)
{
    return make_world((fw_world_desc){.source = {.heights = plain_and_wall, .max_height = 480},
                                      .terrain.cell_size = cell,
                                      .land = {.materials = row, .material_count = row != NULL}});
}

/* Red in the upper left and the lower right quarter, and blue in the others. It is not square. */
static fw_image checker(void)
{
    enum { WIDE = 30, TALL = 20 };
    static uint8_t pixels[WIDE * TALL][4];
    for (int n = 0; n < WIDE * TALL; n++) {
        const bool is_red = (n % WIDE < WIDE / 2) == (n / WIDE < TALL / 2);
        memcpy(pixels[n], (uint8_t[]){is_red ? 200 : 20, 20, is_red ? 20 : 200, 255}, 4);
    }
    return (fw_image){pixels[0], WIDE, TALL};
}

static const uint8_t *pixel_at(const picture *p, const fw_camera *camera, fw_vec3 place)
{
    double x, y;
    assert_true(fw_camera_project(camera, place, &x, &y));
    assert_true(x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT);
    return &p->rgba[4 * ((int)y * WIDTH + (int)x)];
}

static bool is_red_at(const picture *p, const fw_camera *camera, fw_vec3 place)
{
    const uint8_t *pixel = pixel_at(p, camera, place);
    assert_true(abs(pixel[0] - pixel[2]) > 40);
    return pixel[0] > pixel[2];
}

TEST(a_regular_texture_has_its_size_and_place_on_level_ground_on_a_wall_and_far_away)
{
    const fw_material_desc row = {"tiles", .texture = checker(), .texture_size = 3,
                                  .regular = FW_SWITCH_ON, .cover = 1};
    fw_world *world = make_plain(&row, 2);
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 60}, false);
    static picture shot;
    for (int scene = 0; scene < 3; scene++) {
        const bool on_wall = scene == 2;
        const double far = scene == 1 ? 9.9e8 : 0;
        const fw_camera camera =
            on_wall ? camera_at(0.3, 120, -102, 0, 0) : camera_at(far + 0.3, 8, far, 0, -90);
        load_and_take(&s, &camera, &shot);
        for (int j = -3; j < 3; j++) {
            for (int i = -3; i < 3; i++) {
                const double across = 1.5 * (i + 0.5), down = j + 0.5;
                const fw_vec3 place = on_wall ? (fw_vec3){across, 120 - down, -110 + down / 12}
                                              : (fw_vec3){far + across, 0, far + down};
                assert_int_equal(is_red_at(&shot, &camera, place), (i + j) % 2 == 0);
            }
        }
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_shuffled_texture_does_not_repeat_and_stays_put_as_the_eye_moves)
{
    const fw_material_desc row = {"spots", .texture = checker(), .texture_size = 3, .cover = 1};
    fw_world *world = make_plain(&row, 2);
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 60}, false);
    static picture first, second;
    const double wrap = 3 * 256; /* where the eye's place in the shader starts again */
    const fw_camera before = camera_at(wrap - 1e-3, 8, 0, 0, -90);
    const fw_camera after = camera_at(wrap + 1e-3, 8, 0, 0, -90),
                    on = camera_at(wrap + 3, 8, 0, 0, -90);
    load_and_take(&s, &before, &first);
    load_and_take(&s, &after, &second);
    assert_in_range(pixels_apart(&first, &second, 40), 0, PIXELS / 200);
    load_and_take(&s, &on, &second);
    assert_in_range(pixels_apart(&first, &second, 40), PIXELS / 4, PIXELS);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_footpath_on_wide_cells_is_sharp_in_the_next_frame_and_costs_nothing_before)
{
    const fw_material_desc row = {"chalk", {250, 250, 250, 255}, .bare = FW_SWITCH_ON};
    fw_world *world = make_plain(&row, 8), *plain = make_plain(NULL, 8);
    const fw_camera camera = camera_at(21, 6, 20, 0, -90);
    static picture blank, shot;
    pipeline s = make_pipeline(plain, (fw_view_desc){.distance = 60}, false);
    load_and_take(&s, &camera, &blank);
    const uint64_t bytes = fw_gl_statistics(s.gl).buffer_bytes;
    pipeline_close(&s);
    s = make_pipeline(world, (fw_view_desc){.distance = 60}, false);
    load_and_take(&s, &camera, &shot);
    assert_int_equal(fw_gl_statistics(s.gl).buffer_bytes, bytes);

    assert_ok(paint_line(world, "chalk", 1.5, 21, 0, 21, 40));
    assert_true(pipeline_update(&s, &camera, 0, &(fw_error){0}));
    take(&s, &camera, &shot);
    for (int side = -1; side <= 1; side += 2) {
        const fw_vec3 on = {21 + 0.5 * side, 0, 20}, beside = {21 + 1.1 * side, 0, 20};
        assert_true(pixel_at(&shot, &camera, on)[2] > 200);
        assert_near(pixel_at(&shot, &camera, beside)[2], pixel_at(&blank, &camera, beside)[2], 4);
    }
    assert_ok(fw_world_undo(world, NULL));
    assert_true(pipeline_update(&s, &camera, 0, &(fw_error){0}));
    take(&s, &camera, &shot);
    assert_int_equal(pixels_apart(&blank, &shot, 0), 0);
    pipeline_close(&s);
    fw_world_destroy(world);
    fw_world_destroy(plain);
}

TEST(bare_paint_clears_the_blades_and_other_paint_keeps_them)
{
    const fw_material_desc row = {"turf", {0x5c, 0x8a, 0x3a, 255}, .bare = FW_SWITCH_ON};
    fw_world *world = make_plain(&row, 2);
    pipeline s =
        make_pipeline(world, (fw_view_desc){.distance = 60, .quality = FW_QUALITY_HIGH}, false);
    s.no_multisampling = s.draw.no_shadows = true;

    /* Only blades can rise above the horizon. */
    fw_camera camera = camera_at(0, 0.1, 0, 180, 0);
    camera.near_plane = 0.02;
    static picture shot;
    static const char *const materials[] = {"grass", "turf"};
    for (size_t bare = 0; bare < COUNT(materials); bare++) {
        assert_ok(paint_disc(world, materials[bare], 150, 0, 0, 1));
        load_and_take(&s, &camera, &shot);
        int green = 0;
        for (int n = 0; n < WIDTH * (HEIGHT / 2 - 3); n++)
            green += shot.rgba[4 * n + 1] > shot.rgba[4 * n + 2] + 20;
        assert_true(bare ? green == 0 : green > 2000);
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(the_atlas_of_materials_fills_the_largest_texture_and_then_says_so)
{
    enum { CELL = 3, CELLS = 48, ENTRIES = CELLS * CELLS / 2 };
    static const uint8_t texels[CELL * CELL * 4];
    const fw_mesh_info mesh = {
        .map_size = CELL, .material_size = CELL, .material_map = texels, .under_map = texels};
    const fwi_gl_device device = {.max_texture_side = CELLS * CELL};
    static fwi_gl_material_atlas atlas;
    bool taken[CELLS][CELLS] = {{false}};
    fwi_gl_material_entry entry;
    for (int n = 0; n < ENTRIES; n++) {
        assert_ok(fwi_gl_material_atlas_add(&atlas, &device, &mesh, &entry, NULL));
        assert_true(entry.row < CELLS && entry.column + 1 < CELLS);
        assert_false(taken[entry.row][entry.column] || taken[entry.row][entry.column + 1]);
        taken[entry.row][entry.column] = taken[entry.row][entry.column + 1] = true;
    }
    fwi_gl_material_entry another;
    fw_error error;
    assert_int_equal(fwi_gl_material_atlas_add(&atlas, &device, &mesh, &another, &error),
                     FW_ERROR_GL);
    assert_contains(error.message, "no room");
    fwi_gl_material_atlas_remove(&atlas, entry);
    assert_ok(fwi_gl_material_atlas_add(&atlas, &device, &mesh, &another, NULL));
    assert_memory_equal(&another, &entry, sizeof entry);
    fwi_gl_material_atlas_destroy(&atlas, &device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_regular_texture_has_its_size_and_place_on_level_ground_on_a_wall_and_far_away),
        cmocka_unit_test(a_shuffled_texture_does_not_repeat_and_stays_put_as_the_eye_moves),
        cmocka_unit_test(
            a_footpath_on_wide_cells_is_sharp_in_the_next_frame_and_costs_nothing_before),
        cmocka_unit_test(bare_paint_clears_the_blades_and_other_paint_keeps_them),
        cmocka_unit_test(the_atlas_of_materials_fills_the_largest_texture_and_then_says_so),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
