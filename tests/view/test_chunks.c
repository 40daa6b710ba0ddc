/* What a view of blocks hands to a renderer. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

static const fw_view_desc alone = {.distance = 600, .workers.no_threads = true};

static fw_camera over(const fw_world *world, double x, double z, double height)
{
    return camera_at(x, fw_world_height(world, x, z) + height, z, 0, 0);
}

static uint64_t hash_afresh(const fw_world *world, fw_view_desc desc, const fw_camera *camera)
{
    desc.workers = alone.workers;
    quarry fresh = quarry_open(world, desc);
    quarry_load(&fresh, camera);
    const uint64_t hash = quarry_hash(&fresh);
    quarry_close(&fresh);
    return hash;
}

typedef struct coverage {
    fw_block_box box;
    const uint16_t *blocks;
    uint8_t *faces;
} coverage;

static void cover(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    const coverage *c = user;
    const int i = (int)corner.x, j = (int)corner.y, k = (int)corner.z;
    EACH_BLOCK(
        box_from(i, j, k, i + quad->size[0] - 1, j + quad->size[1] - 1, k + quad->size[2] - 1))
    {
        if (x < c->box.low.x || x > c->box.high.x || y < c->box.low.y || y > c->box.high.y ||
            z < c->box.low.z || z > c->box.high.z)
            continue;
        const size_t at = place_in(c->box, x, y, z);
        assert_true(scale == 1 && c->blocks[at] == quad->block &&
                    !(c->faces[at] >> quad->face & 1));
        c->faces[at] |= 1 << quad->face;
    }
}

static void check_faces(const fw_world *world, const fw_camera *camera, fw_block_box box)
{
    fw_view_desc desc = alone;
    desc.detail_distance = 130;
    quarry q = quarry_open(world, desc);
    quarry_load(&q, camera);
    uint16_t *blocks = read_blocks(world, box);
    coverage c = {box, blocks, calloc(place_in(box, box.high.x, box.high.y, box.high.z) + 1, 1)};
    quarry_visit(&q, cover, &c);
    const fw_block_type *types = fw_world_registry(world)->types;
    EACH_BLOCK(box_from(box.low.x + 1, box.low.y + 1, box.low.z + 1, box.high.x - 1, box.high.y - 1,
                        box.high.z - 1))
    {
        const uint16_t block = blocks[place_in(box, x, y, z)];
        unsigned faces = types[block].look == FW_LOOK_CROSS ? 3 << FW_FACE_CROSS_A : 0;
        for (int face = 0; face < 6 && types[block].look < FW_LOOK_CROSS; face++) {
            const int step = face & 1 ? 1 : -1;
            const uint16_t front =
                blocks[place_in(box, x + step * (face / 2 == 0), y + step * (face / 2 == 1),
                                z + step * (face / 2 == 2))];
            faces |= (unsigned)(front != block && types[front].look != FW_LOOK_OPAQUE) << face;
        }
        if (c.faces[place_in(box, x, y, z)] != faces)
            FAIL("block %d,%d,%d has the faces %x, not %x", x, y, z,
                 c.faces[place_in(box, x, y, z)], faces);
    }
    free(c.faces);
    free(blocks);
    quarry_close(&q);
}

TEST(the_frame_has_exactly_the_faces_of_the_worlds_blocks_across_all_borders)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_camera camera = over(world, -1, 7, 3);
    const int y = (int)camera.position.y;
    fill_with(world, box_from(-40, y - 9, -9, 9, y + 30, -3), "glass");
    fill_with(world, box_from(-35, y - 2, -20, -30, y + 9, 40), "water");
    check_faces(world, &camera, box_from(-60, y - 60, -60, 60, y + 50, 60));
    fw_world_destroy(world);
}

static void two_kinds_of_leaves(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                                uint16_t *out)
{
    const uint16_t *kinds = user;
    for (int64_t k = z->first; k < z->first + z->count; k++)
        for (int64_t j = y->first; j < y->first + y->count; j++)
            for (int64_t i = x->first; i < x->first + x->count; i++, out++)
                *out = x->step == 1 && (uint64_t)(i | j | k) < 32 ? kinds[(i + j + k) & 1] : FW_AIR;
}

TEST(a_chunk_with_every_face_is_split_into_meshes_that_sixteen_bits_can_index)
{
    static const char *const pairs[][2] = {
        {"oak_leaves", "pine_leaves"}, {"glass", "water"}, {"stone", "air"}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        uint16_t kinds[2];
        fw_world *world = make_world((fw_world_desc){
            .ground = FW_GROUND_BLOCKS,
            .blocks.source = {two_kinds_of_leaves, kinds, .min_height = 0, .max_height = 32}});
        kinds[0] = block_named(world, pairs[i][0]);
        kinds[1] = block_named(world, pairs[i][1]);
        const fw_camera camera = camera_at(11.3, 40, 20, 0, 0);
        check_faces(world, &camera, box_from(-2, -2, -2, 33, 33, 33));
        fw_world_destroy(world);
    }
}

TEST(a_host_reads_plain_triangles_that_face_outwards)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_camera camera = over(world, 0, 0, 9);
    fw_view *view;
    const fw_changes *changes;
    assert_ok(fw_view_create(world, &alone, &view, NULL));
    assert_ok(fw_view_load(view, &camera, &changes, NULL));
    assert_ptr_equal(changes->registry, fw_world_registry(world));
    static float positions[65536][3], normals[65536][3];
    static uint8_t colors[65536][4];
    static uint16_t indices[98304];
    for (uint32_t m = 0; m < changes->added_count; m += 7) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[m]);
        fw_mesh_read(changes->added[m], &(fw_mesh_arrays){*positions, *normals, .colors = *colors,
                                                          .indices16 = indices});
        for (uint32_t i = 0; i < info->index_count; i += 3) {
            const float *a = positions[indices[i]], *b = positions[indices[i + 1]],
                        *c = positions[indices[i + 2]];
            const fw_quad *quad = &info->quads[i / 6];
            const int k = quad->face / 2, u = (k + 1) % 3, v = (k + 2) % 3;
            assert_true(indices[i] / 4 == i / 6 && colors[indices[i]][1] > 0);
            if (quad->face >= FW_FACE_CROSS_A || quad->slope)
                continue;
            const float turn = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
            assert_true(turn * normals[indices[i]][k] > 0);
        }
    }
    assert_ok(fw_view_load(view, &camera, &changes, NULL));
    assert_null(changes->registry);
    fw_view_destroy(view);
    fw_world_destroy(world);
}

typedef struct widths {
    fw_vec3 eye;
    uint16_t stone;
    double widest, coarsest;
} widths;

static void measure(void *user, const fw_quad *quad, fw_vec3 at, float scale)
{
    widths *w = user;
    const double distance = hypot(hypot(at.x - w->eye.x, at.z - w->eye.z), at.y - w->eye.y);
    if (scale > 1 && distance < 8000 &&
        quad->block != w->stone) /* which may be deep and unseen */ {
        w->widest = fmax(w->widest, scale / distance * 90 / tan(M_PI / 6));
        w->coarsest = fmax(w->coarsest, scale);
    }
}

