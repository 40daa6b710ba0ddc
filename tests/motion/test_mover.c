/* The character mover, on both kinds of ground. */
#include "support/land.h"
#include "support/quarry.h"

#include "base/error.h"
#include "world/edits/record.h"

#define RADIUS 0.3
#define HEIGHT 1.8
#define WADE 1.2

/* One tree, with a trunk 0.5 m in radius. */
static fw_world_desc with_tree(fw_world_desc desc, double height)
{
    static fw_species_desc species;
    species = (fw_species_desc){"oak", .height = height, .trunk_radius = 0.5};
    desc.trees = (fw_trees_desc){.species = &species, .species_count = 1};
    return desc;
}

static uint64_t plant_at(fw_world *world, double x, double z)
{
    uint64_t id;
    assert_ok(plant(world, (fw_plant_edit){.x = x, .z = z}, &id));
    return id;
}

TEST(it_walks_at_its_speed_and_jumps_its_height_with_any_step)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(level_world(blocks));
        fw_mover m = mover_at(0, 0, 0);
        go(l, NULL, 1e300, -1e300, 30, &m); /* asking for more gives no more */
        assert_near(hypot(m.velocity.x, m.velocity.z), 4.5, 1e-9);
        assert_true(m.stance == FW_STANCE_GROUNDED && m.position.y == 0);
        go(l, NULL, 0, 0, 5, &m);
        assert_true(m.velocity.x == 0 && m.velocity.y == 0 && m.velocity.z == 0);

        for (int rate = 20; rate <= 240; rate *= 3) {
            double peak = 0;
            for (int n = 0; n < rate; n++) {
                const fw_mover_input input = {.jump = n < rate / 2}; /* not heeded in the air */
                assert_ok(fw_mover_step(l.collider, NULL, &input, 1.0 / rate, &m, NULL));
                peak = fmax(peak, m.position.y);
            }
            assert_near(peak, 1.25, 0.01);
            assert_int_equal(m.stance, FW_STANCE_GROUNDED);
        }
        close_land(l);
    }
}

TEST(a_fall_at_1000_m_s_rests_on_a_floor_one_block_thick)
{
    const land l = open_land(flat_blocks());
    fill_with(l.world, box_from(-2, 500, -2, 2, 500, 2), "glass");
    uint64_t seed = 1;
    for (int n = 0; n < 20; n++) {
        fw_mover m = mover_at(0.5, random_between(&seed, 502, 900), 0.5);
        m.velocity.y = n ? -1000 : -FW_MAX_SPEED;
        for (int tick = 0; tick < 6; tick++)
            assert_ok(fw_mover_step(l.collider, NULL, NULL, 0.1, &m, NULL));
        assert_true(m.position.y == 501 && m.velocity.y == 0 && m.stance == FW_STANCE_GROUNDED);
    }
    fw_mover m = mover_at(0.5, 450, 0.5);
    m.velocity.y = 1000;
    assert_ok(fw_mover_step(l.collider, NULL, NULL, 0.1, &m, NULL));
    assert_true(m.position.y <= 500 - HEIGHT && m.position.y > 497);
    close_land(l);
}

TEST(no_speed_takes_it_through_a_wall_a_cliff_or_a_trunk)
{
    ramp cliff = {50, 2, 100};
    const land lands[] = {open_land(flat_blocks()), open_land(ramp_world(&cliff)),
                          open_land(with_tree(level_world(false), 10))};
    const double stops[] = {50 - RADIUS, 50, 49.5 - RADIUS};
    fill_with(lands[0].world, box_from(50, 0, -9, 50, 9, 9), "glass");
    plant_at(lands[2].world, 50, 0);
    for (size_t i = 0; i < COUNT(lands); i++) {
        for (int speed = 160; speed <= FW_MAX_SPEED; speed *= 5) {
            fw_mover m = mover_at(0, 0, 0);
            m.velocity.x = speed;
            assert_ok(fw_mover_step(lands[i].collider, NULL, NULL, 0.5, &m, NULL));
            assert_near(m.position.x, stops[i] - 0.002, 0.0021);
            assert_true(m.position.y == 0 && m.velocity.x == 0);
        }
        close_land(lands[i]);
    }
}

