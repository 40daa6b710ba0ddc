/* The nodes that a search has reached, and a queue of those that it has yet to expand. */
#ifndef FWI_PATHS_FRONTIER_H
#define FWI_PATHS_FRONTIER_H

#include "base/heap.h"
#include "sim/paths/agent.h"

/* The keys of the two nodes that need not lie on the lattice. */
#define FWI_START_KEY UINT64_MAX
#define FWI_GOAL_KEY (UINT64_MAX - 1)

typedef struct fwi_path_node {
    uint64_t key;
    double y;
    float x, z; /* from the frontier's origin */
    float cost; /* of the cheapest known way to it */
    unsigned parent : 28, move : 3, closed : 1;
} fwi_path_node;

/* Starts zeroed, but for its origin. */
typedef struct fwi_frontier {
    double origin_x, origin_z; /* whole metres, so that the lattice's points are exact */
    fwi_buffer nodes;
    uint32_t count;
    uint32_t *slots; /* a hash table of each node's index plus 1 */
    uint32_t slot_bits;
    uint32_t unindexed; /* the first so many nodes are not yet in a table that has grown */
    fwi_heap open;
} fwi_frontier;

/* Equal for places that a search takes to be the same. It repeats only after 262 km. */
static inline uint64_t fwi_place_key(const fwi_agent *agent, fw_vec3 at)
{
    const uint64_t x = (uint64_t)fwi_floor(at.x * 8 + 0.5) & 0x3fffff;
    const uint64_t z = (uint64_t)fwi_floor(at.z * 8 + 0.5) & 0x3fffff;
    const double layers = agent->walker.rules.flies ? 1 : 2; /* in a metre */
    return ((uint64_t)fwi_floor(at.y * layers + 0.25) & 0x7ffff) << 44 | z << 22 | x;
}

static inline fwi_path_node *fwi_frontier_node(const fwi_frontier *f, uint32_t index)
{
    return (fwi_path_node *)f->nodes.data + index;
}

static inline fw_vec3 fwi_node_place(const fwi_frontier *f, const fwi_path_node *node)
{
    return (fw_vec3){f->origin_x + node->x, node->y, f->origin_z + node->z};
}

/* Makes room to offer that many nodes. False when out of memory. */
bool fwi_frontier_reserve(fwi_frontier *f, const fw_allocator *allocator, uint32_t more);

/*
 * A large table takes many budgets to rebuild, so a search does that ahead of need and in steps.
 * While the first of these is true, only the second may be called. That returns its work, or 0 when
 * out of memory.
 */
bool fwi_frontier_needs_growing(const fwi_frontier *f, uint32_t more);
uint32_t fwi_frontier_grow(fwi_frontier *f, const fw_allocator *allocator);

/* NULL if it has not been reached. */
const fwi_path_node *fwi_frontier_find(const fwi_frontier *f, uint64_t key);

/*
 * Records a way to a node, unless that is closed or has one as cheap. Returns the node's index for
 * the caller to queue, or else UINT32_MAX.
 */
uint32_t fwi_frontier_offer(fwi_frontier *f, uint64_t key, const fwi_path_edge *edge,
                            uint32_t parent, float cost);

/* The open node that comes first, which stays in the queue. False if there is none. */
bool fwi_frontier_peek(fwi_frontier *f, uint32_t *out_index);

size_t fwi_frontier_bytes(const fwi_frontier *f);

/* Leaves it zeroed. */
void fwi_frontier_free(fwi_frontier *f, fw_allocator allocator);

#endif
