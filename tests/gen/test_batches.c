/* Samples that are packed into whole vectors have the bits that they would have alone. */
#include "support/hooks.h"
#include "support/test.h"
#include "support/worlds.h"

#include "world/world.h"

static fw_world *make_cliffs(bool no_simd, double wavelength, bool island)
{
    return make_world(
        (fw_world_desc){.seed = 3,
                        .ground = FW_GROUND_BLOCKS,
                        .size = island ? 9000 : 0,
                        .terrain = {.wavelength = wavelength, .cliffs = 70, .island = island},
                        .blocks = {.caves = 1, .overhangs = 9, .biome_size = 600, .plants = 0.3},
                        .no_simd = no_simd});
}

TEST(a_height_does_not_depend_on_the_grid_around_it)
{
    enum { WIDE = 35, LONG = 131 };
    for (int n = 0; n < 8; n++) {
        /* At the short wavelength, the far grid's lattice cells do not fit in 32 bits. */
        fw_world *world = make_cliffs(n & 1, n & 2 ? 50 : 4000, false);
        const fwi_generator *g = world->generator;
        const fw_axis x = {0.5, 1, n & 4 ? 900000000 : -20, WIDE}, z = {0.5, 1, -70, LONG};
        float grid[WIDE * LONG];
        assert_true(g->ops->heights(g, &x, &z, grid));
        for (uint32_t i = 0; i < WIDE * LONG; i += 13) {
            float alone;
            assert_true(g->ops->heights(g, &(fw_axis){0.5, 1, x.first + i % WIDE, 1},
                                        &(fw_axis){0.5, 1, z.first + i / WIDE, 1}, &alone));
            assert_memory_equal(&alone, &grid[i], sizeof alone);
        }
        fw_world_destroy(world);
    }
}

static void assert_same_column(const fwi_column *a, const fwi_column *b)
{
    assert_true(a->metres == b->metres && a->height == b->height && a->gradient == b->gradient);
    assert_true(a->overhang == b->overhang && a->cave_roof == b->cave_roof);
    assert_true(a->surface == b->surface && a->plant == b->plant && a->biome == b->biome);
}

TEST(footings_are_the_columns_at_their_places)
{
    uint64_t dice = 1;
    for (uint32_t count = 1; count <= FWI_MOST_FOOTINGS; count++) {
        fw_world *world = make_cliffs(count % 5 == 0, count % 7 ? 4000 : 50, count % 3 == 0);
        const fwi_generator *g = world->generator;
        const double spread = count % 2 ? 100 : count % 4 ? 4000 : 1e9;
        fwi_column_place places[FWI_MOST_FOOTINGS];
        fwi_column footings[FWI_MOST_FOOTINGS], column;
        for (uint32_t i = 0; i < count; i++)
            places[i] = (fwi_column_place){(int64_t)random_between(&dice, -spread, spread),
                                           (int64_t)random_between(&dice, -spread, spread)};
        assert_true(g->ops->footings(g, places, count, footings));
        for (uint32_t i = 0; i < count; i++) {
            const int64_t x = places[i].x, z = places[i].z;
            assert_true(g->ops->columns(g, &(fwi_cells){{x, 0, z}, {x + 1, 1, z + 1}, 0}, &column));
            assert_same_column(&footings[i], &column);
        }
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_height_does_not_depend_on_the_grid_around_it),
        cmocka_unit_test(footings_are_the_columns_at_their_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
