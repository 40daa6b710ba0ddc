/* Placing, using and breaking, as a player does it: by looking at something. */
#include "support/scatter_blocks.h"

#include "base/maths.h"
#include "support/hooks.h"
#include "support/worlds.h"

static void apply(fw_world *world, const fw_build_plan *plan)
{
    assert_ok(fw_world_edit(world, plan->edits, plan->count, NULL));
}

static fw_result place(fw_world *world, const char *name, fw_vec3 eye, fw_vec3 target)
{
    const fw_ray ray = {eye, fwi_along(target, eye, -1), 10, .hits_passable = true};
    fw_hit hit;
    fw_build_plan plan;
    assert_ok(fw_world_ray(world, &ray, &hit, NULL));
    const fw_result result =
        fw_plan_place(world, block_named(world, name), &hit, ray.direction, &plan, NULL);
    assert_int_equal(plan.count > 0, result == FW_OK);
    if (result == FW_OK)
        apply(world, &plan);
    return result;
}

static void break_at(fw_world *world, int x, int y, int z)
{
    fw_build_plan plan;
    assert_ok(fw_plan_break(world, (fw_block_place){x, y, z}, &plan, NULL));
    apply(world, &plan);
}

TEST(a_block_is_turned_by_the_look_and_by_the_face_that_was_hit)
{
    const fw_vec3 south = {0.5, 1.6, 3.5}, west = {-2.5, 1.6, 0.5}, ground = {0.5, 0, 0.5};
    const fw_vec3 low = {1, 0.2, 0.5}, high = {1, 0.8, 0.5};
    const struct {
        const char *name;
        fw_vec3 eye, target;
        const char *expected;
    } cases[] = {{"planks_stairs", south, ground, "planks_stairs"},
                 {"planks_stairs", west, ground, "planks_stairs[facing=east]"},
                 {"planks_stairs", west, high, "planks_stairs[facing=east,half=top]"},
                 {"planks_slab[half=top]", west, low, "planks_slab"},
                 {"planks_slab", west, high, "planks_slab[half=top]"},
                 {"oak_log", west, low, "oak_log[axis=x]"},
                 {"oak_log[axis=z]", west, ground, "oak_log"},
                 {"torch", south, ground, "torch"},
                 {"torch", south, high, "torch[facing=west]"},
                 {"ladder", south, ground, "ladder[facing=west]"},
                 {"chest", south, ground, "chest[facing=south]"},
                 {"water[level=3]", south, ground, "water[level=3]"}};
    fw_world *world = make_world(flat_blocks());
    put_block(world, 1, 0, 0, "stone");
    for (size_t n = 0; n < COUNT(cases); n++) {
        put_block(world, 0, 0, 0, "air");
        assert_ok(place(world, cases[n].name, cases[n].eye, cases[n].target));
        assert_string_equal(full_name_at(world, 0, 0, 0), cases[n].expected);
    }
    fw_world_destroy(world);
}

TEST(slabs_merge_plants_and_liquids_give_way_and_water_stays)
{
    const fw_vec3 eye = {0.5, 3, 0.6}, ground = {0.5, 0, 0.5};
    static const char *const cases[][3] = {
        {"poppy", "brick", "brick"},
        {"lava", "fence", "fence"},
        {"water[level=7]", "fence", "fence"},
        {"planks_slab[waterlogged=true]", "planks_slab", "planks_slab[half=double]"},
        {"brick_slab", "water", "brick_slab[waterlogged=true]"},
        {"water", "fence", "fence[waterlogged=true]"}};
    fw_world *world = make_world(flat_blocks());
    for (size_t n = 0; n < COUNT(cases); n++) {
        put_block(world, 0, 0, 0, cases[n][0]);
        assert_ok(place(world, cases[n][1], eye, ground));
        assert_string_equal(full_name_at(world, 0, 0, 0), cases[n][2]);
        assert_string_equal(full_name_at(world, 0, 1, 0), "air");
    }
    assert_ok(place(world, "torch", eye, ground));
    break_at(world, 0, 0, 0);
    assert_string_equal(full_name_at(world, 0, 0, 0), "water");
    assert_string_equal(full_name_at(world, 0, 1, 0), "air");

    put_block(world, 0, 0, 0, "glass_pane");
    assert_ok(place(world, "water", (fw_vec3){0.5, 0.5, 3}, (fw_vec3){0.5, 0.5, 0.5}));
    assert_string_equal(full_name_at(world, 0, 0, 0), "glass_pane");
    assert_string_equal(full_name_at(world, 0, 0, 1), "water");
    put_block(world, 0, 0, 1, "air");

    put_block(world, 0, 0, 0, "brick_slab");
    assert_int_equal(place(world, "torch", eye, ground), FW_ERROR_REFUSED);
    assert_int_equal(place(world, "ladder", eye, (fw_vec3){3.5, 0, 0.5}), FW_ERROR_REFUSED);
    put_block(world, 0, 0, 0, "torch");
    assert_int_equal(place(world, "stone", eye, (fw_vec3){0.1, 0, 0.1}), FW_ERROR_REFUSED);
    fw_world_destroy(world);
}

