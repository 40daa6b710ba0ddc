/* Tags that libtiff may not know. Registering them would take a global hook. */
#ifndef FWI_TIFF_TAGS_H
#define FWI_TIFF_TAGS_H

#include "io/span.h"

#include <tiffio.h>

typedef struct fwi_tiff_array {
    const void *values;
    size_t count;
} fwi_tiff_array;

/* Both are empty if the tag is absent or of another type, and live as long as `tiff`. */
fwi_tiff_array fwi_tiff_array_of(TIFF *tiff, uint32_t tag, TIFFDataType type);
fwi_span fwi_tiff_text(TIFF *tiff, uint32_t tag);

#endif
