#include "store/values.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/thread.h"

typedef struct fwi_value {
    struct fwi_value *newer, *next_in_chain;
    void *bytes; /* NULL if the key was removed */
    size_t size;
    uint64_t seals_before; /* how many times the values had been sealed when it was put */
    bool uncached;         /* the cache had no room for the bytes */
    char key[];
} value;

/* Linked from oldest to newest, and hashed by key. A key's newest value comes first in its chain.
 */
typedef struct value_list {
    value *oldest, *newest;
    value **chains;
    size_t chain_count, count;
} value_list;

struct fwi_values {
    const fw_allocator *allocator;
    bool cache_reads;
    fwi_mutex mutex;
    value_list pending;  /* not durable */
    size_t sealed_count; /* the oldest of those */
    value_list cached;   /* durable */
    size_t cached_bytes;
    uint64_t seals, durable_batches;
};

enum { MOST_CACHED_BYTES = 16 << 20, CACHED_KEY_BYTES = sizeof(value) + FW_MAX_SAVE_KEY };

static value **chain_of(const value_list *list, const char *key)
{
    return &list->chains[fwi_hash_text(0, key) % list->chain_count];
}

static void hash_value(value_list *list, value *v)
{
    value **chain = chain_of(list, v->key);
    v->next_in_chain = *chain;
    *chain = v;
}

static value *find(const value_list *list, const char *key)
{
    value *v = list->count ? *chain_of(list, key) : NULL;
    while (v && strcmp(v->key, key) != 0)
        v = v->next_in_chain;
    return v;
}

/* NULL when out of memory. */
static value *add(const fw_allocator *allocator, value_list *list, const char *key)
{
    if (list->count == list->chain_count) {
        const size_t count = 2 * list->chain_count + 64;
        value **chains = fwi_alloc_zeroed(allocator, count * sizeof(value *));
        if (!chains)
            return NULL;
        fwi_free(*allocator, list->chains);
        list->chains = chains;
        list->chain_count = count;
        for (value *v = list->oldest; v; v = v->newer)
            hash_value(list, v);
    }
    const size_t size = strlen(key) + 1;
    value *v = fwi_alloc_zeroed(allocator, sizeof *v + size);
    if (!v)
        return NULL;
    memcpy(v->key, key, size);
    hash_value(list, v);
    *(list->count++ ? &list->newest->newer : &list->oldest) = v;
    return list->newest = v;
}

/* `place` is the link that leads to the value, which must not be the newest of several. */
static void drop(const fw_allocator *allocator, value_list *list, value **place)
{
    value *v = *place, **link = chain_of(list, v->key);
    while (*link != v)
        link = &(*link)->next_in_chain;
    *link = v->next_in_chain;
    *place = v->newer;
    list->count--;
    fwi_free(*allocator, v->bytes);
    fwi_free(*allocator, v);
}

static void destroy_list(const fw_allocator *allocator, value_list *list)
{
    while (list->count > 0)
        drop(allocator, list, &list->oldest);
    fwi_free(*allocator, list->chains);
}

fwi_values *fwi_values_create(const fw_allocator *allocator, bool cache_reads)
{
    fwi_values *values = fwi_alloc_zeroed(allocator, sizeof *values);
    if (!values || !fwi_mutex_init(&values->mutex)) {
        fwi_free(*allocator, values);
        return NULL;
    }
    values->allocator = allocator;
    values->cache_reads = cache_reads;
    return values;
}

void fwi_values_destroy(fwi_values *values)
{
    if (!values)
        return;
    destroy_list(values->allocator, &values->pending);
    destroy_list(values->allocator, &values->cached);
    fwi_mutex_destroy(&values->mutex);
    fwi_free(*values->allocator, values);
}

/* Only a rescue reads the cache, so a value that does not fit is simply left to the store. */
static void cache(fwi_values *values, const char *key, const void *bytes, size_t size)
{
    value *v = find(&values->cached, key);
    if (!v && values->cached_bytes + CACHED_KEY_BYTES <= MOST_CACHED_BYTES) {
        v = add(values->allocator, &values->cached, key);
        values->cached_bytes += v ? CACHED_KEY_BYTES : 0;
    }
    if (!v)
        return;
    values->cached_bytes -= v->size;
    fwi_free(*values->allocator, v->bytes);
    const bool fits = bytes && values->cached_bytes + size <= MOST_CACHED_BYTES;
    v->bytes = fits ? fwi_alloc(values->allocator, size) : NULL;
    v->size = v->bytes ? size : 0;
    v->uncached = bytes && !v->bytes;
    values->cached_bytes += v->size;
    if (v->bytes)
        memcpy(v->bytes, bytes, size);
}

