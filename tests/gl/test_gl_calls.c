/* What the renderer's GL calls do to a host and to a driver, apart from drawing. */
#include "support/drawing.h"

static fw_camera small_camera(const fw_world *world, double x)
{
    fw_camera camera = camera_at(x, fmax(fw_world_height(world, x, 0), 0) + 25, 0, 200, -15);
    camera.width = 64;
    camera.height = 36;
    return camera;
}

static void assert_indexed(GLenum name, GLuint index, GLint expected)
{
    GLint values[4] = {0};
    glGetIntegeri_v(name, index, values);
    assert_int_equal(values[0], expected);
}

static void check_indexed_state(bool baseline)
{
    const GLfloat boxes[2][4] = {{0.5f, 0, 64, 36}, {3, 4, 20, 10}};
    fw_world *world = make_world(faceted_island());
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 60, .quality = FW_QUALITY_MEDIUM},
                               baseline);
    const fw_camera camera = small_camera(world, 0);
    assert_true(canvas_open(&s.canvas, camera.width, camera.height, false, NULL));
    glEnablei(GL_BLEND, 1);
    glBlendFunci(1, GL_DST_COLOR, GL_ZERO);
    glBlendEquationi(1, GL_MAX);
    glViewportIndexedfv(0, boxes[0]);
    glViewportIndexedfv(1, boxes[1]);
    glDepthRangeIndexed(1, 0.25, 0.5);
    glEnablei(GL_SCISSOR_TEST, 1);

    assert_true(pipeline_load(&s, &camera, NULL));
    assert_ok(fw_gl_prepare(s.gl, s.view, &camera, &s.draw, NULL));
    assert_ok(fw_view_cull(s.view, &camera, NULL, &s.frame, NULL));
    assert_ok(fw_gl_draw(s.gl, s.frame, &s.draw, NULL));
    assert_true(fw_gl_statistics(s.gl).shadow_maps > 0);

    for (GLuint i = 0; i < 2; i++) {
        GLfloat box[4], range[2];
        glGetFloati_v(GL_VIEWPORT, i, box);
        glGetFloati_v(GL_DEPTH_RANGE, i, range);
        assert_memory_equal(box, boxes[i], sizeof box);
        assert_near(range[1], i ? 0.5 : 1, 0);
        assert_int_equal(glIsEnabledi(GL_BLEND, i), i);
        assert_int_equal(glIsEnabledi(GL_SCISSOR_TEST, i), i);
        assert_indexed(GL_BLEND_SRC_RGB, i, i ? GL_DST_COLOR : GL_ONE);
        assert_indexed(GL_BLEND_EQUATION_RGB, i, i ? GL_MAX : GL_FUNC_ADD);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_second_draw_buffer_and_viewport_keep_their_state)
{
    if (epoxy_gl_version() < 41)
        skip();
    check_indexed_state(false);
    check_indexed_state(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_draw_buffer_and_viewport_keep_their_state),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
