/* Fellings and plantings, as they are seen from afar. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/woodcutter.h"
#include "support/worlds.h"
#include "world/blocks/footprint.h"
#include "world/edits/canopy_cells.h"

enum { MOST_TREES = 4096 };

typedef struct tree_list {
    fw_tree trees[MOST_TREES];
    size_t count;
} tree_list;

static bool add_tree(void *user, const fw_tree *tree)
{
    tree_list *list = user;
    assert_true(list->count < MOST_TREES);
    list->trees[list->count++] = *tree;
    return true;
}

static fw_world_desc level_wood(fw_ground ground, double chance)
{
    return (fw_world_desc){.seed = 2,
                           .ground = ground,
                           .terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 1, .base = 20},
                           .trees = {.density = chance > 0,
                                     .min_chance = chance,
                                     .max_chance = chance > 0 ? chance : 1}};
}

static bool read_listed(void *user, uint64_t index, fw_listed_tree *out)
{
    *out = ((const fw_listed_tree *)user)[index];
    return true;
}

/* By looking at every tree that ever stood. */
static bool is_nearest_felled(const fw_world *world, const tree_list *grown, double x, double z)
{
    const fw_tree *nearest = NULL;
    double least = 40;
    for (const fw_tree *t = grown->trees; t < grown->trees + grown->count; t++) {
        const double distance = hypot(t->position.x - x, t->position.z - z);
        nearest = distance < least ? t : nearest;
        least = fmin(least, distance);
    }
    return nearest && fw_world_tree(world, nearest->id, &(fw_tree){0}, NULL) != FW_OK;
}

TEST(a_cell_is_cleared_while_its_nearest_tree_is_felled_and_undoing_leaves_nothing)
{
    enum { SIDE = 32, STEPS = 150 };
    static tree_list grown;
    static fw_listed_tree listed[200];
    uint64_t dice = 1;
    for (size_t i = 0; i < COUNT(listed); i++)
        listed[i] = (fw_listed_tree){random_between(&dice, -90, 0), random_between(&dice, -90, 90),
                                     .scale = 1};
    const double chances[] = {0.95, 0.04, 0.2};
    for (size_t n = 0; n < COUNT(chances); n++) {
        fw_world_desc desc = level_wood(FW_GROUND_SMOOTH, chances[n]);
        desc.trees.list = (fw_tree_list){
            .count = n == 2 ? COUNT(listed) : 0, .read = read_listed, .user = listed};
        fw_world *world = make_world(desc);
        grown.count = 0;
        assert_ok(fw_world_trees(world, (fw_region){-170, -170, 170, 170}, add_tree, &grown, NULL));
        for (int step = 0; step < STEPS; step++) {
            (void)fell(world, grown.trees[random_below(&dice, grown.count)].id);
            if (step % 5 == 0)
                assert_ok(plant(world, (fw_plant_edit){.x = random_between(&dice, -30, 30)}, NULL));
            if (step % 7 == 0)
                assert_ok(fw_world_undo(world, NULL));
        }
        uint32_t values[SIDE * SIDE], cleared = 0;
        const fwi_cells cells = {{-SIDE / 2, 0, -SIDE / 2}, {SIDE / 2, 1, SIDE / 2}, 0};
        assert_true(fwi_canopy_cells_read(world->edits, &cells, values));
        FWI_EACH_CELL(cells)
        {
            const bool expected =
                is_nearest_felled(world, &grown, 8 * (double)x + 4, 8 * (double)z + 4);
            assert_int_equal(fwi_canopy_unpack(values[fwi_cells_index(&cells, x, y, z)]).cleared,
                             expected ? FWI_ALL_CLEARED : 0);
            cleared += expected;
        }
        assert_true(cleared > 30);
        while (fw_world_undo(world, NULL) == FW_OK)
            continue;
        for (fwi_cells level = cells; level.level < FWI_BLOCK_LEVELS; level.level++)
            assert_false(fwi_canopy_cells_read(world->edits, &level, values));
        fw_world_destroy(world);
    }
}

/* The mean of the ground's green around a place, with samples that are `step` apart. */
static double green_at(const fw_world *world, double x, double step)
{
    enum { SIDE = 3 };
    uint8_t colors[SIDE * SIDE][4];
    assert_ok(fw_world_ground(world, &(fw_axis){x, step, -1, SIDE}, &(fw_axis){0, step, -1, SIDE},
                              NULL, *colors, NULL));
    double sum = 0;
    for (size_t n = 0; n < COUNT(colors); n++)
        sum += colors[n][1];
    return sum / (SIDE * SIDE);
}

