/* The quads of shapes and liquids, against rules that are stated for one cell at a time. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

enum { MOST_CELLS = 32 * 3 * 32, MOST_FACES = 128 };

static const fw_shape_box table_boxes[] = {{{0, 0.8f, 0}, {1, 1, 1}},
                                           {{0.3f, 0, 0.1f}, {0.7f, 0.8f, 0.6f}}};
static const fw_block_desc own_types[] = {
    {"table", .boxes = table_boxes, .box_count = COUNT(table_boxes)},
    {"glass_slab", FW_LOOK_TRANSLUCENT, .shape = FW_BLOCK_SLAB},
    {"bars", FW_LOOK_CUT_OUT, .shape = FW_BLOCK_PANE},
    {"oil", FW_LOOK_TRANSLUCENT, .passable = true, .liquid = true}};

static const fw_registry *registry;
static fw_volume volume;
static uint16_t blocks[MOST_CELLS];

/* What the quads show of each cell. */
static struct shown {
    bool faces[MOST_FACES]; /* of its shape */
    uint8_t sides;          /* of a cube, or of the liquid in it */
    float tops[2][2];       /* the liquid's height at each corner that a quad has, by z and x */
} shown[MOST_CELLS];

static fw_world *open_world(void)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){own_types, .type_count = COUNT(own_types)};
    fw_world *world = make_world(desc);
    registry = fw_world_registry(world);
    return world;
}

static fw_mesher *make_mesher(bool no_simd)
{
    fw_mesher *mesher;
    assert_ok(fw_mesher_create(&(fw_mesher_desc){.no_simd = no_simd}, &mesher, NULL));
    return mesher;
}

typedef struct cell {
    int at[3];
} cell;

static cell moved(cell c, int axis, int by)
{
    c.at[axis] += by;
    return c;
}

static cell across(cell c, int side)
{
    return moved(c, side / 2, side & 1 ? 1 : -1);
}

static int index_of(cell c)
{
    const bool inside = (uint32_t)c.at[0] < volume.size_x && (uint32_t)c.at[1] < volume.size_y &&
                        (uint32_t)c.at[2] < volume.size_z;
    return inside ? (c.at[2] * (int)volume.size_y + c.at[1]) * (int)volume.size_x + c.at[0] : -1;
}

static uint16_t block_at(cell c)
{
    return index_of(c) < 0 ? FW_AIR : blocks[index_of(c)];
}

static const fw_block_type *type_at(cell c)
{
    return &registry->types[block_at(c)];
}

static const fw_block_geometry *geometry_at(cell c)
{
    const uint16_t around[4] = {block_at(moved(c, 0, -1)), block_at(moved(c, 0, 1)),
                                block_at(moved(c, 2, -1)), block_at(moved(c, 2, 1))};
    return fw_block_variant(registry, block_at(c), around);
}

/* Whether a point, which is measured from the corner of `c`, lies in a box of the cell it is in. */
static const fw_block_type *type_filling(cell c, const double point[3])
{
    double within[3];
    for (int k = 0; k < 3; k++) {
        c.at[k] += (int)floor(point[k]);
        within[k] = point[k] - floor(point[k]);
    }
    const fw_block_geometry *geometry = geometry_at(c);
    for (uint32_t i = 0; i < geometry->box_count; i++) {
        bool inside = true;
        for (int k = 0; k < 3; k++)
            inside &=
                within[k] > geometry->boxes[i].low[k] && within[k] < geometry->boxes[i].high[k];
        if (inside)
            return type_at(c);
    }
    return NULL;
}

/* Only the sources of a liquid are cubes. */
static bool darkens(const fw_block_type *type)
{
    return type && type->look <= FW_LOOK_CUT_OUT &&
           (!type->liquid || type == &registry->types[type->base]);
}

/* Of the four eighths of a cell that lie in front of a corner. */
static int occlusion_at(cell c, const fw_corner *corner)
{
    const int axis = corner->normal[0] != 0 ? 0 : corner->normal[1] != 0 ? 1 : 2;
    bool walls[4];
    for (int n = 0; n < 4; n++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = corner->position[k] - (float)c.at[k] + corner->normal[k] / 4;
        point[(axis + 1) % 3] += n & 1 ? 0.25 : -0.25;
        point[(axis + 2) % 3] += n & 2 ? 0.25 : -0.25;
        walls[n] = darkens(type_filling(c, point));
    }
    const bool shut = (walls[0] && walls[3]) || (walls[1] && walls[2]);
    return shut ? 3 : walls[0] + walls[1] + walls[2] + walls[3];
}

