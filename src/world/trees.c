/* Joins the trees of every origin, and lists, fells and plants them. */
#include "world/trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks.h"
#include "world/ground.h"

fwi_footing fwi_footing_at(const fw_world *world, double x, double z)
{
    if (!fwi_is_blocks(world)) {
        const fwi_surface at = fwi_ground_at(world, x, z);
        return (fwi_footing){{x, at.height - FWI_TREE_SINK, z},
                             (float)at.height,
                             (float)sqrt(at.dx * at.dx + at.dz * at.dz),
                             1,
                             FW_AIR};
    }
    const int64_t i = fwi_floor(x), k = fwi_floor(z);
    fwi_site site;
    fwi_sites_sample(world, &(fwi_cells){{i, 0, k}, {i + 1, 1, k + 1}, 0}, &site);
    const double top = (double)(fwi_floor(site.height) + world->blocks.base);
    return (fwi_footing){{(double)i + 0.5, top, (double)k + 0.5},
                         site.metres,
                         site.gradient,
                         fwi_site_is_hollow(world, &site, i, k) ? 0 : site.fertility,
                         site.surface};
}

fwi_tree fwi_tree_make(const fw_world *world, uint64_t id, const fw_listed_tree *from,
                       const fwi_footing *ground)
{
    const fwi_species *species = &world->flora.species[from->species];
    const double lift = ground->surface ? floor(from->y.height + 0.5) : from->y.height;
    const double scale = species->desc->voxels ? 1 : from->scale;
    return (fwi_tree){
        {.id = id,
         .species = species->desc->name,
         .position = {ground->foot.x, ground->foot.y + lift, ground->foot.z},
         .yaw = from->yaw,
         .scale = scale,
         .height = species->height * scale,
         .trunk_radius = species->desc->passable ? 0 : species->desc->trunk_radius * scale},
        from->species,
        0.86f + 0.28f * fwi_die(fwi_mix(id), 0),
        (float)lift};
}

typedef struct gathering {
    const fw_world *world;
    fw_region region;
    fwi_tree_visitor visit;
    void *user;
} gathering;

static bool pass_standing(void *user, const fwi_tree *tree)
{
    const gathering *g = user;
    return fwi_plantings_felled(g->world->flora.plantings, tree->tree.id) ||
           g->visit(g->user, tree);
}

static bool pass_placed(gathering *g, uint64_t id, const fw_listed_tree *from)
{
    const bool blocks = fwi_is_blocks(g->world);
    const double x = blocks ? floor(from->x) + 0.5 : from->x,
                 z = blocks ? floor(from->z) + 0.5 : from->z;
    if (!fwi_region_has(g->region, x, z))
        return true;
    const fwi_footing ground = fwi_footing_at(g->world, x, z);
    const fwi_tree tree = fwi_tree_make(g->world, id, from, &ground);
    return pass_standing(g, &tree);
}

static bool pass_plot(void *user, const fwi_plot *plot)
{
    gathering *g = user;
    for (uint32_t i = plot->first; i < plot[1].first; i++) {
        const fw_listed_tree tree = fwi_listed_tree(&g->world->flora.listed, plot, i);
        if (!pass_placed(g, FWI_ID_LISTED | i, &tree))
            return false;
    }
    return true;
}

static bool pass_planted(void *user, uint32_t number, const fw_listed_tree *tree)
{
    return pass_placed(user, FWI_ID_PLANTED | number, tree);
}

bool fwi_trees_visit(const fw_world *world, uint32_t stand, fw_region region,
                     fwi_tree_visitor visit, void *user)
{
    gathering g = {world, region, visit, user};
    if (stand)
        return fwi_trees_scatter(world, stand, region, visit, user);
    return fwi_trees_scatter(world, 0, region, pass_standing, &g) &&
           fwi_listed_plots(&world->flora.listed, region, pass_plot, &g) &&
           fwi_plantings_visit(world->flora.plantings, region, pass_planted, &g) &&
           fwi_clearings_props(world, region, visit, user);
}

bool fwi_stand_is_empty(const fw_world *world, uint32_t stand)
{
    const fwi_flora *flora = &world->flora;
    return world->desc.trees.density == 0 &&
           (stand || !(flora->listed.count || world->desc.trees.site_count ||
                       fwi_plantings_count(flora->plantings)));
}

typedef struct listing {
    fw_tree_visitor visit;
    void *user;
    bool stopped;
} listing;

static bool list_tree(void *user, const fwi_tree *found)
{
    const listing *list = user;
    return list->visit(list->user, &found->tree);
}

