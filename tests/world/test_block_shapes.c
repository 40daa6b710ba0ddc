/* The geometry of shapes, their joins, and the rays and heights that follow it. */
#include "support/scatter_blocks.h"

#include "base/maths.h"
#include "support/hooks.h"
#include "support/worlds.h"

static fw_world *world_with(const fw_block_desc *types, uint32_t count)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks.types = types;
    desc.blocks.type_count = count;
    return make_world(desc);
}

static bool holds(const fw_block_geometry *g, double x, double y, double z)
{
    for (const fw_shape_box *b = g->boxes; b < g->boxes + g->box_count; b++)
        if (x > b->low[0] && x < b->high[0] && y > b->low[1] && y < b->high[1] && z > b->low[2] &&
            z < b->high[2])
            return true;
    return false;
}

static bool holds_voxel(const fw_block_geometry *g, const int at[3])
{
    return holds(g, (at[0] + 0.5) / 16, (at[1] + 0.5) / 16, (at[2] + 0.5) / 16);
}

static int count_faces_at(const fw_block_geometry *g, const int voxel[3], int side)
{
    int count = 0;
    for (const fw_shape_face *f = g->faces; f < g->faces + g->face_count; f++) {
        bool on = f->normal[side / 2] == (side % 2 ? 1.f : -1.f);
        for (int k = 0; on && k < 3; k++) {
            const float at = ((float)voxel[k] + (k == side / 2 ? (float)(side % 2) : 0.5f)) / 16;
            on = at >= fminf(f->corners[0][k], f->corners[2][k]) &&
                 at <= fmaxf(f->corners[0][k], f->corners[2][k]);
        }
        const bool on_cell = voxel[side / 2] == 15 * (side % 2);
        assert_true(!on || f->side == (on_cell ? side : FW_NO_SIDE));
        count += on;
    }
    return count;
}

/* In a grid of sixteenths, each open side of a voxel has one face, and no other side has any. */
static void check_against_voxels(const fw_block_geometry *g)
{
    int closed[6] = {0};
    for (int n = 0; n < 4096 * 6; n++) {
        const int side = n % 6, voxel[3] = {n / 6 % 16, n / 96 % 16, n / 1536};
        int beyond[3] = {voxel[0], voxel[1], voxel[2]};
        beyond[side / 2] += side % 2 ? 1 : -1;
        const bool open = holds_voxel(g, voxel) && !holds_voxel(g, beyond);
        assert_int_equal(count_faces_at(g, voxel, side), open);
        closed[side] += open && voxel[side / 2] == 15 * (side % 2);
    }
    for (int side = 0; side < 6; side++)
        assert_int_equal(g->full_sides >> side & 1, closed[side] == 256);
}

TEST(the_faces_of_a_shape_are_the_outside_of_its_boxes)
{
    uint64_t dice = 5;
    fw_shape_box boxes[12];
    for (size_t n = 0; n < 3 * COUNT(boxes); n++) {
        const float low = floorf((float)random_between(&dice, 0, 7));
        boxes[n / 3].low[n % 3] = low / 8;
        boxes[n / 3].high[n % 3] = floorf((float)random_between(&dice, low + 1, 9)) / 8;
    }
    fw_world *world =
        world_with(&(fw_block_desc){"heap", .boxes = boxes, .box_count = COUNT(boxes)}, 1);
    static const char *const names[] = {"heap",
                                        "heap[facing=east]",
                                        "planks_slab[half=top]",
                                        "planks_stairs[facing=west]",
                                        "planks_stairs[half=top]",
                                        "fence",
                                        "glass_pane",
                                        "door[facing=east,hinge=right]",
                                        "door[open=true]",
                                        "chest[facing=south]",
                                        "oak_log[axis=x]",
                                        "oak_log[axis=z]"};
    for (size_t n = 0; n < COUNT(names); n++) {
        const fw_block_type *type = &fw_world_registry(world)->types[block_named(world, names[n])];
        for (uint32_t variant = 0; variant < type->variant_count; variant++)
            check_against_voxels(&type->variants[variant]);
    }
    fw_world_destroy(world);
}

static const fw_block_geometry *geometry_at(const fw_world *world, int x, int y, int z)
{
    return fw_world_block_geometry(world, (fw_block_place){x, y, z});
}

/* The upper quarters that stairs have, as a text: north-west, north-east, south-west, south-east.
 */
static void assert_steps(const fw_world *world, int x, int z, const char *expected)
{
    char steps[5] = "";
    for (int n = 0; n < 4; n++)
        steps[n] = holds(geometry_at(world, x, 0, z), n & 1 ? 0.7 : 0.3, 0.7, n & 2 ? 0.7 : 0.3)
                       ? '#'
                       : '.';
    assert_string_equal(steps, expected);
}

