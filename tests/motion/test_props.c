/* A world's set of props, and what rays, sweeps and bodies make of them. */
#include "prop_scenes.h"

#include "base/maths.h"

#include <pthread.h>

typedef struct soup {
    fw_vec3 (*triangles)[3];
    fw_prop_id *props;
    size_t count;
} soup;

static void pour(soup *s, const fw_model *model, const fw_prop *prop, fw_prop_id id)
{
    for (uint32_t i = 0; i < model->index_counts[0]; i++) {
        const float *p = model->vertices[model->indices[0][i]].position;
        s->triangles[s->count][i % 3] = from_prop(prop, (fw_vec3){p[0], p[1], p[2]});
        s->props[s->count] = id;
        s->count += i % 3 == 2;
    }
}

/* Boxes and houses high above the ground, some of which were moved or removed. */
static soup scatter_props(land l, uint64_t *seed)
{
    soup s = {malloc(9000 * sizeof *s.triangles), malloc(9000 * sizeof *s.props), 0};
    for (int n = 0; n < 200; n++) {
        const fw_prop_id id = add_prop(l, random_box(seed, 30));
        fw_prop prop = random_box(seed, 30);
        prop.position.y = random_between(seed, 100, 110);
        static model_maker box;
        box.model = (fw_model){0};
        make_box(&box, (fw_vec3){-prop.size.x / 2, 0, -prop.size.z / 2},
                 (fw_vec3){prop.size.x / 2, prop.size.y, prop.size.z / 2});
        if (n % 20 == 0) {
            assert_ok(fw_prop_mesh_create(house_model(), NULL, &prop.mesh, NULL));
            prop.scale = random_between(seed, 0.3, 2);
        }
        assert_ok(fw_props_set(fw_world_props(l.world), id, &prop, NULL));
        if (n % 7 == 3)
            assert_true(fw_props_remove(fw_world_props(l.world), id));
        else
            pour(&s, prop.mesh ? house_model() : &box.model, &prop, id);
        fw_prop_mesh_release(prop.mesh);
    }
    return s;
}

/* Where the ray crosses the triangle's plane, if that is on the inner side of each edge. */
static double plain_crossing(const fw_vec3 c[3], fw_vec3 origin, fw_vec3 direction)
{
    const fw_vec3 normal = fwi_cross(fwi_along(c[1], c[0], -1), fwi_along(c[2], c[0], -1));
    const double t = fwi_dot(normal, fwi_along(c[0], origin, -1)) / fwi_dot(normal, direction);
    const fw_vec3 at = fwi_along(origin, direction, t);
    for (int n = 0; n < 3; n++)
        if (fwi_dot(normal, fwi_cross(fwi_along(c[n], at, -1), fwi_along(c[(n + 1) % 3], at, -1))) <
            0)
            return INFINITY;
    return t >= 0 ? t : (double)INFINITY;
}

TEST(rays_and_sweeps_agree_with_a_test_of_every_triangle)
{
    uint64_t seed = 2;
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(level_world(blocks));
        const soup s = scatter_props(l, &seed);
        int hits = 0;
        for (int n = 0; n < 1000; n++) {
            const fw_vec3 origin = random_vector(&seed, 40, 118, 125);
            const fw_vec3 way = fwi_unit(fwi_along(random_vector(&seed, 30, 100, 110), origin, -1));
            double nearest = 70;
            fw_prop_id first = 0;
            for (size_t i = 0; i < s.count; i++) {
                const double t = plain_crossing(s.triangles[i], origin, way);
                first = t < nearest ? s.props[i] : first;
                nearest = fmin(nearest, t);
            }
            const fw_hit hit = cast(l, (fw_ray){origin, way, .max_distance = 70});
            assert_int_equal(hit.prop, first);
            if (!first)
                continue;
            hits++;
            assert_true(hit.kind == FW_HIT_PROP && fwi_dot(hit.normal, way) < 0);
            assert_near(hit.distance, nearest, 1e-4);
            assert_int_equal(cast(l, (fw_ray){origin, .direction = way}).prop, first);

            /* A sphere stops sooner, and touches a surface at the place that it reports. */
            const fw_hit swept = cast(l, (fw_ray){origin, way, 70, .radius = 0.4});
            const fw_vec3 centre = fwi_along(origin, way, swept.distance);
            assert_true(swept.kind == FW_HIT_PROP && swept.distance < nearest - 0.399);
            assert_near(fwi_distance(centre, swept.position), 0.4, 1e-4);
            for (int k = 0; k < 20; k++)
                assert_false(
                    cast(l, (fw_ray){centre, random_vector(&seed, 1, -1, 1), .max_distance = 0.399})
                        .kind);
        }
        assert_in_range(hits, 200, 900);
        free(s.triangles);
        free(s.props);
        close_land(l);
    }
}

