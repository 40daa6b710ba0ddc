#include "net/server/world_parts.h"

#include "codec/description.h"
#include "codec/used_names.h"
#include "net/wire/fields.h"

void fwi_world_parts_init(fwi_world_parts *parts, const fw_allocator *allocator)
{
    const fwi_writer empty = {.allocator = allocator};
    *parts = (fwi_world_parts){.welcome = empty, .encoded = empty, .ends = empty};
}

void fwi_world_parts_destroy(fwi_world_parts *parts)
{
    ZSTD_freeCCtx(parts->compressor);
    fwi_writer_release(&parts->welcome);
    fwi_writer_release(&parts->encoded);
    fwi_writer_release(&parts->ends);
}

static fw_result add_part(void *user, const char *name, const void *bytes, size_t size,
                          fw_error *error)
{
    fwi_world_parts *parts = user;
    if (parts->count == FWI_MAX_PARTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the world has over %d parts, too many to send",
                        FWI_MAX_PARTS);
    uint8_t hash[FWI_KEY_BYTES];
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    fwi_put_text(&parts->welcome, name);
    fwi_put_count(&parts->welcome, size);
    fwi_put_bytes(&parts->welcome, hash, sizeof hash);

    fwi_writer message = {.allocator = parts->encoded.allocator};
    fwi_put_count(fwi_message_begin(&message, FWI_MESSAGE_PART), parts->count++);
    fwi_put_bytes(&message, bytes, size);
    fwi_message_encode(&message, parts->compressor, &parts->encoded);
    fwi_writer_release(&message);
    fwi_put_bytes(&parts->ends, &parts->encoded.size, sizeof parts->encoded.size);
    return FW_OK;
}

static fw_result add_placeholders(fwi_world_parts *parts, const fw_world *world, fw_error *error)
{
    fwi_writer list = {.allocator = parts->encoded.allocator};
    fwi_placeholders_write(world, &list);
    fw_result result = list.failed ? FWI_NO_MEMORY(error, "the world's parts") : FW_OK;
    if (result == FW_OK && list.size > 0)
        result = add_part(parts, FWI_PLACEHOLDERS_PART, list.buffer.data, list.size, error);
    fwi_writer_release(&list);
    return result;
}

fw_result fwi_world_parts_encode(fwi_world_parts *parts, const fw_world *world,
                                 const fw_server_desc *desc, fw_error *error)
{
    parts->compressor = ZSTD_createCCtx();
    if (!parts->compressor)
        return FWI_NO_MEMORY(error, "the server");
    const uint64_t fingerprint = fw_world_fingerprint(world);
    if (!fingerprint)
        return FWI_GENERATOR_FAILED(world, error);
    fwi_writer *welcome = fwi_message_begin(&parts->welcome, FWI_MESSAGE_WELCOME);
    fwi_put_fixed(welcome, fingerprint, 8);
    fwi_mover_desc_write(&desc->mover, welcome);
    fw_result result =
        fwi_description_write(world, desc->view, &(fwi_part_sink){add_part, parts}, error);
    if (result == FW_OK)
        result = add_placeholders(parts, world, error);
    if (welcome->failed || parts->encoded.failed || parts->ends.failed)
        return FWI_NO_MEMORY(error, "the world's parts");
    return result;
}

void fwi_world_parts_send_welcome(fwi_world_parts *parts, fwi_peer *peer)
{
    fwi_link_queue(&peer->link, &parts->welcome, parts->compressor);
}

void fwi_world_parts_read_request(const fwi_world_parts *parts, fwi_part_request *request,
                                  fwi_reader *in)
{
    const size_t size = (parts->count + 7) / 8;
    const uint8_t *bits = fwi_get_bytes(in, size);
    if (bits)
        memcpy(request->wanted, bits, size);
}

void fwi_world_parts_send(const fwi_world_parts *parts, fwi_part_request *request, fwi_peer *peer)
{
    const size_t *ends = parts->ends.buffer.data;
    for (; request->next < parts->count && !fwi_peer_window_is_full(peer); request->next++) {
        const uint32_t n = request->next;
        const size_t start = n ? ends[n - 1] : 0;
        if (request->wanted[n / 8] >> n % 8 & 1)
            fwi_link_queue_encoded(&peer->link, (const char *)parts->encoded.buffer.data + start,
                                   ends[n] - start);
    }
}
