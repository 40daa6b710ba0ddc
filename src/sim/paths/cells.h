/*
 * Quick rules for plain ground, which is whole cubes and air, or bare terrain and trunks. They tell
 * what a probe would, and leave anything else to one. A cell is what lies under a point of the
 * lattice.
 */
#ifndef FWI_PATHS_CELLS_H
#define FWI_PATHS_CELLS_H

#include "sim/paths/agent.h"

enum { FWI_MOST_EDGES = 96 };

typedef struct fwi_path_edges {
    uint32_t count;
    fwi_path_edge list[FWI_MOST_EDGES];
} fwi_path_edges;

static inline void fwi_edges_add(fwi_path_edges *edges, fwi_path_edge edge)
{
    if (edges->count < FWI_MOST_EDGES)
        edges->list[edges->count++] = edge;
}

/* The four straight directions come first. Each diagonal one lies between `n - 4` and the next. */
enum { FWI_NEIGHBOUR_CELLS = 8 };
static const int fwi_directions[FWI_NEIGHBOUR_CELLS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                                           {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

typedef enum fwi_cell_kind { FWI_CELL_CLOSED, FWI_CELL_PLAIN, FWI_CELL_INTRICATE } fwi_cell_kind;

typedef struct fwi_path_cell {
    fwi_cell_kind kind;
    fw_path_move move;     /* walking or swimming */
    double floor, ceiling; /* the lowest and the highest that the feet can be in a plain cell */
} fwi_path_cell;

typedef struct fwi_cell_rules {
    /* The cell at a point of the lattice, with its floor within a step of `y` if it has several. */
    fwi_path_cell (*cell)(fwi_agent *agent, int64_t x, int64_t z, double y);

    /* Adds the edges from a point of the lattice. Returns a bit for each direction to probe. */
    unsigned (*edges)(fwi_agent *agent, fw_vec3 from, fwi_path_edges *out);

    /* Whether it can walk anywhere between four plain cells, which are given in a ring. */
    bool (*square)(const fwi_agent *agent, const fwi_path_cell cells[4]);

    /* Whether a straight line over plain cells clears what stands on them. */
    bool (*line)(fwi_agent *agent, fw_vec3 from, fw_vec3 to);
} fwi_cell_rules;

extern const fwi_cell_rules fwi_block_cells, fwi_smooth_cells;

static inline const fwi_cell_rules *fwi_cell_rules_of(const fwi_agent *agent)
{
    return agent->walker.collider->has_blocks ? &fwi_block_cells : &fwi_smooth_cells;
}

static inline bool fwi_lattice_in_bounds(const fwi_agent *agent, int64_t x, int64_t z)
{
    const fw_region *b = &agent->walker.collider->bounds;
    const double east = fwi_lattice_coordinate(agent, x), south = fwi_lattice_coordinate(agent, z);
    return east >= b->x0 && east <= b->x1 && south >= b->z0 && south <= b->z1;
}

/* Adds a leap between two plain cells, if the character makes it. */
void fwi_edges_add_leap(fwi_agent *agent, fw_vec3 from, fw_vec3 to, fwi_path_edges *out);

#endif
