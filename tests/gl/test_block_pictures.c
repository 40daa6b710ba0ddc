/* What blocks look like on screen. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture first, second;

static const uint8_t *middle(const picture *p)
{
    return &p->rgba[(HEIGHT / 2 * WIDTH + WIDTH / 2) * 4];
}

static size_t count_sky(const picture *p)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof p->rgba; i += 4)
        count += p->rgba[i] == 255 && p->rgba[i + 1] == 0 && p->rgba[i + 2] == 255;
    return count;
}

/* Returns the share of triangles that culling kept. */
static double compare_culling(pipeline *s, const fw_camera *camera, size_t *out_pixels)
{
    uint64_t triangles[2];
    for (int all = 1; all >= 0; all--) {
        s->cull.no_culling = all;
        take(s, camera, all ? &second : &first);
        triangles[all] = fw_gl_statistics(s->gl).triangles;
    }
    *out_pixels = pixels_apart(&first, &second, 0);
    return (double)triangles[0] / (double)triangles[1];
}

TEST(culling_changes_no_pixel_above_or_under_the_ground)
{
    fw_world *world = make_world(rugged_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 500}, false);
    uint64_t dice = 11;
    double kept = 0, x = 0, z = 0;
    for (int n = 0; n < 1000; n++) {
        /* Some look straight up or down, some sit on a chunk's corner, and some are in caves. */
        x = n % 7 ? x + random_between(&dice, -9, 9) : 32 * round(x / 32);
        z = n % 7 ? z + random_between(&dice, -9, 9) : 32 * round(z / 32);
        double y = fw_world_height(world, x, z) + pow(100, random_between(&dice, 0, 1)) - 2;
        for (int depth = 6; n % 3 == 0 && depth < 90; depth += 2) {
            y = fw_world_height(world, x, z) - depth;
            if (!fw_world_block(world, (fw_block_place){(int)floor(x), (int)y + 1, (int)floor(z)}))
                break;
        }
        const double pitch = n % 10 > 1 ? random_between(&dice, -60, 40) : n % 10 ? 90 : -90;
        fw_camera camera =
            camera_at(x, n % 21 == 7 ? 37 : y, z, random_between(&dice, 0, 360), pitch);
        camera.fov = random_between(&dice, 55, 110);
        if (n % 50 == 0) /* a thin shaft, down into whatever lies there */
            fill_with(world, box_from((int)x + 9, -40, (int)z, (int)x + 9, 200, (int)z), "air");

        assert_true(n & 1 ? pipeline_update(&s, &camera, 0.05, NULL)
                          : pipeline_load(&s, &camera, NULL));
        size_t pixels;
        kept += compare_culling(&s, &camera, &pixels);
        if (pixels)
            FAIL("pose %d: %zu pixels differ", n, pixels);
    }
    assert_true(kept / 1000 < 0.25);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_run_of_quads_too_long_for_one_draw_is_drawn_whole)
{
    /* This has 16,384 quads of each facing, which is one more than a draw holds. */
    fw_world *solid = make_world(flat_blocks()), *hollow = make_world(flat_blocks());
    const uint16_t brick = block_named(solid, "brick");
    const fw_block_box chunk = box_from(0, 32, 0, 31, 63, 31);
    EACH_BLOCK(chunk)
    if ((x + y + z) % 2) {
        assert_int_equal(set_block(solid, (fw_block_place){x, y, z}, brick), FW_OK);
        assert_int_equal(set_block(hollow, (fw_block_place){x, y, z}, brick), FW_OK);
    }
    /* Only the outer layers show, and they fit in one draw. */
    fill_with(hollow, box_from(4, 36, 4, 27, 59, 27), "air");

    pipeline long_runs = make_pipeline(solid, (fw_view_desc){.distance = 100}, false);
    pipeline short_runs = make_pipeline(hollow, (fw_view_desc){.distance = 100}, false);
    long_runs.cull.no_culling = true; /* Culling would cut the runs short. */
    for (int corner = 0; corner < 4; corner++) {
        /* The last quad that faces up is at a corner of the lowest layer. */
        const double yaw = 45 + 90 * corner, angle = yaw * M_PI / 180;
        fw_camera camera = camera_at(16.2 - 56 * sin(angle), 66, 16 + 56 * cos(angle), yaw, -44);
        camera.fov = 12;
        load_and_take(&long_runs, &camera, &first);
        load_and_take(&short_runs, &camera, &second);
        assert_int_equal(pixels_apart(&first, &second, 0), 0);
    }
    pipeline_close(&long_runs);
    pipeline_close(&short_runs);
    fw_world_destroy(solid);
    fw_world_destroy(hollow);
}

