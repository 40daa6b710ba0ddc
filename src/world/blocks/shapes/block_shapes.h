/* The geometry of each shape, in each of its states and variants. */
#ifndef FWI_BLOCK_SHAPES_H
#define FWI_BLOCK_SHAPES_H

#include "world/blocks/shapes/shape_draft.h"
#include "world/blocks/states.h"

/*
 * The variants of stairs. Left and right are as seen when walking up. The variant of a fence or a
 * pane has a bit for each fwi_facing in which it has an arm.
 */
enum {
    FWI_STRAIGHT_STAIRS,
    FWI_OUTER_LEFT_STAIRS,
    FWI_OUTER_RIGHT_STAIRS,
    FWI_INNER_LEFT_STAIRS,
    FWI_INNER_RIGHT_STAIRS,
    FWI_STAIRS_VARIANTS
};

uint8_t fwi_shape_variant_count(fw_block_shape shape);

/* Drafts one variant of the type's shape. The draft need not be initialised. */
void fwi_shape_draft_variant(const fw_block_desc *type, fwi_block_state state, uint32_t variant,
                             fwi_shape_draft *out);

/* The geometry of a block that the mesher draws, or that is not drawn. It has no faces. */
const fw_block_geometry *fwi_plain_geometry(const fw_block_type *type);

/* How much of its cell a liquid fills, when there is none of it above. */
static inline double fwi_fluid_height(const fw_block_type *type)
{
    return type->fluid_falling ? 1 : (double)type->fluid_level / FW_SOURCE_LEVEL;
}

/* A pane glazes its whole cell, so no liquid enters or leaves it, even if it is waterlogged. */
static inline bool fwi_is_watertight(const fw_block_type *type)
{
    return type->shape == FW_BLOCK_PANE;
}

/* Whether the vertical line through a place in the cell meets the box. */
static inline bool fwi_box_is_over(const fw_shape_box *box, double x, double z)
{
    return x >= box->low[0] && x <= box->high[0] && z >= box->low[2] && z <= box->high[2];
}

#endif
