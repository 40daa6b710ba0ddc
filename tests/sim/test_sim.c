/* The simulation against a plain reference, and its budget, its foci and its failures. */
#include "../bench/plain_liquids.h"
#include "base/thread.h"
#include "support/hooks.h"
#include "support/shore.h"
#include "support/test.h"
#include "support/worlds.h"

/* A walled yard on the shore, which has the corner of eight chunks in it. */
#define YARD box_from(SHORE_X - 4, -9, -6, 6, 5, 5)
#define AROUND_YARD box_from(SHORE_X - 8, -13, -10, 10, 9, 9)

static void wall_in_the_yard(fw_world *world)
{
    const fw_block_box out = AROUND_YARD, in = YARD;
    fill_with(world, box_from(out.low.x, -9, out.low.z, in.low.x - 1, 5, out.high.z), "stone");
    fill_with(world, box_from(in.high.x + 1, -9, out.low.z, out.high.x, 5, out.high.z), "stone");
    fill_with(world, box_from(out.low.x, -9, out.low.z, out.high.x, 5, in.low.z - 1), "stone");
    fill_with(world, box_from(out.low.x, -9, in.high.z + 1, out.high.x, 5, out.high.z), "stone");
}

static int32_t random_from(uint64_t *seed, int32_t low, int32_t high)
{
    return (int32_t)floor(random_between(seed, low, high + 1));
}

static void random_edit(fw_world *world, uint64_t *seed)
{
    static const char *const blocks[] = {"air",
                                         "air",
                                         "air",
                                         "air",
                                         "air",
                                         "air",
                                         "stone",
                                         "stone",
                                         "water",
                                         "lava",
                                         "oil",
                                         "tar",
                                         "sand",
                                         "ash",
                                         "fence",
                                         "torch",
                                         "glass",
                                         "gravel",
                                         "door",
                                         "glass_pane",
                                         "glass_pane[waterlogged=true]",
                                         "water[level=3]",
                                         "planks_slab[half=top]",
                                         "planks_slab[waterlogged=true]",
                                         "planks_stairs[facing=east]"};
    const char *block = blocks[random_from(seed, 0, COUNT(blocks) - 1)];
    const int32_t most = strcmp(block, "air") == 0 ? 9 : 2;
    const fw_block_box yard = YARD;
    int32_t low[3], high[3];
    for (int k = 0; k < 3; k++) {
        const int32_t from = k == 0 ? yard.low.x : k == 1 ? yard.low.y : yard.low.z;
        const int32_t to = k == 0 ? yard.high.x : k == 1 ? yard.high.y : yard.high.z;
        low[k] = random_from(seed, from, to);
        high[k] = low[k] + random_from(seed, 0, k == 1 ? most / 2 : most);
        high[k] = high[k] < to ? high[k] : to;
    }
    if (random_from(seed, 0, 9) == 0 && fw_world_edit_statistics(world).undo_steps > 4)
        assert_ok(fw_world_undo(world, NULL));
    else
        fill_with(world, box_from(low[0], low[1], low[2], high[0], high[1], high[2]), block);
}

static void assert_equal_to(const plain_liquids *plain, const fw_world *world, uint64_t seed)
{
    fw_block_place at;
    if (plain_liquids_compare(plain, world, &at) > 0)
        FAIL("seed %d: %s at %d,%d,%d is not what the reference has", (int)seed,
             name_at(world, at.x, at.y, at.z), at.x, at.y, at.z);
}

/* The reference looks at every cell in every step, so it also shows that none is overlooked. */
TEST(each_step_equals_the_plain_rules)
{
    for (uint64_t first = 1; first <= 6; first++) {
        fw_world *world = make_world(shore());
        plain_liquids *plain = plain_liquids_create(world, AROUND_YARD);
        wall_in_the_yard(world);
        fw_sim *sim = make_sim(world, (fw_sim_desc){.budget = UINT32_MAX});
        uint64_t seed = first;
        bool moves = true;
        for (int step = 0; step < 400 || moves; step++) {
            for (int n = step < 400 ? random_from(&seed, -3, 2) : 0; n > 0; n--)
                random_edit(world, &seed);
            const fw_edit *edits;
            uint32_t count;
            plain_liquids_read(plain, world, false);
            moves = plain_liquids_step(plain, true, &edits, &count);
            take_steps(sim, 1);
            assert_equal_to(plain, world, first);
            assert_in_range(step, 0, 2000);
        }
        assert_true(fw_sim_statistics(sim).at_rest);
        assert_true(fw_sim_statistics(sim).changes > 3000);
        plain_liquids_destroy(plain);
        fw_sim_destroy(sim);
        fw_world_destroy(world);
    }
}

