/* These cover whole landscapes, so contrast is low and no one mark stands out to show the repeat.
 */
#include "assets/texture/painters.h"

static void mottle(fwi_canvas *c, uint64_t seed, int width, int height, fwi_ink ink, int step)
{
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y, fwi_shade(ink, step * fwi_blotch(seed, x, y, width, height)));
}

void fwi_paint_stone(fwi_canvas *c, fwi_ink ink)
{
    static const char *const cracks[] = {"100/ 33001/   333", "   001/10033/333", "10001/ 3333",
                                         "10/ 3001/  333", "101/33"};
    mottle(c, 14, 2, 2, ink, 4);
    fwi_spot spots[5];
    fwi_scatter(12, spots, 5);
    for (int i = 0; i < 5; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, cracks[i], ink, 9);
    fwi_settle(c, ink);
}

/* Thin plates, each lit along its top and shadowed beneath. */
void fwi_paint_slate(fwi_canvas *c, fwi_ink ink)
{
    fwi_mosaic plates;
    fwi_shatter(20, 11, 3, &plates);
    FWI_EACH_TEXEL (x, y) {
        const int plate = fwi_mosaic_piece(&plates, y, x);
        int shade = 4 * fwi_roll(21, plate, 0, -1, 1) + 2 * fwi_blotch(22, x, y, 4, 1);
        if (fwi_mosaic_piece(&plates, y + 1, x) != plate)
            shade = -15;
        else if (fwi_mosaic_piece(&plates, y - 1, x) != plate)
            shade += 8;
        fwi_dab(c, x, y, fwi_shade(ink, shade));
    }
    fwi_settle(c, ink);
}

void fwi_paint_dirt(fwi_canvas *c, fwi_ink ink)
{
    static const char *const clods[] = {"43/11", "3/0", "33/ 1", "01"};
    mottle(c, 30, 2, 2, ink, 4);
    fwi_spot spots[15];
    fwi_scatter(32, spots, 15);
    for (int i = 0; i < 3; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, i ? "2" : "32", (fwi_ink){136, 120, 102, 255}, 6);
    for (int i = 3; i < 15; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, clods[i % 4], ink, 9);
    fwi_settle(c, ink);
}

void fwi_paint_turf(fwi_canvas *c, fwi_ink ink)
{
    static const char *const blades[] = {"4/3/1", "3/0", "3 3/ 1", " 4/3/1", "3/ 3/ 1", "3/1"};
    mottle(c, 40, 2, 2, ink, 2);
    fwi_spot spots[26];
    fwi_scatter(42, spots, 26);
    for (int i = 0; i < 26; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, blades[i % 6], ink, 8);
    fwi_settle(c, ink);
}

void fwi_paint_turf_side(fwi_canvas *c, fwi_ink ink)
{
    fwi_canvas turf;
    fwi_paint_turf(&turf, ink);
    fwi_paint_dirt(c, (fwi_ink)FWI_DIRT_INK);
    for (int x = 0; x < FWI_CANVAS; x++) {
        const int depth = 11 + fwi_wave(3 * x) / 70 + fwi_roll(50, x, 0, 0, 1) + (x % 5 == 1);
        for (int y = 0; y < depth; y++) {
            const int shade = y == depth - 1 ? -13 : y == depth - 2 ? -5 : 0;
            fwi_dab(c, x, y, fwi_shade(*fwi_texel(&turf, x, y), shade));
        }
        fwi_dab(c, x, depth, fwi_shade(*fwi_texel(c, x, depth), -26));
        fwi_dab(c, x, depth + 1, fwi_shade(*fwi_texel(c, x, depth + 1), -9));
    }
}

void fwi_paint_sand(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y) {
        const int ripple = fwi_wave(3 * y + x + fwi_wave(x + y + 3) / 40);
        const int grain = fwi_roll(60, x, y, -90, 90);
        fwi_dab(c, x, y, fwi_shade(ink, 2 * ((ripple + grain) / 75)));
    }
    fwi_spot spots[9];
    fwi_scatter(61, spots, 9);
    for (int i = 0; i < 9; i++)
        fwi_dab(c, spots[i].x, spots[i].y, fwi_shade(ink, i % 3 ? -6 : 5));
    fwi_settle(c, ink);
}

