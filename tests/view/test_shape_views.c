/* Shapes and liquids in a view: near, from afar, and around the camera. */
#include "support/test.h"

#include "base/maths.h"
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

enum { GRID = 10, LATTICE_BOXES = 2 * GRID };

typedef struct census {
    const fw_registry *registry;
    uint16_t base;
    size_t near, far;
} census;

static void count_quad(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    (void)corner;
    census *c = user;
    if (c->registry->types[quad->block].base != c->base)
        return;
    c->near += scale == 1;
    c->far += scale > 1;
}

static census count_quads(const quarry *q, const fw_world *world, const char *name)
{
    const fw_registry *registry = fw_world_registry(world);
    census c = {registry, .base = registry->types[block_named(world, name)].base};
    quarry_visit(q, count_quad, &c);
    return c;
}

TEST(a_chunk_of_shapes_with_hundreds_of_faces_keeps_them_all)
{
    /* Bars that cross one another, and touch no side of the cell. */
    fw_shape_box boxes[LATTICE_BOXES];
    for (int i = 0; i < GRID; i++) {
        const float at = 0.1f + 0.08f * (float)i;
        boxes[i] = (fw_shape_box){{at, 0.4f, 0.05f}, {at + 0.04f, 0.6f, 0.95f}};
        boxes[GRID + i] = (fw_shape_box){{0.05f, 0.45f, at}, {0.95f, 0.55f, at + 0.04f}};
    }
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){
        &(fw_block_desc){"grate", .boxes = boxes, .box_count = LATTICE_BOXES}, .type_count = 1};
    fw_world *world = make_world(desc);
    const uint32_t faces = fw_world_registry(world)->types[FW_FIRST_OWN_BLOCK].variants->face_count;
    assert_true(faces > 500);

    /* An eighth of a chunk is already ten times what any chunk of cubes can have. */
    fill_with(world, box_from(8, 40, 8, 23, 55, 23), "grate");
    quarry q = quarry_open(world, (fw_view_desc){.distance = 60, .detail_distance = 60});
    const fw_camera camera = camera_at(16, 48, 0, 180, 0);
    quarry_load(&q, &camera);
    assert_int_equal(count_quads(&q, world, "grate").near, 4096 * (size_t)faces);
    quarry_close(&q);
    fw_world_destroy(world);
}

static const struct far_case {
    const char *name, *seen_as; /* NULL if it does not show */
} far_cases[] = {{"planks_stairs[facing=east]", "planks_stairs"},
                 {"brick_slab[half=top]", "brick_slab"},
                 {"glass_pane", "glass_pane"},
                 {"oak_log[axis=x]", "oak_log"},
                 {"door", "door"},
                 {"water[level=3]", "water"},
                 {"lava[level=6]", "lava"},
                 {"fence[waterlogged=true]", "water"},
                 {"door[open=true]", NULL},
                 {"fence", NULL},
                 {"ladder", NULL},
                 {"torch", NULL}};

/* A slab of one block that floats in the air. */
static void floating_slab(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                          uint16_t *out)
{
    for (uint32_t k = 0; k < z->count; k++)
        for (uint32_t j = 0; j < y->count; j++)
            for (uint32_t i = 0; i < x->count; i++, out++)
                if (fabs(fwi_axis_at(x, i) - 16) < 8 && fabs(fwi_axis_at(y, j) - 48) < 8 &&
                    fabs(fwi_axis_at(z, k) - 16) < 8)
                    *out = *(const uint16_t *)user;
}

