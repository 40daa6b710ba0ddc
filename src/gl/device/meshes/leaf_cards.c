/*
 * All four vertices of a card lie at one point of the crown's surface, and have the colour and the
 * normal of that point. leaf_card.vert.glsl spreads them out. `texture_uv[0]` is the card's size in
 * 2048ths. From the lowest bit, `texture_uv[1]` has 2 bits for the corner, 1 that marks needles,
 * and then the card's number.
 */
#include "gl/device/meshes/leaf_cards.h"

#include "base/hash.h"
#include "base/maths.h"

enum { SIDE = 128, LEAVES = 46, TWIGS = 7, NEEDLES = 44 };

static fw_vec3 position_of(const fwi_gl_vertex *v)
{
    return (fw_vec3){v->position[0], v->position[1], v->position[2]};
}

static double leafy_area(const fwi_gl_vertex *vertices, const uint16_t corners[3])
{
    const fwi_gl_vertex *a = &vertices[corners[0]];
    const fw_vec3 twice =
        fwi_cross(fwi_along(position_of(&vertices[corners[1]]), position_of(a), -1),
                  fwi_along(position_of(&vertices[corners[2]]), position_of(a), -1));
    return a->color[1] > 1.1 * a->color[0] ? sqrt(fwi_dot(twice, twice)) / 2 : 0;
}

static fwi_gl_vertex interpolate(const fwi_gl_vertex *vertices, const uint16_t corners[3], float u,
                                 float v)
{
    const bool over = u + v > 1;
    const float weights[3] = {over ? 1 - u : u, over ? 1 - v : v, fabsf(1 - u - v)};
    fwi_gl_vertex out = {.normal[3] = 255, .color[3] = 255};
    for (int k = 0; k < 3; k++) {
        float normal = 0.5f, color = 0.5f;
        for (int i = 0; i < 3; i++) {
            out.position[k] += weights[i] * vertices[corners[i]].position[k];
            normal += weights[i] * (float)vertices[corners[i]].normal[k];
            color += weights[i] * (float)vertices[corners[i]].color[k];
        }
        out.normal[k] = (uint8_t)normal;
        out.color[k] = (uint8_t)color;
    }
    return out;
}

bool fwi_gl_leaf_cards_scatter(const fwi_gl_vertex *vertices, const uint16_t *indices,
                               uint32_t index_count, fw_foliage kind, fwi_gl_vertex *out_vertices,
                               uint16_t *out_indices)
{
    double total = 0;
    for (uint32_t i = 0; i < index_count; i += 3)
        total += leafy_area(vertices, &indices[i]);
    if (total == 0)
        return false;
    const bool needles = kind == FW_FOLIAGE_NEEDLES;
    const double size = sqrt(total / FWI_GL_LEAF_CARDS) * (needles ? 1.05 : 1.3);
    for (uint32_t n = 0; n < FWI_GL_LEAF_CARDS; n++) {
        double left = fmod(n * 0.6180339887, 1) * total;
        const uint16_t *corners = indices;
        for (; corners + 3 < indices + index_count; corners += 3) {
            left -= leafy_area(vertices, corners);
            if (left < 0)
                break;
        }
        /* Take the lighter of two random points, since light parts of a crown are exposed. */
        const uint64_t random = fwi_hash(1, n);
        const fwi_gl_vertex a = interpolate(vertices, corners, fwi_die(random, 0),
                                            fwi_die(random, 1)),
                            b = interpolate(vertices, corners, fwi_die(random, 2),
                                            fwi_die(random, 3));
        fwi_gl_vertex card = a.color[1] > b.color[1] ? a : b;
        card.texture_uv[0] = (int16_t)(size * 2048);
        for (uint32_t k = 0; k < 4; k++) {
            card.texture_uv[1] = (int16_t)(k | (uint32_t)needles << 2 | n << 3);
            out_vertices[4 * n + k] = card;
        }
        for (uint32_t k = 0; k < 6; k++)
            out_indices[6 * n + k] = (uint16_t)(4 * n + (k < 3 ? k : k == 3 ? 0 : k - 2));
    }
    return true;
}

/* A leaf or a needle, pointed at both ends. The image spans -1 to 1 on both axes. */
typedef struct leaf {
    double x, y, degrees, length, width, shade;
} leaf;

static void paint_leaf(uint8_t *image, leaf b, uint64_t random)
{
    const double c = fwi_cos(b.degrees), s = fwi_sin(b.degrees);
    const int reach = (int)(b.length * SIDE / 2) + 1;
    const int x0 = (int)((b.x + 1) * SIDE / 2), y0 = (int)((b.y + 1) * SIDE / 2);
    for (int y = y0 - reach; y <= y0 + reach; y++) {
        for (int x = x0 - reach; x <= x0 + reach; x++) {
            const double dx = (x + 0.5) * 2 / SIDE - 1 - b.x, dy = (y + 0.5) * 2 / SIDE - 1 - b.y;
            const double along = (dx * c + dy * s) / b.length, across = (dy * c - dx * s) / b.width;
            if (x < 1 || y < 1 || x >= SIDE - 1 || y >= SIDE - 1 ||
                fabs(across) >= 4 * along * (1 - along))
                continue;
            uint8_t *texel = &image[((size_t)y * 2 * SIDE + (size_t)x) * 4];
            texel[0] = (uint8_t)(128 * b.shade * (0.88 + 0.2 * along + (across > 0 ? 0.04 : 0)));
            texel[1] = (uint8_t)(255 * fwi_die(random, 2));
            texel[2] = (uint8_t)(255 * fwi_die(random, 3));
            texel[3] = 255;
        }
    }
}

fw_image fwi_gl_leaf_cards_paint(uint8_t rgba[FWI_GL_LEAF_TEXTURE_BYTES])
{
    for (size_t i = 0; i < FWI_GL_LEAF_TEXTURE_BYTES; i++)
        rgba[i] = i % 4 < 3 ? 128 : 0;
    for (uint32_t n = 0; n < LEAVES; n++) {
        const uint64_t random = fwi_hash(2, n);
        const double out = 0.66 * sqrt(1 - (double)n / LEAVES), around = 137.5 * n;
        paint_leaf(rgba,
                   (leaf){out * fwi_cos(around), out * fwi_sin(around),
                          around + 130 * fwi_die(random, 0) - 65, 0.33, 0.095,
                          0.85 + 0.3 * fwi_die(random, 1)},
                   random);
    }
    /* A bough that points along +x, with twigs to either side. */
    for (uint32_t twig = TWIGS; twig-- > 0;) {
        const uint32_t pair = (twig + 1) / 2;
        const double start = twig ? 0.4 * pair - 1.25 : -0.9,
                     length = twig ? 1.05 - 0.1 * pair : 1.7;
        const double degrees = twig == 0 ? 0 : twig & 1 ? 36 : -36;
        for (uint32_t n = 0; n < NEEDLES; n++) {
            const double t = (double)n / NEEDLES;
            paint_leaf(rgba + 4 * SIDE,
                       (leaf){start + length * t * fwi_cos(degrees), length * t * fwi_sin(degrees),
                              degrees + (n & 1 ? 1 : -1) * (48 - 25 * t), 0.27 - 0.08 * t, 0.022,
                              0.8 + 0.45 * t},
                       fwi_hash(3, twig));
        }
    }
    return (fw_image){.rgba = rgba, .width = 2 * SIDE, .height = SIDE};
}
