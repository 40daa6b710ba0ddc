/* Sky, haze, shadows, water and materials, as they show on screen. */
#include "support/drawing.h"

#include "support/quarry.h"

#include "base/maths.h"

static picture first, second;

static const uint8_t *pixel(const picture *p, size_t x, size_t y)
{
    return &p->rgba[(y * WIDTH + x) * 4];
}

static double mean(const picture *p, size_t from_row, size_t to_row, int channel)
{
    double sum = 0;
    for (size_t i = from_row * WIDTH; i < to_row * WIDTH; i++)
        sum += p->rgba[4 * i + (size_t)channel];
    return sum / (double)((to_row - from_row) * WIDTH);
}

static pipeline at_quality(const fw_world *world, fw_quality quality, double distance)
{
    pipeline s = make_pipeline(
        world, (fw_view_desc){.distance = distance, .quality = quality, .no_wind = true}, false);
    s.draw.no_clouds = true;
    return s;
}

static fw_world *level_ground(double height, fw_materials materials)
{
    return make_world(
        (fw_world_desc){.terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 0.01, .base = height},
                        .sea_level = {true, 0},
                        .materials = materials});
}

static void close_both(pipeline *s, fw_world *world)
{
    pipeline_close(s);
    fw_world_destroy(world);
}

TEST(the_sun_rises_in_the_east_and_the_day_fades_through_red_to_night)
{
    assert_near(fw_sun_at(6, 42).x, 1, 1e-6);
    assert_near(fw_sun_at(12, 30).y, sqrt(0.75), 1e-6);
    assert_true(fw_sun_at(12, 30).z > 0 && fw_sun_at(12, -30).z < 0 && fw_sun_at(24, 0).y < -0.99);

    fw_world *world = level_ground(20, (fw_materials){0});
    const fw_camera camera = camera_at(0, 30, 0, 270, 0);
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s = at_quality(world, quality, 2000);
        static const double hours[] = {12, 17.9, 23};
        double ground[3], redness[3];
        for (int i = 0; i < 3; i++) {
            s.draw.sun = fw_sun_at(hours[i], 42);
            load_and_take(&s, &camera, &first);
            ground[i] = mean(&first, 140, HEIGHT, 1);
            redness[i] = mean(&first, 70, 85, 0) - mean(&first, 70, 85, 2);
        }
        assert_true(ground[0] > ground[1] + 30 && ground[1] > ground[2] + 15 && ground[2] > 10);
        assert_true(redness[0] < -15 && redness[1] > 15 && redness[2] < -15);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

TEST(land_and_sea_meet_the_sky_with_no_edge)
{
    for (int wet = 0; wet < 2; wet++) {
        fw_world *world = level_ground(wet ? -30 : 20, (fw_materials){0});
        const fw_camera camera = camera_at(0, 520, 0, 260, -15); /* the view ends 30 degrees down */
        for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
            pipeline s = at_quality(world, quality, 1000);
            for (int hour = 12; hour <= 24; hour += 6) {
                s.draw.sun = fw_sun_at(hour - 0.2, 42);
                s.draw.no_sky = s.draw.no_fog = true;
                load_and_take(&s, &camera, &second);
                s.draw.no_sky = s.draw.no_fog = false;
                take(&s, &camera, &first);
                size_t edge = 0;
                while (edge < HEIGHT - 1 && pixel(&second, 100, edge)[1] == 0)
                    edge++;
                assert_in_range(edge, HEIGHT / 2, HEIGHT - 10);
                for (int k = 0; k < 3; k++)
                    assert_near(pixel(&first, 100, edge)[k], pixel(&first, 100, edge - 1)[k], 3);
            }
            pipeline_close(&s);
        }
        fw_world_destroy(world);
    }
}

