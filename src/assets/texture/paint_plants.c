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
