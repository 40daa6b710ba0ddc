/* Pull-push (Gortler et al., "The Lumigraph", 1996): halve the map until no void is left, then
 * fill each level's voids from the level above. */
#include "io/voids.h"

#include "base/memory.h"

#include <math.h>

enum { RELAXATIONS = 8 };

typedef struct grid {
    float *values;
    uint32_t width, height;
} grid;

static float *cell(const grid *g, uint32_t x, uint32_t z)
{
    return &g->values[(size_t)z * g->width + x];
}

/* The neighbours of `i` on an axis; at an end, `i` itself. */
static uint32_t before(uint32_t i)
{
    return i > 0 ? i - 1 : i;
}

static uint32_t after(uint32_t i, uint32_t count)
{
    return i + 1 < count ? i + 1 : i;
}

/* Says whether the coarse level has voids too. */
static bool pull(const grid *fine, const grid *coarse)
{
    bool voids = false;
    for (uint32_t z = 0; z < coarse->height; z++) {
        for (uint32_t x = 0; x < coarse->width; x++) {
            const uint32_t x1 = after(2 * x, fine->width), z1 = after(2 * z, fine->height);
            const float corners[] = {*cell(fine, 2 * x, 2 * z), *cell(fine, x1, 2 * z),
                                     *cell(fine, 2 * x, z1), *cell(fine, x1, z1)};
            double sum = 0;
            int known = 0;
            for (size_t i = 0; i < FWI_COUNT(corners); i++) {
                sum += isnan(corners[i]) ? 0 : corners[i];
                known += !isnan(corners[i]);
            }
            *cell(coarse, x, z) = known > 0 ? (float)(sum / known) : NAN;
            voids |= known == 0;
        }
    }
    return voids;
}

/* Bilinear: a fine cell's centre is a quarter of the way to the next coarse centre. */
static float interpolate(const grid *coarse, uint32_t x, uint32_t z)
{
    const uint32_t x0 = x / 2, x1 = x % 2 ? after(x0, coarse->width) : before(x0);
    const uint32_t z0 = z / 2, z1 = z % 2 ? after(z0, coarse->height) : before(z0);
    return (float)((9.0 * *cell(coarse, x0, z0) + 3.0 * *cell(coarse, x1, z0) +
                    3.0 * *cell(coarse, x0, z1) + *cell(coarse, x1, z1)) /
                   16);
}

static float mean_of_neighbours(const grid *g, uint32_t x, uint32_t z)
{
    return (float)(((double)*cell(g, before(x), z) + *cell(g, after(x, g->width), z) +
                    *cell(g, x, before(z)) + *cell(g, x, after(z, g->height))) /
                   4);
}

/* Interpolation alone leaves a step at a void's rim, which relaxing smooths away. */
static void push(const grid *coarse, const grid *fine, bool *was_void)
{
    for (uint32_t z = 0; z < fine->height; z++) {
        bool *row = was_void + (size_t)z * fine->width;
        for (uint32_t x = 0; x < fine->width; x++) {
            row[x] = isnan(*cell(fine, x, z));
            if (row[x])
                *cell(fine, x, z) = interpolate(coarse, x, z);
        }
    }
    for (int pass = 0; pass < RELAXATIONS; pass++)
        for (uint32_t z = 0; z < fine->height; z++)
            for (uint32_t x = 0; x < fine->width; x++)
                if (was_void[(size_t)z * fine->width + x])
                    *cell(fine, x, z) = mean_of_neighbours(fine, x, z);
}

/* `scratch` has a flag for each cell of `fine`. */
static bool fill(const grid *fine, bool *scratch, const fw_allocator *allocator)
{
    grid coarse = {NULL, (fine->width + 1) / 2, (fine->height + 1) / 2};
    const size_t size = sizeof(float) * coarse.width * coarse.height;
    if (size == 0)
        return true;
    coarse.values = fwi_alloc_zeroed(allocator, size);
    const bool filled =
        coarse.values && (!pull(fine, &coarse) || fill(&coarse, scratch, allocator));
    if (filled)
        push(&coarse, fine, scratch);
    fwi_free(*allocator, coarse.values);
    return filled;
}

bool fwi_voids_fill(float *heights, uint32_t width, uint32_t height, const fw_allocator *allocator)
{
    bool *scratch = fwi_alloc_zeroed(allocator, sizeof(bool) * width * height);
    const bool filled = scratch && fill(&(grid){heights, width, height}, scratch, allocator);
    fwi_free(*allocator, scratch);
    return filled;
}
