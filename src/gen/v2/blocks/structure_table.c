/* The description's structures and the built-in ones, checked and with their defaults. */
#include "gen/v2/blocks/structures.h"

#include "base/hash.h"
#include "gen/salts.h"
#include "gen/v2/blocks/ruins.h"
#include "gen/weighted_names.h"

/* A model of the host's has other colours than the built-in one, whose `blocks` then go too. */
static void overlay_structure(fw_structure_desc *row, const fw_structure_desc *given)
{
    const fw_structure_desc builtin = *row;
    *row = *given;
    row->voxels = given->voxels ? given->voxels : builtin.voxels;
    row->blocks = given->voxels || given->blocks ? given->blocks : builtin.blocks;
    row->spacing = given->spacing > 0 ? given->spacing : builtin.spacing;
    row->chance = given->chance > 0 ? given->chance : builtin.chance;
    row->max_slope = given->max_slope > 0 ? given->max_slope : builtin.max_slope;
}

static fw_result find_structure_biomes(const fw_structure_desc *row, const fwi_biomes *biomes,
                                       uint64_t *out, fw_error *error)
{
    _Static_assert(FW_MAX_BIOMES <= 64, "each biome has a bit");
    *out = row->biomes && strcmp(row->biomes, "all") != 0 ? 0 : UINT64_MAX;
    if (!fwi_weighted_is_valid(row->biomes))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "structure.%s.biomes is \"%.200s\", but must be names between commas",
                        row->name, row->biomes);
    fwi_weighted_name entry;
    for (const char *list = *out ? NULL : row->biomes; fwi_weighted_next(&list, &entry);) {
        const uint32_t i = fwi_biomes_find(biomes, entry.name);
        if (i == biomes->count)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "structure.%s.biomes: there is no biome \"%s\"", row->name, entry.name);
        *out |= (uint64_t)1 << i;
    }
    return FW_OK;
}

static fw_result describe_structure(const fw_structure_desc *row, const fwi_v2 *v2,
                                    const fwi_block_context *context, fwi_arena *arena,
                                    fwi_structure *out, fw_error *error)
{
    if (!row->voxels || row->voxels->count == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "structure.%s is not built in, so it needs a model with voxels", row->name);
    const double slope = row->max_slope > 0                       ? row->max_slope
                         : row->place == FW_STRUCTURE_UNDERGROUND ? 90
                                                                  : 12;
    *out = (fwi_structure){
        .name = row->name,
        .seed = fwi_hash_text(fwi_hash(v2->desc->seed, FWI_SALT_STRUCTURE), row->name),
        .spacing = row->spacing > 0 ? (int64_t)row->spacing : 600,
        .depth = row->depth > 0 ? (int64_t)row->depth : 20,
        .sink = row->sink,
        .chance = (float)(row->chance > 0 ? row->chance : 0.5),
        .max_gradient = slope < 90 ? (float)(fwi_sin(slope) / fwi_cos(slope)) : INFINITY,
        .lowest = row->lowest.enabled ? (float)row->lowest.height : -INFINITY,
        .highest = row->highest.enabled ? (float)row->highest.height : INFINITY,
        .place = row->place,
        .foundation = FW_NO_BLOCK};
    if (out->lowest > out->highest)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "structure.%s.lowest (%g) is above its highest (%g)", row->name,
                        row->lowest.height, row->highest.height);
    fw_result result = find_structure_biomes(row, &v2->biomes, &out->biomes, error);
    if (result == FW_OK && row->foundation)
        result =
            fwi_find_named_block(context, strcmp(row->foundation, "none") ? row->foundation : "air",
                                 "structure", row->name, "foundation", &out->foundation, error);
    if (result == FW_OK)
        result = fwi_blueprint_init(&out->blueprint, row, context, arena, error);
    if (result != FW_OK)
        return result;
    out->blueprint.emits_light |= out->foundation != FW_NO_BLOCK &&
                                  fwi_block_emits(&context->registry->types[out->foundation]);

    const uint32_t *size = out->blueprint.grids->size, side = fwi_maxu(size[0], size[2]);
    if (out->spacing < side)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "structure.%s.spacing is %g, but its model is %u blocks wide", row->name,
                        row->spacing, side);
    if (row->sink >= size[1])
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "structure.%s.sink is %u, but its model is only %u blocks high", row->name,
                        row->sink, size[1]);
    return FW_OK;
}

fw_result fwi_structures_init(fwi_structures *structures, const fwi_v2 *v2,
                              const fwi_block_context *context, fwi_arena *arena, fw_error *error)
{
    const fw_land_desc *land = &v2->desc->land;
    fwi_ruin_model *models = fwi_arena_alloc(arena, FWI_BUILTIN_STRUCTURES * sizeof *models);
    structures->rows = fwi_arena_alloc(arena, (land->structure_count + FWI_BUILTIN_STRUCTURES) *
                                                  sizeof *structures->rows);
    if (!models || !structures->rows)
        return FWI_NO_MEMORY(error, "the structures");
    structures->clearing = (int64_t)context->tree_reach + 1;

    /* The description's own rows come first, and so win where two would overlap. */
    fw_structure_desc builtin[FWI_BUILTIN_STRUCTURES],
        rows[FW_MAX_STRUCTURES + FWI_BUILTIN_STRUCTURES];
    for (uint32_t i = 0; i < FWI_BUILTIN_STRUCTURES; i++)
        builtin[i] = fwi_builtin_structure(i, &models[i]);
    uint32_t count = 0;
    for (uint32_t n = 0; n < land->structure_count; n++) {
        uint32_t i = 0;
        while (i < FWI_BUILTIN_STRUCTURES && strcmp(builtin[i].name, land->structures[n].name) != 0)
            i++;
        if (i < FWI_BUILTIN_STRUCTURES)
            overlay_structure(&builtin[i], &land->structures[n]);
        else
            rows[count++] = land->structures[n];
    }
    memcpy(&rows[count], builtin, sizeof builtin);

    for (uint32_t i = 0; i < count + FWI_BUILTIN_STRUCTURES; i++) {
        fwi_structure *row = &structures->rows[structures->count];
        const fw_result result = describe_structure(&rows[i], v2, context, arena, row, error);
        if (result != FW_OK)
            return result;
        if (row->chance <= (float)FW_NONE)
            continue;
        structures->count++;
        if (row->place == FW_STRUCTURE_ON_LAND)
            structures->tallest = fwi_max(structures->tallest, row->blueprint.grids->size[1]);
    }
    return FW_OK;
}
