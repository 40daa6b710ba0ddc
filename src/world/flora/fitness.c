/* How well each species does in each biome. */
#include "world/flora/flora.h"

#include "base/error.h"
#include "gen/weighted_names.h"
#include "world/world.h"

/* With less than this share of woods, a biome that lacks its own trees has none. */
#define WOODED_BIOME 0.25

static float fitness_in_climate(const fwi_species *species, fwi_biome biome)
{
    const fwi_shape shape = species->shape;
    if (biome == FWI_BIOME_NONE || species->stand || species->desc->voxels)
        return 1;
    if (shape == FWI_SHAPE_CACTUS || biome == FWI_BIOME_DESERT)
        return biome == FWI_BIOME_DESERT && (shape == FWI_SHAPE_CACTUS || shape == FWI_SHAPE_PALM)
                   ? 1.0f
                   : 0.0f;
    if (biome == FWI_BIOME_SNOW || biome == FWI_BIOME_SAVANNA)
        return shape == (biome == FWI_BIOME_SNOW ? FWI_SHAPE_PINE : FWI_SHAPE_OAK) ? 1 : 1e-4f;
    return 1;
}

/* Gives a species the weights of `name`. False if no biome names it. */
static bool take_weights(const fwi_generator *generator, const char *name, fwi_species *species)
{
    bool is_named = false;
    for (uint32_t b = 0; b < generator->biome_count; b++) {
        const char *list = generator->biomes[b].species;
        for (fwi_weighted_name entry; fwi_weighted_next(&list, &entry);) {
            if (strcmp(entry.name, name) != 0)
                continue;
            species->fitness[b] += entry.weight;
            is_named = true;
        }
    }
    return is_named;
}

static void find_fitness(const fwi_generator *generator, fwi_species *species)
{
    if (take_weights(generator, species->desc->name, species))
        return;
    /* An oak is also what a species gets that names no shape, so such undergrowth is a bush. */
    const bool is_shapeless = species->stand && species->shape == FWI_SHAPE_OAK;
    if (take_weights(generator, is_shapeless ? "bush" : species->desc->shape, species))
        return;
    /* It stands wherever bushes do, unless it is a built-in plant that the biomes have left out. */
    if (species->shape == FWI_SHAPE_TENT || species->shape == FWI_SHAPE_CAMPFIRE ||
        strcmp(species->desc->name, species->desc->shape) != 0)
        take_weights(generator, "bush", species);
}

static bool is_scattered_tree(const fwi_species *species)
{
    return !species->stand && !species->desc->unscattered;
}

/* Whether a biome's list asks for a tree that the world does not have. */
static bool misses_a_tree(const fwi_flora *flora, const char *list)
{
    for (fwi_weighted_name entry; fwi_weighted_next(&list, &entry);)
        if (entry.weight > 0 && fwi_flora_find(flora, entry.name) == FW_MAX_SPECIES &&
            fwi_shape_is_tree(fwi_shape_find(entry.name)))
            return true;
    return false;
}

/* A world with few species of its own still has woods in every wooded biome. */
static void fill_bare_woods(fwi_flora *flora, const fw_biome_desc *biome, uint32_t b)
{
    fwi_species *const end = flora->species + flora->species_count;
    if (biome->woods.height < WOODED_BIOME || !misses_a_tree(flora, biome->species))
        return;
    for (const fwi_species *s = flora->species; s < end; s++)
        if (is_scattered_tree(s) && s->fitness[b] > 0)
            return;
    for (fwi_species *s = flora->species; s < end; s++)
        if (is_scattered_tree(s) && s->shape != FWI_SHAPE_CACTUS && s->shape != FWI_SHAPE_DEAD_TREE)
            s->fitness[b] = 1;
}

static fw_result check_species_names(const fwi_flora *flora, const fw_biome_desc *biome,
                                     fw_error *error)
{
    const char *list = biome->species;
    for (fwi_weighted_name entry; fwi_weighted_next(&list, &entry);)
        if (fwi_flora_find(flora, entry.name) == FW_MAX_SPECIES &&
            fwi_shape_find(entry.name) == FWI_SHAPE_COUNT)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "biome.%s.species: there is no species or built-in shape \"%s\"",
                            biome->name, entry.name);
    return FW_OK;
}

fw_result fwi_flora_find_fitness(fw_world *world, fw_error *error)
{
    const fwi_generator *generator = world->generator;
    fwi_flora *flora = world->flora;
    fwi_species *const end = flora->species + flora->species_count;
    for (fwi_species *s = flora->species; s < end; s++) {
        if (generator->biomes)
            find_fitness(generator, s);
        for (fwi_biome biome = 0; !generator->biomes && biome < FWI_BIOME_COUNT; biome++)
            s->fitness[biome] = fitness_in_climate(s, biome);
    }
    for (uint32_t b = 0; generator->biomes && b < generator->biome_count; b++) {
        const fw_result result = check_species_names(flora, &generator->biomes[b], error);
        if (result != FW_OK)
            return result;
        fill_bare_woods(flora, &generator->biomes[b], b);
    }
    for (fwi_species *s = flora->species; s < end; s++)
        for (uint32_t b = 0; b < FW_MAX_BIOMES; b++)
            s->biomes |= (uint64_t)(s->fitness[b] > 0) << b;
    return FW_OK;
}
