#include "geography_report.h"

#include "common/errors.h"

#include <math.h>

bool check_region_of_continents(const fw_world *world, fw_region region, fw_error *error)
{
    const double side = fmax(region.x1 - region.x0, region.z1 - region.z0);
    return fw_world_description(world)->generator == 1 || side <= FW_MAX_MAPPED_REGION ||
           REFUSE(error,
                  "the region is %.0f m across; the limit under generator 2 is %.0f m, since each "
                  "continent in it must be solved",
                  side, FW_MAX_MAPPED_REGION);
}

bool report_water(const fw_world *world, double x, double z, cJSON *report, fw_error *error)
{
    static const char *const kinds[] = {NULL, "sea", "lake", "river"};
    fw_water water;
    if (fw_world_water(world, x, z, &water, error) != FW_OK)
        return false;
    const bool is_wet = water.kind != FW_WATER_NONE;
    cJSON_AddItemToObject(report, "kind",
                          is_wet ? cJSON_CreateString(kinds[water.kind]) : cJSON_CreateNull());
    cJSON_AddItemToObject(report, "level",
                          is_wet ? cJSON_CreateNumber(water.level + 0.0) : cJSON_CreateNull());
    cJSON_AddNumberToObject(report, "depth", water.depth);
    report_numbers(report, "flow", (double[]){water.flow.x + 0.0, water.flow.z + 0.0}, 2);
    return true;
}

typedef struct river_pass {
    cJSON *report;
    bool json;
    report_list list; /* begun with the first river */
} river_pass;

static double length_of(const fw_river *river)
{
    double length = 0;
    for (const fw_vec3 *p = river->points + 1; p < river->points + river->point_count; p++)
        length += hypot(p->x - p[-1].x, p->z - p[-1].z);
    return length;
}

static fw_vec3 to_tenths(fw_vec3 v)
{
    return (fw_vec3){round(v.x * 10) / 10, round(v.y * 10) / 10, round(v.z * 10) / 10};
}

static void describe_briefly(const fw_river *river, cJSON *entry)
{
    cJSON_AddNumberToObject(entry, "width", round(river->width * 10) / 10);
    cJSON_AddNumberToObject(entry, "catchment", round(river->catchment));
    cJSON_AddNumberToObject(entry, "length", round(length_of(river)));
    report_vector(entry, "from", to_tenths(river->points[0]));
    report_vector(entry, "to", to_tenths(river->points[river->point_count - 1]));
}

static void describe_fully(const fw_river *river, cJSON *entry)
{
    cJSON_AddNumberToObject(entry, "width", river->width);
    cJSON_AddNumberToObject(entry, "catchment", river->catchment);
    cJSON_AddNumberToObject(entry, "length", length_of(river));
    cJSON *points = cJSON_AddArrayToObject(entry, "points");
    for (const fw_vec3 *p = river->points; p < river->points + river->point_count; p++)
        cJSON_AddItemToArray(
            points, cJSON_CreateDoubleArray((double[]){p->x + 0.0, p->y + 0.0, p->z + 0.0}, 3));
}

static bool print_river(void *user, const fw_river *river)
{
    river_pass *pass = user;
    if (!pass->list.report)
        pass->list = report_list_begin(pass->report, "rivers", pass->json);
    cJSON *entry = cJSON_CreateObject();
    report_id(entry, "id", river->id);
    if (river->into)
        report_id(entry, "into", river->into);
    else
        cJSON_AddItemToObject(entry, "into",
                              pass->json ? cJSON_CreateNull() : cJSON_CreateString("the sea"));
    (pass->json ? describe_fully : describe_briefly)(river, entry);
    return report_list_add(&pass->list, entry);
}

bool list_rivers(const fw_world *world, fw_region region, bool json, cJSON *report, fw_error *error)
{
    river_pass pass = {.report = report, .json = json};
    if (fw_world_rivers(world, region, print_river, &pass, error) != FW_OK)
        return false;
    if (pass.list.report)
        report_list_end(&pass.list);
    else
        cJSON_AddArrayToObject(report, "rivers");
    return true;
}
