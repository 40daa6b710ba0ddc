/* Small plants, which stand on the bottom edge, and the cactus. */
#include "assets/texture/painters.h"
#include "base/memory.h"

enum { GROUND = FWI_CANVAS - 1 };

static const fwi_ink stem_ink = {74, 126, 50, 255};
static const fwi_ink spine_ink = {196, 200, 148, 255};

typedef struct blade {
    int x, height, lean;
} blade;

/* Upright and dark at the root, bent and light at the tip. Returns the tip. */
static fwi_spot draw_blade(fwi_canvas *c, blade b, fwi_ink ink)
{
    fwi_spot at = {b.x, GROUND};
    const int top = b.height - 1;
    for (int i = 0; i <= top; i++) {
        at = (fwi_spot){b.x + b.lean * i * (i + 2) / (top * (top + 1)), GROUND - i};
        fwi_dab(c, at.x, at.y, fwi_shade(ink, 8 * (4 * i / b.height) - 12));
    }
    return at;
}

void fwi_paint_tall_grass(fwi_canvas *c, fwi_ink ink)
{
    static const blade back[] = {{4, 10, -2}, {7, 13, -1}, {10, 11, 2}, {13, 6, 2}, {2, 5, -2}};
    static const blade front[] = {{3, 7, -2}, {6, 9, -2}, {8, 11, 2},
                                  {12, 9, 2}, {9, 6, 1},  {5, 4, -1}};
    for (size_t i = 0; i < FWI_COUNT(back); i++)
        draw_blade(c, back[i], fwi_shade(ink, -10));
    for (size_t i = 0; i < FWI_COUNT(front); i++)
        draw_blade(c, front[i], fwi_shade(ink, 5));
}

void fwi_paint_poppy(fwi_canvas *c, fwi_ink ink)
{
    const fwi_spot bud = draw_blade(c, (blade){9, 6, 3}, stem_ink);
    const fwi_spot head = draw_blade(c, (blade){7, 9, -1}, stem_ink);
    fwi_stamp(c, 3, GROUND - 4, "3/ 32/  21/   1", stem_ink, 10);
    fwi_stamp(c, bud.x - 1, bud.y - 2, " 43/321/ 1", ink, 12);
    fwi_stamp(c, head.x - 2, head.y - 4, " 443/43232/32121/21110/ 100", ink, 12);
    fwi_dab(c, head.x, head.y - 2, (fwi_ink){44, 30, 34, 255});
}

void fwi_paint_buttercup(fwi_canvas *c, fwi_ink ink)
{
    static const blade stems[] = {{6, 6, -3}, {8, 9, -1}, {9, 5, 3}};
    fwi_stamp(c, 4, GROUND - 1, "32     3/ 21   21", stem_ink, 10);
    for (size_t i = 0; i < FWI_COUNT(stems); i++) {
        const fwi_spot head = draw_blade(c, stems[i], stem_ink);
        fwi_stamp(c, head.x - 1, head.y - 2, i == 1 ? "343/322/ 1" : " 4/322/ 1", ink, 7);
        fwi_dab(c, head.x, head.y - 1, (fwi_ink){214, 140, 30, 255});
    }
}

/* A dry bush: forked branches with a few last leaves. */
void fwi_paint_shrub(fwi_canvas *c, fwi_ink ink)
{
    static const struct {
        int x, y, length, slope; /* in halves of a texel */
    } twigs[] = {{7, 15, 4, 0}, {8, 15, 7, 0},  {7, 13, 5, -2}, {8, 13, 6, 2}, {8, 9, 5, -1},
                 {8, 9, 4, 2},  {5, 11, 5, -1}, {11, 10, 3, 0}, {3, 10, 2, -2}};
    const fwi_ink leaf = {138, 132, 70, 255};
    for (size_t i = 0; i < FWI_COUNT(twigs); i++) {
        fwi_spot at = {0, 0};
        for (int k = 0; k < twigs[i].length; k++) {
            at = (fwi_spot){twigs[i].x + k * twigs[i].slope / 2, twigs[i].y - k};
            fwi_dab(c, at.x, at.y, fwi_shade(ink, 9 * ((GROUND - at.y) / 3) - 18));
        }
        if (i >= 3)
            fwi_stamp(c, at.x - (twigs[i].slope < 0), at.y - 1, i % 2 ? "31" : "23", leaf, 10);
    }
}

void fwi_paint_cactus(fwi_canvas *c, fwi_ink ink)
{
    static const int rib[4] = {2, 12, -2, -20};
    FWI_EACH_TEXEL (x, y) {
        fwi_dab(c, x, y, fwi_shade(ink, rib[x % 4] + 2 * fwi_blotch(110, x, y, 1, 4)));
        if (x % 4 == 1 && (y + x / 4 * 3) % 8 == 1)
            fwi_dab(c, x, y, spine_ink);
        if (x % 4 == 1 && (y + x / 4 * 3) % 8 == 2)
            fwi_dab(c, x, y, fwi_shade(ink, -14));
    }
}

