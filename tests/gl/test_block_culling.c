/* What culling and levels of detail leave out of a picture of blocks: nothing that shows. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture first, second;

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
    for (int n = 0; n < 600; n++) {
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
    assert_true(kept / 600 < 0.25);
    pipeline_close(&s);
    fw_world_destroy(world);
}

/* The ground's top is flush with the tops of chunks, and so with the edges of their caps. */
TEST(culling_changes_no_pixel_where_levels_meet_on_a_plain)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 600}, false);
    for (int n = 0; n < 6; n++) {
        const fw_camera camera = camera_at(7 * n, 9 + 5 * n, 3, 20 + 57 * n, -15);
        assert_true(pipeline_load(&s, &camera, NULL));
        size_t pixels;
        compare_culling(&s, &camera, &pixels);
        assert_int_equal(pixels, 0);
    }
    pipeline_close(&s);
    fw_world_destroy(world);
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

/* Workers rebuild one batch's chunks at different times, so neighbours may disagree on an edit. */
TEST(no_sky_shows_between_chunks_while_large_edits_outrun_the_workers)
{
    fw_world *world = make_world(flat_blocks());
    backlog jobs = {0};
    pipeline s = make_pipeline(
        world, (fw_view_desc){400, .detail_distance = 150, .workers = backlog_workers(&jobs)},
        false);
    pipeline_show_holes(&s);
    const fw_camera camera = camera_at(3, 40, 50, 20, -55);
    assert_true(pipeline_load(&s, &camera, NULL));
    for (int frame = 0; frame < 40; frame++) {
        fill_with(world, box_from(-70, -1 - frame, -70, 70, -1, 70), "air");
        backlog_run(&jobs, 9);
        assert_true(pipeline_update(&s, &camera, 1.0 / 30, NULL));
        take(&s, &camera, &first);
        if (count_sky(&first))
            FAIL("frame %d: %zu pixels of sky", frame, count_sky(&first));
    }
    pipeline_close(&s);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

/* A focus with this many times the pixels makes chunks small enough to be listed in districts. */
static fw_camera finer(fw_camera camera, uint32_t times)
{
    camera.width *= times;
    camera.height *= times;
    return camera;
}

static bool is_roomy(const fw_world *world, int i, int j, int k)
{
    uint16_t blocks[27], any = 0;
    assert_ok(
        fw_world_blocks(world, box_from(i - 1, j - 1, k - 1, i + 1, j + 1, k + 1), blocks, NULL));
    for (size_t n = 0; n < COUNT(blocks); n++)
        any |= blocks[n];
    return any == FW_AIR;
}

/* The height of the first cave that has room for a camera, or else 2 m above the ground. */
static double cave_under(const fw_world *world, double x, double z)
{
    const double ground = fw_world_height(world, x, z);
    for (int y = (int)ground - 8; y > ground - 140; y -= 2)
        if (is_roomy(world, (int)floor(x), y, (int)floor(z)))
            return y + 0.5;
    return ground + 2;
}

TEST(kept_lists_change_no_pixel_through_fades_edits_and_caves)
{
    fw_world *world = make_world(rugged_blocks());
    backlog jobs = {0};
    pipeline s = make_pipeline(
        world, (fw_view_desc){.distance = 500, .workers = backlog_workers(&jobs)}, false);
    uint64_t dice = 3;
    uint32_t fading_frames = 0;
    for (int frame = 0; frame < 90; frame++) {
        const double x = 2.3 * frame, z = 0.7 * frame;
        const double y = frame % 30 > 23 ? cave_under(world, x, z)
                                         : fw_world_height(world, x, z) + 2 + frame % 30 * 3;
        const fw_camera camera = camera_at(x, y, z, 5 * frame, random_between(&dice, -30, 10));
        const fw_camera focus = finer(camera, 7);
        if (frame % 9 == 8) { /* in view, and far enough to lie in a district */
            const fw_vec3 at = {x + camera.forward.x * 220, 0, z + camera.forward.z * 220};
            const int top = (int)fw_world_height(world, at.x, at.z);
            fill_with(
                world,
                box_from((int)at.x, top - 30, (int)at.z, (int)at.x + 12, top + 20, (int)at.z + 12),
                frame % 27 == 8 ? "glass" : "air");
        }
        backlog_run(&jobs, UINT32_MAX);
        assert_true(frame ? pipeline_update(&s, &focus, 0.05, NULL)
                          : pipeline_load(&s, &focus, NULL));
        size_t pixels = 0;
        if (frame % 3 == 2)
            compare_culling(&s, &camera, &pixels);
        else
            assert_ok(fw_view_cull(s.view, &camera, NULL, &s.frame, NULL));
        if (pixels)
            FAIL("frame %d: %zu pixels differ", frame, pixels);
        fading_frames += s.frame->fading_block_count > 0;
    }
    assert_true(fading_frames > 20);
    pipeline_close(&s);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

static bool count_finest(void *user, const fw_piece *piece)
{
    *(uint32_t *)user += piece->level == 0;
    return true;
}

/* Compares a view that refines only what may show with one that refines everything. */
static void compare_with_all_refined(const fw_world *world, const fw_camera *cameras, size_t count)
{
    pipeline lazy = make_pipeline(world, (fw_view_desc){.distance = 260}, false);
    pipeline whole = make_pipeline(world, (fw_view_desc){260, .detail_distance = 260}, false);
    uint32_t chunks[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const fw_camera focus = finer(cameras[i], 7);
        assert_true(pipeline_load(&lazy, &focus, NULL) && pipeline_load(&whole, &focus, NULL));
        fw_view_pieces(lazy.view, count_finest, &chunks[0]);
        fw_view_pieces(whole.view, count_finest, &chunks[1]);
        whole.cull.no_occlusion = true;
        fw_camera camera = cameras[i];
        for (int turn = 0; turn < 4; turn++) {
            take(&lazy, &camera, &first);
            take(&whole, &camera, &second);
            if (pixels_apart(&first, &second, 0))
                FAIL("pose %zu, turn %d: %zu pixels differ", i, turn,
                     pixels_apart(&first, &second, 0));
            camera.forward = (fw_vec3){-camera.forward.z, camera.forward.y, camera.forward.x};
            camera.up = (fw_vec3){0};
        }
    }
    assert_true(chunks[0] < 0.75 * chunks[1]);
    pipeline_close(&lazy);
    pipeline_close(&whole);
}

TEST(caves_that_are_left_unbuilt_could_not_be_seen)
{
    fw_world_desc desc = rugged_blocks();
    desc.blocks.caves = 1;
    fw_world *world = make_world(desc);
    uint64_t dice = 8;
    fw_camera cameras[12];
    for (size_t i = 0; i < COUNT(cameras); i++) {
        const double x = random_between(&dice, -40, 40), z = random_between(&dice, -40, 40);
        const double y = i % 3 ? cave_under(world, x, z) : fw_world_height(world, x, z) + 60;
        cameras[i] =
            camera_at(x, y, z, random_between(&dice, 0, 90), random_between(&dice, -50, 10));
        cameras[i].fov = 60;
    }
    compare_with_all_refined(world, cameras, COUNT(cameras));
    fw_world_destroy(world);
}

/* Level ground with one column, which only the finest level samples, that is 150 m tall. */
static void needle(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = fw_axis_at(x, i) == 10.5 && fw_axis_at(z, j) == -150.5 ? 150 : 0;
}

TEST(a_needle_that_coarse_levels_miss_is_drawn_to_its_top)
{
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS, .source = {needle, .min_height = -1, .max_height = 400}});
    const fw_camera camera = camera_at(0, 60, 0, 0, 8);
    compare_with_all_refined(world, &camera, 1);
    fw_world_destroy(world);
}

