/* The trees and undergrowth of hot, dry and wet country. */
#include "assets/model/shapes.h"

#include "assets/model/crown.h"
#include "base/memory.h"

void fwi_shape_acacia(fwi_sketch *s)
{
    static const fwi_mass masses[] = {{{0.02, 0.89, 0}, 0.36, 0.11},
                                      {{0.34, 0.82, 0.12}, 0.3, 0.085},
                                      {{-0.3, 0.84, 0.2}, 0.29, 0.085},
                                      {{-0.14, 0.8, -0.34}, 0.3, 0.08},
                                      {{0.26, 0.85, -0.25}, 0.24, 0.075}};
    static const fwi_crown crown = {.whole = {{0, 0.85, 0}, 0.57, 0.14},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {88, 112, 48},
                                    .seed = 11,
                                    .swell = {1, 1.12, 1.06},
                                    .light = {1, 1, 1}};
    static const fwi_joint trunk[] = {{{0, FWI_ROOT, 0}, 0.046, 0.9, 2},
                                      {{0.02, 0.3, 0}, 0.03, 1, 1},
                                      {{0.2, 0.58, 0.05}, 0.02, 0.85, 0},
                                      {{0.25, 0.88, 0.1}, 0, 0.6, 2}};
    static const fwi_joint boughs[][3] = {{{{0.005, 0.12, 0}, 0.03, 0.95, 2},
                                           {{-0.16, 0.55, 0.09}, 0.019, 0.85, 0},
                                           {{-0.28, 0.86, 0.18}, 0, 0.6, 2}},
                                          {{{0.02, 0.28, 0}, 0.022, 0.95, 1},
                                           {{-0.02, 0.56, -0.17}, 0.015, 0.85, 0},
                                           {{-0.12, 0.82, -0.33}, 0, 0.6, 1}}};
    const fwi_paint bark = {104, 86, 66};
    fwi_sketch_crown(s, &crown);
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {5, 3, 3}, bark, 0});
    for (size_t n = 0; n < FWI_COUNT(boughs); n++)
        fwi_sketch_limb(s, &(fwi_limb){boughs[n], 3, {4, 3, 3}, bark, 0});
}

/* A giant of the jungle: buttresses, a long bare trunk, and a wide crown over all others. */
void fwi_shape_kapok(fwi_sketch *s)
{
    static const fwi_mass masses[] = {
        {{0, 0.87, 0}, 0.23, 0.13},         {{0.21, 0.78, 0.07}, 0.18, 0.105},
        {{-0.15, 0.8, 0.17}, 0.18, 0.1},    {{-0.19, 0.74, -0.13}, 0.17, 0.1},
        {{0.08, 0.77, -0.21}, 0.18, 0.105}, {{0.05, 0.69, 0.2}, 0.15, 0.085}};
    static const fwi_crown crown = {.whole = {{0, 0.8, 0}, 0.36, 0.19},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {52, 108, 42},
                                    .seed = 13,
                                    .swell = {1, 1.13, 1.07},
                                    .light = {1, 1, 1}};
    static const fwi_joint full[] = {{{0, FWI_ROOT, 0}, 0.085, 0.8, 0},
                                     {{0, 0.08, 0}, 0.028, 1, 0},
                                     {{0.004, 0.55, 0}, 0.021, 0.9, 0},
                                     {{0, 0.88, 0}, 0, 0.55, 0}};
    static const fwi_joint plain[] = {{{0, FWI_ROOT, 0}, 0.042, 1, 2}, {{0, 0.98, 0}, 0, 0.65, 2}};
    static const fwi_joint boughs[][2] = {
        {{{0.004, 0.52, 0}, 0.016, 0.9, 1}, {{0.24, 0.78, 0.07}, 0, 0.55, 1}},
        {{{0.004, 0.5, 0}, 0.016, 0.9, 1}, {{-0.22, 0.75, -0.14}, 0, 0.55, 1}},
        {{{0.004, 0.56, 0}, 0.013, 0.9, 0}, {{-0.16, 0.8, 0.19}, 0, 0.55, 0}},
        {{{0.004, 0.57, 0}, 0.013, 0.9, 0}, {{0.09, 0.78, -0.23}, 0, 0.55, 0}}};
    const fwi_paint bark = {140, 128, 104};
    fwi_sketch_crown(s, &crown);
    fwi_sketch_limb(s, &(fwi_limb){s->tier ? plain : full, s->tier ? 2 : 4, {8, 3, 4}, bark, 0.2});
    for (size_t n = 0; n < FWI_COUNT(boughs); n++)
        fwi_sketch_limb(s, &(fwi_limb){boughs[n], 2, {3, 3, 0}, bark, 0});
}

