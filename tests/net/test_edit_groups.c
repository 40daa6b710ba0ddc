/* Edits that a server makes all or none of. */
#include "net/fake_network.h"

#include "net/client/client.h"
#include "support/data_model.h"

static fw_result send_door(const endpoint *s, int32_t x)
{
    const fw_edit halves[] = {
        {FW_EDIT_SET, .set = {{x, FLOOR + 1, 3}, block_named(world_of(s), "door")}},
        {FW_EDIT_SET, .set = {{x, FLOOR + 2, 3}, block_named(world_of(s), "door[half=top]")}}};
    return fw_client_edit_group(s->client, halves, 2, NULL, NULL);
}

static int count_halves(const fw_world *world, int32_t x)
{
    return (fw_world_block(world, (fw_block_place){x, FLOOR + 1, 3}) != FW_AIR) +
           (fw_world_block(world, (fw_block_place){x, FLOOR + 2, 3}) != FW_AIR);
}

static bool nothing_high_in_the_west(void *user, const fw_player *player, const fw_edit *edit)
{
    (void)user, (void)player;
    return edit->set.place.x >= 0 || edit->set.place.y <= FLOOR + 1;
}

TEST(the_hook_cannot_split_a_door)
{
    network *w = open_floor((fw_server_desc){.hooks.allow = nothing_high_in_the_west});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    w->lag = 0.1;
    assert_ok(send_door(s, -1));
    assert_ok(send_door(s, 1));
    assert_int_equal(count_halves(world_of(s), -1), 2);
    network_run(w, FW_TICK_RATE);
    assert_true(count_halves(w->world, -1) == 0 && count_halves(world_of(s), -1) == 0);
    assert_true(count_halves(w->world, 1) == 2 && count_halves(world_of(s), 1) == 2);
    assert_int_equal(stats_of(s).answered, 4);
    assert_int_equal(stats_of(s).refused, 0xc);
    network_close(w);
}

TEST(the_rate_limit_cannot_split_a_door_and_counts_both_halves)
{
    network *w = open_floor((fw_server_desc){.edit_rate = 1});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    network_run(w, 2 * FW_TICK_RATE); /* the burst is now 3 edits */
    for (int32_t x = -2; x <= 2; x++)
        assert_ok(send_door(s, x));
    network_run(w, 10);
    for (int32_t x = -2; x <= 2; x++) {
        assert_int_equal(count_halves(w->world, x), x < 0 ? 2 : 0);
        assert_int_equal(count_halves(world_of(s), x), x < 0 ? 2 : 0);
    }
    network_close(w);
}

/* Each wall alone leaves a way out. */
TEST(edits_that_bury_a_player_only_together_are_refused)
{
    network *w = open_floor((fw_server_desc){.reach = 20});
    const endpoint *builder = network_join(w, (fw_client_desc){0});
    const endpoint *other = network_join(w, (fw_client_desc){0});
    const uint16_t stone = block_named(w->world, "stone");
    const fw_edit walls[] = {
        {FW_EDIT_FILL, .fill = {box_from(-2, FLOOR + 1, -2, 0, FLOOR + 6, 2), stone}},
        {FW_EDIT_FILL, .fill = {box_from(1, FLOOR + 1, -2, 2, FLOOR + 6, 2), stone}}};
    assert_int_equal(fw_client_edit_group(other->client, walls, 2, NULL, NULL), FW_ERROR_REFUSED);
    assert_ok(fw_server_move(w->server, self_of(builder)->id,
                             &(fw_mover){.position = {4.5, FLOOR + 1, 4.5}}, NULL));
    network_run(w, 20);
    assert_ok(fw_client_edit_group(builder->client, walls, 2, NULL, NULL));
    network_run(w, 10);
    assert_int_equal(stats_of(builder).refusals, 2);
    assert_contains(stats_of(builder).refusal, "bury");
    for (size_t i = 0; i < COUNT(walls); i++)
        assert_ok(fw_client_edit(builder->client, &walls[1 - i], NULL, NULL));
    network_run(w, 10);
    assert_int_equal(stats_of(builder).refused & 2, 0);
    network_close(w);
}

TEST(a_chest_comes_with_its_data_and_a_bad_group_changes_nothing)
{
    network *w = open_floor((fw_server_desc){.clients_write_data = true});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_block_place at = {2, FLOOR + 1, 0};
    fw_edit edits[FW_MAX_EDIT_GROUP + 1] = {
        {FW_EDIT_SET, .set = {at, block_named(w->world, "chest")}},
        {FW_EDIT_DATA, .data = {at, "key", 3, false}},
        {FW_EDIT_FELL, .fell = {1}}};
    fw_error error;
    assert_int_equal(fw_client_edit_group(s->client, edits, 3, NULL, &error),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "in a group");
    assert_int_equal(fw_client_edit_group(s->client, edits, COUNT(edits), NULL, NULL),
                     FW_ERROR_LIMIT);
    assert_int_equal(fw_client_edit_group(s->client, NULL, 2, NULL, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_true(stats_of(s).edits == 0 && fw_world_block(world_of(s), at) == FW_AIR);

    uint64_t number;
    assert_ok(fw_client_edit_group(s->client, edits, 2, &number, NULL));
    assert_int_equal(number, 2);
    network_run(w, 10);
    assert_string_equal(text_at(w->world, at), "key");

    for (int n = 0; n < FW_MAX_PENDING_EDITS - 1; n++)
        assert_ok(fw_client_edit(s->client, edits, NULL, NULL));
    assert_int_equal(send_door(s, 0), FW_ERROR_BUSY);
    assert_int_equal(count_halves(world_of(s), 0), 0);
    network_close(w);
}

TEST(a_group_that_is_too_long_ends_the_connection_and_is_not_made)
{
    network *w = open_floor((fw_server_desc){0});
    endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_edit dig = {FW_EDIT_SET, .set = {{2, FLOOR, 0}, FW_AIR}};
    for (int n = 0; n < FW_MAX_EDIT_GROUP; n++) {
        assert_ok(s->result);
        fwi_writer *out = fwi_connection_begin_message(&s->client->connection, FWI_MESSAGE_EDIT);
        fwi_put_count(out, 0);
        fwi_edit_write(&dig, out);
        fwi_put_count(out, 1);
        fwi_put_fixed(out, 0, 2); /* what it saw, and its number */
        fwi_connection_queue_message(&s->client->connection);
        network_run(w, 3);
    }
    assert_int_equal(s->result, FW_ERROR_REFUSED);
    assert_int_not_equal(fw_world_block(w->world, dig.set.place), FW_AIR);
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hook_cannot_split_a_door),
        cmocka_unit_test(the_rate_limit_cannot_split_a_door_and_counts_both_halves),
        cmocka_unit_test(edits_that_bury_a_player_only_together_are_refused),
        cmocka_unit_test(a_chest_comes_with_its_data_and_a_bad_group_changes_nothing),
        cmocka_unit_test(a_group_that_is_too_long_ends_the_connection_and_is_not_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
