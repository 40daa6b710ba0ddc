/* A structure's model as a grid of blocks, with a merged copy for each level at which it shows. */
#ifndef FWI_BLUEPRINT_H
#define FWI_BLUEPRINT_H

#include "base/arena.h"
#include "gen/v2/blocks/palette.h"

enum { FWI_BLUEPRINT_LEVELS = 9 };

typedef struct fwi_blueprint_grid {
    uint32_t size[3];
    uint8_t *cells; /* with y fastest and z slowest: 0 if empty, or an index into `blocks` */
} fwi_blueprint_grid;

typedef struct fwi_blueprint {
    fwi_blueprint_grid grids[FWI_BLUEPRINT_LEVELS]; /* the first is trimmed to the voxels */
    uint32_t level_count;
    uint16_t blocks[4][256]; /* by quarter turns clockwise */
    bool emits_light;
} fwi_blueprint;

/* `row` has voxels. Its `blocks` are checked here. */
fw_result fwi_blueprint_init(fwi_blueprint *blueprint, const fw_structure_desc *row,
                             const fwi_block_context *context, fwi_arena *arena, fw_error *error);

static inline uint8_t *fwi_blueprint_column(const fwi_blueprint_grid *grid, size_t x, size_t z)
{
    return &grid->cells[(z * grid->size[0] + x) * grid->size[1]];
}

#endif
