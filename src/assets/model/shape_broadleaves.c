/* Shapes with a crown of leafy masses. Crowns come first, top first: they hide the rest. */
#include "assets/model/shapes.h"

#include "assets/model/copy.h"
#include "assets/model/crown.h"
#include "base/memory.h"

void fwi_shape_oak(fwi_sketch *s)
{
    static const fwi_mass masses[] = {
        {{0.02, 0.8, -0.02}, 0.23, 0.2},  {{0.2, 0.63, 0.08}, 0.19, 0.17},
        {{-0.15, 0.69, 0.12}, 0.2, 0.17}, {{-0.19, 0.53, -0.1}, 0.19, 0.165},
        {{0.08, 0.55, -0.19}, 0.2, 0.18}, {{0, 0.47, 0.2}, 0.185, 0.15}};
    static const fwi_crown crown = {.whole = {{0, 0.64, 0}, 0.37, 0.34},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {66, 104, 45},
                                    .seed = 3,
                                    .swell = {1, 1.14, 1.09},
                                    .light = {1, 0.99, 0.99}};
    static const fwi_joint full[] = {{{0, FWI_ROOT, 0}, 0.056, 0.85, 0},
                                     {{0.004, 0.06, 0}, 0.035, 1, 0},
                                     {{-0.006, 0.25, 0}, 0.032, 0.92, 0},
                                     {{0, 0.66, 0}, 0, 0.55, 0}};
    static const fwi_joint plain[] = {{{0, FWI_ROOT, 0}, 0.044, 1.05, 2},
                                      {{0, 0.93, 0}, 0, 0.5, 2}};
    static const fwi_joint boughs[][2] = {
        {{{-0.006, 0.2, 0}, 0.025, 0.92, 1}, {{0.27, 0.6, 0.08}, 0, 0.55, 1}},
        {{{-0.006, 0.19, 0}, 0.025, 0.92, 1}, {{-0.26, 0.53, -0.12}, 0, 0.55, 1}},
        {{{-0.004, 0.27, 0}, 0.019, 0.9, 0}, {{-0.02, 0.53, 0.25}, 0, 0.55, 0}},
        {{{-0.004, 0.29, 0}, 0.018, 0.9, 0}, {{0.1, 0.58, -0.23}, 0, 0.55, 0}}};
    const fwi_paint bark = {100, 78, 58};

    fwi_sketch_crown(s, &crown);
    fwi_sketch_limb(s, &(fwi_limb){s->tier ? plain : full, s->tier ? 2 : 4, {6, 3, 3}, bark, 0.08});
    for (size_t n = 0; n < FWI_COUNT(boughs); n++)
        fwi_sketch_limb(s, &(fwi_limb){boughs[n], 2, {4, 3, 0}, bark, 0});
}

void fwi_shape_birch(fwi_sketch *s)
{
    static const fwi_mass masses[] = {
        {{0.01, 0.84, 0}, 0.115, 0.16},    {{-0.06, 0.68, -0.03}, 0.135, 0.17},
        {{0.085, 0.67, 0.05}, 0.12, 0.16}, {{-0.07, 0.52, 0.09}, 0.12, 0.16},
        {{0.095, 0.5, -0.07}, 0.12, 0.16}, {{-0.08, 0.44, -0.085}, 0.1, 0.135}};
    static const fwi_crown crown = {.whole = {{0, 0.62, 0}, 0.22, 0.34},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {101, 136, 51},
                                    .seed = 5,
                                    .swell = {1, 1.12, 1.06},
                                    .light = {1, 0.98, 1.04}};
    static const fwi_joint trunk[] = {{{0, FWI_ROOT, 0}, 0.021, 0.85, 2},
                                      {{0.008, 0.3, 0}, 0.015, 1, 0},
                                      {{0, 0.7, 0}, 0.008, 0.8, 2}};
    static const fwi_joint boughs[][2] = {
        {{{0.008, 0.29, 0}, 0.009, 0.95, 0}, {{0.13, 0.52, -0.09}, 0, 0.7, 0}},
        {{{0.006, 0.33, 0}, 0.008, 0.95, 0}, {{-0.09, 0.55, 0.11}, 0, 0.7, 0}}};
    const fwi_paint bark = {226, 224, 212}, scar = {62, 58, 54};

    fwi_sketch_crown(s, &crown);
    const uint32_t foot = s->vertex_count;
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {5, 3, 3}, bark, 0});
    for (size_t n = 0; n < FWI_COUNT(boughs); n++)
        fwi_sketch_limb(s, &(fwi_limb){boughs[n], 2, {3, 0, 0}, bark, 0});

    /* Dark scars lie just above the faces of the trunk's first stretch. */
    for (uint32_t n = 0; s->tier == 0 && n < 15; n++) {
        const uint64_t dice = fwi_hash(crown.seed, n);
        const double t = 0.2 + 0.052 * n + 0.015 * fwi_jitter(dice, 0);
        const double heights[3] = {t, t + 0.02 + 0.025 * fwi_die(dice, 1), t + 0.012};
        fw_vec3 p[3];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t edge = foot + (2 * n + k / 2) % 5;
            const fw_vec3 low = fwi_widen(s->vertices[edge].position);
            const fw_vec3 high = fwi_widen(s->vertices[edge + 5].position);
            p[k] = fwi_along(low, fwi_along(high, low, -1), heights[k]);
            p[k] = fwi_along(p[k], fwi_widen(s->vertices[edge].normal), 0.0012);
        }
        fwi_sketch_facet(s, p[0], p[1], p[2], scar);
    }
}

void fwi_shape_poplar(fwi_sketch *s)
{
    static const fwi_mass masses[] = {
        {{0, 0.77, 0}, 0.085, 0.23},        {{0.025, 0.62, 0.02}, 0.1, 0.22},
        {{-0.03, 0.56, -0.025}, 0.1, 0.22}, {{0.04, 0.39, -0.03}, 0.1, 0.21},
        {{-0.01, 0.36, 0.045}, 0.1, 0.2},   {{-0.04, 0.3, -0.02}, 0.09, 0.18}};
    static const fwi_crown crown = {.whole = {{0, 0.53, 0}, 0.14, 0.45},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {85, 126, 50},
                                    .seed = 2,
                                    .swell = {1, 1.11, 1.04},
                                    .light = {1, 0.98, 1.01}};
    static const fwi_joint trunk[] = {{{0, FWI_ROOT, 0}, 0.024, 0.95, 2},
                                      {{0, 0.06, 0}, 0.019, 1, 0},
                                      {{0, 0.34, 0}, 0.013, 0.6, 2}};
    fwi_sketch_crown(s, &crown);
    fwi_sketch_limb(s, &(fwi_limb){trunk, FWI_COUNT(trunk), {6, 3, 3}, {122, 108, 88}, 0.07});
}

void fwi_shape_bush(fwi_sketch *s)
{
    static const fwi_mass masses[] = {{{0, 0.52, 0}, 0.52, 0.48},
                                      {{0.38, 0.34, 0.12}, 0.4, 0.44},
                                      {{-0.3, 0.36, 0.28}, 0.4, 0.47},
                                      {{-0.12, 0.29, -0.38}, 0.39, 0.42}};
    static const fwi_crown crown = {.whole = {{0, 0.36, 0}, 0.7, 0.6},
                                    .masses = masses,
                                    .mass_count = FWI_COUNT(masses),
                                    .paint = {66, 104, 50},
                                    .seed = 7,
                                    .swell = {1, 1.11, 1.07},
                                    .light = {1, 0.97, 0.93}};
    fwi_sketch_crown(s, &crown);
}
