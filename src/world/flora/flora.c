#include "world/flora/flora.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/salts.h"
#include "world/flora/block_trees.h"
#include "world/flora/species_keys.h"
#include "world/flora/species_solids.h"
#include "world/world.h"

static fw_result check(const fw_trees_desc *trees, fw_error *error)
{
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
    return FW_OK;
}

static fwi_tree_belt find_belt(const fw_world *world)
{
    const fw_trees_desc *trees = &world->desc->trees;
    double lowest = trees->lowest.enabled ? trees->lowest.height : -2 * FW_MAX_HEIGHT;
    if (world->desc->sea_level.enabled)
        lowest = fwi_max(lowest, world->desc->sea_level.height);
    const double highest = trees->highest.enabled ? trees->highest.height : 4 * FW_MAX_HEIGHT;

    /* With no tree line, the top of the world counts as half way up to one. */
    const double from = fwi_max(lowest, world->generator->min_height);
    const double span =
        trees->highest.enabled ? highest - from : 2 * (world->generator->max_height - from);
    return (fwi_tree_belt){(float)from, (float)(1 / fwi_max(span, 1)), (float)lowest,
                           (float)highest, (float)fwi_max(trees->thinning, 1e-6)};
}

static double gradient_of(double degrees)
{
    return fwi_sin(degrees) / fwi_max(fwi_cos(degrees), 1e-9);
}

/* Species with the same model or shape share what is made of it. */
static fw_result give_model(fw_world *world, uint32_t i, fw_error *error)
{
    fwi_flora *flora = world->flora;
    fwi_species *species = &flora->species[i];
    const fw_model *given = species->desc->model;
    for (const fwi_species *other = flora->species; other < species; other++) {
        if (other->desc->model == given && (given || other->shape == species->shape)) {
            species->model = other->model;
            return FW_OK;
        }
    }
    fwi_model **model = &flora->models[species->model = flora->model_count++];
    if (given)
        return (flora->restored ? fwi_model_restore : fwi_model_fit)(
            &world->desc->allocator, given, species->desc->name, model, error);
    *model = fwi_model_builtin(&world->desc->allocator, species->shape);
    return *model ? FW_OK : FWI_NO_MEMORY(error, "a species' model");
}

static fw_result settle(fw_world *world, uint32_t i, fw_error *error)
{
    fwi_flora *flora = world->flora;
    fwi_species *species = &flora->species[i];
    const fw_species_desc *desc = species->desc;
    const uint64_t seed = fwi_hash_text(fwi_hash(world->desc->seed, FWI_SALT_SPECIES), desc->name);
    if (desc->spacing > 0 && !desc->unscattered) {
        if (flora->stand_count > FW_MAX_UNDERGROWTH)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "species %s: at most %d may have a spacing of their own", desc->name,
                            FW_MAX_UNDERGROWTH);
        flora->stands[species->stand = flora->stand_count++] =
            (fwi_stand){desc->spacing, fwi_mix(seed), i};
    }
    species->clumping = (float)(3.2 * desc->clumping);
    species->climbing = (float)(1.4 * desc->altitude);
    species->lowest = (float)(desc->lowest.enabled ? desc->lowest.height : -2 * FW_MAX_HEIGHT);
    species->highest = (float)(desc->highest.enabled ? desc->highest.height : 2 * FW_MAX_HEIGHT);
    species->min_gradient = (float)gradient_of(desc->min_slope);
    species->max_gradient = (float)gradient_of(desc->max_slope);
    const double patch = species->stand ? 20 * desc->spacing : world->desc->trees.patch_size / 1.7;
    species->clumps =
        (fw_noise){.seed = seed, .frequency = 1 / patch, .octaves = 2, .no_simd = !world->simd};

    if (world->desc->ground == FW_GROUND_BLOCKS) {
        fwi_block_tree_measure(species, world->desc->generator);
        return FW_OK;
    }
    const fw_result result = give_model(world, i, error);
    species->height = desc->height;
    species->radius = result ? 0 : desc->height * flora->models[species->model]->radius;
    return result ? result : fwi_species_make_solid(world, species, error);
}

/* How far from its axis a species is solid, at scale 1. */
static double solid_radius(const fwi_species *species)
{
    if (!fwi_species_is_prop(species))
        return species->desc->trunk_radius;
    const fwi_bounds *box = &species->box;
    const double x = fwi_max(box->high.x, -box->low.x), z = fwi_max(box->high.z, -box->low.z);
    return species->height * sqrt(x * x + z * z);
}

static void widen(fwi_reach *reach, const fwi_species *species, double scale)
{
    scale = species->desc->voxels ? 1 : scale;
    reach->height = fwi_max(reach->height, species->height * scale);
    reach->radius = fwi_max(reach->radius, species->radius * scale);
    reach->trunk = fwi_max(reach->trunk, solid_radius(species) * scale);
}

