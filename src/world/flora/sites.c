/* Sites: seeded clearings, and the props in them. Each lies wholly within its square. */
#include "world/flora/trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "gen/salts.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"

/* Places the site of square `i`, `j` by its hash alone. False if the square has none. */
static bool roll(const fw_world *world, uint32_t kind, int64_t i, int64_t j, fw_site *out)
{
    const fw_site_desc *desc = &world->desc->trees.sites[kind];
    const uint64_t dice =
        fwi_hash_cell(fwi_hash_text(fwi_hash(world->desc->seed, FWI_SALT_SITE), desc->name), i, j);
    const double span = desc->spacing - 2 * desc->radius;
    *out = (fw_site){
        .id = fwi_mix(dice),
        .kind = desc->name,
        .position = {(double)i * desc->spacing + desc->radius + span * fwi_die(dice, 1), 0,
                     (double)j * desc->spacing + desc->radius + span * fwi_die(dice, 2)},
        .radius = desc->radius};
    return fwi_die(dice, 0) < desc->chance;
}

static bool is_within_bounds(const fw_world *world, const fw_site *site)
{
    const fw_region b = world->bounds;
    const double r = site->radius;
    return fwi_region_has((fw_region){b.x0 + r, b.z0 + r, b.x1 - r, b.z1 - r}, site->position.x,
                          site->position.z);
}

/* Sets the site's height. False if the ground does not suit it. */
static bool settle(const fw_world *world, uint32_t kind, fwi_footing ground, fw_site *site)
{
    const double r = site->radius, slope = world->desc->trees.sites[kind].max_slope;
    site->position.y = ground.foot.y + (ground.on_block ? 0 : FWI_TREE_SINK);
    return ground.fertility > 0 && ground.gradient * fwi_cos(slope) <= fwi_sin(slope) &&
           ground.height >= world->flora->belt.lowest + 1 + 0.6 * r * ground.gradient &&
           ground.height <= world->flora->belt.highest;
}

/* FWI_VISIT_STOPPED if a river or a lake reaches into the site. */
static fwi_visit check_dry(const fwi_generator *generator, const fw_site *site)
{
    enum { RIM = 12 };
    if (!generator->ops->land_at)
        return FWI_VISIT_COMPLETE;
    fwi_points points;
    for (uint32_t n = 0; n <= RIM; n++) {
        const double reach = n ? site->radius : 0;
        points.x.at[n] = site->position.x + reach * fwi_sin(360.0 * n / RIM);
        points.z.at[n] = site->position.z + reach * fwi_cos(360.0 * n / RIM);
    }
    fwi_points_finish(&points, RIM + 1);
    float heights[FWI_MOST_POINTS], water[FWI_MOST_POINTS], banks[FWI_MOST_POINTS];
    if (!generator->ops->land_at(generator, &points,
                                 &(fwi_land){.heights = heights, .water = water, .banks = banks}))
        return FWI_VISIT_FAILED;
    bool is_dry = banks[0] >= fwi_min(site->radius, FWI_FAR_FROM_BANKS);
    for (uint32_t n = 1; n <= RIM; n++)
        is_dry &= heights[n] > water[n];
    return is_dry ? FWI_VISIT_COMPLETE : FWI_VISIT_STOPPED;
}

/* Returns FWI_VISIT_COMPLETE to go on. */
typedef fwi_visit (*kind_visitor)(void *user, uint32_t kind, const fw_site *site);

/* Visits the sites that may reach into the region. */
static fwi_visit each_site(const fw_world *world, fw_region region, kind_visitor visit, void *user)
{
    for (uint32_t kind = 0; kind < world->desc->trees.site_count; kind++) {
        const double spacing = world->desc->trees.sites[kind].spacing,
                     r = world->desc->trees.sites[kind].radius + 1;
        const fw_region near = {region.x0 - r, region.z0 - r, region.x1 + r, region.z1 + r};
        for (int64_t j = fwi_floor(region.z0 / spacing); j <= fwi_floor(region.z1 / spacing); j++) {
            for (int64_t i = fwi_floor(region.x0 / spacing); i <= fwi_floor(region.x1 / spacing);
                 i++) {
                fw_site site;
                if (!roll(world, kind, i, j, &site) ||
                    !fwi_region_has(near, site.position.x, site.position.z) ||
                    !is_within_bounds(world, &site))
                    continue;
                fwi_footing ground;
                if (!fwi_footing_at(world, site.position.x, site.position.z, &ground))
                    return FWI_VISIT_FAILED;
                if (!settle(world, kind, ground, &site))
                    continue;
                const fwi_visit dry = check_dry(world->generator, &site);
                if (dry == FWI_VISIT_STOPPED)
                    continue;
                const fwi_visit outcome = dry == FWI_VISIT_FAILED ? dry : visit(user, kind, &site);
                if (outcome != FWI_VISIT_COMPLETE)
                    return outcome;
            }
        }
    }
    return FWI_VISIT_COMPLETE;
}

