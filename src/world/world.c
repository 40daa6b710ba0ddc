#include "world/world.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/tables/tables.h"
#include "world/blocks/blocks.h"
#include "world/blocks/decoration.h"
#include "world/blocks/footprint_cache.h"
#include "world/derived.h"
#include "world/flora/trees.h"
#include "world/ground/ground.h"
#include "world/lifetime.h"
#include "world/materials/material_table.h"
#include "world/props/props.h"
#include "world/world_keys.h"

typedef struct world_storage {
    fw_world handle; /* first, so that freeing it frees the rest */
    fw_world_desc desc;
    fwi_registry registry;
    fwi_flora flora;
    fwi_material_table materials;
    fwi_arena tables; /* all that `desc.land` points to */
} world_storage;

static fw_result check_georeference(fw_georeference *g, fw_error *error)
{
    if (!g->placed) {
        *g = (fw_georeference){0};
        return FW_OK;
    }
    const double area = g->east[0] * g->south[1] - g->east[1] * g->south[0];
    if (isfinite(g->origin[0] + g->origin[1] + area) && area != 0 && fabs(g->latitude) <= 90 &&
        fabs(g->longitude) <= 180 && memchr(g->system, '\0', sizeof g->system))
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                    "the georeference needs a finite origin, east and south in two directions, a "
                    "latitude within 90, a longitude within 180, and a system that ends in a zero");
}

/* They are reset, so that they do not show in the description or change the fingerprint. */
static void drop_unused_keys(fw_world_desc *desc)
{
    const fw_world_desc given = *desc;
    fwi_unused_keys_clear(desc, desc->generator);
    (void)fwi_keys_resolve(fwi_world_keys, FWI_COUNT(fwi_world_keys), desc, NULL);
    for (const fwi_key *key = fwi_world_keys; key < fwi_world_keys + FWI_COUNT(fwi_world_keys);
         key++) {
        fwi_key hashed = *key;
        hashed.cosmetic = false;
        if (fwi_keys_hash(&hashed, 1, desc) == fwi_keys_hash(&hashed, 1, &given))
            continue;
        fw_error warning;
        fwi_explain(&warning, "%s has no effect, since generator %u shapes its own land", key->name,
                    desc->generator);
        fwi_warn(&desc->logger, &warning);
    }
}

static void free_world(fw_world *world)
{
    fwi_flora_destroy(world->flora, &world->desc->allocator);
    fwi_edits_destroy(world->edits);
    fwi_props_destroy(world->props);
    fwi_derived_cache_destroy(world->derived);
    fwi_footprint_cache_destroy(world->footprints);
    fwi_registry_destroy(world->registry);
    fwi_generator_destroy(world->generator);
    fwi_arena_destroy(&((world_storage *)world)->tables);
    fwi_free(world->desc->allocator, world);
}

fw_result fw_world_create(const fw_world_desc *desc, fw_world **out_world, fw_error *error)
{
    return fwi_world_create(desc, NULL, out_world, error);
}

