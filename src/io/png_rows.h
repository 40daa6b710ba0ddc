/* A PNG's pixels, a row at a time (ISO/IEC 15948). stb would hold all of them, twice. */
#ifndef FWI_PNG_ROWS_H
#define FWI_PNG_ROWS_H

#include "io/file.h"

typedef struct fwi_png_rows fwi_png_rows;

typedef struct fwi_png_header {
    uint32_t width, height;
    uint8_t depth; /* bits a value */
    uint8_t colour_type;
    bool interlaced;
} fwi_png_header;

/* Red, green, blue and alpha. Colours go up to 65535 in a 16-bit file, and else to 255. */
typedef uint16_t fwi_png_pixel[4];

/* Reads only the header, so that the caller can refuse a size first. */
fw_result fwi_png_header_read(const fwi_file *file, fwi_png_header *out, fw_error *error);

/* Verifies every checksum. `file` is borrowed. Close it even after a failure. */
fw_result fwi_png_rows_open(const fwi_file *file, const fwi_png_header *header,
                            const fw_allocator *allocator, fwi_png_rows **out, fw_error *error);

fw_result fwi_png_rows_next(fwi_png_rows *png, fwi_png_pixel *out, fw_error *error);

/* Accepts NULL. */
void fwi_png_rows_close(fwi_png_rows *png);

#endif
