/* The limits of the design, with 1 GB of address space, and cameras and threads that are no good.
 */
#include "io/fixture.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

#include <farwood/edit.h>
#include <farwood/model_files.h>
#include <farwood/save.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static heap memory;
static fw_error error;

/* A refusal that came after trying would have taken more than this. */
static fw_allocator small_heap(void)
{
    memory.most_bytes = 20000000;
    return heap_allocator(&memory);
}

static void assert_refused(fw_result result, const char *limit)
{
    if (result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY)
        FAIL("%s gave result %d: %s", limit, result, error.message);
    assert_contains(error.message, limit);
}

static void assert_file_refused(const char *path, const char *setting, const char *limit)
{
    fw_world_file *file;
    const fw_load_desc load = {&setting, setting != NULL, .allocator = small_heap()};
    assert_refused(fw_world_file_load(path, &load, &file, &error), limit);
}

static void write_hollow(const char *path, off_t size)
{
    write_text(path, "");
    assert_int_equal(truncate(path, size), 0);
}

static bool no_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user, (void)index, (void)out;
    FAIL("the list was read");
    return true;
}

TEST(each_limit_is_refused_by_name_before_anything_is_allocated_for_it)
{
    fw_world_desc desc = flat_blocks();
    desc.allocator = small_heap();
    fw_world *world = make_world(desc), *other;
    fw_view *view;
    assert_refused(fw_view_create(world, &(fw_view_desc){.distance = 262145}, &view, &error),
                   "262144");
    assert_refused(fill_blocks(world, box_from(0, 1048577, 0, 0, 1048577, 0), 1, &error),
                   "1048576");
    assert_refused(fill_blocks(world, box_from(0, 0, 0, 1024, 1023, 1023), 1, &error), "2^30");
    fw_world_destroy(world);

    const float height = 0;
    desc = (fw_world_desc){.heightmap = {&height, 32769, 32768, 1, 1, NULL},
                           .allocator = small_heap()};
    assert_refused(fw_world_create(&desc, &other, &error), "32768");
    desc = (fw_world_desc){.trees.list = {no_tree, NULL, .count = 200000001},
                           .allocator = small_heap()};
    assert_refused(fw_world_create(&desc, &other, &error), "200000000");

    write_hollow("long.ini", FW_MAX_WORLD_FILE_BYTES + 1);
    assert_file_refused("long.ini", NULL, "16");
    write_hollow("wide.raw", (off_t)2 * 32769 * 32769);
    assert_file_refused("wide.raw", NULL, "32768");

    /* Small files that declare more than they hold. */
    write_png("a.png", &(png_image){40000, 40000, 16, PNG_GREY, (uint8_t[3]){0}, 3, NULL, 0});
    assert_file_refused("a.png", NULL, "32768");
    write_png("a.png", &(png_image){16385, 16385, 8, PNG_RGB, (uint8_t[4]){0}, 4, NULL, 0});
    assert_file_refused("island", "trees.mask=a.png", "16384");
    write_text(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":300000000,"
        "\"sparse\":{\"count\":1,\"indices\":{\"bufferView\":0,\"componentType\":5121},\"values\":{"
        "\"bufferView\":0}}}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12}],\"buffers\":[{\"byteLength\":12,"
        "\"uri\":\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAA\"}]}");
    assert_file_refused("island", "trees.model=a.gltf", "5000000");
    assert_int_equal(memory.blocks, 0);
}

