/* Raised and flattened ground, and all that follows it. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/recorder.h"
#include "support/survey.h"
#include "support/worlds.h"
#include "world/ground/ground.h"

TEST(random_brushes_agree_with_a_plain_array_at_every_level)
{
    enum { SIDE = 257, MIDDLE = SIDE / 2 };
    static float plain[SIDE * SIDE], edited[SIDE * SIDE];
    fw_world *world = make_world(surveyed_land());
    const fw_axis x = {0, world->cell_x, -MIDDLE, SIDE}, z = {0, world->cell_z, -MIDDLE, SIDE};
    assert_true(fwi_ground_grid(world, &x, &z, plain));
    uint64_t dice = 5;
    for (int n = 0; n < 40; n++) {
        const double u = random_between(&dice, -300, 300), v = random_between(&dice, -300, 300);
        const double radius = pow(250, random_between(&dice, 0, 1));
        const double amount = random_between(&dice, -200, 200);
        assert_ok((n & 1 ? flatten_ground : raise_ground)(world, u, v, radius, amount));
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            const double dx = fw_axis_at(&x, i % SIDE) - u, dz = fw_axis_at(&z, i / SIDE) - v;
            const double t = fmin(fmax((1 - hypot(dx, dz) / radius) * (n & 1 ? 4 : 1), 0), 1);
            const double weight = fabs(dx) < x.step && fabs(dz) < z.step ? 1 : t * t * (3 - 2 * t);
            plain[i] = (float)(plain[i] + (n & 1 ? amount - plain[i] : amount) * weight);
        }
    }
    for (uint32_t level = 0; level < 8; level++) {
        const uint32_t side = (2 * MIDDLE >> level) + 1;
        assert_true(fwi_ground_grid(
            world, &(fw_axis){0, x.step * (1 << level), -(MIDDLE >> level), side},
            &(fw_axis){0, z.step * (1 << level), -(MIDDLE >> level), side}, edited));
        for (uint32_t i = 0; i < side * side; i++)
            assert_near(edited[i], plain[(i / side * SIDE + i % side) << level], 1e-3);
    }
    fw_world_destroy(world);
}

TEST(the_middle_moves_by_what_was_asked_anywhere_and_nothing_outside_does)
{
    fw_world *world = make_world(wooded_mountains());
    const double places[] = {0, -64.7, 1e9 - 100.3, -1e9 + 100};
    for (size_t i = 0; i < COUNT(places); i++) {
        const double at = places[i], before = fw_world_height(world, at, -at);
        const double outside = fw_world_height(world, at + 24, -at);
        assert_ok(raise_ground(world, at, -at, i ? 20 : 0.1, -7));
        assert_near(fw_world_height(world, at, -at), before - 7, 1e-3);
        assert_ok(flatten_ground(world, at, -at, 20, 9000.5));
        assert_near(fw_world_height(world, at + 9, -at - 8), 9000.5, 0);
        assert_near(fw_world_height(world, at + 24, -at), outside, 0);

        fw_hit hit; /* far above all that is generated */
        assert_ok(fw_world_ray(world, &(fw_ray){{at, 9100, -at}, {0, -1, 0}, .no_trees = true},
                               &hit, NULL));
        assert_near(hit.position.y, 9000.5, 1e-6);
    }
    fw_world_destroy(world);
}

TEST(trees_follow_the_ground_and_stay_the_same_trees)
{
    fw_world *world = make_world(faceted_island());
    const uint64_t fingerprint = fw_world_fingerprint(world);
    const fw_region region = {-60, -60, 60, 60};
    const fw_tree grown = first_tree(world, region);
    const fw_vec3 at = grown.position;
    uint64_t ids[2] = {grown.id};
    assert_ok(plant(world, (fw_plant_edit){.x = at.x + 3, .z = at.z}, &ids[1]));
    for (int n = 0; n < 2; n++) {
        assert_ok(flatten_ground(world, at.x, at.z, 200, n ? -50 : 300));
        assert_true(first_tree(world, region).id == grown.id);
        for (int i = 0; i < 2; i++) {
            fw_tree tree;
            assert_ok(fw_world_tree(world, ids[i], &tree, NULL));
            assert_near(tree.position.y, (n ? -50 : 300) - 0.15, 1e-9);
        }
    }
    assert_true(fw_world_fingerprint(world) == fingerprint);
    fw_world_destroy(world);
}

