/*
 * A plain A*, as the baseline for paths and as the tests' reference. It has a binary heap and the
 * octile distance, which never overestimates. Its cells, edges, costs and cache are Farwood's own.
 */
#ifndef PLAIN_PATHS_H
#define PLAIN_PATHS_H

#include <farwood/paths.h>

typedef struct plain_path {
    fw_path_status status;
    double length; /* of the cheapest chain of edges */
    uint32_t expansions;
} plain_path;

/* Ignores the limits in `desc`, and gives up after `most_expansions`. */
fw_result plain_path_find(fw_collider *collider, fw_path_desc desc, uint32_t most_expansions,
                          plain_path *out, fw_error *error);

#endif
