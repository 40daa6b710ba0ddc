/* Takes the lattice's zig-zags out of a chain of points, in place and one line at a time. */
#ifndef FWI_PATHS_STRAIGHTEN_H
#define FWI_PATHS_STRAIGHTEN_H

#include "sim/paths/agent.h"

/* Whether the character can walk, swim or fly the whole line, with a margin. */
bool fwi_line_is_open(fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge);

typedef struct fwi_straightening {
    fw_path_point *points;
    size_t count;
    size_t kept; /* these are final */
    size_t next; /* the first point that has been neither kept nor dropped */
} fwi_straightening;

/*
 * Keeps one more point. It needs `kept` above 0, and `next` below `count`. It reports a failure in
 * the collider's `result`, and then changes nothing.
 */
void fwi_straighten_step(fwi_straightening *s, fwi_agent *agent);

#endif
