/* Movers among props, on both kinds of ground. */
#include "prop_scenes.h"
#include "support/quarry.h"

#define EACH_GROUND(l)                                                                             \
    for (int blocks = 0; blocks < 2; blocks++)                                                     \
        for (land l = open_land(level_world(blocks)); (l).world; close_land(l), (l).world = NULL)

/* How deep a default mover's cylinder is in a box. */
static double depth_in(const fw_prop *box, const fw_mover *m)
{
    const fw_vec3 p = m->position, b = box->position;
    const fw_vec3 at = turned((fw_vec3){p.x - b.x, p.y - b.y, p.z - b.z}, -box->yaw);
    const double gap =
        hypot(fmax(fabs(at.x) - box->size.x / 2, 0), fmax(fabs(at.z) - box->size.z / 2, 0));
    return fmin(0.3 - gap, fmin(box->size.y - at.y, at.y + fw_mover_height(NULL, m)));
}

TEST(it_steps_onto_a_low_box_jumps_onto_a_high_one_and_stops_at_a_wall)
{
    EACH_GROUND(l)
    {
        add_box(l, (fw_vec3){3, 0, 0}, (fw_vec3){2, 0.45, 4});
        add_box(l, (fw_vec3){5, 0, 0}, (fw_vec3){2, 1.5, 4});
        add_box(l, (fw_vec3){6, 0, 0}, (fw_vec3){0.001, 9, 4});
        fw_mover m = mover_at(0, 0, 0);
        go(l, NULL, 1, 0, 60, &m);
        assert_near(m.position.x, 3.7, 1e-4);
        assert_near(m.position.y, 0.45, 1e-9);
        assert_true(m.stance == FW_STANCE_GROUNDED && m.velocity.x < 1e-9 && m.velocity.y == 0);
        step(l, NULL, (fw_mover_input){{1, 0, 0}, .jump = true}, &m);
        go(l, NULL, 1, 0, 60, &m);
        assert_near(m.position.x, 5.7, 1e-3);
        assert_near(m.position.y, 1.5, 1e-9);
        for (int tick = 0; tick < 200; tick++)
            step(l, NULL, (fw_mover_input){{-1, 0, 0.4}, .crouch = true}, &m);
        assert_near(m.position.y, 1.5, 1e-9);
        go(l, NULL, -1, 0, 60, &m);
        assert_true(m.position.y == 0 && m.stance == FW_STANCE_GROUNDED);
    }
}

TEST(it_slides_along_a_turned_wall_of_many_boxes_at_the_speed_along_it)
{
    EACH_GROUND(l)
    {
        for (int n = -2; n < 20; n++)
            add_prop(l, (fw_prop){turned((fw_vec3){n, 0, 1}, -30), -30, .size = {1, 3, 0.2}});
        fw_mover m = mover_at(0, 0, 0);
        go(l, NULL, 1, 0, 30, &m);
        for (int tick = 0; tick < 60; tick++) {
            go(l, NULL, 1, 0, 1, &m);
            assert_near(turned(m.position, 30).z, 0.6, 2e-3);
            assert_near(turned(m.velocity, 30).x, 4.5 * cos(M_PI / 6), 0.05);
        }
    }
}

TEST(it_crouches_under_a_beam_and_bumps_its_head)
{
    EACH_GROUND(l)
    {
        add_box(l, (fw_vec3){3, 1.5, 0}, (fw_vec3){2, 0.1, 4});
        add_box(l, (fw_vec3){0, 2, 0}, (fw_vec3){2, 0.001, 4});
        fw_mover m = mover_at(0, 0, 0);
        for (int tick = 0; tick < 30; tick++) {
            step(l, NULL, (fw_mover_input){.jump = tick == 0}, &m);
            assert_true(tick ? m.position.y <= 0.2 + 1e-9 : m.position.y > 0.1);
        }
        go(l, NULL, 1, 0, 30, &m);
        assert_near(m.position.x, 1.7, 1e-4);
        for (int tick = 0; tick < 30; tick++)
            step(l, NULL, (fw_mover_input){{1, 0, 0}, .crouch = true}, &m);
        go(l, NULL, 0, 0, 10, &m);
        assert_true(m.crouching && m.position.x > 2.5);
        go(l, NULL, 1, 0, 60, &m);
        assert_false(m.crouching);
    }
}

