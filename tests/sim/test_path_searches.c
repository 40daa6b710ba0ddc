/* How a search ends, and what its budget, its limits and failures do to it. */
#include "support/scatter_blocks.h"

#include "base/hash.h"
#include "support/hooks.h"
#include "support/journey.h"
#include "support/worlds.h"

static uint64_t hash_points(const fw_path *path)
{
    size_t count;
    const fw_path_point *p = fw_path_points(path, &count);
    uint64_t hash = fw_path_state(path);
    for (size_t n = 0; n < count; n++)
        hash = fwi_hash_double(
            fwi_hash_double(fwi_hash_double(hash + p[n].move, p[n].position.x), p[n].position.y),
            p[n].position.z);
    return hash;
}

static uint32_t work_of_search(journey *j, fw_path_desc desc)
{
    uint32_t budget = UINT32_MAX;
    assert_ok(fw_path_start(j->path, &desc, NULL));
    assert_ok(fw_path_search(j->path, &budget, NULL));
    return UINT32_MAX - budget;
}

static fw_path_desc over_hills(const journey *j)
{
    const fw_vec3 start = fw_world_spawn(j->world).position;
    const double x = start.x + 70, z = start.z - 40;
    return (fw_path_desc){
        .start = start, .goal = {x, fw_world_height(j->world, x, z), z}, .max_work = 20000};
}

TEST(a_shelter_in_an_endless_world_is_soon_known_to_be_shut)
{
    journey j = journey_open(flat_blocks());
    fill_with(j.world, box_from(-3, 0, -3, 3, 2, 3), "planks");
    fill_with(j.world, box_from(-2, 0, -2, 2, 2, 2), "air");
    fill_with(j.world, box_from(3, 0, 0, 3, 1, 0), "door[facing=east]");
    fw_path_desc desc = {.start = {-60, 0, 20}, .goal = {-1.5, 0, 0.5}};
    for (int n = 0; n < 2; n++) {
        desc.tolerance = 1.5 * n;
        assert_in_range(work_of_search(&j, desc), 1, 20000);
        assert_int_equal(fw_path_state(j.path), FW_PATH_NO_WAY);
        assert_near(journey_end(&j).x, -3.5, 0);
        assert_near(journey_end(&j).z, 0.5, 0);
    }
    desc.tolerance = 2;
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);

    /* It has no roof, so a stair up the far side is a way in, though there is none out. */
    desc.tolerance = 0;
    for (int n = 0; n < 30; n++)
        fill_with(j.world, box_from(4 + n, 0, 2, 4 + n, 2 - n / 14, 2), "stone");
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    assert_arrives(&j);
    assert_int_equal(journey_search(&j, (fw_path_desc){.start = desc.goal, .goal = desc.start}),
                     FW_PATH_NO_WAY);

    desc.goal.y = -50; /* in solid rock */
    assert_in_range(work_of_search(&j, desc), 1, 20000);
    assert_int_equal(fw_path_state(j.path), FW_PATH_NO_WAY);
    size_t count;
    assert_int_equal(journey_search(&j, (fw_path_desc){.start = desc.goal, .goal = desc.start}),
                     FW_PATH_NO_WAY);
    assert_null(fw_path_points(j.path, &count));
    journey_close(&j);
}

/* A swimmer rises through a column of water, which is a move that no probe takes in reverse. */
TEST(an_odd_way_in_at_the_far_end_is_found)
{
    journey j = journey_open(flat_blocks());
    fill_with(j.world, box_from(0, 0, 0, 60, 7, 0), "stone");
    const fw_path_desc desc = {{.swims = true}, {-9.5, 0, 0.5}, .goal = {0.5, 8, 0.5}};
    assert_int_equal(journey_search(&j, desc), FW_PATH_NO_WAY);
    fill_with(j.world, box_from(61, 0, 0, 61, 7, 0), "water");
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    journey_close(&j);
}

TEST(a_detour_does_not_end_the_way_to_a_shut_goal)
{
    journey j = journey_open(flat_blocks());
    fill_with(j.world, box_from(0, 0, -40, 0, 2, 40), "stone");
    fill_with(j.world, box_from(30, 0, 0, 30, 4, 0), "stone");
    const fw_path_desc desc = {.start = {-9.5, 0, 0.5}, .goal = {30.5, 5, 0.5}};
    assert_int_equal(journey_search(&j, desc), FW_PATH_NO_WAY);
    assert_near(journey_end(&j).x, 30.5, 1);
    journey_close(&j);
}

TEST(it_follows_a_wall_that_the_heights_do_not_show)
{
    journey j = journey_open(flat_blocks());
    fill_with(j.world, box_from(0, 0, -400, 0, 2, 400), "stone");
    const fw_path_desc desc = {.start = {-60, 0, 0}, .goal = {60, 0, 0}, .max_work = 100000};
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    assert_true(fw_path_length(j.path) < 1.1 * 2 * hypot(60, 401));
    const uint64_t whole = hash_points(j.path);
    assert_ok(fw_path_start(j.path, &desc, NULL));
    while (fw_path_state(j.path) == FW_PATH_SEARCHING)
        assert_ok(fw_path_search(j.path, &(uint32_t){1}, NULL));
    assert_int_equal(hash_points(j.path), whole);
    journey_close(&j);
}

TEST(it_gives_up_at_either_limit_and_leads_to_the_nearest_place)
{
    heap memory = {0};
    fw_world_desc world = flat_blocks();
    world.allocator = heap_allocator(&memory);
    journey j = journey_open(world);
    fill_with(j.world, box_from(0, 0, -900, 0, 2, 900), "stone");
    fw_path_desc desc = {.start = {-20, 0, 0}, .goal = {20.5, 0, 0.5}, .max_work = 5000};
    assert_int_equal(journey_search(&j, desc), FW_PATH_GAVE_UP);
    assert_near(journey_end(&j).x, -0.5, 0);
    desc.max_work = 0;
    desc.memory_mb = 1;
    memory.most_bytes = memory.bytes + (4 << 20);
    assert_int_equal(journey_search(&j, desc), FW_PATH_GAVE_UP);
    assert_arrives(&j);
    journey_close(&j);
    assert_int_equal(memory.blocks, 0);
}

