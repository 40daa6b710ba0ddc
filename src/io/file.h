/* Paths and input files. Every error names the file. */
#ifndef FWI_FILE_H
#define FWI_FILE_H

#include <farwood/base.h>

#include "io/text/span.h"
#include "os/path.h"

#include <stdio.h>

typedef struct fwi_file {
    const char *path;
    FILE *stream;
    uint64_t size;
} fwi_file;

/* A whole file in memory. */
typedef struct fwi_contents {
    const char *path;
    uint8_t *bytes;
    size_t size;
} fwi_contents;

/* Without its dot; empty if there is none. */
fwi_span fwi_path_extension(const char *path);

/* Resolves `path`, which may have backslashes, against the folder of the file `beside`. */
char *fwi_path_beside(const char *beside, fwi_span path, const fw_allocator *allocator);

bool fwi_path_exists(const char *path);
bool fwi_path_is_folder(const char *path);

/* Fails with "PATH: cannot ACTION: " and the system's words for `code`. */
fw_result fwi_path_failure(const char *path, const char *action, fwi_os_code code, fw_error *error);

/* Refuses anything but a regular file that has something in it. */
fw_result fwi_file_open(const char *path, fwi_file *out_file, fw_error *error);

/* Reads exactly `size` bytes. */
fw_result fwi_file_read(const fwi_file *file, void *out, size_t size, fw_error *error);
fw_result fwi_file_read_at(const fwi_file *file, uint64_t offset, void *out, size_t size,
                           fw_error *error);

/* The caller has bounded the size, and frees the bytes. A failure leaves the output alone. */
fw_result fwi_file_read_all(const fwi_file *file, const fw_allocator *allocator,
                            fwi_contents *out_contents, fw_error *error);

void fwi_file_close(const fwi_file *file);

#endif