TEST(the_host_sets_the_fogs_colour_the_haze_the_sunlight_and_the_paints)
{
    fw_world *green = level_ground(20, (fw_materials){0});
    fw_world *red =
        level_ground(20, (fw_materials){.grass = {200, 40, 30, 1}, .dry_grass = {200, 0, 0, 1}});
    assert_int_equal(fw_world_fingerprint(green), fw_world_fingerprint(red));
    const fw_camera camera = camera_at(0, 60, 0, 0, 0);
    pipeline s = at_quality(red, FW_QUALITY_LOW, 1000);
    load_and_take(&s, &camera, &first);
    assert_true(mean(&first, 150, HEIGHT, 0) > 2 * mean(&first, 150, HEIGHT, 1));
    close_both(&s, red);

    s = at_quality(green, FW_QUALITY_LOW, 1000);
    load_and_take(&s, &camera, &first);
    assert_true(mean(&first, 150, HEIGHT, 0) < mean(&first, 150, HEIGHT, 1));
    s.draw.haze = 30;
    take(&s, &camera, &second);
    assert_true(mean(&second, 150, HEIGHT, 2) > mean(&first, 150, HEIGHT, 2) + 40);
    s.draw.haze = 0;
    s.draw.sunlight = (fw_vec3){4, 1, 1};
    take(&s, &camera, &second);
    assert_true(mean(&second, 150, HEIGHT, 0) > mean(&first, 150, HEIGHT, 0) + 30);
    assert_near(mean(&second, 150, HEIGHT, 1), mean(&first, 150, HEIGHT, 1), 0.1);
    assert_near(fw_gl_lighting(s.frame, &s.draw, (fw_vec3){0}).direct[0],
                4 * fw_gl_lighting(s.frame, NULL, (fw_vec3){0}).direct[0], 1e-5);

    memcpy(s.draw.fog_color, (uint8_t[]){30, 140, 235, 255}, 4);
    take(&s, &camera, &second);
    for (int k = 0; k < 3; k++)
        assert_near(mean(&second, 0, HEIGHT / 2 + 6, k), s.draw.fog_color[k], 1);

    const fw_gl_draw_desc wrong[] = {
        {.haze = -1}, {.clouds = 2}, {.sunlight = {1, NAN, 1}}, {.sun = {INFINITY, 0, 0}}};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        assert_int_equal(fw_gl_draw(s.gl, s.frame, &wrong[i], NULL), FW_ERROR_INVALID_ARGUMENT);
        assert_int_equal(fw_gl_prepare(s.gl, s.view, &camera, &wrong[i], NULL),
                         FW_ERROR_INVALID_ARGUMENT);
    }
    close_both(&s, green);
}

static fw_vec3 ray_through(const fw_camera *c, size_t x, size_t y)
{
    const double scale = tan(M_PI / 6) / (HEIGHT / 2.0);
    const double right = ((double)x + 0.5 - WIDTH / 2.0) * scale,
                 up = (HEIGHT / 2.0 - (double)y - 0.5) * scale;
    return fwi_along(fwi_along(c->forward, fwi_cross(c->forward, c->up), right), c->up, up);
}

/* Of the places that face the sun, those that a ray says are hidden from it must be the darker. */
static void compare_with_rays(pipeline *s, const fw_world *world, const fw_camera *camera)
{
    s->draw.no_fog = true;
    load_and_take(s, camera, &first);
    s->draw.no_shadows = true;
    take(s, camera, &second);
    s->draw.no_shadows = false;
    unsigned counts[2] = {0}, wrong[2] = {0};
    for (size_t n = 0; n < PIXELS; n += 37) {
        fw_hit seen, blocker;
        assert_ok(fw_world_ray(world,
                               &(fw_ray){.origin = camera->position,
                                         .direction = ray_through(camera, n % WIDTH, n / WIDTH),
                                         .max_distance = s->frame->distance / 2},
                               &seen, NULL));
        if (!seen.kind || fwi_dot(seen.normal, fwi_unit(s->draw.sun)) < 0.2)
            continue;
        assert_ok(fw_world_ray(world,
                               &(fw_ray){.origin = fwi_along(seen.position, seen.normal, 0.01),
                                         .direction = s->draw.sun,
                                         .max_distance = s->frame->distance / 2},
                               &blocker, NULL));
        const bool hidden = blocker.kind != FW_HIT_NONE;
        counts[hidden]++;
        wrong[hidden] += hidden != (first.rgba[4 * n] < 0.85 * second.rgba[4 * n]);
    }
    for (int i = 0; i < 2; i++)
        if (counts[i] < 60 || wrong[i] > counts[i] / 10)
            FAIL("%u of %u %s places look otherwise", wrong[i], counts[i], i ? "hidden" : "sunlit");
}

