/* A client's way in, after the handshake: the world's parts, and the world. */
#include "net/client.h"

#include "codec/used_names.h"
#include "world/lifetime.h"

enum { LEAST_PART_BYTES = 2 + 1 + FWI_KEY_BYTES };

void fwi_joining_end(fw_client *client)
{
    for (uint32_t i = 0; i < client->part_count; i++)
        fwi_free(client->desc.allocator, client->parts[i].bytes);
    fwi_free(client->desc.allocator, client->parts);
    client->parts = NULL;
    client->part_count = 0;
}

static const fwi_part *find_part(const fw_client *client, const char *name)
{
    for (uint32_t i = 0; i < client->part_count; i++)
        if (strcmp(client->parts[i].name, name) == 0)
            return &client->parts[i];
    return NULL;
}

static fw_result size_part(void *user, const char *name, uint64_t *out_size, fw_error *error)
{
    const fwi_part *part = find_part(user, name);
    *out_size = part ? part->size : 0;
    return part ? FW_OK : FWI_FAIL(error, FW_ERROR_FORMAT, "its part %s is missing", name);
}

static fw_result read_part(void *user, const char *name, void *out, size_t size, fw_error *error)
{
    (void)error;
    if (size)
        memcpy(out, find_part(user, name)->bytes, size);
    return FW_OK;
}

/* The views of a client's world point to its areas, so these go only after the world. */
static void free_client(void *user)
{
    fw_client *client = user;
    fwi_areas_destroy(&client->areas);
    fwi_free(client->desc.allocator, client);
}

static void make_world(fw_client *client)
{
    const fw_client_desc *desc = &client->desc;
    fw_world_desc host = {
        .allocator = desc->allocator, .logger = desc->logger, .no_simd = desc->no_simd};
    host = desc->world ? *desc->world : host;
    host.undo_mb = UINT32_MAX; /* no predicted edit may be forgotten */
    fw_error cause;
    fw_result result = desc->world
                           ? fw_world_create(&host, &client->world, &cause)
                           : fwi_description_read(&(fwi_part_source){size_part, read_part, client},
                                                  &host, &client->world, &client->view, &cause);
    const fwi_part *placeholders = desc->world ? find_part(client, FWI_PLACEHOLDERS_PART) : NULL;
    if (result == FW_OK && placeholders && placeholders->size > 0)
        result = fwi_placeholders_read((fwi_reader){placeholders->bytes, placeholders->size, false},
                                       &client->world, &cause);
    if (client->world)
        fwi_world_set_owner(client->world,
                            (fwi_world_owner){"fw_client_destroy", free_client, client});
    if (result == FW_OK)
        result =
            fw_collider_create(client->world, &(fw_collider_desc){1}, &client->collider, &cause);
    if (result == FW_OK && !fwi_areas_attach(&client->areas, client->world))
        result = FWI_NO_MEMORY(&cause, "its views");
    if (result == FW_OK) {
        client->fingerprint = fw_world_fingerprint(client->world);
        return;
    }
    char plain[FWI_REASON_BYTES];
    fwi_copy_plain(cause.message, strlen(cause.message), plain, sizeof plain);
    fwi_client_fail(client, result, "cannot make the server's world: %s", plain);
}

static void say_ready(fw_client *client)
{
    if (!client->has_played)
        make_world(client);
    fwi_joining_end(client);
    if (client->result != FW_OK)
        return;
    fw_error cause;
    const fw_result result = fwi_mover_desc_check(client->collider, &client->mover, &cause);
    if (result != FW_OK)
        fwi_client_fail(client, result, "cannot move as the server's players do: %s",
                        cause.message);
    fwi_put_fixed(fwi_message_begin(&client->scratch, FWI_READY), client->fingerprint, 8);
    fwi_client_send(client);
    client->stats.progress = 1;
    client->phase = FWI_AWAITING_ENTRY;
}

static bool needs(const fw_client *client, const fwi_part *part)
{
    return !client->has_played &&
           (!client->desc.world || strcmp(part->name, FWI_PLACEHOLDERS_PART) == 0);
}

/* Returns the size of those that it needs. */
static uint64_t list_parts(fw_client *client, fwi_reader *in)
{
    uint64_t total = 0;
    while (in->left > 0 && !in->failed) {
        const char *name = fwi_get_text(in);
        const uint64_t size = fwi_get_count(in, FWI_MAX_PART_BYTES);
        const uint8_t *hash = fwi_get_bytes(in, FWI_KEY_BYTES);
        in->failed |=
            !*name || strlen(name) > FWI_MAX_PART_NAME || client->part_count == FWI_MOST_PARTS;
        if (in->failed)
            break;
        fwi_part *part = &client->parts[client->part_count++];
        memcpy(part->name, name, strlen(name));
        memcpy(part->hash, hash, FWI_KEY_BYTES);
        part->size = (size_t)size;
        total += needs(client, part) ? size : 0;
    }
    return total;
}

