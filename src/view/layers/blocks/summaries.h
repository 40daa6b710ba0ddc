/* Keeps each node's summary of the chunks below it, so that a cull can stop above them. */
#ifndef FWI_SUMMARIES_H
#define FWI_SUMMARIES_H

#include "view/layers/blocks/sightlines.h"

/*
 * Works out again the summaries that have changed since that revision of the layer, and which
 * pieces are hidden. Returns whether that changed for any piece.
 */
bool fwi_summaries_follow(const fwi_layer *layer, uint32_t revision);

#endif
