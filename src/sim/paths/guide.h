/*
 * A guide estimates how far it is to the goal, around lakes and cliffs. It is an A* from the goal
 * over a coarse grid of the terrain's heights, which goes on only as far as it is asked (Silver,
 * "Cooperative Pathfinding", 2005).
 *
 * It takes ground that looks closed to be costly, and edited ground to be open. So a wrong guess
 * makes a search slower or its path longer, but never hides a way.
 *
 * The search corrects it. Ground is exhausted once all of the search's nodes there are expanded,
 * and no way from an open node needs to cross it. So a new plan takes such ground to be closed,
 * which sends the search along a cliff and does not let it fill the plain below.
 */
#ifndef FWI_PATHS_GUIDE_H
#define FWI_PATHS_GUIDE_H

#include "base/heap.h"
#include "sim/paths/agent.h"

/* Zeroed, it estimates nothing. */
typedef struct fwi_guide {
    double spacing;
    int64_t west, north;           /* the first vertex */
    int32_t width, depth;          /* in tiles */
    fw_vec3 goal, target;          /* a plan spreads from the first towards the second */
    double free_depth;             /* below the surface, beyond which a place counts as in a cave */
    struct fwi_guide_tile **tiles; /* each is NULL until it is reached */
    size_t tile_count;
    fwi_heap open;

    bool corrected;     /* this is not its first plan */
    bool has_news;      /* ground has been exhausted since this plan began */
    uint32_t planned;   /* the vertices that this plan has closed */
    uint64_t discarded; /* those that the plans before it closed */
} fwi_guide;

/*
 * Leaves the guide zeroed where one would not help. This and fwi_guide_step() report a failure in
 * the collider's `result`, and may then be called again.
 */
void fwi_guide_start(fwi_guide *g, fwi_agent *agent, fw_vec3 start, fw_vec3 goal);

/* These two tell it of each new node of the search, and of each that has been expanded. */
void fwi_guide_note_reached(fwi_guide *g, fw_vec3 place);
void fwi_guide_note_expanded(fwi_guide *g, fw_vec3 place);

/* Whether a new plan is worth its cost, after that many expansions in vain under this one. */
bool fwi_guide_needs_correcting(const fwi_guide *g, uint32_t wasted);

/* Begins a new plan, which will first estimate for the places near `target`. It cannot fail. */
void fwi_guide_correct(fwi_guide *g, fwi_agent *agent, fw_vec3 target);

/* Whether it must go on before it can estimate for the places around this one. */
bool fwi_guide_is_behind(const fwi_guide *g, fw_vec3 place);

void fwi_guide_step(fwi_guide *g, fwi_agent *agent);

/* Negative if it has no estimate for the place. */
double fwi_guide_estimate(const fwi_guide *g, fw_vec3 place);

size_t fwi_guide_bytes(const fwi_guide *g);

/* Leaves it zeroed. */
void fwi_guide_free(fwi_guide *g, fw_allocator allocator);

#endif
