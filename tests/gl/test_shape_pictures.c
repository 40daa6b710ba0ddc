/* What shapes and liquids look like on screen. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture first, second;

static const uint8_t *pixel_at(const picture *p, int x, int y)
{
    return &p->rgba[(size_t)(y * WIDTH + x) * 4];
}

static double mean_of(const picture *p, int channel)
{
    double sum = 0;
    for (size_t i = 0; i < PIXELS; i++)
        sum += p->rgba[4 * i + (size_t)channel];
    return sum / PIXELS;
}

static void set_at(fw_world *world, int x, int y, int z, const char *name)
{
    fill_with(world, box_from(x, y, z, x, y, z), name);
}

static bool ray_hits(const fw_world *world, const fw_camera *camera, int x, int y)
{
    const fw_vec3 f = camera->forward, u = camera->up;
    const fw_vec3 r = {f.y * u.z - f.z * u.y, f.z * u.x - f.x * u.z, f.x * u.y - f.y * u.x};
    const double unit = tan(camera->fov * M_PI / 360) / (HEIGHT / 2.0);
    const double right = (x + 0.5 - WIDTH / 2.0) * unit, up = (HEIGHT / 2.0 - y - 0.5) * unit;
    const fw_ray ray = {
        camera->position,
        {f.x + r.x * right + u.x * up, f.y + r.y * right + u.y * up, f.z + r.z * right + u.z * up},
        .max_distance = 20};
    fw_hit hit;
    assert_ok(fw_world_ray(world, &ray, &hit, NULL));
    return hit.kind != FW_HIT_NONE;
}

TEST(shapes_cover_the_pixels_whose_rays_hit_them_at_every_quality)
{
    static const fw_shape_box stool[] = {{{0.1f, 0.6f, 0.1f}, {0.9f, 0.7f, 0.5f}},
                                         {{0.4f, 0, 0.2f}, {0.6f, 0.6f, 0.4f}}};
    static const char *const names[] = {
        "planks_stairs", "brick_stairs[facing=east]", "planks_stairs[facing=west,half=top]",
        "planks_slab",   "brick_slab[half=top]",      "fence",
        "fence",         "stool[facing=east]",        "oak_log[axis=z]"};
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){&(fw_block_desc){"stool", .boxes = stool, .box_count = 2},
                                   .type_count = 1};
    fw_world *world = make_world(desc);
    uint64_t dice = 3;
    const fw_block_box heap = box_from(-4, 62, -1, 3, 65, 0);
    EACH_BLOCK(heap)
    if (random_between(&dice, 0, 1) < 0.55)
        set_at(world, x, y, z, names[random_below(&dice, COUNT(names))]);

    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        pipeline s = make_pipeline(world, (fw_view_desc){.distance = 30, .quality = quality},
                                   quality == FW_QUALITY_MEDIUM);
        s.no_multisampling = true;
        pipeline_show_holes(&s);
        const double side = quality == FW_QUALITY_MEDIUM ? -1 : 1;
        const fw_camera camera =
            camera_at(side, 61 + 1.5 * quality, 6 * side, 80 - 90 * side, 30 - 15.0 * quality);
        load_and_take(&s, &camera, &first);
        int hits = 0, wrong = 0;
        for (int y = 0; y < HEIGHT; y += 5) {
            for (int x = y % 3; x < WIDTH; x += 5) {
                const bool hit = ray_hits(world, &s.frame->camera, x, y);
                const uint8_t *p = pixel_at(&first, x, y);
                hits += hit;
                wrong += hit == (p[0] == 255 && p[1] == 0 && p[2] == 255);
            }
        }
        assert_true(hits > 400);
        assert_in_range(wrong, 0, 4);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

/* Top slabs and upturned stairs are flush with cubes, so a floor of them must look the same. */
TEST(a_floor_of_shapes_has_the_texture_and_the_shading_of_a_floor_of_cubes)
{
    fw_world *world = make_world(flat_blocks());
    const fw_camera camera = camera_at(0.3, 3, 2.6, 10, -60);
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s =
            make_pipeline(world, (fw_view_desc){.distance = 60, .quality = quality}, false);
        fill_with(world, box_from(-8, -1, -8, 8, -1, 8), "planks");
        fill_with(world, box_from(-1, 0, 0, 0, 0, 0), "brick");
        load_and_take(&s, &camera, &first);
        fill_with(world, box_from(-3, -1, -3, -1, -1, 3), "planks_slab[half=top]");
        fill_with(world, box_from(0, -1, -3, 3, -1, 3), "planks_stairs[half=top,facing=east]");
        load_and_take(&s, &camera, &second);
        assert_in_range(pixels_apart(&first, &second, 10), 0, PIXELS / 100);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

TEST(a_roof_of_slabs_casts_a_shadow_and_a_ladder_has_holes)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s =
        make_pipeline(world, (fw_view_desc){.distance = 60, .quality = FW_QUALITY_MEDIUM}, false);
    s.draw.sun = (fw_vec3){1, 1, 0};
    fw_camera camera = camera_at(0, 3, 0, 0, -90);
    load_and_take(&s, &camera, &first);
    fill_with(world, box_from(14, 20, -6, 26, 20, 6), "planks_slab");
    load_and_take(&s, &camera, &second);
    assert_true(mean_of(&second, 1) < 0.8 * mean_of(&first, 1));

    fill_with(world, box_from(-4, 60, -3, 4, 68, -3), "ladder[facing=south]");
    pipeline_show_holes(&s);
    camera = camera_at(0, 64, 0, 0, 0);
    load_and_take(&s, &camera, &first);
    assert_in_range(count_sky(&first), PIXELS / 5, PIXELS * 4 / 5);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(the_surface_of_any_water_shows_from_below_and_only_where_there_is_one)
{
    fw_world_desc desc = flat_blocks();
    desc.sea_level = (fw_level){true, -10};
    desc.blocks = (fw_blocks_desc){&(fw_block_desc){"brine", FW_LOOK_TRANSLUCENT, .passable = true,
                                                    .color = {40, 90, 160}, .liquid = true},
                                   .type_count = 1};
    fw_world *world = make_world(desc);
    for (int n = 0; n < 4; n++) {
        pipeline s = make_pipeline(
            world,
            (fw_view_desc){.distance = 80, .quality = n & 1 ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW},
            false);
        const char *water = n & 2 ? "brine" : "water";

        /* Without fog, leaving out the water changes only the pixels that show a surface. */
        s.draw.no_fog = true;
        fill_with(world, box_from(-9, 30, -9, 9, 34, 9), water);
        fill_with(world, box_from(-9, -14, -9, 9, -6, 9), water);
        for (int in_cave = 0; in_cave < 2; in_cave++) {
            const fw_camera camera = camera_at(0.5, in_cave ? -12 : 32, 0.5, 0, 90);
            s.draw.no_sea = false;
            load_and_take(&s, &camera, &first);
            s.draw.no_sea = true;
            take(&s, &camera, &second);
            const size_t changed = pixels_apart(&first, &second, 2);
            assert_true(in_cave ? changed == 0 : changed > PIXELS * 9 / 10);
        }
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

TEST(a_diver_sees_a_bright_rippling_window_overhead_at_every_quality)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(-40, 0, -40, 40, 9, 40), "water");
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s =
            make_pipeline(world, (fw_view_desc){.distance = 200, .quality = quality}, false);
        fw_camera camera = camera_at(0.5, 7, 0.5, 0, 65);
        load_and_take(&s, &camera, &first);
        camera = camera_at(0.5, 7, 0.5, 0, 10);
        camera.fov = 10;
        load_and_take(&s, &camera, &second);
        assert_true(mean_of(&first, 1) > 1.3 * mean_of(&second, 1));

        camera = camera_at(0.5, 7, 0.5, 0, 30);
        load_and_take(&s, &camera, &first);
        assert_true(pipeline_update(&s, &camera, 1, NULL));
        load_and_take(&s, &camera, &second);
        assert_true(pixels_apart(&first, &second, 8) > PIXELS / 20);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

TEST(lava_hides_what_is_behind_it_and_fills_the_view_of_a_camera_inside_it)
{
    fw_world *world = make_world(flat_blocks());
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        pipeline s =
            make_pipeline(world, (fw_view_desc){.distance = 60, .quality = quality}, false);
        fill_with(world, box_from(-9, 0, -9, 9, 3, 9), "air");
        fill_with(world, box_from(-9, 0, -9, 9, 0, 9), "lava[level=5]");
        fw_camera camera = camera_at(0.5, 3, 0.5, 0, -90);
        load_and_take(&s, &camera, &first);
        fill_with(world, box_from(-9, -1, -9, 9, -1, 9),
                  quality == FW_QUALITY_LOW ? "snow" : "slate");
        load_and_take(&s, &camera, &second);
        assert_int_equal(pixels_apart(&first, &second, 2), 0);

        fill_with(world, box_from(-9, 0, -9, 9, 3, 9), "lava");
        camera = camera_at(0.5, 2, 0.5, 0, 10);
        load_and_take(&s, &camera, &first);
        const uint8_t *lava = s.frame->sea.liquid->colors[FW_FACE_TOP];
        for (int k = 0; k < 3; k++)
            assert_near(mean_of(&first, k), lava[k], 12);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

/* Draws a picture from above, and one more a quarter of a second later. */
static void take_two(pipeline *s)
{
    fw_camera camera = camera_at(4.5, 5, 0.5, 0, -90);
    load_and_take(s, &camera, &first);
    assert_true(pipeline_update(s, &camera, 0.25, NULL));
    load_and_take(s, &camera, &second);
}

/* The shift along x, in pixels, at which the second picture is most like the first. */
static int find_drift(void)
{
    int best = 0;
    double least = INFINITY;
    for (int shift = -24; shift <= 24; shift++) {
        double difference = 0;
        for (int y = 20; y < HEIGHT - 20; y++)
            for (int x = WIDTH / 2 - 50; x < WIDTH / 2 + 50; x++)
                difference += abs(pixel_at(&first, x, y)[1] - pixel_at(&second, x + shift, y)[1]);
        best = difference < least ? shift : best;
        least = fmin(least, difference);
    }
    return best;
}

TEST(a_sloping_surface_moves_downhill)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks =
        (fw_blocks_desc){(fw_block_desc[]){{"mud", .passable = true,
                                            .textures = {[FW_FACE_TOP] = "gravel"}, .liquid = true},
                                           {"black", .color = {0, 0, 0, 255}}},
                         .type_count = 2};
    fw_world *world = make_world(desc);
    fill_with(world, box_from(-4, -1, -9, 12, -1, 9), "black");
    for (int n = 0; n < 2; n++) {
        pipeline s = make_pipeline(
            world,
            (fw_view_desc){.distance = 60, .quality = n ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW},
            false);
        const uint16_t liquid = block_named(world, n ? "water" : "mud");
        for (int way = -1; way <= 1; way += 2) {
            for (int x = 1; x < 8; x++) {
                const uint32_t level = (uint32_t)(way < 0 ? x : 8 - x);
                assert_ok(fill_blocks(
                    world, box_from(x, 0, -9, x, 0, 9),
                    fw_liquid_block(fw_world_registry(world), liquid, level, false), NULL));
            }
            take_two(&s);
            assert_in_range(find_drift() * way, 12, 22);
        }
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_the_pixels_whose_rays_hit_them_at_every_quality),
        cmocka_unit_test(a_floor_of_shapes_has_the_texture_and_the_shading_of_a_floor_of_cubes),
        cmocka_unit_test(a_roof_of_slabs_casts_a_shadow_and_a_ladder_has_holes),
        cmocka_unit_test(the_surface_of_any_water_shows_from_below_and_only_where_there_is_one),
        cmocka_unit_test(a_diver_sees_a_bright_rippling_window_overhead_at_every_quality),
        cmocka_unit_test(lava_hides_what_is_behind_it_and_fills_the_view_of_a_camera_inside_it),
        cmocka_unit_test(a_sloping_surface_moves_downhill),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
