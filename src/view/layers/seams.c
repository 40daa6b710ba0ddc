/*
 * A node's `marks` hold the rings for each edge. Only borders beside a changed node are examined:
 * the tiles' edge errors lie far apart in memory, and reading them all would dominate an update.
 */
#include "view/layers/seams.h"

#include "base/maths.h"
#include "mesh/ground/tile.h"

#define WATERTIGHT (-1.0f) /* a gap of 0 still needs one ring, to hide rounding */

static const fwi_tile *tile_of(const fwi_node *node)
{
    return node->piece.data;
}

static void cover(fwi_node *node, int edge, float gap)
{
    uint8_t rings = 0;
    while (rings < FWI_SKIRT_RINGS && tile_of(node)->skirt_depth[rings] <= gap)
        rings++;
    const uint32_t before = fwi_skirt_rings(node);
    node->marks[edge] = rings;
    if (fwi_skirt_rings(node) != before)
        for (; node; node = node->parent)
            node->changed = true;
}

/*
 * The tiles of a batch are built at different times. So one that is outdated may lack an edit that
 * its neighbour shows, and then nothing bounds the gap between them.
 */
static float unknown_gap(const fwi_node *node)
{
    return node->outdated ? INFINITY : 0;
}

/*
 * How far an edge, as it is drawn, may be from the samples that tiles of its level share. It allows
 * for the whole of a morph, so that a border is examined only when that starts and ends.
 */
static float edge_deviation(const fwi_node *node, int edge)
{
    return unknown_gap(node) + tile_of(node)->edge_error[edge] +
           (fwi_node_morph(node) > 0 ? tile_of(node)->edge_shift[edge] : 0);
}

/*
 * Covers `gap` on each drawn tile along an edge of `node`. Each level further down widens the gap
 * by that child's shift. Returns the widest gap.
 */
static float cover_along(fwi_node *node, int edge, float gap)
{
    if (node->split == 0) {
        cover(node, edge, gap);
        return gap;
    }
    const int across = edge < FWI_NORTH ? 1 : 2, along = 3 - across;
    float widest = 0;
    for (int half = 0; half <= along; half += along) {
        fwi_node *child = &node->children[half | (edge & 1 ? across : 0)];
        const float shift = tile_of(child)->edge_shift[edge] + unknown_gap(child);
        widest = fwi_maxf(widest, cover_along(child, edge, gap + shift));
    }
    return widest;
}

/* `b` is of the same level as `a`, and lies east of it if `axis` is 0, else south. */
static void stitch_border(bool exact_corners, fwi_node *a, fwi_node *b, int axis)
{
    if (!a->changed && !b->changed)
        return;
    const int edge = 2 * axis + 1, across = 1 << axis, along = 2 >> axis;
    if (a->split > 0 && b->split > 0) {
        for (int half = 0; half <= along; half += along)
            stitch_border(exact_corners, &a->children[half | across], &b->children[half], axis);
        return;
    }

    /* The finest tiles share every vertex of their border. */
    const bool watertight = exact_corners && a->key.level == 0 && fwi_node_morph(a) == 0 &&
                            fwi_node_morph(b) == 0 && !a->outdated && !b->outdated;
    const float gap =
        watertight ? WATERTIGHT : edge_deviation(a, edge) + edge_deviation(b, edge ^ 1);
    if (a->split > 0)
        cover(b, edge ^ 1, cover_along(a, edge, gap));
    else
        cover(a, edge, cover_along(b, edge ^ 1, gap));
}

static void stitch_inside(bool exact_corners, fwi_node *node)
{
    if (node->split == 0 || !node->changed)
        return;
    fwi_node *c = node->children;
    stitch_border(exact_corners, &c[0], &c[1], 0);
    stitch_border(exact_corners, &c[2], &c[3], 0);
    stitch_border(exact_corners, &c[0], &c[2], 1);
    stitch_border(exact_corners, &c[1], &c[3], 1);
    for (int i = 0; i < 4; i++)
        stitch_inside(exact_corners, &c[i]);
}

void fwi_seams_stitch(const fwi_layer *layer, bool exact_corners)
{
    for (uint32_t n = 0; n < layer->side * layer->side; n++) {
        fwi_node *root = layer->roots[n];
        if (!root || root->state != FWI_READY)
            continue;
        stitch_inside(exact_corners, root);
        for (int axis = 0; axis < 2; axis++) {
            fwi_node *next = fwi_layer_root(layer, root->key.x + 1 - axis, 0, root->key.z + axis);
            if (next)
                stitch_border(exact_corners, root, next, axis);
        }
    }
}
