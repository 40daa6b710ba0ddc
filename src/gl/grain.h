/* One repeating texture, from which shaders make ground, bark, waves and clouds. */
#ifndef FWI_GL_GRAIN_H
#define FWI_GL_GRAIN_H

#include <farwood/base.h>

#include <epoxy/gl.h>

enum { FWI_GRAIN_SIDE = 256, FWI_GRAIN_BYTES = FWI_GRAIN_SIDE * FWI_GRAIN_SIDE * 8 };

/* Leaves it bound. 0 when out of memory, or of room in OpenGL. */
GLuint fwi_grain_create(const fw_allocator *allocator);

#endif
