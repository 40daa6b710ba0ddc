/* Leaves, bark and the ends of logs. */
#include "assets/texture/painters.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEAVES = 48, GAP_TEXELS = 38 }; /* which leaves 85% opaque */

/* Overlapping leaves before a dark depth. Gaps are cut where that depth still shows. */
static void foliage(fwi_canvas *c, uint64_t seed, const char *const shapes[3], int count,
                    fwi_ink ink)
{
    fwi_spot spots[MOST_LEAVES];
    fwi_scatter(seed, spots, count);
    for (int i = 0; i < count; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, shapes[i % 3], fwi_shade(ink, 7 * (3 * i / count - 1)),
                  10);

    int bare = 0, gaps = GAP_TEXELS;
    FWI_EACH_TEXEL (x, y)
        bare += !fwi_texel(c, x, y)->a;
    FWI_EACH_TEXEL (x, y) {
        if (fwi_texel(c, x, y)->a)
            continue;
        if (fwi_roll(seed + 1, x, y, 1, bare--) <= gaps)
            gaps--;
        else
            fwi_dab(c, x, y, fwi_shade(ink, -24));
    }
    fwi_settle(c, ink);
}

void fwi_paint_broad_leaves(fwi_canvas *c, fwi_ink ink)
{
    static const char *const leaves[] = {" 43/4321/ 21", "43/332/ 211", " 34/332/21"};
    foliage(c, 204, leaves, 34, ink);
}

void fwi_paint_small_leaves(fwi_canvas *c, fwi_ink ink)
{
    static const char *const leaves[] = {"43/32/ 1", " 3/432/ 1", "33/22/1"};
    foliage(c, 210, leaves, 42, ink);
}

void fwi_paint_needles(fwi_canvas *c, fwi_ink ink)
{
    static const char *const sprays[] = {"  4/ 323/3 1 2", " 4/323/2 1", "  3/ 424/31 12"};
    foliage(c, 220, sprays, MOST_LEAVES, ink);
}

void fwi_paint_fronds(fwi_canvas *c, fwi_ink ink)
{
    static const char *const fronds[] = {"4 4/ 3332/1 1 21", " 4 4/2333/1 1 1", "43/ 32/1 21"};
    foliage(c, 270, fronds, 32, ink);
}

void fwi_paint_hanging_leaves(fwi_canvas *c, fwi_ink ink)
{
    static const char *const strands[] = {"4/3/32/ 2/ 1", "3/3/2/1", " 4/33/2/1/1"};
    foliage(c, 280, strands, 44, ink);
}

void fwi_paint_ringed_bark(fwi_canvas *c, fwi_ink ink)
{
    static const int scar[4] = {7, 2, -2, -16};
    FWI_EACH_TEXEL (x, y) {
        const int row = (y + (fwi_wave(x + y / 4 * 5) > 60)) % 4;
        fwi_dab(c, x, y, fwi_shade(ink, scar[row] + 2 * fwi_blotch(290, x, y, 1, 2)));
    }
    fwi_settle(c, ink);
}

void fwi_paint_furrowed_bark(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y, fwi_shade(ink, 4 * fwi_blotch(230, x, y, 1, 4)));
    for (int furrow = 0; furrow < 4; furrow++) {
        const int phase = fwi_roll(232, furrow, 0, 0, FWI_CANVAS - 1);
        for (int y = 0; y < FWI_CANVAS; y++) {
            const int x = 4 * furrow + fwi_wave(y + phase) / 80;
            const bool shallow = fwi_wrap(y + 5 * furrow) < 3;
            fwi_stamp(c, x, y, shallow ? "1" : "03", ink, 13);
        }
    }
    fwi_settle(c, ink);
}

void fwi_paint_birch_bark(fwi_canvas *c, fwi_ink ink)
{
    static const char *const scars[] = {"42124/ 43", "3124", " 34/4213"};
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y, fwi_shade(ink, 2 * fwi_blotch(240, x, y, 4, 1)));
    fwi_spot spots[11];
    fwi_scatter(242, spots, 11);
    for (int i = 0; i < 4; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, scars[i % 3], (fwi_ink){70, 66, 62, 255}, 28);
    for (int i = 4; i < 11; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, i % 2 ? "01" : "101", ink, 11);
}

void fwi_paint_scaly_bark(fwi_canvas *c, fwi_ink ink)
{
    fwi_mosaic scales;
    fwi_shatter(250, 12, 2, &scales);
    FWI_EACH_TEXEL (x, y) {
        const int scale = fwi_mosaic_piece(&scales, x, y);
        int shade = 6 * fwi_roll(251, scale, 0, 0, 2) + 2 * fwi_blotch(252, x, y, 1, 2);
        if (fwi_mosaic_piece(&scales, x + 1, y) != scale)
            shade = -24;
        else if (fwi_mosaic_piece(&scales, x, y + 1) != scale)
            shade = -12;
        else if (fwi_mosaic_piece(&scales, x - 1, y) != scale)
            shade += 9;
        fwi_dab(c, x, y, fwi_shade(ink, shade));
    }
    fwi_settle(c, ink);
}

void fwi_paint_rings(fwi_canvas *c, fwi_ink ink)
{
    const fwi_ink wood = {(uint8_t)(146 + ink.r / 4), (uint8_t)(110 + ink.g / 3),
                          (uint8_t)(64 + ink.b / 3), 255};
    FWI_EACH_TEXEL (x, y) {
        const int dx = abs(2 * x + 1 - FWI_CANVAS), dy = abs(2 * y + 1 - FWI_CANVAS);
        /* Between a circle and a square, to suit the square trunk. */
        const int ring = (int)((sqrt(dx * dx + dy * dy) + (dx > dy ? dx : dy)) / 4 + 0.2);
        const int grain = fwi_blotch(260, x, y, 2, 2);
        if (dx == FWI_CANVAS - 1 || dy == FWI_CANVAS - 1 || ring > 7)
            fwi_dab(c, x, y, fwi_shade(ink, 6 * grain - 4));
        else
            fwi_dab(c, x, y, fwi_shade(wood, (ring % 2 ? 4 : -11) + grain));
    }
}