TEST(shadows_fall_where_rays_say_from_casters_out_of_sight_and_far_from_the_origin)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = at_quality(world, FW_QUALITY_MEDIUM, 600);
    s.draw.sun = (fw_vec3){0.3, 0.5, 1};
    for (int32_t x = 0; x <= 900000000; x += 900000000) {
        for (int32_t n = -4; n < 4; n++) /* behind the camera */
            fill_with(world, box_from(x + 12 * n, 0, 20, x + 12 * n + 5, 40 + 5 * n, 22), "stone");
        const fw_camera camera = camera_at(x, 12, 10, 0, -30);
        compare_with_rays(&s, world, &camera);
    }
    close_both(&s, world);

    world = make_world(great_cliff());
    s = at_quality(world, FW_QUALITY_HIGH, 12000);
    s.draw.sun = (fw_vec3){1, 0.3, 0};
    for (int high = 0; high < 2; high++) { /* the shadow's edge is 3.3 km from the cliff */
        const fw_camera camera = camera_at(-3300, high ? 1500 : 300, 0, 0, -45);
        compare_with_rays(&s, world, &camera);
    }
    close_both(&s, world);
}

TEST(hollows_get_less_light_from_the_sky_and_crests_more)
{
    fw_world *world =
        make_world((fw_world_desc){.seed = 3, .terrain = {.wavelength = 3000, .amplitude = 1500}});
    pipeline s = at_quality(world, FW_QUALITY_MEDIUM, 12000);
    const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 1500, 0, 20, -40);
    s.draw.sunlight = (fw_vec3){1e-6, 1e-6, 1e-6};
    s.draw.no_fog = true;
    load_and_take(&s, &camera, &first);
    s.draw.no_shadows = true;
    take(&s, &camera, &second);
    unsigned clear = 0, right = 0;
    for (size_t n = 0; n < PIXELS; n += 37) {
        fw_hit seen;
        assert_ok(fw_world_ray(world,
                               &(fw_ray){.origin = camera.position,
                                         .direction = ray_through(&camera, n % WIDTH, n / WIDTH)},
                               &seen, NULL));
        double sunk = -seen.position.y;
        for (int k = 0; k < 8; k++)
            sunk += fw_world_height(world, seen.position.x + 200 * cos(k * M_PI / 4),
                                    seen.position.z + 200 * sin(k * M_PI / 4)) /
                    8;
        const int darker = second.rgba[4 * n + 1] - first.rgba[4 * n + 1];
        clear += fabs(sunk) > 20;
        right += fabs(sunk) > 20 && darker * sunk > 0;
    }
    assert_true(clear > 100 && right > clear * 9 / 10);
    close_both(&s, world);
}

TEST(a_tree_casts_its_shadow_as_a_mesh_and_as_a_billboard)
{
    fw_world *world = level_ground(20, (fw_materials){0});
    const fw_species_desc oak = {.name = "oak", .height = 12, .unscattered = true};
    fw_world_desc desc = *fw_world_description(world);
    desc.trees.species = &oak;
    desc.trees.species_count = 1;
    fw_world *planted = make_world(desc);
    fw_world_destroy(world);
    assert_ok(fw_world_edit(planted, &(fw_edit){FW_EDIT_PLANT, .plant = {.scale = 1}}, 1, NULL));
    pipeline s = at_quality(planted, FW_QUALITY_HIGH, 2000);
    s.draw.sun = (fw_vec3){1, 0.5, 0};
    for (int far = 0; far < 2; far++) {
        /* Straight down on where the crown's shadow belongs. */
        fw_camera camera = camera_at(-15, far ? 270 : 35, 0, 0, -90);
        camera.fov = far ? 6 : 90;
        load_and_take(&s, &camera, &first);
        assert_true(4 * pixel(&first, WIDTH / 2, HEIGHT / 2)[1] <
                    3 * pixel(&first, WIDTH / 2, 5)[1]);
    }
    close_both(&s, planted);
}

static uint32_t maps_drawn(pipeline *s, const fw_camera *camera, int frames)
{
    uint32_t count = 0;
    for (int i = 0; i < frames; i++) {
        assert_true(pipeline_update(s, camera, 0.03, NULL));
        take(s, camera, &first);
        count += fw_gl_statistics(s->gl).shadow_maps;
    }
    return count;
}