TEST(a_small_edit_is_drawn_in_the_next_frame_and_a_large_one_all_at_once)
{
    fw_world *world = make_world((fw_world_desc){.terrain.amplitude = 100});
    backlog jobs = {0};
    recorder r = recorder_open(world, (fw_view_desc){.distance = 3000,
                                                     .quality = FW_QUALITY_LOW,
                                                     .workers = backlog_workers(&jobs)});
    const double height = fw_world_height(world, 10, 10);
    const fw_camera camera = camera_at(10, height + 12, 20, 0, 0);
    recorder_load(&r, &camera);
    assert_ok(raise_ground(world, 10, 10, 6, 5));
    recorder_update(&r, &camera, 0.03);
    assert_near(recorder_height(&r, 10, 10), height + 5, 1e-3);
    assert_ok(fw_world_undo(world, NULL));
    recorder_update(&r, &camera, 0.03);
    assert_near(recorder_height(&r, 10, 10), height, 1e-3);

    const double level = floor(height) - 150;
    assert_ok(flatten_ground(world, 0, 0, 1500, level));
    int frames = 0;
    for (bool shown = false; !shown; frames++) {
        assert_true(frames < 200);
        recorder_update(&r, &camera, 0.03);
        backlog_run(&jobs, 20);
        shown = fabs(recorder_height(&r, 10, 10) - level) < 1e-3;
        assert_int_equal(fabs(recorder_height(&r, -700, 300) - level) < 1, shown);
    }
    assert_true(frames > 2);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

THREADED_TEST(a_view_on_workers_catches_up_with_a_stream_of_edits)
{
    fw_world *world = make_world(faceted_island());
    recorder r = recorder_open(
        world,
        (fw_view_desc){.distance = 300, .quality = FW_QUALITY_LOW, .workers.thread_count = 3});
    fw_camera camera = camera_at(0, 40, 0, 0, 0);
    uint64_t dice = 6;
    for (int n = 0; n < (RACE_CHECKING ? 25 : 150); n++) {
        const fw_edit edit = random_edit(world, &dice, 40);
        assert_ok(fw_world_edit(world, &edit, 1, NULL));
        camera.position.x = n % 20 * 15;
        recorder_update(&r, &camera, 0.03);
    }
    camera = camera_at(0, fw_world_height(world, 0, 0) + 2, 0, 0, 0);
    recorder_load(&r, &camera);
    for (int n = -4; n <= 4; n++)
        assert_near(recorder_height(&r, n, 0.5 * n), fw_world_height(world, n, 0.5 * n), 1e-3);
    recorder_close(&r);
    fw_world_destroy(world);
}

TEST(bad_brushes_are_refused_by_name)
{
    fw_world *world = make_world((fw_world_desc){0}), *blocks = make_world(flat_blocks());
    const struct {
        fw_raise_edit raise;
        const char *cause;
    } cases[] = {{{NAN, 0, 5, 1}, "of the origin"},       {{0, 2e9, 5, 1}, "of the origin"},
                 {{0, 0, 0, 1}, "radius is 0"},           {{0, 0, NAN, 1}, "radius"},
                 {{0, 0, 5000, 1}, "2048 cells"},         {{0, 0, 5, INFINITY}, "1048576"},
                 {{0, 0, 5, 1}, "world.ground is blocks"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_error error;
        assert_int_not_equal(fw_world_edit(i + 1 < COUNT(cases) ? world : blocks,
                                           &(fw_edit){FW_EDIT_RAISE, .raise = cases[i].raise}, 1,
                                           &error),
                             FW_OK);
        assert_contains(error.message, cases[i].cause);
    }
    fw_world_destroy(world);
    fw_world_destroy(blocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_brushes_agree_with_a_plain_array_at_every_level),
        cmocka_unit_test(the_middle_moves_by_what_was_asked_anywhere_and_nothing_outside_does),
        cmocka_unit_test(trees_follow_the_ground_and_stay_the_same_trees),
        cmocka_unit_test(a_small_edit_is_drawn_in_the_next_frame_and_a_large_one_all_at_once),
        cmocka_unit_test(a_view_on_workers_catches_up_with_a_stream_of_edits),
        cmocka_unit_test(bad_brushes_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