/* Its masses are tall and low, as boughs that hang almost to the ground. */
void fwi_shape_willow(fwi_sketch *s)
{
    static const fwi_mass masses[] = {
        {{0, 0.77, 0}, 0.34, 0.23},         {{0.3, 0.5, 0.04}, 0.17, 0.37},
        {{0.08, 0.53, 0.3}, 0.17, 0.35},    {{-0.25, 0.48, 0.19}, 0.17, 0.38},
        {{-0.25, 0.54, -0.18}, 0.17, 0.34}, {{0.1, 0.49, -0.29}, 0.17, 0.38}};
    static const fwi_crown crown = {.whole = {{0, 0.58, 0}, 0.45, 0.42},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {112, 142, 72},
                                    .seed = 17,
                                    .swell = {1, 1.13, 1.05},
                                    .light = {1, 1, 1}};
    static const fwi_joint trunk[] = {{{0, FWI_ROOT, 0}, 0.06, 0.9, 2},
                                      {{0.015, 0.1, 0}, 0.042, 0.9, 0},
                                      {{-0.01, 0.4, 0}, 0.036, 0.65, 1},
                                      {{0, 0.8, 0}, 0, 0.5, 2}};
    fwi_sketch_crown(s, &crown);
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {6, 3, 3}, {98, 84, 66}, 0.1});
}

void fwi_shape_dead_tree(fwi_sketch *s)
{
    static const fwi_joint trunk[] = {{{0, FWI_ROOT, 0}, 0.058, 0.85, 2},
                                      {{0.005, 0.08, 0}, 0.04, 1, 0},
                                      {{-0.015, 0.42, 0.01}, 0.031, 1, 2},
                                      {{0.03, 0.72, -0.01}, 0.018, 1.08, 1},
                                      {{0.01, 1, 0.02}, 0, 1.15, 2}};
    static const struct {
        double angle, foot, reach, top;
    } boughs[] = {{10, 0.34, 0.32, 0.78}, {170, 0.42, 0.28, 0.88}, {265, 0.52, 0.24, 0.8},
                  {95, 0.58, 0.2, 0.92},  {215, 0.27, 0.2, 0.45},  {320, 0.68, 0.15, 0.93}};
    const fwi_paint bark = {138, 126, 112};
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {6, 4, 3}, bark, 0.12});
    for (size_t n = 0; n < FWI_COUNT(boughs); n++) {
        const double angle = boughs[n].angle, foot = boughs[n].foot, reach = boughs[n].reach;
        const double rise = boughs[n].top - foot,
                     radius = (0.027 - 0.02 * foot) * (1 + 0.22 * s->tier);
        const fw_vec3 elbow = fwi_around(angle, (s->tier ? 0.7 : 0.62) * reach, foot + 0.38 * rise);
        const fwi_joint bough[] = {
            {{0, foot, 0}, radius, 0.9, 2},
            {elbow, 0.7 * radius, 1, 1},
            {fwi_around(angle + 14, reach * (s->tier ? 1.1 : 1), foot + rise), 0, 1.15, 2}};
        const fwi_joint twig[] = {
            {elbow, 0.55 * radius, 1, 0},
            {fwi_around(angle - 26, 1.2 * reach, foot + 0.62 * rise), 0, 1.15, 0}};
        fwi_sketch_limb(s, &(fwi_limb){bough, FWI_COUNT(bough), {4, 3, 3}, bark, 0});
        fwi_sketch_limb(s, &(fwi_limb){twig, FWI_COUNT(twig), {3, 0, 0}, bark, 0});
    }
}

/* Joins four vertices: a root, two sides and a tip. */
static void add_kite(fwi_sketch *s, uint32_t root)
{
    fwi_sketch_leaf(s, root, root + 1, root + 2);
    fwi_sketch_leaf(s, root + 2, root + 1, root + 3);
}