TEST(it_climbs_gentle_slopes_and_slides_off_steep_ones)
{
    for (int degrees = 20; degrees < 90; degrees += 11) {
        ramp r = {4, 20, 20 * tan(degrees * M_PI / 180)};
        const land l = open_land(ramp_world(&r));
        const bool gentle = degrees < 50;
        assert_int_equal(walkable(l, NULL, 10, 0, 0), gentle);
        fw_mover m = mover_at(0, 0, 0);
        for (int tick = 0; tick < 400; tick++) {
            step(l, NULL, (fw_mover_input){{0.8, 0, 0.6}, .jump = !gentle}, &m);
            assert_true(gentle ? m.stance == FW_STANCE_GROUNDED : m.position.y < 1.3);
        }
        assert_true((m.position.x > 24) == gentle && m.position.z > 25);

        /* It keeps its feet on the way down. Where that is too steep, it cannot hold itself. */
        m = mover_at(20, fw_world_height(l.world, 20, 0), 0);
        go(l, NULL, 0, 0, 2, &m);
        assert_int_equal(m.stance, gentle ? FW_STANCE_GROUNDED : FW_STANCE_SLIDING);
        for (int tick = 0; tick < 400; tick++) {
            go(l, NULL, gentle ? -1 : 1, 0, 1, &m);
            assert_true(!gentle || m.stance == FW_STANCE_GROUNDED);
        }
        assert_true(m.position.y == 0 && m.stance == FW_STANCE_GROUNDED);
        close_land(l);
    }
}

TEST(it_steps_onto_low_ledges_and_not_onto_high_ones)
{
    for (int high = 0; high < 2; high++) {
        ramp kerb = {4, 0.125, high ? 0.6 : 0.4};
        fw_world_desc fine = ramp_world(&kerb);
        fine.terrain.cell_size = 0.125;
        const land lands[] = {open_land(fine), open_land(flat_blocks()),
                              open_land(with_tree(level_world(false), high ? 1.3 : 1))};
        const double tops[] = {0.4, 1, 0.45};
        fill_with(lands[1].world, box_from(4, 0, -2, 6, high, 2), "brick");
        plant_at(lands[2].world, 4.5, 0);
        for (size_t i = 0; i < COUNT(lands); i++) {
            fw_mover m = mover_at(0, 0, 0);
            double peak = 0;
            for (int tick = 0; tick < 300; tick++) {
                go(lands[i], NULL, 0.2, 0, 1, &m);
                peak = fmax(peak, m.position.y);
            }
            assert_near(peak, high ? 0 : tops[i], 1e-6);
            assert_int_equal(m.position.x < 4, high);
            close_land(lands[i]);
        }
    }
}

TEST(it_fits_a_doorway_and_does_not_step_up_under_a_low_roof)
{
    const land l = open_land(flat_blocks());
    fill_with(l.world, box_from(3, 0, -4, 9, 4, 4), "stone");
    fill_with(l.world, box_from(3, 0, 0, 6, 1, 0), "air");
    fill_with(l.world, box_from(7, 1, 0, 9, 2, 0), "air");
    fw_mover m = mover_at(0, 0, -3);
    go(l, NULL, 1, 0.3, 200, &m); /* along the wall, and in */
    assert_near(m.position.x, 7 - RADIUS, 1e-9);
    assert_true(m.position.y == 0 && walkable(l, NULL, 5.5, 0, 0.5));
    assert_true(!walkable(l, NULL, 5.5, 0, 0.9) && !walkable(l, NULL, 0, 1, 0));
    assert_false(walkable(l, &(fw_mover_desc){.height = 2.1}, 5.5, 0, 0.5));
    fill_with(l.world, box_from(6, 2, 0, 6, 2, 0), "air");
    go(l, NULL, 1, 0, 60, &m);
    assert_true(m.position.x > 10);
    close_land(l);
}

TEST(wedged_on_a_steep_slope_it_can_still_jump)
{
    ramp steep = {0, 20, 30};
    const land l = open_land(with_tree(ramp_world(&steep), 10));
    plant_at(l.world, 8, -0.6);
    plant_at(l.world, 8, 0.6);
    fw_mover m = mover_at(10, 15, 0.05);
    go(l, NULL, 0, 0, 60, &m);
    assert_true(m.position.x > 8 && m.stance == FW_STANCE_GROUNDED);
    for (int tick = 0; tick < 200; tick++)
        step(l, NULL, (fw_mover_input){{0.3, 0, 1}, .jump = true}, &m);
    assert_true(m.position.x < 1);
    close_land(l);
}

static land open_coast(bool blocks)
{
    static ramp beach = {0, 20, -10};
    fw_world_desc desc = blocks ? flat_blocks() : ramp_world(&beach);
    desc.sea_level = (fw_level){!blocks, -0.1};
    const land l = open_land(desc);
    if (blocks) { /* a pool, in a world with no sea */
        fill_with(l.world, box_from(1, -1, -9, 60, -1, 99), "water");
        fill_with(l.world, box_from(3, -10, -9, 60, -2, 99), "water");
    }
    return l;
}

