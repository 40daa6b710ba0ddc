/* Blends a figure's animations. The renderer does the same on the graphics card. */
#include <farwood/figure.h>

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

#define FADE_SECONDS 0.2

/* A frame that has a part in a pose. Each blend has two. */
typedef struct weighted_frame {
    const fw_transform *joints;
    float weight;
} weighted_frame;

static void find_frames(const fw_animation *animation, const fw_blend *blend, uint32_t joint_count,
                        weighted_frame out[2])
{
    const double turns = animation->seconds > 0 ? blend->seconds / animation->seconds : 0;
    const uint32_t last = animation->frame_count - 1;
    const double at = fwi_clamp(blend->once ? turns : turns - floor(turns), 0, 1) * last;
    const uint32_t before = (uint32_t)at;
    const float share = (float)(at - before);
    out[0] = (weighted_frame){animation->frames + (size_t)before * joint_count,
                              blend->weight * (1 - share)};
    out[1] = (weighted_frame){animation->frames + (size_t)fwi_minu(before + 1, last) * joint_count,
                              blend->weight * share};
}

static float dot4(const float a[4], const float b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* q and -q are the same rotation, so each takes the sign that is nearer to the sum so far. */
static fw_transform blend_joint(const weighted_frame *frames, uint32_t count, uint32_t joint,
                                double total)
{
    fw_transform sum = {{0}, {0}, {0}};
    for (uint32_t n = 0; n < count; n++) {
        const fw_transform *part = &frames[n].joints[joint];
        const float weight = (float)(frames[n].weight / total);
        const float signed_weight = dot4(sum.rotation, part->rotation) < 0 ? -weight : weight;
        for (int i = 0; i < 3; i++) {
            sum.translation[i] += weight * part->translation[i];
            sum.scale[i] += weight * part->scale[i];
        }
        for (int i = 0; i < 4; i++)
            sum.rotation[i] += signed_weight * part->rotation[i];
    }
    return sum;
}

/* The rotation may have any length but 0. */
static fw_matrix matrix_of(const fw_transform *transform)
{
    const float *q = transform->rotation, *scale = transform->scale, twice = 2 / dot4(q, q);
    fw_matrix matrix;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        matrix.rows[i][i] = (1 - twice * (q[j] * q[j] + q[k] * q[k])) * scale[i];
        matrix.rows[i][j] = twice * (q[i] * q[j] - q[k] * q[3]) * scale[j];
        matrix.rows[i][k] = twice * (q[i] * q[k] + q[j] * q[3]) * scale[k];
        matrix.rows[i][3] = transform->translation[i];
    }
    return matrix;
}

static fw_matrix multiply(const fw_matrix *outer, const fw_matrix *inner)
{
    fw_matrix product;
    for (int i = 0; i < 3; i++) {
        const float *row = outer->rows[i];
        for (int j = 0; j < 4; j++)
            product.rows[i][j] = row[0] * inner->rows[0][j] + row[1] * inner->rows[1][j] +
                                 row[2] * inner->rows[2][j] + (j == 3 ? row[3] : 0);
    }
    return product;
}

fw_result fw_figure_pose(const fw_figure *figure, const fw_pose *pose, fw_matrix *out_joints,
                         fw_error *error)
{
    if (!figure)
        return FWI_NULL_HANDLE(error, "the figure");
    weighted_frame frames[2 * FW_MAX_BLEND];
    uint32_t count = 0;
    double total = 0;
    for (const fw_blend *blend = pose->blends; blend < pose->blends + FW_MAX_BLEND; blend++) {
        if (blend->weight == 0 || figure->animation_count == 0)
            continue;
        if (!(blend->weight > 0 && isfinite(blend->weight) && isfinite(blend->seconds)))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "a pose has a weight of %g at %g seconds", (double)blend->weight,
                            blend->seconds);
        if (blend->animation >= figure->animation_count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "a pose has animation %u, but the figure has only %u", blend->animation,
                            figure->animation_count);
        find_frames(&figure->animations[blend->animation], blend, figure->joint_count,
                    frames + count);
        count += 2;
        total += blend->weight;
    }
    for (uint32_t i = 0; i < figure->joint_count; i++) {
        const fw_joint *joint = &figure->joints[i];
        const fw_transform transform = count ? blend_joint(frames, count, i, total) : joint->rest;
        const fw_matrix own = matrix_of(&transform);
        out_joints[i] = joint->parent < 0 ? own : multiply(&out_joints[joint->parent], &own);
    }
    return FW_OK;
}

/* The first blend is the one that fades in. A new animation replaces the faintest. */
static void bring_to_front(fw_blend *blends, uint32_t animation, bool once)
{
    size_t at = FW_MAX_BLEND, faintest = 0;
    for (size_t i = 0; i < FW_MAX_BLEND; i++) {
        /* One that plays once starts again, even if its last run is still fading out. */
        if (blends[i].weight > 0 && blends[i].animation == animation && blends[i].once == once &&
            (i == 0 || !once))
            at = i;
        faintest = blends[i].weight < blends[faintest].weight ? i : faintest;
    }
    if (at == FW_MAX_BLEND) {
        at = faintest;
        blends[at] = (fw_blend){.animation = animation, .once = once};
    }
    const fw_blend chosen = blends[at];
    memmove(blends + 1, blends, at * sizeof *blends);
    blends[0] = chosen;
}

void fw_pose_play(fw_pose *pose, uint32_t animation, double rate, bool once, double seconds)
{
    if (!(seconds > 0 && isfinite(seconds * rate)))
        seconds = rate = 0;
    fw_blend *blends = pose->blends;
    bring_to_front(blends, animation, once);
    double others = 0;
    for (size_t i = 1; i < FW_MAX_BLEND; i++)
        others += blends[i].weight;

    /* A weight of 0 would mark the new animation as not playing, and so restart it. */
    const double weight = fwi_clamp(blends[0].weight + seconds / FADE_SECONDS, 1e-6, 1);
    blends[0].weight = others > 0 ? (float)weight : 1;
    blends[0].seconds += seconds * rate;
    for (size_t i = 1; i < FW_MAX_BLEND && others > 0; i++) {
        blends[i].weight = (float)(blends[i].weight * (1 - weight) / others);
        blends[i].seconds += seconds;
    }
}
