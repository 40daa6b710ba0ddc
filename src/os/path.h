/* Files and folders by name. Paths are UTF-8, with '/' between their parts. */
#ifndef FWI_OS_PATH_H
#define FWI_OS_PATH_H

#include "os/code.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { FWI_PATH_BYTES = 4096 };

typedef struct fwi_path {
    char text[FWI_PATH_BYTES];
} fwi_path;

/* What follows the last slash. */
static inline const char *fwi_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The folder that holds `path`, with its final slash, or "." for a bare name. */
fwi_path fwi_path_folder(const char *path);

typedef enum fwi_os_kind {
    FWI_OS_REGULAR_FILE,
    FWI_OS_FOLDER,
    FWI_OS_SPECIAL /* a device, a pipe, or a symbolic link that was not followed */
} fwi_os_kind;

typedef struct fwi_os_info {
    fwi_os_kind kind;
    uint64_t size;
    int64_t modified; /* seconds since 1970 */
} fwi_os_info;

/* The first follows a symbolic link, and the second describes the link itself. */
fwi_os_code fwi_os_inspect(const char *path, fwi_os_info *out);
fwi_os_code fwi_os_inspect_link(const char *path, fwi_os_info *out);

/* The absolute path, without links, of something that exists. */
fwi_os_code fwi_os_resolve(const char *path, fwi_path *out);

fwi_os_code fwi_os_remove(const char *path);

/* Replaces a file at `to` in one step. */
fwi_os_code fwi_os_rename(const char *from, const char *to);

/*
 * Fails with FWI_OS_EXISTS if something is at `to`, so only one of two racing programs succeeds.
 * Waits until the disk has the new name.
 */
fwi_os_code fwi_os_rename_exclusive(const char *from, const char *to);

/* Sets the time of modification to now. */
fwi_os_code fwi_os_touch(const char *path);

typedef enum fwi_os_privacy {
    FWI_OS_USUAL,  /* the permissions that the user's other new files get */
    FWI_OS_PRIVATE /* only the user has access */
} fwi_os_privacy;

fwi_os_code fwi_os_make_folder(const char *path, fwi_os_privacy privacy);

/* Makes the missing folders that lead to `path`. A failure shows when the file is created. */
void fwi_os_make_folders_for(const char *path, fwi_os_privacy privacy);

/* Calls `visit` with each name in a folder, but "." and "..", until it returns false. */
fwi_os_code fwi_os_list(const char *folder, bool (*visit)(void *user, const char *name),
                        void *user);

#endif
