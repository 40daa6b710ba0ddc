#include "world/blocks/shapes/block_model.h"

#include "assets/model/copy.h"
#include "assets/texture/atlas_additions.h"
#include "base/error.h"
#include "base/maths.h"

/* No cell of an atlas is larger, so a texture need not be. */
enum { LARGEST_MODEL_TEXTURE = 256 };

#define THINNEST_BOUNDS 0.0625f
/* An exporter's rotations leave a corner this far outside the cell that it was modelled in. */
#define ROUNDING_SLACK 1e-4f

static fw_vec3 triangle_normal(const fw_model_vertex *a, const fw_model_vertex *b,
                               const fw_model_vertex *c)
{
    const fw_vec3 from = fwi_widen(a->position);
    return fwi_cross(fwi_along(fwi_widen(b->position), from, -1),
                     fwi_along(fwi_widen(c->position), from, -1));
}

static bool is_same_corner(const fw_model_vertex *a, const fw_model_vertex *b)
{
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2] && a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] &&
           memcmp(a->color, b->color, sizeof a->color) == 0;
}

/*
 * Takes the next triangle, or the next two if they are the halves of a flat quad. Returns the
 * number of indices used.
 */
static uint32_t take_face(const fw_model *model, int tier, uint32_t first,
                          const fw_model_vertex *out[4])
{
    const fw_model_vertex *v[6] = {0};
    const uint32_t count = fwi_minu(model->index_counts[tier] - first, 6);
    for (uint32_t n = 0; n < count; n++)
        v[n] = &model->vertices[model->indices[tier][first + n]];
    for (int n = 0; n < 4; n++)
        out[n] = v[n < 3 ? n : 2];
    if (count < 6 || !is_same_corner(v[0], v[3]) || !is_same_corner(v[2], v[4]))
        return 3;
    const fw_vec3 a = triangle_normal(v[0], v[1], v[2]), b = triangle_normal(v[3], v[4], v[5]);
    if (fwi_dot(a, b) <= 0.9999 * sqrt(fwi_dot(a, a) * fwi_dot(b, b)))
        return 3;
    out[3] = v[5];
    return 6;
}

static uint32_t count_model_faces(const fw_model *model, int tier)
{
    const fw_model_vertex *corners[4];
    uint32_t faces = 0;
    for (uint32_t n = 0; n < model->index_counts[tier]; faces++)
        n += take_face(model, tier, n, corners);
    return faces;
}

static fw_shape_box bounds_of_vertices(const fw_model_vertex *vertices, uint32_t count)
{
    fw_shape_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t n = 0; n < count; n++) {
        for (int k = 0; k < 3; k++) {
            box.low[k] = fwi_minf(box.low[k], vertices[n].position[k]);
            box.high[k] = fwi_maxf(box.high[k], vertices[n].position[k]);
        }
    }
    return box;
}

static void fit_into_cell(fw_model_vertex *vertices, uint32_t count)
{
    const fw_shape_box box = bounds_of_vertices(vertices, count);
    bool inside = true;
    double longest = 0;
    for (int k = 0; k < 3; k++) {
        inside &= box.low[k] >= -ROUNDING_SLACK && box.high[k] <= 1 + ROUNDING_SLACK;
        longest = fwi_max(longest, (double)box.high[k] - box.low[k]);
    }
    for (uint32_t n = 0; n < count; n++) {
        for (int k = 0; k < 3; k++) {
            const double foot = k == 1 ? box.low[k] : ((double)box.low[k] + box.high[k]) / 2;
            const double at = longest > 0 ? (vertices[n].position[k] - foot) / longest : 0;
            const double fitted = inside ? vertices[n].position[k] : at + (k == 1 ? 0 : 0.5);
            vertices[n].position[k] = (float)fwi_clamp(fitted, 0, 1);
        }
    }
}

