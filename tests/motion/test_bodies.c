/* Sphere sweeps, bodies, and the shapes that a host's own physics engine gets. */
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/test.h"
#include "support/wander.h"
#include "support/worlds.h"

#include "base/maths.h"

typedef struct arena {
    fw_world *world;
    fw_collider *collider;
    fw_bodies *bodies;
    const fw_contact *contacts; /* of the last step */
    size_t contact_count;
} arena;

static arena open_arena(fw_world_desc desc, double cell_size)
{
    arena a = {.world = make_world(desc)};
    assert_ok(fw_collider_create(a.world, NULL, &a.collider, NULL));
    assert_ok(fw_bodies_create(a.collider, &(fw_bodies_desc){cell_size}, &a.bodies, NULL));
    return a;
}

static void close_arena(const arena *a)
{
    fw_bodies_destroy(a->bodies);
    fw_collider_destroy(a->collider);
    fw_world_destroy(a->world);
}

static fw_world_desc level_world(bool blocks)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = blocks ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH;
    return desc;
}

static fw_body_id add(const arena *a, fw_body body)
{
    fw_body_id id;
    assert_ok(fw_bodies_add(a->bodies, &body, &id, NULL));
    return id;
}

static fw_body get(const arena *a, fw_body_id id)
{
    fw_body body;
    assert_true(fw_bodies_get(a->bodies, id, &body));
    return body;
}

static void run(arena *a, int ticks)
{
    while (ticks-- > 0)
        assert_ok(fw_bodies_step(a->bodies, TICK, &a->contacts, &a->contact_count, NULL));
}

static fw_vec3 random_vector(uint64_t *seed, double most)
{
    const double x = random_between(seed, -most, most), y = random_between(seed, -most, most);
    return (fw_vec3){x, y, random_between(seed, -most, most)};
}

static double distance(fw_vec3 a, fw_vec3 b)
{
    const fw_vec3 d = fwi_along(a, b, -1);
    return sqrt(fwi_dot(d, d));
}

/* The distance from a point to the nearest shape, worked out in another way than the library's. */
typedef struct ruler {
    fw_vec3 point;
    double least;
} ruler;

static bool measure_triangle(void *user, const fw_vec3 corners[3])
{
    ruler *r = user;
    const fw_vec3 normal = fwi_unit(
        fwi_cross(fwi_along(corners[1], corners[0], -1), fwi_along(corners[2], corners[0], -1)));
    bool over = true;
    for (int n = 0; n < 3; n++) {
        const fw_vec3 edge = fwi_along(corners[(n + 1) % 3], corners[n], -1);
        const fw_vec3 to = fwi_along(r->point, corners[n], -1);
        const double share = fwi_clamp(fwi_dot(to, edge) / fwi_dot(edge, edge), 0, 1);
        r->least = fmin(r->least, distance(to, fwi_along((fw_vec3){0}, edge, share)));
        over &= fwi_dot(fwi_cross(edge, to), normal) >= 0;
    }
    if (over)
        r->least = fmin(r->least, fabs(fwi_dot(fwi_along(r->point, corners[0], -1), normal)));
    return true;
}

static bool measure_trunk(void *user, const fw_trunk *trunk)
{
    ruler *r = user;
    const fw_vec3 to = fwi_along(r->point, trunk->foot, -1);
    r->least = fmin(r->least, hypot(fmax(hypot(to.x, to.z) - trunk->radius, 0),
                                    fwi_outside(to.y, 0, trunk->height)));
    return true;
}

static double clearance(const arena *a, fw_vec3 point, double range)
{
    ruler r = {point, range};
    const fw_vec3 corner = {range, range, range};
    assert_ok(fw_collider_shapes(a->collider, fwi_along(point, corner, -1),
                                 fwi_along(point, corner, 1),
                                 &(fw_shape_visitor){measure_triangle, measure_trunk, &r}, NULL));
    return r.least;
}

