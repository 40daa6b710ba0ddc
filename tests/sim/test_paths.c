/* What a path knows, on courses that are built for one move each. A real mover proves each path. */
#include "support/scatter_blocks.h"

#include "support/journey.h"
#include "support/worlds.h"

static const fw_vec3 west = {-6.5, 0, 0.5}, east = {7.5, 0, 0.5};

static fw_world_desc flat_ground(void)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = FW_GROUND_SMOOTH;
    return desc;
}

/* So small that a wall can cross it. */
static journey open_yard(fw_world_desc desc)
{
    desc.size = 40;
    return journey_open(desc);
}

static void build_across(journey *j, int x0, int y0, int x1, int y1, const char *block)
{
    fill_with(j->world, box_from(x0, y0, -22, x1, y1, 22), block);
}

static void assert_way(journey *j, fw_path_desc desc)
{
    assert_int_equal(journey_search(j, desc), FW_PATH_FOUND);
    assert_arrives(j);
}

static void assert_no_way(journey *j, fw_path_desc desc)
{
    assert_int_equal(journey_search(j, desc), FW_PATH_NO_WAY);
    assert_arrives(j);
}

static fw_path_desc crossing(fw_mover_desc mover)
{
    return (fw_path_desc){.mover = mover, .start = west, .goal = east};
}

static const fw_mover_desc person = {.swims = false};

TEST(open_ground_is_crossed_in_one_line_at_full_speed)
{
    for (int smooth = 0; smooth < 2; smooth++) {
        journey j = journey_open(smooth ? flat_ground() : flat_blocks());
        for (int n = 0; n < 2; n++) {
            const double east_by = 1e8 * n;
            assert_way(&j, (fw_path_desc){.start = {east_by - 3.2, 5, 0.1},
                                          .goal = {east_by + 30.9, -0.4, 14.3}});
            assert_int_equal(journey_moves(&j, FW_MOVE_WALK), 1);
            assert_near(fw_path_length(j.path), hypot(34.1, 14.2), 1e-6);
            assert_near(j.seconds, fw_path_length(j.path) / 4.5, 0.25);
        }
        assert_way(&j, (fw_path_desc){.start = west, .goal = west});
        assert_near(fw_path_length(j.path), 0, 0);
        journey_close(&j);
    }
}

TEST(a_ledge_is_a_step_a_jump_or_a_wall)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, 0, 0, 1, 0, "stone");
    assert_way(&j, crossing(person));
    assert_int_equal(journey_moves(&j, FW_MOVE_JUMP), 0);
    assert_way(&j, crossing((fw_mover_desc){.step_height = 0.5}));
    assert_int_equal(journey_moves(&j, FW_MOVE_JUMP), 1);
    assert_no_way(&j, crossing((fw_mover_desc){.step_height = 0.5, .jump_height = FW_NONE}));
    assert_near(journey_end(&j).x, -0.5, 0);
    build_across(&j, 0, 1, 1, 1, "stone");
    assert_no_way(&j, crossing(person));
    assert_way(&j, crossing((fw_mover_desc){.jump_height = 2.2}));
    assert_way(&j, crossing((fw_mover_desc){.flies = true}));
    journey_close(&j);
}

TEST(it_drops_no_farther_than_it_may)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, 0, -4, 22, -1, "air");
    fw_path_desc desc = crossing(person);
    assert_no_way(&j, desc);
    desc.max_drop = 4;
    assert_way(&j, desc);
    assert_int_equal(journey_moves(&j, FW_MOVE_DROP), 1);
    assert_near(journey_end(&j).y, -4, 0);
    journey_close(&j);
}

TEST(it_leaps_a_gap_of_one_block)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, 0, -9, 0, -1, "air");
    assert_way(&j, crossing(person));
    assert_int_equal(journey_moves(&j, FW_MOVE_JUMP), 1);
    assert_no_way(&j, crossing((fw_mover_desc){.jump_height = FW_NONE}));
    build_across(&j, 0, -9, 3, -1, "air");
    assert_no_way(&j, crossing(person));
    journey_close(&j);
}

TEST(an_opening_must_be_wide_and_high_enough)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, 0, 0, 1, 5, "stone");
    for (int width = 1; width <= 3; width++) {
        build_across(&j, 0, 0, 1, 5, "stone");
        fill_with(j.world, box_from(0, 0, 8, 1, width, 7 + width), "air");
        assert_way(&j, crossing((fw_mover_desc){.radius = width / 2.0, .height = width + 1}));
        assert_no_way(&j, crossing((fw_mover_desc){.radius = width / 2.0 + 0.01}));
        assert_no_way(&j, crossing((fw_mover_desc){.height = width + 1.01}));
    }
    journey_close(&j);
}