/* A dome of stiff shoots, each a narrow kite. */
void fwi_shape_sagebrush(fwi_sketch *s)
{
    static const uint32_t counts[FW_MODEL_TIERS] = {40, 22, 9};
    static const double widths[FW_MODEL_TIERS] = {0.1, 0.16, 0.34};
    const fwi_paint grey = {122, 138, 100}, wood = {92, 82, 66};
    for (uint32_t n = 0; n < counts[s->tier]; n++) {
        const uint64_t dice = fwi_hash(19, n);
        const double angle = 137.5 * n, tilt = 76 * sqrt((double)n / counts[s->tier]);
        const double length = n ? 0.88 + 0.12 * fwi_jitter(dice, 0) : 1;
        const fw_vec3 root = fwi_around(angle, 0.15 * fwi_sin(tilt), FWI_ROOT);
        const fw_vec3 tip = fwi_around(angle, length * fwi_sin(tilt), length * fwi_cos(tilt));
        const fw_vec3 middle = fwi_along(tip, fwi_along(root, tip, -1), 0.28);
        const fw_vec3 side = fwi_around(angle + 90 + 40 * fwi_jitter(dice, 1), widths[s->tier], 0);
        const fw_vec3 normal = fwi_around(angle, 0.5 * fwi_sin(tilt), 1);
        const fwi_paint paint = fwi_lit(grey, 1.06 - 0.002 * tilt + 0.1 * fwi_jitter(dice, 2));
        const uint32_t first = fwi_sketch_vertex(s, root, normal, wood);
        fwi_sketch_vertex(s, fwi_along(middle, side, 1), normal, paint);
        fwi_sketch_vertex(s, fwi_along(middle, side, -1), normal, fwi_lit(paint, 0.9));
        fwi_sketch_vertex(s, tip, normal, fwi_lit(paint, 1.15));
        add_kite(s, first);
    }
}

/* Each frond is a kite that arches over. Normals point up and out, as those of a crown do. */
void fwi_shape_fern(fwi_sketch *s)
{
    static const uint32_t counts[FW_MODEL_TIERS] = {14, 9, 6};
    static const double widths[FW_MODEL_TIERS] = {0.15, 0.21, 0.3};
    const fwi_paint green = {70, 124, 52};
    const fw_vec3 up = {0, 1, 0};
    for (uint32_t n = 0; n < counts[s->tier]; n++) {
        const double age = n / (counts[s->tier] - 1.0), angle = 137.5 * n;
        const double reach = 0.55 + 0.7 * age, top = 1 - 0.42 * age;
        const fwi_paint paint = fwi_lit(green, 1.12 - 0.22 * age);
        const fw_vec3 side = fwi_around(angle + 90, widths[s->tier], 0);
        const fw_vec3 middle = fwi_around(angle, 0.5 * reach, 0.88 * top);
        const fw_vec3 normal = fwi_around(angle, 0.35, 1);
        const uint32_t root =
            fwi_sketch_vertex(s, (fw_vec3){0, FWI_ROOT, 0}, up, fwi_lit(paint, 0.6));
        fwi_sketch_vertex(s, fwi_along(middle, side, 1), normal, paint);
        fwi_sketch_vertex(s, fwi_along(middle, side, -1), normal, fwi_lit(paint, 0.88));
        fwi_sketch_vertex(s, fwi_around(angle, reach, top * (1 - 0.4 * age)), normal,
                          fwi_lit(paint, 1.22));
        add_kite(s, root);
    }
}

void fwi_shape_reeds(fwi_sketch *s)
{
    static const uint32_t counts[FW_MODEL_TIERS] = {44, 26, 15};
    static const double widths[FW_MODEL_TIERS] = {0.024, 0.04, 0.068};
    const fwi_paint green = {96, 126, 60}, straw = {168, 164, 92}, head = {92, 62, 40};
    for (uint32_t n = 0; n < counts[s->tier]; n++) {
        const uint64_t dice = fwi_hash(23, n);
        const double angle = 137.5 * n, out = 0.62 * sqrt((n + 0.5) / counts[s->tier]);
        const fw_vec3 root = fwi_around(angle, out, FWI_ROOT), normal = fwi_around(angle, 0.2, 1);
        const fw_vec3 side = fwi_around(360 * fwi_die(dice, 0), widths[s->tier], 0);
        const fw_vec3 tip = fwi_around(angle + 20 * fwi_jitter(dice, 1), 1.35 * out,
                                       n ? 0.6 + 0.36 * fwi_die(dice, 2) : 1);
        const fwi_paint low = fwi_lit(green, 0.8);
        const uint32_t first = fwi_sketch_vertex(s, fwi_along(root, side, 1), normal, low);
        fwi_sketch_vertex(s, fwi_along(root, side, -1), normal, low);
        fwi_sketch_vertex(s, tip, normal, n & 1 ? straw : fwi_lit(green, 1.15));
        fwi_sketch_leaf(s, first, first + 1, first + 2);

        const fw_vec3 down = fwi_along(root, tip, -1);
        const fwi_joint spike[] = {{fwi_along(tip, down, 0.2), 0, 0.9, 0},
                                   {fwi_along(tip, down, 0.13), 0.014, 1, 0},
                                   {fwi_along(tip, down, 0.03), 0, 1.1, 0}};
        if (n % 6 == 2)
            fwi_sketch_limb(s, &(fwi_limb){spike, FWI_COUNT(spike), {3, 0, 0}, head, 0});
    }
}
