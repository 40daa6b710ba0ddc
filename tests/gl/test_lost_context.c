/* A host loses its GL context, and goes on with the same view in a new one. */
#include "support/drawn_figures.h"

static picture before, after;

static void open_new_context(headless *context)
{
    fw_error error;
    if (!headless_open(context, &error))
        FAIL("%s", error.message);
}

static void lose_context_and_recover(fw_world_desc world_desc, fw_view_desc view_desc)
{
    headless context;
    open_new_context(&context);
    heap memory = {0};
    fw_world *world = make_world(world_desc);
    pipeline p = {0};
    assert_ok(fw_gl_create(&(fw_gl_desc){.allocator = heap_allocator(&memory)}, &p.gl, NULL));
    assert_true(pipeline_start_view(&p, world, view_desc, &(fw_error){0}));
    const fw_vec3 at = fw_world_spawn(world).position;
    const fw_camera camera =
        camera_at(at.x, fw_world_height(world, at.x, at.z) + 15, at.z, 30, -20);
    fw_gl_instance person;
    show_person(&p, &camera, &person);
    load_and_take(&p, &camera, &before);

    headless_close(&context);
    open_new_context(&context);
    fw_gl *old = p.gl;
    p.canvas = (canvas){0};
    assert_ok(fw_gl_create(NULL, &p.gl, NULL));
    show_person(&p, &camera, &person);

    /* The view believes that the renderer still has its meshes, so the ground is missing. */
    load_and_take(&p, &camera, &after);
    assert_in_range(pixels_apart(&before, &after, 0), PIXELS / 4, PIXELS);

    fw_view_resend_meshes(p.view);
    load_and_take(&p, &camera, &after);
    assert_memory_equal(before.rgba, after.rgba, sizeof before.rgba);

    /* The new context has reused the old renderer's GL names, so any delete would show. */
    fw_gl_abandon(old);
    assert_int_equal(memory.blocks, 0);
    take(&p, &camera, &after);
    assert_memory_equal(before.rgba, after.rgba, sizeof before.rgba);

    pipeline_close(&p);
    fw_world_destroy(world);
    headless_close(&context);
}

TEST(a_forest_with_shadows_looks_the_same_in_a_new_context)
{
    lose_context_and_recover(wooded_mountains(),
                             (fw_view_desc){.distance = 250, .quality = FW_QUALITY_MEDIUM});
}

TEST(blocks_look_the_same_in_a_new_context)
{
    lose_context_and_recover(rugged_blocks(),
                             (fw_view_desc){.distance = 150, .quality = FW_QUALITY_LOW});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forest_with_shadows_looks_the_same_in_a_new_context),
        cmocka_unit_test(blocks_look_the_same_in_a_new_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
