/* Rocks and other props. They have flat faces, which sets them apart from foliage. */
#include "assets/model/shapes.h"

#include "base/memory.h"

static const fw_vec3 flat = {0, 0, 0};
static const fwi_paint stone = {126, 128, 130}, wood = {104, 76, 52};

/* It is the same in every tier: any change to flat faces would show as a jump in their light. */
void fwi_shape_rock(fwi_sketch *s)
{
    static const struct {
        uint32_t sides;
        double y, radius, turn, light;
    } rings[] = {{7, -0.25, 0.84, 0, 0.66}, {8, 0.36, 0.9, 24, 0.94}, {5, 0.8, 0.56, 40, 1.04}};
    fwi_ring ring = {0, 0};
    for (uint32_t n = 0; n < FWI_COUNT(rings); n++) {
        for (uint32_t k = 0; k < rings[n].sides; k++) {
            const uint64_t dice = fwi_hash_cell(6, n, k);
            const double angle =
                rings[n].turn + 360 * (k + 0.15 * fwi_jitter(dice, 0)) / rings[n].sides;
            fw_vec3 at = fwi_around(angle, rings[n].radius * (1 + 0.1 * fwi_jitter(dice, 1)),
                                    rings[n].y + 0.1 * fwi_jitter(dice, 2));
            at.y *= 1 - 0.22 * at.x; /* one shoulder is higher */
            at.z *= 0.8;
            const double light = rings[n].light * (1 + 0.07 * fwi_jitter(dice, 3));
            fwi_sketch_vertex(s, at, flat,
                              (fwi_paint){stone.r * light, stone.g * light, stone.b * light});
        }
        ring = fwi_sketch_ring(s, ring, rings[n].sides);
    }
    fwi_sketch_vertex(s, (fw_vec3){-0.16, 1, 0.03}, flat, fwi_lit(stone, 1.08));
    fwi_sketch_ring(s, ring, 1);
}

/* A facet on the tent's east half, and the matching one on its west half. */
static void add_pair(fwi_sketch *s, fw_vec3 a, fw_vec3 b, fw_vec3 c, fwi_paint paint)
{
    fwi_sketch_facet(s, a, b, c, paint);
    a.x = -a.x;
    b.x = -b.x;
    c.x = -c.x;
    fwi_sketch_facet(s, a, c, b, paint);
}

void fwi_shape_tent(fwi_sketch *s)
{
    const fwi_paint canvas = {196, 164, 112}, dark = {44, 34, 28}, rope = {206, 196, 168};
    const double end = 0.8, ridge = 0.92;
    const fw_vec3 front_top = {0, ridge, -end}, back_top = {0, ridge, end};
    const fw_vec3 front_foot = {0.76, FWI_ROOT, -end}, back_foot = {0.76, FWI_ROOT, end};
    const fw_vec3 sag_top = {0, ridge - 0.05, 0}, sag_foot = {0.7, FWI_ROOT, 0};
    const fw_vec3 door_top = {0, 0.74, -end}, door_foot = {0.26, FWI_ROOT, -end};

    add_pair(s, front_foot, front_top, sag_foot, canvas);
    add_pair(s, sag_foot, front_top, sag_top, fwi_lit(canvas, 0.96));
    add_pair(s, sag_foot, sag_top, back_top, fwi_lit(canvas, 1.02));
    add_pair(s, sag_foot, back_top, back_foot, fwi_lit(canvas, 0.98));
    fwi_sketch_facet(s, back_foot, back_top, (fw_vec3){-back_foot.x, FWI_ROOT, end},
                     fwi_lit(canvas, 0.9));
    add_pair(s, door_foot, door_top, front_foot, fwi_lit(canvas, 0.9));
    add_pair(s, door_top, front_top, front_foot, fwi_lit(canvas, 0.9));
    fwi_sketch_facet(s, (fw_vec3){-door_foot.x, FWI_ROOT, -end}, door_top, door_foot, dark);
    if (s->tier < 2) { /* the flaps, folded back */
        const fw_vec3 tie = {0.42, 0.14, -end - 0.09};
        add_pair(s, door_foot, door_top, tie, fwi_lit((fwi_paint){214, 190, 146}, 1.05));
        add_pair(s, tie, door_top, (fw_vec3){0.46, 0.1, -end}, fwi_lit(canvas, 0.8));
    }
    for (int side = -1; side <= 1; side += 2) {
        const double z = side * (end + 0.01);
        const fwi_joint pole[] = {{{0, FWI_ROOT, z}, 0.018, 1, 1},
                                  {{0, 0.86, z}, 0.018, 1.1, 2},
                                  {{0, 1, z}, s->tier < 2 ? 0.014 : 0, 1.1, 2}};
        const fwi_joint guy[] = {{{0, FWI_ROOT, side * 1.1}, 0.006, 1, 0},
                                 {{0, 0.95, z}, 0.006, 1, 0}};
        fwi_sketch_limb(s, &(fwi_limb){pole, FWI_COUNT(pole), {4, 3, 3}, wood, 0});
        if (side > 0)
            fwi_sketch_limb(s, &(fwi_limb){guy, FWI_COUNT(guy), {3, 0, 0}, rope, 0});
    }
}

