/* The game's own bytes on blocks, in one world. */
#include "support/test.h"

#include "support/data_model.h"
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

static const fw_block_place chest = {-1, 40, 31};

static fw_world *world_with_a_chest(fw_world_desc desc)
{
    fw_world *world = make_world(desc);
    assert_ok(set_block(world, chest, block_named(world, "planks")));
    assert_ok(set_text(world, chest, "gold", false));
    return world;
}

static fw_result set_for_good(fw_world *world, const char *name)
{
    const fw_edit edit = {FW_EDIT_SET, .set = {chest, block_named(world, name)}, .no_undo = true};
    return fw_world_edit(world, &edit, 1, NULL);
}

TEST(data_follows_a_plain_array_through_random_edits_and_undo)
{
    fw_world *world = make_world(flat_blocks());
    data_model *m = data_model_create(world, 1);
    fw_change_feed *feed;
    assert_ok(fw_change_feed_create(world, 0, &feed, NULL));
    for (int n = 0; n < 900; n++) {
        carried before[MODEL_BLOCKS];
        memcpy(before, m->states[m->now], sizeof before);
        data_model_step(m);
        assert_data_as_modelled(m, world, true);

        bool told[MODEL_BLOCKS] = {0};
        for (fw_change c; fw_change_feed_next(feed, &c);)
            if (c.kind == FW_CHANGE_DATA)
                told[place_in(m->box, c.place.x, c.place.y, c.place.z)] = true;
        for (size_t i = 0; i < MODEL_BLOCKS; i++)
            assert_true(told[i] || !memcmp(&before[i], &m->states[m->now][i], sizeof *before));
    }
    assert_true(m->dropped > 100 && m->kept > 20);
    while (m->now > 0) {
        assert_ok(fw_world_undo(world, NULL));
        m->now--;
        assert_data_as_modelled(m, world, true);
    }
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
    free(m);
}

static bool keep_tree(void *out, const fw_tree *tree)
{
    *(fw_tree *)out = *tree;
    return false;
}

TEST(a_generated_tree_takes_its_data_with_it_and_an_undo_brings_both_back)
{
    fw_world *world = make_world(rugged_blocks());
    fw_tree tree = {0};
    assert_ok(fw_world_trees(world, (fw_region){-300, -300, 300, 300}, keep_tree, &tree, NULL));
    const fw_block_place trunk = {(int32_t)floor(tree.position.x), (int32_t)tree.position.y + 2,
                                  (int32_t)floor(tree.position.z)};
    const fw_block_place soil = {trunk.x, trunk.y - 4, trunk.z};
    assert_ok(set_text(world, trunk, "a carving", false));
    assert_ok(set_text(world, soil, "treasure", true));
    assert_ok(fell(world, tree.id));
    assert_string_equal(text_at(world, trunk), "");
    assert_string_equal(text_at(world, soil), "treasure");
    assert_ok(fw_world_undo(world, NULL));
    assert_string_equal(text_at(world, trunk), "a carving");
    assert_ok(fw_world_redo(world, NULL));
    assert_string_equal(text_at(world, trunk), "");
    fw_world_destroy(world);
}

TEST(an_undo_never_gives_data_to_a_block_that_took_its_owners_place)
{
    fw_world *world = world_with_a_chest(flat_blocks());
    assert_ok(set_text(world, chest, "silver", false));
    assert_ok(set_for_good(world, "water"));
    assert_string_equal(text_at(world, chest), "");
    assert_ok(fw_world_undo(world, NULL));
    assert_string_equal(text_at(world, chest), "");
    fw_world_destroy(world);
}

TEST(data_goes_with_a_block_that_falls_or_is_washed_away_and_stays_on_one_that_is_soaked)
{
    const struct {
        fw_block_place place;
        const char *name, *left;
    } blocks[] = {
        {{20, 3, 0}, "sand", ""}, {{1, 0, 0}, "poppy", ""}, {{-1, 0, 0}, "chest", "gold"}};
    fw_world *world = make_world(flat_blocks());
    fw_sim *sim;
    assert_ok(fw_sim_create(world, NULL, &sim, NULL));
    for (size_t i = 0; i < COUNT(blocks); i++) {
        assert_ok(set_block(world, blocks[i].place, block_named(world, blocks[i].name)));
        assert_ok(set_text(world, blocks[i].place, "gold", false));
    }
    assert_ok(set_block(world, blocks[2].place, block_named(world, "chest[waterlogged=true]")));
    for (int n = 0; n < 20; n++)
        assert_ok(fw_sim_step(sim, NULL));
    for (size_t i = 0; i < COUNT(blocks); i++)
        assert_string_equal(text_at(world, blocks[i].place), blocks[i].left);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
}

TEST(undoing_a_block_takes_data_that_came_without_history_and_redoing_it_gives_that_back)
{
    fw_world *world = make_world(flat_blocks());
    assert_ok(set_block(world, chest, block_named(world, "planks")));
    assert_ok(fw_world_edit(
        world, &(fw_edit){FW_EDIT_DATA, .data = {chest, "loot", 4, true}, .no_undo = true}, 1,
        NULL));
    assert_ok(fw_world_undo(world, NULL));
    assert_string_equal(text_at(world, chest), "");
    assert_ok(fw_world_redo(world, NULL));
    assert_string_equal(text_at(world, chest), "loot");
    fw_world_destroy(world);
}

