#include "gen/v2/biomes.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "gen/noise/noise.h"
#include "gen/salts.h"
#include "gen/weighted_names.h"

uint32_t fwi_biomes_find(const fwi_biomes *biomes, const char *name)
{
    uint32_t i = 0;
    while (i < biomes->count && strcmp(biomes->rows[i].name, name) != 0)
        i++;
    return i;
}

static void overlay_biome(fw_biome_desc *row, const fw_biome_desc *given)
{
#define BIOME_LEVEL(field) (row->field = given->field.enabled ? given->field : row->field)
#define BIOME_TEXT(field) (row->field = given->field ? given->field : row->field)
    BIOME_LEVEL(temperature);
    BIOME_LEVEL(rain);
    BIOME_LEVEL(advantage);
    BIOME_LEVEL(lowest);
    BIOME_LEVEL(highest);
    BIOME_LEVEL(river);
    BIOME_LEVEL(mesas);
    BIOME_LEVEL(woods);
    BIOME_LEVEL(lone_trees);
    BIOME_LEVEL(plant_cover);
    BIOME_TEXT(surface);
    BIOME_TEXT(soil);
    BIOME_TEXT(species);
    BIOME_TEXT(plants);
#undef BIOME_LEVEL
#undef BIOME_TEXT
    if (given->color[3])
        memcpy(row->color, given->color, sizeof row->color);
}

static bool biome_has_limits(const fw_biome_desc *row)
{
    return row->lowest.enabled || row->highest.enabled || row->river.enabled || row->mesas.enabled;
}

static fw_result remove_biome(fwi_biomes *biomes, const char *name, fw_error *error)
{
    const uint32_t i = fwi_biomes_find(biomes, name);
    if (i == biomes->count)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "biome.%s.removed: there is no built-in biome of that name", name);
    biomes->count--;
    memmove(&biomes->rows[i], &biomes->rows[i + 1], (biomes->count - i) * sizeof *biomes->rows);
    return FW_OK;
}

static fw_result merge_biome(fwi_biomes *biomes, const fw_biome_desc *given, fw_error *error)
{
    const uint32_t i = fwi_biomes_find(biomes, given->name);
    if (i < biomes->count) {
        overlay_biome(&biomes->rows[i], given);
        return FW_OK;
    }
    /* Such a row would take the whole world, and is more likely a misspelt name. */
    if (!given->temperature.enabled && !given->rain.enabled && !biome_has_limits(given))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "biome.%s is not built in, so it needs a temperature, a rain or a limit "
                        "such as lowest",
                        given->name);
    if (i == FW_MAX_BIOMES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "biome.%s: the limit is %d biomes, with the built-in ones", given->name,
                        FW_MAX_BIOMES);
    biomes->rows[biomes->count++] = *given;
    return FW_OK;
}

static fw_result complete_biome(fw_biome_desc *row, const fw_materials *paints, fw_error *error)
{
    row->surface = row->surface ? row->surface : "grass";
    row->soil = row->soil ? row->soil : "dirt";
    row->woods = row->woods.enabled ? row->woods : (fw_level){true, row->species ? 0.5 : 0};
    row->lone_trees = row->lone_trees.enabled ? row->lone_trees : (fw_level){true, 0};
    row->plant_cover = row->plant_cover.enabled ? row->plant_cover : (fw_level){true, 1};
    if (!row->color[3])
        memcpy(row->color, paints->grass, sizeof row->color);

    if (row->lowest.enabled && row->highest.enabled && row->lowest.height > row->highest.height)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "biome.%s.lowest (%g) is above its highest (%g)", row->name,
                        row->lowest.height, row->highest.height);
    const bool has_valid_species = fwi_weighted_is_valid(row->species);
    if (!has_valid_species || !fwi_weighted_is_valid(row->plants))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "biome.%s.%s is \"%.200s\", but must be names between commas, each with an "
                        "optional weight from 0 to %d",
                        row->name, has_valid_species ? "plants" : "species",
                        has_valid_species ? row->plants : row->species, FWI_MOST_WEIGHT);
    return FW_OK;
}

/* The bias on the noise of woods that makes that share of the land wooded. */
static float bias_of_woods(double share)
{
    const double side = 2 * share - 1, squared = side * side;
    return (float)(0.5 + side * (1.05 + squared * (0.4 + 0.9 * squared * squared)) +
                   (share <= 0   ? -8
                    : share >= 1 ? 8
                                 : 0));
}

static float share_of_surface(const fw_biome_desc *row, const char *block, const char *other)
{
    return strcmp(row->surface, block) == 0 || strcmp(row->surface, other) == 0 ? 1.0f : 0.0f;
}

