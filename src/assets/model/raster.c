/* Visibility first and shading after, so that hidden leaves cost little. */
#include "assets/model/raster.h"

#include "base/maths.h"
#include "base/memory.h"

enum { QUICK_TRIANGLES = 100000, ALPHA_TEST = 128 };

/* From the model's space to pixels, whose middles are at whole numbers. */
typedef struct lens {
    float right[3], down[3], back[3];
    float middle_x, middle_y;
} lens;

typedef struct corner {
    float x, y, nearness;
} corner;

uint32_t fwi_model_raster_tier(const fw_model *model)
{
    uint32_t tier = 0;
    while (tier + 1 < FW_MODEL_TIERS && model->index_counts[tier] / 3 > QUICK_TRIANGLES)
        tier++;
    return tier;
}

static float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float mix(const float weights[2], float a, float b, float c)
{
    return a + weights[0] * (b - a) + weights[1] * (c - a);
}

static void find_corners(const fwi_model_raster *r, uint32_t triangle,
                         const fw_model_vertex *out[3])
{
    const uint32_t *indices = r->model->shown.indices[r->tier] + 3 * (size_t)(triangle - 1);
    for (int k = 0; k < 3; k++)
        out[k] = &r->model->shown.vertices[indices[k]];
}

static size_t wrap(double coordinate, uint32_t size)
{
    return (size_t)fwi_clamp((coordinate - floor(coordinate)) * size, 0, size - 1);
}

static const uint8_t *texel_at(const fw_image *image, const fw_model_vertex *const v[3],
                               const float weights[2])
{
    const size_t x = wrap(mix(weights, v[0]->uv[0], v[1]->uv[0], v[2]->uv[0]), image->width);
    const size_t y = wrap(mix(weights, v[0]->uv[1], v[1]->uv[1], v[2]->uv[1]), image->height);
    return image->rgba + 4 * (y * image->width + x);
}

static bool is_hole(const fw_image *texture, const fw_model_vertex *const v[3],
                    const float weights[2])
{
    return mix(weights, v[0]->position[1], v[1]->position[1], v[2]->position[1]) < -1e-4f ||
           (texture->rgba && texel_at(texture, v, weights)[3] < ALPHA_TEST);
}

/* The first pixel at or after `a`, from 0 to `side`. */
static int pixel_from(float a, uint32_t side)
{
    a = fwi_minf(fwi_maxf(a, 0), (float)side);
    const int whole = (int)a;
    return whole + ((float)whole < a);
}

/* Two triangles get the same bits from the edge that they share, so no crack opens. */
static float edge_at(const corner *upper, const corner *lower, float y)
{
    return upper->x + (lower->x - upper->x) * ((y - upper->y) / (lower->y - upper->y));
}

static void order(const corner **upper, const corner **lower)
{
    const corner *a = *upper, *b = *lower;
    *upper = a->y <= b->y ? a : b;
    *lower = a->y <= b->y ? b : a;
}

static void draw_triangle(const fwi_model_raster *r, const lens *l, uint32_t triangle)
{
    const fw_model_vertex *v[3];
    find_corners(r, triangle, v);
    corner c[3];
    for (int k = 0; k < 3; k++)
        c[k] = (corner){dot(v[k]->position, l->right) + l->middle_x,
                        dot(v[k]->position, l->down) + l->middle_y, dot(v[k]->position, l->back)};
    const float x1 = c[1].x - c[0].x, y1 = c[1].y - c[0].y;
    const float x2 = c[2].x - c[0].x, y2 = c[2].y - c[0].y;
    const float area = x1 * y2 - x2 * y1; /* negative from the front, as y runs down */
    if (area > -1e-12f)
        return;

    const corner *top = &c[0], *middle = &c[1], *bottom = &c[2];
    order(&top, &middle);
    order(&middle, &bottom);
    order(&top, &middle);
    const fw_image *texture = &r->model->shown.texture;
    const bool solid = !texture->rgba && v[0]->position[1] >= 0 && v[1]->position[1] >= 0 &&
                       v[2]->position[1] >= 0;
    const corner first = c[0];
    const float scale = 1 / area, step[2] = {y2 * scale, -y1 * scale};
    const float depth[2] = {c[1].nearness - first.nearness, c[2].nearness - first.nearness};
    const uint32_t side = r->side;
    const int end_y = pixel_from(bottom->y, side);
    for (int y = pixel_from(top->y, side); y < end_y; y++) {
        const float row = (float)y, across = edge_at(top, bottom, row);
        const float bent =
            row < middle->y ? edge_at(top, middle, row) : edge_at(middle, bottom, row);
        const int start_x = pixel_from(fwi_minf(across, bent), side);
        const int end_x = pixel_from(fwi_maxf(across, bent), side);
        const float dx = (float)start_x - first.x, dy = row - first.y;
        float w1 = (dx * y2 - dy * x2) * scale, w2 = (dy * x1 - dx * y1) * scale;
        fwi_sample *samples = r->samples + (size_t)y * side;
        for (int x = start_x; x < end_x; x++) {
            const float nearness = first.nearness + w1 * depth[0] + w2 * depth[1];
            if ((!samples[x].triangle || nearness > samples[x].nearness) &&
                (solid || !is_hole(texture, v, (float[]){w1, w2})))
                samples[x] = (fwi_sample){nearness, {w1, w2}, triangle};
            w1 += step[0];
            w2 += step[1];
        }
    }
}

double fwi_model_raster_draw(const fwi_model_raster *raster, double azimuth, double elevation)
{
    const float sin_a = (float)fwi_sin(azimuth), cos_a = (float)fwi_cos(azimuth);
    const float sin_e = (float)fwi_sin(elevation), cos_e = (float)fwi_cos(elevation);
    const float width = 2 * raster->model->radius, height = cos_e + width * sin_e;
    const float side = (float)raster->side, sx = side / width, sy = side / height;
    const lens l = {.right = {cos_a * sx, 0, -sin_a * sx},
                    .down = {sin_a * sin_e * sy, -cos_e * sy, cos_a * sin_e * sy},
                    .back = {sin_a * cos_e, sin_e, cos_a * cos_e},
                    .middle_x = (side - 1) / 2,
                    .middle_y = (side - 1 + cos_e * sy) / 2};

    memset(raster->samples, 0, sizeof(fwi_sample) * raster->side * raster->side);
    const uint32_t count = raster->model->shown.index_counts[raster->tier] / 3;
    for (uint32_t triangle = 1; triangle <= count; triangle++)
        draw_triangle(raster, &l, triangle);
    return (double)width * height;
}

void fwi_model_raster_shade(const fwi_model_raster *raster, const fwi_sample *sample, float count,
                            fwi_sample_sum *sum)
{
    static const uint8_t white[3] = {255, 255, 255};
    const fw_model_vertex *v[3];
    find_corners(raster, sample->triangle, v);
    const fw_image *texture = &raster->model->shown.texture;
    const float *w = sample->weights;
    const uint8_t *tint = texture->rgba ? texel_at(texture, v, w) : white;

    float color[3], n[3];
    for (int c = 0; c < 3; c++) {
        color[c] = mix(w, v[0]->color[c], v[1]->color[c], v[2]->color[c]) * (float)tint[c];
        n[c] = mix(w, v[0]->normal[c], v[1]->normal[c], v[2]->normal[c]);
    }
    const float scale = count / sqrtf(dot(n, n) + 1e-12f);
    for (int c = 0; c < 3; c++) {
        sum->color[c] += color[c] * (count * (1.0f / 255));
        sum->normal[c] += n[c] * scale;
    }
    sum->count += count;
}
