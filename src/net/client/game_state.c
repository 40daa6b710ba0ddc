#include "net/client/game_state.h"

#include "base/error.h"

#define MAX_TICK (UINT64_C(1) << 48) /* so that a double holds any tick exactly */

void fwi_game_init(fwi_game_state *game, const fw_client_desc *desc)
{
    game->pending.logger = &desc->logger;
    game->others.allocator = &desc->allocator;
}

void fwi_game_destroy(fwi_game_state *game)
{
    fwi_remote_players_destroy(&game->others);
    fwi_prediction_destroy(&game->prediction);
    fwi_replicated_world_destroy(&game->replica);
}

fw_result fwi_game_set_world(fwi_game_state *game, fw_world *world, const fw_view_desc *view,
                             uint32_t memory_mb, fw_error *error)
{
    const fw_result result =
        fwi_replicated_world_adopt(&game->replica, world, view, memory_mb, error);
    return result == FW_OK ? fwi_prediction_set_world(&game->prediction, world, error) : result;
}

void fwi_game_enter(fwi_game_state *game, const fw_player *player, uint64_t server_run)
{
    fwi_prediction_enter(&game->prediction, player);
    fwi_pending_enter(&game->pending, server_run);
    game->drawn[0] = *player;
}

static fw_result read_item(fwi_game_state *game, fwi_reader *in, bool *out_start, fw_error *error)
{
    const fwi_item_kind kind = (fwi_item_kind)fwi_get_count(in, FWI_LAST_ITEM);
    fw_result result = FW_OK;
    switch (kind) {
    case FWI_ITEM_RECORD:
    case FWI_ITEM_FORGET:
        result = fwi_replicated_world_read_record(&game->replica, kind, in, error);
        break;
    case FWI_ITEM_EDIT_STATUS:
        result = fwi_replicated_world_roll_back(&game->replica, error);
        if (result == FW_OK)
            fwi_pending_read_status(&game->pending, in);
        break;
    case FWI_ITEM_SAVED:
        fwi_pending_read_saved(&game->pending, in);
        break;
    case FWI_ITEM_PLAYER:
        result = fwi_remote_players_read_item(&game->others, in, error);
        break;
    case FWI_ITEM_START:
        *out_start = true;
        game->drawn_count = game->drawn_count ? game->drawn_count : 1;
        break;
    case FWI_ITEM_SERVED:
        fwi_replicated_world_read_served(&game->replica, in);
        break;
    case FWI_ITEM_SAVE_FAILING:
        game->save_failing = fwi_get_count(in, 1);
        break;
    default:
        in->failed = true;
    }
    return result;
}

fw_result fwi_game_read_update(fwi_game_state *game, fwi_reader *in, bool *out_start,
                               fw_error *error)
{
    fw_result result = FW_OK;
    fwi_replicated_world_begin_update(&game->replica);
    while (in->left > 0 && !in->failed && result == FW_OK)
        result = read_item(game, in, out_start, error);
    fwi_replicated_world_end_update(&game->replica, &game->pending);
    return result;
}

void fwi_game_read_datagram(fwi_game_state *game, fwi_reader *in)
{
    const uint64_t tick = fwi_get_count(in, MAX_TICK);
    const fw_vec3 origin = fwi_prediction_reconcile(&game->prediction, in);
    if (!in->failed)
        fwi_remote_players_read_states(&game->others, tick, origin, in);
}

static fw_result check_sendable(const fw_edit *edit, bool is_grouped, fw_error *error)
{
    if (!edit || edit->kind == FW_EDIT_STAMP || edit->kind == FW_EDIT_WRITE)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a client sends any edit but a stamp or an array");
    if (is_grouped && !fwi_edit_can_be_grouped(edit))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "edits in a group can only set blocks, fill boxes and write data");
    if (edit->kind == FW_EDIT_DATA && edit->data.is_private)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "only the server can set private data");
    if (edit->kind == FW_EDIT_DATA && edit->data.size > FW_MAX_CLIENT_DATA)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the data has %u bytes; the limit for a client is %d", edit->data.size,
                        FW_MAX_CLIENT_DATA);
    return FW_OK;
}

fw_result fwi_game_edit(fwi_game_state *game, fwi_connection *connection, const fw_edit *edits,
                        uint32_t count, fw_error *error)
{
    if (count > FW_MAX_EDIT_GROUP)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the group has %u edits; the limit is %d", count,
                        FW_MAX_EDIT_GROUP);
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < count && result == FW_OK; i++)
        result = check_sendable(edits ? &edits[i] : NULL, count > 1, error);
    if (result != FW_OK || count == 0)
        return result;
    if (fwi_pending_count(&game->pending) + count > FW_MAX_PENDING_EDITS)
        return FWI_FAIL(error, FW_ERROR_BUSY, "%u edits await the server already",
                        (uint32_t)fwi_pending_count(&game->pending));
    /* The server refuses a burying edit too, but by then prediction has pushed the player out. */
    result = fwi_prediction_check_edits(&game->prediction, edits, count, error);
    if (result == FW_OK)
        result = fw_world_edit(game->replica.world, edits, count, error);
    for (uint32_t i = 0; i < count && result == FW_OK; i++) {
        fwi_writer *message = fwi_connection_begin_message(connection, FWI_MESSAGE_EDIT);
        fwi_put_count(message, game->prediction.input_count);
        fwi_pending_add(&game->pending, game->replica.world, &edits[i], message);
        fwi_put_count(message, i + 1 < count);
        fwi_connection_queue_message(connection);
    }
    return result;
}

void fwi_game_interpolate(fwi_game_state *game, double fraction, double seconds)
{
    fwi_prediction_interpolate(&game->prediction, fraction, seconds);
    game->drawn[0] = game->prediction.player;
    game->drawn_count = 1 + fwi_remote_players_interpolate(&game->others, seconds, game->drawn + 1,
                                                           FWI_COUNT(game->drawn) - 1);
}

void fwi_game_suspend(fwi_game_state *game)
{
    fwi_replicated_world_disconnect(&game->replica, false);
    fwi_prediction_disconnect(&game->prediction);
    fwi_remote_players_clear(&game->others);
    game->save_failing = false;
    game->drawn[0] = game->prediction.player;
    game->drawn_count = 1;
}

void fwi_game_end(fwi_game_state *game)
{
    fwi_replicated_world_disconnect(&game->replica, true);
    fwi_pending_abandon(&game->pending);
}
