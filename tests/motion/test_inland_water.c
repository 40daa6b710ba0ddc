/* Movers, bodies, paths and rays in rivers and lakes. */
#include "support/journey.h"
#include "support/land.h"
#include "support/waters.h"

static const fw_mover_desc swimmer = {.swims = true, .swim_speed = 3};

static journey continent;
static land rivers; /* the same world and collider */

static fw_mover afloat_at(fw_vec3 surface)
{
    return mover_at(surface.x, surface.y - 1.22, surface.z);
}

static double downstream_of(reach r, fw_vec3 at)
{
    return (at.x - r.at.x) * r.downstream.x + (at.z - r.at.z) * r.downstream.z;
}

TEST(a_lake_stops_a_walker_and_floats_a_swimmer_as_soon_as_it_is_filled)
{
    const land l = open_land(crater());
    fw_mover walker = mover_at(55, 119, 0.3), other = walker;
    assert_true(walkable(l, NULL, 0, 100, 0));
    assert_ok(fill_lake(l.world, 0, 0, 115, NULL));
    assert_false(walkable(l, NULL, 0, 100, 0));
    go(l, NULL, -1, 0, 400, &walker);
    assert_int_equal(walker.stance, FW_STANCE_WADING);
    assert_near(walker.position.y, 115 - 1.2, 0.02);

    go(l, &swimmer, -1, 0, 400, &other);
    assert_int_equal(other.stance, FW_STANCE_SWIMMING);
    assert_near(other.position.y, 115 - 1.22, 0.03);
    go(l, &swimmer, 1, 0, 400, &other);
    assert_int_equal(other.stance, FW_STANCE_GROUNDED);

    fw_mover placed;
    assert_ok(fw_mover_place(l.collider, NULL, 0, 0, &placed, NULL));
    assert_true(placed.position.y >= 115 - 1.2);
    close_land(l);
}

TEST(a_swimmer_drifts_down_a_river_at_its_surface_and_climbs_out)
{
    const reach r = find_deep_reach(rivers.world);
    fw_mover m = afloat_at(r.at);
    for (int n = 0; n < 300; n++) {
        step(rivers, &swimmer, (fw_mover_input){0}, &m);
        assert_int_equal(m.stance, FW_STANCE_SWIMMING);
    }
    const fw_water water = water_at(rivers.world, m.position.x, m.position.z);
    assert_true(downstream_of(r, m.position) > 1 && water.level < r.at.y);
    assert_near(m.position.y, water.level - 1.22, 0.005);
    assert_near(m.velocity.x, water.flow.x, 0.05);
    fw_vec3 current;
    assert_ok(fw_world_current(rivers.world, m.position, &current, NULL));
    assert_near(current.z, water.flow.z, 0);

    for (int n = 0; n < 3000 && m.stance != FW_STANCE_GROUNDED; n++)
        go(rivers, &swimmer, r.across.x, r.across.z, 1, &m);
    assert_int_equal(m.stance, FW_STANCE_GROUNDED);
}

TEST(a_swimmer_goes_down_a_fall_and_stays_above_the_ground)
{
    const reach r = find_reach(rivers.world, 0.3, 10, 0.5, 100);
    fw_mover m = mover_at(r.at.x, r.at.y, r.at.z);
    for (int n = 0; n < 900; n++) {
        const fw_vec3 flow = water_at(rivers.world, m.position.x, m.position.z).flow;
        go(rivers, &swimmer, flow.x, flow.z, 1, &m);
        assert_true(m.position.y >=
                    fw_world_height(rivers.world, m.position.x, m.position.z) - 1e-6);
    }
    assert_true(m.position.y < r.at.y - 4);
}

TEST(a_buoyant_body_floats_and_drifts_and_another_sinks)
{
    const reach r = find_deep_reach(rivers.world);
    fw_bodies *bodies;
    assert_ok(fw_bodies_create(rivers.collider, NULL, &bodies, NULL));
    fw_body body = {{r.at.x, r.at.y + 1, r.at.z}, .gravity = 10, .group = 1};
    const double radii[] = {0.3, 0.3, 0.005}, buoyancies[] = {0, 2, 4};
    fw_body_id ids[3];
    for (int i = 0; i < 3; i++) {
        body.radius = radii[i];
        body.buoyancy = buoyancies[i];
        assert_ok(fw_bodies_add(bodies, &body, &ids[i], NULL));
    }
    for (int n = 0; n < 400; n++)
        assert_ok(fw_bodies_step(bodies, TICK, &(const fw_contact *){0}, &(size_t){0}, NULL));
    for (int i = 0; i < 3; i++) {
        assert_true(fw_bodies_get(bodies, ids[i], &body));
        const fw_water water = water_at(rivers.world, body.position.x, body.position.z);
        assert_true(downstream_of(r, body.position) > 1);
        assert_near(body.position.y - body.radius,
                    water.level - (i ? 2 * body.radius / body.buoyancy : water.depth), 0.03);
    }
    fw_bodies_destroy(bodies);
}

