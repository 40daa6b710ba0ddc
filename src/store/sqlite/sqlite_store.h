/* The back end that keeps a save in one SQLite file. store.h describes both functions. */
#ifndef FWI_SQLITE_STORE_H
#define FWI_SQLITE_STORE_H

#include "store/store.h"

fw_result fwi_sqlite_store_open(const char *path, fwi_store_mode mode,
                                const fw_allocator *allocator, const fw_logger *logger,
                                fwi_store **out_store, fw_error *error);
fw_result fwi_sqlite_store_create(const char *path, const fw_allocator *allocator,
                                  fwi_store_changes contents, void *user, fwi_store **out_store,
                                  fw_error *error);

#endif
