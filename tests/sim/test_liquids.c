/* What liquids and falling blocks do, one rule at a time. */
#include "support/hooks.h"
#include "support/shore.h"
#include "support/test.h"
#include "support/worlds.h"
#include "world/edits/snapshot.h"

static fw_world *world;
static fw_sim *sim;

static int set_up(void **state)
{
    (void)state;
    world = make_world(shore());
    sim = make_sim(world, (fw_sim_desc){0});
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    fw_sim_destroy(sim);
    fw_world_destroy(world);
    return 0;
}

#define assert_block(x, y, z, name) assert_string_equal(name_at(world, x, y, z), name)

#define LAND box_from(SHORE_X, 1, -20, 20, 12, 20)

TEST(a_liquid_spreads_as_far_as_it_reaches_and_drains_without_a_trace)
{
    const struct {
        const char *name, *edge;
        int reach;
        uint32_t delay;
    } liquids[] = {{"water", "water[level=1]", 7, 1},
                   {"lava", "lava[level=1]", 3, 4},
                   {"oil", "oil[level=1]", 2, 1}};
    const uint64_t dry = hash_box(world, LAND);
    for (size_t i = 0; i < COUNT(liquids); i++) {
        const int reach = liquids[i].reach;
        put_block(world, 0, 1, -1, liquids[i].name);
        take_steps(sim, (uint32_t)reach * liquids[i].delay - 1);
        assert_block(reach, 1, -1, "air");
        take_steps(sim, 1);
        assert_block(reach, 1, -1, liquids[i].edge);
        run_to_rest(sim);
        assert_int_equal(count_blocks(world, LAND, NULL), 2 * reach * (reach + 1) + 1);
        assert_int_equal(fw_world_edit_statistics(world).undo_steps, 1);
        assert_ok(fw_world_undo(world, NULL));
        run_to_rest(sim);
        assert_int_equal(hash_box(world, LAND), dry);
    }
}

TEST(water_pours_down_a_shaft_and_spreads_again)
{
    fill_with(world, box_from(-9, -40, -9, 9, -38, 9), "air");
    fill_with(world, box_from(0, -37, 0, 0, 0, 0), "air");
    put_block(world, 3, 1, 0, "water");
    run_to_rest(sim);
    assert_block(0, -20, 0, "water[falling=true]");
    assert_block(0, -40, 7, "water[level=1]");
    assert_block(1, -39, 0, "air");
    assert_int_equal(count_blocks(world, box_from(-9, -40, -9, 9, 5, 9), "water"), 1);
}

TEST(only_a_liquid_that_renews_makes_new_sources)
{
    for (int z = 0; z <= 12; z += 12) {
        put_block(world, 0, 1, z, z ? "oil" : "water");
        put_block(world, 2, 1, z, z ? "oil" : "water");
    }
    run_to_rest(sim);
    assert_block(1, 1, 0, "water");
    assert_int_equal(count_blocks(world, LAND, "oil"), 2);
}

TEST(a_channel_of_any_size_fills_to_sea_level_and_no_higher)
{
    const struct {
        int32_t length, width, depth;
    } channels[] = {{700, 1, 1}, {90, 1, 40}, {60, 9, 3}, {40, 40, 12}};
    for (int32_t i = 0; i < (int32_t)COUNT(channels); i++) {
        const int32_t z = 50 * i - 70, end = SHORE_X + channels[i].length - 1;
        const fw_block_box wet =
            box_from(SHORE_X, -channels[i].depth, z, end, -1, z + channels[i].width - 1);
        const fw_block_box dry = box_from(SHORE_X - 9, 0, z - 1, end + 1, 2, wet.high.z + 1);
        fill_with(world, box_from(wet.low.x, wet.low.y, z, end, 0, wet.high.z), "air");
        run_to_rest(sim);
        assert_int_equal(count_blocks(world, wet, "water"),
                         channels[i].length * channels[i].width * channels[i].depth);
        assert_int_equal(count_blocks(world, dry, NULL), 0);
    }
}

