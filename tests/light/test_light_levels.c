/* The light that queries give, against the plain rules. */
#include "support/test.h"

#include "light/solver.h"
#include "support/hooks.h"
#include "support/plain_light.h"
#include "support/quarry.h"
#include "support/worlds.h"

#include <pthread.h>

static fw_light *read_lights(const fw_world *world, fw_block_box box)
{
    fw_light *lights =
        calloc(place_in(box, box.high.x, box.high.y, box.high.z) + 1, sizeof *lights);
    assert_ok(fw_world_lights(world, box, lights, NULL));
    return lights;
}

static uint16_t packed(fw_light light)
{
    return light.sky | fwi_light_of_color(light.color);
}

static uint16_t light_at(const fw_world *world, int x, int y, int z)
{
    return packed(fw_world_light(world, (fw_block_place){x, y, z}));
}

/* Returns how many cells have a light that is neither plain day nor plain dark. */
static size_t check_box(const fw_world *world, fw_block_box box, int top)
{
    fw_light *expected = plain_light(world, box, top), *found = read_lights(world, box);
    size_t shaded = 0;
    EACH_BLOCK(box)
    {
        const size_t n = place_in(box, x, y, z);
        const uint16_t light = packed(expected[n]);
        if (packed(found[n]) != light || (n % 397 == 0 && light_at(world, x, y, z) != light))
            FAIL("at %d,%d,%d the light is %04x and alone %04x, not %04x", x, y, z,
                 packed(found[n]), light_at(world, x, y, z), light);
        shaded += light != 0 && light != FWI_DAYLIGHT;
    }
    free(expected);
    free(found);
    return shaded;
}

static fw_block_box around_ground(const fw_world *world, int x, int z, int radius)
{
    const int y = (int)fw_world_height(world, x, z);
    return box_from(x - radius, y - radius, z - radius, x + radius, y + radius, z + radius);
}

TEST(light_follows_the_rules_through_random_edits_and_their_undoing)
{
    static const int places[][2] = {{0, 0}, {-97, 130}, {999999900, -999999900}, {260, -31}};
    for (size_t i = 0; i < COUNT(places); i++) {
        fw_world_desc desc = rugged_with_smoke();
        desc.no_simd = i % 2;
        fw_world *world = make_world(desc);
        const fw_block_box box = around_ground(world, places[i][0], places[i][1], 20);
        const int top = box.high.y + 250;
        uint64_t dice = i;
        check_box(world, box, top);
        for (int round = 0; round < 2; round++) {
            for (int n = 0; n < 70; n++)
                edit_for_light(world, box, round ? 4 : 22, &dice);
            assert_true(check_box(world, box, top) > 5000);
        }
        for (int n = 0; n < 100; n++)
            assert_ok(fw_world_undo(world, NULL));
        check_box(world, box, top);
        fw_world_destroy(world);
    }
}

static bool keep_first(void *user, const fw_tree *tree)
{
    *(fw_tree *)user = *tree;
    return false;
}

TEST(a_felled_tree_takes_its_shade_with_it)
{
    fw_world *world = make_world(rugged_blocks());
    fw_tree tree = {0};
    assert_ok(fw_world_trees(world, (fw_region){-300, -300, 300, 300}, keep_first, &tree, NULL));
    const fw_block_box box = around_ground(world, (int)tree.position.x, (int)tree.position.z, 8);
    const size_t before = check_box(world, box, box.high.y + 250);
    assert_ok(fell(world, tree.id));
    assert_true(check_box(world, box, box.high.y + 250) < before);
    fw_world_destroy(world);
}

TEST(no_shaft_is_too_deep_and_no_roof_too_high)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(31, -3000, -1, 31, -1, -1), "air");
    fill_with(world, box_from(32, -3000, -1, 60, -3000, -1), "air");
    assert_int_equal(light_at(world, 31, -3000, -1), 15);
    assert_int_equal(light_at(world, 36, -3000, -1), 10);
    assert_int_equal(light_at(world, 46, -3000, -1), 0);

    fill_with(world, box_from(-9, 900000, -40, 70, 900000, 40), "planks_slab");
    assert_int_equal(light_at(world, 31, 900000, -1), 15);
    assert_int_equal(light_at(world, 31, 0, -1), 0);
    assert_int_equal(light_at(world, 31, -3000, -1), 0);
    assert_int_equal(light_at(world, 68, 0, -1), 12);
    fill_with(world, box_from(31, 900000, -1, 31, 900000, -1), "glass");
    assert_int_equal(light_at(world, 33, -3000, -1), 13);
    fw_world_destroy(world);
}