TEST(shadows_are_kept_until_something_moves_and_then_equal_fresh_ones)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = at_quality(world, FW_QUALITY_MEDIUM, 600),
             fresh = at_quality(world, FW_QUALITY_MEDIUM, 600);
    fw_camera camera = camera_at(0, 8, 0, 0, -20);
    load_and_take(&s, &camera, &first);
    const uint32_t all = fw_gl_statistics(s.gl).shadow_maps;
    assert_true(all >= 3);
    camera = camera_at(0.5, 8, 0, 170, -30);
    assert_int_equal(maps_drawn(&s, &camera, 8), 0);

    /* Behind the camera, so that only its shadow shows. */
    s.draw.sun = fresh.draw.sun = (fw_vec3){0, 0.6, -1};
    assert_int_equal(maps_drawn(&s, &camera, 1), all - 1); /* all but the valleys' */
    second = first;
    fill_with(world, box_from(0, 0, -4, 2, 15, -3), "stone");
    assert_in_range(maps_drawn(&s, &camera, 1), 1, 2);
    assert_true(pixels_apart(&first, &second, 20) > 300);
    maps_drawn(&s, &camera, 8);
    assert_int_equal(maps_drawn(&s, &camera, 8), 0);
    load_and_take(&fresh, &camera, &second);
    assert_int_equal(pixels_apart(&first, &second, 2), 0);
    pipeline_close(&fresh);
    close_both(&s, world);
}

TEST(a_creeping_sun_does_not_shake_shadows_and_a_camera_elsewhere_gets_none)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(9000, 0, -8, 9001, 9, -7), "stone");
    pipeline s = at_quality(world, FW_QUALITY_MEDIUM, 100);
    fw_camera camera = camera_at(8997, 3, -4, 0, -40);
    s.draw.sun = fw_sun_at(9, 42);
    load_and_take(&s, &camera, &first);
    for (int frame = 1; frame <= 4; frame++) { /* of a day that lasts eight hours */
        second = first;
        s.draw.sun = fw_sun_at(9 + frame * 1.5e-5, 42);
        maps_drawn(&s, &camera, 1);
        assert_in_range(pixels_apart(&first, &second, 6), 0, 10);
    }

    /* The maps are still those of the first camera. */
    camera = camera_at(8997, 3, -40, 0, -40);
    assert_ok(fw_view_cull(s.view, &camera, NULL, &s.frame, NULL));
    for (int i = 0; i < 2; i++) {
        s.draw.no_shadows = i;
        canvas_begin(&s.canvas, s.draw.reversed_depth, false);
        assert_ok(fw_gl_draw(s.gl, s.frame, &s.draw, NULL));
        canvas_read(&s.canvas, i ? second.rgba : first.rgba);
    }
    assert_int_equal(pixels_apart(&first, &second, 4), 0);
    close_both(&s, world);
}

static size_t count_red(const picture *p, size_t from_row, size_t to_row)
{
    size_t count = 0;
    for (size_t i = from_row * WIDTH; i < to_row * WIDTH; i++)
        count += p->rgba[4 * i] > p->rgba[4 * i + 1] + 10;
    return count;
}