/* Eight ribs that meet in the middle. */
void fwi_paint_cactus_top(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y) {
        const int dx = abs(2 * x - GROUND) / 2, dy = abs(2 * y - GROUND) / 2;
        const int outer = dx > dy ? dx : dy, inner = dx + dy - outer;
        const bool on_rib = inner == 0 || inner == outer;
        const int shade = outer == 7 ? -14 : on_rib ? 11 : 2 * inner == outer ? -14 : -3;
        fwi_dab(c, x, y, fwi_shade(ink, shade + 2 * fwi_blotch(120, x, y, 2, 2)));
        if ((inner == 4 && outer == 4) || outer == 0)
            fwi_dab(c, x, y, spine_ink);
    }
}

/* Its stalk leaves the top edge where it enters the bottom one, so that blocks of it stack. */
void fwi_paint_kelp(fwi_canvas *c, fwi_ink ink)
{
    for (int y = 0; y < FWI_CANVAS; y++) {
        const int x = 7 + fwi_wave(y) / 70;
        if (y % 8 == 3)
            fwi_stamp(c, x + 2, y - 3, "   34/ 3432/3321/21", ink, 9);
        if (y % 8 == 7)
            fwi_stamp(c, x - 5, y - 3, "43/3432/ 2332/   12", ink, 9);
        fwi_stamp(c, x, y, "20", ink, 9);
    }
}

void fwi_paint_sea_fan(fwi_canvas *c, fwi_ink ink)
{
    static const blade ribs[] = {{7, 8, -6}, {7, 11, -4}, {7, 13, -1},
                                 {8, 13, 2}, {8, 11, 5},  {8, 7, 6}};
    fwi_stamp(c, 3, 6, "  3 3  3 3/ 3 2 22 2 3/ 22 2  2 2/   11 11", ink, 8);
    for (size_t i = 0; i < FWI_COUNT(ribs); i++) {
        const fwi_spot tip = draw_blade(c, ribs[i], ink);
        fwi_stamp(c, tip.x - 1, tip.y - 1, "4 4", ink, 10);
    }
}

void fwi_paint_reeds(fwi_canvas *c, fwi_ink ink)
{
    static const blade leaves[] = {{2, 10, -2}, {5, 9, 2}, {9, 11, -1}, {13, 10, 2}, {11, 7, -2}};
    static const blade stems[] = {{3, 13, 0}, {7, 15, 0}, {12, 14, 0}};
    for (size_t i = 0; i < FWI_COUNT(leaves); i++)
        draw_blade(c, leaves[i], fwi_shade(ink, -8));
    for (size_t i = 0; i < FWI_COUNT(stems); i++) {
        const fwi_spot head = draw_blade(c, stems[i], ink);
        fwi_stamp(c, head.x, head.y + 1, "32/21/21/10", (fwi_ink){112, 76, 46, 255}, 10);
    }
}

/* Each frond is a stalk with leaflets, which shorten towards its tip. */
void fwi_paint_fern(fwi_canvas *c, fwi_ink ink)
{
    static const blade fronds[] = {{6, 9, -5}, {9, 10, 5}, {7, 14, 1}};
    for (size_t i = 0; i < FWI_COUNT(fronds); i++) {
        const blade b = fronds[i];
        const int top = b.height - 1;
        for (int up = 3; up < top; up += 2) {
            const int x = b.x + b.lean * up * (up + 2) / (top * (top + 1));
            const bool wide = up < top - 3;
            fwi_stamp(c, x - 1 - wide, GROUND - up, wide ? "43 23" : "4 3", ink, 9);
        }
        draw_blade(c, b, ink);
    }
}

void fwi_paint_heather(fwi_canvas *c, fwi_ink ink)
{
    static const blade stems[] = {{4, 4, -2}, {6, 6, -1}, {8, 7, 0}, {10, 5, 1}, {11, 3, 2}};
    fwi_stamp(c, 3, GROUND - 2, " 2 3 2 3 2/1212121212/ 10101010", stem_ink, 10);
    for (size_t i = 0; i < FWI_COUNT(stems); i++) {
        const fwi_spot head = draw_blade(c, stems[i], fwi_shade(stem_ink, -14));
        fwi_stamp(c, head.x - 1, head.y - 3, " 4/32/ 21/10", ink, 10);
    }
}

void fwi_paint_cornflower(fwi_canvas *c, fwi_ink ink)
{
    static const blade stems[] = {{7, 10, -2}, {9, 7, 2}};
    fwi_stamp(c, 4, GROUND - 3, "3/ 2     3/  1   2", stem_ink, 10);
    for (size_t i = 0; i < FWI_COUNT(stems); i++) {
        const fwi_spot head = draw_blade(c, stems[i], stem_ink);
        fwi_stamp(c, head.x - 2, head.y - 3, " 4 4/43034/ 212/  1", ink, 12);
    }
}
