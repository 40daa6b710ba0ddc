/* Joins the trees of every origin, with the edits, and lists them. */
#include "world/flora/trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"
#include "world/materials/surface.h"

fwi_tree fwi_tree_make(const fw_world *world, uint64_t id, const fw_listed_tree *from,
                       const fwi_footing *ground)
{
    const fwi_species *species = &world->flora->species[from->species];
    const double lift = ground->on_block ? floor(from->y.height + 0.5) : from->y.height;
    const double scale = species->desc->voxels ? 1 : from->scale;
    return (fwi_tree){
        {.id = id,
         .species = from->alias ? world->flora->listed.aliases.entries[from->alias - 1].name
                                : species->desc->name,
         .position = {ground->foot.x, ground->foot.y + lift, ground->foot.z},
         .yaw = from->yaw,
         .scale = scale,
         .height = species->height * scale,
         .trunk_radius = species->desc->passable ? 0 : species->desc->trunk_radius * scale,
         .fixture = fwi_id_is_fixture(id),
         .look = species->desc->name},
        from->species,
        0.86f + 0.28f * fwi_die(fwi_mix(id), 0),
        (float)lift,
        ground->height,
        ground->gradient};
}

typedef struct gathering {
    const fw_world *world;
    fw_region region;
    fwi_tree_visitor visit;
    void *user;
    fwi_fellings fellings;
    fwi_bareness bareness; /* for undergrowth */
    bool reshaped;         /* the ground in the region may have been edited */
    bool flooded;          /* an edit may have put a lake there */
    bool failed;           /* the host's terrain callback failed */
} gathering;

/* What stands in a lake that an edit made is gone until that is drained, unless it was planted. */
static bool is_drowned(const gathering *g, const fwi_tree *tree)
{
    if (!g->flooded || (tree->tree.id & FWI_ID_KIND) == FWI_ID_PLANTED)
        return false;
    const fw_vec3 foot = tree->tree.position;
    float level = -INFINITY;
    fwi_lakes_apply(g->world, &(fw_axis){foot.x, g->world->cell_x, 0, 1},
                    &(fw_axis){foot.z, g->world->cell_z, 0, 1}, &level, NULL, NULL);
    return level > foot.y + FWI_TREE_SINK;
}

/* So is a tree whose ground has been lowered into a generated river or lake. */
static bool is_sunk(gathering *g, const fwi_tree *tree, const fwi_tree *moved)
{
    const fw_vec3 foot = moved->tree.position;
    if (!g->world->generator->ops->land || !(foot.y < tree->tree.position.y - 1e-3) ||
        (tree->tree.id & FWI_ID_KIND) == FWI_ID_PLANTED)
        return false;
    fw_water water;
    g->failed = !fwi_water_at(g->world, foot.x, foot.z, &water);
    return water.kind > FW_WATER_SEA && water.level > foot.y + FWI_TREE_SINK;
}

/* Where trees grow depends on the generated ground alone, but they stand on the edited one. */
static bool pass_on(void *user, const fwi_tree *tree)
{
    gathering *g = user;
    if (!g->reshaped)
        return is_drowned(g, tree) || g->visit(g->user, tree);
    fwi_tree moved = *tree;
    fw_vec3 *foot = &moved.tree.position;
    const double ground = fwi_ground_at(g->world, foot->x, foot->z).height;
    foot->y = ground - FWI_TREE_SINK + tree->lift;
    g->failed = isnan(ground);
    const bool is_gone = !g->failed && (is_drowned(g, &moved) || is_sunk(g, tree, &moved));
    return !g->failed && (is_gone || g->visit(g->user, &moved));
}

static bool pass_standing(void *user, const fwi_tree *tree)
{
    gathering *g = user;
    return fwi_fellings_have(g->world->edits, &g->fellings, &tree->tree) || pass_on(g, tree);
}

static bool pass_uncleared(void *user, const fwi_tree *plant)
{
    gathering *g = user;
    const bool is_cleared = fwi_bareness_clears(&g->bareness, plant);
    g->failed = g->bareness.failed;
    return !g->failed && (is_cleared || pass_on(g, plant));
}

static bool pass_placed(void *user, uint64_t id, const fw_listed_tree *from)
{
    gathering *g = user;
    const bool blocks = fwi_is_blocks(g->world), planted = (id & FWI_ID_KIND) == FWI_ID_PLANTED;
    const double x = blocks ? floor(from->x) + 0.5 : from->x,
                 z = blocks ? floor(from->z) + 0.5 : from->z;
    if (!fwi_region_has(g->region, x, z))
        return true;
    fwi_footing ground;
    g->failed = !fwi_footing_at(g->world, x, z, &ground);
    if (g->failed)
        return false;
    fw_listed_tree placed = *from;
    placed.y.height -= planted && blocks ? ground.foot.y : 0;
    const fwi_tree tree = fwi_tree_make(g->world, id, &placed, &ground);
    return planted ? pass_on(g, &tree) : pass_standing(g, &tree);
}

static bool pass_plot(void *user, const fwi_plot *plot)
{
    gathering *g = user;
    for (uint32_t i = plot->first; i < plot[1].first; i++) {
        const fw_listed_tree tree = fwi_listed_tree(&g->world->flora->listed, plot, i);
        if (!pass_placed(g, FWI_ID_LISTED | i, &tree))
            return false;
    }
    return true;
}

static fwi_visit visit_every_origin(gathering *g)
{
    const fw_world *world = g->world;
    const fwi_visit scattered = fwi_trees_scatter(world, 0, g->region, pass_standing, g);
    if (scattered != FWI_VISIT_COMPLETE)
        return scattered;
    if (!fwi_listed_plots(&world->flora->listed, g->region, pass_plot, g) ||
        !fwi_plantings_visit(world->edits, g->region, pass_placed, g))
        return FWI_VISIT_STOPPED;
    return fwi_sites_visit_props(world, g->region, pass_on, g);
}