fw_result fwi_world_create(const fw_world_desc *desc, fwi_listed_trees *stored,
                           fw_world **out_world, fw_error *error)
{
    *out_world = NULL;
    fw_world_desc resolved = desc ? *desc : (fw_world_desc){0};
    if (!fwi_allocator_is_valid(&resolved.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_result result =
        fwi_keys_resolve(fwi_world_keys, FWI_COUNT(fwi_world_keys), &resolved, error);
    if (result == FW_OK)
        result = check_georeference(&resolved.georeference, error);
    if (result != FW_OK)
        return result;
    drop_unused_keys(&resolved);

    world_storage *storage = fwi_alloc_zeroed(&resolved.allocator, sizeof *storage);
    if (!storage)
        return FWI_NO_MEMORY(error, "the world");
    fw_world *world = &storage->handle;
    *world = (fw_world){.desc = &storage->desc,
                        .registry = &storage->registry,
                        .flora = &storage->flora,
                        .materials = &storage->materials};
    *world->desc = resolved;
    world->desc->undo_mb = resolved.undo_mb ? resolved.undo_mb : 32;
    world->desc->edit_mb = resolved.edit_mb ? resolved.edit_mb : 256;
    world->simd = !resolved.no_simd && fwi_cpu_has_simd();

    world->edits = fwi_edits_create(world);
    world->props = fwi_props_create(&world->desc->allocator);
    if (!world->edits || !world->props)
        result = FWI_NO_MEMORY(error, "the world");
    storage->tables.allocator = resolved.allocator;
    if (result == FW_OK)
        result = fwi_land_tables_copy(world->desc, &storage->tables, error);
    if (result == FW_OK && !stored)
        fwi_land_tables_warn_of_unused(world->desc);
    if (result == FW_OK)
        result = fwi_generator_create(world->desc, world->simd, &world->generator, error);
    if (result == FW_OK) {
        fwi_ground_init(world);
        result = fwi_flora_init(world, stored, error);
    }
    if (result == FW_OK)
        result = fwi_material_table_init(world->materials, world, error);
    if (result == FW_OK)
        result = fwi_blocks_init(world, error);
    if (result == FW_OK)
        world->lifetime = fwi_lifetime_create(world, free_world);
    if (result == FW_OK && !world->lifetime)
        result = FWI_NO_MEMORY(error, "the world");
    if (result == FW_OK)
        *out_world = world;
    else
        free_world(world);
    return result;
}

const fw_world_desc *fw_world_description(const fw_world *world)
{
    return world ? world->desc : NULL;
}

bool fw_world_bounds(const fw_world *world, fw_region *out_bounds)
{
    *out_bounds = world ? world->bounds : (fw_region){0};
    return world && world->bounded;
}

fw_result fwi_check_region(fw_region region, fw_error *error)
{
    if (!fwi_in_range((fw_vec3){region.x0, 0, region.z0}) ||
        !fwi_in_range((fw_vec3){region.x1, 0, region.z1}))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a region's corners must be within %g m of the origin", FW_MAX_COORDINATE);
    if (region.x0 > region.x1 || region.z0 > region.z1)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the region %g,%g to %g,%g must have its smaller x and z first", region.x0,
                        region.z0, region.x1, region.z1);
    return FW_OK;
}

static bool hash_tree(void *user, const fwi_tree *found)
{
    const fw_tree *tree = &found->tree;
    const double values[] = {tree->position.x, tree->position.y, tree->position.z, tree->yaw,
                             tree->scale};
    uint64_t *hash = user;
    *hash = fwi_hash(fwi_hash(*hash, tree->id), found->species);
    for (size_t i = 0; i < FWI_COUNT(values); i++)
        *hash = fwi_hash_double(*hash, values[i]);
    return true;
}

/* Fingerprints sample around the origin, and at ever wider steps out to the world's edge. */
static const double sample_steps[] = {1, 13, 389, 12007, 1.1e8};

static bool is_step_sampled(const fw_world *world, size_t i)
{
    return i < FWI_COUNT(sample_steps) && 8 * sample_steps[i] <= fwi_fingerprint_reach(world);
}

static bool hash_heights(const fw_world *world, double step, uint64_t *hash)
{
    enum { SIDE = 17, MIDDLE = SIDE / 2 };
    const fw_axis axis = {.step = step, .first = -MIDDLE, .count = SIDE};
    float heights[SIDE * SIDE];
    if (!fwi_ground_generate(world, &axis, &axis, heights))
        return false;
    for (size_t i = 0; i < FWI_COUNT(heights); i++)
        *hash = fwi_hash_double(*hash, heights[i]);
    return true;
}

uint64_t fw_world_terrain_fingerprint(const fw_world *world)
{
    if (!world)
        return 0;
    uint64_t hash = 0;
    for (const fwi_key *key = fwi_world_keys; key < fwi_world_keys + FWI_COUNT(fwi_world_keys);
         key++)
        if (strncmp(key->name, "trees.", 6) != 0 && strcmp(key->name, "blocks.plants") != 0)
            hash += fwi_keys_hash(key, 1, world->desc);
    hash = fwi_decoration_hash(world->desc, world->generator->ops->hash(world->generator, hash));
    for (size_t i = 0; is_step_sampled(world, i); i++)
        if (!hash_heights(world, sample_steps[i], &hash))
            return 0;
    return hash;
}

uint64_t fw_world_fingerprint(const fw_world *world)
{
    if (!world)
        return 0;
    uint64_t hash = fwi_keys_hash(fwi_world_keys, FWI_COUNT(fwi_world_keys), world->desc);
    hash = fwi_flora_hash(world, hash);
    hash = fwi_land_tables_hash(&world->desc->land, hash);
    hash = world->generator->ops->hash(world->generator, hash);

    for (size_t i = 0; is_step_sampled(world, i); i++) {
        const double at = 3 * sample_steps[i], reach = 8 * world->desc->trees.spacing;
        const fw_region patch = {at - reach, -at - reach, at + reach, -at + reach};
        if (!hash_heights(world, sample_steps[i], &hash) ||
            fwi_trees_scatter(world, 0, patch, hash_tree, &hash) == FWI_VISIT_FAILED)
            return 0;
    }
    return !fwi_is_blocks(world) || fwi_blocks_hash(world, &hash) ? hash : 0;
}
