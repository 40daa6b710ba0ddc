/* Views that share a pool of worker threads. */
#include "support/test.h"

#include "base/thread.h"
#include "support/hooks.h"
#include "support/worlds.h"

#ifdef _WIN32
__declspec(dllimport) int SwitchToThread(void); /* windows.h takes names such as `near` */
#define sched_yield SwitchToThread
#else
#include <sched.h>
#endif

static fw_worker_pool *make_pool(uint32_t thread_count)
{
    fw_worker_pool *pool;
    assert_ok(
        fw_worker_pool_create(&(fw_worker_pool_desc){.thread_count = thread_count}, &pool, NULL));
    return pool;
}

static fw_view *make_view(const fw_world *world, fw_workers workers, fw_profiler profiler)
{
    const fw_view_desc desc = {.distance = RACE_CHECKING ? 100 : 400,
                               .quality = FW_QUALITY_LOW,
                               .workers = workers,
                               .profiler = profiler};
    fw_view *view;
    assert_ok(fw_view_create(world, &desc, &view, NULL));
    return view;
}

static fw_view *make_pooled_view(const fw_world *world, fw_worker_pool *pool)
{
    return make_view(world, (fw_workers){.pool = pool}, (fw_profiler){0});
}

static fw_camera camera_over(const fw_world *world)
{
    return camera_at(-33, fw_world_height(world, -33, 5) + 20, 5, 70, -10);
}

/* Returns whether the view is complete. */
static bool update(fw_view *view, const fw_world *world)
{
    const fw_camera camera = camera_over(world);
    const fw_changes *changes;
    assert_ok(fw_view_update(view, &camera, 0, &changes, NULL));
    return fw_view_statistics(view).complete;
}

/* Unlike fw_view_load(), this leaves the jobs to the workers. */
static void stream_until_complete(fw_view *view, const fw_world *world)
{
    while (!update(view, world))
        sched_yield();
}

static fw_world *make_ground(void)
{
    return make_world((fw_world_desc){.seed = 3, .trees.density = FW_NONE});
}

/* A profiler that counts the threads that run jobs, and can hold those threads up. */
typedef struct job_watch {
    atomic_uint threads; /* that no watch had seen before */
    atomic_uint started; /* jobs */
    atomic_uint allowed; /* later jobs wait until this rises */
} job_watch;

static _Thread_local bool thread_is_known, is_test_thread;

static uint64_t watch_begin(void *user, const char *zone)
{
    job_watch *watch = user;
    if (is_test_thread || strncmp(zone, "build", 5) != 0)
        return 0;
    watch->threads += !thread_is_known;
    thread_is_known = true;
    for (const unsigned number = watch->started++; number >= watch->allowed;)
        sched_yield();
    return 0;
}

static void watch_end(void *user, const char *zone, uint64_t begun)
{
    (void)user, (void)zone, (void)begun;
}

static fw_view *make_watched_view(const fw_world *world, fw_workers workers, job_watch *watch)
{
    is_test_thread = true;
    return make_view(world, workers, (fw_profiler){watch_begin, watch_end, watch});
}

static void await_started(const job_watch *watch, unsigned count)
{
    const double deadline = fwi_clock_ms() + 60000; /* only so that a failure does not hang */
    while (watch->started < count && fwi_clock_ms() < deadline)
        sched_yield();
    assert_int_equal(watch->started, count);
}

THREADED_TEST(five_views_run_on_just_the_threads_of_their_pool)
{
    enum { THREADS = 3, VIEWS = 5 };
    fw_world *world = make_ground();
    fw_worker_pool *pool = make_pool(THREADS);
    assert_int_equal(fw_worker_pool_thread_count(pool), THREADS);
    job_watch watch = {0};
    fw_view *views[VIEWS];
    for (int i = 0; i < VIEWS; i++) {
        views[i] = make_watched_view(world, (fw_workers){.thread_count = 8, .pool = pool}, &watch);
        update(views[i], world);
    }
    await_started(&watch, THREADS);
    watch.allowed = UINT32_MAX;
    for (int i = 0; i < VIEWS; i++) {
        stream_until_complete(views[i], world);
        fw_view_destroy(views[i]);
    }
    assert_int_equal(watch.threads, THREADS);
    fw_worker_pool_destroy(pool);
    fw_world_destroy(world);
}

