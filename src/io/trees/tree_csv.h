/* Tree lists from CSV files. docs/reference/tree-lists.md has the format. */
#ifndef FWI_TREE_CSV_H
#define FWI_TREE_CSV_H

#include "io/trees/tree_import.h"

fw_result fwi_tree_csv_read(fwi_tree_import *import, fw_error *error);

#endif
