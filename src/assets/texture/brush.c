#include "assets/texture/brush.h"

#include "assets/texture/cell.h"
#include "base/hash.h"

#include <limits.h>
#include <stdlib.h>

static uint8_t to_byte(int value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

void fwi_fill_canvas(fwi_canvas *c, fwi_ink ink)
{
    FWI_EACH_TEXEL (x, y)
        fwi_dab(c, x, y, ink);
}

fwi_ink fwi_shade(fwi_ink ink, int percent)
{
    return (fwi_ink){to_byte(ink.r + ink.r * percent / 92), to_byte(ink.g + ink.g * percent / 100),
                     to_byte(ink.b + ink.b * percent / 112), ink.a};
}

void fwi_stamp(fwi_canvas *c, int x, int y, const char *shape, fwi_ink ink, int step)
{
    for (int column = x; *shape; shape++, column++) {
        if (*shape == '/') {
            column = x - 1;
            y++;
        } else if (*shape != ' ') {
            fwi_dab(c, column, y, fwi_shade(ink, (*shape - '2') * step));
        }
    }
}

void fwi_settle(fwi_canvas *c, fwi_ink ink)
{
    uint8_t mean[4];
    fwi_mean_color((fw_image){(const uint8_t *)c, FWI_CANVAS, FWI_CANVAS}, mean);
    FWI_EACH_TEXEL (x, y) {
        fwi_ink *t = fwi_texel(c, x, y);
        *t = (fwi_ink){to_byte(t->r + ink.r - mean[0]), to_byte(t->g + ink.g - mean[1]),
                       to_byte(t->b + ink.b - mean[2]), t->a};
    }
}

int fwi_roll(uint64_t seed, int x, int y, int low, int high)
{
    const uint64_t bits = fwi_hash(seed << 32, (uint64_t)y * 4096 + (uint64_t)x) >> 32;
    return low + (int)(bits * (uint64_t)(high - low + 1) >> 32);
}

int fwi_blotch(uint64_t seed, int x, int y, int width, int height)
{
    x = fwi_wrap(x);
    y = fwi_wrap(y);
    const int down = y & (height - 1);
    int sum = 0;
    for (int j = 0; j < 2; j++) {
        /* Each row of the lattice is shifted, or blotches would line up in columns. */
        const int row = fwi_wrap(y - down + j * height);
        const int along = x + fwi_roll(seed, -1, row, 0, width - 1), across = along & (width - 1);
        const int left = fwi_roll(seed, fwi_wrap(along - across), row, -100, 100);
        const int right = fwi_roll(seed, fwi_wrap(along - across + width), row, -100, 100);
        sum += (left * (width - across) + right * across) * (j ? down : height - down);
    }
    const int value = sum / (width * height) + fwi_roll(seed + 1, x, y, -16, 16);
    return (value > 20) + (value > 62) - (value < -20) - (value < -62);
}

int fwi_wave(int phase)
{
    static const int half[FWI_CANVAS / 2] = {0, 38, 71, 92, 100, 92, 71, 38};
    phase = fwi_wrap(phase);
    return phase < FWI_CANVAS / 2 ? half[phase] : -half[phase - FWI_CANVAS / 2];
}

static int wrapped_gap(int a, int b)
{
    return abs(fwi_wrap(a - b + FWI_CANVAS / 2) - FWI_CANVAS / 2);
}

/* The squared distance, with x stretched, to the nearest spot, times 64, plus that spot's number.
 */
static int nearest(const fwi_spot *spots, int count, fwi_spot from, int stretch)
{
    int best = INT_MAX;
    for (int i = 0; i < count; i++) {
        const int dx = wrapped_gap(spots[i].x, from.x) * stretch;
        const int dy = wrapped_gap(spots[i].y, from.y);
        const int score = (dx * dx + dy * dy) * 64 + i;
        best = score < best ? score : best;
    }
    return best;
}

/* Each spot is the one of a few candidates that lies farthest from the other spots. */
static void scatter_stretched(uint64_t seed, fwi_spot *spots, int count, int stretch)
{
    for (int i = 0; i < count; i++) {
        int best = -1;
        for (int attempt = 0; attempt < 12; attempt++) {
            const int place = fwi_roll(seed, i, attempt, 0, FWI_CANVAS * FWI_CANVAS - 1);
            const fwi_spot spot = {place % FWI_CANVAS, place / FWI_CANVAS};
            const int room = nearest(spots, i, spot, stretch);
            if (!attempt || room > best) {
                best = room;
                spots[i] = spot;
            }
        }
    }
}

void fwi_scatter(uint64_t seed, fwi_spot *spots, int count)
{
    scatter_stretched(seed, spots, count, 1);
}

void fwi_shatter(uint64_t seed, int count, int tall, fwi_mosaic *out)
{
    fwi_spot spots[64];
    scatter_stretched(seed, spots, count, tall);
    FWI_EACH_TEXEL (x, y)
        out->pieces[y][x] = (uint8_t)(nearest(spots, count, (fwi_spot){x, y}, tall) % 64);
}
