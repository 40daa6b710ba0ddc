/* The storage of a roster whose host gives it none. */
#ifndef FWI_MEMORY_STORAGE_H
#define FWI_MEMORY_STORAGE_H

#include <farwood/roster.h>

#include "base/memory.h"

/* The limit of a roster's storage keys, with the final zero. A value has up to FW_KEY_DIGITS. */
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
