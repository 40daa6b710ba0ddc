/* How libpng is set up to read, for both images and heightmaps. */
#ifndef FWI_PNG_INPUT_H
#define FWI_PNG_INPUT_H

#include "io/file.h"

#include <png.h>

/* The state of libpng's callbacks. libpng keeps a pointer to it, so it must not move. */
typedef struct fwi_png_input {
    const fwi_file *file; /* its stream is NULL if the bytes are in memory */
    const uint8_t *bytes;
    uint64_t bytes_read;
    const fw_allocator *allocator;
    fw_error *error;  /* receives the failure of the call in progress */
    fw_result result; /* why libpng jumped back */
    bool out_of_memory;
} fwi_png_input;

/* NULL when memory runs out. Any later call into libpng may jump to png_jmpbuf(). */
png_structp fwi_png_create(fwi_png_input *input);

/* Reads up to the pixels. The caller checks the size against its own limits next. */
void fwi_png_read_header(png_structp png, png_infop info);

/* Fails if no file of this length could hold the pixels, so that nothing is allocated for them. */
void fwi_png_check_length(png_structp png, png_infop info);

#endif
