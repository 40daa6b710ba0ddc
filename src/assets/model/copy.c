#include "assets/model/copy.h"

#include "assets/model/measure.h"
#include "assets/model/raster.h"
#include "base/maths.h"
#include "base/memory.h"

typedef struct copier {
    const fw_model *from;
    fw_vec3 foot;
    double height;
    uint32_t *numbers; /* of the shared vertices in the copy, counted from 1; 0 for the others */
    fw_model_vertex *vertices;
    uint32_t count;
    bool verbatim;
} copier;

/* Numbers the shared vertices in the order of use, and returns how many corners have no normal. */
static size_t number_vertices(copier *c)
{
    size_t flat = 0;
    for (; c->verbatim && c->count < c->from->vertex_count; c->count++)
        c->numbers[c->count] = c->count + 1;
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++)
        for (uint32_t i = 0; i < c->from->index_counts[tier]; i++) {
            const uint32_t index = c->from->indices[tier][i];
            if (c->numbers[index])
                continue;
            if (fwi_is_zero(fwi_widen(c->from->vertices[index].normal)))
                flat++;
            else
                c->numbers[index] = ++c->count;
        }
    return flat;
}

static fw_model_vertex placed(const copier *c, uint32_t index, fw_vec3 normal)
{
    fw_model_vertex v = c->from->vertices[index];
    if (c->verbatim)
        return v;
    const fw_vec3 p = fwi_along(fwi_widen(v.position), c->foot, -1);
    const fw_vec3 n = fwi_is_zero(normal) ? (fw_vec3){0, 1, 0} : fwi_unit(normal);
    v.position[0] = (float)(p.x / c->height);
    v.position[1] = (float)(p.y / c->height);
    v.position[2] = (float)(p.z / c->height);
    v.normal[0] = (float)n.x;
    v.normal[1] = (float)n.y;
    v.normal[2] = (float)n.z;
    return v;
}

static fw_vec3 face_normal(const fw_model_vertex *vertices, const uint32_t corners[3])
{
    const fw_vec3 a = fwi_widen(vertices[corners[0]].position);
    return fwi_cross(fwi_along(fwi_widen(vertices[corners[1]].position), a, -1),
                     fwi_along(fwi_widen(vertices[corners[2]].position), a, -1));
}

static void copy_tier(copier *c, int tier, uint32_t *out)
{
    const uint32_t *indices = c->from->indices[tier];
    for (uint32_t i = 0; i < c->from->index_counts[tier]; i++) {
        if (c->numbers[indices[i]]) {
            out[i] = c->numbers[indices[i]] - 1;
            continue;
        }
        const fw_vec3 normal = face_normal(c->from->vertices, indices + (i - i % 3));
        out[i] = c->count;
        c->vertices[c->count++] = placed(c, indices[i], normal);
    }
}

static void find_bounds(fwi_model *model)
{
    for (uint32_t i = 0; i < model->shown.vertex_count; i++) {
        const float *p = model->shown.vertices[i].position;
        model->radius = fwi_maxf(model->radius, p[0] * p[0] + p[2] * p[2]);
        model->low = fwi_minf(model->low, p[1]);
    }
    model->radius = sqrtf(model->radius);
}

static fwi_model *copy_numbered(const fw_allocator *allocator, copier *c, size_t vertex_count)
{
    const fw_model *from = c->from;
    size_t index_count = 0;
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++)
        index_count += from->index_counts[tier];
    const size_t texture_bytes =
        from->texture.rgba ? (size_t)4 * from->texture.width * from->texture.height : 0;
    fwi_model *model = fwi_alloc(allocator, sizeof *model + vertex_count * sizeof(fw_model_vertex) +
                                                index_count * sizeof(uint32_t) + texture_bytes);
    if (!model)
        return NULL;

    c->vertices = (fw_model_vertex *)(model + 1);
    for (uint32_t i = 0; c->count > 0 && i < from->vertex_count; i++)
        if (c->numbers[i])
            c->vertices[c->numbers[i] - 1] = placed(c, i, fwi_widen(from->vertices[i].normal));
    *model =
        (fwi_model){.shown = {.vertices = c->vertices, .vertex_count = (uint32_t)vertex_count}};

    uint32_t *next = (uint32_t *)(c->vertices + vertex_count);
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        const bool repeats = tier > 0 && from->index_counts[tier] == 0;
        copy_tier(c, tier, next);
        model->shown.indices[tier] = repeats ? model->shown.indices[tier - 1] : next;
        model->shown.index_counts[tier] =
            repeats ? model->shown.index_counts[tier - 1] : from->index_counts[tier];
        next += from->index_counts[tier];
    }
    if (texture_bytes)
        model->shown.texture = (fw_image){memcpy(next, from->texture.rgba, texture_bytes),
                                          from->texture.width, from->texture.height};
    find_bounds(model);
    return model;
}

static fwi_model *copy(const fw_allocator *allocator, copier c)
{
    c.numbers = fwi_alloc_zeroed(allocator, c.from->vertex_count * sizeof *c.numbers);
    if (!c.numbers)
        return NULL;
    const size_t flat = number_vertices(&c);
    fwi_model *model = copy_numbered(allocator, &c, c.count + flat);
    fwi_free(*allocator, c.numbers);
    if (model && !fwi_model_measure(allocator, model, fwi_model_raster_tier(&model->shown))) {
        fwi_free(*allocator, model);
        return NULL;
    }
    return model;
}

fwi_model *fwi_model_copy(const fw_allocator *allocator, const fw_model *from, fw_vec3 foot,
                          double height)
{
    return copy(allocator, (copier){.from = from, .foot = foot, .height = height});
}

fwi_model *fwi_model_clone(const fw_allocator *allocator, const fw_model *from)
{
    return copy(allocator, (copier){.from = from, .verbatim = true});
}
