/* What a column of a generated block world is like: all that depends on the map alone. */
#ifndef FWI_SITES_H
#define FWI_SITES_H

#include "base/cpu.h"
#include "world/blocks/cells.h"
#include "world/world.h"

/* From this level on, a wood is a raised layer of leaves and not single trees. */
enum { FWI_CANOPY_LEVEL = 3 };

/* Rock juts sideways by moving up and down in step with the gradient, up to this one. */
#define FWI_STEEPEST_JUT 5

/* How far anything generated may reach above the source's height, in metres. */
static inline double fwi_tallest_growth(const fw_world *world)
{
    return FWI_STEEPEST_JUT * world->desc->blocks.overhangs + fwi_flora_top(world->flora) + 4;
}

/* Heights are in cells. */
typedef struct fwi_site {
    float height;    /* cell y is ground if y + 1 is at most this */
    float jut;       /* how far 3D noise moves that up or down */
    float roof;      /* caves lie below it */
    float metres;    /* the source's own height */
    float gradient;  /* rise over run */
    float fertility; /* a factor on the chance of a tree */
    uint16_t soil_depth;
    uint16_t surface, soil, plant; /* blocks */
} fwi_site;

void fwi_sites_init(fw_world *world);

/* For the footprint of `cells`, which is at most FWI_PADDED a side. */
void fwi_sites_sample(const fw_world *world, const fwi_cells *cells, fwi_site *out);

/* In block_canopy.c. For FWI_CANOPY_LEVEL and above. */
void fwi_sites_raise_canopy(const fw_world *world, const fwi_cells *cells, fwi_site *sites);

/* Ground, caves, water and plants, for cells with the footprint of `sites`. */
FWI_DECLARE_KERNEL(void, fwi_sites_fill,
                   (const fw_world *world, const fwi_site *sites, const fwi_cells *cells,
                    uint16_t *out));

/* Whether a cave has taken the top block of a column at level 0, so that nothing can stand on it.
 */
bool fwi_site_is_hollow(const fw_world *world, const fwi_site *site, int64_t x, int64_t z);

/* Through the centres of the cells. */
static inline fw_axis fwi_cells_axis(const fw_world *world, const fwi_cells *cells, int axis)
{
    const double step = (double)((int64_t)1 << cells->level);
    return (fw_axis){step / 2 + (axis == 1 ? world->blocks->base : 0), step, cells->low[axis],
                     fwi_cells_size(cells, axis)};
}

#endif
