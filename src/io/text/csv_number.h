/* Numbers as spreadsheets write them: with either decimal mark, and perhaps with thousands apart.
 */
#ifndef FWI_CSV_NUMBER_H
#define FWI_CSV_NUMBER_H

#include <farwood/base.h>

#include "io/text/span.h"

/* What a file has shown of one mark. */
typedef struct fwi_mark_use {
    bool decimal;           /* in some number it can be nothing else */
    uint64_t doubtful_line; /* of the first number like 1,234, or 0 */
    char doubtful[8];       /* that number, without its sign */
} fwi_mark_use;

/* Starts zeroed. */
typedef struct fwi_decimal_marks {
    fwi_mark_use point, comma;
} fwi_decimal_marks;

/* False unless the cell is one number. It takes 1,234 and 1.234 for decimals, and notes them. */
bool fwi_csv_number(fwi_span cell, uint64_t line, fwi_decimal_marks *marks, double *out);

/* After the last row: fails unless the file as a whole shows that those were decimals. */
fw_result fwi_decimal_marks_check(const fwi_decimal_marks *marks, char separator, const char *path,
                                  fw_error *error);

#endif
