/* A view sends its meshes again to a host's renderer that has lost them. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"

static fw_camera above_spawn(const fw_world *world)
{
    const fw_vec3 at = fw_world_spawn(world).position;
    return camera_at(at.x, at.y + 10, at.z, 0, 0);
}

/* The recorder fails the test if it is then asked to remove or to draw a mesh that it lacks. */
static void lose_meshes(recorder *r)
{
    for (uint32_t id = 0; id < MOST_MESHES; id++)
        if (r->meshes[id].positions)
            recorder_apply(r, &(fw_changes){.removed = &id, .removed_count = 1});
    fw_view_resend_meshes(r->view);
}

static uint64_t count_indices(const fw_changes *changes)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < changes->added_count; i++)
        count += fw_mesh_describe(changes->added[i])->index_count;
    return count;
}

TEST(a_load_after_a_resend_brings_all_that_the_first_load_did)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        const fw_camera camera = above_spawn(world);
        fw_view *view;
        assert_ok(fw_view_create(world, &(fw_view_desc){.distance = 100}, &view, NULL));
        const fw_changes *changes;
        assert_ok(fw_view_load(view, &camera, &changes, NULL));
        const fw_changes first = *changes;
        const uint64_t indices = count_indices(changes);
        const fw_view_stats stats = fw_view_statistics(view);
        assert_true(indices > 0 && (i ? first.registry != NULL : first.impostor_count > 0));

        fw_view_resend_meshes(view);
        assert_ok(fw_view_load(view, &camera, &changes, NULL));
        assert_true(changes->first && changes->registry == first.registry);
        assert_int_equal(changes->removed_count, 0);
        assert_int_equal(changes->added_count, first.added_count);
        assert_int_equal(changes->impostor_count, first.impostor_count);
        assert_int_equal(count_indices(changes), indices);
        assert_int_equal(fw_view_statistics(view).pieces, stats.pieces);
        assert_int_equal(fw_view_statistics(view).resident_bytes, stats.resident_bytes);

        assert_ok(fw_view_load(view, &camera, &changes, NULL));
        assert_false(changes->first);
        assert_int_equal(changes->added_count, 0);
        fw_view_destroy(view);
        fw_world_destroy(world);
    }
    fw_view_resend_meshes(NULL);
}

THREADED_TEST(a_resend_while_workers_are_busy_leaves_no_hole_and_leaks_nothing)
{
    heap memory = {0};
    fw_world_desc desc = wooded_mountains();
    desc.allocator = heap_allocator(&memory);
    fw_world *world = make_world(desc);
    recorder r = recorder_open(
        world,
        (fw_view_desc){.distance = 300, .quality = FW_QUALITY_LOW, .workers.thread_count = 2});
    fw_camera camera = above_spawn(world);
    for (int step = 1; step <= 40; step++) {
        if (step % 5 == 0)
            lose_meshes(&r);
        camera.position.x += 10;
        if (step == 22)
            recorder_load(&r, &camera);
        else
            recorder_update(&r, &camera, 0.25);
        assert_int_equal(recorder_layers(&r, camera.position.x, camera.position.z), 1);
    }
    assert_near(r.frame->seconds, 39 * 0.25, 0);
    recorder_load(&r, &camera);
    assert_true(fw_view_statistics(r.view).complete);
    recorder_close(&r);
    fw_world_destroy(world);
    assert_int_equal(memory.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_after_a_resend_brings_all_that_the_first_load_did),
        cmocka_unit_test(a_resend_while_workers_are_busy_leaves_no_hole_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