void fwi_paint_sandstone(fwi_canvas *c, fwi_ink ink)
{
    static const int strata[FWI_CANVAS] = {6, 3, 3, 0, -9, 3, 0, -3, -3, -9, 6, 3, 0, 0, -3, -6};
    FWI_EACH_TEXEL (x, y) {
        const int bed = fwi_wrap(y + (fwi_wave(x + y / 5 * 5) > 50));
        fwi_dab(c, x, y, fwi_shade(ink, strata[bed] + fwi_blotch(70, x, y, 2, 1)));
    }
    fwi_settle(c, ink);
}

void fwi_paint_gravel(fwi_canvas *c, fwi_ink ink)
{
    static const char *const pebbles[] = {"43/32/00", "443/332/ 00", "33/00", " 43/332/00"};
    mottle(c, 80, 2, 2, fwi_shade(ink, -8), 3);
    fwi_spot spots[28];
    fwi_scatter(82, spots, 28);
    for (int i = 0; i < 28; i++) {
        fwi_ink pebble = fwi_shade(ink, 6 * fwi_roll(83, i, 0, -1, 1));
        if (i % 3 == 0)
            pebble.b = (uint8_t)(pebble.b + 4);
        fwi_stamp(c, spots[i].x, spots[i].y, pebbles[i % 4], pebble, 9);
    }
    fwi_settle(c, ink);
}

void fwi_paint_snow(fwi_canvas *c, fwi_ink ink)
{
    /* Hollows are lit by the sky, so they lose more red than blue. */
    FWI_EACH_TEXEL (x, y) {
        const int drift = fwi_blotch(90, x, y, 4, 2);
        fwi_dab(c, x, y,
                (fwi_ink){(uint8_t)(ink.r + 5 * drift), (uint8_t)(ink.g + 4 * drift),
                          (uint8_t)(ink.b + 2 * drift), ink.a});
    }
    fwi_spot spots[6];
    fwi_scatter(92, spots, 6);
    for (int i = 0; i < 6; i++)
        fwi_dab(c, spots[i].x, spots[i].y, fwi_shade(ink, 6));
    fwi_settle(c, ink);
}

/* Short crests, each of which swells, drifts and fades once in the loop, out of step. */
void fwi_paint_water(fwi_canvas *c, fwi_ink ink)
{
    static const char *const crests[FWI_WATER_FRAMES] = {
        "", " 33", "3333/ 11", "33443/ 111", " 34443/  111", "  3443/   11", "   333", "    3"};
    const fwi_ink crest = {(uint8_t)(ink.r + 6), (uint8_t)(ink.g + 3), ink.b, (uint8_t)(ink.a + 4)};
    fwi_spot spots[11];
    fwi_scatter(100, spots, 11);
    for (int frame = 0; frame < FWI_WATER_FRAMES; frame++, c++) {
        const int phase = frame * FWI_CANVAS / FWI_WATER_FRAMES;
        FWI_EACH_TEXEL (x, y) {
            const int swell = fwi_wave(3 * y + x + phase) + fwi_wave(2 * y - x - phase);
            fwi_dab(c, x, y, fwi_shade(ink, 3 * (swell / 90)));
        }
        for (int i = 0; i < 11; i++)
            fwi_stamp(c, spots[i].x, spots[i].y, crests[(frame + 3 * i) % FWI_WATER_FRAMES], crest,
                      11);
        fwi_settle(c, ink);
    }
}

/* Coarse crystals: pale feldspar and dark mica. */
void fwi_paint_granite(fwi_canvas *c, fwi_ink ink)
{
    static const char *const crystals[] = {"43", "0", "3/4", "01", "34/3", "1/0"};
    mottle(c, 300, 2, 2, ink, 3);
    fwi_spot spots[30];
    fwi_scatter(302, spots, 30);
    for (int i = 0; i < 30; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, crystals[i % 6], ink, 7);
    fwi_settle(c, ink);
}

