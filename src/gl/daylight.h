/* The light and the air of one frame, as every shader gets them. */
#ifndef FWI_GL_DAYLIGHT_H
#define FWI_GL_DAYLIGHT_H

#include <farwood/gl.h>

/* `u_air` in air.glsl. Light is linear, and heights are relative to the camera. */
typedef struct fwi_air {
    float light[3], distance; /* towards the sun or the moon; where the view ends */
    float direct[3], fog;     /* 1 over where fog is complete, or 0 */
    float ambient[3], haze;   /* its density at the sea's level, per metre */
    float zenith[3], altitude;
    float horizon[3], sea;
    float glow[3], night; /* around the sun; how bright stars are */
    float sun[3], lantern;
    float haze_tint[3], seconds;
    float near_origin[3], floor; /* the camera's place, wrapped; nothing below it is drawn */
    float far_origin[3], underwater;
    float cloud_origin[2], cloud_height, cloud_cover;
    float cloud_light[3], fine;            /* 1 at high quality */
    float rock[4], sand[4], snow[3], wind; /* sRGB; 1 or 0 */
} fwi_air;

enum { FWI_AIR_VECTORS = 15 };
_Static_assert(sizeof(fwi_air) == FWI_AIR_VECTORS * sizeof(float[4]), "air.glsl must match");

fw_result fwi_air_check(const fw_gl_draw_desc *desc, fw_error *error);
fwi_air fwi_air_of(const fw_frame *frame, const fw_gl_draw_desc *desc);

#endif
