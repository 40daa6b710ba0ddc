#include "gl/device/meshes/cutout_texture.h"

#include "base/coverage.h"
#include "base/maths.h"
#include "base/memory.h"

GLuint fwi_gl_cutout_texture_create(const fwi_gl_device *device, const fw_image *image,
                                    uint8_t *scratch)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    uint32_t width = image->width, height = image->height;
    const double coverage = fwi_coverage(image->rgba, (size_t)width * height);
    uint8_t *adjusted = scratch + (size_t)width * height * 4;
    GLint level = 0;
    for (bool halved = false;; halved = true) {
        if (fwi_maxu(width, height) <= device->max_texture_side)
            glTexImage2D(GL_TEXTURE_2D, level++, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0,
                         GL_RGBA, GL_UNSIGNED_BYTE, halved ? adjusted : image->rgba);
        if (width == 1 && height == 1)
            return fwi_gl_texture_if_stored(device, texture);
        fwi_halve_image(halved ? scratch : image->rgba, width, height, scratch);
        width = fwi_maxu(width / 2, 1);
        height = fwi_maxu(height / 2, 1);
        memcpy(adjusted, scratch, (size_t)width * height * 4);
        fwi_keep_coverage(adjusted, width * height, coverage);
    }
}
