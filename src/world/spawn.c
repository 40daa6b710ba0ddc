/* Finds a place with a view: above open water or a valley, facing high ground. */
#include "base/maths.h"
#include "world/ground.h"

enum { SIDE = 81, MIDDLE = SIDE / 2, SIGHT = 22, HEADINGS = 16, FAN = 5 };

typedef struct survey {
    float heights[SIDE * SIDE];
    double step, sea;
    double east[HEADINGS * 2], south[HEADINGS * 2];
} survey;

static double height_at(const survey *s, double i, double j)
{
    return s->heights[(int)(j + 0.5) * SIDE + (int)(i + 0.5)];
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
            const double rise = (fwi_max(ground, s->sea) - eye) / (n * s->step);
            if (rise <= skyline)
                continue;
            depth += (rise - fwi_max(skyline, -0.45)) * fwi_min(n, SIGHT / 2.0);
            water += ground < s->sea;
            skyline = rise;
        }
        peaks += fwi_clamp(skyline, 0, 0.2);
    }
    return depth + 18 * peaks + 0.3 * fwi_min(water, 16);
}

fw_spawn fw_world_spawn(const fw_world *world)
{
    const fw_world_desc *desc = &world->desc;
    const fw_region bounds = world->bounds;
    const double treetops = desc->trees.height * desc->trees.max_scale;

    survey s = {.sea = desc->sea_level.enabled ? desc->sea_level.height : -FW_MAX_HEIGHT};
    const bool shaped = !desc->heightmap.heights && !desc->source.heights;
    const double reach = shaped ? 3.2 * desc->terrain.wavelength : 36000;
    s.step = fwi_min(fwi_min(bounds.x1, bounds.z1), reach) / MIDDLE;
    const fw_axis axis = {.step = s.step, .first = -MIDDLE, .count = SIDE};
    fwi_ground_grid(world, &axis, &axis, s.heights);
    for (int turn = 0; turn < 2 * HEADINGS; turn++) {
        s.east[turn] = fwi_sin(turn * 180.0 / HEADINGS);
        s.south[turn] = -fwi_cos(turn * 180.0 / HEADINGS);
    }

    const double hover = fwi_max(1.5 * treetops, 0.25 * s.step);
    fw_spawn spawn = {.position = {0, s.sea + hover, 0}, .pitch = -4};
    double best = -INFINITY;
    for (int j = SIGHT; j < SIDE - SIGHT; j += 2) {
        for (int i = SIGHT; i < SIDE - SIGHT; i += 2) {
            const double ground = height_at(&s, i, j);
            for (int heading = 0; heading < HEADINGS && ground > s.sea; heading++) {
                /* The default sun is in the south-west; land looks best lit from the side. */
                const double sidelight = fabs(s.east[2 * heading] + s.south[2 * heading]);
                const double score = judge(&s, i, j, ground + hover, heading) + sidelight;
                if (score <= best)
                    continue;
                best = score;
                spawn.position.x = floor(fwi_axis_at(&axis, (uint32_t)i));
                spawn.position.z = floor(fwi_axis_at(&axis, (uint32_t)j));
                spawn.yaw = heading * 360.0 / HEADINGS;
            }
        }
    }
    const double ground = fwi_ground_at(world, spawn.position.x, spawn.position.z).height;
    spawn.position.y = fwi_max(ground, s.sea) + hover;
    return spawn;
}
