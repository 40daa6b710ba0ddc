/* Checks and copies the species, sites and mask of a description, and fills in their defaults. */
#include "world/flora/flora.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/flora/default_species.h"
#include "world/flora/species_keys.h"
#include "world/world.h"

typedef char name_text[FW_MAX_BLOCK_NAME + 1];

typedef struct fwi_flora_arrays {
    fw_species_desc species[FW_MAX_SPECIES];
    fw_site_desc sites[FW_MAX_SITE_KINDS];
    name_text species_names[FW_MAX_SPECIES], site_names[FW_MAX_SITE_KINDS];
    fw_voxels *voxels[FW_MAX_SPECIES];
    uint8_t *mask;
} copies;

/*
 * The defaults of each shape. A height of 0 is `trees.height`, and the other lengths are shares of
 * the height.
 */
static const struct shape_default {
    double height, share, trunk;
    bool rigid;
} shape_defaults[FWI_SHAPE_COUNT] = {
    [FWI_SHAPE_PINE] = {0, 1, 0.035, false},       [FWI_SHAPE_OAK] = {0, 1, 0.035, false},
    [FWI_SHAPE_BIRCH] = {0, 1, 0.02, false},       [FWI_SHAPE_CACTUS] = {0, 0.35, 0.07, true},
    [FWI_SHAPE_POPLAR] = {0, 1, 0.02, false},      [FWI_SHAPE_PALM] = {0, 1, 0.02, false},
    [FWI_SHAPE_BUSH] = {1.5, 0, 0.2, false},       [FWI_SHAPE_ROCK] = {1, 0, 0.6, true},
    [FWI_SHAPE_GRASS] = {0.5, 0, 0.01, false},     [FWI_SHAPE_TENT] = {2.2, 0, 0.5, true},
    [FWI_SHAPE_CAMPFIRE] = {0.9, 0, 0.5, true},    [FWI_SHAPE_SPRUCE] = {0, 1.1, 0.025, false},
    [FWI_SHAPE_ACACIA] = {0, 0.64, 0.035, false},  [FWI_SHAPE_KAPOK] = {0, 1.35, 0.03, false},
    [FWI_SHAPE_WILLOW] = {0, 0.78, 0.045, false},  [FWI_SHAPE_DEAD_TREE] = {0, 0.5, 0.04, true},
    [FWI_SHAPE_SAGEBRUSH] = {0.8, 0, 0.01, false}, [FWI_SHAPE_FERN] = {0.9, 0, 0.01, false},
    [FWI_SHAPE_REEDS] = {1.8, 0, 0.01, false}};

bool fwi_shape_is_tree(fwi_shape shape)
{
    return shape < FWI_SHAPE_COUNT && shape_defaults[shape].share > 0;
}

double fwi_usual_trunk_radius(fwi_shape shape, double height)
{
    return shape_defaults[shape].trunk * height;
}

static fw_result keep_name(const char **name, name_text room, const char *what, fw_error *error)
{
    const char *text = *name ? *name : "";
    if (!fwi_is_flora_name(text))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a %s is named \"%.80s\", but a name is 1 to %d of a-z, 0-9, _, -, : and "
                        "non-ASCII bytes",
                        what, text, FW_MAX_BLOCK_NAME);
    *name = memcpy(room, text, strlen(text) + 1);
    return FW_OK;
}

static fw_result resolve(const fwi_key *keys, size_t count, void *desc, const char *section,
                         const char *name, fw_error *error)
{
    fw_error cause;
    const fw_result result = fwi_keys_resolve(keys, count, desc, &cause);
    return result ? FWI_FAIL(error, result, "%s.%s.%.900s", section, name, cause.message) : FW_OK;
}

/* A stored species has its defaults filled in, and two of those can lie beyond what may be given.
 */
static fw_result resolve_species(fw_species_desc *species, bool restored, fw_error *error)
{
    fwi_key keys[FWI_COUNT(fwi_species_keys)];
    memcpy(keys, fwi_species_keys, sizeof keys);
    for (fwi_key *key = keys; restored && key < keys + FWI_COUNT(keys); key++) {
        if (key->offset == offsetof(fw_species_desc, height))
            key->min = 0.03; /* a cactus among the lowest trees */
        if (key->offset == offsetof(fw_species_desc, trunk_radius))
            key->max = 120; /* the tallest rock */
    }
    return resolve(keys, FWI_COUNT(keys), species, "species", species->name, error);
}

