/*
 * Fellings and plantings as they show from afar: a grid of cells that modifies the canopy.
 *
 * The grid follows from the records of trees, so it is in no undo step, and can be made again. It
 * has records of its own because a distant view must not load, or be sent, every single tree.
 */
#ifndef FWI_CANOPY_CELLS_H
#define FWI_CANOPY_CELLS_H

#include "base/maths.h"
#include "world/edits/editor.h"

typedef struct fwi_canopy_cell {
    /* In 255ths: the share of the cell whose nearest tree has been felled. */
    uint32_t cleared;
    /* The squared heights of the planted trees, summed for a square metre, in FWI_PLANTED_UNITs. */
    uint32_t planted;
    uint32_t species; /* the fwi_species_tag() of the most prominent of them */
} fwi_canopy_cell;

#define FWI_PLANTED_UNIT (1.0f / 256)

/* The second stays short of all ones, so that no cell packs to FWI_UNEDITED. */
enum { FWI_ALL_CLEARED = 255, FWI_DENSEST_PLANTED = (1 << 14) - 2 };

static inline uint32_t fwi_canopy_pack(fwi_canopy_cell cell)
{
    const uint32_t value =
        cell.cleared | cell.planted << 8 | (cell.planted ? cell.species << 22 : 0);
    return value ? value : FWI_UNEDITED;
}

static inline fwi_canopy_cell fwi_canopy_unpack(uint32_t value)
{
    value = value == FWI_UNEDITED ? 0 : value;
    return (fwi_canopy_cell){value & 255, value >> 8 & 0x3fff, value >> 22};
}

/* Ten bits of its name, which outlast a change of species. A clash costs only a colour. */
static inline uint32_t fwi_species_tag(const fwi_species *species)
{
    return (uint32_t)(fwi_hash_text(0, species->desc->name) >> 54);
}

/* In canopy_overlay.c. */

/* Reads a box of cells, at its level. False if none of them is edited. */
bool fwi_canopy_cells_read(fwi_edits *edits, const fwi_cells *cells, uint32_t *out);

/* The levels of ground or of blocks that show the cells of a level. There may be none. */
void fwi_canopy_shown_levels(const fw_world *world, uint32_t level, uint32_t *out_first,
                             uint32_t *out_end);

/* What a view must rebuild when cells of that level change. `changed` is in cells of level 0. */
fwi_change fwi_canopy_change(const fw_world *world, fwi_cells changed, uint32_t level);

/* In canopy_edits.c. Call it after the entry has come into its plot, or has left it. */
fw_result fwi_canopy_follow_entry(fwi_editor *editor, const fwi_planting *entry, bool is_there,
                                  fw_error *error);

#endif
