/* Rays and sweeps that hit players and entities, now and as a shooter saw them. */
#include "net/entity_support.h"

#include <farwood/props.h>

static fw_hit server_hit(const network *w, fw_ray ray, fw_shooter shooter)
{
    fw_hit hit;
    assert_ok(fw_server_ray(w->server, &ray, &shooter, &hit, NULL));
    return hit;
}

static fw_hit client_hit(const endpoint *s, fw_ray ray)
{
    fw_hit hit;
    assert_ok(fw_client_ray(s->client, &ray, &hit, NULL));
    return hit;
}

static fw_vec3 random_vector(uint64_t *dice, double most)
{
    const double x = random_between(dice, -most, most), y = random_between(dice, -most, most);
    return (fw_vec3){x, y, random_between(dice, -most, most)};
}

/* A solid box is a prop, whose rays are the core's and share no code with those of entities. */
TEST(a_box_is_hit_where_a_prop_of_its_size_is)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    fw_world *twin = open_field(FW_GROUND_SMOOTH);
    const fw_prop prop = {.position = {-40, 60, 7}, .yaw = 33, .size = {1, 2, 5}};
    assert_ok(fw_props_add(fw_world_props(twin), &prop, NULL, NULL));
    const fw_entity_id id =
        add_entity(w, (fw_entity_desc){.entity = {.position = prop.position, .yaw = prop.yaw},
                                       .size = prop.size});
    uint64_t dice = 1;
    int hits = 0;
    for (int n = 0; n < 2000; n++) {
        const fw_vec3 origin = fwi_along(prop.position, fwi_unit(random_vector(&dice, 1)), 9);
        const fw_vec3 aim = fwi_along(prop.position, random_vector(&dice, 3), 1);
        const fw_ray ray = {origin, fwi_along(aim, origin, -1), 20, .radius = n % 2 * 0.7};
        fw_hit expected;
        assert_ok(fw_world_ray(twin, &ray, &expected, NULL));
        const fw_hit hit = server_hit(w, ray, (fw_shooter){0});
        assert_int_equal(hit.entity, expected.kind ? id : 0);
        assert_near(hit.distance, expected.distance, 1e-3);
        assert_near(fwi_distance(hit.position, expected.position), 0, 2e-3);
        assert_near(fwi_distance(hit.normal, expected.normal), 0, 1e-2);
        hits += hit.entity == id;
    }
    assert_in_range(hits, 400, 1600);
    fw_world_destroy(twin);
    network_close(w);
}

TEST(a_ray_hits_the_nearest_shape_and_passes_its_shooter)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_entity_desc descs[] = {
        {.entity.position = {0, 29, 0}, .size = {2, 2, 2}, .solid = true},
        {.entity.position = {10, 29, 0}, .motion = FW_ENTITY_MOVER, .mover.flies = true},
        {.entity.position = {20, 30, 0}, .motion = FW_ENTITY_BODY},
        {.entity.position = {25, 30, 0}},
        {.entity.position = {90, 29, 0}, .size = {4, 2, 2}}};
    const double sides[] = {-1, 9.7, 19.5, 88, 88};
    for (size_t i = 0; i < COUNT(descs); i++)
        add_entity(w, descs[i]);
    network_run(w, 30);
    for (size_t i = 0; i < COUNT(descs); i++) {
        const fw_ray ray = {
            {descs[i].entity.position.x - 4, 30, 0}, {2, 0, 0}, .radius = 0.25 * (double)(i % 2)};
        const fw_hit hits[] = {server_hit(w, ray, (fw_shooter){0}), client_hit(s, ray)};
        for (size_t k = 0; k < COUNT(hits); k++) {
            assert_true(hits[k].kind == FW_HIT_ENTITY && hits[k].prop == 0);
            assert_int_equal(hits[k].entity, i == 3 ? 5 : i + 1);
            assert_near(hits[k].position.x, sides[i], 0.01);
            assert_near(hits[k].normal.x, -1, 1e-3);
        }
    }
    const fw_ray from_inside = {{0, 30, 0}, {1, 0, 0}, .max_distance = 50};
    assert_near(server_hit(w, from_inside, (fw_shooter){.entity = 1}).distance, 9.7, 1e-3);
    const fw_ray down = {fwi_along(self_of(s)->mover.position, (fw_vec3){0, 1, 0}, 5),
                         .direction.y = -1};
    assert_near(server_hit(w, down, (fw_shooter){0}).distance, 5 - 1.8, 1e-3);
    assert_int_equal(server_hit(w, down, (fw_shooter){.player = self_of(s)->id}).kind,
                     FW_HIT_GROUND);
    assert_int_equal(client_hit(s, down).kind, FW_HIT_GROUND);
    network_close(w);
}

