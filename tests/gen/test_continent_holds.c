/* A continent that is held outlasts the limits of the cache. */
#include "support/test.h"

#include "gen/v2/land/continent_cache.h"

/* Plates this small are solved in no time. */
static fwi_plate small_plate(uint32_t number)
{
    return (fwi_plate){.seed = number + 1, .x = number * 8 * FWI_PLATE_CELL, .radius = 8000};
}

static void visit_plates(fwi_continent_cache *cache, uint32_t first, uint32_t count)
{
    for (uint32_t n = first; n < first + count; n++) {
        const fwi_plate plate = small_plate(n);
        fwi_cached_continent *entry = fwi_continent_acquire(cache, &plate);
        assert_non_null(entry);
        fwi_continent_release(cache, entry);
    }
}

static bool is_solved(fwi_continent_cache *cache, uint32_t number)
{
    const fwi_plate plate = small_plate(number);
    return fwi_continent_is_solved(cache, &plate);
}

TEST(only_held_continents_survive_a_long_tour)
{
    const fwi_globe globe = {.seed = 1};
    fwi_continent_cache cache;
    assert_true(fwi_continent_cache_init(&cache, &globe));
    fwi_land_hold holds[3] = {{0}};
    for (uint32_t n = 0; n < COUNT(holds); n++)
        fwi_continent_hold(&cache, &holds[n],
                           &(fw_region){small_plate(n).x, 0, small_plate(n).x, 0});
    fwi_continent_hold(&cache, &holds[1], NULL);
    fwi_continent_hold(&cache, &holds[0], &(fw_region){small_plate(3).x, 0, small_plate(3).x, 0});
    visit_plates(&cache, 0, 4 + FWI_MOST_CONTINENTS);
    assert_true(is_solved(&cache, 2) && is_solved(&cache, 3));
    assert_false(is_solved(&cache, 0) || is_solved(&cache, 1));

    fwi_continent_hold(&cache, &holds[2], NULL);
    visit_plates(&cache, 100, FWI_MOST_CONTINENTS);
    assert_true(!is_solved(&cache, 2) && is_solved(&cache, 3));
    fwi_continent_hold(&cache, &holds[0], NULL);
    fwi_continent_cache_destroy(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_held_continents_survive_a_long_tour)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
