/* A host that draws a model with plain GL, casts its shadow, and shades it with fw_shade(). */
#include "support/drawn_figures.h"

#include "support/quarry.h"

static picture own, as_figure, bare;

static const char vertex_source[] =
    "layout(location = 0) in vec3 corner;\n"
    "uniform mat4 u_view_projection, view;\n"
    "uniform vec3 offset;\n"
    "out vec3 v_position;\n"
    "void main() {\n"
    "    v_position = corner + offset;\n"
    "    gl_Position = u_view_projection * view * vec4(v_position, 1.0);\n"
    "}\n";

/* It has names that the renderer's own shaders use too. */
static const char fragment_source[] =
    "#define LIGHT 200.0\n"
    "in vec3 v_position;\n"
    "out vec4 o_color;\n"
    "float fog(vec3 position) { return LIGHT / 255.0; }\n"
    "void main() {\n"
    "    vec3 normal = cross(dFdx(v_position), dFdy(v_position));\n"
    "    o_color = fw_shade(vec3(fog(v_position)), v_position, normalize(normal));\n"
    "}\n";

static GLuint build_program(const char *library, const char *fragment)
{
    const char *version = epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n";
    const GLuint program = glCreateProgram();
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        const GLuint shader = glCreateShader(is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *parts[] = {version, is_fragment ? library : "",
                               is_fragment ? fragment : vertex_source};
        char log[1024] = "";
        glShaderSource(shader, COUNT(parts), parts, NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        assert_null(strstr(log, "error"));
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

typedef struct host {
    GLuint shaded, plain, vertex_array;
    fw_vec3 foot;
    unsigned casts;
} host;

static host make_host(void)
{
    host h = {build_program(fw_gl_shading_source(), fragment_source),
              .plain = build_program("", "void main() {}\n")};
    const fw_model model = pillar().model;
    GLuint buffers[2];
    glGenVertexArrays(1, &h.vertex_array);
    glGenBuffers(2, buffers);
    glBindVertexArray(h.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, BOX_VERTICES * sizeof *model.vertices, model.vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, BOX_INDICES * sizeof(uint32_t), model.indices[0],
                 GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof *model.vertices, NULL);
    glEnableVertexAttribArray(0);
    return h;
}

static void draw_model(const host *h, GLuint program, const float projection[16],
                       const float view[16], fw_vec3 eye)
{
    glUniformMatrix4fv(glGetUniformLocation(program, "u_view_projection"), 1, GL_FALSE, projection);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, view);
    glUniform3f(glGetUniformLocation(program, "offset"), (float)(h->foot.x - eye.x),
                (float)(h->foot.y - eye.y), (float)(h->foot.z - eye.z));
    glBindVertexArray(h->vertex_array);
    glDrawElements(GL_TRIANGLES, BOX_INDICES, GL_UNSIGNED_INT, NULL);
}

/* It leaves state behind that would spoil the next map, and the reflection. */
static void cast(void *user, const fw_gl_shadow_map *map)
{
    host *h = user;
    h->casts++;
    glUseProgram(h->plain);
    draw_model(h, h->plain, map->matrix, (const float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1},
               map->origin);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glDepthFunc(GL_NEVER);
    glFrontFace(GL_CW);
    glActiveTexture(GL_TEXTURE5);
}

static void take_as_host(pipeline *s, const fw_camera *camera, host *h)
{
    s->draw.cast_shadows = cast;
    s->draw.user = h;
    assert_true(pipeline_begin(s, camera, false, NULL));
    const fw_matrices m = fw_camera_matrices(&s->frame->camera, false);
    assert_ok(fw_gl_bind_shading(s->gl, s->frame, &s->draw, h->shaded,
                                 (fw_vec3){h->foot.x, h->foot.y + 1, h->foot.z}, NULL));
    glEnable(GL_DEPTH_TEST);
    draw_model(h, h->shaded, m.projection, m.view, s->frame->camera.position);
    assert_ok(fw_gl_draw(s->gl, s->frame, &s->draw, NULL));
    canvas_read(&s->canvas, own.rgba);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    s->draw.cast_shadows = NULL;
}

/* At `low` a figure is lit only at its corners, so there the two differ a little more. */
static void compare(pipeline *s, host *h, fw_vec3 foot, double eye_height)
{
    const fw_camera camera = camera_at(foot.x + 2, foot.y + eye_height, foot.z + 4, -20, -25);
    const fw_gl_instance instance = {add_figure(s, pillar()), .position = foot};
    h->foot = foot;
    h->casts = 0;
    assert_true(pipeline_load(s, &camera, NULL));
    take_as_host(s, &camera, h);
    assert_int_equal(h->casts > 0, s->quality != FW_QUALITY_LOW);
    take_with(s, &camera, &instance, 1, &as_figure);
    take(s, &camera, &bare);
    assert_true(pixels_apart(&as_figure, &bare, 12) > 800);
    assert_in_range(pixels_apart(&own, &as_figure, s->quality == FW_QUALITY_LOW ? 10 : 3), 0, 10);
}

static pipeline open_for_host(const fw_world *world, fw_quality quality)
{
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 60, .quality = quality}, false);
    s.draw.reversed_depth = false;
    s.draw.no_reflection = s.no_multisampling = true;
    return s;
}

