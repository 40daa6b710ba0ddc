/*
 * Finds props by their place. It is a treap in Morton order, whose nodes know the bounds of their
 * subtrees. Each prop is one node, so moving one allocates nothing, and any size of prop will do.
 */
#ifndef FWI_PROP_TREE_H
#define FWI_PROP_TREE_H

#include "world/props/prop_shape.h"

/* Nodes are named by their index, and 0 is none. */
typedef struct fwi_prop_node {
    fwi_bounds subtree;
    uint32_t children[2];
    uint64_t order;
    fwi_prop_shape shape;
    fw_prop given;
    uint32_t generation; /* odd while the node holds a prop */
} fwi_prop_node;

/* Both return the new root. */
uint32_t fwi_prop_tree_insert(fwi_prop_node *nodes, uint32_t root, uint32_t node);
uint32_t fwi_prop_tree_remove(fwi_prop_node *nodes, uint32_t root, uint32_t node);

/* Returns false to stop. */
typedef bool (*fwi_shape_visitor)(void *user, const fwi_prop_shape *shape);

/* Visits the shapes whose bounds touch `box`, in no fixed order. False if it was stopped. */
bool fwi_prop_tree_visit(const fwi_prop_node *nodes, uint32_t root, const fwi_bounds *box,
                         fwi_shape_visitor visit, void *user);

/* As fwi_prop_shape_cut(), for the first shape on the line. */
bool fwi_prop_tree_cut(const fwi_prop_node *nodes, uint32_t root, fwi_line line, fw_hit *hit);

#endif