/* Any species may be planted among the trees, at up to its greatest scale. */
static void find_reaches(fwi_flora *flora)
{
    for (uint32_t i = 0; i < flora->species_count; i++) {
        const fwi_species *species = &flora->species[i];
        widen(&flora->reaches[species->stand], species, species->desc->max_scale);
        const double largest = fwi_max(species->desc->max_scale, flora->listed.largest[i]);
        widen(&flora->reaches[0], species, largest);
        if (fwi_species_is_prop(species))
            flora->solid_reach = fwi_max(flora->solid_reach, solid_radius(species) * largest);
    }
}

fw_result fwi_flora_init(fw_world *world, fwi_listed_trees *stored, fw_error *error)
{
    fwi_flora *flora = world->flora;
    fw_trees_desc *trees = &world->desc->trees;
    flora->restored = stored != NULL;
    fw_result result = check(trees, error);
    if (result == FW_OK)
        result = fwi_flora_copy_desc(world, error);
    flora->belt = find_belt(world);
    flora->max_gradient = gradient_of(trees->max_slope);
    flora->stands[flora->stand_count++] =
        (fwi_stand){trees->spacing, fwi_hash(world->desc->seed, FWI_SALT_TREE), 0};
    for (uint32_t i = 0; result == FW_OK && i < flora->species_count; i++)
        result = settle(world, i, error);
    if (result == FW_OK)
        result = fwi_flora_find_fitness(world, error);
    if (result == FW_OK)
        result = stored ? fwi_listed_adopt(&flora->listed, stored, world, error)
                        : fwi_listed_init(&flora->listed, world, error);
    if (result != FW_OK)
        return result;

    /* The host's models and list are not kept. */
    for (uint32_t i = 0; i < flora->species_count; i++) {
        fw_species_desc *kept = (fw_species_desc *)flora->species[i].desc;
        kept->model = kept->model ? &flora->models[flora->species[i].model]->shown : NULL;
    }
    trees->list = (fw_tree_list){0};
    find_reaches(flora);
    return FW_OK;
}

void fwi_flora_destroy(fwi_flora *flora, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < flora->model_count; i++)
        fwi_free(*allocator, flora->models[i]);
    for (uint32_t i = 0; i < flora->species_count; i++)
        fw_prop_mesh_release(flora->species[i].mesh);
    fwi_listed_destroy(&flora->listed, allocator);
    fwi_flora_free_arrays(flora->arrays, allocator);
}

uint32_t fwi_flora_find(const fwi_flora *flora, const char *name)
{
    for (uint32_t i = 0; i < flora->species_count; i++)
        if (strcmp(flora->species[i].desc->name, name) == 0)
            return i;
    return FW_MAX_SPECIES;
}

float fwi_flora_mask(const fw_world *world, double x, double z)
{
    const fw_image *mask = &world->desc->trees.mask;
    if (!mask->rgba)
        return 1;
    const fw_region b = world->bounds;
    const size_t i =
        (size_t)fwi_clamp((x - b.x0) / (b.x1 - b.x0) * mask->width, 0, mask->width - 1);
    const size_t j =
        (size_t)fwi_clamp((z - b.z0) / (b.z1 - b.z0) * mask->height, 0, mask->height - 1);
    return (float)mask->rgba[(j * mask->width + i) * 4 + 1] / 255;
}

static uint64_t hash_voxels(uint64_t hash, const fw_voxels *voxels)
{
    for (const fw_voxel *v = voxels->voxels; v < voxels->voxels + voxels->count; v++) {
        uint32_t color;
        memcpy(&color, voxels->palette[v->color], sizeof color);
        hash = fwi_hash(hash, (uint64_t)(v->x | v->y << 10 | v->z << 20) << 32 | color);
    }
    return hash;
}

uint64_t fwi_flora_hash(const fw_world *world, uint64_t hash)
{
    const fw_trees_desc *trees = &world->desc->trees;
    for (const fw_species_desc *s = trees->species; s < trees->species + trees->species_count;
         s++) {
        hash = fwi_hash(fwi_hash_text(hash, s->name),
                        fwi_keys_hash(fwi_species_keys, FWI_COUNT(fwi_species_keys), s));
        /* Among blocks a shape is more than a look, and among biomes it may choose the place. */
        if (world->desc->ground == FW_GROUND_BLOCKS || world->generator->biomes)
            hash = s->voxels ? hash_voxels(hash, s->voxels) : fwi_hash_text(hash, s->shape);
    }
    for (uint32_t i = 0; i < trees->site_count; i++) {
        hash = fwi_hash(fwi_hash_text(hash, trees->sites[i].name),
                        fwi_keys_hash(fwi_site_keys, FWI_COUNT(fwi_site_keys), &trees->sites[i]));
        hash = fwi_hash(fwi_hash(hash, world->flora->props[i].centre), world->flora->props[i].ring);
    }
    for (size_t n = 0; trees->mask.rgba && n < (size_t)trees->mask.width * trees->mask.height; n++)
        hash = fwi_hash(hash, (uint64_t)trees->mask.width << 8 | trees->mask.rgba[4 * n + 1]);
    return fwi_listed_hash(&world->flora->listed, hash);
}
