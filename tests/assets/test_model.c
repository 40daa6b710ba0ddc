#include "support/hooks.h"
#include "support/test.h"

#include "assets/model/copy.h"
#include "assets/model/measure.h"
#include "base/maths.h"
#include "base/memory.h"

static const fw_allocator c_heap = {0};
static const uint8_t red[4] = {255, 0, 0, 255}, green[4] = {0, 255, 0, 255};
static const uint8_t blue[4] = {0, 0, 255, 255}, white[4] = {255, 255, 255, 255};

/* Up to four boxes, without normals. */
typedef struct boxes {
    fw_model_vertex vertices[33];
    uint32_t indices[144];
    fw_model model;
} boxes;

static void add_box(boxes *b, fw_vec3 low, fw_vec3 high, const uint8_t color[4])
{
    static const uint32_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    for (size_t i = 0; i < COUNT(corners); i++)
        b->indices[b->model.index_counts[0]++] = b->model.vertex_count + corners[i];
    for (int i = 0; i < 8; i++)
        b->vertices[b->model.vertex_count++] = (fw_model_vertex){
            .position = {(float)(i & 1 ? high.x : low.x), (float)(i & 2 ? high.y : low.y),
                         (float)(i & 4 ? high.z : low.z)},
            .uv = {i & 1 ? 1.0f : 0.0f, i & 2 ? 0.0f : 1.0f},
            .color = {color[0], color[1], color[2], 255}};
    b->model.vertices = b->vertices;
    b->model.indices[0] = b->indices;
}

static void add_cube(boxes *b)
{
    add_box(b, (fw_vec3){0, 0, 0}, (fw_vec3){1, 1, 1}, white);
}

static fwi_model *fit(const fw_model *from)
{
    fwi_model *model;
    fw_error error;
    if (fwi_model_fit(&c_heap, from, "elm", &model, &error) != FW_OK)
        FAIL("%s", error.message);
    return model;
}

static fwi_model *builtin(int shape)
{
    fwi_model *model = fwi_model_builtin(&c_heap, (fwi_shape)shape);
    if (!model)
        FAIL("out of memory");
    return model;
}

/* Frees the model. */
/* NULL when out of memory. */
static fw_impostor *bake_with(const fw_allocator *allocator, const fwi_model *model)
{
    fw_impostor *impostor = fwi_impostor_create(allocator, model);
    for (uint32_t n = 0; impostor && n < FWI_IMPOSTOR_PICTURES; n++) {
        if (!fwi_impostor_bake(allocator, model, n, impostor)) {
            fwi_free(*allocator, impostor);
            return NULL;
        }
    }
    return impostor;
}

static fw_impostor *bake(fwi_model *model)
{
    fw_impostor *impostor = bake_with(&c_heap, model);
    free(model);
    if (!impostor)
        FAIL("out of memory");
    return impostor;
}

typedef struct picture {
    const fw_impostor *impostor;
    uint32_t column, row, level;
} picture;

static size_t offset_in(picture p, size_t x, size_t y)
{
    const size_t size = p.impostor->cell_size >> p.level;
    return 4 * ((p.row * size + y) * p.impostor->columns * size + p.column * size + x);
}

static const uint8_t *color_at(picture p, size_t x, size_t y)
{
    return p.impostor->colors[p.level] + offset_in(p, x, y);
}

static fw_vec3 normal_at(picture p, size_t x, size_t y)
{
    const uint8_t *n = p.impostor->normals[p.level] + offset_in(p, x, y);
    return (fw_vec3){n[0] / 127.5 - 1, n[1] / 127.5 - 1, n[2] / 127.5 - 1};
}

static double coverage(picture p)
{
    const size_t size = p.impostor->cell_size >> p.level;
    double solid = 0;
    for (size_t i = 0; i < size * size; i++)
        solid += color_at(p, i % size, i / size)[3] >= 128;
    return solid / (double)(size * size);
}

static fw_vec3 corner_of(const fwi_model *model, int tier, uint32_t i)
{
    assert_true(model->shown.indices[tier][i] < model->shown.vertex_count);
    return fwi_widen(model->shown.vertices[model->shown.indices[tier][i]].position);
}

TEST(built_in_shapes_keep_their_budgets_and_bounds)
{
    static const uint32_t budgets[FW_MODEL_TIERS] = {260, 105, 36};
    for (int shape = 0; shape < FWI_SHAPE_COUNT; shape++) {
        fwi_model *model = builtin(shape);
        for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
            const uint32_t count = model->shown.index_counts[tier];
            assert_in_range(count / 3, 1, shape == FWI_SHAPE_GRASS ? 18 : budgets[tier]);
            double top = 0, bottom = 1;
            for (uint32_t i = 0; i < count; i++) {
                const fw_vec3 p = corner_of(model, tier, i);
                top = fwi_max(top, p.y);
                bottom = fwi_min(bottom, p.y);
                assert_true(sqrt(p.x * p.x + p.z * p.z) <= model->radius + 1e-6);
            }
            assert_true(top == 1 && bottom < 0 && bottom >= model->low && model->low > -0.4);
        }
        for (uint32_t i = 0; i < model->shown.vertex_count; i++) {
            const fw_vec3 normal = fwi_widen(model->shown.vertices[i].normal);
            assert_near(fwi_dot(normal, normal), 1, 1e-5);
        }
        free(model);
    }
}

