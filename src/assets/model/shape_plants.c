/* The plants that have no crown of leafy masses. */
#include "assets/model/shapes.h"

#include "base/memory.h"

enum { PINE_SKIRTS = 7, PALM_FRONDS = 11 };

typedef struct conifer {
    double feet[PINE_SKIRTS], radii[PINE_SKIRTS];
    fwi_paint needles, bark;
} conifer;

/* A whorl of boughs: a star whose points droop, and in simpler tiers a plain cone. */
static void add_skirt(fwi_sketch *s, const conifer *tree, uint32_t n)
{
    static const uint32_t boughs[2][PINE_SKIRTS] = {{9, 9, 8, 8, 7, 7, 5}, {5, 5, 5, 4, 4, 4, 3}};
    static const double swell[FW_MODEL_TIERS] = {1, 0.9, 0.92};
    static const double lights[FW_MODEL_TIERS] = {1.02, 0.86, 0.85};
    const double *feet = tree->feet, *radii = tree->radii;
    const fwi_paint needles = tree->needles;
    const bool star = s->tier == 0, is_top = n + 1 == PINE_SKIRTS;
    const uint32_t count = boughs[s->tier == 2][n] << star;
    const double tone = lights[s->tier] * (0.92 + 0.035 * n), radius = radii[n] * swell[s->tier];
    const double inset = s->tier == 2 ? fwi_polygon_radius(count) / 1.03 : 1;

    fwi_ring ring = {0, 0};
    if (star) {
        fwi_sketch_vertex(s, (fw_vec3){0, feet[n] + 0.06, 0}, (fw_vec3){0, -1, 0},
                          fwi_lit(needles, 0.4));
        ring = fwi_sketch_ring(s, ring, 1);
    }
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t dice = fwi_hash_cell(11, n, k >> star);
        const bool notch = star && k & 1;
        const double angle = 137.5 * n + 360.0 * k / count + 7 * fwi_jitter(dice, 0);
        const double reach = radius * inset * (notch ? 0.66 : 1 + 0.09 * fwi_jitter(dice, 1));
        /* A cone's rim waves, to stay as ragged as the star's. */
        const double sag = star ? 0.1 : k & 1 ? -0.07 : 0.1;
        const double droop = notch ? -0.17 : sag + 0.07 * fwi_jitter(dice, 2);
        const double light =
            notch ? 0.82 : 1.26 + (star ? 0.5 : 1.8) * sag + 0.1 * fwi_jitter(dice, 3);
        fwi_sketch_vertex(s, fwi_around(angle, reach, feet[n] - droop * (radius + 0.04)),
                          fwi_around(angle, 1, 0.7), fwi_lit(needles, tone * light));
    }
    ring = fwi_sketch_ring(s, ring, count);
    if (s->tier == 1 || (s->tier == 2 && n == 0))
        fwi_sketch_floor(s, ring);
    const double top = is_top ? 1 : feet[n] + 0.29 - 0.018 * n;
    fwi_sketch_vertex(s, (fw_vec3){0, top, 0}, (fw_vec3){0, 0.5, 0},
                      fwi_lit(needles, tone * (is_top ? 1.1 : 0.55)));
    fwi_sketch_ring(s, ring, 1);
}

static void add_conifer(fwi_sketch *s, const conifer *tree)
{
    static const fwi_joint full[] = {{{0, FWI_ROOT, 0}, 0.031, 0.95, 0},
                                     {{0, 0.05, 0}, 0.022, 1, 0},
                                     {{0, 0.24, 0}, 0.018, 0.55, 0}};
    static const fwi_joint plain[] = {{{0, FWI_ROOT, 0}, 0.026, 1.05, 2}, {{0, 0.8, 0}, 0, 0.2, 2}};
    for (uint32_t n = PINE_SKIRTS; n-- > 0;) /* the top first: it hides the rest from above */
        add_skirt(s, tree, n);
    fwi_sketch_limb(
        s, &(fwi_limb){s->tier ? plain : full, s->tier ? 2 : 3, {6, 4, 3}, tree->bark, 0.08});
}