TEST(merged_blocks_are_no_wider_than_the_quality_allows)
{
    static const double bounds[] = {0, 8, 5, 3};
    fw_world *world = make_world(rugged_blocks());
    const fw_camera camera = over(world, 300, 0, 5);
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_HIGH; quality++) {
        quarry q = quarry_open(world, (fw_view_desc){.distance = 8000, .quality = quality});
        quarry_load(&q, &camera);
        widths w = {camera.position, block_named(world, "stone"), 0, 0};
        quarry_visit(&q, measure, &w);
        assert_true(w.widest <= bounds[quality] && w.widest > 0.8 * bounds[quality] &&
                    w.coarsest >= 128);
        quarry_close(&q);
    }
    fw_world_destroy(world);
}

typedef struct crowns {
    const fw_world *world;
    int checked;
} crowns;

static bool stop_at_once(void *user, const fw_tree *tree)
{
    (void)tree;
    *(bool *)user = true;
    return false;
}

static void find_tree(void *user, const fw_quad *quad, fw_vec3 at, float scale)
{
    crowns *c = user;
    if ((scale != 2 && scale != 4) ||
        !strstr(fw_world_registry(c->world)->types[quad->block].name, "_leaves"))
        return;
    bool found = false;
    const double reach = 0.36 * 13;
    assert_ok(fw_world_trees(
        c->world,
        (fw_region){at.x - reach, at.z - reach, at.x + scale + reach, at.z + scale + reach},
        stop_at_once, &found, NULL));
    assert_true(found);
    c->checked++;
}