/* Seen inside out, a shape would show normals that point away from the viewer. */
TEST(built_in_shapes_face_outwards)
{
    for (int shape = 0; shape < FWI_SHAPE_COUNT; shape++)
        for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
            fwi_model *model = builtin(shape);
            double volume = 0;
            for (uint32_t i = 0; i < model->shown.index_counts[tier]; i += 3)
                volume +=
                    fwi_dot(corner_of(model, tier, i), fwi_cross(corner_of(model, tier, i + 1),
                                                                 corner_of(model, tier, i + 2)));
            const bool has_two_sides = shape == FWI_SHAPE_GRASS || shape >= FWI_SHAPE_SAGEBRUSH;
            const bool has_heads = shape == FWI_SHAPE_REEDS && tier == 0;
            assert_true(has_two_sides && !has_heads ? fabs(volume) < 1e-9 : volume > 0);

            model->shown.indices[0] = model->shown.indices[tier];
            model->shown.index_counts[0] = model->shown.index_counts[tier];
            fw_impostor *impostor = bake(model);
            assert_true(normal_at((picture){impostor, 0, 3, 6}, 0, 0).y > 0.4);
            for (uint32_t column = 0; !has_two_sides && column < 8; column++) {
                const fw_vec3 viewer = {fwi_sin(45.0 * column), 0, fwi_cos(45.0 * column)};
                assert_true(fwi_dot(normal_at((picture){impostor, column, 0, 6}, 0, 0), viewer) >
                            0);
            }
            free(impostor);
        }
}

TEST(the_tiers_of_a_plant_match_in_colour_and_cover)
{
    for (int shape = 0; shape <= FWI_SHAPE_DEAD_TREE; shape++) {
        if (shape >= FWI_SHAPE_ROCK && shape <= FWI_SHAPE_CAMPFIRE)
            continue;
        fwi_model *model = builtin(shape);
        for (uint32_t tier = 1; tier < FW_MODEL_TIERS; tier++) {
            fwi_model simpler = *model;
            assert_true(fwi_model_measure(&c_heap, &simpler, tier));
            for (int c = 0; c < 3; c++)
                assert_near(simpler.color[c], model->color[c], 6);
            assert_near(simpler.side_area / model->side_area, 1, 0.12);
            assert_near(simpler.top_area / model->top_area, 1, 0.2);
        }
        free(model);
    }
}

TEST(a_model_is_stood_on_its_trunk_whatever_its_place_and_units)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        const double unit = random_between(&seed, 0.2, 50);
        const fw_vec3 at = {random_between(&seed, -150, 150), random_between(&seed, -150, 150),
                            random_between(&seed, -150, 150)};
        boxes b = {0};
        add_box(&b, fwi_along(at, (fw_vec3){-1, 0, -1}, unit),
                fwi_along(at, (fw_vec3){1, 6, 1}, unit), red);
        add_box(&b, fwi_along(at, (fw_vec3){-1, 6, -3}, unit),
                fwi_along(at, (fw_vec3){4, 10, 1}, unit), green);
        b.vertices[b.model.vertex_count++] = (fw_model_vertex){.position = {9e3f, -9e3f, 0}};
        for (uint32_t i = 0; i < b.model.vertex_count; i++)
            b.vertices[i].normal[2] = 7;

        fwi_model *model = fit(&b.model);
        assert_int_equal(model->shown.vertex_count, 16);
        assert_true(model->low == 0 && model->shown.vertices[3].normal[2] == 1);
        assert_true(corner_of(model, 2, 38).y == 1);
        assert_near(corner_of(model, 0, 0).x, -0.1, 1e-4);
        assert_near(corner_of(model, 0, 0).z, -0.1, 1e-4);
        assert_near(model->radius, 0.5, 1e-4);
        assert_near(model->top_area, 0.2, 0.015);
        free(model);
    }
}

TEST(a_wide_group_is_stood_on_the_middle_of_its_box)
{
    boxes b = {0};
    add_cube(&b);
    add_box(&b, (fw_vec3){9, 0.3, 0}, (fw_vec3){10, 1, 1}, red);
    fwi_model *model = fit(&b.model);
    assert_near(corner_of(model, 0, 0).x, -5, 1e-6);
    free(model);
}

