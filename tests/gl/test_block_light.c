/* The light among blocks, as it shows on screen and on a host's own models. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture shown;

/* Of the middle half of the picture. */
static double mean(int channel)
{
    double sum = 0;
    for (size_t y = HEIGHT / 4; y < 3 * HEIGHT / 4; y++)
        for (size_t x = WIDTH / 4; x < 3 * WIDTH / 4; x++)
            sum += shown.rgba[(y * WIDTH + x) * 4 + (size_t)channel];
    return sum * 4 / PIXELS;
}

static pipeline at_noon(const fw_world *world, fw_quality quality, double distance)
{
    pipeline s =
        make_pipeline(world, (fw_view_desc){.distance = distance, .quality = quality}, false);
    s.draw.no_clouds = true;
    s.draw.sun = fw_sun_at(12, 10);
    return s;
}

TEST(an_open_pit_is_sunlit_a_sealed_room_dark_and_lamps_have_their_colour)
{
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        fw_world *world = make_world(flat_blocks());
        fill_with(world, box_from(60, -40, -40, 140, -1, 40), "air");
        fill_with(world, box_from(-5, 0, -5, 5, 6, 5), "stone");
        pipeline s = at_noon(world, quality, 150);
        fw_camera camera = camera_at(0, 9, 0, 0, -89);
        load_and_take(&s, &camera, &shown);
        const double sunlit = mean(1);
        camera = camera_at(100, -37, 0, 0, -89);
        load_and_take(&s, &camera, &shown);
        assert_true(sunlit > 120 && mean(1) > 0.75 * sunlit);

        fill_with(world, box_from(-4, 1, -4, 4, 5, 4), "air");
        camera = camera_at(0, 3, 0, 0, -20);
        load_and_take(&s, &camera, &shown);
        assert_true(mean(1) < 20);
        fill_with(world, box_from(2, 1, -2, 2, 1, -2), "blue_lamp");
        load_and_take(&s, &camera, &shown);
        assert_true(mean(2) > 60 && mean(2) > 3 * mean(0));
        fill_with(world, box_from(2, 1, -2, 2, 1, -2), "torch");
        load_and_take(&s, &camera, &shown);
        assert_true(mean(0) > 60 && mean(0) > 1.5 * mean(2));
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(a_moving_light_shines_on_blocks_and_on_smooth_ground)
{
    for (int n = 0; n < 4; n++) {
        fw_world *world =
            make_world(n & 1 ? flat_blocks()
                             : (fw_world_desc){.terrain = {FW_SHAPE_HILLS, .amplitude = 0.01}});
        pipeline s = at_noon(world, n & 2 ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW, 600);
        s.draw.sun = fw_sun_at(0, 45);
        const fw_camera camera = camera_at(16, 6, 16, 0, -89);
        load_and_take(&s, &camera, &shown);
        const double unlit = mean(0);
        fw_gl_moving_light light = {{16, 1.5, 16}, {14, 11, 7}};
        s.draw.lights = &light;
        s.draw.light_count = 1;
        take(&s, &camera, &shown);
        assert_true(mean(0) > unlit + 40);
        light.position.x += 20;
        take(&s, &camera, &shown);
        assert_near(mean(0), unlit, 0.5);

        fw_error error;
        light.light[1] = NAN;
        assert_int_equal(fw_gl_draw(s.gl, s.frame, &s.draw, &error), FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, "moving light 0");
        s.draw.light_count = FW_GL_MAX_LIGHTS + 1;
        assert_int_equal(fw_gl_draw(s.gl, s.frame, &s.draw, NULL), FW_ERROR_LIMIT);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(a_hosts_model_gets_the_light_of_its_place)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, -30, 0, 40, -28, 2), "air");
    fill_with(world, box_from(0, -30, 1, 0, -30, 1), "torch");
    pipeline s = at_noon(world, FW_QUALITY_LOW, 100);
    const fw_camera camera = camera_at(0, 5, 0, 0, 0);
    load_and_take(&s, &camera, &shown);
    const fw_gl_light open = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){0, 0, 0});
    const fw_gl_light near = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){2, -30, 1.5});
    const fw_gl_light far = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){8, -30, 1.5});
    const fw_gl_light dark = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){30, -29, 1.5});
    assert_true(open.direct[0] > 1 && open.ambient[2] > 0.4f);
    assert_true(near.direct[0] == 0 && near.ambient[0] > 0.5f &&
                near.ambient[0] > 2 * near.ambient[2]);
    assert_true(far.ambient[0] > 0 && far.ambient[0] < near.ambient[0] / 3);
    assert_true(dark.direct[0] == 0 && dark.ambient[0] == 0 && dark.ambient[2] == 0);

    s.draw.lights = &(fw_gl_moving_light){{31, -29, 1.5}, {0, 15, 0}};
    s.draw.light_count = 1;
    const fw_gl_light carried = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){30, -29, 1.5});
    assert_true(carried.ambient[0] == 0 && carried.ambient[1] > 0.8f);
    pipeline_close(&s);
    fw_world_destroy(world);
}

static size_t count_warm(void)
{
    size_t count = 0;
    for (const uint8_t *p = shown.rgba; p < shown.rgba + sizeof shown.rgba; p += 4)
        count += p[0] > 70 && p[0] > p[2];
    return count;
}

TEST(a_lit_village_shows_from_five_kilometres_at_night)
{
    fw_world *world = make_world(flat_blocks());
    for (int n = 0; n < 16; n++) {
        const int x = n % 4 * 20, z = n / 4 * 20;
        fill_with(world, box_from(x, 0, z, x + 6, 4, z + 6), "planks");
    }
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s = at_noon(world, quality, 16000);
        s.draw.sun = fw_sun_at(0, 45);
        fw_camera camera = camera_at(30, 900, 5000, 0, -10);
        camera.fov = 15; /* the pixels of a window that is 720 high */
        load_and_take(&s, &camera, &shown);
        assert_int_equal(count_warm(), 0);
        for (int n = 0; n < 16; n++)
            assert_ok(fw_world_edit(world,
                                    &(fw_edit){FW_EDIT_SET,
                                               .set = {{n % 4 * 20 + 3, 0, n / 4 * 20 + 7},
                                                       block_named(world, "torch")},
                                               .joined = n > 0},
                                    1, NULL));
        load_and_take(&s, &camera, &shown);
        assert_in_range(count_warm(), 8, 400);
        assert_ok(fw_world_undo(world, NULL));
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_pit_is_sunlit_a_sealed_room_dark_and_lamps_have_their_colour),
        cmocka_unit_test(a_moving_light_shines_on_blocks_and_on_smooth_ground),
        cmocka_unit_test(a_hosts_model_gets_the_light_of_its_place),
        cmocka_unit_test(a_lit_village_shows_from_five_kilometres_at_night),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