TEST(a_camera_or_a_place_that_is_no_number_gives_an_error_and_the_view_goes_on)
{
    const fw_world_desc descs[] = {faceted_island(), rugged_blocks()};
    const double odd[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        fw_view *view;
        assert_ok(fw_view_create(world, &(fw_view_desc){.distance = 60, .workers.no_threads = true},
                                 &view, NULL));
        const fw_changes *changes;
        const fw_frame *frame;
        for (size_t n = 0; n < 12 * COUNT(odd); n++) {
            fw_camera c = camera_at(0, 30, 0, 0, 0);
            double *fields[] = {&c.position.x, &c.position.y, &c.position.z, &c.fov,
                                &c.near_plane, &c.far_plane,  &c.forward.x,  &c.forward.y,
                                &c.forward.z,  &c.up.x,       &c.up.y,       &c.up.z};
            *fields[n % 12] = odd[n / 12];
            const bool fine = n % 12 >= 6 && isfinite(odd[n / 12]); /* a direction has any length */
            assert_int_equal(fw_view_update(view, &c, 0.1, &changes, NULL) == FW_OK, fine);
            assert_int_equal(fw_view_cull(view, &c, NULL, &frame, NULL) == FW_OK, fine);
            assert_true(!fine || isfinite(frame->camera.forward.x + frame->camera.up.y));
        }
        for (size_t n = 0; n < COUNT(odd); n++) {
            const double x = odd[n];
            const fw_camera camera = camera_at(0, 30, 0, 0, 0);
            fw_hit hit;
            assert_true(fw_view_cull(view, &camera, &(fw_cull_desc){.parallel = x}, &frame, NULL));
            assert_true(fw_world_ray(world, &(fw_ray){.origin = {x, 0, 0}, .direction = {1, 0, 0}},
                                     &hit, NULL));
            assert_true(fw_world_trees(world, (fw_region){0, 0, x, 1}, NULL, NULL, NULL));
            assert_true(fw_world_map(world, (fw_region){0, x, 1, 1}, 1, 1, (uint8_t[4]){0}, NULL));
            assert_true(plant(world, (fw_plant_edit){.x = x}, NULL));
            assert_true(isnan(fw_world_height(world, x, 0)));
        }
        const fw_camera upright = {.position.y = 30, .forward = {0, 1e-300, 0}, .up = {0, 1, 0}};
        assert_ok(fw_view_load(view, &upright, &changes, NULL));
        assert_ok(fw_view_cull(view, &upright, NULL, &frame, NULL));
        assert_true(fw_view_statistics(view).complete && fabs(frame->camera.up.z) == 1);
        fw_view_destroy(view);
        fw_world_destroy(world);
    }
}

static int starts_left = -1;

/* The linker sends the libraries' calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *user)
{
    return starts_left-- == 0 ? EAGAIN : __real_pthread_create(thread, attributes, run, user);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

TEST(a_thread_that_cannot_start_gives_an_error_and_leaves_nothing)
{
    fw_world_desc desc = faceted_island();
    desc.allocator = small_heap();
    fw_world *world = make_world(desc);
    const long blocks = memory.blocks;
    fw_view *view;
    for (int n = 0; n < 3; n++) {
        starts_left = n;
        assert_int_equal(
            fw_view_create(world, &(fw_view_desc){.workers.thread_count = 3}, &view, &error),
            FW_ERROR_THREAD_START);
        assert_contains(error.message, "thread");
        assert_true(!view && memory.blocks == blocks);
    }
    fw_save *save;
    const fw_save_desc host = {.allocator = small_heap()};
    assert_ok(fw_save_create("a.farwood", world, &host, &save, NULL));
    fw_save_close(save);
    starts_left = 0;
    assert_int_equal(fw_save_open("a.farwood", &host, &save, &error), FW_ERROR_THREAD_START);
    assert_true(!save && memory.blocks == 0);
    assert_ok(fw_save_open("a.farwood", &host, &save, NULL)); /* so the lock is free */
    fw_save_close(save);
}

int main(void)
{
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    if (setrlimit(RLIMIT_AS, &(struct rlimit){1000000000, 1000000000}))
        return 1;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_refused_by_name_before_anything_is_allocated_for_it),
        cmocka_unit_test(a_camera_or_a_place_that_is_no_number_gives_an_error_and_the_view_goes_on),
        cmocka_unit_test(a_thread_that_cannot_start_gives_an_error_and_leaves_nothing),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