TEST(a_cube_without_normals_gets_flat_faces_and_true_measures)
{
    boxes b = {0};
    add_box(&b, (fw_vec3){0, 0, 0}, (fw_vec3){3, 3, 3}, (uint8_t[]){200, 100, 50, 255});
    b.model.texture = (fw_image){(uint8_t[]){255, 51, 0, 255}, 1, 1};
    fwi_model *model = fit(&b.model);
    assert_ptr_not_equal(model->shown.texture.rgba, b.model.texture.rgba);
    for (uint32_t i = 0; i < 36; i++) {
        const fw_vec3 n = fwi_widen(model->shown.vertices[model->shown.indices[0][i]].normal);
        assert_near(fabs(n.x) + fabs(n.y) + fabs(n.z), 1, 1e-6);
        assert_near(fwi_dot(n, corner_of(model, 0, i)) - n.y / 2, 0.5, 1e-6);
    }
    assert_near(model->color[0], 200, 0.1);
    assert_near(model->color[1], 20, 0.1);
    assert_near(model->top_area, 1, 0.02);
    assert_near(model->side_area, 4 / 3.1416, 0.04);
    free(model);
}

TEST(impostors_show_each_part_where_the_header_says)
{
    const fw_vec3 parts[] = {{0, 0.1, 0}, {0.45, 0.9, 0.1}, {-0.2, 0.55, 0.45}};
    const uint8_t *colors[] = {red, green, blue};
    boxes b = {0};
    for (size_t i = 0; i < COUNT(parts); i++)
        add_box(&b, fwi_along(parts[i], (fw_vec3){1, 1, 1}, -0.1),
                fwi_along(parts[i], (fw_vec3){1, 1, 1}, 0.1), colors[i]);
    fw_impostor *impostor = bake(fit(&b.model));
    assert_true(impostor->cell_size == 64 && impostor->columns == 8 && impostor->rows == 4);

    for (uint32_t view = 0; view < 32; view++) {
        const picture p = {impostor, view % 8, view / 8, 0};
        const double a = 45.0 * p.column, e = 30.0 * p.row, radius = impostor->radius;
        const fw_vec3 right = {fwi_cos(a), 0, -fwi_sin(a)};
        const fw_vec3 back = {fwi_sin(a) * fwi_cos(e), fwi_sin(e), fwi_cos(a) * fwi_cos(e)};
        for (size_t i = 0; i < COUNT(parts); i++) {
            const fw_vec3 at = {parts[i].x, parts[i].y - 0.5, parts[i].z};
            const double up = fwi_dot(at, fwi_cross(back, right));
            const size_t x = (size_t)(32 + 32 * fwi_dot(at, right) / radius);
            const size_t y = (size_t)(32 - 32 * up / (0.5 * fwi_cos(e) + radius * fwi_sin(e)));
            assert_memory_equal(color_at(p, x, y), colors[i], 4);
            assert_true(fwi_dot(normal_at(p, x, y), back) > 0.3);
        }
    }
    free(impostor);
}

TEST(holes_are_clear_and_hide_their_colour_and_back_faces_do_not_show)
{
    const uint8_t pixels[] = {255, 0, 0, 127, 0, 255, 0, 128, 0, 255, 0, 255, 0, 255, 0, 255};
    boxes b = {0};
    add_cube(&b);
    for (int i = 0; i < 4; i++) /* the far side is solid, and repeats the texture */
        b.vertices[i].uv[0] = -0.25f;
    b.model.texture = (fw_image){pixels, 2, 2};
    fw_impostor *impostor = bake(fit(&b.model));
    const picture front = {impostor, 0, 0, 0};
    assert_int_equal(color_at(front, 20, 16)[3], 0);
    assert_memory_equal(color_at(front, 44, 16), green, 4);
    assert_memory_equal(color_at(front, 20, 48), green, 4);
    for (uint32_t level = 0; level < impostor->level_count; level++)
        for (size_t i = 0; i < (size_t)32 * (64 >> level) * (64 >> level); i++)
            assert_memory_equal(impostor->colors[level] + 4 * i, green, 3);
    free(impostor);
}

TEST(coverage_holds_down_the_mips_and_nothing_vanishes)
{
    uint8_t pixels[32 * 32 * 4];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = random_between(&seed, 0, 1) < 0.3 ? 255 : 0;
    boxes b = {0};
    add_cube(&b);
    b.model.texture = (fw_image){pixels, 32, 32};
    fw_impostor *impostors[] = {bake(fit(&b.model)), bake(builtin(FWI_SHAPE_PALM))};
    assert_near(coverage((picture){impostors[0], 0, 0, 0}), 0.3 / sqrt(2), 0.03);

    for (size_t n = 0; n < 2; n++) {
        for (uint32_t view = 0; view < 32; view++) {
            picture p = {impostors[n], view % 8, view / 8, 0};
            const double share = coverage(p);
            for (p.level = 1; p.level < impostors[n]->level_count; p.level++) {
                assert_near(coverage(p), share, (1 << 2 * p.level) / 4096.0);
                assert_true(coverage(p) > 0);
            }
        }
        free(impostors[n]);
    }
}

