/* Finds a place with a view: above open water or a valley, facing high ground. */
#include "base/maths.h"
#include "world/ground.h"

enum { SIDE = 81, MIDDLE = SIDE / 2, SIGHT = 22, HEADINGS = 16, FAN = 5 };

typedef struct survey {
    fw_axis x, z;
    float heights[SIDE * SIDE];
    double sea;
    double lowest; /* that the spawn's ground may be */
    double east[HEADINGS * 2], south[HEADINGS * 2];
} survey;

static void sample(survey *s, const fw_world *world, double x, double z, double reach_x,
                   double reach_z)
{
    s->x = (fw_axis){x, reach_x / MIDDLE, -MIDDLE, SIDE};
    s->z = (fw_axis){z, reach_z / MIDDLE, -MIDDLE, SIDE};
    fwi_ground_grid(world, &s->x, &s->z, s->heights);
}

/* Generated land is searched around the origin, and a real one around its highest ground. */
static void sample_around_sights(survey *s, const fw_world *world)
{
    const fw_region bounds = world->bounds;
    const double wavelength = world->desc.terrain.wavelength;
    const bool shaped = !world->heightmap.heights && !world->desc.source.heights;
    double x = 0, z = 0, reach = fwi_min(bounds.x1, bounds.z1);
    if (world->heightmap.heights) {
        sample(s, world, 0, 0, bounds.x1, bounds.z1);
        uint32_t top = 0;
        for (uint32_t n = 0; n < SIDE * SIDE; n++)
            top = s->heights[n] > s->heights[top] ? n : top;
        const double room = reach * (MIDDLE - SIGHT) / MIDDLE;
        const double edge = fwi_min(room, 9000); /* candidates lie this far around the middle */
        x = fwi_clamp(fwi_axis_at(&s->x, top % SIDE), bounds.x0 + edge, bounds.x1 - edge);
        z = fwi_clamp(fwi_axis_at(&s->z, top / SIDE), bounds.z0 + edge, bounds.z1 - edge);
    }
    reach = fwi_min(reach, shaped ? 3.2 * wavelength : 20000);
    sample(s, world, x, z, reach, reach);

    /* Real valleys are too gentle to be much of a view, so there it keeps to the upper ground. */
    double top = -INFINITY;
    for (int j = SIGHT; j < SIDE - SIGHT; j += 2)
        for (int i = SIGHT; i < SIDE - SIGHT; i += 2)
            top = fwi_max(top, s->heights[j * SIDE + i]);
    const double upper = top - 0.25 * (top - world->source.min_height);
    s->lowest = world->heightmap.heights ? fwi_max(upper, s->sea) : s->sea;
}

static double height_at(const survey *s, double i, double j)
{
    return s->heights[fwi_floor(j + 0.5) * SIDE + fwi_floor(i + 0.5)];
}

/* Rewards land that is in sight at every distance, high peaks far off, and a little water. */
static double judge(const survey *s, int i, int j, double eye, int heading)
{
    double depth = 0, peaks = 0, water = 0;
    for (int ray = 0; ray < FAN; ray++) {
        const int turn = (2 * heading + ray - FAN / 2 + 2 * HEADINGS) % (2 * HEADINGS);
        double skyline = -1;
        for (int n = 1; n <= SIGHT; n++) {
            const double ground = height_at(s, i + s->east[turn] * n, j + s->south[turn] * n);
            const double rise = (fwi_max(ground, s->sea) - eye) / (n * s->x.step);
            if (rise <= skyline)
                continue;
            depth += (rise - fwi_max(skyline, -0.45)) * fwi_min(n, SIGHT / 2.0);
            water += ground < s->sea;
            skyline = rise;
        }
        peaks += fwi_clamp(skyline, 0, 0.2);
    }
    /* The default sun is in the south-west, and land looks best lit from the side. */
    const double into_sun = (s->south[2 * heading] - s->east[2 * heading]) * 0.707;
    return depth + 18 * peaks + 0.3 * fwi_min(water, 16) - 4 * fabs(into_sun + 0.25);
}

fw_spawn fw_world_spawn(const fw_world *world)
{
    const fw_world_desc *desc = &world->desc;
    survey s = {.sea = desc->sea_level.enabled ? desc->sea_level.height : -2 * FW_MAX_HEIGHT};
    sample_around_sights(&s, world);
    for (int turn = 0; turn < 2 * HEADINGS; turn++) {
        s.east[turn] = fwi_sin(turn * 180.0 / HEADINGS);
        s.south[turn] = -fwi_cos(turn * 180.0 / HEADINGS);
    }

    const double hover = fwi_max(2.6 * desc->trees.height * desc->trees.max_scale, 0.25 * s.x.step);
    fw_spawn spawn = {.pitch = hover > 2 * s.x.step ? -12 : -5};
    double best = -INFINITY;
    for (int j = SIGHT; j < SIDE - SIGHT; j += 2) {
        for (int i = SIGHT; i < SIDE - SIGHT; i += 2) {
            const double ground = height_at(&s, i, j);
            for (int heading = 0; heading < HEADINGS && ground >= s.lowest; heading++) {
                const double score = judge(&s, i, j, ground + hover, heading);
                if (score <= best)
                    continue;
                best = score;
                spawn.position.x = trunc(fwi_axis_at(&s.x, (uint32_t)i));
                spawn.position.z = trunc(fwi_axis_at(&s.z, (uint32_t)j));
                spawn.yaw = heading * 360.0 / HEADINGS;
            }
        }
    }
    const double ground = fwi_ground_at(world, spawn.position.x, spawn.position.z).height;
    spawn.position.y = fwi_max(ground, s.sea) + hover;
    return spawn;
}
