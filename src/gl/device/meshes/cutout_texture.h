/* Mipmapped textures for alpha testing. */
#ifndef FWI_GL_CUTOUT_TEXTURE_H
#define FWI_GL_CUTOUT_TEXTURE_H

#include "gl/device/device.h"

/*
 * Uploads an image with mipmaps that preserve its alpha coverage. Plain averaging would thin leaves
 * out, or close the gaps between them. `scratch` has twice the image's bytes. An
 * image that is too large for the driver loses its finest levels.
 *
 * Leaves the texture bound. Returns 0 if the driver is out of memory.
 */
GLuint fwi_gl_cutout_texture_create(const fwi_gl_device *device, const fw_image *image,
                                    uint8_t *scratch);

#endif
