/* Figures from glTF files. Random rigs must move as the format's own formulas say. */
#include "models.h"
#include "support/hooks.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

enum { NODES = 6, SKINNED = 4, KEYS = 5, CORNERS = 6, HELD_BY = NODES - 1, TURNED = 1, MOVED = 2 };
#define KEY_SECONDS (1 / 24.0)

/* The first nodes are a skin's joints. The last holds the same mesh without a skin. */
typedef struct rig {
    struct {
        float positions[CORNERS][3], weights[CORNERS][4], inverse_binds[SKINNED][16];
        float times[KEYS], rotations[KEYS][4], translations[3 * KEYS][3];
        uint8_t joints[CORNERS][4];
    } data;
    fw_transform nodes[NODES];
    int parents[NODES];
    const char *interpolation; /* of the translations */
} rig;

static void fill(uint64_t *dice, float *numbers, size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)random_between(dice, low, high);
}

static void random_rotation(uint64_t *dice, float q[4])
{
    fill(dice, q, 4, -1, 1);
    const float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        q[i] /= length;
}

static rig random_rig(uint64_t dice)
{
    rig r = {.interpolation = "LINEAR"};
    for (int i = 0; i < NODES; i++) {
        r.parents[i] = i ? (int)random_below(&dice, (size_t)i) : -1;
        fill(&dice, r.nodes[i].translation, 3, -1, 1);
        fill(&dice, r.nodes[i].scale, 3, 0.7, 1.4);
        random_rotation(&dice, r.nodes[i].rotation);
    }
    for (int i = 0; i < SKINNED; i++) {
        float *columns = r.data.inverse_binds[i];
        fill(&dice, columns, 16, -0.3, 0.3);
        for (int k = 0; k < 16; k++)
            columns[k] = (k % 4 == 3 ? 0 : columns[k]) + (float)(k % 5 == 0);
    }
    for (int i = 0; i < CORNERS; i++) {
        fill(&dice, r.data.positions[i], 3, -1, 1);
        for (size_t k = 0, left = 255; k < 4; k++) {
            const size_t weight = k < 3 ? random_below(&dice, left + 1) : left;
            r.data.joints[i][k] = (uint8_t)random_below(&dice, SKINNED);
            r.data.weights[i][k] = (float)weight / 255;
            left -= weight;
        }
    }
    for (int i = 0; i < KEYS; i++) {
        r.data.times[i] = (float)(i * KEY_SECONDS);
        random_rotation(&dice, r.data.rotations[i]);
    }
    for (int i = 0; i < 3 * KEYS; i++)
        fill(&dice, r.data.translations[i], 3, -1, 1);
    return r;
}

static char text[8192];

__attribute__((format(printf, 1, 2))) static void add(const char *format, ...)
{
    const size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text + used, sizeof text - used, format, values);
    va_end(values);
}

static void add_node(const rig *r, int index)
{
    const float *t = r->nodes[index].translation, *q = r->nodes[index].rotation;
    const float *s = r->nodes[index].scale;
    add("{'name':'node %d','translation':[%.9f,%.9f,%.9f],'rotation':[%.9f,%.9f,%.9f,%.9f],"
        "'scale':[%.9f,%.9f,%.9f],%s'children':[",
        index, t[0], t[1], t[2], q[0], q[1], q[2], q[3], s[0], s[1], s[2],
        index == HELD_BY ? "'mesh':0," : "");
    for (int i = 0, found = 0; i < NODES; i++)
        if (r->parents[i] == index)
            add("%s%d", found++ ? "," : "", i);
    add("]},");
}

#define ADD_ACCESSOR(field, count, component, type)                                                \
    add("{'bufferView':0,'byteOffset':%zu,'count':%d,'componentType':%d,'type':'%s'},",            \
        offsetof(rig, data.field), count, component, type)

static void write_rig(const rig *r)
{
    *text = 0;
    add("{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,%d]}],'nodes':[", NODES);
    for (int i = 0; i < NODES; i++)
        add_node(r, i);
    add("{'mesh':0,'skin':0,'scale':[9,9,9]}],'skins':[{'joints':[0,1,2,3],'inverseBindMatrices':3}"
        "],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
        "'animations':[{'name':'wave','samplers':[{'input':4,'output':5},"
        "{'input':4,'output':6,'interpolation':'%s'}],'channels':["
        "{'sampler':0,'target':{'node':%d,'path':'rotation'}},"
        "{'sampler':1,'target':{'node':%d,'path':'translation'}}]}],"
        "'buffers':[{'uri':'a.bin','byteLength':%zu}],"
        "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[",
        r->interpolation, TURNED, MOVED, sizeof r->data, sizeof r->data);
    ADD_ACCESSOR(positions, CORNERS, 5126, "VEC3");
    ADD_ACCESSOR(joints, CORNERS, 5121, "VEC4");
    ADD_ACCESSOR(weights, CORNERS, 5126, "VEC4");
    ADD_ACCESSOR(inverse_binds, SKINNED, 5126, "MAT4");
    ADD_ACCESSOR(times, KEYS, 5126, "SCALAR");
    ADD_ACCESSOR(rotations, KEYS, 5126, "VEC4");
    ADD_ACCESSOR(translations, *r->interpolation == 'C' ? 3 * KEYS : KEYS, 5126, "VEC3");
    text[strlen(text) - 1] = 0;
    add("]}");
    write_bytes("a.bin", &r->data, sizeof r->data);
    write_text("a.gltf", requote(text));
}

