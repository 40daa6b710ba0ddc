/* What a column of a generated block world is like: all that depends on the map alone. */
#ifndef FWI_SITES_H
#define FWI_SITES_H

#include "world/cells.h"
#include "world/world.h"

/* From this level on, a wood is a raised layer of leaves and not single trees. */
enum { FWI_CANOPY_LEVEL = 3 };

/* Heights are in cells. */
typedef struct fwi_site {
    float height;    /* cell y is ground if y + 1 is at most this */
    float jut;       /* how far 3D noise moves that up or down */
    float roof;      /* caves lie below it */
    float metres;    /* the source's own height */
    float gradient;  /* rise over run */
    float fertility; /* a factor on the chance of a tree */
    uint16_t soil_depth;
    uint8_t surface, soil, plant; /* built-in blocks */
} fwi_site;

void fwi_sites_init(fw_world *world);

/* For the footprint of `cells`, which is at most FWI_PADDED a side. */
void fwi_sites_sample(const fw_world *world, const fwi_cells *cells, fwi_site *out);

/* Through the centres of the cells. */
static inline fw_axis fwi_cells_axis(const fw_world *world, const fwi_cells *cells, int axis)
{
    const double step = (double)((int64_t)1 << cells->level);
    return (fw_axis){step / 2 + (axis == 1 ? world->blocks.base : 0), step, cells->low[axis],
                     fwi_cells_size(cells, axis)};
}

#endif
