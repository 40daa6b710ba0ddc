/* No update of a view solves a continent, and a lack of memory for one is reported as such. */
#include "support/hooks.h"
#include "support/test.h"

#include "world/world.h"

#include <farwood/geography.h>

#define FRAME (1.0 / 60)

static fw_region around(fw_vec3 at, double reach)
{
    return (fw_region){at.x - reach, at.z - reach, at.x + reach, at.z + reach};
}

/* The open ocean needs no solving, so this finds a place that does. */
static fw_vec3 unready_place(const fw_world *world, fw_vec3 from)
{
    while (fw_world_is_ready(world, around(from, 0)))
        from.x += 1000;
    return from;
}

static const fw_frame *show(fw_view *view, fw_vec3 eye)
{
    fw_camera camera = {.position = eye, .width = 160, .height = 90};
    fw_camera_look(&camera, 90, -40);
    const fw_changes *changes;
    const fw_frame *frame;
    assert_ok(fw_view_update(view, &camera, FRAME, &changes, NULL));
    assert_ok(fw_view_cull(view, &camera, NULL, &frame, NULL));
    return frame;
}

static fw_view *make_view(const fw_world *world, fw_workers workers)
{
    const fw_view_desc desc = {.distance = 300, .quality = FW_QUALITY_LOW, .workers = workers};
    fw_view *view;
    assert_ok(fw_view_create(world, &desc, &view, NULL));
    return view;
}