TEST(it_walks_into_a_house_by_its_door_and_up_its_stairs_and_its_ramp)
{
    static const fw_vec3 tour[] = {{0, 0, 7},    {0, 0.2, 2},     {3, 0.2, -3},     {0, 0.2, 2},
                                   {0, 0, 4.8},  {3.7, 1.5, 4.8}, {6.6, 2.95, 4.8}, {0, 0, 4.8},
                                   {-7, 0, 7},   {-6, 0, -4.8},   {2, 3, -4.8},     {0, 3, 0},
                                   {2, 3, -4.8}, {-6, 0, -4.8}};
    static const fw_prop houses[] = {
        {.yaw = 0}, {{-40.3, 0, 9.1}, .yaw = 37}, {{9e8, 0, -9e8}, .yaw = 200}};
    EACH_GROUND(l)
    {
        for (const fw_prop *house = houses; house < houses + COUNT(houses); house++) {
            add_model(l, house_model(), *house);
            fw_mover m = {.position = from_prop(house, (fw_vec3){-2, 0, 7})};
            assert_false(walk_to(l, NULL, from_prop(house, (fw_vec3){-2, 0, 0}), &m));
            for (size_t i = 0; i < COUNT(tour); i++) {
                if (!walk_to(l, NULL, from_prop(house, tour[i]), &m))
                    FAIL("it did not reach place %d", (int)i);
                assert_near(m.position.y, tour[i].y, 0.03);
                assert_int_equal(m.stance, FW_STANCE_GROUNDED);
            }
        }
    }
}

TEST(it_keeps_its_speed_and_its_footing_on_ramps_and_stairs)
{
    EACH_GROUND(l)
    {
        add_model(l, house_model(), (fw_prop){0});
        for (int stairs = 0; stairs < 2; stairs++) {
            const fw_mover_desc gait = {.step_height = stairs ? 0 : FW_NONE};
            const double foot = stairs ? -5 : 0, top = stairs ? 2 : 6.4;
            fw_mover m = mover_at(foot, 0, stairs ? -4.8 : 4.8);
            for (int way = 1; way >= -1; way -= 2) {
                m.velocity.x = 4.5 * way;
                while (way > 0 ? m.position.x < top : m.position.x > foot) {
                    const double x = m.position.x;
                    go(l, &gait, way, 0, 1, &m);
                    assert_near(m.position.x - x, 4.5 * TICK * way, 1e-9);
                    assert_int_equal(m.stance, FW_STANCE_GROUNDED);
                }
                assert_near(m.position.y, way > 0 ? 2.85 : 0, 0.2);
            }
        }
    }
}

static fw_vec3 on_dunes(double x, double z)
{
    return (fw_vec3){x, 2 + 0.5 * sin(x * 2) * cos(z * 1.3), z};
}

TEST(no_crest_or_hollow_of_a_gentle_mesh_slows_it)
{
    static model_maker dunes;
    for (int n = 0; n < 256; n++) {
        const double x = 0.4 * (n % 16 - 8), z = 0.4 * ((n >> 4) - 8);
        make_quad(&dunes, on_dunes(x, z), on_dunes(x, z + 0.4), on_dunes(x + 0.4, z + 0.4),
                  on_dunes(x + 0.4, z));
    }
    EACH_GROUND(l)
    {
        add_model(l, &dunes.model, (fw_prop){0});
        for (int yaw = 0; yaw < 360; yaw += 3) {
            const fw_vec3 way = turned((fw_vec3){1, 0, 0}, yaw);
            fw_mover m = mover_at(-2.5 * way.x, 3, -2.5 * way.z);
            go(l, NULL, 0, 0, 20, &m);
            m.velocity = (fw_vec3){4.5 * way.x, 0, 4.5 * way.z};
            go(l, NULL, way.x, way.z, 30, &m);
            assert_near(hypot(m.position.x - 2 * way.x, m.position.z - 2 * way.z), 0, 1e-9);
            assert_int_equal(m.stance, FW_STANCE_GROUNDED);
        }
    }
}