static size_t count_falling(const fw_world *world)
{
    return count_blocks(world, AROUND_YARD, "sand") + count_blocks(world, AROUND_YARD, "ash");
}

TEST(any_budget_loses_no_block_and_comes_to_a_true_rest)
{
    static const uint32_t budgets[] = {1, 300, 5000};
    for (uint64_t first = 0; first < 3 * COUNT(budgets); first++) {
        fw_world *world = make_world(shore());
        wall_in_the_yard(world);
        fw_sim *sim =
            make_sim(world, (fw_sim_desc){budgets[first % COUNT(budgets)], .memory_mb = 1});
        uint64_t seed = first + 100;
        for (int round = 0; round < 40; round++) {
            for (int n = 0; n < 4; n++)
                random_edit(world, &seed);
            const size_t falling = count_falling(world);
            take_steps(sim, 12);
            assert_int_equal(count_falling(world), falling);
        }
        run_to_rest(sim);
        const uint64_t changes = fw_sim_statistics(sim).changes;
        assert_ok(fw_sim_disturb(sim, AROUND_YARD, NULL));
        run_to_rest(sim);
        assert_int_equal(fw_sim_statistics(sim).changes, changes);
        fw_sim_destroy(sim);
        fw_world_destroy(world);
    }
}

#define HALL box_from(SHORE_X + 1, -12, -100, 200, -3, 100)

static void breach_a_hall(fw_world *world, fw_sim **out_sim, fw_sim_desc desc)
{
    fill_with(world, HALL, "air");
    *out_sim = make_sim(world, desc);
    fill_with(world, box_from(SHORE_X, -6, -100, SHORE_X, -3, 100), "air");
}

