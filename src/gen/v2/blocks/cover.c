#include "gen/v2/blocks/cover.h"

#include "base/hash.h"
#include "gen/salts.h"
#include "gen/weighted_names.h"

#define USUAL_PLANTS 0.1 /* blocks.plants in the presets */

static fw_result list_plants(fwi_covers *covers, const fw_biome_desc *row,
                             const fwi_block_context *context, fwi_arena *arena,
                             fwi_biome_cover *out, fw_error *error)
{
    fwi_weighted_name entry;
    float total = 0, so_far = 0;
    for (const char *list = row->plants; fwi_weighted_next(&list, &entry); out->plant_count++)
        total += entry.weight;
    fwi_plant_choice *plant = fwi_arena_alloc(arena, out->plant_count * sizeof *plant);
    if (!plant)
        return FWI_NO_MEMORY(error, "the plants of biomes");
    out->plants = plant;
    out->plant_chance = total > 0 ? out->plant_chance : 0;
    for (const char *list = row->plants; fwi_weighted_next(&list, &entry); plant++) {
        const fw_result result = fwi_find_named_block(context, entry.name, "biome", row->name,
                                                      "plants", &plant->block, error);
        if (result != FW_OK)
            return result;
        so_far += entry.weight;
        plant->below = total > 0 ? so_far / total : 0;
        covers->emits_light |= fwi_block_emits(&context->registry->types[plant->block]);
    }
    return FW_OK;
}

/* Heights, trees and the banks of rivers all count on ground that is solid. */
static fw_result find_ground_block(fwi_covers *covers, const fwi_block_context *context,
                                   const char *biome, const char *key, const char *name,
                                   uint16_t *out_block, fw_error *error)
{
    const fw_result result =
        fwi_find_named_block(context, name, "biome", biome, key, out_block, error);
    if (result != FW_OK)
        return result;
    const fw_block_type *type = &context->registry->types[*out_block];
    covers->emits_light |= fwi_block_emits(type);
    if (!type->solid)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "biome.%s.%s: the ground must be solid, and %s is not", biome, key,
                        type->name);
    return FW_OK;
}

fw_result fwi_covers_init(fwi_covers *covers, const fwi_biomes *biomes, const fw_world_desc *desc,
                          const fwi_block_context *context, fwi_arena *arena, fw_error *error)
{
    covers->seed = fwi_hash(desc->seed, FWI_SALT_BLOCKS);
    covers->abundance = (float)(desc->blocks.plants / USUAL_PLANTS);
    fw_result result = FW_OK;
    for (uint32_t i = 0; result == FW_OK && i < biomes->count; i++) {
        const fw_biome_desc *row = &biomes->rows[i];
        fwi_biome_cover *cover = &covers->biomes[i];
        cover->plant_chance = (float)(desc->blocks.plants * row->plant_cover.height);
        result = find_ground_block(covers, context, row->name, "surface", row->surface,
                                   &cover->surface, error);
        if (result == FW_OK)
            result = find_ground_block(covers, context, row->name, "soil", row->soil, &cover->soil,
                                       error);
        if (result == FW_OK)
            result = list_plants(covers, row, context, arena, cover, error);
    }
    return result;
}

static void lay_ground(fwi_column *column, uint16_t surface, uint16_t soil)
{
    column->surface = surface;
    column->soil = soil;
    column->soil_depth = (uint8_t)(4 + fwi_minf(2 * column->gradient + column->overhang, 250));
}

static void leave_bare(const fwi_covers *covers, uint32_t level, fwi_column *column)
{
    column->surface = column->soil =
        fwi_rock_at(covers->strata, column, fwi_floor(column->height) - 1, level);
    column->soil_depth = 0;
}

static void set_plant(fwi_column *column, uint16_t block, float height)
{
    column->plant = block;
    column->plant_height = (uint8_t)height;
}

static void grow_on_land(const fwi_covers *covers, const fwi_cover_site *site, fwi_column *column)
{
    const fwi_biome_cover *biome = &covers->biomes[column->biome];
    const uint64_t dice = fwi_hash_cell(covers->seed, site->x, site->z);
    const float roll = fwi_die(dice, 0);
    if (site->is_at_waterline && site->temperature > 4 &&
        roll < covers->abundance * (0.1f + site->patches)) {
        set_plant(column, covers->palette->ids[FWI_REEDS], 1);
    } else if (roll < biome->plant_chance) {
        /* Most plants take the roll of their neighbourhood, so that each kind comes in drifts. */
        const float drift = site->drifts * 9 - floorf(site->drifts * 9);
        const float choice = fwi_die(dice, 1) < 0.6f ? drift : fwi_die(dice, 2);
        uint32_t i = 0;
        while (i + 1 < biome->plant_count && choice >= biome->plants[i].below)
            i++;
        set_plant(column, biome->plants[i].block, 1);
    }
}