typedef struct islands {
    uint16_t stone, lamp;
    bool fails;
    atomic_int calls;
} islands;

/* A floor with lamps in it, and far above it a lid with holes. */
static bool islands_blocks(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                           uint16_t *out)
{
    islands *host = user;
    host->calls++;
    for (uint32_t k = 0; k < z->count; k++) {
        for (uint32_t j = 0; j < y->count; j++) {
            for (uint32_t i = 0; i < x->count; i++, out++) {
                const int at_x = (int)floor(fw_axis_at(x, i)), at_y = (int)floor(fw_axis_at(y, j));
                const bool is_on_grid = at_x % 23 == 0 && (int)floor(fw_axis_at(z, k)) % 19 == 0;
                if (at_y == -1)
                    *out = is_on_grid && at_x > 0 ? host->lamp : host->stone;
                else if (at_y == 700 && !is_on_grid)
                    *out = host->stone;
            }
        }
    }
    return !host->fails;
}

static bool is_off_islands(void *user, fw_block_box box)
{
    (void)user;
    return (box.low.y > -1 || box.high.y < -1) && (box.low.y > 700 || box.high.y < 700);
}

TEST(a_hosts_own_blocks_are_lit_and_its_failures_are_not_kept)
{
    for (int tall = 0; tall < 2; tall++) {
        islands host = {0};
        fw_world_desc desc = {.ground = FW_GROUND_BLOCKS};
        desc.blocks.source = (fw_block_source){.try_blocks = islands_blocks, .user = &host};
        if (tall) {
            desc.blocks.source.is_empty = is_off_islands;
            desc.blocks.source.min_height = -1e6;
            desc.blocks.source.max_height = 1e6;
        }
        fw_world *world = make_world(desc);
        host = (islands){block_named(world, "stone"), block_named(world, "lamp"), .fails = true};
        const fw_block_box box = box_from(-9, -4, -9, 30, 6, 9);
        fw_light light;
        assert_int_equal(fw_world_lights(world, box_from(0, 0, 0, 0, 0, 0), &light, NULL),
                         FW_ERROR_TERRAIN);
        assert_int_equal(light_at(world, 0, 0, 0), 0);
        host.fails = false;
        assert_int_equal(light_at(world, 0, 0, 0), 15);
        assert_true(host.calls < (tall ? 20 : 400));
        assert_true(check_box(world, box, 701) > 3000);
        fw_world_destroy(world);
    }
}

static bool holds(const fwi_cells *cells, int x, int y, int z)
{
    return x >= cells->low[0] && x < cells->high[0] && y >= cells->low[1] && y < cells->high[1] &&
           z >= cells->low[2] && z < cells->high[2];
}

TEST(the_bound_on_an_edits_effect_holds_all_that_changed_and_is_often_small)
{
    fw_world *world = make_world(rugged_with_smoke());
    const fw_block_box site = around_ground(world, 0, 0, 12), box = around_ground(world, 0, 0, 31);
    const int base = fwi_blocks_base(world);
    uint64_t dice = 9;
    int small = 0;
    fw_light *before = read_lights(world, box);
    for (int n = 0; n < 200; n++) {
        const fw_block_box edit = edit_for_light(world, site, n % 40 < 3 ? 20 : 3, &dice);
        const fwi_cells cells = {{edit.low.x, edit.low.y - base, edit.low.z},
                                 {edit.high.x + 1, edit.high.y - base + 1, edit.high.z + 1},
                                 0};
        const fwi_light_change change = fwi_light_change_find(world, &cells);
        fw_light *after = read_lights(world, box);
        EACH_BLOCK(box)
        {
            const size_t i = place_in(box, x, y, z);
            const uint16_t old = packed(before[i]), new = packed(after[i]);
            const bool only_lost = before[i].sky == after[i].sky && fwi_light_max(old, new) == old;
            if (old != new && !holds(only_lost ? &change.any : &change.fresh, x, y - base, z))
                FAIL("edit %d changed the light at %d,%d,%d", n, x, y, z);
        }
        small += fwi_cells_count(&change.fresh) < 1000;
        free(before);
        before = after;
        if (n % 10 == 9) { /* so that there are times with no light nearby */
            for (int k = 0; k < 8; k++)
                assert_ok(fw_world_undo(world, NULL));
            free(before);
            before = read_lights(world, box);
        }
    }
    assert_true(small >= 3);
    free(before);
    fw_world_destroy(world);
}

