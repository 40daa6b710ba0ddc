/* The table of block properties, and what reads it. */
#include "support/test.h"
#include "support/worlds.h"

enum { LAVA = FW_FIRST_OWN_BLOCK, FOG };

static const fw_block_desc types[] = {
    {.name = "lava", .passable = true, .liquid = true},
    {.name = "fog", .look = FW_LOOK_TRANSLUCENT, .passable = true}};

static fw_result create(const fw_block_desc *own, uint32_t count, fw_world **out, fw_error *error)
{
    fw_world_desc desc = flat_blocks();
    desc.blocks.types = own;
    desc.blocks.type_count = count;
    return fw_world_create(&desc, out, error);
}

static fw_stance stance_in_a_pit_of(fw_world *world, uint16_t block)
{
    const fw_edit pit = {FW_EDIT_FILL, .fill = {{{-3, -6, -3}, {3, -1, 3}}, block}};
    fw_collider *collider;
    fw_mover mover = {.position = {0.5, -4, 0.5}};
    assert_ok(fw_world_edit(world, &pit, 1, NULL));
    assert_ok(fw_collider_create(world, NULL, &collider, NULL));
    for (int tick = 0; tick < 90; tick++)
        assert_ok(
            fw_mover_step(collider, &(fw_mover_desc){.swims = true}, NULL, 0.03, &mover, NULL));
    fw_collider_destroy(collider);
    return mover.stance;
}

TEST(a_mover_swims_in_every_liquid_and_in_nothing_else)
{
    fw_world *world;
    uint16_t water;
    assert_ok(create(types, COUNT(types), &world, NULL));
    assert_true(fw_world_find_block(world, "water", &water));
    assert_int_equal(stance_in_a_pit_of(world, water), FW_STANCE_SWIMMING);
    assert_int_equal(stance_in_a_pit_of(world, LAVA), FW_STANCE_SWIMMING);
    assert_int_equal(stance_in_a_pit_of(world, FOG), FW_STANCE_GROUNDED);

    const fw_block_type *table = fw_world_registry(world)->types;
    assert_true(table[water].liquid && table[water].water_shading);
    assert_true(table[LAVA].liquid && !table[LAVA].water_shading);
    assert_true(!table[FOG].liquid && table[FOG].water_shading);
    fw_world_destroy(world);
}

static uint64_t fingerprint_with(fw_block_desc type)
{
    fw_world *world;
    assert_ok(create(&type, 1, &world, NULL));
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(a_liquid_is_part_of_the_fingerprint)
{
    assert_int_not_equal(fingerprint_with(types[0]),
                         fingerprint_with((fw_block_desc){.name = "lava", .passable = true}));
}

TEST(a_solid_liquid_is_refused)
{
    fw_world *world;
    fw_error error;
    assert_int_equal(create(&(fw_block_desc){.name = "tar", .liquid = true}, 1, &world, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "tar is both liquid and solid");
}

TEST(what_a_liquid_hardens_into_must_be_a_dry_block)
{
    fw_block_desc type = {"tar", .passable = true, .liquid = true, .hardens_into = "brick"};
    const uint64_t with_brick = fingerprint_with(type);
    type.hardens_into = "planks_slab[half=top]";
    assert_int_not_equal(fingerprint_with(type), with_brick);
    const char *const wrong[] = {"obsidian", "air", "tar[level=2]", "fence[waterlogged=true]"};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        fw_world *world;
        fw_error error;
        type.hardens_into = wrong[i];
        assert_int_equal(create(&type, 1, &world, &error), FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, wrong[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mover_swims_in_every_liquid_and_in_nothing_else),
        cmocka_unit_test(a_liquid_is_part_of_the_fingerprint),
        cmocka_unit_test(a_solid_liquid_is_refused),
        cmocka_unit_test(what_a_liquid_hardens_into_must_be_a_dry_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
