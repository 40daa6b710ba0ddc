/* Rounds the corners of a line, and spaces stations along it. */
#include "world/edits/roads/way.h"

#include "base/error.h"
#include "world/edits/ground_edits.h"

#define CORNER_CUT 0.4    /* in widths. It is under a half, so each given point stays on the way. */
#define HAIRPIN_SWING 1.5 /* in widths, to either side of a hairpin's tip */
#define HAIRPIN_TAPER 3.5 /* in swings, along its legs */
#define MOST_WAY_STEPS 65536.0

enum { MOST_CURVE_PIECES = 12 };

static double points_apart(fw_map_point a, fw_map_point b)
{
    return fwi_length(b.x - a.x, b.z - a.z);
}

static fw_map_point point_between(fw_map_point a, fw_map_point b, double share)
{
    return (fw_map_point){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share};
}

/* Drops points that nearly repeat the one before, as the jitter of a hand or a GPS track does. */
static uint32_t thin_points(const fw_map_point *points, uint32_t count, double least,
                            fw_map_point *out)
{
    uint32_t kept = 1;
    out[0] = points[0];
    for (uint32_t i = 1; i + 1 < count; i++)
        if (points_apart(out[kept - 1], points[i]) >= least)
            out[kept++] = points[i];
    while (kept > 1 && points_apart(out[kept - 1], points[count - 1]) < least)
        kept--;
    out[kept] = points[count - 1];
    return kept + 1;
}

static void extend_line(fwi_way *way, fw_map_point point)
{
    if (way->line_count == 0 || points_apart(way->line[way->line_count - 1], point) > 1e-3)
        way->line[way->line_count++] = point;
}

/* A parabola from one leg to the next, which passes the corner at `tangent * turn / 4`. */
static void round_corner(fwi_way *way, fw_map_point from, fw_map_point corner, fw_map_point to)
{
    const double in = points_apart(from, corner), out = points_apart(corner, to);
    const double turn = fwi_length((to.x - corner.x) / out - (corner.x - from.x) / in,
                                   (to.z - corner.z) / out - (corner.z - from.z) / in);
    const double tangent =
        fwi_min(fwi_min(in, out) / 2, 4 * CORNER_CUT * way->width / fwi_max(turn, 1e-3));
    const uint32_t pieces =
        (uint32_t)fwi_min(fwi_min(3 + 8 * turn, 2 + 4 * tangent / way->step), MOST_CURVE_PIECES);
    const fw_map_point start = point_between(corner, from, tangent / in),
                       end = point_between(corner, to, tangent / out);
    for (uint32_t i = 0; i <= pieces; i++) {
        const double t = (double)i / pieces;
        extend_line(
            way, point_between(point_between(start, corner, t), point_between(corner, end, t), t));
    }
}

/*
 * A sharp corner has no room for a curve inside it. So the legs swing out, to two blunter corners
 * on either side of the given one. Returns how many points stand for the corner.
 */
static uint32_t widen_hairpin(double width, const fw_map_point corners[3], fw_map_point *out)
{
    const fw_map_point from = corners[0], corner = corners[1], to = corners[2];
    const double in = points_apart(from, corner), onward = points_apart(corner, to);
    const fw_map_point heading = {(corner.x - from.x) / in, (corner.z - from.z) / in};
    fw_map_point across = {heading.x + (to.x - corner.x) / onward,
                           heading.z + (to.z - corner.z) / onward};
    const double bluntness =
        fwi_length(across.x, across.z); /* 2 if straight, and 0 if right back */
    const double swing = HAIRPIN_SWING * width * fwi_clamp(2 * (1.3 - bluntness), 0, 1);
    const double taper = HAIRPIN_TAPER * swing;
    out[0] = corner;
    if (swing < width / 2 || fwi_min(in, onward) < 2.5 * taper)
        return 1;
    across = bluntness > 1e-6 ? (fw_map_point){across.x / bluntness, across.z / bluntness}
                              : (fw_map_point){-heading.z, heading.x};
    out[0] = point_between(corner, from, taper / in);
    out[1] = (fw_map_point){corner.x - across.x * swing, corner.z - across.z * swing};
    out[2] = (fw_map_point){corner.x + across.x * swing, corner.z + across.z * swing};
    out[3] = point_between(corner, to, taper / onward);
    return 4;
}

