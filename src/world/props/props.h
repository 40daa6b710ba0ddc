/* The host's props in a world. Threads: any. */
#ifndef FWI_PROPS_H
#define FWI_PROPS_H

#include "base/memory.h"
#include "base/thread.h"
#include "world/props/prop_tree.h"

struct fw_props {
    fw_allocator allocator;
    atomic_uint_least64_t revision; /* the number of changes so far; read without the lock */
    fwi_mutex lock;                 /* guards all that follows */
    fwi_buffer nodes;
    uint32_t used, count; /* nodes that have ever held a prop, and that hold one now */
    uint32_t root, spare; /* spare nodes are linked by their first child */
    fwi_bounds *changes;  /* a ring of the latest */
    fwi_bounds ever;      /* of all changes */
};

/* NULL when out of memory. */
fw_props *fwi_props_create(const fw_allocator *allocator);
void fwi_props_destroy(fw_props *props);

/* 0 for as long as the world has never had a prop. */
static inline uint64_t fwi_props_revision(const fw_props *props)
{
    return atomic_load_explicit(&props->revision, memory_order_acquire);
}

/* Of all the props that there are now. */
fwi_bounds fwi_props_bounds(fw_props *props);

/* As fwi_prop_tree_visit(). The props are locked meanwhile. */
bool fwi_props_visit(fw_props *props, const fwi_bounds *box, fwi_shape_visitor visit, void *user);

/* As fwi_prop_tree_cut(). */
bool fwi_props_cut(fw_props *props, fwi_line line, fw_hit *hit);

#endif