void fwi_shape_pine(fwi_sketch *s)
{
    static const conifer pine = {{0.16, 0.28, 0.4, 0.515, 0.625, 0.73, 0.835},
                                 {0.225, 0.205, 0.178, 0.15, 0.12, 0.09, 0.058},
                                 {40, 78, 50},
                                 {102, 74, 54}};
    add_conifer(s, &pine);
}

void fwi_shape_spruce(fwi_sketch *s)
{
    static const conifer spruce = {{0.085, 0.21, 0.335, 0.46, 0.58, 0.7, 0.81},
                                   {0.175, 0.155, 0.133, 0.11, 0.088, 0.064, 0.04},
                                   {36, 70, 56},
                                   {84, 66, 56}};
    add_conifer(s, &spruce);
}

typedef struct frond {
    fw_vec3 root, out, side;
    double length, rise, fall;
    fwi_paint paint;
} frond;

/* At `t` along the rib, and `across` it, where the leaflets hang. */
static uint32_t frond_vertex(fwi_sketch *s, const frond *f, double t, double across)
{
    fw_vec3 at = fwi_along(f->root, f->out, f->length * t * (1.25 - 0.25 * t));
    at = fwi_along(at, f->side, across);
    at.y += t * (f->rise - f->fall * t) - 0.65 * fabs(across);
    fw_vec3 normal = fwi_along(fwi_along((fw_vec3){0, 1, 0}, f->out, t), f->side, 11 * across);
    const double light = (0.8 + 0.4 * t) * (across == 0 ? 1.1 : 0.9);
    return fwi_sketch_vertex(s, at, normal, fwi_lit(f->paint, light));
}

static void add_frond(fwi_sketch *s, const frond *f)
{
    static const double stations[2][3][2] = {{{0.26, 0.046}, {0.54, 0.06}, {0.8, 0.045}},
                                             {{0.52, 0.078}}};
    const uint32_t root = frond_vertex(s, f, 0, 0);
    if (s->tier == 2) { /* one triangle, tilted so that it shows from above and from the side */
        const uint32_t middle = frond_vertex(s, f, 0.52, 0);
        s->vertices[middle].position[0] += (float)(0.1 * f->side.x);
        s->vertices[middle].position[2] += (float)(0.1 * f->side.z);
        fwi_sketch_leaf(s, root, middle, frond_vertex(s, f, 0.97, -0.02));
        return;
    }
    /* A tube with three sides has a top and an underside, and they share their vertices. */
    fwi_ring ring = {root, 1};
    for (uint32_t n = 0; n < (s->tier ? 1u : 3u); n++) {
        const double t = stations[s->tier][n][0], width = stations[s->tier][n][1];
        for (int k = 1; k >= -1; k--)
            frond_vertex(s, f, t, k * width);
        ring = fwi_sketch_ring(s, ring, 3);
    }
    frond_vertex(s, f, 1, 0);
    fwi_sketch_ring(s, ring, 1);
}

void fwi_shape_palm(fwi_sketch *s)
{
    static const fwi_joint trunk[] = {
        {{-0.012, FWI_ROOT, 0}, 0.034, 0.9, 2}, {{0.018, 0.08, 0}, 0.024, 1.05, 0},
        {{0.052, 0.25, 0}, 0.021, 0.88, 1},     {{0.078, 0.44, 0}, 0.02, 1.08, 2},
        {{0.09, 0.64, 0}, 0.018, 0.9, 0},       {{0.088, 0.78, 0}, 0.023, 0.7, 1},
        {{0.085, 0.87, 0}, 0, 0.6, 2}};
    for (uint32_t n = 0; n < PALM_FRONDS; n++) {
        /* They spiral out by the golden angle, from young and upright to old and hanging. */
        const double age = n / (PALM_FRONDS - 1.0), angle = 137.5 * n;
        const frond f = {.root = {0.085, 0.82, 0},
                         .out = fwi_around(angle, 1, 0),
                         .side = fwi_around(angle + 90, 1, 0),
                         .length = 0.22 + 0.4 * age - 0.33 * age * age,
                         .rise = 0.56 - 0.44 * age,
                         .fall = 0.43 - 0.06 * age,
                         .paint = fwi_lit((fwi_paint){66, 112, 48}, 1.14 - 0.28 * age)};
        add_frond(s, &f);
    }
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {5, 4, 3}, {138, 114, 84}, 0});
}