TEST(a_flood_keeps_to_the_budget_and_a_bucket_elsewhere_flows_at_full_speed)
{
    enum { BUDGET = 5000 };
    fw_world *world = make_world(shore());
    fw_sim *sim;
    breach_a_hall(world, &sim, (fw_sim_desc){.budget = BUDGET});
    for (int step = 0; step < 60; step++) {
        const fw_sim_stats before = fw_sim_statistics(sim);
        take_steps(sim, 1);
        const fw_sim_stats after = fw_sim_statistics(sim);
        assert_in_range(after.work - before.work, step < 30 ? 0 : BUDGET, 3 * BUDGET);
        assert_true(after.changes - before.changes <= after.work - before.work);
    }
    put_block(world, 1040, 1, 1040, "water");
    take_steps(sim, 7);
    assert_string_equal(name_at(world, 1047, 1, 1040), "water[level=1]");
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(a_flood_pauses_far_from_every_focus_and_goes_on_near_one)
{
    const fw_block_box tunnel = box_from(SHORE_X + 1, -2, 0, 1999, -2, 0);
    fw_world *world = make_world(shore());
    fill_with(world, tunnel, "air");
    fw_sim *sim = make_sim(world, (fw_sim_desc){.distance = 64});
    assert_ok(fw_sim_focus(sim, NULL, 0, NULL));
    put_block(world, SHORE_X, -2, 0, "air");
    run_to_rest(sim);
    const size_t unattended = count_blocks(world, tunnel, NULL);
    assert_in_range(unattended, FW_SIM_UNATTENDED_STEPS * 3 / 4, FW_SIM_UNATTENDED_STEPS);

    assert_ok(fw_sim_focus(sim, &(fw_vec3){1500, 0, 0}, 1, NULL));
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, tunnel, NULL), unattended);
    for (int x = 250; x < 2100; x += 50) {
        assert_ok(fw_sim_focus(sim, (fw_vec3[]){{0, 0, 9000}, {x, 0, 0}}, 2, NULL));
        run_to_rest(sim);
        assert_true(count_blocks(world, tunnel, NULL) < (size_t)x + 64 + 32 + 20);
    }
    assert_int_equal(count_blocks(world, tunnel, "water"), 2015);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(at_rest_a_step_does_nothing_and_the_working_memory_is_freed)
{
    heap h = {0};
    fw_world_desc desc = shore();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    put_block(world, 0, 1, 0, "stone");
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    put_block(world, 0, 2, 0, "water");
    take_steps(sim, 7);
    const long moving_bytes = h.bytes;
    run_to_rest(sim);
    assert_true(moving_bytes - h.bytes > 500000);
    const long calls = h.calls;
    const uint64_t work = fw_sim_statistics(sim).work;
    const uint64_t revision = fw_world_edit_statistics(world).revision;
    take_steps(sim, 1000);
    assert_int_equal(h.calls, calls);
    assert_int_equal(fw_sim_statistics(sim).work, work);
    assert_int_equal(fw_world_edit_statistics(world).revision, revision);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

#define SCENE box_from(SHORE_X - 2, -6, -9, 12, 9, 9)

static void start_scene(fw_world *world)
{
    fill_with(world, box_from(SHORE_X, -3, -1, 4, 0, 0), "air");
    fill_with(world, box_from(-1, 5, -1, 0, 7, 0), "sand");
    put_block(world, 6, 1, 3, "lava");
}

TEST(a_step_without_memory_changes_nothing)
{
    enum { STEPS = 9 };
    const uint64_t expected = hash_after_steps(start_scene, SCENE, STEPS);
    bool has_failed = true;
    for (long failing = 1; has_failed; failing += 1 + failing / 40) {
        heap h = {0};
        fw_world_desc desc = shore();
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        fw_sim *sim = make_sim(world, (fw_sim_desc){0});
        start_scene(world);
        h.failing_call = h.calls + failing;
        for (int step = 0; step < STEPS;) {
            const fw_result result = fw_sim_step(sim, NULL);
            assert_true(result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY);
            step += result == FW_OK;
        }
        has_failed = h.calls >= h.failing_call;
        h.failing_call = 0;
        assert_int_equal(hash_box(world, SCENE), expected);
        fw_sim_destroy(sim);
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
    }
}

static bool fail_in_the_east(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                             uint16_t *out)
{
    shore().blocks.source.blocks(NULL, x, y, z, out);
    return !*(const bool *)user || fw_axis_at(x, x->count - 1) < 40;
}

TEST(a_block_source_that_fails_holds_up_only_its_own_chunks)
{
    const fw_block_box channel = box_from(SHORE_X, -2, 0, 99, -1, 0);
    bool is_failing = false;
    fw_world_desc desc = shore();
    desc.blocks.source.blocks = NULL;
    desc.blocks.source.try_blocks = fail_in_the_east;
    desc.blocks.source.user = &is_failing;
    fw_world *world = make_world(desc);
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    fill_with(world, channel, "air");
    is_failing = true;
    for (int step = 0; step < 150; step++)
        assert_int_equal(fw_sim_step(sim, NULL), FW_ERROR_TERRAIN);
    assert_string_equal(name_at(world, 25, -1, 0), "water");
    is_failing = false;
    assert_string_equal(name_at(world, 70, -2, 0), "air");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, channel, "water"), 116 * 2);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(a_second_simulation_goes_on_where_the_first_stopped)
{
    fw_world *world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    start_scene(world);
    for (int n = 0; n < 10; n++) {
        fw_sim_destroy(sim);
        sim = make_sim(world, (fw_sim_desc){0});
        take_steps(sim, 3);
    }
    assert_int_equal(hash_box(world, SCENE), hash_after_steps(start_scene, SCENE, 30));
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(more_edits_than_the_log_keeps_apart_all_disturb)
{
    enum { SIDE = 370 };
    fw_world *world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){.budget = UINT32_MAX});
    const uint16_t sand = block_named(world, "sand");
    for (int32_t n = 0; n < SIDE * SIDE; n++) {
        const fw_edit edit = {FW_EDIT_SET, .set = {{n % SIDE, 2, n / SIDE}, sand}, .no_undo = true};
        assert_ok(fw_world_edit(world, &edit, 1, NULL));
    }
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, box_from(0, 1, 0, SIDE, 1, SIDE), "sand"), SIDE * SIDE);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

typedef struct builder {
    fw_world *world;
    atomic_bool is_done;
} builder;

#define POSTS box_from(SHORE_X + 1, -12, -40, SHORE_X + 15, -12, 40)

static void *build_posts(void *user)
{
    builder *b = user;
    const fw_block_box box = POSTS;
    fw_edit edit = {FW_EDIT_SET, .set.block = block_named(b->world, "brick")};
    for (int32_t x = box.low.x; x <= box.high.x; x += 2) {
        for (int32_t z = box.low.z; z <= box.high.z; z += 2) {
            edit.set.place = (fw_block_place){x, box.low.y, z};
            (void)fw_world_edit(b->world, &edit, 1, NULL);
        }
    }
    atomic_store(&b->is_done, true);
    return NULL;
}

