#include "io/trees/species_table.h"

#include "base/memory.h"
#include "io/text/spelling.h"

void fwi_species_table_default(fwi_species_table *table, fw_ground ground)
{
    static const struct {
        fwi_name name;
        fw_species_desc species;
    } defaults[] = {{{"pine"}, {.clumping = 0.7, .altitude = 0.7}},
                    {{"oak"}, {.clumping = 0.7, .altitude = -0.5}},
                    {{"birch"}, {.density = 0.35, .clumping = 0.9}},
                    {{"cactus"}, {0}}};
    const size_t count = FWI_COUNT(defaults) - (ground == FW_GROUND_BLOCKS ? 0 : 1);
    for (size_t i = 0; i < count; i++)
        (void)fwi_species_table_add(table, &defaults[i].name, &defaults[i].species);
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

const char *fwi_species_table_nearest(const fwi_species_table *table, const fwi_name *name)
{
    const fwi_span typed = fwi_span_of(name->text);
    const char *nearest = fwi_names_nearest(fw_tree_shape_name, typed);
    for (uint32_t i = 0; i < table->count; i++)
        if (fwi_spelling_distance(typed, fwi_span_of(table->names[i].text)) <
            fwi_spelling_distance(typed, fwi_span_of(nearest)))
            nearest = table->names[i].text;
    return nearest;
}

bool fwi_is_builtin_shape(const fwi_name *name)
{
    return fw_tree_shape_name(fwi_names_find(fw_tree_shape_name, fwi_span_of(name->text))) != NULL;
}