void fwi_shape_cactus(fwi_sketch *s)
{
    static const fwi_joint stem[] = {{{0, FWI_ROOT, 0}, 0.066, 0.8, 2},
                                     {{0, 0.5, 0}, 0.07, 1, 1},
                                     {{0, 0.945, 0}, 0.062, 1.08, 2},
                                     {{0, 0.985, 0}, 0.04, 1.14, 0},
                                     {{0, 1, 0}, 0, 1.2, 2}};
    static const struct {
        double angle, foot, top;
    } arms[] = {{10, 0.36, 0.76}, {165, 0.47, 0.84}};
    const fwi_paint green = {82, 124, 76};

    fwi_sketch_limb(s, &(fwi_limb){stem, FWI_COUNT(stem), {12, 6, 4}, green, 0.16});
    for (size_t n = 0; n < FWI_COUNT(arms); n++) {
        const double a = arms[n].angle, foot = arms[n].foot, top = arms[n].top;
        const bool simplest = s->tier == 2;
        const fwi_joint arm[] = {
            {fwi_around(a, simplest ? 0 : 0.03, foot), simplest ? 0 : 0.04, 0.8, 2},
            {fwi_around(a, 0.15, foot + 0.012), 0.045, 0.9, 0},
            {fwi_around(a, s->tier ? 0.19 : 0.205, foot + (s->tier ? 0.03 : 0.08)),
             0.048 + 0.008 * s->tier, 0.96, 2},
            {fwi_around(a, 0.21, top - 0.03), 0.046, 1.08, 2},
            {fwi_around(a, 0.21, top), 0, 1.2, 2}};
        fwi_sketch_limb(s, &(fwi_limb){arm, FWI_COUNT(arm), {8, 5, 3}, green, 0.14});
    }
}

/* Normals point up, so that a tuft is lit like the ground that it grows from. */
void fwi_shape_grass(fwi_sketch *s)
{
    static const struct {
        double angle, lean, height;
    } blades[] = {{20, 0.14, 1},    {140, 0.42, 0.8},  {265, 0.46, 0.72},
                  {35, 0.52, 0.62}, {200, 0.26, 0.9},  {325, 0.34, 0.84},
                  {95, 0.3, 0.76},  {185, 0.56, 0.48}, {300, 0.56, 0.44}};
    static const uint32_t counts[FW_MODEL_TIERS] = {9, 6, 4};
    static const double widths[FW_MODEL_TIERS] = {0.075, 0.1, 0.145};
    const fwi_paint green = {98, 142, 62};
    for (uint32_t n = 0; n < counts[s->tier]; n++) {
        const double angle = blades[n].angle, tone = 1 + 0.08 * fwi_jitter(fwi_hash(1, n), 0);
        const fw_vec3 root = fwi_around(angle, 0.3 * blades[n].lean, FWI_ROOT);
        const fw_vec3 side = fwi_around(angle + (n & 1 ? 55 : 125), widths[s->tier], 0);
        const fw_vec3 normal = fwi_around(angle, 0.2, 1);
        const fwi_paint low = fwi_lit(green, 0.84 * tone);
        const uint32_t first = fwi_sketch_vertex(s, fwi_along(root, side, 1), normal, low);
        fwi_sketch_vertex(s, fwi_along(root, side, -1), normal, low);
        fwi_sketch_vertex(s, fwi_around(angle, blades[n].lean, blades[n].height), normal,
                          fwi_lit(green, 1.24 * tone));
        fwi_sketch_leaf(s, first, first + 1, first + 2);
    }
}