static bool is_solid(const fw_world *world, fw_vec3 at)
{
    if (fw_world_description(world)->ground == FW_GROUND_SMOOTH)
        return at.y < fw_world_height(world, at.x, at.z);
    const fw_block_place place = {(int)floor(at.x), (int)floor(at.y), (int)floor(at.z)};
    return fw_world_registry(world)->types[fw_world_block(world, place)].solid;
}

static fw_vec3 over_ground(const fw_world *world, uint64_t *seed, double middle, double range)
{
    const fw_vec3 at = fwi_along(random_vector(seed, range), (fw_vec3){1, 0, -1}, middle);
    return (fw_vec3){at.x, fw_world_height(world, at.x, at.z) + random_between(seed, 1, 5), at.z};
}

typedef struct survey {
    const fw_world *world;
    double area; /* seen from above, less that seen from below */
    int triangles, trunks;
} survey;

static bool check_triangle(void *user, const fw_vec3 corners[3])
{
    survey *s = user;
    const fw_vec3 u = fwi_along(corners[1], corners[0], -1),
                  v = fwi_along(corners[2], corners[0], -1);
    const fw_vec3 middle = fwi_along(fwi_along(corners[0], u, 0.3), v, 0.3);
    const fw_vec3 normal = fwi_unit(fwi_cross(u, v));
    assert_true(is_solid(s->world, fwi_along(middle, normal, -1e-4)));
    assert_false(is_solid(s->world, fwi_along(middle, normal, 1e-4)));
    s->area += fwi_cross(u, v).y / 2;
    s->triangles++;
    return true;
}

static bool count_trunk(void *user, const fw_trunk *trunk)
{
    ((survey *)user)->trunks += trunk->radius > 0;
    return true;
}

static bool discount_tree(void *user, const fw_tree *tree)
{
    ((survey *)user)->trunks -= fabs(tree->position.x - 60) <= 19.9 + tree->trunk_radius &&
                                fabs(tree->position.z) <= 19.9 + tree->trunk_radius;
    return true;
}

static bool stop_at_once(void *user, const fw_vec3 corners[3])
{
    (void)corners;
    ++*(int *)user;
    return false;
}

TEST(the_shapes_of_a_box_are_the_whole_surface_facing_out)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const arena a = open_arena(blocks ? rugged_blocks() : faceted_island(), 0);
        const double half = blocks ? 5.9 : 19.9;
        const fw_vec3 low = {60 - half, -300, -half}, high = {60 + half, 500, half};
        survey s = {.world = a.world};
        assert_ok(fw_collider_shapes(a.collider, low, high,
                                     &(fw_shape_visitor){check_triangle, count_trunk, &s}, NULL));
        assert_near(s.area, blocks ? 144 : 1600, 1e-9);
        assert_int_equal(s.trunks > 0, !blocks);
        if (!blocks)
            assert_ok(
                fw_world_trees(a.world, (fw_region){30, -30, 90, 30}, discount_tree, &s, NULL));
        assert_int_equal(s.trunks, 0);

        int visits = 0;
        const fw_shape_visitor stopper = {stop_at_once, NULL, &visits};
        assert_ok(fw_collider_shapes(a.collider, low, high, &stopper, NULL));
        assert_int_equal(visits, 1);
        assert_int_equal(fw_collider_shapes(a.collider, high, low, &stopper, NULL),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_int_equal(
            fw_collider_shapes(a.collider, low, (fw_vec3){99, NAN, 99}, &stopper, NULL),
            FW_ERROR_INVALID_ARGUMENT);
        assert_int_equal(fw_collider_shapes(a.collider, low, (fw_vec3){1e9, 0, 0}, &stopper, NULL),
                         FW_ERROR_LIMIT);
        close_arena(&a);
    }
}

