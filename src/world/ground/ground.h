/* The ground: a height source sampled on a lattice, and joined up with triangles. */
#ifndef FWI_GROUND_H
#define FWI_GROUND_H

#include "world/world.h"

/* Picks the world's source, cell size and bounds from its description. */
fw_result fwi_ground_init(fw_world *world, fw_error *error);

/* The source's heights, finite and within its range. */
void fwi_ground_generate(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out);

/* The same with the edits over them. The axes ascend. */
void fwi_ground_grid(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out);

/* A triangle as a plane: its height at (u, v) within the cell is `height + du * u + dv * v`. */
typedef struct fwi_facet {
    double height, du, dv;
} fwi_facet;

/*
 * Diagonals alternate like a chessboard: an even cell is cut from (0, 0) to (1, 1). That makes
 * each coarser mesh a union of finer triangles, which is what lets one morph into the other.
 */
static inline bool fwi_cell_is_even(int64_t x, int64_t z)
{
    return ((x + z) & 1) == 0;
}

/* Positive on one side of a cell's diagonal, and negative on the other. */
static inline double fwi_diagonal_side(bool even, double u, double v)
{
    return even ? u - v : u + v - 1;
}

/* `corner` is the cell's north-west height in a grid with rows `pitch` apart. */
static inline fwi_facet fwi_cell_facet(const float *corner, size_t pitch, bool even, double side)
{
    const double nw = corner[0], ne = corner[1], sw = corner[pitch], se = corner[pitch + 1];
    if (even)
        return side > 0 ? (fwi_facet){nw, ne - nw, se - ne} : (fwi_facet){nw, se - sw, sw - nw};
    return side > 0 ? (fwi_facet){ne + sw - se, se - sw, se - ne}
                    : (fwi_facet){nw, ne - nw, sw - nw};
}

typedef struct fwi_surface {
    double height;
    double dx, dz; /* rise over run */
} fwi_surface;

fwi_surface fwi_ground_at(const fw_world *world, double x, double z);

/* Without the edits. */
fwi_surface fwi_ground_generated_at(const fw_world *world, double x, double z);

#endif
