/* The host's own data. What is not yet durable lies in memory, over what the file has. */
#include "store/save.h"

#include "base/error.h"
#include "base/hash.h"

typedef struct fwi_value {
    struct fwi_value *newer, *next_in_chain;
    void *bytes; /* NULL if the key was removed */
    size_t size;
    uint64_t commit; /* that takes it */
    bool unknown;    /* there was no room for its bytes */
    char key[];
} value;

enum { MOST_KNOWN_BYTES = 16 << 20, KNOWN_KEY_BYTES = sizeof(value) + FW_MAX_SAVE_KEY };

static value **chain_of(const fwi_values *values, const char *key)
{
    return &values->chains[fwi_hash_text(0, key) % values->chain_count];
}

static void hash_value(fwi_values *values, value *v)
{
    value **chain = chain_of(values, v->key);
    v->next_in_chain = *chain;
    *chain = v;
}

static value *find(const fwi_values *values, const char *key)
{
    value *v = values->count ? *chain_of(values, key) : NULL;
    while (v && strcmp(v->key, key) != 0)
        v = v->next_in_chain;
    return v;
}

/* NULL when out of memory. */
static value *add(const fw_save *save, fwi_values *values, const char *key)
{
    if (values->count == values->chain_count) {
        const size_t count = 2 * values->chain_count + 64;
        value **chains = fwi_alloc_zeroed(&save->allocator, count * sizeof(value *));
        if (!chains)
            return NULL;
        fwi_free(save->allocator, values->chains);
        values->chains = chains;
        values->chain_count = count;
        for (value *v = values->oldest; v; v = v->newer)
            hash_value(values, v);
    }
    const size_t size = strlen(key) + 1;
    value *v = fwi_alloc_zeroed(&save->allocator, sizeof *v + size);
    if (!v)
        return NULL;
    memcpy(v->key, key, size);
    v->commit = save->started + 1;
    hash_value(values, v);
    *(values->count++ ? &values->newest->newer : &values->oldest) = v;
    return values->newest = v;
}

/* `place` is the link that leads to it. */
static void drop(const fw_save *save, fwi_values *values, value **place)
{
    value *v = *place, **link = chain_of(values, v->key);
    while (*link != v)
        link = &(*link)->next_in_chain;
    *link = v->next_in_chain;
    *place = v->newer;
    values->count--;
    values->taken -= values->taken > 0;
    fwi_free(save->allocator, v->bytes);
    fwi_free(save->allocator, v);
}

/* Only for a rescue, so a value that finds no room is left to the file. */
static void remember(fw_save *save, const char *key, const void *bytes, size_t size)
{
    value *v = find(&save->known_values, key);
    if (!v && save->known_bytes + KNOWN_KEY_BYTES <= MOST_KNOWN_BYTES) {
        v = add(save, &save->known_values, key);
        save->known_bytes += v ? KNOWN_KEY_BYTES : 0;
    }
    if (!v)
        return;
    save->known_bytes -= v->size;
    fwi_free(save->allocator, v->bytes);
    const bool fits = bytes && save->known_bytes + size <= MOST_KNOWN_BYTES;
    v->bytes = fits ? fwi_alloc(&save->allocator, size) : NULL;
    v->size = v->bytes ? size : 0;
    v->unknown = bytes && !v->bytes;
    save->known_bytes += v->size;
    if (v->bytes)
        memcpy(v->bytes, bytes, size);
}

void fwi_values_committed(fw_save *save, size_t count)
{
    for (; count > 0; count--) {
        const value *v = save->values.oldest;
        remember(save, v->key, v->bytes, v->size);
        drop(save, &save->values, &save->values.oldest);
    }
}

void fwi_values_destroy(const fw_save *save, fwi_values *values)
{
    while (values->count > 0)
        drop(save, values, &values->oldest);
    fwi_free(save->allocator, values->chains);
}

static bool is_outdated(const fw_save *save, const value *v)
{
    for (const value *later = *chain_of(&save->values, v->key); later != v;
         later = later->next_in_chain)
        if (later->commit <= save->started && strcmp(later->key, v->key) == 0)
            return true;
    return false;
}

void fwi_values_drop_outdated(fw_save *save)
{
    for (value **place = &save->values.oldest; *place;) {
        if (is_outdated(save, *place))
            drop(save, &save->values, place);
        else
            place = &(*place)->newer;
    }
}

fw_result fwi_values_write(fwi_database *db, const value *oldest, size_t count, fw_error *error)
{
    fw_result result = FW_OK;
    for (const value *v = oldest; count > 0 && result == FW_OK; v = --count ? v->newer : NULL)
        if (!v->unknown)
            result = fwi_row_put(db, &(fwi_row){FWI_VALUES, v->key, {0}}, v->bytes, v->size, error);
    return result;
}

