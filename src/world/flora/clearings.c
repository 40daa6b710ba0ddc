/* Sites: seeded clearings, and the props in them. Each lies wholly within its square. */
#include "world/flora/trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"

/* From the dice alone; false if they give none. */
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

/* Sets its height; false if the ground does not suit it. */
static bool settle(const fw_world *world, uint32_t kind, fw_site *site)
{
    const fw_vec3 at = site->position;
    const fw_region b = world->bounds;
    const double r = site->radius, slope = world->desc->trees.sites[kind].max_slope;
    if (world->desc->blocks.source.blocks ||
        !fwi_region_has((fw_region){b.x0 + r, b.z0 + r, b.x1 - r, b.z1 - r}, at.x, at.z))
        return false;
    const fwi_footing ground = fwi_footing_at(world, at.x, at.z);
    site->position.y = ground.foot.y + (ground.surface ? 0 : FWI_TREE_SINK);
    return ground.fertility > 0 && ground.gradient * fwi_cos(slope) <= fwi_sin(slope) &&
           ground.height >= world->flora->belt.lowest + 1 + 0.6 * r * ground.gradient &&
           ground.height <= world->flora->belt.highest;
}

typedef bool (*kind_visitor)(void *user, uint32_t kind, const fw_site *site);

/* Those that may reach into the region. */
static bool each_site(const fw_world *world, fw_region region, kind_visitor visit, void *user)
{
    for (uint32_t kind = 0; kind < world->desc->trees.site_count; kind++) {
        const double spacing = world->desc->trees.sites[kind].spacing,
                     r = world->desc->trees.sites[kind].radius + 1;
        const fw_region near = {region.x0 - r, region.z0 - r, region.x1 + r, region.z1 + r};
        for (int64_t j = fwi_floor(region.z0 / spacing); j <= fwi_floor(region.z1 / spacing); j++) {
            for (int64_t i = fwi_floor(region.x0 / spacing); i <= fwi_floor(region.x1 / spacing);
                 i++) {
                fw_site site;
                if (roll(world, kind, i, j, &site) &&
                    fwi_region_has(near, site.position.x, site.position.z) &&
                    settle(world, kind, &site) && !visit(user, kind, &site))
                    return false;
            }
        }
    }
    return true;
}

typedef struct listing {
    const fw_world *world;
    fw_region region;
    fw_site_visitor visit_site;
    fwi_tree_visitor visit_prop;
    void *user;
} listing;

static bool list_site(void *user, uint32_t kind, const fw_site *site)
{
    (void)kind;
    const listing *list = user;
    fw_site moved = *site;
    fw_vec3 *at = &moved.position;
    if (fwi_relief_touches(list->world, (fw_region){at->x, at->z, at->x, at->z}))
        at->y = fw_world_height(list->world, at->x, at->z);
    return !fwi_region_has(list->region, at->x, at->z) || list->visit_site(list->user, &moved);
}

fw_result fw_world_sites(const fw_world *world, fw_region region, fw_site_visitor visit, void *user,
                         fw_error *error)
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
    if (result == FW_OK)
        each_site(world, region, list_site, &(listing){world, region, visit, NULL, user});
    return result;
}

static bool is_outside(void *user, uint32_t kind, const fw_site *site)
{
    (void)kind;
    const double *at = user, x = at[0] - site->position.x, z = at[1] - site->position.z;
    return x * x + z * z >= site->radius * site->radius;
}

bool fwi_clearings_cover(const fw_world *world, double x, double z)
{
    return !each_site(world, (fw_region){x, z, x, z}, is_outside, (double[]){x, z});
}

static bool list_props(void *user, uint32_t kind, const fw_site *site)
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
        /* At a yaw of 0 a prop faces north, so that one stands in the south. */
        const fwi_footing ground = fwi_footing_at(world, site->position.x - fwi_sin(angle) * reach,
                                                  site->position.z + fwi_cos(angle) * reach);
        const fw_listed_tree from = {
            .species = species,
            .yaw = angle - 360 * floor(angle / 360),
            .scale = fwi_min(1, world->flora->species[species].desc->max_scale)};
        const fwi_tree prop = fwi_tree_make(world, FWI_ID_FIXTURE | dice >> 2, &from, &ground);
        if (fwi_region_has(list->region, ground.foot.x, ground.foot.z) &&
            !list->visit_prop(list->user, &prop))
            return false;
    }
    return true;
}

bool fwi_clearings_props(const fw_world *world, fw_region region, fwi_tree_visitor visit,
                         void *user)
{
    const fw_region b = world->bounds;
    const fw_region within = {fwi_max(region.x0, b.x0), fwi_max(region.z0, b.z0),
                              fwi_min(region.x1, b.x1), fwi_min(region.z1, b.z1)};
    return each_site(world, within, list_props, &(listing){world, region, NULL, visit, user});
}