TEST(a_swept_sphere_stops_at_its_first_touch)
{
    fw_world_desc craggy = wooded_mountains();
    craggy.terrain = (fw_terrain_desc){FW_SHAPE_HILLS, 0.7, .wavelength = 30, .amplitude = 25};
    const struct {
        fw_world_desc desc;
        double middle;
    } cases[] = {{faceted_island(), 0},
                 {surveyed_land(), 0},
                 {craggy, 1e9 - 500},
                 {rugged_blocks(), 0},
                 {rugged_blocks(), 500 - 1e9}};
    uint64_t seed = 1;
    int kinds[4] = {0};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const arena a = open_arena(cases[i].desc, 0);
        for (int n = 0; n < 200; n++) {
            fw_ray ray = {over_ground(a.world, &seed, cases[i].middle, 80), .max_distance = 25};
            ray.direction = fwi_unit(fwi_along(random_vector(&seed, 1), (fw_vec3){0, 1, 0}, -0.2));
            ray.radius = n % 4 ? random_between(&seed, 0.05, 1.5) : 0.001;
            if (is_solid(a.world, ray.origin) || clearance(&a, ray.origin, 2) <= ray.radius)
                continue;
            fw_hit hit, thin;
            assert_ok(fw_world_ray(a.world, &ray, &hit, NULL));
            kinds[hit.kind]++;
            const double end = hit.kind ? hit.distance : ray.max_distance;
            for (int k = 0; k < 40; k++)
                assert_true(clearance(&a, fwi_along(ray.origin, ray.direction, end * k / 39), 1.6) >
                            ray.radius - 1e-5);
            if (hit.kind) {
                const fw_vec3 centre = fwi_along(ray.origin, ray.direction, end);
                assert_near(clearance(&a, hit.position, 1), 0, 1e-5);
                assert_near(distance(fwi_along(hit.position, hit.normal, ray.radius), centre), 0,
                            1e-5);
                assert_int_equal(hit.tree != 0, hit.kind == FW_HIT_TREE);
            }
            if (hit.kind == FW_HIT_BLOCK)
                assert_true(hit.block && hit.block == fw_world_block(a.world, hit.place));
            ray.radius = 0;
            assert_ok(fw_world_ray(a.world, &ray, &thin, NULL));
            assert_true(!thin.kind || (hit.kind && hit.distance < thin.distance));

            ray.radius = 0.5;
            ray.no_trees = true;
            assert_ok(fw_world_ray(a.world, &ray, &hit, NULL));
            assert_true(hit.kind != FW_HIT_TREE && hit.block < 15); /* where the leaves begin */
        }
        close_arena(&a);
    }
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        assert_true(kinds[kind] > 10);
}

TEST(a_sphere_that_touches_a_floor_glides_over_its_seams)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        fw_world *world = make_world(level_world(blocks));
        fw_ray ray = {{0.3, 0.5, 0}, {3, 0, 1}, 100, .radius = 0.5};
        fw_hit hit;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_int_equal(hit.kind, FW_HIT_NONE);
        ray = (fw_ray){{0.3, 0.4, 0}, {0, -1, 0}, .radius = 0.5};
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_true(hit.kind && hit.distance == 0 && hit.normal.y == 1);
        ray.direction.y = 1;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_int_equal(hit.kind, FW_HIT_NONE);

        const double bad[] = {NAN, -1, 1e-9, 17};
        for (size_t n = 0; n < COUNT(bad); n++) {
            fw_error error;
            ray.radius = bad[n];
            assert_int_equal(fw_world_ray(world, &ray, &hit, &error), FW_ERROR_INVALID_ARGUMENT);
            assert_contains(error.message, "radius");
        }
        fw_world_destroy(world);
    }
}

