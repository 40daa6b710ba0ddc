/* The renderer as a guest in a host's GL context. */
#include "support/drawn_figures.h"

static picture first, second;

static fw_camera over_the_middle(const fw_world *world, double yaw)
{
    return camera_at(3, fmax(fw_world_height(world, 3, 3), 0) + 25, 3, yaw, -15);
}

TEST(both_paths_draw_the_same_picture)
{
    const fw_world_desc descs[] = {wooded_mountains(), faceted_island()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        pipeline fast = make_pipeline(world, (fw_view_desc){.distance = 5000}, false);
        pipeline baseline = make_pipeline(world, (fw_view_desc){.distance = 5000}, true);
        const bool can_reverse = fast.draw.reversed_depth;
        for (int yaw = 0; yaw < 360; yaw += 90) {
            const fw_camera camera = over_the_middle(world, yaw);
            fast.draw.reversed_depth = false;
            load_and_take(&fast, &camera, &first);
            load_and_take(&baseline, &camera, &second);
            assert_int_equal(pixels_apart(&first, &second, 0), 0);
            assert_true(fw_gl_statistics(baseline.gl).draws > 20);
            if (epoxy_gl_version() >= 43)
                assert_in_range(fw_gl_statistics(fast.gl).draws, 2, 5);

            fast.draw.reversed_depth = can_reverse;
            take(&fast, &camera, &first);
            assert_true(pixels_apart(&first, &second, 3) < PIXELS / 200);
        }
        pipeline_close(&fast);
        pipeline_close(&baseline);
        fw_world_destroy(world);
    }
}

TEST(meshes_survive_growth_and_reuse_of_the_renderers_storage)
{
    fw_world *world = make_world(wooded_mountains());
    const fw_view_desc desc = {.distance = 9000, .workers.no_threads = true};
    pipeline travelled = make_pipeline(world, desc, false),
             fresh = make_pipeline(world, desc, false);
    const fw_camera camera = over_the_middle(world, 0);
    uint64_t sizes[2] = {0};
    for (int lap = 0; lap < 2; lap++) {
        for (int step = 30; step >= 0; step--) {
            fw_camera on_the_way = camera;
            on_the_way.position.x += 150 * step;
            on_the_way.position.y += 8 * step * step;
            assert_true(pipeline_load(&travelled, &on_the_way, NULL));
        }
        sizes[lap] = fw_gl_statistics(travelled.gl).buffer_bytes;
    }
    assert_true(sizes[1] <= sizes[0] * 1.2);
    take(&travelled, &camera, &first);
    load_and_take(&fresh, &camera, &second);
    assert_int_equal(pixels_apart(&first, &second, 2), 0);
    pipeline_close(&travelled);
    pipeline_close(&fresh);
    fw_world_destroy(world);
}

TEST(depth_is_that_of_an_ordinary_perspective)
{
    fw_world *world = make_world((fw_world_desc){.terrain.shape = FW_SHAPE_HILLS});
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 500}, true);
    fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 20, 0, 10, -70);
    camera.near_plane = 2;
    camera.far_plane = 900;
    load_and_take(&s, &camera, &first);
    float depth;
    glReadPixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    fw_hit hit;
    assert_ok(fw_world_ray(world, &(fw_ray){.origin = camera.position, .direction = camera.forward},
                           &hit, NULL));
    assert_near(2 * 900 / (900 - depth * (900.0 - 2)), hit.distance, 0.1);
    pipeline_close(&s);
    fw_world_destroy(world);
}

/* A copy of a frame and of all the arrays that it points to. */
typedef struct frame_bytes {
    uint8_t *data;
    size_t size;
} frame_bytes;

static void append(frame_bytes *to, const void *data, size_t size)
{
    if (size == 0)
        return;
    uint8_t *grown = realloc(to->data, to->size + size);
    if (!grown)
        FAIL("out of memory");
    memcpy(grown + to->size, data, size);
    *to = (frame_bytes){grown, to->size + size};
}

static frame_bytes copy_frame(const fw_frame *frame)
{
    frame_bytes copy = {0};
    append(&copy, frame, sizeof *frame);
    append(&copy, frame->ground, frame->ground_count * sizeof *frame->ground);
    append(&copy, frame->blocks, frame->block_count * sizeof *frame->blocks);
    append(&copy, frame->batches, frame->batch_count * sizeof *frame->batches);
    append(&copy, frame->instances, frame->instance_count * sizeof *frame->instances);
    append(&copy, frame->billboards, frame->billboard_count * sizeof *frame->billboards);
    return copy;
}