TEST(the_sea_rises_through_a_tunnel_and_a_grating)
{
    fill_with(world, box_from(SHORE_X, -6, 0, 5, -6, 0), "air");
    fill_with(world, box_from(5, -6, 0, 5, 0, 0), "air");
    put_block(world, -3, -6, 0, "fence");
    run_to_rest(sim);
    assert_block(-3, -6, 0, "fence[waterlogged=true]");
    assert_block(5, -1, 0, "water");
    assert_block(5, 0, 0, "air");
}

static uint32_t runs_in_chunk(int32_t x, int32_t y, int32_t z)
{
    fwi_words *runs = fwi_edits_read(world->edits, fwi_key_at(FWI_BLOCK_RECORD, x, y, z, 0)).words;
    const uint32_t count = fwi_words_count(runs);
    fwi_words_release(&world->desc->allocator, runs);
    return count;
}

TEST(a_hole_in_the_sea_closes_and_takes_no_room)
{
    const fw_block_box hole = box_from(-40, -SHORE_DEPTH, -5, -25, -1, 6);
    fill_with(world, hole, "air");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, hole, "water"), 16 * SHORE_DEPTH * 12);
    for (int32_t x = -2; x < 0; x++)
        for (int32_t z = -1; z < 1; z++)
            assert_int_equal(runs_in_chunk(x, -1, z), 0);
}

TEST(a_bucket_below_sea_level_is_not_the_sea)
{
    const fw_block_box cave = box_from(0, -20, -12, 24, -15, 12);
    fill_with(world, cave, "air");
    put_block(world, 12, -20, 0, "water");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, cave, NULL), 113);
}

TEST(a_plug_stops_a_flood_and_pulling_it_lets_the_flood_go_on)
{
    const fw_block_box tunnel = box_from(SHORE_X + 1, -3, 0, 400, -2, 1);
    fill_with(world, tunnel, "air");
    put_block(world, SHORE_X, -2, 0, "air");
    take_steps(sim, 100);
    const size_t before = count_blocks(world, tunnel, NULL);
    assert_ok(fw_world_undo(world, NULL));
    run_to_rest(sim);
    assert_in_range(count_blocks(world, tunnel, NULL), before, before + 60);
    assert_block(150, -3, 0, "air");

    assert_ok(fw_world_redo(world, NULL));
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, tunnel, "water"), 416 * 4);
}

TEST(undoing_a_channel_gives_the_land_back)
{
    const fw_block_box around = box_from(-30, -9, -5, 30, 3, 5);
    const uint64_t before = hash_box(world, around);
    fill_with(world, box_from(SHORE_X, -3, 0, 25, 0, 1), "air");
    take_steps(sim, 25);
    assert_ok(fw_world_undo(world, NULL));
    run_to_rest(sim);
    assert_int_equal(hash_box(world, around), before);
}

TEST(a_closed_side_holds_water_back_and_an_open_one_lets_it_through)
{
    const struct {
        const char *block;
        bool holds;
    } gates[] = {{"glass", true},
                 {"glass_pane", true},
                 {"planks_stairs[facing=east]", true},
                 {"planks_stairs[facing=west]", true},
                 {"door[facing=east]", true},
                 {"door[facing=east,open=true]", false},
                 {"planks_stairs[facing=north]", false},
                 {"fence", false},
                 {"planks_slab", false}};
    fill_with(world, box_from(0, 0, 0, 5, 0, 0), "air");
    for (size_t i = 0; i < COUNT(gates); i++) {
        const uint16_t gate = block_named(world, gates[i].block);
        put_block(world, 2, 0, 0, gates[i].block);
        put_block(world, 0, 0, 0, "water");
        run_to_rest(sim);
        assert_block(3, 0, 0, gates[i].holds ? "air" : "water[level=5]");
        if (!gates[i].holds)
            assert_int_equal(fw_world_block(world, (fw_block_place){2, 0, 0}),
                             fw_world_registry(world)->types[gate].waterlogged);
        put_block(world, 0, 0, 0, "air");
        run_to_rest(sim);
        assert_int_equal(fw_world_block(world, (fw_block_place){2, 0, 0}), gate);
        assert_int_equal(count_blocks(world, box_from(0, 0, 0, 5, 0, 0), NULL), 0);
    }
}

