/* A save's file with its connections: opening one of any format, and making a new one. */
#ifndef FWI_STORE_H
#define FWI_STORE_H

#include "store/database.h"

/* Start from {0}, and close it even on failure. It must stay where it is. */
typedef struct fwi_store {
    fwi_path name; /* as it was given */
    fw_allocator allocator;
    fwi_pager pager;
    fwi_database reader;
    fwi_database writer; /* not open for FWI_READ */
    bool may_be_torn;
} fwi_store;

/*
 * For FWI_READ the reader keeps to the state that the file has now. After FW_ERROR_FORMAT the
 * pages can still be read. It changes nothing, except that a writer folds in a log of format 1.
 */
fw_result fwi_store_open(fwi_store *store, const char *name, fwi_access access,
                         const fw_allocator *allocator, const fw_logger *logger, fw_error *error);

/* Fails if the file is a torn copy. It reads all rows only if the file's two ends disagree. */
fw_result fwi_store_check_not_torn(fwi_store *store, fw_error *error);

/*
 * Has `fill` write a new file in one transaction, and only then gives that its name. The store
 * stays open as its writer.
 */
fw_result fwi_store_create(fwi_store *store, const char *name, const fw_allocator *allocator,
                           fw_result (*fill)(void *user, fwi_database *db, fw_error *error),
                           void *user, fw_error *error);

void fwi_store_close(fwi_store *store);

#endif