static bool has_corners(const fw_shape_face *face, cell c, const fw_corner corners[4], int turn)
{
    bool same = true;
    for (int n = 0; n < 4; n++) {
        for (int k = 0; k < 3; k++)
            same &= corners[n].position[k] == (float)c.at[k] + face->corners[(n + turn) % 4][k] &&
                    corners[n].normal[k] == face->normal[k];
        for (int k = 0; k < 2; k++)
            same &= corners[n].uv[k] == face->uv[(n + turn) % 4][k];
    }
    return same;
}

static void record_shape(const fw_quad *quad, cell c, const fw_corner corners[4])
{
    const fw_block_geometry *geometry = geometry_at(c);
    for (uint32_t i = 0; i < geometry->face_count; i++) {
        const fw_shape_face *face = &geometry->faces[i];
        if (!has_corners(face, c, corners, 0) && !has_corners(face, c, corners, 1))
            continue;
        assert_int_equal(quad->face, face->texture);
        assert_false(shown[index_of(c)].faces[i]);
        shown[index_of(c)].faces[i] = true;
        return;
    }
    FAIL("a quad of %s is none of its faces", type_at(c)->full_name);
}

static void record_sides(const fw_quad *quad, cell first, const fw_corner corners[4])
{
    for (int n = 0; n < quad->size[0] * quad->size[1] * quad->size[2]; n++) {
        const cell c = {{first.at[0] + n % quad->size[0],
                         first.at[1] + n / quad->size[0] % quad->size[1],
                         first.at[2] + n / quad->size[0] / quad->size[1]}};
        assert_true(quad->block == block_at(c) || quad->block == type_at(c)->fluid);
        struct shown *s = &shown[index_of(c)];
        assert_false(s->sides >> quad->face & 1);
        s->sides |= (uint8_t)(1 << quad->face);
        for (int k = 0; quad->face == FW_FACE_TOP && k < 4; k++)
            s->tops[corners[k].position[2] > (float)first.at[2] + 0.5f]
                   [corners[k].position[0] > (float)first.at[0] + 0.5f] =
                corners[k].position[1] - (float)c.at[1];
    }
}

static void record(const fw_quad *quad, bool checks_shading)
{
    const cell c = {{quad->position[0], quad->position[1], quad->position[2]}};
    fw_corner corners[4], plain[4];
    fw_quad_shape_corners(quad, registry, corners);
    fw_quad_corners(quad, plain);
    const fw_block_type *type = &registry->types[quad->block];
    if (type->shape == FW_BLOCK_CUBE)
        record_sides(quad, c, corners);
    else
        record_shape(quad, c, corners);
    const bool is_of_halves = type->shape <= FW_BLOCK_STAIRS || type->shape == FW_BLOCK_LOG;
    for (int k = 0; k < 4; k++) {
        assert_int_equal(corners[k].occlusion, plain[k].occlusion);
        if (checks_shading && is_of_halves && !type->liquid && quad->face < FW_FACE_CROSS_A)
            assert_int_equal(corners[k].occlusion, occlusion_at(c, &corners[k]));
    }
}

static bool shows_side(cell c, int side)
{
    const fw_block_type *own = type_at(c), *front = type_at(across(c, side));
    const fw_block_type *cube = own->fluid ? &registry->types[own->fluid] : own;
    if (cube->shape != FW_BLOCK_CUBE || cube->look >= FW_LOOK_CROSS ||
        (own != cube && own->covers >> side & 1))
        return false;
    const bool is_source = own == cube;
    const bool is_buried =
        front->covers >> (side ^ 1) & 1 || (is_source && front->liquid && darkens(front));
    if (own->fluid)
        return !is_buried && front->fluid != own->fluid;
    const bool is_alike = front->shape == FW_BLOCK_CUBE ? front == own : front->base == own->base;
    return !is_buried && !(is_alike && front->variants->full_sides >> (side ^ 1) & 1);
}

/* A face may be left out only if something that hides it lies against every part of it. */
static void check_hidden_face(cell c, const fw_shape_face *face)
{
    assert_int_not_equal(face->side, FW_NO_SIDE);
    for (int n = 0; n < 16; n++) {
        const int row = n / 4;
        const double s = 0.03 + 0.31 * (n % 4), t = 0.03 + 0.31 * row;
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = face->corners[0][k] + s * (face->corners[1][k] - face->corners[0][k]) +
                       t * (face->corners[3][k] - face->corners[0][k]) + 0.001 * face->normal[k];
        const fw_block_type *front = type_filling(c, point);
        assert_true(front && (front->look == FW_LOOK_OPAQUE || front->base == type_at(c)->base));
    }
}

