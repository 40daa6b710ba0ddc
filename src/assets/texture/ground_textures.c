#include "assets/texture/ground_textures.h"

#include "base/hash.h"
#include "base/maths.h"

/* The dice of a cell in a grid that repeats after `cells`, which is a power of two. */
static uint64_t dice_of_cell(uint32_t salt, int32_t x, int32_t y, int32_t cells)
{
    return fwi_mix((uint64_t)salt << 40 | (uint64_t)(x & (cells - 1)) << 20 |
                   (uint64_t)(y & (cells - 1)));
}

static float ease_between(float from, float to, float a)
{
    return (float)fwi_ease((a - from) / (to - from));
}

/* Smooth noise from -1 to 1. */
static float mottle(uint32_t salt, float u, float v, int32_t cells)
{
    u *= (float)cells;
    v *= (float)cells;
    const int32_t x = (int32_t)fwi_floor(u), y = (int32_t)fwi_floor(v);
    const float across = ease_between(0, 1, u - (float)x), down = ease_between(0, 1, v - (float)y);
    float rows[2];
    for (int j = 0; j < 2; j++) {
        const float left = fwi_die(dice_of_cell(salt, x, y + j, cells), 0);
        rows[j] = left + (fwi_die(dice_of_cell(salt, x + 1, y + j, cells), 0) - left) * across;
    }
    return 2 * (rows[0] + (rows[1] - rows[0]) * down) - 1;
}

/* A pattern of cells around scattered points. Distances are in cells of the grid. */
typedef struct nearest_stone {
    float distance; /* to the nearest point */
    float margin;   /* how much farther the next is; 0 on a border between cells */
    uint64_t dice;
} nearest_stone;

static nearest_stone find_stone(uint32_t salt, float u, float v, int32_t cells)
{
    u *= (float)cells;
    v *= (float)cells;
    const int32_t x = (int32_t)fwi_floor(u), y = (int32_t)fwi_floor(v);
    float least = 9, next = 9;
    uint64_t best = 0;
    for (int32_t j = y - 1; j <= y + 1; j++) {
        for (int32_t i = x - 1; i <= x + 1; i++) {
            const uint64_t dice = dice_of_cell(salt, i, j, cells);
            const float du = (float)i + fwi_die(dice, 0) - u, dv = (float)j + fwi_die(dice, 1) - v;
            const float squared = du * du + dv * dv;
            next = fwi_minf(next, fwi_maxf(least, squared));
            best = squared < least ? dice : best;
            least = fwi_minf(least, squared);
        }
    }
    return (nearest_stone){sqrtf(least), sqrtf(next) - sqrtf(least), fwi_mix(best)};
}

static fwi_ground_pixel paint_earth(uint32_t salt, float u, float v, float roughness)
{
    const float broad = mottle(salt, u, v, 4), middle = mottle(salt + 1, u, v, 16);
    const float fine = mottle(salt + 2, u, v, 64), grain = mottle(salt + 3, u, v, 256);
    return (fwi_ground_pixel){
        1 + roughness * (0.045f * broad + 0.05f * middle + 0.06f * fine + 0.08f * grain),
        0.025f * (broad - middle), 0.45f + 0.14f * broad + 0.12f * middle + 0.08f * fine};
}

/* Sets round stones into the ground, in `share` of the cells. Each has a dark rim. */
static void scatter_pebbles(fwi_ground_pixel *pixel, nearest_stone stone, float share, float light)
{
    if (fwi_die(stone.dice, 0) > share)
        return;
    const float radius = 0.2f + 0.3f * fwi_die(stone.dice, 1);
    const float inside = fwi_minf(1 - stone.distance / radius, 3 * stone.margin);
    const float cover = ease_between(0, 0.25f, inside);
    const float shade = light * (0.72f + 0.5f * fwi_die(stone.dice, 2)) * (0.9f + 0.2f * inside);
    pixel->shade *= 1 - 0.2f * ease_between(-0.45f, 0, inside);
    pixel->shade += (shade - pixel->shade) * cover;
    pixel->warmth += (0.1f * fwi_die(stone.dice, 3) - 0.11f - pixel->warmth) * cover;
    pixel->relief += (0.85f - pixel->relief) * cover;
}

static fwi_ground_pixel paint_road(float u, float v)
{
    fwi_ground_pixel pixel = paint_earth(10, u, v, 0.9f);
    const float gritty = 0.5f + 0.5f * mottle(15, u, v, 4);
    scatter_pebbles(&pixel, find_stone(16, u, v, 64), 0.15f + 0.4f * gritty, 1.1f);
    scatter_pebbles(&pixel, find_stone(17, u + 0.006f * mottle(18, u, v, 32), v, 32), 0.08f, 1.1f);
    return pixel;
}