TEST(the_sea_mirrors_the_land_glints_and_fills_the_view_from_below)
{
    const fw_materials red = {
        .grass = {255, 0, 0, 1}, .dry_grass = {255, 0, 0, 1}, .rock = {255, 0, 0, 1}};
    fw_world *world = level_ground(-20, red);
    assert_ok(
        fw_world_edit(world, &(fw_edit){FW_EDIT_RAISE, .raise = {-70, -300, 90, 75}}, 1, NULL));
    pipeline s = at_quality(world, FW_QUALITY_HIGH, 2000);
    fw_camera camera = camera_at(0, 2, 0, 0, 0);
    s.draw.sun = (fw_vec3){0, 1, 1};
    load_and_take(&s, &camera, &first);
    const size_t above = count_red(&first, 0, HEIGHT / 2),
                 below = count_red(&first, HEIGHT / 2 + 2, HEIGHT);
    assert_true(above > 500 && below > above / 2 && below < above * 1.2);
    assert_true(pixel(&first, 124, 100)[0] > pixel(&first, WIDTH - 124, 100)[0]);
    assert_true(pixel(&first, 124, 100)[1] < pixel(&first, WIDTH - 124, 100)[1] - 40);
    s.draw.no_reflection = true;
    take(&s, &camera, &second);
    assert_int_equal(count_red(&second, HEIGHT / 2 + 2, HEIGHT), 0);

    s.draw.sun = (fw_vec3){0, 0.3, -1};
    take(&s, &camera, &first);
    size_t glints[2] = {0}; /* under the sun, and aside */
    for (size_t i = (size_t)WIDTH * 115; i < PIXELS; i++)
        glints[abs((int)(i % WIDTH) - WIDTH / 2) > 40] += first.rgba[4 * i] > 215;
    assert_true(glints[0] > 30 && glints[1] == 0);

    assert_false(s.frame->sea.underwater);
    camera = camera_at(0, -5, 0, 0, 0);
    load_and_take(&s, &camera, &first);
    assert_true(s.frame->sea.underwater && count_red(&first, 0, HEIGHT) == 0);
    assert_true(mean(&first, 0, HEIGHT, 2) > 2 * mean(&first, 0, HEIGHT, 0));
    close_both(&s, world);
}

TEST(a_cave_is_dark_but_for_the_lantern_and_blocks_of_water_count_as_water)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, -50, 0, 9, -45, 9), "air");
    fill_with(world, box_from(40, 0, 0, 44, 4, 4), "water");
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s = at_quality(world, quality, 300);
        fw_camera camera = camera_at(5, -48, 5, 30, 0);
        load_and_take(&s, &camera, &first);
        s.draw.no_lantern = true;
        take(&s, &camera, &second);
        assert_true(mean(&first, 0, HEIGHT, 0) > 3 && mean(&first, 0, HEIGHT, 0) < 20 &&
                    mean(&second, 0, HEIGHT, 0) < 1);
        assert_false(s.frame->sea.underwater);
        camera = camera_at(42, 2, 2, 0, 0);
        load_and_take(&s, &camera, &first);
        assert_true(s.frame->sea.underwater);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

/* How many pixels of the upper half differ, for an eye that high above level ground. */
static size_t grass_above(pipeline *s, double ground, double height)
{
    const fw_camera camera = camera_at(0, ground + height, 0, 0, 0);
    s->draw.no_foliage = false;
    load_and_take(s, &camera, &first);
    s->draw.no_foliage = true;
    take(s, &camera, &second);
    memcpy(&second.rgba[PIXELS * 2], &first.rgba[PIXELS * 2], (size_t)PIXELS * 2);
    return pixels_apart(&first, &second, 8);
}

TEST(grass_is_ankle_deep_follows_edits_and_keeps_off_sand)
{
    fw_world *world = level_ground(20, (fw_materials){0});
    pipeline s = at_quality(world, FW_QUALITY_HIGH, 300);
    assert_true(grass_above(&s, 20, 0.12) > 1000);
    assert_int_equal(grass_above(&s, 20, 0.9), 0);
    assert_ok(
        fw_world_edit(world, &(fw_edit){FW_EDIT_FLATTEN, .flatten = {0, 0, 200, 26}}, 1, NULL));
    assert_true(grass_above(&s, 26, 0.12) > 1000);
    assert_int_equal(grass_above(&s, 26, 0.9), 0);

    /* Flat-shaded ground has no maps to grow it from, whatever the renderer drew before. */
    const fw_view_desc view = *fw_view_description(s.view);
    fw_view_destroy(s.view);
    fw_world_destroy(world);
    world = make_world(
        (fw_world_desc){.terrain = {.amplitude = 0.01, .base = 20, .shading = FW_SHADING_FLAT}});
    assert_true(pipeline_start_view(&s, world, view, NULL));
    const fw_camera camera = camera_at(0, 21, 0, 0, 0);
    s.draw.no_foliage = false;
    load_and_take(&s, &camera, &first);
    assert_in_range(fw_gl_statistics(s.gl).triangles, 1, 150000);
    close_both(&s, world);

    world = level_ground(0.7, (fw_materials){0});
    s = at_quality(world, FW_QUALITY_HIGH, 300);
    assert_int_equal(grass_above(&s, 0.7, 0.12), 0);
    close_both(&s, world);
}