static fwi_biome_rule rule_of_biome(const fw_biome_desc *row)
{
    const double advantage = row->advantage.enabled ? row->advantage.height : 0;
    const double lowest = row->lowest.enabled ? row->lowest.height : -8 * FW_MAX_HEIGHT;
    const double highest = row->highest.enabled ? row->highest.height : 8 * FW_MAX_HEIGHT;
    const double river = row->river.enabled ? row->river.height : 100 * FWI_FAR_FROM_BANKS;

    /* A fifth beyond a limit, the biome has lost its advantage and a few degrees more. */
    const double loss = 5 * (advantage * advantage + 10);
    return (fwi_biome_rule){
        .temperature = (float)(row->temperature.enabled ? row->temperature.height : 0),
        .wetness = FWI_WETNESS * sqrtf((float)(row->rain.enabled ? row->rain.height : 0)),
        .minds_temperature = row->temperature.enabled,
        .minds_wetness = row->rain.enabled,
        .bonus = (float)(advantage * advantage),
        .lowest = (float)lowest,
        .highest = (float)highest,
        .river = (float)river,
        .mesas = (float)(row->mesas.enabled ? row->mesas.height : -1),
        .per_low = (float)(loss / (fabs(lowest) + 0.1)),
        .per_high = (float)(loss / (fabs(highest) + 0.1)),
        .per_river = (float)(loss / (2 * river + 2)),
        .per_mesas = (float)loss,
        .has_limits = biome_has_limits(row),
        .woods = bias_of_woods(row->woods.height),
        .lone_trees = (float)row->lone_trees.height,
        .paints = {row->color[0], row->color[1], row->color[2],
                   [FWI_COVER_DRY_GRASS] = share_of_surface(row, "dry_grass", "tundra_grass"),
                   [FWI_COVER_SAND] = share_of_surface(row, "sand", "red_sand"),
                   [FWI_COVER_SNOW] = share_of_surface(row, "snow", "ice")}};
}

fw_result fwi_biomes_init(fwi_biomes *biomes, const fw_world_desc *desc, bool simd, fw_error *error)
{
    const uint64_t seed = fwi_hash(desc->seed, FWI_SALT_BIOME);
    biomes->simd = simd;
    biomes->broad = (fw_noise){
        .seed = seed, .frequency = 1 / 1900.0, .octaves = 3, .gain = 0.7, .no_simd = !simd};
    biomes->fine = (fw_noise){
        .seed = seed + 1, .frequency = 1 / 270.0, .octaves = 4, .gain = 0.65, .no_simd = !simd};
    biomes->woods = (fw_noise){.seed = fwi_hash(desc->seed, FWI_SALT_WOODS),
                               .frequency = 1 / desc->trees.patch_size,
                               .octaves = desc->trees.octaves,
                               .gain = 0.6,
                               .no_simd = !simd};

    /* Removals come first, since they make room. */
    const fw_biome_desc *given = desc->land.biomes;
    fw_result result = FW_OK;
    biomes->count = fwi_builtin_biomes(&desc->materials, biomes->rows);
    for (uint32_t i = 0; result == FW_OK && i < desc->land.biome_count; i++)
        result = given[i].removed ? remove_biome(biomes, given[i].name, error) : FW_OK;
    for (uint32_t i = 0; result == FW_OK && i < desc->land.biome_count; i++)
        result = given[i].removed ? FW_OK : merge_biome(biomes, &given[i], error);
    if (result == FW_OK && biomes->count == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "every biome is removed, and generator 2 needs at least one");
    for (uint32_t i = 0; result == FW_OK && i < biomes->count; i++) {
        result = complete_biome(&biomes->rows[i], &desc->materials, error);
        biomes->rules[i] = rule_of_biome(&biomes->rows[i]);
    }
    return result;
}

void fwi_biomes_cover(const fwi_biomes *biomes, const fw_axis *x, const fw_axis *z,
                      const fwi_land *land, const fwi_cover *out)
{
    fw_noise_grid2(&biomes->broad, x, z, out->broad);
    fw_noise_grid2(&biomes->fine, x, z, out->fine);
    fw_noise_grid2(&biomes->woods, x, z, out->woods);
    const size_t count = (size_t)x->count * z->count;
    FWI_PICK_KERNEL(biomes->simd, fwi_biomes_choose)(biomes, count, land, out);
}

void fwi_biomes_cover_at(const fwi_biomes *biomes, const fwi_points *points, const fwi_land *land,
                         const fwi_cover *out)
{
    FWI_PICK_KERNEL(biomes->simd, fwi_perlin_points)(&biomes->broad, points, out->broad);
    FWI_PICK_KERNEL(biomes->simd, fwi_perlin_points)(&biomes->fine, points, out->fine);
    FWI_PICK_KERNEL(biomes->simd, fwi_perlin_points)(&biomes->woods, points, out->woods);
    FWI_PICK_KERNEL(biomes->simd, fwi_biomes_choose)(biomes, points->x.count, land, out);
}
