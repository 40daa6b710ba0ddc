/* Structures: their table, and their blocks. At most one of a kind lies in each of its squares.
 */
#ifndef FWI_STRUCTURES_H
#define FWI_STRUCTURES_H

#include "gen/v2/blocks/blueprint.h"
#include "gen/v2/v2.h"

typedef struct fwi_structure {
    const char *name;
    uint64_t seed;
    int64_t spacing, depth, sink;
    float chance, max_gradient, lowest, highest;
    uint64_t biomes; /* a bit for each that it stands in */
    fw_structure_place place;
    uint16_t foundation; /* FW_NO_BLOCK: each column goes on down with its own lowest block */
    fwi_blueprint blueprint;
} fwi_structure;

typedef struct fwi_structures {
    fwi_structure *rows;
    uint32_t count;
    int64_t clearing; /* no tree stands within this many metres of one */
    double tallest;
} fwi_structures;

/* In structure_table.c. */
fw_result fwi_structures_init(fwi_structures *structures, const fwi_v2 *v2,
                              const fwi_block_context *context, fwi_arena *arena, fw_error *error);

/* The next three return false if the land could not be sampled. */

/* Sets the headroom of the columns under structures, and keeps the far canopy away from them. */
FWI_MUST_CHECK bool fwi_structures_mark_columns(const fwi_v2 *v2, const fwi_cells *cells,
                                                fwi_column *columns);
FWI_MUST_CHECK bool fwi_structures_clear_footings(const fwi_v2 *v2, const fwi_column_place *places,
                                                  uint32_t count, fwi_column *columns);
FWI_MUST_CHECK bool fwi_structures_fill(const fwi_v2 *v2, const fwi_column *columns,
                                        const fwi_cells *cells, uint16_t *blocks);

/* False only if no structure that emits light is in the cells. */
bool fwi_structures_may_emit(const fwi_v2 *v2, const fwi_cells *cells);

#endif