TEST(roofs_panes_and_rivers_show_from_afar_as_plain_cubes_and_thin_things_do_not)
{
    for (size_t n = 0; n < 2 * COUNT(far_cases); n++) {
        const struct far_case *c = &far_cases[n / 2];
        uint16_t block = FW_AIR;
        fw_world_desc desc = {.ground = FW_GROUND_BLOCKS};
        desc.blocks.source = (fw_block_source){floating_slab, &block, .max_height = 64};
        fw_world *world = make_world(desc);
        if (n & 1)
            block = block_named(world, c->name);
        else
            fill_with(world, box_from(8, 40, 8, 23, 55, 23), c->name);
        quarry q = quarry_open(world, (fw_view_desc){.distance = 300});
        const fw_camera camera = camera_at(16, 48, 170, 0, 0);
        quarry_load(&q, &camera);
        const census seen = count_quads(&q, world, c->seen_as ? c->seen_as : c->name);
        assert_int_equal(seen.near, 0);
        assert_int_equal(seen.far > 0, c->seen_as != NULL);
        quarry_close(&q);
        fw_world_destroy(world);
    }
}

TEST(a_map_shows_a_roof_and_a_stream_but_the_ground_under_a_torch)
{
    fw_world *world = make_world(flat_blocks());
    static const char *const row[] = {"air",
                                      "torch",
                                      "brick",
                                      "brick_stairs",
                                      "water",
                                      "water[level=2]",
                                      "fence[waterlogged=true]"};
    for (int i = 0; i < (int)COUNT(row); i++)
        fill_with(world, box_from(5 * i, 0, 0, 5 * i + 4, 0, 4), row[i]);
    enum { ACROSS = 5 * COUNT(row) };
    uint32_t pixels[5][ACROSS];
    assert_ok(
        fw_world_map(world, (fw_region){0, 0, ACROSS, 5}, ACROSS, 5, (uint8_t *)pixels, NULL));
    const uint32_t *middles = &pixels[2][2];
    assert_true(middles[0] == middles[5] && middles[10] == middles[15]);
    assert_true(middles[20] == middles[25] && middles[20] == middles[30]);
    assert_true(middles[0] != middles[10] && middles[0] != middles[20]);
    fw_world_destroy(world);
}

TEST(the_camera_is_in_a_liquid_exactly_when_it_is_under_the_surface_that_is_drawn)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, 0, -3, 0, 0, 3), "water");
    fill_with(world, box_from(1, 0, -3, 1, 0, 3), "water[level=4]");
    fill_with(world, box_from(2, 0, -3, 2, 0, 3), "water[level=2]");
    fill_with(world, box_from(6, 0, 0, 6, 0, 0), "lava");
    fill_with(world, box_from(8, 0, 0, 8, 0, 0), "fence[waterlogged=true]");
    static const struct {
        double x, y;
        const char *liquid;
    } eyes[] = {{0.5, 0.98, "water"}, {0.5, 1.02, NULL}, {1.5, 0.67, "water"}, {1.5, 0.71, NULL},
                {2.1, 0.33, "water"}, {2.9, 0.33, NULL}, {6.5, 0.9, "lava"},   {8.1, 0.9, "water"}};
    quarry q = quarry_open(world, (fw_view_desc){.distance = 40});
    for (size_t n = 0; n < COUNT(eyes); n++) {
        const fw_camera camera = camera_at(eyes[n].x, eyes[n].y, 0.5, 0, 0);
        quarry_load(&q, &camera);
        const fw_sea *sea = &q.frame->sea;
        assert_int_equal(sea->underwater, eyes[n].liquid != NULL);
        assert_string_equal(sea->liquid ? sea->liquid->full_name : "",
                            eyes[n].liquid ? eyes[n].liquid : "");
    }
    quarry_close(&q);
    fw_world_destroy(world);
}

typedef struct layering {
    const fw_registry *registry;
    double eye[3], direction[3];
    double last;
    int crossed;
} layering;

