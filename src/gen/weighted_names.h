/* Lists such as "oak 3, birch, bush 0.5", in which a name without a number has a weight of 1. */
#ifndef FWI_WEIGHTED_NAMES_H
#define FWI_WEIGHTED_NAMES_H

#include <farwood/blocks.h>

enum { FWI_MOST_WEIGHT = 1000 };

typedef struct fwi_weighted_name {
    char name[FW_MAX_BLOCK_NAME + 1];
    float weight;
} fwi_weighted_name;

/*
 * Reads the next entry, and moves `*list` past it. False at the end and at a malformed entry. The
 * lists NULL, "" and "none" are empty.
 */
bool fwi_weighted_next(const char **list, fwi_weighted_name *out);

bool fwi_weighted_is_valid(const char *list);

#endif