static bool round_line(fwi_way *way, const fw_map_point *points, uint32_t count)
{
    const fw_allocator *allocator = &way->world->desc->allocator;
    fw_map_point *kept = fwi_alloc_zeroed(allocator, (size_t)5 * count * sizeof *kept);
    if (!kept)
        return false;
    fw_map_point *corners = kept + count;
    count = thin_points(points, count, fwi_max(way->width / 3, way->step / 2), kept);
    uint32_t last = 1;
    corners[0] = kept[0];
    for (uint32_t i = 1; i + 1 < count; i++)
        last += widen_hairpin(way->width, &kept[i - 1], &corners[last]);
    corners[last] = kept[count - 1];

    way->line = fwi_alloc_zeroed(allocator,
                                 (size_t)(last + 1) * (MOST_CURVE_PIECES + 1) * sizeof *way->line);
    if (way->line) {
        extend_line(way, corners[0]);
        for (uint32_t i = 1; i < last; i++)
            round_corner(way, corners[i - 1], corners[i], corners[i + 1]);
        extend_line(way, corners[last]);
    }
    fwi_free(*allocator, kept);
    return way->line != NULL;
}

static uint32_t steps_after(const fwi_way *way, uint32_t point)
{
    return (uint32_t)ceil(points_apart(way->line[point], way->line[point + 1]) / way->step);
}

/* Where two straights meet, the direction lies between theirs, unless the line turns right back. */
static void space_stations(fwi_way *way)
{
    fwi_station *s = way->stations;
    *s = (fwi_station){.x = way->line[0].x, .z = way->line[0].z};
    for (uint32_t i = 0; i + 1 < way->line_count; i++) {
        const fw_map_point a = way->line[i], b = way->line[i + 1];
        const double length = points_apart(a, b), start = s->along;
        const double east = (b.x - a.x) / length, south = (b.z - a.z) / length;
        const double both = fwi_length(s->east + east, s->south + south);
        if (both > 0.01) {
            s->east = (s->east + east) / both;
            s->south = (s->south + south) / both;
        }
        for (uint32_t k = 1, steps = steps_after(way, i); k <= steps; k++) {
            const fw_map_point at = point_between(a, b, (double)k / steps);
            *++s = (fwi_station){at.x, at.z, east, south, .along = start + length * k / steps};
        }
    }
}

static void box_stretches(fwi_way *way)
{
    for (uint32_t n = 0; n < fwi_way_stretch_count(way); n++) {
        fw_region box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
        for (uint32_t i = n * FWI_STRETCH_PIECES;
             i <= (n + 1) * FWI_STRETCH_PIECES && i < way->count; i++) {
            const fwi_station *s = &way->stations[i];
            box = (fw_region){fwi_min(box.x0, s->x), fwi_min(box.z0, s->z), fwi_max(box.x1, s->x),
                              fwi_max(box.z1, s->z)};
        }
        way->stretches[n] = box;
    }
}

static fw_result check_length(const fwi_way *way, const fw_map_point *points, uint32_t count,
                              fw_error *error)
{
    const double cell = fwi_min(way->world->cell_x, way->world->cell_z);
    double length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += points_apart(points[i - 1], points[i]);
    const double longest =
        fwi_min(MOST_WAY_STEPS * cell, FWI_MOST_EDITED_CORNERS / 4 * cell * cell / way->width);
    if (length > longest)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the line is %.0f m long; at a width of %g m the limit is %.0f m", length,
                        way->width, longest);
    return FW_OK;
}

fw_result fwi_way_lay_out(fwi_way *way, const fw_map_point *points, uint32_t count, fw_error *error)
{
    const fw_world *world = way->world;
    const fw_allocator *allocator = &world->desc->allocator;
    /* Every corner of a triangle that the way touches then lies on the bed. */
    way->half_bed = way->width / 2 + fwi_length(world->cell_x, world->cell_z);
    way->step = fwi_max(fwi_min(world->cell_x, world->cell_z), way->width / 8);
    const fw_result result = check_length(way, points, count, error);
    if (result != FW_OK)
        return result;
    if (!round_line(way, points, count))
        return FWI_NO_MEMORY(error, "the edit");
    if (way->line_count < 2)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the line has no length: its points lie at one place");

    way->count = 1;
    for (uint32_t i = 0; i + 1 < way->line_count; i++)
        way->count += steps_after(way, i);
    way->stations = fwi_alloc(allocator, way->count * sizeof *way->stations);
    way->stretches = fwi_alloc(allocator, fwi_way_stretch_count(way) * sizeof *way->stretches);
    if (!way->stations || !way->stretches)
        return FWI_NO_MEMORY(error, "the edit");
    space_stations(way);
    box_stretches(way);
    return FW_OK;
}

void fwi_way_release(fwi_way *way)
{
    const fw_allocator allocator = way->world->desc->allocator;
    fwi_free(allocator, way->line);
    fwi_free(allocator, way->stations);
    fwi_free(allocator, way->stretches);
}
