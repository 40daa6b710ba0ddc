/*
 * An agent is a character as a search sees it: its limits, and the lattice on which it stops.
 *
 * The lattice has a point every metre. Near props it is FWI_FINE_STEPS times as fine.
 */
#ifndef FWI_PATHS_AGENT_H
#define FWI_PATHS_AGENT_H

#include <farwood/paths.h>

#include "motion/mover.h"

enum { FWI_FINE_STEPS = 4 };

/* A swimmer floats this much deeper than it can wade. */
#define FWI_FLOATING 0.02

/* Heights that differ by no more than this are on the same floor. */
#define FWI_SAME_FLOOR 0.3

typedef struct fwi_agent {
    fwi_walker walker; /* at rest, with the character's rules */
    double climb;      /* the highest ledge that it gets up, by a step or a jump */
    double drop;       /* the deepest that it gets down */
    double offset;     /* of the lattice's points from whole metres */
    int32_t width;     /* the blocks along each side of its box */
    bool fireproof;
    bool lenient;   /* its probes only check a way that was chosen with more care */
    bool backwards; /* its edges lead to the places from which the character could come */
    const struct fwi_frontier *reached; /* of the search that asks for edges, or NULL */
    uint64_t work;                      /* all that was done for it, but for sampling */
} fwi_agent;

/* One move, to a place where the character can stop. */
typedef struct fwi_path_edge {
    fw_vec3 to;
    fw_path_move move;
} fwi_path_edge;

/* Checks all of `desc`, fills in its defaults, and begins a call of the collider. */
fw_result fwi_agent_prepare(fw_collider *c, fw_path_desc *desc, fwi_agent *out, fw_error *error);

/* The reverse of a drop is a climb, so this agent takes each move of the other in reverse. */
fwi_agent fwi_agent_reversed(const fwi_agent *agent);

/* The length of a move, and more for one that is slow or needs a jump. */
double fwi_agent_cost(const fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge);

static inline bool fwi_agent_jumps(const fwi_agent *agent)
{
    return agent->climb > agent->walker.rules.step_height;
}

/* Whether a mover keeps its speed and its stance, so that such moves can join in one line. */
static inline bool fwi_is_steady_move(fw_path_move move)
{
    return move == FW_MOVE_WALK || move == FW_MOVE_SWIM || move == FW_MOVE_FLY;
}

/* How far above a point a mover may stand, since a path takes no notice of low trunks. */
static inline double fwi_floor_tolerance(const fw_mover_desc *rules)
{
    return fwi_max(rules->step_height / 2 + FWI_SKIN, FWI_SAME_FLOOR);
}

/* These two convert between a coordinate and the number of the nearest point of the lattice. */
static inline int64_t fwi_lattice_index(const fwi_agent *agent, double coordinate)
{
    return fwi_floor(coordinate - agent->offset + 0.5);
}

static inline double fwi_lattice_coordinate(const fwi_agent *agent, int64_t index)
{
    return (double)index + agent->offset;
}

static inline double fwi_level_distance(fw_vec3 a, fw_vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* The shortest way across the map in the lattice's eight directions. */
static inline double fwi_octile_distance(double x, double z)
{
    return fwi_max(fabs(x), fabs(z)) + 0.41421356237309503 * fwi_min(fabs(x), fabs(z));
}

/* No chain of the lattice's edges between the two places is shorter. */
static inline double fwi_lattice_distance(fw_vec3 a, fw_vec3 b)
{
    const double run = fwi_octile_distance(a.x - b.x, a.z - b.z);
    return sqrt(run * run + (a.y - b.y) * (a.y - b.y));
}

#endif
