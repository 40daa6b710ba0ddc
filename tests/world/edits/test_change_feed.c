/* The host's feed of changes, arrays of blocks, and edits that keep no history. */
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/test.h"
#include "support/worlds.h"

#include <stdlib.h>

enum { SIDE = 48, PLACES = SIDE * SIDE * SIDE };

static fw_change_feed *make_feed(fw_world *world, uint32_t capacity)
{
    fw_change_feed *feed;
    assert_int_equal(fw_change_feed_create(world, capacity, &feed, NULL), FW_OK);
    return feed;
}

static fw_block_box box_at_surface(const fw_world *world)
{
    const int y = (int)fw_world_height(world, 0, 0) - SIDE / 2;
    return box_from(-20, y, -20, SIDE - 21, y + SIDE - 1, SIDE - 21);
}

static void assert_holds(const fw_world *world, fw_block_box box, const uint16_t *expected)
{
    uint16_t *blocks = read_blocks(world, box);
    assert_memory_equal(blocks, expected, PLACES * sizeof *blocks);
    free(blocks);
}

static fw_edit random_edit(fw_block_box within, uint64_t *seed, uint16_t *array)
{
    int low[3], size[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (int)random_between(seed, 0, SIDE - 8);
        size[k] = (int)random_between(seed, 0, 8);
    }
    const int x = within.low.x + low[0], y = within.low.y + low[1], z = within.low.z + low[2];
    const fw_block_box box = box_from(x, y, z, x + size[0], y + size[1], z + size[2]);
    for (int i = 0; i < 512; i++)
        array[i] =
            random_between(seed, 0, 1) < 0.2 ? FW_NO_BLOCK : (uint16_t)random_between(seed, 0, 4);
    return array[0] % 2 ? (fw_edit){FW_EDIT_WRITE, .write = {box, array}}
                        : (fw_edit){FW_EDIT_FILL, .fill = {box, array[1] % 4}};
}