TEST(a_window_of_panes_keeps_the_sea_out_until_one_breaks)
{
    const fw_block_box room = box_from(SHORE_X + 1, -6, -3, 0, -2, 3);
    fill_with(world, room, "air");
    fill_with(world, box_from(SHORE_X, -5, -2, SHORE_X, -3, 0), "glass_pane");
    fill_with(world, box_from(SHORE_X, -5, 1, SHORE_X, -3, 2), "glass_pane[waterlogged=true]");
    run_to_rest(sim);
    assert_int_equal(fw_sim_statistics(sim).changes, 0);
    put_block(world, SHORE_X, -4, 0, "air");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, room, "water"), 16 * 5 * 7);
}

TEST(plants_and_torches_wash_away)
{
    put_block(world, 1, 1, 0, "poppy");
    put_block(world, 2, 1, 0, "torch");
    put_block(world, 9, 1, 0, "torch");
    put_block(world, 0, 1, 0, "water");
    run_to_rest(sim);
    assert_block(1, 1, 0, "water[level=7]");
    assert_block(2, 1, 0, "water[level=6]");
    assert_block(9, 1, 0, "torch");
}

TEST(a_liquid_hardens_where_it_meets_another_if_it_has_that_property)
{
    const char *const pairs[][2] = {{"lava", "cobblestone"}, {"tar", "gravel"}, {"oil", "oil"}};
    for (int32_t i = 0; i < (int32_t)COUNT(pairs); i++) {
        fill_with(world, box_from(0, 0, 2 * i, 1, 0, 2 * i), pairs[i][0]);
        put_block(world, 0, 0, 2 * i, "water");
        run_to_rest(sim);
        assert_block(0, 0, 2 * i, "water");
        assert_block(1, 0, 2 * i, pairs[i][1]);
    }
}

TEST(a_column_falls_in_order_across_chunks_and_crushes_a_torch)
{
    const char *const column[] = {"sand", "gravel", "ash", "sand"};
    fill_with(world, box_from(-1, -70, 0, -1, 0, 0), "air");
    put_block(world, -1, -70, 0, "torch");
    for (int32_t i = 0; i < 4; i++)
        put_block(world, -1, 33 + i, 0, column[i]);
    run_to_rest(sim);
    for (int32_t i = 0; i < 4; i++)
        assert_block(-1, -70 + i, 0, column[i]);
    assert_int_equal(count_blocks(world, box_from(-1, -66, 0, -1, 40, 0), "air"), 107);
}

TEST(sand_sinks_through_a_well_and_lifts_no_water)
{
    fill_with(world, box_from(0, -9, 0, 0, 0, 0), "oil");
    put_block(world, 0, 5, 0, "sand");
    put_block(world, -30, 5, 0, "sand");
    run_to_rest(sim);
    assert_block(0, -9, 0, "sand");
    assert_int_equal(count_blocks(world, box_from(0, -8, 0, 0, 0, 0), "oil"), 9);
    assert_block(-30, -SHORE_DEPTH, 0, "sand");
    assert_int_equal(count_blocks(world, box_from(-30, -SHORE_DEPTH, 0, -30, -1, 0), "water"), 7);
    assert_int_equal(count_blocks(world, box_from(-40, 1, -5, 5, 6, 5), NULL), 0);
}

