#include "world/materials/rules.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "gen/salts.h"
#include "gen/weighted_names.h"
#include "world/world.h"

#define USUAL_PATCH_SIZE 40.0
#define UNREACHED 1e9f
#define PATCH_NOISE_SPREAD 0.104f /* its standard deviation */

static float gradient_of_slope(double degrees)
{
    return degrees < 90 ? (float)(fwi_sin(degrees) / fwi_cos(degrees)) : UNREACHED;
}

static fw_result check_rule(const fw_material_desc *row, fw_error *error)
{
    if (row->lowest.enabled && row->highest.enabled && row->lowest.height >= row->highest.height)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "material.%s.lowest is %g, but must be below its highest, %g", row->name,
                        row->lowest.height, row->highest.height);
    if (row->min_slope >= (row->max_slope > 0 ? row->max_slope : 90))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "material.%s.min_slope is %g, but must be below its max_slope", row->name,
                        row->min_slope);
    return FW_OK;
}

static fw_result find_rule_biomes(const fw_world *world, const fw_material_desc *row,
                                  uint64_t *out_biomes, fw_error *error)
{
    const fwi_generator *generator = world->generator;
    if (!generator->biomes)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "material.%s.biomes needs world.generator = 2", row->name);
    *out_biomes = 0;
    fwi_weighted_name entry;
    bool is_list = fwi_weighted_is_valid(row->biomes);
    for (const char *list = row->biomes; is_list && fwi_weighted_next(&list, &entry);) {
        uint32_t biome = 0;
        while (biome < generator->biome_count &&
               strcmp(generator->biomes[biome].name, entry.name) != 0)
            biome++;
        if (biome == generator->biome_count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "material.%s.biomes has \"%s\", but there is no such biome", row->name,
                            entry.name);
        *out_biomes |= UINT64_C(1) << biome;
        is_list = entry.weight == 1;
    }
    return is_list
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                          "material.%s.biomes must be names with commas between them", row->name);
}

fw_result fwi_material_rule_init(fwi_material_rule *rule, const fw_world *world,
                                 const fw_material_desc *row, uint32_t material, fw_error *error)
{
    const bool minds_ground =
        row->lowest.enabled || row->highest.enabled || row->min_slope > 0 || row->max_slope > 0;
    const double cover = row->cover > 0 ? row->cover : minds_ground || row->biomes;
    const double patch_size = row->patch_size > 0 ? row->patch_size : USUAL_PATCH_SIZE;
    const uint64_t seed = fwi_hash_text(fwi_hash(world->desc->seed, FWI_SALT_MATERIAL), row->name);
    *rule = (fwi_material_rule){
        .material = material,
        .cover = cover > FW_NONE ? (float)cover : 0,
        .lowest = row->lowest.enabled ? (float)row->lowest.height : -UNREACHED,
        .highest = row->highest.enabled ? (float)row->highest.height : UNREACHED,
        .min_gradient = row->min_slope > FW_NONE ? gradient_of_slope(row->min_slope) : 0,
        .max_gradient = gradient_of_slope(row->max_slope > 0 ? row->max_slope : 90),
        .biomes = UINT64_MAX,
        .minds_ground = minds_ground,
        .patch_size = patch_size,
        .patches = {seed, .octaves = 4, .frequency = 0.6 / patch_size, .gain = 0.55,
                    .no_simd = !world->simd},
        .borders = {seed + 1, .octaves = 3, .frequency = 1.0 / 45, .gain = 0.6,
                    .no_simd = !world->simd}};
    const fw_result result = check_rule(row, error);
    return result == FW_OK && row->biomes ? find_rule_biomes(world, row, &rule->biomes, error)
                                          : result;
}

static float unit_ramp(float t)
{
    return fwi_minf(fwi_maxf(t + 0.5f, 0), 1);
}

/* A border wanders by a few metres across the ground, and so in height by more on a slope. */
static float weight_by_height(const fwi_material_rule *rule, const fwi_rule_place *place)
{
    const float blur =
        fwi_minf(0.3f + 5 * fwi_minf(place->gradient, 1), (rule->highest - rule->lowest) / 4);
    const float height = place->height + 3 * blur * place->borders;
    return unit_ramp((height - rule->lowest) / blur) * unit_ramp((rule->highest - height) / blur);
}

static float weight_by_slope(const fwi_material_rule *rule, const fwi_rule_place *place)
{
    const float gradient = place->gradient * (1 + 0.3f * place->borders);
    return (rule->min_gradient > 0 ? unit_ramp((gradient / rule->min_gradient - 1) * 6) : 1) *
           unit_ramp((1 - gradient / rule->max_gradient) * 6);
}

static float weight_by_cover(const fwi_material_rule *rule, const fwi_rule_place *place)
{
    if (rule->cover >= 1)
        return 1;
    /* The noise's values lie on a bell curve. This is close to the share of them below one. */
    const float t = place->patches * (1 / PATCH_NOISE_SPREAD), bent = t * (0.78f + 0.17f * t * t);
    const float rank = 0.5f + 0.5f * bent / sqrtf(1 + bent * bent);
    return unit_ramp((rule->cover - rank) / (0.6f * rule->cover * (1 - rule->cover)));
}

fwi_blend fwi_material_rule_apply(const fwi_material_rule *rule, const fwi_rule_place *place,
                                  float blur, fwi_blend under)
{
    const float suited = !rule->minds_ground ? place->in_biome
                                             : place->in_biome * weight_by_height(rule, place) *
                                                   weight_by_slope(rule, place);
    if (suited == 0)
        return under;
    const float taken = weight_by_cover(rule, place);
    const float weight = suited * (taken + (rule->cover - taken) * blur);
    return fwi_blend_over(fwi_blend_of(rule->material, (uint32_t)(weight * 255 + 0.5f), 0, 0),
                          under);
}
