/*
 * A layer is a grid of quadtrees over the map, or of octrees in space, with a piece in each node.
 *
 * It supplies a build job, and each piece its bounds and its error. Streaming and culling know no
 * more about it than that.
 */
#ifndef FWI_LAYER_H
#define FWI_LAYER_H

#include "base/jobs.h"
#include "base/maths.h"
#include "mesh/mesh.h"
#include "view/cull/camera.h"
#include "view/zones.h"

typedef struct fwi_node_key {
    int64_t x, y, z; /* y is 0 in a quadtree */
    uint32_t level;  /* 0 is the finest; each level doubles the size */
} fwi_node_key;

typedef struct fwi_piece {
    void *data;         /* one block, which the streamer frees */
    fw_mesh *mesh;      /* may be NULL; the streamer hands it to the renderer */
    size_t bytes;       /* of both */
    float min_y, max_y; /* in a quadtree */
    float error;        /* finer pieces are needed once this many metres cover more than a pixel */
} fwi_piece;

typedef enum fwi_node_state { FWI_MISSING, FWI_BUILDING, FWI_READY } fwi_node_state;

typedef struct fwi_node {
    fwi_job job; /* first, so that a job finds its node */
    const struct fwi_layer *layer;
    struct fwi_node *parent;
    struct fwi_node *children;    /* NULL, or all: x grows with bit 0, z with 1 and y with 2 */
    struct fwi_node *replacement; /* in which an outdated piece is built again */
    const void *basis;            /* the parent's data, for the job, in a layer that fades */
    fwi_node_key key;
    fwi_node_state state;
    fwi_piece piece;
    uint32_t mesh_id;
    bool has_mesh;
    atomic_bool started; /* its job */
    bool outdated;
    bool changed; /* what is drawn for it, since the layer was last refitted */

    /* Above 0 the children are drawn instead, and up to 1 they are still morphing. */
    float split;
    float min_y, max_y; /* of all that is drawn for it */
    float overhang;     /* how far below its piece a drawn node reaches; its layer sets this */
    uint8_t marks[4];   /* likewise the layer's own */
} fwi_node;

struct fwi_focus;
struct fwi_streamer;

typedef struct fwi_layer {
    /* Runs on any thread. `parent` is that piece's data, or NULL. False when out of memory. */
    bool (*build)(const void *context, fwi_node_key key, const void *parent, fwi_piece *out);
    const void *context;
    const char *zone; /* of its jobs */
    /* If set, each update calls it first, to call fwi_node_outdate() for all that has changed. */
    void (*outdate)(struct fwi_layer *layer);
    /* If set, it picks what to load, in place of the walk around the focus. */
    void (*select)(struct fwi_streamer *streamer, struct fwi_layer *layer,
                   const struct fwi_focus *focus);
    const bool *gate; /* if set, nothing loads until it is true */

    double size_x, size_z; /* of a node at level 0 */
    double size_y, base_y; /* in an octree; else 0 */
    double finest_range;   /* all that is nearer is drawn at level 0 */
    double margin;         /* how far content sticks out of its node, as a share of the size */
    double range;          /* nothing farther away is drawn */
    uint32_t root_level;
    /* Its range shrinks under memory pressure. If not, it has levels to drop, and never a gap. */
    bool optional;
    double slack; /* once it is complete, the focus may move this share of the range unheeded */
    bool fades;   /* from one level to the next */
    size_t largest_piece; /* a guess at first, then raised by what is built */

    /* The streamer's. Roots are kept by their key, modulo `side` on each axis. */
    fwi_node **roots;
    const fw_profiler *profiler;
    uint32_t side;
    size_t bytes, piece_count;
    bool redrawn; /* what is drawn has changed; its owner clears this */
    struct {
        fw_vec3 position;
        double range, demand; /* the range is 0 unless it was complete */
    } last;                   /* selection */
    bool outdated;            /* some of its pieces are */
    bool in_batch;            /* and workers are building them again */
} fwi_layer;

static inline double fwi_level_scale(uint32_t level)
{
    return (double)(UINT64_C(1) << level);
}

/* Makes the roots wider than the view, so that at most two are in range along each axis. */
static inline void fwi_layer_span_view(fwi_layer *layer)
{
    while (fwi_min(layer->size_x, layer->size_z) * fwi_level_scale(layer->root_level) <
           2 * layer->range)
        layer->root_level++;
}

static inline uint32_t fwi_layer_fanout(const fwi_layer *layer)
{
    return layer->size_y > 0 ? 8 : 4;
}

static inline uint32_t fwi_layer_slots(const fwi_layer *layer)
{
    return layer->side * layer->side * (layer->size_y > 0 ? layer->side : 1);
}

static inline fwi_node **fwi_layer_slot(const fwi_layer *layer, int64_t x, int64_t y, int64_t z)
{
    const uint64_t side = layer->side, mask = side - 1;
    return &layer->roots[(((uint64_t)y & mask) * side + ((uint64_t)z & mask)) * side +
                         ((uint64_t)x & mask)];
}

/* NULL unless it is ready. */
static inline fwi_node *fwi_layer_root(const fwi_layer *layer, int64_t x, int64_t y, int64_t z)
{
    fwi_node *root = *fwi_layer_slot(layer, x, y, z);
    const bool same = root && root->key.x == x && root->key.y == y && root->key.z == z;
    return same && root->state == FWI_READY ? root : NULL;
}

/* 0, 1, -1, 2, -2 and so on: outwards, so that a nearer root comes before those it hides. */
static inline int64_t fwi_outwards(uint32_t n)
{
    return n & 1 ? (n + 1) / 2 : -(int64_t)(n / 2);
}

/* A job that has not started will see the change for itself. */
static inline void fwi_node_outdate(fwi_layer *layer, fwi_node *node)
{
    if (node->state == FWI_MISSING)
        return;
    node->outdated = layer->outdated = true;
    if (node->replacement && node->replacement->state != FWI_MISSING)
        node->replacement->outdated = true;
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
    const double x = (r.x1 - r.x0) * node->layer->margin;
    const double z = (r.z1 - r.z0) * node->layer->margin;
    return (fwi_box){
        {(float)(r.x0 - x - eye.x), (float)(min_y - eye.y), (float)(r.z0 - z - eye.z)},
        {(float)(r.x1 + x - eye.x), (float)(max_y - eye.y), (float)(r.z1 + z - eye.z)}};
}

/* The bottom of a node of an octree, if `above` is 0, and its top if that is 1. */
static inline double fwi_node_level_y(const fwi_layer *layer, fwi_node_key key, int above)
{
    return layer->base_y + (double)(key.y + above) * layer->size_y * fwi_level_scale(key.level);
}

static inline fwi_box fwi_node_cube(const fwi_node *node, fw_vec3 eye)
{
    return fwi_node_box(node, fwi_node_level_y(node->layer, node->key, 0),
                        fwi_node_level_y(node->layer, node->key, 1), eye);
}

/* Offsets on this grid add to a vertex without rounding, out to 8 km, so shared ones coincide. */
static inline double fwi_snap(double metres)
{
    return (double)fwi_floor(metres * 2048 + 0.5) / 2048;
}

/* How much of its parent's shape a drawn node still has. */
static inline float fwi_node_morph(const fwi_node *node)
{
    return node->parent ? 1 - node->parent->split : 0;
}

#endif