TEST(an_id_names_one_body_for_ever)
{
    arena a = open_arena(level_world(false), 0);
    run(&a, 1);
    fw_body body;
    const fw_body_id first = add(&a, (fw_body){.user = 7});
    assert_true(first && get(&a, first).user == 7 && get(&a, first).radius == 0.5);
    assert_true(fw_bodies_remove(a.bodies, first) && !fw_bodies_remove(a.bodies, first));
    const fw_body_id second = add(&a, (fw_body){.user = 8});
    assert_true(second != first && !fw_bodies_get(a.bodies, first, &body));
    assert_true(!fw_bodies_get(a.bodies, 0, &body) && !fw_bodies_remove(a.bodies, UINT64_MAX));
    assert_int_equal(fw_bodies_set(a.bodies, first, &body, NULL), FW_ERROR_NOT_FOUND);
    assert_int_equal(get(&a, second).user, 8);

    const fw_body_id third = add(&a, (fw_body){.user = 9}), *all;
    size_t count;
    assert_true(fw_bodies_remove(a.bodies, second));
    assert_ok(fw_bodies_all(a.bodies, &all, &count, NULL));
    assert_true(count == 1 && all[0] == third);
    close_arena(&a);
}

TEST(pairs_and_neighbours_are_those_that_testing_all_finds)
{
    enum { BODIES = 400 };
    const double cell_sizes[] = {0, 0.4, 50}, middles[] = {0, 1e9 - 99, -7};
    uint64_t seed = 4;
    for (size_t c = 0; c < COUNT(cell_sizes); c++) {
        const arena a = open_arena(level_world(false), cell_sizes[c]);
        fw_body_id ids[BODIES] = {0};
        fw_body all[BODIES];
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < BODIES; i += round + 1) {
                all[i] = (fw_body){
                    fwi_along(random_vector(&seed, 15), (fw_vec3){1, 0, -1}, middles[c]),
                    .radius = random_between(&seed, 0.01, i % 90 ? 1 : 9), .user = (uint64_t)i};
                if (round == 2) {
                    assert_ok(fw_bodies_set(a.bodies, ids[i], &all[i], NULL));
                } else {
                    fw_bodies_remove(a.bodies, ids[i]);
                    ids[i] = add(&a, all[i]);
                }
            }
            for (int i = 0; i < 30; i++) {
                const fw_body_id *near;
                size_t count, expected = 0;
                const double radius = i * i / 30.0;
                assert_ok(fw_bodies_near(a.bodies, all[i].position, radius, &near, &count, NULL));
                for (int j = 0; j < BODIES; j++)
                    expected +=
                        distance(all[i].position, all[j].position) <= radius + all[j].radius;
                assert_int_equal(count, expected);
                for (size_t n = 0; n < count; n++) {
                    const fw_body body = get(&a, near[n]);
                    assert_true(distance(all[i].position, body.position) <= radius + body.radius);
                    assert_true(n == 0 || near[n] > near[n - 1]);
                }
            }
            static uint8_t listed[BODIES][BODIES];
            memset(listed, 0, sizeof listed);
            const fw_body_pair *pairs;
            size_t count;
            assert_ok(fw_bodies_pairs(a.bodies, round, &pairs, &count, NULL));
            for (size_t n = 0; n < count; n++)
                listed[get(&a, pairs[n].a).user][get(&a, pairs[n].b).user]++;
            for (int i = 0; i < BODIES; i++)
                for (int j = 0; j <= i; j++)
                    assert_int_equal(listed[i][j] + listed[j][i],
                                     i != j && distance(all[i].position, all[j].position) <=
                                                   all[i].radius + all[j].radius + round);
        }
        close_arena(&a);
    }
}

TEST(a_ball_bounces_reports_it_and_comes_to_rest)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        arena a = open_arena(level_world(blocks), 0);
        const fw_body_id ball = add(
            &a,
            (fw_body){{0.5, 5.5, 0.5}, {2, 0, 0}, .gravity = 10, .bounce = 0.5, .friction = 0.05});
        const fw_body_id puck = add(&a, (fw_body){{0, 0.6, 9}, {3, 0, 1}, .gravity = 10});
        const fw_contact *contact = NULL;
        for (int tick = 0; tick < 40 && !contact; tick++) {
            run(&a, 1);
            for (size_t n = 0; n < a.contact_count; n++)
                contact = a.contacts[n].body == ball ? &a.contacts[n] : contact;
        }
        if (!contact)
            FAIL("it never landed");
        assert_true(!contact->other && contact->kind == (blocks ? FW_HIT_BLOCK : FW_HIT_GROUND));
        assert_near(contact->speed, 10, 0.4);
        assert_near(contact->position.y, 0, 1e-6);
        assert_near(get(&a, ball).velocity.y, contact->speed / 2, 1e-9);
        run(&a, 300);
        assert_true(fwi_is_zero(get(&a, ball).velocity));
        assert_near(get(&a, ball).position.y, 0.5, 0.002);
        assert_near(distance(get(&a, puck).velocity, (fw_vec3){3, 0, 1}), 0, 1e-9);
        close_arena(&a);
    }
}

