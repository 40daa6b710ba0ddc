/* Where trees stand. Each square of a grid decides for itself, so any area can be listed alone. */
#ifndef FWI_TREES_H
#define FWI_TREES_H

#include "base/maths.h"
#include "world/world.h"

/* The two highest bits of an id tell where the tree comes from. */
#define FWI_ID_SCATTERED (UINT64_C(0) << 62)
#define FWI_ID_FIXTURE (UINT64_C(1) << 62) /* undergrowth and props; the rest is a hash */
#define FWI_ID_LISTED (UINT64_C(2) << 62)
#define FWI_ID_PLANTED (UINT64_C(3) << 62)
#define FWI_ID_KIND FWI_ID_PLANTED

static inline bool fwi_id_is_fixture(uint64_t id)
{
    return (id & FWI_ID_KIND) == FWI_ID_FIXTURE;
}

/* The generated ground under a trunk. */
typedef struct fwi_footing {
    fw_vec3 foot;
    float height, gradient;
    float fertility;
    uint8_t biome; /* as in fwi_column; 0 on smooth ground */
    bool on_block; /* the foot is the middle of a block's top face, and is not sunk */
} fwi_footing;

/* False if the host's terrain callback failed. */
FWI_MUST_CHECK bool fwi_footing_at(const fw_world *world, double x, double z, fwi_footing *out);

/* The same for many places, at a fraction of the cost for each. It ignores their heights. */
FWI_MUST_CHECK bool fwi_footings_at(const fw_world *world, const fw_vec3 *places, uint32_t count,
                                    fwi_footing *out);

typedef struct fwi_tree {
    fw_tree tree;
    uint32_t species;
    float brightness;                     /* a factor on its colours, for variety */
    float lift;                           /* of its foot, over where the ground would put it */
    float ground_height, ground_gradient; /* as generated */
} fwi_tree;

/* `from` is as fwi_listed_tree() gives it. */
fwi_tree fwi_tree_make(const fw_world *world, uint64_t id, const fw_listed_tree *from,
                       const fwi_footing *ground);

typedef bool (*fwi_tree_visitor)(void *user, const fwi_tree *tree);

static inline bool fwi_region_has(fw_region region, double x, double z)
{
    return x >= region.x0 && x < region.x1 && z >= region.z0 && z < region.z1;
}

typedef enum fwi_visit {
    FWI_VISIT_COMPLETE,
    FWI_VISIT_STOPPED, /* the visitor returned false */
    FWI_VISIT_FAILED   /* the host's terrain callback failed, so trees may be missing */
} fwi_visit;

/* Visits every tree of a stand whose foot is in `region`. */
FWI_MUST_CHECK fwi_visit fwi_trees_visit(const fw_world *world, uint32_t stand, fw_region region,
                                         fwi_tree_visitor visit, void *user);

/* A small region that holds the tree, if there is one of that id. */
bool fwi_tree_locate(const fw_world *world, uint64_t id, fw_region *out);

fw_result fwi_tree_find(const fw_world *world, uint64_t id, fwi_tree *out, fw_error *error);

/* True if no tree of the stand can be anywhere. */
bool fwi_stand_is_empty(const fw_world *world, uint32_t stand);

/* In scatter.c. Visits only the trees that the squares give, and ignores the edits. */
FWI_MUST_CHECK fwi_visit fwi_trees_scatter(const fw_world *world, uint32_t stand, fw_region region,
                                           fwi_tree_visitor visit, void *user);

static inline bool fwi_species_suits(const fwi_species *species, float height, float gradient)
{
    return height >= species->lowest && height <= species->highest &&
           gradient >= species->min_gradient && gradient <= species->max_gradient;
}

/* In sites.c. The first is FWI_VISIT_STOPPED if a site covers the place. */
fwi_visit fwi_sites_cover(const fw_world *world, double x, double z);
fwi_visit fwi_sites_visit_props(const fw_world *world, fw_region region, fwi_tree_visitor visit,
                                void *user);

/* The part of a region within the bounds. It has no area if they do not meet. */
static inline fw_region fwi_region_within(fw_region region, fw_region bounds)
{
    const double x0 = fwi_clamp(region.x0, bounds.x0, bounds.x1),
                 z0 = fwi_clamp(region.z0, bounds.z0, bounds.z1);
    return (fw_region){x0, z0, fwi_clamp(region.x1, x0, bounds.x1),
                       fwi_clamp(region.z1, z0, bounds.z1)};
}

/* How many squares of a grid the region may touch, even if it has no width. */
static inline double fwi_squares_in(fw_region region, double spacing)
{
    return ((region.x1 - region.x0) / spacing + 1) * ((region.z1 - region.z0) / spacing + 1);
}

#endif
