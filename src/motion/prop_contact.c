/* Corners count from the cylinder's axis here, which keeps their precision far out in the world. */
#include "motion/prop_contact.h"

#include "motion/prop_solids.h"

#define UPRIGHT 1e6 /* the slope of an upright triangle */

/* Of two supports that are this nearly level with one another, the gentler counts. */
#define SAME_HEIGHT 1e-6

static double level_dot(fw_vec3 a, fw_vec3 b)
{
    return a.x * b.x + a.z * b.z;
}

static double level_cross(fw_vec3 a, fw_vec3 b)
{
    return a.z * b.x - a.x * b.z;
}

static fw_vec3 normal_of(const fw_vec3 c[3])
{
    return fwi_cross(fwi_along(c[1], c[0], -1), fwi_along(c[2], c[0], -1));
}

static double slope_of(fw_vec3 normal)
{
    const double across = sqrt(level_dot(normal, normal));
    return across < UPRIGHT * fabs(normal.y) ? across / fabs(normal.y) : UPRIGHT;
}

/* The highest point of something over a disc, and the height of its lowest. */
typedef struct overlap {
    fw_vec3 top;
    double slope, bottom;
} overlap;

static void include_point(overlap *o, fw_vec3 point, double slope)
{
    o->bottom = fwi_min(o->bottom, point.y);
    if (point.y > o->top.y + SAME_HEIGHT ||
        (point.y > o->top.y - SAME_HEIGHT && slope < o->slope)) {
        point.y = fwi_max(point.y, o->top.y);
        o->top = point;
        o->slope = slope;
    } else {
        o->top.y = fwi_max(point.y, o->top.y);
    }
}

/* Includes the points at which an edge crosses the disc's rim. */
static void include_edge(overlap *o, fw_vec3 from, fw_vec3 to, double radius, double face_slope)
{
    const fw_vec3 edge = fwi_along(to, from, -1);
    const double square = level_dot(edge, edge);
    if (square == 0)
        return;
    const double nearest = -level_dot(from, edge) / square;
    const fw_vec3 closest = fwi_along(from, edge, nearest);
    const double inside = radius * radius - level_dot(closest, closest);
    if (inside <= 0)
        return;

    /* This is how fast the disc would sink if it moved straight away from the point. */
    const double half = sqrt(inside / square);
    const double slope = fwi_min(fabs(edge.y) * radius / (half * square), face_slope);
    for (int side = -1; side <= 1; side += 2) {
        const double t = nearest + side * half;
        if (t >= 0 && t <= 1)
            include_point(o, fwi_along(from, edge, t), slope);
    }
}

/* Includes the two points of the rim that are highest and lowest on the triangle's plane. */
static void include_face(overlap *o, const fw_vec3 c[3], fw_vec3 normal, double radius)
{
    const double slope = slope_of(normal), scale = slope > 0 ? radius / (slope * normal.y) : 0;
    for (int side = -1; side <= 1 && slope < UPRIGHT; side += 2) {
        fw_vec3 point = {side * scale * normal.x, 0, side * scale * normal.z};
        bool within = true;
        for (int n = 0; n < 3; n++)
            within &= normal.y * level_cross(fwi_along(c[n], point, -1),
                                             fwi_along(c[(n + 1) % 3], point, -1)) >=
                      0;
        point.y = c[0].y + level_dot(normal, fwi_along(c[0], point, -1)) / normal.y;
        if (within)
            include_point(o, point, slope);
    }
}

typedef struct column_search {
    fw_vec3 centre;
    double radius;
    overlap floors;
    double ceiling;
} column_search;

static bool add_to_column(void *user, const fw_vec3 corners[3])
{
    column_search *s = user;
    fw_vec3 c[3];
    for (int n = 0; n < 3; n++)
        c[n] = (fw_vec3){corners[n].x - s->centre.x, corners[n].y, corners[n].z - s->centre.z};
    const fw_vec3 normal = normal_of(c);
    const double slope = slope_of(normal);
    overlap o = {.top.y = -INFINITY, .bottom = INFINITY};
    include_face(&o, c, normal, s->radius);
    for (int n = 0; n < 3; n++) {
        include_edge(&o, c[n], c[(n + 1) % 3], s->radius, slope);
        if (level_dot(c[n], c[n]) < s->radius * s->radius)
            include_point(&o, c[n], 0);
    }
    if (o.top.y > s->centre.y)
        s->ceiling = fwi_min(s->ceiling, o.bottom);
    else if (o.bottom <= o.top.y)
        include_point(&s->floors, o.top, o.slope);
    return true;
}

