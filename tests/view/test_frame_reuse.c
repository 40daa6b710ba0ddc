/* The work that a frame skips, because nothing that it depends on has changed. */
#include "base/hash.h"
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/test.h"
#include "support/worlds.h"

typedef struct stepped_view {
    fw_view *view;
    backlog jobs;
} stepped_view;

static void open_view(stepped_view *v, const fw_world *world)
{
    *v = (stepped_view){0};
    const fw_view_desc desc = {.distance = 700, .workers = backlog_workers(&v->jobs)};
    assert_int_equal(fw_view_create(world, &desc, &v->view, NULL), FW_OK);
}

static void step(stepped_view *v, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_int_equal(fw_view_update(v->view, camera, 1.0 / 30, &changes, NULL), FW_OK);
    backlog_run(&v->jobs, UINT32_MAX);
}

static void close_view(stepped_view *v)
{
    backlog_run(&v->jobs, UINT32_MAX);
    fw_view_destroy(v->view);
}

/* It walks, stands, runs the other way and teleports. */
static fw_camera camera_in_frame(const fw_world *world, int frame)
{
    const double along = frame < 60    ? frame
                         : frame < 80  ? 60
                         : frame < 130 ? 460 - 5 * frame
                                       : frame + 900;
    fw_camera camera =
        camera_at(along, fw_world_height(world, 0, 0) + 20 + along / 20, along / 3, 3 * frame, -10);
    camera.width = 320;
    camera.height = 180;
    camera.fov = 60;
    return camera;
}

static bool hash_piece(void *user, const fw_piece *piece)
{
    const double values[] = {piece->region.x0, piece->region.z0, piece->level, piece->state};
    uint64_t *hash = user;
    for (size_t i = 0; i < COUNT(values); i++)
        *hash = fwi_hash_double(*hash, values[i]);
    return true;
}

static uint64_t hash_pieces(const stepped_view *v)
{
    uint64_t hash = 0;
    fw_view_pieces(v->view, hash_piece, &hash);
    return hash;
}

static void edit_nearby(fw_world *world, const fw_camera *camera)
{
    const fw_vec3 at = camera->position;
    const fw_block_place place = {(int32_t)at.x + 150, (int32_t)at.y + 90, (int32_t)at.z};
    const bool has_blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    assert_int_equal(has_blocks ? set_block(world, place, 1)
                                : raise_ground(world, at.x + 150, at.z, 9, 30),
                     FW_OK);
}

/* A lens that changes in each frame makes the second view walk every node. */
TEST(skipping_settled_subtrees_loads_and_draws_what_a_whole_walk_does)
{
    const fw_world_desc descs[] = {rugged_blocks(), great_cliff()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        stepped_view skipping, walking;
        open_view(&skipping, world);
        open_view(&walking, world);
        for (int frame = 0; frame < 160; frame++) {
            fw_camera camera = camera_in_frame(world, frame);
            if (frame % 23 == 22)
                edit_nearby(world, &camera);
            step(&skipping, &camera);
            camera.fov += frame % 2 ? 1e-11 : 0;
            step(&walking, &camera);
            assert_int_equal(hash_pieces(&skipping), hash_pieces(&walking));
            assert_int_equal(fw_view_statistics(skipping.view).complete,
                             fw_view_statistics(walking.view).complete);
        }
        close_view(&skipping);
        close_view(&walking);
        fw_world_destroy(world);
    }
}

static uint64_t hash_draws(fw_view *view, const fw_camera *camera, const fw_cull_desc *desc)
{
    const fw_frame *frame;
    assert_int_equal(fw_view_cull(view, camera, desc, &frame, NULL), FW_OK);
    uint64_t hash = 0;
    for (const fw_block_draw *d = frame->blocks; d < frame->blocks + frame->block_count; d++)
        hash = fwi_hash(fwi_hash(hash, d->mesh), (uint64_t)d->first_quad << 32 | d->quad_count);
    return hash;
}