static void read_welcome(fw_client *client, fwi_reader *in)
{
    const fw_client_desc *desc = &client->desc;
    fwi_handshake_pin(client);
    /* At a first join the server compares the fingerprints, so that it can log a difference. */
    if (fwi_get_fixed(in, 8) != client->fingerprint && client->has_played)
        fwi_client_fail(client, FW_ERROR_MISMATCH,
                        "the server has another world now; join it afresh");
    client->mover = fwi_mover_desc_read(in);
    const size_t most = in->left / LEAST_PART_BYTES;
    client->parts =
        fwi_alloc_zeroed(&client->desc.allocator,
                         (most < FWI_MOST_PARTS ? most : FWI_MOST_PARTS) * sizeof(fwi_part));
    if (!client->parts) {
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the server's world");
        return;
    }
    const uint64_t total = list_parts(client, in);
    if (total > desc->memory_mb * UINT64_C(1000000))
        fwi_client_fail(client, FW_ERROR_LIMIT, "the server's world has %.0f MB; the limit is %u",
                        (double)total / 1e6, client->desc.memory_mb);
    if (in->failed || client->result != FW_OK)
        return;

    const char *address = desc->transport.address ? desc->transport.address : "";
    if (!desc->world && !client->has_played)
        fwi_part_cache_prepare(desc, *client->server_key ? client->server_key : address,
                               client->parts, client->part_count);
    uint8_t wanted[FWI_MOST_PARTS / 8] = {0};
    for (uint32_t i = 0; i < client->part_count; i++) {
        if (!needs(client, &client->parts[i]))
            continue;
        if (fwi_part_recall(&client->desc, &client->parts[i])) {
            client->stats.cached_bytes += client->parts[i].size;
            continue;
        }
        wanted[i / 8] |= (uint8_t)(1 << i % 8);
        client->missing_parts++;
        client->wanted_bytes += client->parts[i].size;
    }
    fwi_put_bytes(fwi_message_begin(&client->scratch, FWI_WANT), wanted,
                  (client->part_count + 7) / 8);
    fwi_client_send(client);
    client->phase = FWI_FETCHING;
}

static void read_one_part(fw_client *client, fwi_reader *in)
{
    fwi_part *part = &client->parts[fwi_get_count(in, client->part_count - 1)];
    const uint8_t *bytes = fwi_get_bytes(in, part->size);
    in->failed |= !bytes || part->bytes || !fwi_part_matches(part, bytes);
    if (in->failed)
        return;
    part->bytes = fwi_alloc(&client->desc.allocator, part->size);
    if (!part->bytes) {
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the server's world");
        return;
    }
    memcpy(part->bytes, bytes, part->size);
    fwi_part_keep(&client->desc, part);
    client->missing_parts--;
    client->stats.fetched_bytes += part->size;
    client->stats.progress =
        (double)client->stats.fetched_bytes / (double)(client->wanted_bytes + 1);
}

static void read_entry(fw_client *client, fwi_reader *in)
{
    fw_player *self = client->shown;
    self->id = (uint32_t)fwi_get_count(in, UINT32_MAX);
    self->mover = client->before = client->states[0] = fwi_mover_read(in);
    memcpy(self->name, client->desc.name, strlen(client->desc.name));
    memcpy(self->key, client->identity.key, sizeof self->key);
    fwi_input look = {0};
    const uint8_t *bytes = fwi_get_bytes(in, sizeof look);
    if (bytes)
        memcpy(&look, bytes, sizeof look);
    self->yaw = fwi_input_unpack(look).yaw;
    self->pitch = fwi_input_unpack(look).pitch;
    const uint64_t run = fwi_get_fixed(in, sizeof run);
    if (client->has_played)
        fwi_rejoining_enter(client, run == client->server_run);
    client->server_run = run;
    client->phase = FWI_CATCHING_UP;
}

void fwi_joining_message(fw_client *client, fwi_message_kind kind, fwi_reader *in)
{
    if (kind == FWI_WELCOME && client->phase == FWI_AWAITING_WELCOME)
        read_welcome(client, in);
    else if (kind == FWI_PART && client->phase == FWI_FETCHING)
        read_one_part(client, in);
    else if (kind == FWI_ENTER && client->phase == FWI_AWAITING_ENTRY)
        read_entry(client, in);
    else
        in->failed = true;
    if (client->phase == FWI_FETCHING && client->missing_parts == 0 && client->result == FW_OK &&
        !in->failed)
        say_ready(client);
}
