/* A world's own copy of the tables of fw_land_desc. */
#ifndef FWI_TABLES_H
#define FWI_TABLES_H

#include <farwood/world.h>

#include "base/arena.h"

/* Checks the tables, and points them at copies in the arena, which the caller frees in any case. */
fw_result fwi_land_tables_copy(fw_world_desc *desc, fwi_arena *arena, fw_error *error);

/* Adds all that is not cosmetic. Empty tables leave the hash as it is. */
uint64_t fwi_land_tables_hash(const fw_land_desc *land, uint64_t hash);

/* Tells the logger of each table whose rows do nothing on the world's kind of ground. */
void fwi_land_tables_warn_of_unused(const fw_world_desc *desc);

#endif