TEST(a_level_fades_into_the_next_a_few_pixels_at_a_time)
{
    fw_world *world = make_world(rugged_blocks());
    backlog jobs = {0};
    size_t steepest[2] = {0};
    for (int fades = 0; fades < 2; fades++) {
        pipeline s = make_pipeline(
            world, (fw_view_desc){.distance = 900, .workers = backlog_workers(&jobs)}, false);
        s.draw.no_sea = true; /* which moves */
        const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 120, 0, 0, -35);
        fw_camera focus = finer(camera, 2);
        assert_true(pipeline_load(&s, &focus, NULL));
        take(&s, &camera, &first);
        focus.height += 70;
        for (int frame = 0; frame < 30; frame++) {
            backlog_run(&jobs, UINT32_MAX);
            assert_true(pipeline_update(&s, &focus, fades ? 0.02 : 0, NULL));
            second = first;
            take(&s, &camera, &first);
            const size_t changed = pixels_apart(&first, &second, 4);
            steepest[fades] = changed > steepest[fades] ? changed : steepest[fades];
        }
        assert_true(fw_view_statistics(s.view).complete && s.frame->fading_block_count == 0);
        pipeline_close(&s);
        backlog_run(&jobs, UINT32_MAX);
    }
    if (steepest[0] < 1000 || steepest[1] > steepest[0] / 8)
        FAIL("%zu pixels change at once without fades, and %zu with", steepest[0], steepest[1]);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_changes_no_pixel_above_or_under_the_ground),
        cmocka_unit_test(culling_changes_no_pixel_where_levels_meet_on_a_plain),
        cmocka_unit_test(a_sealed_cave_is_skipped_and_shows_in_the_frame_that_shows_the_hole),
        cmocka_unit_test(the_surface_is_skipped_from_a_sealed_cave),
        cmocka_unit_test(a_ridge_hides_the_blocks_the_ground_and_the_trees_behind_it),
        cmocka_unit_test(no_sky_shows_through_cracks_or_t_junctions_in_a_flight_with_slow_workers),
        cmocka_unit_test(no_sky_shows_between_chunks_while_large_edits_outrun_the_workers),
        cmocka_unit_test(kept_lists_change_no_pixel_through_fades_edits_and_caves),
        cmocka_unit_test(caves_that_are_left_unbuilt_could_not_be_seen),
        cmocka_unit_test(a_needle_that_coarse_levels_miss_is_drawn_to_its_top),
        cmocka_unit_test(a_level_fades_into_the_next_a_few_pixels_at_a_time),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
