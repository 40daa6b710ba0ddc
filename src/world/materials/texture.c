/* Gives a material's texture at the size that a renderer wants, in the material's colour. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/materials/material_table.h"
#include "world/world.h"

/* The pixels along one side of an image that make one pixel of the result. They wrap around. */
typedef struct pixel_span {
    int32_t first, end;
    float middle, reach;
} pixel_span;

/* A tent filter when enlarging. When shrinking, one that is as wide as a pixel of the result. */
static pixel_span span_of_pixel(uint32_t pixel, uint32_t side, uint32_t source_side)
{
    const float scale = (float)source_side / (float)side;
    const float middle = ((float)pixel + 0.5f) * scale - 0.5f;
    const float reach = fwi_maxf(scale, 1) / 2 + 0.5f;
    return (pixel_span){(int32_t)fwi_floor(middle - reach) + 1,
                        (int32_t)-fwi_floor(-middle - reach), middle, reach};
}

static float weight_in_span(const pixel_span *span, int32_t at)
{
    return fwi_minf(span->reach - fabsf((float)at - span->middle), 1);
}

static uint32_t wrapped(int32_t at, uint32_t side)
{
    return at < 0 ? (uint32_t)at + side : (uint32_t)at >= side ? (uint32_t)at - side : (uint32_t)at;
}

/* With a `backdrop`, alpha is opacity, and that colour shows through. Else alpha is kept. */
static void resample_pixel(const fw_image *image, const uint8_t *backdrop, const pixel_span *across,
                           const pixel_span *down, uint8_t *out)
{
    float sums[4] = {0}, total = 0;
    for (int32_t y = down->first; y < down->end; y++) {
        const uint8_t *row = image->rgba + (size_t)wrapped(y, image->height) * image->width * 4;
        const float row_weight = weight_in_span(down, y);
        for (int32_t x = across->first; x < across->end; x++) {
            const uint8_t *pixel = row + (size_t)wrapped(x, image->width) * 4;
            const float weight = row_weight * weight_in_span(across, x);
            const float opaque = backdrop ? weight * (float)pixel[3] * (1.0f / 255) : weight;
            for (int k = 0; k < 3; k++)
                sums[k] += opaque * (float)pixel[k];
            sums[3] += weight * (float)pixel[3];
            total += weight;
        }
    }
    const float clear = backdrop ? 1 - sums[3] / total / 255 : 0;
    for (int k = 0; k < 4; k++)
        out[k] = (uint8_t)(sums[k] / total + (k < 3 && backdrop ? clear * (float)backdrop[k] : 0) +
                           0.5f);
}

static void resample_texture(const fw_image *image, const uint8_t *backdrop, uint32_t side,
                             uint8_t *out)
{
    for (uint32_t y = 0; y < side; y++) {
        const pixel_span down = span_of_pixel(y, side, image->height);
        for (uint32_t x = 0; x < side; x++, out += 4) {
            const pixel_span across = span_of_pixel(x, side, image->width);
            resample_pixel(image, backdrop, &across, &down, out);
        }
    }
}

static float brightness_of(const uint8_t *color)
{
    return 0.3f * (float)color[0] + 0.5f * (float)color[1] + 0.2f * (float)color[2];
}

/* In a picture of ground, what is bright mostly stands out, and what is dark lies in a crack. */
static void guess_relief(const uint8_t mean[3], size_t count, uint8_t *pixels)
{
    const float middle = brightness_of(mean);
    double squares = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4)
        squares += (brightness_of(pixel) - middle) * (brightness_of(pixel) - middle);
    const float scale = 50 / (float)sqrt(squares / (double)count + 16);
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4)
        pixel[3] = (uint8_t)fwi_clamp(128 + (brightness_of(pixel) - middle) * scale, 0, 255);
}

/* Scales each channel so that its mean is the colour's. One that is nearly black is raised. */
static void tint_texture(const uint8_t color[3], size_t count, uint8_t *pixels)
{
    enum { DARKEST = 16 };
    for (size_t k = 0; k < 3; k++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += pixels[4 * i + k];
        const double mean = (double)sum / (double)count;
        const double scale = fwi_max(color[k], DARKEST) / fwi_max(mean, DARKEST);
        uint8_t tinted[256];
        for (int value = 0; value < 256; value++)
            tinted[value] = (uint8_t)fwi_clamp(color[k] + (value - mean) * scale + 0.5, 0, 255);
        for (size_t i = 0; i < count; i++)
            pixels[4 * i + k] = tinted[pixels[4 * i + k]];
    }
}

fw_result fw_world_material_texture(const fw_world *world, uint32_t material, uint32_t side,
                                    uint8_t *out_rgba, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    const fwi_material_table *materials = world->materials;
    if (material >= materials->count || !materials->shown[material].texture_side)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no material %u with a texture",
                        material);
    if (side == 0 || side > FW_MAX_MATERIAL_SIDE || !out_rgba)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a material's texture needs an array, and a side from 1 to %d",
                        FW_MAX_MATERIAL_SIDE);
    const fwi_material_source *source = &materials->sources[material];
    const size_t count = (size_t)side * side;
    if (source->image.rgba) {
        resample_texture(&source->image, source->mean, side, out_rgba);
        guess_relief(source->mean, count, out_rgba);
    } else {
        const uint32_t own_side = source->built->side;
        uint8_t *painted = fwi_alloc(&world->desc->allocator, (size_t)own_side * own_side * 4);
        if (!painted)
            return FWI_NO_MEMORY(error, "the material's texture");
        fwi_ground_texture_paint(source->built, painted);
        resample_texture(&(fw_image){painted, own_side, own_side}, NULL, side, out_rgba);
        fwi_free(world->desc->allocator, painted);
    }
    tint_texture(materials->shown[material].color, count, out_rgba);
    return FW_OK;
}
