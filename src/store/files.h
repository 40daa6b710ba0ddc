/* What a save asks of the file system. Calls that return an int give 0 or an errno value. */
#ifndef FWI_FILES_H
#define FWI_FILES_H

#include <farwood/base.h>

enum { FWI_PATH_BYTES = 4096 };

typedef struct fwi_path {
    char text[FWI_PATH_BYTES];
} fwi_path;

fwi_path fwi_path_with_suffix(const fwi_path *path, const char *suffix);

typedef enum fwi_access {
    FWI_READ,
    FWI_WRITE,
    FWI_CREATE /* an empty draft beside the path, which fwi_save_file_publish() moves there */
} fwi_access;

typedef struct fwi_save_file {
    const char *name; /* as it was given, for messages */
    fwi_path path;    /* absolute, and without links */
    fwi_access access;
    int descriptor;
    bool open;
} fwi_save_file;

/* Unless it is for reading, this takes the writer's lock. Close it even on failure. */
fw_result fwi_save_file_open(fwi_save_file *file, const char *name, fwi_access access,
                             fw_error *error);

/* Gives a draft, which is durable, its path. It never overwrites. The file stays open and locked.
 */
fw_result fwi_save_file_publish(fwi_save_file *file, fw_error *error);

/* A draft is deleted. */
void fwi_save_file_close(fwi_save_file *file);

/* False once it was moved, deleted, or replaced by another file. */
bool fwi_save_file_has_its_path(const fwi_save_file *file);

/* What lies beyond the end reads as zeros. */
int fwi_read_at(int descriptor, void *out, size_t size, uint64_t offset);
int fwi_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset);
int fwi_size_of(int descriptor, uint64_t *out_size);
int fwi_set_size(int descriptor, uint64_t size);

/* Returns once the disk has all that was written. */
int fwi_sync(int descriptor);

#endif
