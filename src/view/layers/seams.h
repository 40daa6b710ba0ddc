/* Chooses how many rings of skirt each drawn tile needs to close the gaps to its neighbours. */
#ifndef FWI_SEAMS_H
#define FWI_SEAMS_H

#include "view/stream/layer.h"

/*
 * Examines the borders of the changed nodes, and marks the nodes whose skirts change as changed
 * too. With `exact_corners`, neighbouring tiles give a shared vertex exactly the same position.
 */
void fwi_seams_stitch(const fwi_layer *layer, bool exact_corners);

static inline uint32_t fwi_skirt_rings(const fwi_node *node)
{
    return fwi_maxu(fwi_maxu(node->marks[0], node->marks[1]),
                    fwi_maxu(node->marks[2], node->marks[3]));
}

#endif
