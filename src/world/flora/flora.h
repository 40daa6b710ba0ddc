/* A world's species, and the rules by which they grow. */
#ifndef FWI_FLORA_H
#define FWI_FLORA_H

#include <farwood/world.h>

#include "assets/model/model.h"
#include "world/flora/listed_trees.h"
#include "world/props/prop_mesh.h"

/* How far a trunk is sunk into smooth ground, so that no side of it floats on a slope. */
#define FWI_TREE_SINK 0.15

enum { FWI_MAX_VOXELS_SIDE = 512 };

/* The share of a tree's height that stops rays. */
#define FWI_TRUNK_HEIGHT 0.6

/*
 * Scatter and the canopy share this rule, so that far woods are painted as the trees that stand
 * there. It is a macro because one has scalars and the other vectors. Clamp its result to 0..1.
 */
#define FWI_VIGOUR(species, noise, altitude)                                                       \
    ((noise) * (species)->clumping + ((altitude)-0.5f) * (species)->climbing + 0.5f)
#define FWI_LEAST_VIGOUR 0.01f /* so that where all trees are weak, one still grows */

typedef struct fwi_species {
    const fw_species_desc *desc; /* with its defaults */
    fwi_shape shape;
    uint32_t model; /* its number in the flora; species may share one */
    uint32_t stand;
    float clumping, climbing;
    float lowest, highest, min_gradient, max_gradient;
    fw_noise clumps;
    float fitness[FW_MAX_BIOMES]; /* a factor on its density, for each biome */
    uint64_t biomes;              /* a bit for each in which that is not 0 */
    double height, radius;        /* at scale 1, as it is built: of its model, or in blocks */

    const struct fwi_block_form *form;
    uint16_t trunk_block, leaf_block;
    uint16_t far_block;           /* for its canopy; air if it makes none */
    uint16_t blocks[256];         /* for the colours of its voxels */
    const uint32_t *growth_ranks; /* the registry's */

    fw_collision collision; /* as chosen; never FW_COLLISION_AUTO on smooth ground */
    fwi_bounds box;         /* of its model, if that is solid as a box or a mesh */
    fw_prop_mesh *mesh;
} fwi_species;

/*
 * A stand is the plants that share one grid of squares. Stand 0 is the trees, and each other stand
 * is one species of undergrowth.
 */
typedef struct fwi_stand {
    double spacing;
    uint64_t seed;
    uint32_t species; /* for undergrowth */
} fwi_stand;

/* The largest size of any plant in a stand, in metres. */
typedef struct fwi_reach {
    double height, radius;
    double trunk; /* how far from its axis it is solid */
} fwi_reach;

/* `altitude` is `(height - from) * scale`: 0 at the lowest trees and 1 at the highest. */
typedef struct fwi_tree_belt {
    float from, scale;
    float lowest, highest, thinning;
} fwi_tree_belt;

typedef struct fwi_flora {
    fwi_species species[FW_MAX_SPECIES];
    fwi_model *models[FW_MAX_SPECIES]; /* none among blocks */
    fwi_stand stands[1 + FW_MAX_UNDERGROWTH];
    fwi_reach reaches[1 + FW_MAX_UNDERGROWTH];
    uint32_t species_count, model_count, stand_count;
    struct {
        uint32_t centre, ring; /* species, or FW_MAX_SPECIES for none */
    } props[FW_MAX_SITE_KINDS];

    double solid_reach; /* from the axis, of the species that are boxes or meshes; 0 with none */
    fwi_tree_belt belt;
    double max_gradient; /* rise over run */
    fwi_listed_trees listed;

    struct fwi_flora_arrays *arrays; /* what the description points to */
    bool restored;                   /* from a stored description */
} fwi_flora;

/*
 * Makes the world's description point at copies that the flora owns. Destroy the flora even on
 * failure.
 */
fw_result fwi_flora_init(fw_world *world, fwi_listed_trees *stored, fw_error *error);
void fwi_flora_destroy(fwi_flora *flora, const fw_allocator *allocator);

/* How far above the ground the top of a tree may be. */
static inline double fwi_flora_top(const fwi_flora *flora)
{
    return flora->reaches[0].height + flora->listed.highest_lift;
}

/* Finds a species by name. FW_MAX_SPECIES if there is none. */
uint32_t fwi_flora_find(const fwi_flora *flora, const char *name);

/* From 0 to 1: what the mask leaves of the chance at a place. */
float fwi_flora_mask(const fw_world *world, double x, double z);

uint64_t fwi_flora_hash(const fw_world *world, uint64_t hash);

/* In fitness.c. Call it once each species has its stand. */
fw_result fwi_flora_find_fitness(fw_world *world, fw_error *error);

/* In flora_desc.c. Checks the description's arrays, copies them, and fills in their defaults. */
fw_result fwi_flora_copy_desc(fw_world *world, fw_error *error);
double fwi_usual_trunk_radius(fwi_shape shape, double height);
bool fwi_shape_is_tree(fwi_shape shape); /* and not undergrowth or a prop */
void fwi_flora_free_arrays(struct fwi_flora_arrays *kept, const fw_allocator *allocator);

#endif