TEST(bullets_meet_head_on_and_a_deflected_one_hits_the_next_body)
{
    arena a = open_arena(level_world(false), 0);
    const fw_body_id left =
        add(&a, (fw_body){{-900, 9, 0}, {9e4, 0, 0}, 0.005, .bounce = 1, .user = 5});
    const fw_body_id right =
        add(&a, (fw_body){{900, 9, 0}, {-9e4, 0, 0}, 0.005, .group = 3, .user = 6});
    add(&a, (fw_body){{500, 9, 0}, .group = 3}); /* its shooter's friend, which it passes through */
    const fw_body_id wall = add(&a, (fw_body){{-1000, 9, 0}, .mass = 1e15});
    run(&a, 1);
    assert_int_equal(a.contact_count, 2);
    assert_true(a.contacts[0].body == right && a.contacts[0].other == left);
    assert_true(a.contacts[0].user == 6 && a.contacts[0].other_user == 5);
    assert_near(a.contacts[0].seconds, 0.01, 1e-6);
    assert_near(a.contacts[0].speed, 18e4, 1e-6);
    assert_near(a.contacts[0].normal.x, 1, 1e-9);
    assert_true(a.contacts[1].body == left && a.contacts[1].other == wall);
    assert_true(get(&a, left).position.x > -1000 && get(&a, left).position.x < 500);
    close_arena(&a);
}

TEST(impacts_keep_momentum_and_elastic_ones_keep_energy)
{
    enum { BODIES = 100 };
    arena a = open_arena(level_world(false), 0);
    uint64_t seed = 6;
    fw_body_id ids[BODIES];
    for (int i = 0; i < BODIES; i++) {
        const int row = i / 5 % 5, layer = i / 25;
        ids[i] = add(&a, (fw_body){{i % 5 * 2, 500 + layer * 2, row * 2},
                                   random_vector(&seed, 5),
                                   .mass = random_between(&seed, 1, 5),
                                   .bounce = 1});
    }
    fw_vec3 momentum[2] = {{0}};
    double energy[2] = {0};
    size_t impacts = 0;
    for (int after = 0; after < 2; after++) {
        for (int tick = 0; after && tick < 60; tick++) {
            run(&a, 1);
            impacts += a.contact_count;
        }
        for (int i = 0; i < BODIES; i++) {
            const fw_body body = get(&a, ids[i]);
            momentum[after] = fwi_along(momentum[after], body.velocity, body.mass);
            energy[after] += body.mass * fwi_dot(body.velocity, body.velocity);
        }
    }
    assert_true(impacts > 30);
    assert_near(distance(momentum[0], momentum[1]), 0, 1e-9);
    assert_near(energy[1], energy[0], 1e-6);
    close_arena(&a);
}

