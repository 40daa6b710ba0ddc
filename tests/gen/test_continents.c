/* Generator 2's land is one pure function, however it is asked and whatever is cached. */
#include "support/hooks.h"
#include "support/test.h"

#include "base/thread.h"
#include "gen/v2/land/continent_cache.h"
#include "gen/v2/land/geography.h"
#include "gen/v2/land/sampling.h"
#include "world/world.h"

enum { SIDE = 11, PLACES = SIDE * SIDE };

typedef struct samples {
    float values[FWI_LAND_FIELDS][PLACES];
} samples;

static fwi_land all_of(samples *s)
{
    float *fields[FWI_LAND_FIELDS];
    for (int k = 0; k < FWI_LAND_FIELDS; k++)
        fields[k] = s->values[k];
    return fwi_land_of_fields(fields);
}

static samples sample_grid(const fw_world *world, double x, double z, double step)
{
    samples s;
    const fwi_land land = all_of(&s);
    assert_true(world->generator->ops->land(world->generator, &(fw_axis){x, step, -5, SIDE},
                                            &(fw_axis){z, step, -5, SIDE}, &land));
    return s;
}

/* The nth plate from a cell on, along a diagonal. */
static fwi_plate plate_from(uint64_t seed, int64_t cell, int n)
{
    fwi_globe globe;
    fwi_globe_init(&globe, &(fw_world_desc){.seed = seed}, false);
    for (fwi_plate plate;; cell--)
        if (fwi_plate_of_cell(globe.seed, cell, -cell, &plate) && plate.radius > 90000 && n-- == 0)
            return plate;
}

TEST(grids_points_and_portable_code_agree_to_the_bit)
{
    fw_world *world = make_world((fw_world_desc){.seed = 5, .generator = 2});
    fw_world *portable = make_world((fw_world_desc){.seed = 5, .generator = 2, .no_simd = true});
    const fwi_generator *generator = world->generator;
    const fwi_plate far = plate_from(5, 5500, 0);
    assert_true(far.x > 9e8);
    uint64_t dice = 1;
    size_t wet = 0, ocean = 0;
    for (int trial = 0; trial < 600; trial++) {
        /* The widest steps reach past the home plate's edge. */
        const double step = trial % 50 ? 0.25 * (1 << random_below(&dice, 12)) : 17000;
        const double spread = step > 1000 ? 9000 : 40000;
        const double x = (trial & 1 ? far.x : 0) + floor(random_between(&dice, -spread, spread));
        const double z = (trial & 1 ? far.z : 0) + floor(random_between(&dice, -spread, spread));
        const samples grid = sample_grid(world, x, z, step);
        const samples plain = sample_grid(trial & 1 ? world : portable, x, z, step);
        assert_memory_equal(&grid, &plain, sizeof grid);

        fwi_points points;
        for (int n = 0; n < PLACES; n++) {
            const int row = n / SIDE;
            points.x.at[n] = x + (n % SIDE - 5) * step;
            points.z.at[n] = z + (row - 5) * step;
            wet += grid.values[1][n] > grid.values[0][n];
            ocean += grid.values[0][n] == FWI_DEEPEST_SEA;
        }
        fwi_points_finish(&points, PLACES);
        samples apart;
        const fwi_land land = all_of(&apart);
        assert_true(generator->ops->land_at(generator, &points, &land));
        assert_memory_equal(&grid, &apart, sizeof grid);
        assert_true(
            generator->ops->land_at(generator, &points, &(fwi_land){.heights = land.heights}));
        assert_memory_equal(grid.values[0], apart.values[0], sizeof grid.values[0]);
    }
    assert_true(wet > 100 && ocean > 10);
    fw_world_destroy(world);
    fw_world_destroy(portable);
}

