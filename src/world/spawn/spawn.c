/* Finds a place with a view: above open water or a valley, facing high ground. */
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"
#include "world/ground/ground.h"
#include "world/spawn/scenes.h"

enum { SIDE = 81, MIDDLE = SIDE / 2, SIGHT = 22, HEADINGS = 16, FAN = 5 };

typedef struct height_grid {
    fw_axis x, z;
    float heights[SIDE * SIDE];
    double sea;
    bool failed; /* the generator failed */
    double east[HEADINGS * 2], south[HEADINGS * 2];
} height_grid;

static void sample(height_grid *s, const fw_world *world, double reach_x, double reach_z)
{
    s->x = (fw_axis){0, reach_x / MIDDLE, -MIDDLE, SIDE};
    s->z = (fw_axis){0, reach_z / MIDDLE, -MIDDLE, SIDE};
    s->failed |= !fwi_ground_generate(world, &s->x, &s->z, s->heights);
}

static double height_at(const height_grid *s, double i, double j)
{
    return s->heights[fwi_floor(j + 0.5) * SIDE + fwi_floor(i + 0.5)];
}

/* The default sun is in the south-west, and land looks best lit from the side. At most 0. */
static double sidelight(const height_grid *s, int turn)
{
    return -fabs((s->south[turn] - s->east[turn]) * 0.707 + 0.25);
}

/* Rewards land that is in sight at every distance, high peaks far off, and a little water. */
static double score_view(const height_grid *s, int i, int j, double eye, int heading)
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
    return depth + 18 * peaks + 0.3 * fwi_min(water, 16) + 4 * sidelight(s, 2 * heading);
}

/* Tries every heading from every other sample around the origin. */
static fw_spawn search(const fw_world *world, height_grid *s, double clearance)
{
    const double limit = fwi_height_source_is_given(&world->desc->source)
                             ? 20000
                             : 3.2 * world->desc->terrain.wavelength;
    const double reach = fwi_min(world->bounds.x1, limit);
    sample(s, world, reach, reach);
    /* Blocks are to be seen from close by. */
    const double hover = fwi_max(clearance, fwi_is_blocks(world) ? 0 : 0.25 * s->x.step);

    fw_spawn spawn = {.position.y = hover, .pitch = hover > 2 * s->x.step ? -12 : -5};
    double best = -INFINITY;
    for (int j = SIGHT; j < SIDE - SIGHT; j += 2) {
        for (int i = SIGHT; i < SIDE - SIGHT; i += 2) {
            const double ground = height_at(s, i, j);
            for (int heading = 0; heading < HEADINGS && ground > s->sea; heading++) {
                const double score = score_view(s, i, j, ground + hover, heading);
                if (score <= best)
                    continue;
                best = score;
                spawn.position.x = trunc(fwi_axis_at(&s->x, (uint32_t)i));
                spawn.position.z = trunc(fwi_axis_at(&s->z, (uint32_t)j));
                spawn.yaw = heading * 360.0 / HEADINGS;
            }
        }
    }
    return spawn;
}

/* How far a place stands above the land between it and `peak`, as a slope. */
static double overlook(const fw_world *world, fw_vec3 place, fw_vec3 peak, double distance)
{
    double least = INFINITY, sum = 0;
    for (int n = 1; n <= 8; n++) {
        const fw_vec3 at = fwi_along(place, fwi_along(peak, place, -1), n / 14.0);
        const double drop = place.y - fwi_ground_generated_at(world, at.x, at.z).height;
        least = fwi_min(least, drop);
        sum += drop;
    }
    return (least + sum / 8) / distance;
}

/* Real land has one sight that everybody wants: its summit, from a hill across a valley. */
static fw_spawn face_summit(const fw_world *world, height_grid *s, double clearance)
{
    const fw_region bounds = world->bounds;
    sample(s, world, bounds.x1, bounds.z1);
    uint32_t top = 0;
    for (uint32_t n = 0; n < SIDE * SIDE; n++)
        top = s->heights[n] > s->heights[top] ? n : top;
    const fw_vec3 peak = {fwi_axis_at(&s->x, top % SIDE), s->heights[top],
                          fwi_axis_at(&s->z, top / SIDE)};

    const double reach = fwi_min(fwi_min(bounds.x1, bounds.z1) * 1.4, 13000);
    const double woods_end = world->flora->belt.highest - world->desc->trees.thinning;
    fw_spawn spawn = {.position.y = clearance};
    double best = -INFINITY;
    for (int n = 0; n < 12 * 2 * HEADINGS; n++) {
        const int turn = n % (2 * HEADINGS), ring = n / (2 * HEADINGS);
        const double distance = reach * (0.5 + ring / 22.0);
        fw_vec3 at = {peak.x - s->east[turn] * distance, 0, peak.z - s->south[turn] * distance};
        if (fabs(at.x) > 0.85 * bounds.x1 || fabs(at.z) > 0.85 * bounds.z1)
            continue;
        at.y = fwi_min(fwi_ground_generated_at(world, at.x, at.z).height, woods_end);
        const double score = overlook(world, at, peak, distance) + 0.08 * sidelight(s, turn);
        if (score <= best)
            continue;
        best = score;
        const double hover = fwi_max(clearance, fwi_min(0.08 * distance, 170));
        spawn = (fw_spawn){{trunc(at.x), hover, trunc(at.z)}, turn * 180.0 / HEADINGS, -9};
    }
    return spawn;
}

/* False if the generator failed. */
static bool search_heights(const fw_world *world, double clearance, fw_spawn *out)
{
    const fw_world_desc *desc = world->desc;
    height_grid s = {.sea = desc->sea_level.enabled ? desc->sea_level.height : -2 * FW_MAX_HEIGHT};
    for (int turn = 0; turn < 2 * HEADINGS; turn++) {
        s.east[turn] = fwi_sin(turn * 180.0 / HEADINGS);
        s.south[turn] = -fwi_cos(turn * 180.0 / HEADINGS);
    }
    *out = (desc->heightmap.packed ? face_summit : search)(world, &s, clearance);
    return !s.failed;
}

fw_spawn fw_world_spawn(const fw_world *world)
{
    const fw_spawn nowhere = {.position = {NAN, NAN, NAN}};
    if (!world)
        return nowhere;

    /* Each search gives the height above the ground. */
    const double clearance = 2 * world->flora->reaches[0].height;
    fw_spawn spawn = {.position.y = clearance, .pitch = -20};
    const bool searched =
        world->generator->ops->land_at
            ? fwi_scene_spawn(world, clearance, &spawn)
            : !fwi_blocks_have_columns(world) || search_heights(world, clearance, &spawn);

    /* A damaged record also makes the height NaN, but that leaves the place a valid one. */
    const double x = spawn.position.x, z = spawn.position.z, ground = fw_world_height(world, x, z);
    if (!searched || (isnan(ground) && !fwi_ground_is_damaged(world, x, z)))
        return nowhere;
    const fw_level sea = world->desc->sea_level;
    spawn.position.y += fwi_max(ground, sea.enabled ? sea.height : -2 * FW_MAX_HEIGHT);
    return spawn;
}