/* Sends a message, as a game does for a shot, and gives the shooter that the server makes of it. */
static fw_shooter shoot(network *w, const endpoint *s)
{
    (void)count_events(w, FW_EVENT_MESSAGE, NULL);
    assert_ok(fw_client_send(s->client, &(fw_message){0}, NULL));
    fw_event event = {0};
    while (count_events(w, FW_EVENT_MESSAGE, &event) == 0)
        network_run(w, 1);
    return (fw_shooter){.player = event.player.id, .seen_at = event.seen_at};
}

static fw_ray down_onto(fw_vec3 feet)
{
    return (fw_ray){{feet.x, feet.y + 9, feet.z}, .direction.y = -1};
}

TEST(the_server_hits_what_the_shooter_saw_within_the_bound)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    endpoint *runner = network_join(w, (fw_client_desc){0});
    w->lag = 0.12;
    const fw_entity_id deer = add_mover(w, -30, 20);
    steer(w, deer, 1, 0);
    runner->input.mover.move.z = -1;
    network_run(w, 120);
    for (int n = 0; n < 8; n++) {
        const fw_ray rays[] = {down_onto(on_client(s, deer)->position),
                               down_onto(self_of(s)[1].mover.position)};
        const fw_hit seen[] = {client_hit(s, rays[0]), client_hit(s, rays[1])};
        assert_true(seen[0].entity == deer && seen[1].player == self_of(runner)->id);
        const fw_shooter shooter = shoot(w, s);
        for (size_t k = 0; k < COUNT(rays); k++) {
            const fw_hit hit = server_hit(w, rays[k], shooter);
            assert_true(hit.entity == seen[k].entity && hit.player == seen[k].player);
            assert_near(hit.distance, seen[k].distance, 0.05);
            assert_int_equal(server_hit(w, rays[k], (fw_shooter){0}).kind, FW_HIT_GROUND);
        }
    }
    const fw_vec3 now = on_server(w, deer).position;
    const fw_ray bound = down_onto((fw_vec3){now.x - 4.5 * FW_MAX_REWIND, now.y, now.z});
    assert_int_equal(server_hit(w, bound, (fw_shooter){.seen_at = 0.01}).entity, deer);
    network_close(w);
}

TEST(a_rewound_ray_meets_a_door_where_it_was_and_nothing_that_is_newer)
{
    network *w = network_open(open_field(FW_GROUND_SMOOTH), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_vec3 shut = {10, 20, 0}, open = {80, 20, 0}, other = {0, 20, 50};
    fw_entity_desc desc = {.entity.position = shut, .size = {1, 2, 1}, .solid = true};
    const fw_entity_id door = add_entity(w, desc);
    network_run(w, 30);
    const fw_shooter shooter = shoot(w, s);
    put_entity(w, door, open);
    desc.entity.position = other;
    add_entity(w, desc);
    for (int tick = 0; tick < 3; tick++, network_run(w, 1)) {
        assert_int_equal(server_hit(w, down_onto(shut), shooter).entity, door);
        assert_int_equal(server_hit(w, down_onto(open), shooter).kind, FW_HIT_GROUND);
        assert_int_equal(server_hit(w, down_onto(other), shooter).kind, FW_HIT_GROUND);
        assert_int_equal(server_hit(w, down_onto(open), (fw_shooter){0}).entity, door);
    }
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_hit_where_a_prop_of_its_size_is),
        cmocka_unit_test(a_ray_hits_the_nearest_shape_and_passes_its_shooter),
        cmocka_unit_test(the_server_hits_what_the_shooter_saw_within_the_bound),
        cmocka_unit_test(a_rewound_ray_meets_a_door_where_it_was_and_nothing_that_is_newer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
