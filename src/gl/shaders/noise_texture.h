/* A tiling noise texture, from which the shaders make ground detail, bark, waves and clouds. */
#ifndef FWI_GL_NOISE_TEXTURE_H
#define FWI_GL_NOISE_TEXTURE_H

#include "gl/device/device.h"

enum { FWI_GL_NOISE_SIDE = 256, FWI_GL_NOISE_BYTES = FWI_GL_NOISE_SIDE * FWI_GL_NOISE_SIDE * 8 };

/* Leaves the texture bound. Returns 0 if the allocator or the driver is out of memory. */
GLuint fwi_gl_noise_texture_create(const fwi_gl_device *device);

#endif
