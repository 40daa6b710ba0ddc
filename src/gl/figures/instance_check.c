#include "gl/figures/instance_check.h"

#include "base/error.h"
#include "base/maths.h"

#define INVALID(...) FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

#define LARGEST_SCALE 1e6

static fw_result check_pose(const fw_pose *pose, const fwi_gl_stored_figure *figure, uint32_t index,
                            fw_error *error)
{
    for (const fw_blend *blend = pose->blends; blend < pose->blends + FW_MAX_BLEND; blend++) {
        if (blend->weight == 0)
            continue;
        if (!(blend->weight > 0 && isfinite(blend->weight) && isfinite(blend->seconds)))
            return INVALID("the pose of instance %u has a weight of %g at %g seconds", index,
                           (double)blend->weight, blend->seconds);
        if (blend->animation >= figure->animation_count)
            return INVALID("the pose of instance %u has animation %u, but its figure has only %u",
                           index, blend->animation, figure->animation_count);
    }
    return FW_OK;
}

static fw_result check_placement(const fw_gl_instance *instance, uint32_t index, fw_error *error)
{
    if (!fwi_is_finite(instance->position))
        return INVALID("instance %u has a position that is not finite", index);
    if (!fwi_is_finite((fw_vec3){instance->yaw, instance->pitch, instance->roll}))
        return INVALID("instance %u has a yaw, pitch or roll that is not finite", index);
    if (!(instance->scale >= 0 && instance->scale <= LARGEST_SCALE))
        return INVALID("instance %u has a scale of %g, which must be from 0 to %g", index,
                       instance->scale, LARGEST_SCALE);
    if (!(instance->glow >= 0 && instance->glow <= 1))
        return INVALID("instance %u has a glow of %g, which must be from 0 to 1", index,
                       (double)instance->glow);
    return FW_OK;
}

fw_result fwi_gl_instances_check(const fwi_gl_figure_store *store, const fw_gl_draw_desc *desc,
                                 fw_error *error)
{
    if (desc->instance_count > FW_GL_MAX_INSTANCES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u instances; the limit is %d",
                        desc->instance_count, FW_GL_MAX_INSTANCES);
    if (desc->instance_count && !desc->instances)
        return INVALID("the instances are NULL");
    uint32_t joints = 0;
    for (uint32_t i = 0; i < desc->instance_count; i++) {
        const fw_gl_instance *instance = &desc->instances[i];
        const fwi_gl_stored_figure *figure = fwi_gl_figure_store_find(store, instance->figure);
        if (!figure)
            return INVALID("instance %u has figure %u, which the renderer does not hold", i,
                           instance->figure);
        fw_result result = check_placement(instance, i, error);
        if (result == FW_OK && figure->animation_count > 0)
            result = check_pose(&instance->pose, figure, i, error);
        if (result != FW_OK)
            return result;
        joints += figure->joint_count;
    }
    if (joints > FW_GL_MAX_INSTANCE_JOINTS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the instances have %u joints in all; the limit is %d", joints,
                        FW_GL_MAX_INSTANCE_JOINTS);
    return FW_OK;
}
