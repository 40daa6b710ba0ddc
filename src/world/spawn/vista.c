#include "world/spawn/vista.h"

#include "world/flora/trees.h"

enum { VISTA_RAYS = 5, VISTA_STEPS = 25 };
_Static_assert(VISTA_RAYS *VISTA_STEPS <= FWI_MOST_POINTS, "one set of points holds all rays");

#define VISTA_FIRST_STEP 45.0f /* metres; each is 1.28 times the last, out to 17 km */
#define VISTA_GROWTH 1.28f
#define VISTA_BOTTOM (-0.7f) /* the picture's edges, as rise over run */
#define VISTA_TOP 0.35f
#define HIGH_PEAK 1800.0f

typedef struct vista_samples {
    fwi_points points;
    float heights[FWI_MOST_POINTS], water[FWI_MOST_POINTS], banks[FWI_MOST_POINTS];
} vista_samples;

static void follow_ray(const fw_world *world, const vista_samples *s, uint32_t first, float eye,
                       fwi_vista *sum)
{
    float skyline = VISTA_BOTTOM, distance = VISTA_FIRST_STEP, far_skyline = 0;
    for (uint32_t n = first; n < first + VISTA_STEPS; n++) {
        if (!fwi_region_has(world->bounds, s->points.x.at[n], s->points.z.at[n]))
            break;
        const float ground = s->heights[n], top = fwi_maxf(fwi_maxf(ground, s->water[n]), 0);
        const float rise = fwi_minf((top - eye) / distance, VISTA_TOP);
        const float share = (rise - skyline) / (VISTA_RAYS * (VISTA_TOP - VISTA_BOTTOM));
        if (share > 0) {
            const float slope =
                n > first ? fabsf(ground - s->heights[n - 1]) / (distance * (1 - 1 / VISTA_GROWTH))
                          : 0.2f;
            const bool is_wet = s->water[n] > ground;
            sum->depth += share * distance / (distance + 1500);
            sum->wall += rise > -0.04f && distance < 900 ? share : 0;
            sum->sea += ground < 0 ? share : 0;
            sum->lake += is_wet && s->banks[n] > 0 ? share : 0;
            sum->river += s->banks[n] < 0.04f * distance && s->banks[n] < 60 ? share : 0;
            sum->cliffs += slope > 0.7f && top == ground ? share : 0;
            sum->level += slope < 0.06f && top == ground ? share : 0;
            sum->peaks += ground > HIGH_PEAK && distance > 1500 ? share : 0;
            skyline = rise;
            far_skyline = distance > 2000 ? fwi_maxf(rise, 0) : 0;
        }
        distance *= VISTA_GROWTH;
    }
    sum->skyline += far_skyline / VISTA_RAYS;
}

bool fwi_vista_measure(const fw_world *world, fw_vec3 eye, double east, double south,
                       fwi_vista *out)
{
    vista_samples s;
    for (uint32_t ray = 0, n = 0; ray < VISTA_RAYS; ray++) {
        const double aside = 0.3 * (ray - (VISTA_RAYS - 1) / 2.0);
        float distance = VISTA_FIRST_STEP;
        for (uint32_t step = 0; step < VISTA_STEPS; step++, n++) {
            s.points.x.at[n] = eye.x + (east - south * aside) * distance;
            s.points.z.at[n] = eye.z + (south + east * aside) * distance;
            distance *= VISTA_GROWTH;
        }
    }
    fwi_points_finish(&s.points, VISTA_RAYS * VISTA_STEPS);
    const fwi_land land = {.heights = s.heights, .water = s.water, .banks = s.banks};
    if (!world->generator->ops->land_at(world->generator, &s.points, &land))
        return false;
    *out = (fwi_vista){0};
    for (uint32_t ray = 0; ray < VISTA_RAYS; ray++)
        follow_ray(world, &s, ray * VISTA_STEPS, (float)eye.y, out);
    return true;
}