/* Two beds, with joints that do not line up, and a few pits. */
void fwi_paint_limestone(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y) {
        const int down = fwi_wrap(y + (fwi_wave(x + y / 8 * 6) > 60));
        const bool joint = fwi_wrap(x + down / 8 * 7 + down % 8 / 4) == 3;
        const int shade = down % 8 == 7 ? -8 : joint ? -6 : down % 8 == 0 ? 3 : 0;
        fwi_dab(c, x, y, fwi_shade(ink, shade + 2 * fwi_blotch(310, x, y, 4, 2)));
    }
    fwi_spot spots[5];
    fwi_scatter(312, spots, 5);
    for (int i = 0; i < 5; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, i % 2 ? "0/3" : "10", ink, 4);
    fwi_settle(c, ink);
}

/* Pieces that are lit on the left, with a crack to their right and below them. */
static void crackle(fwi_canvas *c, uint64_t seed, int count, int tall, fwi_ink ink, int crack)
{
    fwi_mosaic pieces;
    fwi_shatter(seed, count, tall, &pieces);
    FWI_EACH_TEXEL (x, y) {
        const int piece = fwi_mosaic_piece(&pieces, x, y);
        int shade = 3 * fwi_roll(seed + 1, piece, 0, -1, 1) + fwi_blotch(seed + 2, x, y, 2, 2);
        if (fwi_mosaic_piece(&pieces, x + 1, y) != piece ||
            fwi_mosaic_piece(&pieces, x, y + 1) != piece)
            shade = crack;
        else if (fwi_mosaic_piece(&pieces, x - 1, y) != piece)
            shade -= crack / 3;
        fwi_dab(c, x, y, fwi_shade(ink, shade));
    }
    fwi_settle(c, ink);
}

void fwi_paint_basalt(fwi_canvas *c, fwi_ink ink)
{
    crackle(c, 320, 7, 4, ink, -18);
}

void fwi_paint_ice(fwi_canvas *c, fwi_ink ink)
{
    crackle(c, 330, 4, 1, ink, 7);
}

void fwi_paint_clay(fwi_canvas *c, fwi_ink ink)
{
    mottle(c, 340, 4, 2, ink, 2);
    fwi_settle(c, ink);
}

void fwi_paint_mud(fwi_canvas *c, fwi_ink ink)
{
    mottle(c, 350, 4, 4, ink, 5);
    fwi_spot spots[7];
    fwi_scatter(352, spots, 7);
    for (int i = 0; i < 7; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, i % 2 ? "100/ 343" : "00/34", ink, 8);
    fwi_settle(c, ink);
}

void fwi_paint_claystone(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y,
                fwi_shade(ink, 2 * fwi_blotch(360, x, y, 8, 1) + fwi_roll(362, x, y, -1, 1)));
    fwi_settle(c, ink);
}

/* Fallen needles over moss. */
void fwi_paint_litter(fwi_canvas *c, fwi_ink ink)
{
    static const char *const needles[] = {"3/ 4/  3", "343", "  3/ 3/1", "4/3/0"};
    const fwi_ink needle = {(uint8_t)(ink.r + 14), (uint8_t)(ink.g - 2), ink.b, 255};
    mottle(c, 370, 2, 2, ink, 5);
    fwi_spot spots[20];
    fwi_scatter(372, spots, 20);
    for (int i = 0; i < 20; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, needles[i % 4], needle, 8);
    fwi_settle(c, ink);
}

void fwi_paint_moss(fwi_canvas *c, fwi_ink ink)
{
    mottle(c, 380, 2, 2, ink, 3);
    fwi_spot spots[14];
    fwi_scatter(382, spots, 14);
    for (int i = 0; i < 14; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, i % 2 ? " 43/3321/ 10" : "33/21", ink, 7);
    fwi_settle(c, ink);
}

/* Polyps: each a bright rim around a dark mouth. */
void fwi_paint_coral(fwi_canvas *c, fwi_ink ink)
{
    mottle(c, 390, 2, 2, fwi_shade(ink, -8), 4);
    fwi_spot spots[16];
    fwi_scatter(392 + ink.r, spots, 16);
    for (int i = 0; i < 16; i++)
        fwi_stamp(c, spots[i].x, spots[i].y, " 4/403/ 3", ink, 10);
    fwi_settle(c, ink);
}
