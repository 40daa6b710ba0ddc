/* A cull reads a copy of the ground's quadtree, and keeps results. Neither may be out of date. */
#include "support/test.h"

#include "base/hash.h"
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/recorder.h"
#include "support/worlds.h"

enum { FRAMES = 200 };

typedef void (*frame_check)(const recorder *r, const fw_camera *camera);

/* It flies, stands while pieces arrive and the ground is edited, flies back, and teleports. */
static void fly(frame_check check)
{
    fw_world *world = make_world(wooded_mountains());
    backlog jobs = {0};
    recorder r = recorder_open(world, (fw_view_desc){.distance = 3000,
                                                     .quality = FW_QUALITY_MEDIUM,
                                                     .no_wind = true,
                                                     .workers = backlog_workers(&jobs)});
    for (int frame = 0; frame < FRAMES; frame++) {
        const double x = frame < 40    ? 4 * frame
                         : frame < 100 ? 160
                         : frame < 140 ? 960 - 8 * frame
                                       : 20000;
        fw_camera camera = camera_at(x, fw_world_height(world, x, 0) + 12, 0, 90, -5);
        if (frame == 90)
            assert_ok(raise_ground(world, x + 40, 0, 20, 30));
        recorder_update(&r, &camera, 1.0 / 30);
        check(&r, &camera);
        backlog_run(&jobs, 30);
    }
    backlog_run(&jobs, UINT32_MAX);
    recorder_close(&r);
    fw_world_destroy(world);
}

static bool add_if_shown(void *user, const fw_piece *piece)
{
    *(uint64_t *)user += piece->state == FW_PIECE_SHOWN ? fwi_mix(piece->mesh + 1) : 0;
    return true;
}

static void check_shown(const recorder *r, const fw_camera *camera)
{
    (void)camera;
    uint64_t shown = 0, drawn = 0;
    fw_view_pieces(r->view, add_if_shown, &shown);
    for (uint32_t i = 0; i < r->frame->ground_count; i++)
        drawn += fwi_mix(r->frame->ground[i].mesh + 1);
    assert_int_not_equal(shown, 0);
    assert_int_equal(drawn, shown);
}

TEST(the_ground_that_is_drawn_is_the_pieces_that_are_shown)
{
    fly(check_shown);
}

static uint64_t hash_cull(fw_view *view, const fw_camera *camera, fw_cull_desc desc)
{
    const fw_frame *f;
    assert_ok(fw_view_cull(view, camera, &desc, &f, NULL));
    uint64_t hash = fwi_hash(f->instance_count, f->billboard_count);
    for (const fw_ground_draw *d = f->ground; d < f->ground + f->ground_count; d++)
        hash = fwi_hash_double(fwi_hash(fwi_hash(hash, d->mesh), d->index_count), d->morph);
    return hash;
}

static void check_repeats(const recorder *r, const fw_camera *camera)
{
    fw_camera turned = *camera;
    fw_camera_look(&turned, 270, 0);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        const fw_cull_desc desc = {.mirrored = mirrored};
        const uint64_t kept_from_last_frame = hash_cull(r->view, camera, desc);
        hash_cull(r->view, &turned, desc);
        for (int repeat = 0; repeat < 3; repeat++) {
            assert_int_equal(hash_cull(r->view, camera, desc), kept_from_last_frame);
            hash_cull(r->view, &turned, (fw_cull_desc){.parallel = 50, .secondary = true});
            hash_cull(r->view, &turned, (fw_cull_desc){.no_occlusion = true});
        }
    }
}

TEST(a_repeated_cull_lists_the_ground_and_trees_that_a_fresh_one_does)
{
    fly(check_repeats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_that_is_drawn_is_the_pieces_that_are_shown),
        cmocka_unit_test(a_repeated_cull_lists_the_ground_and_trees_that_a_fresh_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