static fw_result keep_voxels(const fw_allocator *allocator, fw_species_desc *species,
                             fw_voxels **out, fw_error *error)
{
    const fw_voxels *from = species->voxels;
    if (!from->count || !from->voxels ||
        fwi_maxu(fwi_maxu(from->size[0], from->size[1]), from->size[2]) > FWI_MAX_VOXELS_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "species %s: it must have some voxels, within %d on each axis",
                        species->name, FWI_MAX_VOXELS_SIDE);
    for (const fw_voxel *v = from->voxels; v < from->voxels + from->count; v++)
        if ((uint32_t)v->x >= from->size[0] || (uint32_t)v->y >= from->size[1] ||
            (uint32_t)v->z >= from->size[2])
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "species %s: voxel %d,%d,%d is outside its size", species->name, v->x,
                            v->y, v->z);
    *out = fwi_alloc(allocator, sizeof **out + from->count * sizeof(fw_voxel));
    if (!*out)
        return FWI_NO_MEMORY(error, "a species' voxels");
    **out = *from;
    (*out)->voxels = memcpy(*out + 1, from->voxels, from->count * sizeof(fw_voxel));
    species->voxels = *out;
    return FW_OK;
}

static fw_result fill_in(const fw_world_desc *world, fw_species_desc *s, fwi_shape *out_shape,
                         fw_error *error)
{
    const fw_trees_desc *trees = &world->trees;
    const fwi_shape named = fwi_shape_find(s->shape ? s->shape : s->name);
    if (named == FWI_SHAPE_COUNT && s->shape)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "species %s: there is no shape \"%.80s\"",
                        s->name, s->shape);
    const bool is_named =
        named < FWI_SHAPE_COUNT && (s->shape || named < fwi_named_shape_count(world->generator));
    *out_shape = is_named ? named : FWI_SHAPE_OAK;
    const struct shape_default *defaults = &shape_defaults[*out_shape];
    s->shape = fw_tree_shape_name(*out_shape);
    s->height = s->height > 0 ? s->height : defaults->height + defaults->share * trees->height;
    s->min_scale = s->min_scale > 0
                       ? s->min_scale
                       : fwi_min(trees->min_scale, s->max_scale > 0 ? s->max_scale : 4);
    s->max_scale = s->max_scale > 0 ? s->max_scale : fwi_max(trees->max_scale, s->min_scale);
    s->trunk_radius =
        s->trunk_radius > 0 ? s->trunk_radius : fwi_usual_trunk_radius(*out_shape, s->height);
    s->rigid |= defaults->rigid;
    s->passable |= *out_shape == FWI_SHAPE_GRASS || *out_shape == FWI_SHAPE_SAGEBRUSH ||
                   *out_shape == FWI_SHAPE_FERN || *out_shape == FWI_SHAPE_REEDS;
    if (fwi_shape_is_tree(*out_shape) && s->spacing == 0) {
        s->model = s->model ? s->model : trees->model;
        s->voxels = s->voxels ? s->voxels : trees->voxels;
    }
    if (s->min_scale > s->max_scale || s->min_slope > s->max_slope ||
        (s->lowest.enabled && s->highest.enabled && s->lowest.height > s->highest.height))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "species %s: its least scale, slope or height is above its greatest",
                        s->name);
    return FW_OK;
}

static fw_result keep_species(fw_world *world, const fw_species_desc *from, fw_error *error)
{
    fwi_flora *flora = world->flora;
    const uint32_t i = flora->species_count;
    fw_species_desc *s = &flora->arrays->species[i];
    *s = *from;
    fw_result result = keep_name(&s->name, flora->arrays->species_names[i], "species", error);
    if (result == FW_OK && fwi_flora_find(flora, s->name) < i)
        result = FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "two species are named %s", s->name);
    if (result == FW_OK)
        result = resolve_species(s, flora->restored, error);
    if (result == FW_OK)
        result = fill_in(world->desc, s, &flora->species[i].shape, error);
    if (result != FW_OK)
        return result;
    flora->species[flora->species_count++].desc = s;

    const bool blocks = world->desc->ground == FW_GROUND_BLOCKS;
    if (blocks ? s->model && !s->voxels : s->voxels && !s->model)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "species %s: %s", s->name,
                        blocks ? "among blocks its model must be voxels, such as a .vox file"
                               : "voxels need world.ground to be blocks");
    s->model = blocks ? NULL : s->model;
    s->voxels = blocks ? s->voxels : NULL;
    return s->voxels ? keep_voxels(&world->desc->allocator, s, &flora->arrays->voxels[i], error)
                     : FW_OK;
}

