#include "viewer/ground_outline.h"

#include <math.h>

/* Each piece costs a query of the ground's height in every frame. */
enum { RING_PIECES = 48, MOST_LEG_PIECES = 32, MOST_COURSE_PIECES = 192 };

static fw_vec3 on_ground(const ground_tool *tool, double x, double z)
{
    return (fw_vec3){x, fw_world_height(tool->world, x, z), z};
}

/* It lies on the ground, unless it has a `level`. */
static void trace_ring(const ground_tool *tool, fw_vec3 middle, double radius, const double *level,
                       const ground_outline *out)
{
    fw_vec3 last = middle;
    for (int n = 0; n <= RING_PIECES; n++) {
        const double angle = 2 * M_PI * n / RING_PIECES;
        const double x = middle.x + radius * cos(angle), z = middle.z + radius * sin(angle);
        const fw_vec3 at = level ? (fw_vec3){x, *level, z} : on_ground(tool, x, z);
        if (n > 0)
            out->line(out->user, last, at);
        last = at;
    }
}

/* The edges of a road lie on the ground, and those of a ramp where it will be. */
static void trace_leg(const ground_tool *tool, fw_vec3 from, fw_vec3 to, const ground_outline *out)
{
    const double length = hypot(to.x - from.x, to.z - from.z), half = tool->sizes[SIZE_OF_WAY] / 2;
    const int pieces = (int)ceil(fmin(fmin(length / half, MOST_LEG_PIECES),
                                      (double)MOST_COURSE_PIECES / tool->course_count));
    for (int side = -1; side <= 1 && pieces > 0; side += 2) {
        const double east = (from.z - to.z) / length * half * side,
                     south = (to.x - from.x) / length * half * side;
        fw_vec3 last = from;
        for (int n = 0; n <= pieces; n++) {
            const double t = (double)n / pieces;
            const double x = from.x + (to.x - from.x) * t + east,
                         z = from.z + (to.z - from.z) * t + south;
            const fw_vec3 at = tool->kind == TOOL_RAMP
                                   ? (fw_vec3){x, from.y + (to.y - from.y) * t, z}
                                   : on_ground(tool, x, z);
            out->line(out->user, last, at);
            last = at;
        }
        out->line(out->user, last, to);
    }
}

/* A second point of a course with only one leg was refused, and the next click replaces it. */
static uint32_t points_that_stay(const ground_tool *tool)
{
    return tool->course_count == 2 && (tool->kind == TOOL_RAMP || tool->is_online)
               ? 1
               : tool->course_count;
}

void ground_outline_trace(const ground_tool *tool, const fw_vec3 *aimed, const ground_outline *out)
{
    for (uint32_t i = 0, count = points_that_stay(tool); i < count; i++) {
        out->point(out->user, tool->course[i]);
        if (i + 1 < count || aimed)
            trace_leg(tool, tool->course[i], i + 1 < count ? tool->course[i + 1] : *aimed, out);
    }
    const tool_size size = tool_infos[tool->kind].size;
    if (!aimed || size == TOOL_SIZES)
        return;
    if (size == SIZE_OF_LAKE) {
        const fw_vec3 surface = {aimed->x, aimed->y + tool->sizes[size], aimed->z};
        out->line(out->user, *aimed, surface);
        trace_ring(tool, *aimed, 2 + tool->sizes[size], &surface.y, out);
    } else {
        trace_ring(tool, *aimed, tool->sizes[size] / (size == SIZE_OF_BRUSH ? 1 : 2), NULL, out);
    }
}

course_figures course_measure(const ground_tool *tool, const fw_vec3 *aimed)
{
    course_figures figures = {0};
    const uint32_t count = points_that_stay(tool);
    for (uint32_t i = 1; count > 0 && i < count + (aimed != NULL); i++) {
        const fw_vec3 from = tool->course[i - 1], to = i < count ? tool->course[i] : *aimed;
        figures.length += hypot(to.x - from.x, to.z - from.z);
        figures.rise = to.y - tool->course[0].y;
    }
    figures.is_too_steep =
        tool->kind == TOOL_ROAD && fabs(figures.rise) > tool->max_grade * figures.length;
    return figures;
}
