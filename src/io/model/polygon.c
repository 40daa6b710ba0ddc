/* Ear clipping: a convex corner whose triangle holds no other corner can be cut off. */
#include "io/model/polygon.h"

#include <math.h>
#include <stdbool.h>

/* Drops the axis that the polygon faces most, so that it runs anticlockwise in the other two. */
static void flatten(fwi_polygon_corner *corners, uint32_t count)
{
    double normal[3] = {0};
    for (uint32_t n = 0; n < count; n++) {
        const float *a = corners[n].position, *b = corners[(n + 1) % count].position;
        for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            normal[i] += ((double)a[j] - b[j]) * ((double)a[k] + b[k]);
        }
    }
    int axis = 0;
    for (int i = 1; i < 3; i++)
        axis = fabs(normal[i]) > fabs(normal[axis]) ? i : axis;
    for (uint32_t n = 0; n < count; n++) {
        const float *position = corners[n].position;
        corners[n].flat[0] = position[(axis + 1) % 3] * copysign(1, normal[axis]);
        corners[n].flat[1] = position[(axis + 2) % 3];
        corners[n].next = (n + 1) % count;
    }
}

/* Positive if the way from a through b to c turns left. */
static double turn(const double a[2], const double b[2], const double c[2])
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool same_place(const double a[2], const double b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

/* A polygon with a hole passes some places twice, and those repeats are no obstacle. */
static bool is_ear(const fwi_polygon_corner *corners, const uint32_t triangle[3])
{
    const double *a = corners[triangle[0]].flat, *b = corners[triangle[1]].flat,
                 *c = corners[triangle[2]].flat;
    if (!(turn(a, b, c) > 0))
        return false;
    for (uint32_t n = corners[triangle[2]].next; n != triangle[0]; n = corners[n].next) {
        const double *p = corners[n].flat;
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !same_place(p, a) &&
            !same_place(p, b) && !same_place(p, c))
            return false;
    }
    return true;
}

void fwi_polygon_triangulate(fwi_polygon_corner *corners, uint32_t count)
{
    flatten(corners, count);
    uint32_t first = 0, misses = 0;
    bool crossed = false;
    for (uint32_t left = count; left >= 3;) {
        uint32_t *triangle = corners[count - left].triangle;
        triangle[0] = first;
        triangle[1] = corners[first].next;
        triangle[2] = corners[triangle[1]].next;

        /* After a round without an ear, a corner with no area may go. After a second round the
         * outline must cross itself, and the rest becomes a fan. */
        const bool flat = turn(corners[triangle[0]].flat, corners[triangle[1]].flat,
                               corners[triangle[2]].flat) == 0;
        crossed |= misses >= 2 * left;
        if (left == 3 || crossed || (flat && misses >= left) || is_ear(corners, triangle)) {
            corners[first].next = triangle[2];
            left--;
            misses = 0;
        } else {
            first = triangle[1];
            misses++;
        }
    }
}