TEST(a_falling_block_keeps_its_data)
{
    put_block(world, 0, 40, 0, "ash");
    const fw_edit label = {FW_EDIT_DATA, .data = {{0, 40, 0}, .bytes = "urn", .size = 3}};
    assert_ok(fw_world_edit(world, &label, 1, NULL));
    run_to_rest(sim);
    for (int32_t y = 1; y <= 40; y++) {
        char bytes[3] = "";
        fw_block_data data;
        assert_ok(fw_world_block_data(world, (fw_block_place){0, y, 0}, bytes, 3, &data, NULL));
        assert_int_equal(data.size, y == 1 ? 3 : 0);
        assert_memory_equal(bytes, y == 1 ? "urn" : "\0\0", 3);
    }
}

TEST(sand_stops_at_the_bottom_of_a_hosts_blocks)
{
    fill_with(world, box_from(0, -100, 0, 0, -90, 0), "air");
    put_block(world, 0, -90, 0, "sand");
    run_to_rest(sim);
    assert_block(0, -100, 0, "sand");
}

TEST(undoing_and_redoing_a_block_that_fell_does_not_double_it)
{
    put_block(world, 0, 9, 0, "sand");
    run_to_rest(sim);
    assert_ok(fw_world_undo(world, NULL));
    assert_ok(fw_world_redo(world, NULL));
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, LAND, "sand"), 1);
}

TEST(undoing_a_dig_replaces_the_sand_that_fell_in_and_a_redo_brings_it_back)
{
    put_block(world, 0, 1, 0, "sand");
    put_block(world, 0, 0, 0, "air");
    run_to_rest(sim);
    assert_ok(fw_world_undo(world, NULL));
    run_to_rest(sim);
    assert_block(0, 0, 0, "stone");
    assert_block(0, 1, 0, "air");
    assert_ok(fw_world_redo(world, NULL));
    assert_block(0, 0, 0, "sand");
}

TEST(what_was_there_before_moves_only_where_it_is_disturbed)
{
    const fw_block_box sheet = box_from(0, 10, -15, 19, 10, 15);
    fw_sim_destroy(sim);
    fill_with(world, sheet, "sand");
    put_block(world, -10, 5, 0, "oil");
    sim = make_sim(world, (fw_sim_desc){0});
    take_steps(sim, 5);
    assert_int_equal(fw_sim_statistics(sim).changes, 0);

    put_block(world, 10, 10, 0, "air");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, sheet, "sand"), 20 * 31 - 9);
    assert_int_equal(count_blocks(world, LAND, NULL), 1);
    assert_ok(fw_sim_disturb(sim, box_from(-10, 5, 0, -10, 5, 0), NULL));
    run_to_rest(sim);
    assert_block(-10, 1, 0, "oil[falling=true]");
}

TEST(an_edit_that_fails_disturbs_nothing)
{
    fw_sim_destroy(sim);
    put_block(world, 0, 5, 0, "sand");
    sim = make_sim(world, (fw_sim_desc){0});
    run_to_rest(sim);
    const fw_edit edits[] = {{FW_EDIT_SET, .set = {{0, 6, 0}, 1}},
                             {FW_EDIT_SET, .set = {{0, 7, 0}, FW_NO_BLOCK}}};
    assert_int_not_equal(fw_world_edit(world, edits, 2, NULL), FW_OK);
    assert_true(fw_sim_statistics(sim).at_rest);
}

static bool take_tree(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return tree->fixture;
}

TEST(sand_on_a_tree_falls_when_it_is_felled)
{
    fw_world_desc desc = flat_blocks();
    desc.trees = (fw_trees_desc){.density = 0.2, .min_chance = 0.9, .spacing = 30, .height = 9};
    fw_world *wood = make_world(desc);
    fw_sim *own = make_sim(wood, (fw_sim_desc){0});
    fw_tree tree = {0};
    assert_ok(fw_world_trees(wood, (fw_region){0, 0, 900, 900}, take_tree, &tree, NULL));
    assert_int_not_equal(tree.id, 0);
    const int32_t x = (int32_t)floor(tree.position.x), z = (int32_t)floor(tree.position.z);
    put_block(wood, x, 40, z, "sand");
    run_to_rest(own);
    assert_int_equal(count_blocks(wood, box_from(x, 3, z, x, 40, z), "sand"), 1);
    assert_ok(fw_world_edit(wood, &(fw_edit){FW_EDIT_FELL, .fell = {tree.id}}, 1, NULL));
    run_to_rest(own);
    assert_string_equal(name_at(wood, x, 0, z), "sand");
    fw_sim_destroy(own);
    fw_world_destroy(wood);
}