typedef struct listing {
    const fw_world *world;
    fw_region region;
    fw_site_visitor visit_site;
    fwi_tree_visitor visit_prop;
    void *user;
} listing;

static fwi_visit list_site(void *user, uint32_t kind, const fw_site *site)
{
    (void)kind;
    const listing *list = user;
    fw_site moved = *site;
    fw_vec3 *at = &moved.position;
    if (fwi_relief_touches(list->world, (fw_region){at->x, at->z, at->x, at->z})) {
        at->y = fw_world_height(list->world, at->x, at->z);
        if (isnan(at->y) && !fwi_ground_is_damaged(list->world, at->x, at->z))
            return FWI_VISIT_FAILED;
    }
    const bool go_on =
        !fwi_region_has(list->region, at->x, at->z) || list->visit_site(list->user, &moved);
    return go_on ? FWI_VISIT_COMPLETE : FWI_VISIT_STOPPED;
}

static fw_result list_sites(const fw_world *world, fw_region region, fw_site_visitor visit,
                            void *user, fw_error *error)
{
    const fw_result result = fwi_check_region(region, error);
    region = fwi_region_within(region, world->bounds);
    for (uint32_t kind = 0; result == FW_OK && kind < world->desc->trees.site_count; kind++) {
        const double spacing = world->desc->trees.sites[kind].spacing;
        if (fwi_squares_in(region, spacing) > 0x1p32)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "the region holds over 2^32 squares of the site %s",
                            world->desc->trees.sites[kind].name);
    }
    if (result != FW_OK)
        return result;
    const fwi_visit outcome =
        each_site(world, region, list_site, &(listing){world, region, visit, NULL, user});
    if (outcome == FWI_VISIT_FAILED)
        return FWI_GENERATOR_FAILED(world, error);
    const fwi_generator *generator = world->generator;
    return outcome == FWI_VISIT_COMPLETE && generator->ops->sites
               ? generator->ops->sites(generator, region, visit, user, error)
               : FW_OK;
}

fw_result fw_world_sites(const fw_world *world, fw_region region, fw_site_visitor visit, void *user,
                         fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result =
        list_sites(fwi_snapshot_take(world, &snapshot), region, visit, user, error);
    fwi_snapshot_release(&snapshot);
    return result;
}

static fwi_visit stop_if_inside(void *user, uint32_t kind, const fw_site *site)
{
    (void)kind;
    const double *at = user, x = at[0] - site->position.x, z = at[1] - site->position.z;
    return x * x + z * z >= site->radius * site->radius ? FWI_VISIT_COMPLETE : FWI_VISIT_STOPPED;
}

fwi_visit fwi_sites_cover(const fw_world *world, double x, double z)
{
    return each_site(world, (fw_region){x, z, x, z}, stop_if_inside, (double[]){x, z});
}

static fwi_visit list_props(void *user, uint32_t kind, const fw_site *site)
{
    const listing *list = user;
    const fw_world *world = list->world;
    const uint32_t count = world->desc->trees.sites[kind].ring_count;
    for (uint32_t n = 0; n <= count; n++) {
        const uint32_t species =
            n ? world->flora->props[kind].ring : world->flora->props[kind].centre;
        const uint64_t dice = fwi_hash(site->id, n);
        const double angle = 360 * (fwi_die(site->id, 0) + (n + 0.3 * fwi_die(dice, 0)) / count);
        const double reach = n ? site->radius * (0.4 + 0.15 * fwi_die(dice, 1)) : 0;
        if (species == FW_MAX_SPECIES)
            continue;
        /* At a yaw of 0 a prop faces north, so the prop at that angle stands in the south. */
        fwi_footing ground;
        if (!fwi_footing_at(world, site->position.x - fwi_sin(angle) * reach,
                            site->position.z + fwi_cos(angle) * reach, &ground))
            return FWI_VISIT_FAILED;
        const fw_listed_tree from = {
            .species = species,
            .yaw = angle - 360 * floor(angle / 360),
            .scale = fwi_min(1, world->flora->species[species].desc->max_scale)};
        const fwi_tree prop = fwi_tree_make(world, FWI_ID_FIXTURE | dice >> 2, &from, &ground);
        if (fwi_region_has(list->region, ground.foot.x, ground.foot.z) &&
            !list->visit_prop(list->user, &prop))
            return FWI_VISIT_STOPPED;
    }
    return FWI_VISIT_COMPLETE;
}

fwi_visit fwi_sites_visit_props(const fw_world *world, fw_region region, fwi_tree_visitor visit,
                                void *user)
{
    const fw_region b = world->bounds;
    const fw_region within = {fwi_max(region.x0, b.x0), fwi_max(region.z0, b.z0),
                              fwi_min(region.x1, b.x1), fwi_min(region.z1, b.z1)};
    return each_site(world, within, list_props, &(listing){world, region, NULL, visit, user});
}
