/* Paint on smooth ground, and all that follows it. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/painting.h"
#include "support/recorder.h"
#include "support/worlds.h"

static bool is_material(const fw_world *world, double x, double z, const char *name)
{
    const char *found = fw_world_material(world, x, z);
    assert_non_null(found);
    return strcmp(found, name) == 0;
}

TEST(a_footpath_has_its_width_in_any_direction_on_any_cells_and_far_away)
{
    fw_world *worlds[] = {make_world(lawn()), make_world(surveyed_land())};
    uint64_t dice = 1;
    for (int n = 0; n < 24; n++) {
        fw_world *world = worlds[n & 1];
        const double far = n % 4 == 2 ? -9.9e8 : 0, angle = random_between(&dice, 0, 6.3);
        const double x = far + 100 * n + random_between(&dice, 0, 1), z = -x;
        const double dx = cos(angle), dz = sin(angle);
        assert_ok(paint_line(world, "road", 1.5, x, z, x + 40 * dx, z + 40 * dz));
        for (int k = 0; k < 10; k++) {
            const double along = random_between(&dice, 0, 40), side = k & 1 ? 1 : -1;
            const double u = x + along * dx, v = z + along * dz;
            assert_true(is_material(world, u - 0.65 * side * dz, v + 0.65 * side * dx, "road"));
            assert_false(is_material(world, u - 1.1 * side * dz, v + 1.1 * side * dx, "road"));
        }
    }
    fw_world_destroy(worlds[0]);
    fw_world_destroy(worlds[1]);
}

enum { MAP = 96 };

typedef struct picture {
    uint8_t rgba[MAP * MAP * 4];
} picture;

static picture map_of(const fw_world *world, double reach)
{
    picture map;
    assert_ok(
        fw_world_map(world, (fw_region){-reach, -reach, reach, reach}, MAP, MAP, map.rgba, NULL));
    return map;
}

static bool maps_are_equal(const fw_world *world, const picture maps[2])
{
    const picture near = map_of(world, 24), far = map_of(world, 400);
    return !memcmp(&near, &maps[0], sizeof near) && !memcmp(&far, &maps[1], sizeof far);
}

TEST(undo_and_redo_give_back_every_picture)
{
    enum { STEPS = 12 };
    static const char *const names[] = {"road", "mud", "snow", NULL};
    static picture maps[STEPS + 1][2];
    fw_world *world = make_world(lawn());
    uint64_t dice = 2;
    for (int n = 0; n <= STEPS; n++) {
        if (n > 0)
            assert_ok(paint_disc(world, names[(n - 1) % 4], random_between(&dice, 25, 60),
                                 random_between(&dice, -9, 9), random_between(&dice, -9, 9),
                                 random_between(&dice, 0.3, 1)));
        assert_true(n == 0 || !maps_are_equal(world, maps[n - 1]));
        maps[n][0] = map_of(world, 24);
        maps[n][1] = map_of(world, 400);
    }
    for (int n = STEPS; n-- > 0;) {
        assert_ok(fw_world_undo(world, NULL));
        assert_true(maps_are_equal(world, maps[n]));
    }
    for (int n = 1; n <= STEPS; n++)
        assert_ok(fw_world_redo(world, NULL));
    assert_true(maps_are_equal(world, maps[STEPS]));
    fw_world_destroy(world);
}

TEST(a_stroke_is_the_same_when_repeated_and_its_own_line_erases_it)
{
    fw_world *world = make_world(lawn());
    const picture blank[2] = {map_of(world, 24), map_of(world, 400)};
    assert_ok(paint_line(world, "gravel", 3, -20, -7, 20, 9));
    const uint64_t revision = fw_world_edit_statistics(world).revision;
    assert_ok(paint_line(world, "gravel", 3, -20, -7, 20, 9));
    assert_int_equal(fw_world_edit_statistics(world).revision, revision);
    assert_ok(paint_line(world, NULL, 3, -20, -7, 20, 9));
    assert_true(maps_are_equal(world, blank));
    fw_world_destroy(world);
}

TEST(weak_dabs_build_up_even_over_two_other_materials)
{
    fw_world *world = make_world(lawn());
    assert_ok(paint_disc(world, "mud", 10, 0, 0, 1));
    assert_ok(paint_disc(world, "sand", 10, 0, 0, 0.4));
    assert_ok(paint_disc(world, "road", 10, 0, 0, 0.1));
    assert_true(is_material(world, 0, 0, "mud"));
    for (int n = 0; n < 8; n++)
        assert_ok(paint_disc(world, "road", 10, 0, 0, 0.1));
    assert_true(is_material(world, 0, 0, "road"));
    fw_world_destroy(world);
}

TEST(from_afar_a_road_is_an_unbroken_line_and_a_spot_fades)
{
    fw_world *world = make_world(lawn());
    const double reaches[] = {300, 1100, 4700, 9000};
    static picture before[COUNT(reaches)];
    for (size_t i = 0; i < COUNT(reaches); i++)
        before[i] = map_of(world, reaches[i]);
    assert_ok(paint_line(world, "snow", 5, -9000, -3900, 9000, 3900));
    assert_ok(paint_disc(world, "snow", 5, 0, 4000, 1));
    for (size_t i = 0; i < COUNT(reaches); i++) {
        const picture after = map_of(world, reaches[i]);
        for (int x = 0; x < MAP; x++) {
            int brightest = 0;
            for (int z = 0; z < MAP; z++) {
                const int blue = 4 * (z * MAP + x) + 2;
                const int gain = after.rgba[blue] - before[i].rgba[blue];
                if (fabs(z - 47.5 - (x - 47.5) * 39 / 90) < 3.5)
                    brightest = gain > brightest ? gain : brightest;
                else
                    assert_in_range(gain, 0, 12);
            }
            assert_in_range(brightest, 50, 255);
        }
    }
    fw_world_destroy(world);
}

static bool count_plant(void *count, const fw_tree *plant)
{
    (void)plant;
    ++*(int *)count;
    return true;
}

static int plants_in(const fw_world *world, fw_region region, bool trees)
{
    int count = 0;
    assert_ok(
        (trees ? fw_world_trees : fw_world_undergrowth)(world, region, count_plant, &count, NULL));
    return count;
}

static fw_world *make_rocky_wood(void)
{
    static const fw_species_desc species[] = {{.name = "oak"},
                                              {.name = "rock", .spacing = 3, .density = 1}};
    fw_world_desc desc = lawn();
    desc.trees =
        (fw_trees_desc){.density = 1, .min_chance = 0.9, .species = species, .species_count = 2};
    return make_world(desc);
}

TEST(bare_paint_clears_undergrowth_until_it_is_undone_and_trees_stay)
{
    fw_world *world = make_rocky_wood();
    const fw_region on = {-90, -4, 90, 4}, beside = {-90, 4.6, 90, 20};
    const int under = plants_in(world, on, false), trees = plants_in(world, on, true);
    const int others = plants_in(world, beside, false);
    assert_true(under > 50 && trees > 5);
    assert_ok(paint_line(world, "dry_grass", 8, -100, 0, 100, 0));
    assert_int_equal(plants_in(world, on, false), under);
    assert_ok(paint_line(world, "road", 8, -100, 0, 100, 0));
    assert_int_equal(plants_in(world, on, false), 0);
    assert_int_equal(plants_in(world, beside, false), others);
    assert_int_equal(plants_in(world, on, true), trees);
    assert_ok(fw_world_undo(world, NULL));
    assert_int_equal(plants_in(world, on, false), under);
    fw_world_destroy(world);
}

static bool keep_first(void *out, const fw_tree *plant)
{
    *(fw_tree *)out = *plant;
    return false;
}

static bool meet_trunk(void *unmet, const fw_trunk *trunk)
{
    if (*(uint64_t *)unmet == trunk->tree)
        *(uint64_t *)unmet = 0;
    return true;
}

static bool shows_plant(const fw_frame *frame, uint64_t id)
{
    const fw_instance *tree;
    for (uint32_t cursor = 0; fw_frame_next_tree(frame, &cursor, &tree);)
        if (tree->id == id)
            return true;
    return false;
}

TEST(rays_colliders_views_and_feeds_follow_a_stroke)
{
    fw_world *world = make_rocky_wood();
    fw_tree rock;
    assert_ok(fw_world_undergrowth(world, (fw_region){0, 0, 9, 9}, keep_first, &rock, NULL));
    const fw_vec3 at = rock.position;
    const fw_ray ray = {
        {at.x - 1.4, at.y + 0.2 + rock.height / 8, at.z}, {1, 0, 0}, .max_distance = 1.4};
    fw_collider *collider;
    fw_change_feed *feed;
    assert_ok(fw_collider_create(world, NULL, &collider, NULL));
    assert_ok(fw_change_feed_create(world, 0, &feed, NULL));
    const fw_camera camera = camera_at(at.x, at.y + 2, at.z + 5, 0, 0);
    recorder r = recorder_open(world, (fw_view_desc){.distance = 100});
    recorder_load(&r, &camera);
    for (int step = 0; step < 3; step++) {
        if (step > 0) {
            assert_ok(step == 1 ? paint_disc(world, "paving", 8, at.x, at.z, 1)
                                : fw_world_undo(world, NULL));
            fw_change change;
            assert_true(fw_change_feed_next(feed, &change));
            do
                assert_true(change.kind == FW_CHANGE_PAINT && change.box.low.x >= at.x - 7 &&
                            change.box.high.z <= at.z + 7);
            while (fw_change_feed_next(feed, &change));
            recorder_update(&r, &camera, 0.03);
        }
        fw_hit hit;
        uint64_t unmet = rock.id;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_ok(fw_collider_shapes(collider, at, (fw_vec3){at.x + 1, at.y + 1, at.z + 1},
                                     &(fw_shape_visitor){NULL, meet_trunk, &unmet}, NULL));
        assert_int_equal(hit.fixture, step != 1);
        assert_int_equal(unmet == 0, step != 1);
        assert_int_equal(shows_plant(r.frame, rock.id), step != 1);
    }
    recorder_close(&r);
    fw_change_feed_destroy(feed);
    fw_collider_destroy(collider);
    fw_world_destroy(world);
}

TEST(bad_paint_is_refused_by_name)
{
    fw_world *world = make_world(lawn()), *blocks = make_world(flat_blocks());
    static const fw_map_point points[FW_MAX_LINE_POINTS + 1] = {{0, 0}, {2e5, 0}, {NAN, 0}};
    const struct {
        fw_paint_edit paint;
        const char *cause;
    } cases[] = {{{"tar", points, 1, 2, 0}, "\"tar\"; this world has grass, dry_grass"},
                 {{"road", NULL, 1, 2, 0}, "one point"},
                 {{"road", points, 0, 2, 0}, "one point"},
                 {{"road", points, COUNT(points), 2, 0}, "257 points"},
                 {{"road", points, 2, 2, 0}, "200000 m long"},
                 {{"road", points + 2, 1, 2, 0}, "of the origin"},
                 {{"road", points, 1, 0, 0}, "width is 0"},
                 {{"road", points, 1, NAN, 0}, "width"},
                 {{"road", points, 1, 2001, 0}, "at most 2000"},
                 {{"road", points, 1, 2, 1.5}, "strength"},
                 {{"road", points, 1, 2, 0}, "world.ground is blocks"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_error error;
        assert_int_not_equal(fw_world_edit(i + 1 < COUNT(cases) ? world : blocks,
                                           &(fw_edit){FW_EDIT_PAINT, .paint = cases[i].paint}, 1,
                                           &error),
                             FW_OK);
        assert_contains(error.message, cases[i].cause);
    }
    assert_int_equal(fw_world_edit_statistics(world).undo_steps, 0);
    assert_null(fw_world_material(blocks, 0, 0));
    assert_null(fw_world_material(world, NAN, 0));
    fw_world_destroy(world);
    fw_world_destroy(blocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_footpath_has_its_width_in_any_direction_on_any_cells_and_far_away),
        cmocka_unit_test(undo_and_redo_give_back_every_picture),
        cmocka_unit_test(a_stroke_is_the_same_when_repeated_and_its_own_line_erases_it),
        cmocka_unit_test(weak_dabs_build_up_even_over_two_other_materials),
        cmocka_unit_test(from_afar_a_road_is_an_unbroken_line_and_a_spot_fades),
        cmocka_unit_test(bare_paint_clears_undergrowth_until_it_is_undone_and_trees_stay),
        cmocka_unit_test(rays_colliders_views_and_feeds_follow_a_stroke),
        cmocka_unit_test(bad_paint_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