static fw_result find_prop(const fwi_flora *flora, const char *site, const char **name,
                           uint32_t *out, fw_error *error)
{
    *out = *name ? fwi_flora_find(flora, *name) : FW_MAX_SPECIES;
    if (*name && *out == FW_MAX_SPECIES)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "site %s: there is no species \"%.80s\"",
                        site, *name);
    *name = *name ? flora->species[*out].desc->name : NULL;
    return FW_OK;
}

static fw_result keep_site(fwi_flora *flora, uint32_t i, const fw_site_desc *from, fw_error *error)
{
    fw_site_desc *s = &flora->arrays->sites[i];
    *s = *from;
    fw_result result = keep_name(&s->name, flora->arrays->site_names[i], "site", error);
    for (uint32_t earlier = 0; result == FW_OK && earlier < i; earlier++)
        if (strcmp(flora->arrays->sites[earlier].name, s->name) == 0)
            result = FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "two sites are named %s", s->name);
    if (result == FW_OK)
        result = resolve(fwi_site_keys, FWI_COUNT(fwi_site_keys), s, "site", s->name, error);
    if (result == FW_OK && 2 * s->radius > s->spacing)
        result = FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                          "site %s: its radius (%g) is over half its spacing (%g)", s->name,
                          s->radius, s->spacing);
    if (result == FW_OK)
        result = find_prop(flora, s->name, &s->center, &flora->props[i].centre, error);
    return result ? result : find_prop(flora, s->name, &s->ring, &flora->props[i].ring, error);
}

static fw_result keep_mask(fw_world *world, fw_error *error)
{
    fw_image *mask = &world->desc->trees.mask;
    if (!world->bounded)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "trees.mask needs a world.size or a heightmap to lie over");
    if (!mask->width || !mask->height || fwi_maxu(mask->width, mask->height) > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "trees.mask is %u by %u, but must be from 1 to %d a side", mask->width,
                        mask->height, FW_MAX_IMAGE_SIDE);
    const size_t bytes = (size_t)mask->width * mask->height * 4;
    world->flora->arrays->mask = fwi_alloc(&world->desc->allocator, bytes);
    if (!world->flora->arrays->mask)
        return FWI_NO_MEMORY(error, "trees.mask");
    mask->rgba = memcpy(world->flora->arrays->mask, mask->rgba, bytes);
    return FW_OK;
}

fw_result fwi_flora_copy_desc(fw_world *world, fw_error *error)
{
    fw_trees_desc *trees = &world->desc->trees;
    if (trees->species_count > FW_MAX_SPECIES || trees->site_count > FW_MAX_SITE_KINDS)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "there are %u species and %u kinds of site; the limits are %d and %d",
                        trees->species_count, trees->site_count, FW_MAX_SPECIES, FW_MAX_SITE_KINDS);
    if ((trees->species_count && !trees->species) || (trees->site_count && !trees->sites))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "trees.species or trees.sites is NULL");
    if (!trees->species_count)
        trees->species_count =
            fwi_default_species(world->desc->generator, world->desc->ground, &trees->species);
    copies *kept = world->flora->arrays = fwi_alloc_zeroed(&world->desc->allocator, sizeof *kept);
    fw_result result = kept ? FW_OK : FWI_NO_MEMORY(error, "the species");
    for (uint32_t i = 0; result == FW_OK && i < trees->species_count; i++)
        result = keep_species(world, &trees->species[i], error);
    for (uint32_t i = 0; result == FW_OK && i < trees->site_count; i++)
        result = keep_site(world->flora, i, &trees->sites[i], error);
    if (result != FW_OK)
        return result;
    trees->species = kept->species;
    trees->sites = kept->sites;
    trees->model = NULL;
    trees->voxels = NULL;
    return trees->mask.rgba ? keep_mask(world, error) : FW_OK;
}

void fwi_flora_free_arrays(copies *kept, const fw_allocator *allocator)
{
    if (!kept)
        return;
    for (int i = 0; i < FW_MAX_SPECIES; i++)
        fwi_free(*allocator, kept->voxels[i]);
    fwi_free(*allocator, kept->mask);
    fwi_free(*allocator, kept);
}