TEST(on_smooth_ground_a_clear_cut_is_open_land_and_a_plantation_a_wood_at_every_step)
{
    const fw_region plot = {-260, -260, 260, 260};
    fw_world *wood = make_world(level_wood(FW_GROUND_SMOOTH, 0.9)),
             *cut = make_world(level_wood(FW_GROUND_SMOOTH, 0.9));
    fw_world *open = make_world(level_wood(FW_GROUND_SMOOTH, 0)),
             *planted = make_world(level_wood(FW_GROUND_SMOOTH, 0));
    clear_cut(cut, plot);
    plant_rows(planted, plot, NULL, 8);
    const double steps[] = {0.5, 2, 7, 16, 45, 128};
    for (size_t i = 0; i < COUNT(steps); i++) {
        const double step = steps[i], contrast = green_at(open, 0, step) - green_at(wood, 0, step);
        assert_true(contrast > 15);
        assert_near(green_at(cut, 0, step), green_at(open, 0, step), 0.1 * contrast);
        assert_near(green_at(planted, 0, step), green_at(wood, 0, step), 0.3 * contrast);
        assert_near(green_at(cut, 900, step), green_at(wood, 900, step), 0);
        assert_near(green_at(planted, 900, step), green_at(open, 900, step), 0);
    }
    /* A tree that stands alone makes no patch of forest floor. */
    const double before = green_at(open, 4, 2);
    assert_ok(plant(open, (fw_plant_edit){.x = 4}, NULL));
    assert_near(green_at(open, 4, 2), before, 1);
    fw_world_destroy(wood);
    fw_world_destroy(cut);
    fw_world_destroy(open);
    fw_world_destroy(planted);
}

/* Of the 16 columns around the origin, those that show any trees. */
static int wooded_columns(const fw_world *world, uint32_t level)
{
    static fwi_column columns[FWI_PADDED_ROWS];
    static fwi_footprint footprint = {.columns = columns};
    assert_true(fwi_footprint_sample(world, &(fwi_cells){{-2, 0, -2}, {2, 1, 2}, level},
                                     FWI_ALL_TREES, &footprint));
    int count = 0;
    for (int n = 0; n < 16; n++)
        count += footprint.columns[n].crowns != 0;
    return count;
}

TEST(among_blocks_the_far_leaves_follow_too_and_so_does_an_open_view)
{
    const fw_region plot = {-160, -160, 160, 160};
    const fw_view_desc view = {
        .distance = 2500, .quality = FW_QUALITY_LOW, .workers.no_threads = true};
    fw_camera camera = camera_at(0, 300, 1500, 0, -10);
    camera.width = camera.height = 120;
    for (int wooded = 0; wooded < 2; wooded++) {
        fw_world *world = make_world(level_wood(FW_GROUND_BLOCKS, 0.9 * wooded));
        quarry open = quarry_open(world, view);
        quarry_load(&open, &camera);
        const uint64_t before = quarry_hash(&open);
        for (uint32_t level = FWI_CANOPY_LEVEL; level <= 6; level++)
            assert_int_equal(wooded_columns(world, level) > 8, wooded);
        if (wooded)
            clear_cut(world, plot);
        else
            plant_rows(world, plot, "pine", 8);
        for (uint32_t level = FWI_CANOPY_LEVEL; level <= 6; level++)
            assert_int_equal(wooded_columns(world, level), wooded ? 0 : 16);

        quarry fresh = quarry_open(world, view);
        quarry_load(&fresh, &camera);
        quarry_load(&open, &camera);
        assert_true(quarry_hash(&open) != before && quarry_hash(&open) == quarry_hash(&fresh));
        quarry_close(&fresh);
        quarry_close(&open);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_cell_is_cleared_while_its_nearest_tree_is_felled_and_undoing_leaves_nothing),
        cmocka_unit_test(
            on_smooth_ground_a_clear_cut_is_open_land_and_a_plantation_a_wood_at_every_step),
        cmocka_unit_test(among_blocks_the_far_leaves_follow_too_and_so_does_an_open_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