/* A cave with enough detail to tell from the counts whether it was drawn. */
static void dig_cave(fw_world *world)
{
    fill_with(world, box_from(2, -90, 2, 29, -70, 29), "air");
    for (int n = 0; n < 14 * 14; n++)
        fill_with(
            world,
            box_from(2 + n % 14 * 2, -90, 2 + n / 14 * 2, 2 + n % 14 * 2, -90, 2 + n / 14 * 2),
            "brick");
}

TEST(a_sealed_cave_is_skipped_and_shows_in_the_frame_that_shows_the_hole)
{
    fw_world *world = make_world(flat_blocks());
    dig_cave(world);
    backlog jobs = {0};
    pipeline s = make_pipeline(
        world,
        (fw_view_desc){.distance = 300, .detail_distance = 150, .workers = backlog_workers(&jobs)},
        false);
    fw_camera camera = camera_at(16.5, 2, 16.5, 0, -90);
    load_and_take(&s, &camera, &first);
    assert_true(fw_gl_statistics(s.gl).triangles < 200);

    fill_with(world, box_from(15, -69, 15, 17, -1, 17), "air");
    assert_true(pipeline_update(&s, &camera, 0.03, NULL));
    size_t pixels;
    compare_culling(&s, &camera, &pixels);
    assert_true(pixels == 0 && fw_gl_statistics(s.gl).triangles > 1000);
    pipeline_close(&s);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

static bool draws_above(const fw_frame *frame, double y)
{
    for (uint32_t i = 0; i < frame->block_count; i++)
        if (frame->blocks[i].offset[1] + frame->camera.position.y >= y)
            return true;
    return false;
}

TEST(the_surface_is_skipped_from_a_sealed_cave)
{
    fw_world *world = make_world(flat_blocks());
    dig_cave(world);
    fill_with(world, box_from(0, 9, 0, 30, 9, 30), "planks");
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 300}, false);
    const fw_camera camera = camera_at(16.5, -80, 16.5, 0, 90);
    load_and_take(&s, &camera, &first);
    assert_false(draws_above(s.frame, -32));
    fill_with(world, box_from(16, -69, 16, 16, -1, 16), "air");
    load_and_take(&s, &camera, &first);
    assert_true(draws_above(s.frame, 0));
    pipeline_close(&s);
    fw_world_destroy(world);
}

/* Rough ground, and `*user` metres of ridge across it to the north of the origin. */
static void ridge(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    fw_noise_grid2(&(fw_noise){.frequency = 0.02, .octaves = 3}, x, z, out);
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++, out++)
            *out = (float)(*out * 25 +
                           *(double *)user * fmax(1 - fabs(fw_axis_at(z, j) + 150) / 90, 0));
}

TEST(a_ridge_hides_the_blocks_the_ground_and_the_trees_behind_it)
{
    for (fw_ground ground = FW_GROUND_SMOOTH; ground <= FW_GROUND_BLOCKS; ground++) {
        size_t behind[2] = {0};
        for (int raised = 0; raised < 2; raised++) {
            double height = 90 * raised;
            fw_world *world = make_world(
                (fw_world_desc){.ground = ground,
                                .source = {ridge, &height, .min_height = -30, .max_height = 130},
                                .trees = {1, .min_chance = 0.5}});
            pipeline s =
                make_pipeline(world, (fw_view_desc){.distance = 3000, .tree_distance = 700}, false);
            fw_camera camera = camera_at(21, 45, 0, 0, 0);
            camera.fov = 45;
            fw_camera focus = camera;
            focus.height *= 3; /* or the ridge would be a few cells wide */
            assert_true(pipeline_load(&s, &focus, NULL));
            size_t pixels;
            compare_culling(&s, &camera, &pixels);
            assert_int_equal(pixels, 0);
            for (uint32_t i = 0; i < s.frame->block_count; i++)
                behind[raised] +=
                    s.frame->blocks[i].offset[2] < -600 ? s.frame->blocks[i].quad_count : 0;
            for (uint32_t i = 0; i < s.frame->ground_count; i++)
                behind[raised] +=
                    s.frame->ground[i].offset[2] < -600 ? s.frame->ground[i].index_count / 6 : 0;
            for (uint32_t i = 0; i < s.frame->instance_count; i++)
                behind[raised] += s.frame->instances[i].offset[2] < -300 ? 10 : 0;
            pipeline_close(&s);
            fw_world_destroy(world);
        }
        if (behind[0] < 2000 || behind[1] > behind[0] / 10)
            FAIL("ground %d: %zu without the ridge, and %zu with it", ground, behind[0], behind[1]);
    }
}