TEST(deep_water_stops_a_walker_who_then_follows_the_coast)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_coast(blocks);
        fw_mover m = mover_at(-2, 0, 0);
        for (int tick = 0; tick < 400; tick++) {
            step(l, NULL, (fw_mover_input){{0.8, 0, 0.6}, .jump = tick < 200}, &m);
            assert_int_not_equal(m.stance, FW_STANCE_SWIMMING);
        }
        assert_near(m.position.x, blocks ? 3 : 2.6, 0.002);
        assert_true(m.stance == FW_STANCE_WADING && m.position.z > 20 && m.velocity.z < 2);
        assert_true(walkable(l, NULL, 2, -1, 0) && !walkable(l, NULL, 8, -10, 0));

        /* Put there all the same, it swims ashore. */
        m = mover_at(8, -3, 0);
        go(l, NULL, -1, 0, 200, &m);
        assert_true(m.position.x < 0 && m.stance == FW_STANCE_GROUNDED);
        close_land(l);
    }
}

TEST(a_swimmer_floats_dives_and_climbs_out)
{
    const fw_mover_desc swimmer = {.swims = true};
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_coast(blocks);
        const double afloat = (blocks ? 0 : -0.1) - WADE;
        fw_mover m = mover_at(-2, 0, 0);
        go(l, &swimmer, 1, 0, 400, &m);
        assert_true(m.stance == FW_STANCE_SWIMMING && m.position.x > 20);
        assert_near(m.position.y, afloat, 0.03);
        assert_near(m.velocity.x, 2.25, 1e-9);
        for (int tick = 0; tick < 200; tick++)
            step(l, &swimmer, (fw_mover_input){.move.y = -1}, &m);
        assert_near(m.position.y, -10, 1e-6);
        go(l, &swimmer, 0, 0, 300, &m);
        assert_near(m.position.y, afloat, 0.03);
        go(l, &swimmer, blocks ? 0 : -1, blocks ? -1 : 0, 500, &m); /* the pool's side is sheer */
        assert_true(m.stance == FW_STANCE_GROUNDED && m.position.y == 0);
        close_land(l);
    }
}

TEST(it_slides_round_a_trunk_and_leaves_one_that_it_is_in)
{
    const land l = open_land(with_tree(level_world(false), 10));
    plant_at(l.world, 16, 0); /* on the seam between four entries of the cache */
    fw_mover m = mover_at(10, 0, 0.1);
    double nearest = INFINITY;
    for (int tick = 0; tick < 120; tick++) {
        go(l, NULL, 1, 0, 1, &m);
        nearest = fmin(nearest, hypot(m.position.x - 16, m.position.z));
    }
    assert_near(nearest, 0.5 + RADIUS + 0.01, 0.01);
    assert_true(m.position.x > 20);
    assert_true(!walkable(l, NULL, 15.3, 0, 0) && walkable(l, NULL, 15.1, 0, 0));

    m = mover_at(16, 0, 0);
    go(l, NULL, 0, 0, 2, &m);
    assert_near(hypot(m.position.x - 16, m.position.z), 0.5 + RADIUS, 0.002);
    m = mover_at(16, 20, 0);
    go(l, NULL, 0, 0, 60, &m);
    assert_near(m.position.y, 5.85, 1e-9);
    assert_int_equal(m.stance, FW_STANCE_GROUNDED);
    close_land(l);
}

static bool check_trunk(void *user, const fw_tree *tree)
{
    const fw_vec3 *at = user;
    const double distance = hypot(at->x - tree->position.x, at->z - tree->position.z);
    assert_true(tree->trunk_radius == 0 || distance > tree->trunk_radius + RADIUS - 0.002 ||
                at->y > tree->position.y + 0.6 * tree->height - 1e-6);
    return true;
}

static void assert_clear(const fw_world *world, fw_vec3 at)
{
    if (fw_world_description(world)->ground == FW_GROUND_SMOOTH) {
        assert_true(at.y >= fw_world_height(world, at.x, at.z));
        const fw_region around = {at.x - 2, at.z - 2, at.x + 2, at.z + 2};
        assert_ok(fw_world_trees(world, around, check_trunk, &at, NULL));
        return;
    }
    const double r = RADIUS - 1e-3;
    const fw_block_box box =
        box_from((int)floor(at.x - r), (int)floor(at.y + 1e-3), (int)floor(at.z - r),
                 (int)floor(at.x + r), (int)floor(at.y + HEIGHT - 1e-3), (int)floor(at.z + r));
    uint16_t blocks[2 * 3 * 2] = {0};
    assert_ok(fw_world_blocks(world, box, blocks, NULL));
    for (size_t n = 0; n < COUNT(blocks); n++)
        assert_false(fw_world_registry(world)->types[blocks[n]].solid);
}

