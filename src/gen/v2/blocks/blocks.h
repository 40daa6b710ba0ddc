/* Generator 2 among blocks. Each call is that of the same name in fwi_generator_ops. */
#ifndef FWI_V2_BLOCKS_H
#define FWI_V2_BLOCKS_H

#include "gen/generator.h"

typedef struct fwi_v2_blocks fwi_v2_blocks;

fw_result fwi_v2_find_blocks(fwi_generator *generator, const fwi_block_context *context,
                             fw_error *error);
bool fwi_v2_columns(const fwi_generator *generator, const fwi_cells *cells, fwi_column *out);
bool fwi_v2_footings(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out);
bool fwi_v2_fill_blocks(const fwi_generator *generator, const fwi_column *columns,
                        const fwi_cells *cells, uint16_t *out);
bool fwi_v2_emits_light(const fwi_generator *generator, const fwi_cells *cells);
fw_result fwi_v2_sites(const fwi_generator *generator, fw_region region, fw_site_visitor visit,
                       void *user, fw_error *error);

/* Accepts NULL. */
void fwi_v2_blocks_destroy(fwi_v2_blocks *blocks);

#endif
