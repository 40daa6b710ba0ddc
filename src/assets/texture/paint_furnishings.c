/* What people put in their houses and find in their mines. */
#include "assets/texture/painters.h"

static const fwi_ink iron_ink = {74, 76, 84, 255};

/* Shapes and texture packs expect the stick in the two middle columns, ten rows tall. */
void fwi_paint_torch(fwi_canvas *c, fwi_ink ink)
{
    fwi_stamp(c, 7, 10, "31/31/21/30/31/20", ink, 10);
    fwi_stamp(c, 7, 9, "10", (fwi_ink){150, 70, 30, 255}, 14);
    fwi_stamp(c, 7, 8, "21", (fwi_ink){255, 150, 40, 255}, 8);
    fwi_stamp(c, 7, 7, "32", (fwi_ink){255, 208, 84, 255}, 8);
    fwi_stamp(c, 7, 6, "32", (fwi_ink){255, 238, 170, 255}, 8);
}

/* The plates are bent, or their seams would line up into a grid across a lake. */
static int lava_plate(const fwi_mosaic *plates, int x, int y)
{
    return fwi_mosaic_piece(plates, x + fwi_wave(y + 3) / 65, y + fwi_wave(x) / 65);
}

/* Cooling plates ride on brighter seams, and the heat moves through them in a slow wave. */
void fwi_paint_lava(fwi_canvas *c, fwi_ink ink)
{
    const fwi_ink heats[] = {{172, 50, 14, 255},  {196, 62, 14, 255},  {216, 80, 16, 255}, ink,
                             {250, 138, 28, 255}, {255, 176, 48, 255}, {255, 212, 96, 255}};
    fwi_mosaic plates;
    fwi_shatter(400, 6, 1, &plates);
    for (int frame = 0; frame < FWI_LAVA_FRAMES; frame++, c++) {
        const int phase = frame * FWI_CANVAS / FWI_LAVA_FRAMES;
        FWI_EACH_TEXEL (x, y) {
            const int plate = lava_plate(&plates, x, y);
            const bool seam =
                lava_plate(&plates, x + 1, y) != plate || lava_plate(&plates, x, y + 1) != plate;
            const bool rim =
                lava_plate(&plates, x - 1, y) != plate || lava_plate(&plates, x, y - 1) != plate;
            const int wave = fwi_wave(x + y + phase);
            const int heat = seam ? 495 + wave * 11 / 10
                                  : (rim ? 310 : 180) + 55 * fwi_blotch(401, x, y, 4, 2) + wave / 2;
            fwi_dab(c, x, y, heats[heat / 100]);
        }
    }
}

/* Upright boards in a frame three texels wide, which is what the door's edges show. */
static void paint_door_leaf(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y) {
        static const int across[FWI_CANVAS] = {-16, 8,   2,  -24, -8, -6, -20, -4,
                                               -7,  -20, -5, -8,  10, 4,  0,   -20};
        fwi_dab(c, x, y, fwi_shade(ink, across[x] + 2 * fwi_blotch(410, x, y, 1, 8)));
    }
}

static void paint_door_rail(fwi_canvas *c, int y, fwi_ink ink)
{
    fwi_stamp(c, 3, y, "3333333333/2232222322/0000000000", ink, 9);
}

void fwi_paint_door_top(fwi_canvas *c, fwi_ink ink)
{
    paint_door_leaf(c, ink);
    fwi_stamp(c, 0, 0, "1111111111111110", ink, 16);
    paint_door_rail(c, 1, ink);
    fwi_stamp(c, 3, 4,
              "0   31   3/0   31   3/0   31   3/0333333333/0   31   3/0   31   3/0   31   3", ink,
              10);
    paint_door_rail(c, 11, ink);
    FWI_EACH_TEXEL (x, y)
        if (x > 3 && x < 12 && x != 7 && x != 8 && y > 3 && y < 11 && y != 7)
            fwi_texel(c, x, y)->a = 0;
    fwi_stamp(c, 0, 3, "333/111", iron_ink, 16);
    fwi_stamp(c, 13, 14, "43/21", (fwi_ink){206, 170, 72, 255}, 14);
}