static fw_mover on_walkable_ground(land l, uint64_t *seed, double middle, double range)
{
    for (int tries = 0; tries < 1000; tries++) {
        const double x = middle + random_between(seed, -range, range);
        const double z = -middle + random_between(seed, -range, range);
        const double y = fw_world_height(l.world, x, z);
        if (walkable(l, NULL, x, y, z))
            return mover_at(x, y, z);
    }
    FAIL("no ground is walkable");
}

TEST(wanderers_stay_out_of_all_that_is_solid_or_deep_near_and_far)
{
    fw_world_desc craggy = wooded_mountains();
    craggy.terrain = (fw_terrain_desc){FW_SHAPE_HILLS, 0.7, .wavelength = 30, .amplitude = 25};
    craggy.trees.spacing = 2.5;
    const struct {
        fw_world_desc desc;
        double middle;
    } cases[] = {
        {faceted_island(), 0}, {surveyed_land(), 0}, {great_cliff(), 0},          {craggy, 0},
        {craggy, 1e9 - 500},   {rugged_blocks(), 0}, {rugged_blocks(), 500 - 1e9}};
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const land l = open_land(cases[i].desc);
        double walked = 0;
        for (uint64_t n = 0; n < 8; n++) {
            fw_mover m = on_walkable_ground(l, &seed, cases[i].middle, 150);
            for (uint32_t tick = 0; tick < 1000; tick++) {
                const fw_vec3 from = m.position;
                if (tick % 250 == 249) /* a blast */
                    m.velocity = (fw_vec3){random_between(&seed, -30, 30), 6,
                                           random_between(&seed, -30, 30)};
                step(l, NULL, wander_input(n, tick), &m);
                assert_clear(l.world, m.position);
                assert_int_not_equal(m.stance, FW_STANCE_SWIMMING);
                walked += hypot(m.position.x - from.x, m.position.z - from.z);
            }
        }
        assert_true(walked > 8 * 40);
        close_land(l);
    }
}

TEST(far_from_the_origin_it_takes_the_same_path)
{
    const int far = 999999000;
    fw_mover movers[2] = {mover_at(0.5, 0, 0.5), mover_at(far + 0.5, 0, 0.5 - far)};
    const land l = open_land(flat_blocks());
    for (int at = 0; at <= far; at += far) {
        fill_with(l.world, box_from(at - 7, 0, -at - 7, at + 7, 5, -at + 7), "brick");
        fill_with(l.world, box_from(at - 6, 0, -at - 6, at + 6, 5, -at + 6), "air");
        fill_with(l.world, box_from(at + 2, 0, -at - 6, at + 3, 0, -at + 2), "planks");
    }
    for (uint32_t tick = 0; tick < 1500; tick++) {
        step(l, NULL, wander_input(3, tick), &movers[0]);
        step(l, NULL, wander_input(3, tick), &movers[1]);
        assert_near(movers[1].position.x - far, movers[0].position.x, 1e-4);
        assert_near(movers[1].position.y, movers[0].position.y, 1e-4);
        assert_near(movers[1].position.z + far, movers[0].position.z, 1e-4);
    }
    close_land(l);
}

TEST(the_bounds_are_walls_and_one_outside_may_come_in)
{
    for (int n = 0; n < 4; n++) {
        fw_world_desc desc = level_world(n & 1);
        desc.size = n & 2 ? 41 : 0;
        const double edge = n & 2 ? 20.5 : FW_MAX_COORDINATE;
        const land l = open_land(desc);
        fw_mover m = mover_at(edge - 1, 0, 8 - edge);
        go(l, NULL, 1, -1, 120, &m);
        assert_true(m.position.x == edge && m.position.z == -edge && m.velocity.x == 0);
        if (n & 2) {
            assert_false(walkable(l, NULL, 30, 0, 0));
            m = mover_at(30, 0, 0);
            go(l, NULL, 1, 0, 10, &m);
            assert_true(m.position.x == 30);
            go(l, NULL, -1, 0, 90, &m);
            assert_true(m.position.x < edge);
        }
        close_land(l);
    }
}

