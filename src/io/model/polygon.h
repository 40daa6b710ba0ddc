/* Cuts a polygon, which may be concave, into triangles. */
#ifndef FWI_POLYGON_H
#define FWI_POLYGON_H

#include <stdint.h>

/* The work grows with the square of this. */
enum { FWI_MAX_POLYGON_CORNERS = 32768 };

typedef struct fwi_polygon_corner {
    float position[3];
    uint32_t triangle[3]; /* a result: the numbers of three corners */
    double flat[2];       /* scratch */
    uint32_t next;        /* scratch */
} fwi_polygon_corner;

/* Sets the `triangle` of the first count - 2 corners. They wind as the polygon does. */
void fwi_polygon_triangulate(fwi_polygon_corner *corners, uint32_t count);

#endif
