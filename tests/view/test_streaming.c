#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"

#ifdef _WIN32
__declspec(dllimport) int SwitchToThread(void); /* windows.h takes names such as `near` */
#define sched_yield SwitchToThread
#else
#include <sched.h>
#endif

static void assert_covered_once(const recorder *r, uint64_t *dice)
{
    const fw_vec3 eye = r->frame->camera.position;
    for (int n = 0; n < 40; n++) {
        const double angle = random_between(dice, 0, 2 * M_PI);
        const double away = 0.8 * r->frame->distance * pow(random_between(dice, 0, 1), 3);
        assert_int_equal(recorder_layers(r, eye.x + away * cos(angle), eye.z + away * sin(angle)),
                         1);
    }
}

/* A fast flight that turns back, with a teleport near or far every 40 frames. */
static fw_camera roam(const fw_world *world, int frame)
{
    const int leg = frame / 40, step = frame % 40;
    const double x = (leg % 3 ? 1e4 : -3e8) * leg / 10 + 30 * abs(step - 25), z = -700.0 * leg;
    return camera_at(x, fw_world_height(world, x, z) + 3, z, 9 * frame, 0);
}

THREADED_TEST(ground_has_no_hole_or_overlap_however_slow_the_workers)
{
    fw_world *world = make_world(wooded_mountains());
    uint64_t dice = 7;
    for (uint32_t kind = RACE_CHECKING ? 3 : 0; kind < (RACE_CHECKING ? 4 : 5); kind++) {
        backlog jobs = {0};
        const fw_workers workers[] = {backlog_workers(&jobs),
                                      backlog_workers(&jobs),
                                      backlog_workers(&jobs),
                                      {.thread_count = 3},
                                      {.no_threads = true, .budget_ms = 1e-9}};
        recorder r = recorder_open(
            world,
            (fw_view_desc){.distance = 8000, .quality = FW_QUALITY_LOW, .workers = workers[kind]});
        for (int frame = 0; frame < 160; frame++) {
            const fw_camera camera = roam(world, frame);
            backlog_run(&jobs, kind * kind * 2);
            recorder_update(&r, &camera, 1.0 / 30);
            assert_covered_once(&r, &dice);
            assert_true(recorder_height(&r, camera.position.x + 0.01, camera.position.z + 0.01) <
                        r.frame->camera.position.y);
        }
        recorder_close(&r);
        backlog_run(&jobs, UINT32_MAX);
    }
    fw_world_destroy(world);
}

static int settle(recorder *r, backlog *jobs, const fw_camera *camera)
{
    int frames = 0;
    do {
        backlog_run(jobs, 64);
        recorder_update(r, camera, 0.1);
        assert_true(++frames < 500);
    } while (!fw_view_statistics(r->view).complete || fw_view_statistics(r->view).jobs);
    return frames;
}

