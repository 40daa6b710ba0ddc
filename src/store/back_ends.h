/* Chooses the back end for a location. So far every location is the path of an SQLite file. */
#ifndef FWI_BACK_ENDS_H
#define FWI_BACK_ENDS_H

#include "store/store.h"

/* Copies the allocator. On failure `*out_store` is NULL. */
fw_result fwi_store_open(const char *location, fwi_store_mode mode, const fw_allocator *allocator,
                         const fw_logger *logger, fwi_store **out_store, fw_error *error);

/* Makes a store that holds `contents`, wholly or not at all, and opens it for writing. */
fw_result fwi_store_create(const char *location, const fw_allocator *allocator,
                           fwi_store_changes contents, void *user, fwi_store **out_store,
                           fw_error *error);

#endif