static bool is_sealed(const fwi_values *values, const value *v)
{
    return v->seals_before < values->seals;
}

static fw_result check_key(const char *key, fw_error *error)
{
    if (!key || !*key || strlen(key) > FW_MAX_SAVE_KEY)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a key has 1 to %d bytes",
                        FW_MAX_SAVE_KEY);
    return FW_OK;
}

fw_result fwi_values_put(fwi_values *values, const char *key, const void *bytes, size_t size,
                         fw_error *error)
{
    const fw_result result = check_key(key, error);
    if (result != FW_OK)
        return result;
    if (size > FW_MAX_SAVE_VALUE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the value of %s has %zu bytes; the limit is %d",
                        key, size, FW_MAX_SAVE_VALUE);
    void *copy = bytes ? fwi_alloc(values->allocator, size) : NULL;
    if (bytes && !copy)
        return FWI_NO_MEMORY(error, key);
    if (copy)
        memcpy(copy, bytes, size);

    fwi_mutex_lock(&values->mutex);
    value *v = find(&values->pending, key);
    v = v && !is_sealed(values, v) ? v : add(values->allocator, &values->pending, key);
    fwi_free(*values->allocator, v ? v->bytes : copy);
    if (v) {
        v->bytes = copy;
        v->size = size;
        v->seals_before = values->seals;
    }
    fwi_mutex_unlock(&values->mutex);
    return v ? FW_OK : FWI_NO_MEMORY(error, key);
}

