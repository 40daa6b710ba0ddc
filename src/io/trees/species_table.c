#include "io/trees/species_table.h"

#include "base/memory.h"
#include "io/text/spelling.h"
#include "world/flora/default_species.h"

#include <string.h>

void fwi_species_table_default(fwi_species_table *table, fw_ground ground)
{
    const fw_species_desc *defaults;
    const uint32_t count = fwi_default_species(table->generator, ground, &defaults);
    for (uint32_t i = 0; i < count; i++) {
        fwi_name name = {{0}};
        memcpy(name.text, defaults[i].name, strlen(defaults[i].name));
        (void)fwi_species_table_add(table, &name, &defaults[i]);
    }
    table->only_defaults = true;
}

uint32_t fwi_species_table_find(const fwi_species_table *table, const fwi_name *name)
{
    uint32_t found = 0;
    while (found < table->count && strcmp(table->names[found].text, name->text) != 0)
        found++;
    return found;
}

fw_species_desc *fwi_species_table_add(fwi_species_table *table, const fwi_name *name,
                                       const fw_species_desc *species)
{
    if (table->count == FW_MAX_SPECIES)
        return NULL;
    const uint32_t number = table->count++;
    table->names[number] = *name;
    table->species[number] = *species;
    table->species[number].name = table->names[number].text;
    table->only_defaults = false;
    return &table->species[number];
}

static const char *named_shape(const fwi_species_table *table, uint32_t index)
{
    return index < fwi_named_shape_count(table->generator) ? fw_tree_shape_name(index) : NULL;
}

static const char *nearer_name(fwi_span typed, const char *nearest, const char *other)
{
    return fwi_spelling_distance(typed, fwi_span_of(other)) <
                   fwi_spelling_distance(typed, fwi_span_of(nearest))
               ? other
               : nearest;
}

const char *fwi_species_table_nearest(const fwi_species_table *table, const fwi_name *name)
{
    const fwi_span typed = fwi_span_of(name->text);
    const char *nearest = fw_tree_shape_name(0);
    for (uint32_t i = 1; named_shape(table, i); i++)
        nearest = nearer_name(typed, nearest, named_shape(table, i));
    for (uint32_t i = 0; i < table->count; i++)
        nearest = nearer_name(typed, nearest, table->names[i].text);
    return nearest;
}

bool fwi_is_builtin_shape(const fwi_species_table *table, const fwi_name *name)
{
    return named_shape(table, fwi_names_find(fw_tree_shape_name, fwi_span_of(name->text))) != NULL;
}
