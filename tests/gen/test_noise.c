#include "support/test.h"

#include <farwood/noise.h>

static fw_axis random_axis(uint64_t *dice, uint32_t most)
{
    const double reach = random_between(dice, 0, 1) < 0.3 ? 1e9 : 300;
    return (fw_axis){random_between(dice, -reach, reach), random_between(dice, -3, 9),
                     (int64_t)random_between(dice, -50, 50),
                     (uint32_t)random_between(dice, 1, most)};
}

TEST(grids_equal_points_to_the_bit)
{
    uint64_t dice = 1;
    static float values[300 * 150 + 1];
    for (int round = 0; round < 64; round++) {
        const fw_noise noise = {.seed = (uint64_t)round,
                                .kind = (fw_noise_kind)(round & 1),
                                .frequency = pow(10, random_between(&dice, -3, 0.5)),
                                .octaves = round & 2 ? 1 : 3,
                                .ridges = round & 4,
                                .no_simd = round % 16 == 7};
        const bool solid = round & 8;
        const fw_axis x = random_axis(&dice, solid ? 40 : 300), y = random_axis(&dice, 150);
        const fw_axis z = random_axis(&dice, solid ? 6 : 150);
        const uint32_t layers = solid ? y.count : 1, count = x.count * layers * z.count;
        values[count] = 9;
        if (solid)
            fw_noise_grid3(&noise, &x, &y, &z, values);
        else
            fw_noise_grid2(&noise, &x, &z, values);
        assert_true(values[count] == 9);

        for (uint32_t n = 0; n < count; n++) {
            const double at_x = fw_axis_at(&x, n % x.count),
                         at_z = fw_axis_at(&z, n / x.count / layers);
            const float point =
                solid ? fw_noise3(&noise, at_x, fw_axis_at(&y, n / x.count % layers), at_z)
                      : fw_noise2(&noise, at_x, at_z);
            if (point != values[n] || !(fabsf(point) <= 1))
                FAIL("round %d, sample %u: %a in the grid, %a alone", round, n, values[n], point);
        }
    }
}

TEST(noise_is_as_smooth_and_lively_far_out_as_near)
{
    for (int n = 0; n < 4; n++) {
        const fw_noise noise = {.kind = (fw_noise_kind)(n & 1)};
        const double start = n & 2 ? 1e9 - 500 : -200;
        double sum = 0, squares = 0, last = fw_noise3(&noise, start, start / 3, -start);
        for (int i = 1; i <= 40000; i++) {
            const double t = start + i * 0.01, value = fw_noise3(&noise, t, t / 3, -t);
            assert_near(value, last, 0.07);
            sum += value;
            squares += value * value;
            last = value;
        }
        assert_near(sum / 40000, 0, 0.08);
        assert_near(sqrt(squares / 40000), 0.3, 0.2);
    }
}

TEST(ridges_fold_the_same_noise)
{
    for (int i = 0; i < 100; i++) {
        const float plain = fw_noise2(&(fw_noise){.seed = 5}, i * 0.37, 2);
        assert_near(fw_noise2(&(fw_noise){.seed = 5, .ridges = true}, i * 0.37, 2),
                    1 - 2 * fabsf(plain), 1e-6);
        assert_true(plain != fw_noise2(&(fw_noise){.seed = 6}, i * 0.37, 2));
    }
}

TEST(coordinates_that_are_no_numbers_give_a_number)
{
    const fw_noise noise = {.octaves = 99};
    assert_near(fw_noise3(&noise, NAN, INFINITY, -1e300), 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_equal_points_to_the_bit),
        cmocka_unit_test(noise_is_as_smooth_and_lively_far_out_as_near),
        cmocka_unit_test(ridges_fold_the_same_noise),
        cmocka_unit_test(coordinates_that_are_no_numbers_give_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
