/* What people build with. */
#include "assets/texture/painters.h"

void fwi_paint_planks(fwi_canvas *c, fwi_ink ink)
{
    static const int joints[4] = {11, 3, 14, 6}, tones[4] = {2, -3, 4, -1};
    FWI_EACH_TEXEL (x, y) {
        const int board = y / 4, along = fwi_wrap(x - joints[board]);
        int shade = tones[board] + 3 * fwi_blotch(300, x, y, 8, 1);
        if (y % 4 == 3)
            shade -= 26;
        else if (along == 0)
            shade -= 20;
        else if (y % 4 == 0 || along == 1)
            shade += 5;
        fwi_dab(c, x, y, fwi_shade(ink, shade));
    }
    fwi_settle(c, ink);
}

static bool is_joint(const fwi_mosaic *m, int x, int y)
{
    const int piece = fwi_mosaic_piece(m, x, y);
    return fwi_mosaic_piece(m, x + 1, y) != piece || fwi_mosaic_piece(m, x, y + 1) != piece;
}

void fwi_paint_cobblestone(fwi_canvas *c, fwi_ink ink)
{
    fwi_mosaic stones;
    fwi_shatter(310, 9, 1, &stones);
    FWI_EACH_TEXEL (x, y) {
        int shade = 6 * fwi_roll(311, fwi_mosaic_piece(&stones, x, y), 0, 0, 2);
        if (is_joint(&stones, x, y))
            shade = -26;
        else if (is_joint(&stones, x, y - 1))
            shade += 12;
        else if (is_joint(&stones, x, y + 1) || is_joint(&stones, x + 1, y))
            shade -= 8;
        fwi_dab(c, x, y, fwi_shade(ink, shade + 2 * fwi_blotch(312, x, y, 2, 2)));
    }
    fwi_settle(c, ink);
}

void fwi_paint_brick(fwi_canvas *c, fwi_ink ink)
{
    const fwi_ink mortar = {170, 160, 146, 255};
    FWI_EACH_TEXEL (x, y) {
        const int course = y / 4, along = fwi_wrap(x + course % 2 * 4 + 2);
        const int grain = 2 * fwi_blotch(320, x, y, 2, 1);
        const int firing = 6 * fwi_roll(322, along / 8, course, -1, 1);
        if (y % 4 == 3 || along % 8 == 7)
            fwi_dab(c, x, y, fwi_shade(mortar, grain - (y % 4 == 3 ? 0 : 8)));
        else
            fwi_dab(c, x, y, fwi_shade(ink, firing + grain + 8 * (1 - y % 4)));
    }
}

void fwi_paint_glass(fwi_canvas *c, fwi_ink ink)
{
    const int last = FWI_CANVAS - 1;
    FWI_EACH_TEXEL (x, y) {
        const int slant = x + y;
        const bool inside = x > 1 && y > 1 && x < last - 1 && y < last - 1;
        fwi_ink pane = ink;
        if (x == 0 || y == 0 || x == last || y == last) {
            pane = fwi_shade(ink, x == last || y == last ? -24 : 10);
            pane.a = 190;
        } else if (inside && (slant == 7 || slant == 8 || slant == 11 || slant == 23)) {
            pane = (fwi_ink){240, 248, 252, slant < 9 ? 130 : 95};
        }
        fwi_dab(c, x, y, pane);
    }
}

/* `ink` is the moss. */
void fwi_paint_mossy_cobblestone(fwi_canvas *c, fwi_ink ink)
{
    fwi_paint_cobblestone(c, (fwi_ink){118, 117, 114, 255});
    FWI_EACH_TEXEL (x, y)
        if (fwi_blotch(400, x, y, 4, 4) > 0)
            fwi_dab(c, x, y, fwi_shade(ink, (fwi_texel(c, x, y)->g - 117) / 2));
}