TEST(it_slides_off_a_steep_face_but_crosses_a_bevelled_kerb_and_leaves_a_gully)
{
    static model_maker steep, kerb, gully;
    make_wedge(&steep, (fw_vec3){1, 0, -3}, (fw_vec3){4, 6, 3}, 0);
    make_wedge(&kerb, (fw_vec3){1, 0, -3}, (fw_vec3){1.2, 0.4, 3}, 0);
    make_box(&kerb, (fw_vec3){1.2, 0, -3}, (fw_vec3){4, 0.4, 3});
    make_wedge(&gully, (fw_vec3){0, 0, -3}, (fw_vec3){3, 6, 3}, 0);
    make_wedge(&gully, (fw_vec3){-3, 0, -3}, (fw_vec3){0, 0, 3}, 6);
    EACH_GROUND(l)
    {
        add_model(l, &steep.model, (fw_prop){0});
        add_model(l, &kerb.model, (fw_prop){.position.z = 10});
        add_model(l, &gully.model, (fw_prop){.position.z = 20});
        fw_mover m = mover_at(0, 0, 0);
        go(l, NULL, 1, 0, 90, &m);
        assert_true(m.position.y < 0.01);
        m = mover_at(3, 5, 0);
        go(l, NULL, 1, 0, 12, &m);
        assert_int_equal(m.stance, FW_STANCE_SLIDING);
        go(l, NULL, 1, 0, 90, &m);
        assert_true(m.position.y < 0.1 && m.stance == FW_STANCE_GROUNDED);

        m = mover_at(0, 0, 10);
        go(l, NULL, 0.1, 0, 150, &m);
        assert_true(m.position.x > 2 && fabs(m.position.y - 0.4) < 1e-6);

        m = mover_at(1, 5, 20);
        go(l, NULL, 0, 0, 120, &m);
        assert_true(m.position.y > 0.5 && m.stance == FW_STANCE_GROUNDED);
        go(l, NULL, 0, 1, 90, &m);
        assert_true(m.position.y == 0);
    }
}

TEST(it_never_ends_a_step_inside_a_box_or_the_ground)
{
    enum { BOXES = 80 };
    uint64_t seed = 3;
    for (int kind = 0; kind < 4; kind++) {
        const land l = open_land(kind == 2   ? faceted_island()
                                 : kind == 3 ? rugged_blocks()
                                             : level_world(kind));
        fw_prop boxes[BOXES];
        for (fw_prop *b = boxes; b < boxes + BOXES; b++) {
            *b = random_box(&seed, 12);
            b->position.y += fw_world_height(l.world, b->position.x, b->position.z);
            add_prop(l, *b);
        }
        fw_mover m;
        int touching = 0;
        for (uint32_t tick = 0; tick < 12000; tick++) {
            if (tick % 100 == 0) {
                m = (fw_mover){random_vector(&seed, 10, 0, 1),
                               .velocity = random_vector(&seed, 20, -20, 5)};
                m.position.y += fw_world_height(l.world, m.position.x, m.position.z);
            }
            step(l, &(fw_mover_desc){.flies = tick / 100 % 5 == 0}, gait_input(seed, tick), &m);
            double deepest = -1;
            for (const fw_prop *b = boxes; b < boxes + BOXES; b++)
                deepest = fmax(deepest, depth_in(b, &m));
            if (deepest > 1.1e-3)
                FAIL("world %d, tick %u: it is %g m inside a box", kind, tick, deepest);
            touching += deepest > -2e-3;
            assert_true(kind == 3 ||
                        m.position.y > fw_world_height(l.world, m.position.x, m.position.z) - 1e-3);
        }
        assert_true(touching > 1000);
        close_land(l);
    }
}

