/* The stages that solve a continent, in their order, and what they hand on. */
#ifndef FWI_SOLVE_H
#define FWI_SOLVE_H

#include "gen/v2/land/continent.h"

#define FWI_NODE_AREA (FWI_NODE_STEP * FWI_NODE_STEP * 1e-6f) /* square kilometres */

/* Water drains to the open sea. The shallows are sea nodes beside land. */
typedef enum fwi_node_kind { FWI_OPEN_SEA, FWI_SHALLOWS, FWI_DRY_LAND } fwi_node_kind;

/* Each array has an entry for each node. No node within 2 of the grid's edge is other than sea. */
typedef struct fwi_solve {
    const fwi_globe *globe;
    fwi_continent *continent;
    uint32_t side;
    size_t count;

    /* From the tectonics. */
    uint8_t *kinds;
    float *inland;    /* from 0 at the plate's edge to 1 well inside it */
    float *sea_bed;   /* its height, for sea nodes */
    float *steepness; /* the slope of a stream that drains one square kilometre */
    float *plateaus;  /* the height to which hard rock holds the ground up; mostly 0 */
    float *sinking;   /* how far the coast has sunk since it was eroded */

    /* From the erosion. `order` lists the nodes that drain, each before its receiver. */
    uint32_t *receivers, *order;
    uint32_t order_count;
    float *catchments; /* square kilometres */

    /* From the climate: the catchment that would give as much water under a metre of rain. */
    float *discharges;

    /* From the channels, for the nodes of rivers. It takes the place of `order`. */
    const uint32_t *reach_of;

    float *scratch[3];
} fwi_solve;

/* Those that return false have run out of memory. */
void fwi_solve_tectonics(fwi_solve *solve);
bool fwi_solve_erosion(fwi_solve *solve);
void fwi_solve_climate(fwi_solve *solve);
void fwi_solve_basins(fwi_solve *solve);
bool fwi_solve_channels(fwi_solve *solve);
bool fwi_solve_levels(fwi_solve *solve);

/* Fills `out` with fractal noise whose largest forms are `wavelength` metres wide. */
void fwi_solve_noise(const fwi_solve *solve, unsigned salt, double wavelength, uint32_t octaves,
                     double gain, float *out);

/* Memory that the continent keeps, and counts. */
void *fwi_solve_keep(fwi_solve *solve, size_t bytes);

/* Each use of a plate's seed has its own salt. */
enum {
    FWI_PLATE_FORM,
    FWI_PLATE_TWIST,
    FWI_PLATE_COAST = FWI_PLATE_TWIST + 2,
    FWI_PLATE_LOBES,
    FWI_PLATE_RANGES,
    FWI_PLATE_UPLIFT,
    FWI_PLATE_HILLS,
    FWI_PLATE_PLATEAUS,
    FWI_PLATE_SHORES,
    FWI_PLATE_DRAINAGE,
    FWI_PLATE_WIND,
    FWI_PLATE_WARMTH,
    FWI_PLATE_RAIN,
    FWI_PLATE_LAKES,
    FWI_PLATE_MEANDERS,
    FWI_PLATE_FALLS
};

static inline uint32_t fwi_trait(float share, int which)
{
    return (uint32_t)(int32_t)(share * FWI_WHOLE_TRAIT + 0.5f) << which;
}

static inline bool fwi_is_river(const fwi_solve *solve, uint32_t node)
{
    return solve->kinds[node] != FWI_OPEN_SEA && solve->discharges[node] >= 1.5f &&
           solve->catchments[node] >= 4.5f * FWI_NODE_AREA;
}

/* The steps to a node's neighbours: first the four beside it, and then the diagonal ones. */
typedef struct fwi_neighbours {
    uint32_t steps[8]; /* they wrap round to go backwards */
} fwi_neighbours;

static inline fwi_neighbours fwi_neighbours_of(uint32_t side)
{
    return (fwi_neighbours){
        {1, 0u - 1, side, 0u - side, side + 1, side - 1, 1 - side, 0u - side - 1}};
}

#endif