TEST(casters_that_are_said_to_be_unchanged_are)
{
    fw_world *world = make_world(rugged_blocks());
    stepped_view v;
    open_view(&v, world);
    const fw_camera sun = camera_at(0, fw_world_height(world, 0, 0), 0, 40, -50);
    const fw_cull_desc maps[] = {
        {.parallel = 30}, {.parallel = 200, .coarsen = 40}, {.parallel = 900, .coarsen = 300}};
    uint64_t revisions[COUNT(maps)] = {0}, hashes[COUNT(maps)] = {0};
    uint32_t skipped = 0, changed = 0;
    for (int frame = 0; frame < 160; frame++) {
        const fw_camera camera = camera_in_frame(world, frame);
        if (frame % 23 == 22)
            edit_nearby(world, &camera);
        step(&v, &camera);
        for (size_t i = 0; i < COUNT(maps); i++) {
            const uint64_t hash = hash_draws(v.view, &sun, &maps[i]);
            if (!fw_view_casters_changed(v.view, &sun, &maps[i], &revisions[i])) {
                assert_int_equal(hash, hashes[i]);
                skipped++;
            }
            changed += hash != hashes[i];
            hashes[i] = hash;
        }
    }
    assert_true(skipped > 200 && changed > 20);
    assert_true(fw_view_casters_changed(NULL, &sun, maps, revisions));
    close_view(&v);
    fw_world_destroy(world);
}

TEST(a_reflection_is_left_out_only_if_the_picture_holds_no_sea)
{
    fw_world_desc desc = flat_blocks();
    desc.sea_level = (fw_level){true, -2};
    fw_world *world = make_world(desc);
    uint16_t water;
    assert_true(fw_world_find_block(world, "water", &water));
    assert_ok(fill_blocks(world, box_from(-9, -2, -130, 9, 0, -100), FW_AIR, NULL));
    assert_ok(fill_blocks(world, box_from(-9, -5, -130, 9, -3, -100), water, NULL));
    fw_view *view;
    assert_ok(fw_view_create(world, &(fw_view_desc){.distance = 500}, &view, NULL));
    for (int yaw = 0; yaw < 360; yaw += 180) {
        const fw_camera camera = camera_at(0, 12, 0, yaw, -5);
        const fw_changes *changes;
        const fw_frame *frame;
        assert_ok(fw_view_load(view, &camera, &changes, NULL));
        assert_ok(fw_view_cull(view, &camera, &(fw_cull_desc){.mirrored = true}, &frame, NULL));
        const uint32_t all = frame->block_count;
        assert_true(all > 0);
        assert_ok(fw_view_cull(view, &camera, &(fw_cull_desc){.mirrored = true, .needs_sea = true},
                               &frame, NULL));
        assert_int_equal(frame->block_count, yaw == 0 ? all : 0);
    }
    fw_view_destroy(view);
    fw_world_destroy(world);
}

/* A cull from elsewhere in between makes the view list everything afresh. */
TEST(a_repeated_cull_lists_what_a_fresh_one_does)
{
    fw_world *world = make_world(rugged_blocks());
    stepped_view v;
    open_view(&v, world);
    const fw_camera camera = camera_in_frame(world, 30), elsewhere = camera_in_frame(world, 50);
    uint64_t last = 0;
    uint32_t changes = 0;
    for (int frame = 0; frame < 30; frame++) {
        if (frame == 20)
            assert_int_equal(fill_blocks(world, box_from(60, -200, -40, 70, 400, 40), 1, NULL),
                             FW_OK);
        step(&v, &camera);
        const uint64_t repeated = hash_draws(v.view, &camera, NULL);
        (void)hash_draws(v.view, &elsewhere, NULL);
        for (int i = 0; i < 3; i++)
            assert_int_equal(hash_draws(v.view, &camera, NULL), repeated);
        changes += frame >= 20 && repeated != last;
        last = repeated;
    }
    assert_true(changes > 0);
    close_view(&v);
    fw_world_destroy(world);
}

typedef struct drawn_meshes {
    uint32_t quads[32768];
} drawn_meshes;

/* Notes for each mesh the most quads that one cull has listed of it. */
static void note_meshes(fw_view *view, const fw_camera *sun, fw_cull_desc desc, drawn_meshes *most,
                        uint64_t *out_total)
{
    static drawn_meshes now;
    memset(&now, 0, sizeof now);
    const fw_frame *frame;
    assert_ok(fw_view_cull(view, sun, &desc, &frame, NULL));
    for (uint32_t i = 0; i < frame->block_count; i++)
        now.quads[frame->blocks[i].mesh] += frame->blocks[i].quad_count;
    for (uint32_t i = 0; i < frame->ground_count; i++)
        now.quads[frame->ground[i].mesh] += frame->ground[i].index_count / 6;
    *out_total = 0;
    for (size_t i = 0; i < COUNT(now.quads); i++) {
        most->quads[i] = now.quads[i] > most->quads[i] ? now.quads[i] : most->quads[i];
        *out_total += now.quads[i];
    }
}