static fw_path_desc across_reach(reach r, fw_mover_desc mover)
{
    fw_mover ends[2];
    for (int i = 0; i < 2; i++) {
        const fw_vec3 at = beside_reach(r, (i ? 1 : -1) * (r.width / 2 + 5));
        assert_ok(fw_mover_place(rivers.collider, NULL, at.x, at.z, &ends[i], NULL));
    }
    return (fw_path_desc){mover, ends[0].position, ends[1].position, .max_work = 30000};
}

TEST(paths_wade_a_brook_and_only_swimmers_cross_a_deep_river)
{
    const reach brook = find_reach(rivers.world, 0.3, 0.9, 0.0005, 0.02);
    assert_int_equal(journey_search(&continent, across_reach(brook, (fw_mover_desc){0})),
                     FW_PATH_FOUND);
    assert_int_equal(journey_moves(&continent, FW_MOVE_SWIM), 0);
    assert_arrives(&continent);

    const reach river = find_deep_reach(rivers.world);
    if (journey_search(&continent, across_reach(river, (fw_mover_desc){0})) == FW_PATH_FOUND)
        assert_true(fw_path_length(continent.path) > river.width + 20); /* by a ford elsewhere */
    assert_int_equal(
        journey_search(&continent, across_reach(river, (fw_mover_desc){.swims = true})),
        FW_PATH_FOUND);
    assert_true(journey_moves(&continent, FW_MOVE_SWIM) > 0);
    assert_arrives(&continent);
}

TEST(a_walker_s_path_goes_round_a_lake)
{
    journey j = journey_open(crater());
    assert_ok(fill_lake(j.world, 0, 0, 115, NULL));
    const fw_path_desc desc = {.start = {-51, 117, 0}, .goal = {51, 117, 0}};
    assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
    assert_true(fw_path_length(j.path) > 130);
    assert_arrives(&j);
    journey_close(&j);
}

TEST(a_ray_for_liquids_stops_where_the_query_has_the_surface)
{
    const reach r = find_deep_reach(rivers.world);
    uint64_t dice = 1;
    int wet = 0;
    for (int n = 0; n < 200; n++) {
        fw_ray ray = {{r.at.x, r.at.y + 6, r.at.z},
                      {random_between(&dice, -8, 8), -1, random_between(&dice, -8, 8)},
                      .no_trees = true,
                      .hits_liquids = true};
        fw_hit hit;
        assert_ok(fw_world_ray(rivers.world, &ray, &hit, NULL));
        const fw_water water = water_at(rivers.world, hit.position.x, hit.position.z);
        assert_int_equal(hit.kind, water.kind ? FW_HIT_WATER : FW_HIT_GROUND);
        if (water.kind)
            assert_near(hit.position.y, water.level, 1e-6);
        wet += water.kind != FW_WATER_NONE;
        ray.origin.y = r.at.y - 0.5;
        assert_ok(fw_world_ray(rivers.world, &ray, &hit, NULL));
        assert_int_equal(hit.kind, FW_HIT_GROUND);
    }
    assert_in_range(wet, 10, 199);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_stops_a_walker_and_floats_a_swimmer_as_soon_as_it_is_filled),
        cmocka_unit_test(a_swimmer_drifts_down_a_river_at_its_surface_and_climbs_out),
        cmocka_unit_test(a_swimmer_goes_down_a_fall_and_stays_above_the_ground),
        cmocka_unit_test(a_buoyant_body_floats_and_drifts_and_another_sinks),
        cmocka_unit_test(paths_wade_a_brook_and_only_swimmers_cross_a_deep_river),
        cmocka_unit_test(a_walker_s_path_goes_round_a_lake),
        cmocka_unit_test(a_ray_for_liquids_stops_where_the_query_has_the_surface)};
    continent = journey_open((fw_world_desc){.generator = 2});
    rivers = (land){continent.world, continent.collider};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    journey_close(&continent);
    return failures;
}