TEST(smooth_ground_has_the_sky_above_it_and_bad_places_are_refused)
{
    fw_world *world = make_world(wooded_mountains());
    const int ground = (int)floor(fw_world_height(world, 10.5, 20.5));
    assert_int_equal(light_at(world, 10, ground, 20), 15);
    assert_int_equal(light_at(world, 10, ground - 1, 20), 0);
    assert_int_equal(light_at(world, INT32_MAX, 9000, 0), 0);
    fw_light light;
    fw_error error;
    assert_int_equal(fw_world_lights(world, box_from(0, 0, 0, 0, 2000000, 0), &light, &error),
                     FW_ERROR_LIMIT);
    assert_contains(error.message, "beyond the limits");
    assert_int_equal(fw_world_lights(NULL, box_from(0, 0, 0, 0, 0, 0), &light, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(light_at(NULL, 0, 0, 0), 0);
    fw_world_destroy(world);
}

TEST(any_allocation_may_fail_and_the_cache_stays_bounded)
{
    heap h = {0};
    fw_world_desc desc = rugged_blocks();
    desc.allocator = heap_allocator(&h);
    fw_world *world = make_world(desc);
    const fw_block_box box = around_ground(world, 0, 0, 1);
    fill_with(world, (fw_block_box){box.high, box.high}, "torch");
    fw_light lights[27];
    fw_result result = FW_ERROR_OUT_OF_MEMORY;
    int failures = 0;
    for (; result == FW_ERROR_OUT_OF_MEMORY; failures++) {
        h.failing_call = h.calls + 1 + failures / 2;
        result = fw_world_lights(world, box, lights, NULL);
    }
    h.failing_call = 0;
    assert_true(result == FW_OK && failures > 3);
    check_box(world, box, box.high.y + 250);

    for (int z = 0; z < 1600; z += 64)
        for (int x = 0; x < 1600; x += 64)
            light_at(world, x, (int)fw_world_height(world, x, z), z);
    assert_true(h.bytes < 34 << 20);
    fw_world_destroy(world);
    assert_int_equal(h.blocks, 0);
}

static void *ask_in_the_cellar(void *user)
{
    const fw_world *world = user;
    for (int n = 0; n < 300; n++) {
        const uint16_t light = light_at(world, 30 + n % 4, -9, 0);
        if (light != 0 && light != 15 - n % 4)
            return user;
    }
    return NULL;
}

THREADED_TEST(readers_on_other_threads_see_each_edit_whole)
{
    fw_world *world = make_world(flat_blocks());
    fill_with(world, box_from(30, -9, 0, 40, -9, 0), "air");
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, ask_in_the_cellar, world), 0);
    for (int n = 0; n < 41; n++) {
        fill_with(world, box_from(30, -8, 0, 30, 40, 0), n % 2 ? "brick" : "air");
        assert_int_equal(light_at(world, 33, -9, 0), n % 2 ? 0 : 12);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_follows_the_rules_through_random_edits_and_their_undoing),
        cmocka_unit_test(a_felled_tree_takes_its_shade_with_it),
        cmocka_unit_test(no_shaft_is_too_deep_and_no_roof_too_high),
        cmocka_unit_test(a_hosts_own_blocks_are_lit_and_its_failures_are_not_kept),
        cmocka_unit_test(the_bound_on_an_edits_effect_holds_all_that_changed_and_is_often_small),
        cmocka_unit_test(smooth_ground_has_the_sky_above_it_and_bad_places_are_refused),
        cmocka_unit_test(any_allocation_may_fail_and_the_cache_stays_bounded),
        cmocka_unit_test(readers_on_other_threads_see_each_edit_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