static fw_result list_stand(const fw_world *world, uint32_t stand, fw_region region, listing *list,
                            fw_error *error)
{
    const fw_result result = fwi_check_region(region, error);
    if (result != FW_OK)
        return result;

    double spacing =
        world->desc.trees.density > 0 ? world->flora.stands[stand].spacing : (double)INFINITY;
    for (uint32_t i = 0; !stand && i < world->desc.trees.site_count; i++)
        spacing = fwi_min(spacing, world->desc.trees.sites[i].spacing);
    const double squares = fwi_squares_in(fwi_region_within(region, world->bounds), spacing);
    if (squares > 0x1p32)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the region holds %.3g tree squares; the limit for one query is 2^32",
                        squares);
    list->stopped = !fwi_trees_visit(world, stand, region, list_tree, list);
    return FW_OK;
}

fw_result fw_world_trees(const fw_world *world, fw_region region, fw_tree_visitor visit, void *user,
                         fw_error *error)
{
    return list_stand(world, 0, region, &(listing){visit, user, false}, error);
}

fw_result fw_world_undergrowth(const fw_world *world, fw_region region, fw_tree_visitor visit,
                               void *user, fw_error *error)
{
    fw_result result = fwi_check_region(region, error);
    listing list = {visit, user, false};
    for (uint32_t stand = 1; !result && !list.stopped && stand < world->flora.stand_count; stand++)
        result = list_stand(world, stand, region, &list, error);
    return result;
}

/* A small region that holds the tree, if there is one of that id. */
static bool locate(const fw_world *world, uint64_t id, fw_region *out)
{
    const fwi_flora *flora = &world->flora;
    const uint64_t kind = id & FWI_ID_KIND, number = id & ~FWI_ID_KIND;
    double side = 0;
    fw_listed_tree at = {0};
    if (kind == FWI_ID_SCATTERED) {
        side = flora->stands[0].spacing;
        at.x = ((double)(number >> 31) - (1 << 30)) * side;
        at.z = ((double)(number & INT32_MAX) - (1 << 30)) * side;
    } else if (kind == FWI_ID_LISTED && number < flora->listed.count) {
        at = fwi_listed_tree(&flora->listed, fwi_listed_plot_of(&flora->listed, (uint32_t)number),
                             (uint32_t)number);
    } else if (kind == FWI_ID_PLANTED && number < fwi_plantings_count(flora->plantings)) {
        at = fwi_plantings_at(flora->plantings, (uint32_t)number).tree;
    } else {
        return false;
    }
    *out = (fw_region){at.x - 1, at.z - 1, at.x + side + 1, at.z + side + 1};
    return true;
}

static bool is_another(void *user, const fwi_tree *found)
{
    fw_tree *sought = user;
    if (found->tree.id == sought->id)
        *sought = found->tree;
    return found->tree.id != sought->id;
}

fw_result fw_world_fell(fw_world *world, uint64_t id, fw_error *error)
{
    fw_region region;
    fw_tree tree = {.id = id};
    if ((id & FWI_ID_KIND) == FWI_ID_FIXTURE)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%016llx is undergrowth or a prop, which cannot be felled",
                        (unsigned long long)id);
    if (!locate(world, id, &region) || fwi_trees_visit(world, 0, region, is_another, &tree))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no tree with the id %016llx is standing",
                        (unsigned long long)id);
    const fwi_tree_change change = {
        {tree.position.x, tree.position.z, .y = {true, tree.position.y}}, id, false};
    return fwi_plantings_add(world->flora.plantings, &change, &(uint32_t){0})
               ? FW_OK
               : FWI_NO_MEMORY(error, "the felling");
}

fw_result fw_world_plant(fw_world *world, const fw_sapling *sapling, uint64_t *out_id,
                         fw_error *error)
{
    const uint32_t species = sapling->species ? fwi_flora_find(&world->flora, sapling->species) : 0;
    if (species == FW_MAX_SPECIES)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "there is no species \"%.80s\"",
                        sapling->species);
    const double most = world->flora.species[species].desc->max_scale;
    const double scale = sapling->scale == 0 ? fwi_min(1, most) : sapling->scale;
    if (!fwi_in_range((fw_vec3){sapling->x, sapling->yaw, sapling->z}) ||
        !(scale >= 0.1 && scale <= most))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "a tree must stand within %g m of the origin, at a scale from 0.1 to its species' %g",
            FW_MAX_COORDINATE, most);
    if (fwi_has_block_source(world))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no tree grows on a host's own blocks");
    const double yaw = sapling->yaw - 360 * floor(sapling->yaw / 360);
    uint32_t number;
    if (!fwi_plantings_add(
            world->flora.plantings,
            &(fwi_tree_change){{sapling->x, sapling->z, {0}, species, yaw, scale}, 0, true},
            &number))
        return FWI_NO_MEMORY(error, "the tree");
    if (out_id)
        *out_id = FWI_ID_PLANTED | number;
    return FW_OK;
}