/* Each texel is the mean of those that it covers. */
static bool copy_model_texture(fw_image from, fwi_arena *arena, fw_image *out)
{
    const uint32_t width = fwi_minu(from.width, LARGEST_MODEL_TEXTURE),
                   height = fwi_minu(from.height, LARGEST_MODEL_TEXTURE);
    uint8_t *rgba = fwi_arena_alloc(arena, (size_t)4 * width * height);
    *out = (fw_image){rgba, width, height};
    for (size_t n = 0; rgba && n < (size_t)width * height; n++) {
        const size_t i = n % width, j = n / width;
        uint32_t sums[4] = {0}, count = 0;
        for (size_t y = j * from.height / height; y < (j + 1) * from.height / height; y++)
            for (size_t x = i * from.width / width; x < (i + 1) * from.width / width; x++, count++)
                for (size_t k = 0; k < 4; k++)
                    sums[k] += from.rgba[4 * (y * from.width + x) + k];
        for (size_t k = 0; k < 4; k++)
            rgba[4 * n + k] = (uint8_t)(sums[k] / fwi_maxu(count, 1));
    }
    return rgba != NULL;
}

fw_result fwi_block_model_copy(fw_block_desc *type, fwi_arena *arena, fw_error *error)
{
    const fw_model *from = type->model;
    const fw_result result = fwi_model_check(from, "block", type->name, error);
    if (result != FW_OK)
        return result;
    int tier = 0;
    while (count_model_faces(from, tier) > FW_MAX_SHAPE_FACES) {
        if (tier + 1 == FW_MODEL_TIERS || from->index_counts[tier + 1] == 0)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "the model of block '%s' has %u faces at its simplest; the limit is %d",
                            type->name, count_model_faces(from, tier), FW_MAX_SHAPE_FACES);
        tier++;
    }
    const uint32_t count = from->index_counts[tier];
    fw_model *copy = fwi_arena_alloc(arena, sizeof *copy);
    fw_model_vertex *vertices = fwi_arena_alloc(arena, count * sizeof *vertices);
    uint32_t *indices = fwi_arena_alloc(arena, count * sizeof *indices);
    if (!copy || !vertices || !indices ||
        (from->texture.rgba && !copy_model_texture(from->texture, arena, &copy->texture)))
        return FWI_NO_MEMORY(error, "the model of a block");
    for (uint32_t n = 0; n < count; n++) {
        vertices[n] = from->vertices[from->indices[tier][n]];
        indices[n] = n;
    }
    fit_into_cell(vertices, count);
    *copy = (fw_model){vertices, count, {indices}, {count}, copy->texture};
    type->model = copy;
    return FW_OK;
}

static bool shows_texture(const fw_model *model, const fw_model_vertex *const corners[4])
{
    bool varies = false;
    for (int n = 1; n < 4; n++)
        varies |= corners[n]->uv[0] != corners[0]->uv[0] || corners[n]->uv[1] != corners[0]->uv[1];
    return model->texture.rgba && varies;
}

static size_t texel_along(double coordinate, uint32_t size)
{
    return fwi_minu((uint32_t)((coordinate - floor(coordinate)) * size), size - 1);
}

/* Gives the mean of the corners' colours, and that times the texel in the face's middle. */
static void color_face(const fw_model *model, const fw_model_vertex *const corners[4],
                       uint8_t out_tint[3], uint8_t out_color[3])
{
    double uv[2] = {0};
    for (int n = 0; n < 3; n++)
        for (int k = 0; k < 2; k++)
            uv[k] += corners[n]->uv[k] / 3.0;
    for (int k = 0; k < 3; k++)
        out_tint[k] = out_color[k] =
            (uint8_t)((corners[0]->color[k] + corners[1]->color[k] + corners[2]->color[k]) / 3);
    const fw_image *image = &model->texture;
    if (image->rgba)
        fwi_tint_color(out_color,
                       image->rgba + 4 * (texel_along(uv[1], image->height) * image->width +
                                          texel_along(uv[0], image->width)));
}

/* The number of the nearest colour, which is `color_count` for an empty palette. */
static uint32_t nearest_in_palette(const fwi_model_paint *paint, const uint8_t color[3])
{
    uint32_t best = 0;
    int least = INT32_MAX;
    for (uint32_t n = 0; n < paint->color_count; n++) {
        int distance = 0;
        for (int k = 0; k < 3; k++)
            distance += abs(paint->palette[n][k] - color[k]);
        best = distance < least ? n : best;
        least = distance < least ? distance : least;
    }
    return best;
}

