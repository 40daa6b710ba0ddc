/* Veins of ore. Each cell of a lattice may hold one, whose shape is one of a few that are grown
 * once. */
#ifndef FWI_ORES_H
#define FWI_ORES_H

#include "base/arena.h"
#include "gen/v2/blocks/strata.h"

enum { FWI_VEIN_SHAPES = 8 };

typedef struct fwi_vein {
    const int8_t (*cells)[3]; /* from its middle */
    uint32_t count;
    int32_t reach;
} fwi_vein;

typedef struct fwi_ore {
    uint64_t seed;
    uint16_t block;
    uint32_t cell_shift; /* of its lattice */
    uint64_t chance;     /* of a vein in a cell, in 2^-32 */
    int64_t lowest, highest, min_depth, max_depth;
    int32_t reach;
    fwi_vein veins[FWI_VEIN_SHAPES];
} fwi_ore;

typedef struct fwi_ores {
    fwi_ore *rows;
    uint32_t count;
    bool *is_rock; /* by id */
    bool emits_light;
} fwi_ores;

fw_result fwi_ores_init(fwi_ores *ores, const fw_world_desc *desc, const fwi_block_context *context,
                        const fwi_strata *strata, fwi_arena *arena, fw_error *error);

/* For cells of level 0. `highest` is the highest ground over them. */
void fwi_ores_fill(const fwi_ores *ores, const fwi_column *columns, const fwi_cells *cells,
                   int64_t highest, uint16_t *blocks);

#endif
