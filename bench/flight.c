#include "flight.h"

#include "timings.h"

#include <farwood/geography.h>

#include <math.h>

enum { RINGS = 5, SPACING = 400, HEADINGS = 8 }; /* of the starts that are tried */

double water_over(const fw_world *world, fw_vec3 ground)
{
    const fw_world_desc *desc = fw_world_description(world);
    if (desc->sea_level.enabled && ground.y <= desc->sea_level.height)
        return desc->sea_level.height;
    fw_water water;
    return desc->generator > 1 &&
                   fw_world_water(world, ground.x, ground.z, &water, NULL) == FW_OK &&
                   water.kind != FW_WATER_NONE
               ? water.level
               : -INFINITY;
}

static fw_vec3 surface_at(const flight *f, double along, double right, bool *out_is_wet)
{
    const double east = sin(f->yaw * M_PI / 180), north = cos(f->yaw * M_PI / 180);
    const double x = f->x + along * east + right * north, z = f->z - along * north + right * east;
    const fw_vec3 ground = {x, fw_world_height(f->world, x, z), z};
    const double water = water_over(f->world, ground);
    *out_is_wet = water > -INFINITY;
    return (fw_vec3){x, fmax(ground.y, water), z};
}

fw_vec3 flight_ground(const flight *f, double along, double right)
{
    return surface_at(f, along, right, &(bool){0});
}

/* 0 for a dry strip whose relief is between a tenth and a quarter of its length; else more. */
static double ground_penalty(const flight *f)
{
    double low = INFINITY, high = -INFINITY, wet = 0;
    for (int n = 0; n <= 8; n++) {
        for (int side = -1; side <= 1; side++) {
            bool is_wet;
            const double y = surface_at(f, (f->length + 100) * n / 8, 60 * side, &is_wet).y;
            low = fmin(low, y);
            high = fmax(high, y);
            wet += is_wet;
        }
    }
    const double relief = (high - low) / f->length;
    return wet + 10 * fmax(fmax(0.1 - relief, relief - 0.25), 0);
}

/* The share of a fan of places ahead that are land, and that nothing nearer hides. */
static double land_in_sight(const flight *f, double along)
{
    const double eye = flight_ground(f, along, 0).y + f->clearance;
    double seen = 0, all = 0;
    for (int side = -2; side <= 2; side++) {
        double skyline = -INFINITY;
        for (int n = 14; n > 0; n--) {
            const double ahead = f->distance * pow(0.7, n);
            bool is_wet;
            const double y = surface_at(f, along + ahead, 0.35 * side * ahead, &is_wet).y;
            const double slope = (y - eye) / ahead, weight = sqrt(ahead);
            seen += slope > skyline && !is_wet ? weight : 0;
            all += weight;
            skyline = fmax(skyline, slope);
        }
    }
    return seen / all;
}

static bool count_tree(void *count, const fw_tree *tree)
{
    (void)tree;
    ++*(double *)count;
    return true;
}

/* The trees under the path and ahead of it, as a share of the most that could stand there. */
static double tree_cover(const flight *f)
{
    enum { PLACES = 8, SQUARES = 4 }; /* along the side of a place */
    const double half = fw_world_description(f->world)->trees.spacing * SQUARES / 2;
    double count = 0;
    for (int n = 0; n < PLACES; n++) {
        for (int side = -1; side <= 1; side++) {
            const double along = 3 * f->length * (n + 1) / PLACES;
            const fw_vec3 at = flight_ground(f, along, 0.4 * side * along);
            const fw_region place = {at.x - half, at.z - half, at.x + half, at.z + half};
            (void)fw_world_trees(f->world, place, count_tree, &count, NULL);
        }
    }
    return fmin(count / (3 * PLACES * SQUARES * SQUARES), 1);
}

void flight_plan(flight *f)
{
    const fw_spawn spawn = fw_world_spawn(f->world);
    flight tried = *f;
    double best = -INFINITY;
    for (int j = -RINGS; j <= RINGS; j++) {
        for (int i = -RINGS; i <= RINGS; i++) {
            tried.x = spawn.position.x + i * SPACING;
            tried.z = spawn.position.z + j * SPACING;
            for (int heading = 0; heading < HEADINGS; heading++) {
                tried.yaw = fmod(spawn.yaw + 360.0 * heading / HEADINGS, 360);
                /* Of paths that are about as good, the nearest wins. */
                double score = -10 * ground_penalty(&tried) - 0.01 * hypot(i, j);
                if (f->wooded && score + 1 > best)
                    score -= 2 * (1 - tree_cover(&tried));
                if (score + 1 > best)
                    score += fmin(land_in_sight(&tried, 0), land_in_sight(&tried, f->length));
                if (score > best) {
                    best = score;
                    *f = tried;
                }
            }
        }
    }
}

fw_camera flight_camera(const void *path, int64_t pose, uint32_t frames)
{
    enum { REACH = 16, TREETOPS = 18 };
    const flight *f = path;
    const double step = pose < 0 ? 1 : fmin((f->length - WARM_UP_FRAMES) / frames, 1);
    const double along = WARM_UP_FRAMES + (double)pose * step;

    /* The camera follows the mean height nearby, but stays above any tree on the highest ground. */
    double sum = 0, highest = -INFINITY;
    for (int n = -REACH; n <= REACH; n++) {
        const double y = flight_ground(f, along + n, 0).y;
        sum += y;
        highest = fmax(highest, y);
    }
    fw_camera camera = {
        .position = flight_ground(f, along, 0), .width = FRAME_WIDTH, .height = FRAME_HEIGHT};
    camera.position.y = fmax(sum / (2 * REACH + 1) + f->clearance, highest + TREETOPS);
    fw_camera_look(&camera, f->yaw, f->pitch);
    return camera;
}

void flight_report(const flight *f, uint32_t frames, cJSON *report)
{
    cJSON *path = cJSON_AddObjectToObject(report, "path");
    for (int last = 0; last < 2; last++) {
        const fw_vec3 at = flight_camera(f, last ? frames - 1 : 0, frames).position;
        cJSON_AddItemToObject(
            path, last ? "to" : "from",
            cJSON_CreateDoubleArray((double[]){round(at.x), round(at.y), round(at.z)}, 3));
    }
    cJSON_AddItemToObject(path, "look", cJSON_CreateDoubleArray((double[]){f->yaw, f->pitch}, 2));
}
