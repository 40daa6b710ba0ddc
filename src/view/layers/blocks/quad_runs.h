/* Turns a chunk into runs of quads: those that may be seen, and that face the eye. */
#ifndef FWI_QUAD_RUNS_H
#define FWI_QUAD_RUNS_H

#include "view/layers/blocks/sightlines.h"
#include "view/stream/mesh_table.h"

typedef struct fwi_quad_run {
    uint32_t mesh;
    uint16_t first_quad, quad_count;
    uint8_t look; /* an fw_block_look */
    bool shapes;  /* as in fw_block_draw */
} fwi_quad_run;

/* A list of them. Starts zeroed. */
typedef struct fwi_quad_runs {
    fwi_buffer memory;
    uint32_t count;
} fwi_quad_runs;

typedef struct fwi_viewpoint {
    /* The eye is in one of these cells of level 0. `high` is the last of them. */
    int64_t low[3], high[3];
    const fw_vec3 *rays;   /* their direction if they are parallel, or else NULL */
    uint8_t sixteenths[3]; /* where the eye is within the cell `low` */
    bool sees_backs;       /* quads that face away are listed too */
} fwi_viewpoint;

/* A bit for each direction in which a ray from there may meet the node. */
unsigned fwi_viewpoint_directions(const fwi_viewpoint *viewpoint, fwi_node_key key);

/* The child of a split node that is nearest. Any order that counts up from it is front to back. */
unsigned fwi_viewpoint_nearest_child(const fwi_viewpoint *viewpoint, fwi_node_key key);

/* A bit for each side whose cap faces the viewpoint. Parallel rays need no caps. */
unsigned fwi_viewpoint_caps(const fwi_viewpoint *viewpoint, fwi_node_key key);

/*
 * Appends a chunk's runs. Translucent ones are in order from front to back, as seen from `low`.
 * False when out of memory.
 */
bool fwi_quad_runs_add(fwi_quad_runs *runs, const fwi_mesh_table *mesh_table, const fwi_node *node,
                       const fwi_viewpoint *viewpoint, fwi_exposure exposure);

#endif
