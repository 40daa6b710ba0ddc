/* Figures in the world's light: their shadows, the light of blocks, fog and water. */
#include "support/drawn_figures.h"

#include "support/quarry.h"

static picture shown, bare;

enum { GREEN = 1 };

/* The sun is in the west and 45 degrees high, so a shadow is as long as its caster is tall. */
static pipeline in_sunshine(const fw_world *world, fw_quality quality, double distance)
{
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = distance, .quality = quality},
                               !epoxy_is_desktop_gl());
    s.draw.no_clouds = s.no_multisampling = true;
    s.draw.sun = (fw_vec3){-1, 1, 0};
    return s;
}

static bool is_darkened(const pipeline *s, fw_vec3 place)
{
    return pixel_at(s, &shown, place)[GREEN] < pixel_at(s, &bare, place)[GREEN] - 20;
}

/* Time passes, and the shadow leaves nothing behind where it was. */
static void check_walking_shadow(pipeline *s, const fw_camera *camera, fw_gl_instance instance)
{
    const double size = instance.scale, start = instance.position.z;
    for (int step = 0; step < 3; step++) {
        instance.position.z = start + 1.5 * size * step;
        assert_true(pipeline_update(s, camera, 1e-4, NULL));
        take_with(s, camera, &instance, 1, &shown);
        assert_int_equal(fw_gl_statistics(s->gl).shadow_maps, 0);
        for (int other = 0; other < 3; other++) {
            const double x = instance.position.x, z = start + 1.5 * size * other;
            assert_int_equal(is_darkened(s, (fw_vec3){x + 1.7 * size, 0, z}), other == step);
            assert_false(is_darkened(s, (fw_vec3){x + 3.2 * size, 0, z}));
        }
    }
}

