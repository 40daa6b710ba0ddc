#include "support/test.h"

#include "support/hooks.h"

enum { MOST_BLOCKS = 70 * 40 * 40 };

static uint16_t blocks[MOST_BLOCKS];
static uint8_t seen[MOST_BLOCKS]; /* a bit for each face */
static fw_block_look looks[400];

static int index_of(const fw_volume *v, const int at[3])
{
    const bool inside =
        (uint32_t)at[0] < v->size_x && (uint32_t)at[1] < v->size_y && (uint32_t)at[2] < v->size_z;
    return inside ? (at[2] * (int)v->size_y + at[1]) * (int)v->size_x + at[0] : -1;
}

static uint16_t block_at(const fw_volume *v, const int at[3])
{
    return index_of(v, at) < 0 ? 0 : v->blocks[index_of(v, at)];
}

static fw_block_look look_at(const fw_volume *v, const int at[3])
{
    const uint16_t block = block_at(v, at);
    return !block ? FW_LOOK_INVISIBLE : block < v->look_count ? v->looks[block] : FW_LOOK_OPAQUE;
}

/* The plain rule: a bit for each face that the block shows. */
static unsigned faces_of(const fw_volume *v, const int at[3])
{
    const int sizes[3] = {(int)v->size_x, (int)v->size_y, (int)v->size_z};
    for (int k = 0; k < 3; k++)
        if (v->has_border && (at[k] == 0 || at[k] == sizes[k] - 1))
            return 0;
    const fw_block_look look = look_at(v, at);
    unsigned faces = look == FW_LOOK_CROSS ? 3 << FW_FACE_CROSS_A : 0;
    for (int face = 0; face < 6 && look < FW_LOOK_CROSS; face++) {
        int front[3] = {at[0], at[1], at[2]};
        front[face / 2] += face & 1 ? 1 : -1;
        const bool within = block_at(v, front) == block_at(v, at);
        faces |= (unsigned)(look_at(v, front) != FW_LOOK_OPAQUE && !within) << face;
    }
    return faces;
}

/* Of the face's corner that lies towards `corner`, a corner of its quad. */
static int occlusion_of(const fw_volume *v, const int at[3], const fw_quad *quad,
                        const fw_corner *corner)
{
    const int axis = quad->face / 2, a = (axis + 1) % 3, b = (axis + 2) % 3;
    bool walls[4] = {0};
    for (int n = 0; n < 4; n++) {
        int next[3] = {at[0], at[1], at[2]};
        next[axis] += quad->face & 1 ? 1 : -1;
        next[a] += n & 1 ? (corner->position[a] > (float)quad->position[a] ? 1 : -1) : 0;
        next[b] += n & 2 ? (corner->position[b] > (float)quad->position[b] ? 1 : -1) : 0;
        walls[n] = look_at(v, next) <= FW_LOOK_CUT_OUT;
    }
    const bool shut = (walls[1] && walls[2]) || (walls[0] && walls[3]);
    return v->no_ambient_occlusion ? 0 : shut ? 3 : walls[0] + walls[1] + walls[2] + walls[3];
}

static void check_shape(const fw_quad *quad, const fw_corner c[4])
{
    const int axis = quad->face / 2, a = (axis + 1) % 3, b = (axis + 2) % 3;
    const double area = quad->size[a] * quad->size[b];
    for (int k = 1; k < 3; k++) {
        const float *p = c[0].position, *q = c[k].position, *r = c[k + 1].position;
        assert_true(q[axis] == (float)(quad->position[axis] + (quad->face & 1)));
        assert_near((q[a] - p[a]) * (r[b] - p[b]) - (q[b] - p[b]) * (r[a] - p[a]),
                    quad->face & 1 ? area : -area, 0);
        /* With v running down, a texture that is not mirrored turns the other way. */
        assert_near((c[k].uv[0] - c[0].uv[0]) * (c[k + 1].uv[1] - c[0].uv[1]) -
                        (c[k].uv[1] - c[0].uv[1]) * (c[k + 1].uv[0] - c[0].uv[0]),
                    -area, 0);
    }
    assert_true(c[0].occlusion + c[2].occlusion <= c[1].occlusion + c[3].occlusion);

    /* Shading may vary only across a single block, or it would be stretched. */
    for (int k = 0; k < 4; k++) {
        const fw_corner *next = &c[(k + 1) % 4];
        const float length = fabsf(next->position[a] - c[k].position[a]) +
                             fabsf(next->position[b] - c[k].position[b]);
        assert_true(length == 1 || next->occlusion == c[k].occlusion);
    }
}

