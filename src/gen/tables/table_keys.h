/*
 * The tables of fw_land_desc as data, from which they are checked, copied, hashed, stored and read
 * from world files. None of that fills in a default: an unset field keeps the value of the built-in
 * row of the same name, which only the table's user knows.
 */
#ifndef FWI_TABLE_KEYS_H
#define FWI_TABLE_KEYS_H

#include "base/memory.h"
#include "gen/tables/biome_keys.h"
#include "gen/tables/material_keys.h"
#include "gen/tables/ore_keys.h"
#include "gen/tables/structure_keys.h"

enum { FWI_MAX_ROW_KEYS = 32, FWI_MAX_ROW_TEXT = 4096 };

typedef struct fwi_land_table {
    const char *kind, *plural; /* "biome" and "biomes" */
    const fwi_key *keys;
    uint32_t key_count;
    uint32_t max_rows;
    size_t row_size;                  /* a row starts with its name */
    size_t rows_offset, count_offset; /* in fw_land_desc */
    uint32_t first_generator;
    bool on_smooth, among_blocks; /* the kinds of ground on which its rows have an effect */
} fwi_land_table;

#define TABLE(one, most)                                                                           \
    .kind = #one, .plural = #one "s", .keys = fwi_##one##_keys,                                    \
    .key_count = FWI_COUNT(fwi_##one##_keys), .max_rows = (most),                                  \
    .row_size = sizeof(fw_##one##_desc), .rows_offset = offsetof(fw_land_desc, one##s),            \
    .count_offset = offsetof(fw_land_desc, one##_count)

enum { FWI_MATERIAL_TABLE, FWI_BIOME_TABLE, FWI_ORE_TABLE, FWI_STRUCTURE_TABLE, FWI_LAND_TABLES };

static const fwi_land_table fwi_land_tables[FWI_LAND_TABLES] = {
    {TABLE(material, FW_MAX_MATERIALS), .first_generator = 1, .on_smooth = true},
    {TABLE(biome, FW_MAX_BIOMES), .first_generator = 2, .on_smooth = true, .among_blocks = true},
    {TABLE(ore, FW_MAX_ORES), .first_generator = 2, .among_blocks = true},
    {TABLE(structure, FW_MAX_STRUCTURES), .first_generator = 2, .among_blocks = true}};

#undef TABLE

_Static_assert(FWI_COUNT(fwi_material_keys) <= FWI_MAX_ROW_KEYS, "too many keys");
_Static_assert(FWI_COUNT(fwi_biome_keys) <= FWI_MAX_ROW_KEYS, "too many keys");
_Static_assert(FWI_COUNT(fwi_ore_keys) <= FWI_MAX_ROW_KEYS, "too many keys");
_Static_assert(FWI_COUNT(fwi_structure_keys) <= FWI_MAX_ROW_KEYS, "too many keys");

/* A message's format. It takes the world's generator, the plural, and the first generator. */
#define FWI_NO_SUCH_TABLE                                                                          \
    "generator %u has no table of %s; that needs world.generator = %u, which the presets "         \
    "continent and realm have"

static inline uint32_t fwi_row_count(const fwi_land_table *table, const fw_land_desc *land)
{
    uint32_t count;
    memcpy(&count, (const char *)land + table->count_offset, sizeof count);
    return count;
}

/* NULL if the table has no array. */
static inline const void *fwi_row_at(const fwi_land_table *table, const fw_land_desc *land,
                                     uint32_t index)
{
    const char *rows;
    memcpy(&rows, (const char *)land + table->rows_offset, sizeof rows);
    return rows ? rows + index * table->row_size : NULL;
}

static inline void fwi_rows_set(const fwi_land_table *table, fw_land_desc *land, const void *rows,
                                uint32_t count)
{
    rows = count ? rows : NULL;
    memcpy((char *)land + table->rows_offset, &rows, sizeof rows);
    memcpy((char *)land + table->count_offset, &count, sizeof count);
}

static inline const char *fwi_row_name(const void *row)
{
    return *(const char *const *)row;
}

#endif