TEST(in_a_glass_box_no_body_escapes_or_overlaps_whatever_the_grid)
{
    enum { BODIES = 64 };
    const double cell_sizes[] = {0, 0.7, 1e9};
    for (int n = 0; n < 4; n++) { /* a gas and a heap, near and far */
        const bool gas = n & 1;
        const int at = n & 2 ? 999999000 : 0;
        fw_body first[BODIES];
        for (size_t c = 0; c < COUNT(cell_sizes); c++) {
            arena a = open_arena(flat_blocks(), cell_sizes[c]);
            fill_with(a.world, box_from(at - 1, 9, -1, at + 4, 14, 4), "glass");
            fill_with(a.world, box_from(at, 10, 0, at + 3, 13, 3), "air");
            uint64_t seed = 7;
            fw_body_id ids[BODIES];
            for (int i = 0; i < BODIES; i++) {
                const int row = i / 4 % 4, layer = i / 16;
                ids[i] = add(&a, (fw_body){{at + 0.5 + i % 4, 10.5 + layer, 0.5 + row},
                                           random_vector(&seed, gas && i % 8 == 0 ? 3000 : 3),
                                           random_between(&seed, gas ? 0.02 : 0.35, 0.45),
                                           .gravity = 10,
                                           .bounce = gas,
                                           .friction = gas ? 0 : 0.5});
            }
            fw_body now[BODIES];
            for (int tick = 0; tick < (gas ? 10 : 120); tick++) {
                run(&a, 1);
                for (size_t k = 1; k < a.contact_count; k++)
                    assert_true(a.contacts[k].seconds >= a.contacts[k - 1].seconds);
                for (int i = 0; i < BODIES; i++) {
                    now[i] = get(&a, ids[i]);
                    const fw_vec3 p = fwi_along(now[i].position, (fw_vec3){at + 2, 12, 2}, -1);
                    assert_true(fmax(fmax(fabs(p.x), fabs(p.y)), fabs(p.z)) <
                                2.001 - now[i].radius);
                    for (int j = 0; j < i; j++)
                        assert_true(distance(now[i].position, now[j].position) >
                                    now[i].radius + now[j].radius - 0.002);
                }
            }
            for (int i = 0; i < BODIES; i++) {
                first[i] = c ? first[i] : now[i];
                assert_true(distance(now[i].position, first[i].position) == 0);
                assert_true(gas || distance(now[i].velocity, (fw_vec3){0}) < 2);
            }
            close_arena(&a);
        }
    }
}

TEST(a_packed_crowd_keeps_its_pace_on_the_ground_and_in_the_air)
{
    enum { SIDE = 12, BODIES = SIDE * SIDE, TICKS = 60 };
    for (int walking = 0; walking < 2; walking++) {
        arena a = open_arena(level_world(false), 0);
        uint64_t seed = 3;
        fw_body_id ids[BODIES];
        for (int i = 0; i < BODIES; i++) {
            const int row = i / SIDE;
            ids[i] = add(&a, (fw_body){{i % SIDE, walking ? 0.501 : 500, row}, .gravity = 10});
        }
        for (int tick = 0; tick < TICKS; tick++) {
            for (int i = 0; (walking || tick == 0) && i < BODIES; i++) {
                fw_body body = get(&a, ids[i]);
                body.velocity.x = 4 + random_between(&seed, -1, 1);
                body.velocity.z = random_between(&seed, -1, 1);
                assert_ok(fw_bodies_set(a.bodies, ids[i], &body, NULL));
            }
            run(&a, 1);
        }
        double moved = 0;
        for (int i = 0; i < BODIES; i++)
            moved += (get(&a, ids[i]).position.x - i % SIDE) / BODIES;
        assert_near(moved, 4 * TICKS * TICK, 0.5);
        close_arena(&a);
    }
}

TEST(bodies_of_any_speed_stay_out_of_rough_worlds)
{
    enum { BODIES = 40 };
    const fw_world_desc descs[] = {faceted_island(), great_cliff(), rugged_blocks()};
    uint64_t seed = 9;
    for (size_t i = 0; i < COUNT(descs); i++) {
        arena a = open_arena(descs[i], 0);
        fw_body_id ids[BODIES];
        for (int n = 0; n < BODIES; n++) {
            fw_body body = {over_ground(a.world, &seed, 0, 40), .gravity = 10, .friction = 0.2};
            body.velocity = random_vector(&seed, n % 4 ? 10 : 400);
            body.radius = random_between(&seed, 0.02, 0.45);
            body.bounce = random_between(&seed, 0, 0.7);
            if (!is_solid(a.world, body.position) && clearance(&a, body.position, 1) > body.radius)
                ids[n] = add(&a, body);
            else
                n--;
        }
        for (int tick = 0; tick < 90; tick++) {
            run(&a, 1);
            for (int n = 0; n < BODIES; n++) {
                const fw_body body = get(&a, ids[n]);
                assert_true(clearance(&a, body.position, 0.5) > body.radius - 1e-5);
                assert_true(tick % 10 || !is_solid(a.world, body.position));
            }
        }
        close_arena(&a);
    }
}

