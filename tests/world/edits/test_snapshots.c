/* What readers see while the world is edited, and what followers are told afterwards. */
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/test.h"
#include "support/worlds.h"
#include "world/edits/replication.h"
#include "world/edits/snapshot.h"

/* A save in memory, whose reads can be held up. */
typedef struct fake_save {
    fw_world *world;
    fwi_record_source source;
    fwi_record_map records;
    fwi_mutex mutex;
    atomic_bool stalls_next_read, fails_next_read;
    fwi_semaphore has_stalled, may_go_on;
} fake_save;

static const fw_allocator c_heap;

static fw_result read_saved(void *user, fwi_record *record, bool *out_found, fw_error *error)
{
    fake_save *save = user;
    if (atomic_exchange(&save->fails_next_read, false)) {
        *error = (fw_error){"the disk failed"};
        return FW_ERROR_FILE;
    }
    if (atomic_exchange(&save->stalls_next_read, false)) {
        fwi_semaphore_post(&save->has_stalled);
        fwi_semaphore_wait(&save->may_go_on);
    }
    fwi_mutex_lock(&save->mutex);
    const fwi_record *kept = fwi_map_find(&save->records, sizeof *kept, record->key);
    *out_found = kept && !kept->removed;
    if (*out_found)
        *record = (fwi_record){kept->key, fwi_words_hold(kept->words), kept->children, false};
    fwi_mutex_unlock(&save->mutex);
    return FW_OK;
}

static void open_save(fake_save *save)
{
    fw_world_desc desc = flat_blocks();
    desc.edit_mb = 1;
    *save = (fake_save){.world = make_world(desc), .source = {read_saved, save, "fake"}};
    assert_true(fwi_mutex_init(&save->mutex) && fwi_semaphore_init(&save->has_stalled) &&
                fwi_semaphore_init(&save->may_go_on));
    fwi_records_attach(save->world, &save->source, NULL);
}

static fwi_summary commit(fake_save *save)
{
    fwi_batch batch;
    assert_true(fwi_batch_take(save->world, &batch));
    fwi_mutex_lock(&save->mutex);
    for (const fwi_record *r = batch.records; r < batch.records + batch.count; r++) {
        fwi_record *kept = fwi_map_put(&save->records, sizeof *kept, r->key, &c_heap);
        fwi_words_release(&c_heap, kept->words);
        *kept = (fwi_record){r->key, fwi_words_hold(r->words), r->children, r->removed};
    }
    fwi_mutex_unlock(&save->mutex);
    const fwi_summary summary = batch.summary;
    fwi_batch_end(save->world, &batch, true);
    return summary;
}

/* Afterwards no record is in memory. */
static void reopen(fake_save *save)
{
    const fwi_summary summary = commit(save);
    fw_world_destroy(save->world);
    save->world = make_world(flat_blocks());
    fwi_records_attach(save->world, &save->source, &summary);
}

static void close_save(fake_save *save)
{
    fw_world_destroy(save->world);
    for (size_t i = 0; i < save->records.capacity; i++) {
        const fwi_record *kept = fwi_map_at(&save->records, sizeof *kept, i);
        fwi_words_release(&c_heap, kept ? kept->words : NULL);
    }
    free(save->records.entries);
    fwi_mutex_destroy(&save->mutex);
    fwi_semaphore_destroy(&save->has_stalled);
    fwi_semaphore_destroy(&save->may_go_on);
}

static void edit_at_random(fw_world *world, uint64_t *seed)
{
    int at[6];
    for (size_t k = 0; k < COUNT(at); k++)
        at[k] = (int)random_between(seed, k < 3 ? -40 : 0, k < 3 ? 30 : 10);
    const uint16_t block = (uint16_t)random_between(seed, 0, 4);
    if (block == 3)
        (void)fw_world_undo(world, NULL);
    else
        assert_int_equal(
            fill_blocks(world,
                        box_from(at[0], at[1], at[2], at[0] + at[3], at[1] + at[4], at[2] + at[5]),
                        block, NULL),
            FW_OK);
}

