/* What a view offers for looking into it: zones, pieces, and switches. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"

static const char *const zone_names[] = {"update",      "cull",        "build tile",
                                         "build trees", "build model", "build chunk"};

typedef struct zone_counts {
    atomic_int begun[COUNT(zone_names) + 1], ended[COUNT(zone_names) + 1]; /* the last: others */
    atomic_int out_of_order;
} zone_counts;

static _Thread_local uint64_t depth;

static size_t index_of(const char *zone)
{
    size_t n = 0;
    while (n < COUNT(zone_names) && strcmp(zone, zone_names[n]) != 0)
        n++;
    return n;
}

static uint64_t begin_zone(void *user, const char *zone)
{
    ((zone_counts *)user)->begun[index_of(zone)]++;
    return ++depth;
}

static void end_zone(void *user, const char *zone, uint64_t begun)
{
    zone_counts *counts = user;
    counts->ended[index_of(zone)]++;
    counts->out_of_order += begun != depth--;
}

THREADED_TEST(zones_nest_and_cover_updates_culls_and_each_kind_of_job)
{
    zone_counts counts = {0};
    const fw_world_desc descs[] = {wooded_mountains(), flat_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        recorder r =
            recorder_open(world, (fw_view_desc){.distance = 100,
                                                .quality = FW_QUALITY_LOW,
                                                .workers.thread_count = 2,
                                                .profiler = {begin_zone, end_zone, &counts}});
        const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 9, 0, 0, 0);
        recorder_load(&r, &camera);
        recorder_close(&r);
        fw_world_destroy(world);
    }
    assert_int_equal(counts.begun[index_of("update")], 2);
    assert_int_equal(counts.begun[index_of("cull")], 2);
    for (size_t n = 0; n < COUNT(zone_names); n++) {
        assert_true(counts.begun[n] > 0);
        assert_int_equal(counts.begun[n], counts.ended[n]);
    }
    assert_int_equal(counts.out_of_order, 0);
}

typedef struct piece_counts {
    uint32_t states[FW_PIECE_REPLACED + 1], visits, most_visits;
    uint32_t under_origin, level_there;
    bool shown[MOST_MESHES];
} piece_counts;

static bool count_piece(void *user, const fw_piece *piece)
{
    piece_counts *c = user;
    const fw_region r = piece->region;
    c->states[piece->state]++;
    if (piece->state == FW_PIECE_SHOWN && piece->has_mesh)
        c->shown[piece->mesh] = true;
    if (piece->state == FW_PIECE_SHOWN && r.x0 <= 0 && r.x1 > 0 && r.z0 <= 0 && r.z1 > 0) {
        c->under_origin++;
        c->level_there = piece->level;
    }
    return ++c->visits != c->most_visits;
}

static piece_counts count_pieces(const fw_view *view, uint32_t most_visits)
{
    piece_counts c = {.most_visits = most_visits};
    fw_view_pieces(view, count_piece, &c);
    return c;
}

TEST(pieces_are_queued_and_then_shown_as_the_frame_has_them)
{
    backlog tasks = {0};
    fw_world *world = make_world(great_cliff());
    recorder r =
        recorder_open(world, (fw_view_desc){.distance = 2000, .workers = backlog_workers(&tasks)});
    const fw_camera camera = camera_at(1, fw_world_height(world, 1, 1) + 2, 1, 0, 0);
    recorder_update(&r, &camera, 0);
    const piece_counts cold = count_pieces(r.view, 0);
    assert_true(cold.states[FW_PIECE_QUEUED] > 0 && cold.level_there > 0);
    assert_int_equal(cold.states[FW_PIECE_BUILDING] + cold.states[FW_PIECE_REPLACED], 0);
    assert_int_equal(cold.under_origin, 1);

    recorder_load(&r, &camera);
    const piece_counts warm = count_pieces(r.view, 0);
    assert_true(warm.states[FW_PIECE_REPLACED] > 0);
    assert_int_equal(warm.under_origin, 1);
    assert_int_equal(warm.level_there, 0);
    assert_int_equal(warm.states[FW_PIECE_SHOWN], r.frame->ground_count);
    for (uint32_t i = 0; i < r.frame->ground_count; i++)
        assert_true(warm.shown[r.frame->ground[i].mesh]);
    assert_int_equal(count_pieces(r.view, 5).visits, 5);
    recorder_close(&r);
    backlog_run(&tasks, UINT32_MAX);
    fw_world_destroy(world);
}