TEST(neither_budgets_nor_the_cache_change_a_result)
{
    const fw_world_desc worlds[] = {rugged_blocks(), wooded_mountains()};
    for (size_t n = 0; n < COUNT(worlds); n++) {
        journey j = journey_open(worlds[n]);
        const fw_path_desc desc = over_hills(&j);
        const uint32_t cold = work_of_search(&j, desc);
        const uint64_t whole = hash_points(j.path);
        const double length = fw_path_length(j.path);
        assert_true(length > 20 && work_of_search(&j, desc) < cold);

        uint32_t calls = 0;
        assert_ok(fw_path_start(j.path, &desc, NULL));
        for (; fw_path_state(j.path) == FW_PATH_SEARCHING; calls++) {
            assert_near(fw_path_length(j.path), length, 0); /* the old points stay meanwhile */
            uint32_t budget = calls % 4;
            assert_ok(fw_path_search(j.path, &budget, NULL));
        }
        assert_true(calls > 50);
        assert_int_equal(hash_points(j.path), whole);
        journey_close(&j);
    }
}

TEST(a_search_goes_on_after_any_allocation_has_failed)
{
    uint64_t expected = 0;
    for (long failing = 0, failures = 1; failures > 0 || failing == 1; failing++) {
        heap memory = {0};
        fw_world_desc world = flat_blocks();
        world.allocator = heap_allocator(&memory);
        journey j = journey_open(world);
        fill_with(j.world, box_from(30, 0, -40, 30, 2, 40), "stone");
        const fw_path_desc desc = {.start = {1, 0, 1}, .goal = {55, 0, 2}};
        memory.failing_call = failing ? memory.calls + failing : 0;
        for (failures = 0; fw_path_start(j.path, &desc, NULL) != FW_OK;)
            failures++;
        for (fw_error error; fw_path_search(j.path, NULL, &error) != FW_OK; failures++)
            assert_contains(error.message, "out of memory");
        expected = failing ? expected : hash_points(j.path);
        assert_int_equal(hash_points(j.path), expected);
        memory.failing_call = 0;
        journey_close(&j);
        assert_int_equal(memory.blocks, 0);
    }
}

TEST(an_edit_during_a_search_is_noticed)
{
    journey j = journey_open(flat_blocks());
    j.desc = (fw_path_desc){.start = {0.5, 0, 0.5}, .goal = {40.5, 0, 0.5}};
    j.mover.position = j.desc.start;
    assert_ok(fw_path_start(j.path, &j.desc, NULL));
    for (int n = 0; n < 20; n++)
        assert_ok(fw_path_search(j.path, &(uint32_t){1}, NULL));
    fill_with(j.world, box_from(5, 0, -9, 5, 2, 9), "stone");
    assert_ok(fw_path_search(j.path, NULL, NULL));
    assert_int_equal(journey_follow(&j, 30, 0.2), FW_PROGRESS_BLOCKED);
    journey_close(&j);
}

TEST(bad_input_is_named_and_changes_nothing)
{
    static const struct {
        fw_path_desc desc;
        const char *named;
    } cases[] = {{{.start.x = NAN}, "start"},      {{.goal.z = 1e12}, "goal"},
                 {{.tolerance = -1}, "tolerance"}, {{.max_drop = 33}, "max_drop"},
                 {{.mover.radius = 9}, "radius"},  {{.memory_mb = 5000}, "memory_mb"}};
    journey j = journey_open(flat_blocks());
    (void)journey_search(&j, (fw_path_desc){.goal = {9, 0, 9}});
    const uint64_t before = hash_points(j.path);
    fw_error error;
    for (size_t n = 0; n < COUNT(cases); n++) {
        assert_int_not_equal(fw_path_start(j.path, &cases[n].desc, &error), FW_OK);
        assert_contains(error.message, cases[n].named);
    }
    fw_mover_input input;
    fw_path_progress progress;
    fw_path *none;
    assert_int_equal(fw_path_follow(j.path, &j.mover, 2, &input, &progress, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_path_follow(NULL, &j.mover, 1, &input, &progress, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_path_create(NULL, &none, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_path_search(NULL, NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(hash_points(j.path), before);

    /* The farthest places that are in range are no error. */
    const fw_vec3 corner = {FW_MAX_COORDINATE, FW_MAX_COORDINATE, -FW_MAX_COORDINATE};
    assert_int_not_equal(journey_search(&j, (fw_path_desc){.goal = corner, .max_work = 2000}),
                         FW_PATH_FOUND);
    assert_int_equal(journey_search(&j, (fw_path_desc){.start = corner}), FW_PATH_NO_WAY);
    journey_close(&j);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shelter_in_an_endless_world_is_soon_known_to_be_shut),
        cmocka_unit_test(an_odd_way_in_at_the_far_end_is_found),
        cmocka_unit_test(a_detour_does_not_end_the_way_to_a_shut_goal),
        cmocka_unit_test(it_follows_a_wall_that_the_heights_do_not_show),
        cmocka_unit_test(it_gives_up_at_either_limit_and_leads_to_the_nearest_place),
        cmocka_unit_test(neither_budgets_nor_the_cache_change_a_result),
        cmocka_unit_test(a_search_goes_on_after_any_allocation_has_failed),
        cmocka_unit_test(an_edit_during_a_search_is_noticed),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