TEST(it_gets_out_of_blocks_that_are_put_where_it_is)
{
    const land l = open_land(flat_blocks());
    fw_mover m = mover_at(0.9, 0, 0.5);
    go(l, NULL, 0, 0, 1, &m);
    fill_with(l.world, box_from(1, 0, -3, 1, 5, 3), "stone");
    go(l, NULL, 0, 0, 1, &m);
    assert_true(fabs(m.position.x - 0.7) < 1e-9 && m.position.y == 0);
    fill_with(l.world, box_from(-9, 0, -9, 9, 199, 9), "stone");
    go(l, NULL, 0, 0, 5, &m);
    assert_true(m.position.y == 200 && m.stance == FW_STANCE_GROUNDED);
    fill_with(l.world, box_from(-9, 0, -9, 9, 199, 9), "air");

    /* Under a rain of edits, a cache that follows them gives what a new one gives. */
    uint64_t seed = 2;
    m = mover_at(0, 0, 0);
    for (uint32_t tick = 0; tick < 600; tick++) {
        const int x = (int)floor(m.position.x + random_between(&seed, -2, 2));
        const int y = (int)fmax(m.position.y + random_between(&seed, -2, 3), 0);
        const int z = (int)floor(m.position.z + random_between(&seed, -2, 2));
        fill_with(l.world, box_from(x, y, z, x + 1, y, z), tick % 3 ? "air" : "stone");
        land fresh = {l.world, NULL};
        assert_ok(fw_collider_create(l.world, &(fw_collider_desc){1}, &fresh.collider, NULL));
        fw_mover twin = m;
        step(l, NULL, wander_input(1, tick), &m);
        step(fresh, NULL, wander_input(1, tick), &twin);
        fw_collider_destroy(fresh.collider);
        assert_same(&m, &twin);
        assert_clear(l.world, m.position);
        assert_true(m.position.y >= 0);
    }
    close_land(l);
}

TEST(it_follows_ground_that_is_raised_lowered_and_undone)
{
    const land l = open_land(faceted_island());
    uint64_t seed = 4;
    fw_mover m = mover_at(0.5, fw_world_height(l.world, 0.5, 0.5), 0.5);
    go(l, NULL, 0, 0, 30, &m);
    const fw_vec3 first = m.position;
    assert_ok(raise_ground(l.world, m.position.x, m.position.z, 400, 60)); /* past all generated */
    go(l, NULL, 0, 0, 1, &m);
    assert_near(m.position.y, first.y + 60, 0.1);
    assert_ok(fw_world_undo(l.world, NULL));
    go(l, NULL, 0, 0, 90, &m);
    assert_near(m.position.y, first.y, 1e-9);

    /* Trees ride up and down with the ground, on both sides of the cache's seams. */
    for (uint32_t tick = 0; tick < 1500; tick++) {
        const double x = m.position.x + random_between(&seed, -9, 9);
        const double z = m.position.z + random_between(&seed, -9, 9);
        assert_ok(raise_ground(l.world, x, z, 5, random_between(&seed, -0.5, 0.5)));
        land fresh = {l.world, NULL};
        assert_ok(fw_collider_create(l.world, &(fw_collider_desc){1}, &fresh.collider, NULL));
        fw_mover twin = m;
        step(l, NULL, wander_input(2, tick), &m);
        step(fresh, NULL, wander_input(2, tick), &twin);
        fw_collider_destroy(fresh.collider);
        assert_same(&m, &twin);
        assert_true(m.position.y >= fw_world_height(l.world, m.position.x, m.position.z));
    }
    close_land(l);
}

TEST(it_passes_where_a_felled_tree_stood)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(with_tree(level_world(blocks), 10));
        uint64_t id = 0;
        for (int stage = 0; stage < 5; stage++) {
            if (stage == 1)
                id = plant_at(l.world, 16.5, 0.5);
            if (stage > 1)
                assert_ok(stage == 2   ? fell(l.world, id)
                          : stage == 3 ? fw_world_undo(l.world, NULL)
                                       : fw_world_redo(l.world, NULL));
            fw_mover m = mover_at(12, 0, 0.5);
            go(l, NULL, 1, 0, 60, &m);
            assert_int_equal(m.position.x < 16, stage % 2);
        }
        close_land(l);
    }
}

/* Stands in for a save whose finest records cannot be read. */
typedef struct shelf {
    fwi_batch batch;
    fw_result failure;
} shelf;

static fw_result read_shelf(void *user, fwi_record *record, bool *out_found, fw_error *error)
{
    const shelf *s = user;
    *out_found = false;
    if (s->failure && record->key.level == 0)
        return FWI_FAIL(error, s->failure, "bad sector");
    for (size_t i = 0; i < s->batch.count; i++) {
        if (fwi_keys_are_equal(s->batch.records[i].key, record->key)) {
            *record = s->batch.records[i];
            fwi_words_hold(record->words);
            *out_found = true;
        }
    }
    return FW_OK;
}

