/* The renderer when memory runs out: its own, the driver's, or the view's budget. */
#include "support/drawing.h"

#include "support/quarry.h"

static picture first, second;
static long calls, failing_call;
static bool only_textures;
static PFNGLBUFFERDATAPROC buffer_data;
static PFNGLTEXIMAGE2DPROC image_2d;
static PFNGLTEXIMAGE3DPROC image_3d;

/* A driver with no room leaves the object without a store. */
static void failing_buffer(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    const bool fails = size > 0 && !only_textures && ++calls == failing_call;
    buffer_data(target, fails ? 0 : size, fails ? NULL : data, usage);
}

static void failing_2d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                       GLint border, GLenum layout, GLenum type, const void *data)
{
    const GLsizei kept = level > 0 || ++calls != failing_call;
    image_2d(target, level, format, kept * width, kept * height, border, layout, type, data);
}

static void failing_3d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                       GLsizei depth, GLint border, GLenum layout, GLenum type, const void *data)
{
    const GLsizei kept = level > 0 || ++calls != failing_call;
    image_3d(target, level, format, kept * width, kept * height, kept * depth, border, layout, type,
             data);
}

/* libepoxy fills in a pointer at its first use, so the renderer must have run. */
static void stand_between(void)
{
    buffer_data = epoxy_glBufferData;
    image_2d = epoxy_glTexImage2D;
    image_3d = epoxy_glTexImage3D;
    epoxy_glBufferData = failing_buffer;
    epoxy_glTexImage2D = failing_2d;
    epoxy_glTexImage3D = failing_3d;
}

/* Returns whether every call worked. One that did not must have said why. */
static bool show(pipeline *s, const fw_world *world, fw_quality quality)
{
    const fw_view_desc view = {.distance = 24, .quality = quality, .workers.no_threads = true};
    const fw_camera camera = camera_at(0, 6, 9, 0, -15);
    fw_error error = {""};
    assert_true(pipeline_start_view(s, world, view, NULL));
    const bool loaded = pipeline_load(s, &camera, &error);
    const bool shown = pipeline_draw(s, &camera, &error) && loaded;
    assert_true(shown || strstr(error.message, "no room") ||
                strstr(error.message, "out of memory"));
    fw_view_destroy(s->view);
    s->view = NULL;
    while (glGetError() != GL_NO_ERROR)
        continue;
    return shown;
}

static fw_world *small_world(fw_ground ground)
{
    static const fw_species_desc bush = {.name = "bush", .unscattered = true};
    fw_world *world = make_world(
        (fw_world_desc){.ground = ground,
                        .sea_level = {true, 0},
                        .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 0.1, .base = 3},
                        .trees = {.species = &bush, .species_count = !ground}});
    assert_ok(plant(world, (fw_plant_edit){0}, NULL));
    const fw_edit spot = {FW_EDIT_PAINT, .paint = {"gravel", &(fw_map_point){0, 0}, 1, .width = 4}};
    if (ground == FW_GROUND_SMOOTH)
        assert_ok(fw_world_edit(world, &spot, 1, NULL));
    return world;
}

/* False once the turn is past the last call. After a failure, a new view must look right. */
static bool fail_in_turn(const fw_world *world, fw_quality quality, bool own, long turn)
{
    heap memory = {.failing_call = own ? turn : 0};
    pipeline s = {0};
    calls = 0;
    failing_call = own ? 0 : turn;
    const fw_result created =
        fw_gl_create(&(fw_gl_desc){.allocator = heap_allocator(&memory)}, &s.gl, NULL);
    if (created != FW_OK) {
        assert_true(own && created == FW_ERROR_OUT_OF_MEMORY && !s.gl && memory.blocks == 0);
        return true;
    }
    const bool shown = show(&s, world, quality);
    const bool failed = own ? memory.calls >= turn : calls >= turn;
    if (shown == failed)
        FAIL("%s call %ld went unnoticed", own ? "allocator" : "GL", turn);
    memory.failing_call = failing_call = 0;
    second = first;
    if (!only_textures) {
        assert_true(show(&s, world, quality));
        canvas_read(&s.canvas, second.rgba);
    }
    if (pixels_apart(&first, &second, 3))
        FAIL("the picture is wrong after %s call %ld failed", own ? "allocator" : "GL", turn);
    pipeline_close(&s);
    assert_int_equal(memory.blocks, 0);
    return failed;
}

TEST(each_buffer_texture_and_allocation_of_the_renderer_may_fail)
{
    for (int round = 0; round < 3; round++) {
        only_textures = round == 2; /* high quality is slow, and mostly adds those */
        const fw_quality quality = only_textures ? FW_QUALITY_HIGH : FW_QUALITY_LOW;
        fw_world *world = small_world(round == 1 ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH);
        pipeline s = {0};
        assert_ok(fw_gl_create(NULL, &s.gl, NULL));
        assert_true(show(&s, world, quality));
        canvas_read(&s.canvas, first.rgba);
        pipeline_close(&s);
        if (!buffer_data)
            stand_between();

        for (int own = 0; own < 2 - only_textures; own++) {
            long turn = 1;
            while (fail_in_turn(world, quality, own, turn))
                turn++;
            assert_true(turn > 5);
        }
        fw_world_destroy(world);
    }
}

TEST(a_budget_far_too_small_makes_the_view_coarse_but_whole_and_calm)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        backlog jobs = {0};
        pipeline s = make_pipeline(
            world, (fw_view_desc){.memory_mb = 2, .workers = backlog_workers(&jobs)}, false);
        unsigned moving = 0, resting = 0;
        for (int frame = 0; frame < 200; frame++) {
            const double x = 3.0 * (frame < 130 ? frame : 130);
            const fw_camera camera =
                camera_at(x, fmax(fw_world_height(world, x, 0), 0) + 300, 0, 90, 0);
            const fw_changes *changes;
            backlog_run(&jobs, 8);
            assert_ok(fw_view_update(s.view, &camera, 0.1, &changes, NULL));
            assert_ok(fw_gl_apply(s.gl, changes, NULL));
            moving += frame >= 70 && frame < 130 ? changes->added_count : 0;
            resting += frame >= 160 ? changes->added_count + changes->removed_count : 0;
            if (frame % 20 != 19)
                continue;
            assert_true(pipeline_draw_ground(&s, &camera, NULL));
            canvas_read(&s.canvas, first.rgba);
            assert_int_equal(count_holes(first.rgba, WIDTH, HEIGHT), 0);
        }
        assert_true(fw_view_statistics(s.view).detail < 0.5);
        assert_in_range(moving, 0, 20);
        assert_int_equal(resting, 0);
        pipeline_close(&s);
        backlog_run(&jobs, UINT32_MAX);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_buffer_texture_and_allocation_of_the_renderer_may_fail),
        cmocka_unit_test(a_budget_far_too_small_makes_the_view_coarse_but_whole_and_calm),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
