#include "net/client/client_desc.h"

#include "base/error.h"
#include "base/memory.h"
#include "net/wire/text.h"

fw_result fwi_client_desc_resolve(const fw_client_desc *given, fw_client_desc *out, fw_error *error)
{
    *out = given ? *given : (fw_client_desc){0};
    out->name = out->name ? out->name : "player";
    out->memory_mb = out->memory_mb ? out->memory_mb : 2048;
    out->edit_distance = out->edit_distance == 0 ? 768 : out->edit_distance;
    out->cache_mb = out->cache_mb ? out->cache_mb : 512;
    out->rejoin_seconds = out->rejoin_seconds == 0 ? 30 : out->rejoin_seconds;
    if (out->local_server)
        out->transport = (fw_transport){0};
    else if (!out->transport.receive || !out->transport.send || !out->transport.drop)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a transport needs receive, send and drop");
    if (!fwi_allocator_is_valid(&out->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    if (!fwi_player_name_is_valid(out->name))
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
    if (out->attachment_size > 65536)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "attachment_size is %u; the limit is 65536",
                        out->attachment_size);
    if (out->key_folder && !*out->key_folder)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "key_folder is empty");
    return FW_OK;
}

enum { TEXT_COUNT = 5 };

static const char **text_at(fw_client_desc *desc, size_t index)
{
    const char **texts[TEXT_COUNT] = {&desc->name, &desc->password, &desc->cache_folder,
                                      &desc->key_folder, &desc->transport.address};
    return texts[index];
}

size_t fwi_client_desc_text_bytes(fw_client_desc desc)
{
    size_t size = 0;
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        const char *text = *text_at(&desc, i);
        size += text ? strlen(text) + 1 : 0;
    }
    return size;
}

void fwi_client_desc_copy_texts(fw_client_desc *desc, char *storage)
{
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        const char **text = text_at(desc, i);
        if (!*text)
            continue;
        const size_t size = strlen(*text) + 1;
        *text = memcpy(storage, *text, size);
        storage += size;
    }
}
