#include "net/client/joining.h"

#include "base/error.h"
#include "net/wire/fields.h"
#include "net/wire/text.h"

fw_result fwi_joining_init(fwi_joining *joining, const fw_client_desc *desc,
                           fwi_connection *connection, fwi_game_state *game, fw_error *error)
{
    joining->desc = desc;
    joining->connection = connection;
    joining->game = game;
    joining->phase = FWI_JOIN_CONNECTING;
    fwi_download_init(&joining->download, desc);
    return fwi_handshake_init(&joining->handshake, desc, error);
}

void fwi_joining_destroy(fwi_joining *joining)
{
    fwi_download_release(&joining->download);
    fwi_handshake_destroy(&joining->handshake);
}

fw_result fwi_joining_connected(fwi_joining *joining, fw_error *error)
{
    joining->phase = FWI_JOIN_AWAITING_CHALLENGE;
    fwi_connection_reset_silence(joining->connection);
    return fwi_handshake_send_hello(&joining->handshake, joining->connection, error);
}

fw_result fwi_joining_read_challenge(fwi_joining *joining, fwi_reader in, fw_error *error)
{
    joining->phase = FWI_JOIN_AWAITING_WELCOME;
    fwi_connection_reset_silence(joining->connection);
    return fwi_handshake_read_challenge(&joining->handshake, joining->connection, in,
                                        joining->has_played, error);
}

static fw_result read_welcome(fwi_joining *joining, fwi_reader *in, fw_error *error)
{
    fwi_handshake_pin_server(&joining->handshake);
    /* At a first join the server compares the fingerprints, so that it can log a difference. */
    if (fwi_get_fixed(in, 8) != joining->game->replica.fingerprint && joining->has_played)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "the server has another world now; join it afresh");
    joining->mover = fwi_mover_desc_read(in);

    const char *key = joining->handshake.server_key, *address = joining->desc->transport.address;
    const char *server = *key || !address ? key : address;
    fwi_writer *request = fwi_connection_begin_message(joining->connection, FWI_MESSAGE_WANT);
    const fw_result result =
        fwi_download_read_list(&joining->download, server, joining->has_played, in, request, error);
    if (result == FW_OK && !in->failed) {
        fwi_connection_queue_message(joining->connection);
        joining->phase = FWI_JOIN_DOWNLOADING;
    }
    return result;
}

static fw_result create_world(fwi_joining *joining, fw_error *error)
{
    fw_world *world = NULL;
    fw_view_desc view = {0};
    fw_error cause;
    fw_result result = fwi_download_create_world(&joining->download, &world, &view, &cause);
    if (result == FW_OK)
        result = fwi_game_set_world(joining->game, world, &view, joining->desc->memory_mb, &cause);
    else
        fw_world_destroy(world);
    if (result == FW_OK)
        return FW_OK;
    char why[FWI_REASON_BYTES];
    fwi_text_sanitize(cause.message, strlen(cause.message), why, sizeof why);
    return FWI_FAIL(error, result, "cannot make the server's world: %s", why);
}

static fw_result finish_download(fwi_joining *joining, fw_error *error)
{
    fw_result result = joining->has_played ? FW_OK : create_world(joining, error);
    fwi_download_release(&joining->download);
    if (result == FW_OK)
        result = fwi_prediction_set_mover(&joining->game->prediction, &joining->mover, error);
    if (result != FW_OK)
        return result;
    fwi_put_fixed(fwi_connection_begin_message(joining->connection, FWI_MESSAGE_READY),
                  joining->game->replica.fingerprint, 8);
    fwi_connection_queue_message(joining->connection);
    joining->phase = FWI_JOIN_AWAITING_ENTRY;
    return FW_OK;
}

static fw_result read_entry(fwi_joining *joining, fwi_reader *in, fw_error *error)
{
    fw_player player = {.id = (uint32_t)fwi_get_count(in, UINT32_MAX)};
    player.mover = fwi_mover_read(in);
    memcpy(player.name, joining->desc->name, strlen(joining->desc->name));
    memcpy(player.key, joining->handshake.identity.key, sizeof player.key);
    fwi_input look = {0};
    const uint8_t *bytes = fwi_get_bytes(in, sizeof look);
    if (bytes)
        memcpy(&look, bytes, sizeof look);
    player.yaw = fwi_input_unpack(look).yaw;
    player.pitch = fwi_input_unpack(look).pitch;
    joining->phase = FWI_JOIN_AWAITING_START;
    return fwi_game_enter(joining->game, &player, fwi_get_fixed(in, 8))
               ? FW_OK
               : FWI_NO_MEMORY(error, "an event");
}

fw_result fwi_joining_read_message(fwi_joining *joining, fwi_message_kind kind, fwi_reader *in,
                                   fw_error *error)
{
    fw_result result = FW_OK;
    if (kind == FWI_MESSAGE_WELCOME && joining->phase == FWI_JOIN_AWAITING_WELCOME)
        result = read_welcome(joining, in, error);
    else if (kind == FWI_MESSAGE_PART && joining->phase == FWI_JOIN_DOWNLOADING)
        result = fwi_download_read_part(&joining->download, in, error);
    else if (kind == FWI_MESSAGE_ENTER && joining->phase == FWI_JOIN_AWAITING_ENTRY)
        result = read_entry(joining, in, error);
    else
        in->failed = true;
    if (result == FW_OK && !in->failed && joining->phase == FWI_JOIN_DOWNLOADING &&
        joining->download.missing == 0)
        result = finish_download(joining, error);
    return result;
}

void fwi_joining_finish(fwi_joining *joining)
{
    joining->phase = FWI_JOIN_PLAYING;
    joining->has_played = true;
}

void fwi_joining_disconnect(fwi_joining *joining)
{
    joining->phase = FWI_JOIN_DISCONNECTED;
    fwi_download_release(&joining->download);
    fwi_connection_close(joining->connection);
}

void fwi_joining_reconnect(fwi_joining *joining)
{
    if (fwi_connection_reopen(joining->connection))
        joining->phase = FWI_JOIN_CONNECTING;
}
