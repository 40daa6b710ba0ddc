#include "viewer/block_icon.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 2, CANVAS = SAMPLES * ICON_SIDE };

#define CUBE_HEIGHT 1.6f /* of a whole cube, as project() sees it */
#define MOST_ZOOM 1.5f   /* so that a small shape still looks smaller than a cube */

/* The faces of one state. A door has two parts. */
typedef struct part {
    const fw_block_type *type;
    const fw_shape_face *faces;
    uint32_t count;
    float lift;
} part;

typedef struct painter {
    const fw_atlas *atlas;
    float middle[2], scale; /* from project()'s plane to samples */
    float nearness[CANVAS][CANVAS];
    uint8_t samples[CANVAS][CANVAS][4];
} painter;

#define UPRIGHT                                                                                    \
    {                                                                                              \
        {0, 1}, {1, 1}, {1, 0},                                                                    \
        {                                                                                          \
            0, 0                                                                                   \
        }                                                                                          \
    }

static const fw_shape_face cube_faces[] = {
    {{{0, 1, 1}, {1, 1, 1}, {1, 1, 0}, {0, 1, 0}}, UPRIGHT, {0, 1, 0}, FW_FACE_TOP, FW_NO_SIDE},
    {{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}, UPRIGHT, {0, 0, 1}, FW_FACE_SOUTH, FW_NO_SIDE},
    {{{1, 0, 1}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}}, UPRIGHT, {1, 0, 0}, FW_FACE_EAST, FW_NO_SIDE}};

/* It is as tall as it is wide in the picture, and lit as a top is. */
static const fw_shape_face flat_face = {
    {{0, 0, 1}, {1, 0, 0}, {1, 1.633f, 0}, {0, 1.633f, 1}}, UPRIGHT, {0, 1, 0}, 0, FW_NO_SIDE};

/* Gives right, down and nearness, for an eye 30 degrees above the horizon. */
static void project(const float *corner, float lift, float out[3])
{
    const float across = 0.7071f * (corner[0] - corner[2]),
                near = 0.7071f * (corner[0] + corner[2]);
    out[0] = across;
    out[1] = 0.5f * near - 0.866f * (corner[1] + lift);
    out[2] = 0.866f * near + 0.5f * (corner[1] + lift);
}

static part part_of(const fw_registry *registry, uint16_t block, float lift)
{
    const fw_block_type *type = &registry->types[block];
    if (type->look == FW_LOOK_CROSS)
        return (part){type, &flat_face, 1, lift};
    /* A fence or a pane is known by its arms. */
    const fw_block_geometry *shape =
        fw_block_variant(registry, block, (uint16_t[]){block, block, FW_AIR, FW_AIR});
    return shape->face_count > 0 ? (part){type, shape->faces, shape->face_count, lift}
                                 : (part){type, cube_faces, 3, lift};
}

static void fit(painter *p, const part *parts, size_t count)
{
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (const part *one = parts; one < parts + count; one++) {
        for (uint32_t n = 0; n < 4 * one->count; n++) {
            float at[3];
            project(one->faces[n / 4].corners[n % 4], one->lift, at);
            for (int k = 0; k < 2; k++) {
                low[k] = fminf(low[k], at[k]);
                high[k] = fmaxf(high[k], at[k]);
            }
        }
    }
    p->scale = CANVAS / fmaxf(fmaxf(high[0] - low[0], high[1] - low[1]), CUBE_HEIGHT / MOST_ZOOM);
    for (int k = 0; k < 2; k++)
        p->middle[k] = (low[k] + high[k]) / 2;
}

/* From the first mip level whose cells are no larger than the icon. */
static const uint8_t *texel_at(const fw_atlas *atlas, const fw_tile *tile, const float uv[2])
{
    uint32_t level = 0;
    while (atlas->cell_size >> level > ICON_SIDE)
        level++;
    const uint32_t size = atlas->cell_size >> level, side = atlas->side >> level;
    size_t at[2] = {tile->first_cell % (side / size), tile->first_cell / (side / size)};
    for (int k = 0; k < 2; k++)
        at[k] = at[k] * size + (size_t)fminf(fmaxf(uv[k] * (float)size, 0), (float)size - 1);
    return &atlas->levels[level][4 * (at[1] * side + at[0])];
}