TEST(the_hosts_model_and_its_shadow_match_a_figure_by_day_by_a_torch_and_in_water)
{
    host h = make_host();
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality += 2) {
        fw_world *world = make_world(flat_blocks());
        fill_with(world, box_from(-3, 0, 1, -3, 2, 1), "stone"); /* its shadow lies on the model */
        fill_with(world, box_from(2, 0, 0, 2, 0, 0), "torch");
        pipeline s = open_for_host(world, quality);
        compare(&s, &h, (fw_vec3){0}, 3);
        s.draw.sun = fw_sun_at(23, 45);
        s.draw.lights = &(fw_gl_moving_light){{0, 5, 6}, {0, 12, 0}};
        s.draw.light_count = 1;
        compare(&s, &h, (fw_vec3){0}, 3);
        pipeline_close(&s);
        fw_world_destroy(world);

        world = make_world((fw_world_desc){.sea_level = {true, 6},
                                           .terrain = {FW_SHAPE_HILLS, .amplitude = 0.01}});
        s = open_for_host(world, quality);
        compare(&s, &h, (fw_vec3){0, 4.5, 0}, 3);
        compare(&s, &h, (fw_vec3){0}, 3);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(binding_refuses_a_program_without_the_function)
{
    const host h = make_host();
    fw_world *world = make_world(flat_blocks());
    pipeline s = open_for_host(world, FW_QUALITY_LOW);
    const fw_camera camera = camera_at(0, 3, 0, 0, 0);
    assert_true(pipeline_load(&s, &camera, NULL) && pipeline_begin(&s, &camera, false, NULL));
    const struct {
        GLuint program;
        double x;
        const char *cause;
    } cases[] = {{h.plain, 0, "fw_shade"},
                 {0, 0, "no linked program"},
                 {glCreateProgram(), 0, "no linked program"},
                 {h.shaded, NAN, "finite"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_error error;
        assert_int_equal(fw_gl_bind_shading(s.gl, s.frame, NULL, cases[i].program,
                                            (fw_vec3){.x = cases[i].x}, &error),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, cases[i].cause);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    pipeline_close(&s);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_hosts_model_and_its_shadow_match_a_figure_by_day_by_a_torch_and_in_water),
        cmocka_unit_test(binding_refuses_a_program_without_the_function),
    };
    const struct CMUnitTest es_tests[] = {tests[0]};
    return cmocka_run_group_tests(tests, open_context, close_context) +
           cmocka_run_group_tests(es_tests, open_es_context, close_context);
}
