/* The sections [material.NAME], [biome.NAME], [ore.NAME] and [structure.NAME], and their files. */
#ifndef FWI_LAND_SECTIONS_H
#define FWI_LAND_SECTIONS_H

#include <farwood/io.h>

#include "base/arena.h"
#include "gen/tables/table_keys.h"
#include "io/worldfile/sections.h"

typedef struct fwi_row_drafts {
    struct fwi_row_draft *first; /* in the order of first mention */
    uint32_t count;
    fwi_key_value chosen; /* the value of land.biomes or its like; empty if it was not given */
} fwi_row_drafts;

/* Starts zeroed, but for the arena's allocator. It owns all that the finished tables point to. */
typedef struct fwi_land_sections {
    fwi_arena arena;
    fwi_row_drafts tables[FWI_LAND_TABLES];
    struct fwi_row_file *files;
} fwi_land_sections;

const char *fwi_material_key_name(uint32_t index);
const char *fwi_biome_key_name(uint32_t index);
const char *fwi_ore_key_name(uint32_t index);
const char *fwi_structure_key_name(uint32_t index);

/* These two borrow their texts until fwi_land_sections_finish() has returned. */
fw_result fwi_land_sections_take(fwi_land_sections *sections, const fwi_section_entry *entry,
                                 fw_error *error);
void fwi_land_sections_choose(fwi_land_sections *sections, const fwi_key_value *names);

/* Loads the files that the sections name, and sets `world->land`. */
fw_result fwi_land_sections_finish(fwi_land_sections *sections, const fw_load_desc *desc,
                                   fw_world_desc *world, fw_error *error);

void fwi_land_sections_free(fwi_land_sections *sections);

#endif
