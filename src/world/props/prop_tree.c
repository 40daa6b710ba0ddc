#include "world/props/prop_tree.h"

#include "base/hash.h"

/* Puts a zero between each two bits of a coordinate's whole metres. */
static uint64_t interleaved(double coordinate)
{
    uint64_t bits = (uint32_t)(fwi_floor(coordinate) + INT32_MAX);
    bits = (bits | bits << 16) & 0x0000ffff0000ffffu;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ffu;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fu;
    bits = (bits | bits << 2) & 0x3333333333333333u;
    return (bits | bits << 1) & 0x5555555555555555u;
}

/* The side of `parent` on which `node` belongs. */
static int side_for(const fwi_prop_node *nodes, uint32_t parent, uint32_t node)
{
    const uint64_t here = nodes[parent].order, there = nodes[node].order;
    return there != here ? there > here : node > parent;
}

static bool outranks(uint32_t a, uint32_t b)
{
    return fwi_mix(a) > fwi_mix(b);
}

static uint32_t refit(fwi_prop_node *nodes, uint32_t at)
{
    fwi_prop_node *node = &nodes[at];
    node->subtree = node->shape.bounds;
    for (int side = 0; side < 2; side++)
        if (node->children[side])
            node->subtree = fwi_bounds_join(node->subtree, nodes[node->children[side]].subtree);
    return at;
}

static uint32_t insert_node(fwi_prop_node *nodes, uint32_t root, uint32_t node)
{
    if (!root)
        return refit(nodes, node);
    const int side = side_for(nodes, root, node);
    const uint32_t child = insert_node(nodes, nodes[root].children[side], node);
    nodes[root].children[side] = child;
    if (!outranks(child, root))
        return refit(nodes, root);
    nodes[root].children[side] = nodes[child].children[!side];
    nodes[child].children[!side] = refit(nodes, root);
    return refit(nodes, child);
}

uint32_t fwi_prop_tree_insert(fwi_prop_node *nodes, uint32_t root, uint32_t node)
{
    const fwi_bounds *b = &nodes[node].shape.bounds;
    nodes[node].order =
        interleaved((b->low.x + b->high.x) / 2) | interleaved((b->low.z + b->high.z) / 2) << 1;
    nodes[node].children[0] = nodes[node].children[1] = 0;
    return insert_node(nodes, root, node);
}

static uint32_t merge_subtrees(fwi_prop_node *nodes, uint32_t left, uint32_t right)
{
    if (!left || !right)
        return left | right;
    if (outranks(left, right)) {
        nodes[left].children[1] = merge_subtrees(nodes, nodes[left].children[1], right);
        return refit(nodes, left);
    }
    nodes[right].children[0] = merge_subtrees(nodes, left, nodes[right].children[0]);
    return refit(nodes, right);
}

uint32_t fwi_prop_tree_remove(fwi_prop_node *nodes, uint32_t root, uint32_t node)
{
    uint32_t *children = nodes[root].children;
    if (root == node)
        return merge_subtrees(nodes, children[0], children[1]);
    const int side = side_for(nodes, root, node);
    children[side] = fwi_prop_tree_remove(nodes, children[side], node);
    return refit(nodes, root);
}

bool fwi_prop_tree_visit(const fwi_prop_node *nodes, uint32_t root, const fwi_bounds *box,
                         fwi_shape_visitor visit, void *user)
{
    for (; root && fwi_bounds_touch(&nodes[root].subtree, box); root = nodes[root].children[1]) {
        const fwi_prop_node *node = &nodes[root];
        if ((fwi_bounds_touch(&node->shape.bounds, box) && !visit(user, &node->shape)) ||
            !fwi_prop_tree_visit(nodes, node->children[0], box, visit, user))
            return false;
    }
    return true;
}

typedef struct tree_cutting {
    const fwi_prop_node *nodes;
    fwi_line line;
    const fwi_prop_shape *first;
    fw_hit hit;
} tree_cutting;

/* Of two shapes at one distance the lesser counts, whichever the walk comes to first. */
static void cut_subtree(tree_cutting *c, uint32_t root)
{
    if (!root || !fwi_line_meets_bounds(&c->line, &c->nodes[root].subtree))
        return;
    const fwi_prop_node *node = &c->nodes[root];
    fw_hit hit;
    if (fwi_line_meets_bounds(&c->line, &node->shape.bounds) &&
        fwi_prop_shape_cut(&node->shape, &c->line, &hit) &&
        (!c->first || hit.distance < c->hit.distance ||
         fwi_prop_shape_compare(&node->shape, c->first) < 0)) {
        c->first = &node->shape;
        c->hit = hit;
    }
    const int near = c->line.direction.x + c->line.direction.z < 0;
    cut_subtree(c, node->children[near]);
    cut_subtree(c, node->children[!near]);
}

bool fwi_prop_tree_cut(const fwi_prop_node *nodes, uint32_t root, fwi_line line, fw_hit *hit)
{
    tree_cutting c = {nodes, .line = line};
    cut_subtree(&c, root);
    if (c.first)
        *hit = c.hit;
    return c.first != NULL;
}
