/* Numbers as spreadsheets write them, with either decimal mark and with separators of thousands. */
#ifndef FWI_CSV_NUMBER_H
#define FWI_CSV_NUMBER_H

#include <farwood/base.h>

#include "io/text/span.h"

/* How a file has used the point, or the comma, in its numbers so far. */
typedef struct fwi_mark_use {
    bool decimal;           /* some number can only have it as a decimal mark */
    uint64_t doubtful_line; /* of the first number like 1,234, or 0 */
    char doubtful[8];       /* that number, without its sign */
} fwi_mark_use;

/* Starts zeroed. */
typedef struct fwi_decimal_marks {
    fwi_mark_use point, comma;
} fwi_decimal_marks;

/*
 * Returns false unless the cell is one number. The ambiguous 1,234 and 1.234 are read as decimals,
 * and noted in `marks`.
 */
bool fwi_csv_number(fwi_span cell, uint64_t line, fwi_decimal_marks *marks, double *out);

/*
 * Call this after the last row. It fails unless the whole file shows that the ambiguous numbers
 * were decimals.
 */
fw_result fwi_decimal_marks_check(const fwi_decimal_marks *marks, char separator, const char *path,
                                  fw_error *error);

#endif