TEST(preparing_leaves_the_callers_frame_as_it_was)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        pipeline s = make_pipeline(
            world, (fw_view_desc){.distance = i ? 100 : 400, .quality = FW_QUALITY_HIGH}, false);
        const fw_vec3 spawn = fw_world_spawn(world).position;
        fw_camera camera =
            camera_at(spawn.x, fw_world_height(world, spawn.x, spawn.z) + 20, spawn.z, 30, -15);
        if (i == 0) { /* so that some trees are large enough to be meshes */
            camera.width = 960;
            camera.height = 540;
        }
        const fw_frame *frame;
        assert_true(pipeline_load(&s, &camera, NULL));
        assert_ok(fw_view_cull(s.view, &camera, NULL, &frame, NULL));
        assert_true(i || frame->instance_count > 0);
        assert_true(i || frame->billboard_count > 0);
        assert_true(frame->ground_count + frame->block_count > 0);

        const frame_bytes before = copy_frame(frame);
        assert_ok(fw_gl_prepare(s.gl, s.view, &camera, &s.draw, NULL));
        assert_true(fw_gl_statistics(s.gl).shadow_maps > 1);
        const frame_bytes after = copy_frame(frame);
        assert_int_equal(before.size, after.size);
        assert_memory_equal(before.data, after.data, before.size);
        free(before.data);
        free(after.data);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

static void assert_refused(fw_result result, const fw_error *error, const char *message)
{
    assert_int_equal(result, FW_ERROR_INVALID_ARGUMENT);
    assert_string_equal(error->message, message);
}

TEST(a_null_argument_is_an_error_and_not_a_crash)
{
    fw_world *world = make_world(flat_blocks());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 100}, false);
    const fw_camera camera = {0};
    const fw_frame frame = {0};
    fw_error e;
    assert_refused(fw_gl_create(NULL, NULL, &e), &e, "out_gl is NULL");
    assert_refused(fw_gl_apply(NULL, &(fw_changes){0}, &e), &e, "the renderer is NULL");
    assert_refused(fw_gl_apply(s.gl, NULL, &e), &e, "changes is NULL");
    assert_refused(fw_gl_prepare(NULL, s.view, &camera, NULL, &e), &e, "the renderer is NULL");
    assert_refused(fw_gl_prepare(s.gl, NULL, &camera, NULL, &e), &e, "the view is NULL");
    assert_refused(fw_gl_draw(NULL, &frame, NULL, &e), &e, "the renderer is NULL");
    assert_refused(fw_gl_draw(s.gl, NULL, NULL, &e), &e, "the frame is NULL");
    assert_int_equal(fw_gl_quality(NULL), FW_QUALITY_AUTO);
    assert_int_equal(fw_gl_statistics(NULL).buffer_bytes, 0);
    assert_near(fw_gl_lighting(NULL, NULL, (fw_vec3){0}).direct[0], 0, 0);
    fw_gl_destroy(NULL);
    fw_gl_abandon(NULL);
    pipeline_close(&s);
    fw_world_destroy(world);
}

static const GLenum watched[] = {GL_CURRENT_PROGRAM,
                                 GL_VERTEX_ARRAY_BINDING,
                                 GL_ARRAY_BUFFER_BINDING,
                                 GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                 GL_COPY_READ_BUFFER,
                                 GL_COPY_WRITE_BUFFER,
                                 GL_PIXEL_UNPACK_BUFFER_BINDING,
                                 GL_UNPACK_ROW_LENGTH,
                                 GL_UNPACK_ALIGNMENT,
                                 GL_UNPACK_SKIP_IMAGES,
                                 GL_ACTIVE_TEXTURE,
                                 GL_TEXTURE_BINDING_2D,
                                 GL_TEXTURE_BINDING_2D_ARRAY,
                                 GL_TEXTURE_BINDING_BUFFER,
                                 GL_READ_FRAMEBUFFER_BINDING,
                                 GL_DRAW_FRAMEBUFFER_BINDING,
                                 GL_DEPTH_TEST,
                                 GL_DEPTH_FUNC,
                                 GL_DEPTH_WRITEMASK,
                                 GL_CULL_FACE,
                                 GL_CULL_FACE_MODE,
                                 GL_FRONT_FACE,
                                 GL_BLEND,
                                 GL_BLEND_SRC_RGB,
                                 GL_BLEND_DST_ALPHA,
                                 GL_BLEND_EQUATION_RGB,
                                 GL_POLYGON_OFFSET_FILL,
                                 GL_POLYGON_OFFSET_UNITS,
                                 GL_SAMPLER_BINDING,
                                 GL_SCISSOR_TEST,
                                 GL_DEPTH_CLAMP,
                                 GL_CLIP_DISTANCE1,
                                 GL_CLIP_DISTANCE5,
                                 GL_SAMPLE_ALPHA_TO_COVERAGE,
                                 GL_UNPACK_SWAP_BYTES,
                                 GL_PROGRAM_POINT_SIZE,
                                 GL_VIEWPORT};

