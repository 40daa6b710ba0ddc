/* Paint, roads, ramps, smoothing and lakes that clients make. */
#include "net/fake_network.h"

#include "net/wire/edit_fields.h"

#include <farwood/geography.h>

enum { SECOND = FW_TICK_RATE };

static network *open_meadow(fw_server_desc desc)
{
    fw_world *world = make_world(meadow(FW_GROUND_SMOOTH));
    desc.hooks = (fw_server_hooks){.admit = start_at_origin, .user = world};
    return network_open(world, desc);
}

static uint64_t survey_shaping(const fw_world *world)
{
    enum { SIDE = 24 };
    const fw_axis axis = {0, 1, -SIDE / 2, SIDE};
    uint8_t colors[SIDE * SIDE * 4];
    assert_ok(fw_world_ground(world, &axis, &axis, NULL, colors, NULL));
    fw_water water;
    assert_ok(fw_world_water(world, -5, -5, &water, NULL));
    uint64_t hash = survey_hash(world, 40) + (uint64_t)(1000 * water.depth);
    for (size_t n = 0; n < COUNT(colors); n++)
        hash = 31 * hash + colors[n];
    return hash;
}

TEST(each_kind_is_predicted_and_ends_up_the_same_everywhere_under_lag_and_loss)
{
    network *w = open_meadow((fw_server_desc){0});
    w->lag = 0.2;
    w->loss = 0.1;
    endpoint *maker = network_join(w, (fw_client_desc){0}),
             *other = network_join(w, (fw_client_desc){0});
    network_run(w, SECOND);
    const double ground = fw_world_height(w->world, -5, -5);
    char name[8];
    fw_map_point line[3];
    const fw_edit edits[] = {
        {FW_EDIT_RAISE, .raise = {-5, -5, 5, -3}},
        {FW_EDIT_LAKE, .lake = {-5, -5, ground - 1.5, .drain = false}},
        {FW_EDIT_LAKE, .lake = {-5, -5, NAN, .drain = true}},
        {FW_EDIT_SMOOTH, .smooth = {-5, -5, 6, 0.5}},
        {FW_EDIT_PAINT, .paint = {name, line, 3, 3, .strength = 0}},
        {FW_EDIT_PAINT, .paint = {NULL, line, 1, 2, .strength = 0}},
        {FW_EDIT_ROAD, .road = {NULL, line, 3, 3, 0.5, .bank_reach = 0}},
        {FW_EDIT_RAMP, .ramp = {{0, ground, 0}, {6, ground + 3, -2}, 2, .bank_reach = 0}}};
    for (size_t i = 0; i < COUNT(edits); i++) {
        const uint64_t before = survey_shaping(w->world);
        memcpy(name, "sand", 5);
        memcpy(line, (fw_map_point[]){{-6, 6}, {4, 7}, {8, 0}}, sizeof line);
        assert_ok(fw_client_edit(maker->client, &edits[i], NULL, NULL));
        memset(name, 'x', sizeof name); /* the client must have its own copies */
        memset(line, 0xff, sizeof line);
        const uint64_t predicted = survey_shaping(world_of(maker));
        assert_ok(plant(w->world, (fw_plant_edit){.x = 200 + (double)i},
                        NULL)); /* so that it predicts again */
        for (int tick = 0; stats_of(maker).answered <= i; tick++) {
            assert_true(tick < 10 * SECOND && survey_shaping(world_of(maker)) == predicted);
            network_run(w, 2);
        }
        network_run(w, 2 * SECOND);
        assert_true(predicted != before && survey_shaping(w->world) == predicted);
        assert_true(survey_shaping(world_of(maker)) == predicted &&
                    survey_shaping(world_of(other)) == predicted);
    }
    assert_int_equal(stats_of(maker).refusals, 0);
    /* The ground has moved under both players, and has buried neither. */
    for (endpoint *s = w->endpoints; s < w->endpoints + 2; s++) {
        const fw_vec3 feet = player_on_server(w, s).mover.position;
        assert_near(feet.y, fw_world_height(w->world, feet.x, feet.z), 0.3);
    }
    fw_event event;
    do
        event = next_on_server(w, FW_EVENT_EDIT_MADE);
    while (event.edit.kind != FW_EDIT_PAINT);
    assert_string_equal(event.edit.paint.material, "sand");
    assert_true(event.edit.paint.point_count == 3 && event.edit.paint.points[2].x == 8);
    network_close(w);
}

