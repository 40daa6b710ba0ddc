#include "commands.h"
#include "common/terminal.h"
#include "geography_report.h"

#include <math.h>
#include <stdlib.h>

enum { LONGER_SIDE = 1024, BAND = 260 /* rows between reports of progress */ };

static bool paint(const fw_world *world, fw_region region, uint32_t width, uint32_t height,
                  uint8_t *rgba, fw_error *error)
{
    const double step = (region.z1 - region.z0) / height;
    bool ok = check_region_of_continents(world, region, error);
    for (uint32_t top = 0; ok && top < height; top += BAND) {
        const uint32_t rows = height - top < BAND ? height - top : BAND;
        const fw_region band = {region.x0, region.z0 + top * step, region.x1,
                                fmin(region.z0 + (top + rows) * step, region.z1)};
        show_progress("map", (double)top / height);
        ok = fw_world_map(world, band, width, rows, rgba + (size_t)top * width * 4, error) == FW_OK;
    }
    show_progress("map", 1);
    return ok;
}

status command_map(const arguments *args, cJSON *report, fw_error *error)
{
    const char *given = args->values[OPTION_REGION], *path = args->values[OPTION_OUTPUT];
    fw_region region = {0};
    uint32_t width = 0, height = 0;
    status result = option_png(args, error);
    if (!result)
        result = option_size(args, &width, &height, error);
    if (!result)
        result = option_region(args, &region, error);
    if (result)
        return result;

    loaded_world w;
    if (!open_world(&args->settings, world_name(args), TO_READ, &w, error))
        return STATUS_FAILED;
    const double reach = w.view.distance > 0 ? w.view.distance : 32000;
    if (!given && !fw_world_bounds(w.world, &region))
        region = (fw_region){-reach, -reach, reach, reach};
    const double aspect = (region.x1 - region.x0) / (region.z1 - region.z0);
    if (width &&
        !given) { /* the default region lies around the origin, and takes the picture's shape */
        const double wider = (double)width / height / aspect;
        const double x = fmin(region.x1 * fmax(wider, 1), FW_MAX_COORDINATE);
        const double z = fmin(region.z1 / fmin(wider, 1), FW_MAX_COORDINATE);
        region = (fw_region){-x, -z, x, z};
    } else if (!width) {
        width = (uint32_t)fmax(round(LONGER_SIDE * fmin(aspect, 1)), 1);
        height = (uint32_t)fmax(round(LONGER_SIDE / fmax(aspect, 1)), 1);
    }

    uint8_t *rgba = malloc((size_t)width * height * 4);
    const bool ok = (rgba || REFUSE(error, "out of memory for a map of %u by %u", width, height)) &&
                    paint(w.world, region, width, height, rgba, error) &&
                    fw_image_save(path, &(fw_image){rgba, width, height}, error) == FW_OK;
    free(rgba);
    close_world(&w, ok);

    cJSON_AddStringToObject(report, "file", path);
    cJSON_AddNumberToObject(report, "width", width);
    cJSON_AddNumberToObject(report, "height", height);
    report_numbers(report, "region", (double[]){region.x0, region.z0, region.x1, region.z1}, 4);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