TEST(no_speed_and_no_crowd_takes_it_out_of_a_room_of_single_triangles)
{
    static model_maker room;
    const fw_vec3 low[] = {{-2, 5, -2}, {2, 5, -1}, {1.5, 6, 2}, {-2, 5, 2}};
    fw_vec3 high[4];
    for (int n = 0; n < 4; n++)
        high[n] = (fw_vec3){low[n].x * (n % 2 ? 0.7 : 1.2), 9 + n * 0.3, low[n].z};
    make_quad(&room, low[0], low[3], low[2], low[1]);
    make_quad(&room, high[0], high[1], high[2], high[3]);
    for (int n = 0; n < 4; n++)
        make_quad(&room, low[n], low[(n + 1) % 4], high[(n + 1) % 4], high[n]);
    enum { CROWD = 20 };
    uint64_t seed = 8;
    EACH_GROUND(l)
    {
        add_model(l, &room.model, (fw_prop){.yaw = 20});
        fw_mover m[CROWD];
        fw_pusher pushers[CROWD];
        for (uint32_t tick = 0; tick < 300; tick++) {
            for (uint32_t i = 0; i < CROWD; i++) {
                static const fw_mover_desc kinds[] = {
                    {.radius = 0.3}, {0.05, .height = 0.1}, {0.8, .flies = true}};
                m[i] = tick ? m[i] : mover_at(0, 6.5, 0);
                pushers[i] = (fw_pusher){&m[i], .desc = &kinds[i % 3]};
                if ((tick + i) % 20 == 0)
                    m[i].velocity = random_vector(&seed, 1000, -1000, 1000);
                step(l, pushers[i].desc, gait_input(i, tick), &m[i]);
                const fw_vec3 at = turned(m[i].position, -20);
                assert_true(at.y >= 5 && at.y < 10 && fabs(at.x) < 2.4 && fabs(at.z) < 2);
            }
            assert_ok(fw_movers_push(l.collider, pushers, CROWD, NULL));
        }
    }
}

TEST(a_moving_prop_pushes_and_lifts_it_but_not_through_a_wall)
{
    EACH_GROUND(l)
    {
        fw_props *props = fw_world_props(l.world);
        fw_prop ram = {{-2, 0, 0}, .size = {2, 2.5, 3}},
                lift = {{0, -0.3, 20}, .size = {2, 0.2, 2}};
        const fw_prop_id ram_id = add_prop(l, ram), lift_id = add_prop(l, lift);
        if (blocks)
            fill_with(l.world, box_from(4, 0, -9, 4, 9, 9), "stone");
        else
            add_box(l, (fw_vec3){4.01, 0, 0}, (fw_vec3){0.02, 10, 18});
        fw_mover pushed = mover_at(0, 0, 0), lifted = mover_at(0.5, 0, 20);
        for (int tick = 1; tick <= 100; tick++) {
            ram.position.x += 0.05;
            lift.position.y += 0.05;
            assert_ok(fw_props_set(props, ram_id, &ram, NULL));
            assert_ok(fw_props_set(props, lift_id, &lift, NULL));
            go(l, NULL, 0, 0, 1, &pushed);
            go(l, NULL, 0, 0, 1, &lifted);
            assert_true(depth_in(&ram, &pushed) < 1.1e-3 && pushed.position.x < 3.701);
            if (tick < 85)
                assert_near(pushed.position.x, fmax(ram.position.x + 1.3, 0), 2e-3);
            assert_near(lifted.position.y, fmax(lift.position.y + 0.2, 0), 1e-3);
            assert_true(lifted.position.x == 0.5 && lifted.stance == FW_STANCE_GROUNDED);
        }
        assert_true(fw_props_remove(props, lift_id));
        go(l, NULL, 0, 0, 40, &lifted);
        assert_true(lifted.position.y == 0);
    }
}

