/* A world packs its heightmap, and loses no bit of it. */
#include "support/hooks.h"
#include "support/test.h"
#include "support/worlds.h"

#include <float.h>

enum { MOST = 50 };

static float height_of_kind(int kind, uint32_t x, uint32_t z, uint64_t *dice)
{
    static const float extremes[] = {0, -0.0f, FLT_TRUE_MIN, -FLT_MIN, 1048576, -1048576, 1, 0.1f};
    switch (kind) {
    case 0:
        return 7;
    case 1:
        return (float)(x * 13) - (float)(z * 9);
    case 2:
        return (float)(900 + x * 0.37 - z * 1.1 + random_between(dice, 0, 0.1));
    case 3:
        return x == z ? -0.0f : (float)floor(random_between(dice, -1e6, 1e6));
    case 4:
        return (float)random_between(dice, -1, 1);
    default:
        return extremes[(int)random_between(dice, 0, 8)];
    }
}

TEST(every_height_comes_back_to_the_bit)
{
    const uint32_t sides[] = {2, 15, 16, 17, MOST};
    uint64_t dice = 1;
    for (int n = 0; n < 6 * 5 * 5; n++) {
        const uint32_t width = sides[n % 5], height = sides[n / 5 % 5];
        float heights[MOST * MOST], row[MOST];
        for (uint32_t i = 0; i < width * height; i++)
            heights[i] = height_of_kind(n / 25, i % width, i / width, &dice);
        fw_world *world =
            make_world((fw_world_desc){.heightmap = {heights, width, height, 1, 1, NULL}});
        const fw_heightmap *map = &fw_world_description(world)->heightmap;
        for (uint32_t z = 0; z < height; z++) {
            assert_true(fw_heightmap_row(map, z, row));
            assert_memory_equal(row, &heights[z * width], width * sizeof *row);
        }
        assert_false(fw_heightmap_row(map, height, row));
        fw_world_destroy(world);
    }
}

TEST(worlds_share_heights_only_if_they_share_an_allocator)
{
    heap h = {0};
    fw_world_desc desc = surveyed_land();
    desc.allocator = heap_allocator(&h);
    fw_world *first = make_world(desc);
    const uint64_t fingerprint = fw_world_fingerprint(first);
    desc = *fw_world_description(first);
    fw_world *sharing = make_world(desc);
    desc.allocator = (fw_allocator){0};
    fw_world *apart = make_world(desc);
    assert_ptr_equal(fw_world_description(sharing)->heightmap.packed, desc.heightmap.packed);

    desc.heightmap.width++;
    fw_world *refused;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &refused, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "its packed heights are 40 by 31");

    fw_world_destroy(first);
    assert_int_equal(fw_world_fingerprint(sharing), fingerprint);
    fw_world_destroy(sharing);
    assert_int_equal(h.blocks, 0);
    assert_int_equal(fw_world_fingerprint(apart), fingerprint);
    fw_world_destroy(apart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_height_comes_back_to_the_bit),
        cmocka_unit_test(worlds_share_heights_only_if_they_share_an_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
