/* Rows and cells of delimited text (RFC 4180), read through a window. It knows no columns. */
#ifndef FWI_CSV_H
#define FWI_CSV_H

#include "io/text/text.h"

enum { FWI_MAX_CSV_ROW = 256 << 10 }; /* bytes */

/* A place in the text. Copy it to look ahead. */
typedef struct fwi_csv_cursor {
    fwi_span rest;
    uint64_t line;
    char separator;
} fwi_csv_cursor;

/* Allocate this struct, since it is too large for a stack. */
typedef struct fwi_csv {
    fwi_csv_cursor at;
    fwi_text_stream stream;
    char window[4 * FWI_MAX_CSV_ROW];
} fwi_csv;

typedef enum fwi_csv_step { FWI_CSV_MORE, FWI_CSV_ROW_ENDS, FWI_CSV_BAD_QUOTE } fwi_csv_step;

void fwi_csv_begin(fwi_csv *csv, const fwi_file *file);

/*
 * Refills the window, which makes earlier cells invalid. Call it before each row. After the last
 * row, `at.rest` is empty.
 */
fw_result fwi_csv_fill(fwi_csv *csv, fw_error *error);

/* Takes a cell, without its quotes and blanks. Doubled quotes inside it stay doubled. */
fwi_csv_step fwi_csv_cell(fwi_csv_cursor *at, fwi_span *out_cell);

void fwi_csv_skip_line(fwi_csv_cursor *at);

#endif
