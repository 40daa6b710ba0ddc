#include "net/client/game_state.h"

#include "base/error.h"

void fwi_game_init(fwi_game_state *game, const fw_client_desc *desc)
{
    game->events = (fwi_event_queue){.allocator = &desc->allocator, .logger = &desc->logger};
    game->pending.logger = &desc->logger;
    game->others.allocator = game->values.allocator = game->entities.allocator = &desc->allocator;
    fwi_exchange_init(&game->messages, &game->events);
}

void fwi_game_destroy(fwi_game_state *game)
{
    fwi_exchange_clear(&game->messages);
    fwi_known_values_clear(&game->values);
    fwi_events_destroy(&game->events);
    fwi_remote_entities_destroy(&game->entities);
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

static bool add_player_event(fwi_game_state *game, fw_event_kind kind, const fw_player *player,
                             const char *why)
{
    return fwi_events_add(&game->events, &(fw_event){.kind = kind, .player = *player, .why = why});
}

/* `refusal` is NULL if the edit with that index among the pending ones was made. */
static bool add_edit_event(fwi_game_state *game, size_t index, const char *refusal)
{
    const fw_event event = {.kind = refusal ? FW_EVENT_EDIT_REFUSED : FW_EVENT_EDIT_MADE,
                            .player = game->prediction.player,
                            .edit = *fwi_pending_at(&game->pending, index),
                            .edit_number = game->pending.answered + 1 + index,
                            .why = refusal};
    return fwi_events_add(&game->events, &event);
}

bool fwi_game_enter(fwi_game_state *game, const fw_player *player, uint64_t server_run)
{
    bool ok = true;
    for (size_t i = 0; i < fwi_pending_count(&game->pending); i++)
        ok &= add_edit_event(game, i, FWI_EDIT_LOST);
    fwi_known_values_clear(&game->values);
    game->clock = (fwi_followed_clock){0};
    game->is_in = true;
    fwi_prediction_enter(&game->prediction, player);
    fwi_pending_enter(&game->pending, server_run);
    game->drawn[0] = *player;
    return ok && add_player_event(game, FW_EVENT_JOINED, player, NULL);
}

static fw_result read_edit_status(fwi_game_state *game, fwi_reader *in, fw_error *error)
{
    const fw_result result = fwi_replicated_world_roll_back(&game->replica, error);
    const fwi_edit_status status = (fwi_edit_status)fwi_get_count(in, FWI_EDIT_STATUSES - 1);
    in->failed |= fwi_pending_count(&game->pending) == 0;
    if (result != FW_OK || in->failed)
        return result;
    const bool is_told = add_edit_event(game, 0, fwi_edit_refusal(status));
    fwi_pending_answer(&game->pending, fwi_edit_refusal(status));
    return is_told ? FW_OK : FWI_NO_MEMORY(error, "an event");
}

static fw_result read_player(fwi_game_state *game, fwi_reader *in, fw_error *error)
{
    fw_player left, joined;
    const fw_result result = fwi_remote_players_read_item(&game->others, in, &left, &joined, error);
    if (result != FW_OK || in->failed)
        return result;
    if (left.id)
        fwi_known_values_forget(&game->values, left.id);
    if ((left.id && !add_player_event(game, FW_EVENT_LEFT, &left, "it has left the server")) ||
        (joined.id && !add_player_event(game, FW_EVENT_JOINED, &joined, NULL)))
        return FWI_NO_MEMORY(error, "an event");
    return FW_OK;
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
        result = read_edit_status(game, in, error);
        break;
    case FWI_ITEM_SAVED:
        fwi_pending_read_saved(&game->pending, in);
        break;
    case FWI_ITEM_PLAYER:
        result = read_player(game, in, error);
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
    case FWI_ITEM_FRAGMENT:
        result = fwi_exchange_read_fragment(&game->messages, in, error);
        break;
    case FWI_ITEM_MESSAGE_RATES:
        fwi_exchange_read_rates(&game->messages, in);
        break;
    case FWI_ITEM_RECEIVED:
        fwi_exchange_read_received(&game->messages, in);
        break;
    case FWI_ITEM_VALUE:
        result = fwi_known_values_read_item(&game->values, game->prediction.player.id, in, error);
        break;
    case FWI_ITEM_CLOCK:
        fwi_followed_clock_read_item(&game->clock, in);
        break;
    case FWI_ITEM_GAIT:
        result = fwi_prediction_read_gait(&game->prediction, in, error);
        break;
    case FWI_ITEM_ENTITIES:
        result = fwi_remote_entities_read_item(&game->entities, game->replica.world, in, error);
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
    while (in->left > 0 && !in->failed && result == FW_OK) {
        result = read_item(game, in, out_start, error);
        if (game->events.bytes > game->replica.memory_mb * UINT64_C(1000000))
            result = FWI_FAIL(error, FW_ERROR_LIMIT, "the events exceed the limit of %u MB",
                              game->replica.memory_mb);
    }
    fwi_replicated_world_end_update(&game->replica, &game->pending);
    return result;
}

void fwi_game_read_datagram(fwi_game_state *game, fwi_reader *in)
{
    const uint64_t tick = fwi_get_count(in, FWI_MAX_TICK);
    const fw_vec3 origin = fwi_prediction_reconcile(&game->prediction, in);
    if (!in->failed)
        fwi_remote_players_read_states(&game->others, tick, origin, in);
}

void fwi_game_pass_time(fwi_game_state *game, double seconds)
{
    fwi_events_trim(&game->events);
    fwi_exchange_pass_time(&game->messages, seconds);
    fwi_followed_clock_pass_time(&game->clock, seconds);
}

fwi_moment fwi_game_moment(const fwi_game_state *game)
{
    const double seen = fwi_remote_players_time(&game->others);
    return (fwi_moment){game->prediction.input_count, (uint64_t)(1000 * seen + 0.5)};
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
    const fwi_edit_line line = fwi_edit_line_of(edit);
    if (line.count > FW_MAX_CLIENT_POINTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the line has %u points; the limit for a client is %d", line.count,
                        FW_MAX_CLIENT_POINTS);
    if (line.material && (!*line.material || strlen(line.material) >= FWI_MATERIAL_NAME_BYTES))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "there is no material \"%.80s\"",
                        line.material);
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
    fw_edit confined[FW_MAX_EDIT_GROUP];
    for (uint32_t i = 0; i < count; i++) {
        confined[i] = edits[i];
        fwi_edit_confine(game->replica.world, &confined[i]);
    }
    /* The server refuses a burying edit too, but by then prediction has pushed the player out. */
    result = fwi_prediction_check_edits(&game->prediction, confined, count, error);
    if (result == FW_OK)
        result = fw_world_edit(game->replica.world, confined, count, error);
    for (uint32_t i = 0; i < count && result == FW_OK; i++) {
        fwi_writer *message = fwi_connection_begin_message(connection, FWI_MESSAGE_EDIT);
        fwi_put_count(message, game->prediction.input_count);
        fwi_pending_add(&game->pending, game->replica.world, &confined[i], message);
        fwi_put_count(message, i + 1 < count);
        fwi_put_count(message, fwi_game_moment(game).seen_ms);
        fwi_put_count(message, game->pending.edits);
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
    fwi_remote_entities_interpolate(&game->entities, game->others.drawn_tick,
                                    game->others.latest_tick);
}

/* Without a connection nobody is there, so each JOINED gets its LEFT, as far as memory allows. */
static void leave(fwi_game_state *game, const char *why)
{
    fwi_exchange_clear(&game->messages);
    if (!game->is_in)
        return;
    game->is_in = false;
    for (uint32_t peer = 0; peer < game->others.end; peer++) {
        const fw_player *other = fwi_remote_player_at(&game->others, peer);
        if (other->id)
            (void)add_player_event(game, FW_EVENT_LEFT, other, why);
    }
    (void)add_player_event(game, FW_EVENT_LEFT, &game->prediction.player, why);
}

void fwi_game_suspend(fwi_game_state *game, const char *why)
{
    leave(game, why);
    fwi_replicated_world_disconnect(&game->replica, false);
    fwi_prediction_disconnect(&game->prediction);
    fwi_remote_players_clear(&game->others);
    fwi_remote_entities_clear(&game->entities);
    game->save_failing = false;
    game->drawn[0] = game->prediction.player;
    game->drawn_count = 1;
}

void fwi_game_end(fwi_game_state *game, const char *why)
{
    leave(game, why);
    fwi_replicated_world_disconnect(&game->replica, true);
    fwi_pending_abandon(&game->pending);
}
