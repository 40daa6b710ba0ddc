#include "world/trees.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks.h"
#include "world/builtin_blocks.h"
#include "world/ground.h"

enum { BLOCK = 16 }; /* squares a side that share one grid of noise */

fw_result fwi_trees_init(fw_world *world, fw_error *error)
{
    const fw_trees_desc *trees = &world->desc.trees;
    if (trees->min_scale > trees->max_scale)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "trees.min_scale (%g) is above trees.max_scale (%g)", trees->min_scale,
                        trees->max_scale);
    if (trees->min_chance > trees->max_chance)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "trees.min_chance (%g) is above trees.max_chance (%g)", trees->min_chance,
                        trees->max_chance);
    if (trees->lowest.enabled && trees->highest.enabled &&
        trees->lowest.height > trees->highest.height)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "trees.lowest (%g) is above trees.highest (%g)", trees->lowest.height,
                        trees->highest.height);

    world->woods = (fw_noise){.seed = fwi_hash(world->desc.seed, FWI_SALT_WOODS),
                              .frequency = 1 / trees->patch_size,
                              .octaves = trees->octaves,
                              .gain = 0.6,
                              .no_simd = !world->simd};
    world->species = (fw_noise){.seed = fwi_hash(world->desc.seed, FWI_SALT_SPECIES),
                                .frequency = 1.7 / trees->patch_size,
                                .octaves = 2,
                                .no_simd = !world->simd};
    world->tree_seed = fwi_hash(world->desc.seed, FWI_SALT_TREE);
    world->max_tree_gradient = fwi_sin(trees->max_slope) / fwi_max(fwi_cos(trees->max_slope), 1e-9);
    return FW_OK;
}

fwi_tree_belt fwi_trees_belt(const fw_world *world)
{
    const fw_trees_desc *trees = &world->desc.trees;
    double lowest = trees->lowest.enabled ? trees->lowest.height : -2 * FW_MAX_HEIGHT;
    if (world->desc.sea_level.enabled)
        lowest = fwi_max(lowest, world->desc.sea_level.height);
    const double highest = trees->highest.enabled ? trees->highest.height : 4 * FW_MAX_HEIGHT;

    /* With no tree line, the top of the world counts as half way up to one. */
    const double from = fwi_max(lowest, world->source.min_height);
    const double span =
        trees->highest.enabled ? highest - from : 2 * (world->source.max_height - from);
    return (fwi_tree_belt){(float)from, (float)(1 / fwi_max(span, 1)), (float)lowest,
                           (float)highest, (float)fwi_max(trees->thinning, 1e-6)};
}

typedef struct square {
    int64_t x, z;
    float woods, species; /* noise */
} square;

static bool contains(fw_region region, double x, double z)
{
    return x >= region.x0 && x < region.x1 && z >= region.z0 && z < region.z1;
}

/* The ground under a trunk. */
typedef struct footing {
    fw_vec3 foot;
    double height, gradient;
    double fertility;
    uint16_t surface; /* air for smooth ground */
} footing;

static footing find_footing(const fw_world *world, double x, double z)
{
    if (!fwi_is_blocks(world)) {
        const fwi_surface at = fwi_ground_at(world, x, z);
        return (footing){{x, at.height - FWI_TREE_SINK, z},
                         at.height,
                         sqrt(at.dx * at.dx + at.dz * at.dz),
                         1,
                         FW_AIR};
    }
    const int64_t i = fwi_floor(x), k = fwi_floor(z);
    fwi_site site;
    fwi_sites_sample(world, &(fwi_cells){{i, 0, k}, {i + 1, 1, k + 1}, 0}, &site);
    const double top = (double)(fwi_floor(site.height) + world->blocks.base);
    return (footing){{(double)i + 0.5, top, (double)k + 0.5},
                     site.metres,
                     site.gradient,
                     fwi_site_is_hollow(world, &site, i, k) ? 0 : site.fertility,
                     site.surface};
}

static fwi_species choose_species(const fwi_tree_belt *belt, const square *at,
                                  const footing *ground, uint64_t dice)
{
    const float altitude = ((float)ground->height - belt->from) * belt->scale;
    if (ground->surface == FWI_SAND || ground->surface == FWI_DRY_GRASS)
        return ground->surface == FWI_SAND ? FWI_SAGUARO : FWI_OAK;
    if (ground->surface == FWI_SNOW || fwi_die(dice, 0) < FWI_PINE_SHARE(at->species, altitude))
        return FWI_PINE;
    return ground->surface == FWI_GRASS && fwi_die(dice, 3) < 0.2f ? FWI_BIRCH : FWI_OAK;
}

