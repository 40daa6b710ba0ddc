/* Movers and bodies among slabs, stairs, fences, doors, ladders and liquids with levels. */
#include "support/scatter_blocks.h"

#include "support/hooks.h"
#include "support/wander.h"
#include "support/worlds.h"

typedef struct yard {
    fw_world *world;
    fw_collider *collider;
    fw_mover_desc rules;
    fw_mover mover;
} yard;

static yard open_yard(fw_vec3 feet)
{
    yard y = {make_world(flat_blocks()), .rules.swims = true, .mover.position = feet};
    assert_ok(fw_collider_create(y.world, NULL, &y.collider, NULL));
    return y;
}

static void close_yard(yard *y)
{
    fw_collider_destroy(y->collider);
    fw_world_destroy(y->world);
}

static void go(yard *y, fw_vec3 move, bool jump, int ticks)
{
    for (int tick = 0; tick < ticks; tick++)
        assert_ok(fw_mover_step(y->collider, &y->rules, &(fw_mover_input){move, .jump = jump},
                                1.0 / 60, &y->mover, NULL));
}

static const fw_vec3 east = {1, 0, 0}, still = {0, 0, 0};

TEST(stairs_and_slabs_are_walked_up_in_half_steps_at_full_speed)
{
    yard y = open_yard((fw_vec3){-2, 0, 0.5});
    y.rules.step_height = 0.5;
    put_block(y.world, 0, 0, 0, "planks_slab");
    put_block(y.world, 1, 0, 0, "planks_slab[half=top]");
    for (int n = 0; n < 20; n++)
        put_block(y.world, 2 + n, 1 + n, 0, "planks_stairs[facing=east]");
    go(&y, east, false, 20);
    while (y.mover.position.x < 21.5) {
        const fw_vec3 before = y.mover.position;
        go(&y, east, false, 1);
        assert_near(y.mover.position.x - before.x, 4.5 / 60, 1e-9);
        assert_true(y.mover.position.y == before.y || y.mover.position.y == before.y + 0.5);
        assert_int_equal(y.mover.stance, FW_STANCE_GROUNDED);
    }
    assert_near(y.mover.position.y, 21, 0);
    close_yard(&y);
}

TEST(a_fence_cannot_be_jumped_at_any_height_in_the_cache)
{
    yard y = open_yard(still);
    for (int level = 14; level < 18; level++) {
        fill_with(y.world, box_from(-4, level - 1, -4, 4, level - 1, 4), "stone");
        fill_with(y.world, box_from(-4, level, -4, 4, level, 4), "air");
        y.mover = (fw_mover){.position = {-2, level + 1.0, 1}};
        go(&y, still, false, 1); /* so that the edit below must drop what is cached above it */
        fill_with(y.world, box_from(0, level, -4, 0, level, 4), "fence");
        go(&y, east, true, 200);
        assert_near(y.mover.position.x, 0.375 - 0.3, 1e-9);
        y.mover = (fw_mover){.position = {0.5, level + 4.0, 1}};
        go(&y, still, false, 100);
        assert_near(y.mover.position.y, level + 1.5, 0);
    }
    close_yard(&y);
}

TEST(only_an_open_door_lets_a_mover_through_and_closing_it_nudges_the_mover)
{
    yard y = open_yard((fw_vec3){-2, 0, 0.5});
    fill_with(y.world, box_from(0, 0, -3, 0, 2, 3), "stone");
    fill_with(y.world, box_from(0, 0, 0, 0, 1, 0), "door[facing=east]");
    go(&y, east, true, 100);
    assert_near(y.mover.position.x, -0.3, 1e-9);
    fill_with(y.world, box_from(0, 0, 0, 0, 1, 0), "door[facing=east,open=true]");
    go(&y, east, false, 100);
    assert_true(y.mover.position.x > 2);

    y.mover = (fw_mover){.position = {0.4, 0, 0.5}};
    const fw_edit shut = {FW_EDIT_FILL, .fill = {box_from(0, 0, 0, 0, 1, 0),
                                                 block_named(y.world, "door[facing=east]")}};
    assert_ok(fw_mover_check_edit(y.collider, NULL, &y.mover, &shut, NULL));
    assert_ok(fw_world_edit(y.world, &shut, 1, NULL));
    go(&y, still, false, 1);
    assert_near(y.mover.position.x, 0.1875 + 0.3, 1e-9);
    close_yard(&y);
}

