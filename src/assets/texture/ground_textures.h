/* The built-in materials that are there to be painted, and their textures. */
#ifndef FWI_GROUND_TEXTURES_H
#define FWI_GROUND_TEXTURES_H

#include <stdbool.h>
#include <stdint.h>

/* One pixel, before it is given the material's colour. */
typedef struct fwi_ground_pixel {
    float shade;  /* a factor on the colour, about 1 */
    float warmth; /* towards red, or below 0 towards blue */
    float relief; /* from 0 to 1 */
} fwi_ground_pixel;

typedef struct fwi_ground_texture {
    const char *name;
    uint8_t color[3];
    bool regular;
    uint32_t side; /* in pixels */
    double metres;
    fwi_ground_pixel (*paint)(float u, float v); /* both from 0 to 1; it repeats without a seam */
} fwi_ground_texture;

enum { FWI_GROUND_TEXTURES = 5 };

const fwi_ground_texture *fwi_ground_texture_at(uint32_t index);

/* Writes `side * side` pixels of RGBA. Their mean is about mid grey, and alpha is the relief. */
void fwi_ground_texture_paint(const fwi_ground_texture *texture, uint8_t *out_rgba);

#endif
