/* Generator 2's rivers, lakes and pools among blocks, when they are disturbed. */
#include "support/hooks.h"
#include "support/realm.h"
#include "support/shore.h"
#include "support/test.h"

static fw_world *world;
static fw_sim *sim;
static river_places rivers;

static int set_up(void **state)
{
    (void)state;
    fw_world_desc desc = realm();
    desc.trees.density = desc.blocks.plants = 0;
    world = make_world(desc);
    sim = make_sim(world, (fw_sim_desc){0});
    rivers = find_rivers(world);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    free(rivers.at);
    fw_sim_destroy(sim);
    fw_world_destroy(world);
    return 0;
}

static bool is_wet(int32_t x, int32_t y, int32_t z)
{
    return fw_world_registry(world)->types[fw_world_block(world, (fw_block_place){x, y, z})].fluid;
}

/* Gives the next river after `*index` that falls that steeply, with the exact top of its water. */
static fw_block_place next_river(size_t *index, double least_drop, double most_drop)
{
    for (*index += 31; *index < rivers.count; ++*index) {
        const river_place *river = &rivers.at[*index];
        if (river->drop < least_drop || river->drop > most_drop || river->top.y < 10)
            continue;
        fw_water water;
        assert_ok(fw_world_water(world, river->top.x + 0.5, river->top.z + 0.5, &water, NULL));
        if (water.kind == FW_WATER_RIVER)
            return (fw_block_place){river->top.x, (int32_t)ceil(water.level) - 1, river->top.z};
    }
    FAIL("there is no such river");
}

TEST(waking_a_river_changes_no_water)
{
    size_t index = 0, changed = 0, wet = 0;
    for (int n = 0; n < 12; n++) {
        const fw_block_box box = box_around(next_river(&index, n % 2 ? 0.2 : 0.005, 9), 12, 10),
                           wider = {{box.low.x - 9, box.low.y - 9, box.low.z - 9},
                                    {box.high.x + 9, box.high.y, box.high.z + 9}};
        const size_t before = count_blocks(world, wider, NULL);
        assert_ok(fw_sim_disturb(sim, box, NULL));
        assert_in_range(run_to_rest(sim), 0, 60);
        changed += count_blocks(world, wider, NULL) != before;
        wet += before;
    }
    assert_true(changed == 0 && wet > 1000);
}

TEST(a_block_in_a_river_neither_floods_nor_drains_it)
{
    size_t index = 40;
    for (int n = 0; n < 40; n++) {
        const fw_block_place at = next_river(&index, n % 2 ? 0.2 : 0.005, 9);
        const fw_block_box box = box_around(at, 24, 24);
        const size_t wet = count_blocks(world, box, NULL);
        uint16_t *before = read_blocks(world, box);
        fill_with(world, box_around(at, 1, 0), n % 4 < 2 ? "brick" : "air");
        assert_in_range(run_to_rest(sim), 0, 60);
        assert_in_range(count_blocks(world, box, NULL), wet - 9, wet + 250);
        assert_ok(fw_world_undo(world, NULL));
        run_to_rest(sim);

        /* Gravel that has fallen stays where it landed. */
        uint16_t *after = read_blocks(world, box);
        const fw_block_type *types = fw_world_registry(world)->types;
        EACH_BLOCK(box)
        {
            const size_t i = place_in(box, x, y, z);
            if (before[i] != after[i] && !types[before[i]].falls && !types[after[i]].falls)
                FAIL("%s has become %s", types[before[i]].full_name, types[after[i]].full_name);
        }
        free(before);
        free(after);
    }
}

/* The first block of the shore, east of a place in the water. */
static fw_block_place east_shore(fw_block_place at)
{
    while (is_wet(at.x, at.y, at.z))
        at.x++;
    return at;
}

TEST(a_lake_fills_a_tunnel_and_rises_in_a_well_to_its_level)
{
    const fw_block_place lake = find_lake(world, &rivers);
    fw_block_place start;
    int32_t end;
    for (int32_t n = 0;; n++) {
        assert_true(n < 400);
        const fw_block_place from = {lake.x, lake.y - 3, lake.z + (n % 2 ? n : -n)};
        start = east_shore(from);
        end = start.x + 40;
        while (end < start.x + 400 && fw_world_height(world, end, start.z) < lake.y + 4)
            end++;
        const fw_block_box way = box_from(start.x, start.y, start.z, end + 12, start.y, start.z);
        if (start.x > from.x && end < start.x + 400 &&
            count_blocks(world, way, "air") + count_blocks(world, way, NULL) == 0)
            break;
    }

    /* The lining keeps caves out of it. */
    const fw_block_box tunnel = box_from(start.x, start.y, start.z, end, start.y, start.z);
    const fw_block_box well = box_from(end, start.y, start.z, end, lake.y + 3, start.z);
    fill_with(world, box_from(start.x, start.y - 1, start.z - 1, end + 1, start.y + 1, start.z + 1),
              "brick");
    fill_with(world, well, "air");
    fill_with(world, tunnel, "air");
    run_to_rest(sim);
    assert_int_equal(count_blocks(world, tunnel, "water"), end - start.x + 1);
    assert_string_equal(name_at(world, end, lake.y, start.z), "water");
    assert_string_equal(name_at(world, end, lake.y + 1, start.z), "air");

    /* A plug cuts off what lies beyond, so a branch gets only what a bucket would give. */
    put_block(world, start.x + 1, start.y, start.z, "brick");
    run_to_rest(sim);
    fill_with(world, box_from(end + 1, start.y, start.z, end + 12, start.y, start.z), "air");
    run_to_rest(sim);
    assert_string_equal(name_at(world, end + 12, start.y, start.z), "air");
    put_block(world, start.x + 1, start.y, start.z, "air");
    run_to_rest(sim);
    assert_string_equal(name_at(world, end + 12, start.y, start.z), "water");
}

