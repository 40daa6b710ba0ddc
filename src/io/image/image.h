/* The two halves of fw_image_load(), so that a cache can come between them. */
#ifndef FWI_IMAGE_H
#define FWI_IMAGE_H

#include <farwood/io.h>

#include "io/file.h"

/* The caller frees the bytes. */
fw_result fwi_image_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error);

/* Detects the format from the contents. Release the image with fw_image_destroy(). */
fw_result fwi_image_decode(const fwi_contents *file, const fw_allocator *allocator,
                           fw_image **out_image, fw_error *error);

#endif
