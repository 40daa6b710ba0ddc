/* What generator 2 builds a world of blocks from. For the files of this folder. */
#ifndef FWI_V2_TABLES_H
#define FWI_V2_TABLES_H

#include "gen/rock_noises.h"
#include "gen/v2/blocks/blocks.h"
#include "gen/v2/blocks/cover.h"
#include "gen/v2/blocks/ores.h"
#include "gen/v2/blocks/palette.h"
#include "gen/v2/blocks/strata.h"
#include "gen/v2/blocks/structures.h"
#include "gen/v2/v2.h"

struct fwi_v2_blocks {
    fwi_arena arena;
    fwi_palette palette;
    fw_noise rock[FWI_ROCK_NOISES];
    fwi_strata strata;
    fwi_covers covers;
    fwi_ores ores;
    fwi_structures structures;
};

/* Rock, soil, caves and still water. */
FWI_DECLARE_KERNEL(void, fwi_v2_fill,
                   (const fwi_v2 *v2, const fwi_column *columns, const fwi_cells *cells,
                    uint16_t *out));

#endif
