/*
 * A world's insides. Only the edits and the props change after fw_world_create(). The struct is a
 * small handle to the large parts, so that a snapshot can hold a copy of it.
 */
#ifndef FWI_WORLD_H
#define FWI_WORLD_H

#include <farwood/world.h>

#include "base/regions.h"
#include "gen/generator.h"
#include "world/blocks/registry.h"
#include "world/edits/edits.h"
#include "world/flora/flora.h"

struct fw_world {
    fw_world_desc *desc;
    bool simd;
    bool bounded;
    fw_region bounds;
    double cell_x, cell_z; /* of the finest mesh, whose corners are their multiples */

    fwi_generator *generator;
    fwi_registry *registry; /* empty for smooth ground */
    fwi_flora *flora;
    struct fwi_material_table *materials;
    uint32_t placeholder_blocks, placeholder_species; /* the last so many of `desc` */
    fwi_edits *edits;
    struct fw_props *props;
    struct fwi_footprint_cache *footprints; /* this and the next are NULL for smooth ground */
    struct fwi_derived_cache *derived;
    struct fwi_lifetime *lifetime;
    struct fwi_areas *areas; /* of its views, if its edits come from a server; else NULL */
};

/* The height at which the cells of a block world start counting; 0 for smooth ground. */
static inline int32_t fwi_blocks_base(const fw_world *world)
{
    return world->generator->base;
}

/* These stand for the generator's calls, which may be NULL. */

static inline bool fwi_land_is_ready(const fw_world *world, fw_region region)
{
    const fwi_generator *generator = world->generator;
    return !generator->ops->is_ready || generator->ops->is_ready(generator, region);
}

/* Whether a height, a block or a light at that place can be had without solving a continent. */
static inline bool fwi_land_is_ready_at(const fw_world *world, fw_vec3 place)
{
    return !world->generator->ops->is_ready ||
           fwi_land_is_ready(world, fwi_square_around(place, FWI_QUERY_REACH));
}

static inline bool fwi_land_prepare(const fw_world *world, fw_region region)
{
    const fwi_generator *generator = world->generator;
    return !generator->ops->prepare || generator->ops->prepare(generator, region);
}

static inline void fwi_land_set_hold(const fw_world *world, fwi_land_hold *hold,
                                     const fw_region *region)
{
    if (world->generator->ops->hold)
        world->generator->ops->hold(world->generator, hold, region);
}

/* fwi_check_region(), with a bound on the continents that sampling all of it would solve. */
fw_result fwi_check_mapped_region(const fw_world *world, fw_region region, fw_error *error);

/* How far out a fingerprint samples. Each continent that it met would have to be solved. */
static inline double fwi_fingerprint_reach(const fw_world *world)
{
    return world->generator->ops->prepare ? 4000 : FW_MAX_COORDINATE;
}

/*
 * fw_world_create(), if `stored` is NULL. Otherwise `desc` once came out of a world, so its models
 * are fitted already, and `stored` has its list, which may be empty: see fwi_listed_adopt().
 */
fw_result fwi_world_create(const fw_world_desc *desc, fwi_listed_trees *stored,
                           fw_world **out_world, fw_error *error);

/* What a public call returns when it is given no world. */
#define FWI_NO_WORLD(error) FWI_NULL_HANDLE(error, "the world")

/* Fails unless the corners are in range and in order. */
fw_result fwi_check_region(fw_region region, fw_error *error);

#endif
