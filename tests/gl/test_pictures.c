/* What ends up on screen. */
#include "support/drawing.h"
#include "support/quarry.h"

static picture first, second;

TEST(culling_changes_no_pixel)
{
    const struct {
        fw_world_desc desc;
        double distance, roam;
        int poses;
    } scenes[] = {{faceted_island(), 140, 150, 600},
                  {wooded_mountains(), 6000, 300, 300},
                  {great_cliff(), 3000, 300, 100}};
    uint64_t dice = 10;
    for (size_t i = 0; i < COUNT(scenes); i++) {
        fw_world *world = make_world(scenes[i].desc);
        pipeline s = make_pipeline(
            world, (fw_view_desc){.distance = scenes[i].distance, .tree_distance = 140}, false);
        uint64_t triangles[2] = {0};
        for (int n = 0; n < scenes[i].poses; n++) {
            /* Some look straight up or down, some sit on a tile's corner, and some underground. */
            double x = random_between(&dice, -scenes[i].roam, scenes[i].roam);
            double z = random_between(&dice, -scenes[i].roam, scenes[i].roam);
            x = n % 7 ? x : 32 * round(x / 32);
            z = n % 7 ? z : 32 * round(z / 32);
            const double y =
                fw_world_height(world, x, z) + pow(100, random_between(&dice, 0, 1)) - 2;
            const double pitch = n % 10 > 1 ? random_between(&dice, -70, 30) : n % 10 ? 90 : -90;
            fw_camera camera = camera_at(x, y, z, random_between(&dice, 0, 360), pitch);
            camera.fov = random_between(&dice, 45, 110);

            /* Every other pose is caught in the middle of loading and morphing. */
            assert_true(n & 1 ? pipeline_update(&s, &camera, 0.05, NULL)
                              : pipeline_load(&s, &camera, NULL));
            for (int all = 0; all < 2; all++) {
                s.cull.no_culling = all;
                take(&s, &camera, all ? &second : &first);
                triangles[all] += fw_gl_statistics(s.gl).triangles;
            }
            if (pixels_apart(&first, &second, 0))
                FAIL("scene %zu, pose %d: %zu pixels differ", i, n,
                     pixels_apart(&first, &second, 0));
        }
        assert_true(triangles[0] > 0 && triangles[0] * 10 < triangles[1] * 6);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

static size_t holes_in_view(pipeline *s, const fw_camera *camera)
{
    assert_true(pipeline_draw_ground(s, camera, &(fw_error){0}));
    canvas_read(&s->canvas, first.rgba);
    return count_holes(first.rgba, WIDTH, HEIGHT);
}

TEST(no_sky_shows_through_the_ground_in_a_flight_with_slow_workers)
{
    const fw_world_desc descs[] = {great_cliff(), wooded_mountains(), surveyed_land(),
                                   faceted_island()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        backlog jobs = {0};
        pipeline s = make_pipeline(
            world, (fw_view_desc){.distance = 8000, .workers = backlog_workers(&jobs)}, false);
        for (int frame = 0; frame < 300; frame++) {
            const double x = (i == 3 ? 2 : 12) * (frame - 170.3), z = frame < 240 ? 0.4 * x : 5000;
            const double y = fw_world_height(world, x, z) + (frame % 100 < 50 ? 4 : 60);
            fw_camera camera = camera_at(x, y, z, 90 + 100 * sin(frame * 0.1), 0);
            backlog_run(&jobs, frame % 40 < 10 ? 0 : 5);
            assert_true(pipeline_update(&s, &camera, 1.0 / 30, NULL));
            if (holes_in_view(&s, &camera))
                FAIL("world %zu, frame %d: %zu holes ahead", i, frame, holes_in_view(&s, &camera));
            fw_camera_look(&camera, 45, -90);
            if (holes_in_view(&s, &camera))
                FAIL("world %zu, frame %d: %zu holes below", i, frame, holes_in_view(&s, &camera));
        }
        pipeline_close(&s);
        backlog_run(&jobs, UINT32_MAX);
        fw_world_destroy(world);
    }
}

TEST(no_sky_shows_through_ground_that_is_being_edited)
{
    fw_world *world = make_world(wooded_mountains());
    backlog jobs = {0};
    pipeline s = make_pipeline(
        world, (fw_view_desc){.distance = 4000, .workers = backlog_workers(&jobs)}, false);
    uint64_t dice = 11;
    for (int frame = 0; frame < 120; frame++) {
        const double x = 4 * frame, radius = pow(300, random_between(&dice, 0.3, 1));
        if (frame % 3 == 0)
            assert_ok(raise_ground(world, x + random_between(&dice, -2, 2) * radius,
                                   random_between(&dice, -2, 2) * radius, radius,
                                   random_between(&dice, -0.7, 0.1) * radius));
        fw_camera camera = camera_at(x, fw_world_height(world, x, 0) + 100, 0, 0, -90);
        camera.fov = 110;
        backlog_run(&jobs, 30);
        assert_true(pipeline_update(&s, &camera, 1.0 / 30, NULL));
        if (holes_in_view(&s, &camera))
            FAIL("frame %d: %zu holes", frame, holes_in_view(&s, &camera));
    }
    pipeline_close(&s);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(multisampling_takes_no_colour_from_a_neighbouring_map)
{
    /* All is deep snow, so a normal map's green, or another stray texel, would stand out. */
    fw_world *world =
        make_world((fw_world_desc){.terrain = {.amplitude = 300, .snow_line = {true, -1000}}});
    pipeline s =
        make_pipeline(world, (fw_view_desc){.distance = 20000, .quality = FW_QUALITY_HIGH}, false);
    s.draw.no_fog = s.draw.no_clouds = true;
    s.draw.sun = (fw_vec3){0, 1, 0}; /* shade would be blue */
    const fw_camera camera = camera_at(0, 900, 0, 30, -40);
    load_and_take(&s, &camera, &first);
    assert_true(s.canvas.multisampled);
    for (size_t i = 0; i < sizeof first.rgba; i += 4)
        assert_near(first.rgba[i + 1], first.rgba[i], 14);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_missing_tile_would_count_as_a_hole)
{
    fw_world *world = make_world(wooded_mountains());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 2000}, false);
    const fw_camera camera = camera_at(5, fw_world_height(world, 5, 5) + 100, 5, 0, -90);
    assert_true(pipeline_load(&s, &camera, NULL));
    assert_int_equal(holes_in_view(&s, &camera), 0);
    assert_ok(fw_gl_apply(
        s.gl, &(fw_changes){.removed = &s.frame->ground[0].mesh, .removed_count = 1}, NULL));
    assert_true(holes_in_view(&s, &camera) > 10);
    pipeline_close(&s);
    fw_world_destroy(world);
}

/* Repeats every 64 m, so that it is the same land at the origin and far from it. */
static void egg_box(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)(fabs(remainder(fw_axis_at(x, i), 16)) *
                             fabs(remainder(fw_axis_at(z, j), 64)) / 120);
}

