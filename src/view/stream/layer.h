/*
 * A layer is a grid of quadtrees over the map, or of octrees in space, with a piece in each node.
 *
 * A layer supplies a job that builds a piece, and each piece reports its bounds and its error.
 * Streaming and culling need to know nothing else about what a layer holds.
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
    void *data;          /* one allocation, which the streamer frees */
    fw_mesh *mesh;       /* may be NULL; the streamer hands it to the renderer */
    size_t bytes;        /* of the data and the mesh together */
    float min_y, max_y;  /* used only in a quadtree */
    float error;         /* finer pieces are needed once this many metres cover more than a pixel */
    bool terrain_failed; /* its build failed because the host's terrain callback did */
    bool is_hidden;      /* finer pieces would show nothing, so they are made only near the focus */
    uint16_t contents;   /* for the layer's own use, so that a walk need not touch the data */
} fwi_piece;

typedef enum fwi_node_state { FWI_MISSING, FWI_BUILDING, FWI_READY } fwi_node_state;

typedef struct fwi_node {
    fwi_job job; /* first, so that a pointer to it can be cast to its node */
    const struct fwi_layer *layer;
    struct fwi_node *parent;
    struct fwi_node *replacement; /* a spare node in which an outdated piece is rebuilt */
    const void *basis; /* in a layer that morphs, the parent's data, which the job reads */
    bool has_mesh;
    atomic_bool started;           /* a thread has started the node's job */
    bool outdated, holds_outdated; /* the second: it or a node below it may be */
    bool has_old_light;            /* it needs rebuilding too, but still fits its neighbours */
    bool changed; /* what is drawn for this node has changed since the layer last cleared this */
    bool awaits_return; /* it would be drawn in place of its children, if it were up to date */
    uint8_t marks[4];   /* for the layer's own use */

    /* Revisions of the layer: when the piece, the split, or anything here or below last changed. */
    uint32_t piece_revision, split_revision, subtree_revision;

    /* Walks read the rest in every frame, from a cold cache, so it lies together. */
    fwi_node_state state;
    /*
     * At 0 the node is drawn. Above 0 its children are drawn instead, and below 1 they still fade.
     */
    float split;
    fwi_piece piece;
    /* Selection passes over this subtree until the layer's `travel` reaches `until`. */
    struct {
        double until, demand;
        uint8_t permissions;
    } settled;
    uint32_t mesh_id;
    fwi_node_key key;
    /* NULL, or all 4 or 8. In a child's index, bit 0 is x, bit 1 is z and bit 2 is y. */
    struct fwi_node *children;
    uint64_t notes[18]; /* for the layer's own use */
} fwi_node;

/* How one level gives way to the next. */
typedef enum fwi_transition {
    FWI_SWITCHES,
    FWI_MORPHS, /* children start with their parent's shape, so each is built from its parent */
    FWI_DITHERS /* a parent and its children are both drawn, each in a share of the pixels */
} fwi_transition;

struct fwi_focus;
struct fwi_streamer;

