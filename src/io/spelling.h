/* Finds what a mistyped name was meant to be. */
#ifndef FWI_SPELLING_H
#define FWI_SPELLING_H

#include "io/span.h"

/* Slips of the hand between two names, ignoring case. Leaving off a name's start or end is one. */
size_t fwi_spelling_distance(fwi_span typed, fwi_span known);

#endif