TEST(no_merged_block_shows_within_the_detail_distance_even_for_a_fade)
{
    fw_world *world = make_world(rugged_blocks());
    backlog jobs = {0};
    quarry q = quarry_open(
        world, (fw_view_desc){300, .detail_distance = 100, .workers = backlog_workers(&jobs)});
    fw_camera camera = over(world, 0, 0, 20);
    quarry_load(&q, &camera);
    for (int frame = 0; frame < 80; frame++) {
        camera.position.x += 1;
        backlog_run(&jobs, UINT32_MAX);
        quarry_update(&q, &camera);
        for (uint32_t i = 0; i < q.frame->fading_block_count; i++) {
            const fw_block_draw *draw = &q.frame->fading_blocks[i];
            double gap[3];
            for (int k = 0; k < 3; k++)
                gap[k] = fmaxf(fmaxf(draw->offset[k], -draw->offset[k] - 32 * draw->scale), 0);
            assert_true(hypot(hypot(gap[0], gap[1]), gap[2]) >= 100);
        }
    }
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_view_that_waits_for_a_thousand_chunks_ends_without_building_one)
{
    heap h = {0};
    fw_world_desc land = flat_blocks();
    land.allocator = heap_allocator(&h);
    fw_world *world = make_world(land);
    backlog jobs = {0};
    const fw_view_desc desc = {2048, .detail_distance = 2048, .workers = backlog_workers(&jobs)};
    const fw_camera camera = camera_at(0, 5, 0, 0, 0);
    fw_view *view;
    assert_ok(fw_view_create(world, &desc, &view, NULL));
    for (int update = 0; fw_view_statistics(view).jobs < 1000; update++) {
        assert_true(update < 20);
        backlog_run(&jobs, UINT32_MAX);
        assert_ok(fw_view_update(view, &camera, 0.01, &(const fw_changes *){NULL}, NULL));
    }
    assert_true(jobs.count >= 500); /* the queue is full */

    const long calls = h.calls;
    fw_view_destroy(view);
    backlog_run(&jobs, UINT32_MAX);
    assert_int_equal(h.calls, calls);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

TEST(every_tree_seen_from_afar_exists_up_close)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_camera camera = over(world, 0, 0, 20);
    quarry q = quarry_open(world, alone);
    quarry_load(&q, &camera);
    crowns c = {world, 0};
    quarry_visit(&q, find_tree, &c);
    assert_true(c.checked > 1000);
    quarry_close(&q);
    fw_world_destroy(world);
}

