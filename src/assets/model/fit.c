/* Checks a host's model, and finds where it stands. */
#include "assets/model/model.h"

#include "assets/model/copy.h"
#include "base/error.h"
#include "base/maths.h"

#define REFUSE(result, format, ...)                                                                \
    FWI_FAIL(error, result, "the model of %s '%s' " format, kind, name, __VA_ARGS__)
#define INVALID(...) REFUSE(FW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Height and width within this ratio keep all later arithmetic inside a float's range. */
#define THINNEST 1e-6
/* The share of a model's height that counts as its base. */
#define BASE 0.05

typedef struct box {
    fw_vec3 low, high;
} box;

static fw_result check_tier(const fw_model *model, int tier, const char *kind, const char *name,
                            fw_error *error)
{
    const uint32_t count = model->index_counts[tier];
    if (count / 3 > FW_MAX_MODEL_TRIANGLES)
        return REFUSE(FW_ERROR_LIMIT, "has %u triangles; the limit is %d", count / 3,
                      FW_MAX_MODEL_TRIANGLES);
    if (count % 3)
        return INVALID("has %u indices in tier %d, which is not a multiple of 3", count, tier);
    if (count && !model->indices[tier])
        return INVALID("has NULL for the indices of tier %d", tier);
    for (uint32_t i = 0; i < count; i++)
        if (model->indices[tier][i] >= model->vertex_count)
            return INVALID("has index %u in tier %d, but only %u vertices", model->indices[tier][i],
                           tier, model->vertex_count);
    return FW_OK;
}

fw_result fwi_model_check(const fw_model *model, const char *kind, const char *name,
                          fw_error *error)
{
    if (!model || !model->vertices || !model->vertex_count)
        return INVALID("has no %s", "vertices");
    if (!model->index_counts[0])
        return INVALID("has no %s", "triangles");

    const fw_image *texture = &model->texture;
    if (texture->rgba && (!texture->width || !texture->height))
        return INVALID("has an empty texture of %u by %u pixels", texture->width, texture->height);
    if (texture->rgba && fwi_maxu(texture->width, texture->height) > FW_MAX_IMAGE_SIDE)
        return REFUSE(FW_ERROR_LIMIT, "has a texture of %u by %u pixels; the limit is %d a side",
                      texture->width, texture->height, FW_MAX_IMAGE_SIDE);

    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        const fw_result result = check_tier(model, tier, kind, name, error);
        if (result != FW_OK)
            return result;
    }
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const fw_model_vertex *v = &model->vertices[i];
        if (!fwi_is_finite(fwi_widen(v->position)))
            return INVALID("has a position that is not finite, in vertex %u", i);
        if (!fwi_is_finite(fwi_widen(v->normal)))
            return INVALID("has a normal that is not finite, in vertex %u", i);
        if (!isfinite(v->uv[0]) || !isfinite(v->uv[1]))
            return INVALID("has a texture coordinate that is not finite, in vertex %u", i);
    }
    return FW_OK;
}

/* Of the vertices in use that are no higher than `ceiling`. */
static box bounds_below(const fw_model *model, double ceiling)
{
    box b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++)
        for (uint32_t i = 0; i < model->index_counts[tier]; i++) {
            const fw_vec3 p = fwi_widen(model->vertices[model->indices[tier][i]].position);
            if (p.y > ceiling)
                continue;
            b.low = (fw_vec3){fwi_min(b.low.x, p.x), fwi_min(b.low.y, p.y), fwi_min(b.low.z, p.z)};
            b.high =
                (fw_vec3){fwi_max(b.high.x, p.x), fwi_max(b.high.y, p.y), fwi_max(b.high.z, p.z)};
        }
    return b;
}

fw_result fwi_model_fit(const fw_allocator *allocator, const fw_model *from, const char *name,
                        fwi_model **out, fw_error *error)
{
    *out = NULL;
    const char *const kind = "species";
    const fw_result result = fwi_model_check(from, kind, name, error);
    if (result != FW_OK)
        return result;

    const box whole = bounds_below(from, INFINITY);
    const double height = whole.high.y - whole.low.y;
    const double width = fwi_max(whole.high.x - whole.low.x, whole.high.z - whole.low.z);
    if (height <= THINNEST * width)
        return INVALID("has no height: it is %g wide and %g tall", width, height);
    if (width <= THINNEST * height)
        return INVALID("has no width: it is %g wide and %g tall", width, height);

    /*
     * A tree stands on its trunk. A wide model, such as a group of trees, has no one lowest part to
     * centre on.
     */
    const box base = width > 2 * height ? whole : bounds_below(from, whole.low.y + BASE * height);
    const fw_vec3 foot = {(base.low.x + base.high.x) / 2, whole.low.y,
                          (base.low.z + base.high.z) / 2};
    *out = fwi_model_copy(allocator, from, foot, height);
    return *out ? FW_OK
                : FWI_FAIL(error, FW_ERROR_OUT_OF_MEMORY,
                           "out of memory for the model of species '%s'", name);
}

/* With room for the rounding of the fit. */
static bool is_fitted(const fw_model *model)
{
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const fw_vec3 p = fwi_widen(model->vertices[i].position);
        const fw_vec3 n = fwi_widen(model->vertices[i].normal);
        if (p.y < 0 || p.y > 1 || fwi_max(fabs(p.x), fabs(p.z)) > 2 / THINNEST ||
            fabs(fwi_dot(n, n) - 1) > 0.01)
            return false;
    }
    const box whole = bounds_below(model, INFINITY);
    return fwi_max(whole.high.x - whole.low.x, whole.high.z - whole.low.z) > THINNEST / 2;
}

fw_result fwi_model_restore(const fw_allocator *allocator, const fw_model *from, const char *name,
                            fwi_model **out, fw_error *error)
{
    *out = NULL;
    const char *const kind = "species";
    const fw_result result = fwi_model_check(from, kind, name, error);
    if (result != FW_OK)
        return result;
    if (!is_fitted(from))
        return INVALID("is not %s", "fitted to a height of 1, with normals of length 1");
    *out = fwi_model_clone(allocator, from);
    return *out ? FW_OK : FWI_NO_MEMORY(error, "a species' model");
}
