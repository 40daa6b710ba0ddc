/* What clients get of the data of blocks, and what they may write. */
#include "net/fake_network.h"

#include "support/data_model.h"

static network *open_at_origin(fw_server_desc desc)
{
    fw_world *world = make_world(meadow(FW_GROUND_BLOCKS));
    desc.hooks = (fw_server_hooks){.admit = start_at_origin, .user = world};
    return network_open(world, desc);
}

static fw_block_place under(const endpoint *s)
{
    const fw_vec3 feet = self_of(s)->mover.position;
    return (fw_block_place){(int32_t)feet.x + 2, (int32_t)feet.y - 4, (int32_t)feet.z};
}

TEST(clients_end_up_with_the_public_data_of_random_edits)
{
    network *w = open_at_origin((fw_server_desc){0});
    w->lag = 0.1;
    w->loss = 0.1;
    const endpoint *early = network_join(w, (fw_client_desc){0});
    data_model *m = data_model_create(w->world, 3);
    for (int n = 1; n <= 200; n++) {
        data_model_step(m);
        network_run(w, n % 3);
        if (n % 40 == 0) {
            network_run(w, 3 * FW_TICK_RATE);
            assert_data_as_modelled(m, world_of(early), false);
        }
    }
    const endpoint *late = network_join(w, (fw_client_desc){0});
    network_run(w, 3 * FW_TICK_RATE);
    assert_data_as_modelled(m, world_of(late), false);
    network_close(w);
    free(m);
}

/* Packets are encrypted, so this counts their bytes. The secret is random, and cannot be packed. */
static uint64_t traffic_with_a_secret_of(uint32_t size)
{
    static uint8_t secret[FW_MAX_BLOCK_DATA];
    uint64_t dice = 1;
    for (size_t i = 0; i < sizeof secret; i++)
        secret[i] = (uint8_t)random_between(&dice, 0, 256);
    network *w = open_at_origin((fw_server_desc){.clients_write_data = true});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_block_place at = under(s);
    assert_ok(set_text(w->world, at, "for all", false));
    network_run(w, 10);
    assert_string_equal(text_at(world_of(s), at), "for all");
    assert_ok(fw_world_edit(w->world, &(fw_edit){FW_EDIT_DATA, .data = {at, secret, size, true}}, 1,
                            NULL));
    network_run(w, 10);
    assert_string_equal(text_at(world_of(s), at), "");

    assert_ok(fw_client_edit(s->client, &(fw_edit){FW_EDIT_DATA, .data = {at, "mine", 4, false}},
                             NULL, NULL));
    network_run(w, 10);
    assert_int_equal(stats_of(s).refusals, 1);
    assert_ok(fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {at, FW_AIR}}, NULL, NULL));
    network_run(w, 10);
    assert_ok(fw_world_undo(w->world, NULL));
    const endpoint *late = network_join(w, (fw_client_desc){0});
    network_run(w, 10);
    fw_block_data data;
    assert_ok(fw_world_block_data(w->world, at, NULL, 0, &data, NULL));
    assert_true(data.size == size && data.is_private);
    assert_string_equal(text_at(world_of(s), at), "");
    assert_string_equal(text_at(world_of(late), at), "");
    const uint64_t received = s->received + late->received;
    network_close(w);
    return received;
}

TEST(private_bytes_add_nothing_to_what_clients_receive)
{
    assert_int_equal(traffic_with_a_secret_of(1), traffic_with_a_secret_of(FW_MAX_BLOCK_DATA));
}

TEST(data_comes_and_goes_with_the_player)
{
    network *w = open_at_origin((fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_block_place near = {128, -30, -128}, far = {600, -30, 0};
    fill_with(w->world, (fw_block_box){near, near}, "planks");
    fill_with(w->world, (fw_block_box){far, far}, "planks");
    assert_ok(set_text(w->world, near, "near", false));
    assert_ok(set_text(w->world, far, "far", false));
    assert_ok(
        fw_server_move(w->server, self_of(s)->id, &(fw_mover){.position = {0.5, 9, 0.5}}, NULL));
    network_run(w, 20);
    assert_string_equal(text_at(world_of(s), near), "near");
    assert_string_equal(text_at(world_of(s), far), "");
    assert_ok(
        fw_server_move(w->server, self_of(s)->id, &(fw_mover){.position = {600, 9, 0}}, NULL));
    network_run(w, 20);
    assert_string_equal(text_at(world_of(s), near), "");
    assert_string_equal(text_at(world_of(s), far), "far");
    network_close(w);
}

TEST(a_client_writes_only_what_the_server_lets_it)
{
    for (int allowed = 0; allowed < 2; allowed++) {
        network *w = open_at_origin((fw_server_desc){.clients_write_data = allowed});
        w->lag = 0.1;
        const endpoint *s = network_join(w, (fw_client_desc){0});
        const fw_block_place at = under(s);
        assert_ok(set_text(w->world, at, "old", false));
        char text[FW_MAX_CLIENT_DATA + 1] = "new";
        fw_edit edit = {FW_EDIT_DATA, .data = {at, text, FW_MAX_CLIENT_DATA, false}};
        assert_ok(fw_client_edit(s->client, &edit, NULL, NULL));
        text[0] = '?';
        network_run(w, 5); /* the server's "old" arrives, and the pending edit is made again */
        assert_string_equal(text_at(world_of(s), at), "new");
        network_run(w, 20);
        assert_int_equal(stats_of(s).refusals, !allowed);
        assert_string_equal(text_at(w->world, at), allowed ? "new" : "old");
        assert_string_equal(text_at(world_of(s), at), allowed ? "new" : "old");

        fw_error error;
        edit.data.size++;
        assert_int_equal(fw_client_edit(s->client, &edit, NULL, &error), FW_ERROR_LIMIT);
        assert_contains(error.message, "the limit for a client is 256");
        edit.data = (fw_block_data){at, text, 1, true};
        assert_int_equal(fw_client_edit(s->client, &edit, NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
        network_close(w);
    }
}

TEST(a_refused_dig_gives_the_block_its_data_back)
{
    network *w = open_at_origin((fw_server_desc){.reach = 1});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_block_place at = under(s);
    assert_ok(set_text(w->world, at, "gold", false));
    network_run(w, 10);
    assert_ok(fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {at, FW_AIR}}, NULL, NULL));
    assert_string_equal(text_at(world_of(s), at), "");
    network_run(w, 10);
    assert_string_equal(text_at(world_of(s), at), "gold");
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_end_up_with_the_public_data_of_random_edits),
        cmocka_unit_test(private_bytes_add_nothing_to_what_clients_receive),
        cmocka_unit_test(data_comes_and_goes_with_the_player),
        cmocka_unit_test(a_client_writes_only_what_the_server_lets_it),
        cmocka_unit_test(a_refused_dig_gives_the_block_its_data_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