TEST(the_ground_has_no_step_even_at_a_plates_edge)
{
    enum { LENGTH = 1 << 20 };
    static float heights[LENGTH];
    fw_world *world = make_world((fw_world_desc){.seed = 2, .generator = 2});
    for (int line = 0; line < 3; line++) {
        const fw_axis along = {0, 0.25, -LENGTH / 2, LENGTH}, across = {line * 9001.0, 1, 0, 1};
        assert_true(world->generator->ops->heights(world->generator, line & 1 ? &along : &across,
                                                   line & 1 ? &across : &along, heights));
        assert_true(heights[0] == FWI_DEEPEST_SEA && heights[LENGTH / 2] > 0);
        for (int n = 1; n < LENGTH; n++) {
            if (fabsf(heights[n] - heights[n - 1]) < (heights[n] < FWI_DEEPEST_SEA + 1 ? 0.1 : 1.5))
                continue;
            /* A cliff, unlike a step, has heights between its top and its foot. */
            float close[17];
            const fw_axis across_cliff = {fwi_axis_at(&along, (uint32_t)n - 1), 1 / 64.0, 0, 17};
            assert_true(world->generator->ops->heights(world->generator,
                                                       line & 1 ? &across_cliff : &across,
                                                       line & 1 ? &across : &across_cliff, close));
            for (size_t k = 1; k < COUNT(close); k++)
                assert_near(close[k], close[k - 1], fabsf(heights[n] - heights[n - 1]) / 2);
        }
    }
    fw_world_destroy(world);
}

TEST(a_continent_has_ranges_plains_plateaus_and_many_climates)
{
    enum { WIDE = 400 };
    static float heights[WIDE * WIDE], east[WIDE * WIDE], mesas[WIDE * WIDE];
    static float temperature[WIDE * WIDE], rain[WIDE * WIDE];
    for (uint64_t seed = 1; seed <= 4; seed++) {
        fw_world *world = make_world((fw_world_desc){.seed = seed, .generator = 2});
        const fwi_generator *generator = world->generator;
        const fw_axis axis = {0, 420, -WIDE / 2, WIDE}, beside = {20, 420, -WIDE / 2, WIDE};
        const fwi_land land = {
            .heights = heights, .temperature = temperature, .rain = rain, .mesas = mesas};
        assert_true(generator->ops->land(generator, &axis, &axis, &land));
        assert_true(generator->ops->heights(generator, &beside, &axis, east));
        double dry = 0, level = 0, high = 0, benched = 0, arid = 0, rainy = 0, cold = 0, warm = 0;
        for (int n = 0; n < WIDE * WIDE; n++) {
            if (heights[n] <= 0)
                continue;
            dry++;
            level += fabsf(east[n] - heights[n]) < 0.6f;
            high += heights[n] > 1500;
            benched += mesas[n] > 0.8f;
            arid += rain[n] < 400;
            rainy += rain[n] > 1600;
            cold += temperature[n] < 6;
            warm += temperature[n] > 17;
        }
        assert_true(level > 0.15 * dry && high > 0.01 * dry);
        assert_true(benched > 100 && arid > 100 && rainy > 100 && cold > 100 && warm > 100);
        fw_world_destroy(world);
    }
}