TEST(a_river_fills_a_pit_beside_it_and_a_breach_floods_no_valley)
{
    size_t index = 7, enclosed = 0;
    for (int n = 0; n < 8; n++) {
        const fw_block_place bank =
            east_shore(next_river(&index, n % 2 ? 0.15 : 0.002, n % 2 ? 9 : 0.02));
        const fw_block_box around = box_around(bank, 48, 30);
        const fw_block_box pit =
            box_from(bank.x, bank.y - 3, bank.z, bank.x + 14, bank.y + 8, bank.z + 2);
        const size_t wet = count_blocks(world, around, NULL);
        const bool is_enclosed =
            count_blocks(world,
                         box_from(bank.x, bank.y - 3, bank.z, bank.x + 14, bank.y - 3, bank.z + 2),
                         "air") == 0;
        const fw_block_box above =
            box_from(bank.x - 1, bank.y + 1, bank.z - 1, bank.x + 15, bank.y + 9, bank.z + 3);
        const bool meets_higher_water = count_blocks(world, above, NULL) > 0;
        fill_with(world, pit, "air");
        assert_in_range(run_to_rest(sim), 1, 200);
        assert_in_range(count_blocks(world, around, NULL), wet, wet + 1500);
        assert_true(!is_enclosed || is_wet(bank.x + 14, bank.y - 3, bank.z + 1));
        enclosed += is_enclosed;
        assert_true(meets_higher_water || count_blocks(world, above, NULL) == 0);
    }
    assert_true(enclosed > 2);
}

TEST(a_pool_under_the_level_of_the_sea_is_not_the_sea)
{
    const char *const liquids[] = {"water", "lava"};
    for (size_t i = 0; i < COUNT(liquids); i++) {
        const fw_block_place pool = find_pool(world, liquids[i]), shore = east_shore(pool);
        const fw_block_box box = box_around(pool, 45, 12),
                           above = {{box.low.x, pool.y + 1, box.low.z}, box.high};
        const size_t wet = count_blocks(world, box, liquids[i]),
                     higher = count_blocks(world, above, NULL);
        fill_with(world,
                  box_from(shore.x, pool.y - 1, shore.z - 1, shore.x + 12, pool.y, shore.z + 1),
                  "brick");
        fill_with(world, box_from(shore.x, pool.y, shore.z, shore.x + 11, pool.y + 2, shore.z),
                  "air");
        assert_ok(fw_sim_disturb(sim, box_around(pool, 6, 6), NULL));
        assert_in_range(run_to_rest(sim), 1, 100);
        assert_true(is_wet(shore.x + (i ? 2 : 11), pool.y, shore.z));
        assert_int_equal(count_blocks(world, above, NULL), higher);
        assert_in_range(count_blocks(world, box, liquids[i]), wet - 26, wet + 12);
    }
}

TEST(a_swimmer_drifts_with_the_river)
{
    fw_collider *collider;
    assert_ok(fw_collider_create(world, NULL, &collider, NULL));
    size_t index = 0;
    for (int found = 0; found < 3;) {
        const fw_block_place at = next_river(&index, 0.0001, 0.01);
        fw_mover mover = {.position = {at.x + 0.5, at.y - 0.4, at.z + 0.5}};
        fw_water water;
        fw_vec3 current;
        assert_ok(fw_world_water(world, mover.position.x, mover.position.z, &water, NULL));
        if (water.depth < 2)
            continue;
        found++;
        assert_ok(fw_world_current(world, mover.position, &current, NULL));
        assert_true(current.x == water.flow.x && current.z == water.flow.z);
        for (int n = 0; n < 60; n++)
            assert_ok(fw_mover_step(collider, NULL, &(fw_mover_input){0}, 1 / 30.0, &mover, NULL));
        const double along = (mover.position.x - at.x - 0.5) * current.x +
                             (mover.position.z - at.z - 0.5) * current.z;
        assert_true(along > 0.25 * (current.x * current.x + current.z * current.z));
        assert_ok(
            fw_world_current(world, (fw_vec3){at.x + 0.5, at.y + 1.5, at.z + 0.5}, &current, NULL));
        assert_true(current.x == 0 && current.z == 0);
    }
    fw_collider_destroy(collider);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waking_a_river_changes_no_water),
        cmocka_unit_test(a_block_in_a_river_neither_floods_nor_drains_it),
        cmocka_unit_test(a_lake_fills_a_tunnel_and_rises_in_a_well_to_its_level),
        cmocka_unit_test(a_river_fills_a_pit_beside_it_and_a_breach_floods_no_valley),
        cmocka_unit_test(a_pool_under_the_level_of_the_sea_is_not_the_sea),
        cmocka_unit_test(a_swimmer_drifts_with_the_river)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