TEST(a_shadow_follows_its_figure_and_the_lands_maps_are_kept)
{
    for (fw_quality quality = FW_QUALITY_MEDIUM; quality <= FW_QUALITY_HIGH; quality++) {
        fw_world *world = make_world(flat_blocks());
        fill_with(world, box_from(-6, 0, 3, -6, 2, 3), "stone");
        pipeline s = in_sunshine(world, quality, 200);
        const fw_gl_figure figure = add_figure(&s, pillar());
        const double heights[] = {10, 45, 110}; /* from which the ground is in each cascade */
        for (size_t i = 0; i < COUNT(heights); i++) {
            const fw_camera camera = camera_at(0, heights[i], 0, 0, -90);
            load_and_take(&s, &camera, &bare);
            check_walking_shadow(&s, &camera,
                                 (fw_gl_instance){figure,
                                                  {0, 0, -heights[i] / 4},
                                                  .scale = heights[i] / 10,
                                                  .only_shadow = i == 1});
            const fw_gl_instance unseen = {figure, .no_shadow = true, .only_shadow = true};
            take_with(&s, &camera, &unseen, 1, &shown);
            assert_int_equal(pixels_apart(&shown, &bare, 2), 0);
        }
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(the_lands_shadows_fall_on_figures_and_stay_fresh_beside_theirs)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = in_sunshine(world, FW_QUALITY_MEDIUM, 100);
    const fw_camera camera = camera_at(0, 12, 0, 0, -90);
    fw_gl_instance pair[2] = {{.figure = add_figure(&s, pillar())}};
    const fw_vec3 top = {0, 2, 0}, ground = {0, 0, 5.5};
    assert_true(pipeline_load(&s, &camera, NULL));
    take_with(&s, &camera, pair, 1, &bare);

    /* This one is far out of view, and beyond the cube of the nearest cascade. */
    pair[1] = (fw_gl_instance){pair[0].figure, {-50, 50, 0}, .scale = 2};
    take_with(&s, &camera, pair, 2, &shown);
    assert_true(is_darkened(&s, top) && !is_darkened(&s, ground));

    fill_with(world, box_from(-4, 0, -1, -4, 8, 6), "stone");
    assert_true(pipeline_load(&s, &camera, NULL));
    take_with(&s, &camera, pair, 1, &shown);
    assert_true(is_darkened(&s, top) && is_darkened(&s, ground));
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_shadow_has_the_pose_and_the_holes_of_its_figure)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = in_sunshine(world, FW_QUALITY_MEDIUM, 100);
    const fw_camera camera = camera_at(0, 10, 0, 0, -90);
    load_and_take(&s, &camera, &bare);

    /* Its one joint goes from 1 m above the ground to 3 m. */
    const fw_transform frames[] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                   {{0, 3, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    fw_vertex_joints skin[BOX_VERTICES];
    for (size_t i = 0; i < BOX_VERTICES; i++)
        skin[i] = (fw_vertex_joints){.weights = {255}};
    const fw_joint joint = {NULL, -1, frames[0], {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    fw_figure figure = {pillar().model, skin, &joint, 1, &(fw_animation){NULL, 1, 2, frames}, 1};
    for (int has_holes = 0; has_holes < 2; has_holes++) {
        figure.model.texture = (fw_image){(const uint8_t[]){9, 9, 9, has_holes ? 0 : 255}, 1, 1};
        fw_gl_instance instance = {add_figure(&s, figure), .only_shadow = true};
        for (int is_raised = 0; is_raised < 2; is_raised++) {
            instance.pose.blends[0] = (fw_blend){.weight = 1, .seconds = is_raised, .once = true};
            take_with(&s, &camera, &instance, 1, &shown);
            assert_int_equal(is_darkened(&s, (fw_vec3){1.5, 0, 0}), !has_holes && !is_raised);
            assert_int_equal(is_darkened(&s, (fw_vec3){4.5, 0, 0}), !has_holes && is_raised);
        }
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

static const uint8_t *front_of(pipeline *s, const fw_camera *camera, const fw_gl_instance *instance)
{
    assert_true(pipeline_update(s, camera, 0.02, NULL));
    take_with(s, camera, instance, 1, &shown);
    const fw_vec3 at = instance->position;
    return pixel_at(s, &shown, (fw_vec3){at.x, at.y + 1, at.z + 0.5});
}

TEST(a_figure_is_dark_in_a_cave_and_lit_by_a_torch_a_moving_light_or_its_glow)
{
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        fw_world *world = make_world(flat_blocks());
        fill_with(world, box_from(-5, -20, -5, 5, -15, 8), "air");
        pipeline s = in_sunshine(world, quality, 60);
        fw_gl_instance instance = {.figure = add_figure(&s, pillar())};
        fw_camera camera = camera_at(0, 1.5, 7, 0, 0);
        assert_true(pipeline_load(&s, &camera, NULL));
        assert_true(front_of(&s, &camera, &instance)[GREEN] > 100);

        camera.position.y += instance.position.y = -20;
        assert_true(pipeline_load(&s, &camera, NULL));
        const uint8_t *front = front_of(&s, &camera, &instance);
        assert_true(front[GREEN] < 35);
        instance.glow = 1;
        assert_true(front_of(&s, &camera, &instance)[GREEN] > 180);
        instance.glow = 0;

        s.draw.lights = &(fw_gl_moving_light){{0, -19, 3}, {0, 0, 14}};
        s.draw.light_count = 1;
        front_of(&s, &camera, &instance);
        assert_true(front[2] > 120 && front[0] < 35);
        s.draw.light_count = 0;

        /* Both torches are equally far away, but only one faces the side that shows. */
        int reds[2];
        for (int in_front = 0; in_front < 2; in_front++) {
            const fw_block_box torch =
                box_from(1, -20, in_front ? 3 : -4, 1, -20, in_front ? 3 : -4);
            fill_with(world, torch, "torch");
            front_of(&s, &camera, &instance);
            reds[in_front] = front_of(&s, &camera, &instance)[0];
            assert_true(front[0] > 80 && front[0] > 1.4 * front[2]);
            fill_with(world, torch, "air");
        }
        assert_true(reds[1] > reds[0] + 15);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(after_an_edit_the_light_of_a_scattered_crowd_catches_up_nearest_first)
{
    enum { COUNT_ALONG = 12 };
    fw_world *world = make_world(flat_blocks());
    pipeline s = in_sunshine(world, FW_QUALITY_LOW, 300);
    s.draw.sun = fw_sun_at(0, 45);
    const fw_camera camera = camera_at(24, 6, 16, -35, -10);
    fw_gl_instance crowd[COUNT_ALONG];
    for (int n = 0; n < COUNT_ALONG; n++) /* the nearest is the last */
        crowd[n] = (fw_gl_instance){n ? crowd[0].figure : add_figure(&s, pillar()),
                                    {4, 0, 4 - 8.0 * (COUNT_ALONG - 1 - n)},
                                    .scale = 1.2};
    assert_true(pipeline_load(&s, &camera, NULL));
    take_with(&s, &camera, crowd, COUNT_ALONG, &bare);
    fill_with(world, box_from(6, 0, -100, 6, 0, 8), "torch");
    assert_true(pipeline_load(&s, &camera, NULL));
    for (int frame = 0; frame < COUNT_ALONG / 2; frame++) {
        assert_true(pipeline_update(&s, &camera, 1e-4, NULL));
        take_with(&s, &camera, crowd, COUNT_ALONG, &shown);
        assert_true(pixel_at(&s, &shown, (fw_vec3){4, 1, 4.6})[0] > 120);
        assert_int_equal(pixel_at(&s, &shown, (fw_vec3){4, 1.5, -84})[0] > 100,
                         frame == COUNT_ALONG / 2 - 1);
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(the_sea_tints_and_reflects_a_figure_and_fog_hides_it)
{
    fw_world *world = make_world(
        (fw_world_desc){.sea_level = {true, 20}, .terrain = {FW_SHAPE_HILLS, .amplitude = 0.01}});
    pipeline s = in_sunshine(world, FW_QUALITY_HIGH, 200);
    s.draw.no_shadows = true;
    const fw_camera camera = camera_at(0, 22, 20, 0, 0);
    load_and_take(&s, &camera, &bare);
    fw_gl_instance red = {
        add_figure(&s, pillar()), {0, 20, 0}, .scale = 4, .tint = {255, 0, 0, 255}};
    const fw_vec3 mirrored = {0, 18, 2};
    take_with(&s, &camera, &red, 1, &shown);
    const int dry = pixel_at(&s, &shown, (fw_vec3){0, 24, 2})[0];
    assert_true(dry > 120 && is_darkened(&s, mirrored));
    s.draw.no_reflection = true;
    take_with(&s, &camera, &red, 1, &shown);
    assert_false(is_darkened(&s, mirrored));

    const fw_camera above = camera_at(0, 40, 0, 0, -90);
    int reds[2];
    for (int deep = 0; deep < 2; deep++) {
        red.position.y = deep ? 2 : 11.8;
        take_with(&s, &above, &red, 1, &shown);
        reds[deep] = pixel_at(&s, &shown, red.position)[0];
    }
    assert_true(reds[0] > 120 && reds[1] < reds[0] / 2);

    red.position = (fw_vec3){0, 30, -175};
    take_with(&s, &camera, &red, 1, &shown);
    const fw_vec3 far = {0, 34, -173};
    assert_near(pixel_at(&s, &shown, far)[GREEN], pixel_at(&s, &bare, far)[GREEN], 8);
    s.draw.no_fog = true;
    take_with(&s, &camera, &red, 1, &shown);
    assert_true(is_darkened(&s, far));
    pipeline_close(&s);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lands_shadows_fall_on_figures_and_stay_fresh_beside_theirs),
        cmocka_unit_test(a_shadow_follows_its_figure_and_the_lands_maps_are_kept),
        cmocka_unit_test(a_shadow_has_the_pose_and_the_holes_of_its_figure),
        cmocka_unit_test(a_figure_is_dark_in_a_cave_and_lit_by_a_torch_a_moving_light_or_its_glow),
        cmocka_unit_test(after_an_edit_the_light_of_a_scattered_crowd_catches_up_nearest_first),
        cmocka_unit_test(the_sea_tints_and_reflects_a_figure_and_fog_hides_it),
    };
    const struct CMUnitTest es_tests[] = {tests[0]};
    return cmocka_run_group_tests(tests, open_context, close_context) +
           cmocka_run_group_tests(es_tests, open_es_context, close_context);
}
