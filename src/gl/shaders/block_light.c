/* The curves here must match block_light.glsl. */
#include "gl/shaders/block_light.h"

#include <farwood/geography.h>

#include "base/error.h"
#include "base/light_levels.h"
#include "base/maths.h"
#include "base/regions.h"

#include <string.h>

/* Steps between blocks are longer than a straight line, by about this much. */
#define STEPS_PER_METRE 1.3f

fw_result fwi_gl_moving_lights_check(const fw_gl_draw_desc *desc, fw_error *error)
{
    if (desc->light_count > FW_GL_MAX_LIGHTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u moving lights; the limit is %d",
                        desc->light_count, FW_GL_MAX_LIGHTS);
    if (desc->light_count && !desc->lights)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the moving lights are NULL");
    for (uint32_t i = 0; i < desc->light_count; i++) {
        bool is_valid = fwi_is_finite(desc->lights[i].position);
        for (int k = 0; k < 3; k++)
            is_valid &= desc->lights[i].light[k] >= 0 && desc->lights[i].light[k] <= FW_MAX_LIGHT;
        if (!is_valid)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "moving light %u needs a finite position, and levels from 0 to %d", i,
                            FW_MAX_LIGHT);
    }
    return FW_OK;
}

fwi_gl_moving_lights fwi_gl_moving_lights_of(const fw_gl_draw_desc *desc, fw_vec3 eye)
{
    fwi_gl_moving_lights lights = {0};
    for (uint32_t i = 0; i < desc->light_count; i++) {
        const fw_vec3 at = fwi_along(desc->lights[i].position, eye, -1);
        if (fwi_dot(at, at) > FW_MAX_DISTANCE * FW_MAX_DISTANCE)
            continue;
        const double position[3] = {at.x, at.y, at.z};
        for (int k = 0; k < 3; k++) {
            lights.each[lights.count].position[k] = (float)position[k];
            lights.each[lights.count].levels[k] = desc->lights[i].light[k] / FW_MAX_LIGHT;
        }
        lights.count++;
    }
    return lights;
}

void fwi_gl_interpolate_light(const fwi_gl_light_cells *cells, const uint16_t corners[8],
                              float out_levels[4])
{
    unsigned any = 0;
    for (unsigned corner = 0; corner < 8; corner++)
        any |= corners[corner] == FWI_DAYLIGHT ? 1 : corners[corner] ? 2 : 0;
    memset(out_levels, 0, sizeof(float[FWI_LIGHT_CHANNELS]));
    if (any < 2) { /* as nearly everywhere in the open, and in the dark */
        out_levels[0] = (float)any;
        return;
    }
    float total = 1e-6f;
    for (unsigned corner = 0; corner < 8; corner++) {
        float weight = corners[corner] ? 1 : 0;
        for (unsigned k = 0; k < 3; k++)
            weight *= corner >> k & 1 ? cells->shares[k] : 1 - cells->shares[k];
        total += weight;
        for (unsigned k = 0; k < FWI_LIGHT_CHANNELS; k++)
            out_levels[k] += weight * (float)fwi_light_level(corners[corner], k);
    }
    for (int k = 0; k < FWI_LIGHT_CHANNELS; k++)
        out_levels[k] /= total * FW_MAX_LIGHT;
    out_levels[0] = out_levels[0] > 0.999f ? 1 : out_levels[0];
}

float fwi_gl_sky_in_sea(const fw_frame *frame, fw_vec3 place)
{
    const double depth = frame->camera.position.y + frame->sea.y - place.y;
    return frame->sea.exists && depth > 0 ? 1 - (float)fwi_sea_dimness((float)depth) / FWI_DIMMEST
                                          : 0;
}

bool fwi_gl_is_in_sea(const fw_world *world, fw_vec3 place)
{
    const uint16_t block = fw_world_block(world, (fw_block_place){(int32_t)fwi_floor(place.x),
                                                                  (int32_t)fwi_floor(place.y),
                                                                  (int32_t)fwi_floor(place.z)});
    return block != FW_NO_BLOCK && fw_world_registry(world)->types[block].fluid != FW_AIR &&
           place.y >= fw_world_height(world, place.x, place.z);
}

uint8_t fwi_gl_dimness_inland(const fw_world *world, fw_vec3 place)
{
    fw_water water;
    if (fw_world_description(world)->generator < 2 || !fwi_gl_is_in_sea(world, place) ||
        fw_world_water(world, place.x, place.z, &water, NULL) != FW_OK ||
        water.kind == FW_WATER_SEA || place.y >= water.level)
        return FWI_DIMMEST;
    return (uint8_t)fwi_sea_dimness((float)(water.level - place.y));
}

static void read_levels(const fw_frame *frame, fw_vec3 place, float out[FWI_LIGHT_CHANNELS])
{
    const fwi_gl_light_cells cells = fwi_gl_light_cells_at(place);
    uint16_t corners[8];
    for (int32_t corner = 0; corner < 8; corner++)
        corners[corner] = fwi_light_pack(
            fw_world_light(frame->world, (fw_block_place){cells.low[0] + (corner & 1),
                                                          cells.low[1] + (corner >> 1 & 1),
                                                          cells.low[2] + (corner >> 2)}));
    fwi_gl_interpolate_light(&cells, corners, out);
    const float in_sea = fwi_gl_sky_in_sea(frame, place);
    if (in_sea > out[0] && fwi_gl_is_in_sea(frame->world, place))
        out[0] = in_sea;
    if (out[0] < 1)
        out[0] =
            fwi_maxf(out[0], 1 - (float)fwi_gl_dimness_inland(frame->world, place) / FWI_DIMMEST);
}

static void add_emitted(const float levels[3], float factor, float sum[3])
{
    const float brightest = fwi_maxf(levels[0], fwi_maxf(levels[1], levels[2]));
    for (int k = 0; k < 3; k++)
        sum[k] += fwi_emitted_light(levels[k], brightest) * factor;
}

void fwi_gl_add_block_light(const fw_frame *frame, const fw_gl_draw_desc *desc, fw_vec3 place,
                            fw_gl_light *light)
{
    float levels[FWI_LIGHT_CHANNELS] = {1};
    if (frame->world && fw_world_description(frame->world)->ground == FW_GROUND_BLOCKS &&
        fwi_gl_has_block_light(place) &&
        fw_world_is_ready(frame->world, fwi_square_around(place, FWI_QUERY_REACH)))
        read_levels(frame, place, levels);
    const float sky = levels[0], share = fwi_sky_share(sky);
    const float adaptation =
        1 / (1 + 4 * share * (light->ambient[1] + light->direct[1] * light->towards[1]));
    const float fog_share = frame->sea.underwater ? 1 : 1 - (1 - sky) * light->fog[3];
    static const float shade[3] = {0.75f, 0.95f, 1.25f};
    for (int k = 0; k < 3; k++) {
        light->ambient[k] *= share * (1 + (shade[k] - 1) * (1 - sky));
        light->direct[k] *= share * share;
        light->fog[k] *= fog_share;
    }
    add_emitted(&levels[1], adaptation, light->ambient);

    const fwi_gl_moving_lights moving = fwi_gl_moving_lights_of(desc, place);
    for (int32_t i = 0; i < moving.count; i++) {
        const float *at = moving.each[i].position;
        const float loss = sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]) * STEPS_PER_METRE;
        float left[3];
        for (int k = 0; k < 3; k++)
            left[k] = fwi_maxf(moving.each[i].levels[k] - loss / FW_MAX_LIGHT, 0);
        add_emitted(left, adaptation, light->ambient);
    }
}
