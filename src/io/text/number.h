/* Decimal numbers, written with a point in every locale. */
#ifndef FWI_NUMBER_H
#define FWI_NUMBER_H

#include "io/text/span.h"

#include <stdint.h>

/* Correctly rounded, and infinite if too large. False unless all of `text` is one number. */
bool fwi_number_parse(fwi_span text, double *out);

/*
 * Keeps 15 significant digits of a number from 1e-8 up, as a spreadsheet does, so that a list gives
 * the same trees after a spreadsheet has saved it.
 */
bool fwi_number_parse_brief(fwi_span text, double *out);

/* False unless `text` is digits, after an optional plus, and fits. */
bool fwi_number_parse_whole(fwi_span text, uint64_t *out);

typedef struct fwi_number_text {
    char text[32];
} fwi_number_text;

fwi_number_text fwi_number_format(double value);

/* An argument for "%s". */
#define FWI_NUMBER(value) (fwi_number_format(value).text)

#endif
