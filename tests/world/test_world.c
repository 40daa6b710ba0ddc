#include "support/test.h"

#include "support/hooks.h"
#include "support/recorder.h"
#include "support/worlds.h"

static fw_hit cast(const fw_world *world, fw_vec3 origin, fw_vec3 direction, double length)
{
    fw_hit hit;
    assert_ok(
        fw_world_ray(world, &(fw_ray){origin, direction, length, .no_trees = true}, &hit, NULL));
    return hit;
}

TEST(height_ray_and_finest_mesh_agree)
{
    const struct {
        fw_world_desc desc;
        double x, z;
    } places[] = {{wooded_mountains(), 0, 0},
                  {wooded_mountains(), 1e9 - 40, -1e9 + 40},
                  {faceted_island(), -32, 64},
                  {surveyed_land(), 100, -70}};
    uint64_t dice = 2;
    for (size_t i = 0; i < COUNT(places); i++) {
        fw_world *world = make_world(places[i].desc);
        recorder r = recorder_open(world, (fw_view_desc){.distance = 100});
        const double ground = fw_world_height(world, places[i].x, places[i].z);
        fw_camera camera = camera_at(places[i].x, ground + 2, places[i].z, 0, 0);
        camera.height = 720;
        recorder_load(&r, &camera);

        for (int n = 0; n < 300; n++) {
            const double x = places[i].x + random_between(&dice, -35, 35);
            const double z = places[i].z + random_between(&dice, -35, 35);
            const double height = fw_world_height(world, x, z);
            assert_near(recorder_height(&r, x, z), height, 1e-3);
            const fw_hit hit = cast(world, (fw_vec3){x, 9000, z}, (fw_vec3){0, -3, 0}, 0);
            assert_int_equal(hit.kind, FW_HIT_GROUND);
            assert_near(hit.position.y, height, 1e-6);
            assert_near(hit.distance, 9000 - height, 1e-6);
        }
        recorder_close(&r);
        fw_world_destroy(world);
    }
}

static double clearance(const fw_world *world, fw_vec3 from, fw_vec3 d, double t)
{
    return from.y + d.y * t - fw_world_height(world, from.x + d.x * t, from.z + d.z * t);
}

TEST(a_slanting_ray_stops_where_small_steps_first_meet_the_ground)
{
    const fw_world_desc descs[] = {faceted_island(), surveyed_land()};
    uint64_t dice = 3;
    int hits = 0, misses = 0;
    for (int n = 0; n < 200; n++) {
        fw_world *world = make_world(descs[n & 1]);
        /* Every fourth runs along the lattice's own lines and diagonals. */
        const bool aligned = n % 4 == 0;
        fw_vec3 from = {random_between(&dice, -90, 90), 0, random_between(&dice, -90, 90)};
        from = aligned ? (fw_vec3){2 * round(from.x), 0, 2 * round(from.z)} : from;
        from.y = fw_world_height(world, from.x, from.z) + random_between(&dice, -3, 9);
        const double yaw = aligned ? 45 * (n / 4.0) : random_between(&dice, 0, 360);
        const fw_vec3 d = camera_at(0, 0, 0, yaw, random_between(&dice, -15, 10)).forward;

        const fw_hit hit = cast(world, from, d, 200);
        const double side = clearance(world, from, d, 0), end = hit.kind ? hit.distance : 200;
        for (int step = 0; step < end * 4; step++)
            assert_true(side * clearance(world, from, d, step / 4.0) > -1e-9);
        hits += hit.kind == FW_HIT_GROUND;
        misses += hit.kind == FW_HIT_NONE;
        if (hit.kind) {
            assert_near(clearance(world, from, d, hit.distance), 0, 1e-6);
            assert_true(hit.normal.y > 0);
            assert_true(side * (d.x * hit.normal.x + d.y * hit.normal.y + d.z * hit.normal.z) < 0);
        }
        fw_world_destroy(world);
    }
    assert_true(hits > 50 && misses > 20);
}

TEST(a_heightmap_is_centred_with_north_up_and_met_at_every_sample)
{
    const fw_world_desc desc = surveyed_land();
    const fw_heightmap map = desc.heightmap;
    fw_world *world = make_world(desc);
    fw_region bounds;
    assert_true(fw_world_bounds(world, &bounds));
    assert_near(bounds.x0, -19.5 * 66.3, 1e-9);
    assert_near(bounds.z1, 15 * 92.6, 1e-9);
    for (uint32_t row = 0; row < map.height; row++)
        for (uint32_t column = 0; column < map.width; column++)
            assert_near(fw_world_height(world, bounds.x0 + column * 66.3, bounds.z0 + row * 92.6),
                        map.heights[row * map.width + column], 1e-3);
    assert_near(fw_world_height(world, bounds.x0 - 0.01, bounds.z0), map.heights[0], 0.05);
    assert_near(fw_world_height(world, 1e9, 0), 100, 0); /* the lowest sample */
    fw_world_destroy(world);
}

