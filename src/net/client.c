/* A client's life, its connection and its clock. */
#include "net/client.h"

#include "base/maths.h"
#include "os/path.h"
#include "world/lifetime.h"

#define DIALLING_SECONDS 5
#define REDIALLING_SECONDS 2 /* ENet waits ever longer between its own tries */

enum { MOST_EVENTS_PER_UPDATE = 4096 };

void fwi_client_fail(fw_client *client, fw_result result, const char *format, ...)
{
    if (client->result != FW_OK)
        return;
    client->result = result;
    client->stats.playing = false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(client->error.message, sizeof client->error.message, format, arguments);
    va_end(arguments);
}

void fwi_client_send(fw_client *client)
{
    fwi_stream_add(&client->link.outbox, &client->scratch, NULL);
}

static fw_result resolve(const fw_client_desc *given, fw_client_desc *out, fw_error *error)
{
    *out = given ? *given : (fw_client_desc){0};
    out->name = out->name ? out->name : "player";
    out->memory_mb = out->memory_mb ? out->memory_mb : 2048;
    out->edit_distance = out->edit_distance == 0 ? 768 : out->edit_distance;
    out->cache_mb = out->cache_mb ? out->cache_mb : 512;
    out->rejoin_seconds = out->rejoin_seconds == 0 ? 30 : out->rejoin_seconds;
    if (!out->transport.receive || !out->transport.send || !out->transport.drop)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a transport needs receive, send and drop");
    if (!fwi_allocator_is_valid(&out->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    if (!fwi_name_is_plain(out->name))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "a player's name is 1 to %d bytes of plain UTF-8, with no double quote, and "
            "no space at either end",
            FW_MAX_PLAYER_NAME);
    if (!(out->edit_distance >= 64 && out->edit_distance <= 1024))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "edit_distance is %g, but must be from 64 to 1024", out->edit_distance);
    if (!(out->rejoin_seconds > 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "rejoin_seconds must not be negative");
    if (out->key_folder && !*out->key_folder)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "key_folder is empty");
    if (sodium_init() < 0)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "libsodium cannot start");
    return FW_OK;
}

static fw_result load_identity(const char *folder, fwi_identity *out, fw_error *error)
{
    char path[FWI_PATH_BYTES];
    if (snprintf(path, sizeof path, "%s/player.key", folder) >= (int)sizeof path)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the path of the key folder is too long");
    return fwi_identity_load(path, out, error);
}