/* Sums the colours of what stands against the sky, and in the last place its pixels. */
static void sum_skyline(pipeline *s, fw_camera camera, uint32_t focus_height, double sums[4])
{
    fw_camera focus = camera;
    focus.width = focus.height = focus_height;
    assert_true(pipeline_load(s, &focus, NULL));
    camera.fov = 10;
    take(s, &camera, &first);
    for (size_t i = 0; i < (size_t)WIDTH * (HEIGHT / 2 - 2) * 4; i += 4)
        for (int k = 0; first.rgba[i + 2] < first.rgba[i + 1] && k < 4; k++)
            sums[k] += k < 3 ? first.rgba[i + (size_t)k] : 1;
}

TEST(a_billboard_has_its_meshs_cover_and_light_from_every_side)
{
    const char *const names[] = {"pine", "oak", "birch"};
    for (int n = 0; n < 9; n++) {
        fw_world_desc desc = flat_blocks();
        desc.ground = FW_GROUND_SMOOTH;
        fw_world *world = make_world(desc);
        assert_ok(plant(world, (fw_plant_edit){names[n % 3], .yaw = 100.0 * n}, NULL));
        pipeline s = make_pipeline(world, (fw_view_desc){.distance = 1000, .no_wind = true}, false);
        s.draw.no_fog = true;
        const double yaw = 40.0 * n, angle = yaw * acos(-1) / 180;
        const fw_camera camera = camera_at(-200 * sin(angle), fw_world_height(world, 0, 0) + 1,
                                           200 * cos(angle), yaw, 0);
        double mesh[4] = {0}, billboard[4] = {0};
        sum_skyline(&s, camera, 2400, mesh);
        assert_int_equal(s.frame->instance_count, 1);
        sum_skyline(&s, camera, 600, billboard);
        assert_true(s.frame->instance_count == 0 && s.frame->billboard_count == 1);
        assert_true(mesh[3] > 100);
        assert_near(billboard[3] / mesh[3], 1, 0.15);
        for (int k = 0; k < 3; k++)
            assert_near(billboard[k] / billboard[3], mesh[k] / mesh[3], 8);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(nothing_shakes_a_million_kilometres_out)
{
    /* Deep snow has one colour everywhere, so only the light on the slopes shows. */
    fw_world *world =
        make_world((fw_world_desc){.source = {egg_box, NULL, .min_height = 0, .max_height = 3},
                                   .terrain.snow_line = {true, -1000}});
    pipeline near = make_pipeline(world, (fw_view_desc){.distance = 200}, false);
    pipeline far = make_pipeline(world, (fw_view_desc){.distance = 200}, false);
    const double out = 999999488; /* whole roots of 512 m */
    static picture before;
    for (int cm = 0; cm < 30; cm++) {
        const fw_camera here = camera_at(cm * 0.01, 3.5, 3, 30, -20);
        const fw_camera there = camera_at(out + cm * 0.01, 3.5, 3 - out, 30, -20);
        load_and_take(&near, &here, &first);
        load_and_take(&far, &there, &second);
        assert_int_equal(pixels_apart(&first, &second, 0), 0);
        assert_true(pixels_apart(&second, &before, 0) > 100); /* and each centimetre shows */
        before = second;
    }
    pipeline_close(&near);
    pipeline_close(&far);
    fw_world_destroy(world);
}

TEST(finer_ground_fades_in_without_a_pop)
{
    fw_world *world = make_world(wooded_mountains());
    backlog jobs = {0};
    pipeline s = make_pipeline(
        world,
        (fw_view_desc){.distance = 9000, .tree_distance = 1, .workers = backlog_workers(&jobs)},
        false);
    const fw_camera camera =
        camera_at(9000, fw_world_height(world, 9000, -4000) + 400, -4000, 0, -25);

    /* The picture stands still while the focus asks for a third more detail. */
    fw_camera focus = camera;
    focus.height = HEIGHT * 4 / 3;
    static picture start;
    load_and_take(&s, &camera, &start);
    first = start;
    for (int frame = 0; frame < 60; frame++) {
        backlog_run(&jobs, 64);
        assert_true(pipeline_update(&s, &focus, 1.0 / 60, NULL));
        take(&s, &camera, &second);
        assert_true(pixels_apart(&first, &second, 10) < 100);
        first = second;
    }
    assert_true(pixels_apart(&start, &second, 10) > 1000);
    pipeline_close(&s);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_changes_no_pixel),
        cmocka_unit_test(no_sky_shows_through_the_ground_in_a_flight_with_slow_workers),
        cmocka_unit_test(no_sky_shows_through_ground_that_is_being_edited),
        cmocka_unit_test(multisampling_takes_no_colour_from_a_neighbouring_map),
        cmocka_unit_test(a_missing_tile_would_count_as_a_hole),
        cmocka_unit_test(a_billboard_has_its_meshs_cover_and_light_from_every_side),
        cmocka_unit_test(nothing_shakes_a_million_kilometres_out),
        cmocka_unit_test(finer_ground_fades_in_without_a_pop),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