static void slope_with_flaws(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = fw_axis_at(z, j) > 100 ? NAN : (float)(fw_axis_at(x, i) * *(double *)user);
}

TEST(a_hosts_heights_are_used_and_kept_within_their_range)
{
    double slope = 0.5;
    fw_world *world = make_world(
        (fw_world_desc){.source = {slope_with_flaws, &slope, .min_height = -50, .max_height = 80}});
    assert_near(fw_world_height(world, -33.3, 7), -16.65, 1e-6);
    assert_near(fw_world_height(world, 500, 7), 80, 0);
    assert_near(fw_world_height(world, 0, 200), -50, 0);
    const fw_hit hit = cast(world, (fw_vec3){-10, 3, 0.5}, (fw_vec3){1, 0, 0}, 0);
    assert_near(hit.distance, 16, 1e-9);
    assert_near(hit.normal.x, -0.5 / sqrt(1.25), 1e-9);
    fw_world_destroy(world);
}

static uint64_t fingerprint_of(fw_world_desc desc)
{
    fw_world *world = make_world(desc);
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(the_fingerprint_follows_what_shapes_the_world_and_nothing_else)
{
    const uint64_t plain = fingerprint_of((fw_world_desc){0});
    assert_true(plain == fingerprint_of(
                             (fw_world_desc){.terrain = {.cell_size = 2, .snow_line = {true, 9}}}));
    assert_true(plain != fingerprint_of((fw_world_desc){.seed = 1}));
    assert_true(plain != fingerprint_of((fw_world_desc){.sea_level = {true, 0}}));

    fw_world_desc desc = surveyed_land();
    float heights[40 * 31];
    memcpy(heights, desc.heightmap.heights, sizeof heights);
    heights[41] += 0.01f;
    desc.heightmap.heights = heights;
    assert_true(fingerprint_of(desc) != fingerprint_of(surveyed_land()));
}

TEST(the_spawn_is_in_the_open_air_and_within_the_bounds)
{
    const fw_world_desc descs[] = {wooded_mountains(),
                                   faceted_island(),
                                   surveyed_land(),
                                   great_cliff(),
                                   {.sea_level = {true, 9000}}};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        const fw_vec3 at = fw_world_spawn(world).position;
        fw_region bounds;
        fw_world_bounds(world, &bounds);
        assert_true(at.y > fw_world_height(world, at.x, at.z) + 5 &&
                    at.y > descs[i].sea_level.height);
        assert_true(fabs(at.x) < bounds.x1 && fabs(at.z) < bounds.z1);
        fw_world_destroy(world);
    }
}