static void add_hearthstone(fwi_sketch *s, double angle, uint64_t seed)
{
    const fw_vec3 centre = fwi_around(angle, 0.66, 0);
    const uint32_t sides = s->tier == 0 ? 5 : s->tier == 1 ? 4 : 3;
    const double size = (0.2 + 0.025 * fwi_jitter(seed, 0)) * (1 + 0.32 * s->tier);
    const fwi_paint paint = fwi_lit(stone, 0.95 + 0.12 * fwi_jitter(seed, 1));
    fwi_ring ring = {0, 0};
    for (uint32_t n = 0; n < (s->tier ? 1u : 2u); n++) {
        for (uint32_t k = 0; k < sides; k++) {
            const double reach =
                size * (n ? 0.8 : 1.05) * (1 + 0.12 * fwi_jitter(fwi_hash_cell(seed, n, k), 0));
            const fw_vec3 out =
                fwi_around(angle + 360 * (k + 0.5 * n + 0.5) / sides, reach, n ? 0.15 : FWI_ROOT);
            fwi_sketch_vertex(s, fwi_along(centre, out, 1), flat, fwi_lit(paint, n ? 1 : 0.85));
        }
        ring = fwi_sketch_ring(s, ring, sides);
    }
    fwi_sketch_vertex(s, (fw_vec3){centre.x, s->tier ? 0.25 : 0.22, centre.z}, flat, paint);
    fwi_sketch_ring(s, ring, 1);
}

/* Normals point up, so that no side of it is in shade. */
static void add_flame(fwi_sketch *s, fw_vec3 foot, fw_vec3 tip, double radius)
{
    static const struct {
        double t, radius;
        fwi_paint paint;
    } rings[] = {{0, 0.6, {255, 232, 120}}, {0.3, 1, {255, 186, 52}}, {0.62, 0.48, {250, 128, 30}}};
    const fw_vec3 up = {0, 1, 0}, axis = fwi_along(tip, foot, -1);
    const uint32_t sides = s->tier == 2 ? 3 : 4;
    fwi_ring ring = {0, 0};
    for (uint32_t n = 0; n < (s->tier ? 2u : 3u); n++) {
        for (uint32_t k = 0; k < sides; k++) {
            const fw_vec3 out = fwi_around(360 * (k + 0.5 * n) / sides, rings[n].radius, 0);
            fwi_sketch_vertex(s, fwi_along(fwi_along(foot, axis, rings[n].t), out, radius), up,
                              rings[n].paint);
        }
        ring = fwi_sketch_ring(s, ring, sides);
    }
    fwi_sketch_vertex(s, tip, up, (fwi_paint){236, 76, 24});
    fwi_sketch_ring(s, ring, 1);
}

void fwi_shape_campfire(fwi_sketch *s)
{
    add_flame(s, (fw_vec3){0, 0.1, 0}, (fw_vec3){0.04, 1, 0}, s->tier == 2 ? 0.28 : 0.23);
    for (int n = 0; s->tier < 2 && n < 2; n++)
        add_flame(s, fwi_around(20 + 170 * n, 0.09, 0.12),
                  fwi_around(30 + 150 * n, 0.25, 0.74 - 0.1 * n), 0.13);
    for (int n = 0; n < 4; n++) {
        const double angle = 65 + 90 * n;
        const fwi_joint log[] = {
            {fwi_around(angle, 0.52, 0.02), 0, 1.6, 0},
            {fwi_around(angle, 0.51, 0.03), 0.07, 1.1, 1},
            {fwi_around(angle + 20, s->tier ? 0.02 : 0.08, 0.38), s->tier ? 0 : 0.05, 0.45, 1}};
        fwi_sketch_limb(s, &(fwi_limb){log, FWI_COUNT(log), {4, 3, 0}, wood, 0});
    }
    const uint32_t stones = s->tier == 2 ? 7 : 8;
    for (uint32_t n = 0; n < stones; n++)
        add_hearthstone(s, 360.0 * n / stones, fwi_hash(9, n));

    const uint32_t sides = s->tier == 2 ? 5 : 8;
    for (uint32_t k = 0; k < sides; k++)
        fwi_sketch_vertex(s, fwi_around(360.0 * k / sides, 0.66, 0), flat, (fwi_paint){48, 44, 42});
    const fwi_ring ash = fwi_sketch_ring(s, (fwi_ring){0, 0}, sides);
    fwi_sketch_vertex(s, (fw_vec3){0, 0.1, 0}, flat, (fwi_paint){150, 72, 36});
    fwi_sketch_ring(s, ash, 1);
}