THREADED_TEST(no_step_overwrites_another_threads_edit)
{
    builder b = {.world = make_world(shore())};
    fw_sim *sim;
    breach_a_hall(b.world, &sim, (fw_sim_desc){.budget = 5000});
    take_steps(sim, 30);
    fwi_thread thread;
    assert_true(fwi_thread_start(&thread, build_posts, &b));
    while (!atomic_load(&b.is_done))
        take_steps(sim, 1);
    fwi_thread_join(thread);
    take_steps(sim, 10);
    assert_int_equal(count_blocks(b.world, POSTS, "brick"), 8 * 41);
    fw_sim_destroy(sim);
    fw_world_destroy(b.world);
}

TEST(update_steps_at_its_rate_and_never_catches_up)
{
    fw_world *world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    for (int frame = 0; frame < 3 * 144; frame++)
        assert_ok(fw_sim_update(sim, 1.0 / 144, NULL));
    assert_int_equal(fw_sim_statistics(sim).steps, 3 * FW_SIM_RATE);
    assert_ok(fw_sim_update(sim, 60, NULL));
    assert_ok(fw_sim_update(sim, 0, NULL));
    assert_int_equal(fw_sim_statistics(sim).steps, 3 * FW_SIM_RATE + 1);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(misuse_is_refused_and_smooth_ground_has_nothing_to_move)
{
    fw_world *world = make_world(shore());
    fw_sim *sim, *second;
    fw_error error;
    assert_int_equal(fw_sim_create(world, &(fw_sim_desc){.distance = NAN}, &sim, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "distance");
    sim = make_sim(world, (fw_sim_desc){0});
    assert_int_equal(fw_sim_create(world, NULL, &second, &error), FW_ERROR_BUSY);
    assert_null(second);
    assert_int_equal(fw_sim_focus(sim, &(fw_vec3){NAN, 0, 0}, 1, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_sim_update(sim, -1, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_sim_disturb(sim, box_from(0, 0, 0, 900000000, 0, 0), NULL), FW_ERROR_LIMIT);
    fw_world_destroy(world);
    assert_int_equal(fw_sim_step(sim, NULL), FW_ERROR_INVALID_ARGUMENT);
    fw_sim_destroy(sim);

    world = make_world(faceted_island());
    sim = make_sim(world, (fw_sim_desc){0});
    assert_ok(fw_world_edit(world, &(fw_edit){FW_EDIT_RAISE, .raise = {0, 0, 9, 2}}, 1, NULL));
    assert_ok(fw_sim_focus(sim, &(fw_vec3){0, 0, 0}, 1, NULL));
    assert_int_equal(run_to_rest(sim), 1);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(nothing_moves_beyond_the_limits_of_the_world)
{
    const int32_t edge = (int32_t)FW_MAX_COORDINATE, bottom = -(int32_t)FW_MAX_HEIGHT;
    fw_world *world = make_world(shore());
    fw_sim *sim = make_sim(world, (fw_sim_desc){0});
    put_block(world, edge, 1, -edge, "water");
    put_block(world, 0, bottom + 3, 0, "sand");
    run_to_rest(sim);
    assert_int_equal(fw_sim_statistics(sim).changes, 35 + 6);
    assert_string_equal(name_at(world, 0, bottom, 0), "sand");
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_equals_the_plain_rules),
        cmocka_unit_test(any_budget_loses_no_block_and_comes_to_a_true_rest),
        cmocka_unit_test(a_flood_keeps_to_the_budget_and_a_bucket_elsewhere_flows_at_full_speed),
        cmocka_unit_test(a_flood_pauses_far_from_every_focus_and_goes_on_near_one),
        cmocka_unit_test(at_rest_a_step_does_nothing_and_the_working_memory_is_freed),
        cmocka_unit_test(a_step_without_memory_changes_nothing),
        cmocka_unit_test(a_block_source_that_fails_holds_up_only_its_own_chunks),
        cmocka_unit_test(a_second_simulation_goes_on_where_the_first_stopped),
        cmocka_unit_test(more_edits_than_the_log_keeps_apart_all_disturb),
        cmocka_unit_test(no_step_overwrites_another_threads_edit),
        cmocka_unit_test(update_steps_at_its_rate_and_never_catches_up),
        cmocka_unit_test(misuse_is_refused_and_smooth_ground_has_nothing_to_move),
        cmocka_unit_test(nothing_moves_beyond_the_limits_of_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
