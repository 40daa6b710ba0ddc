/* The checks that a PNG passes before stb sees it. */
#ifndef FWI_PNG_FILE_H
#define FWI_PNG_FILE_H

#include "io/file.h"

typedef struct fwi_png {
    const fwi_contents *file;
    uint32_t width, height;
    uint32_t depth; /* bits a value */

} fwi_png;

/* Reads a whole file, unless it is too large for stb. The caller frees the bytes. */
fw_result fwi_picture_read(const fwi_file *file, const fw_allocator *allocator,
                           fwi_contents *out_contents, fw_error *error);

/* Reads only the header, so that the caller can refuse a size first. */
fw_result fwi_png_open(const fwi_contents *file, fwi_png *out_png, fw_error *error);

/* Verifies the checksums. */
fw_result fwi_png_check(const fwi_png *png, fw_error *error);

/* As fwi_picture_decode(), with a message. */
fw_result fwi_png_unpack(const fwi_png *png, void **out_pixels, fw_error *error);

#endif
