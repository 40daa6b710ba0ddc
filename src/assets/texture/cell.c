#include "assets/texture/cell.h"

#include "base/coverage.h"
#include "base/maths.h"

#include <string.h>

enum { ALPHA = 3, ALPHA_TEST = 128 };

/* A cell at one level. */
typedef struct patch {
    uint8_t *corner;
    size_t stride;
    uint32_t size;
} patch;

static patch patch_at(fwi_owned_atlas *owned, uint32_t cell, uint32_t level)
{
    const uint32_t columns = owned->atlas.side / owned->atlas.cell_size;
    const uint32_t size = owned->atlas.cell_size >> level;
    const size_t stride = (size_t)columns * size * 4;
    const size_t x = cell % columns, y = cell / columns;
    return (patch){owned->levels[level] + (y * stride + x * 4) * size, stride, size};
}

static uint8_t *texel(patch p, uint32_t x, uint32_t y)
{
    return p.corner + y * p.stride + (size_t)x * 4;
}

/* A running mean in which a texel's colour counts as much as it shows. */
typedef struct blend {
    uint64_t color[3], alpha, weight;
} blend;

static void blend_in(blend *b, const uint8_t *rgba, uint64_t weight)
{
    const uint64_t alpha = weight * rgba[ALPHA];
    for (size_t c = 0; c < 3; c++)
        b->color[c] += alpha * rgba[c];
    b->alpha += alpha;
    b->weight += weight;
}

static void store_color(const blend *b, uint8_t *out)
{
    const double scale = b->alpha ? 1 / (double)b->alpha : 0;
    for (size_t c = 0; c < 3; c++)
        out[c] = (uint8_t)((double)b->color[c] * scale + 0.5);
}

static void store(const blend *b, uint8_t *out)
{
    store_color(b, out);
    out[ALPHA] = b->weight ? (uint8_t)((b->alpha + b->weight / 2) / b->weight) : 0;
}

void fwi_mean_color(fw_image image, uint8_t out[4])
{
    blend b = {0};
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        blend_in(&b, image.rgba + i * 4, 1);
    store(&b, out);
}

/* The stretch of a frame's axis under one texel, in units of 1 / `size` of a pixel. */
typedef struct footprint {
    uint32_t start, end, first_pixel;
} footprint;

static footprint footprint_of(uint32_t i, uint32_t size, uint32_t pixels)
{
    if (pixels > size)
        return (footprint){i * pixels, (i + 1) * pixels, i * pixels / size};
    const uint32_t nearest = (2 * i + 1) * pixels / (2 * size);
    return (footprint){nearest * size, nearest * size + 1, nearest};
}

static uint32_t overlap(footprint f, uint32_t pixel, uint32_t size)
{
    return fwi_minu(f.end, (pixel + 1) * size) - fwi_maxu(f.start, pixel * size);
}

static void resize(fw_image frame, patch to)
{
    footprint columns[FWI_MAX_CELL_SIZE];
    for (uint32_t x = 0; x < to.size; x++)
        columns[x] = footprint_of(x, to.size, frame.width);

    for (uint32_t y = 0; y < to.size; y++) {
        const footprint row = footprint_of(y, to.size, frame.height);
        for (uint32_t x = 0; x < to.size; x++) {
            const footprint column = columns[x];
            blend b = {0};
            for (uint32_t v = row.first_pixel; v * to.size < row.end; v++)
                for (uint32_t u = column.first_pixel; u * to.size < column.end; u++)
                    blend_in(&b, frame.rgba + ((size_t)v * frame.width + u) * 4,
                             (uint64_t)overlap(row, v, to.size) * overlap(column, u, to.size));
            store(&b, texel(to, x, y));
        }
    }
}

static void halve(patch from, patch to)
{
    for (uint32_t y = 0; y < to.size; y++)
        for (uint32_t x = 0; x < to.size; x++) {
            blend b = {0};
            for (uint32_t i = 0; i < 4; i++)
                blend_in(&b, texel(from, 2 * x + i % 2, 2 * y + i / 2), 1);
            store(&b, texel(to, x, y));
        }
}

/*
 * Filters mix the colour of transparent texels into their neighbours', so give them that of the
 * neighbours, or failing those, that of the next level. Textures repeat, so neighbours wrap.
 */
static void spread_color(patch p, patch coarser)
{
    const uint32_t last = p.size - 1;
    for (uint32_t y = 0; y < p.size; y++)
        for (uint32_t x = 0; x < p.size; x++) {
            uint8_t *here = texel(p, x, y);
            if (here[ALPHA])
                continue;
            blend b = {0};
            for (uint32_t v = y + last; v < y + last + 3; v++)
                for (uint32_t u = x + last; u < x + last + 3; u++)
                    blend_in(&b, texel(p, u & last, v & last), 1);
            if (b.alpha)
                store_color(&b, here);
            else
                memcpy(here, texel(coarser, x / 2, y / 2), 3);
        }
}

/* Texel number `rank` of an ordered dither: any run of ranks is spread evenly over the cell. */
static uint8_t *dithered_texel(patch p, uint32_t rank)
{
    uint32_t x = 0, y = 0;
    for (uint32_t bit = p.size / 2; bit; bit /= 2, rank /= 4) {
        x += ((rank ^ rank >> 1) & 1) * bit;
        y += (rank & 1) * bit;
    }
    return texel(p, x, y);
}

/* Makes the most opaque `share` of the texels solid, and the rest clear. */
static void keep_coverage(patch p, double share)
{
    const uint32_t count = p.size * p.size;
    uint32_t histogram[256] = {0};
    for (uint32_t y = 0; y < p.size; y++)
        for (uint32_t x = 0; x < p.size; x++)
            histogram[texel(p, x, y)[ALPHA]]++;

    fwi_cutoff cut = fwi_cutoff_for(histogram, count, share);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint8_t *alpha = dithered_texel(p, rank) + ALPHA;
        const bool wins_tie = *alpha == cut.alpha && cut.ties;
        cut.ties -= wins_tie;
        *alpha = *alpha > cut.alpha || wins_tie ? 255 : 0;
    }
}

void fwi_cell_fill(fwi_owned_atlas *owned, uint32_t cell, fw_image frame, bool cut_out)
{
    const uint32_t levels = owned->atlas.level_count, size = owned->atlas.cell_size;
    resize(frame, patch_at(owned, cell, 0));
    for (uint32_t level = 1; level < levels; level++)
        halve(patch_at(owned, cell, level - 1), patch_at(owned, cell, level));
    for (uint32_t level = levels; level > 1; level--)
        spread_color(patch_at(owned, cell, level - 2), patch_at(owned, cell, level - 1));
    if (!cut_out)
        return;

    /* Last, so that each level is filtered from the true alpha. */
    const double share = fwi_coverage(frame.rgba, (size_t)frame.width * frame.height);
    const bool shrunk = frame.width > size || frame.height > size;
    for (uint32_t level = shrunk ? 0 : 1; level < levels; level++)
        keep_coverage(patch_at(owned, cell, level), share);
}
