/* The curves here must match block_light.glsl. */
#include "gl/shaders/block_light.h"

#include "base/error.h"
#include "base/light_levels.h"
#include "base/maths.h"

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

/* Interpolates between the nearest eight blocks, leaving out those with no light, as walls are. */
static void read_levels(const fw_world *world, fw_vec3 place, float out[FWI_LIGHT_CHANNELS])
{
    const double at[3] = {place.x - 0.5, place.y - 0.5, place.z - 0.5};
    float total = 1e-6f;
    for (unsigned corner = 0; corner < 8; corner++) {
        int32_t cell[3];
        float weight = 1;
        for (unsigned k = 0; k < 3; k++) {
            cell[k] = (int32_t)fwi_floor(at[k]) + (int32_t)(corner >> k & 1);
            weight *= 1 - (float)fabs(at[k] - cell[k]);
        }
        const fw_light light = fw_world_light(world, (fw_block_place){cell[0], cell[1], cell[2]});
        total += light.sky || fwi_light_of_color(light.color) ? weight : 0;
        out[0] += weight * (float)light.sky;
        for (int k = 0; k < 3; k++)
            out[1 + k] += weight * (float)light.color[k];
    }
    for (int k = 0; k < FWI_LIGHT_CHANNELS; k++)
        out[k] /= total * FW_MAX_LIGHT;
}

/* The picture gives a sea's bed the light of its depth, and what swims over it must match. */
static float sky_in_sea(const fw_frame *frame, fw_vec3 place)
{
    const double depth = frame->camera.position.y + frame->sea.y - place.y;
    if (!frame->sea.exists || depth <= 0)
        return 0;
    const uint16_t block = fw_world_block(
        frame->world, (fw_block_place){(int32_t)fwi_floor(place.x), (int32_t)fwi_floor(place.y),
                                       (int32_t)fwi_floor(place.z)});
    const bool is_in_sea = block != FW_NO_BLOCK &&
                           fw_world_registry(frame->world)->types[block].fluid != FW_AIR &&
                           place.y >= fw_world_height(frame->world, place.x, place.z);
    return is_in_sea ? 1 - (float)fwi_sea_dimness((float)depth) / FWI_DIMMEST : 0;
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
        fwi_in_range(place) && fabs(place.y) < FW_MAX_HEIGHT) {
        levels[0] = 0;
        read_levels(frame->world, place, levels);
        levels[0] = levels[0] > 0.999f ? 1 : fwi_maxf(levels[0], sky_in_sea(frame, place));
    }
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
