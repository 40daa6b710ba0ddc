/* What the levels of detail promise, seen through the public frame. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"

#define FOCAL_LENGTH (90 / tan(M_PI / 6)) /* of camera_at() */

static fw_camera hover(const fw_world *world, double x, double z, double height)
{
    return camera_at(x, fw_world_height(world, x, z) + height, z, 90, 0);
}

TEST(ground_is_within_the_qualitys_pixels_of_its_true_height)
{
    fw_world *world = make_world(wooded_mountains());
    const fw_camera camera = hover(world, 9000, -4000, 100);
    uint64_t dice = 5;
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        recorder r = recorder_open(world, (fw_view_desc){.quality = quality, .tree_distance = 1});
        recorder_load(&r, &camera);
        const double bound = 4 - (double)quality;
        double worst = 0;
        for (int n = 0; n < 3000; n++) {
            const double angle = random_between(&dice, 0, 2 * M_PI);
            const double away = 30 * pow(1000, random_between(&dice, 0, 1));
            const double x = 9000 + away * cos(angle), z = -4000 + away * sin(angle);
            const double y = fw_world_height(world, x, z);
            const double pixels = fabs(recorder_height(&r, x, z) - y) * FOCAL_LENGTH /
                                  hypot(away, y - camera.position.y);
            assert_near(pixels, 0, bound);
            worst = fmax(worst, pixels);
        }
        assert_true(worst > bound / 4); /* or triangles are being wasted */
        recorder_close(&r);
    }
    fw_world_destroy(world);
}

TEST(ground_changes_by_a_fraction_of_a_pixel_a_frame)
{
    enum { PLACES = 150 };
    fw_world *world = make_world(wooded_mountains());
    backlog jobs = {0};
    recorder r = recorder_open(world, (fw_view_desc){.distance = 6000,
                                                     .quality = FW_QUALITY_LOW,
                                                     .tree_distance = 1,
                                                     .workers = backlog_workers(&jobs)});
    const fw_camera start = hover(world, 9000, -4000, 500);
    recorder_load(&r, &start);
    double last[PLACES], moved = 0;
    for (int frame = 0; frame < 300; frame++) {
        fw_camera camera = start;
        camera.position.x += 4 * frame;
        backlog_run(&jobs, 8);
        recorder_update(&r, &camera, 1.0 / 60);
        uint64_t dice = 6;
        for (int n = 0; n < PLACES; n++) {
            const double x = 9600 + random_between(&dice, -2500, 2500);
            const double z = -4000 + random_between(&dice, -2500, 2500),
                         y = recorder_height(&r, x, z);
            const double away =
                hypot(hypot(x - camera.position.x, z + 4000), y - camera.position.y);
            const double pixels = frame ? fabs(y - last[n]) * FOCAL_LENGTH / away : 0;
            assert_near(pixels, 0, 0.3);
            moved += pixels;
            last[n] = y;
        }
    }
    assert_true(moved > 5);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(trees_stand_on_the_ground_as_it_is_drawn_while_it_loads_and_morphs)
{
    fw_world *world = make_world(wooded_mountains());
    backlog jobs = {0};
    recorder r = recorder_open(world, (fw_view_desc){.distance = 2000,
                                                     .quality = FW_QUALITY_LOW,
                                                     .workers = backlog_workers(&jobs)});
    int checked = 0;
    for (int frame = 0; frame < 80; frame++) {
        fw_camera camera = hover(world, 5 * frame, 0, 30);
        camera.height = 720; /* or nearly all would be billboards */
        backlog_run(&jobs, 10);
        recorder_update(&r, &camera, 1.0 / 30);
        for (uint32_t i = frame % 23; i < r.frame->instance_count; i += 23, checked++) {
            const float *at = r.frame->instances[i].offset;
            assert_near(r.frame->camera.position.y + at[1] + 0.15,
                        recorder_height(&r, camera.position.x + at[0], at[2]), 5e-3);
        }
    }
    assert_true(checked > 200);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(zooming_in_refines_only_what_is_in_view)
{
    fw_world *world = make_world(wooded_mountains());
    recorder r =
        recorder_open(world, (fw_view_desc){.quality = FW_QUALITY_LOW, .tree_distance = 1});
    fw_camera camera = hover(world, 9000, -4000, 900);
    fw_camera_look(&camera, 90, -12); /* over the ridges, which would hide much */
    uint32_t tiles[2], seen[2];
    for (int zoomed = 0; zoomed < 2; zoomed++) {
        camera.fov = zoomed ? 4 : 44;
        recorder_load(&r, &camera);
        tiles[zoomed] = r.frame->ground_count;
        camera.fov = 4;
        assert_ok(fw_view_cull(r.view, &camera, NULL, &r.frame, NULL));
        seen[zoomed] = r.frame->ground_count;
    }
    assert_true(seen[1] > 2 * seen[0] && tiles[1] < 3 * tiles[0]);
    recorder_close(&r);
    fw_world_destroy(world);
}

TEST(the_eye_is_raised_over_coarse_ground_unless_it_is_truly_underground)
{
    fw_world *world = make_world(wooded_mountains());
    recorder r = recorder_open(world, (fw_view_desc){.memory_mb = 2});
    int raised = 0;
    for (int n = 0; n < 12; n++) {
        fw_camera camera = hover(world, 1234.5 * n + 0.3, 777, 0.5);
        recorder_load(&r, &camera);
        assert_true(r.frame->camera.position.y > recorder_height(&r, camera.position.x, 777));
        raised += r.frame->camera.position.y > camera.position.y;
        camera.position.y -= 1;
        recorder_load(&r, &camera);
        assert_true(r.frame->camera.position.y == camera.position.y);
    }
    assert_in_range(raised, 1, 11);
    recorder_close(&r);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_is_within_the_qualitys_pixels_of_its_true_height),
        cmocka_unit_test(ground_changes_by_a_fraction_of_a_pixel_a_frame),
        cmocka_unit_test(trees_stand_on_the_ground_as_it_is_drawn_while_it_loads_and_morphs),
        cmocka_unit_test(zooming_in_refines_only_what_is_in_view),
        cmocka_unit_test(the_eye_is_raised_over_coarse_ground_unless_it_is_truly_underground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