TEST(mips_keep_the_mean_normal)
{
    boxes b = {0};
    add_cube(&b);
    fw_impostor *impostor = bake(fit(&b.model));
    const fw_vec3 mean = normal_at((picture){impostor, 1, 0, 6}, 0, 0);
    assert_near(mean.x, 0.5, 0.02);
    assert_near(mean.y, 0, 0.02);
    assert_near(mean.z, 0.5, 0.02);
    free(impostor);
}

/* Mends the model afterwards. */
static void assert_refused(boxes *b, fw_result expected, const char *cause)
{
    fwi_model *model = &(fwi_model){0};
    fw_error error;
    assert_int_equal(fwi_model_fit(&c_heap, &b->model, "elm", &model, &error), expected);
    assert_null(model);
    assert_contains(error.message, "'elm'");
    assert_contains(error.message, cause);
    memset(b, 0, sizeof *b);
    add_cube(b);
}

TEST(bad_models_are_refused_by_name)
{
    const fw_result invalid = FW_ERROR_INVALID_ARGUMENT;
    boxes b = {0};
    assert_refused(&b, invalid, "no vertices");
    b.model.index_counts[0] = 0;
    assert_refused(&b, invalid, "no triangles");
    b.model.index_counts[2] = 3;
    assert_refused(&b, invalid, "NULL for the indices of tier 2");
    b.model.index_counts[0] = 35;
    assert_refused(&b, invalid, "multiple of 3");
    b.indices[35] = 8;
    assert_refused(&b, invalid, "index 8");
    b.vertices[7].position[2] = INFINITY;
    assert_refused(&b, invalid, "position");
    b.vertices[1].normal[0] = NAN;
    assert_refused(&b, invalid, "normal");
    b.vertices[2].uv[1] = NAN;
    assert_refused(&b, invalid, "texture coordinate");
    for (int i = 0; i < 8; i++)
        b.vertices[i].position[1] = 4;
    assert_refused(&b, invalid, "no height");
    for (int i = 0; i < 8; i++)
        b.vertices[i].position[0] = b.vertices[i].position[2] = 4;
    assert_refused(&b, invalid, "no width");
    b.model.texture = (fw_image){white, 0, 1};
    assert_refused(&b, invalid, "empty texture");
    b.model.texture = (fw_image){white, 1, FW_MAX_IMAGE_SIDE + 1};
    assert_refused(&b, FW_ERROR_LIMIT, "16384");
    b.model.index_counts[0] = 3 * (FW_MAX_MODEL_TRIANGLES + 1);
    assert_refused(&b, FW_ERROR_LIMIT, "5000000");
}

TEST(any_allocation_may_fail)
{
    boxes b = {0};
    add_cube(&b);
    for (long call = 1;; call++) {
        heap h = {.failing_call = call};
        const fw_allocator allocator = heap_allocator(&h);
        fwi_model *fitted, *pine = fwi_model_builtin(&allocator, FWI_SHAPE_PINE);
        const fw_result result = fwi_model_fit(&allocator, &b.model, "elm", &fitted, NULL);
        assert_int_equal(result, fitted ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
        void *blocks[] = {pine, fitted, pine ? bake_with(&allocator, pine) : NULL};
        bool failed = false;
        for (size_t i = 0; i < COUNT(blocks); i++) {
            failed |= !blocks[i];
            if (blocks[i])
                allocator.release(allocator.user, blocks[i]);
        }
        assert_int_equal(h.blocks, 0);
        assert_int_equal(failed, h.calls >= call);
        if (!failed) {
            assert_true(call > 3);
            break;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_shapes_keep_their_budgets_and_bounds),
        cmocka_unit_test(built_in_shapes_face_outwards),
        cmocka_unit_test(the_tiers_of_a_plant_match_in_colour_and_cover),
        cmocka_unit_test(a_model_is_stood_on_its_trunk_whatever_its_place_and_units),
        cmocka_unit_test(a_wide_group_is_stood_on_the_middle_of_its_box),
        cmocka_unit_test(a_cube_without_normals_gets_flat_faces_and_true_measures),
        cmocka_unit_test(impostors_show_each_part_where_the_header_says),
        cmocka_unit_test(holes_are_clear_and_hide_their_colour_and_back_faces_do_not_show),
        cmocka_unit_test(coverage_holds_down_the_mips_and_nothing_vanishes),
        cmocka_unit_test(mips_keep_the_mean_normal),
        cmocka_unit_test(bad_models_are_refused_by_name),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
