/* Every row of the table comes from here. Other code reads a property, and never works one out. */
#ifndef FWI_BLOCK_ROWS_H
#define FWI_BLOCK_ROWS_H

#include "world/blocks/property_keys.h"
#include "world/blocks/shapes/block_shapes.h"

enum { FWI_BLOCK_SHAPE_COUNT = FWI_COUNT(fwi_block_shape_names) - 1, FWI_MOST_STATES = 64 };

/* Starts zeroed, but for the arena. It is large, so keep it off the stack. */
typedef struct fwi_row_maker {
    fwi_arena *arena;
    /* By shape and dry state. All types of one built-in shape share their geometry. */
    const fw_block_geometry *variants[FWI_BLOCK_SHAPE_COUNT][FWI_MOST_STATES];
    fwi_shape_draft draft;
} fwi_row_maker;

uint32_t fwi_count_states(const fw_block_desc *from);

/*
 * Fills in the rows of a type: its default state at `base`, and the others from `first_state`. The
 * row at `base` must already have its tiles and colours.
 */
fw_result fwi_rows_make(fwi_row_maker *maker, const fw_block_desc *from, fw_block_type *types,
                        uint16_t base, uint16_t first_state, fw_error *error);

#endif
