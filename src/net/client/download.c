#include "net/client/download.h"

#include "base/error.h"
#include "codec/used_names.h"

enum { MIN_LIST_ENTRY_BYTES = 2 + 1 + FWI_KEY_BYTES }; /* a name, a size and a hash */

void fwi_download_init(fwi_download *download, const fw_client_desc *desc)
{
    *download = (fwi_download){.desc = desc};
}

void fwi_download_release(fwi_download *download)
{
    const fw_allocator allocator = download->desc->allocator;
    for (uint32_t i = 0; i < download->count; i++)
        fwi_free(allocator, download->parts[i].bytes);
    fwi_free(allocator, download->parts);
    download->parts = NULL;
    download->count = 0;
}

static bool is_needed(const fwi_download *download, const fwi_part *part, bool has_world)
{
    return !has_world && (!download->desc->world || strcmp(part->name, FWI_PLACEHOLDERS_PART) == 0);
}

/* Returns the size of the parts that are needed. */
static uint64_t read_entries(fwi_download *download, bool has_world, fwi_reader *in)
{
    uint64_t total = 0;
    while (in->left > 0 && !in->failed) {
        const char *name = fwi_get_text(in);
        const uint64_t size = fwi_get_count(in, FWI_MAX_PART_BYTES);
        const uint8_t *hash = fwi_get_bytes(in, FWI_KEY_BYTES);
        in->failed |=
            !*name || strlen(name) > FWI_MAX_PART_NAME || download->count == FWI_MAX_PARTS;
        if (in->failed)
            break;
        fwi_part *part = &download->parts[download->count++];
        memcpy(part->name, name, strlen(name));
        memcpy(part->hash, hash, FWI_KEY_BYTES);
        part->size = (size_t)size;
        total += is_needed(download, part, has_world) ? size : 0;
    }
    return total;
}

static void request_uncached(fwi_download *download, bool has_world, fwi_writer *request)
{
    uint8_t wanted[FWI_MAX_PARTS / 8] = {0};
    for (uint32_t i = 0; i < download->count; i++) {
        fwi_part *part = &download->parts[i];
        if (!is_needed(download, part, has_world))
            continue;
        if (fwi_part_cache_load(download->desc, part)) {
            download->cached_bytes += part->size;
            continue;
        }
        wanted[i / 8] |= (uint8_t)(1 << i % 8);
        download->missing++;
        download->wanted_bytes += part->size;
    }
    fwi_put_bytes(request, wanted, (download->count + 7) / 8);
}

fw_result fwi_download_read_list(fwi_download *download, const char *server, bool has_world,
                                 fwi_reader *in, fwi_writer *request, fw_error *error)
{
    const fw_client_desc *desc = download->desc;
    const size_t most = in->left / MIN_LIST_ENTRY_BYTES;
    download->parts = fwi_alloc_zeroed(
        &desc->allocator, (most < FWI_MAX_PARTS ? most : FWI_MAX_PARTS) * sizeof(fwi_part));
    if (!download->parts)
        return FWI_NO_MEMORY(error, "the server's world");
    const uint64_t total = read_entries(download, has_world, in);
    if (total > desc->memory_mb * UINT64_C(1000000))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the server's world has %.0f MB; the limit is %u",
                        (double)total / 1e6, desc->memory_mb);
    if (in->failed)
        return FW_OK;
    if (!desc->world && !has_world)
        fwi_part_cache_prepare(desc, server, download->parts, download->count);
    request_uncached(download, has_world, request);
    return FW_OK;
}

fw_result fwi_download_read_part(fwi_download *download, fwi_reader *in, fw_error *error)
{
    fwi_part *part = &download->parts[fwi_get_count(in, download->count - 1)];
    const uint8_t *bytes = fwi_get_bytes(in, part->size);
    in->failed |= !bytes || part->bytes || !fwi_part_matches(part, bytes);
    if (in->failed)
        return FW_OK;
    part->bytes = fwi_alloc(&download->desc->allocator, part->size);
    if (!part->bytes)
        return FWI_NO_MEMORY(error, "the server's world");
    memcpy(part->bytes, bytes, part->size);
    fwi_part_cache_store(download->desc, part);
    download->missing--;
    download->fetched_bytes += part->size;
    download->progress = (double)download->fetched_bytes / (double)(download->wanted_bytes + 1);
    return FW_OK;
}

static const fwi_part *find_part(const fwi_download *download, const char *name)
{
    for (uint32_t i = 0; i < download->count; i++)
        if (strcmp(download->parts[i].name, name) == 0)
            return &download->parts[i];
    return NULL;
}

static fw_result size_part(void *user, const char *name, uint64_t *out_size, fw_error *error)
{
    const fwi_part *part = find_part(user, name);
    *out_size = part ? part->size : 0;
    return part ? FW_OK : FWI_FAIL(error, FW_ERROR_FORMAT, "its part %s is missing", name);
}

static fw_result copy_part(void *user, const char *name, void *out, size_t size, fw_error *error)
{
    (void)error;
    if (size)
        memcpy(out, find_part(user, name)->bytes, size);
    return FW_OK;
}

fw_result fwi_download_create_world(fwi_download *download, fw_world **out_world,
                                    fw_view_desc *out_view, fw_error *error)
{
    const fw_client_desc *desc = download->desc;
    fw_world_desc host = {
        .allocator = desc->allocator, .logger = desc->logger, .no_simd = desc->no_simd};
    host = desc->world ? *desc->world : host;
    host.undo_mb = UINT32_MAX; /* pending edits are rolled back through the undo history */
    fw_result result =
        desc->world ? fw_world_create(&host, out_world, error)
                    : fwi_description_read(&(fwi_part_source){size_part, copy_part, download},
                                           &host, out_world, out_view, error);
    const fwi_part *list = find_part(download, FWI_PLACEHOLDERS_PART);
    if (result == FW_OK && list && list->size > 0)
        result =
            fwi_placeholders_read((fwi_reader){list->bytes, list->size, false}, out_world, error);
    if (result == FW_OK)
        download->progress = 1;
    return result;
}