/* Steps go on within a damaged record, to get out of it. Nothing else passes it off as unedited. */
TEST(nothing_moves_over_edits_that_cannot_be_read)
{
    for (int n = 0; n < 6; n++) {
        const int kind = n % 3;
        const fw_world_desc desc = with_tree(level_world(kind == 0), 10);
        fw_world *donor = make_world(desc);
        if (kind == 0)
            fill_with(donor, box_from(4, 0, 4, 12, 2, 12), "stone");
        else if (kind == 1)
            assert_ok(flatten_ground(donor, 8, 8, 6, 3));
        else
            plant_at(donor, 8, 8);
        shelf s = {.failure = n < 3 ? FW_ERROR_FORMAT : FW_ERROR_FILE};
        assert_true(fwi_batch_take(donor, &s.batch));
        const land l = open_land(desc);
        const fwi_record_source source = {read_shelf, &s, "shelf"};
        fwi_records_attach(l.world, &source, &s.batch.summary);

        const fw_mover start = mover_at(8, 6, 8);
        fw_mover m = start;
        fw_error error;
        const bool damaged = s.failure == FW_ERROR_FORMAT;
        if (damaged)
            assert_ok(fw_mover_step(l.collider, NULL, NULL, 1, &m, NULL));
        for (int again = 0; !damaged && again < 2; again++) {
            assert_int_equal(fw_mover_step(l.collider, NULL, NULL, 1, &m, &error), s.failure);
            assert_contains(error.message, "bad sector");
            assert_same(&m, &start);
        }
        const fw_vec3 at = {8, 1, 8};
        const fw_ray ray = {start.position, {0, -1, 0}, .radius = 0.1};
        assert_int_equal(fw_mover_walkable(l.collider, NULL, at, &(bool){0}, NULL), s.failure);
        assert_int_equal(fw_world_ray(l.world, &ray, &(fw_hit){0}, NULL), s.failure);
        assert_int_equal(fw_collider_shapes(l.collider, at, at, &(fw_shape_visitor){0}, NULL),
                         s.failure);
        fw_bodies *bodies;
        assert_ok(fw_bodies_create(l.collider, NULL, &bodies, NULL));
        assert_ok(fw_bodies_add(bodies, &(fw_body){.position = at}, &(fw_body_id){0}, NULL));
        assert_int_equal(fw_bodies_step(bodies, 1, &(const fw_contact *){0}, &(size_t){0}, NULL),
                         damaged ? FW_OK : s.failure);
        fw_bodies_destroy(bodies);
        assert_true(walkable(l, NULL, 900, 0, 900));

        if (s.failure == FW_ERROR_FILE) { /* it passes, and no generated ground was kept */
            s.failure = FW_OK;
            if (fw_mover_step(l.collider, NULL, NULL, 1, &m, NULL) != FW_OK)
                assert_ok(fw_mover_step(l.collider, NULL, NULL, 1, &m, NULL));
            assert_near(m.position.y, kind == 2 ? 5.85 : 3, 0.01);
        }
        close_land(l);
        fwi_batch_end(donor, &s.batch, false);
        fw_world_destroy(donor);
    }
}

TEST(an_edit_costs_only_the_movers_near_it)
{
    heap h = {0};
    fw_world_desc desc = flat_blocks();
    desc.allocator = heap_allocator(&h);
    const land l = open_land(desc);
    fw_mover m = mover_at(8, 0, 8);
    go(l, NULL, 0, 0, 1, &m);
    for (int n = 0; n < 200; n++) {
        fill_with(l.world, box_from(n % 2 ? 40 : -40, 0, n, n % 2 ? 40 : -40, 0, n), "stone");
        const long calls = h.calls;
        go(l, NULL, 0, 0, 1, &m);
        assert_int_equal(h.calls, calls);
    }
    close_land(l);
}

TEST(a_rewound_mover_replays_its_path_whatever_is_cached)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        heap h = {0};
        fw_world_desc desc = blocks ? rugged_blocks() : surveyed_land();
        desc.allocator = heap_allocator(&h);
        const land l = open_land(desc);
        uint64_t seed = 3;
        fw_mover path[601] = {on_walkable_ground(l, &seed, 0, 100)};
        for (uint32_t tick = 0; tick < 600; tick++) {
            path[tick + 1] = path[tick];
            step(l, NULL, wander_input(4, tick), &path[tick + 1]);
        }

        /* Backwards, while visits to other places crowd a small cache. */
        const long bytes = h.bytes;
        land small = {l.world, NULL};
        assert_ok(fw_collider_create(l.world, &(fw_collider_desc){1}, &small.collider, NULL));
        for (uint32_t tick = 600; tick-- > 0;) {
            fw_mover m = path[tick];
            m.stance = FW_STANCE_SWIMMING;
            step(small, NULL, wander_input(4, tick), &m);
            assert_same(&m, &path[tick + 1]);
            for (int n = 0; n < 3; n++)
                walkable(small, NULL, tick * 4.0 - 1200, 0, random_between(&seed, -1300, 1300));
            assert_true(h.bytes - bytes < (1 << 20) + 8192);
        }
        assert_true(h.bytes - bytes > 1000000);
        fw_collider_destroy(small.collider);
        close_land(l);
    }
}