TEST(a_generated_coast_is_at_rest)
{
    fw_world *coast = make_world(rugged_blocks());
    fw_sim *own = make_sim(coast, (fw_sim_desc){0});
    const fw_block_box box = box_from(-200, -10, -200, 200, 8, 200);
    assert_true(count_blocks(coast, box, "water") > 10000 &&
                count_blocks(coast, box, "sand") > 1000);
    assert_ok(fw_sim_disturb(own, box, NULL));
    run_to_rest(own);
    assert_int_equal(fw_sim_statistics(own).changes, 0);
    fw_sim_destroy(own);
    fw_world_destroy(coast);
}

TEST(a_feed_tells_what_the_simulation_changed)
{
    put_block(world, 0, 2, 0, "sand");
    fw_change_feed *feed;
    assert_ok(fw_change_feed_create(world, 0, &feed, NULL));
    run_to_rest(sim);
    uint32_t count = 0;
    for (fw_change change; fw_change_feed_next(feed, &change); count++)
        assert_true(change.kind == FW_CHANGE_BLOCK && change.cause == FW_CAUSE_SIM);
    assert_int_equal(count, 2);
    fw_change_feed_destroy(feed);
}

#define SHORE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHORE_TEST(a_liquid_spreads_as_far_as_it_reaches_and_drains_without_a_trace),
        SHORE_TEST(water_pours_down_a_shaft_and_spreads_again),
        SHORE_TEST(only_a_liquid_that_renews_makes_new_sources),
        SHORE_TEST(a_channel_of_any_size_fills_to_sea_level_and_no_higher),
        SHORE_TEST(the_sea_rises_through_a_tunnel_and_a_grating),
        SHORE_TEST(a_hole_in_the_sea_closes_and_takes_no_room),
        SHORE_TEST(a_bucket_below_sea_level_is_not_the_sea),
        SHORE_TEST(a_plug_stops_a_flood_and_pulling_it_lets_the_flood_go_on),
        SHORE_TEST(undoing_a_channel_gives_the_land_back),
        SHORE_TEST(a_closed_side_holds_water_back_and_an_open_one_lets_it_through),
        SHORE_TEST(a_window_of_panes_keeps_the_sea_out_until_one_breaks),
        SHORE_TEST(plants_and_torches_wash_away),
        SHORE_TEST(a_liquid_hardens_where_it_meets_another_if_it_has_that_property),
        SHORE_TEST(a_column_falls_in_order_across_chunks_and_crushes_a_torch),
        SHORE_TEST(sand_sinks_through_a_well_and_lifts_no_water),
        SHORE_TEST(a_falling_block_keeps_its_data),
        SHORE_TEST(sand_stops_at_the_bottom_of_a_hosts_blocks),
        SHORE_TEST(undoing_and_redoing_a_block_that_fell_does_not_double_it),
        SHORE_TEST(undoing_a_dig_replaces_the_sand_that_fell_in_and_a_redo_brings_it_back),
        SHORE_TEST(what_was_there_before_moves_only_where_it_is_disturbed),
        SHORE_TEST(an_edit_that_fails_disturbs_nothing),
        SHORE_TEST(sand_on_a_tree_falls_when_it_is_felled),
        SHORE_TEST(a_generated_coast_is_at_rest),
        SHORE_TEST(a_feed_tells_what_the_simulation_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