TEST(replaying_the_feed_gives_the_world)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_block_box box = box_at_surface(world);
    uint16_t *copy = read_blocks(world, box), array[512];
    fw_change_feed *feed = make_feed(world, 0);
    uint64_t seed = 3;
    uint32_t causes[FW_CAUSE_SERVER] = {0};
    for (uint32_t round = 1; round <= 150; round++) {
        fw_edit edit = random_edit(box, &seed, array);
        edit.tag = round;
        edit.no_undo = round % 5 == 0;
        assert_int_equal(fw_world_edit(world, &edit, 1, NULL), FW_OK);
        if (round % 4 == 0)
            assert_int_equal(fw_world_undo(world, NULL), FW_OK);
        if (round % 8 == 0)
            assert_int_equal(fw_world_redo(world, NULL), FW_OK);
        for (fw_change c; fw_change_feed_next(feed, &c);) {
            uint16_t *block = &copy[place_in(box, c.place.x, c.place.y, c.place.z)];
            assert_true(c.kind == FW_CHANGE_BLOCK && c.old_block == *block &&
                        c.new_block != *block);
            assert_int_equal(c.tag, c.cause == FW_CAUSE_EDIT ? round : 0);
            *block = c.new_block;
            causes[c.cause]++;
        }
    }
    assert_true(causes[FW_CAUSE_EDIT] && causes[FW_CAUSE_UNDO] && causes[FW_CAUSE_REDO]);
    assert_holds(world, box, copy);
    free(copy);
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(a_full_feed_gives_a_box_around_the_rest_and_a_failed_call_gives_nothing)
{
    fw_world *world = make_world(flat_blocks());
    fw_change_feed *feed = make_feed(world, 10);
    fw_change c;
    const fw_edit bad[] = {{FW_EDIT_SET, .set = {{0, 5, 0}, 1}},
                           {FW_EDIT_SET, .set = {{0, 6, 0}, 60000}}};
    assert_int_equal(fw_world_edit(world, bad, 2, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_false(fw_change_feed_next(feed, &c));
    fill_with(world, box_from(0, 5, 0, 9, 5, 0), "stone");
    fill_with(world, box_from(-100, 7, 3, 100, 9, 50), "stone");
    for (int i = 0; i < 10; i++)
        assert_true(fw_change_feed_next(feed, &c) && c.kind == FW_CHANGE_BLOCK && c.place.y == 5);
    assert_true(fw_change_feed_next(feed, &c) && c.kind == FW_CHANGE_OVERFLOW);
    const fw_block_box rest = box_from(-100, 7, 3, 100, 9, 50);
    assert_memory_equal(&c.box, &rest, sizeof rest);
    assert_false(fw_change_feed_next(feed, &c));
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(trees_and_smooth_ground_are_in_the_feed)
{
    fw_world *world = make_world(wooded_mountains());
    fw_change_feed *feed = make_feed(world, 0);
    uint64_t id;
    fw_change c;
    assert_int_equal(plant(world, (fw_plant_edit){"oak", 7.5, -3.5, 0, 1, NULL}, &id), FW_OK);
    assert_true(fw_change_feed_next(feed, &c) && c.kind == FW_CHANGE_TREE_ADDED && c.tree == id);
    assert_true(c.place.x == 7 && c.place.z == -4);
    assert_int_equal(fell(world, id), FW_OK);
    assert_true(fw_change_feed_next(feed, &c) && c.kind == FW_CHANGE_TREE_REMOVED && c.tree == id);
    assert_int_equal(raise_ground(world, 30, 30, 5, 2), FW_OK);
    assert_true(fw_change_feed_next(feed, &c) && c.kind == FW_CHANGE_GROUND);
    assert_true(c.box.low.x <= 26 && c.box.low.x >= 20 && c.box.high.z >= 34 && c.box.high.z <= 40);
    assert_false(fw_change_feed_next(feed, &c));
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(an_array_is_written_whole_and_only_its_differences_take_room)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_block_box box = box_at_surface(world);
    uint16_t *blocks = read_blocks(world, box), *original = read_blocks(world, box);
    const fw_edit write = {FW_EDIT_WRITE, .write = {box, blocks}};
    assert_int_equal(fw_world_edit(world, &write, 1, NULL), FW_OK);
    assert_int_equal(fw_world_edit_statistics(world).resident_bytes, 0);

    uint64_t seed = 9;
    for (size_t i = 0; i < PLACES; i += 3)
        blocks[i] = (uint16_t)random_between(&seed, 0, 9);
    assert_int_equal(fw_world_edit(world, &write, 1, NULL), FW_OK);
    assert_holds(world, box, blocks);
    assert_int_equal(fw_world_undo(world, NULL), FW_OK);
    blocks[PLACES - 1] = 60000;
    assert_int_equal(fw_world_edit(world, &write, 1, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_holds(world, box, original);
    free(blocks);
    free(original);
    fw_world_destroy(world);
}

TEST(undo_passes_over_edits_that_keep_no_history)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(4, 5, 0, 8, 5, 0), "stone");
    const uint64_t history = fw_world_edit_statistics(world).history_bytes;
    const fw_edit flow[] = {
        {FW_EDIT_FILL, .fill = {box_from(0, 5, 0, 1, 6, 9), 2}, .no_undo = true},
        {FW_EDIT_SET, .set = {{9, 5, 0}, 3}}};
    assert_int_equal(fw_world_edit(world, flow, 2, NULL), FW_OK);
    assert_int_equal(fw_world_edit_statistics(world).history_bytes, history);
    assert_int_equal(fw_world_undo(world, NULL), FW_OK);
    assert_int_equal(fw_world_undo(world, NULL), FW_ERROR_NOT_FOUND);
    uint16_t *row = read_blocks(world, box_from(0, 5, 0, 9, 5, 0));
    assert_memory_equal(row, ((uint16_t[]){2, 2, 0, 0, 0, 0, 0, 0, 0, 3}), 10 * sizeof *row);
    free(row);
    assert_int_equal(fw_world_edit(world, flow, 1, NULL), FW_OK);
    assert_int_equal(fw_world_redo(world, NULL), FW_OK);
    assert_int_equal(fw_world_block(world, (fw_block_place){8, 5, 0}), block_named(world, "stone"));
    fw_world_destroy(world);
}

TEST(without_memory_a_feed_is_still_right_and_nothing_stays_damaged)
{
    enum { CHUNKS = 20 };
    for (long failing = 1; failing < 80; failing++) {
        heap h = {0};
        fw_world_desc desc = flat_blocks();
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        const fw_block_box box = box_from(0, 5, 0, 32 * CHUNKS - 1, 5, 0);
        assert_int_equal(fill_blocks(world, box, 1, NULL), FW_OK);
        fw_change_feed *feed = make_feed(world, 0);
        h.failing_call = h.calls + failing;
        const uint16_t now = fill_blocks(world, box, 2, NULL) == FW_OK ? 2 : 1;
        h.failing_call = 0;
        for (fw_change c; fw_change_feed_next(feed, &c);)
            assert_true(now == 2 && (c.kind == FW_CHANGE_OVERFLOW || c.old_block == 1));
        for (int x = 0; x < 32 * CHUNKS; x += 32)
            assert_int_equal(fw_world_block(world, (fw_block_place){x, 5, 0}), now);
        fw_change_feed_destroy(feed);
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
    }
}

TEST(a_null_world_is_an_error)
{
    fw_change_feed *feed;
    assert_int_equal(fw_world_edit(NULL, &(fw_edit){0}, 1, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_world_undo(NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_change_feed_create(NULL, 0, &feed, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_world_edit_statistics(NULL).revision, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replaying_the_feed_gives_the_world),
        cmocka_unit_test(a_full_feed_gives_a_box_around_the_rest_and_a_failed_call_gives_nothing),
        cmocka_unit_test(trees_and_smooth_ground_are_in_the_feed),
        cmocka_unit_test(an_array_is_written_whole_and_only_its_differences_take_room),
        cmocka_unit_test(undo_passes_over_edits_that_keep_no_history),
        cmocka_unit_test(without_memory_a_feed_is_still_right_and_nothing_stays_damaged),
        cmocka_unit_test(a_null_world_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