TEST(streaming_ends_where_loading_does_and_then_allocates_nothing)
{
    heap h = {0};
    fw_world_desc desc = wooded_mountains();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    backlog jobs = {0};
    recorder streamed = recorder_open(world, (fw_view_desc){.distance = 3000,
                                                            .quality = FW_QUALITY_LOW,
                                                            .workers = backlog_workers(&jobs)});
    recorder loaded =
        recorder_open(world, (fw_view_desc){.distance = 3000, .quality = FW_QUALITY_LOW});
    fw_camera camera = roam(world, 0);
    assert_true(settle(&streamed, &jobs, &camera) > 5);
    recorder_load(&loaded, &camera);
    assert_int_equal(streamed.frame->ground_count, loaded.frame->ground_count);
    assert_int_equal(streamed.frame->instance_count, loaded.frame->instance_count);
    for (uint32_t i = 0; i < loaded.frame->ground_count; i++) {
        assert_memory_equal(streamed.frame->ground[i].offset, loaded.frame->ground[i].offset,
                            sizeof(float[3]));
        assert_int_equal(streamed.frame->ground[i].index_count,
                         loaded.frame->ground[i].index_count);
    }
    assert_true(fw_view_statistics(streamed.view).pieces > fw_view_statistics(loaded.view).pieces);

    const long calls = h.calls;
    for (int frame = 0; frame < 50; frame++) {
        fw_camera_look(&camera, 11 * frame, -frame);
        recorder_update(&streamed, &camera, 0.01);
    }
    assert_int_equal(h.calls, calls);
    recorder_close(&streamed);
    recorder_close(&loaded);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

TEST(what_is_in_view_loads_before_what_is_behind)
{
    fw_world *world = make_world((fw_world_desc){.terrain.shape = FW_SHAPE_HILLS});
    backlog jobs = {0};
    recorder r =
        recorder_open(world, (fw_view_desc){.distance = 8000, .workers = backlog_workers(&jobs)});
    const fw_camera camera = {.position.y = 100, .forward.x = 1};
    for (int frame = 0; frame < 60; frame++) {
        backlog_run(&jobs, 8);
        recorder_update(&r, &camera, 1);
    }
    int ahead = 0, behind = 0;
    for (uint32_t i = 0; i < r.frame->ground_count; i++)
        ++*(r.frame->ground[i].offset[0] >= 0 ? &ahead : &behind);
    assert_true(behind > 10 && ahead > 1.5 * behind);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(teleports_keep_memory_and_the_queue_within_bounds)
{
    heap h = {0};
    fw_world_desc desc = wooded_mountains();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    backlog jobs = {0};
    recorder r =
        recorder_open(world, (fw_view_desc){.memory_mb = 11, .workers = backlog_workers(&jobs)});
    uint64_t dice = 8;
    fw_camera camera = {0};
    for (int frame = 0; frame < 200 * 3; frame++) {
        const int jump = frame / 3;
        camera = camera_at(1e4 * jump, fw_world_height(world, 1e4 * jump, 0) + 50, 0, 0, 0);
        camera.width *= 2; /* so that full detail does not fit */
        camera.height *= 2;
        backlog_run(&jobs, 6);
        recorder_update(&r, &camera, 0.1);
        assert_covered_once(&r, &dice);
        assert_true(fw_view_statistics(r.view).resident_bytes <= 11e6 && h.bytes <= 11e6);
        assert_true(jobs.count <= 512);
    }

    /* Then it comes to rest at a lower detail, and stays there. */
    settle(&r, &jobs, &camera);
    const fw_view_stats rest = fw_view_statistics(r.view);
    assert_true(rest.detail < 1 && rest.resident_bytes > 7e6 && rest.resident_bytes <= 11e6);
    const long calls = h.calls;
    for (int frame = 0; frame < 50; frame++)
        assert_int_equal(settle(&r, &jobs, &camera), 1);
    assert_int_equal(h.calls, calls);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_dense_forest_stays_within_the_budget_whatever_is_culled)
{
    heap h = {0};
    fw_world *world =
        make_world((fw_world_desc){.terrain.shape = FW_SHAPE_HILLS,
                                   .trees = {.density = 9, .spacing = 3, .min_chance = 0.5},
                                   .allocator = heap_allocator(&h)});
    backlog jobs = {0};
    recorder r = recorder_open(world, (fw_view_desc){.distance = 1500,
                                                     .memory_mb = 16,
                                                     .tree_distance = 1500,
                                                     .workers = backlog_workers(&jobs)});
    const fw_camera camera = camera_at(0, 90, 0, 0, 0);
    settle(&r, &jobs, &camera);
    uint32_t billboards = 0;
    for (uint32_t i = 0; i < r.frame->billboard_count; i++)
        billboards += r.frame->billboards[i].count;
    assert_true(billboards > 10000 && fw_view_statistics(r.view).detail < 1);
    assert_true(h.bytes <= 16e6 && fw_view_statistics(r.view).resident_bytes <= 16e6);
    recorder_close(&r);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_paused_clock_still_loads_everything)
{
    fw_world *world = make_world(faceted_island());
    recorder r = recorder_open(
        world, (fw_view_desc){.distance = 100, .workers = {.no_threads = true, .budget_ms = 1e9}});
    const fw_camera camera = camera_at(0, 20, 0, 0, 0);
    for (int frame = 0; frame < 10; frame++)
        recorder_update(&r, &camera, 0);
    assert_true(fw_view_statistics(r.view).complete && r.frame->billboard_count > 5);
    recorder_close(&r);
    fw_world_destroy(world);
}

typedef struct gate {
    atomic_long samples;
    atomic_bool shut; /* holds up every thread but the test's own */
} gate;

static _Thread_local bool is_test_thread;

static void gated_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    gate *g = user;
    g->samples++;
    while (g->shut && !is_test_thread)
        sched_yield();
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
}

THREADED_TEST(updates_return_while_every_worker_is_stuck)
{
    is_test_thread = true;
    gate g = {.shut = true};
    fw_world *world = make_world(
        (fw_world_desc){.source = {gated_heights, &g, .min_height = -1, .max_height = 1}});
    recorder r = recorder_open(world, (fw_view_desc){.distance = 2000, .workers.thread_count = 2});
    uint64_t dice = 9;
    for (int frame = 0; frame < 120; frame++) {
        const fw_camera camera = roam(world, frame);
        recorder_update(&r, &camera, 1.0 / 30);
        assert_covered_once(&r, &dice);
        sched_yield();
    }
    assert_true(fw_view_statistics(r.view).jobs > 0);
    g.shut = false;
    recorder_close(&r);
    fw_world_destroy(world);
}

THREADED_TEST(destroying_a_busy_view_drops_its_queue_and_leaks_nothing)
{
    heap h = {0};
    gate g = {0};
    fw_world *world = make_world((fw_world_desc){
        .source = {gated_heights, &g, .min_height = -1, .max_height = 1},
        .allocator = heap_allocator(&h),
        .trees = {1, .species = &(fw_species_desc){.name = "grass"}, .species_count = 1}});
    const long worlds_own = h.blocks;
    const fw_camera camera = camera_at(0, 5, 0, 0, 0);
    for (uint32_t round = 0; round < (RACE_CHECKING ? 16 : 200); round++) {
        backlog jobs = {0};
        const fw_view_desc desc = {.tree_distance = 2000,
                                   .workers = round % 4 ? (fw_workers){.thread_count = round % 8}
                                                        : backlog_workers(&jobs)};
        fw_view *view;
        const fw_changes *changes;
        assert_ok(fw_view_create(world, &desc, &view, NULL));
        for (uint32_t frame = 0; frame <= round % 3; frame++)
            assert_ok(fw_view_update(view, &camera, 0.01, &changes, NULL));
        assert_true(fw_view_statistics(view).jobs > 0);

        const long before = g.samples;
        fw_view_destroy(view);
        backlog_run(&jobs, UINT32_MAX);
        if (desc.workers.submit)
            assert_int_equal(g.samples, before);
        assert_int_equal(h.blocks, worlds_own);
    }
    fw_world_destroy(world);
}

/* False once the failing call lies beyond the last allocation. */
static bool survives_failure(long failing_call)
{
    heap h = {.failing_call = failing_call};
    fw_world_desc desc = surveyed_land();
    const fw_species_desc pine = {.name = "pine"}; /* each try bakes every species again */
    desc.trees.species = &pine;
    desc.trees.species_count = 1;
    desc.allocator = heap_allocator(&h);
    const fw_camera camera = camera_at(30, 300, 30, 0, -80);
    fw_world *world;
    fw_view *view = NULL;
    const fw_changes *changes;
    const fw_frame *frame;
    fw_result result = fw_world_create(&desc, &world, NULL);
    if (result == FW_OK)
        result = fw_view_create(world, &(fw_view_desc){.distance = 50, .workers.no_threads = true},
                                &view, NULL);
    if (result == FW_OK)
        result = fw_view_load(view, &camera, &changes, NULL);
    if (result == FW_OK)
        result = fw_view_cull(view, &camera, NULL, &frame, NULL);
    const bool reached = h.calls >= failing_call;
    assert_int_equal(result, reached ? FW_ERROR_OUT_OF_MEMORY : FW_OK);

    if (view && reached) {
        assert_ok(fw_view_load(view, &camera, &changes, NULL));
        assert_ok(fw_view_cull(view, &camera, NULL, &frame, NULL));
        assert_true(fw_view_statistics(view).complete && frame->ground_count > 0);
    }
    fw_view_destroy(view);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
    return reached;
}

TEST(each_allocation_may_fail_and_the_view_recovers)
{
    long call = 1;
    while (survives_failure(call))
        call++;
    assert_true(call > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_has_no_hole_or_overlap_however_slow_the_workers),
        cmocka_unit_test(streaming_ends_where_loading_does_and_then_allocates_nothing),
        cmocka_unit_test(what_is_in_view_loads_before_what_is_behind),
        cmocka_unit_test(teleports_keep_memory_and_the_queue_within_bounds),
        cmocka_unit_test(a_dense_forest_stays_within_the_budget_whatever_is_culled),
        cmocka_unit_test(a_paused_clock_still_loads_everything),
        cmocka_unit_test(updates_return_while_every_worker_is_stuck),
        cmocka_unit_test(destroying_a_busy_view_drops_its_queue_and_leaks_nothing),
        cmocka_unit_test(each_allocation_may_fail_and_the_view_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