TEST(an_edit_is_judged_by_its_shape)
{
    yard y = open_yard((fw_vec3){0.5, -40, 0.5});
    static const struct {
        const char *name;
        int depth;
        bool buries;
    } cases[] = {{"ladder", 2, false},    {"door", 2, false},       {"torch", 2, false},
                 {"glass_pane", 2, true}, {"planks_slab", 2, true}, {"planks_slab", 3, false}};
    for (size_t n = 0; n < COUNT(cases); n++) {
        fill_with(y.world, box_from(0, -40, 0, 0, cases[n].depth - 41, 0), "air");
        const fw_edit edit = {FW_EDIT_SET,
                              .set = {{0, -40, 0}, block_named(y.world, cases[n].name)}};
        assert_int_equal(fw_mover_check_edit(y.collider, NULL, &y.mover, &edit, NULL),
                         cases[n].buries ? FW_ERROR_REFUSED : FW_OK);
    }
    close_yard(&y);
}

TEST(a_ladder_is_climbed_held_and_left_at_the_top)
{
    yard y = open_yard((fw_vec3){-2, 0, 0.5});
    fill_with(y.world, box_from(1, 0, -2, 30, 19, 2), "stone");
    fill_with(y.world, box_from(0, 0, 0, 0, 19, 0), "ladder[facing=west]");
    go(&y, east, false, 120);
    const double height = y.mover.position.y;
    assert_true(height > 3 && y.mover.stance == FW_STANCE_CLIMBING);
    go(&y, still, false, 60);
    assert_near(y.mover.position.y, height, 0);
    go(&y, (fw_vec3){0, -1, 0}, false, 20);
    assert_near(y.mover.position.y, height - 1, 1e-9);
    go(&y, still, true, 40);
    assert_near(y.mover.position.y, height + 1, 1e-9);
    const fw_mover holding = y.mover;
    go(&y, east, false, 400);
    assert_true(y.mover.position.y == 20 && y.mover.position.x > 2);

    y.mover = holding;
    go(&y, (fw_vec3){-1, 0, 0}, false, 120);
    assert_true(y.mover.position.y == 0 && y.mover.stance == FW_STANCE_GROUNDED);
    close_yard(&y);
}

TEST(swimming_follows_the_level_of_the_liquid)
{
    static const struct {
        const char *lower, *upper;
        double surface;
    } cases[] = {{"water", "water", 0},
                 {"lava", "lava[level=2]", -0.75},
                 {"water[falling=true]", "water[level=1,falling=true]", 0},
                 {"water", "ladder[waterlogged=true]", 0}};
    yard y = open_yard(still);
    for (size_t n = 0; n < COUNT(cases); n++) {
        fill_with(y.world, box_from(0, -6, 0, 0, -2, 0), cases[n].lower);
        put_block(y.world, 0, -1, 0, cases[n].upper);
        y.mover = (fw_mover){.position = {0.5, -4, 0.5}};
        const bool must_swim_up = strstr(cases[n].lower, "falling") != NULL;
        go(&y, (fw_vec3){0, must_swim_up, 0}, false, 300);
        assert_int_equal(y.mover.stance, FW_STANCE_SWIMMING);
        assert_near(y.mover.position.y, cases[n].surface - 1.22, 1e-6);
    }
    close_yard(&y);
}

TEST(one_who_cannot_swim_crosses_a_bridge_of_slabs_and_wades_over_sunken_ones)
{
    static const struct {
        const char *name;
        int level;
        bool crosses;
    } cases[] = {{"planks_slab[half=top]", -1, true},
                 {"planks_slab[half=top,waterlogged=true]", -2, true},
                 {"planks_slab[waterlogged=true]", -2, false}};
    yard y = open_yard(still);
    y.rules.swims = false;
    for (size_t n = 0; n < COUNT(cases); n++) {
        fill_with(y.world, box_from(0, -9, -3, 5, -1, 3), "water");
        fill_with(y.world, box_from(0, cases[n].level, 0, 5, cases[n].level, 0), cases[n].name);
        y.mover = (fw_mover){.position = {-2, 0, 0.5}};
        go(&y, east, false, 400);
        assert_int_equal(y.mover.position.x > 0, cases[n].crosses);
    }
    close_yard(&y);
}

TEST(a_mover_is_placed_and_a_body_rests_on_a_slab)
{
    yard y = open_yard(still);
    fill_with(y.world, box_from(-2, 0, -2, 2, 0, 2), "brick_slab");
    assert_ok(fw_mover_place(y.collider, NULL, 0.5, 0.5, &y.mover, NULL));
    assert_true(y.mover.position.x == 0.5 && y.mover.position.y == 0.5);

    fw_bodies *bodies;
    fw_body_id id;
    fw_body body = {{0.3, 3, 0.3}, .radius = 0.2, .gravity = 10};
    assert_ok(fw_bodies_create(y.collider, NULL, &bodies, NULL));
    assert_ok(fw_bodies_add(bodies, &body, &id, NULL));
    const fw_contact *contacts;
    for (int tick = 0; tick < 100; tick++)
        assert_ok(fw_bodies_step(bodies, 0.02, &contacts, &(size_t){0}, NULL));
    assert_true(fw_bodies_get(bodies, id, &body));
    assert_near(body.position.y, 0.7, 0.01);
    fw_bodies_destroy(bodies);
    close_yard(&y);
}