TEST(at_high_quality_neither_culling_nor_the_gl_path_changes_a_pixel)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        const fw_view_desc view = {.distance = i ? 300 : 3000, .quality = FW_QUALITY_HIGH};
        pipeline fast = make_pipeline(world, view, false),
                 baseline = make_pipeline(world, view, true);
        const fw_camera camera =
            camera_at(3, fmax(fw_world_height(world, 3, 3), 0) + 6, 3, 100, -10);
        fast.draw.reversed_depth = false;
        load_and_take(&fast, &camera, &first);
        load_and_take(&baseline, &camera, &second);
        assert_int_equal(pixels_apart(&first, &second, 0), 0);
        fast.cull.no_culling = true;
        take(&fast, &camera, &second);
        assert_int_equal(pixels_apart(&first, &second, 0), 0);
        pipeline_close(&baseline);
        close_both(&fast, world);
    }
}

/* The curve of docs/guide/your-game.md. */
static double shown(double light)
{
    return 255 * light * (1.08 * light + 0.085) / (light * (light + 0.335) + 0.0075);
}

TEST(a_hosts_matrices_and_fog_agree_with_the_picture)
{
    fw_world *world = level_ground(20, (fw_materials){0});
    const fw_camera camera = camera_at(0, 160, 0, 250, -20);
    pipeline s = at_quality(world, FW_QUALITY_MEDIUM, 1000);
    s.draw.no_fog = true;
    load_and_take(&s, &camera, &first);
    s.draw.no_fog = false;
    s.draw.haze = 4;
    take(&s, &camera, &second);

    const fw_matrices m = fw_camera_matrices(&s.frame->camera, false);
    for (int metres = 200; metres < 950; metres += 90) {
        const double away[3] = {-metres, -140, metres * 0.2};
        double at[3] = {0};
        for (int i = 0; i < 9; i++)
            at[i % 3] += m.view[i / 3 * 4 + i % 3] * away[i / 3];
        const size_t x = (size_t)((1 - m.projection[0] * at[0] / at[2]) * WIDTH / 2);
        const size_t y = (size_t)((1 + m.projection[5] * at[1] / at[2]) * HEIGHT / 2);
        const fw_gl_light lit = fw_gl_lighting(s.frame, &s.draw, (fw_vec3){away[0], 20, away[2]});
        for (int k = 0; k < 3; k++) {
            double light = 0;
            while (shown(light) < pixel(&first, x, y)[k])
                light += 1e-4;
            assert_near(pixel(&second, x, y)[k], shown(light * lit.fog[3] + lit.fog[k]), 3);
        }
    }
    close_both(&s, world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_rises_in_the_east_and_the_day_fades_through_red_to_night),
        cmocka_unit_test(land_and_sea_meet_the_sky_with_no_edge),
        cmocka_unit_test(the_host_sets_the_fogs_colour_the_haze_the_sunlight_and_the_paints),
        cmocka_unit_test(
            shadows_fall_where_rays_say_from_casters_out_of_sight_and_far_from_the_origin),
        cmocka_unit_test(hollows_get_less_light_from_the_sky_and_crests_more),
        cmocka_unit_test(a_tree_casts_its_shadow_as_a_mesh_and_as_a_billboard),
        cmocka_unit_test(shadows_are_kept_until_something_moves_and_then_equal_fresh_ones),
        cmocka_unit_test(a_creeping_sun_does_not_shake_shadows_and_a_camera_elsewhere_gets_none),
        cmocka_unit_test(the_sea_mirrors_the_land_glints_and_fills_the_view_from_below),
        cmocka_unit_test(a_cave_is_dark_but_for_the_lantern_and_blocks_of_water_count_as_water),
        cmocka_unit_test(grass_is_ankle_deep_follows_edits_and_keeps_off_sand),
        cmocka_unit_test(at_high_quality_neither_culling_nor_the_gl_path_changes_a_pixel),
        cmocka_unit_test(a_hosts_matrices_and_fog_agree_with_the_picture),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