static void paint_sample(painter *p, const fw_block_type *type, const fw_shape_face *face,
                         const float uv[2], float nearness, int x, int y)
{
    const fw_tile *tile = type->tiles[face->texture];
    const uint8_t *color = tile ? texel_at(p->atlas, tile, uv) : type->colors[face->texture];
    const bool blends = type->look == FW_LOOK_TRANSLUCENT;
    if (nearness <= p->nearness[y][x] ||
        (!blends && type->look != FW_LOOK_OPAQUE && color[3] < 128))
        return;
    const float *n = face->normal;
    const float shade = 0.66f * n[0] * n[0] + n[1] * n[1] + 0.84f * n[2] * n[2];
    p->nearness[y][x] = nearness;
    for (int k = 0; k < 3; k++)
        p->samples[y][x][k] = (uint8_t)fminf((float)color[k] * shade, 255);
    p->samples[y][x][3] = blends ? color[3] : 255;
}

static void paint_triangle(painter *p, const part *one, const fw_shape_face *face,
                           const int corners[3])
{
    float at[3][3], low[2] = {CANVAS, CANVAS}, high[2] = {0, 0};
    for (int n = 0; n < 3; n++) {
        project(face->corners[corners[n]], one->lift, at[n]);
        for (int k = 0; k < 2; k++) {
            at[n][k] = (at[n][k] - p->middle[k]) * p->scale + CANVAS / 2.0f;
            low[k] = fmaxf(fminf(low[k], at[n][k]), 0);
            high[k] = fminf(fmaxf(high[k], at[n][k]), CANVAS);
        }
    }
    const float area = (at[1][0] - at[0][0]) * (at[2][1] - at[0][1]) -
                       (at[1][1] - at[0][1]) * (at[2][0] - at[0][0]);
    for (int y = (int)low[1]; fabsf(area) > 1e-3f && (float)y < high[1]; y++) {
        for (int x = (int)low[0]; (float)x < high[0]; x++) {
            float uv[2] = {0, 0}, nearness = 0, least = 0;
            for (int n = 0; n < 3; n++) {
                const float *a = at[(n + 1) % 3], *b = at[(n + 2) % 3];
                const float share = ((b[0] - a[0]) * ((float)y + 0.5f - a[1]) -
                                     (b[1] - a[1]) * ((float)x + 0.5f - a[0])) /
                                    area;
                least = fminf(least, share);
                nearness += share * at[n][2];
                uv[0] += share * face->uv[corners[n]][0];
                uv[1] += share * face->uv[corners[n]][1];
            }
            if (least > -1e-4f)
                paint_sample(p, one->type, face, uv, nearness, x, y);
        }
    }
}

static void average(const painter *p, int x, int y, uint8_t out[4])
{
    uint32_t sums[4] = {0};
    for (int n = 0; n < SAMPLES * SAMPLES; n++) {
        const uint8_t *sample = p->samples[SAMPLES * y + n / SAMPLES][SAMPLES * x + n % SAMPLES];
        for (int k = 0; k < 4; k++)
            sums[k] += (k < 3 ? sample[k] : 1u) * sample[3];
    }
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)(sums[3] ? sums[k] / sums[3] : 0);
    out[3] = (uint8_t)(sums[3] / (SAMPLES * SAMPLES));
}

void block_icon_paint(const fw_registry *registry, uint16_t block, block_icon *out)
{
    part parts[2] = {part_of(registry, block, 0)};
    const fw_block_type *type = &registry->types[block];
    size_t count = type->look != FW_LOOK_INVISIBLE;
    uint16_t top;
    if (count > 0 && type->shape == FW_BLOCK_DOOR &&
        fw_block_with_state(registry, block, "half", "top", &top, NULL) == FW_OK)
        parts[count++] = part_of(registry, top, 1);

    painter p = {.atlas = registry->atlas};
    for (int n = 0; n < CANVAS * CANVAS; n++)
        p.nearness[n / CANVAS][n % CANVAS] = -INFINITY;
    fit(&p, parts, count);
    for (const part *one = parts; one < parts + count; one++) {
        for (const fw_shape_face *face = one->faces; face < one->faces + one->count; face++) {
            paint_triangle(&p, one, face, (const int[]){0, 1, 2});
            paint_triangle(&p, one, face, (const int[]){0, 2, 3});
        }
    }
    for (int y = 0; y < ICON_SIDE; y++)
        for (int x = 0; x < ICON_SIDE; x++)
            average(&p, x, y, out->pixels[y][x]);
}
