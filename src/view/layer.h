/*
 * A layer is a grid of quadtrees over the map, with a piece of content in each node.
 *
 * It supplies a build job, and each piece its bounds and its error. Streaming and culling know no
 * more about it than that.
 */
#ifndef FWI_LAYER_H
#define FWI_LAYER_H

#include "base/jobs.h"
#include "mesh/mesh.h"
#include "view/camera.h"

typedef struct fwi_node_key {
    int64_t x, z;
    uint32_t level; /* 0 is the finest; each level doubles the size */
} fwi_node_key;

typedef struct fwi_piece {
    void *data;    /* one block, which the streamer frees */
    fw_mesh *mesh; /* may be NULL; the streamer hands it to the renderer */
    size_t bytes;  /* of both */
    float min_y, max_y;
    float error; /* finer pieces are needed once this many metres cover more than a pixel */
} fwi_piece;

typedef enum fwi_node_state { FWI_MISSING, FWI_BUILDING, FWI_READY } fwi_node_state;

typedef struct fwi_node {
    fwi_job job; /* first, so that a job finds its node */
    const struct fwi_layer *layer;
    struct fwi_node *parent;
    struct fwi_node *children; /* NULL, or four: x grows with bit 0 and z with bit 1 */
    fwi_node_key key;
    fwi_node_state state;
    fwi_piece piece;
    uint32_t mesh_id;
    bool has_mesh;
    bool changed; /* what is drawn for it, since the layer was last refitted */

    /* Above 0 the children are drawn instead, and up to 1 they are still morphing. */
    float split;
    float arrival;      /* of a root: rises from 0 to 1 once it is ready */
    float min_y, max_y; /* of all that is drawn for it */
    float overhang;     /* how far below its piece a drawn node reaches; its layer sets this */
    uint8_t marks[4];   /* likewise the layer's own */
} fwi_node;

typedef struct fwi_layer {
    /* Runs on any thread. `parent` is NULL for a root. False when out of memory. */
    bool (*build)(const void *context, fwi_node_key key, const fwi_piece *parent, fwi_piece *out);
    const void *context;

    double size_x, size_z; /* of a node at level 0 */
    double margin;         /* how far content sticks out of its node, as a share of the size */
    double range;          /* nothing farther away is drawn */
    uint32_t root_level;
    /* Its range shrinks under memory pressure. If not, it has levels to drop, and never a gap. */
    bool optional;
    size_t largest_piece; /* a guess at first, then raised by what is built */

    /* The streamer's. Root x, z is kept at `roots[z mod side * side + x mod side]`. */
    fwi_node **roots;
    uint32_t side;
    size_t bytes, piece_count;
} fwi_layer;

static inline double fwi_level_scale(uint32_t level)
{
    return (double)(UINT64_C(1) << level);
}

static inline fwi_node **fwi_layer_slot(const fwi_layer *layer, int64_t x, int64_t z)
{
    const uint64_t mask = layer->side - 1;
    return &layer->roots[((uint64_t)z & mask) * layer->side + ((uint64_t)x & mask)];
}

/* NULL unless it is ready. */
static inline fwi_node *fwi_layer_root(const fwi_layer *layer, int64_t x, int64_t z)
{
    fwi_node *root = *fwi_layer_slot(layer, x, z);
    return root && root->key.x == x && root->key.z == z && root->state == FWI_READY ? root : NULL;
}

static inline fw_region fwi_node_region(const fwi_layer *layer, fwi_node_key key)
{
    const double x = layer->size_x * fwi_level_scale(key.level);
    const double z = layer->size_z * fwi_level_scale(key.level);
    return (fw_region){(double)key.x * x, (double)key.z * z, (double)(key.x + 1) * x,
                       (double)(key.z + 1) * z};
}

/* Relative to `eye`, and with the layer's margin. */
static inline fwi_box fwi_node_box(const fwi_node *node, double min_y, double max_y, fw_vec3 eye)
{
    const fw_region r = fwi_node_region(node->layer, node->key);
    const double x = (r.x1 - r.x0) * node->layer->margin, z = (r.z1 - r.z0) * node->layer->margin;
    return (fwi_box){
        {(float)(r.x0 - x - eye.x), (float)(min_y - eye.y), (float)(r.z0 - z - eye.z)},
        {(float)(r.x1 + x - eye.x), (float)(max_y - eye.y), (float)(r.z1 + z - eye.z)}};
}

/* How much of its parent's shape a drawn node still has. */
static inline float fwi_node_morph(const fwi_node *node)
{
    return node->parent ? 1 - node->parent->split : 0;
}

#endif