TEST(no_sky_shows_through_cracks_or_t_junctions_in_a_flight_with_slow_workers)
{
    fw_world_desc descs[] = {great_cliff(), rugged_blocks()};
    descs[0].ground = FW_GROUND_BLOCKS;
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        backlog jobs = {0};
        pipeline s = make_pipeline(
            world, (fw_view_desc){.distance = 9000, .workers = backlog_workers(&jobs)}, false);
        pipeline_show_holes(&s);
        for (int frame = 0; frame < 300; frame++) {
            const double x = 7 * (frame - 170.3), z = frame < 240 ? 0.4 * x : 5000;
            const double y = fw_world_height(world, x, z) + (frame % 100 < 50 ? 16 : 90);
            /* Even the top of this picture looks down on ground that is within range. */
            const fw_camera camera = camera_at(x, y, z, 90 + 170 * sin(frame * 0.1), -45);
            backlog_run(&jobs, frame % 40 < 10 ? 0 : 30);
            assert_true(pipeline_update(&s, &camera, 1.0 / 30, NULL));
            take(&s, &camera, &first);
            if (count_sky(&first))
                FAIL("world %zu, frame %d: %zu pixels of sky", i, frame, count_sky(&first));
        }
        pipeline_close(&s);
        backlog_run(&jobs, UINT32_MAX);
        fw_world_destroy(world);
    }
}

TEST(a_short_view_of_level_ground_ends_in_a_circle)
{
    fw_world *world = make_world(flat_blocks());
    for (int distance = 12; distance < 2000; distance *= 3) {
        pipeline s = make_pipeline(world, (fw_view_desc){.distance = distance}, false);
        pipeline_show_holes(&s);
        fw_camera camera = camera_at(16, 0.8 * distance, 16, 0, -90);
        camera.fov = 90;
        load_and_take(&s, &camera, &first);
        const double radius = HEIGHT / 2.0 * 0.6 / 0.8;
        assert_near((PIXELS - count_sky(&first)) / (M_PI * radius * radius), 1, 0.02);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

TEST(a_cube_of_32_blocks_is_there_from_a_kilometre)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 4000}, false);
    const fw_camera camera = camera_at(21, 319, 1000, 0, 0);
    load_and_take(&s, &camera, &first);
    fill_with(world, box_from(5, 303, -27, 36, 334, 4), "brick"); /* in what was plain air */
    load_and_take(&s, &camera, &second);
    assert_in_range(pixels_apart(&first, &second, 30), 25, 110);
    assert_true(middle(&second)[0] > middle(&second)[2]);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_green_tile_among_red_ones_shows_no_red_at_any_angle_or_distance)
{
    static uint8_t red[20 * 20 * 4], green[7 * 7 * 4];
    for (size_t i = 0; i < sizeof red; i += 4)
        red[i] = red[i + 3] = green[i % sizeof green + 1] = green[i % sizeof green + 3] = 255;
    const fw_texture textures[] = {
        {"a", {red, 20, 20}, false}, {"b", {green, 7, 7}, false}, {"c", {red, 20, 20}, false}};
    fw_atlas *atlas;
    assert_ok(fw_atlas_create(&(fw_atlas_desc){textures, .texture_count = 3}, &atlas, NULL));
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){&(fw_block_desc){"grass", .textures = {[FW_FACE_TOP] = "b"}}, 1,
                                   .atlas = atlas};
    fw_world *world = make_world(desc);
    fw_atlas_destroy(atlas);
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        pipeline s =
            make_pipeline(world, (fw_view_desc){900, quality, .detail_distance = 250}, false);
        s.draw.no_fog = true;
        const fw_camera camera = camera_at(0.3, 1.2, 0, 25, -20);
        load_and_take(&s, &camera, &first);
        for (size_t i = (size_t)35 * WIDTH * 4; i < sizeof first.rgba;
             i += 4) /* under the horizon */
            assert_true(first.rgba[i] == 0 && first.rgba[i + 1] > 150);
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

