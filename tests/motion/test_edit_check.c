/* Edits that would take a mover through solid ground. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

static fw_edit stone_at(const fw_world *world, int x, int y, int z)
{
    return (fw_edit){FW_EDIT_SET, .set = {{x, y, z}, block_named(world, "stone")}};
}

static fw_result check(fw_collider *collider, fw_vec3 feet, const fw_edit *edit)
{
    return fw_mover_check_edit(collider, NULL, &(fw_mover){.position = feet}, edit, NULL);
}

TEST(a_block_in_ones_body_is_refused_only_if_there_is_no_open_way_aside)
{
    fw_world *world = make_world(flat_blocks());
    fw_collider *c;
    assert_ok(fw_collider_create(world, NULL, &c, NULL));
    fill_with(world, box_from(0, -40, 0, 0, -39, 0), "air");
    const fw_vec3 cell = {0.5, -40, 0.5}, open = {0.5, 0, 0.5};
    const fw_edit feet = stone_at(world, 0, -40, 0), head = stone_at(world, 0, -39, 0);
    const fw_voxels dot = {&(fw_voxel){0}, 1, {1, 1, 1}, {{0}}};
    const fw_edit stamp = {FW_EDIT_STAMP, .stamp = {&dot, feet.set.place, NULL}};
    const fw_edit water = {FW_EDIT_SET, .set = {feet.set.place, block_named(world, "water")}};
    assert_int_equal(check(c, cell, &feet), FW_ERROR_REFUSED);
    assert_int_equal(check(c, cell, &head), FW_ERROR_REFUSED);
    assert_int_equal(check(c, cell, &stamp), FW_ERROR_REFUSED);
    uint16_t array = feet.set.block;
    const fw_edit write = {FW_EDIT_WRITE, .write = {{feet.set.place, feet.set.place}, &array}};
    assert_int_equal(check(c, cell, &write), FW_ERROR_REFUSED);
    array = FW_NO_BLOCK;
    assert_int_equal(check(c, cell, &write), FW_OK);
    assert_ok(check(c, cell, &water));
    assert_ok(check(c, cell, NULL));

    const fw_edit underfoot = stone_at(world, 0, 0, 0);
    const fw_edit heap = {FW_EDIT_FILL, .fill = {box_from(-3, 0, -3, 3, 9, 3), feet.set.block}};
    assert_ok(check(c, open, &underfoot));
    assert_int_equal(check(c, open, &heap), FW_ERROR_REFUSED);

    /* A cell that touches this one only along an edge is no way out. */
    fill_with(world, box_from(1, -40, 1, 1, -39, 1), "air");
    assert_int_equal(check(c, cell, &feet), FW_ERROR_REFUSED);

    /* The way out cannot be shut between one edit and the next step. */
    fill_with(world, box_from(-1, -40, 0, -1, -39, 0), "air");
    const fw_edit door = stone_at(world, -1, -39, 0);
    assert_ok(check(c, cell, &door));
    assert_ok(check(c, cell, &feet));
    assert_ok(fw_world_edit(world, &feet, 1, NULL));
    assert_int_equal(check(c, cell, &door), FW_ERROR_REFUSED);
    fw_collider_destroy(c);
    fw_world_destroy(world);
}

TEST(the_check_of_any_edit_agrees_with_making_it)
{
    fw_world *world = make_world((fw_world_desc){
        .ground = FW_GROUND_BLOCKS, .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 3}});
    fw_collider *c;
    assert_ok(fw_collider_create(world, NULL, &c, NULL));
    uint64_t dice = 1;
    int refused[2] = {0}, allowed = 0;
    for (int n = 0; n < 600; n++) {
        const double x = random_between(&dice, -50, 50), z = random_between(&dice, -50, 50);
        const fw_vec3 feet = {x, ceil(fw_world_height(world, x, z)) + n % 7, z};
        if (check(c, feet, NULL) != FW_OK)
            continue;
        const double east = x + random_between(&dice, -2, 2),
                     south = z + random_between(&dice, -2, 2);
        const int reach = (int)random_between(&dice, 0, 3);
        const fw_block_box box =
            box_from((int)east - reach, (int)feet.y - 1, (int)south - reach, (int)east + reach,
                     (int)feet.y + reach, (int)south + reach);
        const fw_edit edit =
            n & 1 ? (fw_edit){FW_EDIT_PLANT, .plant = {.x = east, .z = south, .yaw = n}}
                  : (fw_edit){FW_EDIT_FILL, .fill = {box, 1}};
        const fw_result foreseen = check(c, feet, &edit);
        assert_ok(fw_world_edit(world, &edit, 1, NULL));
        assert_int_equal(check(c, feet, NULL), foreseen);
        fw_mover mover = {.position = feet};
        assert_ok(fw_mover_step(c, NULL, NULL, 1e-3, &mover, NULL));
        assert_true(foreseen != FW_OK || mover.position.y < feet.y + 1.01);
        refused[n & 1] += foreseen != FW_OK;
        allowed += foreseen == FW_OK;
        assert_ok(fw_world_undo(world, NULL));
    }
    assert_true(refused[0] > 20 && refused[1] > 20 && allowed > 200);
    fw_collider_destroy(c);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_in_ones_body_is_refused_only_if_there_is_no_open_way_aside),
        cmocka_unit_test(the_check_of_any_edit_agrees_with_making_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