TEST(taking_a_chunks_corner_block_changes_all_its_meshes_in_the_next_update)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(-4, -4, -4, 3, 3, 3), "air");
    fill_with(world, box_from(-2, -2, -2, 1, 1, 1), "brick");
    fill_with(world, box_from(-1, -1, -1, 0, 0, 0), "air");
    fill_with(world, box_from(0, 0, 0, 0, 0, 0), "stone");
    backlog jobs = {0}; /* the workers never get to anything */
    const fw_view_desc desc = {.distance = 600, .workers = backlog_workers(&jobs)};
    const fw_camera camera = camera_at(5, 6, 7, 0, 0);
    quarry q = quarry_open(world, desc);
    quarry_load(&q, &camera);
    const uint64_t before = quarry_hash(&q);

    assert_ok(set_block(world, (fw_block_place){0, 0, 0}, FW_AIR));
    quarry_update(&q, &camera);
    assert_true(quarry_hash(&q) != before && q.added >= 8);
    assert_int_equal(quarry_hash(&q), hash_afresh(world, desc, &camera));
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_large_edit_shows_whole_or_not_at_all_and_at_every_level)
{
    fw_world *world = make_world(rugged_blocks());
    backlog jobs = {0};
    const fw_view_desc desc = {.distance = 600, .workers = backlog_workers(&jobs)};
    const fw_camera camera = camera_at(5, 300, 7, 0, 0);
    quarry q = quarry_open(world, desc);
    quarry_load(&q, &camera);
    for (int n = 0; n < 3 || jobs.count; n++) {
        backlog_run(&jobs, UINT32_MAX);
        quarry_update(&q, &camera);
    }
    const uint64_t before = quarry_hash(&q);
    fill_with(world, box_from(-500, 20, -300, 400, 280, 200), "air");
    int waited = 0;
    for (quarry_update(&q, &camera); quarry_hash(&q) == before; quarry_update(&q, &camera)) {
        assert_true(++waited < 100 && !fw_view_statistics(q.view).complete);
        backlog_run(&jobs, 8);
    }
    assert_true(waited > 2);

    /* Only chunks that hold nothing may still be refined after that. */
    const uint64_t after = quarry_hash(&q);
    quarry_load(&q, &camera);
    assert_int_equal(after, quarry_hash(&q));
    assert_int_equal(after, hash_afresh(world, desc, &camera));
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(a_steady_stream_of_edits_keeps_showing_and_detail_still_arrives)
{
    fw_world *world = make_world(flat_blocks());
    backlog jobs = {0};
    quarry q = quarry_open(
        world, (fw_view_desc){600, .detail_distance = 200, .workers = backlog_workers(&jobs)});
    const fw_camera camera = camera_at(0, 9, 0, 0, 0);
    uint64_t dice = 5, last = 0;
    int changes = 0;
    for (int frame = 0; frame < 60; frame++) {
        for (int n = 0; n < 60; n++) {
            const int x = (int)random_between(&dice, -130, 130),
                      z = (int)random_between(&dice, -130, 130);
            fill_with(world, box_from(x, 0, z, x, 0, z), "brick");
        }
        backlog_run(&jobs, 400);
        quarry_update(&q, &camera);
        changes += frame >= 40 && quarry_hash(&q) != last;
        last = quarry_hash(&q);
    }
    assert_true(changes >= 10 && q.frame->blocks[0].scale == 1);
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

THREADED_TEST(edits_among_running_workers_end_in_the_same_meshes_as_a_fresh_view)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_view_desc desc = {.distance = 500, .workers.thread_count = 3};
    quarry q = quarry_open(world, desc);
    fw_camera camera;
    uint64_t dice = 4;
    for (int frame = 0; frame < 120; frame++) {
        camera = camera_at(frame < 90 ? 3.0 * frame : 0, 60, 0, 0, 0);
        /* Now and then more than the log of edits holds. */
        const int count = frame == 30 ? 300 : frame == 119 ? 4200 : 2;
        for (int n = 0; n < count; n++) {
            const int x = (int)random_between(&dice, -99, 300),
                      y = (int)random_between(&dice, -9, 120);
            const int z = (int)random_between(&dice, -99, 99),
                      size = count == 2 && frame % 9 == 0 ? 70 : 1;
            fill_with(world, box_from(x, y, z, x + size, y + size, z + size),
                      n & 1 ? "air" : "brick");
        }
        quarry_update(&q, &camera);
        if (frame == 30 || frame == 70 || frame == 119) {
            quarry_load(&q, &camera);
            assert_int_equal(quarry_hash(&q), hash_afresh(world, desc, &camera));
        }
    }
    quarry_close(&q);
    fw_world_destroy(world);
}

THREADED_TEST(views_with_jobs_queued_and_edits_pending_leave_nothing_behind)
{
    heap h = {0};
    fw_world_desc desc = rugged_blocks();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    for (int n = 0; n < (RACE_CHECKING ? 6 : 200); n++) {
        const fw_camera camera = camera_at(n * 900, 40, 0, 0, 0);
        quarry q = quarry_open(world, (fw_view_desc){.distance = 200, .workers.thread_count = 2});
        for (int update = 0; update < 2 + n % 3; update++) {
            fill_with(world, box_from(n * 900, 0, 0, n * 900 + 3, 9, 3),
                      update & 1 ? "air" : "sand");
            quarry_update(&q, &camera);
        }
        quarry_close(&q);
    }
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

TEST(teleports_stay_within_the_memory_budget_and_a_steady_frame_allocates_nothing)
{
    heap h = {0};
    fw_world_desc desc = rugged_blocks();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    backlog jobs = {0};
    quarry q =
        quarry_open(world, (fw_view_desc){.memory_mb = 4, .workers = backlog_workers(&jobs)});
    fw_camera camera;
    for (int n = 0; n < 600; n++) {
        camera = over(world, 1e4 * floor(n / 3.0), 0, 9);
        backlog_run(&jobs, 6);
        quarry_update(&q, &camera);
        assert_true(fw_view_statistics(q.view).resident_bytes <= 4000000 && h.bytes < 42e6);
    }
    quarry_load(&q, &camera);
    assert_true(fw_view_statistics(q.view).resident_bytes <= 4000000 &&
                fw_view_statistics(q.view).detail < 1);
    for (int n = 0; n < 99; n++) {
        backlog_run(&jobs, UINT32_MAX);
        fw_camera_look(&camera, 30 * n, -20);
        quarry_update(&q, &camera);
        assert_ok(fw_view_cull(q.view, &camera, NULL, &q.frame, NULL));
    }
    assert_true(fw_view_statistics(q.view).complete);
    const long calls = h.calls;
    for (int yaw = 0; yaw < 360; yaw += 30) {
        fw_camera_look(&camera, yaw, -20);
        quarry_update(&q, &camera);
        assert_ok(fw_view_cull(q.view, &camera, NULL, &q.frame, NULL));
    }
    assert_int_equal(h.calls, calls);
    quarry_close(&q);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(any_allocation_may_fail_and_the_view_recovers)
{
    const fw_camera camera = camera_at(9, 5, 9, 0, 0);
    const fw_view_desc near = {.distance = 20, .workers.no_threads = true};
    uint64_t expected = 0;
    for (long failing = 0;; failing++) {
        heap h = {0};
        fw_world_desc desc = flat_blocks();
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        quarry q = quarry_open(world, near);
        long left = failing ? failing : 100000;
        for (int round = 0; round < 2; round++) {
            h.failing_call = 0;
            fill_with(world, box_from(-1, 0, 0, 2, 2, 2), round ? "glass" : "water");
            h.failing_call = h.calls + left;
            const fw_changes *changes;
            const fw_result result = fw_view_load(q.view, &camera, &changes, NULL);
            assert_true(result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY);
            quarry_apply(&q, changes);
            (void)fw_view_cull(q.view, &camera, NULL, &q.frame, NULL);
            left = h.failing_call - h.calls;
        }
        h.failing_call = 0;
        quarry_load(&q, &camera);
        expected = failing ? expected : quarry_hash(&q);
        assert_int_equal(quarry_hash(&q), expected);
        quarry_close(&q);
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
        if (failing && left > 0)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_has_exactly_the_faces_of_the_worlds_blocks_across_all_borders),
        cmocka_unit_test(a_chunk_with_every_face_is_split_into_meshes_that_sixteen_bits_can_index),
        cmocka_unit_test(a_host_reads_plain_triangles_that_face_outwards),
        cmocka_unit_test(merged_blocks_are_no_wider_than_the_quality_allows),
        cmocka_unit_test(no_merged_block_shows_within_the_detail_distance_even_for_a_fade),
        cmocka_unit_test(a_view_that_waits_for_a_thousand_chunks_ends_without_building_one),
        cmocka_unit_test(every_tree_seen_from_afar_exists_up_close),
        cmocka_unit_test(taking_a_chunks_corner_block_changes_all_its_meshes_in_the_next_update),
        cmocka_unit_test(a_large_edit_shows_whole_or_not_at_all_and_at_every_level),
        cmocka_unit_test(a_steady_stream_of_edits_keeps_showing_and_detail_still_arrives),
        cmocka_unit_test(edits_among_running_workers_end_in_the_same_meshes_as_a_fresh_view),
        cmocka_unit_test(views_with_jobs_queued_and_edits_pending_leave_nothing_behind),
        cmocka_unit_test(
            teleports_stay_within_the_memory_budget_and_a_steady_frame_allocates_nothing),
        cmocka_unit_test(any_allocation_may_fail_and_the_view_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
