#include "net/server/entities/storage.h"

#include "base/error.h"
#include "net/server/entities/stored_entity.h"

#include <time.h>

#define NEXT_ID_KEY "farwood.entities.next"
#define ROAMERS_KEY "farwood.entities.awake"

enum { IDS_PER_MILLISECOND = 1024, PREFETCHED_MEMBERS = 16 };

typedef struct square_key {
    char text[48];
} square_key;

static square_key key_of_square(const fwi_entity_table *table, const fwi_square *square)
{
    square_key key = {ROAMERS_KEY};
    if (square != &table->roamers)
        (void)snprintf(key.text, sizeof key.text, "farwood.entities.%ld.%ld", (long)square->x,
                       (long)square->z);
    return key;
}

static void warn_of_loss(const fwi_entity_storage *storage, const char *what, const char *key,
                         const fw_error *cause)
{
    fw_error line;
    fwi_explain(&line, "%s under %s cannot be loaded: %s", what, key, cause->message);
    fwi_warn(storage->logger, &line);
}

/* A value that is missing or damaged reads as empty. */
static fw_result get_value(fwi_entity_storage *storage, const char *key, fwi_reader *out,
                           fw_error *error)
{
    const fw_storage *from = storage->storage;
    fwi_buffer *buffer = &storage->bytes.buffer;
    size_t size = 0;
    fw_error cause = {0};
    fw_result result = from->get(from->user, key, NULL, 0, &size, &cause);
    if (result == FW_OK)
        result = fwi_reserve(storage->bytes.allocator, buffer, size + 1)
                     ? from->get(from->user, key, buffer->data, size, &size, &cause)
                     : FWI_NO_MEMORY(&cause, "saved entities");
    *out = (fwi_reader){buffer->data, result == FW_OK ? size : 0, false};
    if (result == FW_ERROR_FORMAT)
        warn_of_loss(storage, "the value", key, &cause);
    if (result == FW_OK || result == FW_ERROR_NOT_FOUND || result == FW_ERROR_FORMAT)
        return FW_OK;
    return FWI_FAIL(error, result, "%s", cause.message);
}

static bool belongs_in(const fwi_entity_table *table, const fwi_square *square,
                       const fwi_entity *entity)
{
    return entity->never_sleeps ? square == &table->roamers
                                : square != &table->roamers &&
                                      square->x == fwi_square_number(entity->state.position.x) &&
                                      square->z == fwi_square_number(entity->state.position.z);
}

static fw_result load_next(fwi_entity_table *table, fwi_square *square, fwi_reader *in,
                           fw_error *error)
{
    fwi_entity *entity;
    fw_result result = fwi_stored_entity_read(table->world, in, &entity, error);
    if (result != FW_OK)
        return result;
    /* A load that failed halfway has added it, or a repair has kept an older square with it. */
    if (fwi_entity_find(table, entity->id)) {
        fwi_entity_destroy(entity, table->allocator);
        fwi_square_store_next(table, square);
        return FW_OK;
    }
    result = fwi_entity_insert(table, entity, false, error);
    if (result != FW_OK)
        return result == FW_ERROR_INVALID_ARGUMENT ? FW_ERROR_FORMAT : result;
    if (!belongs_in(table, square, entity)) { /* memory ran out as it crossed a border */
        fwi_square_store_next(table, square);
        fwi_entity_store_next(table, entity);
    }
    return FW_OK;
}

fw_result fwi_square_load(fwi_entity_storage *storage, fwi_entity_table *table, fwi_square *square,
                          fw_error *error)
{
    if (square->loaded || !storage->storage) {
        square->loaded = true;
        return FW_OK;
    }
    const square_key key = key_of_square(table, square);
    fwi_reader in;
    fw_result result = get_value(storage, key.text, &in, error);
    while (result == FW_OK && in.left > 0) {
        fw_error cause;
        const fw_result outcome = load_next(table, square, &in, &cause);
        if (outcome == FW_ERROR_FORMAT)
            warn_of_loss(storage, "an entity", key.text, &cause);
        else if (outcome != FW_OK)
            result = FWI_FAIL(error, outcome, "%s", cause.message);
    }
    square->loaded = result == FW_OK;
    return result;
}

