/* The header of a tree list: where it is, what separates its cells, and which column is which. */
#ifndef FWI_TREE_COLUMNS_H
#define FWI_TREE_COLUMNS_H

#include "io/text/csv.h"
#include "io/trees/tree_import.h"

enum {
    FWI_COLUMN_X,
    FWI_COLUMN_Z,
    FWI_COLUMN_Y,
    FWI_COLUMN_YAW,
    FWI_COLUMN_SCALE,
    FWI_COLUMN_SPECIES,
    FWI_COLUMNS
};

/* How a row gives its place. In the forms of one cell, the columns X and Z are both that cell. */
typedef enum fwi_place_form {
    FWI_TWO_CELLS,
    FWI_WKT_CELL,    /* "POINT (8.5 47.4)" */
    FWI_LAT_LON_CELL /* "47.4, 8.5" */
} fwi_place_form;

/* Where the axes are not local, X and Z are the columns that run east and north. */
typedef struct fwi_tree_columns {
    fwi_list_axes axes;
    fwi_place_form form;
    size_t cells[FWI_COLUMNS]; /* each column's number in a row, from 1; or 0 if it is absent */
    size_t cell_count;
} fwi_tree_columns;

const char *fwi_tree_column_name(fwi_list_axes axes, uint32_t column);

/* How likely a column is to give species; 0 if it does not. `wanted` is trees.list_species. */
size_t fwi_species_column_rank(fwi_span name, fwi_span wanted);

/* Warns of an inventory with no species column, or fails if trees.list_species named one. */
fw_result fwi_species_column_check(bool found, fwi_span wanted, const char *path,
                                   const fw_load_desc *desc, fw_error *error);

/* Reads up to the end of the header, and sets the separator. */
fw_result fwi_tree_columns_read(fwi_csv *csv, const fwi_tree_import *import,
                                fwi_tree_columns *out_columns, fw_error *error);

/*
 * Reads the row at `at` as a header of local places, or of places on Earth. False if it is not one.
 */
bool fwi_tree_columns_of_row(fwi_csv_cursor at, const fwi_tree_import *import, bool local,
                             fwi_tree_columns *out_columns);

#endif
