/* Samples the heights of a region, and writes them as a 16-bit PNG. */
#include "common/terminal.h"
#include "export.h"

#include <png.h>

#include <math.h>
#include <stdlib.h>

enum { BAND = 64 /* rows between reports of progress */ };

static bool span(const export_job *job, double from, double to, double cell, uint32_t count,
                 uint32_t longest, fw_axis *out)
{
    const double wanted = count ? count : fmax(round((to - from) / cell), 1) + 1;
    if (wanted < 2 || wanted > longest)
        return REFUSE(job->error,
                      "that is %.0f samples a side, but this export takes 2 to %u: change --size "
                      "or the region",
                      wanted, longest);
    *out = (fw_axis){.origin = from, .step = (to - from) / (wanted - 1), .count = (uint32_t)wanted};
    return true;
}

bool sample_heights(const export_job *job, uint32_t longest_side, height_grid *out)
{
    const fw_world_desc *desc = fw_world_description(job->world);
    const double cell = desc->ground == FW_GROUND_BLOCKS ? 1 : desc->terrain.cell_size;
    const bool measured = desc->heightmap.width > 0;
    const fw_region r = job->region;
    *out = (height_grid){.lowest = INFINITY, .highest = -INFINITY};
    if (!span(job, r.x0, r.x1, measured ? desc->heightmap.cell_x : cell, job->width, longest_side,
              &out->x) ||
        !span(job, r.z0, r.z1, measured ? desc->heightmap.cell_z : cell, job->height, longest_side,
              &out->z))
        return false;
    const size_t count = (size_t)out->x.count * out->z.count;
    out->heights = calloc(count, sizeof *out->heights);
    if (!out->heights)
        return REFUSE(job->error, "out of memory for %u by %u heights", out->x.count, out->z.count);

    for (uint32_t top = 0; top < out->z.count; top += BAND) {
        const uint32_t left = out->z.count - top;
        const fw_axis band = {out->z.origin, out->z.step, top, left < BAND ? left : BAND};
        show_progress("export", 0.9 * top / out->z.count);
        if (stop_was_asked() ||
            fw_world_ground(job->world, &out->x, &band, out->heights + (size_t)top * out->x.count,
                            NULL, job->error) != FW_OK)
            return false;
    }
    for (size_t n = 0; n < count; n++) {
        out->lowest = fminf(out->lowest, out->heights[n]);
        out->highest = fmaxf(out->highest, out->heights[n]);
    }
    return true;
}

static bool write_levels(export_job *job, const height_grid *grid)
{
    /* Whole metres are easy to type, and level ground still gets a range. */
    const double range[2] = {floorf(grid->lowest), floorf(grid->highest) + 1};
    const size_t count = (size_t)grid->x.count * grid->z.count;
    uint16_t *levels = malloc(count * sizeof *levels);
    if (!levels)
        return REFUSE(job->error, "out of memory for the picture");
    for (size_t n = 0; n < count; n++)
        levels[n] = (uint16_t)lround((grid->heights[n] - range[0]) / (range[1] - range[0]) * 65535);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = grid->x.count,
                       .height = grid->z.count,
                       .format = PNG_FORMAT_LINEAR_Y};
    job->file.failed = !png_image_write_to_stdio(&image, job->file.file, 0, levels, 0, NULL);
    free(levels);

    cJSON_AddNumberToObject(job->report, "width", grid->x.count);
    cJSON_AddNumberToObject(job->report, "height", grid->z.count);
    report_numbers(job->report, "cell_size", (double[]){grid->x.step, grid->z.step}, 2);
    report_numbers(job->report, "height_range", range, 2);
    return true;
}

bool export_heights(export_job *job)
{
    height_grid grid;
    const bool ok = sample_heights(job, FW_MAX_IMAGE_SIDE, &grid) && write_levels(job, &grid);
    free(grid.heights);
    return ok;
}
