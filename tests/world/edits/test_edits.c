/* Edits of blocks. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"
#include "world/blocks/blocks.h"

static fw_block_box random_box(uint64_t *dice, fw_block_box within, double longest)
{
    int low[3] = {within.low.x, within.low.y, within.low.z};
    int high[3] = {within.high.x, within.high.y, within.high.z};
    for (int k = 0; k < 3; k++) {
        low[k] = (int)floor(random_between(dice, low[k], high[k] + 1));
        high[k] = (int)fmin(high[k], low[k] + floor(random_between(dice, 0, longest)));
    }
    return box_from(low[0], low[1], low[2], high[0], high[1], high[2]);
}

TEST(random_edits_agree_with_a_plain_array)
{
    fw_world *world = make_world(rugged_blocks());
    const fw_block_box box = box_from(-50, -40, -70, 49, 59, 29);
    uint16_t *plain = read_blocks(world, box);
    uint64_t dice = 2;
    for (int n = 1; n <= 600; n++) {
        const fw_block_box edit = random_box(&dice, box, n % 10 ? n % 10 : 90);
        const uint16_t block = (uint16_t)(n % 3 ? random_between(&dice, 0, 26) : FW_AIR);
        assert_ok(fill_blocks(world, edit, block, NULL));
        EACH_BLOCK(edit)
        {
            plain[place_in(box, x, y, z)] = block;
        }
        if (n % 100)
            continue;
        uint16_t *edited = read_blocks(world, box);
        assert_memory_equal(edited, plain, 1000000 * sizeof *plain);
        free(edited);
    }
    free(plain);
    fw_world_destroy(world);
}

TEST(each_block_is_where_it_was_put_on_any_border_and_at_the_limits)
{
    fw_world *world = make_world(rugged_blocks());
    const int32_t across[] = {-1000000000, -33, -32, -1, 0, 31, 32, 1000000000};
    const int32_t up[] = {-1048576, 4, 5, 36, 37, 1048576};
    const uint16_t first = block_named(world, "planks");
    for (int checking = 0; checking < 2; checking++) {
        for (size_t n = 0; n < 8 * 6 * 8; n++) {
            const fw_block_place at = {across[n % 8], up[n / 8 % 6], across[n / 48]};
            const uint16_t block = (uint16_t)(first + (n % 8 + n / 8 % 6 + n / 48) % 4);
            if (checking)
                assert_int_equal(fw_world_block(world, at), block);
            else
                assert_ok(set_block(world, at, block));
        }
    }
    assert_int_equal(fw_world_block(world, (fw_block_place){-34, 1048576, 0}), FW_AIR);
    fw_world_destroy(world);
}

TEST(height_rays_and_maps_follow_edits)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(3, 90000, 3, 3, 90000, 3), "brick");
    fill_with(world, box_from(3, 70, 3, 3, 70, 3), "glass");
    fill_with(world, box_from(3, -500, 3, 3, 60, 3), "water");
    fw_hit hit;
    assert_ok(
        fw_world_ray(world, &(fw_ray){{3.5, 100, 3.5}, {0, 1, 0}, .max_distance = 0}, &hit, NULL));
    assert_true(hit.place.y == 90000 && hit.normal.y == -1);
    uint8_t map[8 * 8 * 4];
    assert_ok(fw_world_map(world, (fw_region){0, 0, 8, 8}, 8, 8, map, NULL));
    assert_true(map[0] < map[1] && map[(3 * 8 + 3) * 4] > map[(3 * 8 + 3) * 4 + 1]);

    static const int tops[] = {90001, 71, -500};
    for (size_t i = 0; i < COUNT(tops); i++) {
        assert_near(fw_world_height(world, 3.2, 3.7), tops[i], 0);
        fill_with(world, box_from(3, tops[i] - 1, 3, 3, tops[i] - 1, 3), "air");
    }
    assert_near(fw_world_height(world, 4, 3), 0, 0);
    fw_world_destroy(world);
}

static uint16_t seen_at_level(const fw_world *world, int x, int y, int z, uint32_t level)
{
    uint16_t block;
    const fwi_cells cell =
        fwi_cells_coarser((fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0}, level);
    assert_true(fwi_blocks_sample(world, &cell, true, &block));
    return block;
}

TEST(coarse_levels_keep_poles_and_pits_and_do_not_depend_on_how_they_were_made)
{
    fw_world *filled = make_world(flat_blocks()), *laid = make_world(flat_blocks());
    const fw_block_box boxes[] = {box_from(-37, 3, 5, 10, 40, 29),
                                  box_from(-20, -30, -9, 20, 9, 14)};
    for (uint16_t i = 0; i < 2; i++) {
        const uint16_t block = i ? FW_AIR : block_named(laid, "brick");
        assert_ok(fill_blocks(filled, boxes[i], block, NULL));
        EACH_BLOCK(boxes[i])
        {
            assert_ok(set_block(laid, (fw_block_place){x, y, z}, block));
        }
    }
    for (uint32_t level = 1; level < 8; level++) {
        static uint16_t a[FWI_PADDED_BLOCKS], b[FWI_PADDED_BLOCKS];
        const fwi_cells cells = {{-20, -16, -10}, {14, 18, 24}, level};
        assert_true(fwi_blocks_sample(filled, &cells, true, a));
        assert_true(fwi_blocks_sample(laid, &cells, true, b));
        assert_memory_equal(a, b, sizeof a);
    }
    assert_int_equal(seen_at_level(filled, 3, -9, 3, 3), FW_AIR);

    fill_with(filled, box_from(501, 0, 501, 501, 63, 501), "planks");
    fill_with(filled, box_from(701, 40, 701, 701, 40, 701), "planks");
    for (uint32_t level = 1; level < 9; level++) {
        assert_int_equal(seen_at_level(filled, 501, 40, 501, level) != FW_AIR, level <= 6);
        assert_int_equal(seen_at_level(filled, 701, 40, 701, level) != FW_AIR, level == 1);
    }
    fw_world_destroy(filled);
    fw_world_destroy(laid);
}

TEST(what_is_buried_does_not_show_from_afar_and_what_is_paved_does)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(0, -11, 0, 255, -11, 255), "brick");
    fill_with(world, box_from(256, -11, 0, 511, -10, 255), "air");
    fill_with(world, box_from(512, -1, 0, 767, -1, 255), "brick");
    for (uint32_t level = 0; level < 8; level++) {
        assert_int_equal(seen_at_level(world, 99, -1, 99, level), block_named(world, "grass"));
        assert_int_equal(seen_at_level(world, 399, -1, 99, level), block_named(world, "grass"));
        assert_int_equal(seen_at_level(world, 599, -1, 99, level), block_named(world, "brick"));
    }
    fw_world_destroy(world);
}

TEST(the_largest_fill_costs_memory_by_the_chunk)
{
    heap h = {0};
    fw_world_desc desc = flat_blocks();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    fill_with(world, box_from(-512, 0, -512, 511, 1023, 511), "brick");
    assert_true(h.bytes < 20000000);
    assert_near(fw_world_height(world, 511, -512), 1024, 0);
    fw_world_destroy(world);
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing)
{
    const fw_block_box box = box_from(-40, -10, -5, 40, 40, 40);
    int failures = 0;
    for (long failing = 1;; failing++) {
        heap h = {0};
        fw_world_desc desc = flat_blocks();
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        fill_with(world, box_from(0, 0, 0, 3, 3, 3), "glass");
        uint16_t *before = read_blocks(world, box);
        h.failing_call = h.calls + failing;
        const uint16_t brick = block_named(world, "brick");
        const bool done = fill_blocks(world, box, brick, NULL) == FW_OK;
        uint16_t *after = read_blocks(world, box);
        for (size_t n = 0; n <= place_in(box, 40, 40, 40); n++)
            if (after[n] != (done ? brick : before[n]))
                FAIL("allocation %ld left half an edit", failing);
        failures += !done;
        free(before);
        free(after);
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
        if (h.calls < h.failing_call)
            break;
    }
    assert_true(failures > 20);
}

TEST(a_stamp_puts_each_voxel_in_its_colour_and_leaves_the_rest)
{
    const fw_block_desc own = {.name = "color:123456"};
    fw_world_desc desc = flat_blocks();
    desc.blocks = (fw_blocks_desc){&own, .type_count = 1};
    fw_world *world = make_world(desc);
    const fw_voxel voxels[] = {{70, 3, 1, 1}, {0, 0, 0, 2}, {1, 0, 0, 3}};
    const fw_voxels model = {
        voxels, 3, {71, 4, 2}, {{0}, {250, 130, 4}, {0x12, 0x34, 0x56}, {9, 8, 0}}};
    const char *const names[] = {"color:ff8800", "color:123456", "color:110000"};
    const uint16_t mapped[256] = {[1] = 1, [2] = 2, [3] = FW_AIR};
    const fw_block_box box = box_from(-35, -3, -3, 40, 4, 3);
    uint16_t *plain = read_blocks(world, box);
    for (int with_map = 0; with_map < 2; with_map++) {
        const fw_stamp_edit stamp = {&model, {-33, -2, -1}, with_map ? mapped : NULL};
        assert_ok(fw_world_edit(world, &(fw_edit){FW_EDIT_STAMP, .stamp = stamp}, 1, NULL));
        for (const fw_voxel *v = voxels; v < voxels + 3; v++)
            plain[place_in(box, v->x - 33, v->y - 2, v->z - 1)] =
                with_map ? mapped[v->color] : block_named(world, names[v - voxels]);
        uint16_t *stamped = read_blocks(world, box);
        assert_memory_equal(stamped, plain, (place_in(box, 40, 4, 3) + 1) * sizeof *plain);
        free(stamped);
    }
    free(plain);
    fw_world_destroy(world);
}

TEST(a_tree_is_planted_whole_on_a_tower_or_in_a_pit_and_felled_whole)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(100, 0, 0, 100, 299, 0), "brick");
    fill_with(world, box_from(180, -40, -20, 220, 30, 20), "air");
    const int feet[] = {0, 300, -40};
    uint16_t *first = NULL;
    for (int i = 0; i < 3; i++) {
        const fw_block_box box = box_from(100 * i - 9, feet[i], -9, 100 * i + 9, feet[i] + 20, 9);
        const size_t count = 19 * 21 * 19;
        uint64_t id;
        assert_ok(plant(world, (fw_plant_edit){"oak", .x = 100 * i}, &id));
        uint16_t *grown = read_blocks(world, box);
        assert_int_equal(grown[place_in(box, 100 * i, feet[i], 0)], block_named(world, "oak_log"));
        assert_memory_equal(grown, first ? first : grown, count * sizeof *grown);
        assert_ok(fell(world, id));
        uint16_t *felled = read_blocks(world, box);
        for (size_t n = 0; n < count; n++)
            assert_int_equal(felled[n], FW_AIR);
        free(felled);
        free(first);
        first = grown;
    }
    free(first);
    fw_world_destroy(world);
}

TEST(bad_edits_are_refused_by_name)
{
    fw_world *world = make_world(flat_blocks()), *smooth = make_world((fw_world_desc){0});
    const struct {
        fw_world *world;
        fw_block_box box;
        uint16_t block;
        const char *cause;
    } cases[] = {{smooth, box_from(0, 0, 0, 0, 0, 0), 0, "world.ground is smooth"},
                 {world, box_from(0, 0, 0, 0, 1048577, 0), 0, "1048576 for y"},
                 {world, box_from(INT32_MIN, 0, 0, INT32_MAX, 0, 0), 0, "beyond the limits"},
                 {world, box_from(0, 0, 0, 1023, 1024, 1023), 0, "the limit is 2^30"},
                 {world, box_from(0, 0, 0, 90000000, 0, 0), 0, "long and thin"},
                 {world, box_from(0, 0, 1, 0, 0, 0), 0, "lowest corner first"},
                 {world, box_from(0, 0, 0, 0, 0, 0), 60000, "no block has the id 60000"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_error error;
        assert_int_not_equal(fill_blocks(cases[i].world, cases[i].box, cases[i].block, &error),
                             FW_OK);
        assert_contains(error.message, cases[i].cause);
    }
    assert_false(fw_world_find_block(smooth, "stone", &(uint16_t){0}));
    fw_world_destroy(world);
    fw_world_destroy(smooth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_agree_with_a_plain_array),
        cmocka_unit_test(each_block_is_where_it_was_put_on_any_border_and_at_the_limits),
        cmocka_unit_test(height_rays_and_maps_follow_edits),
        cmocka_unit_test(coarse_levels_keep_poles_and_pits_and_do_not_depend_on_how_they_were_made),
        cmocka_unit_test(what_is_buried_does_not_show_from_afar_and_what_is_paved_does),
        cmocka_unit_test(the_largest_fill_costs_memory_by_the_chunk),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_stamp_puts_each_voxel_in_its_colour_and_leaves_the_rest),
        cmocka_unit_test(a_tree_is_planted_whole_on_a_tower_or_in_a_pit_and_felled_whole),
        cmocka_unit_test(bad_edits_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