TEST(fences_and_closed_doors_stop_it)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, 0, 0, 0, 0, "fence");
    assert_no_way(&j, crossing(person));
    build_across(&j, 0, 0, 0, 2, "stone");
    fill_with(j.world, box_from(0, 0, 5, 0, 1, 5), "door[facing=east]");
    assert_no_way(&j, crossing(person));
    fill_with(j.world, box_from(0, 0, 5, 0, 1, 5), "door[facing=east,open=true]");
    assert_way(&j, crossing(person));
    assert_way(&j, crossing((fw_mover_desc){.radius = 0.4}));
    journey_close(&j);
}

TEST(stairs_and_ladders_lead_to_other_floors)
{
    journey j = open_yard(flat_blocks());
    fill_with(j.world, box_from(0, 4, -3, 8, 4, 3), "planks");
    fill_with(j.world, box_from(0, 10, -3, 8, 10, 3), "planks");
    const fw_mover_desc walker = {.step_height = 0.5, .jump_height = FW_NONE};
    fw_path_desc up = {walker, {4.5, 0, 0.5}, {4.5, 5, 0.5}, .max_drop = FW_NONE};
    assert_no_way(&j, up);
    put_block(j.world, -5, 0, 2, "planks_slab");
    for (int n = 0; n < 5; n++)
        put_block(j.world, n - 5, n, -2, "planks_stairs[facing=east]");
    assert_way(&j, up);
    assert_int_equal(journey_moves(&j, FW_MOVE_CLIMB), 0);

    up.goal.y = 11;
    assert_no_way(&j, up);
    fill_with(j.world, box_from(7, 5, 0, 7, 10, 0), "stone");
    fill_with(j.world, box_from(6, 5, 0, 6, 10, 0), "ladder[facing=west]");
    assert_way(&j, up);
    assert_true(journey_moves(&j, FW_MOVE_CLIMB) > 0);
    assert_way(&j, (fw_path_desc){walker, up.goal, up.start, .max_drop = FW_NONE});
    assert_way(&j, (fw_path_desc){walker, up.start, .goal = {6.5, 8, 0.5}});
    journey_close(&j);
}

TEST(it_wades_swims_and_keeps_out_of_lava)
{
    journey j = open_yard(flat_blocks());
    build_across(&j, -2, -1, 2, -1, "water");
    assert_way(&j, crossing(person));
    build_across(&j, -2, -6, 2, -1, "water");
    assert_no_way(&j, crossing(person));
    assert_way(&j, crossing((fw_mover_desc){.swims = true}));
    assert_true(journey_moves(&j, FW_MOVE_SWIM) > 0);
    assert_way(&j, (fw_path_desc){.start = {0.5, -4, 0.5}, .goal = east});

    build_across(&j, -2, -6, 2, -2, "stone");
    build_across(&j, -2, -1, 2, -1, "lava");
    assert_no_way(&j, crossing(person));
    assert_way(&j, (fw_path_desc){.start = west, .goal = east, .fireproof = true});
    fill_with(j.world, box_from(-2, -1, 6, 2, -1, 6), "stone");
    assert_int_equal(journey_search(&j, crossing(person)), FW_PATH_FOUND);
    while (journey_follow(&j, 30, 1.0 / 30) == FW_PROGRESS_MOVING)
        assert_true(j.mover.position.y >= 0);
    assert_near(j.mover.position.x, east.x, 0.05);
    journey_close(&j);
}

/* Along x: level, a ledge that is 1 m high, a valley below the sea, and a cliff. */
static void terraces(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (size_t n = 0; n < (size_t)x->count * z->count; n++) {
        const double at = x->origin + (double)(x->first + (int64_t)(n % x->count)) * x->step;
        out[n] = at < -12 ? 0 : at < 14 ? (float)fmin(1, fabs(at) * 0.6 - 4) : 9;
    }
}

