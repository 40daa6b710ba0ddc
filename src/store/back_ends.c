#include "store/back_ends.h"

#include "store/sqlite/sqlite_store.h"

fw_result fwi_store_open(const char *location, fwi_store_mode mode, const fw_allocator *allocator,
                         const fw_logger *logger, fwi_store **out_store, fw_error *error)
{
    return fwi_sqlite_store_open(location, mode, allocator, logger, out_store, error);
}

fw_result fwi_store_create(const char *location, const fw_allocator *allocator,
                           fwi_store_changes contents, void *user, fwi_store **out_store,
                           fw_error *error)
{
    return fwi_sqlite_store_create(location, allocator, contents, user, out_store, error);
}
