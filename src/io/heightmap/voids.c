/*
 * Pull-push (Gortler et al., "The Lumigraph", 1996): halve the map down to one sample, then fill
 * each level's voids from the level above.
 *
 * To spare memory, all levels are filled together in one sweep from north to south, and the first
 * halving is computed again whenever it is needed.
 */
#include "io/heightmap/voids.h"

#include "base/memory.h"

#include <math.h>

enum {
    RELAXATIONS = 8,
    WINDOW = RELAXATIONS + 3, /* the rows being relaxed, and three finished ones */
    FIRST_STORED = 2,
    MAX_LEVELS = 16
};

_Static_assert(FW_MAX_HEIGHTMAP_SIDE <= 1 << (MAX_LEVELS - 1), "the last level has one sample");

typedef struct level {
    uint32_t width, height;
    uint32_t steps; /* of the sweep, so far */
    float *window;  /* the level's one allocation */
    float *pair;    /* two rows on their way to the level above */
    float *stored;  /* all its rows, with NaN for voids */
    uint16_t *void_columns;
    uint32_t void_counts[WINDOW];
} level;

typedef struct pyramid {
    const fwi_voids *voids;
    const fw_packed_heights *heights;
    level levels[MAX_LEVELS];
} pyramid;

static size_t mask_pitch(const fw_packed_heights *heights)
{
    return (heights->width + 7) / 8;
}

