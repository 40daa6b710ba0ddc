/* libtiff on a file of ours, with its complaints kept for our own messages. */
#ifndef FWI_TIFF_FILE_H
#define FWI_TIFF_FILE_H

#include "io/file.h"

#include <tiffio.h>

/* Of a strip or a row of tiles, unpacked. */
#define FWI_MAX_TIFF_BLOCK_BYTES (UINT64_C(1) << 30)

/* It must not move while it is open. */
typedef struct fwi_tiff_file {
    TIFF *tiff;
    const fwi_file *file;
    char complaint[256]; /* libtiff's first */
    int system_error;    /* an errno value, if the fault was not the file's */
    bool lost_tag;
} fwi_tiff_file;

/* Close it even after a failure. */
fw_result fwi_tiff_open(const fwi_file *file, fwi_tiff_file *out, fw_error *error);
void fwi_tiff_close(const fwi_tiff_file *t);

/* Explains why a call to libtiff failed. */
fw_result fwi_tiff_failure(const fwi_tiff_file *t, fw_error *error);

#endif
