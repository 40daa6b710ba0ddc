/*
 * Red is fractal gradient noise, green and blue are its slopes along x and y, and alpha is Worley
 * noise. Each channel is centred on 0.5.
 */
#include "gl/shaders/noise_texture.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"

enum { SIDE = FWI_GL_NOISE_SIDE, FIRST_CELLS = 8, OCTAVES = 5, SEED_CELLS = 16 };

/* Returns a number from 0 to 1 for a point of a lattice that repeats after `cells`. */
static float random_at(uint32_t cells, uint32_t i, uint32_t j, unsigned which)
{
    return (float)fwi_die(fwi_hash_cell(cells, i % cells, j % cells), which);
}

static float gradient_noise(uint32_t cells, uint32_t x, uint32_t y)
{
    const uint32_t span = SIDE / cells;
    const float u = ((float)(x % span) + 0.5f) / (float)span,
                v = ((float)(y % span) + 0.5f) / (float)span;
    float sum = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t i = x / span + (corner & 1), j = y / span + (corner >> 1);
        const float du = u - (float)(corner & 1), dv = v - (float)(corner >> 1);
        const float weight = (float)(fwi_ease(1 - fabsf(du)) * fwi_ease(1 - fabsf(dv)));
        sum += weight *
               ((random_at(cells, i, j, 0) - 0.5f) * du + (random_at(cells, i, j, 1) - 0.5f) * dv);
    }
    return sum;
}

static float worley_noise(uint32_t x, uint32_t y)
{
    const uint32_t span = SIDE / SEED_CELLS;
    float nearest = 2;
    for (uint32_t n = 0; n < 9; n++) {
        const uint32_t column = n % 3, row = n / 3;
        const uint32_t i = x / span + column + SEED_CELLS - 1, j = y / span + row + SEED_CELLS - 1;
        const float du =
            (float)column - 1 + random_at(SEED_CELLS, i, j, 2) - (float)(x % span) / (float)span;
        const float dv =
            (float)row - 1 + random_at(SEED_CELLS, i, j, 3) - (float)(y % span) / (float)span;
        nearest = fwi_minf(nearest, du * du + dv * dv);
    }
    return sqrtf(nearest) - 0.43f; /* the mean distance */
}

/* `value` is from -0.5 to 0.5. */
static uint16_t to_texel(double value)
{
    return (uint16_t)(fwi_clamp(value + 0.5, 0, 1) * 65535);
}

/* ES 3.0 filters half floats, but makes no mipmaps of them. This overwrites `texels`. */
static void upload_as_half_floats(uint16_t (*texels)[SIDE][4])
{
    for (GLint level = 0, side = SIDE; side; level++, side /= 2) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, side, side, 0, GL_RGBA, GL_FLOAT, NULL);
        for (int y = 0; y < side; y++) {
            float row[SIDE][4];
            for (int i = 0; i < 4 * side; i++) {
                const int x = i / 4, k = i % 4;
                if (level)
                    texels[y][x][k] =
                        (uint16_t)((texels[2 * y][2 * x][k] + texels[2 * y][2 * x + 1][k] +
                                    texels[2 * y + 1][2 * x][k] + texels[2 * y + 1][2 * x + 1][k] +
                                    2) /
                                   4);
                row[x][k] = (float)texels[y][x][k] / UINT16_MAX;
            }
            glTexSubImage2D(GL_TEXTURE_2D, level, 0, y, side, 1, GL_RGBA, GL_FLOAT, row);
        }
    }
}

GLuint fwi_gl_noise_texture_create(const fwi_gl_device *device)
{
    const fw_allocator *allocator = &device->allocator;
    uint16_t(*texels)[SIDE][4] = fwi_alloc(allocator, FWI_GL_NOISE_BYTES);
    if (!texels)
        return 0;
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            float height = 0;
            for (uint32_t octave = OCTAVES; octave-- > 0;)
                height = 0.56f * height + gradient_noise((uint32_t)FIRST_CELLS << octave, x, y);
            texels[y][x][0] = to_texel(1.1 * height);
            texels[y][x][3] = to_texel(0.9 * worley_noise(x, y));
        }
    }
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            const int across = texels[y][(x + 1) % SIDE][0] - texels[y][(x + SIDE - 1) % SIDE][0];
            const int down = texels[(y + 1) % SIDE][x][0] - texels[(y + SIDE - 1) % SIDE][x][0];
            texels[y][x][1] = to_texel(across * (3.0 / 65535));
            texels[y][x][2] = to_texel(down * (3.0 / 65535));
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (device->es) {
        upload_as_half_floats(texels);
        fwi_free(*allocator, texels);
        /* No framebuffer can hold this format, so without the query it cannot be checked. */
        return device->texture_queries ? fwi_gl_texture_if_stored(device, texture) : texture;
    }
    /* Ground is seen at a slant. On ES, NOISE_BIAS in atmosphere.glsl does the same. */
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.7f);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_SHORT, texels);
    fwi_free(*allocator, texels);
    texture = fwi_gl_texture_if_stored(device, texture);
    if (texture)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}
