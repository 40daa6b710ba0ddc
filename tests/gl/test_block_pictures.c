/* What blocks look like on screen. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture first, second;

static const uint8_t *middle(const picture *p)
{
    return &p->rgba[(HEIGHT / 2 * WIDTH + WIDTH / 2) * 4];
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
    const size_t above_its_shade = (size_t)WIDTH * 120 * 4;
    memcpy(&first.rgba[above_its_shade], &second.rgba[above_its_shade],
           sizeof first.rgba - above_its_shade);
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

static const fw_block_desc panes[] = {
    {"red", FW_LOOK_TRANSLUCENT, .color = {200, 0, 0, 128}},
    {"green", FW_LOOK_TRANSLUCENT, .color = {0, 200, 0, 128}},
    {"blue", FW_LOOK_TRANSLUCENT, .color = {0, 0, 200, 128}},
    {"black", FW_LOOK_CUT_OUT, .color = {0, 0, 0, 255}, .absorption = FW_NO_ABSORPTION}};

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
        cmocka_unit_test(a_run_of_quads_too_long_for_one_draw_is_drawn_whole),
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
