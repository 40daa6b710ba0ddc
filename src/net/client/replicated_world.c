#include "net/client/replicated_world.h"

#include "base/error.h"
#include "codec/differences.h"
#include "net/wire/fields.h"
#include "net/wire/record_keys.h"
#include "world/lifetime.h"

/* The world's views point to its areas, and a careless host may keep a view beyond the client. */
typedef struct owned_areas {
    fwi_areas areas;
    fw_allocator allocator;
} owned_areas;

static void free_areas(void *user)
{
    owned_areas *owned = user;
    fwi_areas_destroy(&owned->areas);
    fwi_free(owned->allocator, owned);
}

fw_result fwi_replicated_world_adopt(fwi_replicated_world *replica, fw_world *world,
                                     const fw_view_desc *view, uint32_t memory_mb, fw_error *error)
{
    replica->world = world;
    replica->view = *view;
    replica->fingerprint = fw_world_fingerprint(world);
    replica->memory_mb = memory_mb;
    if (!replica->fingerprint)
        return FWI_GENERATOR_FAILED(world, error);
    (void)fwi_replication_rewind(fwi_replication_begin(world)); /* this makes it a replica */
    fwi_replication_end(world);
    const fw_allocator *allocator = &fw_world_description(world)->allocator;
    owned_areas *owned = fwi_alloc_zeroed(allocator, sizeof *owned);
    if (!owned)
        return FWI_NO_MEMORY(error, "its views");
    owned->allocator = *allocator;
    replica->areas = &owned->areas;
    fwi_world_set_owner(world, (fwi_world_owner){"fw_client_destroy", free_areas, owned});
    return fwi_areas_attach(replica->areas, world) ? FW_OK : FWI_NO_MEMORY(error, "its views");
}

void fwi_replicated_world_destroy(fwi_replicated_world *replica)
{
    if (replica->world)
        fwi_world_close(replica->world);
}

void fwi_replicated_world_begin_update(fwi_replicated_world *replica)
{
    replica->last_key = (fwi_record_key){0};
    replica->rolled_back = false;
    replica->draft = fwi_replication_begin(replica->world);
}

void fwi_replicated_world_end_update(fwi_replicated_world *replica,
                                     const fwi_pending_edits *pending)
{
    /* An edit that fails here will be refused by the server too. */
    for (size_t i = 0; replica->rolled_back && i < fwi_pending_count(pending); i++)
        (void)fw_world_edit(replica->draft, fwi_pending_at(pending, i), 1, NULL);
    fwi_replication_end(replica->world);
}

fw_result fwi_replicated_world_roll_back(fwi_replicated_world *replica, fw_error *error)
{
    if (replica->rolled_back)
        return FW_OK;
    replica->rolled_back = true;
    return fwi_replication_rewind(replica->world) ? FW_OK
                                                  : FWI_NO_MEMORY(error, "the server's edits");
}

static fw_result apply_difference(fwi_replicated_world *replica, fwi_record_key key, fwi_reader *in,
                                  fw_error *error)
{
    fw_world *world = replica->world;
    fwi_record before;
    fwi_words *words;
    (void)fwi_replication_read(world, key, &before);
    fw_result result = fwi_difference_read(world, &before, in, &words);
    fwi_words_release(&fw_world_description(world)->allocator, before.words);
    if (result == FW_OK && !fwi_replication_put(world, key, words))
        result = FW_ERROR_OUT_OF_MEMORY;
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_NO_MEMORY(error, "the server's edits");
    if (result != FW_OK) {
        replica->desynced = true;
        return FWI_FAIL(error, FW_ERROR_NETWORK, "the edits here no longer match the server's");
    }
    if (fw_world_edit_statistics(world).resident_bytes > replica->memory_mb * UINT64_C(1000000))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the server's edits exceed the limit of %u MB",
                        replica->memory_mb);
    return FW_OK;
}

fw_result fwi_replicated_world_read_record(fwi_replicated_world *replica, fwi_item_kind kind,
                                           fwi_reader *in, fw_error *error)
{
    const fw_result result = fwi_replicated_world_roll_back(replica, error);
    const fwi_record_key key = fwi_key_read(replica->world, &replica->last_key, in);
    if (result != FW_OK || in->failed)
        return result;
    if (kind == FWI_ITEM_RECORD)
        return apply_difference(replica, key, in, error);
    return fwi_replication_forget(replica->world, key) ? FW_OK
                                                       : FWI_NO_MEMORY(error, "the server's edits");
}

void fwi_replicated_world_send_areas(fwi_replicated_world *replica, fwi_connection *connection)
{
    fwi_area areas[FWI_MAX_AREAS];
    uint32_t count;
    const uint64_t revision = fwi_areas_collect(replica->areas, areas, FWI_MAX_AREAS, &count);
    if (revision == replica->sent_areas)
        return;
    replica->sent_areas = revision;
    fwi_writer *out = fwi_connection_begin_message(connection, FWI_MESSAGE_AREAS);
    fwi_put_count(out, revision);
    for (uint32_t i = 0; i < count; i++)
        fwi_area_write(&areas[i], out);
    fwi_connection_queue_message(connection);
}

static void set_served(fwi_replicated_world *replica, uint64_t revision)
{
    replica->served_areas = revision;
    fwi_areas_set_served(replica->areas, revision);
}

void fwi_replicated_world_read_served(fwi_replicated_world *replica, fwi_reader *in)
{
    set_served(replica, fwi_get_count(in, replica->sent_areas));
}

bool fwi_replicated_world_is_streaming(const fwi_replicated_world *replica)
{
    fwi_area areas[FWI_MAX_AREAS];
    uint32_t count;
    return replica->served_areas < fwi_areas_collect(replica->areas, areas, FWI_MAX_AREAS, &count);
}

void fwi_replicated_world_disconnect(fwi_replicated_world *replica, bool for_good)
{
    replica->sent_areas = 0;
    set_served(replica, for_good ? UINT64_MAX : 0);
}