TEST(the_nearer_of_a_prop_and_the_ground_stops_a_ray)
{
    for (int blocks = 0; blocks < 2; blocks++) {
        const land l = open_land(level_world(blocks));
        add_box(l, (fw_vec3){0, -3, 0}, (fw_vec3){2, 2, 2});
        const fw_prop_id id = add_box(l, (fw_vec3){5, 0, 0}, (fw_vec3){2, 2, 2});
        const fw_vec3 down = {0, -1, 0}, up = {0, 1, 0};
        assert_near(cast(l, (fw_ray){{0, 9, 0}, .direction = down}).distance, 9, 1e-9);
        assert_near(cast(l, (fw_ray){{5, 9, 0}, .direction = down}).distance, 7, 1e-9);
        assert_int_equal(cast(l, (fw_ray){{5, 1, 0}, .direction = up}).prop, id);
        assert_false(cast(l, (fw_ray){{5, 2, 0}, .direction = up}).kind);
        close_land(l);
    }
}

static bool add_area(void *sum, const fw_vec3 c[3])
{
    const fw_vec3 normal = fwi_cross(fwi_along(c[1], c[0], -1), fwi_along(c[2], c[0], -1));
    *(double *)sum += fwi_dot(normal, fwi_along(c[0], (fw_vec3){0, 50, 0}, -1)) / 6;
    return true;
}

TEST(the_triangles_for_a_physics_engine_enclose_each_prop_once)
{
    static model_maker wedge;
    make_wedge(&wedge, (fw_vec3){0, 0, 0}, (fw_vec3){4, 3, 2}, 0);
    const land l = open_land(level_world(false));
    add_prop(l, (fw_prop){{0, 50, 0}, 25, .size = {40, 2, 3}});
    add_model(l, &wedge.model, (fw_prop){{-2, 60, -2}, 70, .scale = 2});
    double volume = 0;
    assert_ok(fw_collider_shapes(l.collider, (fw_vec3){-50, 40, -50}, (fw_vec3){50, 70, 50},
                                 &(fw_shape_visitor){add_area, .user = &volume}, NULL));
    assert_near(volume, 240 + 12 * 8, 1e-6);
    close_land(l);
}