static fwi_ground_pixel paint_dirt(float u, float v)
{
    fwi_ground_pixel pixel = paint_earth(20, u, v, 1.5f);
    const nearest_stone clod =
        find_stone(25, u + 0.012f * mottle(26, u, v, 32), v + 0.012f * mottle(27, u, v, 32), 32);
    pixel.shade *= 0.93f + 0.16f * fwi_die(clod.dice, 0) - 0.2f * (clod.distance - 0.4f);
    pixel.relief += 0.25f * (0.4f - clod.distance);
    scatter_pebbles(&pixel, find_stone(28, u, v, 64), 0.05f, 1.35f);
    return pixel;
}

static fwi_ground_pixel paint_gravel(float u, float v)
{
    const nearest_stone small = find_stone(30, u, v, 64);
    const float top = ease_between(0, 0.35f, small.margin);
    fwi_ground_pixel pixel = {(0.8f + 0.45f * fwi_die(small.dice, 0)) * (0.66f + 0.42f * top) *
                                  (1 + 0.05f * mottle(31, u, v, 4)),
                              0.12f * fwi_die(small.dice, 1) - 0.06f,
                              0.25f + 0.3f * top + 0.15f * mottle(32, u, v, 8)};
    scatter_pebbles(&pixel, find_stone(33, u, v, 32), 0.4f, 1.15f);
    return pixel;
}

static fwi_ground_pixel paint_mud(float u, float v)
{
    const float bent_u = u + 0.03f * mottle(40, u, v, 8), bent_v = v + 0.03f * mottle(41, u, v, 8);
    fwi_ground_pixel pixel = paint_earth(42, bent_u, bent_v, 1.1f);
    const float ridge = 1 - fabsf(mottle(46, bent_u, bent_v, 16));
    const float wet = ease_between(0.42f, 0.3f, pixel.relief);
    pixel.shade *= 0.92f + 0.2f * ridge * ridge * ridge;
    pixel.shade += (0.78f - pixel.shade) * 0.8f * wet;
    pixel.warmth -= 0.05f * wet;
    return pixel;
}

/* Setts in courses, which are offset from each other at random. */
static fwi_ground_pixel paint_paving(float u, float v)
{
    enum { COURSES = 16, SETTS = 8 };
    const float down = v * COURSES + 0.05f * mottle(50, u, v, 32);
    const int32_t course = (int32_t)fwi_floor(down);
    const float shift =
        0.5f * (float)(course & 1) + 0.3f * fwi_die(dice_of_cell(51, 0, course, COURSES), 0);
    const float across = u * SETTS + shift + 0.03f * mottle(52, u, v, 32);
    const int32_t sett = (int32_t)fwi_floor(across);
    const uint64_t dice = dice_of_cell(53, sett & (SETTS - 1), course, COURSES);

    /* The distance to the joint, in courses, with rounded corners. */
    const float out_u = fwi_maxf(2 * fabsf(across - (float)sett - 0.5f) - 0.8f, 0);
    const float out_v = fwi_maxf(fabsf(down - (float)course - 0.5f) - 0.3f, 0);
    const float inside = 0.2f - sqrtf(out_u * out_u + out_v * out_v);
    const float stone = ease_between(0.015f, 0.06f, inside);
    const fwi_ground_pixel face = paint_earth(54, u, v, 0.7f);
    const float shade = (0.86f + 0.28f * fwi_die(dice, 0)) * (0.88f + 0.9f * inside);
    return (fwi_ground_pixel){face.shade * (0.58f + (shade - 0.58f) * stone),
                              0.08f + (0.07f * fwi_die(dice, 1) - 0.115f) * stone,
                              0.1f + (0.25f + 0.6f * fwi_die(dice, 2)) * stone};
}

const fwi_ground_texture *fwi_ground_texture_at(uint32_t index)
{
    static const fwi_ground_texture textures[FWI_GROUND_TEXTURES] = {
        {"road", {0xaa, 0x9b, 0x80}, false, 256, 2.5, paint_road},
        {"dirt", {0x70, 0x5d, 0x48}, false, 256, 2.5, paint_dirt},
        {"gravel", {0x8c, 0x88, 0x80}, false, 256, 2, paint_gravel},
        {"mud", {0x52, 0x47, 0x39}, false, 256, 3, paint_mud},
        {"paving", {0x88, 0x83, 0x7b}, true, 512, 4, paint_paving}};
    return &textures[index];
}

static uint8_t ground_byte(float share)
{
    return (uint8_t)(fwi_minf(fwi_maxf(share, 0), 1) * 255 + 0.5f);
}

void fwi_ground_texture_paint(const fwi_ground_texture *texture, uint8_t *out_rgba)
{
    const float per_pixel = 1 / (float)texture->side;
    for (uint32_t y = 0; y < texture->side; y++) {
        for (uint32_t x = 0; x < texture->side; x++, out_rgba += 4) {
            const fwi_ground_pixel pixel =
                texture->paint(((float)x + 0.5f) * per_pixel, ((float)y + 0.5f) * per_pixel);
            for (int k = 0; k < 3; k++)
                out_rgba[k] = ground_byte(0.5f * pixel.shade * (1 + pixel.warmth * (float)(1 - k)));
            out_rgba[3] = ground_byte(pixel.relief);
        }
    }
}