static void add_to_palette(fwi_model_paint *paint, const uint8_t color[3])
{
    const bool known = paint->color_count > 0 &&
                       memcmp(paint->palette[nearest_in_palette(paint, color)], color, 3) == 0;
    if (known || paint->color_count == FWI_COUNT(paint->palette))
        return;
    memcpy(paint->palette[paint->color_count], color, 3);
    paint->palette[paint->color_count++][3] = 255;
}

void fwi_model_paint_init(fwi_model_paint *paint, const fw_model *model)
{
    *paint = (fwi_model_paint){.mean = {0, 0, 0, 255}};
    double sums[3] = {0}, tints[3] = {0}, area = 0, textured_area = 0;
    for (uint32_t first = 0, used; first < model->index_counts[0]; first += used) {
        const fw_model_vertex *corners[4];
        used = take_face(model, 0, first, corners);
        uint8_t tint[3], color[3];
        color_face(model, corners, tint, color);
        const bool textured = shows_texture(model, corners);
        if (!textured)
            add_to_palette(paint, color);
        const fw_vec3 normal = triangle_normal(corners[0], corners[1], corners[2]);
        const double weight = sqrt(fwi_dot(normal, normal)) * used + 1e-12;
        area += weight;
        textured_area += textured ? weight : 0;
        for (int k = 0; k < 3; k++) {
            sums[k] += weight * color[k];
            tints[k] += textured ? weight * tint[k] : 0;
        }
    }
    paint->textured = textured_area > 0;
    for (int k = 0; k < 3; k++) {
        paint->mean[k] = (uint8_t)fwi_floor(sums[k] / area + 0.5);
        paint->texture_tint[k] =
            paint->textured ? (uint8_t)fwi_floor(tints[k] / textured_area + 0.5) : 0;
    }

    /* Unused texels take the mean, which is what the palette's mip levels then tend to. */
    for (size_t n = paint->color_count; n < FWI_COUNT(paint->palette); n++)
        memcpy(paint->palette[n], paint->mean, sizeof paint->mean);
}

static void point_into_palette(fw_shape_face *face, const fwi_model_paint *paint,
                               const fw_model *model, const fw_model_vertex *const corners[4])
{
    uint8_t tint[3], color[3];
    color_face(model, corners, tint, color);
    const uint32_t texel = nearest_in_palette(paint, color), row = texel / FWI_PALETTE_SIDE;
    face->texture = FWI_MODEL_PALETTE_TILE;
    for (int n = 0; n < 4; n++) {
        face->uv[n][0] = ((float)(texel % FWI_PALETTE_SIDE) + 0.5f) / FWI_PALETTE_SIDE;
        face->uv[n][1] = ((float)row + 0.5f) / FWI_PALETTE_SIDE;
    }
}

void fwi_draft_model(fwi_shape_draft *draft, const fw_block_desc *type)
{
    const fw_model *model = type->model;
    fwi_model_paint paint;
    fwi_model_paint_init(&paint, model);
    for (uint32_t first = 0; first < model->index_counts[0];) {
        const fw_model_vertex *corners[4];
        first += take_face(model, 0, first, corners);
        fw_shape_face face = {.texture = FWI_MODEL_TEXTURE_TILE};
        for (int n = 0; n < 4; n++) {
            memcpy(face.corners[n], corners[n]->position, sizeof *face.corners);
            memcpy(face.uv[n], corners[n]->uv, sizeof *face.uv);
        }
        if (fwi_shows_model_colors(type) && !shows_texture(model, corners))
            point_into_palette(&face, &paint, model, corners);
        fwi_draft_add_face(draft, &face);
    }
    if (draft->box_count > 0)
        return;
    fw_shape_box box = bounds_of_vertices(model->vertices, model->vertex_count);
    for (int k = 0; k < 3; k++) { /* a flat model must still stop a ray */
        box.low[k] = fwi_minf(box.low[k], 1 - THINNEST_BOUNDS);
        box.high[k] = fwi_maxf(box.high[k], box.low[k] + THINNEST_BOUNDS);
    }
    draft->boxes[draft->box_count++] = box;
}