fwi_visit fwi_trees_visit(const fw_world *world, uint32_t stand, fw_region region,
                          fwi_tree_visitor visit, void *user)
{
    gathering g = {world,
                   region,
                   visit,
                   user,
                   .reshaped = fwi_relief_touches(world, region),
                   .flooded = fwi_lakes_touch(world, region)};
    fwi_visit outcome;
    if (stand) {
        g.bareness = fwi_bareness_begin(world, g.reshaped);
        outcome = fwi_trees_scatter(world, stand, region, pass_uncleared, &g);
        fwi_paint_end(&g.bareness.paint);
    } else {
        outcome = visit_every_origin(&g);
        fwi_fellings_end(world->edits, &g.fellings);
    }
    return g.failed ? FWI_VISIT_FAILED : outcome;
}

bool fwi_stand_is_empty(const fw_world *world, uint32_t stand)
{
    const fwi_flora *flora = world->flora;
    return world->desc->trees.density == 0 &&
           (stand || !(flora->listed.count || world->desc->trees.site_count ||
                       fwi_plantings_any(world->edits)));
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
        world->desc->trees.density > 0 ? world->flora->stands[stand].spacing : (double)INFINITY;
    for (uint32_t i = 0; !stand && i < world->desc->trees.site_count; i++)
        spacing = fwi_min(spacing, world->desc->trees.sites[i].spacing);
    const double squares = fwi_squares_in(fwi_region_within(region, world->bounds), spacing);
    if (squares > 0x1p32)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the region holds %.3g tree squares; the limit for one query is 2^32",
                        squares);
    const fwi_visit outcome = fwi_trees_visit(world, stand, region, list_tree, list);
    if (outcome == FWI_VISIT_FAILED)
        return FWI_GENERATOR_FAILED(world, error);
    list->stopped = outcome == FWI_VISIT_STOPPED;
    return fwi_edits_fault(world->edits, region, error);
}

fw_result fw_world_trees(const fw_world *world, fw_region region, fw_tree_visitor visit, void *user,
                         fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result = list_stand(fwi_snapshot_take(world, &snapshot), 0, region,
                                        &(listing){visit, user, false}, error);
    fwi_snapshot_release(&snapshot);
    return result;
}

static fw_result list_undergrowth(const fw_world *world, fw_region region, fw_tree_visitor visit,
                                  void *user, fw_error *error)
{
    fw_result result = fwi_check_region(region, error);
    listing list = {visit, user, false};
    for (uint32_t stand = 1; !result && !list.stopped && stand < world->flora->stand_count; stand++)
        result = list_stand(world, stand, region, &list, error);
    return result;
}

fw_result fw_world_undergrowth(const fw_world *world, fw_region region, fw_tree_visitor visit,
                               void *user, fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_snapshot snapshot;
    const fw_result result =
        list_undergrowth(fwi_snapshot_take(world, &snapshot), region, visit, user, error);
    fwi_snapshot_release(&snapshot);
    return result;
}

bool fwi_tree_locate(const fw_world *world, uint64_t id, fw_region *out)
{
    const fwi_flora *flora = world->flora;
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
    } else if (kind != FWI_ID_PLANTED || !fwi_plantings_find(world->edits, id, &at)) {
        return false;
    }
    *out = (fw_region){at.x - 1, at.z - 1, at.x + side + 1, at.z + side + 1};
    return fabs(at.x) <= FW_MAX_COORDINATE + side && fabs(at.z) <= FW_MAX_COORDINATE + side;
}

static bool is_another(void *user, const fwi_tree *found)
{
    fwi_tree *sought = user;
    if (found->tree.id != sought->tree.id)
        return true;
    *sought = *found;
    return false;
}

fw_result fwi_tree_find(const fw_world *world, uint64_t id, fwi_tree *out, fw_error *error)
{
    fw_region region;
    *out = (fwi_tree){.tree.id = id};
    const fwi_visit outcome = fwi_tree_locate(world, id, &region)
                                  ? fwi_trees_visit(world, 0, region, is_another, out)
                                  : FWI_VISIT_COMPLETE;
    if (outcome == FWI_VISIT_FAILED)
        return FWI_GENERATOR_FAILED(world, error);
    if (outcome == FWI_VISIT_STOPPED)
        return fwi_edits_fault(world->edits, region, error);
    const fw_result result = fwi_plantings_fault(world->edits, id, error);
    if (result != FW_OK)
        return result;
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no tree with the id %016llx is standing",
                    (unsigned long long)id);
}

fw_result fw_world_tree(const fw_world *world, uint64_t id, fw_tree *out_tree, fw_error *error)
{
    *out_tree = (fw_tree){0};
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_tree found;
    fwi_snapshot snapshot;
    const fw_result result = fwi_tree_find(fwi_snapshot_take(world, &snapshot), id, &found, error);
    fwi_snapshot_release(&snapshot);
    if (result == FW_OK)
        *out_tree = found.tree;
    return result;
}

const fw_model *fw_world_model(const fw_world *world, const char *species)
{
    if (!world || !species || world->flora->model_count == 0)
        return NULL;
    const fwi_flora *flora = world->flora;
    uint32_t number = fwi_flora_find(flora, species);
    if (number == FW_MAX_SPECIES) {
        const fw_species_alias *alias = fwi_aliases_find(&flora->listed.aliases, species);
        if (!alias)
            return NULL;
        number = alias->species;
    }
    return &flora->models[flora->species[number].model]->shown;
}