static void check_faces(cell c)
{
    const fw_block_geometry *geometry = geometry_at(c);
    assert_true(geometry->face_count <= MOST_FACES);
    for (uint32_t i = 0; i < geometry->face_count; i++) {
        const fw_shape_face *face = &geometry->faces[i];
        if (!shown[index_of(c)].faces[i]) {
            check_hidden_face(c, face);
        } else if (face->side != FW_NO_SIDE) {
            const fw_block_type *front = type_at(across(c, face->side));
            assert_false(front->covers >> (face->side ^ 1) & 1);
            assert_false(front == type_at(c) && face->side / 2 != 1 &&
                         (front->shape == FW_BLOCK_SLAB || front->shape == FW_BLOCK_PANE));
        }
    }
}

/* Where two cells of a liquid meet, no face lies between them, so their surfaces must meet. */
static void check_surface(cell c)
{
    const struct shown *own = &shown[index_of(c)];
    for (int side = 0; own->sides >> FW_FACE_TOP & 1 && side < 6; side++) {
        const cell next = across(c, side);
        if (side / 2 == 1 || type_at(next)->fluid != type_at(c)->fluid)
            continue;
        const struct shown *other = &shown[index_of(next)];
        const int near = side & 1, far = !near;
        for (int k = 0; k < 2; k++) {
            const float theirs = side < 2 ? other->tops[k][far] : other->tops[far][k];
            assert_near(side < 2 ? own->tops[k][near] : own->tops[near][k],
                        other->sides >> FW_FACE_TOP & 1 ? theirs : 1, 0.002);
        }
    }
}

static void check_cell(cell c)
{
    const struct shown *s = &shown[index_of(c)];
    const bool is_low = type_at(c)->fluid && s->sides >> FW_FACE_TOP & 1 &&
                        s->tops[0][0] + s->tops[0][1] + s->tops[1][0] + s->tops[1][1] < 3.99f;
    for (int side = 0; side < 6; side++)
        if ((side != FW_FACE_TOP || !is_low) && (s->sides >> side & 1) != shows_side(c, side))
            FAIL("side %d of %s is wrong beside %s", side, type_at(c)->full_name,
                 type_at(across(c, side))->full_name);
    assert_int_equal(s->sides >> FW_FACE_CROSS_A, type_at(c)->look == FW_LOOK_CROSS ? 3 : 0);
    check_faces(c);
    if (type_at(c)->fluid)
        check_surface(c);
}

static size_t check_volume(fw_mesher *mesher)
{
    const fw_quad *quads;
    size_t count;
    assert_ok(fw_mesher_run(mesher, &volume, &quads, &count, NULL));
    memset(shown, 0, (size_t)volume.size_x * volume.size_y * volume.size_z * sizeof *shown);

    /* A stair beyond a chunk's border may shade as if it were straight. */
    const bool is_one_chunk = volume.size_x <= 32 && volume.size_z <= 32;
    for (size_t i = 0; i < count; i++)
        record(&quads[i], is_one_chunk && !volume.no_ambient_occlusion);
    const fw_block_box all =
        box_from(0, 0, 0, (int)volume.size_x - 1, (int)volume.size_y - 1, (int)volume.size_z - 1);
    EACH_BLOCK(all)
    check_cell((cell){{x, y, z}});
    return count;
}

static void start_volume(uint32_t x, uint32_t y, uint32_t z)
{
    volume = (fw_volume){blocks, x, y, z, .registry = registry};
    memset(blocks, 0, sizeof blocks);
}

static uint16_t roll_state(const fw_world *world, const char *name, uint64_t *dice)
{
    const fw_block_type *type = &registry->types[block_named(world, name)];
    const int number = (int)random_between(dice, 0, type->state_count);
    return (uint16_t)(number ? type->first_state + number - 1 : type->base);
}

/* Each round has a few types, so that like meets like, and half of its cells repeat the last. */
static void scatter(const fw_world *world, uint64_t *dice, int round)
{
    static const char *const names[] = {"planks_stairs", "water", "planks_slab",  "lava",
                                        "fence",         "stone", "brick_stairs", "glass_pane",
                                        "oil",           "door",  "oak_leaves",   "table",
                                        "glass_slab",    "bars",  "ladder",       "torch",
                                        "oak_log",       "glass", "poppy",        "color:ff8800"};
    const char *chosen[4] = {names[round % (int)COUNT(names)], round & 2 ? "stone" : "air"};
    for (size_t i = 2; i < COUNT(chosen); i++)
        chosen[i] = names[random_below(dice, COUNT(names))];
    const double filled = round % 3 ? 0.9 : 0.05;
    for (uint32_t n = 1; n < volume.size_x * volume.size_y * volume.size_z; n++) {
        const double roll = random_between(dice, 0, 1);
        const bool is_floor = round % 3 == 0 && n / volume.size_x % volume.size_y == 0;
        blocks[n] = is_floor         ? block_named(world, round & 1 ? "water" : "stone")
                    : roll >= filled ? FW_AIR
                    : roll < filled / 3
                        ? blocks[n - 1]
                        : roll_state(world, chosen[(int)random_between(dice, 0, 6) % 4], dice);
    }
}

