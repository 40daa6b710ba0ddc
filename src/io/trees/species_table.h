/* A world's species by name, to which sites and tree lists may add. */
#ifndef FWI_SPECIES_TABLE_H
#define FWI_SPECIES_TABLE_H

#include <farwood/world.h>

#include "io/worldfile/sections.h"

/* Starts zeroed. Its species point to its own names, so the table must not move. */
typedef struct fwi_species_table {
    fw_species_desc species[FW_MAX_SPECIES];
    fwi_name names[FW_MAX_SPECIES];
    fwi_span matches[FW_MAX_SPECIES]; /* each species's `matches` key; valid only while loading */
    uint32_t count;
    uint32_t generator; /* the world's, which decides the defaults */
    bool only_defaults; /* so the description need not list them */
} fwi_species_table;

/* Fills an empty table with the species that the core gives a description that has none. */
void fwi_species_table_default(fwi_species_table *table, fw_ground ground);

/* The species' number, or the count if there is none. */
uint32_t fwi_species_table_find(const fwi_species_table *table, const fwi_name *name);

/* Adds a copy of `species` under `name`. NULL if the table is full. */
fw_species_desc *fwi_species_table_add(fwi_species_table *table, const fwi_name *name,
                                       const fw_species_desc *species);

/* The species or built-in shape whose name is spelled most like `name`. */
const char *fwi_species_table_nearest(const fwi_species_table *table, const fwi_name *name);

/* Whether a species of that name gets a built-in shape by it. */
bool fwi_is_builtin_shape(const fwi_species_table *table, const fwi_name *name);

#endif