static uint32_t size_of(const fw_frame *frame)
{
    uint32_t size = frame->ground_count;
    for (uint32_t i = 0; i < frame->block_count; i++)
        size += frame->blocks[i].quad_count;
    return size;
}

/* In tiles or quads. */
static uint32_t count_kept(fw_view *view, const fw_camera *camera, fw_cull_desc cull)
{
    const fw_frame *frame;
    assert_ok(fw_view_cull(view, camera, &cull, &frame, NULL));
    return size_of(frame);
}

TEST(without_occlusion_more_is_kept_but_not_what_is_outside_the_frustum)
{
    const fw_world_desc descs[] = {great_cliff(), rugged_blocks()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        recorder r = recorder_open(
            world, (fw_view_desc){.distance = i ? 150 : 4000, .quality = FW_QUALITY_LOW});
        const fw_camera camera = camera_at(-600, fw_world_height(world, -600, 0) + 2, 0, 90, 0);
        recorder_load(&r, &camera);
        const uint32_t hidden_too =
            count_kept(r.view, &camera, (fw_cull_desc){.no_occlusion = true});
        assert_in_range(hidden_too, count_kept(r.view, &camera, (fw_cull_desc){0}) + 1,
                        count_kept(r.view, &camera, (fw_cull_desc){.no_culling = true}) - 1);
        recorder_close(&r);
        fw_world_destroy(world);
    }
}

TEST(without_ambient_occlusion_more_faces_merge)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_camera camera = camera_at(0, fw_world_height(world, 0, 0) + 9, 0, 0, 0);
    uint32_t quads[2];
    for (int plain = 0; plain < 2; plain++) {
        recorder r = recorder_open(
            world,
            (fw_view_desc){.distance = 60, .detail_distance = 60, .no_ambient_occlusion = plain});
        recorder_load(&r, &camera);
        quads[plain] = size_of(r.frame);
        recorder_close(&r);
    }
    assert_in_range(quads[1], 1, quads[0] - 1);
    fw_world_destroy(world);
}

TEST(a_null_world_or_view_gives_an_error_or_nothing)
{
    const fw_camera camera = {0};
    fw_error error;
    fw_view *view;
    assert_int_equal(fw_view_create(NULL, NULL, &view, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "world is NULL");
    assert_null(view);

    const fw_changes *changes = NULL;
    assert_int_equal(fw_view_update(NULL, &camera, 0, &changes, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "view is NULL");
    assert_true(changes && changes->added_count == 0 && !changes->first);
    assert_int_equal(fw_view_load(NULL, &camera, &changes, NULL), FW_ERROR_INVALID_ARGUMENT);
    const fw_frame *frame;
    assert_int_equal(fw_view_cull(NULL, &camera, NULL, &frame, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_null(frame);

    uint64_t hash;
    assert_int_equal(fw_description_hash(NULL, NULL, &hash, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_null(fw_mesh_describe(NULL));
    fw_mesh_read(NULL, &(fw_mesh_arrays){0});
    assert_null(fw_view_description(NULL));
    assert_false(fw_view_statistics(NULL).complete);
    assert_int_equal(fw_view_count_trees(NULL).meshes, 0);
    assert_int_equal(count_pieces(NULL, 0).visits, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zones_nest_and_cover_updates_culls_and_each_kind_of_job),
        cmocka_unit_test(pieces_are_queued_and_then_shown_as_the_frame_has_them),
        cmocka_unit_test(without_occlusion_more_is_kept_but_not_what_is_outside_the_frustum),
        cmocka_unit_test(without_ambient_occlusion_more_faces_merge),
        cmocka_unit_test(a_null_world_or_view_gives_an_error_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