TEST(buried_bodies_come_up_and_overlapping_ones_part)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        arena a = open_arena(level_world(blocks), 0);
        const fw_body body = {{3, -100, 3}, .gravity = 10, .friction = 0.2};
        const fw_body_id ids[] = {add(&a, body), add(&a, body), add(&a, body)};
        run(&a, 150);
        for (int i = 0; i < 3; i++) {
            assert_near(get(&a, ids[i]).position.y, 0.5, 0.002);
            assert_true(distance(get(&a, ids[i]).position, get(&a, ids[(i + 1) % 3]).position) >
                        0.99);
        }
        if (blocks) {
            fill_with(a.world, box_from(-20, 0, -20, 20, 2, 20), "stone");
            run(&a, 1);
            assert_near(get(&a, ids[0]).position.y, 3.5, 0.002);
        }
        close_arena(&a);
    }
}

TEST(a_hundred_bodies_put_at_one_point_spread_out)
{
    arena a = open_arena(level_world(false), 0);
    for (int i = 0; i < 100; i++)
        add(&a, (fw_body){{0, 0.6, 0}, .gravity = 10, .friction = 0.1});
    run(&a, 240);
    const fw_body_pair *pairs;
    size_t count;
    assert_ok(fw_bodies_pairs(a.bodies, 0, &pairs, &count, NULL));
    for (size_t n = 0; n < count; n++)
        assert_true(distance(get(&a, pairs[n].a).position, get(&a, pairs[n].b).position) > 0.99);
    const fw_body_id *near;
    assert_ok(fw_bodies_near(a.bodies, (fw_vec3){0}, 40, &near, &count, NULL));
    assert_int_equal(count, 100);
    close_arena(&a);
}

TEST(without_memory_no_body_moves_and_nothing_leaks)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        heap h = {0};
        fw_world_desc desc = level_world(blocks);
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        /* A world keeps the working space of its first wide query, and can do without it. */
        uint16_t layer[16 * 16];
        if (blocks)
            assert_ok(
                fw_world_blocks(world, (fw_block_box){{0, -1, 0}, {15, -1, 15}}, layer, NULL));
        const long before = h.blocks;
        fw_result result = FW_ERROR_OUT_OF_MEMORY;
        for (long failing = 1; result != FW_OK; failing++) {
            arena a = {.world = world};
            fw_error error;
            fw_body_id id = 0;
            const fw_body_id *near;
            const fw_body_pair *pairs;
            size_t count;
            fw_hit hit;
            h.failing_call = h.calls + failing;
            result = fw_collider_create(world, NULL, &a.collider, &error);
            result = result ? result : fw_bodies_create(a.collider, NULL, &a.bodies, &error);
            for (int i = 0; !result && i < 6; i++)
                result = fw_bodies_add(
                    a.bodies, &(fw_body){{i * 1.5, 1, 0}, {-i, -3, 0}, .mass = 1}, &id, &error);
            if (!result) {
                result = fw_bodies_step(a.bodies, 1, &a.contacts, &count, &error);
                assert_int_equal(get(&a, id).position.y == 1, result != FW_OK);
                assert_int_equal(count == 0, result != FW_OK);
            }
            result = result ? result : fw_bodies_pairs(a.bodies, 1, &pairs, &count, &error);
            result =
                result ? result : fw_bodies_near(a.bodies, (fw_vec3){0}, 9, &near, &count, &error);
            const fw_ray ray = {{0, 9, 0}, {1, -1, 0}, .radius = 1};
            result = result ? result : fw_world_ray(world, &ray, &hit, &error);
            if (result) {
                assert_int_equal(result, FW_ERROR_OUT_OF_MEMORY);
                assert_contains(error.message, "out of memory");
            }
            assert_int_equal(h.calls < h.failing_call, result == FW_OK);
            fw_bodies_destroy(a.bodies);
            fw_collider_destroy(a.collider);
            assert_int_equal(h.blocks, before);
        }
        fw_world_destroy(world);
    }
}