fw_result fw_client_create(const fw_client_desc *desc, fw_client **out_client, fw_error *error)
{
    *out_client = NULL;
    fw_client_desc own;
    fwi_identity identity = {0};
    fw_result result = resolve(desc, &own, error);
    if (result == FW_OK && own.key_folder)
        result = load_identity(own.key_folder, &identity, error);
    if (result != FW_OK)
        return result;
    const char **texts[] = {&own.name, &own.password, &own.cache_folder, &own.key_folder,
                            &own.transport.address};
    size_t size = sizeof(fw_client);
    for (size_t i = 0; i < FWI_COUNT(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    fw_client *client = *out_client = fwi_alloc_zeroed(&own.allocator, size);
    if (client)
        client->identity = identity;
    sodium_memzero(&identity, sizeof identity);
    if (!client)
        return FWI_NO_MEMORY(error, "the client");
    char *room = (char *)(client + 1);
    for (size_t i = 0; i < FWI_COUNT(texts); i++) {
        const size_t length = *texts[i] ? strlen(*texts[i]) + 1 : 0;
        *texts[i] = length ? memcpy(room, *texts[i], length) : NULL;
        room += length;
    }
    client->desc = own;
    client->scratch.allocator = &client->desc.allocator;
    fwi_link_init(&client->link, &client->desc.transport, 0, &client->desc.allocator);
    randombytes_buf(client->token, sizeof client->token);
    return FW_OK;
}

static void hang_up(fw_client *client)
{
    const fw_transport *transport = &client->desc.transport;
    if (client->hung_up)
        return;
    client->hung_up = true;
    if (client->link.sealed)
        fwi_link_send(&client->link, FWI_FAREWELL, "", 0);
    transport->drop(transport->user, 0);
    if (transport->flush)
        transport->flush(transport->user);
}

/* There will be no more connections. */
static void finish(fw_client *client)
{
    if (client->finished)
        return;
    client->finished = true;
    hang_up(client);
    fwi_rejoining_give_up(client, !client->server_gone);
    client->stats.interruption = NULL;
    client->stats.streaming = client->stats.save_failing = false;
    if (client->has_played)
        fwi_areas_set_served(&client->areas, UINT64_MAX);
}

/* The connection has ended for a reason that may pass. */
static void interrupt(fw_client *client, fw_result result, const char *why)
{
    client->server_gone = true;
    if (fwi_rejoining_begin(client, result, why))
        hang_up(client);
    else
        fwi_client_fail(client, result, "%s", why);
}

void fw_client_destroy(fw_client *client)
{
    if (!client)
        return;
    const fw_allocator allocator = client->desc.allocator;
    finish(client);
    fwi_joining_end(client);
    fwi_link_destroy(&client->link);
    fw_collider_destroy(client->collider);
    sodium_memzero(&client->identity, sizeof client->identity);
    if (client->desc.password) /* the client's own copy */
        sodium_memzero((char *)client->desc.password, strlen(client->desc.password));
    fwi_free(allocator, client->neighbours.data);
    fwi_free(allocator, client->scratch.buffer.data);
    fwi_free(allocator, client->unpacked.data);
    if (client->world)
        fwi_world_close(client->world);
    else
        fwi_free(allocator, client);
}

static void refused(fw_client *client, uint8_t kind, const uint8_t *text, size_t size)
{
    char why[FWI_REASON_BYTES];
    fwi_copy_plain(text, size, why, sizeof why);
    fw_error line;
    fwi_explain(&line, "%s: %s",
                client->phase == FWI_IN_PLAY ? "the server ended the connection"
                                             : "the server refused to let the client in",
                why);
    if (kind == FWI_INTERRUPTION)
        interrupt(client, FW_ERROR_REFUSED, line.message);
    else
        fwi_client_fail(client, kind == FWI_NAME_TAKEN ? FW_ERROR_BUSY : FW_ERROR_REFUSED, "%s",
                        line.message);
}

static void read_messages(fw_client *client)
{
    const size_t most = (size_t)fwi_min(FWI_MOST_FROM_SERVER, client->desc.memory_mb * 1e6);
    fwi_reader in;
    while (client->result == FW_OK && fwi_link_next(&client->link, most, &client->unpacked, &in) &&
           !client->link.broken) {
        const fwi_message_kind kind = (fwi_message_kind)fwi_get_count(&in, FWI_UPDATE);
        if (kind == FWI_UPDATE && client->phase >= FWI_CATCHING_UP)
            fwi_prediction_update(client, &in);
        else
            fwi_joining_message(client, kind, &in);
        if (!fwi_is_read_whole(&in))
            fwi_client_fail(client, FW_ERROR_NETWORK,
                            "the server sent a message that makes no sense");
    }
}

static void read_packet(fw_client *client, const uint8_t *packet, size_t size)
{
    const uint8_t kind = size ? packet[0] : 0;
    if (kind == FWI_REFUSAL && client->phase <= FWI_AWAITING_WELCOME) {
        const bool may_pass = packet[size - 1] == 0;
        refused(client, may_pass ? FWI_INTERRUPTION : kind, packet + 1, size - 1 - may_pass);
        return;
    }
    if (kind == FWI_CHALLENGE && client->phase == FWI_AWAITING_CHALLENGE) {
        fwi_handshake_challenge(client, (fwi_reader){packet + 1, size - 1, false});
        client->silence = 0;
        return;
    }
    fwi_reader in = fwi_link_open(&client->link, packet, size, client->room);
    if (in.failed && kind == FWI_DATAGRAM)
        return;
    client->silence = 0;
    if (!in.failed && kind == FWI_FRAME)
        read_messages(client);
    else if (!in.failed && kind >= FWI_FAREWELL)
        refused(client, kind, in.bytes, in.left);
    else if (!in.failed && client->phase >= FWI_CATCHING_UP)
        fwi_prediction_snapshot(client, &in);
    if (in.failed)
        fwi_client_fail(client, FW_ERROR_NETWORK, "the server sent a message that is damaged");
}

static bool is_connected(const fw_client *client)
{
    return client->result == FW_OK && client->phase != FWI_PAUSING;
}

static void receive(fw_client *client)
{
    const fw_transport *transport = &client->desc.transport;
    fw_peer_event event;
    for (int n = 0; n < MOST_EVENTS_PER_UPDATE && is_connected(client) &&
                    transport->receive(transport->user, &event);
         n++) {
        if (event.kind == FW_PEER_CONNECTED && client->phase == FWI_DIALLING) {
            fwi_handshake_hello(client);
        } else if (event.kind == FW_PEER_MESSAGE) {
            read_packet(client, event.bytes, event.size);
        } else {
            client->hung_up = event.kind == FW_PEER_DISCONNECTED;
            client->silence = INFINITY;
            break;
        }
    }
    if (!is_connected(client))
        return;
    if (client->phase == FWI_DIALLING &&
        client->silence > (client->has_played ? REDIALLING_SECONDS : DIALLING_SECONDS))
        interrupt(client, FW_ERROR_NETWORK, "no server answers");
    else if (client->silence > FWI_SILENCE_SECONDS + 1) /* the server gives its own reason first */
        interrupt(client, FW_ERROR_NETWORK, "the connection to the server was lost");
}

static void send_areas(fw_client *client)
{
    fwi_area areas[FWI_MOST_AREAS];
    uint32_t count;
    const uint64_t revision = fwi_areas_collect(&client->areas, areas, FWI_MOST_AREAS, &count);
    if (revision == client->sent_areas)
        return;
    fwi_put_count(fwi_message_begin(&client->scratch, FWI_AREAS), client->sent_areas = revision);
    for (uint32_t i = 0; i < count; i++)
        fwi_area_write(&areas[i], &client->scratch);
    fwi_client_send(client);
}

/* Each has all the inputs that are not yet dealt with, so a lost one needs no asking for. */
static void send_datagram(fw_client *client)
{
    fwi_writer *out = fwi_message_begin(&client->scratch, 0);
    fwi_put_count(out, client->link.bytes_in);
    fwi_put_count(out, client->inputs_done);
    fwi_put_count(out, client->input_count - client->inputs_done);
    for (uint64_t n = client->inputs_done + 1; n <= client->input_count; n++)
        fwi_put_bytes(out, &client->inputs[n % FWI_MOST_INPUTS], sizeof(fwi_input));
    if (!out->failed)
        fwi_link_send(&client->link, FWI_DATAGRAM, out->buffer.data, out->size);
}

static void act(fw_client *client, const fw_client_input *input, double seconds)
{
    const fw_client_input still = {.yaw = client->shown->yaw, .pitch = client->shown->pitch};
    input = input ? input : &still;
    client->jump |= input->mover.jump;
    client->time = fwi_min(client->time + seconds, 1);
    const bool due = client->time >= FWI_STEP_SECONDS - 1e-9;
    while (client->time >= FWI_STEP_SECONDS - 1e-9) {
        client->time -= FWI_STEP_SECONDS;
        fwi_prediction_step(client, input);
    }
    if (client->phase >= FWI_AWAITING_ENTRY && (due || client->sent_areas == 0))
        send_areas(client);
    if (due || client->phase != FWI_IN_PLAY) /* a packet for each frame would look like a flood */
        fwi_link_pump(&client->link, UINT64_MAX);
    if (due && client->phase >= FWI_AWAITING_WELCOME) /* which may be longer than the window */
        send_datagram(client);
    if (client->phase == FWI_IN_PLAY) {
        fwi_prediction_show(client, seconds);
        fwi_neighbours_show(client, seconds);
    }
}

fw_result fw_client_update(fw_client *client, const fw_client_input *input, double seconds,
                           fw_error *error)
{
    const fw_transport *transport = &client->desc.transport;
    seconds = fwi_clamp(seconds, 0, 1); /* a stall of its own is no silence of the server's */
    client->silence += seconds;
    if (client->result == FW_OK)
        fwi_rejoining_update(client, seconds);
    if (is_connected(client))
        receive(client);
    if (is_connected(client))
        act(client, input, seconds);
    if (client->link.inbox.failed || client->link.outbox.failed)
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the connection");
    if (is_connected(client) && client->link.broken)
        interrupt(client, FW_ERROR_NETWORK, "the connection to the server was lost");
    if (is_connected(client) && transport->flush)
        transport->flush(transport->user);
    if (client->result != FW_OK) {
        finish(client);
        return FWI_FAIL(error, client->result, "%s", client->error.message);
    }
    client->stats.streaming = !client->has_played || !fwi_areas_are_served(&client->areas);
    return FW_OK;
}

const fw_world *fw_client_world(const fw_client *client)
{
    return client->has_played ? client->world : NULL;
}

const fw_view_desc *fw_client_view_description(const fw_client *client)
{
    return client->has_played ? &client->view : NULL;
}

const fw_player *fw_client_players(const fw_client *client, size_t *out_count)
{
    *out_count = client->shown_count;
    return client->shown;
}

fw_client_stats fw_client_statistics(const fw_client *client)
{
    return client->stats;
}