static fw_result copy_out(const void *bytes, size_t size, void *out_bytes, size_t capacity,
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

static fw_result get_stored(fwi_store *store, const char *key, void *out_bytes, size_t capacity,
                            size_t *out_size, fw_error *error)
{
    fwi_connection c;
    fw_result result = store->methods->begin_read(store, &c, error);
    if (result != FW_OK)
        return result;
    fwi_reader in;
    result = c.methods->get_value(c.self, key, &in, error);
    if (result == FW_OK)
        result = copy_out(in.bytes, in.left, out_bytes, capacity, out_size, error);
    store->methods->end_read(store);
    return result;
}

fw_result fwi_values_get(fwi_values *values, fwi_store *store, const char *key, void *out_bytes,
                         size_t capacity, size_t *out_size, fw_error *error)
{
    fw_result result = check_key(key, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    fwi_mutex_lock(&values->mutex);
    const value *v = find(&values->pending, key);
    const uint64_t durable_batches = values->durable_batches;
    if (v)
        result = copy_out(v->bytes, v->size, out_bytes, capacity, out_size, &cause);
    fwi_mutex_unlock(&values->mutex);
    if (!v)
        result = get_stored(store, key, out_bytes, capacity, out_size, &cause);
    if (!v && values->cache_reads &&
        (result == FW_ERROR_NOT_FOUND || (result == FW_OK && out_bytes))) {
        fwi_mutex_lock(&values->mutex);
        if (values->durable_batches == durable_batches) /* else a commit may have changed it */
            cache(values, key, result == FW_OK ? out_bytes : NULL, *out_size);
        fwi_mutex_unlock(&values->mutex);
    }
    return result == FW_OK ? FW_OK
                           : FWI_FAIL(error, result, "%s: cannot get the value of %s: %s",
                                      store->name, key, cause.message);
}

/* With the lock. */
static fw_result list_keys(const fwi_values *values, fwi_store *store, const char *prefix,
                           fwi_writer *keys, fw_error *error)
{
    const value_list *pending = &values->pending;
    const size_t length = strlen(prefix);
    for (const value *v = pending->oldest; v; v = v->newer)
        if (v->bytes && strncmp(v->key, prefix, length) == 0 && find(pending, v->key) == v)
            fwi_put_text(keys, v->key);

    fwi_connection c;
    fw_result result = store->methods->begin_read(store, &c, error);
    if (result != FW_OK)
        return result;
    fwi_writer stored = {.allocator = values->allocator};
    result = c.methods->list_values(c.self, prefix, &stored, error);
    store->methods->end_read(store);
    for (fwi_reader in = {stored.buffer.data, stored.size, false};
         result == FW_OK && in.left > 0;) {
        const char *key = fwi_get_text(&in);
        if (!find(pending, key))
            fwi_put_text(keys, key);
    }
    fwi_free(*values->allocator, stored.buffer.data);
    return keys->failed ? FWI_NO_MEMORY(error, "the save's keys") : result;
}

fw_result fwi_values_keys(fwi_values *values, fwi_store *store, const char *prefix,
                          fw_key_visitor visit, void *user, fw_error *error)
{
    fwi_writer keys = {.allocator = values->allocator};
    fwi_mutex_lock(&values->mutex);
    const fw_result result = list_keys(values, store, prefix ? prefix : "", &keys, error);
    fwi_mutex_unlock(&values->mutex);
    for (fwi_reader in = {keys.buffer.data, keys.size, false}; result == FW_OK && in.left > 0;)
        if (!visit(user, fwi_get_text(&in)))
            break;
    fwi_free(*values->allocator, keys.buffer.data);
    return result;
}

bool fwi_values_have_changed(fwi_values *values)
{
    fwi_mutex_lock(&values->mutex);
    const bool changed = values->sealed_count < values->pending.count;
    fwi_mutex_unlock(&values->mutex);
    return changed;
}

void fwi_values_lock(fwi_values *values)
{
    fwi_mutex_lock(&values->mutex);
}

void fwi_values_unlock(fwi_values *values)
{
    fwi_mutex_unlock(&values->mutex);
}

void fwi_values_seal(fwi_values *values)
{
    values->sealed_count = values->pending.count;
    values->seals++;
}

fw_result fwi_values_write_all(const fwi_values *values, fwi_connection c, fw_error *error)
{
    const value_list *cached = &values->cached, *pending = &values->pending;
    const fw_result result =
        fwi_value_batch_write((fwi_value_batch){cached->oldest, cached->count}, c, error);
    return result == FW_OK
               ? fwi_value_batch_write((fwi_value_batch){pending->oldest, pending->count}, c, error)
               : result;
}

fwi_value_batch fwi_values_begin_batch(fwi_values *values)
{
    fwi_mutex_lock(&values->mutex);
    const fwi_value_batch batch = {values->pending.oldest, values->sealed_count};
    fwi_mutex_unlock(&values->mutex);
    return batch;
}

/* A put may be changing the last value's `newer`, so that link is never read. */
fw_result fwi_value_batch_write(fwi_value_batch batch, fwi_connection c, fw_error *error)
{
    fw_result result = FW_OK;
    for (const value *v = batch.oldest; batch.count > 0 && result == FW_OK;
         v = --batch.count ? v->newer : NULL)
        if (!v->uncached)
            result = c.methods->put_value(c.self, v->key, v->bytes, v->size, error);
    return result;
}

static bool is_replaced(const fwi_values *values, const value *v)
{
    for (const value *later = *chain_of(&values->pending, v->key); later != v;
         later = later->next_in_chain)
        if (is_sealed(values, later) && strcmp(later->key, v->key) == 0)
            return true;
    return false;
}

static void drop_sealed(fwi_values *values, value **place)
{
    drop(values->allocator, &values->pending, place);
    values->sealed_count--;
}

/* Without this, each commit that fails would keep one more version of a key. */
static void drop_replaced(fwi_values *values)
{
    for (value **place = &values->pending.oldest; *place;) {
        if (is_replaced(values, *place))
            drop_sealed(values, place);
        else
            place = &(*place)->newer;
    }
}

static void move_oldest_to_cache(fwi_values *values, size_t count)
{
    for (; count > 0; count--) {
        const value *v = values->pending.oldest;
        cache(values, v->key, v->bytes, v->size);
        drop_sealed(values, &values->pending.oldest);
    }
    values->durable_batches++;
}

void fwi_values_end_batch(fwi_values *values, fwi_value_batch batch, bool durable)
{
    fwi_mutex_lock(&values->mutex);
    if (durable)
        move_oldest_to_cache(values, batch.count);
    else
        drop_replaced(values);
    fwi_mutex_unlock(&values->mutex);
}
