/* The four kinds of light in 16 bits, as fw_mesh_info.lights has them. */
#ifndef FWI_LIGHT_LEVELS_H
#define FWI_LIGHT_LEVELS_H

#include <farwood/light.h>

/* From the lowest bit, 4 bits each of sky, red, green and blue. */
enum { FWI_LIGHT_CHANNELS = 4, FWI_LIGHT_BITS = 4, FWI_DAYLIGHT = FW_MAX_LIGHT };

static inline unsigned fwi_light_level(uint16_t light, unsigned channel)
{
    return light >> FWI_LIGHT_BITS * channel & FW_MAX_LIGHT;
}

static inline uint16_t fwi_light_of_color(const uint8_t color[3])
{
    return (uint16_t)(color[0] << 4 | color[1] << 8 | color[2] << 12);
}

static inline uint16_t fwi_light_pack(fw_light light)
{
    return light.sky | fwi_light_of_color(light.color);
}

static inline fw_light fwi_light_unpack(uint16_t light)
{
    return (fw_light){light & 15, {light >> 4 & 15, light >> 8 & 15, (uint8_t)(light >> 12)}};
}

/* The brighter of the two in each channel. */
static inline uint16_t fwi_light_max(uint16_t a, uint16_t b)
{
    unsigned most = 0;
    for (unsigned mask = FW_MAX_LIGHT; mask <= UINT16_MAX; mask <<= FWI_LIGHT_BITS)
        most |= (a & mask) > (b & mask) ? a & mask : b & mask;
    return (uint16_t)most;
}

/* The level of the brightest of red, green and blue. */
static inline unsigned fwi_light_brightest(uint16_t light)
{
    const unsigned red = light >> 4 & 15, green = light >> 8 & 15, blue = light >> 12;
    const unsigned most = red > green ? red : green;
    return most > blue ? most : blue;
}

/*
 * A corner's dimness is its brightest light in 3 bits, counted downwards. A mesh has no lights if
 * its dimness can stand for them all.
 */
enum { FWI_DIMMEST = 7 };

static inline unsigned fwi_dimness_of_light(uint16_t light)
{
    const unsigned sky = light & FW_MAX_LIGHT, color = fwi_light_brightest(light);
    return (FW_MAX_LIGHT + 1 - (sky > color ? sky : color)) * FWI_DIMMEST / FW_MAX_LIGHT;
}

static inline uint16_t fwi_light_of_dimness(unsigned dimness)
{
    return (uint16_t)(FW_MAX_LIGHT - (FW_MAX_LIGHT * dimness + FWI_DIMMEST / 2) / FWI_DIMMEST);
}

/* How dim the picture shows a generated sea's bed, under that many metres. */
static inline uint8_t fwi_sea_dimness(float depth)
{
    return depth > 0 ? (uint8_t)(5.9f * depth / (depth + 9)) : 0;
}

/*
 * How much of the daylight a level of sky gives, and how much light one colour of blocks gives.
 * Each level is from 0 to 1. These must match block_light.glsl.
 */
static inline float fwi_sky_share(float sky)
{
    return sky * sky;
}

static inline float fwi_emitted_light(float level, float brightest)
{
    return level * (level + brightest) * (0.2f + 0.75f * brightest);
}

#endif