/*
 * A stored count alone would repeat the ids that were given out after the last commit, or after a
 * backup was made. No server adds entities faster than this rises.
 */
static fw_entity_id id_from_the_time(void)
{
    struct timespec now;
    if (timespec_get(&now, TIME_UTC) != TIME_UTC || now.tv_sec <= 0)
        return 1;
    const uint64_t milliseconds = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    return milliseconds * IDS_PER_MILLISECOND % (FWI_END_OF_ENTITY_IDS / 2) + 1;
}

fw_result fwi_entity_storage_start(fwi_entity_storage *storage, fwi_entity_table *table,
                                   fw_error *error)
{
    if (!storage->storage)
        return FW_OK;
    fwi_reader in;
    const fw_result result = get_value(storage, NEXT_ID_KEY, &in, error);
    const fw_entity_id stored = fwi_get_count(&in, FWI_END_OF_ENTITY_IDS / 2);
    const fw_entity_id timed = id_from_the_time();
    table->next_id = storage->stored_next_id = stored > timed ? stored : timed;
    return result == FW_OK ? fwi_square_load(storage, table, &table->roamers, error) : result;
}

static fw_result put_bytes(fwi_entity_storage *storage, const char *key, fw_error *error)
{
    const fwi_writer *bytes = &storage->bytes;
    if (bytes->failed)
        return FWI_NO_MEMORY(error, "saved entities");
    return storage->storage->put(storage->storage->user, key,
                                 bytes->size ? bytes->buffer.data : NULL, bytes->size, error);
}

static fw_result put_square(fwi_entity_storage *storage, const fwi_entity_table *table,
                            const fwi_square *square, fw_error *error)
{
    fwi_writer *out = fwi_packet_begin(&storage->bytes);
    const bool roamers = square == &table->roamers;
    for (uint32_t n = 0; n < fwi_minu(square->count, PREFETCHED_MEMBERS); n++)
        fwi_entity_prefetch(square->members[n].entity, sizeof(fwi_entity));
    for (uint32_t n = 0; n < (roamers ? table->slot_end : square->count); n++) {
        const fwi_entity *entity = roamers ? fwi_awake_in(table, n) : square->members[n].entity;
        if (entity && entity->saved && !entity->gone && entity->never_sleeps == roamers)
            fwi_stored_entity_write(entity, out);
    }
    return put_bytes(storage, key_of_square(table, square).text, error);
}

/* What is stored must be in memory before it is written over. A load may add to the list. */
static fw_result load_unstored(fwi_entity_storage *storage, fwi_entity_table *table,
                               fw_error *error)
{
    fw_result result = FW_OK;
    for (const fwi_square *done = NULL; done != table->unstored && result == FW_OK;) {
        fwi_square *const first = table->unstored;
        for (fwi_square *at = first; at != done && result == FW_OK; at = at->next_unstored)
            result = fwi_square_load(storage, table, at, error);
        done = first;
    }
    return result;
}

void fwi_entities_store_all_next(fwi_entity_table *table)
{
    for (fwi_square *square = table->unstored; square; square = square->next_unstored)
        fwi_square_store_next(table, square);
}

fw_result fwi_entity_storage_put(fwi_entity_storage *storage, fwi_entity_table *table,
                                 fw_error *error)
{
    fw_result result = load_unstored(storage, table, error);
    table->store_tick = 0;
    for (fwi_square **link = &table->unstored; *link;) {
        fwi_square *square = *link;
        const bool due = square->store_tick <= table->tick + 1;
        if (result == FW_OK && due)
            result = put_square(storage, table, square, error);
        if (result == FW_OK && due) {
            square->store_tick = 0;
            *link = square->next_unstored;
            continue;
        }
        if (!table->store_tick || square->store_tick < table->store_tick)
            table->store_tick = square->store_tick;
        link = &square->next_unstored;
    }
    if (result != FW_OK || storage->stored_next_id == table->next_id)
        return result;
    fwi_put_count(fwi_packet_begin(&storage->bytes), table->next_id);
    result = put_bytes(storage, NEXT_ID_KEY, error);
    storage->stored_next_id = result == FW_OK ? table->next_id : storage->stored_next_id;
    return result;
}
