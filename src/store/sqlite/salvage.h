/* Finds rows in the pages of a file whose b-trees are damaged. */
#ifndef FWI_SALVAGE_H
#define FWI_SALVAGE_H

#include "store/sqlite/database.h"

/*
 * Visits each sound row that it finds, the most trustworthy first. A key may come more than once,
 * and a piece of the description always comes as one of FWI_PARTS.
 */
fw_result fwi_salvage(fwi_database *db, fwi_row_visitor visit, void *user, fw_error *error);

#endif