typedef struct fwi_layer {
    /*
     * Builds a piece, on any thread. `parent` is the parent's data, or NULL. False when out of
     * memory, or with `terrain_failed` set.
     */
    bool (*build)(const void *context, fwi_node_key key, const void *parent, fwi_piece *out);
    const void *context;
    const char *zone; /* the profiler's name for its jobs */
    /*
     * Optional. Each update calls it first, so that it can call fwi_node_outdate() on changed
     * nodes.
     */
    void (*outdate)(struct fwi_layer *layer);
    /* Optional. It is called for a replacement that is about to give its piece to its node. */
    void (*finish_replacement)(fwi_node *replacement);
    /* Optional. It picks what to load, in place of the usual walk around the focus. */
    void (*select)(struct fwi_streamer *streamer, struct fwi_layer *layer,
                   const struct fwi_focus *focus);
    /*
     * Optional. It follows each selection, and returns true if that must run again. `is_complete`
     * says whether all that the focus needs is loaded.
     */
    bool (*follow_selection)(struct fwi_layer *layer, const struct fwi_focus *focus,
                             bool is_complete);
    const bool *gate; /* if set, nothing loads until `*gate` is true */

    double size_x, size_z; /* of a node at level 0 */
    double size_y, base_y; /* 0 unless the layer is an octree */
    double finest_range;   /* everything nearer than this is drawn at level 0 */
    double margin;         /* how far content sticks out of its node, as a share of the size */
    double range;          /* nothing farther away is drawn */
    /* If set, the margins for loading early and for keeping stop growing at this distance. */
    double margin_reach;
    uint32_t root_level;
    /*
     * An optional layer may have gaps, and saves memory by shrinking its range. Any other layer
     * always covers its range, and saves memory by drawing coarser levels.
     */
    bool optional;
    /* A complete layer is not walked again until the focus has moved by this share of the range. */
    double slack;
    fwi_transition transition;
    size_t largest_piece; /* a guess at first, then raised by what is built */

    /* The rest belongs to the streamer. A root's slot is its key, modulo `side` on each axis. */
    fwi_node **roots;
    const fw_profiler *profiler;
    uint32_t side;
    size_t bytes, piece_count;
    bool redrawn; /* what is drawn has changed; the layer's owner clears this */
    struct {
        fw_vec3 position;
        double range, demand; /* `range` is 0 unless the layer was complete */
    } last;                   /* as of the last selection */
    double travel;            /* metres that the focus has moved, in all */
    struct {
        fw_vec3 position, ahead;
        double pixels, range, finest_range;
    } walked;                          /* the arguments of the last walk */
    uint32_t revision, roots_revision; /* grows whenever what is drawn changes */
    uint32_t fade_steps;               /* grows with each step of a dithered fade */
    uint32_t edit_load;                /* how busy edits have kept it; see refresh.c */
    bool outdated;                     /* some pieces are outdated by edits */
    bool in_batch;                     /* workers are rebuilding the outdated pieces */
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

/* Returns the root with that key, or NULL if it is not ready. */
static inline fwi_node *fwi_layer_root(const fwi_layer *layer, int64_t x, int64_t y, int64_t z)
{
    fwi_node *root = *fwi_layer_slot(layer, x, y, z);
    const bool same = root && root->key.x == x && root->key.y == y && root->key.z == z;
    return same && root->state == FWI_READY ? root : NULL;
}

/* Runs the next statement with `root` at each root that is ready. */
#define FWI_EACH_READY_ROOT(layer, root)                                                           \
    for (uint32_t slot_ = 0; slot_ < fwi_layer_slots(layer); slot_++)                              \
        for (fwi_node * (root) = (layer)->roots[slot_]; (root) && (root)->state == FWI_READY;      \
             (root) = NULL)

static inline int64_t fwi_key_along(fwi_node_key key, unsigned axis)
{
    return axis == 0 ? key.x : axis == 1 ? key.y : key.z;
}

/* Compares two revisions, which wrap around. */
static inline bool fwi_is_later(uint32_t revision, uint32_t than)
{
    return (int32_t)(revision - than) > 0;
}

/* Counts 0, 1, -1, 2, -2 and so on, so that a nearer root comes before the roots that it hides. */
static inline int64_t fwi_outwards(uint32_t n)
{
    return n & 1 ? (n + 1) / 2 : -(int64_t)(n / 2);
}

/* Notes a change in what is drawn for a node. `revision` is one of the node's own. */
static inline void fwi_node_redraw(fwi_layer *layer, fwi_node *node, uint32_t *revision)
{
    *revision = ++layer->revision;
    for (; node; node = node->parent) {
        node->changed = true;
        node->subtree_revision = layer->revision;
        node->settled.until = 0;
    }
}

/*
 * Whether a node that its children have replaced is rebuilt apart from an edit's other nodes. It is
 * then not drawn again until it is up to date, and joins those nodes while it `awaits_return`.
 * Pieces that morph need their parents first.
 */
static inline bool fwi_layer_refreshes_unseen_later(const fwi_layer *layer)
{
    return layer->transition == FWI_DITHERS;
}

/* Notes that a node's children have morphed further. The same pieces are drawn, so none `changed`.
 */
static inline void fwi_node_note_morph(fwi_layer *layer, fwi_node *node)
{
    node->split_revision = ++layer->revision;
    layer->redrawn = true;
    for (; node; node = node->parent)
        node->subtree_revision = layer->revision;
}

/* Marks a node for rebuilding. A missing node needs no mark, since its job will see the change. */
static inline void fwi_node_outdate(fwi_layer *layer, fwi_node *node)
{
    if (node->state == FWI_MISSING)
        return;
    node->outdated = layer->outdated = true;
    if (node->replacement && node->replacement->state != FWI_MISSING)
        node->replacement->outdated = true;
    for (; node; node = node->parent)
        node->holds_outdated = true;
}

/* Marks a ready node whose light alone has changed. */
static inline void fwi_node_outdate_light(fwi_layer *layer, fwi_node *node)
{
    node->has_old_light = layer->outdated = true;
    if (node->replacement && node->replacement->state != FWI_MISSING)
        node->replacement->has_old_light = true;
    for (; node; node = node->parent)
        node->holds_outdated = true;
}

static inline fw_region fwi_node_region(const fwi_layer *layer, fwi_node_key key)
{
    const double x = layer->size_x * fwi_level_scale(key.level);
    const double z = layer->size_z * fwi_level_scale(key.level);
    return (fw_region){(double)key.x * x, (double)key.z * z, (double)(key.x + 1) * x,
                       (double)(key.z + 1) * z};
}

/* A box relative to `eye`, widened by `margin` times its size. */
static inline fwi_box fwi_region_box(fw_region r, double margin, double min_y, double max_y,
                                     fw_vec3 eye)
{
    const double x = (r.x1 - r.x0) * margin, z = (r.z1 - r.z0) * margin;
    return (fwi_box){
        {(float)(r.x0 - x - eye.x), (float)(min_y - eye.y), (float)(r.z0 - z - eye.z)},
        {(float)(r.x1 + x - eye.x), (float)(max_y - eye.y), (float)(r.z1 + z - eye.z)}};
}

/* The node's box relative to `eye`, widened by the layer's margin. */
static inline fwi_box fwi_node_box(const fwi_node *node, double min_y, double max_y, fw_vec3 eye)
{
    return fwi_region_box(fwi_node_region(node->layer, node->key), node->layer->margin, min_y,
                          max_y, eye);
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

/*
 * Rounds to a grid on which an offset adds to a vertex exactly, out to 8 km. The vertices that
 * neighbouring meshes share then coincide.
 */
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