static fw_figure_file *load_figure(const char *path)
{
    fw_error error;
    fw_figure_file *file;
    if (fw_figure_file_load(path, NULL, &file, &error) || fw_figure_check(&file->figure, &error))
        FAIL("%s", error.message);
    return file;
}

/* Takes a point from a node's space to the scene's. */
static void to_scene(const rig *r, int node, double p[3])
{
    for (; node >= 0; node = r->parents[node]) {
        const fw_transform *t = &r->nodes[node];
        const float *q = t->rotation;
        double v[3], twice[3];
        for (int i = 0; i < 3; i++)
            v[i] = p[i] * t->scale[i];
        for (int i = 0; i < 3; i++)
            twice[i] = 2 * (q[(i + 1) % 3] * v[(i + 2) % 3] - q[(i + 2) % 3] * v[(i + 1) % 3]);
        for (int i = 0; i < 3; i++)
            p[i] = v[i] + q[3] * twice[i] + q[(i + 1) % 3] * twice[(i + 2) % 3] -
                   q[(i + 2) % 3] * twice[(i + 1) % 3] + t->translation[i];
    }
}

static void skin_by_the_format(const rig *r, int corner, double out[3])
{
    const float *v = r->data.positions[corner];
    out[0] = out[1] = out[2] = 0;
    for (int k = 0; k < 4; k++) {
        const float *m = r->data.inverse_binds[r->data.joints[corner][k]];
        double p[3];
        for (int i = 0; i < 3; i++)
            p[i] = m[i] * v[0] + m[4 + i] * v[1] + m[8 + i] * v[2] + m[12 + i];
        to_scene(r, r->data.joints[corner][k], p);
        for (int i = 0; i < 3; i++)
            out[i] += r->data.weights[corner][k] * p[i];
    }
}

static void transform(const fw_matrix *m, double p[3])
{
    const double x = p[0], y = p[1], z = p[2];
    for (int i = 0; i < 3; i++)
        p[i] = m->rows[i][0] * x + m->rows[i][1] * y + m->rows[i][2] * z + m->rows[i][3];
}

static void assert_has_vertex(const fw_figure *figure, fw_pose pose, const double place[3])
{
    fw_matrix joints[FW_MAX_JOINTS];
    assert_ok(fw_figure_pose(figure, &pose, joints, NULL));
    double nearest = INFINITY;
    for (uint32_t n = 0; n < figure->model.vertex_count; n++) {
        const float *v = figure->model.vertices[n].position;
        const fw_vertex_joints *follows = &figure->vertex_joints[n];
        double miss[3] = {place[0], place[1], place[2]};
        for (int k = 0; k < 4; k++) {
            double p[3] = {v[0], v[1], v[2]};
            transform(&figure->joints[follows->joints[k]].unbind, p);
            transform(&joints[follows->joints[k]], p);
            for (int i = 0; i < 3; i++)
                miss[i] -= p[i] * follows->weights[k] / 255;
        }
        nearest = fmin(nearest, hypot(hypot(miss[0], miss[1]), miss[2]));
    }
    assert_near(nearest, 0, 1e-3);
}

static void assert_moves_like(const rig *r, const fw_figure *figure, fw_pose pose)
{
    assert_int_equal(figure->model.vertex_count, 2 * CORNERS);
    for (int corner = 0; corner < CORNERS; corner++) {
        const float *v = r->data.positions[corner];
        double skinned[3], held[3] = {v[0], v[1], v[2]};
        skin_by_the_format(r, corner, skinned);
        to_scene(r, HELD_BY, held);
        assert_has_vertex(figure, pose, skinned);
        assert_has_vertex(figure, pose, held);
    }
}

TEST(skinned_and_held_meshes_are_where_the_format_puts_them_at_rest_and_at_each_key)
{
    for (uint64_t seed = 1; seed <= 60; seed++) {
        rig r = random_rig(seed);
        write_rig(&r);
        fw_figure_file *file = load_figure("a.gltf");
        assert_string_equal(file->figure.animations[0].name, "wave");
        assert_moves_like(&r, &file->figure, (fw_pose){0});
        for (int key = 0; key < KEYS; key++) {
            memcpy(r.nodes[TURNED].rotation, r.data.rotations[key], sizeof(float[4]));
            memcpy(r.nodes[MOVED].translation, r.data.translations[key], sizeof(float[3]));
            assert_moves_like(&r, &file->figure, (fw_pose){{{0, 1, key * KEY_SECONDS, true}}});
        }
        fw_figure_file_destroy(file);
    }
}

