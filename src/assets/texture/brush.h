/* Tools for painting small textures. Coordinates wrap, so whatever they paint tiles. */
#ifndef FWI_BRUSH_H
#define FWI_BRUSH_H

#include <stdbool.h>
#include <stdint.h>

enum { FWI_CANVAS = 16, FWI_WATER_FRAMES = 8, FWI_LAVA_FRAMES = 8 };

typedef struct fwi_ink {
    uint8_t r, g, b, a;
} fwi_ink;

typedef struct fwi_canvas {
    fwi_ink texels[FWI_CANVAS][FWI_CANVAS]; /* top row first */
} fwi_canvas;

typedef struct fwi_spot {
    int x, y;
} fwi_spot;

/* The canvas, divided among scattered points. */
typedef struct fwi_mosaic {
    uint8_t pieces[FWI_CANVAS][FWI_CANVAS];
} fwi_mosaic;

#define FWI_EACH_TEXEL(x, y)                                                                       \
    for (int(y) = 0; (y) < FWI_CANVAS; (y)++)                                                      \
        for (int(x) = 0; (x) < FWI_CANVAS; (x)++)

static inline int fwi_wrap(int i)
{
    return (int)((unsigned)i % FWI_CANVAS);
}

static inline fwi_ink *fwi_texel(fwi_canvas *c, int x, int y)
{
    return &c->texels[fwi_wrap(y)][fwi_wrap(x)];
}

static inline void fwi_dab(fwi_canvas *c, int x, int y, fwi_ink ink)
{
    *fwi_texel(c, x, y) = ink;
}

static inline int fwi_mosaic_piece(const fwi_mosaic *m, int x, int y)
{
    return m->pieces[fwi_wrap(y)][fwi_wrap(x)];
}

void fwi_fill_canvas(fwi_canvas *c, fwi_ink ink);

/* Lighter by `percent`, or darker. Lights turn warm and shadows cool. */
fwi_ink fwi_shade(fwi_ink ink, int percent);

/* Draws `shape`, whose rows end in '/', from x, y. '0' to '4' are shades `step` percent apart. */
void fwi_stamp(fwi_canvas *c, int x, int y, const char *shape, fwi_ink ink, int step);

/* Shifts every colour, so that the mean of what shows is `ink`. */
void fwi_settle(fwi_canvas *c, fwi_ink ink);

/* From `low` to `high`, both included. */
int fwi_roll(uint64_t seed, int x, int y, int low, int high);

/* Whole shades from -2 to 2, in ragged blotches of about `width` by `height`: powers of two. */
int fwi_blotch(uint64_t seed, int x, int y, int width, int height);

/* A sine from -100 to 100, with a period of FWI_CANVAS. */
int fwi_wave(int phase);

/* `count` spots that keep their distance from each other. */
void fwi_scatter(uint64_t seed, fwi_spot *spots, int count);

/* Gives each texel to the nearest of `count` spots, at most 64. Pieces are `tall` times as tall. */
void fwi_shatter(uint64_t seed, int count, int tall, fwi_mosaic *out);

#endif
