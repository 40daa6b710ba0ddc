/* Open files: reading and writing at any offset, waiting for the disk, and locks. */
#ifndef FWI_OS_FILE_H
#define FWI_OS_FILE_H

#include "os/path.h"

#include <stdio.h>

/* A handle, which is passed by value. Programs that this one starts do not inherit it. */
typedef struct fwi_os_file {
    intptr_t handle;
} fwi_os_file;

typedef enum fwi_os_open_mode {
    FWI_OS_READ,
    FWI_OS_UPDATE,         /* reads and writes a file that exists */
    FWI_OS_UPDATE_NO_LINK, /* likewise, but refuses a symbolic link */
    FWI_OS_OVERWRITE,      /* only writes; empties the file, or creates it */
    FWI_OS_CREATE,         /* fails with FWI_OS_EXISTS if the name is taken */
    FWI_OS_CREATE_PRIVATE  /* likewise, and only the user has access */
} fwi_os_open_mode;

fwi_os_code fwi_os_open(const char *path, fwi_os_open_mode mode, fwi_os_file *out);

/* The handle is released even on failure, which means that written bytes may be lost. */
fwi_os_code fwi_os_close(fwi_os_file file);

/* Bytes beyond the end read as zeros. */
fwi_os_code fwi_os_read_at(fwi_os_file file, void *out, size_t size, uint64_t offset);
fwi_os_code fwi_os_write_at(fwi_os_file file, const void *bytes, size_t size, uint64_t offset);

/* Writes where the last call ended, so it also suits a pipe. */
fwi_os_code fwi_os_write(fwi_os_file file, const void *bytes, size_t size);

fwi_os_code fwi_os_size(fwi_os_file file, uint64_t *out_size);
fwi_os_code fwi_os_set_size(fwi_os_file file, uint64_t size);

/* Returns once the disk has all that was written. */
fwi_os_code fwi_os_sync(fwi_os_file file);

/* False once the file was moved, deleted, or replaced by another. */
bool fwi_os_is_at(fwi_os_file file, const char *path);

/* Gives `file` the permissions of the regular file at `path`, if there is one. */
void fwi_os_copy_permissions(fwi_os_file file, const char *path);

/* A buffered stream that writes to the file. Close it before the file. */
fwi_os_code fwi_os_open_stream(fwi_os_file file, FILE **out_stream);

/* As fseek() from the start, but with 64 bits on every system. */
fwi_os_code fwi_os_seek_stream(FILE *stream, uint64_t offset);

typedef struct fwi_os_time {
    int64_t seconds; /* since 1970 */
    uint32_t nanoseconds;
} fwi_os_time;

typedef struct fwi_os_history {
    fwi_os_time created;
    fwi_os_time modified; /* its bytes; a copy may keep this time */
    fwi_os_time changed;  /* its bytes, names or attributes; no program can set this time */
    uint32_t name_count;
} fwi_os_history;

fwi_os_code fwi_os_history_of(fwi_os_file file, fwi_os_history *out);

/* Waits until the disk has the new time. */
fwi_os_code fwi_os_set_modified(fwi_os_file file, int64_t seconds);

/*
 * Locks on ranges of bytes, which may lie beyond the file's end. A lock belongs to the handle, and
 * not to a name or a process. So it holds under every name of the file, and whatever else the
 * process opens and closes.
 */
typedef enum fwi_os_lock_mode { FWI_OS_SHARED, FWI_OS_EXCLUSIVE } fwi_os_lock_mode;

/* Never waits: fails with FWI_OS_BUSY if another handle has a lock that conflicts. */
fwi_os_code fwi_os_lock(fwi_os_file file, fwi_os_lock_mode mode, uint64_t start, uint64_t length);
void fwi_os_unlock(fwi_os_file file, uint64_t start, uint64_t length);

/* Closing is not enough to unlock, because a forked child may share the handle. */
void fwi_os_unlock_all(fwi_os_file file);

/* The whole length of a lock that another handle holds within the range, or 0 if there is none. */
uint64_t fwi_os_find_lock(fwi_os_file file, uint64_t start, uint64_t length);

#endif
