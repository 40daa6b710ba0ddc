/* The user's folders, file names, and writing a file atomically. */
#ifndef COMMON_FILES_H
#define COMMON_FILES_H

#include <farwood/base.h>

#include "os/atomic_file.h"

#include <stdio.h>

/* Farwood's folder under an XDG variable, or under `fallback` in the home. False without either. */
bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity);

/* Makes those that a file is to lie in. Any failure shows when that is written. */
void make_folders_for(const char *path);

bool has_extension(const char *path, const char *extension);

/* A file that gets its name only once it is whole. */
typedef struct atomic_file {
    FILE *file;
    const char *path;
    fwi_atomic_file atomic;
    bool failed; /* set it to give the file up */
} atomic_file;

bool atomic_file_open(atomic_file *d, const char *path, fw_error *error);
bool atomic_file_finish(atomic_file *d, fw_error *error);
void atomic_file_discard(atomic_file *d);

#endif
