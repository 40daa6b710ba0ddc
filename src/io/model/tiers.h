/* The two ways to make a tier: thinning out leaves, and simplifying the rest. */
#ifndef FWI_MODEL_TIERS_H
#define FWI_MODEL_TIERS_H

#include "io/model/builder.h"

/* In triangles as drawn, so a two-sided face counts twice. */
typedef struct fwi_tier_budget {
    double wanted, most;
} fwi_tier_budget;

typedef struct fwi_leaf {
    float centre[3];
    float extent;
    double area;
    uint32_t piece, triangles;
} fwi_leaf;

/* The many small pieces of a model, which a simplifier would only delete. */
typedef struct fwi_leaves {
    fwi_leaf *leaves; /* neighbours in space are neighbours here */
    uint32_t count;
    uint32_t *leaf_of; /* for each piece, or UINT32_MAX */
    double triangles;
} fwi_leaves;

/* The faces that are not leaves, welded. Alpha 0 marks a vertex of two-sided faces. */
typedef struct fwi_solid_part {
    fw_model_vertex *vertices;
    fw_vertex_joints *joints; /* one for each vertex, if the builder has joints */
    uint32_t *indices, *scratch;
    size_t vertex_count, index_count;
    double triangles;
} fwi_solid_part;

/* These return false when memory runs out. The caller zeroes the structs and frees their arrays. */
bool fwi_leaves_find(const fwi_model_builder *builder, fwi_leaves *leaves);
bool fwi_leaves_thin(const fwi_model_builder *builder, const fwi_leaves *leaves,
                     fwi_tier_budget budget, fwi_corners *out);
bool fwi_solid_part_weld(const fwi_model_builder *builder, const fwi_leaves *leaves,
                         fwi_solid_part *solid);
bool fwi_solid_part_simplify(const fwi_model_builder *builder, const fwi_solid_part *solid,
                             fwi_tier_budget budget, fwi_corners *out);

/* `joints` is NULL unless the builder has joints. */
bool fwi_corners_add(const fwi_model_builder *builder, fwi_corners *out,
                     const fw_model_vertex corners[3], const fw_vertex_joints *joints,
                     bool two_sided);

#endif