TEST(bad_numbers_are_refused_by_name_and_extreme_ones_end)
{
    arena a = open_arena(faceted_island(), 0);
    fw_body body;
    const struct {
        double *number;
        const char *name;
    } fields[] = {{&body.position.x, "position"}, {&body.position.y, "position"},
                  {&body.velocity.z, "velocity"}, {&body.radius, "radius"},
                  {&body.mass, "mass"},           {&body.gravity, "gravity"},
                  {&body.bounce, "bounce"},       {&body.friction, "friction"}};
    const double values[] = {NAN, INFINITY, -INFINITY, 5e-324, 1e-160, 16, 1e4, 1e9, -1e9, 1e300};
    fw_error error;
    for (size_t i = 0; i < COUNT(fields); i++) {
        for (size_t n = 0; n < COUNT(values); n++) {
            body = (fw_body){0};
            *fields[i].number = values[n];
            fw_body_id id;
            if (fw_bodies_add(a.bodies, &body, &id, &error) == FW_OK) {
                run(&a, 1);
                assert_true(isfinite(values[n]));
                assert_true(i < 2 || distance(get(&a, id).position, (fw_vec3){0}) < 1e3);
            } else {
                assert_contains(error.message, fields[i].name);
            }
        }
    }
    const fw_body_id *near;
    const fw_body_pair *pairs;
    size_t count;
    fw_bodies *none;
    assert_true(fw_bodies_step(a.bodies, NAN, &a.contacts, &count, NULL) &&
                fw_bodies_step(a.bodies, -1, &a.contacts, &count, NULL) &&
                fw_bodies_near(a.bodies, (fw_vec3){NAN, 0, 0}, 1, &near, &count, NULL) &&
                fw_bodies_near(a.bodies, (fw_vec3){0}, NAN, &near, &count, NULL) &&
                fw_bodies_pairs(a.bodies, -1, &pairs, &count, NULL) &&
                fw_bodies_create(a.collider, &(fw_bodies_desc){NAN}, &none, NULL));
    close_arena(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shapes_of_a_box_are_the_whole_surface_facing_out),
        cmocka_unit_test(a_swept_sphere_stops_at_its_first_touch),
        cmocka_unit_test(a_sphere_that_touches_a_floor_glides_over_its_seams),
        cmocka_unit_test(an_id_names_one_body_for_ever),
        cmocka_unit_test(pairs_and_neighbours_are_those_that_testing_all_finds),
        cmocka_unit_test(a_ball_bounces_reports_it_and_comes_to_rest),
        cmocka_unit_test(bullets_meet_head_on_and_a_deflected_one_hits_the_next_body),
        cmocka_unit_test(impacts_keep_momentum_and_elastic_ones_keep_energy),
        cmocka_unit_test(in_a_glass_box_no_body_escapes_or_overlaps_whatever_the_grid),
        cmocka_unit_test(a_packed_crowd_keeps_its_pace_on_the_ground_and_in_the_air),
        cmocka_unit_test(bodies_of_any_speed_stay_out_of_rough_worlds),
        cmocka_unit_test(buried_bodies_come_up_and_overlapping_ones_part),
        cmocka_unit_test(a_hundred_bodies_put_at_one_point_spread_out),
        cmocka_unit_test(without_memory_no_body_moves_and_nothing_leaks),
        cmocka_unit_test(bad_numbers_are_refused_by_name_and_extreme_ones_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