/* By the public geometry alone. `drop` lowers the feet. */
static bool overlaps_a_barrier(const fw_world *world, fw_vec3 feet, double drop)
{
    const double margin = 2e-4;
    const double low[] = {feet.x - 0.3 + margin / 4, feet.y + margin - drop,
                          feet.z - 0.3 + margin / 4};
    const double high[] = {feet.x + 0.3 - margin / 4, feet.y + 1.8 - margin,
                           feet.z + 0.3 - margin / 4};
    const fw_block_box near =
        box_from((int)floor(low[0]), (int)floor(low[1]) - 1, (int)floor(low[2]),
                 (int)floor(high[0]), (int)floor(high[1]), (int)floor(high[2]));
    EACH_BLOCK(near)
    {
        const fw_block_place place = {x, y, z};
        if (!fw_world_registry(world)->types[fw_world_block(world, place)].solid)
            continue;
        const fw_block_geometry *g = fw_world_block_geometry(world, place);
        const double corner[] = {x, y, z};
        for (const fw_shape_box *b = g->barriers; b < g->barriers + g->barrier_count; b++) {
            bool apart = false;
            for (int k = 0; k < 3; k++)
                apart |= corner[k] + b->low[k] >= high[k] || corner[k] + b->high[k] <= low[k];
            if (!apart)
                return true;
        }
    }
    return false;
}

TEST(a_wanderer_never_enters_a_shape_and_its_path_does_not_depend_on_the_cache)
{
    uint64_t dice = 8;
    yard y = open_yard(still);
    fill_with(y.world, box_from(-20, 13, -20, 20, 13, 20), "stone");
    scatter_blocks(y.world, box_from(-20, 14, -20, 20, 18, 20), 0.22, &dice);
    int on_shapes = 0, climbing = 0;
    for (uint32_t tick = 0; tick < 12000; tick++) {
        if (tick % 200 == 0)
            y.mover = (fw_mover){
                .position = {random_between(&dice, -6, 6), 20, random_between(&dice, -6, 6)}};
        const fw_mover_input input = wander_input(4, tick);
        fw_mover again = y.mover;
        assert_ok(fw_mover_step(y.collider, &y.rules, &input, TICK, &y.mover, NULL));
        const fw_vec3 feet = y.mover.position;
        assert_false(overlaps_a_barrier(y.world, feet, 0));
        assert_true(y.mover.stance != FW_STANCE_GROUNDED ||
                    overlaps_a_barrier(y.world, feet, 1e-3));
        on_shapes += y.mover.stance == FW_STANCE_GROUNDED && feet.y != floor(feet.y);
        climbing += y.mover.stance == FW_STANCE_CLIMBING;
        if (tick % 10)
            continue;
        fw_collider *fresh;
        assert_ok(fw_collider_create(y.world, &(fw_collider_desc){1}, &fresh, NULL));
        assert_ok(fw_mover_step(fresh, &y.rules, &input, TICK, &again, NULL));
        assert_memory_equal(&again, &y.mover, offsetof(fw_mover, stance));
        fw_collider_destroy(fresh);
    }
    assert_in_range(on_shapes, 100, 12000);
    assert_in_range(climbing, 30, 12000);
    close_yard(&y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stairs_and_slabs_are_walked_up_in_half_steps_at_full_speed),
        cmocka_unit_test(a_fence_cannot_be_jumped_at_any_height_in_the_cache),
        cmocka_unit_test(only_an_open_door_lets_a_mover_through_and_closing_it_nudges_the_mover),
        cmocka_unit_test(an_edit_is_judged_by_its_shape),
        cmocka_unit_test(a_ladder_is_climbed_held_and_left_at_the_top),
        cmocka_unit_test(swimming_follows_the_level_of_the_liquid),
        cmocka_unit_test(one_who_cannot_swim_crosses_a_bridge_of_slabs_and_wades_over_sunken_ones),
        cmocka_unit_test(a_mover_is_placed_and_a_body_rests_on_a_slab),
        cmocka_unit_test(a_wanderer_never_enters_a_shape_and_its_path_does_not_depend_on_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
