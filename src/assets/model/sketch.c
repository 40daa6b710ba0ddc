#include "assets/model/sketch.h"

#include <assert.h>

fwi_paint fwi_lit(fwi_paint paint, double light)
{
    const double warmth = 0.22 * (light - 1);
    return (fwi_paint){paint.r * light * (1 + warmth), paint.g * light,
                       paint.b * light * (1 - warmth)};
}

/* A convex shape's mean width is its perimeter over pi (Cauchy). */
double fwi_polygon_radius(uint32_t sides)
{
    return 3.141592653589793 / (sides * fwi_sin(180.0 / sides));
}

static uint8_t to_byte(double value)
{
    return (uint8_t)fwi_clamp(value + 0.5, 0, 255);
}

uint32_t fwi_sketch_vertex(fwi_sketch *s, fw_vec3 at, fw_vec3 normal, fwi_paint paint)
{
    assert(s->vertex_count < FWI_SKETCH_VERTICES);
    s->vertices[s->vertex_count] =
        (fw_model_vertex){.position = {(float)at.x, (float)fwi_min(at.y, 1), (float)at.z},
                          .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
                          .color = {to_byte(paint.r), to_byte(paint.g), to_byte(paint.b), 255}};
    return s->vertex_count++;
}

void fwi_sketch_triangle(fwi_sketch *s, uint32_t a, uint32_t b, uint32_t c)
{
    assert(s->index_count + 3 <= FWI_SKETCH_INDICES);
    s->indices[s->index_count++] = a;
    s->indices[s->index_count++] = b;
    s->indices[s->index_count++] = c;
}

void fwi_sketch_leaf(fwi_sketch *s, uint32_t a, uint32_t b, uint32_t c)
{
    fwi_sketch_triangle(s, a, b, c);
    fwi_sketch_triangle(s, a, c, b);
}

void fwi_sketch_facet(fwi_sketch *s, fw_vec3 a, fw_vec3 b, fw_vec3 c, fwi_paint paint)
{
    const fw_vec3 flat = {0, 0, 0};
    const uint32_t first = fwi_sketch_vertex(s, a, flat, paint);
    fwi_sketch_vertex(s, b, flat, paint);
    fwi_sketch_vertex(s, c, flat, paint);
    fwi_sketch_triangle(s, first, first + 1, first + 2);
}

static uint32_t member(fwi_ring ring, uint32_t k)
{
    return ring.first + (k < ring.count ? k : 0);
}

fwi_ring fwi_sketch_ring(fwi_sketch *s, fwi_ring below, uint32_t count)
{
    const fwi_ring above = {s->vertex_count - count, count};
    if (below.count == 0)
        return above;
    const uint32_t low_edges = below.count > 1 ? below.count : 0;
    const uint32_t high_edges = count > 1 ? count : 0;
    for (uint32_t i = 0, j = 0; i < low_edges || j < high_edges;) {
        const uint32_t a = member(below, i), b = member(above, j);
        /* Step along whichever ring lags. */
        const bool low = j == high_edges || (i < low_edges && i * high_edges <= j * low_edges);
        fwi_sketch_triangle(s, a, b, low ? member(below, ++i) : member(above, ++j));
    }
    return above;
}

void fwi_sketch_floor(fwi_sketch *s, fwi_ring ring)
{
    for (uint32_t k = 1; k + 1 < ring.count; k++)
        fwi_sketch_triangle(s, ring.first, ring.first + k, ring.first + k + 1);
}

static fw_vec3 heading(const fwi_joint *from, const fwi_joint *to)
{
    return from == to ? (fw_vec3){0, 0, 0} : fwi_unit(fwi_along(to->at, from->at, -1));
}

void fwi_sketch_limb(fwi_sketch *s, const fwi_limb *limb)
{
    const uint32_t sides = limb->sides[s->tier];
    const fwi_joint *joints[8];
    uint32_t count = 0;
    assert(limb->joint_count <= 8);
    for (uint32_t n = 0; sides > 0 && n < limb->joint_count; n++)
        if (limb->joints[n].last_tier >= s->tier)
            joints[count++] = &limb->joints[n];

    fwi_ring ring = {0, 0};
    fw_vec3 v = {0.1, 0, 1}; /* carried from joint to joint, so that the tube does not twist */
    for (uint32_t n = 0; n < count; n++) {
        const fwi_joint *joint = joints[n];
        const fw_vec3 axis = fwi_unit(fwi_along(heading(joints[n - (n > 0)], joint),
                                                heading(joint, joints[n + (n + 1 < count)]), 1));
        const fw_vec3 u = fwi_unit(fwi_cross(axis, v));
        v = fwi_cross(u, axis);
        if (joint->radius == 0) {
            fwi_sketch_vertex(s, joint->at, fwi_along(axis, axis, n ? 0 : -2),
                              fwi_lit(limb->paint, joint->light));
            ring = fwi_sketch_ring(s, ring, 1);
            continue;
        }
        const double radius = joint->radius * fwi_polygon_radius(sides);
        for (uint32_t k = 0; k < sides; k++) {
            const fw_vec3 turn = fwi_around(360.0 * k / sides, 1, 0);
            const fw_vec3 out = fwi_along(fwi_along((fw_vec3){0, 0, 0}, u, turn.x), v, turn.z);
            const double rib = s->tier > 0 ? 0 : k & 1 ? -limb->ribs : limb->ribs;
            fwi_sketch_vertex(s, fwi_along(joint->at, out, radius * (1 + rib / 2)),
                              fwi_along(out, axis, 0.15),
                              fwi_lit(limb->paint, joint->light * (1 + rib)));
        }
        ring = fwi_sketch_ring(s, ring, sides);
    }
}
