/* The user's folders, file names, and writing a file atomically. */
#ifndef COMMON_FILES_H
#define COMMON_FILES_H

#include <farwood/base.h>

#include "os/atomic_file.h"

#include <stdio.h>

/* Farwood's folder under an XDG variable, or under `fallback` in $HOME. False if neither is set. */
bool user_folder(const char *variable, const char *fallback, char *out, size_t capacity);

/* Creates the folders that lead to `path`. Any failure shows later, when the file is written. */
void make_folders_for(const char *path);

bool has_extension(const char *path, const char *extension);

/* A file that is written under a temporary name, and renamed once it is complete. */
typedef struct atomic_file {
    FILE *file;
    const char *path;
    fwi_atomic_file atomic;
    bool failed; /* set it to have the file discarded */
} atomic_file;

bool atomic_file_open(atomic_file *d, const char *path, fw_error *error);
bool atomic_file_finish(atomic_file *d, fw_error *error);
void atomic_file_discard(atomic_file *d);

#endif
