/* The storage of a roster whose host gives it none. */
#ifndef FWI_MEMORY_STORAGE_H
#define FWI_MEMORY_STORAGE_H

#include <farwood/roster.h>

#include "base/memory.h"

/* No key of a roster is longer, with its final zero, and no value is longer than a player's key. */
enum { FWI_STORAGE_KEY_BYTES = 96 };

/* Start from the allocator alone. */
typedef struct fwi_memory_storage {
    fw_allocator allocator;
    fwi_buffer entries;
    size_t count;
} fwi_memory_storage;

fw_storage fwi_memory_storage_functions(fwi_memory_storage *memory);
void fwi_memory_storage_destroy(fwi_memory_storage *memory);

#endif