TEST(smooth_ground_has_ledges_water_and_cliffs)
{
    journey j = open_yard(
        (fw_world_desc){.source = {.heights = terraces, .min_height = -4, .max_height = 9},
                        .terrain.cell_size = 0.5,
                        .sea_level = {true, -1}});
    const fw_vec3 low = {-17, 0, 3}, high = {-9.5, 1, 0};
    assert_way(&j, (fw_path_desc){.start = low, .goal = high});
    assert_int_equal(journey_moves(&j, FW_MOVE_JUMP), 1);
    assert_way(&j, (fw_path_desc){.start = high, .goal = low});
    assert_no_way(&j, (fw_path_desc){{.jump_height = FW_NONE}, low, .goal = high});
    assert_no_way(&j, (fw_path_desc){.start = high, .goal = {10, 1, 0}});
    assert_way(&j, (fw_path_desc){{.swims = true}, high, .goal = {10, 1, 0}});
    assert_no_way(&j, (fw_path_desc){{.swims = true}, high, .goal = {17, 9, 0}});
    assert_way(&j, (fw_path_desc){{.flies = true}, high, .goal = {17, 9, 0}});
    journey_close(&j);
}

static void add_box(journey *j, double yaw, fw_vec3 at, fw_vec3 size)
{
    const double c = cos(yaw * M_PI / 180), s = sin(yaw * M_PI / 180);
    const fw_prop box = {{at.x * c - at.z * s, at.y, at.x * s + at.z * c}, yaw, .size = size};
    assert_ok(fw_props_add(fw_world_props(j->world), &box, NULL, NULL));
}

TEST(it_finds_the_door_of_a_house_of_props_at_any_angle)
{
    for (int n = 0; n < 12; n++) {
        journey j = journey_open(n % 2 ? flat_ground() : flat_blocks());
        const double yaw = 31.0 * n;
        add_box(&j, yaw, (fw_vec3){-3, 0, 0}, (fw_vec3){0.2, 3, 6});
        add_box(&j, yaw, (fw_vec3){3, 0, 0}, (fw_vec3){0.2, 3, 6});
        add_box(&j, yaw, (fw_vec3){0, 0, -3}, (fw_vec3){6, 3, 0.2});
        add_box(&j, yaw, (fw_vec3){-1.75, 0, 3}, (fw_vec3){2.5, 3, 0.2});
        add_box(&j, yaw, (fw_vec3){1.75, 0, 3}, (fw_vec3){2.5, 3, 0.2});
        add_box(&j, yaw, (fw_vec3){0, 3, 0}, (fw_vec3){6.4, 0.2, 6.4});
        const fw_path_desc visit = {.start = {-9, 0, -7}, .goal = {0.3, 0, 0.1}};
        assert_way(&j, visit);
        add_box(&j, yaw, (fw_vec3){0, 0, 3}, (fw_vec3){1, 2, 0.1});
        assert_no_way(&j, visit);
        journey_close(&j);
    }
}

TEST(a_ramp_of_triangles_leads_onto_a_bridge_over_water)
{
    const fw_model_vertex corners[] = {{.position = {-6, 0, -1}},
                                       {.position = {-6, 0, 1}},
                                       {.position = {-3, 2, 1}},
                                       {.position = {-3, 2, -1}}};
    const fw_model ramp = {corners, 4, {(const uint32_t[]){0, 1, 2, 0, 2, 3}}, .index_counts = {6}};
    fw_prop_mesh *mesh;
    assert_ok(fw_prop_mesh_create(&ramp, NULL, &mesh, NULL));
    journey j = open_yard(flat_blocks());
    build_across(&j, -2, -6, 2, -1, "water");
    add_box(&j, 0, (fw_vec3){0.5, 1.8, 7}, (fw_vec3){7, 0.2, 1.2});
    assert_no_way(&j, crossing(person));
    assert_ok(
        fw_props_add(fw_world_props(j.world), &(fw_prop){{0, 0, 7}, .mesh = mesh}, NULL, NULL));
    assert_way(&j, crossing((fw_mover_desc){.jump_height = FW_NONE}));
    fw_prop_mesh_release(mesh);
    journey_close(&j);
}

TEST(a_mover_does_not_join_a_new_path_behind_a_wall)
{
    for (int flies = 0; flies < 2; flies++) {
        journey j = open_yard(flat_blocks());
        fill_with(j.world, box_from(0, 0, -3, 0, 9, 3), "stone");
        const fw_path_desc desc = {{.flies = flies}, {-3.5, 0, 0.5}, .goal = {1.5, 0, 0.5}};
        assert_int_equal(journey_search(&j, desc), FW_PATH_FOUND);
        j.mover.position.x = -0.35;
        assert_int_equal(journey_follow(&j, 30, 10), FW_PROGRESS_ARRIVED);
        journey_close(&j);
    }
}

