/* What the renderer's GL calls do to a host and to a driver, apart from drawing. */
#include "support/drawn_figures.h"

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

static unsigned queries;

/* Each use defines `counted_NAME`, which counts a call and passes it on. */
#define COUNTED(result, name, parameters, call)                                                    \
    static result(*real_##name) parameters; /* NOLINT(bugprone-macro-parentheses) */               \
    static result counted_##name parameters                                                        \
    {                                                                                              \
        queries++;                                                                                 \
        call;                                                                                      \
    }
COUNTED(void, glGetIntegerv, (GLenum name, GLint *out), real_glGetIntegerv(name, out))
COUNTED(void, glGetFloatv, (GLenum name, GLfloat *out), real_glGetFloatv(name, out))
COUNTED(void, glGetDoublev, (GLenum name, GLdouble *out), real_glGetDoublev(name, out))
COUNTED(void, glGetBooleanv, (GLenum name, GLboolean *out), real_glGetBooleanv(name, out))
COUNTED(void, glGetBufferParameteriv, (GLenum target, GLenum name, GLint *out),
        real_glGetBufferParameteriv(target, name, out))
COUNTED(void, glGetTexLevelParameteriv, (GLenum target, GLint level, GLenum name, GLint *out),
        real_glGetTexLevelParameteriv(target, level, name, out))
COUNTED(GLboolean, glIsEnabled, (GLenum name), return real_glIsEnabled(name))
COUNTED(GLenum, glCheckFramebufferStatus, (GLenum target),
        return real_glCheckFramebufferStatus(target))

/* libepoxy fills in a pointer at its first use, so the renderer must have run. */
static void count_queries(void)
{
#define HOOK(name) (real_##name = epoxy_##name, epoxy_##name = counted_##name)
    HOOK(glGetIntegerv);
    HOOK(glGetFloatv);
    HOOK(glGetDoublev);
    HOOK(glGetBooleanv);
    HOOK(glGetBufferParameteriv);
    HOOK(glGetTexLevelParameteriv);
    HOOK(glIsEnabled);
    HOOK(glCheckFramebufferStatus);
#undef HOOK
}

TEST(without_restoring_a_steady_frame_makes_no_query_and_looks_the_same)
{
    static picture pictures[2], unprepared[2];
    fw_world *world = make_world(faceted_island());
    const fw_camera camera = small_camera(world, 0);
    unsigned counts[2];
    for (int no_restore = 0; no_restore < 2; no_restore++) {
        pipeline s = {0};
        assert_ok(fw_gl_create(&(fw_gl_desc){.no_restore = no_restore}, &s.gl, NULL));
        assert_true(pipeline_start_view(
            &s, world, (fw_view_desc){.distance = 60, .quality = FW_QUALITY_HIGH}, NULL));
        fw_gl_instance person;
        show_person(&s, &camera, &person);
        load_and_take(&s, &camera, &pictures[no_restore]);
        if (!no_restore)
            count_queries();
        queries = 0;
        s.draw.sun = fw_sun_at(10, 40); /* so that the shadow maps are drawn again */
        assert_true(pipeline_update(&s, &camera, 0.1, NULL));
        take(&s, &camera, &pictures[no_restore]);
        counts[no_restore] = queries;
        assert_true(fw_gl_statistics(s.gl).shadow_maps > 0);
        assert_false(glIsEnabled(GL_DEPTH_TEST) || glIsEnabled(GL_BLEND) ||
                     glIsEnabled(GL_PROGRAM_POINT_SIZE));

        /* A draw that has to work out a pose still ends in the host's framebuffer. */
        person.pose.blends[0].seconds = 0.7;
        canvas_begin(&s.canvas, false, true);
        assert_ok(fw_gl_draw(s.gl, s.frame, &s.draw, NULL));
        canvas_read(&s.canvas, unprepared[no_restore].rgba);
        pipeline_close(&s);
    }
    assert_true(counts[0] > 0);
    assert_int_equal(counts[1], 0);
    assert_int_equal(pixels_apart(&unprepared[0], &unprepared[1], 0) + count_sky(&unprepared[1]),
                     0);
    assert_int_equal(pixels_apart(&pictures[0], &pictures[1], 0), 0);
    fw_world_destroy(world);
}

/* A rectangle of a texture, or a range of a buffer, that has been written. */
typedef struct written {
    bool texture;
    GLint name;
    int64_t x, y, width, height;
} written;

static written writes[1 << 14];
static size_t write_count, overwrites;
static bool driver_is_behind;
static PFNGLBUFFERSUBDATAPROC buffer_sub_data;
static PFNGLTEXSUBIMAGE2DPROC sub_image;
static PFNGLCLIENTWAITSYNCPROC wait_sync;
static PFNGLDELETETEXTURESPROC delete_textures;
static PFNGLDELETEBUFFERSPROC delete_buffers;

static void note_write(GLenum binding, written w)
{
    glGetIntegerv(binding, &w.name);
    for (const written *o = writes; o < writes + write_count; o++)
        overwrites += o->texture == w.texture && o->name == w.name && o->x < w.x + w.width &&
                      w.x < o->x + o->width && o->y < w.y + w.height && w.y < o->y + o->height;
    assert_true(write_count < COUNT(writes));
    writes[write_count++] = w;
}

/* GL reuses names, so the writes into a deleted object must not count against the next. */
static void forget_writes(bool texture, GLuint name)
{
    for (size_t i = 0; i < write_count; i++)
        if (writes[i].texture == texture && writes[i].name == (GLint)name)
            writes[i].name = 0;
}

static void noted_buffer(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    note_write(GL_COPY_WRITE_BUFFER, (written){false, 0, offset, 0, size, 1});
    buffer_sub_data(target, offset, size, data);
}

static void noted_image(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                        GLenum layout, GLenum type, const void *data)
{
    note_write(GL_TEXTURE_BINDING_2D, (written){true, 0, x, y, width, height});
    sub_image(target, level, x, y, width, height, layout, type, data);
}

static void noted_texture_deletion(GLsizei count, const GLuint *names)
{
    forget_writes(true, *names);
    delete_textures(count, names);
}

static void noted_buffer_deletion(GLsizei count, const GLuint *names)
{
    forget_writes(false, *names);
    delete_buffers(count, names);
}

static GLenum late_wait(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    return driver_is_behind ? GL_TIMEOUT_EXPIRED : wait_sync(fence, flags, timeout);
}

static void note_writes(void)
{
    buffer_sub_data = epoxy_glBufferSubData;
    sub_image = epoxy_glTexSubImage2D;
    wait_sync = epoxy_glClientWaitSync;
    delete_textures = epoxy_glDeleteTextures;
    delete_buffers = epoxy_glDeleteBuffers;
    epoxy_glBufferSubData = noted_buffer;
    epoxy_glTexSubImage2D = noted_image;
    epoxy_glClientWaitSync = late_wait;
    epoxy_glDeleteTextures = noted_texture_deletion;
    epoxy_glDeleteBuffers = noted_buffer_deletion;
}

/* Returns the renderer's size at the end. */
static uint64_t fly(const fw_world *world, bool behind)
{
    static picture seen;
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 100}, false);
    driver_is_behind = behind;
    write_count = overwrites = 0;
    for (int step = 0; step < 16; step++) {
        const fw_camera camera = small_camera(world, 400.0 * step);
        load_and_take(&s, &camera, &seen);
    }
    const uint64_t bytes = fw_gl_statistics(s.gl).buffer_bytes;
    pipeline_close(&s);
    return bytes;
}

TEST(room_is_reused_only_when_no_frame_in_flight_reads_it)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        if (!wait_sync) {
            fly(world, false);
            note_writes();
        }
        const uint64_t prompt = fly(world, false);
        assert_true(overwrites > 0);
        assert_true(fly(world, true) >= prompt);
        assert_int_equal(overwrites, 0);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_draw_buffer_and_viewport_keep_their_state),
        cmocka_unit_test(without_restoring_a_steady_frame_makes_no_query_and_looks_the_same),
        cmocka_unit_test(room_is_reused_only_when_no_frame_in_flight_reads_it),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
