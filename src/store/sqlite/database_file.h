/* A save's file with its connections: opening one of any format, and making a new one. */
#ifndef FWI_DATABASE_FILE_H
#define FWI_DATABASE_FILE_H

#include "store/sqlite/database.h"

/* Start from {0}, and close it even on failure. It must not move while it is open. */
typedef struct fwi_database_file {
    fwi_path name; /* as it was given */
    fw_allocator allocator;
    fwi_pager *pager;
    fwi_database reader;
    fwi_database writer; /* not open for FWI_READ */
    bool may_be_torn;
} fwi_database_file;

/*
 * With FWI_READ, all reads show the state that the file has now. After FW_ERROR_FORMAT the
 * pages can still be read. Opening changes nothing, except that a writer merges a format 1 log.
 */
fw_result fwi_database_file_open(fwi_database_file *file, const char *name, fwi_access access,
                                 const fw_allocator *allocator, const fw_logger *logger,
                                 fw_error *error);

/* Fails if the file is a torn copy. It reads all rows only if the file's two ends disagree. */
fw_result fwi_database_file_check_not_torn(fwi_database_file *file, fw_error *error);

/*
 * Has `fill` write a new file in one transaction, and only then gives the file its name. The file
 * stays open for writing.
 */
fw_result fwi_database_file_create(fwi_database_file *file, const char *name,
                                   const fw_allocator *allocator,
                                   fw_result (*fill)(void *user, fwi_database *db, fw_error *error),
                                   void *user, fw_error *error);

void fwi_database_file_close(fwi_database_file *file);

#endif
