/*
 * What a save asks of the file system, beside SQLite.
 *
 * None of it opens a save that is in use: closing any descriptor of a file drops all the locks that
 * SQLite holds on it in this process.
 */
#ifndef FWI_FILES_H
#define FWI_FILES_H

#include <farwood/base.h>

enum { FWI_PATH_BYTES = 4096 };

typedef struct fwi_path {
    char text[FWI_PATH_BYTES];
} fwi_path;

/* The absolute path, without links, of a regular file. */
fw_result fwi_path_of_save(const char *name, fwi_path *out, fw_error *error);

/* The same for a name that nothing has yet. */
fw_result fwi_path_for_save(const char *name, fwi_path *out, fw_error *error);

/* Both the file and its folder. */
bool fwi_path_is_writable(const char *path);

bool fwi_path_has_log(const char *path);
bool fwi_path_has_index(const char *path); /* of its log */

/* Start from {0}. It ends with its process, however that does. */
typedef struct fwi_lock {
    fwi_path path;
    int descriptor;
    bool held;
} fwi_lock;

/* Makes this the one writer of the save at `path`. `name` is for messages. */
fw_result fwi_lock_take(fwi_lock *lock, const char *path, const char *name, fw_error *error);
void fwi_lock_release(fwi_lock *lock);

/* With the lock of `path`: has `fill` write an empty file, and gives that the path, durably. */
fw_result fwi_file_install(const char *path, const char *name,
                           fw_result (*fill)(void *user, const char *draft, fw_error *error),
                           void *user, fw_error *error);

/* With its lock, and no connection. */
void fwi_file_remove(const char *path);

#endif
