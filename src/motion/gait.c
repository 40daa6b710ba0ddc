#include "motion/gait.h"

#include "base/error.h"
#include "base/keys.h"
#include "motion/mover.h"
#include "world/blocks/blocks.h"

#define DEFAULT_HEIGHT 1.8
#define LEAST_HEIGHT 0.02
#define EYE_SHARE 0.9 /* of its height */

#define RULE(field) .name = "a mover's " #field, .offset = offsetof(fw_mover_desc, field)

static const fwi_key rule_keys[] = {
    {RULE(radius), .min = 0.01, .max = 8, .fallback = FWI_DEFAULT_MOVER_RADIUS},
    {RULE(height), .min = LEAST_HEIGHT, .max = 32, .fallback = DEFAULT_HEIGHT},
    {RULE(speed), .min = 0, .max = FW_MAX_SPEED, .fallback = 4.5},
    {RULE(swim_speed), .min = 0, .max = FW_MAX_SPEED},
    {RULE(acceleration), .min = 0, .max = 1e9, .fallback = 40},
    {RULE(air_acceleration), .min = 0, .max = 1e9, .fallback = 10},
    {RULE(gravity), .min = 0, .max = 1e4, .fallback = 20},
    {RULE(jump_height), .min = 0, .max = 1e4, .fallback = 1.25},
    {RULE(step_height), .min = 0, .max = 16},
    {RULE(max_slope), .min = 1, .max = 89, .fallback = 50},
    {RULE(wade_depth), .min = 0, .max = 32},
    {RULE(climb_speed), .min = 0, .max = FW_MAX_SPEED},
    {RULE(sprint_speed), .min = 0, .max = FW_MAX_SPEED},
    {RULE(crouch_speed), .min = 0, .max = FW_MAX_SPEED},
    {RULE(crouch_height), .min = 0, .max = 32},
};

static double crouch_height_of(double given, double height)
{
    if (given > 0 && given <= FW_NONE)
        return given;
    return fwi_clamp(given == 0 ? 0.8 * height : given, LEAST_HEIGHT, height);
}

fw_result fwi_gait_resolve(fw_mover_desc *gait, double step_height, fw_error *error)
{
    /* Every step comes through here, so the general function is left to explain a fault. */
    for (size_t i = 0; i < FWI_COUNT(rule_keys); i++) {
        const fwi_key *key = &rule_keys[i];
        double *value = (double *)((char *)gait + key->offset);
        if (*value == 0)
            *value = key->fallback;
        else if (!(*value >= key->min && *value <= key->max))
            return fwi_keys_resolve(key, 1, gait, error);
    }
    if (gait->swim_speed == 0)
        gait->swim_speed = gait->speed / 2;
    if (gait->climb_speed == 0)
        gait->climb_speed = gait->speed * 2 / 3;
    if (gait->sprint_speed == 0)
        gait->sprint_speed = fwi_min(gait->speed * 1.6, FW_MAX_SPEED);
    if (gait->crouch_speed == 0)
        gait->crouch_speed = gait->speed / 3;
    if (gait->step_height == 0)
        gait->step_height = step_height;
    if (gait->wade_depth == 0)
        gait->wade_depth = gait->height * 2 / 3;
    gait->crouch_height = crouch_height_of(gait->crouch_height, gait->height);
    return FW_OK;
}

fw_result fw_mover_resolve(const fw_world *world, const fw_mover_desc *desc,
                           fw_mover_desc *out_desc, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fw_mover_desc gait = desc ? *desc : (fw_mover_desc){0};
    const fwi_mover_ops *ops = fwi_is_blocks(world) ? &fwi_block_mover : &fwi_smooth_mover;
    const fw_result result = fwi_gait_resolve(&gait, ops->step_height, error);
    if (result == FW_OK)
        *out_desc = gait;
    return result;
}

double fw_mover_height(const fw_mover_desc *desc, const fw_mover *mover)
{
    const double upright = desc && desc->height != 0 ? desc->height : DEFAULT_HEIGHT;
    if (!mover || !mover->crouching)
        return upright;
    const double crouched = crouch_height_of(desc ? desc->crouch_height : 0, upright);
    return crouched > FW_NONE ? crouched : upright;
}

double fw_mover_eye_height(const fw_mover_desc *desc, const fw_mover *mover)
{
    return EYE_SHARE * fw_mover_height(desc, mover);
}