static void follow(void *user, uint32_t tick, const fw_mover *mover)
{
    const fw_changes *changes;
    const fw_camera camera =
        camera_at(mover->position.x, mover->position.y + 2, mover->position.z, tick, 0);
    if (tick % 50 == 0)
        assert_ok(fw_view_update(user, &camera, TICK, &changes, NULL));
}

THREADED_TEST(the_path_is_the_same_with_workers_paused_absent_or_busy)
{
    const uint32_t ticks = RACE_CHECKING ? 300 : 10000;
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(blocks ? rugged_blocks() : faceted_island());
        const uint64_t expected = hash_wandering(l.world, l.collider, ticks, NULL, NULL);
        assert_int_not_equal(expected, 0);
        backlog paused = {0};
        const fw_workers crews[] = {
            backlog_workers(&paused), {.no_threads = true, .budget_ms = 0.1}, {.thread_count = 8}};
        for (size_t i = 0; i < COUNT(crews); i++) {
            const fw_view_desc desc = {48, FW_QUALITY_LOW, .workers = crews[i]};
            fw_view *view;
            fw_collider *collider;
            assert_ok(fw_view_create(l.world, &desc, &view, NULL));
            assert_ok(fw_collider_create(l.world, NULL, &collider, NULL));
            assert_int_equal(hash_wandering(l.world, collider, ticks, follow, view), expected);
            fw_collider_destroy(collider);
            fw_view_destroy(view);
            backlog_run(&paused, UINT32_MAX);
        }
        close_land(l);
    }
}

TEST(a_step_without_memory_changes_nothing_and_can_be_repeated)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        heap h = {0};
        fw_world_desc desc = blocks ? rugged_blocks() : faceted_island();
        desc.allocator = heap_allocator(&h);
        const land l = open_land(desc);
        uint64_t seed = 8;
        fw_mover start = on_walkable_ground(l, &seed, 0, 60);
        start.velocity = (fw_vec3){40, 9, 30};
        fw_mover expected = start;
        assert_ok(fw_mover_step(l.collider, NULL, NULL, 1, &expected, NULL));
        fw_result result = FW_ERROR_OUT_OF_MEMORY;
        long failing = 1;
        for (; result != FW_OK; failing++) {
            fw_error error;
            fw_collider *collider;
            fw_mover m = start;
            h.failing_call = h.calls + failing;
            result = fw_collider_create(l.world, NULL, &collider, &error);
            if (result == FW_OK)
                result = fw_mover_step(collider, NULL, NULL, 1, &m, &error);
            h.failing_call = 0;
            if (result != FW_OK) {
                assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
                assert_contains(error.message, "out of memory");
                assert_same(&m, &start);
            }
            if (result != FW_OK && collider)
                assert_ok(fw_mover_step(collider, NULL, NULL, 1, &m, NULL));
            assert_same(&m, collider ? &expected : &start);
            fw_collider_destroy(collider);
        }
        assert_true(failing > 3);
        close_land(l);
        assert_int_equal(h.blocks, 0);
    }
}

TEST(bad_numbers_are_refused_by_name_and_extreme_ones_end)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(blocks ? rugged_blocks() : faceted_island());
        fw_mover m;
        fw_mover_desc desc;
        fw_mover_input input;
        double seconds;
        const struct {
            double *number;
            const char *name;
        } fields[] = {{&m.position.y, "position"},     {&m.velocity.z, "velocity"},
                      {&input.move.x, "input"},        {&seconds, "seconds"},
                      {&desc.radius, "radius"},        {&desc.height, "height"},
                      {&desc.speed, "speed"},          {&desc.swim_speed, "swim_speed"},
                      {&desc.acceleration, "accel"},   {&desc.air_acceleration, "air_accel"},
                      {&desc.gravity, "gravity"},      {&desc.jump_height, "jump_height"},
                      {&desc.step_height, "step"},     {&desc.max_slope, "max_slope"},
                      {&desc.wade_depth, "wade_depth"}};
        const double values[] = {NAN, INFINITY, -INFINITY, 5e-324, 1e-160,
                                 8,   1e4,      1e9,       -1e9,   1e300};
        for (size_t i = 0; i < COUNT(fields); i++) {
            for (size_t n = 0; n < COUNT(values); n++) {
                m = mover_at(3, -2, 4);
                desc = (fw_mover_desc){0};
                input = (fw_mover_input){{1, 0, 0}, .jump = true};
                seconds = TICK;
                *fields[i].number = values[n];
                const fw_mover before = m;
                fw_error error;
                if (fw_mover_step(l.collider, &desc, &input, seconds, &m, &error) == FW_OK) {
                    assert_true(isfinite(values[n]));
                    assert_true(fabs(m.position.x - 3) < 1e3 && fabs(m.velocity.x) < 1e4);
                    assert_ok(fw_mover_step(l.collider, &desc, &input, seconds, &m, NULL));
                } else {
                    assert_contains(error.message, fields[i].name);
                    assert_same(&m, &before);
                }
            }
        }
        bool answer = true;
        assert_int_equal(fw_mover_walkable(l.collider, NULL, (fw_vec3){NAN, 0, 0}, &answer, NULL),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_false(answer);
        close_land(l);
    }
}

