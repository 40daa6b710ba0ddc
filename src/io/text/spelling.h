/* Finds what a mistyped name was meant to be. */
#ifndef FWI_SPELLING_H
#define FWI_SPELLING_H

#include "io/text/span.h"

/* The number of typos between two names, ignoring case. A missing start or end counts as one. */
size_t fwi_spelling_distance(fwi_span typed, fwi_span known);

/* The most typos that a close name may have: one for every three letters, and three at most. */
size_t fwi_spelling_tolerance(fwi_span typed);

bool fwi_spelling_is_close(fwi_span typed, const char *known);

typedef struct fwi_hint {
    char text[256];
} fwi_hint;

/* "; did you mean MEANT?", or nothing for NULL. */
fwi_hint fwi_hint_of(const char *meant);

/* An argument for "%s" that ends a message: the hint if `nearest` is close, or else nothing. */
#define FWI_HINT(typed, nearest) (fwi_hint_if_close(typed, nearest).text)

fwi_hint fwi_hint_if_close(fwi_span typed, const char *nearest);

#endif