TEST(a_ring_of_stairs_has_outer_corners_if_it_rises_inwards_and_else_inner_ones)
{
    fw_world *world = make_world(flat_blocks());
    for (int inwards = 0; inwards < 2; inwards++) {
        fill_with(world, box_from(0, 0, 0, 0, 0, 2),
                  inwards ? "planks_stairs[facing=east]" : "planks_stairs[facing=west]");
        fill_with(world, box_from(2, 0, 0, 2, 0, 2),
                  inwards ? "planks_stairs[facing=west]" : "planks_stairs[facing=east]");
        put_block(world, 1, 0, 0, inwards ? "brick_stairs[facing=south]" : "brick_stairs");
        put_block(world, 1, 0, 2, inwards ? "brick_stairs" : "brick_stairs[facing=south]");
        assert_steps(world, 0, 0, inwards ? "...#" : "###.");
        assert_steps(world, 2, 0, inwards ? "..#." : "##.#");
        assert_steps(world, 0, 2, inwards ? ".#.." : "#.##");
        assert_steps(world, 2, 2, inwards ? "#..." : ".###");
        assert_steps(world, 0, 1, inwards ? ".#.#" : "#.#.");
    }
    put_block(world, 0, 0, -1, "planks_stairs[facing=east]"); /* the flight goes on */
    assert_steps(world, 0, 0, ".#.#");
    put_block(world, 1, 0, 2, "brick_stairs[half=top]");
    assert_steps(world, 0, 2, ".#.#");
    fw_world_destroy(world);
}

TEST(fences_and_panes_join_their_own_shape_and_whole_sides)
{
    static const struct {
        const char *name;
        bool fence, pane;
    } cases[] = {
        {"stone", true, true},   {"glass", true, true},         {"oak_log[axis=z]", true, true},
        {"fence", true, false},  {"glass_pane", false, true},   {"water", false, false},
        {"poppy", false, false}, {"planks_slab", false, false}, {"air", false, false}};
    fw_world *world = make_world(flat_blocks());
    for (size_t n = 0; n < 4 * COUNT(cases); n++) {
        const int dx = (n % 4 == 1) - (n % 4 == 0), dz = (n % 4 == 3) - (n % 4 == 2);
        fill_with(world, box_from(-1, 0, -1, 1, 1, 1), "air");
        put_block(world, 0, 0, 0, "fence");
        put_block(world, 0, 1, 0, "glass_pane");
        fill_with(world, box_from(dx, 0, dz, dx, 1, dz), cases[n / 4].name);
        for (int y = 0; y < 2; y++) {
            const fw_block_geometry *g = geometry_at(world, 0, y, 0);
            assert_int_equal(holds(g, 0.5 + 0.45 * dx, 0.8, 0.5 + 0.45 * dz),
                             y ? cases[n / 4].pane : cases[n / 4].fence);
            assert_false(holds(g, 0.5 - 0.45 * dx, 0.8, 0.5 - 0.45 * dz));
        }
    }
    fw_world_destroy(world);
}

TEST(a_lying_log_shows_its_rings_at_its_ends_and_its_bark_along_it)
{
    fw_world *world = make_world(flat_blocks());
    for (int axis = 0; axis < 3; axis += 2) {
        const fw_block_type *type =
            &fw_world_registry(world)
                 ->types[block_named(world, axis ? "oak_log[axis=z]" : "oak_log[axis=x]")];
        for (const fw_shape_face *f = type->variants->faces; f < type->variants->faces + 6; f++) {
            const bool end = f->side / 2 == axis;
            assert_int_equal(f->texture, f->side);
            assert_string_equal(type->tiles[f->texture]->name, end ? "oak_log_top" : "oak_log");
            for (int n = 1; !end && n < 4; n++)
                assert_int_equal(f->uv[n][1] != f->uv[0][1],
                                 f->corners[n][axis] != f->corners[0][axis]);
        }
    }
    fw_world_destroy(world);
}

TEST(a_model_that_only_rounding_puts_outside_the_cell_stays_in_place)
{
    const fw_model_vertex vertices[] = {{.position = {-4e-8f, 0.75f, 0}},
                                        {.position = {0.5f, 0.75f, 0}},
                                        {.position = {0.5f, 1.0000001f, 0.25f}}};
    const uint32_t indices[] = {0, 1, 2};
    const fw_model model = {vertices, COUNT(vertices), {indices}, .index_counts = {COUNT(indices)}};
    fw_world *world = world_with(&(fw_block_desc){"bracket", .model = &model}, 1);
    const fw_shape_box *box =
        fw_world_registry(world)->types[block_named(world, "bracket")].variants->boxes;
    assert_memory_equal(box, (&(fw_shape_box){{0, 0.75f, 0}, {0.5f, 1, 0.25f}}), sizeof *box);
    fw_world_destroy(world);
}