TEST(it_comes_out_of_a_prop_that_appears_around_it)
{
    static model_maker rock, shell;
    make_box(&rock, (fw_vec3){-20, 0, -20}, (fw_vec3){20, 12, 20});
    make_box(&shell, (fw_vec3){-3, 0, -3}, (fw_vec3){3, 3, 3});
    shell.model.index_counts[0] -= 6; /* without its south side it has no inside */
    EACH_GROUND(l)
    {
        add_model(l, &rock.model, (fw_prop){.position.y = -1});
        add_model(l, &shell.model, (fw_prop){.position = {100, -1, 0}});
        add_box(l, (fw_vec3){200, 0, 0}, (fw_vec3){4, 9, 4});
        fw_mover m[] = {mover_at(0, 0, 0), mover_at(100, 0, 0), mover_at(201, 0, 0.5)};
        const fw_vec3 ends[] = {{0, 11, 0}, {100, 0, 0}, {202.3, 0, 0.5}};
        for (size_t i = 0; i < COUNT(m); i++) {
            go(l, NULL, 0, 0, 10, &m[i]);
            assert_near(m[i].position.x, ends[i].x, 2e-3);
            assert_near(m[i].position.y, ends[i].y, 1e-6);
            assert_near(m[i].position.z, ends[i].z, 1e-6);
        }
    }
}

/* The water is deep from an x of about 3. */
static land open_coast(bool blocks)
{
    static ramp coast = {2, 6, -6};
    fw_world_desc desc = blocks ? flat_blocks() : ramp_world(&coast);
    desc.sea_level = (fw_level){!blocks, -0.5};
    const land l = open_land(desc);
    if (blocks)
        fill_with(l.world, box_from(3, -4, -30, 30, -1, 30), "water");
    return l;
}

TEST(a_bridge_takes_it_over_deep_water)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_coast(blocks);
        fw_mover m = mover_at(0, 0, 0);
        go(l, NULL, 1, 0, 90, &m);
        assert_true(m.position.x < 4);
        add_box(l, (fw_vec3){11, 0, 0}, (fw_vec3){20, 0.2, 2});
        for (int jumps = 0; jumps < 2; jumps++) {
            m = mover_at(0, 0, 0);
            for (int tick = 0; tick < 90; tick++)
                step(l, NULL, (fw_mover_input){{1, 0, 0}, .jump = jumps && tick == 15}, &m);
            assert_true(m.position.x > 13 && m.stance == FW_STANCE_GROUNDED);
        }
        assert_true(walkable(l, NULL, 13, 0.2, 0) && !walkable(l, NULL, 13, 0.2, 3));
        close_land(l);
    }
}

TEST(walkable_places_and_spawns_know_props)
{
    EACH_GROUND(l)
    {
        add_model(l, house_model(), (fw_prop){0});
        assert_true(walkable(l, NULL, 0, 0, 0) && walkable(l, NULL, 0, 3, 0));
        assert_false(walkable(l, NULL, 3.9, 0, 0) || walkable(l, NULL, 3, 0, -4.8));
        assert_false(walkable(l, &(fw_mover_desc){.height = 2.7}, 0, 0, 0));
        fw_mover m;
        assert_ok(fw_mover_place(l.collider, NULL, 1, 1, &m, NULL));
        assert_near(m.position.y, 0.2, 1e-6);
        const fw_prop box = {{500, 0, 0}, .size = {9, 9, 9}};
        add_prop(l, box);
        assert_ok(fw_mover_place(l.collider, NULL, 500, 0, &m, NULL));
        assert_true(depth_in(&box, &m) < 0 && m.position.y == 0);
        add_box(l, (fw_vec3){1000, 0, 0}, (fw_vec3){300, 5, 300});
        assert_ok(fw_mover_place(l.collider, NULL, 1000, 0, &m, NULL));
        assert_true(m.position.x == 1000 && m.position.y == 5);
    }
}

TEST(a_prop_far_away_changes_no_bit_of_any_motion)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(blocks ? rugged_blocks() : faceted_island());
        const uint64_t bare = hash_wandering(l.world, l.collider, 3000, NULL, NULL);
        add_box(l, (fw_vec3){-900, 0, -900}, (fw_vec3){1, 1, 1});
        add_box(l, (fw_vec3){900, 500, 900}, (fw_vec3){1, 1, 1});
        assert_int_equal(hash_wandering(l.world, l.collider, 3000, NULL, NULL), bare);
        close_land(l);
    }
}