TEST(the_feed_tells_once_of_each_change_and_not_of_equal_bytes)
{
    fw_world *world = world_with_a_chest(flat_blocks());
    fw_change_feed *feed;
    fw_change change;
    assert_ok(fw_change_feed_create(world, 0, &feed, NULL));
    const uint64_t revision = fw_world_edit_statistics(world).revision;
    assert_ok(set_text(world, chest, "gold", false));
    assert_false(fw_change_feed_next(feed, &change));
    assert_ok(fw_world_edit(
        world, &(fw_edit){FW_EDIT_DATA, .data = {chest, "gold", 4, true}, .tag = 7}, 1, NULL));
    assert_true(fw_change_feed_next(feed, &change));
    assert_true(change.kind == FW_CHANGE_DATA && change.tag == 7);
    assert_memory_equal(&change.place, &chest, sizeof chest);
    assert_false(fw_change_feed_next(feed, &change));
    assert_true(fw_world_edit_statistics(world).revision > revision);
    fw_change_feed_destroy(feed);
    fw_world_destroy(world);
}

TEST(bad_data_is_refused_with_its_cause_and_with_the_whole_call)
{
    static const uint8_t large[FW_MAX_BLOCK_DATA + 1] = {1};
    const struct {
        fw_block_data data;
        fw_result result;
        const char *cause;
    } cases[] = {
        {{chest, large, sizeof large, false}, FW_ERROR_LIMIT, "the limit for a block is 65536"},
        {{chest, NULL, 1, false}, FW_ERROR_INVALID_ARGUMENT, "NULL"},
        {{{0, 90, 0}, large, 1, false}, FW_ERROR_INVALID_ARGUMENT, "0,90,0 is air"},
        {{{0, INT32_MAX, 0}, large, 1, false}, FW_ERROR_LIMIT, "beyond the limits"}};
    fw_world *world = world_with_a_chest(flat_blocks());
    fw_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const fw_edit edits[] = {{FW_EDIT_SET, .set = {chest, block_named(world, "stone")}},
                                 {FW_EDIT_DATA, .data = cases[i].data}};
        assert_int_equal(fw_world_edit(world, edits, 2, &error), cases[i].result);
        assert_contains(error.message, cases[i].cause);
        assert_string_equal(text_at(world, chest), "gold");
    }
    const fw_edit largest = {FW_EDIT_DATA, .data = {chest, large, FW_MAX_BLOCK_DATA, false}};
    assert_ok(fw_world_edit(world, &largest, 1, NULL));
    fw_block_data data;
    assert_int_equal(fw_world_block_data(world, chest, (char[3]){0}, 3, &data, &error),
                     FW_ERROR_LIMIT);
    assert_true(data.size == FW_MAX_BLOCK_DATA && !data.bytes);
    fw_world_destroy(world);

    world = make_world(faceted_island());
    assert_int_equal(fw_world_edit(world, &largest, 1, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "smooth");
    fw_world_destroy(world);
}

static bool count_down(void *left, const fw_block_data *data)
{
    (void)data;
    return --*(int *)left > 0;
}

TEST(a_box_may_be_the_whole_world_and_a_visitor_may_stop)
{
    const int32_t far = (int32_t)FW_MAX_COORDINATE, tall = (int32_t)FW_MAX_HEIGHT;
    const fw_block_box all = {{-far, -tall, -far}, {far, tall, far}};
    fw_world *world = world_with_a_chest(flat_blocks());
    const fw_block_place corners[] = {all.low, all.high};
    for (size_t i = 0; i < COUNT(corners); i++) {
        assert_ok(set_block(world, corners[i], block_named(world, "brick")));
        assert_ok(set_text(world, corners[i], "edge", i));
    }
    int left = 10;
    assert_ok(fw_world_block_data_in(world, all, count_down, &left, NULL));
    assert_int_equal(left, 7);
    left = 1;
    assert_ok(fw_world_block_data_in(world, all, count_down, &left, NULL));
    assert_int_equal(left, 0);
    fw_world_destroy(world);
}

TEST(an_edit_that_runs_out_of_memory_leaves_the_data_and_leaks_nothing)
{
    int failures = 0;
    for (long n = 1, calls = 1; n <= calls; n++) {
        heap h = {0};
        fw_world_desc desc = flat_blocks();
        desc.allocator = heap_allocator(&h);
        fw_world *world = world_with_a_chest(desc);
        const fw_edit edits[] = {{FW_EDIT_SET, .set = {chest, block_named(world, "stone")}},
                                 {FW_EDIT_DATA, .data = {chest, "ore", 3, true}}};
        h.failing_call = h.calls + n;
        const fw_result result = fw_world_edit(world, edits, 2, NULL);
        calls += h.calls >= h.failing_call;
        failures += result != FW_OK;
        h.failing_call = 0;
        assert_true(result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY);
        assert_string_equal(text_at(world, chest), result == FW_OK ? "ore" : "gold");
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
    }
    assert_true(failures > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            data_goes_with_a_block_that_falls_or_is_washed_away_and_stays_on_one_that_is_soaked),
        cmocka_unit_test(data_follows_a_plain_array_through_random_edits_and_undo),
        cmocka_unit_test(a_generated_tree_takes_its_data_with_it_and_an_undo_brings_both_back),
        cmocka_unit_test(an_undo_never_gives_data_to_a_block_that_took_its_owners_place),
        cmocka_unit_test(
            undoing_a_block_takes_data_that_came_without_history_and_redoing_it_gives_that_back),
        cmocka_unit_test(the_feed_tells_once_of_each_change_and_not_of_equal_bytes),
        cmocka_unit_test(bad_data_is_refused_with_its_cause_and_with_the_whole_call),
        cmocka_unit_test(a_box_may_be_the_whole_world_and_a_visitor_may_stop),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_leaves_the_data_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
