/* Chooses the world's species that each label of a tree list names, or is drawn as. */
#ifndef FWI_TREES_SPECIES_MATCHING_H
#define FWI_TREES_SPECIES_MATCHING_H

#include <farwood/io.h>

#include "io/trees/species_table.h"
#include "io/trees/tree_list.h"

/*
 * A few plain names in a list of local places become species of the world. Any other labels become
 * aliases. Either way, `table` gains the species that it lacks.
 */
fw_result fwi_species_match_list(fwi_tree_list *list, bool is_local, fwi_species_table *table,
                                 const char *path, const fw_load_desc *desc, fw_error *error);

#endif