TEST(only_a_swimmer_leaves_a_bridge_for_deep_water)
{
    uint64_t seed = 5;
    for (int n = 0; n < 12; n++) {
        const land l = open_coast(n % 2);
        const fw_prop bridge = {{15, 0, 0}, 17.0 * n, .size = {16, 0.2, 2}};
        add_prop(l, bridge);
        add_box(l, (fw_vec3){15, -3.9, 0}, (fw_vec3){20, 0.2, 20}); /* too deep to stand on */
        fw_mover m = {.position = from_prop(&bridge, (fw_vec3){-6, 0.2, 0})}, swimmer = m;
        const fw_vec3 way = turned((fw_vec3){0.8, 0, 0.6}, bridge.yaw);
        go(l, NULL, way.x, way.z, 100, &m); /* it slides along the edge */
        assert_true(turned((fw_vec3){m.position.x - 15, 0, m.position.z}, -bridge.yaw).x > 0);
        go(l, &(fw_mover_desc){.swims = true}, way.x, way.z, 60, &swimmer);
        assert_int_equal(swimmer.stance, FW_STANCE_SWIMMING);
        fw_mover_input input = {0};
        for (int tick = 0; tick < 900; tick++) {
            if (tick % 20 == 0)
                input =
                    (fw_mover_input){random_vector(&seed, 1, 0, 0), tick % 60 == 0, .sprint = true};
            step(l, NULL, input, &m);
            assert_true(m.position.y > 0.19);
        }
        go(l, NULL, 0, 0, 30, &m);
        assert_true(walk_to(l, NULL, bridge.position, &m));
        close_land(l);
    }
}

TEST(an_edit_in_its_place_never_takes_it_through_a_wall_unless_the_check_refuses_it)
{
    const land l = open_land(level_world(true));
    add_box(l, (fw_vec3){0.92, 0, 0}, (fw_vec3){0.01, 3, 9});
    add_box(l, (fw_vec3){0, 2, 0}, (fw_vec3){9, 0.01, 9});
    const fw_edit block = {FW_EDIT_SET, .set = {{0, 0, 0}, block_named(l.world, "stone")}};
    fw_mover m = mover_at(0.6, 0, 0.5), other = m;
    assert_ok(fw_mover_check_edit(l.collider, NULL, &m, &block, NULL));
    assert_ok(fw_world_edit(l.world, &block, 1, NULL));
    go(l, NULL, 0, 0, 5, &m);
    assert_true(m.position.x < 0.62 && m.position.y == 0 && fabs(m.position.z - 0.5) > 0.79);

    /* With three sides walled up, only the thin wall and the roof are left. */
    fill_with(l.world, box_from(-1, 0, -1, 0, 1, 1), "stone");
    fill_with(l.world, box_from(0, 0, 0, 0, 1, 0), "air");
    assert_int_equal(fw_mover_check_edit(l.collider, NULL, &other, &block, NULL), FW_ERROR_REFUSED);
    close_land(l);
}

TEST(a_trunk_in_its_place_does_not_push_it_through_a_wall)
{
    fw_world_desc desc = level_world(false);
    desc.trees = (fw_trees_desc){.species = &(fw_species_desc){"oak", .trunk_radius = 0.6},
                                 .species_count = 1};
    const land l = open_land(desc);
    add_box(l, (fw_vec3){0.31, 0, 0}, (fw_vec3){0.01, 3, 9});
    fw_mover m = mover_at(0, 0, 0);
    assert_ok(plant(l.world, (fw_plant_edit){.x = -0.05, .scale = 1}, &(uint64_t){0}));
    go(l, NULL, 0, 0, 10, &m);
    assert_true(m.position.x < 0.01);
    go(l, NULL, 0, 1, 30, &m);
    assert_true(m.position.x < 0.01 && m.position.z > 2);
    close_land(l);
}

