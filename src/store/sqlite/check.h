/* Finds damage. */
#ifndef FWI_CHECK_H
#define FWI_CHECK_H

#include <farwood/save.h>

#include "store/sqlite/database.h"

/*
 * Adds to the report, and tells the logger of each problem. Without a world, records are verified
 * but not decoded. It fails only if it could not look.
 */
fw_result fwi_check_rows(fwi_database *db, const fw_world *world, const fw_logger *logger,
                         fw_save_report *report, fw_error *error);

/* The same with the world of `desc`, or else the stored world, whose description is checked too. */
fw_result fwi_check_save(fwi_database *db, const fw_save_desc *desc, fw_save_report *report,
                         fw_error *error);

#endif
