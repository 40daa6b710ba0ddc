/* JPEG from memory. Pixels come from the C heap, since stb has no per-call allocator. */
#ifndef FWI_IMAGE_JPEG_H
#define FWI_IMAGE_JPEG_H

#include <farwood/base.h>

fw_result fwi_jpeg_measure(const uint8_t *bytes, int size, uint32_t *out_width,
                           uint32_t *out_height);

/* Gives four bytes a pixel, which the caller frees. */
fw_result fwi_jpeg_decode(const uint8_t *bytes, int size, void **out_pixels);

#endif