enum { UNITS = 7 };
typedef GLint gl_state[UNITS + 1][COUNT(watched)][4];

/* With each texture unit that the renderer uses, and then with the active one. */
static void read_state(gl_state values)
{
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum unit = 0; unit <= UNITS; unit++) {
        glActiveTexture(unit < UNITS ? GL_TEXTURE0 + unit : (GLenum)active);
        for (size_t i = 0; i < COUNT(watched); i++)
            glGetIntegerv(watched[i], values[unit][i]);
    }
}

static void set_awkward_state(void)
{
    GLuint buffer, array, texture;
    glGenBuffers(1, &buffer);
    glGenVertexArrays(1, &array);
    glGenTextures(1, &texture);
    glBindVertexArray(array);
    const GLenum targets[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER,
                              GL_COPY_WRITE_BUFFER, GL_PIXEL_UNPACK_BUFFER};
    for (size_t i = 0; i < COUNT(targets); i++)
        glBindBuffer(targets[i], buffer);
    GLuint others[2];
    glGenTextures(2, others);
    glBindTexture(GL_TEXTURE_2D_ARRAY, others[0]);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, others[1]);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, texture);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    for (GLuint unit = 0; unit < UNITS; unit++)
        glBindSampler(unit, sampler);
    glScissor(0, 0, WIDTH, HEIGHT);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_CLIP_DISTANCE1);
    glEnable(GL_CLIP_DISTANCE5);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 2);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glCullFace(GL_FRONT);
    glFrontFace(GL_CW);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    glBlendEquation(GL_MAX);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(5, 900);
}

static void check_as_guest(const fw_world *world, const pipeline *plain, const picture *expected)
{
    gl_state before = {0}, after = {0};
    glDepthMask(GL_TRUE);
    canvas_begin(&plain->canvas, plain->draw.reversed_depth, true);
    glDepthMask(GL_FALSE);
    read_state(before);
    const fw_camera camera = over_the_middle(world, 200);
    pipeline guest = make_pipeline(world, *fw_view_description(plain->view), false);
    assert_true(pipeline_load(&guest, &camera, NULL));
    fw_gl_instance person;
    show_person(&guest, &camera, &person);
    if (guest.quality != FW_QUALITY_LOW) /* otherwise the draw has to work out the pose */
        assert_ok(fw_gl_prepare(guest.gl, guest.view, &camera, &guest.draw, NULL));
    assert_ok(fw_view_cull(guest.view, &camera, NULL, &guest.frame, NULL));
    assert_ok(fw_gl_draw(guest.gl, guest.frame, &guest.draw, NULL));
    pipeline_close(&guest);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);

    canvas_read(&plain->canvas, second.rgba);
    assert_int_equal(pixels_apart(expected, &second, 0), 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* Last, since it leaves the context in that state. */
TEST(the_hosts_state_neither_matters_nor_changes)
{
    fw_world_desc descs[] = {faceted_island(), rugged_blocks(), faceted_island()};
    descs[0].terrain.shading = descs[2].terrain.shading = FW_SHADING_SMOOTH;
    fw_world *worlds[3];
    pipeline plain[3];
    static picture expected[3];
    fw_gl_instance people[3];
    for (int i = 0; i < 3; i++) {
        worlds[i] = make_world(descs[i]);
        const fw_camera camera = over_the_middle(worlds[i], 200);
        plain[i] = make_pipeline(
            worlds[i],
            (fw_view_desc){.distance = 400, .quality = i < 2 ? FW_QUALITY_LOW : FW_QUALITY_HIGH},
            false);
        show_person(&plain[i], &camera, &people[i]);
        load_and_take(&plain[i], &camera, &expected[i]);
        assert_int_equal(fw_gl_statistics(plain[i].gl).figures, 1);
    }
    assert_true(plain[0].frame->sea.visible);
    set_awkward_state();
    for (int i = 0; i < 3; i++) {
        check_as_guest(worlds[i], &plain[i], &expected[i]);
        pipeline_close(&plain[i]);
        fw_world_destroy(worlds[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_paths_draw_the_same_picture),
        cmocka_unit_test(meshes_survive_growth_and_reuse_of_the_renderers_storage),
        cmocka_unit_test(depth_is_that_of_an_ordinary_perspective),
        cmocka_unit_test(preparing_leaves_the_callers_frame_as_it_was),
        cmocka_unit_test(a_null_argument_is_an_error_and_not_a_crash),
        cmocka_unit_test(the_hosts_state_neither_matters_nor_changes),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