/* The workers run only when the test says, so whatever gets solved before that is the update's. */
static void teleport_over(fw_ground ground)
{
    fw_world *world = make_world((fw_world_desc){.generator = 2, .ground = ground});
    backlog workers = {0};
    fw_view *view = make_view(world, backlog_workers(&workers));
    const fw_vec3 far = unready_place(world, (fw_vec3){5e6, -20, -3e6});
    for (int n = 0; n < 5; n++) {
        assert_true(show(view, far)->sea.exists);
        assert_false(fw_view_statistics(view).complete);
        assert_int_equal(fw_view_statistics(view).pieces, 0);
    }
    assert_false(fw_world_is_ready(world, around(far, 0)));

    backlog_run(&workers, 1);
    assert_true(fw_world_is_ready(world, around(far, 1000)));
    show(view, far);
    assert_true(fw_view_statistics(view).pieces > 0);
    fw_view_destroy(view);
    backlog_run(&workers, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_teleport_leaves_the_continent_to_the_workers)
{
    teleport_over(FW_GROUND_SMOOTH);
    teleport_over(FW_GROUND_BLOCKS);
}

TEST(workers_solve_ahead_of_a_moving_camera)
{
    fw_world *world = make_world((fw_world_desc){.generator = 2});
    fw_vec3 eye = {7e6, 9000, 1e6};
    while (!fw_world_is_ready(world, around(eye, 10000)))
        eye.z += 5000;
    const fw_vec3 edge = unready_place(world, eye);
    eye.x = edge.x - 10000;
    backlog workers = {0};
    fw_view *view = make_view(world, backlog_workers(&workers));
    while (!fw_world_is_ready(world, around(edge, 0)) && eye.x < edge.x) {
        eye.x += 2000 * FRAME;
        show(view, eye);
        backlog_run(&workers, 1);
    }
    assert_true(edge.x - eye.x > 4000);
    fw_view_destroy(view);
    backlog_run(&workers, UINT32_MAX);
    fw_world_destroy(world);
}

/* What the generator of the next test was last told to be ready, and how many samples followed. */
static struct {
    fwi_generator_ops real;
    fw_region asked;
    int samples;
} spied;

static bool spy_is_ready(const fwi_generator *generator, fw_region region)
{
    (void)generator;
    spied.asked = region;
    return true;
}

static void assert_was_asked(fw_region r)
{
    const fw_region a = spied.asked;
    assert_true(r.x0 >= a.x0 && r.z0 >= a.z0 && r.x1 <= a.x1 && r.z1 <= a.z1);
    spied.samples++;
}

static bool spy_land(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                     const fwi_land *out)
{
    assert_was_asked((fw_region){fw_axis_at(x, 0), fw_axis_at(z, 0), fw_axis_at(x, x->count - 1),
                                 fw_axis_at(z, z->count - 1)});
    return spied.real.land(generator, x, z, out);
}

static bool spy_river_pieces(const fwi_generator *generator, fw_region region, float min_width,
                             fwi_river_piece_visitor visit, void *user)
{
    assert_was_asked(region);
    return spied.real.river_pieces(generator, region, min_width, visit, user);
}

TEST(a_root_samples_no_farther_than_the_update_found_ready)
{
    fw_world *world = make_world((fw_world_desc){.generator = 2});
    fwi_generator_ops ops = spied.real = *world->generator->ops;
    ops.is_ready = spy_is_ready;
    ops.land = spy_land;
    ops.river_pieces = spy_river_pieces;
    world->generator->ops = &ops;
    backlog workers = {0};
    fw_view *view;
    assert_ok(
        fw_view_create(world, &(fw_view_desc){.workers = backlog_workers(&workers)}, &view, NULL));
    show(view, (fw_vec3){32768, 5000, 32768});
    assert_true(spied.samples >= 2);
    fw_view_destroy(view);
    backlog_run(&workers, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(without_threads_the_update_solves)
{
    fw_world *world = make_world((fw_world_desc){.generator = 2});
    fw_view *view = make_view(world, (fw_workers){.no_threads = true});
    show(view, (fw_vec3){500, 5000, 500});
    assert_true(fw_view_statistics(view).pieces > 0);
    fw_view_destroy(view);
    fw_world_destroy(world);
}

TEST(no_memory_for_a_continent_is_reported_as_that)
{
    heap h = {0};
    fw_world *world = make_world((fw_world_desc){.generator = 2, .allocator = heap_allocator(&h)});
    backlog workers = {0};
    fw_view *view = make_view(world, backlog_workers(&workers));
    const fw_region home = {-5000, -5000, 5000, 5000};
    show(view, (fw_vec3){0, 5000, 0});
    h.most_bytes = h.bytes + 300000;
    fw_error error;
    assert_int_equal(fw_world_prepare(world, home, &error), FW_ERROR_OUT_OF_MEMORY);
    assert_string_equal(error.message, "out of memory for a continent");
    const fw_ray ray = {.origin.y = 5000, .direction.y = -1};
    assert_int_equal(fw_world_ray(world, &ray, &(fw_hit){0}, NULL), FW_ERROR_OUT_OF_MEMORY);
    assert_true(isnan(fw_world_height(world, 0, 0)));
    backlog_run(&workers, 1);
    const fw_changes *changes;
    assert_int_equal(
        fw_view_update(view, &(fw_camera){.width = 16, .height = 9}, 0, &changes, NULL),
        FW_ERROR_OUT_OF_MEMORY);

    /* Fingerprints need no continent but the one at the origin. */
    h.most_bytes = 0;
    assert_ok(fw_world_prepare(world, home, NULL));
    h.most_bytes = h.bytes + 300000;
    assert_true(fw_world_fingerprint(world) && fw_world_terrain_fingerprint(world));
    assert_int_equal(fw_world_prepare(world, (fw_region){0, 0, 1e6, 1}, NULL), FW_ERROR_LIMIT);
    fw_view_destroy(view);
    backlog_run(&workers, UINT32_MAX);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

static void keep_warning(void *user, const char *message)
{
    strncat(user, message, 200);
}

TEST(keys_that_generator_2_ignores_are_reported_and_reset)
{
    char warnings[1024] = "";
    fw_world *world = make_world((fw_world_desc){.generator = 2,
                                                 .terrain = {.amplitude = 9, .cell_size = 4},
                                                 .logger = {keep_warning, warnings}});
    assert_string_equal(warnings,
                        "terrain.amplitude has no effect, since generator 2 shapes its own land");
    const fw_terrain_desc *terrain = &fw_world_description(world)->terrain;
    assert_true(terrain->amplitude == 0 && terrain->cell_size == 4);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleport_leaves_the_continent_to_the_workers),
        cmocka_unit_test(workers_solve_ahead_of_a_moving_camera),
        cmocka_unit_test(a_root_samples_no_farther_than_the_update_found_ready),
        cmocka_unit_test(without_threads_the_update_solves),
        cmocka_unit_test(no_memory_for_a_continent_is_reported_as_that),
        cmocka_unit_test(keys_that_generator_2_ignores_are_reported_and_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
