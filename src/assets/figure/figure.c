/* Checks a host's figure, and finds its parts by name. */
#include <farwood/figure.h>

#include "assets/model/model.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

#define INVALID(...) FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

#define UNIT_TOLERANCE 0.02f /* of a rotation's squared length */

static bool are_finite(const float *numbers, int count)
{
    bool finite = true;
    for (int i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    return finite;
}

/* Returns what is wrong with a transform, or NULL. */
static const char *find_fault(const fw_transform *transform)
{
    const float *q = transform->rotation;
    if (!are_finite(transform->translation, 3) || !are_finite(transform->scale, 3))
        return "a translation or a scale that is not finite";
    if (!(fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < UNIT_TOLERANCE))
        return "a rotation whose length is not 1";
    return NULL;
}

static fw_result check_joints(const fw_figure *figure, fw_error *error)
{
    for (uint32_t i = 0; i < figure->joint_count; i++) {
        const fw_joint *joint = &figure->joints[i];
        const char *fault = find_fault(&joint->rest);
        for (int row = 0; row < 3; row++)
            if (!are_finite(joint->unbind.rows[row], 4))
                fault = "an `unbind` that is not finite";
        if (joint->parent < -1 || joint->parent >= (int32_t)i)
            fault = "a parent that is neither an earlier joint nor -1";
        if (fault)
            return INVALID("joint %u of the figure has %s", i, fault);
    }
    return FW_OK;
}

static fw_result check_weights(const fw_figure *figure, fw_error *error)
{
    for (uint32_t i = 0; i < figure->model.vertex_count; i++) {
        const fw_vertex_joints *vertex = &figure->vertex_joints[i];
        int total = 0;
        for (int k = 0; k < 4; k++) {
            total += vertex->weights[k];
            if (vertex->joints[k] >= figure->joint_count)
                return INVALID("vertex %u of the figure follows joint %d, but there are only %u", i,
                               vertex->joints[k], figure->joint_count);
        }
        if (total != 255)
            return INVALID("the weights of vertex %u of the figure add up to %d, and not to 255", i,
                           total);
    }
    return FW_OK;
}

static fw_result check_animations(const fw_figure *figure, fw_error *error)
{
    uint64_t transforms = 0;
    for (uint32_t i = 0; i < figure->animation_count; i++) {
        const fw_animation *animation = &figure->animations[i];
        if (!animation->frames || animation->frame_count == 0)
            return INVALID("animation %u of the figure has no frames", i);
        if (!(animation->seconds >= 0 && isfinite(animation->seconds)))
            return INVALID("animation %u of the figure lasts %g seconds", i, animation->seconds);
        const uint64_t count = (uint64_t)animation->frame_count * figure->joint_count;
        transforms += count;
        if (transforms > FW_MAX_FIGURE_TRANSFORMS)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "the figure's frames times its joints are over the limit of %d",
                            FW_MAX_FIGURE_TRANSFORMS);
        for (uint32_t n = 0; n < count; n++) {
            const char *fault = find_fault(&animation->frames[n]);
            if (fault)
                return INVALID("animation %u of the figure has %s, for joint %u in frame %u", i,
                               fault, n % figure->joint_count, n / figure->joint_count);
        }
    }
    return FW_OK;
}

fw_result fw_figure_check(const fw_figure *figure, fw_error *error)
{
    if (!figure)
        return FWI_NULL_HANDLE(error, "the figure");
    if (figure->joint_count > FW_MAX_JOINTS || figure->animation_count > FW_MAX_ANIMATIONS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the figure has %u joints and %u animations; the limits are %d and %d",
                        figure->joint_count, figure->animation_count, FW_MAX_JOINTS,
                        FW_MAX_ANIMATIONS);
    if (figure->joint_count && (!figure->joints || !figure->vertex_joints))
        return INVALID("a figure with joints needs both `joints` and `vertex_joints`");
    if (figure->animation_count && (!figure->joint_count || !figure->animations))
        return INVALID("a figure with animations needs both joints and `animations`");
    fw_result result = fwi_model_check(&figure->model, "the argument", "figure", error);
    if (result == FW_OK)
        result = check_joints(figure, error);
    if (result == FW_OK && figure->joint_count)
        result = check_weights(figure, error);
    return result == FW_OK ? check_animations(figure, error) : result;
}

static bool is_named(const char *own, const char *name)
{
    return own && strcmp(own, name) == 0;
}

bool fw_figure_find_animation(const fw_figure *figure, const char *name, uint32_t *out_animation)
{
    for (*out_animation = 0; figure && *out_animation < figure->animation_count; ++*out_animation)
        if (is_named(figure->animations[*out_animation].name, name))
            return true;
    *out_animation = 0;
    return false;
}

bool fw_figure_find_joint(const fw_figure *figure, const char *name, uint32_t *out_joint)
{
    for (*out_joint = 0; figure && *out_joint < figure->joint_count; ++*out_joint)
        if (is_named(figure->joints[*out_joint].name, name))
            return true;
    *out_joint = 0;
    return false;
}
