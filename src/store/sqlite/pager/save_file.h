/* A save's file: finding it, locking it for one writer, and giving a new file its name. */
#ifndef FWI_SAVE_FILE_H
#define FWI_SAVE_FILE_H

#include <farwood/base.h>

#include "os/file.h"

fwi_path fwi_path_with_suffix(const fwi_path *path, const char *suffix);

typedef enum fwi_access {
    FWI_READ,
    FWI_WRITE,
    FWI_CREATE /* an empty temporary file, until fwi_save_file_publish() */
} fwi_access;

typedef struct fwi_save_file {
    const char *name; /* as it was given, for messages */
    fwi_path path;    /* absolute, and without links */
    fwi_access access;
    fwi_os_file handle;
    bool open;
} fwi_save_file;

/* Every access but FWI_READ takes the writer's lock. Close it even on failure. */
fw_result fwi_save_file_open(fwi_save_file *file, const char *name, fwi_access access,
                             fw_error *error);

/* Moves a durable new file to its path, and never overwrites. It stays open and locked. */
fw_result fwi_save_file_publish(fwi_save_file *file, fw_error *error);

/* Deletes a new file that was not published. */
void fwi_save_file_close(fwi_save_file *file);

/* False once it was moved, deleted, or replaced by another file. */
bool fwi_save_file_has_its_path(const fwi_save_file *file);

#endif
