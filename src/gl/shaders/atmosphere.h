/* Works out a frame's sunlight, sky colours, fog and clouds, which every shader reads. */
#ifndef FWI_GL_ATMOSPHERE_H
#define FWI_GL_ATMOSPHERE_H

#include <farwood/gl.h>

/*
 * `u_atmosphere` in atmosphere.glsl, as rows of four floats. Light is linear, lengths are in
 * metres, heights are relative to the camera, and flags are 1 or 0.
 */
typedef struct fwi_gl_atmosphere {
    float light[3];        /* the direction towards the sun, or at night the moon */
    float distance;        /* where the view ends */
    float direct[3];       /* the light from that direction */
    float fog;             /* 1 over the distance where fog is complete, or 0 for no fog */
    float ambient[3];      /* the light from the sky */
    float haze;            /* its density at sea level, per metre */
    float zenith[3];       /* the sky's colour overhead */
    float altitude;        /* of the camera above the sea */
    float horizon[3];      /* the sky's colour at the horizon */
    float sea;             /* the height of its surface */
    float glow[3];         /* added to the sky around the sun */
    float night;           /* the brightness of the stars */
    float sun[3];          /* the direction towards the sun, even below the horizon */
    float lantern;         /* the brightness of the light at the camera */
    float haze_tint[3];    /* a factor on the sky's colour, for thin haze */
    float seconds;         /* modulo 4,096 */
    float near_origin[3];  /* the camera's position, modulo 512 */
    float clip_height;     /* nothing below it is drawn */
    float far_origin[3];   /* the camera's position, modulo 131,072 */
    float underwater;      /* a flag */
    float cloud_origin[2]; /* the camera's position among the drifting clouds */
    float cloud_height;    /* of their base */
    float cloud_cover;     /* from 0 to 1 */
    float cloud_light[3];  /* the sunlight on them */
    float high_quality;    /* a flag */
    float rock[3];         /* this and the next two colours are the world's materials, in sRGB */
    float has_earths;      /* a flag: brown and red ground is not grass */
    float sand[4], snow[3];
    float wind; /* a flag */
} fwi_gl_atmosphere;

enum { FWI_GL_ATMOSPHERE_VECTORS = 15 };
_Static_assert(sizeof(fwi_gl_atmosphere) == FWI_GL_ATMOSPHERE_VECTORS * sizeof(float[4]),
               "atmosphere.glsl must match");

/* Checks the sun, the sunlight, the haze, the clouds and the moving lights of `desc`. */
fw_result fwi_gl_atmosphere_check(const fw_gl_draw_desc *desc, fw_error *error);

/* `desc` must have passed that check. */
fwi_gl_atmosphere fwi_gl_atmosphere_of(const fw_frame *frame, const fw_gl_draw_desc *desc);

/* Gives `u_water` in model_light.glsl. */
void fwi_gl_water_of(const fw_frame *frame, const fw_gl_draw_desc *desc, float out[2][4]);

#endif