/* How far along the ray it meets the front of a triangle, or 0. */
static double meet(const layering *l, double corners[4][3], int second)
{
    const double *a = corners[0], *b = corners[second], *c = corners[second + 1], *d = l->direction;
    double normal[3], facing = 0, gap = 0;
    for (int k = 0; k < 3; k++) {
        const int u = (k + 1) % 3, v = (k + 2) % 3;
        normal[k] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        facing += normal[k] * d[k];
        gap += normal[k] * a[k];
    }
    const double *ring[4] = {a, b, c, a};
    for (int edge = 0; edge < 3; edge++) {
        const double *p = ring[edge], *q = ring[edge + 1];
        double side = 0;
        for (int k = 0; k < 3; k++)
            side += d[k] * (p[(k + 1) % 3] * q[(k + 2) % 3] - p[(k + 2) % 3] * q[(k + 1) % 3]);
        if (side >= 0)
            return 0;
    }
    return facing < 0 && gap < 0 ? gap / facing : 0;
}

static void cross_quad(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    layering *l = user;
    if (l->registry->types[quad->block].look != FW_LOOK_TRANSLUCENT || scale > 1)
        return;
    fw_corner corners[4];
    fw_quad_shape_corners(quad, l->registry, corners);
    const double cell[3] = {corner.x, corner.y, corner.z};
    double from_eye[4][3];
    for (int n = 0; n < 12; n++)
        from_eye[n / 3][n % 3] =
            cell[n % 3] - quad->position[n % 3] + corners[n / 3].position[n % 3] - l->eye[n % 3];
    const double t = fmax(meet(l, from_eye, 1), meet(l, from_eye, 2));
    if (t == 0)
        return;
    assert_true(t <= l->last + 0.1); /* waterlogged cells are slightly inset */
    l->last = t;
    l->crossed++;
}

TEST(panes_glass_and_flowing_water_are_listed_from_back_to_front_along_every_ray)
{
    static const char *const names[] = {"glass_pane",
                                        "glass_pane",
                                        "glass_pane[waterlogged=true]",
                                        "glass",
                                        "water[level=5]",
                                        "water[level=2]",
                                        "water",
                                        "air",
                                        "air"};
    fw_world *world = make_world(flat_blocks());
    uint64_t dice = 5;
    const fw_block_box heap = box_from(-3, 30, -3, 2, 33, 2);
    EACH_BLOCK(heap)
    fill_with(world, box_from(x, y, z, x, y, z), names[random_below(&dice, COUNT(names))]);
    quarry q = quarry_open(world, (fw_view_desc){.distance = 24, .detail_distance = 24});
    int crossed = 0;
    for (int n = 0; n < 60; n++) {
        const fw_camera camera =
            camera_at(random_between(&dice, -5, 5), random_between(&dice, 28, 36),
                      random_between(&dice, -5, 5), 0, 0);
        quarry_load(&q, &camera);
        for (int ray = 0; ray < 40; ray++) {
            const fw_vec3 eye = camera.position;
            layering l = {fw_world_registry(world), {eye.x, eye.y, eye.z}, .last = INFINITY};
            for (int k = 0; k < 3; k++)
                l.direction[k] = random_between(&dice, -2, 2) + (k == 1 ? 32 : 0) - l.eye[k];
            const double length = hypot(hypot(l.direction[0], l.direction[1]), l.direction[2]);
            for (int k = 0; k < 3; k++)
                l.direction[k] /= length;
            quarry_visit(&q, cross_quad, &l);
            crossed += l.crossed;
        }
    }
    assert_true(crossed > 5000);
    quarry_close(&q);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_of_shapes_with_hundreds_of_faces_keeps_them_all),
        cmocka_unit_test(
            roofs_panes_and_rivers_show_from_afar_as_plain_cubes_and_thin_things_do_not),
        cmocka_unit_test(a_map_shows_a_roof_and_a_stream_but_the_ground_under_a_torch),
        cmocka_unit_test(
            the_camera_is_in_a_liquid_exactly_when_it_is_under_the_surface_that_is_drawn),
        cmocka_unit_test(
            panes_glass_and_flowing_water_are_listed_from_back_to_front_along_every_ray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