TEST(the_cache_is_bounded_and_a_dropped_continent_comes_back_the_same)
{
    heap h = {0};
    fw_world *world =
        make_world((fw_world_desc){.seed = 6, .generator = 2, .allocator = heap_allocator(&h)});
    const long before = h.bytes;
    const fw_region origin = {0};
    assert_false(fw_world_is_ready(world, origin));
    const samples first = sample_grid(world, 0, 0, 300);
    assert_true(fw_world_is_ready(world, origin));
    for (long solved = 0, n = 0; solved < FWI_CONTINENT_BYTES + (20 << 20); n++) {
        const fwi_plate plate = plate_from(6, 900, (int)n);
        const long held = h.bytes;
        assert_true(isfinite(fw_world_height(world, plate.x, plate.z)));
        solved += h.bytes > held ? h.bytes - held : 10 << 20;
        assert_true(h.bytes - before <= FWI_CONTINENT_BYTES + (1 << 20));
    }
    assert_false(fw_world_is_ready(world, origin));
    const samples again = sample_grid(world, 0, 0, 300);
    assert_memory_equal(&first, &again, sizeof first);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

/* It is quick to solve, also under a sanitizer. */
static fwi_plate small_plate(uint64_t seed)
{
    fwi_globe globe;
    fwi_globe_init(&globe, &(fw_world_desc){.seed = seed}, false);
    fwi_plate plate;
    for (int64_t cell = 9;; cell++)
        if (fwi_plate_of_cell(globe.seed, cell, 0, &plate) && plate.radius < 45000)
            return plate;
}

TEST(a_small_map_solves_only_its_own_continents_and_a_vast_grid_is_refused)
{
    fw_world *world = make_world((fw_world_desc){.seed = 5, .generator = 2});
    enum { FEW = 4, MANY = 70 };
    static uint8_t few[FEW * FEW * 4], many[MANY * MANY * 4];
    const fw_axis sparse = {0, 10000, -2, FEW};
    assert_ok(fw_world_map(world, (fw_region){-20000, -20000, 20000, 20000}, FEW, FEW, few, NULL));
    assert_ok(fw_world_ground(world, &sparse, &sparse, NULL, few, NULL));
    fwi_globe globe;
    fwi_globe_init(&globe, world->desc, false);
    for (int cell = 1; cell < 4; cell++) {
        for (int other = 0; other < 4; other++) {
            fwi_plate p;
            assert_false(fwi_plate_of_cell(globe.seed, cell, other, &p) &&
                         fw_world_is_ready(world, (fw_region){p.x, p.z, p.x, p.z}));
        }
    }

    /* The part of a patch that is sampled has the colours that a whole patch would give it. */
    const fw_axis part = {0, 300, 0, FEW}, whole = {0, 300, 0, MANY};
    assert_ok(fw_world_ground(world, &part, &part, NULL, few, NULL));
    assert_ok(fw_world_ground(world, &whole, &whole, NULL, many, NULL));
    for (size_t row = 0; row < FEW; row++)
        assert_memory_equal(&few[row * FEW * 4], &many[row * MANY * 4], (size_t)FEW * 4);

    const fw_axis vast = {0, FW_MAX_DISTANCE, 0, MANY};
    static float values[MANY * MANY];
    fw_error error;
    assert_int_equal(fw_world_ground(world, &vast, &vast, values, NULL, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "5000000");
    assert_int_equal(fw_world_water_levels(world, &vast, &vast, values, NULL), FW_ERROR_LIMIT);
    fw_world_destroy(world);
}

TEST(a_solve_that_runs_out_of_memory_leaks_nothing_and_succeeds_later)
{
    const fwi_plate plate = small_plate(7);
    heap h = {0};
    fw_world *world =
        make_world((fw_world_desc){.seed = 7, .generator = 2, .allocator = heap_allocator(&h)});
    const fw_region region = {plate.x, plate.z, plate.x, plate.z};
    const long blocks = h.blocks;
    long failures = 0;
    for (;; failures++) {
        h.failing_call = h.calls + failures + 1;
        const fw_result result = fw_world_prepare(world, region, NULL);
        if (result == FW_OK)
            break;
        assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
        assert_true(h.blocks <= blocks + 1);
    }
    assert_true(failures >= 10);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

typedef struct asker {
    const fw_world *world;
    fwi_plate plate;
    double height;
    fwi_thread thread;
} asker;

static void *ask(void *argument)
{
    asker *a = argument;
    a->height = fw_world_height(a->world, a->plate.x, a->plate.z);
    return NULL;
}

THREADED_TEST(threads_share_one_solve)
{
    long calls[2];
    asker askers[4];
    for (int run = 0; run < 2; run++) {
        heap h = {0};
        fw_world *world =
            make_world((fw_world_desc){.seed = 7, .generator = 2, .allocator = heap_allocator(&h)});
        const size_t count = run ? COUNT(askers) : 1;
        for (size_t i = 0; i < count; i++) {
            askers[i] = (asker){.world = world, .plate = small_plate(7)};
            assert_true(fwi_thread_start(&askers[i].thread, ask, &askers[i]));
        }
        for (size_t i = 0; i < count; i++) {
            fwi_thread_join(askers[i].thread);
            assert_true(askers[i].height == askers[0].height);
        }
        calls[run] = h.calls;
        fw_world_destroy(world);
    }
    assert_int_equal(calls[1], calls[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_points_and_portable_code_agree_to_the_bit),
        cmocka_unit_test(the_ground_has_no_step_even_at_a_plates_edge),
        cmocka_unit_test(a_continent_has_ranges_plains_plateaus_and_many_climates),
        cmocka_unit_test(the_cache_is_bounded_and_a_dropped_continent_comes_back_the_same),
        cmocka_unit_test(a_small_map_solves_only_its_own_continents_and_a_vast_grid_is_refused),
        cmocka_unit_test(a_solve_that_runs_out_of_memory_leaks_nothing_and_succeeds_later),
        cmocka_unit_test(threads_share_one_solve)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
