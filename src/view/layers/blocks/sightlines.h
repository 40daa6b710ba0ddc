/*
 * Finds what a line of sight may reach, by spreading it from room to room (see rooms.h).
 *
 * Sight from the sky starts in every room outdoors, so it does not depend on a camera. It is worked
 * out once, and then spread only from the chunks that change. It serves every eye outdoors, the sun
 * and reflections. An eye indoors is followed only until it meets that sight.
 */
#ifndef FWI_SIGHTLINES_H
#define FWI_SIGHTLINES_H

#include "view/layers/blocks/chunk.h"

/*
 * Spreads sight from the sky into the chunks that have been drawn since that revision of the layer,
 * and finds their seams and what their ground touches. It never takes sight back, so a cave that is
 * sealed stays open to it.
 */
void fwi_sightlines_follow(fwi_layer *layer, uint32_t revision);

/* Forgets all sight, and spreads it again. The result depends only on what is drawn now. */
void fwi_sightlines_restart(fwi_layer *layer);

/* The last search from an eye. Starts zeroed. */
typedef struct fwi_eye_search {
    uint32_t number; /* as in fwi_chunk_summary */
    uint8_t sky;     /* the directions in which it meets sight from the sky */
    bool is_focus;
    int64_t room[3];
    uint32_t revision;
} fwi_eye_search;

/*
 * Searches from a cell of level 0, unless the last search is still right. What the focus may see is
 * marked as reached, so that it is refined.
 */
void fwi_sightlines_search(fwi_layer *layer, const int64_t cell[3], bool is_focus,
                           fwi_eye_search *search);

/* For sight from the sky in those directions, and from the eye of a search, unless that is 0. */
fwi_exposure fwi_chunk_find_exposure(const fwi_node *node, unsigned directions, uint32_t search);

/* The same, for a node whose summary is up to date. Without caves, directions make no difference.
 */
static inline fwi_exposure fwi_chunk_exposure(const fwi_node *node, unsigned directions,
                                              uint32_t search)
{
    const fwi_chunk_summary *summary = fwi_summary_of(node);
    if (directions && !summary->has_caves && !(search && summary->search == search))
        return summary->exposure;
    return fwi_chunk_find_exposure(node, directions, search);
}

static inline fwi_exposure fwi_chunk_full_exposure(const fwi_node *node)
{
    return (fwi_exposure){UINT8_MAX, fwi_chunk_of(node)->seams, true};
}

#endif