static fw_result check_key(const char *key, fw_error *error)
{
    if (!key || !*key || strlen(key) > FW_MAX_SAVE_KEY)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a key has 1 to %d bytes",
                        FW_MAX_SAVE_KEY);
    return FW_OK;
}

fw_result fw_save_put(fw_save *save, const char *key, const void *bytes, size_t size,
                      fw_error *error)
{
    const fw_result result = check_key(key, error);
    if (result != FW_OK)
        return result;
    if (size > FW_MAX_SAVE_VALUE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the value of %s has %zu bytes; the limit is %d",
                        key, size, FW_MAX_SAVE_VALUE);
    void *copy = bytes ? fwi_alloc(&save->allocator, size) : NULL;
    if (bytes && !copy)
        return FWI_NO_MEMORY(error, key);
    if (copy)
        memcpy(copy, bytes, size);

    fwi_mutex_lock(&save->mutex);
    value *v = find(&save->values, key);
    v = v && v->commit > save->started ? v : add(save, &save->values, key);
    fwi_free(save->allocator, v ? v->bytes : copy);
    if (v) {
        v->bytes = copy;
        v->size = size;
    }
    fwi_mutex_unlock(&save->mutex);
    return v ? FW_OK : FWI_NO_MEMORY(error, key);
}

static fw_result hand_over(const void *bytes, size_t size, void *out_bytes, size_t capacity,
                           size_t *out_size, fw_error *error)
{
    if (!bytes)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "it is missing");
    *out_size = size;
    if (out_bytes && size > capacity)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "it has %zu bytes, and there is room for %zu", size,
                        capacity);
    if (out_bytes)
        memcpy(out_bytes, bytes, size);
    return FW_OK;
}

fw_result fw_save_get(fw_save *save, const char *key, void *out_bytes, size_t capacity,
                      size_t *out_size, fw_error *error)
{
    *out_size = 0;
    fw_result result = check_key(key, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    fwi_mutex_lock(&save->mutex);
    const value *v = find(&save->values, key);
    const uint64_t durable = save->durable;
    if (v)
        result = hand_over(v->bytes, v->size, out_bytes, capacity, out_size, &cause);
    fwi_mutex_unlock(&save->mutex);
    if (!v) {
        fwi_reader in;
        fwi_mutex_lock(&save->reading);
        result = fwi_row_get(&save->store.reader, &(fwi_row){FWI_VALUES, key, {0}},
                             FW_MAX_SAVE_VALUE, &in, &cause);
        if (result == FW_OK)
            result = hand_over(in.bytes, in.left, out_bytes, capacity, out_size, &cause);
        fwi_mutex_unlock(&save->reading);
    }
    if (!v && !save->read_only &&
        (result == FW_ERROR_NOT_FOUND || (result == FW_OK && out_bytes))) {
        fwi_mutex_lock(&save->mutex);
        if (save->durable == durable) /* else a commit may have changed it meanwhile */
            remember(save, key, result == FW_OK ? out_bytes : NULL, *out_size);
        fwi_mutex_unlock(&save->mutex);
    }
    return result == FW_OK ? FW_OK
                           : FWI_FAIL(error, result, "%s: cannot get the value of %s: %s",
                                      save->source.name, key, cause.message);
}

static fw_result list_keys(fw_save *save, const char *prefix, fwi_writer *keys, fw_error *error)
{
    const size_t length = strlen(prefix);
    for (const value *v = save->values.oldest; v; v = v->newer)
        if (v->bytes && strncmp(v->key, prefix, length) == 0 && find(&save->values, v->key) == v)
            fwi_put_text(keys, v->key);

    fwi_writer stored = {.allocator = &save->allocator};
    const fw_result result = fwi_rows_list(&save->store.reader, FWI_VALUES, prefix, &stored, error);
    fwi_reader in = {stored.buffer.data, stored.size, false};
    for (fwi_row row; fwi_key_list_next(&in, FWI_VALUES, &row);)
        if (!find(&save->values, row.text))
            fwi_put_text(keys, row.text);
    fwi_free(save->allocator, stored.buffer.data);
    return keys->failed ? FWI_NO_MEMORY(error, "the save's keys") : result;
}

fw_result fw_save_keys(fw_save *save, const char *prefix, fw_key_visitor visit, void *user,
                       fw_error *error)
{
    fwi_writer keys = {.allocator = &save->allocator};
    fwi_mutex_lock(&save->mutex);
    fwi_mutex_lock(&save->reading);
    const fw_result result = list_keys(save, prefix ? prefix : "", &keys, error);
    fwi_mutex_unlock(&save->reading);
    fwi_mutex_unlock(&save->mutex);
    for (fwi_reader in = {keys.buffer.data, keys.size, false}; result == FW_OK && in.left > 0;)
        if (!visit(user, fwi_get_text(&in)))
            break;
    fwi_free(save->allocator, keys.buffer.data);
    return result;
}