static bool is_reef(const fwi_cover_site *site, const fwi_column *column)
{
    return column->water == 0 && column->metres < -2.5f && column->metres > -24 &&
           site->temperature + 8 * site->patches > 21 && site->patches > -0.02f;
}

/* Heads of coral are a few blocks wide, and each has one colour. */
static void grow_reef(const fwi_covers *covers, const fwi_cover_site *site, float room,
                      fwi_column *column)
{
    const uint64_t dice = fwi_hash_cell(covers->seed, site->x, site->z);
    const int64_t shifted = site->x + (site->z >> 2) * 3;
    const uint64_t head = fwi_hash_cell(~covers->seed, shifted >> 2, site->z >> 2);
    const float x = (float)(shifted & 3) - 1 - fwi_die(head, 2);
    const float z = (float)(site->z & 3) - 1 - fwi_die(head, 3);
    const float rise = 4.2f * fwi_die(head, 1) - 0.7f * (x * x + z * z) + 0.8f * fwi_die(dice, 1);
    if (fwi_die(head, 0) < 0.45f * covers->abundance && rise >= 1)
        set_plant(column, covers->palette->in_water[FWI_PINK_CORAL + (head & 0xff) % 3],
                  fwi_minf(rise, room));
    else if (fwi_die(dice, 0) < 0.1f * covers->abundance)
        set_plant(column, covers->palette->in_water[dice >> 63 ? FWI_SEA_FAN : FWI_SEAGRASS], 1);
}

/* Nothing reaches the top cell of the water, which stays one even surface. */
static void grow_in_water(const fwi_covers *covers, const fwi_cover_site *site, fwi_column *column)
{
    const float room = column->water - floorf(column->height) - 1 - (float)column->spill;
    if (room < 1 || room > 30 || site->temperature < 0 || site->speed > 1.2f)
        return;
    if (is_reef(site, column)) {
        grow_reef(covers, site, room, column);
        return;
    }
    const uint64_t dice = fwi_hash_cell(covers->seed, site->x, site->z);
    const float roll = fwi_die(dice, 0);
    const bool has_kelp = column->water == 0 && room >= 4 && site->temperature < 19;
    if (has_kelp && roll < covers->abundance * fwi_minf(0.3f * site->drifts, 0.035f))
        set_plant(column, covers->palette->in_water[FWI_KELP],
                  fwi_minf(room, 14) * (0.45f + 0.55f * fwi_die(dice, 1)));
    else if (room < 14 && site->temperature > 4 &&
             1 - roll < covers->abundance * fwi_minf(0.03f - 0.4f * site->drifts, 0.1f))
        set_plant(column, covers->palette->in_water[FWI_SEAGRASS], 1);
}

/* Fast water leaves only gravel, and the finest sediment settles where it is deep and still. */
static void cover_bed(const fwi_covers *covers, const fwi_cover_site *site, fwi_column *column)
{
    const uint16_t *ids = covers->palette->ids;
    const float depth = fwi_water_metres(column, site->level) - column->metres;
    const bool is_sea = column->water == 0 && column->metres < 0 && site->speed == 0;
    if (is_sea && depth < 30 - 60 * site->patches) {
        const fwi_biome_cover *biome = &covers->biomes[column->biome];
        lay_ground(column, biome->surface, biome->soil);
    } else if (is_sea) {
        lay_ground(column, ids[site->patches > 0.1f ? FWI_CLAY : FWI_GRAVEL], ids[FWI_CLAY]);
    } else if (site->speed + 3 * site->patches > 0.6f || column->gradient > 0.7f) {
        lay_ground(column, ids[FWI_GRAVEL], ids[FWI_STONE]);
    } else if (depth < 2.5f + 8 * site->patches) {
        lay_ground(column, ids[FWI_SAND], ids[FWI_CLAY]);
    } else {
        lay_ground(column, ids[site->patches < -0.12f ? FWI_CLAY : FWI_MUD], ids[FWI_CLAY]);
    }
    if (site->level == 0)
        grow_in_water(covers, site, column);
}

void fwi_cover_column(const fwi_covers *covers, const fwi_cover_site *site, fwi_column *column)
{
    /* Snow clings to steeper ground than soil does, and the slopes of mesas shed both. */
    const float steepest = (site->temperature < -5 ? 1.25f : 1.05f) - 0.5f * site->mesas;
    if (column->gradient + 0.5f * site->patches > steepest) {
        leave_bare(covers, site->level, column);
    } else if (site->is_wet) {
        cover_bed(covers, site, column);
    } else {
        const fwi_biome_cover *biome = &covers->biomes[column->biome];
        lay_ground(column, biome->surface, biome->soil);
        column->fertility = column->overhang > 0 ? 0.0f : 1.0f; /* nothing may be left in mid-air */
        if (site->level == 0 && column->fertility > 0)
            grow_on_land(covers, site, column);
    }

    /* A slope's steps are all surface: what lies a few metres down would not show from afar. */
    if (site->level > 0)
        column->soil = column->surface;
}