TEST(bodies_bounce_off_props_rest_on_them_and_come_out_of_them)
{
    const land l = open_land(level_world(false));
    const fw_prop_id wall = add_box(l, (fw_vec3){100, 0, 0}, (fw_vec3){0.001, 9, 9});
    add_box(l, (fw_vec3){50, 0, 0}, (fw_vec3){9, 2, 9});
    add_model(l, house_model(), (fw_prop){.yaw = 90});
    const fw_body starts[] = {{{90, 3, 0}, {3000, 0, 0}, 0.1, .bounce = 0.001},
                              {{50, 6, 0}, .radius = 0.2, .gravity = 10, .bounce = 0.5},
                              {{52, 1, 0}, .radius = 0.2, .gravity = 10},
                              {{0, 9, 0}, {0, -900, 0}, 0.1, .gravity = 10},
                              {{1, 2, 1}, .radius = 0.3, .gravity = 10},
                              {{4.8, 1.1, 3}, .radius = 0.05, .gravity = 10}};
    const double heights[] = {3, 2.2, 2.2, 3.1, 0.5, 3.05};
    fw_bodies *bodies;
    fw_body_id ids[COUNT(starts)];
    assert_ok(fw_bodies_create(l.collider, NULL, &bodies, NULL));
    for (size_t i = 0; i < COUNT(starts); i++)
        assert_ok(fw_bodies_add(bodies, &starts[i], &ids[i], NULL));
    int blows = 0;
    for (int tick = 0; tick < 150; tick++) {
        const fw_contact *contacts;
        size_t count;
        assert_ok(fw_bodies_step(bodies, TICK, &contacts, &count, NULL));
        for (const fw_contact *c = contacts; c < contacts + count; c++)
            blows += c->prop == wall && c->kind == FW_HIT_PROP && c->normal.x == -1;
    }
    assert_int_equal(blows, 1);
    for (size_t i = 0; i < COUNT(starts); i++) {
        fw_body body;
        assert_true(fw_bodies_get(bodies, ids[i], &body));
        assert_near(body.position.y, heights[i], 0.01);
        assert_near(body.velocity.x, i ? 0 : -3, 1e-9);
    }
    fw_bodies_destroy(bodies);
    close_land(l);
}

typedef struct change_list {
    int count;
    fw_vec3 low, high;
} change_list;

static void note_change(void *user, fw_vec3 low, fw_vec3 high)
{
    change_list *list = user;
    *list = (change_list){list->count + 1, low, high};
}

TEST(ids_are_never_reused_and_changes_are_listed)
{
    const land l = open_land(level_world(false));
    fw_props *props = fw_world_props(l.world);
    fw_prop box = {{10, 0, 0}, 90, {2, 3, 4}, .user = 7}, got;
    const fw_prop_id first = add_prop(l, box);
    assert_true(fw_props_remove(props, first));
    const fw_prop_id second = add_prop(l, box);
    assert_false(first == second || fw_props_get(props, first, &got) ||
                 fw_props_remove(props, first));
    assert_int_equal(fw_props_set(props, first, &box, NULL), FW_ERROR_NOT_FOUND);
    assert_true(fw_props_get(props, second, &got) && got.user == 7 && got.yaw == 90);

    assert_ok(fw_props_set(props, second, &box, NULL)); /* which is no change */
    uint64_t revision = 0;
    change_list list = {0};
    fw_props_changes(props, &revision, note_change, &list);
    assert_true(list.count == 3 && list.low.x == 8 && list.high.z == 1 && list.high.y == 3);

    /* A collider that is too far behind must drop all that it knows. */
    assert_false(walkable(l, NULL, 10, 0, 0));
    for (int n = 1; n <= 10000; n++) {
        box.position.z = n;
        assert_ok(fw_props_set(props, second, &box, NULL));
    }
    fw_props_changes(props, &revision, note_change, &list);
    assert_true(list.count == 4 && list.low.z == -1 && list.high.z == 10001);
    assert_true(walkable(l, NULL, 10, 0, 0));
    close_land(l);
}