TEST(random_shapes_and_liquids_show_the_faces_and_shading_of_the_plain_rules)
{
    fw_world *world = open_world();
    fw_mesher *meshers[2] = {make_mesher(false), make_mesher(true)};
    uint64_t dice = 19;
    size_t total = 0;
    for (int round = 0; round < 120; round++) {
        static const uint32_t sizes[4][3] = {{40, 3, 9}, {12, 6, 12}, {8, 3, 40}, {7, 36, 7}};
        const uint32_t *size = sizes[(round + round / 20) % 4];
        start_volume(size[0], size[1], size[2]);
        volume.no_ambient_occlusion = round % 7 == 6;
        scatter(world, &dice, round);
        total += check_volume(meshers[round % 5 == 0]);
    }
    assert_true(total > 100000);
    fw_mesher_destroy(meshers[0]);
    fw_mesher_destroy(meshers[1]);
    fw_world_destroy(world);
}

TEST(a_stream_falls_evenly_across_a_chunk_border_and_thins_out_at_its_end)
{
    fw_world *world = open_world();
    fw_mesher *mesher = make_mesher(false);
    start_volume(38, 1, 3);
    for (int x = 0; x < 38; x++) {
        blocks[x] = blocks[2 * 38 + x] = block_named(world, "stone");
        const uint32_t level = x <= 28 ? FW_SOURCE_LEVEL : (uint32_t)(36 - x);
        blocks[38 + x] =
            x < 36 ? fw_liquid_block(registry, block_named(world, "water"), level, false) : FW_AIR;
    }
    check_volume(mesher);
    assert_near(shown[38 + 28].tops[0][1], 1, 0);
    for (int x = 29; x < 35; x++)
        assert_near(shown[38 + x].tops[1][1], (35.5 - x) / 8, 0);
    assert_near(shown[38 + 35].tops[0][1], 1.0 / 16, 0);
    fw_mesher_destroy(mesher);
    fw_world_destroy(world);
}

TEST(still_water_and_a_floor_stay_merged_around_a_shape)
{
    fw_world *world = open_world();
    fw_mesher *mesher = make_mesher(false);
    start_volume(32, 3, 32);
    for (int n = 0; n < 32 * 3 * 32; n++)
        blocks[n] = block_named(world, n / 32 % 3 ? "water" : "stone");
    const size_t plain = check_volume(mesher);
    assert_int_equal(plain, 11);
    blocks[index_of((cell){{9, 1, 9}})] = block_named(world, "fence[waterlogged=true]");
    assert_int_equal(check_volume(mesher), plain + 5);
    fw_mesher_destroy(mesher);
    fw_world_destroy(world);
}

TEST(an_id_beyond_the_registry_and_lack_of_memory_get_an_error)
{
    fw_world *world = open_world();
    heap h = {.failing_call = 2};
    fw_mesher *mesher;
    const fw_quad *quads;
    size_t count;
    fw_error error;
    assert_ok(fw_mesher_create(&(fw_mesher_desc){.allocator = heap_allocator(&h)}, &mesher, NULL));
    start_volume(2, 1, 1);
    blocks[0] = block_named(world, "planks_slab");
    assert_int_equal(fw_mesher_run(mesher, &volume, &quads, &count, NULL), FW_ERROR_OUT_OF_MEMORY);
    assert_int_equal(check_volume(mesher), 6);
    blocks[1] = 60000;
    assert_int_equal(fw_mesher_run(mesher, &volume, &quads, &count, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "block 60000");
    fw_mesher_destroy(mesher);
    assert_int_equal(h.blocks, 0);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_shapes_and_liquids_show_the_faces_and_shading_of_the_plain_rules),
        cmocka_unit_test(a_stream_falls_evenly_across_a_chunk_border_and_thins_out_at_its_end),
        cmocka_unit_test(still_water_and_a_floor_stay_merged_around_a_shape),
        cmocka_unit_test(an_id_beyond_the_registry_and_lack_of_memory_get_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