TEST(a_model_is_fitted_to_the_cell_and_keeps_its_colours)
{
    const fw_model_vertex vertices[] = {
        {{10, 5, 0}, .color = {255, 0, 0, 255}}, {{14, 5, 0}, .color = {255, 0, 0, 255}},
        {{14, 7, 0}, .color = {255, 0, 0, 255}}, {{10, 7, 0}, .color = {255, 0, 0, 255}},
        {{10, 5, 1}, .color = {0, 0, 255, 255}}, {{14, 5, 1}, .color = {0, 0, 255, 255}},
        {{14, 7, 1}, .color = {0, 0, 255, 255}}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6};
    const fw_model model = {vertices, COUNT(vertices), {indices}, .index_counts = {COUNT(indices)}};
    fw_world *world = world_with(&(fw_block_desc){"sign", .model = &model}, 1);
    const fw_registry *registry = fw_world_registry(world);
    const fw_block_type *type = &registry->types[block_named(world, "sign[facing=east]")];
    const fw_block_geometry *g = type->variants;
    assert_true(g->face_count == 2 && g->box_count == 1);
    assert_memory_equal(g->boxes, (&(fw_shape_box){{0.375f, 0, 0}, {0.625f, 0.5f, 1}}),
                        sizeof *g->boxes);
    assert_true(type->colors[FW_FACE_TOP][0] == 170 && type->colors[FW_FACE_TOP][2] == 85);
    for (int n = 0; n < 2; n++) {
        float cell[4];
        fw_atlas_uv(registry->atlas, type->tiles[g->faces[n].texture], 0, cell);
        const float side = (float)registry->atlas->side, *uv = g->faces[n].uv[0];
        const size_t x = (size_t)((cell[0] + cell[2] * uv[0]) * side),
                     y = (size_t)((cell[1] + cell[3] * uv[1]) * side);
        assert_memory_equal(registry->atlas->levels[0] + 4 * (y * registry->atlas->side + x),
                            vertices[4 * n].color, 4);
    }
    fw_world_destroy(world);

    static uint32_t many[3 * (FW_MAX_SHAPE_FACES + 1)];
    fw_model large = {vertices, COUNT(vertices), {many}, .index_counts = {COUNT(many)}};
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){&(fw_block_desc){"sign", .model = &large}, .type_count = 1};
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &world, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "1025 faces at its simplest; the limit is 1024");
    large.indices[1] = indices;
    large.index_counts[1] = COUNT(indices);
    fw_world_destroy(make_world(desc));
}