/* Enough records to push the others out of a budget of 1 MB. */
static void crowd_memory(fake_save *save, int round)
{
    for (int i = 0; i < 3000; i++)
        assert_int_equal(set_block(save->world, (fw_block_place){256 * i + 999, 50 + round, 0}, 1),
                         FW_OK);
    commit(save);
}

TEST(a_snapshot_stays_as_it_was_through_edits_commits_and_evictions)
{
    enum { KEPT = 3, SIDE = 80 };
    const fw_block_box box = box_from(-40, -40, -40, 39, 39, 39);
    fake_save save;
    open_save(&save);
    fwi_snapshot snapshots[KEPT];
    uint16_t *expected[KEPT] = {0};
    uint64_t seed = 5;
    for (int round = 0; round < 12 + KEPT; round++) {
        const int n = round % KEPT;
        if (expected[n]) {
            uint16_t *seen = read_blocks(&snapshots[n].world, box);
            assert_memory_equal(seen, expected[n], sizeof *seen * SIDE * SIDE * SIDE);
            fwi_snapshot_release(&snapshots[n]);
            free(seen);
            free(expected[n]);
        }
        if (round >= 12)
            continue;
        expected[n] = read_blocks(save.world, box);
        fwi_snapshot_take(save.world, &snapshots[n]);
        for (int i = 0; i < 20; i++)
            edit_at_random(save.world, &seed);
        crowd_memory(&save, round);
    }
    assert_true(fw_world_edit_statistics(save.world).loads > 0);
    close_save(&save);
}