TEST(a_bad_prop_is_refused_with_its_cause)
{
    static const struct {
        fw_prop prop;
        const char *cause;
    } bad[] = {{{.size = {1, 0, 1}}, "size"},
               {{.size = {1, NAN, 1}}, "size"},
               {{.size = {1, 5000, 1}}, "4096"},
               {{.yaw = INFINITY, .size = {1, 1, 1}}, "yaw"},
               {{{NAN, 0, 0}, .size = {1, 1, 1}}, "position"}};
    const land l = open_land(level_world(false));
    fw_error error;
    for (size_t i = 0; i < COUNT(bad); i++) {
        fw_prop_id id = 1;
        assert_true(fw_props_add(fw_world_props(l.world), &bad[i].prop, &id, &error) && !id);
        assert_contains(error.message, bad[i].cause);
    }
    assert_true(fw_props_add(fw_world_props(NULL), &bad[0].prop, NULL, &error));
    static model_maker line;
    make_quad(&line, (fw_vec3){0}, (fw_vec3){1, 0, 0}, (fw_vec3){2, 0, 0}, (fw_vec3){3, 0, 0});
    fw_prop_mesh *mesh;
    assert_true(fw_prop_mesh_create(&line.model, NULL, &mesh, &error) && !mesh);
    assert_contains(error.message, "area");
    line.indices[2] = 99;
    assert_int_equal(fw_prop_mesh_create(&line.model, NULL, &mesh, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    close_land(l);
}

TEST(any_allocation_may_fail_and_nothing_leaks)
{
    bool complete = false;
    for (long failing = 1; !complete; failing++) {
        heap h = {0};
        fw_world_desc desc = level_world(false);
        desc.allocator = heap_allocator(&h);
        const land l = open_land(desc);
        h.failing_call = h.calls + failing;
        fw_prop house = {0};
        fw_mover m = mover_at(0, 3, 0);
        fw_result result = fw_prop_mesh_create(house_model(), &desc.allocator, &house.mesh, NULL);
        result = result ? result : fw_props_add(fw_world_props(l.world), &house, NULL, NULL);
        fw_prop_mesh_release(house.mesh);
        result = result ? result : fw_mover_step(l.collider, NULL, NULL, 0.5, &m, NULL);
        complete = h.calls < h.failing_call;
        assert_int_equal(result, complete ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
        assert_true(m.position.y == 3);
        close_land(l);
        assert_int_equal(h.blocks, 0);
    }
}

static void *rebuild_houses(void *world)
{
    fw_props *props = fw_world_props(world);
    for (int n = 0; n < 300; n++) {
        fw_prop house = {.position = {9, 0, 0}, .yaw = n};
        fw_prop_id id;
        if (fw_prop_mesh_create(house_model(), NULL, &house.mesh, NULL) ||
            fw_props_add(props, &house, &id, NULL))
            return world;
        fw_prop_mesh_release(house.mesh);
        house.position.z = 1;
        if (fw_props_set(props, id, &house, NULL) || !fw_props_remove(props, id))
            return world;
    }
    return NULL;
}

THREADED_TEST(props_may_change_while_others_read_them)
{
    const land l = open_land(level_world(false));
    const fw_prop_id table = add_model(l, house_model(), (fw_prop){.position.y = 20});
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, rebuild_houses, l.world), 0);
    fw_mover above = mover_at(2, 23, 2), below = mover_at(9, 0, 0);
    for (int tick = 0; tick < 2000; tick++) {
        go(l, NULL, 0, 0, 1, &above);
        go(l, NULL, 0, 0, 1, &below);
        assert_true(above.position.y == 23);
        assert_int_equal(cast(l, (fw_ray){{2, 30, 2}, .direction = {0, -1, 0}}).prop, table);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *failed;
        assert_true(pthread_join(threads[i], &failed) == 0 && !failed);
    }
    close_land(l);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_and_sweeps_agree_with_a_test_of_every_triangle),
        cmocka_unit_test(the_nearer_of_a_prop_and_the_ground_stops_a_ray),
        cmocka_unit_test(the_triangles_for_a_physics_engine_enclose_each_prop_once),
        cmocka_unit_test(bodies_bounce_off_props_rest_on_them_and_come_out_of_them),
        cmocka_unit_test(ids_are_never_reused_and_changes_are_listed),
        cmocka_unit_test(a_bad_prop_is_refused_with_its_cause),
        cmocka_unit_test(any_allocation_may_fail_and_nothing_leaks),
        cmocka_unit_test(props_may_change_while_others_read_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