/* Keys at 24 a second become frames at 48, so frame 3 lies halfway between keys 1 and 2. */
static double halfway(rig *r, const char *interpolation)
{
    r->interpolation = interpolation;
    write_rig(r);
    fw_figure_file *file = load_figure("a.gltf");
    const fw_figure *figure = &file->figure;
    uint32_t joint;
    assert_true(fw_figure_find_joint(figure, "node 2", &joint));
    assert_int_equal(figure->animations[0].frame_count, 2 * KEYS - 1);
    const double x = figure->animations[0].frames[3 * figure->joint_count + joint].translation[0];
    fw_figure_file_destroy(file);
    return x;
}

TEST(keys_may_step_or_follow_a_line_or_a_spline)
{
    rig r = random_rig(7);
    float(*const keys)[3] = r.data.translations;
    assert_near(halfway(&r, "STEP"), keys[1][0], 1e-5);
    assert_near(halfway(&r, "LINEAR"), (keys[1][0] + keys[2][0]) / 2, 1e-5);
    assert_near(halfway(&r, "CUBICSPLINE"),
                (keys[4][0] + keys[7][0]) / 2 + KEY_SECONDS * (keys[5][0] - keys[6][0]) / 8, 1e-5);
}

static void assert_refused(const rig *r, fw_result expected, const char *cause)
{
    write_rig(r);
    fw_error error;
    fw_figure_file *file;
    assert_int_equal(fw_figure_file_load("a.gltf", NULL, &file, &error), expected);
    assert_null(file);
    assert_contains(error.message, cause);
}

TEST(a_damaged_or_endless_animation_is_refused)
{
    rig r = random_rig(1);
    r.data.times[2] = 0;
    assert_refused(&r, FW_ERROR_FORMAT, "a.gltf: the times of animation 0 do not rise");
    r = random_rig(1);
    r.data.times[KEYS - 1] = 1e9f;
    assert_refused(&r, FW_ERROR_LIMIT, "over the limit of 1048576");
    r = random_rig(1);
    r.data.translations[1][1] = NAN;
    assert_refused(&r, FW_ERROR_FORMAT, "not finite");
}

TEST(a_file_in_memory_and_a_static_model_are_figures_too)
{
    const rig r = random_rig(2);
    write_rig(&r);
    fw_figure_file *file;
    assert_ok(fw_figure_file_read("b.gltf", text, strlen(text), NULL, &file, NULL));
    assert_moves_like(&r, &file->figure, (fw_pose){0});
    fw_figure_file_destroy(file);

    write_text("a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n");
    file = load_figure("a.obj");
    assert_int_equal(file->figure.joint_count + file->figure.animation_count, 0);
    assert_near(file->box_max.y, 3, 0);
    fw_figure_file_destroy(file);
}

TEST(keys_that_are_very_close_together_still_give_frames)
{
    rig r = random_rig(3);
    for (int i = 0; i < KEYS; i++)
        r.data.times[i] = 1 + 1e-5f * (float)i; /* a cut after a second */
    write_rig(&r);
    fw_figure_file *file = load_figure("a.gltf");
    assert_in_range(file->figure.animations[0].frame_count, 30, 122);
    memcpy(r.nodes[TURNED].rotation, r.data.rotations[KEYS - 1], sizeof(float[4]));
    memcpy(r.nodes[MOVED].translation, r.data.translations[KEYS - 1], sizeof(float[3]));
    assert_moves_like(&r, &file->figure, (fw_pose){{{0, 1, 2, true}}});
    fw_figure_file_destroy(file);
}

TEST(lack_of_memory_fails_the_load_and_leaks_nothing)
{
    const rig r = random_rig(4);
    write_rig(&r);
    heap memory = {0};
    const fw_load_desc desc = {.allocator = heap_allocator(&memory)};
    for (bool was_reached = true; was_reached;) {
        memory.calls = 0;
        memory.failing_call++;
        fw_figure_file *file;
        const fw_result result = fw_figure_file_load("a.gltf", &desc, &file, NULL);
        was_reached = memory.calls >= memory.failing_call;
        assert_int_equal(result, was_reached ? FW_ERROR_OUT_OF_MEMORY : FW_OK);
        fw_figure_file_destroy(file);
        assert_int_equal(memory.blocks, 0);
    }
    assert_true(memory.failing_call > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            skinned_and_held_meshes_are_where_the_format_puts_them_at_rest_and_at_each_key),
        cmocka_unit_test(keys_may_step_or_follow_a_line_or_a_spline),
        cmocka_unit_test(a_damaged_or_endless_animation_is_refused),
        cmocka_unit_test(a_file_in_memory_and_a_static_model_are_figures_too),
        cmocka_unit_test(keys_that_are_very_close_together_still_give_frames),
        cmocka_unit_test(lack_of_memory_fails_the_load_and_leaks_nothing),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
