#include "viewer/tool_icon.h"

#include <math.h>

/* Colours are 0xrrggbb. In these pictures x and y run from -1 to 1, and y is up. */
enum {
    CLEAR = 0,
    TURF = 0x7fb04a,
    EARTH = 0x8a6a48,
    WATER = 0x4fa3d8,
    CHALK = 0xf2efe6,
    RUBBER = 0xe88a8a,
    NEEDLES = 0x3f8a4a
};

static uint32_t cross_section(double y, double ground)
{
    return y > ground || y < -0.8 ? CLEAR : y > ground - 0.18 ? TURF : EARTH;
}

static double hump(double x)
{
    return 0.5 + 0.5 * cos(M_PI * x);
}

static uint32_t road_from_above(double x, double y, uint32_t paving)
{
    const double across = fabs(x - 0.3 * sin(2.4 * y)), half = 0.34 - 0.18 * y;
    if (fabs(y) > 0.8)
        return CLEAR;
    return across > half ? TURF : across < 0.04 && sin(13 * y) > -0.2 ? CHALK : paving;
}

/* A brush or an eraser leans to the right. `along` runs from its tip. */
static uint32_t held_tool(tool_kind kind, double x, double y, uint32_t paint)
{
    const double along = (x + y) * M_SQRT1_2, across = fabs(x - y) * M_SQRT1_2;
    if (kind == TOOL_ERASER)
        return across > 0.36 || fabs(along) > 0.8 ? CLEAR : along < -0.25 ? CHALK : RUBBER;
    if (along > -0.1)
        return along < 1.05 && across < (along < 0.15 ? 0.3 : 0.12) ? CHALK : CLEAR;
    const double half = 0.3 - 0.12 * along;
    return along < -0.95 || across > half + 0.05 ? CLEAR
           : across > half || along < -0.9       ? CHALK
                                                 : paint;
}

static uint32_t color_at(tool_kind kind, double x, double y, uint32_t material)
{
    switch (kind) {
    case TOOL_RAISE:
        return cross_section(y, 1.15 * hump(x) - 0.5);
    case TOOL_FLATTEN:
        return cross_section(y, fmin(1.6 * hump(x) - 0.5, 0.15));
    case TOOL_SMOOTH:
        return cross_section(y, 0.3 * sin(14 * x) * fmax(0.3 - x, 0) - 0.05);
    case TOOL_RAMP:
        return cross_section(y, fmin(fmax(0.8 * x, -0.5), 0.55));
    case TOOL_ROAD:
        return road_from_above(x, y, material);
    case TOOL_LAKE:
        return y > 0.35 - 0.9 * hump(x) && y < 0.15 ? WATER
                                                    : cross_section(y, 0.35 - 0.9 * hump(x));
    case TOOL_TREE:
        if (y < -0.55)
            return y > -0.9 && fabs(x) < 0.1 ? EARTH : CLEAR;
        return fabs(x) < 0.3 * (0.95 - y) + 0.45 * fmod(0.95 - y, 0.5) && y < 0.95 ? NEEDLES
                                                                                   : CLEAR;
    default:
        return held_tool(kind, x, y, material);
    }
}

void tool_icon_paint(tool_kind kind, const uint8_t color[3], block_icon *out)
{
    enum { SAMPLES = 3 }; /* along each side of a pixel */
    const uint32_t material = (uint32_t)color[0] << 16 | (uint32_t)color[1] << 8 | color[2] | 1;
    for (int n = 0; n < ICON_SIDE * ICON_SIDE; n++) {
        const int column = n % ICON_SIDE, row = n / ICON_SIDE;
        uint32_t sums[3] = {0}, covered = 0;
        for (int s = 0; s < SAMPLES * SAMPLES; s++) {
            const int i = column * SAMPLES + s % SAMPLES, j = row * SAMPLES + s / SAMPLES;
            const uint32_t found = color_at(kind, (2.0 * i + 1) / (ICON_SIDE * SAMPLES) - 1,
                                            1 - (2.0 * j + 1) / (ICON_SIDE * SAMPLES), material);
            covered += found != CLEAR;
            for (int k = 0; k < 3; k++)
                sums[k] += found >> (16 - 8 * k) & 255;
        }
        uint8_t *pixel = out->pixels[row][column];
        for (int k = 0; k < 3; k++)
            pixel[k] = (uint8_t)(covered ? sums[k] / covered : 0);
        pixel[3] = (uint8_t)(255 * covered / (SAMPLES * SAMPLES));
    }
}
