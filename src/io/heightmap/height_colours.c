/*
 * Two signs tell encoded heights from a picture. Real heights use only a narrow range of red. And
 * where one byte of a height steps up, the next byte wraps down, whereas the channels of a picture
 * rise and fall together.
 */
#include "io/heightmap/height_colours.h"

enum { MIN_TERRARIUM_RED = 85, MAX_TERRARIUM_RED = 162, MAX_TERRAIN_RGB_RED = 2 };

bool fwi_colour_evidence_add(fwi_colour_evidence *e, const uint8_t *row, uint32_t width,
                             size_t channels)
{
    const uint8_t *last = NULL;
    bool coloured = false;
    for (const uint8_t *p = row; p < row + width * channels; p += channels) {
        if (channels == 4 && p[3] == 0)
            continue;
        coloured |= p[0] != p[1] || p[1] != p[2];
        e->not_terrarium |= p[0] < MIN_TERRARIUM_RED || p[0] > MAX_TERRARIUM_RED;
        e->not_terrain_rgb |= p[0] > MAX_TERRAIN_RGB_RED;
        e->has_red |= p[0] > 0;
        for (int c = 0; last && c < 2; c++)
            if (p[c] != last[c])
                e->carries[c] += (p[c] - last[c]) * (p[c + 1] - last[c + 1]) < 0 ? 1 : -1;
        last = p;
    }
    if (last && !coloured)
        e->not_terrarium = e->not_terrain_rgb = true;
    return !e->not_terrarium || !e->not_terrain_rgb;
}

fwi_height_encoding fwi_colour_evidence_verdict(const fwi_colour_evidence *e)
{
    if (e->has_red && !e->not_terrarium && e->carries[0] >= 0)
        return FWI_TERRARIUM;
    return e->has_red && !e->not_terrain_rgb && e->carries[1] >= 0 ? FWI_TERRAIN_RGB : FWI_GREY;
}
