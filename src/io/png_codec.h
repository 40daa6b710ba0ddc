/* PNG to and from memory, and JPEG from it. Results come from the C heap, since stb has no
 * per-call allocator. */
#ifndef FWI_PNG_CODEC_H
#define FWI_PNG_CODEC_H

#include <farwood/base.h>

fw_result fwi_picture_measure(const uint8_t *bytes, int size, uint32_t *out_width,
                              uint32_t *out_height);

/* Gives four bytes a pixel, which the caller frees. */
fw_result fwi_picture_decode(const uint8_t *bytes, int size, void **out_pixels);

typedef void (*fwi_png_sink)(void *user, void *png, int size);

/* Calls `sink` once, with the whole file. False if memory ran out first. */
bool fwi_png_encode(const uint8_t *rgba, int width, int height, fwi_png_sink sink, void *user);

#endif
