/*
 * What becomes of one cell in a step. docs/reference/liquids.md states these rules for users.
 *
 * Each cell looks at its neighbours as they were when the step began, and changes only itself. So
 * the order of the cells does not matter. A falling block also takes the cell below it.
 *
 * The sea and a bucket have the same block, but only the sea is endless. So each cell that the sea
 * has filled notes the neighbour that supplies it. These links form trees, with their roots in the
 * generated sea, and a plug cuts off all that lies beyond it. A cell gains a link only while none
 * leads to it, so there are no cycles. It is slower to gain a link than to lose one, so the two
 * cannot chase each other around a loop.
 *
 * Generated rivers and lakes are roots too. Their links carry a head, which keeps the water from
 * rising above its level. They enter only what was dug, or one breach would flood a whole valley.
 * What spills from them is marked, and ends at its first fall, or it would run down that valley.
 */
#ifndef FWI_RULES_H
#define FWI_RULES_H

#include "sim/materials.h"
#include "sim/window.h"

/* A note is what a cell must remember beyond its block. */
enum {
    FWI_NOTE_LINK = 7,           /* 1 more than the fw_face towards its supplier, or 0 */
    FWI_LINK_IS_CUT = 7,         /* only in a window: the link is lost in this step */
    FWI_NOTE_STRENGTH = 15 << 3, /* of a flow through a shape, which has no states for levels */
    FWI_NOTE_SUBMERGED = 1 << 7, /* a falling block has taken the place of a source */
    FWI_NOTE_INLAND = 1 << 7,    /* the same bit of a liquid: it came from a river or a lake */
    FWI_NOTE_WAIT_SHIFT = 8,     /* the steps for which a slow change has been due */
    /* Linked water waits at most a step, so the rest of those bits hold its head, or 0 for the sea.
     */
    FWI_NOTE_HEAD_SHIFT = 9
};

static inline uint32_t fwi_note_wait(uint32_t note)
{
    return note >> FWI_NOTE_WAIT_SHIFT & (note & FWI_NOTE_LINK ? 1u : 255u);
}

static inline uint32_t fwi_note_without_wait(uint32_t note)
{
    return note - (fwi_note_wait(note) << FWI_NOTE_WAIT_SHIFT);
}

/* From a cell to its neighbour, by fw_face. */
static inline int32_t fwi_towards(uint32_t face)
{
    static const int32_t steps[6] = {-1,          1, -FWI_Y_STRIDE, FWI_Y_STRIDE, -FWI_Z_STRIDE,
                                     FWI_Z_STRIDE};
    return steps[face];
}

typedef struct fwi_outcome {
    uint16_t block, note;
} fwi_outcome;

/* False if no liquid can enter a dry cell. From below, only supplied sources rise. */
static inline bool fwi_may_get_wet(const fwi_material *by_id, const uint16_t *block)
{
    return by_id[block[-1]].liquid | by_id[block[1]].liquid | by_id[block[FWI_Y_STRIDE]].liquid |
           by_id[block[-FWI_Z_STRIDE]].liquid | by_id[block[FWI_Z_STRIDE]].liquid |
           (by_id[block[-FWI_Y_STRIDE]].strength == FWI_SOURCE);
}

/* For a cell that does not fall. `y` is its height above the sea's surface. */
fwi_outcome fwi_rule_flow(const fwi_materials *materials, const fwi_window *window, int32_t at,
                          int64_t y);

/* For a block that falls into the cell below: gives what it leaves, and what that cell becomes. */
fwi_outcome fwi_rule_fall(const fwi_materials *materials, const fwi_window *window, int32_t at,
                          fwi_outcome *out_below);

/* Whether the cell, which has a link, has lost its supplier. */
bool fwi_link_is_broken(const fwi_materials *materials, const fwi_window *window, int32_t at,
                        int64_t y);

#endif
