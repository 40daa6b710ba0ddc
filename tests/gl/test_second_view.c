#include "support/drawing.h"

TEST(a_renderer_draws_a_later_view_as_a_new_one_would_and_does_not_grow)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks(), faceted_island()};
    const fw_view_desc view = {.distance = 250, .quality = FW_QUALITY_MEDIUM};
    fw_world *worlds[COUNT(descs)];
    fw_camera cameras[COUNT(descs)];
    static picture expected[COUNT(descs)], actual;
    for (size_t i = 0; i < COUNT(descs); i++) {
        worlds[i] = make_world(descs[i]);
        const fw_vec3 at = fw_world_spawn(worlds[i]).position;
        cameras[i] = camera_at(at.x, fw_world_height(worlds[i], at.x, at.z) + 25, at.z, 30, -20);
        pipeline fresh = make_pipeline(worlds[i], view, false);
        load_and_take(&fresh, &cameras[i], &expected[i]);
        pipeline_close(&fresh);
    }

    pipeline s = make_pipeline(worlds[0], view, false);
    uint64_t bytes[3];
    for (size_t round = 0; round < COUNT(bytes); round++) {
        for (size_t i = 0; i < COUNT(descs); i++) {
            fw_view_destroy(s.view);
            assert_true(pipeline_start_view(&s, worlds[i], view, &(fw_error){0}));
            load_and_take(&s, &cameras[i], &actual);
            assert_int_equal(pixels_apart(&actual, &expected[i], 3), 0);
        }
        bytes[round] = fw_gl_statistics(s.gl).buffer_bytes;
    }
    assert_true(bytes[2] <= bytes[1]);
    pipeline_close(&s);
    for (size_t i = 0; i < COUNT(descs); i++)
        fw_world_destroy(worlds[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renderer_draws_a_later_view_as_a_new_one_would_and_does_not_grow),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
