/* Smooth ground: the generator's heights on a lattice, joined up with triangles. */
#ifndef FWI_GROUND_H
#define FWI_GROUND_H

#include "base/maths.h"
#include "gen/patch.h"
#include "world/world.h"

/* Sets the world's lattice and bounds from its description, once it has a generator. */
void fwi_ground_init(fw_world *world);

/* The next three return false if the host's terrain callback failed. */

/* The generated heights, which are finite. */
FWI_MUST_CHECK bool fwi_ground_generate(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                        float *out);

/* The same with the edits over them. The axes ascend. */
FWI_MUST_CHECK bool fwi_ground_grid(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                    float *out);

/* Samples and paints up to FWI_PATCH_SIDE places along each axis. The rest has no meaning. */
FWI_MUST_CHECK bool fwi_ground_patch(const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch);

/* The first part of that: the generator's own paint. */
FWI_MUST_CHECK bool fwi_ground_natural_patch(const fw_world *world, fw_axis across, fw_axis down,
                                             bool wants_naturals, fwi_patch *patch);

/* From the patch's border to the last place that the paint of the axis's own places depends on. */
static inline fw_axis fwi_patch_needed_axis(fw_axis axis)
{
    return (fw_axis){axis.origin, axis.step, axis.first - 1,
                     fwi_minu(axis.count + 3, FWI_PATCH_PITCH)};
}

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
    double height; /* NaN if the host's terrain callback failed */
    double dx, dz; /* rise over run */
} fwi_surface;

fwi_surface fwi_ground_at(const fw_world *world, double x, double z);

/* Without the edits. */
fwi_surface fwi_ground_generated_at(const fw_world *world, double x, double z);

/*
 * The same for up to FWI_MOST_FOOTINGS places, with the level of inland water as in fwi_land. False
 * if the host's terrain callback failed.
 */
FWI_MUST_CHECK bool fwi_ground_generated_under(const fw_world *world, const fw_vec3 *places,
                                               uint32_t count, fwi_surface *out, float *out_water);

/* Whether the edits at a place could not be read. If not, a height of NaN is the callback's. */
bool fwi_ground_is_damaged(const fw_world *world, double x, double z);

#endif