/* The cheap tests come first: sampling the ground costs more than all the rest. */
static bool grow(const fw_world *world, const fwi_tree_belt *belt, square at, fwi_tree *out)
{
    const fw_trees_desc *trees = &world->desc.trees;
    const uint64_t dice = fwi_hash_cell(world->tree_seed, at.x, at.z), more = fwi_mix(dice);
    const double chance = trees->min_chance + (trees->max_chance - trees->min_chance) *
                                                  fwi_clamp(FWI_WOODEDNESS(at.woods), 0, 1);
    const double roll = fwi_die(dice, 0) / (chance * trees->density);
    if (!(roll < 1))
        return false;

    const double span = 1 - 2 * trees->margin;
    const double x = ((double)at.x + trees->margin + span * fwi_die(dice, 1)) * trees->spacing;
    const double z = ((double)at.z + trees->margin + span * fwi_die(dice, 2)) * trees->spacing;
    if (!contains(world->bounds, x, z) || x * x + z * z < trees->clearing * trees->clearing)
        return false;

    const footing ground = find_footing(world, x, z);
    if (roll >= ground.fertility || ground.height < belt->lowest ||
        ground.height + roll / ground.fertility * belt->thinning > belt->highest ||
        ground.gradient > world->max_tree_gradient)
        return false;

    static const char *const names[FWI_BLOCK_SPECIES_COUNT] = {"pine", "oak", "birch", "cactus"};
    out->species = choose_species(belt, &at, &ground, more);
    out->brightness = 0.84f + 0.32f * fwi_die(more, 1);
    out->tree = (fw_tree){
        /* A square is at least a metre wide, so 31 bits hold each coordinate. */
        .id = (uint64_t)(at.x + (1 << 30)) << 31 | (uint64_t)(at.z + (1 << 30)),
        .species = names[out->species],
        .position = ground.foot,
        .yaw = 360 * (double)fwi_die(dice, 3),
        .scale = trees->min_scale + (trees->max_scale - trees->min_scale) * fwi_die(more, 2)};
    return true;
}

void fwi_trees_scatter(const fw_world *world, fwi_squares squares, fwi_tree_visitor visit,
                       void *user)
{
    if (world->desc.trees.density == 0)
        return;
    const fwi_tree_belt belt = fwi_trees_belt(world);
    fw_axis x = {.step = world->desc.trees.spacing}, z = x;
    for (z.first = squares.z0; z.first < squares.z1; z.first += BLOCK) {
        z.count = (uint32_t)fwi_min(BLOCK, (double)(squares.z1 - z.first));
        for (x.first = squares.x0; x.first < squares.x1; x.first += BLOCK) {
            x.count = (uint32_t)fwi_min(BLOCK, (double)(squares.x1 - x.first));
            float woods[BLOCK * BLOCK], species[BLOCK * BLOCK];
            fw_noise_grid2(&world->woods, &x, &z, woods);
            fw_noise_grid2(&world->species, &x, &z, species);

            for (uint32_t n = 0; n < x.count * z.count; n++) {
                const square at = {x.first + n % x.count, z.first + n / x.count, woods[n],
                                   species[n]};
                fwi_tree tree;
                if (grow(world, &belt, at, &tree) && !visit(user, &tree))
                    return;
            }
        }
    }
}

fwi_squares fwi_trees_squares(const fw_world *world, fw_region region)
{
    const fw_region bounds = world->bounds;
    const double spacing = world->desc.trees.spacing;
    if (fwi_is_blocks(world)) /* a trunk moves to the middle of its block */
        region = (fw_region){region.x0 - 0.5, region.z0 - 0.5, region.x1 + 0.5, region.z1 + 0.5};
    return (fwi_squares){fwi_floor(fwi_max(region.x0, bounds.x0) / spacing),
                         fwi_floor(fwi_max(region.z0, bounds.z0) / spacing),
                         fwi_floor(fwi_min(region.x1, bounds.x1) / spacing) + 1,
                         fwi_floor(fwi_min(region.z1, bounds.z1) / spacing) + 1};
}

typedef struct listing {
    fw_region region;
    fw_tree_visitor visit;
    void *user;
} listing;

static bool list_tree(void *user, const fwi_tree *found)
{
    const listing *list = user;
    const fw_tree *tree = &found->tree;
    return !contains(list->region, tree->position.x, tree->position.z) ||
           list->visit(list->user, tree);
}

fw_result fw_world_trees(const fw_world *world, fw_region region, fw_tree_visitor visit, void *user,
                         fw_error *error)
{
    const fw_result result = fwi_check_region(region, error);
    if (result != FW_OK)
        return result;
    const fwi_squares squares = fwi_trees_squares(world, region);
    const double count = fwi_max((double)(squares.x1 - squares.x0), 0) *
                         fwi_max((double)(squares.z1 - squares.z0), 0);
    if (count > 0x1p32 && world->desc.trees.density > 0)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the region holds %.3g tree squares; the limit for one query is 2^32",
                        count);
    if (count > 0)
        fwi_trees_scatter(world, squares, list_tree, &(listing){region, visit, user});
    return FW_OK;
}