THREADED_TEST(views_take_turns_on_one_thread)
{
    fw_world *world = make_ground();
    fw_worker_pool *pool = make_pool(1);
    job_watch watches[2] = {0};
    fw_view *views[2];
    for (int i = 0; i < 2; i++) {
        views[i] = make_watched_view(world, (fw_workers){.pool = pool}, &watches[i]);
        update(views[i], world);
        assert_true(fw_view_statistics(views[i]).jobs >= 4);
        await_started(&watches[0], 1);
    }
    for (unsigned turn = 0; turn < 6; turn++) {
        await_started(&watches[turn % 2], turn / 2 + 1);
        assert_int_equal(watches[0].started + watches[1].started, turn + 1);
        watches[turn % 2].allowed++;
    }
    watches[0].allowed = watches[1].allowed = UINT32_MAX;
    fw_view_destroy(views[0]);
    fw_view_destroy(views[1]);
    fw_worker_pool_destroy(pool);
    fw_world_destroy(world);
}

THREADED_TEST(a_view_with_slow_jobs_does_not_gather_all_the_threads)
{
    fw_world *world = make_ground();
    fw_worker_pool *pool = make_pool(2);
    job_watch slow = {0}, quick = {0};
    fw_view *slow_view = make_watched_view(world, (fw_workers){.pool = pool}, &slow);
    fw_view *quick_view = make_watched_view(world, (fw_workers){.pool = pool}, &quick);
    update(slow_view, world);
    await_started(&slow, 2);
    update(quick_view, world);
    assert_true(fw_view_statistics(slow_view).jobs >= 4 &&
                fw_view_statistics(quick_view).jobs >= 4);

    /* One thread comes free, and stays with the quick view while the other is still held up. */
    slow.allowed = 1;
    quick.allowed = 3;
    await_started(&quick, 4);
    assert_int_equal(slow.started, 2);

    slow.allowed = quick.allowed = UINT32_MAX;
    fw_view_destroy(slow_view);
    fw_view_destroy(quick_view);
    fw_worker_pool_destroy(pool);
    fw_world_destroy(world);
}

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (const uint8_t *byte = data; size > 0; size--)
        hash = (hash ^ *byte++) * 0x100000001b3u;
    return hash;
}

typedef struct load {
    fw_view *view;
    fw_camera camera;
    uint64_t hash; /* of the meshes; 0 if there are none */
} load;

static void *run_load(void *argument)
{
    load *l = argument;
    const fw_changes *changes;
    if (fw_view_load(l->view, &l->camera, &changes, NULL) != FW_OK)
        return NULL;
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[i]);
        l->hash = hash_bytes(l->hash + info->id, &info->index_count, sizeof info->index_count);
        l->hash = hash_bytes(l->hash, info->color_map, (size_t)info->map_size * info->map_size * 4);
        for (uint32_t n = 0; n < info->quad_count; n++)
            l->hash = hash_bytes(l->hash, &info->quads[n], offsetof(fw_quad, occlusion) + 1);
    }
    fw_view_destroy(l->view);
    return NULL;
}

