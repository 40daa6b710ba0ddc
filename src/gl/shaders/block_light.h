/* The host's moving lights, and the light of blocks on the host's own models. */
#ifndef FWI_GL_BLOCK_LIGHT_H
#define FWI_GL_BLOCK_LIGHT_H

#include <farwood/gl.h>

#include "base/maths.h"

/* `u_lights` and `u_light_count` in block_light.glsl. */
typedef struct fwi_gl_moving_lights {
    struct {
        float position[3]; /* relative to the camera */
        float levels[3];   /* from 0 to 1 */
    } each[FW_GL_MAX_LIGHTS];
    int32_t count;
} fwi_gl_moving_lights;

fw_result fwi_gl_moving_lights_check(const fw_gl_draw_desc *desc, fw_error *error);

/* `desc` must have passed that check. */
fwi_gl_moving_lights fwi_gl_moving_lights_of(const fw_gl_draw_desc *desc, fw_vec3 eye);

static inline bool fwi_gl_has_block_light(fw_vec3 place)
{
    return fwi_in_range(place) && fabs(place.y) < FW_MAX_HEIGHT;
}

/* The eight blocks whose middles are nearest to a place. */
typedef struct fwi_gl_light_cells {
    int32_t low[3];
    float shares[3]; /* of the higher blocks, along each axis */
} fwi_gl_light_cells;

static inline fwi_gl_light_cells fwi_gl_light_cells_at(fw_vec3 place)
{
    const double at[3] = {place.x - 0.5, place.y - 0.5, place.z - 0.5};
    fwi_gl_light_cells cells;
    for (int k = 0; k < 3; k++) {
        cells.low[k] = (int32_t)fwi_floor(at[k]);
        cells.shares[k] = (float)(at[k] - cells.low[k]);
    }
    return cells;
}

/*
 * Gives the sky, red, green and blue from 0 to 1. It leaves out blocks with no light, as walls are.
 * The bits of an index into `corners` are x, y and z, from the lowest.
 */
void fwi_gl_interpolate_light(const fwi_gl_light_cells *cells, const uint16_t corners[8],
                              float out_levels[4]);

/*
 * The picture gives a sea's bed the light of its depth, and what swims over it must match. The
 * first gives that level of sky, or 0 above the sea. It applies only if the second is true.
 */
float fwi_gl_sky_in_sea(const fw_frame *frame, fw_vec3 place);
bool fwi_gl_is_in_sea(const fw_world *world, fw_vec3 place);

/* The same for a generated river or lake: the dimness at a place, or FWI_DIMMEST outside them. */
uint8_t fwi_gl_dimness_inland(const fw_world *world, fw_vec3 place);

/* Turns the light of the open air into that at `place`. `desc` must have passed that check. */
void fwi_gl_add_block_light(const fw_frame *frame, const fw_gl_draw_desc *desc, fw_vec3 place,
                            fw_gl_light *light);

#endif