static double enter_box(const fw_ray *ray, fw_block_place at, fw_shape_box box)
{
    const double origin[] = {ray->origin.x - at.x, ray->origin.y - at.y, ray->origin.z - at.z};
    const double direction[] = {ray->direction.x, ray->direction.y, ray->direction.z};
    double enters = 0, leaves = ray->max_distance;
    for (int k = 0; k < 3; k++) {
        const double a = (box.low[k] - origin[k]) / direction[k],
                     b = (box.high[k] - origin[k]) / direction[k];
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    return enters <= leaves ? enters : (double)INFINITY;
}

typedef struct pile {
    fw_world *world;
    fw_block_box box;
    uint16_t *blocks;
    const fw_block_geometry *geometry[512];
} pile;

/* It lies across the corner of eight chunks, with a layer of air on top. */
static pile make_pile(uint64_t *dice)
{
    pile h = {make_world(flat_blocks()), .box = box_from(-4, 28, -4, 3, 35, 3)};
    scatter_blocks(h.world, box_from(-4, 28, -4, 3, 34, 3), 0.4, dice);
    h.blocks = read_blocks(h.world, h.box);
    EACH_BLOCK(h.box)
    h.geometry[place_in(h.box, x, y, z)] = geometry_at(h.world, x, y, z);
    return h;
}

static double try_every_box(const pile *h, const fw_ray *ray)
{
    const fw_block_type *types = fw_world_registry(h->world)->types;
    double nearest = INFINITY;
    EACH_BLOCK(h->box)
    {
        const fw_block_place at = {x, y, z};
        const fw_block_type *type = &types[h->blocks[place_in(h->box, x, y, z)]];
        const fw_block_geometry *g = h->geometry[place_in(h->box, x, y, z)];
        for (uint32_t n = 0;
             (type->solid || (ray->hits_passable && !type->liquid)) && n < g->box_count; n++)
            nearest = fmin(nearest, enter_box(ray, at, g->boxes[n]));
        if (!ray->hits_liquids || type->fluid == FW_AIR)
            continue;
        const bool full = type->fluid_falling ||
                          types[h->blocks[place_in(h->box, x, y + 1, z)]].fluid == type->fluid;
        const fw_shape_box liquid = {{0, 0, 0}, {1, full ? 1 : (float)type->fluid_level / 8, 1}};
        nearest = fmin(nearest, enter_box(ray, at, liquid));
    }
    return nearest;
}

static fw_ray ray_into_pile(uint64_t *dice)
{
    const fw_vec3 way = fwi_unit((fw_vec3){random_between(dice, -1, 1), random_between(dice, -1, 1),
                                           random_between(dice, -1, 1)});
    const fw_vec3 through = {random_between(dice, -4, 4), random_between(dice, 28, 35),
                             random_between(dice, -4, 4)};
    return (fw_ray){fwi_along(through, way, -15), way,
                    .max_distance = random_between(dice, 12, 20)};
}

TEST(thin_and_swept_rays_hit_the_nearest_box)
{
    uint64_t dice = 11;
    pile h = make_pile(&dice);
    int hits = 0, swept_alike = 0;
    for (int n = 0; n < 2000; n++) {
        fw_ray ray = ray_into_pile(&dice);
        ray.hits_passable = n & 1;
        ray.hits_liquids = n & 2;
        fw_hit hit, swept;
        assert_ok(fw_world_ray(h.world, &ray, &hit, NULL));
        const double expected = try_every_box(&h, &ray);
        assert_int_equal(hit.kind == FW_HIT_BLOCK, isfinite(expected));
        if (!hit.kind)
            continue;
        hits++;
        assert_near(hit.distance, expected, 1e-9);
        assert_int_equal(hit.block, fw_world_block(h.world, hit.place));
        assert_true(fwi_dot(hit.normal, ray.direction) < 0);
        if (n % 4)
            continue;
        const fw_vec3 p =
            fwi_along(hit.position, (fw_vec3){hit.place.x, hit.place.y, hit.place.z}, -1);
        const fw_vec3 in = fwi_along(p, hit.normal, -1e-6), out = fwi_along(p, hit.normal, 1e-6);
        const fw_block_geometry *g = fw_world_block_geometry(h.world, hit.place);
        assert_true(holds(g, in.x, in.y, in.z) && !holds(g, out.x, out.y, out.z));
        ray.radius = 0.001;
        assert_ok(fw_world_ray(h.world, &ray, &swept, NULL));
        assert_true(swept.kind && swept.distance < hit.distance);
        swept_alike += swept.distance > hit.distance - 0.05;
    }
    assert_true(hits > 1000 && swept_alike > 200);
    free(h.blocks);
    fw_world_destroy(h.world);
}

TEST(the_height_is_where_a_ray_from_above_lands)
{
    uint64_t dice = 12;
    pile h = make_pile(&dice);
    int partial = 0;
    for (int n = 0; n < 1000; n++) {
        const fw_ray ray = {{random_between(&dice, -4, 4), 50, random_between(&dice, -4, 4)},
                            .direction = {0, -1, 0}};
        fw_hit hit;
        assert_ok(fw_world_ray(h.world, &ray, &hit, NULL));
        assert_near(fw_world_height(h.world, ray.origin.x, ray.origin.z), hit.position.y, 1e-9);
        partial += hit.position.y != floor(hit.position.y);
    }
    assert_true(partial > 100);
    free(h.blocks);
    fw_world_destroy(h.world);
}

TEST(a_ray_from_under_water_sees_through_it)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, 0, 0, 4, 0, 0), "water");
    put_block(world, 6, 0, 0, "lava");
    fw_ray ray = {{0.5, 0.5, 0.5}, {1, 0, 0}, 20, .hits_liquids = true};
    fw_hit hit;
    assert_ok(fw_world_ray(world, &ray, &hit, NULL));
    assert_int_equal(hit.place.x, 6);
    ray.radius = 0.1;
    assert_int_equal(fw_world_ray(world, &ray, &hit, NULL), FW_ERROR_INVALID_ARGUMENT);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faces_of_a_shape_are_the_outside_of_its_boxes),
        cmocka_unit_test(
            a_ring_of_stairs_has_outer_corners_if_it_rises_inwards_and_else_inner_ones),
        cmocka_unit_test(fences_and_panes_join_their_own_shape_and_whole_sides),
        cmocka_unit_test(a_lying_log_shows_its_rings_at_its_ends_and_its_bark_along_it),
        cmocka_unit_test(a_model_that_only_rounding_puts_outside_the_cell_stays_in_place),
        cmocka_unit_test(a_model_is_fitted_to_the_cell_and_keeps_its_colours),
        cmocka_unit_test(thin_and_swept_rays_hit_the_nearest_box),
        cmocka_unit_test(the_height_is_where_a_ray_from_above_lands),
        cmocka_unit_test(a_ray_from_under_water_sees_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