TEST(no_gait_and_no_push_takes_a_crowd_out_of_a_room_with_thin_walls)
{
    enum { CROWD = 24 };
    const fw_mover_desc gaits[] = {{0},
                                   {.flies = true, .speed = 40},
                                   {.radius = 0.05, .height = 0.3},
                                   {.radius = 0.6, .jump_height = 9, .speed = 20}};
    uint64_t seed = 11;
    EACH_GROUND(l)
    {
        for (int side = 0; side < 4; side++)
            add_prop(l, (fw_prop){turned((fw_vec3){0, 0, 2}, 25 + 90 * side), 25 + 90 * side,
                                  .size = {4.1, 3, 0.001}});
        add_box(l, (fw_vec3){0, 2.6, 0}, (fw_vec3){9, 0.001, 9});
        add_box(l, (fw_vec3){2, 1.5, 0}, (fw_vec3){2, 0.001, 9});
        add_box(l, (fw_vec3){0, 0, 2}, (fw_vec3){9, 0.2, 2});
        fw_mover movers[CROWD];
        fw_pusher pushers[CROWD];
        fw_mover_input inputs[CROWD];
        for (size_t i = 0; i < CROWD; i++) {
            movers[i] = mover_at(0, 0, 0);
            pushers[i] = (fw_pusher){&movers[i], &gaits[i % COUNT(gaits)], 1 + (double)(i * i)};
        }
        for (int tick = 0; tick < 300; tick++) {
            for (size_t i = 0; i < CROWD; i++) {
                if (tick % 15 == 0) {
                    const size_t keys = random_below(&seed, 8);
                    inputs[i] = (fw_mover_input){random_vector(&seed, 1, -1, 1), keys & 1, keys & 2,
                                                 keys & 4};
                }
                step(l, pushers[i].desc, inputs[i], &movers[i]);
                const fw_vec3 at = turned(movers[i].position, -25);
                if (!(fabs(at.x) < 2 && fabs(at.z) < 2 && at.y > -1e-6 && at.y < 2.6))
                    FAIL("mover %d is out at tick %d: %g %g %g", (int)i, tick, at.x, at.y, at.z);
            }
            assert_ok(fw_movers_push(l.collider, pushers, CROWD, NULL));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_steps_onto_a_low_box_jumps_onto_a_high_one_and_stops_at_a_wall),
        cmocka_unit_test(it_slides_along_a_turned_wall_of_many_boxes_at_the_speed_along_it),
        cmocka_unit_test(it_crouches_under_a_beam_and_bumps_its_head),
        cmocka_unit_test(it_walks_into_a_house_by_its_door_and_up_its_stairs_and_its_ramp),
        cmocka_unit_test(it_keeps_its_speed_and_its_footing_on_ramps_and_stairs),
        cmocka_unit_test(no_crest_or_hollow_of_a_gentle_mesh_slows_it),
        cmocka_unit_test(it_slides_off_a_steep_face_but_crosses_a_bevelled_kerb_and_leaves_a_gully),
        cmocka_unit_test(it_never_ends_a_step_inside_a_box_or_the_ground),
        cmocka_unit_test(no_speed_and_no_crowd_takes_it_out_of_a_room_of_single_triangles),
        cmocka_unit_test(a_moving_prop_pushes_and_lifts_it_but_not_through_a_wall),
        cmocka_unit_test(it_comes_out_of_a_prop_that_appears_around_it),
        cmocka_unit_test(a_bridge_takes_it_over_deep_water),
        cmocka_unit_test(walkable_places_and_spawns_know_props),
        cmocka_unit_test(a_prop_far_away_changes_no_bit_of_any_motion),
        cmocka_unit_test(only_a_swimmer_leaves_a_bridge_for_deep_water),
        cmocka_unit_test(
            an_edit_in_its_place_never_takes_it_through_a_wall_unless_the_check_refuses_it),
        cmocka_unit_test(a_trunk_in_its_place_does_not_push_it_through_a_wall),
        cmocka_unit_test(no_gait_and_no_push_takes_a_crowd_out_of_a_room_with_thin_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
