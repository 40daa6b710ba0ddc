/* Tools for building the built-in shapes out of rings of vertices. */
#ifndef FWI_SKETCH_H
#define FWI_SKETCH_H

#include "base/hash.h"
#include "base/maths.h"

#include <farwood/model.h>

/* How far below the foot shapes reach, for where a slope falls away. */
#define FWI_ROOT (-0.06)

enum { FWI_SKETCH_VERTICES = 1024, FWI_SKETCH_INDICES = 1536 };

/* All tiers of one shape, one after the other. */
typedef struct fwi_sketch {
    fw_model_vertex vertices[FWI_SKETCH_VERTICES];
    uint32_t indices[FWI_SKETCH_INDICES];
    uint32_t vertex_count, index_count;
    uint32_t tier; /* the one being drawn */
} fwi_sketch;

typedef struct fwi_paint {
    double r, g, b;
} fwi_paint;

/* Consecutive vertices, in the order of fwi_around(). A single one closes a shape in a point. */
typedef struct fwi_ring {
    uint32_t first, count;
} fwi_ring;

typedef struct fwi_joint {
    fw_vec3 at;
    double radius; /* 0 for a point */
    double light;
    uint32_t last_tier; /* the simplest that has it */
} fwi_joint;

/* A tube through joints: a trunk, a branch or a log. */
typedef struct fwi_limb {
    const fwi_joint *joints;
    uint32_t joint_count;
    uint32_t sides[FW_MODEL_TIERS]; /* 0 leaves it out of a tier */
    fwi_paint paint;
    double ribs; /* how much darker and deeper every other edge is, in the full tier */
} fwi_limb;

static inline fw_vec3 fwi_around(double degrees, double radius, double y)
{
    return (fw_vec3){radius * fwi_cos(degrees), y, radius * fwi_sin(degrees)};
}

/* From -1 to 1. */
static inline double fwi_jitter(uint64_t dice, unsigned which)
{
    return 2.0 * fwi_die(dice, which) - 1;
}

/* Lights turn warm and shadows cool. */
fwi_paint fwi_lit(fwi_paint paint, double light);

/* The radius at which a regular polygon looks as wide as a circle of radius 1. */
double fwi_polygon_radius(uint32_t sides);

/* Returns its index. The normal may have any length, and zero gives flat faces. */
uint32_t fwi_sketch_vertex(fwi_sketch *s, fw_vec3 at, fw_vec3 normal, fwi_paint paint);

void fwi_sketch_triangle(fwi_sketch *s, uint32_t a, uint32_t b, uint32_t c);

/* A triangle that shows from both sides. */
void fwi_sketch_leaf(fwi_sketch *s, uint32_t a, uint32_t b, uint32_t c);

/* A flat triangle in one colour. */
void fwi_sketch_facet(fwi_sketch *s, fw_vec3 a, fw_vec3 b, fw_vec3 c, fwi_paint paint);

/* Joins the last `count` vertices to the ring below, if that has any, and returns them. */
fwi_ring fwi_sketch_ring(fwi_sketch *s, fwi_ring below, uint32_t count);

/* Closes a ring from below. */
void fwi_sketch_floor(fwi_sketch *s, fwi_ring ring);

void fwi_sketch_limb(fwi_sketch *s, const fwi_limb *limb);

#endif
