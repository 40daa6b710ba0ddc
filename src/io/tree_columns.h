/* The header of a tree list: where it is, what separates its cells, and which column is which. */
#ifndef FWI_TREE_COLUMNS_H
#define FWI_TREE_COLUMNS_H

#include <farwood/io.h>

#include "io/csv.h"

enum {
    FWI_COLUMN_X,
    FWI_COLUMN_Z,
    FWI_COLUMN_Y,
    FWI_COLUMN_YAW,
    FWI_COLUMN_SCALE,
    FWI_COLUMN_SPECIES,
    FWI_COLUMNS
};

typedef struct fwi_tree_columns {
    size_t cells[FWI_COLUMNS]; /* each column's number in a row, from 1; or 0 if it is absent */
    size_t cell_count;
} fwi_tree_columns;

/* NULL past the last. */
const char *fwi_tree_column_name(uint32_t column);

/* Reads up to the end of the header, and sets the separator. */
fw_result fwi_tree_columns_read(fwi_csv *csv, const fw_load_desc *desc,
                                fwi_tree_columns *out_columns, fw_error *error);

/* False unless the row at `at` is a header too. */
bool fwi_tree_columns_of_row(fwi_csv_cursor at, fwi_tree_columns *out_columns);

#endif