TEST(a_bad_description_is_refused_by_name)
{
    const float heights[] = {0, 1, NAN, 3};
    const struct {
        fw_world_desc desc;
        const char *cause;
    } cases[] = {{{.terrain.cell_size = -1}, "terrain.cell_size"},
                 {{.trees.density = NAN}, "trees.density"},
                 {{.generator = 3}, "world.generator"},
                 {{.terrain.shape = (fw_terrain_shape)7}, "terrain.shape"},
                 {{.terrain.island = true}, "world.size"},
                 {{.trees.min_scale = 3}, "trees.max_scale"},
                 {{.heightmap = {heights, 2, 2, 1, 1, NULL}}, "row 1, column 0"},
                 {{.heightmap = {heights, 40000, 2, 1, 1, NULL}}, "32768"},
                 {{.heightmap = {heights, 2, 2, 0, 1, NULL}}, "cells"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_world *world;
        fw_error error;
        assert_int_not_equal(fw_world_create(&cases[i].desc, &world, &error), FW_OK);
        assert_null(world);
        assert_contains(error.message, cases[i].cause);
    }
}

TEST(a_question_without_meaning_gets_an_error)
{
    fw_world *world = make_world(wooded_mountains());
    fw_hit hit;
    assert_true(isnan(fw_world_height(world, NAN, 0)) && isnan(fw_world_height(world, 0, 2e9)));
    assert_int_not_equal(fw_world_ray(world, &(fw_ray){0}, &hit, NULL), FW_OK);
    assert_int_not_equal(fw_world_ray(world, &(fw_ray){.direction.x = INFINITY}, &hit, NULL),
                         FW_OK);
    assert_int_equal(fw_world_trees(world, (fw_region){-1e9, -1e9, 1e9, 1e9}, NULL, NULL, NULL),
                     FW_ERROR_LIMIT);
    assert_int_equal(fw_world_map(world, (fw_region){0, 0, 9, 9}, 20000, 1, NULL, NULL),
                     FW_ERROR_LIMIT);
    fw_world_destroy(world);
}

TEST(a_ray_or_a_sphere_from_any_height_meets_either_kind_of_ground)
{
    const fw_world_desc descs[] = {wooded_mountains(), rugged_blocks()};
    const fw_ray rays[] = {{.origin = {0.5, 1e6, 0.5}, .direction = {0, -1, 0}},
                           {.origin = {0.5, 1e9, 0.5}, .direction = {0, -1, 0}},
                           {.origin = {0.3, 1e6, 0.6}, .direction = {10, -1, 3}},
                           {.origin = {0.5, 1e6, 0.5}, .direction = {0, -1, 0}, .radius = 0.01}};
    const fw_ray misses[] = {{.origin = {0, 1e6, 0}, .direction = {0, 1, 0}},
                             {.origin = {0, 1e6, 0}, .direction = {1, 0, 0}},
                             {.origin = {0, 1e9, 0}, .direction = {1, -1e-12, 0}},
                             {.origin = {0, 1e6, 0}, .direction = {0, -1, 0}, .max_distance = 2e5}};
    for (size_t k = 0; k < COUNT(descs); k++) {
        fw_world_desc desc = descs[k];
        desc.trees.density = desc.blocks.overhangs = 0;
        fw_world *world = make_world(desc);
        fw_hit hit;
        for (size_t i = 0; i < COUNT(rays); i++) {
            assert_ok(fw_world_ray(world, &rays[i], &hit, NULL));
            assert_int_equal(hit.kind, k == 0 ? FW_HIT_GROUND : FW_HIT_BLOCK);
            const fw_vec3 at = hit.position, from = rays[i].origin;
            assert_near(hit.distance, hypot(hypot(at.x - from.x, at.z - from.z), at.y - from.y),
                        0.1);
            if (hit.normal.y > 0) /* not the side of a block */
                assert_near(at.y, fw_world_height(world, at.x, at.z), 0.01);
        }
        for (size_t i = 0; i < COUNT(misses); i++) {
            assert_ok(fw_world_ray(world, &misses[i], &hit, NULL));
            assert_int_equal(hit.kind, FW_HIT_NONE);
        }
        fw_world_destroy(world);
    }
}

TEST(a_map_has_north_at_the_top_and_water_where_the_ground_is_low)
{
    enum { WIDTH = 100, HEIGHT = 70 };
    static uint8_t rgba[HEIGHT][WIDTH][4];
    fw_world *world = make_world(faceted_island());
    assert_ok(
        fw_world_map(world, (fw_region){-100, -280, 300, 0}, WIDTH, HEIGHT, &rgba[0][0][0], NULL));
    int wet = 0, dry = 0;
    for (int j = 0; j < HEIGHT; j++) {
        for (int i = 0; i < WIDTH; i++) {
            const double height = fw_world_height(world, -98 + 4 * i, -278 + 4 * j);
            if (fabs(height) > 3)
                assert_int_equal(rgba[j][i][2] > rgba[j][i][0] + 40, height < 0);
            wet += height < -3;
            dry += height > 3;
        }
    }
    assert_true(wet > 500 && dry > 500);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(height_ray_and_finest_mesh_agree),
        cmocka_unit_test(a_slanting_ray_stops_where_small_steps_first_meet_the_ground),
        cmocka_unit_test(a_heightmap_is_centred_with_north_up_and_met_at_every_sample),
        cmocka_unit_test(a_hosts_heights_are_used_and_kept_within_their_range),
        cmocka_unit_test(the_fingerprint_follows_what_shapes_the_world_and_nothing_else),
        cmocka_unit_test(the_spawn_is_in_the_open_air_and_within_the_bounds),
        cmocka_unit_test(a_bad_description_is_refused_by_name),
        cmocka_unit_test(a_question_without_meaning_gets_an_error),
        cmocka_unit_test(a_map_has_north_at_the_top_and_water_where_the_ground_is_low),
        cmocka_unit_test(a_ray_or_a_sphere_from_any_height_meets_either_kind_of_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
