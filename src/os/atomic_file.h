/*
 * Writes a file whole or not at all. The bytes go to a temporary file in the same folder, which
 * takes the file's name once it is complete.
 */
#ifndef FWI_OS_ATOMIC_FILE_H
#define FWI_OS_ATOMIC_FILE_H

#include "os/file.h"

/* The temporary file's name is the file's, a dot and six digits. A crash may leave it behind. */
enum { FWI_ATOMIC_SUFFIX_LENGTH = 7 };

typedef struct fwi_atomic_options {
    fwi_os_privacy privacy; /* with FWI_OS_USUAL, a file that is replaced keeps its permissions */
    bool make_folders;      /* they are private */
    bool keep_existing;     /* fails with FWI_OS_EXISTS, and replaces nothing */
    bool skip_sync;         /* for caches: a power cut may then leave the file incomplete */
} fwi_atomic_options;

typedef struct fwi_atomic_file {
    fwi_os_file file; /* write to this */
    const char *path;
    fwi_atomic_options options;
    fwi_path temporary;
} fwi_atomic_file;

/* Borrows `path`. After a success, call one of the two functions below. */
fwi_os_code fwi_atomic_begin(fwi_atomic_file *atomic, const char *path, fwi_atomic_options options);

/* A failure leaves what was at the path, and no temporary file. */
fwi_os_code fwi_atomic_commit(const fwi_atomic_file *atomic);
void fwi_atomic_discard(const fwi_atomic_file *atomic);

/* Begins, writes and commits. */
fwi_os_code fwi_atomic_write(const char *path, const void *bytes, size_t size,
                             fwi_atomic_options options);

#endif