TEST(the_server_refuses_what_is_out_of_reach_or_too_large)
{
    network *w = open_meadow((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    network_run(w, SECOND);
    const double y = self_of(s)->mover.position.y;
    const fw_map_point near[] = {{-4, 0}, {4, 0}}, far[] = {{0, 0}, {40, 0}};
    const fw_map_point scribble[] = {{-9, 0}, {9, 0}, {-9, 1}, {9, 2}};
    const fw_edit edits[] = {
        {FW_EDIT_PAINT, .paint = {"road", far, 2, 2, .strength = 0}},
        {FW_EDIT_PAINT, .paint = {"road", near, 2, 25, .strength = 0}},
        {FW_EDIT_PAINT, .paint = {"road", scribble, 4, 2, .strength = 0}},
        {FW_EDIT_ROAD, .road = {NULL, far, 2, 4, 1, .bank_reach = 0}},
        {FW_EDIT_ROAD, .road = {NULL, near, 2, 25, 1, .bank_reach = 0}},
        {FW_EDIT_SMOOTH, .smooth = {0, 0, 13, .strength = 0}},
        {FW_EDIT_SMOOTH, .smooth = {30, 0, 2, .strength = 0}},
        {FW_EDIT_RAMP, .ramp = {{4, y, 0}, {8, y + 20, 0}, 2, .bank_reach = 0}},
        {FW_EDIT_LAKE, .lake = {100, 0, fw_world_height(w->world, 100, 0) - 4, .drain = false}}};
    assert_ok(raise_ground(w->world, 100, 0, 10, -9));
    network_run(w, SECOND);
    const uint64_t before = survey_shaping(w->world);
    for (size_t i = 0; i < COUNT(edits); i++) {
        assert_ok(fw_client_edit(s->client, &edits[i], NULL, NULL));
        network_run(w, SECOND);
        assert_int_equal(stats_of(s).refusals, i + 1);
        assert_contains(stats_of(s).refusal, "reach");
        assert_true(survey_shaping(w->world) == before && survey_shaping(world_of(s)) == before);
    }
    static const fw_map_point many[FW_MAX_CLIENT_POINTS + 1];
    fw_error error;
    assert_int_equal(fw_client_edit(s->client,
                                    &(fw_edit){FW_EDIT_PAINT, .paint = {"road", many, COUNT(many),
                                                                        2, .strength = 0}},
                                    NULL, &error),
                     FW_ERROR_LIMIT);
    assert_contains(error.message, "32");
    assert_ok(fw_client_edit(
        s->client,
        &(fw_edit){FW_EDIT_PAINT, .paint = {"road", many, FW_MAX_CLIENT_POINTS, 2, .strength = 0}},
        NULL, NULL));
    network_run(w, SECOND);
    assert_string_equal(fw_world_material(w->world, 0, 0), "road");
    network_close(w);
}

TEST(a_clients_lake_and_banks_stay_near_and_its_roads_come_slowly)
{
    network *w = open_meadow((fw_server_desc){0});
    assert_ok(raise_ground(w->world, 0, 0, 400, -60));
    const endpoint *s = network_join(w, (fw_client_desc){0});
    network_run(w, 3 * SECOND);
    const double y = self_of(s)->mover.position.y;
    const fw_edit lake = {FW_EDIT_LAKE, .lake = {0, 0, y + 12, .drain = false}};
    fw_error error;
    assert_int_equal(fw_client_edit(s->client, &lake, NULL, &error), FW_ERROR_LIMIT);
    assert_contains(error.message, "farther than 64 m");

    /* This client has not yet heard that its pit has been widened, so the server refuses. */
    assert_ok(raise_ground(w->world, 0, 0, 20, -6));
    network_run(w, 3 * SECOND);
    const fw_edit pond = {FW_EDIT_LAKE, .lake = {0, 0, y - 3, .drain = false}};
    assert_ok(flatten_ground(w->world, 0, 0, 300, y - 6));
    assert_ok(fw_client_edit(s->client, &pond, NULL, NULL));
    network_run(w, 3 * SECOND);
    assert_int_equal(stats_of(s).refusals, 1);

    const fw_map_point line[] = {{-4, 0}, {4, 0}};
    for (int n = 0; n < 20; n++)
        assert_ok(fw_client_edit(
            s->client, &(fw_edit){FW_EDIT_ROAD, .road = {NULL, line, 2, 3, 1, 1e6}}, NULL, NULL));
    network_run(w, SECOND);
    assert_int_equal(fw_server_statistics(w->server).edits, 5);
    assert_contains(stats_of(s).refusal, "too fast");
    assert_near(next_on_server(w, FW_EVENT_EDIT_MADE).edit.road.bank_reach, 64, 0);
    network_close(w);
}

TEST(a_line_whose_name_or_points_would_overflow_is_not_read)
{
    fw_world *world = make_world(meadow(FW_GROUND_SMOOTH));
    static const fw_map_point points[FW_MAX_CLIENT_POINTS + 1];
    char name[FWI_MATERIAL_NAME_BYTES + 1] = "";
    memset(name, 'a', FWI_MATERIAL_NAME_BYTES);
    for (uint32_t n = 0; n < 3; n++) {
        fwi_writer out = {.allocator = &(fw_allocator){0}};
        fwi_edit_write(
            &(fw_edit){FW_EDIT_ROAD, .road = {name + (n != 1), points,
                                              FW_MAX_CLIENT_POINTS + (n == 2), 1, .max_grade = 0}},
            &out);
        fwi_reader in = {out.buffer.data, out.size, false};
        fwi_kept_edit kept;
        fwi_edit_read(world, &in, &kept);
        assert_int_equal(fwi_is_read_whole(&in), n == 0);
        assert_true(n > 0 || out.size + 32 < FWI_MAX_CLIENT_MESSAGE);
        fwi_writer_release(&out);
    }
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_predicted_and_ends_up_the_same_everywhere_under_lag_and_loss),
        cmocka_unit_test(the_server_refuses_what_is_out_of_reach_or_too_large),
        cmocka_unit_test(a_clients_lake_and_banks_stay_near_and_its_roads_come_slowly),
        cmocka_unit_test(a_line_whose_name_or_points_would_overflow_is_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