THREADED_TEST(views_of_two_worlds_on_their_own_threads_load_what_they_would_alone)
{
    fw_world *worlds[2] = {make_ground(), make_world((fw_world_desc){.ground = FW_GROUND_BLOCKS})};
    load alone[2];
    for (int i = 0; i < 2; i++) {
        alone[i] = (load){make_view(worlds[i], (fw_workers){.no_threads = true}, (fw_profiler){0}),
                          camera_over(worlds[i]), 0};
        run_load(&alone[i]);
        assert_int_not_equal(alone[i].hash, 0);
    }
    for (uint32_t thread_count = 1; thread_count <= 4; thread_count += 3) {
        fw_worker_pool *pool = make_pool(thread_count);
        load shared[3];
        fwi_thread threads[3];
        for (int i = 0; i < 3; i++) {
            shared[i] = (load){make_pooled_view(worlds[i % 2], pool), alone[i % 2].camera, 0};
            assert_true(fwi_thread_start(&threads[i], run_load, &shared[i]));
        }
        fw_worker_pool_destroy(pool);
        for (int i = 0; i < 3; i++) {
            fwi_thread_join(threads[i]);
            assert_int_equal(shared[i].hash, alone[i % 2].hash);
        }
    }
    fw_world_destroy(worlds[0]);
    fw_world_destroy(worlds[1]);
}

THREADED_TEST(a_pool_and_its_busy_views_may_be_destroyed_in_any_order)
{
    heap world_heap = {0}, pool_heap = {0};
    fw_world *world = make_world(
        (fw_world_desc){.trees.density = FW_NONE, .allocator = heap_allocator(&world_heap)});
    const long worlds_own = world_heap.blocks;
    for (int round = 0; round < (RACE_CHECKING ? 6 : 30); round++) {
        fw_worker_pool *pool;
        assert_ok(fw_worker_pool_create(&(fw_worker_pool_desc){3, heap_allocator(&pool_heap)},
                                        &pool, NULL));
        fw_view *views[2] = {make_pooled_view(world, pool), make_pooled_view(world, pool)};
        update(views[0], world);
        update(views[1], world);
        for (int step = 0; step < 3; step++) {
            const int which = (round + step * (1 + round / 3 % 2)) % 3;
            assert_int_equal(pool_heap.blocks, 1);
            if (which == 2) {
                fw_worker_pool_destroy(pool);
            } else {
                fw_view_destroy(views[which]);
                views[which] = NULL;
            }
            if (round < 6 && step == 1 && (views[0] || views[1]))
                stream_until_complete(views[0] ? views[0] : views[1], world);
        }
        assert_int_equal(pool_heap.blocks, 0);
        assert_int_equal(world_heap.blocks, worlds_own);
    }
    fw_world_destroy(world);
}

TEST(a_pool_refuses_what_it_cannot_do)
{
    fw_worker_pool *pool;
    fw_error error;
    assert_int_equal(fw_worker_pool_create(
                         &(fw_worker_pool_desc){.thread_count = FW_MAX_THREADS + 1}, &pool, &error),
                     FW_ERROR_LIMIT);
    assert_null(pool);
    heap h = {.failing_call = 1};
    fw_worker_pool_desc desc = {.allocator = heap_allocator(&h)};
    assert_int_equal(fw_worker_pool_create(&desc, &pool, &error), FW_ERROR_OUT_OF_MEMORY);
    desc.allocator.release = NULL;
    assert_int_equal(fw_worker_pool_create(&desc, &pool, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_worker_pool_thread_count(NULL), 0);
    fw_worker_pool_destroy(NULL);

    assert_ok(fw_worker_pool_create(NULL, &pool, NULL));
    assert_true(fw_worker_pool_thread_count(pool) >= 1);
    fw_world *world = make_ground();
    backlog tasks = {0};
    fw_view_desc both = {.workers = backlog_workers(&tasks)};
    both.workers.pool = pool;
    fw_view *view;
    assert_int_equal(fw_view_create(world, &both, &view, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "workers.pool");
    fw_worker_pool_destroy(pool);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_views_run_on_just_the_threads_of_their_pool),
        cmocka_unit_test(views_take_turns_on_one_thread),
        cmocka_unit_test(a_view_with_slow_jobs_does_not_gather_all_the_threads),
        cmocka_unit_test(views_of_two_worlds_on_their_own_threads_load_what_they_would_alone),
        cmocka_unit_test(a_pool_and_its_busy_views_may_be_destroyed_in_any_order),
        cmocka_unit_test(a_pool_refuses_what_it_cannot_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
