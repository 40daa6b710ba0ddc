/* Keeps some of the leaves, and enlarges them to cover what all of them did (Cook, Halstead, Planck
 * and Ryu, "Stochastic Simplification of Aggregate Detail", 2007). */
#include "io/model/tiers.h"

#include <meshoptimizer.h>

enum {
    FEWEST_LEAVES = 16,
    MAX_LEAF_TRIANGLES = 48,
    MAX_PLAIN_FACES = 1500 /* up to here, small one-sided pieces are taken for parts, not leaves */
};

/* As shares of the model's diagonal. */
#define LARGEST_LEAF 0.5
#define LARGEST_GROWN_LEAF 0.3

typedef struct extent {
    float low[3], high[3];
    uint32_t triangles;
    double area;
} extent;

static float diagonal(const float low[3], const float high[3])
{
    return hypotf(hypotf(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
}

static void measure(const fwi_model_builder *builder, extent *extents)
{
    for (size_t face = 0; face < builder->count; face++) {
        extent *e = &extents[builder->faces[face].piece];
        for (int k = 0; k < 3; k++) {
            const float *p = fwi_face_corners(builder, face)[k].position;
            const bool first = k == 0 && e->triangles == 0;
            for (int i = 0; i < 3; i++) {
                e->low[i] = first ? p[i] : fminf(e->low[i], p[i]);
                e->high[i] = first ? p[i] : fmaxf(e->high[i], p[i]);
            }
        }
        e->triangles += builder->faces[face].two_sided ? 2 : 1;
        e->area += fwi_face_area(builder, face);
    }
}

static bool is_leaf(const fwi_model_builder *builder, const extent *extents, uint32_t piece)
{
    const extent *e = &extents[piece];
    /* A leaf that grew and moved would no longer sit on its joint. */
    return !builder->has_joints && e->area > 0 && e->triangles <= MAX_LEAF_TRIANGLES &&
           diagonal(e->low, e->high) < LARGEST_LEAF * diagonal(builder->low, builder->high) &&
           (builder->faces[piece].two_sided || builder->count > MAX_PLAIN_FACES);
}

static bool list(const fwi_model_builder *builder, const extent *extents, uint32_t count,
                 fwi_leaves *leaves)
{
    const fw_allocator *allocator = &builder->load->allocator;
    leaves->leaves = fwi_alloc(allocator, count * sizeof *leaves->leaves);
    uint32_t *order = fwi_alloc(allocator, count * sizeof *order);
    const bool done = leaves->leaves && order;
    for (uint32_t piece = 0; done && piece < builder->count; piece++) {
        if (!is_leaf(builder, extents, piece))
            continue;
        const extent *e = &extents[piece];
        fwi_leaf *leaf = &leaves->leaves[leaves->count++];
        *leaf = (fwi_leaf){{0}, diagonal(e->low, e->high), e->area, piece, e->triangles};
        for (int i = 0; i < 3; i++)
            leaf->centre[i] = (e->low[i] + e->high[i]) / 2;
        leaves->triangles += e->triangles;
    }
    if (done) {
        meshopt_spatialSortRemap(order, leaves->leaves->centre, count, sizeof(fwi_leaf));
        meshopt_remapVertexBuffer(leaves->leaves, leaves->leaves, count, sizeof(fwi_leaf), order);
        for (uint32_t i = 0; i < leaves->count; i++)
            leaves->leaf_of[leaves->leaves[i].piece] = i;
    }
    fwi_free(*allocator, order);
    return done;
}

bool fwi_leaves_find(const fwi_model_builder *builder, fwi_leaves *leaves)
{
    const fw_allocator *allocator = &builder->load->allocator;
    leaves->leaf_of = fwi_alloc(allocator, builder->count * sizeof *leaves->leaf_of);
    extent *extents = fwi_alloc_zeroed(allocator, builder->count * sizeof *extents);
    bool done = leaves->leaf_of && extents;
    if (done) {
        measure(builder, extents);
        uint32_t count = 0;
        for (uint32_t piece = 0; piece < builder->count; piece++) {
            leaves->leaf_of[piece] = UINT32_MAX;
            count += is_leaf(builder, extents, piece);
        }
        done = count < FEWEST_LEAVES || list(builder, extents, count, leaves);
    }
    fwi_free(*allocator, extents);
    return done;
}

/*
 * The share of leaves to keep. It exceeds the budget's if fewer leaves would have to grow too much.
 */
static double share_to_keep(const fwi_model_builder *builder, const fwi_leaves *leaves,
                            fwi_tier_budget budget)
{
    double mean = 0;
    for (uint32_t i = 0; i < leaves->count; i++)
        mean += (double)leaves->leaves[i].extent / leaves->count;
    const double size = mean / (LARGEST_GROWN_LEAF * diagonal(builder->low, builder->high));
    const double least = fmax(size * size, (double)FEWEST_LEAVES / leaves->count);
    return fmin(fmin(fmax(budget.wanted / leaves->triangles, least), 1),
                budget.most / leaves->triangles);
}

/* Picks evenly along the list, and so evenly through the crown. Returns how much they must grow. */
static double pick(const fwi_leaves *leaves, double share, double most, bool *kept)
{
    double owed = 0.5, area = 0, kept_area = 0;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const fwi_leaf *leaf = &leaves->leaves[i];
        owed += share;
        kept[i] = owed >= 1 && leaf->triangles <= most;
        area += leaf->area;
        if (kept[i]) {
            owed -= 1;
            most -= leaf->triangles;
            kept_area += leaf->area;
        }
    }
    return kept_area > 0 ? sqrt(area / kept_area) : 1;
}

/* The leaf moves inward as it grows, so that the model keeps its box. */
static float grow(const fwi_model_builder *builder, const fwi_leaf *leaf, double scale, int axis,
                  float at)
{
    const double low = builder->low[axis], high = builder->high[axis];
    const double margin = fmin((scale - 1) * leaf->extent / 3, (high - low) / 2);
    const double centre = fmin(fmax(leaf->centre[axis], low + margin), high - margin);
    return (float)fmin(fmax(centre + scale * (at - leaf->centre[axis]), low), high);
}

bool fwi_leaves_thin(const fwi_model_builder *builder, const fwi_leaves *leaves,
                     fwi_tier_budget budget, fwi_corners *out)
{
    if (leaves->count == 0)
        return true;
    bool *kept = fwi_alloc(&builder->load->allocator, leaves->count * sizeof *kept);
    if (!kept)
        return false;
    const double scale = pick(leaves, share_to_keep(builder, leaves, budget), budget.most, kept);
    bool done = true;
    for (size_t face = 0; face < builder->count && done; face++) {
        const uint32_t leaf = leaves->leaf_of[builder->faces[face].piece];
        if (leaf >= leaves->count || !kept[leaf])
            continue;
        fw_model_vertex corners[3];
        memcpy(corners, fwi_face_corners(builder, face), sizeof corners);
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < 3; i++)
                corners[k].position[i] =
                    grow(builder, &leaves->leaves[leaf], scale, i, corners[k].position[i]);
        done = fwi_corners_add(builder, out, corners, NULL, builder->faces[face].two_sided);
    }
    fwi_free(builder->load->allocator, kept);
    return done;
}