TEST(a_maps_strips_have_all_its_casters_between_them_and_a_large_texel_has_fewer)
{
    const fw_world_desc descs[] = {rugged_blocks(), wooded_mountains()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        fw_view *view;
        assert_ok(fw_view_create(world, &(fw_view_desc){.distance = 900}, &view, NULL));
        const fw_camera focus = camera_in_frame(world, 0);
        assert_ok(fw_view_load(view, &focus, &(const fw_changes *){NULL}, NULL));
        const fw_camera sun = camera_at(0, focus.position.y, 0, 40, -50);
        static drawn_meshes whole, strips;
        whole = strips = (drawn_meshes){0};
        uint64_t all, part;
        note_meshes(view, &sun, (fw_cull_desc){.parallel = 600}, &whole, &all);
        for (int n = -4; n < 4; n++) {
            note_meshes(view, &sun,
                        (fw_cull_desc){.parallel = 600, .strip = {n / 4.0, (n + 1) / 4.0}}, &strips,
                        &part);
            assert_true(part < all * 0.8);
        }
        for (size_t n = 0; n < COUNT(whole.quads); n++)
            assert_int_equal(whole.quads[n] > 0, strips.quads[n] > 0);
        note_meshes(view, &sun, (fw_cull_desc){.parallel = 600, .texel = 40}, &whole, &part);
        assert_in_range(part, 1, all / 2);

        fw_error error;
        const fw_cull_desc backwards = {.parallel = 600, .strip = {0.5, 0.25}};
        assert_int_equal(fw_view_cull(view, &sun, &backwards, &(const fw_frame *){NULL}, &error),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_non_null(strstr(error.message, "strip"));
        fw_view_destroy(view);
        fw_world_destroy(world);
    }
}

static uint64_t count_build(void *user, const char *zone)
{
    *(uint32_t *)user += strncmp(zone, "build", 5) == 0;
    return 0;
}

static void ignore_end(void *user, const char *zone, uint64_t begun)
{
    (void)user, (void)zone, (void)begun;
}

TEST(an_edit_in_every_frame_keeps_the_calling_thread_to_its_budget_and_all_ends_up_shown)
{
    const fw_world_desc descs[] = {rugged_blocks(), great_cliff()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        const bool has_blocks = i == 0;
        uint32_t builds = 0, most = 0;
        stepped_view v = {0};
        const fw_view_desc desc = {.distance = 700,
                                   .workers = backlog_workers(&v.jobs),
                                   .profiler = {count_build, ignore_end, &builds}};
        assert_ok(fw_view_create(world, &desc, &v.view, NULL));
        const fw_camera camera = camera_in_frame(world, 0);
        const fw_changes *changes;
        assert_ok(fw_view_load(v.view, &camera, &changes, NULL));
        uint32_t shown = 0;
        for (int frame = 0; frame < 60; frame++) {
            const int top = (int)camera.position.y, size = frame % 10 == 9 ? 70 : 2;
            assert_ok(has_blocks ? fill_blocks(world,
                                               box_from(frame, top, 20, frame + size, top + size,
                                                        20 + size),
                                               (uint16_t)(1 + frame % 2), NULL)
                                 : raise_ground(world, frame, 20, 3 + size, 1));
            builds = 0;
            assert_ok(fw_view_update(v.view, &camera, 1.0 / 30, &changes, NULL));
            most = frame >= 4 && builds > most ? builds : most;
            shown += changes->removed_count > 0;
            backlog_run(&v.jobs, UINT32_MAX);
        }
        assert_true(most <= (has_blocks ? 8 : 0) && shown >= 6);
        for (int frame = 0; !fw_view_statistics(v.view).complete; frame++) {
            assert_true(frame < 100);
            step(&v, &camera);
        }
        close_view(&v);
        fw_world_destroy(world);
    }
}

TEST(a_stream_of_small_edits_does_not_keep_coarse_chunks_rebuilding)
{
    fw_world *world = make_world(flat_blocks());
    uint32_t builds = 0;
    stepped_view v = {0};
    const fw_view_desc desc = {.distance = 2000,
                               .workers = backlog_workers(&v.jobs),
                               .profiler = {count_build, ignore_end, &builds}};
    assert_ok(fw_view_create(world, &desc, &v.view, NULL));
    const fw_camera camera = camera_at(0, 20, 0, 0, 0);
    assert_ok(fw_view_load(v.view, &camera, &(const fw_changes *){NULL}, NULL));
    fill_with(world, box_from(20, 0, 20, 90, 70, 90), "brick"); /* which changes every level */
    for (int frame = 0; frame < 20; frame++) {
        assert_ok(set_block(world, (fw_block_place){-40, -16, -40}, (uint16_t)(1 + frame % 2)));
        builds = 0;
        step(&v, &camera);
    }
    assert_in_range(builds, 1, 2);
    close_view(&v);
    fw_world_destroy(world);
}

static bool find_finest(void *user, const fw_piece *piece)
{
    uint32_t *finest = user;
    if (piece->state == FW_PIECE_SHOWN && piece->has_mesh && piece->level < *finest)
        *finest = piece->level;
    return true;
}

static uint32_t finest_shown(const stepped_view *v)
{
    uint32_t finest = UINT32_MAX;
    fw_view_pieces(v->view, find_finest, &finest);
    return finest;
}

TEST(chunks_that_are_edited_in_every_frame_still_merge_when_the_focus_leaves)
{
    fw_world *world = make_world(flat_blocks());
    stepped_view v;
    open_view(&v, world);
    assert_ok(fw_view_load(v.view, &(fw_camera){{0, 20, 0}, .width = 320, .height = 180},
                           &(const fw_changes *){NULL}, NULL));
    assert_int_equal(finest_shown(&v), 0);
    for (int frame = 0; frame < 60; frame++) {
        fill_with(world, box_from(8, 8, 8, 15, 15, 15), frame % 2 ? "brick" : "planks");
        step(&v, &(fw_camera){{0, 20 + 30 * fmin(frame, 20), 0}, .width = 320, .height = 180});
    }
    assert_true(finest_shown(&v) >= 2);
    close_view(&v);
    fw_world_destroy(world);
}

static bool is_fading(const stepped_view *v, const fw_camera *camera)
{
    const fw_frame *frame;
    assert_ok(fw_view_cull(v->view, camera, NULL, &frame, NULL));
    return frame->fading_block_count > 0;
}

TEST(a_fade_goes_on_while_workers_rebuild_a_large_edit)
{
    fw_world *world = make_world(flat_blocks());
    stepped_view v;
    open_view(&v, world);
    fw_camera camera = {{0, 150, 0}, {0, -1, 0}, .width = 320, .height = 180};
    const fw_changes *changes;
    assert_ok(fw_view_load(v.view, &camera, &changes, NULL));
    for (int frame = 0; !is_fading(&v, &camera); frame++) {
        assert_true(frame < 150);
        camera.position.y--;
        step(&v, &camera);
    }
    fill_with(world, box_from(-200, 0, -200, 200, 0, 200), "brick");
    for (int frame = 0; frame < 15; frame++) /* the workers do nothing */
        assert_ok(fw_view_update(v.view, &camera, 1.0 / 30, &changes, NULL));
    assert_false(is_fading(&v, &camera));
    close_view(&v);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_settled_subtrees_loads_and_draws_what_a_whole_walk_does),
        cmocka_unit_test(a_reflection_is_left_out_only_if_the_picture_holds_no_sea),
        cmocka_unit_test(a_repeated_cull_lists_what_a_fresh_one_does),
        cmocka_unit_test(
            a_maps_strips_have_all_its_casters_between_them_and_a_large_texel_has_fewer),
        cmocka_unit_test(
            an_edit_in_every_frame_keeps_the_calling_thread_to_its_budget_and_all_ends_up_shown),
        cmocka_unit_test(casters_that_are_said_to_be_unchanged_are),
        cmocka_unit_test(a_stream_of_small_edits_does_not_keep_coarse_chunks_rebuilding),
        cmocka_unit_test(chunks_that_are_edited_in_every_frame_still_merge_when_the_focus_leaves),
        cmocka_unit_test(a_fade_goes_on_while_workers_rebuild_a_large_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
