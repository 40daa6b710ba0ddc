/* Tree lists from CSV files. docs/tree-lists.md has the format. */
#ifndef FWI_TREE_CSV_H
#define FWI_TREE_CSV_H

#include <farwood/io.h>

#include "io/species_table.h"
#include "io/tree_list.h"

/* Adds the species that `table` lacks. `out` starts zeroed; free it even after a failure. */
fw_result fwi_tree_csv_load(const char *path, const fw_load_desc *desc, fwi_species_table *table,
                            fwi_tree_list *out, fw_error *error);

#endif