TEST(a_flier_that_starts_beside_lava_goes_round_it)
{
    journey j = open_yard(flat_blocks());
    fill_with(j.world, box_from(0, 0, -4, 1, 6, 4), "lava");
    assert_way(&j, (fw_path_desc){{.flies = true}, {-0.32, 1, 0.5}, .goal = {4.5, 1, 0.5}});
    assert_true(fw_path_length(j.path) > 10);
    journey_close(&j);
}

TEST(a_mover_goes_back_to_a_path_of_one_point)
{
    journey j = journey_open(flat_blocks());
    const fw_path_desc desc = {.start = west, .goal = {-6, 0, 0.5}, .tolerance = 1};
    (void)journey_search(&j, desc);
    size_t count;
    (void)fw_path_points(j.path, &count);
    assert_int_equal(count, 1);
    j.mover.position.x -= 2;
    assert_int_equal(journey_follow(&j, 30, 3), FW_PROGRESS_ARRIVED);
    assert_near(j.mover.position.x, west.x, 0.05);

    (void)journey_search(&j, desc);
    j.mover.position.x -= 20;
    assert_int_equal(journey_follow(&j, 30, 3), FW_PROGRESS_STRAYED);
    journey_close(&j);
}

TEST(a_follower_tells_why_it_stopped)
{
    journey j = journey_open(flat_blocks());
    assert_int_equal(journey_follow(&j, 30, 1), FW_PROGRESS_IDLE);
    (void)journey_search(&j, crossing(person));
    assert_int_equal(journey_follow(&j, 30, 1), FW_PROGRESS_MOVING);
    fill_with(j.world, box_from(-5, 0, 0, -5, 2, 0), "stone"); /* behind it */
    fill_with(j.world, box_from(2, 0, 1, 2, 2, 1), "stone");   /* beside its way */
    assert_int_equal(journey_follow(&j, 30, 0.2), FW_PROGRESS_MOVING);
    fill_with(j.world, box_from(6, 0, 0, 6, 2, 0), "stone");
    assert_int_equal(journey_follow(&j, 30, 0.1), FW_PROGRESS_BLOCKED);

    const fw_path_desc desc = {.start = {0.5, 0, 9.5}, .goal = {20.5, 0, 9.5}};
    (void)journey_search(&j, desc);
    add_box(&j, 0, (fw_vec3){15, 0, 9.5}, (fw_vec3){1, 3, 2});
    assert_int_equal(journey_follow(&j, 30, 0.1), FW_PROGRESS_BLOCKED);
    assert_way(&j, desc);

    (void)journey_search(&j, desc);
    j.mover.position.z += 8;
    assert_int_equal(journey_follow(&j, 30, 0.1), FW_PROGRESS_STRAYED);
    (void)journey_search(&j, desc);
    j.desc.mover.speed = FW_NONE;
    assert_int_equal(journey_follow(&j, 30, 3), FW_PROGRESS_STUCK);
    journey_close(&j);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_ground_is_crossed_in_one_line_at_full_speed),
        cmocka_unit_test(a_ledge_is_a_step_a_jump_or_a_wall),
        cmocka_unit_test(it_drops_no_farther_than_it_may),
        cmocka_unit_test(it_leaps_a_gap_of_one_block),
        cmocka_unit_test(an_opening_must_be_wide_and_high_enough),
        cmocka_unit_test(fences_and_closed_doors_stop_it),
        cmocka_unit_test(stairs_and_ladders_lead_to_other_floors),
        cmocka_unit_test(it_wades_swims_and_keeps_out_of_lava),
        cmocka_unit_test(smooth_ground_has_ledges_water_and_cliffs),
        cmocka_unit_test(it_finds_the_door_of_a_house_of_props_at_any_angle),
        cmocka_unit_test(a_ramp_of_triangles_leads_onto_a_bridge_over_water),
        cmocka_unit_test(a_mover_does_not_join_a_new_path_behind_a_wall),
        cmocka_unit_test(a_flier_that_starts_beside_lava_goes_round_it),
        cmocka_unit_test(a_mover_goes_back_to_a_path_of_one_point),
        cmocka_unit_test(a_follower_tells_why_it_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
