#include "net/server/memory_storage.h"

#include "base/error.h"

typedef struct entry {
    char key[FWI_STORAGE_KEY_BYTES];
    char value[FW_KEY_DIGITS];
    size_t size;
} entry;

/* Only a join searches, so a list is fast enough. */
static entry *find(const fwi_memory_storage *memory, const char *key)
{
    entry *entries = memory->entries.data;
    for (size_t i = 0; i < memory->count; i++)
        if (strcmp(entries[i].key, key) == 0)
            return &entries[i];
    return NULL;
}

static fw_result get(void *user, const char *key, void *out_bytes, size_t capacity,
                     size_t *out_size, fw_error *error)
{
    const entry *found = find(user, key);
    if (!found)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "nothing is kept under %s", key);
    *out_size = found->size;
    if (out_bytes)
        memcpy(out_bytes, found->value, found->size < capacity ? found->size : capacity);
    return FW_OK;
}

static fw_result put(void *user, const char *key, const void *bytes, size_t size, fw_error *error)
{
    fwi_memory_storage *memory = user;
    entry *found = find(memory, key);
    if (!bytes) {
        if (found)
            *found = ((entry *)memory->entries.data)[--memory->count];
        return FW_OK;
    }
    if (!found) {
        if (!fwi_reserve(&memory->allocator, &memory->entries, (memory->count + 1) * sizeof *found))
            return FWI_NO_MEMORY(error, "the roster");
        found = (entry *)memory->entries.data + memory->count++;
        (void)snprintf(found->key, sizeof found->key, "%s", key);
    }
    memcpy(found->value, bytes, size);
    found->size = size;
    return FW_OK;
}

static fw_result list_keys(void *user, const char *prefix, fw_key_visitor visit, void *visitor_user,
                           fw_error *error)
{
    (void)error;
    const fwi_memory_storage *memory = user;
    const entry *entries = memory->entries.data;
    for (size_t i = 0; i < memory->count; i++)
        if (strncmp(entries[i].key, prefix, strlen(prefix)) == 0 &&
            !visit(visitor_user, entries[i].key))
            break;
    return FW_OK;
}

fw_storage fwi_memory_storage_functions(fwi_memory_storage *memory)
{
    return (fw_storage){get, put, list_keys, .user = memory};
}

void fwi_memory_storage_destroy(fwi_memory_storage *memory)
{
    fwi_free(memory->allocator, memory->entries.data);
}