static void check_quad(const fw_volume *v, const fw_quad *quad)
{
    fw_corner corners[4];
    fw_quad_corners(quad, corners);
    if (quad->face < FW_FACE_CROSS_A)
        check_shape(quad, corners);
    for (int n = 0; n < quad->size[0] * quad->size[1] * quad->size[2]; n++) {
        const int at[3] = {quad->position[0] + n % quad->size[0],
                           quad->position[1] + n / quad->size[0] % quad->size[1],
                           quad->position[2] + n / quad->size[0] / quad->size[1]};
        assert_true(index_of(v, at) >= 0 && block_at(v, at) == quad->block);
        assert_false(seen[index_of(v, at)] & 1 << quad->face);
        seen[index_of(v, at)] |= 1 << quad->face;
        for (int k = 0; k < 4 && quad->face < FW_FACE_CROSS_A; k++)
            assert_int_equal(corners[k].occlusion, occlusion_of(v, at, quad, &corners[k]));
    }
}

static size_t check_volume(fw_mesher *mesher, const fw_volume *v)
{
    const fw_quad *quads;
    size_t count;
    assert_ok(fw_mesher_run(mesher, v, &quads, &count, NULL));
    memset(seen, 0, sizeof seen);
    for (size_t i = 0; i < count; i++)
        check_quad(v, &quads[i]);
    for (uint32_t n = 0; n < v->size_x * v->size_y * v->size_z; n++) {
        const int at[3] = {(int)(n % v->size_x), (int)(n / v->size_x % v->size_y),
                           (int)(n / v->size_x / v->size_y)};
        assert_int_equal(seen[n], faces_of(v, at));
    }
    return count;
}

static fw_mesher *make_mesher(bool no_simd)
{
    fw_mesher *mesher;
    assert_ok(fw_mesher_create(&(fw_mesher_desc){.no_simd = no_simd}, &mesher, NULL));
    return mesher;
}

static int roll(uint64_t *dice, int count)
{
    return (int)random_between(dice, 0, count);
}

/* Overlapping boxes give large faces to merge, and stray blocks the flaws that break them up. */
static void scribble(const fw_volume *v, uint64_t *dice, int kinds, int boxes, double strays)
{
    const int sizes[3] = {(int)v->size_x, (int)v->size_y, (int)v->size_z};
    memset(blocks, 0, sizeof blocks);
    for (; boxes > 0; boxes--) {
        int low[3], size[3];
        for (int k = 0; k < 3; k++) {
            size[k] = 1 + roll(dice, sizes[k] * 2 / 3 + 1);
            low[k] = roll(dice, sizes[k] + size[k]) - size[k];
        }
        const uint16_t block = (uint16_t)roll(dice, kinds);
        for (int n = 0; n < size[0] * size[1] * size[2]; n++) {
            const int at = index_of(v, (int[]){low[0] + n % size[0], low[1] + n / size[0] % size[1],
                                               low[2] + n / size[0] / size[1]});
            if (at >= 0)
                blocks[at] = block;
        }
    }
    for (int n = 0; n < sizes[0] * sizes[1] * sizes[2]; n++)
        if (random_between(dice, 0, 1) < strays)
            blocks[n] = roll(dice, 3) ? (uint16_t)roll(dice, kinds) : 0;
}

/* Rock below and air above, whose layers the mesher skips. */
static void bury(const fw_volume *v, uint64_t *dice)
{
    const uint32_t low = (uint32_t)roll(dice, 34), high = low + (uint32_t)roll(dice, 20);
    looks[1] = FW_LOOK_OPAQUE;
    for (uint32_t n = 0; n < v->size_x * v->size_y * v->size_z; n++) {
        const uint32_t y = n / v->size_x % v->size_y;
        blocks[n] = y < low ? 1 : y < high ? blocks[n] : 0;
    }
}

static void assert_same_quads(fw_mesher *const meshers[2], const fw_volume *v)
{
    const fw_quad *quads[2];
    size_t counts[2];
    for (int i = 0; i < 2; i++)
        assert_ok(fw_mesher_run(meshers[i], v, &quads[i], &counts[i], NULL));
    assert_int_equal(counts[0], counts[1]);
    assert_true(!counts[0] || memcmp(quads[0], quads[1], counts[0] * sizeof(fw_quad)) == 0);
}