TEST(a_door_has_two_halves_that_open_and_go_together)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(-2, 0, 0, 3, 2, 0), "brick");
    fill_with(world, box_from(0, 0, 0, 1, 1, 0), "air");
    const fw_vec3 eye = {1, 1.6, 3.5};
    assert_ok(place(world, "door", eye, (fw_vec3){0.9, 0, 0.5}));
    assert_ok(place(world, "door", eye, (fw_vec3){1.2, 2, 0.5})); /* at the lintel */
    assert_string_equal(full_name_at(world, 0, 1, 0), "door[half=top]");
    assert_string_equal(full_name_at(world, 1, 0, 0), "door[hinge=right]");

    fw_build_plan plan;
    assert_ok(fw_plan_use(world, (fw_block_place){1, 1, 0}, &plan, NULL));
    apply(world, &plan);
    assert_string_equal(full_name_at(world, 1, 0, 0), "door[open=true,hinge=right]");
    assert_string_equal(full_name_at(world, 1, 1, 0), "door[half=top,open=true,hinge=right]");
    assert_true(fw_world_block_geometry(world, (fw_block_place){1, 0, 0})->boxes->low[0] > 0.8f);
    assert_int_equal(fw_plan_use(world, (fw_block_place){2, 0, 0}, &plan, NULL), FW_ERROR_REFUSED);

    break_at(world, 0, 1, 0);
    break_at(world, 1, -1, 0);
    for (int n = 0; n < 4; n++)
        assert_string_equal(full_name_at(world, n % 2, n / 2, 0), "air");
    put_block(world, 0, 1, 0, "brick");
    assert_int_equal(place(world, "door", eye, (fw_vec3){0.5, 0, 0.5}), FW_ERROR_REFUSED);
    fw_world_destroy(world);
}

TEST(breaking_takes_what_hangs_on_the_block_and_nothing_else)
{
    fw_world *world = make_world(flat_blocks());
    put_block(world, 0, 0, 0, "dirt");
    put_block(world, 0, 1, 0, "poppy");
    put_block(world, 1, 0, 0, "torch[facing=east]");
    put_block(world, 0, 0, 1, "ladder[facing=south,waterlogged=true]");
    put_block(world, -1, 0, 0, "torch");
    break_at(world, 0, 0, 0);
    assert_string_equal(full_name_at(world, 0, 1, 0), "air");
    assert_string_equal(full_name_at(world, 1, 0, 0), "air");
    assert_string_equal(full_name_at(world, 0, 0, 1), "water");
    assert_string_equal(full_name_at(world, -1, 0, 0), "torch");
    fw_build_plan plan;
    assert_int_equal(fw_plan_break(world, (fw_block_place){0}, &plan, NULL), FW_ERROR_REFUSED);
    assert_int_equal(fw_plan_break(world, (fw_block_place){INT32_MAX, 0, 0}, &plan, NULL),
                     FW_ERROR_LIMIT);
    fw_world_destroy(world);
}

TEST(placing_never_destroys_a_solid_block_or_a_torch)
{
    uint64_t dice = 3;
    fw_world *world = make_world(flat_blocks());
    const fw_block_type *types = fw_world_registry(world)->types;
    scatter_blocks(world, box_from(-5, 0, -5, 5, 4, 5), 0.3, &dice);
    int placed = 0;
    for (int n = 0; n < 1500; n++) {
        const fw_ray ray = {{random_between(&dice, -5, 5), random_between(&dice, 0, 6),
                             random_between(&dice, -5, 5)},
                            {random_between(&dice, -1, 1), random_between(&dice, -1, 0.5),
                             random_between(&dice, -1, 1)},
                            8,
                            .hits_passable = true};
        const uint16_t block = random_state(world, &dice);
        fw_hit hit;
        fw_build_plan plan;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        placed += fw_plan_place(world, block, &hit, ray.direction, &plan, NULL) == FW_OK;
        for (uint32_t i = 0; i < plan.count; i++) {
            const fw_block_type *old = &types[fw_world_block(world, plan.edits[i].set.place)];
            const bool is_free = !old->solid && old->shape == FW_BLOCK_CUBE;
            assert_int_equal(types[plan.edits[i].set.block].base,
                             is_free ? types[block].base : old->base);
        }
    }
    assert_true(placed > 400);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_turned_by_the_look_and_by_the_face_that_was_hit),
        cmocka_unit_test(slabs_merge_plants_and_liquids_give_way_and_water_stays),
        cmocka_unit_test(a_door_has_two_halves_that_open_and_go_together),
        cmocka_unit_test(breaking_takes_what_hangs_on_the_block_and_nothing_else),
        cmocka_unit_test(placing_never_destroys_a_solid_block_or_a_torch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