TEST(it_can_do_without_speed_gravity_steps_or_time)
{
    const land l = open_land(flat_blocks());
    fill_with(l.world, box_from(4, 0, -2, 6, 0, 2), "brick");
    fw_mover m = mover_at(0, 0, 0);
    go(l, &(fw_mover_desc){.speed = FW_NONE}, 1, 0, 30, &m);
    assert_near(m.position.x, 0, 1e-9);
    go(l, &(fw_mover_desc){.step_height = FW_NONE}, 1, 0, 60, &m);
    assert_near(m.position.x, 3.7, 0.01);

    m = mover_at(0, 9, 0);
    go(l, &(fw_mover_desc){.gravity = FW_NONE, .air_acceleration = FW_NONE}, 1, 0, 30, &m);
    assert_near(hypot(m.position.x, m.position.y - 9), 0, 1e-9);
    const fw_mover before = m;
    assert_ok(
        fw_mover_step(l.collider, NULL, &(fw_mover_input){{1, 0, 0}, .jump = true}, 0, &m, NULL));
    assert_same(&m, &before);
    close_land(l);
}

TEST(it_is_placed_where_it_is_asked_or_else_on_the_shore)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_coast(blocks);
        fw_mover m;
        assert_ok(fw_mover_place(l.collider, NULL, -2.25, 7, &m, NULL));
        assert_true(m.position.x == -2.25 && m.position.y == 0 && m.position.z == 7);
        assert_ok(fw_mover_place(l.collider, NULL, 12, 40, &m, NULL));
        assert_true(m.position.x < 3 &&
                    walkable(l, NULL, m.position.x, m.position.y, m.position.z));
        assert_int_equal(fw_mover_place(l.collider, NULL, NAN, 0, &m, NULL),
                         FW_ERROR_INVALID_ARGUMENT);
        if (!blocks)
            assert_int_equal(fw_mover_place(l.collider, NULL, 90, 0, &m, NULL), FW_ERROR_NOT_FOUND);
        close_land(l);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_at_its_speed_and_jumps_its_height_with_any_step),
        cmocka_unit_test(a_fall_at_1000_m_s_rests_on_a_floor_one_block_thick),
        cmocka_unit_test(no_speed_takes_it_through_a_wall_a_cliff_or_a_trunk),
        cmocka_unit_test(it_climbs_gentle_slopes_and_slides_off_steep_ones),
        cmocka_unit_test(it_steps_onto_low_ledges_and_not_onto_high_ones),
        cmocka_unit_test(it_fits_a_doorway_and_does_not_step_up_under_a_low_roof),
        cmocka_unit_test(wedged_on_a_steep_slope_it_can_still_jump),
        cmocka_unit_test(deep_water_stops_a_walker_who_then_follows_the_coast),
        cmocka_unit_test(a_swimmer_floats_dives_and_climbs_out),
        cmocka_unit_test(it_slides_round_a_trunk_and_leaves_one_that_it_is_in),
        cmocka_unit_test(wanderers_stay_out_of_all_that_is_solid_or_deep_near_and_far),
        cmocka_unit_test(far_from_the_origin_it_takes_the_same_path),
        cmocka_unit_test(the_bounds_are_walls_and_one_outside_may_come_in),
        cmocka_unit_test(it_gets_out_of_blocks_that_are_put_where_it_is),
        cmocka_unit_test(it_follows_ground_that_is_raised_lowered_and_undone),
        cmocka_unit_test(it_passes_where_a_felled_tree_stood),
        cmocka_unit_test(nothing_moves_over_edits_that_cannot_be_read),
        cmocka_unit_test(an_edit_costs_only_the_movers_near_it),
        cmocka_unit_test(a_rewound_mover_replays_its_path_whatever_is_cached),
        cmocka_unit_test(the_path_is_the_same_with_workers_paused_absent_or_busy),
        cmocka_unit_test(a_step_without_memory_changes_nothing_and_can_be_repeated),
        cmocka_unit_test(bad_numbers_are_refused_by_name_and_extreme_ones_end),
        cmocka_unit_test(it_can_do_without_speed_gravity_steps_or_time),
        cmocka_unit_test(it_is_placed_where_it_is_asked_or_else_on_the_shore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