TEST(quads_cover_exactly_the_faces_of_a_plain_loop_with_the_same_blocks_and_shading)
{
    fw_mesher *meshers[2] = {make_mesher(false), make_mesher(true)};
    uint64_t dice = 11;
    for (int round = 0; round < 240; round++) {
        static const int kinds[] = {2, 7, 40, 400, 65536};
        static const double strays[] = {0, 0.01, 0.2, 1};
        for (size_t i = 0; i < COUNT(looks); i++)
            looks[i] = roll(&dice, 2) ? FW_LOOK_OPAQUE : (fw_block_look)roll(&dice, 5);
        const int kind_count = kinds[round % 5];
        fw_volume v = {.blocks = blocks,
                       .size_x = (uint32_t)roll(&dice, 71),
                       .size_y = (uint32_t)roll(&dice, 41),
                       .size_z = (uint32_t)roll(&dice, 41),
                       .has_border = round % 3 > 0,
                       .looks = looks,
                       .look_count = kind_count < 400 ? (uint32_t)kind_count : 400,
                       .no_ambient_occlusion = round & 4};
        if (round % 3 == 2)
            v.size_x = v.size_y = v.size_z = 34;
        scribble(&v, &dice, kind_count, 60, strays[round % 4]);
        if (roll(&dice, 2))
            bury(&v, &dice);
        v.look_count = roll(&dice, 4) ? v.look_count : 0;
        check_volume(meshers[0], &v);
        assert_same_quads(meshers, &v);
    }
    fw_mesher_destroy(meshers[0]);
    fw_mesher_destroy(meshers[1]);
}

TEST(plain_shapes_take_the_fewest_quads_and_the_worst_case_fits)
{
    fw_mesher *mesher = make_mesher(false);
    fw_volume v = {blocks, 32, 32, 32, .looks = looks, .look_count = 3};
    looks[1] = FW_LOOK_OPAQUE;
    looks[2] = FW_LOOK_CUT_OUT;
    for (int n = 0; n < 32 * 32 * 32; n++)
        blocks[n] = 1;
    assert_int_equal(check_volume(mesher, &v), 6);
    v.has_border = true;
    assert_int_equal(check_volume(mesher, &v), 0);

    v.has_border = false;
    looks[1] = FW_LOOK_CUT_OUT;
    for (int n = 0; n < 32 * 32 * 32; n++)
        blocks[n] = 1 + ((n + n / 32 + n / 1024) & 1);
    assert_int_equal(check_volume(mesher, &v), 6 * 32 * 32 * 32);
    fw_mesher_destroy(mesher);
}

TEST(glass_water_and_glass_keep_every_layer_across_a_chunk_border)
{
    fw_mesher *mesher = make_mesher(false);
    const fw_volume v = {blocks, 40, 1, 1, .looks = looks, .look_count = 3};
    looks[1] = looks[2] = FW_LOOK_TRANSLUCENT;
    memset(blocks, 0, sizeof blocks);
    blocks[30] = blocks[33] = 1;
    blocks[31] = blocks[32] = 2;
    check_volume(mesher, &v);
    assert_true((seen[30] & 3) == 3 && (seen[33] & 3) == 3);
    assert_true((seen[31] & 3) == 1 << FW_FACE_WEST && (seen[32] & 3) == 1 << FW_FACE_EAST);
    fw_mesher_destroy(mesher);
}

TEST(bad_volumes_and_lack_of_memory_get_an_error)
{
    heap h = {.failing_call = 2};
    fw_mesher *mesher;
    const fw_quad *quads;
    size_t count;
    fw_error error;
    assert_ok(fw_mesher_create(&(fw_mesher_desc){.allocator = heap_allocator(&h)}, &mesher, NULL));
    blocks[0] = 1;
    fw_volume v = {blocks, 1, 1, 1, .looks = looks};
    assert_int_equal(fw_mesher_run(mesher, &v, &quads, &count, NULL), FW_ERROR_OUT_OF_MEMORY);
    assert_int_equal(check_volume(mesher, &v), 6);

    v.look_count = 2;
    looks[1] = (fw_block_look)9;
    assert_int_not_equal(fw_mesher_run(mesher, &v, &quads, &count, &error), FW_OK);
    assert_contains(error.message, "block 1");
    v.size_y = 70000;
    assert_int_equal(fw_mesher_run(mesher, &v, &quads, &count, NULL), FW_ERROR_LIMIT);
    assert_int_equal(count, 0);
    fw_mesher_destroy(mesher);
    assert_int_equal(h.blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            quads_cover_exactly_the_faces_of_a_plain_loop_with_the_same_blocks_and_shading),
        cmocka_unit_test(plain_shapes_take_the_fewest_quads_and_the_worst_case_fits),
        cmocka_unit_test(glass_water_and_glass_keep_every_layer_across_a_chunk_border),
        cmocka_unit_test(bad_volumes_and_lack_of_memory_get_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