static const fw_block_desc panes[] = {{"red", FW_LOOK_TRANSLUCENT, .color = {200, 0, 0, 128}},
                                      {"green", FW_LOOK_TRANSLUCENT, .color = {0, 200, 0, 128}},
                                      {"blue", FW_LOOK_TRANSLUCENT, .color = {0, 0, 200, 128}},
                                      {"black", .color = {0, 0, 0, 255}}};

static fw_world *black_room(void)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){panes, .type_count = COUNT(panes)};
    fw_world *world = make_world(desc);
    fill_with(world, box_from(-20, 44, -20, 20, 84, 20), "black");
    fill_with(world, box_from(-19, 45, -19, 19, 83, 19), "air");
    return world;
}

TEST(three_panes_across_a_chunk_border_all_show_in_order_from_both_sides)
{
    for (int n = 0; n < 6; n++) {
        const int axis = n / 2, side = n & 1 ? 1 : -1;
        fw_world *world = black_room();
        for (int i = 0; i < 3; i++) {
            int low[3] = {-5, 59, -5}, high[3] = {5, 69, 5};
            low[axis] = high[axis] = low[axis] + 4 + i;
            fill_with(world, box_from(low[0], low[1], low[2], high[0], high[1], high[2]),
                      panes[i].name);
        }
        pipeline s = make_pipeline(world, (fw_view_desc){.distance = 100}, n % 3 == 0);
        s.draw.no_fog = true;
        double eye[3] = {0.4, 64.3, 0.6};
        eye[axis] += 9 * side;
        const fw_camera camera =
            camera_at(eye[0], eye[1], eye[2], axis == 0 ? -90 * side : 90 - 90 * side,
                      axis == 1 ? -90 * side : 0);
        load_and_take(&s, &camera, &first);
        /* Each pane halves those behind it, though light tints them a little. */
        const uint8_t *color = middle(&first);
        assert_near((double)color[1 + side] / color[1], 2, 0.35);
        assert_near((double)color[1] / color[1 - side], 2, 0.35);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

typedef struct layering {
    fw_vec3 eye, direction;
    double last;
    int crossed;
} layering;

static void cross_quad(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    layering *l = user;
    if (quad->block < FW_FIRST_OWN_BLOCK || quad->block > FW_FIRST_OWN_BLOCK + 2 || scale > 1)
        return;
    const double low[3] = {corner.x - l->eye.x, corner.y - l->eye.y, corner.z - l->eye.z};
    const double d[3] = {l->direction.x, l->direction.y, l->direction.z};
    const int axis = quad->face / 2;
    const double t = (low[axis] + (quad->face & 1)) / d[axis];
    bool crosses = t > 0;
    for (int k = 0; k < 3; k++)
        crosses &= k == axis || (d[k] * t > low[k] && d[k] * t < low[k] + quad->size[k]);
    if (!crosses)
        return;
    assert_true(t <= l->last);
    l->last = t;
    l->crossed++;
}

TEST(any_heap_of_translucent_blocks_is_drawn_from_back_to_front_along_every_ray)
{
    fw_world *world = black_room();
    uint64_t dice = 12;
    for (int n = 0; n < 120; n++) {
        int at[6];
        for (int k = 0; k < 6; k++)
            at[k] = (int)random_between(&dice, k < 3 ? -12 : 0, 8);
        fill_with(
            world,
            box_from(at[0], 64 + at[1], at[2], at[0] + at[3], 64 + at[1] + at[4], at[2] + at[5]),
            n % 4 < 3 ? panes[n % 4].name : "air");
    }
    quarry q = quarry_open(world, (fw_view_desc){.distance = 100, .detail_distance = 100});
    int crossed = 0;
    for (int n = 0; n < 60; n++) {
        const fw_camera camera =
            camera_at(random_between(&dice, -15, 15), random_between(&dice, 49, 79),
                      random_between(&dice, -15, 15), 0, 0);
        quarry_load(&q, &camera);
        for (int ray = 0; ray < 60; ray++) {
            layering l = {camera.position,
                          {random_between(&dice, -1, 1), random_between(&dice, -1, 1),
                           random_between(&dice, -1, 1)},
                          INFINITY,
                          0};
            quarry_visit(&q, cross_quad, &l);
            crossed += l.crossed;
        }
    }
    assert_true(crossed > 3000);
    quarry_close(&q);
    fw_world_destroy(world);
}

TEST(nothing_shakes_a_million_kilometres_out)
{
    fw_world *world = make_world(flat_blocks());
    const int out = 999999488; /* whole roots of 512 m */
    for (int x = 0; x <= out; x += out)
        fill_with(world, box_from(x + 2, 0, -x - 4, x + 4, 2, -x - 2), "cobblestone");
    pipeline near = make_pipeline(world, (fw_view_desc){.distance = 200}, false);
    pipeline far = make_pipeline(world, (fw_view_desc){.distance = 200}, false);
    static picture before;
    for (int cm = 0; cm < 30; cm++) {
        const fw_camera here = camera_at(cm * 0.01, 3.5, 3, 30, -20);
        const fw_camera there = camera_at(out + cm * 0.01, 3.5, 3.0 - out, 30, -20);
        load_and_take(&near, &here, &first);
        load_and_take(&far, &there, &second);
        assert_int_equal(pixels_apart(&first, &second, 0), 0);
        assert_true(pixels_apart(&second, &before, 0) > 100);
        before = second;
    }
    pipeline_close(&near);
    pipeline_close(&far);
    fw_world_destroy(world);
}

TEST(both_gl_paths_draw_the_same_and_only_water_moves)
{
    fw_world *world = make_world(rugged_blocks());
    fill_with(world, box_from(-3, 300, -9, 3, 303, -5), "water");
    const fw_camera camera = camera_at(0, 307, 0, 0, -50);
    for (int baseline = 0; baseline < 2; baseline++) {
        pipeline s = make_pipeline(world, (fw_view_desc){.distance = 2000, .detail_distance = 300},
                                   baseline);
        s.draw.reversed_depth = false;
        load_and_take(&s, &camera, baseline ? &second : &first);
        assert_true(baseline || fw_gl_statistics(s.gl).draws < 32);
        if (baseline) {
            assert_int_equal(pixels_apart(&first, &second, 0), 0);
            assert_true(pipeline_update(&s, &camera, 2.5 / FW_ANIMATION_RATE, NULL));
            load_and_take(&s, &camera, &second);
            assert_in_range(pixels_apart(&first, &second, 0), 500, PIXELS / 2);
        }
        pipeline_close(&s);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_changes_no_pixel_above_or_under_the_ground),
        cmocka_unit_test(a_run_of_quads_too_long_for_one_draw_is_drawn_whole),
        cmocka_unit_test(a_sealed_cave_is_skipped_and_shows_in_the_frame_that_shows_the_hole),
        cmocka_unit_test(the_surface_is_skipped_from_a_sealed_cave),
        cmocka_unit_test(a_ridge_hides_the_blocks_the_ground_and_the_trees_behind_it),
        cmocka_unit_test(no_sky_shows_through_cracks_or_t_junctions_in_a_flight_with_slow_workers),
        cmocka_unit_test(a_short_view_of_level_ground_ends_in_a_circle),
        cmocka_unit_test(a_cube_of_32_blocks_is_there_from_a_kilometre),
        cmocka_unit_test(a_green_tile_among_red_ones_shows_no_red_at_any_angle_or_distance),
        cmocka_unit_test(three_panes_across_a_chunk_border_all_show_in_order_from_both_sides),
        cmocka_unit_test(
            any_heap_of_translucent_blocks_is_drawn_from_back_to_front_along_every_ray),
        cmocka_unit_test(nothing_shakes_a_million_kilometres_out),
        cmocka_unit_test(both_gl_paths_draw_the_same_and_only_water_moves),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