void fwi_paint_door_bottom(fwi_canvas *c, fwi_ink ink)
{
    paint_door_leaf(c, ink);
    paint_door_rail(c, 1, ink);
    fwi_stamp(c, 3, 12, "3333333333/2232222322/2222322222", ink, 9);
    fwi_stamp(c, 0, 15, "0000000000000000", ink, 12);
    fwi_stamp(c, 0, 11, "333/111", iron_ink, 16);
}

void fwi_paint_ladder(fwi_canvas *c, fwi_ink ink)
{
    for (int y = 0; y < FWI_CANVAS; y++)
        for (int rail = 2; rail < FWI_CANVAS; rail += 10)
            fwi_stamp(c, rail, y, y % 4 == 3 ? "00" : "21",
                      fwi_shade(ink, 3 * fwi_blotch(420, rail, y, 1, 4)), 13);
    for (int y = 1; y < FWI_CANVAS; y += 4)
        fwi_stamp(c, 1, y, "44344434444344/22122222122221", fwi_shade(ink, y % 8), 9);
}

/* A chest's box is 14 texels a side and stands on the floor, so only that much shows. */
static void paint_chest_boards(fwi_canvas *c, fwi_ink ink, int top, int bottom)
{
    FWI_EACH_TEXEL (x, y) {
        const bool rim = x <= 1 || x >= 14 || y <= top || y >= bottom;
        const int shade = rim ? -42 : (y - top) % 4 == 0 ? -16 : (y - top) % 4 == 1 ? 6 : 0;
        fwi_dab(c, x, y, fwi_shade(ink, shade + 3 * fwi_blotch(430, x, y, 8, 1)));
    }
}

static void paint_chest_straps(fwi_canvas *c)
{
    for (int y = 0; y < FWI_CANVAS; y++)
        for (int x = 3; x < FWI_CANVAS; x += 9)
            fwi_stamp(c, x, y, y % 4 == 0 ? "4" : "2", iron_ink, 24);
}

void fwi_paint_chest_top(fwi_canvas *c, fwi_ink ink)
{
    paint_chest_boards(c, ink, 1, 14);
    paint_chest_straps(c);
}

void fwi_paint_chest_side(fwi_canvas *c, fwi_ink ink)
{
    paint_chest_boards(c, ink, 2, 15);
    fwi_stamp(c, 2, 6, "000000000000", ink, 27);
}

void fwi_paint_chest_front(fwi_canvas *c, fwi_ink ink)
{
    fwi_paint_chest_side(c, ink);
    paint_chest_straps(c);
    fwi_stamp(c, 7, 5, "43/32/21/10", (fwi_ink){206, 170, 72, 255}, 14);
}

/* Leaded panes in an iron frame, brightest around the flame in the middle. */
void fwi_paint_lamp(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y) {
        const int dx = x < 8 ? 7 - x : x - 8, dy = y < 8 ? 7 - y : y - 8;
        const int glow = 64 - 16 * ((dx * dx + dy * dy + 2) / 7);
        fwi_ink texel = fwi_shade(ink, glow < 0 ? glow / 6 : 0);
        if (glow > 0)
            texel = (fwi_ink){(uint8_t)(ink.r + (255 - ink.r) * glow / 100),
                              (uint8_t)(ink.g + (255 - ink.g) * glow / 100),
                              (uint8_t)(ink.b + (255 - ink.b) * glow / 100), 255};
        if (dx == 7 || dy == 7 || dx + dy == 12)
            texel = fwi_shade(iron_ink, x == 0 || y == 0 ? 24 : 0);
        else if (dx + dy == 6)
            texel = fwi_shade(texel, -16);
        fwi_dab(c, x, y, texel);
    }
}

/* Nuggets in the same stone that surrounds the block. */
void fwi_paint_ore(fwi_canvas *c, fwi_ink ink)
{
    static const char *const nuggets[] = {" 43/3221/ 10", "43/21", "432/ 210", " 4/321/10",
                                          "32/ 1"};
    static const fwi_spot spots[] = {{2, 2}, {10, 1}, {9, 6}, {3, 9}, {11, 12}};
    const fwi_ink stone = FWI_STONE_INK;
    fwi_paint_stone(c, stone);
    for (int i = 0; i < 5; i++) {
        const char *nugget = nuggets[(i + ink.r) % 5];
        fwi_stamp(c, spots[i].x, spots[i].y + 1, nugget, fwi_shade(stone, -26), 0);
        fwi_stamp(c, spots[i].x, spots[i].y, nugget, ink, 15);
    }
}