fwi_prop_column fwi_prop_column_at(fw_collider *c, fw_vec3 centre, double radius, double lowest,
                                   double highest)
{
    column_search s = {centre, radius, {.top.y = -INFINITY}, INFINITY};
    const fwi_bounds box = {{centre.x - radius, lowest, centre.z - radius},
                            {centre.x + radius, highest, centre.z + radius}};
    fwi_prop_triangles_visit(c, &box, add_to_column, &s);
    const fw_vec3 top = s.floors.top;
    if (top.y < lowest)
        return (fwi_prop_column){-INFINITY, .ceiling = s.ceiling};
    return (fwi_prop_column){
        top.y, s.floors.slope, {-top.x / radius, 0, -top.z / radius}, s.ceiling};
}

/* Keeps the part of a polygon that is above a height, or with a `side` of -1 below it. */
static int clip_polygon(const fw_vec3 *from, int count, double height, double side, fw_vec3 *out)
{
    int kept = 0;
    for (int n = 0; n < count; n++) {
        const fw_vec3 a = from[n], b = from[(n + 1) % count];
        const double over_a = (a.y - height) * side, over_b = (b.y - height) * side;
        if (over_a > 0)
            out[kept++] = a;
        if ((over_a > 0) != (over_b > 0))
            out[kept++] = fwi_along(a, fwi_along(b, a, -1), over_a / (over_a - over_b));
    }
    return kept;
}

typedef struct wall_search {
    fw_vec3 foot, by;
    double top, radius;
    fwi_prop_wall first;
} wall_search;

static void meet_corner(wall_search *s, fw_vec3 corner)
{
    const double closing = level_dot(corner, s->by), length = level_dot(s->by, s->by);
    const double square =
        closing * closing - length * (level_dot(corner, corner) - s->radius * s->radius);
    if (closing <= 0 || square <= 0)
        return;
    const double time = fwi_max((closing - sqrt(square)) / length, 0);
    if (time < s->first.time) {
        const fw_vec3 away = {s->by.x * time - corner.x, 0, s->by.z * time - corner.z};
        s->first = (fwi_prop_wall){time, fwi_unit(away), -1};
    }
}

static void meet_side(wall_search *s, fw_vec3 from, fw_vec3 to)
{
    const fw_vec3 edge = fwi_along(to, from, -1);
    const double square = level_dot(edge, edge);
    if (square < 1e-12)
        return;
    const double scale = (level_cross(edge, from) > 0 ? -1 : 1) / sqrt(square);
    const fw_vec3 normal = {edge.z * scale, 0, -edge.x * scale};
    const double closing = -level_dot(normal, s->by);
    if (closing <= 0)
        return;
    const double time = fwi_max((-level_dot(normal, from) - s->radius) / closing, 0);
    const double along = time * level_dot(s->by, edge) - level_dot(from, edge);
    if (time < s->first.time && along >= 0 && along <= square)
        s->first = (fwi_prop_wall){time, normal, -1};
}

/* Seen from above, the triangle's part between the cylinder's two heights is a convex polygon. */
static bool meet_triangle(void *user, const fw_vec3 corners[3])
{
    wall_search *s = user;
    fw_vec3 c[3], above[6], between[12];
    for (int n = 0; n < 3; n++)
        c[n] = (fw_vec3){corners[n].x - s->foot.x, corners[n].y, corners[n].z - s->foot.z};
    const int count =
        clip_polygon(above, clip_polygon(c, 3, s->foot.y, 1, above), s->top, -1, between);
    for (int n = 0; n < count; n++) {
        meet_side(s, between[n], between[(n + 1) % count]);
        meet_corner(s, between[n]);
    }
    if (s->first.slope < 0) /* this triangle is now the first */
        s->first.slope = slope_of(normal_of(c));
    return true;
}

fwi_prop_wall fwi_prop_wall_ahead(fw_collider *c, fw_vec3 foot, double top, double radius,
                                  fw_vec3 by)
{
    wall_search s = {foot, by, top, radius, {.time = 2}};
    const fwi_bounds box = {
        {foot.x + fwi_min(by.x, 0) - radius, foot.y, foot.z + fwi_min(by.z, 0) - radius},
        {foot.x + fwi_max(by.x, 0) + radius, top, foot.z + fwi_max(by.z, 0) + radius}};
    if (top > foot.y)
        fwi_prop_triangles_visit(c, &box, meet_triangle, &s);
    return s.first;
}
