/*
 * The host's values: those that are not yet durable lie in memory, over what the store has. Durable
 * values that were read or written are cached too, for a rescue after the store is lost.
 *
 * Threads: any. The lock comes after the commit queue's, and before the world's and the store's.
 */
#ifndef FWI_VALUES_H
#define FWI_VALUES_H

#include <farwood/save.h>

#include "store/store.h"

typedef struct fwi_values fwi_values;

/* Borrows the allocator. NULL when out of memory. */
fwi_values *fwi_values_create(const fw_allocator *allocator, bool cache_reads);

/* Accepts NULL. */
void fwi_values_destroy(fwi_values *values);

/* As fw_save_put(), fw_save_get() and fw_save_keys(). */
fw_result fwi_values_put(fwi_values *values, const char *key, const void *bytes, size_t size,
                         fw_error *error);
fw_result fwi_values_get(fwi_values *values, fwi_store *store, const char *key, void *out_bytes,
                         size_t capacity, size_t *out_size, fw_error *error);
fw_result fwi_values_keys(fwi_values *values, fwi_store *store, const char *prefix,
                          fw_key_visitor visit, void *user, fw_error *error);

/* Whether anything was put since the last fwi_values_seal(). */
bool fwi_values_have_changed(fwi_values *values);

/* No value is put between these two, so the caller can take values and edits of one moment. */
void fwi_values_lock(fwi_values *values);
void fwi_values_unlock(fwi_values *values);

/* With the lock: gives all values so far to a commit. A later put leaves them as they are. */
void fwi_values_seal(fwi_values *values);

/* With the lock: puts every value that is in memory, durable or not. */
fw_result fwi_values_write_all(const fwi_values *values, fwi_connection c, fw_error *error);

/* The sealed values that are not durable. Only one such batch may be in use at a time. */
typedef struct fwi_value_batch {
    const struct fwi_value *oldest;
    size_t count;
} fwi_value_batch;

fwi_value_batch fwi_values_begin_batch(fwi_values *values);

/* Takes no lock, so a slow store holds up no put. */
fw_result fwi_value_batch_write(fwi_value_batch batch, fwi_connection c, fw_error *error);

/* The values of a batch that failed are in the next batch, unless sealed values replace them. */
void fwi_values_end_batch(fwi_values *values, fwi_value_batch batch, bool durable);

#endif