bool fwi_voids_note(fwi_voids *voids, const fw_packed_heights *heights, uint32_t z, float *row)
{
    uint32_t first = 0;
    while (first < heights->width && isnan(row[first]))
        first++;
    if (first < heights->width)
        voids->last_height = row[first];
    for (uint32_t x = 0; x < heights->width; x++) {
        if (!isnan(row[x]))
            continue;
        if (!voids->mask)
            voids->mask =
                fwi_alloc_zeroed(&heights->allocator, mask_pitch(heights) * heights->height);
        if (!voids->mask)
            return false;
        voids->mask[z * mask_pitch(heights) + x / 8] |= (uint8_t)(1 << x % 8);
        voids->count++;
        row[x] = x > 0 ? row[x - 1] : voids->last_height;
    }
    return true;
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

static void read_measured(const pyramid *p, uint32_t z, float *out)
{
    const uint32_t width = p->heights->width;
    const uint8_t *mask = p->voids->mask + z * mask_pitch(p->heights);
    fwi_packed_read(p->heights, (size_t)z * width, width, out);
    for (size_t byte = 0; byte < mask_pitch(p->heights); byte++)
        for (uint32_t bit = 0; mask[byte] >> bit; bit++)
            if (mask[byte] >> bit & 1)
                out[8 * byte + bit] = NAN;
}

static void read_unfilled(const pyramid *p, uint32_t number, uint32_t z, float *out);

/* Makes a row of a level from two of the level below. */
static void pull(const pyramid *p, uint32_t number, uint32_t z, float *out)
{
    const level *fine = &p->levels[number - 1];
    float *north = fine->pair, *south = north + fine->width;
    read_unfilled(p, number - 1, 2 * z, north);
    read_unfilled(p, number - 1, after(2 * z, fine->height), south);
    for (uint32_t x = 0; x < p->levels[number].width; x++) {
        const uint32_t x0 = 2 * x, x1 = after(x0, fine->width);
        const float corners[] = {north[x0], north[x1], south[x0], south[x1]};
        double sum = 0;
        int known = 0;
        for (size_t i = 0; i < FWI_COUNT(corners); i++) {
            sum += isnan(corners[i]) ? 0 : corners[i];
            known += !isnan(corners[i]);
        }
        out[x] = known > 0 ? (float)(sum / known) : NAN;
    }
}

static void read_unfilled(const pyramid *p, uint32_t number, uint32_t z, float *out)
{
    const level *l = &p->levels[number];
    if (number == 0)
        read_measured(p, z, out);
    else if (number < FIRST_STORED)
        pull(p, number, z, out);
    else
        memcpy(out, l->stored + (size_t)z * l->width, l->width * sizeof *out);
}

static float *row_of(const level *l, uint32_t z)
{
    return l->window + (size_t)(z % WINDOW) * l->width;
}

static uint16_t *void_columns_of(const level *l, uint32_t z)
{
    return l->void_columns + (size_t)(z % WINDOW) * l->width;
}

static void finish_row(pyramid *p, uint32_t number, uint32_t z);

/* Bilinear: a fine cell's centre is a quarter of the way to the next coarse centre. */
static void push(pyramid *p, uint32_t number, uint32_t z)
{
    level *fine = &p->levels[number];
    float *row = row_of(fine, z);
    read_unfilled(p, number, z, row);
    if (fine->width == 1 && fine->height == 1)
        return;

    /*
     * This runs even for a row with no voids, since the level above must be computed before the
     * rows that it reads are rewritten.
     */
    const level *coarse = fine + 1;
    const uint32_t z0 = z / 2, z1 = z % 2 ? after(z0, coarse->height) : before(z0);
    finish_row(p, number + 1, z0 > z1 ? z0 : z1);
    const float *near = row_of(coarse, z0), *far = row_of(coarse, z1);
    uint16_t *columns = void_columns_of(fine, z);
    uint32_t count = 0;
    for (uint32_t x = 0; x < fine->width; x++) {
        if (!isnan(row[x]))
            continue;
        const uint32_t x0 = x / 2, x1 = x % 2 ? after(x0, coarse->width) : before(x0);
        row[x] = (float)((9.0 * near[x0] + 3.0 * near[x1] + 3.0 * far[x0] + far[x1]) / 16);
        columns[count++] = (uint16_t)x;
    }
    fine->void_counts[z % WINDOW] = count;
}

/* Interpolation alone leaves a step at a void's rim, which relaxing smooths away. */
static void relax(const level *l, uint32_t z)
{
    float *row = row_of(l, z);
    const float *north = row_of(l, before(z)), *south = row_of(l, after(z, l->height));
    const uint16_t *columns = void_columns_of(l, z);
    for (uint32_t i = 0; i < l->void_counts[z % WINDOW]; i++) {
        const uint32_t x = columns[i];
        row[x] =
            (float)(((double)row[before(x)] + row[after(x, l->width)] + north[x] + south[x]) / 4);
    }
}

/* Each relaxation runs a row behind the one before, which is as if they ran one after another. */
static void finish_row(pyramid *p, uint32_t number, uint32_t z)
{
    level *l = &p->levels[number];
    for (; l->steps <= z + RELAXATIONS; l->steps++) {
        if (l->steps < l->height)
            push(p, number, l->steps);
        for (uint32_t lag = 1; lag <= RELAXATIONS && lag <= l->steps; lag++)
            if (l->steps - lag < l->height)
                relax(l, l->steps - lag);
    }
}

static bool add_level(pyramid *p, uint32_t number, uint32_t width, uint32_t height)
{
    level *l = &p->levels[number];
    const size_t stored_rows = number < FIRST_STORED ? 0 : height;
    const size_t floats = (WINDOW + 2 + stored_rows) * width;
    *l = (level){.width = width, .height = height};
    l->window = fwi_alloc(&p->heights->allocator,
                          floats * sizeof(float) + WINDOW * sizeof(uint16_t) * width);
    if (!l->window)
        return false;
    l->pair = l->window + (size_t)WINDOW * width;
    l->stored = l->pair + (size_t)2 * width;
    l->void_columns = (void *)(l->window + floats);
    for (uint32_t z = 0; z < stored_rows; z++)
        pull(p, number, z, l->stored + (size_t)z * width);
    return (width == 1 && height == 1) ||
           add_level(p, number + 1, (width + 1) / 2, (height + 1) / 2);
}

bool fwi_voids_fill(const fwi_voids *voids, fw_packed_heights *heights)
{
    if (voids->count == 0)
        return true;
    pyramid p = {.voids = voids, .heights = heights};
    bool ok = add_level(&p, 0, heights->width, heights->height);
    for (uint32_t z = 0; ok && z < heights->height; z++) {
        finish_row(&p, 0, z);
        ok = fwi_packed_write(heights, row_of(&p.levels[0], z), heights->width, NULL) == FW_OK;
    }
    for (size_t i = 0; i < MAX_LEVELS; i++)
        fwi_free(heights->allocator, p.levels[i].window);
    return ok;
}