TEST(an_old_snapshot_does_not_keep_the_versions_of_later_ones)
{
    heap h = {0};
    fw_world_desc desc = flat_blocks();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    fill_with(world, box_from(0, 10, 0, 5, 20, 20), "stone");
    fwi_snapshot snapshot;
    fwi_snapshot_take(world, &snapshot);
    long blocks = 0;
    for (int i = 0; i < 1000; i++) {
        const fw_edit edit = {FW_EDIT_SET, .set = {{1, 11, 1}, (uint16_t)(i % 2)}, .no_undo = true};
        fwi_snapshot brief;
        fwi_snapshot_take(world, &brief);
        assert_int_equal(fw_world_edit(world, &edit, 1, NULL), FW_OK);
        fwi_snapshot_release(&brief);
        blocks = i == 9 ? h.blocks : blocks;
    }
    assert_true(h.blocks < blocks + 200);
    fwi_snapshot_release(&snapshot);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

static void *edit_near_and_far(void *world)
{
    const fw_edit edits[] = {{FW_EDIT_SET, .set = {{0, 9, 0}, 2}},
                             {FW_EDIT_SET, .set = {{-999, 9, 0}, 2}},
                             {FW_EDIT_SET, .set = {{70000, 9, 0}, 2}}};
    return fw_world_edit(world, edits, COUNT(edits), NULL) == FW_OK ? world : NULL;
}

static void *read_far(void *world)
{
    return fw_world_block(world, (fw_block_place){70000, 9, 0}) ? world : NULL;
}

static void stall(fake_save *save, fwi_thread *thread, void *(*run)(void *))
{
    open_save(save);
    for (int x = -70000; x <= 70000; x += 70000)
        assert_int_equal(set_block(save->world, (fw_block_place){x, 9, 0}, 1), FW_OK);
    reopen(save);
    for (int x = -999; x <= 0; x += 999)
        assert_int_equal(set_block(save->world, (fw_block_place){x, 9, 0}, 3), FW_OK);
    save->stalls_next_read = true;
    assert_true(fwi_thread_start(thread, run, save->world));
    fwi_semaphore_wait(&save->has_stalled);
}

/* A reader that waited would never get to let the other thread go on. */
THREADED_TEST(no_reader_waits_for_a_writer_or_sees_half_of_its_edit)
{
    fake_save save;
    fwi_thread thread;
    stall(&save, &thread, edit_near_and_far);
    fwi_snapshot snapshot;
    const fw_world *during = fwi_snapshot_take(save.world, &snapshot);
    assert_int_equal(fw_world_block(save.world, (fw_block_place){0, 9, 0}), 3);
    assert_int_equal(fw_world_block(save.world, (fw_block_place){-70000, 9, 0}), 1);
    quarry q = quarry_open(save.world, (fw_view_desc){.distance = 64});
    const fw_camera camera = camera_at(0, 12, 9, 0, -20);
    quarry_load(&q, &camera);
    assert_int_equal(fw_world_edit_statistics(save.world).undo_steps, 2);
    fwi_semaphore_post(&save.may_go_on);
    fwi_thread_join(thread);
    assert_int_equal(fw_world_block(save.world, (fw_block_place){0, 9, 0}), 2);
    assert_int_equal(fw_world_block(during, (fw_block_place){-999, 9, 0}), 3);
    fwi_snapshot_release(&snapshot);
    quarry_close(&q);
    close_save(&save);
}

THREADED_TEST(nobody_waits_for_a_readers_disk)
{
    fake_save save;
    fwi_thread thread;
    stall(&save, &thread, read_far);
    assert_non_null(edit_near_and_far(save.world));
    commit(&save);
    fwi_semaphore_post(&save.may_go_on);
    fwi_thread_join(thread);
    assert_int_equal(fw_world_block(save.world, (fw_block_place){70000, 9, 0}), 2);
    close_save(&save);
}

TEST(a_failed_read_fails_its_query_though_another_query_has_since_loaded_the_record)
{
    fake_save save;
    open_save(&save);
    const fw_block_place place = {0, 9, 0};
    assert_int_equal(set_block(save.world, place, 1), FW_OK);
    reopen(&save);
    fwi_snapshot snapshot;
    const fw_world *unlucky = fwi_snapshot_take(save.world, &snapshot);
    save.fails_next_read = true;
    assert_null(fwi_edits_read(unlucky->edits, fwi_key_at(FWI_BLOCK_RECORD, 0, 0, 0, 0)).words);
    (void)fw_world_block(save.world, place);
    assert_int_equal(fw_world_block(save.world, place), 1);
    assert_int_equal(fwi_edits_fault(unlucky->edits, (fw_region){0}, NULL), FW_ERROR_FILE);
    fwi_snapshot_release(&snapshot);
    close_save(&save);
}

static void *fill_slab(void *world)
{
    return fill_blocks(world, box_from(0, 9, 0, 199, 9, 199), 1, NULL) == FW_OK ? world : NULL;
}

THREADED_TEST(a_change_in_a_feed_already_shows_in_queries)
{
    fw_world *world = make_world(flat_blocks());
    fw_change_feed *feed;
    fwi_thread thread;
    assert_int_equal(fw_change_feed_create(world, 0, &feed, NULL), FW_OK);
    assert_true(fwi_thread_start(&thread, fill_slab, world));
    fw_change change;
    while (!fw_change_feed_next(feed, &change))
        continue;
    const uint16_t seen = fw_world_block(world, change.place);
    fwi_thread_join(thread);
    assert_int_equal(seen, change.new_block);
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(a_refused_prediction_leaves_nothing_in_a_replica)
{
    fw_world *world = make_world(flat_blocks());
    for (int i = 0; i < 2; i++) {
        assert_true(fwi_replication_rewind(fwi_replication_begin(world)));
        fwi_replication_end(world);
        assert_int_equal(fw_world_edit_statistics(world).resident_bytes, 0);
        assert_int_equal(set_block(world, (fw_block_place){0, 9, 0}, 1), FW_OK);
    }
    fw_world_destroy(world);
}

typedef struct watcher {
    const fw_world *world;
    atomic_bool stop;
    atomic_int reads, torn;
} watcher;

static void *watch_beam(void *user)
{
    watcher *w = user;
    while (!w->stop) {
        uint16_t beam[200];
        w->torn += fw_world_blocks(w->world, box_from(0, 9, 0, 199, 9, 0), beam, NULL) != FW_OK ||
                   memcmp(beam, beam + 1, sizeof beam - sizeof *beam) != 0;
        w->reads++;
    }
    return NULL;
}

THREADED_TEST(a_query_on_another_thread_sees_all_of_an_edit_or_none)
{
    fake_save save;
    open_save(&save);
    watcher w = {.world = save.world};
    fwi_thread threads[2];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_true(fwi_thread_start(&threads[i], watch_beam, &w));
    for (int i = 0; i < 300 || w.reads < 300; i++) {
        assert_int_equal(
            fill_blocks(save.world, box_from(0, 9, 0, 199, 9, 0), (uint16_t)(i % 3), NULL), FW_OK);
        if (i % 7 == 0)
            commit(&save);
    }
    w.stop = true;
    for (size_t i = 0; i < COUNT(threads); i++)
        fwi_thread_join(threads[i]);
    assert_int_equal(w.torn, 0);
    close_save(&save);
}

static uint32_t rebuilt_by_a_cube_of_edits(bool in_one_call)
{
    enum { EDITS = 4096 };
    static fw_edit edits[EDITS];
    fw_world *world = make_world(flat_blocks());
    quarry q = quarry_open(world, (fw_view_desc){.distance = 4000});
    const fw_camera camera = camera_at(0, 12, 0, 0, -20);
    assert_int_equal(set_block(world, (fw_block_place){-3000, 1, -3000}, 1), FW_OK);
    assert_int_equal(set_block(world, (fw_block_place){3000, 1, 3000}, 1), FW_OK);
    quarry_load(&q, &camera);
    for (int i = 0; i < EDITS; i++)
        edits[i] = (fw_edit){FW_EDIT_SET, .set = {{8 + i % 16, 4 + i / 256, 8 + i / 16 % 16}, 1}};
    for (uint32_t i = 0, count = in_one_call ? EDITS : 1; i < EDITS; i += count)
        assert_int_equal(fw_world_edit(world, &edits[i], count, NULL), FW_OK);
    quarry_update(&q, &camera);
    const uint32_t rebuilt = q.added;

    quarry fresh = quarry_open(world, (fw_view_desc){.distance = 4000});
    quarry_load(&fresh, &camera);
    assert_int_equal(quarry_hash(&q), quarry_hash(&fresh));
    quarry_close(&fresh);
    quarry_close(&q);
    fw_world_destroy(world);
    return rebuilt;
}

TEST(thousands_of_nearby_edits_rebuild_only_their_chunks_and_show_at_once)
{
    assert_in_range(rebuilt_by_a_cube_of_edits(true), 1, 24);
    assert_in_range(rebuilt_by_a_cube_of_edits(false), 1, 24);
}

enum { SCATTERED = 30000, SPACING = 100 };

static void mark_covered(void *user, const fwi_change *change)
{
    bool *covered = user;
    assert_true(change->cells.high[0] - change->cells.low[0] <= 1 << 14);
    for (int64_t x = change->cells.low[0]; change->first_level == 0 && x < change->cells.high[0];
         x++)
        if (x % SPACING == 0)
            covered[x / SPACING] = true;
}

TEST(a_follower_far_behind_hears_of_every_change_and_only_of_places_near_one)
{
    static bool covered[SCATTERED];
    fw_world *world = make_world(flat_blocks());
    uint64_t revision = 0;
    fwi_edits_since(world->edits, &revision, mark_covered, covered);
    for (int i = 0; i < SCATTERED; i++)
        assert_int_equal(set_block(world, (fw_block_place){SPACING * i, 9, 0}, 1), FW_OK);
    fwi_edits_since(world->edits, &revision, mark_covered, covered);
    assert_null(memchr(covered, false, sizeof covered));
    assert_int_equal(revision, fw_world_edit_statistics(world).revision);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_stays_as_it_was_through_edits_commits_and_evictions),
        cmocka_unit_test(an_old_snapshot_does_not_keep_the_versions_of_later_ones),
        cmocka_unit_test(no_reader_waits_for_a_writer_or_sees_half_of_its_edit),
        cmocka_unit_test(
            a_failed_read_fails_its_query_though_another_query_has_since_loaded_the_record),
        cmocka_unit_test(a_change_in_a_feed_already_shows_in_queries),
        cmocka_unit_test(a_refused_prediction_leaves_nothing_in_a_replica),
        cmocka_unit_test(nobody_waits_for_a_readers_disk),
        cmocka_unit_test(a_query_on_another_thread_sees_all_of_an_edit_or_none),
        cmocka_unit_test(thousands_of_nearby_edits_rebuild_only_their_chunks_and_show_at_once),
        cmocka_unit_test(a_follower_far_behind_hears_of_every_change_and_only_of_places_near_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
